//! Oriented boxes.

use num_traits::Float;

use super::is_nearly;
use crate::Vec3;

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
    /// The box with this centre, these axes and these half sizes, unchecked.
    #[inline]
    #[must_use]
    pub const fn new(center: Vec3<T>, axes: [Vec3<T>; 3], half_extents: Vec3<T>) -> Self {
        Self { center, axes, half_extents }
    }

    /// Whether every number is finite, no half extent is negative, and the axes are orthonormal.
    ///
    /// Each dot product of two axes may be off by 64 epsilons. Either handedness will do.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Obb, Vec3};
    ///
    /// let cube = |axes| Obb::<f32>::new(Vec3::ZERO, axes, Vec3::ONE);
    /// assert!(cube([Vec3::Y, Vec3::X, Vec3::Z]).is_valid());
    /// // A scale belongs in the half extents, not in the axes.
    /// assert!(!cube([Vec3::X * 2.0, Vec3::Y, Vec3::Z]).is_valid());
    /// ```
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        let ([x, y, z], half) = (self.axes, self.half_extents);
        self.center.is_finite()
            && half.is_finite()
            && half == half.abs()
            && [x, y, z].iter().all(|axis| is_nearly(axis.length_squared(), T::one()))
            && [x.dot(y), y.dot(z), z.dot(x)].iter().all(|&dot| is_nearly(dot, T::zero()))
    }
}
