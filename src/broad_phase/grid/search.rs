//! Finding the touching pairs in a grid, each of them once.
//!
//! A pair in two levels is found from the smaller sphere. A pair within one level is found from
//! the sphere whose cell comes first, in order of z, y and x, or from the earlier place if they
//! share a bucket. So a sphere looks at only 14 of the 27 cells around it: its own and the next
//! along x, and four rows of three. This is the usual *half stencil*. The lattice gives those 27
//! cells 27 different buckets, so no bucket is scanned twice.
//!
//! A pair that touches only across a face of a periodic box is found by searching again from an
//! image of the sphere at the later place.

use core::ops::Range;

use num_traits::Float;

use super::heaps::MAX_LOOSE;
use super::{Grid, Level};
use crate::broad_phase::periodic::{Counts, Images, Tiling, is_forward};
use crate::math::limits::with_predicate_slack;
use crate::math::scalar::eps;
use crate::math::simd::{LANES, ones, vectorised};
use crate::{Sphere, Vec3};

/// How many places a search for pairs tests at once.
const WINDOW: usize = 8;

/// The runs of places in up to nine rows. A row that passes the table's end is two runs.
struct Runs {
    list: [Range<usize>; 18],
    len: usize,
}

impl Runs {
    #[inline(always)]
    fn new() -> Self {
        Self { list: [const { 0..0 }; 18], len: 0 }
    }

    /// Adds a run, unless it is empty.
    #[inline(always)]
    fn push(&mut self, run: Range<usize>) {
        self.list[self.len] = run.clone();
        self.len += usize::from(!run.is_empty());
    }
}

impl<T: Float> Grid<T> {
    /// Calls `visit` with the indices of each pair that is found from a sphere at one of `places`.
    pub(crate) fn pairs(
        &self,
        places: Range<usize>,
        tiling: Option<&Tiling<T>>,
        mut visit: impl FnMut(usize, usize),
    ) {
        self.pairs_of_places(
            places,
            tiling,
            #[inline(always)]
            |place, other| {
                let (i, j) = (self.indices[place] as usize, self.indices[other] as usize);
                visit(i.min(j), i.max(j));
            },
        );
    }

    /// [`pairs`](Self::pairs), with each pair as two places in either order.
    #[inline(always)]
    pub(crate) fn pairs_of_places(
        &self,
        places: Range<usize>,
        tiling: Option<&Tiling<T>>,
        visit: impl FnMut(usize, usize),
    ) {
        // Most grids have no heaps, and are searched a little faster by code that never looks for one.
        if self.levels.iter().any(|level| level.has_heaps) {
            self.find_pairs::<true>(places, tiling, visit);
        } else {
            self.find_pairs::<false>(places, tiling, visit);
        }
    }

