//! The fit with options: outliers left out, and a known or bounded radius.

use num_traits::Float;

use super::geometric::least_squares;
use super::ransac::best_hypothesis;
use super::support::{Contrast, contrast};
use super::{Doubt, Fit, FitOptions};
use crate::{Error, Sphere, Vec3};

/// The most times that the inliers are chosen again. Real scans settle in about ten.
const MAX_ROUNDS: usize = 30;

/// Fitting with options.
impl<T: Float> Sphere<T> {
    /// [`fit`](Self::fit), without the outliers, or with a known or bounded radius.
    ///
    /// With a [tolerance](FitOptions::tolerance), it finds the sphere that most points are close
    /// to, and fits the points within the tolerance of it until they stay the same. That is
    /// reliable with up to 60% outliers. It allocates nothing, gives the same answer on every run,
    /// and takes time in proportion to the points.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidTolerance`], [`Error::InvalidRadius`] or [`Error::CountTooLow`] for the
    /// options, and those of [`fit`](Self::fit). [`Error::NoSupport`] if the best sphere has fewer
    /// points than the [`min_count`](FitOptions::min_count), which is by default a tenth of them,
    /// or only the four that define it. So too if it does not stand out: if points are two thirds
    /// as dense just inside or outside the tolerance, as when that is below the noise.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{FitOptions, Sphere, Vec3};
    ///
    /// let on_ball = |k: u8| Vec3::new(f64::from(k).cos(), f64::from(k).sin(), (0.37 * f64::from(k)).sin()).try_normalize();
    /// let points: Vec<_> = (0..50).filter_map(on_ball).chain([Vec3::splat(7.0)]).collect();
    /// let fit = Sphere::fit_with(&points, &FitOptions::new().tolerance(0.01))?;
    /// assert!(fit.count == 50 && fit.sphere.approx_eq(&Sphere::UNIT));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "ransac", alias = "robust_fit")]
    pub fn fit_with<P: Copy + Into<[T; 3]>>(
        points: &[P],
        options: &FitOptions<T>,
    ) -> Result<Fit<T>, Error> {
        options.accepted(Self::fit_despite_doubt(points, options))
    }

    #[inline(always)]
    fn fit_despite_doubt<P: Copy + Into<[T; 3]>>(
        points: &[P],
        options: &FitOptions<T>,
    ) -> Result<Fit<T>, Error> {
        options.check()?;
        Self::check_points(points)?;
        let tolerance = options.tolerance.unwrap_or(T::infinity());
        let all = points.iter().map(|&p| Vec3::of(p));
        let within = |sphere: Self, reach: T| {
            all.clone().filter(move |&p| {
                reach == T::infinity() || sphere.signed_distance(p).abs() <= reach
            })
        };
        if options.min_count.is_some_and(|count| count > points.len()) {
            return Err(Error::NoSupport);
        } else if tolerance == T::infinity() || points.len() < 4 {
            return least_squares(within(Self::default(), T::infinity()), points.len(), options);
        }

        let needed = options.min_count.unwrap_or(points.len().div_ceil(10));
        let mut sphere =
            best_hypothesis(points, tolerance, needed, options).ok_or(Error::NoSupport)?;
        let mut rounds = 0;
        loop {
            let mut fit = least_squares(within(sphere, tolerance), points.len(), options).map_err(
                |error| {
                    if error == Error::OutOfRange { error } else { Error::NoSupport }
                },
            )?;
            rounds += 1;
            // The same inliers give the same bits, so an unchanged sphere means that they have
            // settled.
            if fit.sphere != sphere && rounds < MAX_ROUNDS {
                sphere = fit.sphere;
                continue;
            }
            // Any four points are on a sphere, so four inliers are no evidence that the rest are
            // outliers.
            if fit.count < needed as u64 || fit.count == 4 && points.len() > 4 {
                return Err(Error::NoSupport);
            } else if fit.count == points.len() as u64 {
                return Ok(fit);
            }
            match contrast(points, &fit.sphere, tolerance, fit.count) {
                Contrast::None => return Err(Error::NoSupport),
                Contrast::Weak => fit.doubt = fit.doubt.or(Some(Doubt::ChanceSupport)),
                Contrast::Clear => {}
            }
            return Ok(fit);
        }
    }
}
