//! Sorting spheres into tiers by size, and each tier into its buckets.

use alloc::vec::Vec;

use num_traits::Float;

use super::bin_map::{BinMap, VARIANTS};
use super::clumps::{MAX_LOOSE, Occupants};
use super::{Grid, Member, Tier};
use crate::Sphere;
use crate::math::scalar::{half, max};
use crate::periodic::Tiling;
use crate::util::select::partition;
use crate::util::simd::{LANES, mask, vectorised};

/// A tier is too crowded if its average sphere shares a bucket with more than this many others.
const MAX_CROWD: u64 = 3;

/// A tier with no more spheres than this is scanned whole, which is quicker than using its bins.
const FEW: usize = 32;

impl<T: Float> Grid<T> {
    /// Replaces the contents with `spheres`, which must be valid.
    pub(crate) fn fill(&mut self, spheres: &[Sphere<T>], tiling: Option<&Tiling<T>>) {
        self.sort(spheres, tiling, |members, bin_map| hash(members, bin_map, spheres, tiling));
        self.copy(spheres, tiling);
        self.find_clumps();
    }

    /// [`fill`](Self::fill), with the hashing and the copying on rayon's threads.
    #[cfg(feature = "rayon")]
    pub(crate) fn par_fill(&mut self, spheres: &[Sphere<T>], tiling: Option<&Tiling<T>>)
    where
        T: Send + Sync,
    {
        use rayon::prelude::*;

        self.sort(spheres, tiling, |members, bin_map| {
            members.par_chunks_mut(4096).for_each(|share| hash(share, bin_map, spheres, tiling));
        });
        self.columns.par_set(spheres.len(), |place| {
            Tiling::wrapped(tiling, &spheres[self.indices[place] as usize])
        });
        self.find_clumps();
    }

    /// Replaces the contents with one tier that has no bins, and is one clump. A sphere of any size
    /// can search it, but its own pairs cannot be found.
    pub(crate) fn fill_as_one_clump(&mut self, spheres: &[Sphere<T>], tiling: Option<&Tiling<T>>) {
        self.reset(spheres.len());
        self.indices.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
        self.copy(spheres, tiling);
        let (radius, places) =
            (spheres.iter().map(|s| s.radius).fold(T::zero(), max), 0..spheres.len());
        self.clumps.add(
            places.clone(),
            Occupants { columns: &mut self.columns, indices: &mut self.indices },
        );
        let bin_map = BinMap::new(radius, 0, 0);
        self.tiers.push(Tier {
            radius,
            bin_map,
            places,
            table: 0,
            is_scanned_whole: true,
            has_clumps: false,
        });
    }

    /// Forgets the contents, and makes this many places.
    fn reset(&mut self, len: usize) {
        self.tiers.clear();
        self.starts.clear();
        self.clumps.clear();
        grow_exactly(&mut self.indices, len);
        // The columns are longer than the input, so that a window of tests can start at any place.
        self.columns.reserve_for(len + LANES);
        self.columns.resize(len + LANES);
    }

    /// Makes the tiers, and gives each sphere a place.
    fn sort(
        &mut self,
        spheres: &[Sphere<T>],
        tiling: Option<&Tiling<T>>,
        hash: impl Fn(&mut [Member], &BinMap),
    ) {
        debug_assert!(spheres.iter().all(Sphere::is_valid));
        let margin = tiling.map_or(T::zero(), Tiling::margin);
        let radius = |member: &Member| spheres[member.index as usize].radius;
        self.reset(spheres.len());
        self.members.clear();
        self.members.reserve_exact(spheres.len());
        self.members.extend((0..spheres.len() as u32).map(|index| Member { index, bucket: 0 }));

        // The members before `done` are in tiers already.
        let mut done = 0;
        while done < spheres.len() {
            let rest = &mut self.members[done..];
            let largest = rest.iter().map(radius).fold(T::zero(), max);
            let is_large = |member: &Member| radius(member) >= largest * half();
            let table = self.starts.len();
            // Hashes some members into a new table. It stops early if they are beyond `max_crowd`.
            let mut try_tier = |members: &mut [Member], variant: usize, max_crowd: u64| {
                let bin_map = BinMap::new(largest + largest + margin, members.len(), variant);
                self.starts.truncate(table);
                grow_exactly(&mut self.starts, table + bin_map.buckets + 1);
                let counts = &mut self.starts[table..];
                let sharing =
                    count_buckets(members, counts, max_crowd, |batch| hash(batch, &bin_map));
                Trial { bin_map, len: members.len(), sharing }
            };
            // Try one tier for all remaining spheres. If its buckets are too full, give the spheres
            // with at least half of the largest radius a tier of their own, however crowded.
            let all = (!rest.iter().all(is_large)).then(|| try_tier(rest, 0, MAX_CROWD));
            let Trial { bin_map, len, .. } =
                all.filter(|all| !all.is_crowded()).unwrap_or_else(|| {
                    let len = move_to_front(rest, is_large);
                    without_resonance(|variant| try_tier(&mut rest[..len], variant, u64::MAX))
                });

            let fullest =
                counting_sort(&mut rest[..len], &mut self.starts[table..], done, &mut self.indices);
            self.tiers.push(Tier {
                radius: largest,
                bin_map,
                places: done..done + len,
                table,
                is_scanned_whole: len <= FEW,
                has_clumps: fullest > MAX_LOOSE,
            });
            done += len;
        }
    }

