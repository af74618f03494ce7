//! Measuring a ball that has very many planes, as one does that is coated with beads.
//!
//! A clip tests every edge, so one polyhedron with n faces takes O(n²) time. But each of so many
//! planes cuts off only a small cap. So the ball is split into the cells of a k-d tree, and each
//! cell is clipped only by the caps that reach it.

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::polyhedron::Polyhedron;
use crate::math::scalar::{eps, int, non_negative, sqrt};
use crate::{Aabb, Sphere, Vec3};

/// The most planes that one polyhedron takes, if splitting helps.
pub(super) const MANY_PLANES: usize = 256;

/// The most splits above a cell. Its side is then about a millionth of the radius.
const MAX_DEPTH: u8 = 60;

/// As [`Polyhedron::measure`].
#[inline(never)]
pub(super) fn measure<T: Float>(polyhedron: &mut Polyhedron<T>, planes: &[(Vec3<T>, T)]) -> (T, T) {
    let whole = Aabb::new(Vec3::splat(-int::<T>(2)), Vec3::splat(int(2)));
    let (mut pending, mut total) = (vec![(whole, planes.to_vec(), 0)], (T::zero(), T::zero()));
    while let Some((cell, planes, depth)) = pending.pop() {
        let split = |axis: usize| {
            let mut halves = [cell; 2];
            (halves[0].max[axis], halves[1].min[axis]) = (cell.center()[axis], cell.center()[axis]);
            let reaching = |half: Aabb<T>| {
                let reaches = |plane: &_| around_cap(*plane).intersects_aabb(&half);
                (half, planes.iter().copied().filter(reaches).collect::<Vec<_>>(), depth + 1)
            };
            let [low, high] = halves.map(reaching);
            // Wide caps reach both halves. They mostly hide each other, and so leave few faces
            // anyway.
            (2 * (low.1.len() + high.1.len()) <= 3 * planes.len()).then_some([low, high])
        };
        // A ring of caps can lie in the plane of one split, so the other two are tried as well.
        if planes.len() > MANY_PLANES
            && depth < MAX_DEPTH
            && let Some(halves) = (depth..depth + 3).find_map(|k| split(usize::from(k % 3)))
        {
            pending.extend(halves);
            continue;
        }
        let sides =
            (0..3).flat_map(|k| [(Vec3::axis(k), cell.max[k]), (-Vec3::axis(k), -cell.min[k])]);
        let (area, volume) = polyhedron.measure(sides.chain(planes));
        total = (total.0 + area, total.1 + volume);
    }
    total
}

/// A sphere around the part of the unit ball that a plane cuts off.
fn around_cap<T: Float>((normal, height): (Vec3<T>, T)) -> Sphere<T> {
    let height = non_negative(height);
    Sphere::new(
        normal * height,
        sqrt(non_negative((T::one() - height) * (T::one() + height)) + eps(16)),
    )
}
