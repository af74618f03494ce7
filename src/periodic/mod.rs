//! Space that repeats.
//!
//! The whole-number combinations of a box's *cell vectors* form a *lattice*. The *images* of a
//! point are that point plus each lattice vector. To *wrap* a point is to replace it by its image
//! in the cell that is centred on the origin. A step's *minimum image* is its shortest one.
//!
//! | Module | Its job |
//! |---|---|
//! | `aligned` | Cell vectors along the coordinate axes, where wrapping and minimum images are exact |
//! | `reduction` | Replacing skewed cell vectors by the shortest that give the same lattice |
//! | `cell` | Wrapping and minimum images with those vectors, at any angles |
//! | `images` | The images of a point that may come near a set of wrapped points |
//! | `tiling` | Either kind of box, as the search for pairs sees it |

mod aligned;
mod cell;
#[cfg(feature = "alloc")]
mod images;
mod reduction;
#[cfg(feature = "alloc")]
mod tiling;

use aligned::Aligned;
pub(crate) use cell::Cell;
#[cfg(feature = "alloc")]
pub(crate) use cell::Counts;
#[cfg(feature = "alloc")]
pub(crate) use images::{Images, for_each_in, is_forward};
use num_traits::Float;
#[cfg(feature = "alloc")]
pub(crate) use tiling::{Lists, Tiling};

use crate::math::limits::max_length;
use crate::math::scalar::{eps, finite_size};
use crate::{Error, Vec3};

/// A box that tiles space, so that each point has an image in every tile.
///
/// Where the box lies does not matter, and points may be inside it or not.
///
/// # Examples
///
/// ```
/// use spherule::Vec3;
/// use spherule::broad_phase::PeriodicBox;
///
/// let cube = PeriodicBox::orthorhombic(Vec3::splat(10.0))?;
/// assert_eq!(cube, PeriodicBox::from_vectors(&[Vec3::X * 10.0, Vec3::Y * 10.0, Vec3::Z * 10.0])?);
/// # Ok::<(), spherule::Error>(())
/// ```
#[doc(alias = "unit_cell", alias = "pbc")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PeriodicBox<T> {
    /// The cell vectors as they were given. A direction that does not repeat has zero.
    vectors: [Vec3<T>; 3],
    lengths: Vec3<T>,
    form: Form<T>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Form<T> {
    Aligned(Aligned<T>),
    Oblique(Cell<T>),
}

impl<T: Float> PeriodicBox<T> {
    /// A box with edges of these lengths along x, y and z. An infinite length is an open axis.
    ///
    /// # Errors
    ///
    /// [`Error::BoxLength`] if a length is zero, negative or NaN.
    pub fn orthorhombic(lengths: Vec3<T>) -> Result<Self, Error> {
        if let Some(axis) = lengths.to_array().iter().position(|&x| x <= T::zero() || x.is_nan()) {
            return Err(Error::BoxLength { axis });
        }
        let edges = lengths.map(finite_size);
        let vectors = [edges * Vec3::axis(0), edges * Vec3::axis(1), edges * Vec3::axis(2)];
        Ok(Self { vectors, lengths, form: Form::Aligned(Aligned { lengths }) })
    }

    /// A box with one to three cell vectors at any angles: a wire, a slab or a crystal.
    ///
    /// Give only the vectors along which space repeats. A zero vector is refused, unlike in
    /// [`from_cell`](Self::from_cell). They may be left-handed, and very skewed. Vectors along the
    /// coordinate axes give the same bits as [`orthorhombic`](Self::orthorhombic).
    ///
    /// # Errors
    ///
    /// - [`Error::Empty`], [`Error::TooMany`] beyond three vectors, or [`Error::NonFinite`].
    /// - [`Error::Degenerate`] if the vectors are dependent to within rounding.
    /// - [`Error::OutOfRange`] if a length is far beyond the working range, or the skew is more
    ///   than 2³¹ cells.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Vec3;
    /// use spherule::broad_phase::PeriodicBox;
    ///
    /// let sheet = PeriodicBox::from_vectors(&[Vec3::new(4.0, 0.0, 0.0), Vec3::new(30.0, 3.0, 0.0)])?;
    /// assert_eq!(sheet.displacement(Vec3::ZERO, Vec3::new(2.5, 3.0, 9.0)), Vec3::new(0.5, 0.0, 9.0));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "triclinic", alias = "lattice")]
    pub fn from_vectors(vectors: &[Vec3<T>]) -> Result<Self, Error> {
        let zero = Vec3::zero();
        match *vectors {
            [] => Err(Error::Empty),
            [a] => Self::from_cell(&[a, zero, zero], [true, false, false]),
            [a, b] => Self::from_cell(&[a, b, zero], [true, true, false]),
            [a, b, c] => Self::from_cell(&[a, b, c], [true; 3]),
            _ => Err(Error::TooMany),
        }
    }

