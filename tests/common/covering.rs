//! Independent checks of a cover.

use fastrand::Rng;
use num_bigint::BigInt;
use spherule::{Aabb, Sphere, Triangle, Vec3};

use super::{Real, level, rational, shapes};

/// Proves in whole numbers that every point of every triangle is in a sphere, by cutting each into quarters until
/// one sphere has a piece's three corners.
pub fn assert_holds<T: Real>(spheres: &[Sphere<T>], mesh: &[Triangle<T>]) {
    const MAX_CUTS: usize = 48;
    let of_spheres = spheres.iter().flat_map(|s| [s.center.x, s.center.y, s.center.z, s.radius]);
    let of_faces = mesh.iter().flat_map(|t| [t.a, t.b, t.c]).flat_map(Vec3::to_array);
    let (numbers, _) = rational::integers(&of_spheres.chain(of_faces).collect::<Vec<_>>());
    // With this many zero bits, every midpoint is whole.
    let numbers: Vec<BigInt> = numbers.into_iter().map(|n| n << MAX_CUTS).collect();
    let (balls, faces) = numbers.split_at(4 * spheres.len());
    let has = |ball: &[BigInt], p: &Vec<BigInt>| {
        (0..3).map(|k| (&p[k] - &ball[k]).pow(2)).sum::<BigInt>() <= ball[3].pow(2)
    };
    let middle = |a: &Vec<BigInt>, b: &Vec<BigInt>| {
        (0..3).map(|k| (&a[k] + &b[k]) >> 1).collect::<Vec<BigInt>>()
    };

    let mut pieces: Vec<_> =
        faces.chunks(9).map(|f| (0, [0, 3, 6].map(|k| f[k..k + 3].to_vec()))).collect();
    while let Some((cuts, corners)) = pieces.pop() {
        if balls.chunks(4).any(|ball| corners.iter().all(|corner| has(ball, corner))) {
            continue;
        }
        assert!(
            corners.iter().all(|corner| balls.chunks(4).any(|ball| has(ball, corner))),
            "a point is outside"
        );
        assert!(cuts < MAX_CUTS, "a piece is still in no one sphere");
        let [a, b, c] = corners;
        let [ab, bc, ca] = [middle(&a, &b), middle(&b, &c), middle(&c, &a)];
        let quarters = [
            [a, ab.clone(), ca.clone()],
            [b, bc.clone(), ab.clone()],
            [c, ca.clone(), bc.clone()],
            [ab, bc, ca],
        ];
        pieces.extend(quarters.map(|quarter| (cuts + 1, quarter)));
    }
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
