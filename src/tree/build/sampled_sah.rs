//! A sampled SAH split: looking for a split of a range that is clearly better than its median.
//!
//! A sample of the range's boxes is sorted by each coordinate of their centres, and by their size.
//! Each position in each order is a candidate split. Its cost is the area of each half times the
//! number of boxes in it.

use core::ops::Range;

use num_traits::Float;

use super::entries::{Entry, Key, Workspace};
use crate::Aabb;
use crate::math::scalar::{eps, half, int, larger, sqrt};
use crate::tree::area::{area, clamped, union};
use crate::tree::link::Link;
use crate::tree::node::{WIDTH, empty_box};
use crate::util::index::At;
use crate::util::select::extent;

/// The most boxes in a sample.
const SAMPLE: usize = 24;

/// What a sample shows of a range.
#[derive(Clone, Copy)]
pub(super) struct SplitEstimate<T> {
    /// The area of the box around the range.
    pub area: T,
    /// The best split, if it pays, as a key and the greatest value of it in the first half.
    pub split_point: Option<(Key, T)>,
}

/// Estimates the best split of a range. `bounds` gives the box of an entry's shape, and no entry is
/// larger than `largest`.
#[inline(never)]
pub(super) fn estimate_split<T: Float>(
    space: &impl Workspace<T>,
    range: Range<usize>,
    bounds: &impl Fn(Link) -> Aabb<T>,
    largest: T,
) -> SplitEstimate<T> {
    let mut boxes = [empty_box(); SAMPLE];
    let count = range.len().min(SAMPLE);
    let span = range.len().max(SAMPLE);
    for (k, place) in boxes.iter_mut().enumerate().take(count) {
        let at = match k {
            0 if count < range.len() => outlier(space, range.clone(), largest),
            _ => range.start + span / SAMPLE * k + span % SAMPLE * k / SAMPLE,
        };
        *place = space.entry(at).map_or_else(empty_box, |entry| clamped(&bounds(entry.link)));
    }
    best_split(boxes.get(..count).unwrap_or(&[]))
}

/// The SAH estimate of a range of which these boxes are a sample.
#[inline(never)]
fn best_split<T: Float>(boxes: &[Aabb<T>]) -> SplitEstimate<T> {
    let bounds = boxes.iter().fold(empty_box(), |all, aabb| union(&all, aabb));
    let (mut best, mut least, mut at_median) = (None, T::infinity(), T::zero());
    let mut sorted = Sorted { keys: [T::zero(); SAMPLE], order: [0; SAMPLE] };
    let mut costs = [T::zero(); SAMPLE];
    for &key in &[Key::Axis(0), Key::Axis(1), Key::Axis(2), Key::Size] {
        sorted.sort(boxes, key);
        sorted.find_costs(boxes, &mut costs);
        if key == Key::Axis((bounds.max - bounds.min).largest_axis() as u8) {
            at_median = *costs.at(boxes.len() / 2);
        }
        for k in 1..boxes.len() {
            if *costs.at(k) < least && sorted.key(k - 1) < sorted.key(k) {
                best = Some((key, sorted.limit_before(k, boxes, key)));
                least = *costs.at(k);
            }
        }
    }

    // On an even scene, the best of a sample's splits is up to a tenth better than the median by
    // chance.
    let beats_median = least < at_median * int(17) / int(20);
    // Boxes that fill much of the range are met by many queries, so even a small gain pays. But a
    // range that fits in a leaf is not worth another node. The limit is a mean box of 1/250 of the
    // range's area. Long beams in a hall are above that, and the triangles of a mesh below.
    let unsplit = area(&bounds) * int(boxes.len() as u8);
    let own = boxes.iter().fold(T::zero(), |sum, aabb| sum + area(aabb));
    let is_crowded = own * int(250) > unsplit && boxes.len() > WIDTH;
    let pays = beats_median || is_crowded && least < unsplit * int(9) / int(10);
    SplitEstimate { area: area(&bounds), split_point: best.filter(|_| pays) }
}

