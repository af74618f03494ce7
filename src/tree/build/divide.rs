//! Dividing a run of entries into *parts*, one for each lane of a node.
//!
//! There are two ways. A *packed* division cuts the longest axis at about the median, as a k-d tree
//! does, and gives each part as many entries as a full subtree holds. It is quick, wastes no lane, and
//! is as good as any where the shapes are alike and evenly spread. A division *by area* also cuts
//! wherever a [`survey`] finds better: between clusters, or between walls and the props beside them.

use core::ops::Range;

use num_traits::Float;

use super::entries::{Key, Workspace};
use super::survey::{Survey, survey};
use crate::Aabb;
use crate::math::scalar::half;
use crate::tree::link::Link;
use crate::tree::node::WIDTH;
use crate::util::index::At;
use crate::util::select::{extent, split};

/// A run that is longer than this is always surveyed, which then adds only about 3% to the build.
const LONG_RUN: usize = 4096;

/// Consecutive parts of a run.
pub(super) struct Division {
    start: usize,
    ends: [usize; WIDTH],
    len: usize,
}

impl Division {
    pub(super) fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.len).map(|k| self.part(k))
    }

    fn part(&self, k: usize) -> Range<usize> {
        (if k == 0 { self.start } else { *self.ends.at(k - 1) })..*self.ends.at(k)
    }
}

/// The number of levels in a packed tree of `count` shapes.
pub(in crate::tree) fn packed_levels(count: usize) -> usize {
    (count.saturating_sub(1).checked_ilog2().unwrap_or(0) / WIDTH.ilog2()) as usize + 1
}

/// The number of entries that a packed division puts in each part but the last, as a power of two.
///
/// That is what a full subtree holds. But a run that is only a little longer than one would leave the
/// node with two lanes. It takes all eight with the next smaller size, and the last gets what is left.
/// That is done below 13 of the smaller parts, so that the last of the eight has under six of them.
fn part_power(count: usize) -> u32 {
    let power = (packed_levels(count) as u32 - 1) * WIDTH.ilog2();
    let smaller = power.saturating_sub(WIDTH.ilog2());
    if smaller > 0 && count >> smaller < 13 { smaller } else { power }
}

/// Divides a run by medians. Its parts need no more nodes than `nodes_for` allows the run.
pub(super) fn packed<T: Float>(space: &mut impl Workspace<T>, run: Range<usize>) -> Division {
    let power = part_power(run.len());
    let len = (((run.len() - 1) >> power) + 1).min(WIDTH);
    let start_of = |part: usize| if part < len { run.start + (part << power) } else { run.end };
    // Cut the parts into halves, then quarters, then eighths.
    const CUTS: [[u8; 3]; WIDTH - 1] =
        [[0, 4, 8], [0, 2, 4], [4, 6, 8], [0, 1, 2], [2, 3, 4], [4, 5, 6], [6, 7, 8]];
    for eighths in &CUTS {
        let [first, middle, last] =
            eighths.map(|eighth| (usize::from(eighth) * len).div_ceil(WIDTH));
        if first < middle && middle < last {
            split(space, start_of(first), start_of(middle), start_of(last));
        }
    }
    Division { start: run.start, ends: core::array::from_fn(|part| start_of(part + 1)), len }
}

/// Whether a run is worth surveying: it is long, or it has a shape that is over half as long as itself.
/// No entry is larger than `largest`.
pub(super) fn may_be_uneven<T: Float>(
    space: &impl Workspace<T>,
    run: Range<usize>,
    largest: T,
) -> bool {
    if run.len() > LONG_RUN {
        return true;
    }
    let limit = extent(space, run.start, run.end).max_abs() * half();
    let mut entries = run.filter_map(|at| space.entry(at));
    T::zero() < limit && limit < largest && entries.any(|entry| limit < entry.size)
}

/// Divides a run by cutting its part of most area, again and again, until the node is full or no part
/// needs cutting. A part needs it if its survey found a cut, or if it is longer than a packed part.
pub(super) fn by_area<T: Float>(
    space: &mut impl Workspace<T>,
    run: Range<usize>,
    bounds: &impl Fn(Link) -> Aabb<T>,
    largest: T,
) -> Division {
    let power = part_power(run.len());
    let mut surveys = [survey(space, run.clone(), bounds, largest); WIDTH];
    let mut division = Division { start: run.start, ends: [run.end; WIDTH], len: 1 };
    while division.len < WIDTH {
        let needs_cut =
            |&k: &usize| surveys.at(k).cut.is_some() || division.part(k).len() > 1 << power;
        let larger =
            |a: usize, b: usize| if surveys.at(b).area > surveys.at(a).area { b } else { a };
        let Some(k) = (0..division.len).filter(needs_cut).reduce(larger) else { break };

        let part = division.part(k);
        let middle = if let Some((key, limit)) = surveys.at_mut(k).cut.take() {
            cut_at(space, part.clone(), key, limit)
        } else {
            let middle = part.start + ((((part.len() - 1) >> power) / 2 + 1) << power);
            split(space, part.start, middle, part.end);
            middle
        };
        // Rounding can put the limit of a cut on one of the two keys that it should part.
        if middle == part.start || middle == part.end {
            continue;
        }
        insert(&mut division.ends, k, middle);
        division.len += 1;
        if division.len < WIDTH {
            let [first, second]: [Survey<T>; 2] = [part.start..middle, middle..part.end]
                .map(|half| survey(space, half, bounds, largest));
            *surveys.at_mut(k) = second;
            insert(&mut surveys, k, first);
        }
    }
    division
}

/// Moves the entries whose `key` is at most `limit` to the front of a run, and returns where they end.
fn cut_at<T: Float>(space: &mut impl Workspace<T>, run: Range<usize>, key: Key, limit: T) -> usize {
    let mut middle = run.start;
    for at in run {
        // Exchanging every entry costs less than a branch that cannot be predicted.
        let is_first = space.entry(at).is_some_and(|entry| entry.key(key) <= limit);
        space.exchange(middle, at);
        middle += usize::from(is_first);
    }
    middle
}

/// Puts a value at position `k`, and moves the later ones up. The last is lost.
fn insert<V: Copy>(values: &mut [V; WIDTH], k: usize, value: V) {
    for later in (k + 1..WIDTH).rev() {
        *values.at_mut(later) = *values.at(later - 1);
    }
    *values.at_mut(k) = value;
}
