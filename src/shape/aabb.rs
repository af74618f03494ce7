//! Axis-aligned boxes.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{at_most, finite_size, half};

/// A solid axis-aligned box. It may be flat, a point, or infinite on any side.
///
/// `min` must not exceed `max` on any axis.
///
/// # Examples
///
/// ```
/// use spherule::{Aabb, Vec3};
///
/// let cube = Aabb::from_center_half_extents(Vec3::ZERO, Vec3::splat(1.0));
/// assert_eq!(cube.closest_point(Vec3::new(5.0, 0.5, 0.0)), Vec3::new(1.0, 0.5, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Aabb<T> {
    /// The corner with the lowest coordinates.
    pub min: Vec3<T>,
    /// The corner with the highest coordinates.
    pub max: Vec3<T>,
}

impl<T: Float> Aabb<T> {
    /// The box between two corners, unchecked.
    #[inline]
    #[must_use]
    pub const fn new(min: Vec3<T>, max: Vec3<T>) -> Self {
        Self { min, max }
    }

    /// The box that reaches `half_extents` to each side of `center`.
    #[inline]
    #[must_use]
    pub fn from_center_half_extents(center: Vec3<T>, half_extents: Vec3<T>) -> Self {
        Self::new(center - half_extents, center + half_extents)
    }

    /// The point midway between the corners.
    #[inline]
    #[must_use]
    pub fn center(&self) -> Vec3<T> {
        self.min.lerp(self.max, half())
    }

    /// Half of the size along each axis.
    #[inline]
    #[must_use]
    pub fn half_extents(&self) -> Vec3<T> {
        self.max * half::<T>() - self.min * half::<T>()
    }

    /// Whether `min <= max` on every axis. The box may reach to infinity, but not lie wholly there.
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        // An infinite side less itself is NaN.
        let size = self.max - self.min;
        [size.x, size.y, size.z].iter().all(|&side| at_most(T::zero(), side))
    }

    /// The length of each side, or zero for one that is infinite.
    #[inline(always)]
    pub(crate) fn finite_sides(&self) -> Vec3<T> {
        (self.max - self.min).map(finite_size)
    }

    /// All of space.
    #[inline]
    pub(crate) fn everywhere() -> Self {
        Self::new(Vec3::splat(T::neg_infinity()), Vec3::splat(T::infinity()))
    }
}
