//! The run-time choice of vector instructions.
//!
//! Loops stay generic, safe and scalar in the source. Compiled once for each instruction set,
//! the branch-free ones are vectorised, and every lane rounds just as scalar code would.

/// Runs `job`, compiled for the best instructions that this processor has.
///
/// Only what is inlined into `job` gains, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<R>(job: impl FnOnce() -> R) -> R {
    #[cfg(feature = "simd")]
    {
        use fearless_simd::{Level, dispatch};
        dispatch!(Level::try_detect().unwrap_or(Level::baseline()), _ => job())
    }
    #[cfg(not(feature = "simd"))]
    job()
}
