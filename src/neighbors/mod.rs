//! Neighbour lists: every image of every point within a cutoff.
//!
//! The points are wrapped into the reduced cell, and put in the pair search's grid as spheres of
//! half the cutoff. Two points that are neighbours as they lie there are then a touching pair. The
//! other neighbours are found by searching again from each image of a point that comes near the
//! cell. Of two opposite lattice vectors only one is tried, so each neighbour is found once.
//!
//! Spheres with a radius each go the same way. Their grid has levels, so their search is a little
//! slower.

#[cfg(feature = "rayon")]
pub(crate) mod parallel;

use alloc::vec::Vec;
use core::ops::Range;

use num_traits::Float;

use crate::grid::Grid;
use crate::math::limits::max_length;
use crate::math::rounding::padded;
use crate::math::scalar::{at_most, convert, half, larger};
use crate::pairs::limit::Job;
use crate::periodic::{Cell, Counts, Images, for_each_in, is_forward};
use crate::util::simd::vectorised;
use crate::{Error, Sphere, Vec3};

/// The most images of the cell that a cutoff may span. A cutoff of 200 Å spans fewer in a cell of 2
/// Å.
const MAX_IMAGES: u32 = 10_000_000;

/// An image of point `j` that is within the cutoff of point `i`, or whose sphere touches that of
/// `i`.
///
/// [`PairFinder::for_each_neighbor`](crate::broad_phase::PairFinder::for_each_neighbor) has an
/// example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor<T> {
    /// The index of the first point. It is at most `j`.
    pub i: usize,
    /// The index of the second point.
    pub j: usize,
    /// How many of each cell vector lead from point `j` to its image. The vectors are those that
    /// the box was given, in order. An open axis or a missing vector has 0.
    pub shift: [i32; 3],
    /// From point `i` to the image: `points[j] - points[i]`, plus `shift[k]` times each cell
    /// vector.
    ///
    /// Its error is the rounding of the cutoff plus the cell's size, even for points that are many
    /// cells away. With no shift it is exactly `points[j] - points[i]`.
    pub step: Vec3<T>,
    /// The length of `step`. It is at most the cutoff, or to within rounding the sum of the radii.
    pub distance: T,
}

/// What is to be searched: `len` spheres, of which no two touch from farther apart than `cutoff`.
pub(crate) struct Input<T, F> {
    len: usize,
    at: F,
    cutoff: T,
}

/// Points with one cutoff, as spheres of half of it.
pub(crate) fn points<T: Float, P: Copy + Into<[T; 3]>>(
    points: &[P],
    cutoff: T,
) -> Input<T, impl Fn(usize) -> Sphere<T>> {
    Input {
        len: points.len(),
        at: move |index: usize| Sphere::new(Vec3::of(points[index]), cutoff * half()),
        cutoff,
    }
}

/// Spheres with a radius each, if they are valid.
pub(crate) fn spheres<T: Float>(
    spheres: &[Sphere<T>],
) -> Result<Input<T, impl Fn(usize) -> Sphere<T>>, Error> {
    Sphere::check_lists(spheres, &[])?;
    let radius = spheres.iter().fold(T::zero(), |most, sphere| larger(most, sphere.radius));
    Ok(Input { len: spheres.len(), at: |index: usize| spheres[index], cutoff: radius + radius })
}

/// A point of the input, as a report needs it.
#[derive(Clone, Copy, Debug)]
struct Site<T> {
    index: u32,
    /// The point as it was given.
    point: Vec3<T>,
    /// The shift that wrapping added to it. Only differences of these are reported, so this is kept
    /// modulo 2³², and a group of points may be any number of cells from the origin.
    shift: [i32; 3],
}

/// The memory that a search for neighbours needs beside the grid.
#[derive(Clone, Debug)]
pub(crate) struct Sites<T> {
    /// The shift that wrapping added to each point, by index.
    shifts: Vec<[i32; 3]>,
    by_slot: Vec<Site<T>>,
}

impl<T: Float> Sites<T> {
    pub(crate) const fn new() -> Self {
        Self { shifts: Vec::new(), by_slot: Vec::new() }
    }

