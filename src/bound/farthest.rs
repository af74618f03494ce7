//! The pass that bounds spend their time in: finding the item farthest from a centre.

use num_traits::Float;

use super::input::Input;
use super::item::Item;
use crate::math::limits::max_length;
use crate::math::simd::HAS_VECTORS;
use crate::{Error, Sphere, Vec3};

/// What a pass over the input finds.
#[derive(Clone, Copy)]
pub(super) struct Far<T> {
    /// The highest [score](Item::score) from the centre.
    pub score: T,
    /// The index of the first element with that score, unless the score is within the limit.
    pub outsider: Option<usize>,
}

/// The highest score from `center`, and which element has it if it is above `limit`.
///
/// `None` if a score is NaN, or is that of a distance beyond [`max_length`].
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn farthest<T: Float, P: Input, I: Item<T>>(
    input: P,
    read: impl Copy + Fn(P::Element) -> I,
    center: Vec3<T>,
    limit: T,
) -> Option<Far<T>> {
    let far = highest(input, move |element| read(element).score(center), limit);
    (far.score <= I::score_at(max_length())).then_some(far)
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

/// The highest score, or a NaN. Neither a score nor `limit` may be negative.
#[inline(always)]
fn highest<T: Float, P: Input>(
    input: P,
    score: impl Copy + Fn(P::Element) -> T,
    limit: T,
) -> Far<T> {
    if HAS_VECTORS && let Some(far) = vector::highest(input, score, limit) {
        return far;
    }
    let mut best = (0, T::zero());
    for (index, element) in input.elements().enumerate() {
        let score = score(element);
        if score > best.1 || score.is_nan() {
            best = (index, score);
        }
    }
    Far { score: best.1, outsider: (best.1 > limit).then_some(best.0) }
}

/// The same answer from vector instructions.
///
/// The compiler vectorises a maximum of integers, but not one of floats. So each score's bits serve
/// as an integer *key*: for floats that are not negative, keys sort as the floats do, with NaN last.
mod vector {
    use num_traits::Float;

    use super::{Far, Input};
    use crate::math::scalar::{convert, is_f32};
    use crate::math::simd::vectorised;

    /// How many keys are reduced to one maximum. Only the best block is read again for an index.
    const BLOCK: usize = 128;

    /// For fewer elements than this, the plain loop is quicker.
    const MIN_LENGTH: usize = 16;

    /// `None` if the input is too short to gain, or the scalar's bits are unknown.
    #[inline(always)]
    pub(super) fn highest<T: Float, P: Input>(
        input: P,
        score: impl Copy + Fn(P::Element) -> T,
        limit: T,
    ) -> Option<Far<T>> {
        if input.len() < MIN_LENGTH {
            None
        } else if is_f32::<T>() {
            let key = |x: T| x.to_f32().map_or(u32::MAX, f32::to_bits);
            let (best, outsider) = highest_key(input, move |p| key(score(p)), key(limit));
            Some(Far { score: convert(f32::from_bits(best)), outsider })
        } else if size_of::<T>() == 8 && T::epsilon().to_f64() == Some(f64::EPSILON) {
            // AVX2 compares 64-bit integers only as signed ones, and a NaN may have either sign.
            let key = |x: T| x.to_f64().map_or(i64::MAX, |x| x.abs().to_bits() as i64);
            let (best, outsider) = highest_key(input, move |p| key(score(p)), key(limit));
            Some(Far { score: convert(f64::from_bits(best as u64)), outsider })
        } else {
            None
        }
    }

    /// The highest key and, if it is above `limit`, the first index that has it.
    fn highest_key<P: Input, K: Copy + Ord + Default>(
        input: P,
        key: impl Copy + Fn(P::Element) -> K,
        limit: K,
    ) -> (K, Option<usize>) {
        vectorised(
            #[inline(always)]
            move || {
                let (mut best, mut best_block, mut start) = (K::default(), input, 0);
                for (n, block) in input.parts(BLOCK).enumerate() {
                    let mut max = K::default();
                    for p in block.elements() {
                        max = max.max(key(p));
                    }
                    if max > best {
                        (best, best_block, start) = (max, block, n * BLOCK);
                    }
                }
                if best <= limit {
                    return (best, None);
                }
                // Leaving the loop at the first match would keep it from being vectorised.
                let mut first = u32::MAX;
                for (i, p) in best_block.elements().enumerate() {
                    first = first.min(if key(p) == best { i as u32 } else { u32::MAX });
                }
                (best, start.checked_add(first as usize))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::highest;

    /// The scores have many ties, and the lengths end inside and between blocks.
    #[test]
    fn the_outsider_is_the_first_highest_above_the_limit() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in 1..400 {
            let scores: [u8; 400] = core::array::from_fn(|_| rng.u8(1..100));
            let scores = &scores[..len];
            let top = *scores.iter().max().unwrap();
            let first = scores.iter().position(|&score| score == top);
            for (limit, outsider) in [(top - 1, first), (top, None)] {
                let narrow = highest(scores, f32::from, limit.into());
                assert_eq!((narrow.score, narrow.outsider), (top.into(), outsider));
                let wide = highest(scores, f64::from, limit.into());
                assert_eq!((wide.score, wide.outsider), (top.into(), outsider));
            }
        }
    }
}
