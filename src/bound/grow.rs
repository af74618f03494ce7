//! Growing a sphere over one more point or sphere.

use num_traits::Float;

use crate::math::rounding::{distance_up, padded, root_up};
use crate::math::scalar::{half, max, non_negative};
use crate::{Sphere, Vec3};

/// Growing a bound.
impl<T: Float> Sphere<T> {
    /// Grows the sphere just enough to take in `point`. Nothing changes if it is contained.
    ///
    /// Otherwise the radius becomes the mean of itself and the distance to `point`, rounded up, and
    /// the centre moves half the gap. The new sphere contains the point and the old sphere exactly,
    /// and [`contains_point`](Self::contains_point) accepts all that it did before. A point that is
    /// not finite, or a radius whose square overflows, leaves the sphere invalid.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let mut sphere = Sphere::UNIT;
    /// sphere.encapsulate(Vec3::new(3.0, 0.0, 0.0));
    /// assert!(sphere.approx_eq(&Sphere::new(Vec3::X, 2.0)));
    /// ```
    #[doc(alias = "expand_by_point")]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn encapsulate(&mut self, point: Vec3<T>) {
        let distance_squared = self.center.distance_squared(point);
        if !(self.contains_point(point) && distance_squared < T::infinity()) {
            *self = self.grown_to(point);
        }
    }

    /// The smallest sphere around both. Merging either one in again changes nothing.
    ///
    /// The result is not [valid](Self::is_valid) if either sphere is not, or if it overflows.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let (a, b) = (Sphere::UNIT, Sphere::new(Vec3::new(4.0, 0.0, 0.0), 1.0));
    /// let both = a.merged(&b);
    /// assert!(both.contains_sphere(&a) && both.contains_sphere(&b));
    /// assert_eq!(both.merged(&a), both);
    /// ```
    #[doc(alias = "union")]
    #[must_use]
    pub fn merged(&self, other: &Self) -> Self {
        if !(self.is_valid() && other.is_valid()) {
            return Self::invalid();
        }
        let (large, small) = if self.radius < other.radius { (other, self) } else { (self, other) };
        if small.reach_from(large.center) <= large.radius {
            return *large;
        }
        let center = large.center_towards(small);
        Self::new(center, max(large.reach_from(center), small.reach_from(center)))
    }

    /// What `encapsulate` does with a point outside.
    fn grown_to(&self, point: Vec3<T>) -> Self {
        let center = self.center_towards(&Self::point(point));
        // The new sphere must accept every point that the old one did. `contains_point` may have
        // accepted one 3u outside the old surface, and may reject one 3u inside the new. With 2u
        // for this line, a padding of 5 eps covers both.
        let old = padded(distance_up(center, self.center) + self.radius, 5);
        Self::new(center, max(old, root_up(center.distance_squared(point))))
    }

    /// The centre of the smallest sphere around this one and a smaller one.
    #[inline]
    fn center_towards(&self, small: &Self) -> Vec3<T> {
        let offset = small.center - self.center;
        // The smallest normal number keeps 0 / 0 out, should the length underflow.
        let nested = (self.radius - small.radius) / max(offset.length(), T::min_positive_value());
        self.center + offset * (non_negative(T::one() - nested) * half())
    }
}
