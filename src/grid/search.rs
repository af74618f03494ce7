//! Finding the touching pairs in a grid, each of them once.
//!
//! A pair in two tiers is found from the smaller sphere. A pair within one tier is found from
//! the sphere whose bin comes first, in order of z, y and x, or from the earlier place if they
//! share a bucket. So a sphere looks at only 14 of the 27 bins around it: its own and the next
//! along x, and four rows of three. This is the usual *half stencil*. The bin map gives those 27
//! bins 27 different buckets, so no bucket is scanned twice.
//!
//! A pair that touches across a face of a periodic box is found by searching again from an image of one
//! sphere. `through_nearest_image` does that for lists of pairs, in which a pair comes once. `through_every_image`
//! does it for bonds and unions, in which a pair comes once for each image that touches.

use core::ops::Range;

use num_traits::Float;

use super::{Grid, Tier};
use crate::math::limits::with_predicate_slack;
use crate::math::scalar::eps;
use crate::periodic::{Counts, Images, Tiling, for_each_in, is_forward};
use crate::util::simd::vectorised;
use crate::{Sphere, Vec3};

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
        // Most grids have no clumps, and are searched a little faster by code that never looks for one.
        if self.tiers.iter().any(|tier| tier.has_clumps) {
            self.find_pairs::<true>(places, tiling, visit);
        } else {
            self.find_pairs::<false>(places, tiling, visit);
        }
    }

    fn find_pairs<const CLUMPS: bool>(
        &self,
        places: Range<usize>,
        tiling: Option<&Tiling<T>>,
        mut visit: impl FnMut(usize, usize),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (rank, tier) in self.tiers.iter().enumerate() {
                    let start = places.start.max(tier.places.start);
                    for place in start..places.end.min(tier.places.end) {
                        self.pairs_from::<CLUMPS>(
                            place,
                            rank,
                            tiling,
                            #[inline(always)]
                            |other| visit(place, other),
                        );
                    }
                }
            },
        );
    }

    /// Reports the other place of each pair that is found from `place`, which is in the tier at `rank`.
    #[inline(always)]
    fn pairs_from<const CLUMPS: bool>(
        &self,
        place: usize,
        rank: usize,
        tiling: Option<&Tiling<T>>,
        mut report: impl FnMut(usize),
    ) {
        let (sphere, tier) = (self.columns.get(place), &self.tiers[rank]);
        debug_assert!(tier.places.contains(&place));
        self.half_stencil(
            tier,
            place,
            sphere.center,
            #[inline(always)]
            |run| self.scan::<CLUMPS>(run, &sphere, &mut report),
        );
        for larger in &self.tiers[..rank] {
            self.near::<CLUMPS>(larger, &sphere, tier.radius, &mut report);
        }
        let Some(tiling) = tiling else { return };
        for tier in &self.tiers[..=rank] {
            self.through_nearest_image::<CLUMPS>(tier, &sphere, tiling, &mut |other| {
                // Each pair is taken from its later place. Larger tiers come earlier.
                if other < place {
                    report(other);
                }
            });
        }
    }

    /// Calls `visit(place, other, counts)` wherever the sphere at `other` touches the one at `place` after it is
    /// moved by a lattice vector that is not zero. Of such a pair and its reverse, only one comes, and only if it is found from
    /// one of `places`.
    pub(crate) fn pairs_of_images(
        &self,
        places: Range<usize>,
        images: &Images<T>,
        mut visit: impl FnMut(usize, usize, Counts),
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (rank, tier) in self.tiers.iter().enumerate() {
                    for place in
                        places.start.max(tier.places.start)..places.end.min(tier.places.end)
                    {
                        self.through_every_image(place, rank, images, &mut visit);
                    }
                }
            },
        );
    }

    /// The part of [`pairs_of_images`](Self::pairs_of_images) that is found from `place`, in the tier at `rank`.
    #[inline(always)]
    fn through_every_image(
        &self,
        place: usize,
        rank: usize,
        images: &Images<T>,
        visit: &mut impl FnMut(usize, usize, Counts),
    ) {
        let sphere = self.columns.get(place);
        for (other_rank, others) in self.tiers[..=rank].iter().enumerate() {
            let reach = with_predicate_slack(sphere.radius + others.radius);
            for_each_in(images.counts_near(sphere.center, reach, i32::MAX), |counts| {
                // Within a tier, the reverse is found from the other sphere.
                if other_rank < rank || is_forward(counts) {
                    let image = sphere.translated(-images.cell.vector(counts));
                    self.near::<true>(others, &image, sphere.radius, &mut |other| {
                        visit(place, other, counts)
                    });
                }
            });
        }
    }

    /// Reports `(i, j)` for each sphere `i` of `others` that touches a sphere `j` of this grid, if
    /// `takes` accepts their radii in that order. The others must be wrapped.
    ///
    /// If `takes(a, b)` is true, it must stay true for any larger `b`. In a grid that has bins, it must be
    /// false whenever `a` is more than `b`.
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
                    let is_taken = |tier: &&Tier<T>| takes(sphere.radius, tier.radius);
                    for tier in self.tiers.iter().take_while(is_taken) {
                        self.near::<true>(tier, &sphere, sphere.radius, &mut report);
                        if let Some(tiling) = tiling {
                            self.through_nearest_image::<true>(tier, &sphere, tiling, &mut report);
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

    /// Reports the places of a tier that touch `sphere` only through a face of the box.
    #[inline(always)]
    fn through_nearest_image<const CLUMPS: bool>(
        &self,
        tier: &Tier<T>,
        sphere: &Sphere<T>,
        tiling: &Tiling<T>,
        report: &mut impl FnMut(usize),
    ) {
        // An image of the sphere is no larger than `bound`, and can touch no centre that is beyond `reach`.
        let bound = sphere.radius + tiling.margin();
        let reach = with_predicate_slack(bound + tier.radius);
        tiling.for_each_image(
            sphere.center,
            reach,
            #[inline(always)]
            |image| {
                // The image is rounded, so it only finds candidates. It is made larger by the margin, and
                // by the 4u of the reach by which each of the two tests can err.
                let grown = Sphere::new(sphere.center - image.vector, bound + reach * eps(8));
                self.near::<CLUMPS>(tier, &grown, bound, &mut |place| {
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
}
