//! The surface area heuristic (SAH), which guides both the build and the edits.
//!
//! The chance that a query enters a box is in proportion to its surface area. So the less area its
//! nodes have in all, the faster a tree is.

use num_traits::Float;

use crate::Aabb;
use crate::math::limits::max_length;
use crate::math::scalar::{int, larger, smaller};

/// The box with its coordinates limited, so that even a half-space has a centre and an area, and a
/// sum of 10,000 areas is finite.
#[inline(always)]
pub(super) fn clamped<T: Float>(aabb: &Aabb<T>) -> Aabb<T> {
    let limit = max_length::<T>() / int(64);
    let clamp = |x: T| smaller(larger(-limit, x), limit);
    Aabb::new(aabb.min.map(clamp), aabb.max.map(clamp))
}

/// Half the surface area of a [`clamped`] box. A little is added for its length, since a sphere can
/// meet even a line of points, which has no area.
#[inline(always)]
pub(super) fn area<T: Float>(aabb: &Aabb<T>) -> T {
    let sides = aabb.max - aabb.min;
    let length = (sides.x + sides.y + sides.z) / int(8);
    sides.x * sides.y + sides.z * (sides.x + sides.y) + length * length
}

/// The sum of a box's sides. It is infinite for the box of a vacant lane.
#[inline]
pub(super) fn extent_sum<T: Float>(aabb: &Aabb<T>) -> T {
    (aabb.max - aabb.min).sum_abs()
}

/// The box around two boxes. It is quicker than [`Aabb::merged`], since a tree's boxes have no NaN
/// to keep.
#[inline]
pub(super) fn union<T: Float>(a: &Aabb<T>, b: &Aabb<T>) -> Aabb<T> {
    Aabb::new(a.min.zip(b.min, smaller), a.max.zip(b.max, larger))
}
