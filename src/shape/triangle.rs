//! Triangles.

use num_traits::Float;

use super::Flat;
use crate::Vec3;
use crate::math::scalar::below;

/// A two-sided triangle. Collapsed, it behaves as the segment or point that it is.
///
/// # Examples
///
/// ```
/// use spherule::{Triangle, Vec3};
///
/// let tile = Triangle::new(Vec3::new(-2.0, 0.0, 0.0), Vec3::new(2.0, 0.0, 0.0), Vec3::Y);
/// assert_eq!(tile.closest_point(Vec3::new(0.0, 0.5, 3.0)), Vec3::new(0.0, 0.5, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Triangle<T> {
    /// The first vertex.
    pub a: Vec3<T>,
    /// The second vertex.
    pub b: Vec3<T>,
    /// The third vertex.
    pub c: Vec3<T>,
}

impl<T: Float> Triangle<T> {
    /// The triangle with these vertices.
    #[inline]
    #[must_use]
    pub const fn new(a: Vec3<T>, b: Vec3<T>, c: Vec3<T>) -> Self {
        Self { a, b, c }
    }

    /// Whether every number is finite. A collapsed triangle is valid.
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        self.a.is_finite() && self.b.is_finite() && self.c.is_finite()
    }

    /// The unit vector along `(b - a) × (c - a)`.
    ///
    /// `None` if the triangle is not finite, or is so thin that rounding would decide the
    /// direction.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Triangle, Vec3};
    ///
    /// assert_eq!(Triangle::<f32>::new(Vec3::ZERO, Vec3::X, Vec3::Y).normal(), Some(Vec3::Z));
    /// assert_eq!(Triangle::<f32>::new(Vec3::ZERO, Vec3::X, -Vec3::X).normal(), None);
    /// ```
    #[inline]
    #[must_use]
    pub fn normal(&self) -> Option<Vec3<T>> {
        let flat = Flat::new(self);
        below(flat.error(), flat.apex.y).then_some(flat.axes[2])
    }
}
