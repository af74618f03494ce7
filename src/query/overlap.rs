//! The plain predicates: squared distances compared, with no square root.

use num_traits::Float;

use crate::math::scalar::at_most;
use crate::{Aabb, Sphere, Vec3};

/// Containment and intersection.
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
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let dome = Sphere::new(Vec3::ZERO, 5.0);
    /// assert!(dome.contains_sphere(&Sphere::new(Vec3::X * 3.0, 2.0)));
    /// assert!(!dome.contains_sphere(&Sphere::new(Vec3::X * 4.0, 2.0)));
    /// ```
    #[inline]
    #[must_use]
    pub fn contains_sphere(&self, other: &Self) -> bool {
        let room = self.radius - other.radius;
        room >= T::zero() && Self::new(self.center, room).contains_point(other.center)
    }

    /// Whether all of the box is inside.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Sphere, Vec3};
    ///
    /// // The far corner is 3 from the origin.
    /// let brick = Aabb::new(Vec3::ZERO, Vec3::new(2.0, 2.0, 1.0));
    /// assert!(Sphere::new(Vec3::ZERO, 3.0).contains_aabb(&brick));
    /// assert!(!Sphere::new(Vec3::ZERO, 2.9).contains_aabb(&brick));
    /// ```
    #[inline]
    #[must_use]
    pub fn contains_aabb(&self, aabb: &Aabb<T>) -> bool {
        aabb.reach_from(self.center).length_squared() <= self.radius * self.radius
    }

    /// Whether the spheres touch or overlap: `distance_squared <= (r + other.r)²`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// assert!(Sphere::UNIT.intersects_sphere(&Sphere::new(Vec3::new(3.0, 0.0, 0.0), 2.0)));
    /// ```
    #[doc(alias = "overlaps", alias = "collides")]
    #[inline]
    #[must_use]
    pub fn intersects_sphere(&self, other: &Self) -> bool {
        Self::new(self.center, self.radius + other.radius).contains_point(other.center)
    }

    /// Whether the sphere touches or overlaps a box: whether it contains the box's closest point.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Sphere, Vec3};
    ///
    /// // The near corner is 3 from the origin.
    /// let block = Aabb::new(Vec3::new(2.0, 2.0, 1.0), Vec3::splat(9.0));
    /// assert!(Sphere::new(Vec3::ZERO, 3.0).intersects_aabb(&block));
    /// assert!(!Sphere::new(Vec3::ZERO, 2.9).intersects_aabb(&block));
    /// ```
    #[inline]
    #[must_use]
    pub fn intersects_aabb(&self, aabb: &Aabb<T>) -> bool {
        // Each clamp here is one instruction, where `closest_point` takes three to keep every NaN.
        // They lose only a NaN in `aabb.max`, so that is tested apart, and makes the radius NaN.
        let raised = self.center.zip(aabb.min, |c, min| if c > min { c } else { min });
        let closest = raised.zip(aabb.max, |c, max| if c > max { max } else { c });
        let has_nan = (aabb.max.x + aabb.max.y).is_nan() | aabb.max.z.is_nan();
        Self::new(self.center, if has_nan { T::nan() } else { self.radius }).contains_point(closest)
    }
}
