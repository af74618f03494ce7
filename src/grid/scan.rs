//! Testing one sphere against the part of a level that is near it.
//!
//! That takes three steps. The cell hash gives the *rows* of cells to look in. Each row is a *span*
//! of consecutive slots, or two if it passes the table's end. Each span is then tested in *blocks*
//! of a vector's width.

use core::ops::Range;

use num_traits::Float;

use super::clusters::MAX_SCANNED;
use super::{Grid, Level};
use crate::util::simd::{LANES, ones};
use crate::{Sphere, Vec3};

/// How many slots a search for pairs tests at once.
const BLOCK: usize = 8;

/// The spans of slots in up to nine rows. A row that passes the table's end is two spans.
struct Spans {
    list: [Range<usize>; 18],
    len: usize,
}

impl Spans {
    #[inline]
    fn new() -> Self {
        Self { list: [const { 0..0 }; 18], len: 0 }
    }

    /// Adds a span, unless it is empty.
    #[inline]
    fn push(&mut self, span: Range<usize>) {
        self.list[self.len] = span.clone();
        self.len += usize::from(!span.is_empty());
    }
}

impl<T: Float> Grid<T> {
    /// In a grid of equal spheres, reports the other slot of each pair that is found from `slot`.
    #[inline(always)]
    pub(crate) fn for_each_after(&self, slot: usize, report: impl FnMut(usize)) {
        debug_assert_eq!(self.levels.len(), 1);
        let (sphere, mut spans) = (self.columns.get(slot), Spans::new());
        self.half_stencil(&self.levels[0], slot, sphere.center, |span| spans.push(span));
        self.test_spans(&spans, &sphere, report);
    }

    /// In a grid of equal spheres, reports each slot that touches one more such sphere.
    #[inline(always)]
    pub(crate) fn for_each_touching(&self, sphere: &Sphere<T>, report: impl FnMut(usize)) {
        let mut spans = Spans::new();
        self.spans_near(&self.levels[0], sphere.center, sphere.radius, |span| spans.push(span));
        self.test_spans(&spans, sphere, report);
    }

    /// Reports those slots of `spans` that touch `sphere`, in a grid of equal spheres.
    ///
    /// There, a full cell has many pairs, so the trees over dense clusters would save little. What
    /// costs most is the mispredicted end of each block's hits, so the blocks are wide.
    #[inline(always)]
    fn test_spans(&self, spans: &Spans, sphere: &Sphere<T>, mut report: impl FnMut(usize)) {
        for span in spans.list[..spans.len].iter().cloned() {
            self.test_all::<LANES>(span, sphere, &mut report);
        }
    }

    /// Gives `scan` each span of slots in the half stencil of `slot`, whose centre this is.
    #[inline(always)]
    pub(super) fn half_stencil(
        &self,
        level: &Level<T>,
        slot: usize,
        center: Vec3<T>,
        mut scan: impl FnMut(Range<usize>),
    ) {
        let bucket = level.cell_hash.bucket(center);
        self.row(level, bucket, 2, slot + 1, &mut scan);
        for first in level.cell_hash.rows_after(bucket) {
            self.row(level, first, 3, 0, &mut scan);
        }
    }

    /// Reports all the slots of a level that touch `sphere`, whose radius is at most `bound`.
    #[inline(always)]
    pub(super) fn near<const CLUSTERS: bool>(
        &self,
        level: &Level<T>,
        sphere: &Sphere<T>,
        bound: T,
        report: &mut impl FnMut(usize),
    ) {
        self.spans_near(
            level,
            sphere.center,
            bound,
            #[inline(always)]
            |span| self.scan::<CLUSTERS>(span, sphere, report),
        );
    }

    /// Gives `scan` each span of a level's slots that a sphere of radius `bound` could touch.
    ///
    /// Unless the level is scanned whole, `bound` must be at most its radius plus the periodic
    /// margin.
    #[inline(always)]
    fn spans_near(
        &self,
        level: &Level<T>,
        center: Vec3<T>,
        bound: T,
        mut scan: impl FnMut(Range<usize>),
    ) {
        if level.is_scanned_whole {
            return scan(level.slots.clone());
        }
        let mut rows = [0; 9];
        let (row_count, row_len) =
            level.cell_hash.rows_near(center, bound + level.radius, &mut rows);
        for &first in &rows[..row_count] {
            self.row(level, first, row_len, 0, &mut scan);
        }
    }

    /// Gives `scan` a row: `len` buckets from `first`, going on from bucket 0 past the table's end.
    ///
    /// Slots before `from` in the first bucket are skipped.
    #[inline(always)]
    fn row(
        &self,
        level: &Level<T>,
        first: usize,
        len: usize,
        from: usize,
        scan: &mut impl FnMut(Range<usize>),
    ) {
        let (buckets, end) = (level.cell_hash.buckets, first + len);
        let start = |bucket: usize| self.starts[level.table + bucket] as usize;
        scan(start(first).max(from)..start(end.min(buckets)));
        if end > buckets {
            scan(start(0)..start(end - buckets));
        }
    }

    /// Reports those of `slots` that touch `sphere`. With `CLUSTERS`, it skips the far parts of
    /// dense clusters.
    #[inline(always)]
    pub(super) fn scan<const CLUSTERS: bool>(
        &self,
        slots: Range<usize>,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        let Range { mut start, end } = slots;
        loop {
            let (span, next) = if CLUSTERS && end - start > MAX_SCANNED {
                self.clusters.first_span(start..end, *sphere)
            } else {
                (start..end, end)
            };
            self.test_all::<BLOCK>(span, sphere, report);
            if next == end {
                return;
            }
            start = next;
        }
    }

    /// [`scan`](Self::scan), with no slot skipped, in blocks of `N` slots.
    #[inline(always)]
    fn test_all<const N: usize>(
        &self,
        slots: Range<usize>,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        // Testing a whole block, and masking the lanes past the end, is quicker than a short loop.
        let mut start = slots.start;
        loop {
            #[cfg(test)]
            super::tests::count_test();
            let left = slots.end - start;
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
