//! The pair finder, which owns the buffers.

// The order of these is that of the `PairFinder` page.
mod pairs;

mod neighbors;

use alloc::vec::Vec;
use core::fmt;

use num_traits::Float;

#[cfg(doc)]
use crate::Error;
use crate::Sphere;
use crate::grid::Grid;
use crate::neighbors::Sites;
use crate::periodic::PeriodicBox;
use crate::union::Union;

/// Finds touching pairs, or neighbours, in time that follows the size of the input and the output.
///
/// Mixed radii, far-apart clusters, flat sheets, regular lattices and dense clusters are all fast.
/// The exception is a great many pairs that only just miss, such as small spheres laid closely over
/// a cluster of large ones, each of which has to be tested. In a periodic box, radii below the
/// rounding of its length cost as much as radii of that size.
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
/// [`Error::ThinCell`] if a box repeats within twice the sum of the two largest radii, so that a
/// pair could touch twice. [`Error::TooManyPairs`] if a list would have over 50 million pairs, and
/// over 1,000 for each sphere.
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
    collector: crate::neighbors::parallel::Collector<T>,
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
            collector: crate::neighbors::parallel::Collector::new(),
            #[cfg(feature = "rayon")]
            parts: Vec::new(),
        }
    }

    /// A finder for which spheres touch when their [nearest images](PeriodicBox::displacement) do.
    ///
    /// Coordinates may lie outside the box. In a cell that is under four radii thick, use
    /// [`for_each_touching`](Self::for_each_touching), since [`pairs`](Self::pairs) refuses it.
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