/// The position of the largest entry, which a sample must not miss: one wall can spoil the box of
/// thousands of small shapes. If none can be a quarter as long as the range, any entry will do.
fn outlier<T: Float>(space: &impl Workspace<T>, range: Range<usize>, largest: T) -> usize {
    let (mut found, mut size) = (range.start, T::zero());
    if largest * int(4) > extent(space, range.start, range.end).max_abs() {
        for at in range {
            if let Some(entry) = space.entry(at).filter(|entry| entry.size > size) {
                found = at;
                size = entry.size;
            }
        }
    }
    found
}

/// The boxes of a sample in the order of one key. It is filled in place, to spare firmware's stack.
struct Sorted<T> {
    /// The key of each box.
    keys: [T; SAMPLE],
    /// The positions of the boxes, from the least key to the greatest.
    order: [u8; SAMPLE],
}

impl<T: Float> Sorted<T> {
    fn sort(&mut self, boxes: &[Aabb<T>], key: Key) {
        self.keys.fill(T::infinity());
        for (place, aabb) in self.keys.iter_mut().zip(boxes) {
            *place = Entry::new(Link::VACANT, aabb).key(key);
        }
        // A box's place is the number of keys below its own, plus that of its equals so far.
        // Counting has no branch to mispredict.
        let mut equals = [0_u8; SAMPLE];
        for (k, &value) in self.keys.iter().enumerate().take(boxes.len()) {
            let below =
                self.keys.iter().map(|&other| u32::from(other < value)).sum::<u32>() as usize;
            *self.order.at_mut(below + usize::from(*equals.at(below))) = k as u8;
            *equals.at_mut(below) += 1;
        }
    }

    /// The key at a place in the order.
    fn key(&self, place: usize) -> T {
        *self.keys.at(usize::from(*self.order.at(place)))
    }

    /// The box at a place in the order.
    fn box_at<'a>(&self, place: usize, boxes: &'a [Aabb<T>]) -> Option<&'a Aabb<T>> {
        boxes.get(usize::from(*self.order.get(place)?)).filter(|_| place < boxes.len())
    }

    /// The value of the key at which a split before this position divides the entries that were not
    /// sampled.
    ///
    /// That is the middle of the gap, unless one side has duplicates. A few other shapes among
    /// thousands of duplicates would each meet all of those before their true neighbours, so the
    /// split then keeps close to the duplicates.
    fn limit_before(&self, place: usize, boxes: &[Aabb<T>], key: Key) -> T {
        let (low, high) = (self.key(place - 1), self.key(place));
        let are_duplicates = |a: usize, b: usize| self.box_at(a, boxes) == self.box_at(b, boxes);
        // It takes three to show duplicates, since the outlier may be in the sample twice.
        if place > 2 && are_duplicates(place - 3, place - 1) {
            low
        } else if are_duplicates(place, place + 2) {
            larger(low, high - (high.abs() + (high - low)) * eps(2))
        } else if key == Key::Size {
            // Sizes differ by factors, so their middle is the geometric mean.
            sqrt(low * high)
        } else {
            (low + high) * half()
        }
    }

    /// Finds the cost of a split before each place in the order.
    fn find_costs(&self, boxes: &[Aabb<T>], costs: &mut [T; SAMPLE]) {
        let at = |place: usize| self.box_at(place, boxes);
        let (mut first, mut last) = (empty_box(), empty_box());
        costs.fill(T::zero());
        for count in 1..boxes.len() {
            let rest = boxes.len() - count;
            let (Some(from_front), Some(from_back)) = (at(count - 1), at(rest)) else { break };
            first = union(&first, from_front);
            last = union(&last, from_back);
            *costs.at_mut(count) = *costs.at(count) + area(&first) * int(count as u8);
            *costs.at_mut(rest) = *costs.at(rest) + area(&last) * int(count as u8);
        }
    }
}
