//! Sorting spheres into levels by size, and each level into its buckets.

use alloc::vec::Vec;

use num_traits::Float;

use super::cell_hash::{CellHash, VARIANTS};
use super::clusters::{MAX_SCANNED, Occupants};
use super::{Grid, Level, Member};
use crate::Sphere;
use crate::math::scalar::{half, max};
use crate::periodic::Tiling;
use crate::util::select::partition;
use crate::util::simd::{LANES, mask, vectorised};

/// A level is too crowded if its average sphere shares a bucket with more than this many others.
const MAX_COLLISIONS: u64 = 3;

/// A level with no more spheres than this is scanned whole, which is quicker than using its cells.
const FEW: usize = 32;

impl<T: Float> Grid<T> {
    /// Replaces the contents with `spheres`, which must be valid.
    pub(crate) fn fill(&mut self, spheres: &[Sphere<T>], tiling: Option<&Tiling<T>>) {
        self.sort(spheres, tiling, |members, cell_hash| hash(members, cell_hash, spheres, tiling));
        self.copy(spheres, tiling);
        self.find_clusters();
    }

    /// [`fill`](Self::fill), with the hashing and the copying on rayon's threads.
    #[cfg(feature = "rayon")]
    pub(crate) fn par_fill(&mut self, spheres: &[Sphere<T>], tiling: Option<&Tiling<T>>)
    where
        T: Send + Sync,
    {
        use rayon::prelude::*;

        self.sort(spheres, tiling, |members, cell_hash| {
            members.par_chunks_mut(4096).for_each(|share| hash(share, cell_hash, spheres, tiling));
        });
        self.columns.par_set(spheres.len(), |slot| {
            Tiling::wrapped(tiling, &spheres[self.indices[slot] as usize])
        });
        self.find_clusters();
    }

    /// Replaces the contents with one level that has no cells, but only a tree of bounding spheres.
    /// A sphere of any size can search it, but its own pairs cannot be found.
    pub(crate) fn fill_as_one_cluster(
        &mut self,
        spheres: &[Sphere<T>],
        tiling: Option<&Tiling<T>>,
    ) {
        self.reset(spheres.len());
        self.indices.iter_mut().zip(0..).for_each(|(slot, index)| *slot = index);
        self.copy(spheres, tiling);
        let (radius, slots) =
            (spheres.iter().map(|s| s.radius).fold(T::zero(), max), 0..spheres.len());
        self.clusters.add(
            slots.clone(),
            Occupants { columns: &mut self.columns, indices: &mut self.indices },
        );
        let cell_hash = CellHash::new(radius, 0, 0);
        self.levels.push(Level {
            radius,
            cell_hash,
            slots,
            table: 0,
            is_scanned_whole: true,
            has_clusters: false,
        });
    }

    /// Forgets the contents, and makes this many slots.
    fn reset(&mut self, len: usize) {
        self.levels.clear();
        self.starts.clear();
        self.clusters.clear();
        grow_exactly(&mut self.indices, len);
        // The columns are longer than the input, so that a block of tests can start at any slot.
        self.columns.reserve_for(len + LANES);
        self.columns.resize(len + LANES);
    }

    /// Makes the levels, and gives each sphere a slot.
    fn sort(
        &mut self,
        spheres: &[Sphere<T>],
        tiling: Option<&Tiling<T>>,
        hash: impl Fn(&mut [Member], &CellHash),
    ) {
        debug_assert!(spheres.iter().all(Sphere::is_valid));
        let margin = tiling.map_or(T::zero(), Tiling::margin);
        let radius = |member: &Member| spheres[member.index as usize].radius;
        self.reset(spheres.len());
        self.members.clear();
        self.members.reserve_exact(spheres.len());
        self.members.extend((0..spheres.len() as u32).map(|index| Member { index, bucket: 0 }));

        // The spheres before `done` are in levels already.
        let mut done = 0;
        while done < spheres.len() {
            let rest = &mut self.members[done..];
            let largest = rest.iter().map(radius).fold(T::zero(), max);
            let is_large = |member: &Member| radius(member) >= largest * half();
            let table = self.starts.len();
            // Hashes some spheres into a new table. It stops early if they are beyond
            // `max_collisions`.
            let mut try_level = |members: &mut [Member], variant: usize, max_collisions: u64| {
                let cell_hash = CellHash::new(largest + largest + margin, members.len(), variant);
                self.starts.truncate(table);
                grow_exactly(&mut self.starts, table + cell_hash.buckets + 1);
                let counts = &mut self.starts[table..];
                let sharing =
                    count_buckets(members, counts, max_collisions, |batch| hash(batch, &cell_hash));
                Trial { cell_hash, len: members.len(), sharing }
            };
            // Try one level for all remaining spheres. If its buckets are too full, give the
            // spheres with at least half of the largest radius a level of their own, however
            // crowded.
            let all = (!rest.iter().all(is_large)).then(|| try_level(rest, 0, MAX_COLLISIONS));
            let Trial { cell_hash, len, .. } =
                all.filter(|all| !all.is_crowded()).unwrap_or_else(|| {
                    let len = move_to_front(rest, is_large);
                    without_aliasing(|variant| try_level(&mut rest[..len], variant, u64::MAX))
                });

            let fullest =
                counting_sort(&mut rest[..len], &mut self.starts[table..], done, &mut self.indices);
            self.levels.push(Level {
                radius: largest,
                cell_hash,
                slots: done..done + len,
                table,
                is_scanned_whole: len <= FEW,
                has_clusters: fullest > MAX_SCANNED,
            });
            done += len;
        }
    }

