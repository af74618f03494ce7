//! Whether a sphere touches another shape.

use num_traits::Float;

use crate::math::scalar::at_most;
use crate::{Aabb, Capsule, HalfSpace, Obb, Plane, Sphere, Triangle, Vec3};

/// Intersection.
///
/// These are right unless the gap is within a few epsilons of the lengths involved. The
/// [`exact`](crate::exact) module is always right.
impl<T: Float> Sphere<T> {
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
        // With `other` first, a loop over others subtracts in place, and need not copy `self`.
        Self::new(other.center, other.radius + self.radius).contains_point(self.center)
    }

    /// Whether the sphere touches or overlaps a box: whether it contains the box's closest point.
    #[inline]
    #[must_use]
    pub fn intersects_aabb(&self, aabb: &Aabb<T>) -> bool {
        // The distance loses a NaN in the centre. In a loop over boxes, this test for one is made
        // only once.
        let Vec3 { x, y, z } = self.center;
        let radius = if x.is_nan() | y.is_nan() | z.is_nan() { T::nan() } else { self.radius };
        at_most(aabb.distance_squared(self.center), radius * radius)
    }

    /// Whether the sphere touches or overlaps an oriented box.
    #[inline]
    #[must_use]
    pub fn intersects_obb(&self, obb: &Obb<T>) -> bool {
        self.within(obb).intersects_aabb(&obb.local())
    }

    /// Whether the sphere touches or crosses a plane. One wholly behind the plane does not.
    #[inline]
    #[must_use]
    pub fn intersects_plane(&self, plane: &Plane<T>) -> bool {
        self.contact_plane(plane).distance <= T::zero()
    }

    /// Whether the sphere touches a half-space, or is partly or wholly in it.
    #[inline]
    #[must_use]
    pub fn intersects_half_space(&self, half_space: &HalfSpace<T>) -> bool {
        self.contact_half_space(half_space).distance <= T::zero()
    }

    /// Whether the sphere touches or overlaps a capsule.
    #[inline]
    #[must_use]
    pub fn intersects_capsule(&self, capsule: &Capsule<T>) -> bool {
        let (_, offset) = capsule.closest(self.center);
        Self::new(offset, self.radius + capsule.radius).contains_point(Vec3::zero())
    }

    /// Whether the sphere touches or crosses a triangle.
    #[inline]
    #[must_use]
    pub fn intersects_triangle(&self, triangle: &Triangle<T>) -> bool {
        self.contact_triangle(triangle).distance <= T::zero()
    }
}
