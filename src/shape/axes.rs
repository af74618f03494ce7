//! Checking and correcting three axes that should be a rotation's columns.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{at_most, half, larger};

/// Whether every dot product of the axes is within `limit` of that of a rotation, or of a mirrored
/// one.
#[inline]
pub(crate) fn are_orthonormal<T: Float>(axes: &[Vec3<T>; 3], limit: T) -> bool {
    axes.iter()
        .enumerate()
        .all(|(k, axis)| at_most((axis.along(axes) - Vec3::axis(k)).max_abs(), limit))
}

/// The greatest error in a dot product of the axes, against those of a rotation. They must be
/// finite.
#[inline]
pub(super) fn deviation<T: Float>(&[x, y, z]: &[Vec3<T>; 3]) -> T {
    let of_lengths = Vec3::new(x.dot(x), y.dot(y), z.dot(z)) - Vec3::splat(T::one());
    larger(of_lengths.max_abs(), Vec3::new(x.dot(y), y.dot(z), z.dot(x)).max_abs())
}

/// The nearest orthonormal axes, by the Newton–Schulz iteration `A ← A - A (AᵀA - I) / 2`. Each
/// step squares the error, so three take an error of 1/250 to below the epsilon of `f64`.
pub(super) fn orthonormalised<T: Float>(mut axes: [Vec3<T>; 3]) -> [Vec3<T>; 3] {
    for _ in 0..3 {
        let corrected = |axis: Vec3<T>, unit: Vec3<T>| {
            axis - (axis.along(&axes) - unit).combining(&axes) * half::<T>()
        };
        let [x, y, z] = axes;
        axes =
            [corrected(x, Vec3::axis(0)), corrected(y, Vec3::axis(1)), corrected(z, Vec3::axis(2))];
    }
    // This makes an axis that is along a coordinate exact, so a level floor stays level.
    axes.map(|axis| axis / axis.length())
}
