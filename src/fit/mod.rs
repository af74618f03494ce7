//! Spheres that pass through or close to samples. Unlike bounds, they enclose nothing.
//!
//! There are two least-squares fits, as for circles in Gander, Golub and Strebel, "Least-squares
//! fitting of circles and ellipses" (1994). Both find a centre `c` and a radius `r` for samples `pᵢ`.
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
//! Both share `moments`, the compensated sums behind the covariances, and `eigen`, which solves the
//! 3 × 3 system along its principal axes. A *spread* is a covariance's eigenvalues and eigenvectors, and
//! the *coverage* is the samples' least principal standard deviation over their greatest.
//!
//! The same matrix gives the *standard errors*. With `N` samples whose residuals have variance `σ²`,
//! the centre's covariance is `σ² Cov(n, n)⁻¹ / N`. `doubt` judges a fit from those, from the spread,
//! and from the samples' `variety`. `robust` leaves out outliers, starting from a `consensus`.
//!
//! `through` is the exact case: the circumsphere of up to four points.

mod consensus;
mod doubt;
mod eigen;
mod fitter;
mod geometric;
mod moments;
mod options;
mod robust;
mod through;
mod variety;

pub use doubt::Doubt;
#[cfg(feature = "defmt")]
pub(crate) use doubt::explain;
pub use fitter::SphereFitter;
pub use options::FitOptions;

use crate::{Sphere, Vec3};

/// A fitted sphere, and how well it is known. Check [`doubt`](Self::doubt) before you use it.
///
/// The standard errors assume independent noise of one size, which they estimate from the residuals.
/// They say nothing of a systematic error. They are infinite if there are no more samples than unknowns.
///
/// # Examples
///
/// ```
/// use spherule::{Sphere, Vec3};
///
/// // Four points are 0.1 inside a sphere of radius 1.1, and two are 0.2 outside it.
/// let points = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z * 1.3, Vec3::Z * -1.3];
/// let fit = Sphere::<f64>::fit(&points)?;
/// assert_eq!(fit.count, 6);
/// assert!((fit.rms * fit.rms - (4.0 * 0.01 + 2.0 * 0.04) / 6.0).abs() < 1e-9);
/// # Ok::<(), spherule::Error>(())
/// ```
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
    doubt: Option<Doubt>,
}

impl<T> Fit<T> {
    /// Why the sphere should not be trusted, or `None` if nothing speaks against it.
    ///
    /// It is meant to catch every fit whose centre is off by a tenth of the radius. So it also doubts
    /// some that happen to be right.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Doubt, Sphere, Vec3};
    ///
    /// // Any four points lie on a sphere, so a perfect fit to them shows nothing.
    /// let fit = Sphere::<f64>::fit(&[Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X])?;
    /// assert_eq!(fit.doubt(), Some(Doubt::FewSamples));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub const fn doubt(&self) -> Option<Doubt> {
        self.doubt
    }
}

/// What a solver finds, in a fitter's own origin and unit.
#[derive(Clone, Copy)]
struct Solution<T> {
    sphere: Sphere<T>,
    rms: T,
    /// The least `rms` that the method can tell from its own rounding.
    rms_floor: T,
    /// The variance of each coordinate of the centre, and of the radius, over that of a mean of the
    /// residuals. The radius has `None` if it was fixed.
    center_variance: Vec3<T>,
    radius_variance: Option<T>,
}
