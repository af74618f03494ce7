//! The reasons not to trust a fit. `verdict` and `support` decide which one applies.

use core::fmt;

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
    /// Fewer than nine samples are distinct, or they differ only by a sensor's last digit. So few
    /// can lie on a sphere by chance.
    FewSamples,
    /// A few samples are far from all the rest, or from their plane, and decide the answer. They may be
    /// glitches, or the only ones from outside a long rest.
    UnevenSamples,
    /// The samples are too flat, for their noise, to fix the centre. A small cap passes if it is
    /// measured precisely. Or the inliers lie on too few curves to tell a sphere from a pipe or a cone.
    PoorCoverage,
    /// The samples are not close to any sphere. They may be mere noise, include outliers, or lie on a
    /// very different surface.
    LargeResidual,
    /// Another curved surface fits the samples clearly better. They may be a strip of a pipe, or lie on an
    /// ellipsoid, as those of a compass beside soft iron do.
    NotSpherical,
    /// The radius was fixed, or held at a bound, and the samples clearly have another.
    WrongRadius,
    /// Some sphere could have as many points within the tolerance by chance, given how many lie beside it.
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
