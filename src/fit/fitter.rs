//! The algebraic fit, from running sums.

use num_traits::{ConstZero, Float};

use super::diagnostics::{Diagnostics, Radius};
use super::eigen::Covariance;
use super::moments::{Moments, power};
use super::pattern::Residuals;
use super::places::Places;
use super::solution::Solution;
use super::{Doubt, Fit, FitOptions};
use crate::math::scalar::{eps, half, int, max, non_negative, sqrt};
use crate::util::index::At;
use crate::{Error, Sphere, Vec3};

/// The cap on the steps of a fit with a fixed radius. Good data takes three or four.
const MAX_STEPS: u8 = 250;

/// Fits a sphere to a stream of samples in constant memory, as a compass calibration needs.
///
/// It minimises the squares of `|p - center|² - radius²`, which is close to [`Sphere::fit`] when
/// the samples cover the sphere well. It does not drift on long streams, or far from the origin.
///
/// For a compass, the centre is the *hard iron* offset, and that is all that a sphere can correct.
/// *Soft iron* stretches the samples into an ellipsoid, which is refused if it matters. The fitter
/// cannot take a sample back, so skip glitches and repeats before they reach it, as the `compass`
/// example does. Any that get through and spoil the fit make it [doubtful](Error::Doubtful).
///
/// A patch of an ellipsoid looks like part of some other sphere. So [`fit`](Self::fit) refuses
/// until the samples cover about a hemisphere, and a device can stop at its first `Ok`.
///
/// # Examples
///
/// ```
/// use spherule::{SphereFitter, Vec3};
///
/// let (offset, mut fitter) = (Vec3::new(40.0, -90.0, 580.0), SphereFitter::<f32>::EMPTY);
/// for step in 0..100 {
///     let (turn, tilt) = (step as f32, 0.03 * step as f32);
///     let direction = Vec3::new(turn.cos() * tilt.sin(), turn.sin() * tilt.sin(), tilt.cos());
///     fitter.push(offset + direction * 50.0)?;
/// }
/// let fit = fitter.fit()?;
/// assert_eq!(fit.count, 100);
/// assert!((20.0..70.0).contains(&fit.sphere.radius)); // The Earth's field, in microtesla.
/// assert!(fit.sphere.center.distance(offset) < 1e-3);
/// # Ok::<(), spherule::Error>(())
/// ```
#[doc(alias = "magnetometer", alias = "hard_iron")]
#[derive(Clone, Debug)]
pub struct SphereFitter<T> {
    /// The first sample. Measuring from it keeps the distance to the origin out of the sums.
    origin: Vec3<T>,
    /// The unit of length: about the greatest difference of a coordinate from the first sample's.
    /// Measuring in it keeps the fourth powers in range.
    unit: T,
    moments: Moments<T>,
    count: u64,
    places: Places<T>,
}

impl<T: Float + ConstZero> SphereFitter<T> {
    /// [`new`](Self::new) as a constant, for a `static`.
    pub const EMPTY: Self = Self::with_zero(T::ZERO);
}

impl<T: Float> SphereFitter<T> {
    /// A fitter with no samples.
    #[must_use]
    pub fn new() -> Self {
        Self::with_zero(T::zero())
    }

    const fn with_zero(zero: T) -> Self {
        Self {
            origin: Vec3::new(zero, zero, zero),
            unit: zero,
            moments: Moments::with_zero(zero),
            count: 0,
            places: Places::with_zero(zero),
        }
    }

