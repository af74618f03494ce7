//! Partitioning a range of entries into up to eight parts, one for each lane of a node.
//!
//! There are two ways. A median partition splits the longest axis at about the median, as a k-d
//! tree does, and gives each part as many entries as a full subtree holds. It is quick, wastes no
//! lane, and is as good as any where the shapes are alike and evenly spread. An SAH partition also
//! splits wherever [`estimate_split`] finds a lower cost: between clusters, or between walls and
//! the props beside them.

use core::ops::Range;

use num_traits::Float;

use super::entries::{Key, Workspace};
use super::sampled_sah::{SplitEstimate, estimate_split};
use crate::Aabb;
use crate::math::scalar::half;
use crate::tree::link::Link;
use crate::tree::node::WIDTH;
use crate::util::index::At;
use crate::util::select::{extent, split};

/// A range that is longer than this is always given an SAH estimate, which then adds only about 3%
/// to the build.
const LONG_RANGE: usize = 4096;

/// Consecutive parts of a range.
pub(super) struct Partition {
    start: usize,
    ends: [usize; WIDTH],
    len: usize,
}

impl Partition {
    pub(super) fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.len).map(|k| self.part(k))
    }

    fn part(&self, k: usize) -> Range<usize> {
        (if k == 0 { self.start } else { *self.ends.at(k - 1) })..*self.ends.at(k)
    }
}

/// The number of levels in a median-split tree of `count` shapes.
pub(in crate::tree) fn median_levels(count: usize) -> usize {
    (count.saturating_sub(1).checked_ilog2().unwrap_or(0) / WIDTH.ilog2()) as usize + 1
}

/// The number of entries that a median partition puts in each part but the last, as a power of two.
///
/// That is what a full subtree holds. But a range that is only a little longer than one would leave
/// the node with two lanes. It takes all eight with the next smaller size, and the last gets what
/// is left. That is done below 13 of the smaller parts, so that the last of the eight has under six
/// of them.
fn part_power(count: usize) -> u32 {
    let power = (median_levels(count) as u32 - 1) * WIDTH.ilog2();
    let smaller = power.saturating_sub(WIDTH.ilog2());
    if smaller > 0 && count >> smaller < 13 { smaller } else { power }
}

/// Partitions a range by medians. Its parts need no more nodes than `nodes_for` allows the range.
pub(super) fn by_median<T: Float>(space: &mut impl Workspace<T>, range: Range<usize>) -> Partition {
    let power = part_power(range.len());
    let len = (((range.len() - 1) >> power) + 1).min(WIDTH);
    let start_of = |part: usize| if part < len { range.start + (part << power) } else { range.end };
    // Split the parts into halves, then quarters, then eighths.
    const SPLITS: [[u8; 3]; WIDTH - 1] =
        [[0, 4, 8], [0, 2, 4], [4, 6, 8], [0, 1, 2], [2, 3, 4], [4, 5, 6], [6, 7, 8]];
    for eighths in &SPLITS {
        let [first, middle, last] =
            eighths.map(|eighth| (usize::from(eighth) * len).div_ceil(WIDTH));
        if first < middle && middle < last {
            split(space, start_of(first), start_of(middle), start_of(last));
        }
    }
    Partition { start: range.start, ends: core::array::from_fn(|part| start_of(part + 1)), len }
}

/// Whether a range is worth an SAH estimate: it is long, or it has a shape that is over half as
/// long as itself. No entry is larger than `largest`.
pub(super) fn may_be_uneven<T: Float>(
    space: &impl Workspace<T>,
    range: Range<usize>,
    largest: T,
) -> bool {
    if range.len() > LONG_RANGE {
        return true;
    }
    let limit = extent(space, range.start, range.end).max_abs() * half();
    let mut entries = range.filter_map(|at| space.entry(at));
    T::zero() < limit && limit < largest && entries.any(|entry| limit < entry.size)
}

/// Partitions a range by splitting the part with the most area, again and again, until the node is
/// full or no part needs it. A part needs it if the SAH found a good split, or if it is longer than
/// a part of a median partition.
pub(super) fn by_sah<T: Float>(
    space: &mut impl Workspace<T>,
    range: Range<usize>,
    bounds: &impl Fn(Link) -> Aabb<T>,
    largest: T,
) -> Partition {
    let power = part_power(range.len());
    let mut estimates = [estimate_split(space, range.clone(), bounds, largest); WIDTH];
    let mut partition = Partition { start: range.start, ends: [range.end; WIDTH], len: 1 };
    while partition.len < WIDTH {
        let needs_split = |&k: &usize| {
            estimates.at(k).split_point.is_some() || partition.part(k).len() > 1 << power
        };
        let larger =
            |a: usize, b: usize| if estimates.at(b).area > estimates.at(a).area { b } else { a };
        let Some(k) = (0..partition.len).filter(needs_split).reduce(larger) else { break };

        let part = partition.part(k);
        let middle = if let Some((key, limit)) = estimates.at_mut(k).split_point.take() {
            partition_at(space, part.clone(), key, limit)
        } else {
            let middle = part.start + ((((part.len() - 1) >> power) / 2 + 1) << power);
            split(space, part.start, middle, part.end);
            middle
        };
        // Rounding can put the limit of a split on one of the two keys that it should part.
        if middle == part.start || middle == part.end {
            continue;
        }
        insert(&mut partition.ends, k, middle);
        partition.len += 1;
        if partition.len < WIDTH {
            let [first, second]: [SplitEstimate<T>; 2] = [part.start..middle, middle..part.end]
                .map(|half| estimate_split(space, half, bounds, largest));
            *estimates.at_mut(k) = second;
            insert(&mut estimates, k, first);
        }
    }
    partition
}

/// Moves the entries whose `key` is at most `limit` to the front of a range, and returns where they
/// end.
fn partition_at<T: Float>(
    space: &mut impl Workspace<T>,
    range: Range<usize>,
    key: Key,
    limit: T,
) -> usize {
    let mut middle = range.start;
    for at in range {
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
