//! Planes.

use num_traits::Float;

use super::Flat;
use crate::math::scalar::eps;
use crate::{Error, HalfSpace, Sphere, Triangle, Vec3};

/// The points `p` with `normal · p == offset`, for a unit normal. It is thin and two-sided.
///
/// # Examples
///
/// ```
/// use spherule::{Plane, Vec3};
///
/// let floor = Plane::from_point_normal(Vec3::new(0.0, 5.0, 0.0), Vec3::new(0.0, 2.0, 0.0))?;
/// assert_eq!((floor.normal(), floor.offset()), (Vec3::Y, 5.0));
/// assert_eq!(floor.signed_distance(Vec3::ZERO), -5.0);
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Plane<T> {
    pub(crate) normal: Vec3<T>,
    pub(crate) offset: T,
}

impl<T: Float> Plane<T> {
    /// The plane through `point` at right angles to `normal`, which may have any length.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] with index 0, [`Error::Degenerate`] for a zero normal, or
    /// [`Error::OutOfRange`] if the offset overflows.
    pub fn from_point_normal(point: Vec3<T>, normal: Vec3<T>) -> Result<Self, Error> {
        if !(point.is_finite() && normal.is_finite()) {
            return Err(Error::NonFinite { index: 0 });
        }
        let normal = normal.try_normalize().ok_or(Error::Degenerate)?;
        let offset = normal.dot(point);
        if offset.is_finite() { Ok(Self { normal, offset }) } else { Err(Error::OutOfRange) }
    }

    /// The plane through three points, with its normal along `(b - a) × (c - a)`.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`], [`Error::Degenerate`] if the points are on a line to within rounding,
    /// or [`Error::OutOfRange`] if they are too far apart to measure.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Error, Plane, Vec3};
    ///
    /// // Seen from above, these points run counter-clockwise, so the normal points up.
    /// let ceiling = Plane::from_points(Vec3::Z, Vec3::Z + Vec3::X, Vec3::Z + Vec3::Y)?;
    /// assert!(ceiling.normal().distance(Vec3::<f64>::Z) < 1e-15);
    /// let on_a_line = Plane::<f64>::from_points(-Vec3::X, Vec3::ZERO, Vec3::X);
    /// assert_eq!(on_a_line, Err(Error::Degenerate));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn from_points(a: Vec3<T>, b: Vec3<T>, c: Vec3<T>) -> Result<Self, Error> {
        Sphere::<T>::check_points(&[a, b, c])?;
        let flat = Flat::new(&Triangle::new(a, b, c));
        if !(flat.length * flat.length).is_finite() {
            return Err(Error::OutOfRange);
        }
        // Rounding the points moves the apex by up to 2 eps of their coordinates.
        let error = a.abs().max(b.abs()).max(c.abs()).dot(flat.axes[1].abs()) + flat.length;
        if flat.apex.y <= error * eps(2) {
            return Err(Error::Degenerate);
        }
        Self::from_point_normal(a, flat.axes[2])
    }

    /// The unit normal.
    #[inline]
    #[must_use]
    pub const fn normal(&self) -> Vec3<T> {
        self.normal
    }

    /// How far the plane is from the origin, along the normal.
    #[inline]
    #[must_use]
    pub const fn offset(&self) -> T {
        self.offset
    }

    /// Whether the normal has unit length and the offset is finite, as every constructor ensures.
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        HalfSpace::new(self.normal, self.offset).is_valid()
    }
}
