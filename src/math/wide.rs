//! Vectors with twice the scalar's digits, for sums whose terms nearly cancel.
//!
//! This is the double-word arithmetic of Dekker, "A floating-point technique for extending the
//! available precision" (1971). It needs no fused multiply-add, so every target gives the same
//! bits.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{convert, int, is_f32};

/// A vector as the sum of its rounded value and what that rounding lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WideVec<T> {
    pub rounded: Vec3<T>,
    lost: Vec3<T>,
}

impl<T: Float> WideVec<T> {
    #[inline]
    pub(crate) fn new(vector: Vec3<T>) -> Self {
        Self { rounded: vector, lost: Vec3::zero() }
    }

    /// Subtracts `factor` times `other`, with an error of about `eps²` of the terms.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn subtract(&mut self, factor: T, other: &Self) {
        let product = other.rounded * factor;
        let difference = self.rounded - product;
        let lost = self.lost + self.rounded.zip(-product, sum_error)
            - other.rounded.map(|x| product_error(x, factor))
            - other.lost * factor;
        *self = Self { rounded: difference + lost, lost: difference.zip(lost, sum_error) };
    }
}

/// `a * b - c * d` with the right sign, and within a few epsilons however nearly the terms cancel.
#[inline]
pub(crate) fn difference_of_products<T: Float>(a: T, b: T, c: T, d: T) -> T {
    let (rounded, sizes) = (a * b - c * d, (a * b).abs() + (c * d).abs());
    if sizes < rounded.abs() * int(4) {
        return rounded;
    }
    // Where the sign is in doubt, the products are so close that `rounded` is their exact
    // difference.
    (rounded + product_error(a, b)) - product_error(c, d)
}

/// The true `a + b` less the rounded one, exactly. This is Knuth's two-sum.
#[inline(always)]
pub(crate) fn sum_error<T: Float>(a: T, b: T) -> T {
    let sum = a + b;
    let b_kept = sum - a;
    (a - (sum - b_kept)) + (b - b_kept)
}

/// The true `a * b` less the rounded one, exactly, barring overflow and underflow.
#[inline]
fn product_error<T: Float>(a: T, b: T) -> T {
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low
}

/// Splits `x` into two terms with half of its digits each, so that their products are exact.
#[inline(always)]
fn halves<T: Float>(x: T) -> (T, T) {
    let scaled = x * convert(if is_f32::<T>() { (1_u32 << 12) + 1 } else { (1 << 27) + 1 });
    let high = scaled - (scaled - x);
    (high, x - high)
}
