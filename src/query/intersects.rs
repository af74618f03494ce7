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
        // The distance loses a NaN in the centre. In a loop over boxes, this test for one is made only once.
        let Vec3 { x, y, z } = self.center;
        let radius = if x.is_nan() | y.is_nan() | z.is_nan() { T::nan() } else { self.radius };
        at_most(aabb.distance_squared(self.center), radius * radius)
    }

    /// Whether the sphere touches or overlaps an oriented box.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Obb, Sphere, Vec3};
    ///
    /// // The long axis is along y.
    /// let post = Obb::new(Vec3::ZERO, [Vec3::Y, Vec3::Z, Vec3::X], Vec3::new(4.0, 1.0, 1.0));
    /// assert!(Sphere::new(Vec3::Y * 5.0, 1.0).intersects_obb(&post));
    /// assert!(!Sphere::new(Vec3::X * 5.0, 1.0).intersects_obb(&post));
    /// ```
    #[inline]
    #[must_use]
    pub fn intersects_obb(&self, obb: &Obb<T>) -> bool {
        self.within(obb).intersects_aabb(&obb.local())
    }

    /// Whether the sphere touches or crosses a plane. One wholly behind the plane does not.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Plane, Sphere, Vec3};
    ///
    /// let sheet = Plane::from_point_normal(Vec3::ZERO, Vec3::Y)?;
    /// assert!(Sphere::new(Vec3::Y * -0.5, 1.0).intersects_plane(&sheet));
    /// assert!(!Sphere::new(Vec3::Y * -3.0, 1.0).intersects_plane(&sheet));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn intersects_plane(&self, plane: &Plane<T>) -> bool {
        self.contact_plane(plane).distance <= T::zero()
    }

    /// Whether the sphere touches a half-space, or is partly or wholly in it.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Sphere, Vec3};
    ///
    /// let ground = HalfSpace::new(Vec3::Y, 0.0);
    /// assert!(Sphere::new(Vec3::Y * -3.0, 1.0).intersects_half_space(&ground));
    /// assert!(!Sphere::new(Vec3::Y * 3.0, 1.0).intersects_half_space(&ground));
    /// ```
    #[inline]
    #[must_use]
    pub fn intersects_half_space(&self, half_space: &HalfSpace<T>) -> bool {
        self.contact_half_space(half_space).distance <= T::zero()
    }

    /// Whether the sphere touches or overlaps a capsule.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Capsule, Sphere, Vec3};
    ///
    /// let limb = Capsule::new(Vec3::ZERO, Vec3::Y * 4.0, 1.0);
    /// assert!(Sphere::new(Vec3::Y * 6.0, 1.0).intersects_capsule(&limb));
    /// assert!(!Sphere::new(Vec3::Y * 6.5, 1.0).intersects_capsule(&limb));
    /// ```
    #[inline]
    #[must_use]
    pub fn intersects_capsule(&self, capsule: &Capsule<T>) -> bool {
        let (_, offset) = capsule.foot(self.center);
        Self::new(offset, self.radius + capsule.radius).contains_point(Vec3::zero())
    }

    /// Whether the sphere touches or crosses a triangle.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Triangle, Vec3};
    ///
    /// // The sphere crosses the face, though it holds none of the vertices.
    /// let tile = Triangle::new(Vec3::X * -9.0, Vec3::X * 9.0, Vec3::Y * 9.0);
    /// assert!(Sphere::new(Vec3::new(0.0, 3.0, 0.5), 1.0).intersects_triangle(&tile));
    /// assert!(!Sphere::new(Vec3::new(0.0, 3.0, 1.5), 1.0).intersects_triangle(&tile));
    /// ```
    #[inline]
    #[must_use]
    pub fn intersects_triangle(&self, triangle: &Triangle<T>) -> bool {
        self.contact_triangle(triangle).distance <= T::zero()
    }
}
