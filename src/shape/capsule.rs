//! Capsules and segments.

use num_traits::Float;

use crate::{Sphere, Vec3};

/// All points within `radius` of the segment from `a` to `b`.
///
/// Radius 0 makes it a segment, and equal ends make it a sphere.
///
/// # Examples
///
/// ```
/// use spherule::{Capsule, Vec3};
///
/// let limb = Capsule::new(Vec3::ZERO, Vec3::new(0.0, 4.0, 0.0), 1.0);
/// assert_eq!(limb.closest_point(Vec3::new(3.0, 2.0, 0.0)), Vec3::new(1.0, 2.0, 0.0));
/// ```
#[doc(alias = "Segment")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Capsule<T> {
    /// One end of the axis.
    pub a: Vec3<T>,
    /// The other end of the axis.
    pub b: Vec3<T>,
    /// The distance from the axis to the surface.
    pub radius: T,
}

impl<T: Float> Capsule<T> {
    /// The capsule around the segment from `a` to `b`, unchecked.
    #[inline]
    #[must_use]
    pub const fn new(a: Vec3<T>, b: Vec3<T>, radius: T) -> Self {
        Self { a, b, radius }
    }

    /// Whether every number is finite and the radius is not negative.
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        Sphere::new(self.a, self.radius).is_valid() && self.b.is_finite()
    }
}
