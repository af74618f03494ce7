//! The reasons not to trust a fit. `diagnostics` and `support` decide which one applies.

use core::fmt;

/// Why a fit should not be trusted, in an [`Error::Doubtful`](crate::Error::Doubtful). If there are
/// several reasons, this is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Doubt {
    /// The samples are from so few places that they could lie on a sphere by chance, or they differ
    /// only by a sensor's last digit. Six places are enough if they agree closely.
    FewSamples,
    /// A few samples are far from all the rest, or from their plane, and decide the answer. They
    /// may be glitches, or the only ones taken while the sensor was moving.
    UnevenSamples,
    /// The samples are too flat, for their noise, to fix the centre. A small cap passes if it is
    /// measured precisely. Or the inliers lie on too few curves to tell a sphere from a pipe or a
    /// cone. A [`SphereFitter`](crate::SphereFitter) needs about a hemisphere.
    PoorCoverage,
    /// The samples are not close to any sphere. They may be mere noise, include outliers, or lie on
    /// a very different surface.
    LargeResidual,
    /// Another curved surface fits the samples clearly better. They may be a strip of a pipe, or
    /// lie on an ellipsoid, as those of a compass beside soft iron do.
    NotSpherical,
    /// The radius was fixed, or held at a bound, and the samples clearly have another.
    WrongRadius,
    /// Some sphere could have as many points within the tolerance by chance, given how many lie
    /// beside it.
    ChanceSupport,
}

/// Writes a doubt's message to `$f`, with core's `write!` or with defmt's.
macro_rules! explain {
    ($doubt:expr, $write:ident, $f:ident) => {
        match $doubt {
            Doubt::FewSamples => $write!($f, "too few of the samples are distinct"),
            Doubt::UnevenSamples => $write!($f, "a few far samples decide the answer"),
            Doubt::PoorCoverage => $write!($f, "the samples have poor coverage of the sphere"),
            Doubt::LargeResidual => $write!($f, "the samples are not close to any sphere"),
            Doubt::NotSpherical => $write!($f, "the samples lie on some other curved surface"),
            Doubt::WrongRadius => $write!($f, "the samples lie on a sphere of another radius"),
            Doubt::ChanceSupport => $write!($f, "so many points could be on a sphere by chance"),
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
