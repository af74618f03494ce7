//! What a solver finds, and how well that is known.
//!
//! A residual changes by `-(s · n + e)` when the centre moves by `s` and the radius grows by `e`,
//! where `n` is the direction to the sample. So with `N` samples whose residuals have variance
//! `σ²`, the centre's covariance is `C = σ² Cov(n, n)⁻¹ / N`. The best radius is the mean distance,
//! so it errs by the mean residual less `s · m`, where `m` is the mean direction. Its variance is
//! `σ² / N + m · C m`, and its covariance with the centre is `-C m`.

use num_traits::Float;

use super::Fit;
use super::diagnostics::Radius;
use super::eigen::Covariance;
use crate::math::scalar::{int, max, sqrt};
use crate::{Sphere, Vec3};

/// A sphere in a fitter's own origin and unit.
pub(super) struct Solution<T> {
    pub sphere: Sphere<T>,
    pub rms: T,
    /// The least `rms` that the method can tell from its own rounding.
    pub rms_floor: T,
    /// The covariance of the directions to the samples. With a fixed radius it is taken about zero.
    pub directions: Covariance<T>,
    /// The mean of those directions. It is used only if the radius is free.
    pub mean_direction: Vec3<T>,
    pub radius: Radius,
}

impl<T: Float> Solution<T> {
    /// The residual that errors and diagnoses go by.
    pub(super) fn scatter(&self) -> T {
        max(self.rms, self.rms_floor)
    }

    /// The centre's standard error in its worst direction, for this many samples.
    pub(super) fn worst_error(&self, count: T) -> T {
        self.error_of_mean(count) / sqrt(self.directions.least())
    }

    /// Writes the standard errors and the correlations into `fit`, whose lengths are `unit` times
    /// these.
    #[inline(never)]
    pub(super) fn write_errors(&self, fit: &mut Fit<T>, count: T, unit: T) {
        let error_of_mean = self.error_of_mean(count) * unit;
        let [x, y, z] = [0, 1, 2].map(|k| self.directions.solve(Vec3::axis(k)));
        let deviations = Vec3::new(x.x, y.y, z.z).map(sqrt);
        fit.center_error = deviations * error_of_mean;
        let mut with_radius = Vec3::zero();
        if self.radius == Radius::Free {
            let mean = self.mean_direction;
            let product = self.directions.solve(mean);
            let deviation = sqrt(T::one() + mean.dot(product));
            fit.radius_error = deviation * error_of_mean;
            with_radius = -product / deviations / deviation;
        }
        let (with_y, with_z) = (y / deviations / deviations.y, z / deviations / deviations.z);
        fit.correlations =
            [with_y.x, with_z.x, with_z.y, with_radius.x, with_radius.y, with_radius.z];
    }

    /// `σ / √N`. Each unknown takes one degree of freedom from the residuals, which makes them
    /// smaller than the noise.
    fn error_of_mean(&self, count: T) -> T {
        let freedom = count - int(3 + u8::from(self.radius == Radius::Free));
        if freedom > T::zero() { self.scatter() / sqrt(freedom) } else { T::infinity() }
    }
}
