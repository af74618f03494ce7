//! Space that repeats.

use num_traits::Float;

use crate::{Error, Vec3};

/// A box that tiles space, so that each point has an image in every tile.
///
/// ```
/// use spherule::Vec3;
/// use spherule::broad_phase::PeriodicBox;
///
/// let slab = PeriodicBox::orthorhombic(Vec3::new(10.0, 10.0, f64::INFINITY))?;
/// assert_eq!(slab.displacement(Vec3::ONE, Vec3::new(9.0, 22.0, 9.0)), Vec3::new(-2.0, 1.0, 8.0));
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PeriodicBox<T> {
    pub(crate) lengths: Vec3<T>,
}

impl<T: Float> PeriodicBox<T> {
    /// A box with edges of these lengths along x, y and z. An infinite length is an open axis.
    ///
    /// # Errors
    ///
    /// [`Error::BoxLength`] if a length is zero, negative or NaN.
    pub fn orthorhombic(lengths: Vec3<T>) -> Result<Self, Error> {
        match lengths.to_array().iter().position(|&length| length <= T::zero() || length.is_nan()) {
            Some(axis) => Err(Error::BoxLength { axis }),
            None => Ok(Self { lengths }),
        }
    }

    /// The lengths of the edges.
    #[inline]
    #[must_use]
    pub const fn lengths(&self) -> Vec3<T> {
        self.lengths
    }

    /// The step from `from` to the nearest image of `to`. Either may lie far outside the box.
    #[doc(alias = "minimum_image")]
    #[inline]
    #[must_use]
    pub fn displacement(&self, from: Vec3<T>, to: Vec3<T>) -> Vec3<T> {
        self.folded(self.wrapped(to) - self.wrapped(from))
    }

    /// The same box for these points, with each axis opened along which no step can fold.
    #[cfg(feature = "alloc")]
    pub(super) fn opened_for(&self, points: impl Iterator<Item = Vec3<T>>) -> Self {
        let reach = points.fold(Vec3::zero(), |reach, point| reach.max(point.abs()));
        let open = |span: T, length: T| if span + span <= length { T::infinity() } else { length };
        Self { lengths: (reach + reach).zip(self.lengths, open) }
    }

    /// The image of `point` that is nearest the origin. Nothing is rounded.
    #[inline]
    pub(super) fn wrapped(&self, point: Vec3<T>) -> Vec3<T> {
        self.folded(
            point.zip(self.lengths, |x, length| if x.abs() < length { x } else { x % length }),
        )
    }

    /// The shortest image of a step that is no longer than the box. Nothing is rounded.
    #[inline]
    pub(super) fn folded(&self, step: Vec3<T>) -> Vec3<T> {
        step.zip(self.lengths, |x, length| {
            if x + x > length {
                x - length
            } else if x + x < -length {
                x + length
            } else {
                x
            }
        })
    }
}
