//! The step that builds a k-d tree: splitting a run of entries in two along its longest axis.

use core::ops::Range;

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{larger, smaller};
use crate::util::index::At;
use crate::util::simd::{HAS_VECTORS, LANES, mask, ones, vectorised};

/// A selection stops after this many rounds, and leaves a rough split. That bounds the time on
/// input that defeats the pivots, where an average selection of a billion takes 45.
const MAX_ROUNDS: usize = 96;

/// A sequence of entries that each have a centre. Positions are always in range.
pub(crate) trait Centers<T> {
    fn center(&self, at: usize) -> Option<[T; 3]>;

    /// The `count` centres from `first`, numbered from zero. A slice can check its bounds once for
    /// all.
    #[inline(always)]
    fn block(&self, first: usize, _count: usize) -> impl Fn(usize) -> Option<[T; 3]> {
        move |k| self.center(first + k)
    }

    fn exchange(&mut self, i: usize, j: usize);
}

/// Reorders the entries from `start` to `end`, so that those before `middle` come first along the
/// axis on which they spread most.
#[inline]
pub(crate) fn split<T: Float>(
    entries: &mut (impl Centers<T> + ?Sized),
    start: usize,
    middle: usize,
    end: usize,
) {
    debug_assert!(start <= middle && middle <= end);
    // With a copy of the loop for each axis, a key is one load.
    vectorised(
        #[inline(always)]
        || match extent(entries, start, end).largest_axis() {
            0 => select(entries, start, middle, end, |[x, _, _]| x),
            1 => select(entries, start, middle, end, |[_, y, _]| y),
            _ => select(entries, start, middle, end, |[_, _, z]| z),
        },
    )
}

/// Hoare's quickselect.
#[inline(always)]
fn select<T: Float>(
    entries: &mut (impl Centers<T> + ?Sized),
    mut start: usize,
    middle: usize,
    mut end: usize,
    key: impl Copy + Fn([T; 3]) -> T,
) {
    for _ in 0..MAX_ROUNDS {
        if start == middle || end == middle {
            return;
        }
        let pivot = pivot_for(entries, key, start, middle, end);
        let mut cut = move_forward(entries, start..end, key, |key| key < pivot);
        if cut == start {
            // The pivot is the least key. Setting its equals aside keeps many of them from being
            // slow.
            cut = move_forward(entries, start..end, key, |key| key <= pivot).min(middle);
        }
        if cut <= middle { start = cut } else { end = cut }
    }
}

/// The least, the median or the greatest of three keys, according to where `middle` is in the
/// range.
///
/// After the first round it is near one end. A pivot from that end then discards most of the range.
#[inline(always)]
fn pivot_for<T: Float>(
    entries: &(impl Centers<T> + ?Sized),
    key: impl Fn([T; 3]) -> T,
    start: usize,
    middle: usize,
    end: usize,
) -> T {
    let (key, quarter) =
        (|at: usize| entries.center(at).map_or(T::zero(), &key), (end - start) / 4);
    let (a, b, c) = (key(start + quarter), key(start + 2 * quarter), key(end - 1 - quarter));
    let (low, high) = (smaller(a, b), larger(a, b));
    let sorted = [smaller(low, c), larger(low, smaller(high, c)), larger(high, c)];
    *sorted.at(usize::from(middle - start > quarter) + usize::from(end - middle <= quarter))
}

/// Moves the entries whose keys pass `test` to the front of the range, and returns where they end.
#[inline(always)]
fn move_forward<T: Float, E: Centers<T> + ?Sized>(
    entries: &mut E,
    range: Range<usize>,
    key: impl Fn([T; 3]) -> T,
    test: impl Fn(T) -> bool,
) -> usize {
    partition(
        entries,
        range,
        #[inline(always)]
        |entries, first, count| {
            let center = entries.block(first, count);
            mask(count, |k| center(k).is_some_and(|center| test(key(center))))
        },
        E::exchange,
    )
}

/// Moves the entries that pass a test to the front of the range, and returns where they end.
/// `passing` is given a block's first position and its length, and returns the [`mask`] of those
/// that pass.
///
/// This is Lomuto's partition. It tests a block at a time, so that no test waits for an exchange,
/// and no branch depends on one test.
#[inline(always)]
pub(crate) fn partition<E: ?Sized>(
    entries: &mut E,
    Range { start, end }: Range<usize>,
    passing: impl Fn(&E, usize, usize) -> u32,
    exchange: impl Fn(&mut E, usize, usize),
) -> usize {
    let mut cut = start;
    for first in (start..end).step_by(LANES) {
        // A whole block has a length that the compiler knows, so its tests are vectorised.
        let passing = if HAS_VECTORS && first + LANES <= end {
            passing(entries, first, LANES)
        } else {
            passing(entries, first, LANES.min(end - first))
        };
        for k in ones(passing) {
            exchange(entries, cut, first + k);
            cut += 1;
        }
    }
    cut
}

/// About how far the centres from `start` to `end` spread along each axis.
#[inline(always)]
pub(crate) fn extent<T: Float>(
    entries: &(impl Centers<T> + ?Sized),
    start: usize,
    end: usize,
) -> Vec3<T> {
    let (mut low, mut high) = (Vec3::splat(T::infinity()), Vec3::splat(T::neg_infinity()));
    // An even sample of a long range shows its extent well enough. An odd stride avoids patterns.
    let stride = ((end - start) / 32) | 1;
    for center in (start..end).step_by(stride).filter_map(|at| entries.center(at).map(Vec3::from)) {
        low = center.zip(low, smaller);
        high = center.zip(high, larger);
    }
    high - low
}
