//! Spheres sorted into levels by size, and each level into the buckets of its own lattice.

use alloc::vec::Vec;
use core::ops::Range;

use num_traits::Float;

use super::PeriodicBox;
use super::lattice::Lattice;
use super::search::margin;
use crate::Sphere;
use crate::batch::columns::Columns;
use crate::scalar::{half, max};
use crate::simd::vectorised;

/// How many spheres a search tests at once. The columns run on by this much.
pub(super) const WINDOW: usize = 8;

/// A level is split when its average sphere shares a bucket with more than this many.
const MAX_CROWD: u64 = 3;

/// An index in the input, and the bucket that it was last given, or at the end its place.
type Member = (u32, u32);

/// Spheres of like size, or of any sizes that are sparse enough to share cells.
#[derive(Clone, Debug)]
pub(super) struct Level<T> {
    /// The largest radius. Every radius in a later level is less than all in this one.
    pub radius: T,
    pub lattice: Lattice,
    /// The places of its spheres.
    pub places: Range<usize>,
    /// Where its part of `starts` begins.
    pub table: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Grid<T> {
    pub levels: Vec<Level<T>>,
    /// The sphere at each place.
    pub columns: Columns<T>,
    /// The index in the input of the sphere at each place.
    pub indices: Vec<u32>,
    /// For each level, the first place of each bucket, and then the end of the last.
    pub starts: Vec<u32>,
    /// Every sphere, with those that are in no level yet at the end.
    pending: Vec<Member>,
}

impl<T: Float> Grid<T> {
    pub(super) const fn new() -> Self {
        Self {
            levels: Vec::new(),
            columns: Columns::new(),
            indices: Vec::new(),
            starts: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// Takes in valid spheres.
    pub(super) fn fill(&mut self, spheres: &[Sphere<T>], cell: Option<&PeriodicBox<T>>) {
        self.sort(spheres, cell, |members, lattice| label(members, lattice, spheres, cell));
        for (at, &index) in self.indices.iter().enumerate() {
            self.columns.set(at, placed(spheres, index, cell));
        }
    }

    /// The same, with all but the counting on rayon's threads.
    #[cfg(feature = "rayon")]
    pub(super) fn par_fill(&mut self, spheres: &[Sphere<T>], cell: Option<&PeriodicBox<T>>)
    where
        T: Send + Sync,
    {
        use rayon::prelude::*;

        self.sort(spheres, cell, |members, lattice| {
            members.par_chunks_mut(4096).for_each(|share| label(share, lattice, spheres, cell));
        });
        self.columns.par_set(spheres.len(), |at| placed(spheres, self.indices[at], cell));
    }

    /// Gives each sphere a place, and makes room in the columns.
    fn sort(
        &mut self,
        spheres: &[Sphere<T>],
        cell: Option<&PeriodicBox<T>>,
        label: impl Fn(&mut [Member], &Lattice),
    ) {
        let margin = margin(cell);
        let radius = |&(index, _): &Member| spheres[index as usize].radius;
        self.levels.clear();
        self.starts.clear();
        self.pending.clear();
        self.pending.reserve_exact(spheres.len());
        self.pending.extend((0..spheres.len() as u32).map(|index| (index, 0)));
        grow_exactly(&mut self.indices, spheres.len());

        let mut done = 0;
        while done < spheres.len() {
            let rest = &mut self.pending[done..];
            let largest = rest.iter().map(radius).fold(T::zero(), max);
            let is_large = |entry: &Member| radius(entry) >= largest * half();
            let table = self.starts.len();
            let mut count = |members: &mut [Member], max_crowd: u64| {
                let lattice = Lattice::new(largest + largest + margin, members.len());
                self.starts.truncate(table);
                grow_exactly(&mut self.starts, table + lattice.size + 1);
                let counts = &mut self.starts[table..];
                (lattice, count_buckets(members, counts, max_crowd, |batch| label(batch, &lattice)))
            };
            // Take all that is left unless that is crowded, and then the large ones come what may.
            let all = if rest.iter().all(is_large) { None } else { Some(count(rest, MAX_CROWD)) };
            let (lattice, len) = if let Some((lattice, true)) = all {
                (lattice, rest.len())
            } else {
                let len = partition(rest, is_large);
                (count(&mut rest[..len], u64::MAX).0, len)
            };

            // A counting sort. Filling each bucket from its end leaves its start in the table.
            let starts = &mut self.starts[table..];
            let mut end = done as u32;
            for start in starts.iter_mut() {
                end += *start;
                *start = end;
            }
            // In two loops, no cache miss waits for another.
            for (_, slot) in rest[..len].iter_mut().rev() {
                starts[*slot as usize] -= 1;
                *slot = starts[*slot as usize];
            }
            for &(index, place) in &rest[..len] {
                self.indices[place as usize] = index;
            }
            self.levels.push(Level { radius: largest, lattice, places: done..done + len, table });
            done += len;
        }

        self.columns.reserve_for(spheres.len() + WINDOW);
        self.columns.resize(spheres.len() + WINDOW);
    }
}

/// A sphere of the input, wrapped into the box if there is one.
#[inline(always)]
fn placed<T: Float>(spheres: &[Sphere<T>], index: u32, cell: Option<&PeriodicBox<T>>) -> Sphere<T> {
    let Sphere { center, radius } = spheres[index as usize];
    Sphere::new(cell.map_or(center, |cell| cell.wrapped(center)), radius)
}

/// Gives each member its bucket.
fn label<T: Float>(
    members: &mut [Member],
    lattice: &Lattice,
    spheres: &[Sphere<T>],
    cell: Option<&PeriodicBox<T>>,
) {
    let lattice = *lattice;
    vectorised(
        #[inline(always)]
        || {
            for (index, bucket) in members {
                *bucket = lattice.bucket(placed(spheres, *index, cell).center) as u32;
            }
        },
    );
}

/// Labels the members and counts each bucket. Gives up once more than `max_crowd` others share
/// the average member's bucket.
fn count_buckets(
    members: &mut [Member],
    counts: &mut [u32],
    max_crowd: u64,
    label: impl Fn(&mut [Member]),
) -> bool {
    let limit = max_crowd.saturating_mul(members.len() as u64) / 2;
    let mut sharing = 0;
    // In quarters, so that a crowd is seen before all the work is done.
    for batch in members.chunks_mut(members.len() / 4 + 1) {
        label(batch);
        for &mut (_, bucket) in batch {
            sharing += u64::from(counts[bucket as usize]);
            counts[bucket as usize] += 1;
        }
        if sharing > limit {
            return false;
        }
    }
    true
}

/// Moves the items that pass `test` to the front, and returns how many there are.
fn partition<I>(items: &mut [I], test: impl Fn(&I) -> bool) -> usize {
    let mut passed = 0;
    for at in 0..items.len() {
        if test(&items[at]) {
            items.swap(passed, at);
            passed += 1;
        }
    }
    passed
}

/// `resize` with zeros, without the spare capacity that could double the memory.
fn grow_exactly(numbers: &mut Vec<u32>, len: usize) {
    numbers.reserve_exact(len.saturating_sub(numbers.len()));
    numbers.resize(len, 0);
}
