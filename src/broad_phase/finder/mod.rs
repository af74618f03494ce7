//! The pair finder, which owns the buffers.

use alloc::vec::Vec;
use core::fmt;

use num_traits::Float;

use super::grid::Grid;
use super::neighbors::{self, Neighbor, Sites};
use super::periodic::{Cell, Lists, Tiling};
use super::union::{Share, Union};
use super::{PeriodicBox, check};
use crate::{Error, Sphere, Vec3};

/// If one list of `pairs_between` is no longer than this, the other is not sorted into a grid.
const SHORT: usize = 256;

/// Finds touching pairs, or neighbours, in time that follows the size of the input and the output.
///
/// Mixed radii, far-apart clumps, flat sheets, regular lattices and dense heaps are all fast. The
/// exception is a great many pairs that only just miss, such as dust laid closely over a heap of
/// giants, each of which has to be tested. In a periodic box, radii below an epsilon of its length
/// cost as much as radii of that size.
///
/// Nothing carries over between calls but the box and the buffers, so the input may change freely,
/// and a repeated call allocates nothing. Results come in no useful order, but in the same order on
/// every run and every target.
///
/// # Errors
///
/// Every search for pairs refuses bad input before it reports a pair, and the finder stays usable:
/// [`Error::NonFinite`], [`Error::NegativeRadius`], [`Error::TooMany`] beyond `u32::MAX` spheres,
/// or [`Error::OutOfRange`] for a radius, or a periodic axis in use, far beyond the working range.
///
/// # Examples
///
/// ```
/// use spherule::broad_phase::PairFinder;
/// use spherule::{Sphere, Vec3};
///
/// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
/// assert_eq!(PairFinder::new().pairs(&spheres)?, [(0, 2)]);
/// # Ok::<(), spherule::Error>(())
/// ```
#[doc(alias = "neighbor_list", alias = "spatial_hash")]
#[derive(Clone)]
pub struct PairFinder<T> {
    periodic: Option<PeriodicBox<T>>,
    /// Only `pairs_between` uses the second.
    grids: [Grid<T>; 2],
    pairs: Vec<(usize, usize)>,
    /// The input after wrapping, for neighbours and for an oblique box.
    wrapped: Vec<Sphere<T>>,
    sites: Sites<T>,
    union: Union<T>,
    #[cfg(feature = "rayon")]
    collector: super::parallel::Collector<T>,
    #[cfg(feature = "rayon")]
    parts: Vec<Vec<(usize, usize)>>,
}

