//! Distances, closest points and normals.

use num_traits::Float;

use crate::math::scalar::{int, non_negative, sqrt};
use crate::{Sphere, Vec3};

/// Distance to a point.
impl<T: Float> Sphere<T> {
    /// The distance from `point` to the surface, or 0 exactly when it is contained.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// assert_eq!(Sphere::UNIT.distance(Vec3::new(3.0, 4.0, 0.0)), 4.0);
    /// assert_eq!(Sphere::UNIT.distance(Vec3::X * 0.25), 0.0);
    /// ```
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

    /// `point` itself when it is contained, else the nearest point of the surface.
    ///
    /// The result passes [`contains_point`](Self::contains_point), if the input is finite.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let sphere = Sphere::new(Vec3::new(10.0, 0.0, 0.0), 1.0);
    /// assert_eq!(sphere.closest_point(Vec3::new(13.0, 0.0, 0.0)), Vec3::new(11.0, 0.0, 0.0));
    /// ```
    #[doc(alias = "project_point", alias = "clamp_point")]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        if self.contains_point(point) {
            return point;
        }
        let spoke = self.normal_at(point) * self.radius;
        // Rounding may leave the surface point outside. Retreat by doubling steps, the last of
        // which reaches the centre.
        let mut candidate = self.center + spoke;
        let mut retreat = T::epsilon();
        while retreat <= T::one() && retreat > T::zero() && !self.contains_point(candidate) {
            candidate = self.center + spoke * (T::one() - retreat);
            retreat = retreat + retreat;
        }
        candidate
    }

    /// The outward unit normal towards `point`. It is [`Vec3::X`] at the centre, and NaN for NaN.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// // The point need not be on the surface.
    /// assert_eq!(Sphere::UNIT.normal_at(Vec3::new(3.0, 4.0, 0.0)), Vec3::new(0.6, 0.8, 0.0));
    /// ```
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
    // The root of `reach * reach` is `reach` again, so a point inside never gets a positive gap. But
    // the root for a point just outside can round down to `reach`, and that gap must be raised.
    if distance_squared > reach * reach && gap <= T::zero() {
        reach * (T::epsilon() / int(4))
    } else {
        gap
    }
}
