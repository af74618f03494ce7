//! Finding the touching pairs in a grid, each of them once.
//!
//! A pair in two levels is found from the smaller sphere. A pair within one level is found from the
//! sphere whose cell comes first, in order of z, y and x, or from the earlier slot if they share a
//! bucket. So a sphere looks at only 14 of the 27 cells around it: its own and the next along x,
//! and four rows of three. This is the usual *half stencil*. The cell hash gives those 27 cells 27
//! different buckets, so no bucket is scanned twice.
//!
//! A pair that touches across a face of a periodic box is found by searching again from an image of
//! one sphere. `through_nearest_image` does that for lists of pairs, in which a pair comes once.
//! `through_every_image` does it for bonds and unions, in which a pair comes once for each image
//! that touches.

use core::ops::Range;

use num_traits::Float;

use super::{Grid, Level};
use crate::math::limits::with_predicate_error;
use crate::math::scalar::eps;
use crate::periodic::{Counts, Images, Tiling, for_each_in, is_forward};
use crate::util::simd::vectorised;
use crate::{Sphere, Vec3};

impl<T: Float> Grid<T> {
    /// Calls `visit` with the indices of each pair that is found from a sphere at one of `slots`.
    pub(crate) fn pairs(
        &self,
        slots: Range<usize>,
        tiling: Option<&Tiling<T>>,
        mut visit: impl FnMut(usize, usize),
    ) {
        self.pairs_of_slots(
            slots,
            tiling,
            #[inline(always)]
            |slot, other| {
                let (i, j) = (self.indices[slot] as usize, self.indices[other] as usize);
                visit(i.min(j), i.max(j));
            },
        );
    }

    /// [`pairs`](Self::pairs), with each pair as two slots in either order.
    #[inline(always)]
    pub(crate) fn pairs_of_slots(
        &self,
        slots: Range<usize>,
        tiling: Option<&Tiling<T>>,
        visit: impl FnMut(usize, usize),
    ) {
        // Most grids have no dense clusters, and are searched a little faster by code that never
        // looks for one.
        if self.levels.iter().any(|level| level.has_clusters) {
            self.find_pairs::<true>(slots, tiling, visit);
        } else {
            self.find_pairs::<false>(slots, tiling, visit);
        }
    }

