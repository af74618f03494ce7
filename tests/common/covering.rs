//! Independent checks of a cover.

use std::array::from_fn;

use fastrand::Rng;
use num_bigint::{BigInt, Sign};
use num_traits::Signed;
use spherule::{Aabb, Sphere, Triangle, Vec3};

use super::{Real, level, rational, shapes};

/// A point in homogeneous coordinates, whose last is positive. It also serves for a plane's coefficients.
type Homogeneous = [BigInt; 4];

/// Whether every point of every triangle is in a sphere, decided in whole numbers.
///
/// A point is in the union exactly when it is in the sphere that gives it the least power. So each face is
/// clipped to each sphere's cell of the power diagram, and the corners of that piece must be in the sphere.
pub fn holds<T: Real>(spheres: &[Sphere<T>], mesh: &[Triangle<T>]) -> bool {
    let of_spheres = spheres.iter().flat_map(|s| [s.center.x, s.center.y, s.center.z, s.radius]);
    let of_faces = mesh.iter().flat_map(|t| [t.a, t.b, t.c]).flat_map(Vec3::to_array);
    let (numbers, _) = rational::integers(&of_spheres.chain(of_faces).collect::<Vec<_>>());
    let (balls, faces) = numbers.split_at(4 * spheres.len());
    let (balls, _) = balls.as_chunks::<4>();
    let has = |ball: &[BigInt; 4], p: &Homogeneous| {
        (0..3).map(|k| (&p[k] - &ball[k] * &p[3]).pow(2)).sum::<BigInt>()
            <= (&ball[3] * &p[3]).pow(2)
    };
    // A point's power, less its squared length, is linear.
    let power =
        |[x, y, z, r]: &[BigInt; 4]| [x * -2, y * -2, z * -2, x * x + y * y + z * z - r * r];
    let powers: Vec<Homogeneous> = balls.iter().map(power).collect();

    let holds_face = |face: &[BigInt]| {
        let corner = |p: &[BigInt]| [p[0].clone(), p[1].clone(), p[2].clone(), BigInt::from(1)];
        let corners: Vec<_> = face.chunks(3).map(corner).collect();
        balls.iter().zip(&powers).all(|(ball, own)| {
            let piece = powers.iter().fold(corners.clone(), |piece, other| {
                clipped(&piece, &from_fn(|k| &other[k] - &own[k]))
            });
            piece.iter().all(|corner| has(ball, corner))
        })
    };
    !spheres.is_empty() && faces.chunks(9).all(holds_face)
}

/// The part of a convex polygon that is on a plane, or on its positive side.
fn clipped(polygon: &[Homogeneous], plane: &Homogeneous) -> Vec<Homogeneous> {
    let heights: Vec<BigInt> =
        polygon.iter().map(|p| (0..4).map(|k| &p[k] * &plane[k]).sum()).collect();
    let mut kept = Vec::new();
    for (i, from) in polygon.iter().enumerate() {
        let j = (i + 1) % polygon.len();
        if !heights[i].is_negative() {
            kept.push(from.clone());
        }
        if heights[i].sign() * heights[j].sign() == Sign::Minus {
            kept.push(from_fn(|k| &from[k] * heights[j].abs() + &polygon[j][k] * heights[i].abs()));
        }
    }
    kept
}

/// Whether the faces wind around a point, by the sum of their solid angles.
fn is_inside(mesh: &[Triangle<f64>], point: Vec3<f64>) -> bool {
    let half_angle = |face: &Triangle<f64>| {
        let [a, b, c] =
            [face.a, face.b, face.c].map(|p| (p - point).try_normalize().unwrap_or(Vec3::X));
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    mesh.iter().map(half_angle).sum::<f64>().abs() > std::f64::consts::PI
}

/// The farthest from the mesh, or from its solid, that some points of the spheres are.
pub fn sampled_margin<T: Real>(
    spheres: &[Sphere<T>],
    mesh: &[Triangle<T>],
    is_closed: bool,
) -> f64 {
    let (mesh, mut rng, mut most) =
        (level::mapped::<T, f64>(mesh, |p| p), Rng::with_seed(1), 0.0_f64);
    for sphere in spheres {
        for k in 0..300 {
            let reach = sphere.radius.wide() * if k % 3 == 0 { rng.f64() } else { 1.0 };
            let point = sphere.center.cast() + shapes::on_sphere(&mut rng) * reach;
            let distance = mesh
                .iter()
                .map(|face| face.closest_point(point).distance(point))
                .fold(f64::INFINITY, f64::min);
            if distance > most && !(is_closed && is_inside(&mesh, point)) {
                most = distance;
            }
        }
    }
    most
}

/// Checks that sampled points of a closed mesh's solid are in the spheres.
pub fn assert_fills<T: Real>(spheres: &[Sphere<T>], mesh: &[Triangle<T>]) {
    let (mesh, mut rng) = (level::mapped::<T, f64>(mesh, |p| p), Rng::with_seed(1));
    let extent = Aabb::from_points(&mesh.iter().map(|face| face.a).collect::<Vec<_>>()).unwrap();
    for _ in 0..20_000 {
        let point = extent.center() + shapes::in_cube(&mut rng) * extent.half_extents();
        assert!(
            spheres.iter().any(|sphere| sphere.contains_point(point.cast()))
                || !is_inside(&mesh, point)
        );
    }
}
