//! The fit with options: outliers left out, and a known or bounded radius.

use num_traits::Float;

use super::consensus::best_guess;
use super::geometric::least_squares;
use super::{Fit, FitOptions};
use crate::{Error, Sphere, Vec3};

/// The most times that the inliers are chosen again. Real scans settle in about ten.
const MAX_ROUNDS: usize = 30;

/// Fitting with options.
impl<T: Float> Sphere<T> {
    /// [`fit`](Self::fit), without the outliers, or with a known or bounded radius.
    ///
    /// With a [tolerance](FitOptions::tolerance), it finds the sphere that most points are close to,
    /// and fits the points within the tolerance of it until they stay the same. That is reliable with
    /// up to 60% outliers. It allocates nothing, gives the same answer on every run, and takes
    /// time in proportion to the points.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidTolerance`] or [`Error::InvalidRadius`] for the options, and those of
    /// [`fit`](Self::fit). With a tolerance, [`Error::NoSupport`] if the best sphere has under a tenth
    /// of the points, or only the four that define it. So too if it does not stand out: if two thirds
    /// as many points lie from one to two tolerances away, as when the tolerance is below the noise.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{FitOptions, Sphere, Vec3};
    ///
    /// let points = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z, Vec3::splat(7.0)];
    /// let fit = Sphere::<f64>::fit_with(&points, &FitOptions::new().tolerance(0.01))?;
    /// assert!(fit.count == 6 && fit.sphere.approx_eq(&Sphere::UNIT));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "ransac", alias = "robust_fit")]
    pub fn fit_with<P: Copy + Into<[T; 3]>>(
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
        if tolerance == T::infinity() || points.len() < 4 {
            return least_squares(within(Self::default(), T::infinity()), options);
        }

        let mut sphere = best_guess(points, tolerance, options).ok_or(Error::NoSupport)?;
        let mut rounds = 0;
        loop {
            let fit = least_squares(within(sphere, tolerance), options).map_err(|error| {
                if error == Error::OutOfRange { error } else { Error::NoSupport }
            })?;
            rounds += 1;
            // The same inliers give the same bits, so an unchanged sphere means that they have settled.
            if fit.sphere == sphere || rounds == MAX_ROUNDS {
                let (count, total) = (fit.count, points.len() as u64);
                let nearby = (within(fit.sphere, tolerance + tolerance).count() as u64)
                    .saturating_sub(count);
                let is_supported =
                    count * 10 >= total && (count > 4 || count == total) && nearby * 3 < count * 2;
                return if is_supported { Ok(fit) } else { Err(Error::NoSupport) };
            }
            sphere = fit.sphere;
        }
    }
}
