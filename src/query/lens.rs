//! The volume that two spheres share.

use num_traits::Float;

use crate::Sphere;
use crate::math::scalar::{int, min, non_negative, pi};

/// Overlap.
impl<T: Float> Sphere<T> {
    /// The volume inside both spheres: 0 if they are apart, and the smaller's if they are nested.
    ///
    /// It is within a few epsilons of the true volume for the rounded distance between the
    /// centres, however thin the lens or unequal the radii. A NaN gives NaN.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let shared = Sphere::<f64>::UNIT.overlap_volume(&Sphere::new(Vec3::X, 1.0));
    /// assert!((shared / Sphere::<f64>::UNIT.volume() - 5.0 / 16.0).abs() < 1e-15);
    /// ```
    #[doc(alias = "lens", alias = "intersection_volume")]
    #[must_use]
    pub fn overlap_volume(&self, other: &Self) -> T {
        let (small, large) = if self.radius < other.radius { (self, other) } else { (other, self) };
        let (r, big, d) = (small.radius, large.radius, self.center.distance(other.center));
        // Each sum is grouped so that, whenever it can cancel, its first difference is exact.
        let depth = (big - d) + r;
        let sticking_out = if r + r >= big { d - (big - r) } else { r - (big - d) };
        if sticking_out <= T::zero() {
            return small.volume();
        }
        // The lens is two caps, whose heights come from products and not from differences.
        let cap = |radius: T, span: T| {
            let height = non_negative(depth) * (span / (d + d));
            height * height * (radius - height / int(3))
        };
        min(pi::<T>() * (cap(big, sticking_out) + cap(r, (big - r) + d)), small.volume())
    }
}
