//! Whether the residuals have a pattern, which another surface would explain and noise would not.
//!
//! A sample's residual, times the diameter, is about its power `w = |p - c|² - r²`. If `w` can be
//! predicted by a function `f(p)`, then the samples lie nearer to the surface `w = f` than to the
//! sphere. So `w` is regressed on two sets of functions in turn:
//!
//! | Functions | The surface `w = f` | Explains |
//! |---|---|---|
//! | `1, x, y, z` | Another sphere | A fixed radius that is wrong |
//! | Those, and `z², x² - y², xy, xz, yz` | Any quadric | Soft iron, and a strip of a pipe, a cone or a torus |
//!
//! Noise is in `p` as well as in `w`, so it has a covariance with `f` of its own. That is the
//! noise's variance times the mean of `∇f · ∇w` (Stein's lemma), and it is taken off, as in
//! Taubin's fit.
//!
//! Everything here is in the samples' principal frame, where their mean is zero, x, y and z are
//! uncorrelated, and z is the thinnest axis.

use num_traits::Float;

use super::moments::{Moments, Quadratic, power};
use crate::math::scalar::{below, eps, half, int, larger, non_negative, sqrt};
use crate::util::index::At;
use crate::{Sphere, Vec3};

/// The terms of a [`Quadratic`] that turn a sphere into a quadric: `z², x², xy, xz, yz`. The second
/// stands for `x² - y²`.
const QUADRIC_TERMS: [usize; 5] = [9, 4, 5, 7, 8];

/// What a set of functions finds in the residuals.
pub(super) struct Pattern<T> {
    /// The part of the residuals' mean square that it explains, with the radius as the unit.
    pub explained: T,
    /// How far its surface differs from the sphere, as a fraction of the radius or of the
    /// curvature.
    pub size: T,
}

/// The regressions for one sphere.
pub(super) struct Residuals<'a, T> {
    pub moments: &'a Moments<T>,
    pub sphere: Sphere<T>,
    /// The root mean square of the samples' distances from the sphere.
    pub rms: T,
    /// What rounding may have added to any mean of four factors, beyond epsilons of its own size.
    pub error_bound: T,
}

