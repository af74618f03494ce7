//! The least-squares fit of true distances, by Gauss-Newton steps from the algebraic fit.

use num_traits::Float;

use super::eigen::Covariance;
use super::regression::RegressionSums;
use super::solution::Solution;
use super::{Fit, FitOptions, SphereFitter};
use crate::math::scalar::{at_most, eps, half, int, non_negative, sqrt};
use crate::util::index::At;
use crate::{Error, Sphere, Vec3};

/// The cap on passes over the points. Good data takes three or four.
const MAX_PASSES: u8 = 250;

/// Fitting.
impl<T: Float> Sphere<T> {
    /// The sphere with the least sum of squared distances from the points to its surface.
    ///
    /// It starts from the answer of a [`SphereFitter`] and descends until the slope is zero, in
    /// constant memory. To leave out outliers, use [`fit_with`](Self::fit_with).
    ///
    /// # Errors
    ///
    /// [`Error::Doubtful`] if the points do not show a sphere, or do not fix it well.
    /// [`Error::Degenerate`] with fewer than four points, or if they are [flat to within
    /// rounding](SphereFitter::fit). [`Error::NoConvergence`] if the descent does not settle, or a
    /// plane fits better than the sphere that it finds. Also [`Error::NonFinite`], and
    /// [`Error::OutOfRange`] near overflow.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let touches = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z];
    /// assert!(Sphere::<f64>::fit(&touches)?.sphere.approx_eq(&Sphere::UNIT));
    /// assert!(Sphere::<f64>::fit(&touches[1..]).is_err()); // Five could agree by chance.
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "least_squares", alias = "best_fit")]
    pub fn fit<P: Copy + Into<[T; 3]>>(points: &[P]) -> Result<Fit<T>, Error> {
        Self::check_points(points)?;
        let options = &FitOptions::new();
        options.accepted(least_squares(points.iter().map(|&p| Vec3::of(p)), points.len(), options))
    }
}

/// The geometric fit to all of `points`, with a radius that the options allow. They were picked
/// from `total`.
#[inline]
pub(super) fn least_squares<T: Float>(
    points: impl Clone + Iterator<Item = Vec3<T>>,
    total: usize,
    options: &FitOptions<T>,
) -> Result<Fit<T>, Error> {
    let mut fitter = SphereFitter::new();
    points.clone().try_for_each(|point| fitter.push(point))?;
    let local = points.clone().map(|point| fitter.local(point));
    let mut solution = fitter.algebraic()?;
    let (start, (low, high)) = (solution.sphere.center, options.radius_bounds());

    // The radius is left free at first, and is fixed at a bound only if it passes that.
    let mut fixed = Some(low);
    if low < high {
        // If a plane fits better, then so would a huge sphere. What was found is not the least
        // residual.
        let is_found = descend(local.clone(), None, &fitter, &mut solution)
            && !fitter.has_closer_plane(solution.rms);
        fixed = match solution.sphere.radius {
            radius if is_found && radius < fitter.local_length(low) => Some(low),
            radius if is_found && radius <= fitter.local_length(high) => None,
            _ if high.is_finite() => Some(high),
            _ => return Err(Error::NoConvergence),
        };
    }
    if let Some(radius) = fixed.map(|radius| fitter.local_length(radius)) {
        solution.sphere.center = fitter.center_towards(start, radius);
        solution.radius = options.fixed_radius();
        if !descend(local, Some(radius), &fitter, &mut solution) {
            return Err(Error::NoConvergence);
        }
    }
    let mut result = fitter.judge_with(&solution, points, total as u64);
    if let Ok(fit) = &mut result {
        // The radius may have been rounded on its way through the fitter's own unit.
        fit.sphere.radius = fixed.unwrap_or(options.clamped(fit.sphere.radius));
    }
    result
}

/// Improves `solution` by Gauss-Newton steps, halving any that does not help. Tells whether they
/// settled.
#[inline(never)]
fn descend<T: Float>(
    points: impl Clone + Iterator<Item = Vec3<T>>,
    radius: Option<T>,
    fitter: &SphereFitter<T>,
    solution: &mut Solution<T>,
) -> bool {
    // Each residual is off by a few epsilons of the samples' distances from the origin, and of a
    // fixed radius.
    let extent = sqrt(fitter.variance() + fitter.mean().length_squared());
    let rounding = (extent + radius.unwrap_or(T::zero())) * eps(2);
    let mut step = Vec3::zero();
    solution.rms = T::infinity();
    for _ in 0..MAX_PASSES {
        let center = solution.sphere.center + step;
        let (base, base_direction) = (center.length(), (-center).direction());
        let mut regression = RegressionSums::new();
        sum_directions(points.clone(), center, base, base_direction, &mut regression);

        // A free radius is the mean distance. A fixed one leaves a mean residual, which the centre
        // must take up, so the regression is then through the origin.
        let distance = base + regression.mean(4, 0);
        let excess = radius.map_or(T::zero(), |radius| distance - radius);
        let rms = sqrt(non_negative(regression.covariance(4, 4)) + excess * excess);
        if !at_most(rms, solution.rms + rounding * int(2)) {
            step *= half::<T>();
            continue;
        }
        solution.sphere = Sphere::new(center, radius.unwrap_or(distance));
        solution.rms = rms;

        let direction = base_direction + regression.mean_point();
        // This is the mean direction, or zero if a free radius absorbs it.
        let mean_direction = if radius.is_some() { direction } else { Vec3::zero() };
        let mean_along = |k: usize| *mean_direction.to_array().at(k - 1);
        let size = regression.mean_square() + mean_direction.length_squared();
        let covariance = Covariance::new(
            &|i, j| regression.covariance(i, j) + mean_along(i) * mean_along(j),
            size,
        );
        if !covariance.is_solid(T::zero()) {
            return false;
        }
        let gradient = regression.covariances(4) + mean_direction * excess;
        step = covariance.solve(gradient);

        // `step · gradient` is the mean square by which the step would change the residuals. It has
        // settled when that is no more than their rounding. The directions' rounding acts too. Each
        // is off by about `2 eps √size`, which puts up to `rms` times that into the gradient. An
        // error `e` in the gradient gives a step that changes the residuals by at most
        // `e / √least`, and so by `gain` times `2 eps rms`.
        let gain = sqrt(size / covariance.least());
        let noise = rounding + rms * eps(2) * gain;
        if step.dot(gradient) <= noise * noise {
            solution.rms_floor = rounding * half();
            solution.directions = covariance;
            solution.mean_direction = direction;
            return true;
        }
    }
    false
}

/// Sums the direction and the distance from `center` to each point, less those to the origin, which
/// are `base_direction` and `base`.
///
/// On a shallow cap, the distances are nearly equal, and so are the directions. The origin is the
/// first sample, so the differences are small, and they are found in a form that does not cancel.
#[inline(never)]
fn sum_directions<T: Float>(
    points: impl Iterator<Item = Vec3<T>>,
    center: Vec3<T>,
    base: T,
    base_direction: Vec3<T>,
    regression: &mut RegressionSums<T>,
) {
    for point in points {
        let distance = center.distance(point);
        if distance > T::zero() {
            let farther = point.dot(point - center - center) / (distance + base);
            regression.push((point - base_direction * farther) / distance, farther);
        } else {
            // A sample at the centre has no direction, so it pulls no way.
            regression.push(-base_direction, -base);
        }
    }
}
