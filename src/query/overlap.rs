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

    /// Whether the box's closest point is contained.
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