    fn find_pairs<const CLUSTERS: bool>(
        &self,
        slots: Range<usize>,
        tiling: Option<&Tiling<T>>,
        mut visit: impl FnMut(usize, usize),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (rank, level) in self.levels.iter().enumerate() {
                    let start = slots.start.max(level.slots.start);
                    for slot in start..slots.end.min(level.slots.end) {
                        self.pairs_from::<CLUSTERS>(
                            slot,
                            rank,
                            tiling,
                            #[inline(always)]
                            |other| visit(slot, other),
                        );
                    }
                }
            },
        );
    }

    /// Reports the other slot of each pair that is found from `slot`, which is in the level at
    /// `rank`.
    #[inline(always)]
    fn pairs_from<const CLUSTERS: bool>(
        &self,
        slot: usize,
        rank: usize,
        tiling: Option<&Tiling<T>>,
        mut report: impl FnMut(usize),
    ) {
        let (sphere, level) = (self.columns.get(slot), &self.levels[rank]);
        debug_assert!(level.slots.contains(&slot));
        self.half_stencil(
            level,
            slot,
            sphere.center,
            #[inline(always)]
            |span| self.scan::<CLUSTERS>(span, &sphere, &mut report),
        );
        for larger in &self.levels[..rank] {
            self.near::<CLUSTERS>(larger, &sphere, level.radius, &mut report);
        }
        let Some(tiling) = tiling else { return };
        for level in &self.levels[..=rank] {
            self.through_nearest_image::<CLUSTERS>(level, &sphere, tiling, &mut |other| {
                // Each pair is taken from its later slot. Larger levels come earlier.
                if other < slot {
                    report(other);
                }
            });
        }
    }

    /// Calls `visit(slot, other, counts)` wherever the sphere at `other` touches the one at `slot`
    /// after it is moved by a lattice vector that is not zero. Of such a pair and its reverse, only
    /// one comes, and only if it is found from one of `slots`.
    pub(crate) fn pairs_of_images(
        &self,
        slots: Range<usize>,
        images: &Images<T>,
        mut visit: impl FnMut(usize, usize, Counts),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (rank, level) in self.levels.iter().enumerate() {
                    for slot in slots.start.max(level.slots.start)..slots.end.min(level.slots.end) {
                        self.through_every_image(slot, rank, images, &mut visit);
                    }
                }
            },
        );
    }

    /// The part of [`pairs_of_images`](Self::pairs_of_images) that is found from `slot`, in the
    /// level at `rank`.
    #[inline(always)]
    fn through_every_image(
        &self,
        slot: usize,
        rank: usize,
        images: &Images<T>,
        visit: &mut impl FnMut(usize, usize, Counts),
    ) {
        let sphere = self.columns.get(slot);
        for (other_rank, others) in self.levels[..=rank].iter().enumerate() {
            let reach = with_predicate_error(sphere.radius + others.radius);
            for_each_in(images.counts_near(sphere.center, reach, i32::MAX), |counts| {
                // Within a level, the reverse is found from the other sphere.
                if other_rank < rank || is_forward(counts) {
                    let image = sphere.translated(-images.cell.vector(counts));
                    self.near::<true>(others, &image, sphere.radius, &mut |other| {
                        visit(slot, other, counts)
                    });
                }
            });
        }
    }

    /// Reports `(i, j)` for each sphere `i` of `others` that touches a sphere `j` of this grid, if
    /// `takes` accepts their radii in that order. The others must be wrapped.
    ///
    /// If `takes(a, b)` is true, it must stay true for any larger `b`. In a grid that has cells, it
    /// must be false whenever `a` is more than `b`.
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
                    let is_taken = |level: &&Level<T>| takes(sphere.radius, level.radius);
                    for level in self.levels.iter().take_while(is_taken) {
                        self.near::<true>(level, &sphere, sphere.radius, &mut report);
                        if let Some(tiling) = tiling {
                            self.through_nearest_image::<true>(level, &sphere, tiling, &mut report);
                        }
                    }
                }
            },
        );
    }

    /// Each sphere with its index, in order of slot, which keeps nearby spheres together.
    pub(crate) fn spheres(&self) -> impl Iterator<Item = (usize, Sphere<T>)> {
        self.indices.iter().enumerate().map(|(slot, &i)| (i as usize, self.columns.get(slot)))
    }

    /// Reports the slots of a level that touch `sphere` only through a face of the box.
    #[inline(always)]
    fn through_nearest_image<const CLUSTERS: bool>(
        &self,
        level: &Level<T>,
        sphere: &Sphere<T>,
        tiling: &Tiling<T>,
        report: &mut impl FnMut(usize),
    ) {
        // An image of the sphere is no larger than `bound`, and can touch no centre that is beyond
        // `reach`.
        let bound = sphere.radius + tiling.margin();
        let reach = with_predicate_error(bound + level.radius);
        tiling.for_each_image(
            sphere.center,
            reach,
            #[inline(always)]
            |image| {
                // The image is rounded, so it only finds candidates. It is made larger by the
                // margin, and by the 4u of the reach by which each of the two tests can err.
                let grown = Sphere::new(sphere.center - image.vector, bound + reach * eps(8));
                self.near::<CLUSTERS>(level, &grown, bound, &mut |slot| {
                    let other = self.columns.get(slot);
                    let step = other.center - sphere.center;
                    let across = Sphere::new(step + image.vector, sphere.radius + other.radius);
                    // In a small box several images may touch. Report only the nearest, and only if
                    // the search without images has not found the pair.
                    if across.contains_point(Vec3::zero())
                        && !sphere.intersects_sphere(&other)
                        && tiling.is_nearest(step, &image)
                    {
                        report(slot);
                    }
                });
            },
        );
    }
}
