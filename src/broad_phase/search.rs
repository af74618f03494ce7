//! Finding the pairs in a grid. Each is found from its smaller sphere, in the larger one's level.

use core::ops::Range;

use num_traits::Float;

use super::PeriodicBox;
use super::grid::{Grid, Level, WINDOW};
use crate::rounding::padded;
use crate::scalar::{eps, half};
use crate::simd::{ones, vectorised};
use crate::{Sphere, Vec3};

/// A level with no more spheres than this is scanned whole, which is quicker than its lattice.
const FEW: usize = 32;

/// How far beyond touching a search must reach, for what rounding does across a box's faces.
///
/// The image of a centre and the difference of two are each off by up to u of the box's length on
/// each axis.
pub(super) fn margin<T: Float>(cell: Option<&PeriodicBox<T>>) -> T {
    let error = |length: T| if length.is_finite() { length * eps(2) } else { T::zero() };
    cell.map_or(T::zero(), |cell| cell.lengths.map(error).sum_abs())
}

impl<T: Float> Grid<T> {
    /// Reports the input indices of the pairs that are found from the spheres at `places`.
    pub(super) fn pairs(
        &self,
        places: Range<usize>,
        cell: Option<&PeriodicBox<T>>,
        mut visit: impl FnMut(usize, usize),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (depth, level) in self.levels.iter().enumerate() {
                    for at in places.start.max(level.places.start)..places.end.min(level.places.end)
                    {
                        let (sphere, i) = (self.columns.get(at), self.indices[at] as usize);
                        let mut report = |other: usize| {
                            let j = self.indices[other] as usize;
                            visit(i.min(j), i.max(j));
                        };
                        self.later_in_level(level, at, &sphere, &mut report);
                        for larger in &self.levels[..depth] {
                            self.near(larger, &sphere, level.radius, &mut report);
                        }
                        if let Some(cell) = cell {
                            for level in &self.levels[..=depth] {
                                self.across_faces(level, &sphere, cell, &mut |other| {
                                    if other < at {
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

    /// Reports `(i, j)` for each sphere `i` of `others` that touches a sphere `j` of this grid,
    /// and whose radius `is_smaller` than that one's.
    pub(super) fn pairs_with(
        &self,
        others: &Self,
        cell: Option<&PeriodicBox<T>>,
        is_smaller: impl Fn(&T, &T) -> bool,
        mut visit: impl FnMut(usize, usize),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (at, &i) in others.indices.iter().enumerate() {
                    let sphere = others.columns.get(at);
                    let mut report = |place: usize| {
                        if is_smaller(&sphere.radius, &self.columns.get(place).radius) {
                            visit(i as usize, self.indices[place] as usize);
                        }
                    };
                    for level in
                        self.levels.iter().take_while(|level| sphere.radius <= level.radius)
                    {
                        self.near(level, &sphere, sphere.radius, &mut report);
                        if let Some(cell) = cell {
                            self.across_faces(level, &sphere, cell, &mut report);
                        }
                    }
                }
            },
        );
    }

    /// Reports the places of its own level that touch the sphere at `at`, and that come after it.
    #[inline(always)]
    fn later_in_level(
        &self,
        level: &Level<T>,
        at: usize,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        let bucket = level.lattice.bucket(sphere.center);
        self.scan_row(level, bucket, 2, at + 1, sphere, report);
        for first in level.lattice.rows_after(bucket) {
            self.scan_row(level, first, 3, 0, sphere, report);
        }
    }

    /// Reports the places of a level that touch `sphere`, whose radius is at most `bound`.
    #[inline(always)]
    fn near(&self, level: &Level<T>, sphere: &Sphere<T>, bound: T, report: &mut impl FnMut(usize)) {
        if level.places.len() <= FEW {
            return self.scan(level.places.clone(), sphere, report);
        }
        let mut rows = [0; 9];
        let (count, buckets) =
            level.lattice.rows_near(sphere.center, bound + level.radius, &mut rows);
        for &first in &rows[..count] {
            self.scan_row(level, first, buckets, 0, sphere, report);
        }
    }

    /// Reports the places of a level that touch `sphere` only through a face of the box.
    #[inline(always)]
    fn across_faces(
        &self,
        level: &Level<T>,
        sphere: &Sphere<T>,
        cell: &PeriodicBox<T>,
        report: &mut impl FnMut(usize),
    ) {
        // A step folds only if it is over half the box, so only towards the nearer face.
        let radius = sphere.radius + margin(Some(cell));
        let reach = padded(radius + level.radius, 4);
        let shifts = sphere.center.zip(cell.lengths, |x, length| {
            let is_near = x.abs() + reach >= length * half() && length.is_finite();
            if !is_near {
                T::zero()
            } else if x > T::zero() {
                length
            } else {
                -length
            }
        });
        let bit = |shift: T| u32::from(shift != T::zero());
        let near_axes = bit(shifts.x) | bit(shifts.y) << 1 | bit(shifts.z) << 2;
        let mut axes = near_axes;
        while axes != 0 {
            let shift = shifts
                * Vec3::new(1, 2, 4).map(|bit| if axes & bit == 0 { T::zero() } else { T::one() });
            self.near(level, &Sphere::new(sphere.center - shift, radius), radius, &mut |place| {
                let other = self.columns.get(place);
                let step = other.center - sphere.center;
                let nearest = Sphere::new(cell.folded(step), sphere.radius + other.radius);
                if nearest.center == step + shift
                    && nearest.contains_point(Vec3::zero())
                    && !sphere.intersects_sphere(&other)
                {
                    report(place);
                }
            });
            axes = (axes - 1) & near_axes;
        }
    }

    /// Scans `count` buckets from `first`, wrapping round, and skips the places before `from` in
    /// the part that does not wrap.
    #[inline(always)]
    fn scan_row(
        &self,
        level: &Level<T>,
        first: usize,
        count: usize,
        from: usize,
        sphere: &Sphere<T>,
        report: &mut impl FnMut(usize),
    ) {
        let (size, end) = (level.lattice.size, first + count);
        let start = |bucket: usize| self.starts[level.table + bucket] as usize;
        self.scan(start(first).max(from)..start(end.min(size)), sphere, report);
        if end > size {
            self.scan(start(0)..start(end - size), sphere, report);
        }
    }

    /// Reports those of `places` that touch `sphere`.
    #[inline(always)]
    fn scan(&self, places: Range<usize>, sphere: &Sphere<T>, report: &mut impl FnMut(usize)) {
        // Testing a whole window and dropping the excess is quicker than branching on its length.
        let mut start = places.start;
        loop {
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
