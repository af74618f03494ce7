//! A surface near the body, and the skin that the body keeps from it.
//!
//! Every gap is measured with a floating-point error, whose bound grows with the body's coordinates
//! and with the size of a curved or sloping shape. A surface's *skin* is the caller's, but at least
//! four error bounds. It depends on nothing else, so it is the same in every frame. The mover's
//! limits are parts of it:
//!
//! | Gap, in skins | Meaning |
//! |---|---|
//! | 5/4 | Up to here the body is resting, and keeps its gap exactly |
//! | 1 | What a step towards the surface aims for |
//! | 7/8 | The nearest that such a step may end |
//! | 3/4 | Below this, the body is pushed back out |
//! | 1/2 | The nearest that the body may come in passing |
//!
//! A body in a tight passage has only a fraction of its skin, and need keep only half of that in
//! passing.
//!
//! The first and the fourth are at least one error bound from the aim. So a body that has landed is
//! always found to be resting, and is never pushed out again, however the next frame's gap is
//! rounded.

use num_traits::Float;

use super::constraints::Constraint;
use crate::Vec3;
use crate::math::scalar::{half, int, max, non_negative, sqrt};

/// `n` eighths, for the limits in the table above.
#[inline]
pub(super) fn eighths<T: Float>(n: u8) -> T {
    int::<T>(n) / int(8)
}

/// The skin to keep, if the caller wants `wanted` and gaps are measured with this rounding.
#[inline]
pub(super) fn skin_for<T: Float>(wanted: T, error: T) -> T {
    max(wanted, error * int(4))
}

/// The widest gap at which a surface is reported as resting. A body that was held at 5/4 of the
/// skin must be reported, so this allows for the rounding of both measurements.
#[inline]
pub(super) fn resting_gap<T: Float>(skin: T, error: T) -> T {
    skin * eighths(10) + error * int(2)
}

/// The tangent plane of one convex part of a shape, as one sphere of the body finds it after some
/// step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface<T> {
    /// The shape's index in the tree.
    pub index: usize,
    /// The sphere's position in the body.
    pub sphere_index: usize,
    pub radius: T,
    pub normal: Vec3<T>,
    /// The sphere's gap from the plane after the step.
    pub gap: T,
    /// Its gap from that same plane before the step. A curved shape itself was farther away than
    /// that.
    pub start_gap: T,
    pub error: T,
    pub skin: T,
}

impl<T: Float> Surface<T> {
    /// The constraint that a step should end at least `gap` from the plane.
    #[inline]
    pub(super) fn keep(&self, gap: T) -> Constraint<T> {
        Constraint { index: self.index, normal: self.normal, least: gap - self.start_gap }
    }

    /// Whether the surface's nearest point is level with a plane that has this normal and is
    /// `nearer_by` nearer, or is behind that plane.
    ///
    /// A ball on a tiled floor is also near the edges of the next tiles, whose normals lean. Those
    /// are *ghost contacts*: they lie in the floor's own plane, and would only make the ball
    /// stumble.
    #[inline]
    pub(super) fn is_hidden_by(&self, normal: Vec3<T>, nearer_by: T) -> bool {
        // A point of a plane that is seen at an angle `a` from its normal is farther than the plane
        // by `reach (1 - cos a)`, which is `lean` squared. So roots of gaps measure angles, and can
        // be added. One angle is that of `nearer_by`. The other is that of one error bound, since
        // the nearer surface may be a ghost itself, which tied with the true face.
        let reach = non_negative(self.radius + self.gap);
        let lean = sqrt(reach * self.normal.distance_squared(normal) * half());
        lean <= sqrt(non_negative(nearer_by)) + sqrt(self.error)
    }

    /// A key to choose between surfaces that are equally near. It goes by the normal, and only then
    /// by the index, so that the order and the nesting of the shapes make no difference. A normal
    /// along an axis comes first, so a level floor wins over its ghost contacts.
    #[inline(never)]
    pub(super) fn tie_break(&self) -> (T, [T; 3], usize) {
        (self.normal.sum_abs(), self.normal.to_array(), self.index)
    }
}