    /// Checks the input, and puts it in `grid`. `wrapped` is working space.
    pub(crate) fn fill<'a>(
        &'a mut self,
        grid: &'a mut Grid<T>,
        wrapped: &mut Vec<Sphere<T>>,
        cell: &Cell<T>,
        input: &Input<T, impl Fn(usize) -> Sphere<T>>,
    ) -> Result<Search<'a, T>, Error> {
        check(cell, input)?;
        let (cutoff, centers) =
            (input.cutoff, (0..input.len).map(|index| (input.at)(index).center));
        let spread = self.wrap(cell, centers, wrapped).ok_or(Error::ShiftOverflow)?;
        let images = Images::new(cell, wrapped.iter().map(|sphere| sphere.center));
        // The grid's test and the distance are each off by up to 4u, and the margin covers the
        // rest.
        let reach = padded(cutoff + images.margin(), 8);
        let is_bounded = at_most(images.cells_searched(reach), convert(2 * MAX_IMAGES));
        if !(is_bounded && at_most(reach, max_length())) {
            return Err(Error::OutOfRange);
        }
        let mut farthest = spread.into_iter().zip(images.greatest_shift(reach));
        if farthest.any(|(spread, image)| spread + image > i32::MAX.into()) {
            return Err(Error::ShiftOverflow);
        }

        for (index, sphere) in wrapped.iter_mut().enumerate() {
            sphere.radius = padded((input.at)(index).radius + images.margin() * half(), 8);
        }
        grid.fill(wrapped, None);
        self.by_slot.clear();
        self.by_slot.extend(grid.indices().iter().map(|&index| {
            let at = index as usize;
            Site { index, point: (input.at)(at).center, shift: self.shifts[at] }
        }));
        Ok(Search { grid, sites: &self.by_slot, images, cutoff, reach })
    }

    /// Wraps the points, and returns the most by which two of their shifts differ in each
    /// component. `None` if a point is too many cells away to count.
    fn wrap(
        &mut self,
        cell: &Cell<T>,
        points: impl ExactSizeIterator<Item = Vec3<T>>,
        wrapped: &mut Vec<Sphere<T>>,
    ) -> Option<[i128; 3]> {
        wrapped.clear();
        wrapped.reserve_exact(points.len());
        self.shifts.clear();
        self.shifts.reserve_exact(points.len());
        let mut ranges = [(i128::MAX, i128::MIN); 3];
        for point in points {
            let (center, shift) = cell.wrapped_with_shift(point)?;
            wrapped.push(Sphere::point(center));
            self.shifts.push(shift.map(|count| count as i32));
            for ((low, high), count) in ranges.iter_mut().zip(shift) {
                *low = count.min(*low);
                *high = count.max(*high);
            }
        }
        Some(ranges.map(|(low, high)| high.saturating_sub(low).max(0)))
    }
}

/// Refuses a bad cutoff before it reads any point, and then bad points.
fn check<T: Float>(
    cell: &Cell<T>,
    input: &Input<T, impl Fn(usize) -> Sphere<T>>,
) -> Result<(), Error> {
    if !(input.cutoff.is_finite() && input.cutoff >= T::zero()) {
        return Err(Error::InvalidCutoff);
    }
    let cells = Images::new(cell, core::iter::empty()).cells_spanned(input.cutoff);
    if !at_most(cells, convert(MAX_IMAGES)) {
        return Err(Error::TooManyImages);
    }
    if u32::try_from(input.len).is_err() {
        return Err(Error::TooMany);
    }
    Sphere::check_all((0..input.len).map(&input.at))
}

/// A search whose input has been checked and sorted, so that it cannot fail.
pub(crate) struct Search<'a, T> {
    pub grid: &'a Grid<T>,
    sites: &'a [Site<T>],
    images: Images<T>,
    cutoff: T,
    /// The cutoff, with room for rounding.
    reach: T,
}

/// A point, and the lattice vector by which its candidate neighbours are offset. That is zero for
/// those in its own periodic cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageOffset<T> {
    pub slot: usize,
    pub vector: Vec3<T>,
    /// That vector, counted in the caller's cell vectors.
    shift: [i32; 3],
}

impl<T: Float> ImageOffset<T> {
    #[inline]
    fn own(slot: usize) -> Self {
        Self { slot, vector: Vec3::zero(), shift: [0; 3] }
    }

    #[inline]
    fn across(slot: usize, cell: &Cell<T>, counts: Counts) -> Self {
        Self { slot, vector: cell.vector(counts), shift: cell.shift(counts) }
    }
}

impl<T: Float> Search<'_, T> {
    /// Fails if the search has too many pairs to store.
    pub(crate) fn check_count(&self) -> Result<(), Error> {
        let (len, images) =
            (self.sites.len(), self.images.cells_searched(self.reach).to_u64().unwrap_or(u64::MAX));
        Job::within(len, images, size_of::<Neighbor<T>>()).check(&mut |slots| {
            let mut count = 0;
            self.for_each_candidate(slots, |_, _| count += 1);
            count
        })
    }
}

