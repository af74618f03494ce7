//! The limits that searches share with the plain predicates.
//!
//! Those are the tests in `query::intersects`, such as `intersects_sphere`, which compare rounded
//! squares.

use num_traits::Float;

use super::rounding::padded;
use super::scalar::{int, sqrt};

/// The greatest true distance that a plain predicate can accept as within `reach`.
///
/// A search that must find all that the predicate accepts has to look this far. The predicate
/// compares two squares, off by 5u and 3u, so it errs by up to 4u in the distance. The other 4u of
/// this padding cover the rounding of the padding and of one sum before it. The padding also covers
/// distances whose squares underflow to zero.
#[inline]
pub(crate) fn with_predicate_error<T: Float>(reach: T) -> T {
    padded(reach, 4)
}

/// The greatest length that bounds and pair searches accept. A sum of up to eight such lengths can
/// still be squared without overflow.
#[inline]
pub(crate) fn max_length<T: Float>() -> T {
    sqrt(T::max_value()) / int(8)
}