    /// Adds a sample.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] with index 0, or [`Error::OutOfRange`] for a coordinate above an eighth
    /// of the scalar's maximum. A refused sample leaves the state as it was.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{SphereFitter, Vec3};
    ///
    /// let mut fitter = SphereFitter::new();
    /// fitter.push(Vec3::new(40.0, -90.0, 580.0))?;
    /// assert!(fitter.push(Vec3::splat(f32::NAN)).is_err());
    /// assert_eq!(fitter.count(), 1);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn push(&mut self, point: Vec3<T>) -> Result<(), Error> {
        let size = point.max_abs();
        if size > T::max_value() / int(8) || size.is_nan() {
            return Err(if size.is_finite() {
                Error::OutOfRange
            } else {
                Error::NonFinite { index: 0 }
            });
        }
        if self.count == 0 {
            self.origin = point;
            self.unit = T::min_positive_value();
        }
        let offset = point - self.origin;
        self.make_room(offset.max_abs());
        self.places.push(point, offset);
        self.count = self.count.wrapping_add(1);
        self.moments.push(offset / self.unit);
        Ok(())
    }

    /// Adds all the samples that `other` has seen.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, SphereFitter, Vec3};
    ///
    /// // Neither log has enough samples by itself.
    /// let (mut first, mut second) = (SphereFitter::<f64>::new(), SphereFitter::new());
    /// for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
    ///     first.push(axis)?;
    ///     second.push(-axis)?;
    /// }
    /// first.merge(&second);
    /// assert!(first.fit()?.sphere.approx_eq(&Sphere::UNIT));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn merge(&mut self, other: &Self) {
        if self.count == 0 {
            self.clone_from(other);
        } else if other.count > 0 {
            self.make_room(max((other.origin - self.origin).max_abs(), other.unit * half()));
            let (shift, scale, zero) =
                (self.local(other.origin), other.unit / self.unit, T::zero());
            let map = [
                [shift.x, scale, zero, zero],
                [shift.y, zero, scale, zero],
                [shift.z, zero, zero, scale],
            ];
            self.moments.push_mapped(&other.moments, &map);
            self.places.merge(&other.places);
            self.count = self.count.saturating_add(other.count);
        }
    }

    /// The number of samples so far.
    #[inline]
    #[must_use]
    pub const fn count(&self) -> u64 {
        self.count
    }

    /// The samples' smallest principal standard deviation over their largest, or 0 with no spread.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{SphereFitter, Vec3};
    ///
    /// // A compass that only turns on a table covers nothing, until it is tilted as well.
    /// let mut fitter = SphereFitter::<f64>::new();
    /// [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].into_iter().try_for_each(|p| fitter.push(p))?;
    /// assert_eq!(fitter.coverage(), 0.0);
    /// [Vec3::Z, -Vec3::Z].into_iter().try_for_each(|p| fitter.push(p))?;
    /// assert!(fitter.coverage() > 0.99);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[must_use]
    pub fn coverage(&self) -> T {
        Covariance::of(&self.moments).coverage()
    }

    /// The fit to the samples so far.
    ///
    /// `rms` is estimated from the algebraic residual. That is a difference of large sums, so below
    /// about 0.1% of the radius in `f32` it is rounding error. The standard errors allow for that.
    /// They leave out this method's bias, of about `(rms / t)²` of the radius for samples whose
    /// least standard deviation is `t`.
    ///
    /// # Errors
    ///
    /// [`Error::Doubtful`] as for [`Sphere::fit`], and until the samples cover about a hemisphere.
    /// [`Error::Degenerate`] with fewer than four samples, or if they are flat to within rounding:
    /// that of their coordinates, or that of the sums, which in `f32` is a coverage of about 0.003.
    /// The sums are taken about the first sample, so a wild one there raises that limit.
    /// [`Error::OutOfRange`] if the sphere overflows.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Error, Sphere, SphereFitter, Vec3};
    ///
    /// let mut fitter = SphereFitter::<f64>::new();
    /// [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].into_iter().try_for_each(|p| fitter.push(p))?;
    /// assert_eq!(fitter.fit(), Err(Error::Degenerate)); // Many spheres pass through one circle.
    /// [Vec3::Z, -Vec3::Z].into_iter().try_for_each(|p| fitter.push(p))?;
    /// assert!(fitter.fit()?.sphere.approx_eq(&Sphere::UNIT));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn fit(&self) -> Result<Fit<T>, Error> {
        self.fit_with(&FitOptions::new())
    }

    /// [`fit`](Self::fit), with a known or bounded radius, or accepting a doubtful fit.
    ///
    /// # Errors
    ///
    /// Those of [`fit`](Self::fit), [`Error::InvalidRadius`], and [`Error::NeedsSamples`] for a
    /// tolerance or a least count. [`Error::NoConvergence`] if no centre is found for the radius.
    pub fn fit_with(&self, options: &FitOptions<T>) -> Result<Fit<T>, Error> {
        if options.tolerance.is_some() || options.min_count.is_some() {
            return Err(Error::NeedsSamples);
        }
        options.check()?;
        let mut solution = self.algebraic()?;
        let (free, (low, high)) = (solution.sphere.radius * self.unit, options.radius_bounds());
        if low == high || free < low || high < free {
            solution.radius = options.fixed_radius();
            self.fix_radius(&mut solution, self.local_length(options.clamped(free)))?;
        }
        let frame = self.frame();
        let mut principal = Moments::with_zero(T::zero());
        let map = frame.axes.map(|axis| [-axis.dot(frame.mean), axis.x, axis.y, axis.z]);
        principal.push_mapped(&self.moments, &map);
        // Turning the sums cancels most of their size, but none of their rounding.
        let size = self.moments.mean_square();
        let mut result =
            self.judged(&solution, &frame, &principal, size * size * eps(8), self.count);
        if let Ok(fit) = &mut result {
            fit.sphere.radius = options.clamped(free);
            // A hemisphere's least standard deviation is 0.29 of its radius. A short log of one can
            // show a fifth less.
            let is_thin = sqrt(principal.mean(3, 3)) * int(30) < solution.sphere.radius * int(7);
            fit.doubt = fit.doubt.or(is_thin.then_some(Doubt::PoorCoverage));
        }
        options.accepted(result)
    }

    /// Replaces an algebraic fit by the best one with this local `radius`, by Gauss-Newton steps on
    /// the centre.
    #[inline(never)]
    fn fix_radius(&self, solution: &mut Solution<T>, radius: T) -> Result<(), Error> {
        let mut center = self.center_towards(solution.sphere.center, radius);
        for _ in 0..MAX_STEPS {
            // Moving the centre by `s` changes a sample's power by `-2 s · (p - center)`.
            let (residual, offset) = (power(center, radius * radius), self.mean() - center);
            let mean_residual = self.variance() + offset.length_squared() - radius * radius;
            let gradient = Vec3::new(1, 2, 3).map(|k| self.moments.covariance_with(k, &residual))
                + offset * mean_residual;
            let along = |k: usize| *offset.to_array().at(k - 1);
            // This is the rest of Newton's matrix. Without it, a radius that is far too small makes
            // the steps overshoot.
            let curvature = |i: usize, j: usize| {
                if i == j { non_negative(mean_residual) * half() } else { T::zero() }
            };
            let size = self.moments.mean_square() + offset.length_squared();
            let covariance = Covariance::new(
                &|i, j| self.moments.covariance(i, j) + along(i) * along(j) + curvature(i, j),
                size,
            );
            let step = covariance.solve(gradient) * half::<T>();
            center += step;
            if step.dot(gradient) <= size * size * eps(1) * eps(64) {
                solution.sphere = Sphere::new(center, radius);
                solution.rms = sqrt(non_negative(self.moments.mean_of(&residual, &residual)))
                    / (radius + radius);
                solution.directions = covariance.in_unit(radius);
                return Ok(());
            }
        }
        Err(Error::NoConvergence)
    }

    /// Judges a solution for `points`, which are the samples again, picked from `total`. The fitter
    /// is then spent.
    ///
    /// Summing them afresh in their principal frame resolves a thin axis as well as a wide one.
    #[inline(never)]
    pub(super) fn judge_with(
        &mut self,
        solution: &Solution<T>,
        points: impl Iterator<Item = Vec3<T>>,
        total: u64,
    ) -> Result<Fit<T>, Error> {
        let frame = self.frame();
        self.moments.clear();
        for point in points {
            self.moments.push(frame.of(self.local(point)));
        }
        self.judged(solution, &frame, &self.moments, T::zero(), total)
    }

    /// Kåsa's fit, in the fitter's own origin and unit.
    #[inline(never)]
    pub(super) fn algebraic(&self) -> Result<Solution<T>, Error> {
        let covariance = Covariance::of(&self.moments);
        let error_bound = self.origin.max_abs() * eps(1) / self.unit;
        if self.count < 4 || !covariance.is_solid(error_bound) {
            return Err(Error::Degenerate);
        }
        // |p|² = 2 center · p + constant is a linear regression.
        let square = power(Vec3::zero(), T::zero());
        let covariances = Vec3::new(1, 2, 3).map(|k| self.moments.covariance_with(k, &square));
        let center = covariance.solve(covariances) * half::<T>();
        let to_mean = self.mean() - center;
        let sphere = Sphere::new(center, sqrt(self.variance() + to_mean.length_squared()));
        // Near the surface, the algebraic residual is the distance times the diameter. And the
        // directions to the samples are their offsets from the centre, over the radius.
        let residual = power(center, sphere.radius * sphere.radius);
        Ok(Solution {
            sphere,
            rms: sqrt(non_negative(self.moments.mean_of(&residual, &residual))) / sphere.diameter(),
            rms_floor: sqrt(self.moments.mean_square() * T::epsilon()),
            directions: covariance.in_unit(sphere.radius),
            mean_direction: to_mean / sphere.radius,
            radius: Radius::Free,
        })
    }

    /// The samples' mean, in the fitter's own origin and unit.
    pub(super) fn mean(&self) -> Vec3<T> {
        self.moments.mean_point()
    }

    /// The samples' mean squared distance from their mean, in the fitter's own unit.
    pub(super) fn variance(&self) -> T {
        self.moments.mean_square() - self.mean().length_squared()
    }

    /// Whether some plane is surely closer to the samples than this local `rms`.
    #[inline(never)]
    pub(super) fn has_closer_plane(&self, rms: T) -> bool {
        Covariance::of(&self.moments).is_thinner_than(rms)
    }

    /// A point in the fitter's own origin and unit.
    #[inline]
    pub(super) fn local(&self, point: Vec3<T>) -> Vec3<T> {
        (point - self.origin) / self.unit
    }

    /// A length in the fitter's own unit.
    pub(super) fn local_length(&self, length: T) -> T {
        length / self.unit
    }

    /// A centre on the same side of the samples as `initial_center`, at the distance that suits
    /// `radius`.
    #[inline(never)]
    pub(super) fn center_towards(&self, initial_center: Vec3<T>, radius: T) -> Vec3<T> {
        let distance = sqrt(non_negative(radius * radius - self.variance()));
        self.mean() + (initial_center - self.mean()).direction() * distance
    }

    #[inline(never)]
    fn frame(&self) -> Frame<T> {
        let covariance = Covariance::of(&self.moments);
        Frame { mean: self.mean(), axes: covariance.frame(), coverage: covariance.coverage() }
    }

    /// A solution in the caller's coordinates, with its errors and any doubt. `principal` has the
    /// samples' sums in `frame`, with an error of `error_bound` beyond their own rounding. They
    /// were picked from `total`.
    #[inline(never)]
    fn judged(
        &self,
        solution: &Solution<T>,
        frame: &Frame<T>,
        principal: &Moments<T>,
        error_bound: T,
        total: u64,
    ) -> Result<Fit<T>, Error> {
        let Sphere { center, radius } = solution.sphere;
        let sphere = Sphere::new(self.origin + center * self.unit, radius * self.unit);
        if !sphere.is_valid() {
            return Err(Error::OutOfRange);
        }
        let diagnostics = Diagnostics {
            residuals: Residuals {
                moments: principal,
                sphere: Sphere::new(frame.of(center), radius),
                rms: solution.scatter(),
                error_bound,
            },
            places: &self.places,
            unit: self.unit,
            coverage: frame.coverage,
            center_error: solution.worst_error(principal.count()) / radius,
            radius: solution.radius,
            were_picked: self.count < total,
        };
        let mut fit = Fit {
            doubt: diagnostics.doubt(),
            sphere,
            rms: solution.rms * self.unit,
            coverage: frame.coverage,
            count: self.count,
            center_error: Vec3::zero(),
            radius_error: T::zero(),
            correlations: [T::zero(); 6],
        };
        solution.write_errors(&mut fit, principal.count(), self.unit);
        Ok(fit)
    }

    /// Makes the unit at least `size`. It doubles at least, so that this seldom rounds the sums.
    #[inline]
    fn make_room(&mut self, size: T) {
        if size > self.unit {
            self.moments.rescale(self.unit / (size + size));
            self.unit = size + size;
        }
    }
}

/// The samples' principal frame, in a fitter's own origin and unit.
struct Frame<T> {
    mean: Vec3<T>,
    /// The principal axes, with the thinnest last.
    axes: [Vec3<T>; 3],
    coverage: T,
}

impl<T: Float> Frame<T> {
    /// A point's coordinates in the frame.
    fn of(&self, point: Vec3<T>) -> Vec3<T> {
        (point - self.mean).along(&self.axes)
    }
}

impl<T: Float> Default for SphereFitter<T> {
    fn default() -> Self {
        Self::new()
    }
}
