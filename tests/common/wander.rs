//! A ball's random walk over a mesh, checked by tests that share nothing with the tree.

use std::f64::consts::TAU;

use spherule::tree::{Node, nodes_for};
use spherule::{Sphere, Tree, Triangle, Vec3};

use super::{Real, level, shapes};

type V = Vec3<f64>;

/// Whether the segment passes through the triangle, by the signs of five volumes.
pub fn crosses(from: V, to: V, [a, b, c]: [V; 3]) -> bool {
    let is_above = |p: V, q: V, r: V, x: V| (q - p).cross(r - p).dot(x - p) > 0.0;
    let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| is_above(from, to, p, q));
    is_above(a, b, c, from) != is_above(a, b, c, to) && sides == [sides[0]; 3]
}

/// The sum of the faces' solid angles at a point, in whole turns, by Van Oosterom and Strackee's formula.
pub fn winding_number(mesh: &[Triangle<f64>], point: V) -> f64 {
    let half_angle = |face: &Triangle<f64>| {
        let [a, b, c] = [face.a, face.b, face.c].map(|p| (p - point) / p.distance(point));
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    mesh.iter().map(half_angle).sum::<f64>() / TAU
}

/// Slides a ball about `moves` times, pulled towards the mesh. It must never end touching a triangle,
/// or across one. Returns the share of the moves that met a surface.
pub fn assert_stays_outside<T: Real>(mesh: &[Triangle<T>], moves: usize, seed: u64) -> f64 {
    let mut nodes = vec![Node::EMPTY; nodes_for(mesh.len())];
    let tree = Tree::in_place(mesh, &mut nodes).unwrap();
    let corners: Vec<_> = mesh.iter().map(|t| [t.a, t.b, t.c].map(Vec3::cast::<f64>)).collect();
    let faces = level::mapped::<T, f64>(mesh, |vertex| vertex);
    let bounds: Vec<_> = corners.iter().map(|c| Sphere::<f64>::from_points(c)).collect();
    let whole = Sphere::<f64>::minimum_enclosing(corners.as_flattened()).unwrap();
    let (mut rng, mut met) = (fastrand::Rng::with_seed(seed), 0);
    for _ in 0..moves / 250 {
        let radius = whole.radius * [0.002, 0.02, 0.1][rng.usize(..3)];
        let skin = T::of(radius * [0.0, 0.01, 0.1][rng.usize(..3)]);
        let start = whole.center + shapes::on_sphere(&mut rng) * whole.radius * 1.2;
        let (mut ball, mut target) = (Sphere::new(start.cast(), T::of(radius)), whole.center);
        for _ in 0..250 {
            if rng.u8(..20) == 0 {
                target = corners[rng.usize(..corners.len())][0];
            }
            let (from, length) =
                (ball.center.cast::<f64>(), whole.radius * 0.002_f64.powf(rng.f64()));
            let heading =
                (target - from).try_normalize().unwrap() + shapes::on_sphere(&mut rng) * 0.7;
            let slide = tree.slide(&ball, (heading * length).cast(), skin, |_| true).unwrap();
            assert!(!slide.is_stuck);
            (ball.center, met) = (slide.center, met + usize::from(!slide.normals().is_empty()));
            let to = ball.center.cast();
            let reach = Sphere::new(to, from.distance(to) + 1.01 * radius);
            let mut crossings = 0;
            for k in (0..mesh.len()).filter(|&k| bounds[k].intersects_sphere(&reach)) {
                assert!(!ball.intersects_triangle(&mesh[k]));
                crossings += usize::from(crosses(from, to, corners[k]));
            }
            // A long motion may go round a corner, which the straight line cuts, or in by an opening. Short ones must then
            // get to the same side of the faces, as the winding number tells.
            let is_beside =
                |other: V| (winding_number(&faces, to) - winding_number(&faces, other)).abs() < 0.5;
            let by_short_motions = || {
                let (parts, mut ball) =
                    ((4.0 * length / radius).ceil(), Sphere::new(from.cast(), ball.radius));
                for _ in 0..parts as usize {
                    let motion = (heading * (length / parts)).cast();
                    ball.center = tree.slide(&ball, motion, skin, |_| true).unwrap().center;
                }
                ball.center.cast()
            };
            assert!(
                crossings == 0
                    || length > radius / 2.0 && (is_beside(from) || is_beside(by_short_motions()))
            );
        }
    }
    met as f64 / moves as f64
}
