//! The distance and the direction from a sphere to a point.

use num_traits::Float;

use crate::math::scalar::{int, non_negative, sqrt};
use crate::{Sphere, Vec3};

/// Distance to a point.
impl<T: Float> Sphere<T> {
    /// The distance from `point` to the surface, or 0 exactly when it is contained.
    #[inline]
    #[must_use]
    pub fn distance(&self, point: Vec3<T>) -> T {
        non_negative(self.signed_distance(point))
    }

    /// The distance from `point` to the surface, negative inside.
    ///
    /// It is at most 0 exactly when [`contains_point`](Self::contains_point) holds.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// assert_eq!(Sphere::UNIT.signed_distance(Vec3::new(3.0, 4.0, 0.0)), 4.0);
    /// assert_eq!(Sphere::UNIT.signed_distance(Vec3::X * 0.25), -0.75);
    /// ```
    #[doc(alias = "sdf")]
    #[inline]
    #[must_use]
    pub fn signed_distance(&self, point: Vec3<T>) -> T {
        gap(self.center.distance_squared(point), self.radius)
    }

    /// The outward unit normal towards `point`. It is [`Vec3::X`] at the centre, and NaN for NaN.
    #[inline]
    #[must_use]
    pub fn normal_at(&self, point: Vec3<T>) -> Vec3<T> {
        (point - self.center).direction()
    }
}

/// `distance - reach`, at most zero exactly when `distance_squared <= reach * reach`.
#[inline]
pub(crate) fn gap<T: Float>(distance_squared: T, reach: T) -> T {
    let gap = sqrt(distance_squared) - reach;
    // The root of `reach * reach` is `reach` again, so a point inside never gets a positive result.
    // But the root for a point just outside can round down to `reach`, and its result must be
    // raised.
    if distance_squared > reach * reach && gap <= T::zero() {
        reach * (T::epsilon() / int(4))
    } else {
        gap
    }
}
