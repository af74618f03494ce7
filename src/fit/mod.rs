//! Spheres that pass close to many samples.

mod eigen;
mod fitter;
mod geometric;
mod moments;

pub use fitter::SphereFitter;

use crate::Sphere;

/// A fitted sphere, and two figures that say whether to trust it. Check both.
///
/// - **`coverage`** is low when the samples are nearly flat, as from a compass that was turned
///   but barely tilted. The centre is then poorly known across that plane. A full sphere gives 1,
///   a hemisphere 0.5, and a cap 30 degrees from pole to rim 0.15.
/// - **`rms / sphere.radius`** is high when the samples are not on a sphere at all. A device that
///   was never moved gives a round blob of noise, with coverage near 0.9 and this ratio near 0.4.
///   Real calibrations give a few hundredths.
///
/// Both need a few dozen distinct samples. Any four lie on a sphere, and so do the eight readings
/// of a still sensor that flickers between two counts. If you know the radius roughly, check it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fit<T> {
    /// The sphere.
    pub sphere: Sphere<T>,
    /// The root mean square of the samples' distances from its surface.
    pub rms: T,
    /// The samples' smallest principal standard deviation over their largest, from 0 to 1.
    pub coverage: T,
}
