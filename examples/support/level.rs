//! Generated levels, whose triangles are of very different sizes, for the tests and benchmarks.

use std::f64::consts::TAU;

use fastrand::Rng;
use spherule::{Float, Ray, Sphere, Triangle, Vec3};

use super::shapes::{in_cube, on_sphere, sheet};

type V = Vec3<f64>;

/// The long, thin beams in a hall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beams {
    None,
    AlongAxes,
    Diagonal,
}

/// The twelve triangles of a box, which reaches from `center` by each of `reaches` both ways.
pub fn cuboid(center: V, reaches: [V; 3]) -> Vec<Triangle<f64>> {
    // Each corner is summed in the same order, so that faces share it exactly.
    let corner = |signs: [f64; 3]| center + (0..3).map(|k| reaches[k] * signs[k]).sum::<V>();
    let face = |side: usize| {
        sheet([1, 1], |i, j| {
            // Opposite faces are mirrored, so that all are wound alike.
            let mut signs = if side.is_multiple_of(2) { [0, i, j] } else { [1, j, i] }
                .map(|bit| 2.0 * f64::from(bit) - 1.0);
            signs.rotate_right(side / 2);
            corner(signs)
        })
    };
    (0..6).flat_map(face).collect()
}

/// A box along the axes, from its centre and half of each side.
pub fn block(center: [f64; 3], half: [f64; 3]) -> Vec<Triangle<f64>> {
    cuboid(center.into(), [V::X * half[0], V::Y * half[1], V::Z * half[2]])
}

/// A closed prism that reaches `half_width` to each side of z = 0, from a convex outline in x and y.
pub fn prism(outline: &[[f64; 2]], half_width: f64) -> Vec<Triangle<f64>> {
    let at = |k: usize, side: f64| {
        let [x, y] = outline[k % outline.len()];
        V::new(x, y, side * half_width)
    };
    let mut faces =
        sheet([outline.len() as u32, 1], |k, side| at(k as usize, 2.0 * f64::from(side) - 1.0));
    for k in 2..outline.len() {
        faces.push(Triangle::new(at(0, -1.0), at(k - 1, -1.0), at(k, -1.0)));
        faces.push(Triangle::new(at(0, 1.0), at(k, 1.0), at(k - 1, 1.0)));
    }
    faces
}

/// A closed, lumpy ring about the z axis, with two triangles for each of `steps`.
pub fn ring(steps: [u32; 2]) -> Vec<Triangle<f64>> {
    sheet(steps, |i, j| {
        let angle = |k: u32, steps: u32| TAU * f64::from(k % steps) / f64::from(steps);
        let (around, across) = (angle(i, steps[0]), angle(j, steps[1]));
        let tube = 0.4 + 0.12 * (7.0 * around).sin() * (5.0 * across).cos();
        let ring = 1.0 + tube * across.cos();
        Vec3::new(ring * around.cos(), ring * around.sin(), tube * across.sin())
    })
}

/// The mesh with `at` applied to every vertex.
pub fn mapped<A: Float, B: Float>(mesh: &[Triangle<A>], at: impl Fn(V) -> V) -> Vec<Triangle<B>> {
    let vertex = |vertex: Vec3<A>| at(vertex.cast()).cast();
    mesh.iter().map(|t| Triangle::new(vertex(t.a), vertex(t.b), vertex(t.c))).collect()
}

/// The triangles as vertices and faces, with no vertex shared.
pub fn unwelded<T: Float>(mesh: &[Triangle<T>]) -> (Vec<Vec3<T>>, Vec<[u32; 3]>) {
    let faces = (0..mesh.len() as u32).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]);
    (mesh.iter().flat_map(|t| [t.a, t.b, t.c]).collect(), faces.collect())
}

/// The mesh, scaled and moved so that its smallest sphere is the unit sphere.
pub fn unit_sized<T: Float>(mesh: &[Triangle<T>]) -> Vec<Triangle<f64>> {
    let vertices: Vec<V> = mesh.iter().flat_map(|t| [t.a, t.b, t.c].map(Vec3::cast)).collect();
    let bound = Sphere::minimum_enclosing(&vertices).expect("finite vertices");
    mapped(mesh, |vertex| (vertex - bound.center) / bound.radius)
}

/// A hall of 100 by 12 by 100, with two storeys. It has three slabs, 24 walls, 24 copies of `prop`,
/// which should be of unit size, and perhaps 200 beams that are 30 long.
pub fn hall<T: Float>(prop: &[Triangle<f64>], beams: Beams, seed: u64) -> Vec<Triangle<T>> {
    let (mut rng, mut faces) = (Rng::with_seed(seed), Vec::new());
    for y in [0.0, 6.0, 12.0] {
        faces.extend(block([0.0, y, 0.0], [50.0, 0.1, 50.0]));
    }
    for k in 0..24 {
        let (floor, place) = (6.0 * f64::from(k % 2), in_cube(&mut rng) * 35.0);
        let length = 5.0 + 10.0 * rng.f64();
        let half = if rng.bool() { [length, 3.0, 0.1] } else { [0.1, 3.0, length] };
        faces.extend(block([place.x, floor + 3.0, place.z], half));

        let place = Vec3 { y: floor + 1.1, ..in_cube(&mut rng) * 45.0 };
        let (sin, cos) = (TAU * rng.f64()).sin_cos();
        let turned = |p: V| Vec3::new(p.x * cos + p.z * sin, p.y, p.z * cos - p.x * sin);
        faces.extend(mapped(prop, |vertex| place + turned(vertex)));
    }
    for _ in (0..200).filter(|_| beams != Beams::None) {
        let center = in_cube(&mut rng) * Vec3::new(35.0, 5.0, 35.0) + V::Y * 6.0;
        let along = if beams == Beams::AlongAxes {
            if rng.bool() { V::X } else { V::Z }
        } else {
            (on_sphere(&mut rng) * Vec3::new(1.0, 0.2, 1.0)).try_normalize().unwrap_or(V::X)
        };
        let across = along.cross(V::Y).try_normalize().unwrap_or(V::Z);
        faces.extend(cuboid(center, [along * 15.0, across * 0.15, along.cross(across) * 0.15]));
    }
    mapped(&faces, |vertex| vertex)
}

/// A ray in the hall, from about eye height on either storey, in any direction.
pub fn sight<T: Float>(rng: &mut Rng) -> Ray<T> {
    let y = 6.0 * f64::from(rng.u8(..2)) + 1.2 + rng.f64();
    Ray::new(Vec3 { y, ..in_cube(rng) * 48.0 }.cast(), on_sphere(rng).cast())
}

/// The matrix that turns by `yaw` radians about y, scales, and moves to `place`.
pub fn placement<T: Float>(yaw: f64, scale: f64, place: V) -> [[T; 3]; 4] {
    let (sin, cos) = yaw.sin_cos();
    let [x, y, z] = [V::new(cos, 0.0, -sin), V::Y, V::new(sin, 0.0, cos)].map(|axis| axis * scale);
    [x, y, z, place].map(|column| column.cast().to_array())
}

/// The mesh with a matrix applied to every vertex.
pub fn transformed<T: Float>(mesh: &[Triangle<T>], matrix: &[[T; 3]; 4]) -> Vec<Triangle<T>> {
    let [x, y, z, place] = matrix.map(|column| Vec3::from(column).cast::<f64>());
    mapped(mesh, |vertex| x * vertex.x + y * vertex.y + z * vertex.z + place)
}