    /// A box from three cell vectors, and whether space repeats along each: ASE's `cell` and `pbc`.
    ///
    /// A vector that does not repeat is ignored, and may be zero. Shifts keep their columns.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`], [`Error::Degenerate`] or [`Error::OutOfRange`] for the vectors that
    /// repeat, as in [`from_vectors`](Self::from_vectors).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Vec3;
    /// use spherule::broad_phase::PeriodicBox;
    ///
    /// let wire = PeriodicBox::from_cell(&[Vec3::X * 20.0, Vec3::ZERO, Vec3::Z * 4.0], [false, false, true])?;
    /// assert_eq!(wire.vectors(), [Vec3::ZERO, Vec3::ZERO, Vec3::Z * 4.0]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn from_cell(cell: &[Vec3<T>; 3], repeats: [bool; 3]) -> Result<Self, Error> {
        let vectors = checked(cell, repeats)?;
        let lengths = Vec3::from(vectors).map(|vector| match vector.try_normalize() {
            Some(direction) => vector.dot(direction),
            None => T::infinity(),
        });
        let form = match Aligned::along(&vectors) {
            Some(aligned) => Form::Aligned(aligned),
            None if vectors.iter().all(is_in_range) => Form::Oblique(Cell::unreduced(&vectors)),
            None => return Err(Error::OutOfRange),
        };
        let mut periodic = Self { vectors, lengths, form };
        if let Form::Oblique(cell) = &mut periodic.form {
            cell.reduce()?;
        }
        Ok(periodic)
    }

    /// The lengths of the cell vectors, in the order given. An open axis or a missing vector has
    /// infinity.
    #[inline]
    #[must_use]
    pub const fn lengths(&self) -> Vec3<T> {
        self.lengths
    }

    /// The cell vectors, in the order of a neighbour's `shift`. One along which space does not
    /// repeat is zero.
    #[inline]
    #[must_use]
    pub const fn vectors(&self) -> [Vec3<T>; 3] {
        self.vectors
    }

    /// The image of `point` in the cell that the [vectors](Self::vectors) span from the origin.
    ///
    /// Its fractional coordinates are at least 0 and below 1. That is exact in a box along the
    /// axes, and holds to within rounding in any other. A point that is already there comes back
    /// unchanged, except that in a tilted box, one within rounding of a far face goes to the
    /// opposite face.
    ///
    /// A neighbour's `shift` is for the points as they were given, so wrapping a point changes the
    /// shifts of its contacts.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Vec3;
    /// use spherule::broad_phase::PeriodicBox;
    ///
    /// let sheet = PeriodicBox::from_vectors(&[Vec3::new(4.0, 0.0, 0.0), Vec3::new(2.0, 3.0, 0.0)])?;
    /// assert_eq!(sheet.wrap(Vec3::new(8.5, -1.0, 9.0)), Vec3::new(2.5, 2.0, 9.0));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[must_use]
    pub fn wrap(&self, point: Vec3<T>) -> Vec3<T> {
        match &self.form {
            Form::Aligned(_) => aligned::wrapped_from_corner(point, &self.vectors),
            Form::Oblique(cell) => cell.wrapped_from_corner(point, &self.vectors),
        }
    }

    /// The step from `from` to the nearest image of `to`. Either may lie far outside the box.
    ///
    /// That is the true nearest image however skewed the cell is, to within the rounding of the
    /// cell's size. Rounding fractional coordinates would not find it.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Vec3;
    /// use spherule::broad_phase::PeriodicBox;
    ///
    /// let wire = PeriodicBox::from_vectors(&[Vec3::new(3.0, 4.0, 0.0)])?;
    /// assert_eq!(wire.displacement(Vec3::ZERO, Vec3::new(30.0, 41.0, 0.0)), Vec3::Y);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "minimum_image")]
    #[inline]
    #[must_use]
    pub fn displacement(&self, from: Vec3<T>, to: Vec3<T>) -> Vec3<T> {
        match &self.form {
            Form::Aligned(aligned) => {
                aligned.minimum_image(aligned.wrapped(to) - aligned.wrapped(from))
            }
            Form::Oblique(cell) => cell.displacement(from, to),
        }
    }

    /// The length of the shortest lattice vector. It is infinite if space does not repeat.
    #[cfg(feature = "alloc")]
    pub(crate) fn shortest_period(&self) -> T {
        let lengths = match &self.form {
            Form::Aligned(_) => self.lengths.to_array(),
            Form::Oblique(cell) => cell.edges.map(|edge| edge.vector.rounded.length()),
        };
        lengths
            .into_iter()
            .filter(|&length| length > T::zero())
            .fold(T::infinity(), crate::math::scalar::smaller)
    }

    /// The reduced cell, for a box of either form.
    #[cfg(feature = "alloc")]
    pub(crate) fn cell(&self) -> Result<Cell<T>, Error> {
        match self.form {
            Form::Aligned(_) => Cell::new(&self.vectors),
            Form::Oblique(cell) => Ok(cell),
        }
    }
}

/// The vectors that repeat, which must be finite and independent, with zero in place of the others.
#[cfg_attr(target_os = "none", inline(never))]
fn checked<T: Float>(cell: &[Vec3<T>; 3], repeats: [bool; 3]) -> Result<[Vec3<T>; 3], Error> {
    let padded: [_; 3] = core::array::from_fn(|k| if repeats[k] { cell[k] } else { Vec3::zero() });
    if let Some(index) = padded.iter().position(|vector| !vector.is_finite()) {
        return Err(Error::NonFinite { index });
    }
    let repeating = cell.iter().zip(repeats).filter(|&(_, repeats)| repeats);
    let mut units = repeating.map(|(vector, _)| vector.try_normalize().unwrap_or_else(Vec3::zero));
    let span = match (units.next(), units.next(), units.next()) {
        (Some(a), Some(b), Some(c)) => a.cross(b).dot(c).abs(),
        (Some(a), Some(b), _) => a.cross(b).length(),
        (Some(a), ..) => a.length(),
        _ => T::one(),
    };
    // Rounding a vector, and then its direction, turns it by up to 2u, which makes 6u for three.
    // The products add up to 5u, and 11u is less than 8 eps.
    if span > eps(8) { Ok(padded) } else { Err(Error::Degenerate) }
}

/// Whether a cell vector is missing, or else it and its reciprocal can be squared.
fn is_in_range<T: Float>(vector: &Vec3<T>) -> bool {
    let size = vector.max_abs();
    size == T::zero() || (size <= max_length() && size * max_length() * eps(1) >= T::one())
}
