//! Oriented boxes.

use num_traits::Float;

use super::axes::{are_orthonormal, orthonormalised};
use crate::Vec3;
use crate::math::scalar::{eps, int};

/// A solid box in any orientation. It may be flat or a point.
///
/// # Examples
///
/// ```
/// use spherule::{Obb, Vec3};
///
/// let plank = Obb::new(Vec3::ZERO, [Vec3::Y, Vec3::Z, Vec3::X], Vec3::new(4.0, 1.0, 1.0));
/// assert_eq!(plank.closest_point(Vec3::splat(9.0)), Vec3::new(1.0, 4.0, 1.0));
/// ```
#[doc(alias = "Cuboid")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Obb<T> {
    /// The centre.
    pub center: Vec3<T>,
    /// The directions of the edges. They must be orthonormal, as a rotation's columns are.
    pub axes: [Vec3<T>; 3],
    /// Half of the size along each of `axes`. None may be negative.
    pub half_extents: Vec3<T>,
}

impl<T: Float> Obb<T> {
    /// The box that reaches `half_extents[k]` times `axes[k]` to each side of the centre.
    ///
    /// The axes may have any lengths, which go into the half extents. They may also be rounded to
    /// three digits, or have drifted as far, and are then made orthonormal. Axes that are already
    /// so keep their bits. Real shear gives a box that is not valid.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Obb, Vec3};
    ///
    /// let plank = Obb::<f32>::new(Vec3::ZERO, [Vec3::X * 4.0, Vec3::Y, Vec3::Z], Vec3::ONE);
    /// assert_eq!((plank.axes[0], plank.half_extents.x), (Vec3::X, 4.0));
    /// assert!(!Obb::new(Vec3::ZERO, [Vec3::X, Vec3::X + Vec3::Y, Vec3::Z], Vec3::<f32>::ONE).is_valid());
    /// ```
    #[must_use]
    pub fn new(center: Vec3<T>, axes: [Vec3<T>; 3], half_extents: Vec3<T>) -> Self {
        let units = axes.map(|axis| axis.try_normalize().unwrap_or(axis));
        if has_valid_axes(&axes) || !are_orthonormal(&units, int::<T>(250).recip()) {
            return Self { center, axes, half_extents };
        }
        let lengths = Vec3::from(axes).zip(Vec3::from(units), Vec3::dot);
        Self { center, axes: orthonormalised(units), half_extents: half_extents * lengths }
    }

    /// Whether every number is finite, no half extent is negative, and the axes are orthonormal to
    /// within rounding. Either handedness will do.
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        let half = self.half_extents;
        self.center.is_finite()
            && half.is_finite()
            && half == half.abs()
            && has_valid_axes(&self.axes)
    }
}

/// A long chain of rotations passes.
#[inline]
fn has_valid_axes<T: Float>(axes: &[Vec3<T>; 3]) -> bool {
    are_orthonormal(axes, eps(64))
}
