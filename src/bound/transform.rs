//! A bound for a sphere under an affine map.

use num_traits::Float;

use crate::math::rounding::padded;
use crate::math::scalar::{eps, half, int, larger, max, sqrt};
use crate::{Sphere, Vec3};

/// Transforms.
impl<T: Float> Sphere<T> {
    /// A sphere around this one's image under an affine matrix, given as an array of columns.
    ///
    /// It contains the image in exact arithmetic. It is tight for translation × rotation × scale,
    /// mirrors included, and within 1.2 times the optimum under shear; to both add the rounding
    /// error of the moved centre. The result is not [valid](Self::is_valid) if the bottom row is
    /// not `0 0 0 1`, if the input is not valid, or on overflow.
    ///
    /// Inverting a matrix often leaves that 1 a little off, which is allowed. The sphere then grows
    /// to contain the image with or without the division.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let matrix = [[2.0, 0.0, 0.0, 0.0], [0.0, -3.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [1.0, 0.0, 0.0, 1.0]];
    /// assert!(Sphere::UNIT.transformed(&matrix).approx_eq(&Sphere::new(Vec3::X, 3.0)));
    /// ```
    #[must_use]
    pub fn transformed(&self, matrix: &[[T; 4]; 4]) -> Self {
        let [a, b, c, w] = matrix.map(|column| column[3]);
        let w_error = (w - T::one()).abs();
        if !(Vec3::new(a, b, c) == Vec3::zero() && w_error <= eps(16)) {
            return Self::invalid();
        }
        let [x, y, z, translation] = matrix.map(|[x, y, z, _]| Vec3::new(x, y, z));
        let Self { center, radius } = self.image(&[x, y, z], translation, any_stretch(&[x, y, z]));
        // Dividing by `w` moves a point by `w_error` of its length. Twice that covers the rounding.
        Self::new(center, radius + (radius + center.sum_abs()) * (w_error + w_error))
    }

    /// A sphere around this one's image under three axes and a translation, as in glam's
    /// `Affine3A`.
    ///
    /// It holds and is tight as [`transformed`](Self::transformed) is, but has no bottom row to
    /// check. That suits skinning, where blending matrices leaves that row inexact. The result is
    /// not [valid](Self::is_valid) if the input is not, or on overflow.
    ///
    /// It has no branch, so a loop over it can be vectorised. In return, the longest axis must be
    /// in the working range: a much shorter one gives a loose bound, and a much longer an invalid
    /// one.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let affine = [[2.0, 0.0, 0.0], [0.0, -3.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    /// assert!(Sphere::UNIT.transformed_affine(&affine).approx_eq(&Sphere::new(Vec3::X, 3.0)));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn transformed_affine(&self, affine: &[[T; 3]; 4]) -> Self {
        let &[x, y, z, translation] = affine;
        let axes = [x.into(), y.into(), z.into()];
        // The nine products in a row sum lose at most half of the smallest subnormal each.
        let underflow = T::min_positive_value() * eps(5);
        self.image(&axes, translation.into(), sqrt(squared_stretch(&axes) + underflow))
    }

    /// A sphere around the image, given the most that the axes stretch any vector.
    #[inline(always)]
    fn image(&self, axes: &[Vec3<T>; 3], translation: Vec3<T>, stretch: T) -> Self {
        let center = self.center.combining(axes) + translation;
        // Each term of the centre is no longer than the stretch times its coordinate, and is off by
        // 3u once the three are summed. Adding the translation costs u of the result.
        let sizes = stretch * self.center.sum_abs() * int(3) + center.sum_abs();
        let drift = sizes * (T::epsilon() * half());
        // Each dot product is off by 3u of the longest axis's square, and a row sum by 12u in all.
        // So the stretch is off by 7u, or by 10u if it was scaled, and this line adds 3u.
        let radius = padded(self.radius * stretch + drift, 7);
        Self::new(center, if self.radius < T::zero() { T::nan() } else { radius })
    }
}

/// An upper bound, except for rounding, on the square of the most that the axes stretch any vector.
///
/// That square is the largest eigenvalue of the matrix of the axes' dot products. By Gershgorin's
/// theorem, no eigenvalue exceeds the largest sum of a row's absolute values. That sum is at most
/// (1 + √3) / 2 times the eigenvalue, and equals it if the axes are orthogonal.
#[inline(always)]
fn squared_stretch<T: Float>(&[x, y, z]: &[Vec3<T>; 3]) -> T {
    let (xy, yz, zx) = (x.dot(y).abs(), y.dot(z).abs(), z.dot(x).abs());
    // `larger` keeps only a NaN in its first argument. A dot product that overflows to NaN is in
    // the first row unless it is `yz`, so that one is added apart.
    larger(larger(x.dot(x) + xy + zx, y.dot(y) + yz + xy), z.dot(z) + zx + yz) + yz * T::zero()
}

/// The root of [`squared_stretch`], even for axes whose squares overflow or underflow.
#[inline]
fn any_stretch<T: Float>(axes: &[Vec3<T>; 3]) -> T {
    let squared = squared_stretch(axes);
    if T::min_positive_value() / T::epsilon() < squared && squared < T::infinity() {
        return sqrt(squared);
    }
    let scale = axes.iter().fold(T::min_positive_value(), |scale, axis| max(scale, axis.max_abs()));
    // The sum keeps a stretch that is subnormal from being rounded down.
    scale * sqrt(squared_stretch(&axes.map(|axis| axis / scale)))
        + T::min_positive_value() * T::epsilon()
}
