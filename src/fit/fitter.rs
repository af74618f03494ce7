//! The algebraic fit, from running sums.

use num_traits::{ConstZero, Float};

use super::doubt::Evidence;
use super::eigen::Spread;
use super::moments::Moments;
use super::variety::Variety;
use super::{Fit, Solution};
use crate::math::scalar::{eps, half, int, max, non_negative, sqrt};
use crate::{Error, Sphere, Vec3};

/// Fits a sphere to a stream of samples in constant memory, as a compass calibration needs.
///
/// It minimises the squares of `|p - center|² - radius²`, which is close to [`Sphere::fit`] when
/// the samples cover the sphere well. It does not drift on long streams, or far from the origin.
///
/// For a compass, the centre is the *hard iron* offset, and that is all that a sphere can correct.
/// *Soft iron* stretches the samples into an ellipsoid, which shows as a large residual. The fitter
/// cannot take a sample back, so skip glitches and repeats before they reach it, as the `compass`
/// example does. Any that get through and spoil the fit give a [doubt](Fit::doubt).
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
/// assert_eq!((fit.doubt(), fitter.count()), (None, 100));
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
    /// The sums of products, over the rows `[1, x, y, z, x² + y² + z²]`.
    moments: Moments<T>,
    count: u64,
    variety: Variety<T>,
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
            variety: Variety::with_zero(zero),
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
            (self.origin, self.unit) = (point, T::min_positive_value());
        }
        let offset = point - self.origin;
        let step = offset.max_abs();
        self.make_room(step);
        self.variety.push(point, step);
        self.count = self.count.wrapping_add(1);
        let scaled = offset / self.unit;
        self.moments.push(scaled, scaled.length_squared());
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
            self.absorb(&other.moments, other.origin, other.unit);
            self.variety.merge(&other.variety);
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
        Spread::of(&self.moments).coverage()
    }

    /// The fit to the samples so far.
    ///
    /// `rms` is estimated from the algebraic residual. That is a difference of large sums, so
    /// below about `2 √eps` of the radius (0.1% in `f32`) it is rounding error. The standard errors
    /// allow for that. They leave out this method's bias, of about `(rms / t)²` of the radius for
    /// samples whose least standard deviation is `t`.
    ///
    /// # Errors
    ///
    /// [`Error::Degenerate`] with fewer than four samples, or if they are flat to within rounding:
    /// that of their coordinates, or that of the sums, which is a coverage of about `8 √eps`.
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
    /// fitter.push(Vec3::Z)?;
    /// assert!(fitter.fit()?.sphere.approx_eq(&Sphere::UNIT));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn fit(&self) -> Result<Fit<T>, Error> {
        self.judged(&self.algebraic()?)
    }

    /// Kåsa's fit, in the fitter's own origin and unit.
    #[inline(never)]
    pub(super) fn algebraic(&self) -> Result<Solution<T>, Error> {
        let spread = Spread::of(&self.moments);
        let blur = self.origin.max_abs() * eps(1) / self.unit;
        if self.count < 4 || !spread.is_solid(blur) {
            return Err(Error::Degenerate);
        }
        // |p|² = 2 center · p + constant is a linear regression.
        let center = spread.solve(self.moments.covariances(4)) * half::<T>();
        let to_mean = self.mean() - center;
        let radius_squared = self.variance() + to_mean.length_squared();
        let sphere = Sphere::new(center, sqrt(radius_squared));
        // Near the surface, the algebraic residual is the distance times the diameter. And the
        // directions to the samples are their offsets from the centre, over the radius.
        let mean_square = self.mean_square_power(center, sphere.radius * sphere.radius);
        Ok(Solution {
            sphere,
            rms: sqrt(non_negative(mean_square)) / sphere.diameter(),
            center_variance: spread.inverse_diagonal() * radius_squared,
            radius_variance: Some(T::one() + to_mean.dot(spread.solve(to_mean))),
            rms_floor: sqrt(self.moments.mean_square() * T::epsilon()),
        })
    }

    /// The mean of `(|p - center|² - radius_squared)²`.
    fn mean_square_power(&self, center: Vec3<T>, radius_squared: T) -> T {
        let Vec3 { x, y, z } = center * -int::<T>(2);
        let power = [center.length_squared() - radius_squared, x, y, z, T::one()];
        self.moments.sum(&power, &power) / self.moments.count()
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
        Spread::of(&self.moments).is_thinner_than(rms)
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

    /// A centre on the same side of the samples as `guess`, at the distance that suits `radius`.
    #[inline(never)]
    pub(super) fn center_towards(&self, guess: Vec3<T>, radius: T) -> Vec3<T> {
        let distance = sqrt(non_negative(radius * radius - self.variance()));
        self.mean() + (guess - self.mean()).direction() * distance
    }

    /// A solution in the caller's coordinates, with its errors and any doubt.
    #[inline(never)]
    pub(super) fn judged(&self, solution: &Solution<T>) -> Result<Fit<T>, Error> {
        let Sphere { center, radius } = solution.sphere;
        let sphere = Sphere::new(self.origin + center * self.unit, radius * self.unit);
        if !sphere.is_valid() {
            return Err(Error::OutOfRange);
        }
        // Each unknown takes one degree of freedom from the residuals.
        let freedom = self.moments.count() - int(3 + u8::from(solution.radius_variance.is_some()));
        let rms = max(solution.rms, solution.rms_floor);
        let error_of_mean = if freedom > T::zero() { rms / sqrt(freedom) } else { T::infinity() };
        let center_error = solution.center_variance.map(sqrt) * error_of_mean;
        let radius_error = solution.radius_variance.map_or(T::zero(), |v| sqrt(v) * error_of_mean);

        let (spread, variance) = (Spread::of(&self.moments), self.variance());
        let evidence = Evidence {
            has_many_values: self.variety.has_many_values(),
            finest_step: self.variety.finest_step / sphere.radius,
            kurtosis: self.mean_square_power(self.mean(), T::zero()) / (variance * variance),
            coverage: spread.coverage(),
            thickness: sqrt(spread.least()) / radius,
            rms: rms / radius,
            center_error: center_error.max_abs() / radius,
            has_fixed_radius: solution.radius_variance.is_none(),
        };
        Ok(Fit {
            sphere,
            rms: solution.rms * self.unit,
            coverage: evidence.coverage,
            count: self.count,
            center_error: center_error * self.unit,
            radius_error: radius_error * self.unit,
            doubt: evidence.doubt(),
        })
    }

    /// Makes the unit at least `size`. It doubles at least, so that this seldom rounds the sums.
    #[inline]
    fn make_room(&mut self, size: T) {
        if size > self.unit {
            let (old, unit) = (self.moments, self.unit);
            (self.unit, self.moments) = (size + size, Moments::new());
            self.absorb(&old, self.origin, unit);
        }
    }

    /// Adds sums that were taken with another origin and unit. Changing those is linear in the rows.
    #[inline(never)]
    fn absorb(&mut self, moments: &Moments<T>, origin: Vec3<T>, unit: T) {
        let (shift, scale, zero) = (self.local(origin), unit / self.unit, T::zero());
        let cross = shift * (scale + scale);
        let map = [
            [T::one(), zero, zero, zero, zero],
            [shift.x, scale, zero, zero, zero],
            [shift.y, zero, scale, zero, zero],
            [shift.z, zero, zero, scale, zero],
            [shift.length_squared(), cross.x, cross.y, cross.z, scale * scale],
        ];
        self.moments.push_mapped(moments, &map);
    }
}

impl<T: Float> Default for SphereFitter<T> {
    fn default() -> Self {
        Self::new()
    }
}
