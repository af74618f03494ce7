//! Ordering shapes so that each run of 8, 64, 512 and so on is a compact group.
//!
//! This is the top-down build of a k-d tree: split the longest axis at the median, and repeat on each
//! half. Each split is at a multiple of a subtree's size, so every node but the last of its level
//! comes out full. The order affects only the speed of queries, never their answers.

use core::ops::Range;

use num_traits::Float;

use super::node::{Node, WIDTH};
use crate::Aabb;
use crate::math::index::At;
use crate::math::select::{Centers, split};

/// A shape, as the partition sees it.
#[derive(Clone, Copy)]
pub(super) struct Entry<T> {
    pub center: [T; 3],
    pub link: u32,
}

impl<T: Float> Entry<T> {
    #[inline(always)]
    pub(super) fn new(link: u32, aabb: &Aabb<T>) -> Self {
        // An unbounded shape may as well be anywhere.
        let center = aabb.center().map(|x| if x.is_finite() { x } else { T::zero() });
        Self { center: center.to_array(), link }
    }

    /// The entry that leaves hold at position `at`.
    #[inline(always)]
    fn read(leaves: &[Node<T>], at: usize) -> Option<Self> {
        let (node, lane) = (leaves.get(at / WIDTH)?, at % WIDTH);
        Some(Self { center: node.aabb(lane).min.to_array(), link: node.links[lane] })
    }

    /// Stores this entry in the leaves, at position `at`.
    #[inline(always)]
    pub(super) fn write(self, leaves: &mut [Node<T>], at: usize) {
        if let Some(Node { corners: [[x, y, z], _], links }) = leaves.get_mut(at / WIDTH) {
            let lane = at % WIDTH;
            ([x[lane], y[lane], z[lane]], links[lane]) = (self.center, self.link);
        }
    }
}

/// With an allocator the entries have an array of their own, which is faster to reorder.
impl<T: Float> Centers<T> for [Entry<T>] {
    #[inline(always)]
    fn center(&self, at: usize) -> Option<[T; 3]> {
        self.get(at).map(|entry| entry.center)
    }

    #[inline(always)]
    fn centers(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = [T; 3]> {
        self.get(range).unwrap_or(&[]).iter().map(|entry| entry.center)
    }

    #[inline(always)]
    fn exchange(&mut self, i: usize, j: usize) {
        if i < self.len() && j < self.len() {
            self.swap(i, j);
        }
    }
}

/// With no allocator the leaves hold the entries, each centre in place of a box's minimum.
impl<T: Float> Centers<T> for [Node<T>] {
    #[inline(always)]
    fn center(&self, at: usize) -> Option<[T; 3]> {
        Entry::read(self, at).map(|entry| entry.center)
    }

    #[inline(always)]
    fn exchange(&mut self, i: usize, j: usize) {
        if let (Some(first), Some(second)) = (Entry::read(self, i), Entry::read(self, j)) {
            second.write(self, i);
            first.write(self, j);
        }
    }
}

/// Orders the first `len` entries so that the shapes of each subtree are consecutive.
pub(super) fn partition<T: Float>(entries: &mut (impl Centers<T> + ?Sized), len: usize) {
    // The ranges that wait are consecutive, so only their ends are stacked. A subtree takes three
    // splits a level to reach, and each adds one.
    let (mut ends, mut waiting) = ([0; 3 * super::walk::MAX_LEVELS], 0);
    let (mut start, mut end) = (0, len);
    loop {
        if end - start > WIDTH {
            // A child of the smallest subtree that can hold the range has 2 to this power entries.
            // The first part gets half of the children, rounded up.
            let last = end - start - 1;
            let power = last.checked_ilog2().unwrap_or(0) / WIDTH.ilog2() * WIDTH.ilog2();
            let middle = start + (((last >> power) / 2 + 1) << power);
            split(entries, start, middle, end);
            (*ends.at_mut(waiting), waiting, end) = (end, waiting + 1, middle);
        } else if waiting > 0 {
            (start, end, waiting) = (end, *ends.at(waiting - 1), waiting - 1);
        } else {
            return;
        }
    }
}
