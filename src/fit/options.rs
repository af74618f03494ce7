//! What a caller can tell a fit.

use num_traits::Float;

use super::Fit;
use super::diagnostics::Radius;
use crate::Error;
use crate::math::scalar::{at_most, below, max, min};

/// Options for [`Sphere::fit_with`](crate::Sphere::fit_with) and
/// [`SphereFitter::fit_with`](crate::SphereFitter::fit_with). They are checked when they are used.
///
/// # Examples
///
/// ```
/// use spherule::{FitOptions, Sphere, Vec3};
///
/// // A target of about 50 mm, in a scan whose good points are within 1 mm of it.
/// const TARGET: FitOptions<f64> = FitOptions::new().tolerance(0.001).radius_between(0.04, 0.06);
///
/// let scan = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z].map(|p| p * 0.05);
/// assert!(Sphere::fit_with(&scan, &TARGET)?.sphere.approx_eq(&Sphere::new(Vec3::ZERO, 0.05)));
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FitOptions<T> {
    pub(crate) tolerance: Option<T>,
    pub(crate) radii: Option<(T, T)>,
    pub(crate) min_count: Option<usize>,
    pub(crate) accepts_doubtful: bool,
}

impl<T: Float> FitOptions<T> {
    /// No options: every point counts, the radius is free, and a doubtful fit is an error.
    #[must_use]
    pub const fn new() -> Self {
        Self { tolerance: None, radii: None, min_count: None, accepts_doubtful: false }
    }

    /// Leaves out the points that are farther than `distance` from the surface, as outliers.
    ///
    /// Three or four times the noise is a good choice. It must be positive.
    #[doc(alias = "ransac")]
    #[must_use]
    pub const fn tolerance(self, distance: T) -> Self {
        Self { tolerance: Some(distance), ..self }
    }

    /// Fixes the radius, which must be positive and finite. This replaces any bounds.
    #[must_use]
    pub const fn radius(self, radius: T) -> Self {
        self.radius_between(radius, radius)
    }

    /// Keeps the radius from `low` to `high`. `low` may be zero, and `high` infinite.
    ///
    /// Use it with a tolerance when the points include a wall, which a huge sphere would fit. If
    /// the points clearly have a radius beyond a bound, the fit is doubtful.
    #[must_use]
    pub const fn radius_between(self, low: T, high: T) -> Self {
        Self { radii: Some((low, high)), ..self }
    }

    /// Requires `count` points within the tolerance, in place of a tenth of them all. It must be at
    /// least 4.
    ///
    /// Use it when the sphere is a small part of the input. The search is sized to find a sphere of
    /// that many points, down to one point in 200, and takes longer the smaller that share is.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{FitOptions, Sphere, Vec3};
    ///
    /// // Twenty balls in a row, with 100 points on each.
    /// let around = |k: f64| Vec3::new(k.cos(), k.sin(), (0.37 * k).sin()).try_normalize();
    /// let point = |k: u16| Some(Vec3::X * f64::from(k / 100) + around(k.into())? * 0.05);
    /// let scan: Vec<_> = (0..2000).filter_map(point).collect();
    /// let options = FitOptions::new().tolerance(0.001);
    /// assert!(Sphere::fit_with(&scan, &options).is_err());
    /// assert_eq!(Sphere::fit_with(&scan, &options.min_count(80))?.count, 100);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[must_use]
    pub const fn min_count(self, count: usize) -> Self {
        Self { min_count: Some(count), ..self }
    }

    /// Gives a doubtful fit in place of [`Error::Doubtful`]. Its [`doubt`](Fit::doubt) then says
    /// what is wrong with it.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Doubt, Error, FitOptions, Sphere, Vec3};
    ///
    /// // Any four points lie on a sphere, so a perfect fit to them shows nothing.
    /// let points = [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X];
    /// assert_eq!(Sphere::<f64>::fit(&points), Err(Error::Doubtful(Doubt::FewSamples)));
    /// let fit = Sphere::<f64>::fit_with(&points, &FitOptions::new().accept_doubtful())?;
    /// assert_eq!(fit.doubt(), Some(Doubt::FewSamples));
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub const fn accept_doubtful(self) -> Self {
        Self { accepts_doubtful: true, ..self }
    }

    /// The result, with a doubt turned into an error unless that is accepted.
    #[inline(always)]
    pub(super) fn accepted(&self, mut result: Result<Fit<T>, Error>) -> Result<Fit<T>, Error> {
        if let Ok(Fit { doubt: Some(doubt), .. }) = result
            && !self.accepts_doubtful
        {
            result = Err(Error::Doubtful(doubt));
        }
        result
    }

    /// How a fit comes by its radius, if that is not free.
    pub(super) fn fixed_radius(&self) -> Radius {
        let (low, high) = self.radius_bounds();
        if low < high { Radius::HeldAtBound } else { Radius::Given }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let (zero, (low, high)) = (T::zero(), self.radius_bounds());
        if self.tolerance.is_some_and(|tolerance| !below(zero, tolerance)) {
            Err(Error::InvalidTolerance)
        } else if !(at_most(zero, low) && at_most(low, high) && low.is_finite() && high > zero) {
            Err(Error::InvalidRadius)
        } else if self.min_count.is_some_and(|count| count < 4) {
            Err(Error::CountTooLow { least: 4 })
        } else {
            Ok(())
        }
    }

    pub(super) fn radius_bounds(&self) -> (T, T) {
        self.radii.unwrap_or((T::zero(), T::infinity()))
    }

    /// The allowed radius that is nearest to `radius`.
    pub(super) fn clamped(&self, radius: T) -> T {
        let (low, high) = self.radius_bounds();
        min(max(radius, low), high)
    }
}

impl<T: Float> Default for FitOptions<T> {
    fn default() -> Self {
        Self::new()
    }
}
