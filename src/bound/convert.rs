//! Conversions that round outwards: from boxes, and between scalars.

use num_traits::Float;

use crate::math::rounding::{distance_up, padded, step_up};
use crate::math::scalar::{convert, max, sqrt};
use crate::{Aabb, Obb, Sphere, Vec3};

/// Conversions. Each result contains its input in exact arithmetic.
impl<T: Float> Sphere<T> {
    /// The sphere through the corners of a box. It is not valid if the box is not finite.
    #[inline]
    #[must_use]
    pub fn from_aabb(aabb: &Aabb<T>) -> Self {
        let center = aabb.center();
        Self::new(center, distance_up(aabb.reach_from(center), Vec3::zero()))
    }

    /// The sphere through the corners of an oriented box. It is not valid if the box is not finite.
    #[must_use]
    pub fn from_obb(obb: &Obb<T>) -> Self {
        // The axes are only nearly orthonormal, so measure all four diagonals.
        let ([x, y, z], half) = (obb.axes, obb.half_extents);
        let (x, y, z) = (x * half.x, y * half.y, z * half.z);
        let squares = [x + y + z, x + y - z, x - y + z, x - y - z].map(Vec3::length_squared);
        let longest = sqrt(squares.into_iter().fold(T::zero(), max));
        // The squares of `x`, `y` and `z` sum to no more than the longest diagonal's. So the
        // products move its end by √3 u of its length, and the sums by 2u. Its length adds 2.5u and
        // the padding u, which is under 4 eps in all.
        let is_point = half == Vec3::zero() && longest == T::zero();
        Self::new(obb.center, if is_point { longest } else { padded(longest, 4) })
    }

    /// This sphere in another scalar, grown by whatever the conversion rounds away.
    ///
    /// It is not [valid](Self::is_valid) if it overflows.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3, exact};
    ///
    /// let wide = Sphere::new(Vec3::splat(0.1_f64), 0.7);
    /// assert!(exact::contains_sphere(&wide.cast::<f32>().cast(), &wide));
    /// ```
    #[must_use]
    pub fn cast<U: Float>(&self) -> Sphere<U> {
        // Converting back is exact, whichever scalar is the wider.
        let center = self.center.cast::<U>();
        let needed = self.reach_from(center.cast());
        let mut radius: U = convert(needed);
        if convert::<T>(radius) < needed {
            radius = step_up(radius) + U::min_positive_value();
        }
        // A negative radius must not come out valid.
        Sphere::new(center, if self.is_valid() { radius } else { U::nan() })
    }
}
