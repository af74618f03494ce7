//! The queries that take any [`Shape`].

use num_traits::Float;

use crate::{Contact, Hit, Ray, Shape, Sphere, Vec3};

/// Queries against any [`Shape`]. Each gives the same bits as the method that names the shape.
impl<T: Float> Sphere<T> {
    /// Whether the sphere touches or overlaps `shape`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Shape, Sphere, Triangle, Vec3};
    ///
    /// fn count(probe: &Sphere<f32>, shapes: &[impl Shape<f32>]) -> usize {
    ///     shapes.iter().filter(|shape| probe.intersects(shape)).count()
    /// }
    /// assert_eq!(count(&Sphere::UNIT, &[Triangle::new(Vec3::X, Vec3::Y, Vec3::Z)]), 1);
    /// ```
    #[inline]
    #[must_use]
    pub fn intersects<S: Shape<T> + ?Sized>(&self, shape: &S) -> bool {
        shape.touches_sphere(self)
    }

    /// The signed distance to `shape`, with its point and normal.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Sphere, Vec3};
    ///
    /// assert_eq!(Sphere::UNIT.contact(&HalfSpace::new(Vec3::Y, -3.0)).distance, 2.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn contact<S: Shape<T> + ?Sized>(&self, shape: &S) -> Contact<T> {
        shape.contact_towards(self)
    }

    /// The first touch with `shape`, as the centre moves by `motion`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Sphere, Vec3};
    ///
    /// let hit = Sphere::UNIT.sweep(Vec3::Y * -8.0, &HalfSpace::new(Vec3::Y, -3.0));
    /// assert_eq!(hit.map(|hit| hit.t), Some(0.25));
    /// ```
    #[inline]
    #[must_use]
    pub fn sweep<S: Shape<T> + ?Sized>(&self, motion: Vec3<T>, shape: &S) -> Option<Hit<T>> {
        shape.hit_by(self, motion)
    }
}

impl<T: Float> Ray<T> {
    /// The first point of `shape` on the ray, with `t` from 0 to `max_t`, which may be infinite.
    ///
    /// `t` is in multiples of the ray's direction. A ray that starts in the shape, or on it, hits
    /// at `t = 0`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Ray, Vec3};
    ///
    /// let (cube, ray) = (Aabb::new(-Vec3::ONE, Vec3::ONE), Ray::new(Vec3::X * 5.0, -Vec3::X));
    /// let hit = ray.cast(&cube, f32::INFINITY).unwrap();
    /// assert_eq!((hit.t, hit.point, hit.normal), (4.0, Vec3::X, Vec3::X));
    /// assert_eq!(ray.cast(&cube, 3.0), None);
    /// ```
    #[doc(alias = "cast_ray", alias = "raycast")]
    #[inline]
    #[must_use]
    pub fn cast<S: Shape<T> + ?Sized>(&self, shape: &S, max_t: T) -> Option<Hit<T>> {
        shape.ray_hit(self, max_t)
    }
}
