//! The principal axes of a covariance matrix, by Jacobi rotations.

use num_traits::Float;

use super::moments::Moments;
use crate::Vec3;
use crate::math::scalar::{eps, max, min, non_negative, sqrt};
use crate::util::index::At;

/// Convergence is quadratic, and three dimensions take about four sweeps.
const MAX_SWEEPS: u8 = 10;

/// The eigenvalues and eigenvectors of the covariance of x, y and z.
pub(super) struct Covariance<T> {
    variances: Vec3<T>,
    axes: [Vec3<T>; 3],
    /// A variance no larger than this may be only the rounding of the sums.
    noise: T,
}

impl<T: Float> Covariance<T> {
    /// The covariance of the points that these sums are of.
    pub(super) fn of(moments: &Moments<T>) -> Self {
        Self::new(&|i, j| moments.covariance(i, j), moments.mean_square())
    }

    /// The covariance of the matrix with these entries, whose rows are numbered from 1. They were
    /// found from sums whose mean square is `size`.
    #[inline(never)]
    pub(super) fn new(entry: &dyn Fn(usize, usize) -> T, size: T) -> Self {
        let mut diagonal = [entry(1, 1), entry(2, 2), entry(3, 3)];
        // Entry `r` couples the two axes that are not `r`.
        let mut coupling = [entry(2, 3), entry(3, 1), entry(1, 2)];
        let mut axes = [Vec3::axis(0), Vec3::axis(1), Vec3::axis(2)];
        for step in 0..3 * usize::from(MAX_SWEEPS) {
            let (r, p, q) = (step % 3, (step + 1) % 3, (step + 2) % 3);
            let ratio = (diagonal[q] - diagonal[p]) / (coupling[r] + coupling[r]);
            if ratio.is_nan() || ratio.abs() * T::epsilon() > T::one() {
                continue;
            }
            let root = sqrt(ratio * ratio + T::one());
            let tan = T::one() / if ratio < T::zero() { ratio - root } else { ratio + root };
            let cos = T::one() / sqrt(tan * tan + T::one());
            let sin = tan * cos;
            (diagonal[p], diagonal[q]) =
                (diagonal[p] - tan * coupling[r], diagonal[q] + tan * coupling[r]);
            (coupling[r], coupling[q], coupling[p]) = (
                T::zero(),
                cos * coupling[q] - sin * coupling[p],
                sin * coupling[q] + cos * coupling[p],
            );
            (axes[p], axes[q]) = (axes[p] * cos - axes[q] * sin, axes[p] * sin + axes[q] * cos);
        }
        // Each covariance is off by about 8u of the mean square, and the rotations add as much.
        Self { variances: diagonal.into(), axes, noise: size * eps(8) }
    }

    pub(super) fn least(&self) -> T {
        min(min(self.variances.x, self.variances.y), self.variances.z)
    }

    /// Whether every axis has more variance than rounding, and a deviation above `error_bound`.
    pub(super) fn is_solid(&self, error_bound: T) -> bool {
        self.least() > self.noise + error_bound * error_bound
    }

    /// Whether some axis surely has a deviation below this.
    pub(super) fn is_thinner_than(&self, deviation: T) -> bool {
        self.least() + self.noise < deviation * deviation
    }

    /// The smallest standard deviation over the largest, or 0 if there is no variance.
    pub(super) fn coverage(&self) -> T {
        let most = max(max(self.variances.x, self.variances.y), self.variances.z);
        if most > T::zero() { sqrt(non_negative(self.least()) / most) } else { T::zero() }
    }

    /// The covariance of the same points, in a unit of this length.
    pub(super) fn in_unit(self, unit: T) -> Self {
        let area = unit * unit;
        Self { variances: self.variances / area, noise: self.noise / area, ..self }
    }

    /// The principal axes, with the thinnest last.
    pub(super) fn frame(&self) -> [Vec3<T>; 3] {
        let thinnest = self.variances.map(T::recip).largest_axis();
        [1, 2, 0].map(|k| *self.axes.at((thinnest + k) % 3))
    }

    /// The vector that the covariance matrix takes to `product`.
    pub(super) fn solve(&self, product: Vec3<T>) -> Vec3<T> {
        (product.along(&self.axes) / self.variances).combining(&self.axes)
    }
}