    /// Copies each sphere to its slot.
    fn copy(&mut self, spheres: &[Sphere<T>], tiling: Option<&Tiling<T>>) {
        for (slot, &index) in self.indices.iter().enumerate() {
            self.columns.set(slot, Tiling::wrapped(tiling, &spheres[index as usize]));
        }
    }

    /// Makes a dense cluster of each bucket that is too full to scan.
    fn find_clusters(&mut self) {
        debug_assert!(
            self.levels.is_sorted_by(|a, b| a.slots.end == b.slots.start && a.radius > b.radius),
            "the levels are consecutive, and go from large radii to small"
        );
        for level in self.levels.iter().filter(|level| level.has_clusters) {
            for bounds in
                self.starts[level.table..=level.table + level.cell_hash.buckets].windows(2)
            {
                let slots = bounds[0] as usize..bounds[1] as usize;
                if slots.len() > MAX_SCANNED {
                    self.clusters.add(
                        slots,
                        Occupants { columns: &mut self.columns, indices: &mut self.indices },
                    );
                }
            }
        }
    }
}

/// How some spheres spread over a cell hash's buckets.
struct Trial {
    cell_hash: CellHash,
    /// The number of spheres.
    len: usize,
    /// The number of pairs of them that share a bucket.
    sharing: u64,
}

impl Trial {
    fn is_crowded(&self) -> bool {
        self.sharing > MAX_COLLISIONS * self.len as u64 / 2
    }
}

/// Tries variants of a cell hash until one is not crowded, or two in a row are about equally so.
/// Then the spheres do share cells, and not only buckets. Returns the last trial, whose table is in
/// place.
fn without_aliasing(mut try_variant: impl FnMut(usize) -> Trial) -> Trial {
    let mut trial = try_variant(0);
    for variant in 1..VARIANTS {
        if !trial.is_crowded() {
            break;
        }
        let before = core::mem::replace(&mut trial, try_variant(variant)).sharing;
        if before.abs_diff(trial.sharing) < before / 8 {
            break;
        }
    }
    trial
}

/// Gives each sphere its bucket.
fn hash<T: Float>(
    members: &mut [Member],
    cell_hash: &CellHash,
    spheres: &[Sphere<T>],
    tiling: Option<&Tiling<T>>,
) {
    let cell_hash = *cell_hash;
    vectorised(
        #[inline(always)]
        || {
            for Member { index, bucket } in members {
                *bucket = cell_hash
                    .bucket(Tiling::wrapped(tiling, &spheres[*index as usize]).center)
                    as u32;
            }
        },
    );
}

/// Hashes the spheres, counts those in each bucket, and returns how many pairs share a bucket.
///
/// Stops as soon as the average sphere is sure to share its bucket with more than `max_collisions`
/// others.
fn count_buckets(
    members: &mut [Member],
    counts: &mut [u32],
    max_collisions: u64,
    hash: impl Fn(&mut [Member]),
) -> u64 {
    let max_pairs = max_collisions.saturating_mul(members.len() as u64) / 2;
    let mut pairs_in_one_bucket = 0;
    // Work in quarters, so that a crowded attempt is abandoned early.
    for batch in members.chunks_mut(members.len() / 4 + 1) {
        hash(batch);
        for member in batch {
            let count = &mut counts[member.bucket as usize];
            pairs_in_one_bucket += u64::from(*count);
            *count += 1;
        }
        if pairs_in_one_bucket > max_pairs {
            break;
        }
    }
    pairs_in_one_bucket
}

/// Writes the spheres' indices to the slots from `first_slot` on, in order of bucket.
///
/// `table` comes with each bucket's count, and leaves with its first slot. The spheres' buckets are
/// overwritten. Returns the greatest count.
#[inline]
fn counting_sort(
    members: &mut [Member],
    table: &mut [u32],
    first_slot: usize,
    indices: &mut [u32],
) -> usize {
    let (mut end, mut fullest) = (first_slot as u32, 0);
    for entry in table.iter_mut() {
        fullest = fullest.max(*entry);
        end += *entry;
        *entry = end;
    }
    // Each entry is now its bucket's end, and filling the bucket backwards brings it to the start.
    // The table and `indices` are both reached at random. With a loop for each, no cache miss has
    // to wait for another, so the first loop overwrites each sphere's bucket with its slot.
    for Member { bucket, .. } in members.iter_mut().rev() {
        table[*bucket as usize] -= 1;
        *bucket = table[*bucket as usize];
    }
    for &Member { index, bucket: slot } in &*members {
        indices[slot as usize] = index;
    }
    fullest as usize
}

/// Moves the spheres that pass `test` to the front, and returns how many there are.
fn move_to_front(members: &mut [Member], test: impl Fn(&Member) -> bool) -> usize {
    let passing = |members: &[Member], first, count| mask(count, |k| test(&members[first + k]));
    partition(members, 0..members.len(), passing, <[Member]>::swap)
}

/// `resize` with zeros, without the spare capacity that could double the memory.
fn grow_exactly(numbers: &mut Vec<u32>, len: usize) {
    numbers.reserve_exact(len.saturating_sub(numbers.len()));
    numbers.resize(len, 0);
}
