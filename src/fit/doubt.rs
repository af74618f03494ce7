//! Deciding whether to trust a fit.
//!
//! Every test uses only what a streaming fitter keeps. The limits were set on simulated compass logs
//! with glitches, long rests and still sensors, which `tests/doubts.rs` repeats.

use core::fmt;

use num_traits::Float;

use crate::math::scalar::{at_most, int};

/// Why a [`Fit`](crate::Fit) should not be trusted. If there are several reasons, this is the first.
///
/// # Examples
///
/// ```
/// use spherule::{Doubt, Sphere};
///
/// // A sensor that never moved flickers between the corners of a cube, which lie on a sphere.
/// let corner = |k: u8| [k % 2, k / 2 % 2, k / 4 % 2].map(f32::from);
/// let readings: Vec<_> = (0..200).map(corner).collect();
/// let doubt = Sphere::fit(&readings)?.doubt().unwrap();
/// assert_eq!(doubt, Doubt::FewSamples);
/// assert_eq!(doubt.to_string(), "too few of the samples are distinct");
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Doubt {
    /// Fewer than about 18 samples are distinct, or they differ only by a sensor's last digit. So few
    /// can lie on a sphere by chance.
    FewSamples,
    /// A few samples are far from all the rest, and decide the answer. They may be glitches, or the
    /// only ones from outside a long rest.
    UnevenSamples,
    /// The samples are too flat, for their noise, to fix the centre. A small cap passes if it is
    /// measured precisely.
    PoorCoverage,
    /// The samples are not close to any sphere. They may be mere noise, include outliers, or lie on an
    /// ellipsoid, as those of a compass beside soft iron do.
    LargeResidual,
}

/// Writes a doubt's message to `$f`, with core's `write!` or with defmt's.
macro_rules! explain {
    ($doubt:expr, $write:ident, $f:ident) => {
        match $doubt {
            Doubt::FewSamples => $write!($f, "too few of the samples are distinct"),
            Doubt::UnevenSamples => $write!($f, "a few far samples decide the answer"),
            Doubt::PoorCoverage => $write!($f, "the samples have poor coverage of the sphere"),
            Doubt::LargeResidual => $write!($f, "the samples are not close to any sphere"),
        }
    };
}
#[cfg(feature = "defmt")]
pub(crate) use explain;

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        explain!(self, write, f)
    }
}

impl core::error::Error for Doubt {}

/// What is known of a fit and its samples. Lengths are fractions of the radius.
pub(super) struct Evidence<T> {
    pub has_many_values: bool,
    /// The least distance of another sample from the first.
    pub finest_step: T,
    /// `E|p - m|⁴ / (E|p - m|²)²`, about the samples' mean `m`. It is 1 for a whole sphere, 4/3 for a
    /// small cap, and large if a few samples are far out.
    pub kurtosis: T,
    pub coverage: T,
    /// The samples' least principal standard deviation, which is the residual of the best plane.
    pub thickness: T,
    pub rms: T,
    /// The largest standard error of a coordinate of the centre.
    pub center_error: T,
    pub has_fixed_radius: bool,
}

impl<T: Float> Evidence<T> {
    /// The first test that the fit fails, if any.
    pub(super) fn doubt(&self) -> Option<Doubt> {
        let percent = |n: u8| int::<T>(n) / int(100);
        let is_flat = self.coverage < percent(30);
        // It is the sphere's curve that fixes its centre, and the thickness is the size of that curve.
        // So the residual is measured against the thickness.
        let rms_limit = match (is_flat, self.has_fixed_radius) {
            // With the radius fixed, the curve has only to show which side the centre is on.
            (true, true) => self.thickness * percent(50),
            (true, false) => self.thickness * percent(10),
            // Glitches opposite a hemisphere pass for coverage, and can move the centre far for a small
            // residual. They also raise the kurtosis, so the limit falls as that grows.
            (false, _) => self.thickness * percent(14) / self.kurtosis,
        };
        // Flat samples magnify any systematic error, so their random error must be far smaller.
        let error_limit = if is_flat { percent(1) / int(2) } else { percent(3) };
        let is_precise = at_most(self.rms, rms_limit) && at_most(self.center_error, error_limit);

        if !self.has_many_values {
            Some(Doubt::FewSamples)
        } else if !at_most(self.kurtosis, percent(220)) {
            Some(Doubt::UnevenSamples)
        } else if !is_precise {
            Some(if is_flat { Doubt::PoorCoverage } else { Doubt::LargeResidual })
        } else {
            // A still sensor flickers between the corners of a cube, whose sphere's radius is 0.87 steps.
            (self.finest_step > percent(95)).then_some(Doubt::FewSamples)
        }
    }
}