/// A search of [`points`].
impl<T: Float> Search<'_, T> {
    /// Calls `visit` with each neighbour.
    pub(crate) fn for_each_neighbor(&self, mut visit: impl FnMut(Neighbor<T>)) {
        self.for_each_image_offset(
            0..self.sites.len(),
            #[inline(always)]
            |image_offset| {
                self.for_each_in_image_offset(
                    image_offset,
                    #[inline(always)]
                    |other| self.report(image_offset, other, &mut visit),
                );
            },
        );
    }

    /// Calls `visit` with each image offset for the points at `slots`: zero, and one of each
    /// opposite pair that is within reach.
    #[inline(always)]
    pub(crate) fn for_each_image_offset(
        &self,
        slots: Range<usize>,
        mut visit: impl FnMut(&ImageOffset<T>),
    ) {
        vectorised(
            #[inline(always)]
            move || {
                for slot in slots {
                    visit(&ImageOffset::own(slot));
                    let center = self.grid.sphere(slot).center;
                    for_each_in(
                        self.images.counts_near(center, self.reach, i32::MAX),
                        #[inline(always)]
                        |counts| {
                            if is_forward(counts) {
                                visit(&ImageOffset::across(slot, &self.images.cell, counts));
                            }
                        },
                    );
                }
            },
        );
    }

    /// Calls `visit` with the slot of each point at an image offset that is within the cutoff, or
    /// within rounding of it.
    #[inline(always)]
    pub(crate) fn for_each_in_image_offset(
        &self,
        image_offset: &ImageOffset<T>,
        visit: impl FnMut(usize),
    ) {
        if image_offset.shift == [0; 3] {
            self.grid.for_each_after(image_offset.slot, visit);
        } else {
            self.grid.for_each_touching(
                &self.grid.sphere(image_offset.slot).translated(-image_offset.vector),
                visit,
            );
        }
    }

    /// Reports the point at `other` at an image offset, if it is within the cutoff.
    #[inline(always)]
    pub(crate) fn report(
        &self,
        image_offset: &ImageOffset<T>,
        other: usize,
        visit: impl FnOnce(Neighbor<T>),
    ) {
        let neighbor = self.neighbor(image_offset, other);
        if neighbor.distance <= self.cutoff {
            visit(neighbor);
        }
    }

    /// The point at `other`, moved by an image offset.
    #[inline(always)]
    fn neighbor(
        &self,
        &ImageOffset { slot, vector, shift }: &ImageOffset<T>,
        other: usize,
    ) -> Neighbor<T> {
        let (from, to) = (&self.sites[slot], &self.sites[other]);
        let shift: [i32; 3] = core::array::from_fn(|k| {
            shift[k].wrapping_add(to.shift[k]).wrapping_sub(from.shift[k])
        });
        let step = if shift == [0; 3] {
            to.point - from.point
        } else {
            self.grid.sphere(other).center - self.grid.sphere(slot).center + vector
        };
        // Half of the neighbours are found from `j`. A branch on that would be mispredicted.
        let sign = 1 - 2 * i32::from(to.index < from.index);
        Neighbor {
            i: from.index.min(to.index) as usize,
            j: from.index.max(to.index) as usize,
            shift: shift.map(|count| count * sign),
            // Adding zero turns a negative zero into a positive one.
            step: step * convert::<T>(sign) + Vec3::zero(),
            distance: step.length(),
        }
    }
}

/// A search of [`spheres`].
impl<T: Float> Search<'_, T> {
    /// Calls `visit` with each two of `spheres` that touch, which are those of the search.
    pub(crate) fn for_each_touching(
        &self,
        spheres: &[Sphere<T>],
        mut visit: impl FnMut(Neighbor<T>),
    ) {
        self.for_each_candidate(0..spheres.len(), |image_offset, other| {
            let neighbor = self.neighbor(image_offset, other);
            let both =
                Sphere::new(neighbor.step, spheres[neighbor.i].radius + spheres[neighbor.j].radius);
            if both.contains_point(Vec3::zero()) {
                visit(neighbor);
            }
        });
    }

    /// Calls `visit(image_offset, other)` for each two spheres that may touch, and are found from
    /// one of `slots`.
    #[inline(always)]
    pub(crate) fn for_each_candidate(
        &self,
        slots: Range<usize>,
        mut visit: impl FnMut(&ImageOffset<T>, usize),
    ) {
        self.grid.pairs_of_slots(
            slots.clone(),
            None,
            #[inline(always)]
            |slot, other| visit(&ImageOffset::own(slot), other),
        );
        self.grid.pairs_of_images(slots, &self.images, |slot, other, counts| {
            visit(&ImageOffset::across(slot, &self.images.cell, counts), other);
        });
    }
}