impl<T: Float> Residuals<'_, T> {
    /// What another sphere explains. Its size is the change of the radius.
    #[inline(never)]
    pub(super) fn other_sphere(&self) -> Pattern<T> {
        let Sphere { center, radius } = self.sphere;
        let (covariances, variances) = (self.linear_covariances(), self.moments.mean_squares());
        let mean = self.moments.mean_square() + center.length_squared() - radius * radius;
        let other_center = center + covariances / variances * half::<T>();
        let other_radius = sqrt(other_center.length_squared() + self.moments.mean_square());
        Pattern {
            explained: self.as_distances(mean * mean + covariances.dot(covariances / variances)),
            size: (other_radius / radius - T::one()).abs(),
        }
    }

    /// What a quadric explains that no sphere does. Its size is the change of the curvature, which
    /// is 1 for a pipe, since that is straight along its axis.
    #[inline(never)]
    pub(super) fn quadric(&self) -> Pattern<T> {
        let mut rows = [[T::zero(); 6]; 5];
        self.fill_normal_equations(&mut rows, T::one());
        let explained = eliminate(&mut rows);
        let [zz, difference, xy, xz, yz] =
            [0, 1, 2, 3, 4].map(|k| rows.at(k)[5] / *rows.at(k).at(k));

        // A term `a x²` changes the curvature by `a` where the surface runs along x, and not at all
        // where it faces x. So each is weighed by how much of the surface runs along its axes.
        let facing = self.moments.mean_squares() + self.sphere.center * self.sphere.center;
        let Vec3 { x, y, z } =
            Vec3::new(facing.y + facing.z, facing.z + facing.x, facing.x + facing.y)
                / facing.sum_abs();
        let straight = Vec3::new(difference * x, difference * y, zz * z).length_squared();
        let twisted = (xy * xy * x * y + xz * xz * x * z + yz * yz * y * z) * half();
        Pattern { explained: self.as_distances(explained), size: sqrt(straight + twisted) }
    }

    /// Whether some quadric that is no sphere passes as near to the samples as `times` the noise's
    /// variance.
    ///
    /// Two rings lie on a cone as well as on a sphere, for instance. A function that is zero on
    /// such a surface varies over the samples by their noise alone. So with that taken off, the
    /// quadric terms' covariance matrix is not positive definite.
    #[inline(never)]
    pub(super) fn is_ambiguous(&self, times: T) -> bool {
        let mut rows = [[T::zero(); 6]; 5];
        self.fill_normal_equations(&mut rows, -T::one());
        self.take_off_noise(&mut rows, self.rms * self.rms * times);
        eliminate(&mut rows);
        !rows.iter().enumerate().all(|(k, row)| below(T::zero(), *row.at(k)))
    }

    /// For each quadric term, its covariances with the others and last with `w`, less what x, y and
    /// z account for. A `ridge_sign` of 1 makes the variances the most that rounding allows, and -1
    /// the least.
    #[inline(never)]
    fn fill_normal_equations(&self, rows: &mut [[T; 6]; 5], ridge_sign: T) {
        let moments = self.moments;
        let fourth_moments = moments.mean(4, 4) + moments.mean(6, 6);
        for (row, &quadric_term) in rows.iter_mut().zip(&QUADRIC_TERMS) {
            let slopes = self.linear(quadric_term) / moments.mean_squares();
            for (entry, &other) in row.iter_mut().zip(&QUADRIC_TERMS) {
                *entry = of_quadric_term(quadric_term, &|i| {
                    of_quadric_term(other, &|j| moments.covariance(i, j))
                }) - slopes.dot(self.linear(other));
                // An entry is off by a few epsilons of its terms. A ridge of many times that keeps
                // a quadric term which the samples cannot tell from the others out of the answer.
                if other == quadric_term {
                    let terms = if quadric_term == 4 {
                        fourth_moments
                    } else {
                        moments.mean(quadric_term, quadric_term)
                    };
                    *entry = *entry + (terms * eps(64) + self.error_bound) * ridge_sign;
                }
            }
            // A quadric term's gradient has a mean of zero, and `p · ∇f` is `2 f`.
            let from_noise = self.rms
                * self.rms
                * int(4)
                * of_quadric_term(quadric_term, &|t| moments.mean(t, 0));
            row[5] = of_quadric_term(quadric_term, &|t| moments.covariance_with(t, &self.power()))
                - from_noise
                - slopes.dot(self.linear_covariances());
        }
    }

    /// Takes from the quadric terms' covariances what noise of this variance adds to them.
    #[inline(never)]
    fn take_off_noise(&self, rows: &mut [[T; 6]; 5], noise: T) {
        let slopes = |quadric_term: usize| self.linear(quadric_term) / self.moments.mean_squares();
        // The mean square of each quadric term's gradient.
        let Vec3 { x, y, z } = self.moments.mean_squares();
        let gradients = [z * int(4), (x + y) * int(4), x + y, x + z, y + z];
        for ((row, &quadric_term), gradient) in rows.iter_mut().zip(&QUADRIC_TERMS).zip(gradients) {
            for (entry, &other) in row.iter_mut().zip(&QUADRIC_TERMS) {
                let own = if other == quadric_term { gradient } else { T::zero() };
                *entry = *entry - noise * (slopes(quadric_term).dot(slopes(other)) + own);
            }
        }
    }

    /// A quadric term's covariances with x, y and z.
    #[inline(never)]
    fn linear(&self, quadric_term: usize) -> Vec3<T> {
        Vec3::new(1, 2, 3).map(|k| of_quadric_term(quadric_term, &|t| self.moments.mean(t, k)))
    }

    /// The covariances of x, y and z with `w`, less the noise's own.
    #[inline(never)]
    fn linear_covariances(&self) -> Vec3<T> {
        let from_noise = self.sphere.center * (self.rms * self.rms * -int::<T>(2));
        Vec3::new(1, 2, 3).map(|k| self.moments.covariance_with(k, &self.power())) - from_noise
    }

    fn power(&self) -> Quadratic<T> {
        power(self.sphere.center, self.sphere.radius * self.sphere.radius)
    }

    /// A mean square of powers, less its rounding, as one of distances in units of the radius.
    fn as_distances(&self, mean_square: T) -> T {
        let (variance, area) =
            (self.moments.mean_square(), self.sphere.radius * self.sphere.radius);
        let rounding = larger(variance * variance * eps(1) / int(8), self.error_bound / int(8));
        non_negative(mean_square - rounding) / area / area / int(4)
    }
}

/// Evaluates a linear functional on a quadric term, from its values on the monomials.
#[inline(never)]
fn of_quadric_term<T: Float>(quadric_term: usize, of_term: &dyn Fn(usize) -> T) -> T {
    if quadric_term == 4 { of_term(4) - of_term(6) } else { of_term(quadric_term) }
}

/// Makes normal equations diagonal by Gauss-Jordan elimination, and returns the variance that they
/// explain.
#[inline(never)]
fn eliminate<T: Float>(rows: &mut [[T; 6]; 5]) -> T {
    let mut explained = T::zero();
    for k in 0..5 {
        let pivot = rows[k];
        explained = explained + pivot[5] * pivot[5] / pivot[k];
        for (_, row) in rows.iter_mut().enumerate().filter(|&(other, _)| other != k) {
            let factor = row[k] / pivot[k];
            row.iter_mut().zip(&pivot).for_each(|(entry, &above)| *entry = *entry - above * factor);
        }
    }
    explained
}