    fn find_pairs<const HEAPS: bool>(
        &self,
        places: Range<usize>,
        tiling: Option<&Tiling<T>>,
        mut visit: impl FnMut(usize, usize),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (depth, level) in self.levels.iter().enumerate() {
                    for place in
                        places.start.max(level.places.start)..places.end.min(level.places.end)
                    {
                        let sphere = self.columns.get(place);
                        let mut report = |other: usize| visit(place, other);
                        self.half_stencil(
                            level,
                            place,
                            sphere.center,
                            #[inline(always)]
                            |run| self.scan::<HEAPS>(run, &sphere, &mut report),
                        );
                        for larger in &self.levels[..depth] {
                            self.near::<HEAPS>(larger, &sphere, level.radius, &mut report);
                        }
                        if let Some(tiling) = tiling {
                            for level in &self.levels[..=depth] {
                                self.across_faces::<HEAPS>(level, &sphere, tiling, &mut |other| {
                                    // Each pair is taken from its later place. Larger levels come earlier.
                                    if other < place {
                                        report(other);
                                    }
                                });
                            }
                        }
                    }
                }
            },
        );
    }

    /// Calls `visit(place, other, counts)` wherever the sphere at `other` touches the one at `place` after it is
    /// moved by a lattice vector that is not zero. Of such a pair and its reverse, only one comes.
    pub(crate) fn pairs_of_images(
        &self,
        images: &Images<T>,
        mut visit: impl FnMut(usize, usize, Counts),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (depth, level) in self.levels.iter().enumerate() {
                    for place in level.places.clone() {
                        let sphere = self.columns.get(place);
                        for (other_depth, others) in self.levels[..=depth].iter().enumerate() {
                            let reach = with_predicate_slack(sphere.radius + others.radius);
                            images.for_each(sphere.center, reach, i32::MAX, |counts| {
                                // Within a level, the reverse is found from the other sphere.
                                if other_depth < depth || is_forward(counts) {
                                    let probe = sphere.translated(-images.cell.vector(counts));
                                    let mut report = |other| visit(place, other, counts);
                                    self.near::<true>(others, &probe, sphere.radius, &mut report);
                                }
                            });
                        }
                    }
                }
            },
        );
    }

    /// Reports `(i, j)` for each sphere `i` of `others` that touches a sphere `j` of this grid, if
    /// `takes` accepts their radii in that order. The others must be wrapped.
    ///
    /// What `takes` accepts, it must accept with a larger second radius. In a grid that has cells, it
    /// must refuse a first radius that is the larger.
    pub(crate) fn pairs_with(
        &self,
        others: impl Iterator<Item = (usize, Sphere<T>)>,
        tiling: Option<&Tiling<T>>,
        takes: impl Fn(T, T) -> bool,
        mut visit: impl FnMut(usize, usize),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (i, sphere) in others {
                    let mut report = |other: usize| {
                        if takes(sphere.radius, self.columns.get(other).radius) {
                            visit(i, self.indices[other] as usize);
                        }
                    };
                    for level in
                        self.levels.iter().take_while(|level| takes(sphere.radius, level.radius))
                    {
                        self.near::<true>(level, &sphere, sphere.radius, &mut report);
                        if let Some(tiling) = tiling {
                            self.across_faces::<true>(level, &sphere, tiling, &mut report);
                        }
                    }
                }
            },
        );
    }

    /// Each sphere with its index, in order of place, which keeps nearby spheres together.
    pub(crate) fn spheres(&self) -> impl Iterator<Item = (usize, Sphere<T>)> {
        self.indices.iter().enumerate().map(|(place, &i)| (i as usize, self.columns.get(place)))
    }

    /// In a grid of equal spheres, reports the other place of each pair that is found from `place`.
    #[inline(always)]
    pub(crate) fn for_each_after(&self, place: usize, report: impl FnMut(usize)) {
        let (sphere, mut runs) = (self.columns.get(place), Runs::new());
        self.half_stencil(&self.levels[0], place, sphere.center, |run| runs.push(run));
        self.test_runs(&runs, &sphere, report);
    }

    /// In a grid of equal spheres, reports each place that touches one more such sphere.
    #[inline(always)]
    pub(crate) fn for_each_touching(&self, sphere: &Sphere<T>, report: impl FnMut(usize)) {
        let mut runs = Runs::new();
        self.runs_near(&self.levels[0], sphere.center, sphere.radius, |run| runs.push(run));
        self.test_runs(&runs, sphere, report);
    }

    /// Reports those places of `runs` that touch `sphere`, in a grid of equal spheres.
    ///
    /// There, a full cell has many pairs, so the trees over heaps would save little. What costs most is
    /// the mispredicted end of each window's hits, so the windows are wide.
    #[inline(always)]
    fn test_runs(&self, runs: &Runs, sphere: &Sphere<T>, mut report: impl FnMut(usize)) {
        for run in runs.list[..runs.len].iter().cloned() {
            self.test_all::<LANES>(run, sphere, &mut report);
        }
    }

    /// Gives `scan` each run of places in the half stencil of `place`, whose centre this is.
    #[inline(always)]
    fn half_stencil(
        &self,
        level: &Level<T>,
        place: usize,
        center: Vec3<T>,
        mut scan: impl FnMut(Range<usize>),
    ) {
        let bucket = level.lattice.bucket(center);
        self.row(level, bucket, 2, place + 1, &mut scan);
        for first in level.lattice.rows_after(bucket) {
            self.row(level, first, 3, 0, &mut scan);
        }
    }

    /// Reports all the places of a level that touch `sphere`, whose radius is at most `bound`.
    #[inline(always)]
    fn near<const HEAPS: bool>(
        &self,
        level: &Level<T>,
        sphere: &Sphere<T>,
        bound: T,
        report: &mut impl FnMut(usize),
    ) {
        self.runs_near(
            level,
            sphere.center,
            bound,
            #[inline(always)]
            |run| self.scan::<HEAPS>(run, sphere, report),
        );
    }

    /// Gives `scan` each run of a level's places that a sphere of radius `bound` could touch.
    ///
    /// Unless the level is scanned whole, `bound` must be at most its radius plus the periodic margin.
    #[inline(always)]
    fn runs_near(
        &self,
        level: &Level<T>,
        center: Vec3<T>,
        bound: T,
        mut scan: impl FnMut(Range<usize>),
    ) {
        if level.is_scanned_whole {
            return scan(level.places.clone());
        }
        let mut rows = [0; 9];
        let (row_count, row_len) = level.lattice.rows_near(center, bound + level.radius, &mut rows);
        for &first in &rows[..row_count] {
            self.row(level, first, row_len, 0, &mut scan);
        }
    }

    /// Reports the places of a level that touch `sphere` only through a face of the box.
    #[inline(always)]
    fn across_faces<const HEAPS: bool>(
        &self,
        level: &Level<T>,
        sphere: &Sphere<T>,
        tiling: &Tiling<T>,
        report: &mut impl FnMut(usize),
    ) {
        let bound = sphere.radius + tiling.margin();
        let reach = with_predicate_slack(bound + level.radius);
        tiling.for_each_image(
            sphere.center,
            reach,
            #[inline(always)]
            |image| {
                // The image is rounded, so it is only a probe. It is made larger by the margin, and
                // by the 4u of the reach by which each of the two tests can err.
                let probe = Sphere::new(sphere.center - image.vector, bound + reach * eps(8));
                self.near::<HEAPS>(level, &probe, bound, &mut |place| {
                    let other = self.columns.get(place);
                    let step = other.center - sphere.center;
                    let across = Sphere::new(step + image.vector, sphere.radius + other.radius);
                    // In a small box several images may touch. Report only the nearest, and only
                    // if the search without images has not found the pair.
                    if across.contains_point(Vec3::zero())
                        && !sphere.intersects_sphere(&other)
                        && tiling.is_nearest(step, &image)
                    {
                        report(place);
                    }
                });
            },
        );
    }

    /// Gives `scan` a row: `len` buckets from `first`, going on from bucket 0 past the table's end.
    ///
    /// Places before `from` in the first bucket are skipped.
    #[inline(always)]
    fn row(
        &self,
        level: &Level<T>,
        first: usize,
        len: usize,
        from: usize,
        scan: &mut impl FnMut(Range<usize>),
    ) {
        let (buckets, end) = (level.lattice.buckets, first + len);
        let start = |bucket: usize| self.starts[level.table + bucket] as usize;
        scan(start(first).max(from)..start(end.min(buckets)));
        if end > buckets {
            scan(start(0)..start(end - buckets));
        }
    }

    /// Reports those of `places` that touch `sphere`. With `HEAPS`, it skips the far parts of heaps.
    #[inline(always)]
    fn scan<const HEAPS: bool>(
        &self,
        places: Range<usize>,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        let Range { mut start, end } = places;
        loop {
            let (run, next) = if HEAPS && end - start > MAX_LOOSE {
                self.heaps.first_run(start..end, *sphere)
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
