//! The choice of vector instructions.
//!
//! Loops stay generic, safe and scalar in the source. The compiler vectorises the branch-free ones,
//! and every lane rounds just as scalar code would. On x86 they are compiled once for each
//! instruction set, and the best is chosen at run time. Elsewhere the target's own features decide.

/// Whether to use the loops that are shaped for vectors. Without vectors they only cost flash.
pub(crate) const HAS_VECTORS: bool = cfg!(all(
    feature = "simd",
    any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128")
));

/// Runs `job`, compiled for the best instructions that this processor has.
///
/// Only what is inlined into `job` gains, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<R>(job: impl FnOnce() -> R) -> R {
    #[cfg(feature = "simd")]
    if HAS_VECTORS {
        use fearless_simd::{Level, dispatch};
        return dispatch!(Level::try_detect().unwrap_or(Level::baseline()), _ => job());
    }
    job()
}

/// Asks an x86 processor to start fetching `value` into its cache. It has no other effect.
#[cfg(feature = "alloc")]
#[inline(always)]
#[allow(unsafe_code, reason = "stable Rust has no safe way to this instruction")]
pub(crate) fn prefetch<V>(value: &V) {
    #[cfg(all(feature = "simd", target_arch = "x86_64", target_feature = "sse"))]
    for offset in (0..size_of::<V>().min(512)).step_by(64) {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: the target has SSE, and a prefetch neither reads nor faults, whatever the
        // address.
        unsafe {
            _mm_prefetch(core::ptr::from_ref(value).cast::<i8>().wrapping_add(offset), _MM_HINT_T0)
        };
    }
    _ = value;
}

/// The most tests that one [`mask`] holds.
pub(crate) const LANES: usize = 32;

/// A bit for each of `count` lanes that passes `test`, lowest first.
#[inline(always)]
pub(crate) fn mask(count: usize, test: impl Fn(usize) -> bool) -> u32 {
    debug_assert!(count <= LANES);
    // The compiler unrolls a short loop, and then vectorises it only if all lanes look alike. If it
    // knew that this is 1, it would simplify lane 0, which needs no shift, and lose the pattern.
    let one = if count == LANES || !HAS_VECTORS { 1 } else { core::hint::black_box(1_u32) };
    let mut bits = 0;
    for lane in 0..count {
        bits |= if test(lane) { one.wrapping_shl(lane as u32) } else { 0 };
    }
    bits
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