    /// Copies each sphere to its place.
    fn copy(&mut self, spheres: &[Sphere<T>], tiling: Option<&Tiling<T>>) {
        for (place, &index) in self.indices.iter().enumerate() {
            self.columns.set(place, Tiling::wrapped(tiling, &spheres[index as usize]));
        }
    }

    /// Makes a clump of each bucket that is too full to scan.
    fn find_clumps(&mut self) {
        for tier in self.tiers.iter().filter(|tier| tier.has_clumps) {
            for bounds in self.starts[tier.table..=tier.table + tier.bin_map.buckets].windows(2) {
                let places = bounds[0] as usize..bounds[1] as usize;
                if places.len() > MAX_LOOSE {
                    self.clumps.add(
                        places,
                        Occupants { columns: &mut self.columns, indices: &mut self.indices },
                    );
                }
            }
        }
    }
}

/// How some members spread over a bin map's buckets.
struct Trial {
    bin_map: BinMap,
    /// The number of members.
    len: usize,
    /// The number of pairs of them that share a bucket.
    sharing: u64,
}

impl Trial {
    fn is_crowded(&self) -> bool {
        self.sharing > MAX_CROWD * self.len as u64 / 2
    }
}

/// Tries variants of a bin map until one is not crowded, or two in a row are about equally so. Then
/// the spheres do share bins, and not only buckets. Returns the last trial, whose table is in place.
fn without_resonance(mut try_variant: impl FnMut(usize) -> Trial) -> Trial {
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

/// Gives each member its bucket.
fn hash<T: Float>(
    members: &mut [Member],
    bin_map: &BinMap,
    spheres: &[Sphere<T>],
    tiling: Option<&Tiling<T>>,
) {
    let bin_map = *bin_map;
    vectorised(
        #[inline(always)]
        || {
            for Member { index, bucket } in members {
                *bucket = bin_map.bucket(Tiling::wrapped(tiling, &spheres[*index as usize]).center)
                    as u32;
            }
        },
    );
}

/// Hashes the members, counts those in each bucket, and returns how many pairs share a bucket.
///
/// Stops as soon as the average member is sure to share its bucket with more
/// than `max_crowd` others.
fn count_buckets(
    members: &mut [Member],
    counts: &mut [u32],
    max_crowd: u64,
    hash: impl Fn(&mut [Member]),
) -> u64 {
    let max_pairs = max_crowd.saturating_mul(members.len() as u64) / 2;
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

/// Writes the members' indices to the places from `first_place` on, in order of bucket.
///
/// `table` comes with each bucket's count, and leaves with its first place. The members' buckets
/// are overwritten. Returns the greatest count.
#[inline]
fn counting_sort(
    members: &mut [Member],
    table: &mut [u32],
    first_place: usize,
    indices: &mut [u32],
) -> usize {
    let (mut end, mut fullest) = (first_place as u32, 0);
    for entry in table.iter_mut() {
        fullest = fullest.max(*entry);
        end += *entry;
        *entry = end;
    }
    // Each entry is now its bucket's end, and filling the bucket backwards brings it to the start.
    // The table and `indices` are both reached at random. With a loop for each, no cache miss has to
    // wait for another, so the first loop overwrites each member's bucket with its place.
    for Member { bucket, .. } in members.iter_mut().rev() {
        table[*bucket as usize] -= 1;
        *bucket = table[*bucket as usize];
    }
    for &Member { index, bucket: place } in &*members {
        indices[place as usize] = index;
    }
    fullest as usize
}

/// Moves the members that pass `test` to the front, and returns how many there are.
fn move_to_front(members: &mut [Member], test: impl Fn(&Member) -> bool) -> usize {
    let passing = |members: &[Member], first, count| mask(count, |k| test(&members[first + k]));
    partition(members, 0..members.len(), passing, <[Member]>::swap)
}

/// `resize` with zeros, without the spare capacity that could double the memory.
fn grow_exactly(numbers: &mut Vec<u32>, len: usize) {
    numbers.reserve_exact(len.saturating_sub(numbers.len()));
    numbers.resize(len, 0);
}
