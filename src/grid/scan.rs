//! Testing one sphere against the part of a tier that is near it.
//!
//! That takes three steps. The bin map gives the *rows* of bins to look in. Each row is a *run* of consecutive
//! places, or two if it passes the table's end. Each run is then tested in *windows* of a vector's width.

use core::ops::Range;

use num_traits::Float;

use super::clumps::MAX_LOOSE;
use super::{Grid, Tier};
use crate::util::simd::{LANES, ones};
use crate::{Sphere, Vec3};

/// How many places a search for pairs tests at once.
const WINDOW: usize = 8;

/// The runs of places in up to nine rows. A row that passes the table's end is two runs.
struct Runs {
    list: [Range<usize>; 18],
    len: usize,
}

impl Runs {
    #[inline]
    fn new() -> Self {
        Self { list: [const { 0..0 }; 18], len: 0 }
    }

    /// Adds a run, unless it is empty.
    #[inline]
    fn push(&mut self, run: Range<usize>) {
        self.list[self.len] = run.clone();
        self.len += usize::from(!run.is_empty());
    }
}

impl<T: Float> Grid<T> {
    /// In a grid of equal spheres, reports the other place of each pair that is found from `place`.
    #[inline(always)]
    pub(crate) fn for_each_after(&self, place: usize, report: impl FnMut(usize)) {
        debug_assert_eq!(self.tiers.len(), 1);
        let (sphere, mut runs) = (self.columns.get(place), Runs::new());
        self.half_stencil(&self.tiers[0], place, sphere.center, |run| runs.push(run));
        self.test_runs(&runs, &sphere, report);
    }

    /// In a grid of equal spheres, reports each place that touches one more such sphere.
    #[inline(always)]
    pub(crate) fn for_each_touching(&self, sphere: &Sphere<T>, report: impl FnMut(usize)) {
        let mut runs = Runs::new();
        self.runs_near(&self.tiers[0], sphere.center, sphere.radius, |run| runs.push(run));
        self.test_runs(&runs, sphere, report);
    }

    /// Reports those places of `runs` that touch `sphere`, in a grid of equal spheres.
    ///
    /// There, a full bin has many pairs, so the trees over clumps would save little. What costs most is
    /// the mispredicted end of each window's hits, so the windows are wide.
    #[inline(always)]
    fn test_runs(&self, runs: &Runs, sphere: &Sphere<T>, mut report: impl FnMut(usize)) {
        for run in runs.list[..runs.len].iter().cloned() {
            self.test_all::<LANES>(run, sphere, &mut report);
        }
    }

    /// Gives `scan` each run of places in the half stencil of `place`, whose centre this is.
    #[inline(always)]
    pub(super) fn half_stencil(
        &self,
        tier: &Tier<T>,
        place: usize,
        center: Vec3<T>,
        mut scan: impl FnMut(Range<usize>),
    ) {
        let bucket = tier.bin_map.bucket(center);
        self.row(tier, bucket, 2, place + 1, &mut scan);
        for first in tier.bin_map.rows_after(bucket) {
            self.row(tier, first, 3, 0, &mut scan);
        }
    }

    /// Reports all the places of a tier that touch `sphere`, whose radius is at most `bound`.
    #[inline(always)]
    pub(super) fn near<const CLUMPS: bool>(
        &self,
        tier: &Tier<T>,
        sphere: &Sphere<T>,
        bound: T,
        report: &mut impl FnMut(usize),
    ) {
        self.runs_near(
            tier,
            sphere.center,
            bound,
            #[inline(always)]
            |run| self.scan::<CLUMPS>(run, sphere, report),
        );
    }

    /// Gives `scan` each run of a tier's places that a sphere of radius `bound` could touch.
    ///
    /// Unless the tier is scanned whole, `bound` must be at most its radius plus the periodic margin.
    #[inline(always)]
    fn runs_near(
        &self,
        tier: &Tier<T>,
        center: Vec3<T>,
        bound: T,
        mut scan: impl FnMut(Range<usize>),
    ) {
        if tier.is_scanned_whole {
            return scan(tier.places.clone());
        }
        let mut rows = [0; 9];
        let (row_count, row_len) = tier.bin_map.rows_near(center, bound + tier.radius, &mut rows);
        for &first in &rows[..row_count] {
            self.row(tier, first, row_len, 0, &mut scan);
        }
    }

    /// Gives `scan` a row: `len` buckets from `first`, going on from bucket 0 past the table's end.
    ///
    /// Places before `from` in the first bucket are skipped.
    #[inline(always)]
    fn row(
        &self,
        tier: &Tier<T>,
        first: usize,
        len: usize,
        from: usize,
        scan: &mut impl FnMut(Range<usize>),
    ) {
        let (buckets, end) = (tier.bin_map.buckets, first + len);
        let start = |bucket: usize| self.starts[tier.table + bucket] as usize;
        scan(start(first).max(from)..start(end.min(buckets)));
        if end > buckets {
            scan(start(0)..start(end - buckets));
        }
    }

    /// Reports those of `places` that touch `sphere`. With `CLUMPS`, it skips the far parts of clumps.
    #[inline(always)]
    pub(super) fn scan<const CLUMPS: bool>(
        &self,
        places: Range<usize>,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        let Range { mut start, end } = places;
        loop {
            let (run, next) = if CLUMPS && end - start > MAX_LOOSE {
                self.clumps.first_run(start..end, *sphere)
            } else {
                (start..end, end)
            };
            self.test_all::<WINDOW>(run, sphere, report);
            if next == end {
                return;
            }
            start = next;
        }
    }

    /// [`scan`](Self::scan), with no place skipped, in windows of `N` places.
    #[inline(always)]
    fn test_all<const N: usize>(
        &self,
        places: Range<usize>,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        // Testing a whole window, and masking the lanes past the end, is quicker than a short loop.
        let mut start = places.start;
        loop {
            #[cfg(test)]
            super::tests::count_test();
            let left = places.end - start;
            let touching = self.columns.mask(start, N, |other| sphere.intersects_sphere(other));
            for lane in ones(touching & ((1_u64 << left.min(N)) - 1) as u32) {
                report(start + lane);
            }
            if left <= N {
                return;
            }
            start += N;
        }
    }
}
