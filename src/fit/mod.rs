//! Spheres that pass through or close to samples. Unlike bounds, they enclose nothing.
//!
//! There are two least-squares fits, as for circles in Gander, Golub and Strebel, "Least-squares
//! fitting of circles and ellipses" (1994). Both find a centre `c` and a radius `r` for samples
//! `pᵢ`.
//!
//! The *algebraic fit*, in `fitter`, is known as Kåsa's. It minimises `Σ (|pᵢ - c|² - r²)²`. With
//! `k = r² - |c|²` that is a linear regression, which needs only running sums:
//!
//! ```text
//! |pᵢ|² ≈ 2 c · pᵢ + k        so        Cov(p, p) c = Cov(p, |p|²) / 2
//! ```
//!
//! The *geometric fit*, in `geometric`, minimises `Σ (dᵢ - r)²` for the true distances
//! `dᵢ = |pᵢ - c|`. It starts from the algebraic fit, and takes Gauss-Newton steps. For a given
//! centre the best radius is the mean distance. Moving the centre by `s` shortens each distance by
//! about `s · nᵢ`, where `nᵢ` is the unit direction to the sample. So a step is a regression too:
//!
//! ```text
//! dᵢ ≈ s · nᵢ + r             so        Cov(n, n) s = Cov(n, d)
//! ```
//!
//! The first regression's sums are in `moments`, and the second's in `regression`. `eigen` solves
//! either 3 × 3 system along its principal axes. The *coverage* is the samples' least principal
//! standard deviation over their greatest.
//!
//! The same matrix gives the standard errors, in `solution`. `diagnostics` judges a fit from those,
//! from the number of distinct `places`, from the samples' leverage, and from any `pattern` in the
//! residuals. `robust` leaves out outliers. It starts with `ransac`, and ends by testing the
//! significance of the sphere's `support`.
//!
//! `through` is the exact case: the circumsphere of up to four points.

mod diagnostics;
mod doubt;
mod eigen;
mod fitter;
mod geometric;
mod moments;
mod options;
mod pattern;
mod places;
mod ransac;
mod regression;
mod robust;
mod solution;
mod support;
mod through;

pub use doubt::Doubt;
#[cfg(feature = "defmt")]
pub(crate) use doubt::explain;
pub use fitter::SphereFitter;
pub use options::FitOptions;

use num_traits::Float;

use crate::{Sphere, Vec3};

/// A fitted sphere, and how well it is known.
///
/// The standard errors assume independent noise of one size, which they estimate from the
/// residuals. They say nothing of a systematic error. They are infinite if there are no more
/// samples than unknowns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fit<T> {
    /// The sphere.
    pub sphere: Sphere<T>,
    /// The root mean square of the samples' distances from its surface. A real compass gives a few
    /// hundredths of the radius, and a round blob of noise 0.4.
    pub rms: T,
    /// The samples' smallest principal standard deviation over their largest, from 0 to 1. A full
    /// sphere gives 1, a hemisphere 0.5, and a cap 30 degrees from pole to rim 0.15.
    pub coverage: T,
    /// The number of samples that were used. Outliers are not, and count in none of these figures.
    pub count: u64,
    /// The standard error of each coordinate of the centre.
    pub center_error: Vec3<T>,
    /// The standard error of the radius. It is 0 if the radius was given, or is held at a bound.
    pub radius_error: T,
    /// The correlations of y with x, of z with x and y, and of the radius with x, y and z.
    correlations: [T; 6],
    doubt: Option<Doubt>,
}

impl<T> Fit<T> {
    /// Why the sphere should not be trusted, or `None` if nothing speaks against it. Only
    /// [`accept_doubtful`](FitOptions::accept_doubtful) gives a fit that has a doubt.
    ///
    /// No doubt means that the samples look like a sphere, and fix its centre to within about a
    /// tenth of the radius, if any radius that you fixed is right. It is a statistical test, so it
    /// also doubts some fits that happen to be right. It is no acceptance test for a measurement:
    /// for that, compare the [errors](Self::covariance) with your own limits.
    #[inline]
    #[must_use]
    pub const fn doubt(&self) -> Option<Doubt> {
        self.doubt
    }
}

impl<T: Float> Fit<T> {
    /// The covariance of the centre's x, y and z and the radius, in that order.
    ///
    /// Its diagonal has the squares of the standard errors. On a cap, the centre and the radius err
    /// together, so anything that is worked out from several of the four needs the whole matrix. A
    /// fixed radius has a row and a column of zeros.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// // The top of a ball. Its highest point is known far better than its centre or its radius.
    /// let on_top = |k: u8| Vec3::new(f64::from(k % 10) - 4.5, f64::from(k / 10) - 4.5, 20.0);
    /// let noisy = |k: u8| on_top(k) / on_top(k).length() * (1.0 + 1e-4 * f64::from(k).sin());
    /// let fit = Sphere::fit(&(0..100).map(noisy).collect::<Vec<_>>())?;
    /// let [_, _, [_, _, zz, zr], [.., rr]] = fit.covariance();
    /// let height_error = (zz + 2.0 * zr + rr).sqrt();
    /// assert!(height_error < fit.radius_error / 10.0);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[must_use]
    pub fn covariance(&self) -> [[T; 4]; 4] {
        let errors =
            [self.center_error.x, self.center_error.y, self.center_error.z, self.radius_error];
        let ([xy, xz, yz, xr, yr, zr], one) = (self.correlations, T::one());
        let mut matrix =
            [[one, xy, xz, xr], [xy, one, yz, yr], [xz, yz, one, zr], [xr, yr, zr, one]];
        for (row, row_error) in matrix.iter_mut().zip(errors) {
            // An error may be infinite, and no correlation is then still no covariance.
            for (entry, error) in row.iter_mut().zip(errors).filter(|(entry, _)| !entry.is_zero()) {
                *entry = *entry * (row_error * error);
            }
        }
        matrix
    }
}
