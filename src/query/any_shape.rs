//! The queries that take any [`Shape`].

use num_traits::Float;

use crate::{Contact, Hit, Shape, Sphere, Vec3};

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

    /// The signed gap to `shape`, with its point and normal.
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
        shape.sphere_contact(self)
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
        shape.sphere_hit(self, motion)
    }
}
