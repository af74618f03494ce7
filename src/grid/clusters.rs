//! Trees of bounding spheres over the buckets that hold many spheres.
//!
//! Large spheres can lie in a dense cluster within one cell. Each small sphere nearby, or each
//! sphere of another list, would test the whole cluster even if it touched none of it. So a
//! cluster's slots are put in the order of a k-d tree, and each half, quarter and so on gets a
//! bounding sphere. A search skips any part whose bound it does not touch.

use alloc::vec::Vec;
use core::ops::Range;

use num_traits::Float;

use crate::math::rounding::{padded, root_up};
use crate::math::scalar::{half, larger, smaller};
use crate::util::columns::Columns;
use crate::util::select::{Centers, split};
use crate::{Sphere, Vec3};

/// A bucket with more spheres than this is a dense cluster.
pub(super) const MAX_SCANNED: usize = 64;

/// The most spheres in a part that is not split.
const LEAF: usize = 32;

/// A sphere that touches a sphere of a part, by the plain predicate, must touch its bound by that
/// predicate too. Each test errs by up to 4u of the two radii, so both radii are raised by this
/// many epsilons, which also covers their own rounding.
const PADDING: u8 = 8;

/// The parts of every dense cluster in a grid, in order of first slot. A part comes just before its
/// halves.
#[derive(Clone, Debug)]
pub(super) struct Clusters<T> {
    parts: Vec<Part<T>>,
    /// Working space for `add`: the parts that it has yet to bound.
    waiting: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
struct Part<T> {
    slots: Range<usize>,
    bound: Sphere<T>,
}

impl<T: Float> Clusters<T> {
    pub(super) const fn new() -> Self {
        Self { parts: Vec::new(), waiting: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.parts.clear();
    }

    /// Orders and bounds the spheres at `slots`, which must come after those of every other dense
    /// cluster.
    pub(super) fn add(&mut self, slots: Range<usize>, mut spheres: Occupants<'_, T>) {
        debug_assert!(self.parts.last().is_none_or(|last| last.slots.end <= slots.start));
        self.waiting.push(slots);
        while let Some(slots) = self.waiting.pop() {
            let (Range { start, end }, leaves) = (slots.clone(), slots.len().div_ceil(LEAF));
            self.parts.push(Part { bound: spheres.bound(slots.clone()), slots });
            if leaves > 1 {
                let middle = start + leaves / 2 * LEAF;
                split(&mut spheres, start, middle, end);
                self.waiting.extend([middle..end, start..middle]);
            }
        }
    }

    /// The first span of `slots` that `sphere` may touch, and the slot at which to go on after it.
    /// The slots must not end within a dense cluster.
    #[cold]
    #[inline(never)]
    pub(super) fn first_span(
        &self,
        slots: Range<usize>,
        sphere: Sphere<T>,
    ) -> (Range<usize>, usize) {
        let grown = Sphere::new(sphere.center, padded(sphere.radius, PADDING));
        let Range { mut start, end } = slots;
        let mut at = self.parts.partition_point(|part| part.slots.start < start);
        while let Some(part) = self.parts.get(at).filter(|part| part.slots.start < end) {
            #[cfg(test)]
            super::tests::count_test();
            if grown.intersects_sphere(&part.bound) {
                at += 1;
            } else if part.slots.start > start {
                return (start..part.slots.start, part.slots.end);
            } else {
                // A binary tree with n leaves has 2n - 1 parts.
                start = part.slots.end;
                at += 2 * part.slots.len().div_ceil(LEAF) - 1;
            }
        }
        (start..end, end)
    }
}

/// A grid's spheres and their indices, which must be reordered together.
pub(super) struct Occupants<'a, T> {
    pub columns: &'a mut Columns<T>,
    pub indices: &'a mut [u32],
}

impl<T: Float> Occupants<'_, T> {
    /// A padded bound on the spheres at `slots`, about the middle of their centres' box.
    fn bound(&self, slots: Range<usize>) -> Sphere<T> {
        let spheres = slots.map(|slot| self.columns.get(slot));
        let (mut low, mut high) = (Vec3::splat(T::infinity()), Vec3::splat(T::neg_infinity()));
        for Sphere { center, .. } in spheres.clone() {
            low = low.zip(center, smaller);
            high = high.zip(center, larger);
        }
        let middle = low * half::<T>() + high * half::<T>();
        let far_side = |s: Sphere<T>| root_up(middle.distance_squared(s.center)) + s.radius;
        Sphere::new(middle, padded(spheres.map(far_side).fold(T::zero(), larger), PADDING))
    }
}

impl<T: Float> Centers<T> for Occupants<'_, T> {
    #[inline(always)]
    fn center(&self, at: usize) -> Option<[T; 3]> {
        Some(self.columns.get(at).center.into())
    }

    #[inline(always)]
    fn exchange(&mut self, i: usize, j: usize) {
        let (first, second) = (self.columns.get(i), self.columns.get(j));
        self.columns.set(i, second);
        self.columns.set(j, first);
        self.indices.swap(i, j);
    }
}
