//! Points to fit, and the verdict on them.

use spherule::{Error, Fit, Vec3};

use super::Real;

type V = Vec3<f64>;

pub fn is_trusted<T: Real>(fit: Result<Fit<T>, Error>) -> bool {
    fit.is_ok_and(|fit| fit.doubt().is_none())
}

pub fn around(angle: f64, radius: f64, z: f64) -> V {
    V::new(radius * angle.cos(), radius * angle.sin(), z)
}

/// `count` points from the golden angle, and a fraction that rises evenly from 0 to 1.
pub fn spiral<T: Real>(count: u32, at: impl Fn(f64, f64) -> V) -> Vec<Vec3<T>> {
    let point = |k: u32| at(2.399_963_2 * f64::from(k), (f64::from(k) + 0.5) / f64::from(count));
    (0..count).map(|k| point(k).cast()).collect()
}

pub fn even_cap(degrees: f64) -> impl Fn(f64, f64) -> V {
    move |angle, fraction| {
        let z = 1.0 - fraction * (1.0 - degrees.to_radians().cos());
        around(angle, (1.0 - z * z).sqrt(), z)
    }
}
