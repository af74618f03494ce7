//! Half-spaces.

use num_traits::Float;

use super::is_nearly;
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
/// // `new` is not `const`, so a constant has its fields written out.
/// const FLOOR: HalfSpace<f32> = HalfSpace { normal: Vec3::Z, offset: 0.0 };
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
    /// The points `p` with `normal · p <= offset`. The normal may have any length, and both are
    /// divided by that.
    ///
    /// A unit normal keeps its bits. One that is zero or not finite gives a half-space that is not
    /// valid.
    #[inline]
    #[must_use]
    pub fn new(normal: Vec3<T>, offset: T) -> Self {
        match normal.try_normalize() {
            Some(unit) if !is_nearly(normal.length_squared(), T::one()) => {
                Self { normal: unit, offset: offset / normal.dot(unit) }
            }
            _ => Self { normal, offset },
        }
    }

    /// Whether the offset is finite, and the normal has unit length to within rounding.
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        is_nearly(self.normal.length_squared(), T::one()) && self.offset.is_finite()
    }
}
