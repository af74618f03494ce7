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
use super::{Grid, Level, WINDOW};
use crate::broad_phase::periodic::Tiling;
use crate::math::limits::with_predicate_slack;
use crate::math::scalar::eps;
use crate::math::simd::{ones, vectorised};
use crate::{Sphere, Vec3};

impl<T: Float> Grid<T> {
    /// Calls `visit` with the indices of each pair that is found from a sphere at one of `places`.
    pub(crate) fn pairs(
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
                        let (sphere, i) = (self.columns.get(place), self.indices[place] as usize);
                        let mut report = |other: usize| {
                            let j = self.indices[other] as usize;
                            visit(i.min(j), i.max(j));
                        };
                        self.half_stencil(level, place, &sphere, &mut report);
                        for larger in &self.levels[..depth] {
                            self.near(larger, &sphere, level.radius, &mut report);
                        }
                        if let Some(tiling) = tiling {
                            for level in &self.levels[..=depth] {
                                self.across_faces(level, &sphere, tiling, &mut |other| {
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
                        self.near(level, &sphere, sphere.radius, &mut report);
                        if let Some(tiling) = tiling {
                            self.across_faces(level, &sphere, tiling, &mut report);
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
    pub(crate) fn for_each_after(&self, place: usize, mut report: impl FnMut(usize)) {
        self.half_stencil(&self.levels[0], place, &self.columns.get(place), &mut report);
    }

    /// In a grid of equal spheres, reports each place that touches one more such sphere.
    #[inline(always)]
    pub(crate) fn for_each_touching(&self, sphere: &Sphere<T>, mut report: impl FnMut(usize)) {
        self.near(&self.levels[0], sphere, sphere.radius, &mut report);
    }

    /// Reports the places that touch the sphere at `place`, within its half stencil in its own level.
    #[inline(always)]
    fn half_stencil(
        &self,
        level: &Level<T>,
        place: usize,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        let bucket = level.lattice.bucket(sphere.center);
        self.scan_row(level, bucket, 2, place + 1, sphere, report);
        for first in level.lattice.rows_after(bucket) {
            self.scan_row(level, first, 3, 0, sphere, report);
        }
    }

    /// Reports all the places of a level that touch `sphere`.
    ///
    /// The cells searched are those that a radius of `bound` could reach. Unless the level is scanned
    /// whole, that must be at most the level's own plus the periodic margin.
    #[inline(always)]
    fn near(&self, level: &Level<T>, sphere: &Sphere<T>, bound: T, report: &mut impl FnMut(usize)) {
        if level.is_scanned_whole {
            return self.scan(level.places.clone(), sphere, report);
        }
        let mut rows = [0; 9];
        let (row_count, row_len) =
            level.lattice.rows_near(sphere.center, bound + level.radius, &mut rows);
        for &first in &rows[..row_count] {
            self.scan_row(level, first, row_len, 0, sphere, report);
        }
    }

    /// Reports the places of a level that touch `sphere` only through a face of the box.
    #[inline(always)]
    fn across_faces(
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
                self.near(level, &probe, bound, &mut |place| {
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

    /// Scans a row: `len` buckets from `first`, going on from bucket 0 past the table's end.
    ///
    /// Places before `from` in the first bucket are skipped.
    #[inline(always)]
    fn scan_row(
        &self,
        level: &Level<T>,
        first: usize,
        len: usize,
        from: usize,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        let (buckets, end) = (level.lattice.buckets, first + len);
        let start = |bucket: usize| self.starts[level.table + bucket] as usize;
        self.scan(start(first).max(from)..start(end.min(buckets)), sphere, report);
        if end > buckets {
            self.scan(start(0)..start(end - buckets), sphere, report);
        }
    }

    /// Reports those of `places` that touch `sphere`.
    #[inline(always)]
    fn scan(&self, places: Range<usize>, sphere: &Sphere<T>, report: &mut impl FnMut(usize)) {
        let Range { mut start, end } = places;
        loop {
            let (run, next) = if end - start > MAX_LOOSE {
                self.heaps.first_run(start..end, *sphere)
            } else {
                (start..end, end)
            };
            self.test_all(run, sphere, report);
            if next == end {
                return;
            }
            start = next;
        }
    }

    /// [`scan`](Self::scan), with no place skipped.
    #[inline(always)]
    fn test_all(&self, places: Range<usize>, sphere: &Sphere<T>, report: &mut impl FnMut(usize)) {
        // Testing a whole window, and masking the lanes past the end, is quicker than a short loop.
        let mut start = places.start;
        loop {
            #[cfg(test)]
            super::tests::count_test();
            let left = places.end - start;
            let touching =
                self.columns.mask(start, WINDOW, |other| sphere.intersects_sphere(other));
            for lane in ones(touching & ((1 << left.min(WINDOW)) - 1)) {
                report(start + lane);
            }
            if left <= WINDOW {
                return;
            }
            start += WINDOW;
        }
    }
}
