//! Meshes from lists of triangles, and an independent test of their insides.

use fastrand::Rng;
use spherule::{Mesh, Sphere, Triangle, Vec3};

pub use super::wander::winding_number;
use super::{Real, level, shapes};

type V = Vec3<f64>;

pub fn solid<T: Real>(triangles: &[Triangle<T>]) -> Mesh<T> {
    let (vertices, faces) = level::unwelded(triangles);
    Mesh::solid(&vertices, &faces).unwrap()
}

pub fn surface<T: Real>(triangles: &[Triangle<T>]) -> Mesh<T> {
    let (vertices, faces) = level::unwelded(triangles);
    Mesh::surface(&vertices, &faces).unwrap()
}

/// Holds `contains_point` to the winding number, at points anywhere, and in line with vertices and edges.
pub fn assert_inside_is_by_winding<T: Real>(mesh: &[Triangle<f64>], count: usize) {
    let faces = level::mapped::<f64, T>(mesh, |vertex| vertex);
    let (solid, surface) = (solid(&faces), surface(&faces));
    let (mesh, mut rng) = (level::mapped::<T, f64>(&faces, |vertex| vertex), Rng::with_seed(4));
    let mut counts = [0; 2];
    for k in 0..count {
        let face = mesh[rng.usize(..mesh.len())];
        let along = [0.0, 0.5, rng.f64()][k % 3];
        // The point moves off the surface along one axis, along two, or along all three.
        let axes = [V::X, V::X, V::Y, V::Z, V::X + V::Y, V::X + V::Z, V::ONE][k % 7];
        let point =
            (face.a.lerp(face.b, along) + shapes::in_cube(&mut rng) * axes * 0.4).cast::<T>();
        if !Sphere::new(point, T::of(64.0 * T::EPS)).intersects(&surface) {
            let is_inside = winding_number(&mesh, point.cast()).abs() > 0.5;
            assert_eq!(solid.contains_point(point), is_inside, "{point}");
            counts[usize::from(is_inside)] += 1;
        }
    }
    assert!(counts.iter().all(|&n| n > count / 10), "{counts:?}");
}