impl<T: Float> PairFinder<T> {
    /// A finder for open space. It allocates nothing until it is used.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            periodic: None,
            grids: [Grid::new(), Grid::new()],
            pairs: Vec::new(),
            wrapped: Vec::new(),
            sites: Sites::new(),
            union: Union::new(),
            #[cfg(feature = "rayon")]
            collector: super::parallel::Collector::new(),
            #[cfg(feature = "rayon")]
            parts: Vec::new(),
        }
    }

    /// A finder for which spheres touch when their [nearest images](PeriodicBox::displacement) do.
    ///
    /// Coordinates may lie outside the box. However small it is, a pair is reported once, and no
    /// sphere is paired with itself.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::{PairFinder, PeriodicBox};
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.5, 5.0, 9.5].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut finder = PairFinder::periodic(PeriodicBox::orthorhombic(Vec3::splat(10.0))?);
    /// assert_eq!(finder.pairs(&spheres)?, [(0, 2)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[must_use]
    pub fn periodic(periodic: PeriodicBox<T>) -> Self {
        Self { periodic: Some(periodic), ..Self::new() }
    }

    /// Changes the box, or leaves it for open space with `None`. The buffers are kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::{PairFinder, PeriodicBox};
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.5, 9.5].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut finder = PairFinder::new();
    /// assert_eq!(finder.pairs(&spheres)?, []);
    /// finder.set_box(Some(PeriodicBox::from_vectors(&[Vec3::X * 10.0])?));
    /// assert_eq!(finder.pairs(&spheres)?, [(0, 1)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn set_box(&mut self, periodic: Option<PeriodicBox<T>>) {
        self.periodic = periodic;
    }

    /// Every touching pair `(i, j)` with `i < j`.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// assert_eq!(PairFinder::new().pairs(&spheres)?, [(0, 2)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn pairs(&mut self, spheres: &[Sphere<T>]) -> Result<&[(usize, usize)], Error> {
        let (tiling, [spheres, _]) = prepare(&self.periodic, [spheres, &[]], &mut self.wrapped)?;
        self.grids[0].fill(spheres, tiling.as_ref());
        self.pairs.clear();
        self.grids[0].pairs(0..spheres.len(), tiling.as_ref(), |i, j| self.pairs.push((i, j)));
        Ok(&self.pairs)
    }

    /// Calls `visit(i, j)` for each of [`pairs`](Self::pairs), and stores none.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut contacts = [0; 3];
    /// PairFinder::new().for_each_pair(&spheres, |i, j| [i, j].iter().for_each(|&k| contacts[k] += 1))?;
    /// assert_eq!(contacts, [1, 0, 1]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn for_each_pair(
        &mut self,
        spheres: &[Sphere<T>],
        visit: impl FnMut(usize, usize),
    ) -> Result<(), Error> {
        let (tiling, [spheres, _]) = prepare(&self.periodic, [spheres, &[]], &mut self.wrapped)?;
        self.grids[0].fill(spheres, tiling.as_ref());
        self.grids[0].pairs(0..spheres.len(), tiling.as_ref(), visit);
        Ok(())
    }

    /// Every touching pair `(index in a, index in b)`.
    ///
    /// Pairs within one list cost nothing, and a few spheres against many cost one scan of the many.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors). An error's index counts `b` on from `a.len()`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let probes = [Sphere::new(Vec3::X * 6.0, 0.5)];
    /// assert_eq!(PairFinder::new().pairs_between(&probes, &spheres)?, [(0, 1)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn pairs_between(
        &mut self,
        a: &[Sphere<T>],
        b: &[Sphere<T>],
    ) -> Result<&[(usize, usize)], Error> {
        let (tiling, [a, b]) = prepare(&self.periodic, [a, b], &mut self.wrapped)?;
        let (tiling, [first, second], pairs) = (tiling.as_ref(), &mut self.grids, &mut self.pairs);
        pairs.clear();
        if a.len().min(b.len()) <= SHORT {
            let is_a_short = a.len() <= b.len();
            let (short, long) = if is_a_short { (a, b) } else { (b, a) };
            first.fill_as_one_heap(short, tiling);
            let long = long.iter().map(|sphere| Tiling::wrapped(tiling, sphere)).enumerate();
            let visit = |i, j| pairs.push(if is_a_short { (j, i) } else { (i, j) });
            first.pairs_with(long, tiling, |_, _| true, visit);
        } else {
            first.fill(a, tiling);
            second.fill(b, tiling);
            // A pair is found from its smaller sphere, and from the one in `a` if they are equal.
            second.pairs_with(first.spheres(), tiling, |a, b| a <= b, |i, j| pairs.push((i, j)));
            first.pairs_with(second.spheres(), tiling, |b, a| b < a, |j, i| pairs.push((i, j)));
        }
        Ok(pairs)
    }

    /// [`pairs`](Self::pairs), in the same order, searched on rayon's threads.
    ///
    /// It keeps a second copy of the pairs, and rayon's own queue may allocate.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// assert_eq!(PairFinder::new().par_pairs(&spheres)?, [(0, 2)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[cfg(feature = "rayon")]
    pub fn par_pairs(&mut self, spheres: &[Sphere<T>]) -> Result<&[(usize, usize)], Error>
    where
        T: Send + Sync,
    {
        use rayon::prelude::*;

        /// How many spheres make one task.
        const PART: usize = 8192;

        let (tiling, [spheres, _]) = prepare(&self.periodic, [spheres, &[]], &mut self.wrapped)?;
        self.grids[0].par_fill(spheres, tiling.as_ref());
        self.parts.resize_with(spheres.len().div_ceil(PART), Vec::new);
        let (grid, tiling) = (&self.grids[0], tiling.as_ref());
        self.parts.par_iter_mut().enumerate().for_each(|(n, part)| {
            // The headers of neighbouring `Vec`s share a cache line, so push to a local one.
            let mut pairs = core::mem::take(part);
            pairs.clear();
            grid.pairs(n * PART..(n + 1) * PART, tiling, |i, j| pairs.push((i, j)));
            *part = pairs;
        });
        self.pairs.clear();
        self.parts.iter().for_each(|part| self.pairs.extend_from_slice(part));
        Ok(&self.pairs)
    }

    /// Calls `visit` with each two points, or images of them, that are at most `cutoff` apart.
    ///
    /// This is a *half list* over **every** image, where [`pairs`](Self::pairs) takes only the
    /// nearest. So in a small cell, two points may be neighbours many times, and a point may be its
    /// own. Each neighbour comes once, with `i <= j`; of `(i, i, shift)` and `(i, i, -shift)`, only one
    /// comes. For a full list, add `(j, i, -shift)`. Shifts are for the points and the cell vectors
    /// just as they were given, as in ASE and vesin. Unlike those, a distance equal to the cutoff counts.
    ///
    /// Memory follows the number of points, and not of neighbours.
    ///
    /// # Errors
    ///
    /// Before any neighbour is reported:
    ///
    /// - [`Error::InvalidCutoff`], [`Error::NonFinite`], or [`Error::TooMany`] beyond `u32::MAX` points.
    /// - [`Error::TooManyImages`] if the cutoff spans more than 10 million images of the box. In a
    ///   cube, that is a cutoff of 107 times the side.
    /// - [`Error::ShiftOverflow`] if two points are so many cells apart that a shift between them
    ///   might not fit in an `i32`, whether or not they are neighbours.
    /// - [`Error::OutOfRange`] for lengths far beyond the working range.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Vec3;
    /// use spherule::broad_phase::{PairFinder, PeriodicBox};
    ///
    /// // The primitive cell of copper has one atom, whose 12 nearest neighbours are its own images.
    /// let vectors = [[0.0, 1.8, 1.8], [1.8, 0.0, 1.8], [1.8, 1.8, 0.0]].map(Vec3::from);
    /// let mut finder = PairFinder::periodic(PeriodicBox::from_vectors(&vectors)?);
    /// let mut distances = Vec::new();
    /// finder.for_each_neighbor(&[[0.0_f64; 3]], 3.0, |neighbor| distances.push(neighbor.distance))?;
    /// assert_eq!(distances.len(), 12 / 2);
    /// assert!(distances.iter().all(|distance| (distance - 2.546).abs() < 1e-3));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "neighbor_list", alias = "neighbour", alias = "cell_list", alias = "query_pairs")]
    pub fn for_each_neighbor<P: Copy + Into<[T; 3]>>(
        &mut self,
        points: &[P],
        cutoff: T,
        visit: impl FnMut(Neighbor<T>),
    ) -> Result<(), Error> {
        let (cell, input) = (self.cell()?, neighbors::points(points, cutoff));
        let search = self.sites.fill(&mut self.grids[0], &mut self.wrapped, &cell, &input)?;
        search.for_each_neighbor(0..points.len(), visit);
        Ok(())
    }

    /// The list of [`for_each_neighbor`](Self::for_each_neighbor), in the same order, searched on rayon's threads.
    ///
    /// # Errors
    ///
    /// Those of [`for_each_neighbor`](Self::for_each_neighbor).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    ///
    /// let mut finder = PairFinder::new();
    /// let list = finder.par_neighbors(&[[0.0, 0.0, 0.0], [3.0, 4.0, 0.0], [20.0, 0.0, 0.0]], 6.0)?;
    /// assert_eq!((list.len(), list[0].distance), (1, 5.0));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[cfg(feature = "rayon")]
    pub fn par_neighbors<P: Copy + Into<[T; 3]>>(
        &mut self,
        points: &[P],
        cutoff: T,
    ) -> Result<&[Neighbor<T>], Error>
    where
        T: Send + Sync,
    {
        let (cell, input) = (self.cell()?, neighbors::points(points, cutoff));
        let search = self.sites.fill(&mut self.grids[0], &mut self.wrapped, &cell, &input)?;
        Ok(self.collector.collect(&search, points.len()))
    }

    /// [`for_each_neighbor`](Self::for_each_neighbor) with a radius for each point: every two spheres, or images
    /// of them, that touch.
    ///
    /// # Errors
    ///
    /// Those of [the type](Self#errors), and of [`for_each_neighbor`](Self::for_each_neighbor) with the greatest
    /// diameter for a cutoff.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::{PairFinder, PeriodicBox};
    /// use spherule::{Sphere, Vec3};
    ///
    /// // Copper's one atom touches 12 of its own images, which makes 6 bonds to a cell.
    /// let vectors = [[0.0, 1.8, 1.8], [1.8, 0.0, 1.8], [1.8, 1.8, 0.0]].map(Vec3::from);
    /// let (mut finder, mut bonds) = (PairFinder::periodic(PeriodicBox::from_vectors(&vectors)?), 0);
    /// finder.for_each_touching(&[Sphere::new(Vec3::ZERO, 1.3)], |_| bonds += 1)?;
    /// assert_eq!(bonds, 6);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "bonds", alias = "natural_cutoffs")]
    pub fn for_each_touching(
        &mut self,
        spheres: &[Sphere<T>],
        visit: impl FnMut(Neighbor<T>),
    ) -> Result<(), Error> {
        let (input, cell) = (neighbors::spheres(spheres)?, self.cell()?);
        let search = self.sites.fill(&mut self.grids[0], &mut self.wrapped, &cell, &input)?;
        search.for_each_touching(spheres, visit);
        Ok(())
    }

    /// Each sphere's share of the area and the volume of their union. In a box, every image counts.
    ///
    /// The shares sum to the union's area and volume, or in a box to those of one cell. They come from closed
    /// forms, with no sampling, and each is within some tens of epsilons of its sphere's own area or volume. Of
    /// equal spheres, the first has it all. The area includes the walls of closed hollows.
    ///
    /// Time and memory follow the number of spheres and of touching pairs.
    ///
    /// # Errors
    ///
    /// Those of [`for_each_touching`](Self::for_each_touching), and [`Error::OutOfRange`] if a volume overflows.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// // Each of these covers a quarter of the other's surface.
    /// let pair = [Sphere::<f64>::UNIT, Sphere::new(Vec3::X, 1.0)];
    /// let mut finder = PairFinder::new();
    /// let area: f64 = finder.measure_union(&pair)?.iter().map(|share| share.area).sum();
    /// assert!((area / pair[0].surface_area() - 1.5).abs() < 1e-14);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "sasa", alias = "accessible_area", alias = "power_diagram", alias = "porosity")]
    pub fn measure_union(&mut self, spheres: &[Sphere<T>]) -> Result<&[Share<T>], Error> {
        let (input, cell) = (neighbors::spheres(spheres)?, self.cell()?);
        if !spheres.iter().all(|sphere| sphere.volume().is_finite()) {
            return Err(Error::OutOfRange);
        }
        let search = self.sites.fill(&mut self.grids[0], &mut self.wrapped, &cell, &input)?;
        Ok(self.union.measure(&search, spheres))
    }

    /// The reduced cell of the box. That of open space has no edges.
    fn cell(&self) -> Result<Cell<T>, Error> {
        self.periodic.as_ref().map_or_else(|| Cell::new(&[Vec3::zero(); 3]), PeriodicBox::cell)
    }
}

/// Checks two lists, and returns the tiling to search in and the lists to search.
fn prepare<'a, T: Float>(
    periodic: &Option<PeriodicBox<T>>,
    lists: Lists<'a, T>,
    buffer: &'a mut Vec<Sphere<T>>,
) -> Result<(Option<Tiling<T>>, Lists<'a, T>), Error> {
    check(lists[0], lists[1])?;
    let Some(periodic) = periodic else { return Ok((None, lists)) };
    Tiling::new(periodic, lists, buffer).map(|(tiling, lists)| (Some(tiling), lists))
}

impl<T: Float> Default for PairFinder<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug> fmt::Debug for PairFinder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PairFinder").field("periodic", &self.periodic).finish_non_exhaustive()
    }
}
