//! The one traversal, which serves every query.

use core::ops::ControlFlow;

use num_traits::Float;

use super::Root;
use super::node::{Node, Slot, VACANT, WIDTH};
use crate::math::index::At;
use crate::math::scalar::{at_most, is_f32};
use crate::math::simd::HAS_VECTORS;

/// The most levels in a tree, which sizes the walk's stack. A packed tree of 2³¹ shapes has 11.
pub(super) const MAX_LEVELS: usize = 12;

/// A test of a node's eight boxes, which says which lanes to visit, and in what order.
pub(super) trait Probe<T> {
    type Queue: Queue;

    fn test(&self, node: &Node<T>) -> Self::Queue;
}

/// The lanes of one node that are still to be visited.
pub(super) trait Queue: Sized {
    /// What is kept on the stack while a child is walked.
    type Saved: Copy + Default;

    fn save(self) -> Self::Saved;

    /// The queue as it was saved. `test` tests its node again.
    fn restore(saved: Self::Saved, test: impl Fn() -> Self) -> Self;

    /// Removes the next lane, unless there is none that ranks within `cutoff`.
    fn pop(&mut self, cutoff: Rank) -> Option<usize>;
}

/// Walks down from `root` depth first, and calls `visit` with the slot and the link of each lane that
/// `probe` lets through in the last level. Those are leaves, unless `root` is given fewer levels.
///
/// `enter_last` is told of each node of the last level before it is tested, in time to prefetch.
///
/// A visitor that has found something lowers the cutoff, and what ranks beyond that is skipped. A
/// probe may let a vacant lane through, whose link leads nowhere.
#[inline(always)]
pub(super) fn walk<T: Float, P: Probe<T>>(
    nodes: &[Node<T>],
    root: Root,
    probe: &P,
    mut cutoff: Rank,
    mut enter_last: impl FnMut(usize),
    mut visit: impl FnMut(Slot, usize, &mut Rank) -> ControlFlow<()>,
) {
    let mut at = root.link as usize;
    let Some(mut node) = nodes.get(at) else { return };
    if root.levels == 0 {
        _ = visit(Slot(VACANT), at, &mut cutoff);
        return;
    }
    let mut queue = probe.test(node);
    // The nodes above the current one, each with the lanes that it has left.
    let (mut above, mut depth) = ([(node, Default::default()); MAX_LEVELS - 1], 0);
    loop {
        if let Some(lane) = queue.pop(cutoff) {
            let link = *node.links.at(lane) as usize;
            if depth + 1 == root.levels {
                // Nothing is below the last level, so `at` has not changed since this node was entered.
                if visit(Slot::new(at, lane), link, &mut cutoff).is_break() {
                    return;
                }
            } else if let Some(child) = nodes.get(link) {
                if depth + 2 == root.levels {
                    enter_last(link);
                }
                *above.at_mut(depth) = (node, queue.save());
                (at, node, queue, depth) = (link, child, probe.test(child), depth + 1);
            }
        } else if depth > 0 {
            depth -= 1;
            let (parent, saved) = *above.at(depth);
            (node, queue) = (parent, Queue::restore(saved, || probe.test(parent)));
        } else {
            return;
        }
    }
}

/// Lanes in no useful order, as a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Unordered(pub u32);

impl Unordered {
    /// The lanes whose `measure` is at most `limit`.
    #[inline(always)]
    pub(super) fn within<T: Float>(limit: T, measure: impl Fn(usize) -> T) -> Self {
        // The bits start from 2, and are shifted back at the end. The compiler would simplify a
        // choice of 1 or 0, and lane 0 would then differ from the rest, which stops vectorisation.
        let mut passes = [0; WIDTH];
        for (lane, place) in passes.iter_mut().enumerate() {
            *place = if at_most(measure(lane), limit) { 2 << lane } else { 0 };
        }
        // The compiler vectorises eight lanes reliably only if it must store them side by side.
        let passes = if HAS_VECTORS { core::hint::black_box(passes) } else { passes };
        Self(passes.iter().fold(0, |all, bit| all | bit) >> 1)
    }
}

impl Queue for Unordered {
    type Saved = u32;

    #[inline(always)]
    fn save(self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn restore(saved: u32, _: impl Fn() -> Self) -> Self {
        Self(saved)
    }

    #[inline(always)]
    fn pop(&mut self, _: Rank) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % WIDTH);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

/// A distance or a time that is not negative, as an integer that sorts the same way but more coarsely.
///
/// It is the float's leading 32 bits, of which the lowest three are given over to a lane's number.
/// The least of eight ranks then takes a few vector instructions to find, and names its own lane.
#[derive(Clone, Copy)]
pub(super) struct Rank(u32);

impl Rank {
    /// The cutoff that skips nothing but misses.
    pub(super) const ANY: Self = Self(Self::MISS.0 - WIDTH as u32);

    /// The rank of a lane that is not to be visited. It is above that of infinity.
    pub(super) const MISS: Self = Self(u32::MAX >> 1);

    /// The highest rank that `value` can have in any lane.
    #[inline(always)]
    pub(super) fn of<T: Float>(value: T) -> Self {
        let bits = if is_f32::<T>() {
            value.abs().to_f32().map_or(0, f32::to_bits)
        } else {
            value.abs().to_f64().map_or(0, |x| (x.to_bits() >> 32) as u32)
        };
        Self(bits | (WIDTH as u32 - 1))
    }
}

/// Lanes in order of rank, nearest first.
#[derive(Clone, Copy)]
pub(super) struct Ordered {
    ranks: [u32; WIDTH],
    /// The ranks below this have been visited.
    next: u32,
}

impl Ordered {
    #[inline(always)]
    pub(super) fn new(rank: impl Fn(usize) -> Rank) -> Self {
        let mut ranks = [0; WIDTH];
        for (lane, place) in ranks.iter_mut().enumerate() {
            *place = rank(lane).0 - (WIDTH - 1 - lane) as u32;
        }
        Self { ranks, next: 0 }
    }
}

/// How many ranks are saved. Firmware works them out again instead, which saves 350 bytes of stack.
const SAVED_RANKS: usize = if cfg!(target_os = "none") { 0 } else { WIDTH };

impl Queue for Ordered {
    type Saved = ([u32; SAVED_RANKS], u32);

    #[inline(always)]
    fn save(self) -> Self::Saved {
        (core::array::from_fn(|lane| *self.ranks.at(lane)), self.next)
    }

    #[inline(always)]
    fn restore((ranks, next): Self::Saved, test: impl Fn() -> Self) -> Self {
        Self { ranks: ranks.first_chunk().map_or_else(|| test().ranks, |ranks| *ranks), next }
    }

    #[inline(always)]
    fn pop(&mut self, cutoff: Rank) -> Option<usize> {
        // Subtracting makes the visited ranks wrap round to above 2³¹, and so above any cutoff.
        let ahead =
            self.ranks.iter().fold(u32::MAX, |least, rank| least.min(rank.wrapping_sub(self.next)));
        let rank = self.next.saturating_add(ahead);
        self.next = rank.wrapping_add(1);
        (rank <= cutoff.0).then_some(rank as usize % WIDTH)
    }
}
