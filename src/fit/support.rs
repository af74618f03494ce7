//! Whether a sphere's inliers stand out from the points around it.
//!
//! Among scattered points, some sphere always has more than its share. So the inliers are compared
//! with the points in a *shell* just inside the tolerance's band, and in one just outside. The
//! fuller of the two counts, since a sphere that only touches a wall has all of that wall on one
//! side.

use num_traits::Float;

use crate::math::scalar::{convert, int, ln, non_negative};
use crate::{Sphere, Vec3};

/// How inliers compare with the points beside them.
pub(super) enum Contrast {
    /// They are less than 1.5 times as dense, as when the tolerance is below the noise.
    None,
    /// They are denser, but the best of many spheres could be that by chance.
    Weak,
    Clear,
}

/// Compares a sphere's `inliers` with the rest of the points.
#[inline(never)]
pub(super) fn contrast<T: Float, P: Copy + Into<[T; 3]>>(
    points: &[P],
    sphere: &Sphere<T>,
    tolerance: T,
    inliers: u64,
) -> Contrast {
    let in_fuller_shell = |width: T| {
        let (mut inner, mut outer) = (0_u64, 0_u64);
        for &point in points {
            let distance = sphere.signed_distance(Vec3::of(point));
            if tolerance < distance.abs() && distance.abs() <= tolerance + width {
                *(if distance < T::zero() { &mut inner } else { &mut outer }) += 1;
            }
        }
        inner.max(outer)
    };
    // The band is two tolerances wide, so it would have twice the points of this shell.
    let mut width = tolerance;
    let mut beside = in_fuller_shell(width);
    if beside * 3 >= inliers {
        return Contrast::None;
    }
    // A shell with few points says little, so it is widened until it has enough, or is half the
    // radius. Stopping at 2²⁴ tolerances bounds the passes, and is far more than any sphere needs.
    for _ in 0..24 {
        if is_beyond_chance(inliers, beside, width / tolerance) {
            return Contrast::Clear;
        } else if beside * 2 >= inliers || width + width > sphere.radius {
            break;
        }
        width = width + width;
        beside = in_fuller_shell(width);
    }
    Contrast::Weak
}

/// Whether the band has too many points to be as dense as a shell that is `width` tolerances wide.
///
/// If they were as dense, each point would fall in the band with a chance that follows from the
/// widths. The chance of so uneven a split is then at most `exp(-exponent)`, by Chernoff's bound.
fn is_beyond_chance<T: Float>(inliers: u64, beside: u64, width: T) -> bool {
    // Any four points are on some sphere.
    let (inliers, beside) = (non_negative(convert::<T>(inliers) - int(4)), convert::<T>(beside));
    let for_each_tolerance = (inliers + beside) / (width + int(2));
    let term =
        |seen: T, expected: T| if seen > T::zero() { seen * ln(seen / expected) } else { seen };
    let exponent =
        term(inliers, for_each_tolerance * int(2)) + term(beside, for_each_tolerance * width);
    // Thousands of spheres were tried, and the best of them should pass once in a thousand: e¹⁵ is
    // 3 million.
    inliers > for_each_tolerance * int(2) && exponent > int(15)
}
