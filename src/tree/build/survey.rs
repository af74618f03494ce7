//! Looking for a cut of a run of entries that is clearly better than one at the median.
//!
//! A sample of the run's boxes is sorted by each coordinate of their centres, and by their size. Each
//! place in each order is a *cut*. It costs the area of each half times the number of boxes in it.

use core::ops::Range;

use num_traits::Float;

use super::entries::{Entry, Key, Workspace};
use crate::Aabb;
use crate::math::scalar::{eps, half, int, larger, sqrt};
use crate::tree::area::{area, clamped, joined};
use crate::tree::link::Link;
use crate::tree::node::{WIDTH, nothing};
use crate::util::index::At;
use crate::util::select::extent;

/// The most boxes in a sample.
const SAMPLE: usize = 24;

/// What a sample shows of a run.
#[derive(Clone, Copy)]
pub(super) struct Survey<T> {
    /// The area of the box around the run.
    pub area: T,
    /// The best cut, if it pays, as a key and the greatest value of it in the first half.
    pub cut: Option<(Key, T)>,
}

/// Surveys a run. `bounds` gives the box of an entry's shape, and no entry is larger than `largest`.
#[inline(never)]
pub(super) fn survey<T: Float>(
    space: &impl Workspace<T>,
    run: Range<usize>,
    bounds: &impl Fn(Link) -> Aabb<T>,
    largest: T,
) -> Survey<T> {
    let mut boxes = [nothing(); SAMPLE];
    let count = run.len().min(SAMPLE);
    let span = run.len().max(SAMPLE);
    for (k, place) in boxes.iter_mut().enumerate().take(count) {
        let at = match k {
            0 if count < run.len() => outlier(space, run.clone(), largest),
            _ => run.start + span / SAMPLE * k + span % SAMPLE * k / SAMPLE,
        };
        *place = space.entry(at).map_or_else(nothing, |entry| clamped(&bounds(entry.link)));
    }
    judge(boxes.get(..count).unwrap_or(&[]))
}

/// The survey of a run of which these boxes are a sample.
#[inline(never)]
fn judge<T: Float>(boxes: &[Aabb<T>]) -> Survey<T> {
    let hull = boxes.iter().fold(nothing(), |all, aabb| joined(&all, aabb));
    let (mut best, mut least, mut at_median) = (None, T::infinity(), T::zero());
    let mut sorted = Sorted { keys: [T::zero(); SAMPLE], order: [0; SAMPLE] };
    let mut costs = [T::zero(); SAMPLE];
    for &key in &[Key::Axis(0), Key::Axis(1), Key::Axis(2), Key::Size] {
        sorted.sort(boxes, key);
        sorted.find_costs(boxes, &mut costs);
        if key == Key::Axis((hull.max - hull.min).largest_axis() as u8) {
            at_median = *costs.at(boxes.len() / 2);
        }
        for k in 1..boxes.len() {
            if *costs.at(k) < least && sorted.key(k - 1) < sorted.key(k) {
                best = Some((key, sorted.limit_before(k, boxes, key)));
                least = *costs.at(k);
            }
        }
    }

    // On an even scene, the best of a sample's cuts is up to a tenth better than the median by chance.
    let beats_median = least < at_median * int(17) / int(20);
    // Boxes that are large for their hull are met by many queries, so even a small gain pays. But a
    // run that fits in a leaf is not worth another node. The limit is a mean box of 1/250 of the hull's
    // area, which long beams in a hall are above, and the triangles of a mesh below.
    let uncut = area(&hull) * int(boxes.len() as u8);
    let own = boxes.iter().fold(T::zero(), |sum, aabb| sum + area(aabb));
    let is_crowded = own * int(250) > uncut && boxes.len() > WIDTH;
    let pays = beats_median || is_crowded && least < uncut * int(9) / int(10);
    Survey { area: area(&hull), cut: best.filter(|_| pays) }
}

/// The position of the largest entry, which a sample must not miss: one wall can spoil the box of
/// thousands of small shapes. If none can be a quarter as long as the run, any entry will do.
fn outlier<T: Float>(space: &impl Workspace<T>, run: Range<usize>, largest: T) -> usize {
    let (mut found, mut size) = (run.start, T::zero());
    if largest * int(4) > extent(space, run.start, run.end).max_abs() {
        for at in run {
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
        // A box's place is the number of keys below its own, plus that of its equals so far. Counting
        // has no branch to mispredict.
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

    /// Where a cut before a place parts the entries that were not sampled.
    ///
    /// That is the middle of the gap, unless one side has twins. A few other shapes among thousands of twins
    /// would each meet all of those before their true neighbours, so the cut then keeps close to the twins.
    fn limit_before(&self, place: usize, boxes: &[Aabb<T>], key: Key) -> T {
        let (low, high) = (self.key(place - 1), self.key(place));
        let are_twins = |a: usize, b: usize| self.box_at(a, boxes) == self.box_at(b, boxes);
        // It takes three to show twins, since the outlier may be in the sample twice.
        if place > 2 && are_twins(place - 3, place - 1) {
            low
        } else if are_twins(place, place + 2) {
            larger(low, high - (high.abs() + (high - low)) * eps(2))
        } else if key == Key::Size {
            // Sizes differ by factors, so their middle is the geometric mean.
            sqrt(low * high)
        } else {
            (low + high) * half()
        }
    }

    /// Finds the cost of a cut before each place in the order.
    fn find_costs(&self, boxes: &[Aabb<T>], costs: &mut [T; SAMPLE]) {
        let at = |place: usize| self.box_at(place, boxes);
        let (mut first, mut last) = (nothing(), nothing());
        costs.fill(T::zero());
        for count in 1..boxes.len() {
            let rest = boxes.len() - count;
            let (Some(from_front), Some(from_back)) = (at(count - 1), at(rest)) else { break };
            first = joined(&first, from_front);
            last = joined(&last, from_back);
            *costs.at_mut(count) = *costs.at(count) + area(&first) * int(count as u8);
            *costs.at_mut(rest) = *costs.at(rest) + area(&last) * int(count as u8);
        }
    }
}
