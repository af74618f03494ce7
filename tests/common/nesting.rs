//! Checks of placed meshes, for generated meshes and real ones.

use fastrand::Rng;
use spherule::{Placed, Ray, Sphere, Tree, Triangle, Vec3};

use super::solids::solid;
use super::{Real, assert_near, level, shapes};

/// Places `count` copies of closed meshes of unit size, turned, mirrored and scaled. Their gaps, hits and
/// slides must be those of the same triangles in one tree, and nothing may pass through a seam.
pub fn assert_placed_copies_agree<T: Real>(meshes: &[Vec<Triangle<f64>>], count: usize, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let meshes: Vec<Vec<Triangle<T>>> =
        meshes.iter().map(|mesh| level::mapped(mesh, |p| p)).collect();
    let trees: Vec<_> = meshes.iter().map(|mesh| Tree::new(mesh.clone()).unwrap()).collect();
    let solids: Vec<_> = meshes.iter().map(|mesh| solid(mesh)).collect();
    let (mut placed, mut faces, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    let mut matrices = Vec::new();
    for k in 0..count {
        let x = shapes::on_sphere(&mut rng);
        let y = x.cross(shapes::on_sphere(&mut rng)).try_normalize().unwrap();
        let scale = (0.5 + rng.f64()) * if rng.bool() { 1.0 } else { -1.0 };
        let columns = [x * scale, y * scale, x.cross(y) * scale, shapes::in_cube(&mut rng) * 25.0];
        let matrix = columns.map(|column| column.cast::<T>().to_array());
        placed.push(Placed::new(&trees[k % trees.len()], &matrix).unwrap());
        faces.extend(level::transformed(&meshes[k % trees.len()], &matrix));
        owners.resize(faces.len(), k);
        matrices.push(matrix);
    }
    let (nested, flat) = (Tree::new(placed).unwrap(), Tree::new(faces).unwrap());

    let rounding = 8.0 * 30.0 * T::EPS;
    let (mut hits, mut slides, mut same_slides, mut seams) = (0, 0, 0, 0);
    for _ in 0..2000 {
        let index = rng.usize(..flat.len());
        let [a, b] = [flat[index].a, flat[index].b].map(Vec3::cast::<f64>);
        let from = a + shapes::on_sphere(&mut rng) * 0.4;
        let ball = Sphere::new(from.cast(), T::of(0.15));
        let motion = (a - from + shapes::in_cube(&mut rng) * 0.2).cast();

        let gap = flat.nearest(&ball, T::infinity(), |_| true).unwrap().1.distance.wide();
        assert_near(
            nested.nearest(&ball, T::infinity(), |_| true).unwrap().1.distance,
            gap,
            rounding,
        );
        // A grazing hit's time is ill-conditioned, so the other tree must only find it a touch.
        if let Some((_, hit)) = nested.sweep(&ball, motion, |_| true).filter(|_| gap > rounding) {
            let moved = ball.translated(motion * hit.t);
            assert_near(flat.nearest(&moved, T::ONE, |_| true).unwrap().1.distance, 0.0, rounding);
            assert!(
                flat.is_path_clear(&ball.inflated(T::of(-rounding)), motion * hit.t, |_| true)
                    .unwrap()
            );
            hits += 1;
        } else if gap > rounding {
            assert!(
                flat.is_path_clear(&ball.inflated(T::of(-rounding)), motion, |_| true).unwrap()
            );
        }

        let skin = T::of(0.002);
        let (one, other) = (
            nested.slide(&ball, motion, skin, |_| true),
            flat.slide(&ball, motion, skin, |_| true),
        );
        let (one, other) = (one.unwrap(), other.unwrap());
        assert!(
            one.is_stuck
                || !flat.any_intersecting(&Sphere { center: one.center, ..ball }, |_| true)
        );
        if gap > 0.003 {
            slides += 1;
            let other_owners = other.indices().iter().map(|&face| owners[face]);
            let is_same = one.center.distance(other.center).wide() <= 16.0 * rounding
                && other_owners.eq(one.indices().iter().copied());
            same_slides += usize::from(is_same);
        }

        // From inside a closed mesh, a line through an edge or a vertex must hit it.
        let (copy, matrix) = (&nested[owners[index]], &matrices[owners[index]]);
        let face = copy.shape()[index - owners.partition_point(|&owner| owner < owners[index])];
        let inner = face.a + (shapes::on_sphere(&mut rng) * 0.05).cast();
        let is_deep = !copy.shape().any_intersecting(&Sphere::new(inner, T::of(0.001)), |_| true);
        if is_deep && solids[owners[index] % solids.len()].contains_point(inner) {
            let start = Sphere::new(inner, T::ZERO).transformed_affine(matrix).center.cast::<f64>();
            let through = (a.lerp(b, rng.f64().max(0.3) - 0.3) - start) * 99.0;
            let is_copy = |k: usize| k == owners[index];
            assert!(
                nested
                    .cast_ray(&Ray::new(start.cast(), through.cast()), T::infinity(), is_copy)
                    .is_some()
            );
            assert!(
                !nested
                    .is_path_clear(
                        &Sphere::new(start.cast(), T::of(T::EPS)),
                        through.cast(),
                        is_copy
                    )
                    .unwrap()
            );
            seams += 1;
        }
    }
    assert!(hits > 400 && slides > 400 && seams > 200, "{hits}, {slides} and {seams}");
    // A step that grazes an edge can go either way by rounding, and so can the order of two surfaces.
    assert!(same_slides * 100 >= slides * 97, "{same_slides} of {slides}");
}
