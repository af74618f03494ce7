//! Trees of bounding spheres over the buckets that hold many spheres.
//!
//! Large spheres can lie in a *clump* within one bin. Each small sphere nearby, or each sphere of
//! another list, would test the whole clump even if it touched none of it. So a clump's places are put
//! in the order of a k-d tree, and each half, quarter and so on gets a bounding sphere. A search skips
//! any part whose bound it does not touch.

use alloc::vec::Vec;
use core::ops::Range;

use num_traits::Float;

use crate::math::rounding::{padded, root_up};
use crate::math::scalar::{half, larger, smaller};
use crate::util::columns::Columns;
use crate::util::select::{Centers, split};
use crate::{Sphere, Vec3};

/// A bucket with more spheres than this is a clump.
pub(super) const MAX_LOOSE: usize = 64;

/// The most spheres in a part that is not split.
const LEAF: usize = 32;

/// A sphere that touches a member of a part, by the plain predicate, must touch its bound by that
/// predicate too. Each test errs by up to 4u of the two radii, so both radii are raised by this many
/// epsilons, which also covers their own rounding.
const PADDING: u8 = 8;

/// The parts of every clump in a grid, in order of first place. A part comes just before its halves.
#[derive(Clone, Debug)]
pub(super) struct Clumps<T> {
    parts: Vec<Part<T>>,
    /// Working space for `add`: the parts that it has yet to bound.
    waiting: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
struct Part<T> {
    places: Range<usize>,
    bound: Sphere<T>,
}

impl<T: Float> Clumps<T> {
    pub(super) const fn new() -> Self {
        Self { parts: Vec::new(), waiting: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.parts.clear();
    }

    /// Orders and bounds the spheres at `places`, which must come after those of every other clump.
    pub(super) fn add(&mut self, places: Range<usize>, mut spheres: Occupants<'_, T>) {
        debug_assert!(self.parts.last().is_none_or(|last| last.places.end <= places.start));
        self.waiting.push(places);
        while let Some(places) = self.waiting.pop() {
            let (Range { start, end }, leaves) = (places.clone(), places.len().div_ceil(LEAF));
            self.parts.push(Part { bound: spheres.bound(places.clone()), places });
            if leaves > 1 {
                let middle = start + leaves / 2 * LEAF;
                split(&mut spheres, start, middle, end);
                self.waiting.extend([middle..end, start..middle]);
            }
        }
    }

    /// The first run of `places` that `sphere` may touch, and the place at which to go on after it.
    /// The places must not end within a clump.
    #[cold]
    #[inline(never)]
    pub(super) fn first_run(
        &self,
        places: Range<usize>,
        sphere: Sphere<T>,
    ) -> (Range<usize>, usize) {
        let grown = Sphere::new(sphere.center, padded(sphere.radius, PADDING));
        let Range { mut start, end } = places;
        let mut at = self.parts.partition_point(|part| part.places.start < start);
        while let Some(part) = self.parts.get(at).filter(|part| part.places.start < end) {
            #[cfg(test)]
            super::tests::count_test();
            if grown.intersects_sphere(&part.bound) {
                at += 1;
            } else if part.places.start > start {
                return (start..part.places.start, part.places.end);
            } else {
                // A binary tree with n leaves has 2n - 1 parts.
                start = part.places.end;
                at += 2 * part.places.len().div_ceil(LEAF) - 1;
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
    /// A padded bound on the spheres at `places`, about the middle of their centres' box.
    fn bound(&self, places: Range<usize>) -> Sphere<T> {
        let spheres = places.map(|place| self.columns.get(place));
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
