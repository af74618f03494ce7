//! Half-spaces.

use num_traits::Float;

use crate::Vec3;

/// All the points `p` with `normal · p <= offset`: a floor or a wall that is solid behind.
///
/// Unlike a thin [`Plane`](crate::Plane), it overlaps a sphere that has sunk right through.
///
/// # Examples
///
/// ```
/// use spherule::{HalfSpace, Sphere, Vec3};
///
/// const FLOOR: HalfSpace<f32> = HalfSpace::new(Vec3::Z, 0.0);
/// let contact = Sphere::new(Vec3::Z * -2.0, 0.5).contact(&FLOOR);
/// assert_eq!((contact.distance, contact.normal), (-2.5, Vec3::Z));
/// ```
#[doc(alias = "floor", alias = "ground", alias = "wall")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct HalfSpace<T> {
    /// The direction out of the solid. It must have unit length.
    pub normal: Vec3<T>,
    /// How far the surface is from the origin, along the normal.
    pub offset: T,
}

impl<T: Float> HalfSpace<T> {
    /// The half-space with this unit normal and this offset, unchecked.
    #[inline]
    #[must_use]
    pub const fn new(normal: Vec3<T>, offset: T) -> Self {
        Self { normal, offset }
    }

    /// Whether the offset is finite, and the normal's squared length is within 64 epsilons of 1.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Vec3};
    ///
    /// assert!(HalfSpace::new(Vec3::Y, 3.0).is_valid());
    /// assert!(!HalfSpace::new(Vec3::X + Vec3::Y, 3.0).is_valid()); // The normal is too long.
    /// ```
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        super::is_nearly(self.normal.length_squared(), T::one()) && self.offset.is_finite()
    }
}
