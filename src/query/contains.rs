//! Whether a sphere or a box holds all of something.

use num_traits::Float;

use crate::math::rounding::is_rounded_down;
use crate::math::scalar::{at_most, below};
use crate::{Aabb, Sphere, Vec3};

/// Containment.
///
/// These are right unless the gap is within a few epsilons of the lengths involved. The
/// [`exact`](crate::exact) module is always right.
impl<T: Float> Sphere<T> {
    /// Whether `point` is inside or on the surface: `distance_squared <= r * r`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let range = Sphere::new(Vec3::ZERO, 5.0);
    /// assert!(range.contains_point(Vec3::new(3.0, 4.0, 0.0))); // This is on the surface.
    /// assert!(!range.contains_point(Vec3::new(4.0, 4.0, 0.0)));
    /// ```
    #[inline]
    #[must_use]
    pub fn contains_point(&self, point: Vec3<T>) -> bool {
        at_most(self.center.distance_squared(point), self.radius * self.radius)
    }

    /// Whether all of `other` is inside. A sphere contains itself.
    #[inline]
    #[must_use]
    pub fn contains_sphere(&self, other: &Self) -> bool {
        let room = self.radius - other.radius;
        room >= T::zero() && Self::new(self.center, room).contains_point(other.center)
    }

    /// Whether all of the box is inside.
    #[inline]
    #[must_use]
    pub fn contains_aabb(&self, aabb: &Aabb<T>) -> bool {
        aabb.reach_from(self.center).length_squared() <= self.radius * self.radius
    }
}

impl<T: Float> Aabb<T> {
    /// Whether `point` is inside or on the surface. This is exact, and false for NaN.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Vec3};
    ///
    /// let cube = Aabb::new(Vec3::ZERO, Vec3::ONE);
    /// assert!(cube.contains_point(Vec3::new(1.0, 0.5, 0.0))); // This is on an edge.
    /// assert!(!cube.contains_point(Vec3::new(1.5, 0.5, 0.0)));
    /// ```
    #[inline]
    #[must_use]
    pub fn contains_point(&self, point: Vec3<T>) -> bool {
        self.closest_point(point) == point
    }

    /// Whether all of `sphere` is inside or on the surface, as a robot must be in its work
    /// envelope.
    ///
    /// This is exact. It is false for a NaN, and for a sphere that is not
    /// [valid](Sphere::is_valid).
    #[inline]
    #[must_use]
    pub fn contains_sphere(&self, sphere: &Sphere<T>) -> bool {
        // A rounded sum that is below the limit, or above it, is on the same side as the true one.
        // If they are equal, the sum's error decides.
        let is_within = |center: T, limit: T| {
            let sum = center + sphere.radius;
            below(sum, limit) || sum == limit && !is_rounded_down(center, sphere.radius)
        };
        let sides =
            [sphere.center.zip(self.max, is_within), (-sphere.center).zip(-self.min, is_within)];
        sphere.is_valid() && sides.iter().all(|side| side.x && side.y && side.z)
    }
}
