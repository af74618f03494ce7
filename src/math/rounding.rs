//! Upper bounds on rounded results, which every enclosure rests on.
//!
//! Error bounds across the crate count in `u = eps / 2`, the relative error of one operation.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{convert, eps, int, is_f32, sqrt};

/// The length `x`, raised by `n` epsilons and by whatever underflow can have hidden.
///
/// Underflow takes at most 1.5 times the smallest subnormal from a sum of three squares, so it
/// takes less than the root of that from a length. This adds the root of 64 times the smallest
/// subnormal, which is 2^-71.5 in `f32` and far below the working range.
#[inline]
pub(crate) fn padded<T: Float>(x: T, n: u8) -> T {
    // The compiler cannot evaluate the Arm square root instruction, so `f32` has the number here.
    let hidden = if is_f32::<T>() {
        convert(2.994_712_4e-22_f32)
    } else {
        sqrt(T::min_positive_value() * eps(64))
    };
    x * (T::one() + eps(n)) + hidden
}

/// An upper bound on a true distance, from its square as [`Vec3::distance_squared`] rounds it.
///
/// The square is off by 5u: 2u from the differences, u from the products, 2u from the sums. The
/// root halves that and adds u, and padding adds u. 4.5u is less than 3 eps.
#[inline]
pub(crate) fn root_up<T: Float>(distance_squared: T) -> T {
    padded(sqrt(distance_squared), 3)
}

/// An upper bound on the true distance between two points. Zero when they are equal.
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn distance_up<T: Float>(a: Vec3<T>, b: Vec3<T>) -> T {
    if a == b { T::zero() } else { root_up(a.distance_squared(b)) }
}

/// `a + b`, rounded up: exact when the sum is representable.
#[inline]
pub(crate) fn add_up<T: Float>(a: T, b: T) -> T {
    if is_rounded_down(a, b) { step_up(a + b) } else { a + b }
}

/// Whether the rounded `a + b` is less than the true sum.
#[inline]
pub(crate) fn is_rounded_down<T: Float>(a: T, b: T) -> bool {
    // Taking the larger term from the sum is exact, so one of these tests shows whether the sum was
    // rounded down. The other is never true unless it was.
    let sum = a + b;
    sum - a < b || sum - b < a
}

/// A float just above `x`, which must be normal. The step of 0.75 eps times `x` is from 0.75 to 1.5
/// units in its last place, so it is never rounded away.
#[inline]
pub(crate) fn step_up<T: Float>(x: T) -> T {
    x + x.abs() * (eps::<T>(3) / int(4))
}
