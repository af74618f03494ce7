//! Rays.

use num_traits::Float;

use crate::Vec3;

/// The points `origin + t * direction` for `t >= 0`.
///
/// The direction may have any length, and `t` is in multiples of it. So a segment is a ray whose
/// hits count up to `t = 1`, and a zero direction is a point.
///
/// # Examples
///
/// ```
/// use spherule::{Ray, Vec3};
///
/// let ray = Ray::new(Vec3::X, Vec3::new(0.0, 4.0, 0.0));
/// assert_eq!(ray.at(0.5), Vec3::new(1.0, 2.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Ray<T> {
    /// The point at `t = 0`.
    pub origin: Vec3<T>,
    /// The step from `t = 0` to `t = 1`.
    pub direction: Vec3<T>,
}

impl<T: Float> Ray<T> {
    /// The ray from `origin` along `direction`, which is not normalised.
    #[inline]
    #[must_use]
    pub const fn new(origin: Vec3<T>, direction: Vec3<T>) -> Self {
        Self { origin, direction }
    }

    /// The point `origin + t * direction`.
    #[inline]
    #[must_use]
    pub fn at(&self, t: T) -> Vec3<T> {
        self.origin + self.direction * t
    }

    /// Whether every number is finite. A zero direction is valid.
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        self.origin.is_finite() && self.direction.is_finite()
    }
}
