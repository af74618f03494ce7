//! The finder's neighbour lists and unions, which take every image in a box.

use num_traits::Float;

use super::PairFinder;
use crate::neighbors::{self, Neighbor};
use crate::periodic::{Cell, PeriodicBox};
use crate::union::Share;
use crate::{Error, Sphere, Vec3};

/// Neighbour lists and unions. In a box, every image counts.
impl<T: Float> PairFinder<T> {
    /// Calls `visit` with each two points, or images of them, that are at most `cutoff` apart.
    ///
    /// This is a *half list* over **every** image, where [`pairs`](Self::pairs) takes only the
    /// nearest. So in a small cell, two points may be neighbours many times, and a point may be its
    /// own. Each neighbour comes once, with `i <= j`; of `(i, i, shift)` and `(i, i, -shift)`, only
    /// one comes. For a full list, add `(j, i, -shift)`. Shifts are for the points and the cell
    /// vectors just as they were given, as in ASE and vesin. A neighbour exactly at the cutoff
    /// counts here, but not in those.
    ///
    /// Memory follows the number of points, and not of neighbours.
    ///
    /// # Errors
    ///
    /// Before any neighbour is reported:
    ///
    /// - [`Error::InvalidCutoff`], [`Error::NonFinite`], or [`Error::TooMany`] beyond `u32::MAX`
    ///   points.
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
        search.for_each_neighbor(visit);
        Ok(())
    }

    /// The list of [`for_each_neighbor`](Self::for_each_neighbor), in the same order, searched on
    /// rayon's threads.
    ///
    /// # Errors
    ///
    /// Those of [`for_each_neighbor`](Self::for_each_neighbor), and [`Error::TooManyPairs`].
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
        search.check_count()?;
        Ok(self.collector.collect(&search, points.len()))
    }

    /// [`for_each_neighbor`](Self::for_each_neighbor) with a radius for each point: every two
    /// spheres, or images of them, that touch.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeRadius`], and those of [`for_each_neighbor`](Self::for_each_neighbor) with
    /// the greatest diameter for a cutoff.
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
    /// The shares sum to the union's area and volume, or in a box to those of one cell. They come
    /// from closed forms, with no sampling. Each is normally exact except for the last two digits
    /// of its sphere's own area or volume, though a much larger neighbour or a box adds the
    /// rounding of its own size. Of equal spheres, the first has it all. The area includes the
    /// walls of cavities.
    ///
    /// Time and memory follow the number of spheres and of touching pairs.
    ///
    /// # Errors
    ///
    /// Those of [`for_each_touching`](Self::for_each_touching), [`Error::TooManyPairs`], and
    /// [`Error::OutOfRange`] if a volume overflows.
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
        search.check_count()?;
        Ok(self.union.measure(&search, spheres))
    }

    /// The reduced cell of the box. That of open space has no edges.
    fn cell(&self) -> Result<Cell<T>, Error> {
        self.periodic.as_ref().map_or_else(|| Cell::new(&[Vec3::zero(); 3]), PeriodicBox::cell)
    }
}
