//! The pass that bounds spend their time in: finding the item farthest from a centre.

use num_traits::Float;

use super::input::Input;
use super::item::Item;
use crate::math::limits::max_length;
use crate::math::simd::HAS_VECTORS;
use crate::{Error, Sphere, Vec3};

/// The index of an element of the input, and its [score](Item::score) from some centre.
#[derive(Clone, Copy)]
pub(super) struct Far<T> {
    pub index: usize,
    pub score: T,
}

/// The first element with the highest score from `center`. The input must not be empty.
///
/// `None` if a score is NaN, or is that of a distance beyond [`max_length`].
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn farthest<T: Float, P: Input, I: Item<T>>(
    input: P,
    read: impl Copy + Fn(P::Element) -> I,
    center: Vec3<T>,
) -> Option<Far<T>> {
    let (index, score) = highest(input, move |element| read(element).score(center));
    (score <= I::score_at(max_length())).then_some(Far { index, score })
}

/// Why [`farthest`] gave `None`.
#[cold]
pub(super) fn refusal<T: Float, P: Input, I: Item<T>>(
    input: P,
    read: impl Fn(P::Element) -> I,
) -> Error {
    match Sphere::check_all(input.elements().map(|element| read(element).ball())) {
        Err(error) => error,
        Ok(()) if input.len() == 0 => Error::Empty,
        Ok(()) => Error::OutOfRange,
    }
}

/// The position and value of the first highest score, or of a NaN. No score may be negative.
#[inline]
fn highest<T: Float, P: Input>(input: P, score: impl Copy + Fn(P::Element) -> T) -> (usize, T) {
    if HAS_VECTORS && let Some(found) = vector::highest(input, score) {
        return found;
    }
    let mut best = (0, T::zero());
    for (index, element) in input.elements().enumerate() {
        let score = score(element);
        if score > best.1 || score.is_nan() {
            best = (index, score);
        }
    }
    best
}

/// The same answer from vector instructions.
///
/// The compiler vectorises a maximum of integers, but not one of floats. So each score's bits serve
/// as an integer *key*: for floats that are not negative, keys sort as the floats do, with NaN last.
mod vector {
    use num_traits::Float;

    use super::Input;
    use crate::math::scalar::is_f32;
    use crate::math::simd::vectorised;

    /// How many scores are reduced to one maximum. Only a new best is searched for its index.
    const BLOCK: usize = 128;

    /// Up to this many scores, as from one candidate for each segment, a plain loop is quicker.
    const SHORT: usize = 16;

    /// A block's keys, aligned because a vector store that straddles two pages is slow.
    #[repr(align(64))]
    struct Keys<K>([K; BLOCK]);

    /// `None` if the input is too short to gain, or the scalar's bits are unknown.
    #[inline]
    pub(super) fn highest<T: Float, P: Input>(
        input: P,
        score: impl Copy + Fn(P::Element) -> T,
    ) -> Option<(usize, T)> {
        let index = if input.len() <= SHORT {
            return None;
        } else if is_f32::<T>() {
            position_of_max(input, move |p| score(p).to_f32().map_or(u32::MAX, f32::to_bits))
        } else if size_of::<T>() == 8 && T::epsilon().to_f64() == Some(f64::EPSILON) {
            // AVX2 compares 64-bit integers only as signed ones, and a NaN may have either sign.
            position_of_max(input, move |p| {
                score(p).to_f64().map_or(i64::MAX, |x| x.abs().to_bits() as i64)
            })
        } else {
            return None;
        };
        Some((index, score(input.get(index)?)))
    }

    fn position_of_max<P: Input, K: Copy + Ord + Default>(
        input: P,
        key: impl Copy + Fn(P::Element) -> K,
    ) -> usize {
        vectorised(
            #[inline(always)]
            move || {
                let Keys(keys) = &mut Keys([K::default(); BLOCK]);
                let (mut best, mut position) = (K::default(), 0);
                for (n, block) in input.parts(BLOCK).enumerate() {
                    let (mut max, mut first) = (K::default(), u32::MAX);
                    for (slot, p) in keys.iter_mut().zip(block.elements()) {
                        *slot = key(p);
                        max = max.max(*slot);
                    }
                    if max > best {
                        for (i, &key) in keys[..block.len()].iter().enumerate() {
                            first = first.min(if key == max { i as u32 } else { u32::MAX });
                        }
                        (best, position) = (max, n * BLOCK + first as usize);
                    }
                }
                position
            },
        )
    }
}
