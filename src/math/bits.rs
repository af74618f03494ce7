//! Floats as integers.
//!
//! For floats that are not negative, the bits sort as the floats do, with NaN last. That matters
//! because the compiler vectorises a maximum of integers, but not one of floats.

use num_traits::Float;

use super::scalar::{convert, is_f32, is_f64, max};
use crate::util::simd::HAS_VECTORS;

/// The leading 32 bits of the absolute value, which sort as it does.
#[inline]
pub(crate) fn leading_bits<T: Float>(x: T) -> u32 {
    if is_f32::<T>() { narrow(x.abs()) } else { (wide(x) >> 32) as u32 }
}

/// The greatest of some values that are not negative, or a NaN if there is one. Zero if there are
/// none.
#[inline(always)]
pub(crate) fn greatest<T: Float>(values: impl Iterator<Item = T>) -> T {
    if HAS_VECTORS && is_f32::<T>() {
        convert(f32::from_bits(greatest_key(values, narrow)))
    } else if HAS_VECTORS && is_f64::<T>() {
        convert(f64::from_bits(greatest_key(values, wide) as u64))
    } else {
        values.fold(T::zero(), max)
    }
}

/// This is a plain loop, since `fold` would not always be inlined into vectorised code.
#[inline(always)]
fn greatest_key<T, K: Ord + Default>(values: impl Iterator<Item = T>, key: impl Fn(T) -> K) -> K {
    let mut greatest = K::default();
    for value in values {
        greatest = greatest.max(key(value));
    }
    greatest
}

#[inline]
fn narrow<T: Float>(x: T) -> u32 {
    x.to_f32().map_or(u32::MAX, f32::to_bits)
}

/// AVX2 compares 64-bit integers only as signed ones. A NaN may have either sign, so that is taken
/// off.
#[inline(always)]
fn wide<T: Float>(x: T) -> i64 {
    x.to_f64().map_or(i64::MAX, |x| x.abs().to_bits() as i64)
}
