//! The pass that bounds spend their time in: finding the item farthest from a centre.

use num_traits::Float;

use super::input::Input;
use super::item::Item;
use crate::math::bits::greatest;
use crate::math::limits::max_length;
use crate::math::scalar::below;
use crate::util::simd::{HAS_VECTORS, vectorised};
use crate::{Error, Sphere, Vec3};

/// How many scores vector code reduces to one maximum.
const BLOCK: usize = 128;

/// For fewer elements than this, the plain loop is quicker.
const MIN_VECTOR_LENGTH: usize = 16;

/// What a pass over the input finds.
#[derive(Clone, Copy)]
pub(super) struct Far<T> {
    /// The highest [score](Item::score) from the centre.
    pub score: T,
    /// The index of the first element with that score, unless the score is within the limit.
    pub violator: Option<usize>,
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
    is_in_range::<T, I>(far.score).then_some(far)
}

/// Whether a score is neither NaN nor that of a distance beyond [`max_length`].
#[inline(always)]
pub(super) fn is_in_range<T: Float, I: Item<T>>(score: T) -> bool {
    score <= I::score_at(max_length())
}

/// The block of the input that has the highest score so far. Only that one is read again for an
/// index.
pub(super) struct BestBlock<T, P> {
    score: T,
    block: P,
    /// The index of its first element.
    start: usize,
}

impl<T: Float, P: Input> BestBlock<T, P> {
    #[inline(always)]
    pub(super) fn new(input: P) -> Self {
        Self { score: T::zero(), block: input, start: 0 }
    }

    /// Reads the block that begins at index `start`, and returns its highest score.
    #[inline(always)]
    pub(super) fn read(&mut self, start: usize, block: P, score: impl Fn(P::Element) -> T) -> T {
        let top = greatest(block.elements().map(score));
        if top > self.score || top.is_nan() {
            *self = Self { score: top, block, start };
        }
        top
    }

    /// What the blocks that were read show. `score` must be as it was for them.
    #[inline(always)]
    pub(super) fn far(&self, score: impl Fn(P::Element) -> T, limit: T) -> Far<T> {
        if !below(limit, self.score) {
            return Far { score: self.score, violator: None };
        }
        // Leaving the loop at the first match would keep it from being vectorised.
        let mut first = u32::MAX;
        for (index, element) in self.block.elements().enumerate() {
            first = first.min(if score(element) == self.score { index as u32 } else { u32::MAX });
        }
        Far { score: self.score, violator: Some(self.start + first as usize) }
    }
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
    if HAS_VECTORS && input.len() >= MIN_VECTOR_LENGTH {
        highest_by_blocks(input, score, limit)
    } else {
        highest_in_turn(input, score, limit)
    }
}

/// The same for one block, in code that is [vectorised] already. The score is not checked.
#[inline(always)]
pub(super) fn farthest_of_few<T: Float, P: Input>(
    input: P,
    score: impl Copy + Fn(P::Element) -> T,
    limit: T,
) -> Far<T> {
    if !HAS_VECTORS {
        return highest_in_turn(input, score, limit);
    }
    let mut best = BestBlock::new(input);
    best.read(0, input, score);
    best.far(score, limit)
}

#[inline(always)]
fn highest_in_turn<T: Float, P: Input>(
    input: P,
    score: impl Fn(P::Element) -> T,
    limit: T,
) -> Far<T> {
    let mut best = (0, T::zero());
    for (index, element) in input.elements().enumerate() {
        let score = score(element);
        if score > best.1 || score.is_nan() {
            best = (index, score);
        }
    }
    Far { score: best.1, violator: (best.1 > limit).then_some(best.0) }
}

/// The same answer from vector instructions.
fn highest_by_blocks<T: Float, P: Input>(
    input: P,
    score: impl Copy + Fn(P::Element) -> T,
    limit: T,
) -> Far<T> {
    vectorised(
        #[inline(always)]
        move || {
            let mut best = BestBlock::new(input);
            for (n, block) in input.parts(BLOCK).enumerate() {
                best.read(n * BLOCK, block, score);
            }
            best.far(score, limit)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::highest;

    /// The scores have many ties, and the lengths end inside and between blocks.
    #[test]
    fn the_violator_is_the_first_highest_above_the_limit() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in 1..400 {
            let scores: [u8; 400] = core::array::from_fn(|_| rng.u8(1..100));
            let scores = &scores[..len];
            let top = *scores.iter().max().unwrap();
            let first = scores.iter().position(|&score| score == top);
            for (limit, violator) in [(top - 1, first), (top, None)] {
                let narrow = highest(scores, f32::from, limit.into());
                assert_eq!((narrow.score, narrow.violator), (top.into(), violator));
                let wide = highest(scores, f64::from, limit.into());
                assert_eq!((wide.score, wide.violator), (top.into(), violator));
            }
        }
    }
}
