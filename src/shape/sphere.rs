//! The sphere itself. Its queries are in `query`, and the ways to build one in `bound`.

use num_traits::{ConstOne, ConstZero, Float};

use crate::math::limits::max_length;
use crate::math::scalar::{eps, int, max, non_negative, pi};
use crate::{Error, Vec3};

/// A solid, closed ball: touching counts.
///
/// `==` is exact; [`approx_eq`](Self::approx_eq) and the `approx` traits allow for rounding. A NaN
/// anywhere makes predicates false. A negative radius gives unspecified answers, never a panic, and
/// [`try_new`](Self::try_new) and [`is_valid`](Self::is_valid) catch it.
///
/// # Examples
///
/// ```
/// use spherule::{Sphere, Vec3};
///
/// let sphere = Sphere::new(Vec3::new(1.0, 2.0, 3.0), 4.0);
/// assert!(sphere.contains_point(Vec3::new(5.0, 2.0, 3.0)));
/// assert_eq!(sphere.to_string(), "Sphere3D[Center=(1,2,3), Radius=4]");
/// ```
#[doc(alias = "Ball", alias = "BoundingSphere", alias = "Sphere3D")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Sphere<T> {
    /// The centre.
    pub center: Vec3<T>,
    /// The radius. Zero makes the sphere a point.
    pub radius: T,
}

impl<T: Float + ConstZero + ConstOne> Sphere<T> {
    /// Radius 0 at the origin, and the default.
    ///
    /// This is a real point, not an identity for [`merged`](Self::merged): a bound grown from it
    /// contains the origin. Start from the first element instead.
    pub const EMPTY: Self = Self::new(Vec3::ZERO, T::ZERO);

    /// Radius 1 at the origin.
    pub const UNIT: Self = Self::new(Vec3::ZERO, T::ONE);
}

impl<T: Float> Sphere<T> {
    /// The sphere with this centre and radius, unchecked.
    #[inline]
    #[must_use]
    pub const fn new(center: Vec3<T>, radius: T) -> Self {
        Self { center, radius }
    }

    /// The sphere with this centre and radius, checked.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] or [`Error::NegativeRadius`], with index 0.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Error, Sphere, Vec3};
    ///
    /// assert_eq!(Sphere::try_new(Vec3::ZERO, 1.0), Ok(Sphere::UNIT));
    /// assert!(matches!(Sphere::try_new(Vec3::ZERO, -1.0), Err(Error::NegativeRadius { .. })));
    /// ```
    #[inline]
    pub fn try_new(center: Vec3<T>, radius: T) -> Result<Self, Error> {
        let sphere = Self::new(center, radius);
        sphere.check(0).map(|()| sphere)
    }

    /// Whether every number is finite and the radius is not negative.
    #[inline]
    #[must_use]
    pub fn is_valid(&self) -> bool {
        self.check(0).is_ok()
    }

    /// Twice the radius.
    #[inline]
    #[must_use]
    pub fn diameter(&self) -> T {
        self.radius + self.radius
    }

    /// The area of the surface, `4πr²`.
    #[inline]
    #[must_use]
    pub fn surface_area(&self) -> T {
        pi::<T>() * int(4) * self.radius * self.radius
    }

    /// The volume, `4πr³/3`.
    #[inline]
    #[must_use]
    pub fn volume(&self) -> T {
        self.surface_area() * self.radius / int(3)
    }

    /// The sphere with `margin` added to its radius. A negative margin stops at radius 0.
    #[doc(alias = "grow", alias = "shrink", alias = "loosened")]
    #[inline]
    #[must_use]
    pub fn inflated(&self, margin: T) -> Self {
        Self::new(self.center, non_negative(self.radius + margin))
    }

    /// The sphere moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(&self, offset: Vec3<T>) -> Self {
        Self::new(self.center + offset, self.radius)
    }

    /// Whether two spheres are equal except for rounding. False if either is not finite.
    ///
    /// The radii must be within 16 epsilons of the larger radius, and each coordinate of the
    /// centres within 16 epsilons of the largest coordinate or radius.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let (a, b) = (Sphere::new(Vec3::X, 0.1 + 0.2), Sphere::new(Vec3::X, 0.3));
    /// assert!(a != b && a.approx_eq(&b));
    /// ```
    #[must_use]
    pub fn approx_eq(&self, other: &Self) -> bool {
        let radius = max(self.radius.abs(), other.radius.abs());
        let scale = max(radius, max(self.center.max_abs(), other.center.max_abs()));
        scale.is_finite()
            && (self.radius - other.radius).abs() <= radius * eps(16)
            && (self.center - other.center).max_abs() <= scale * eps(16)
    }

    /// The sphere of radius 0 at `center`.
    #[inline]
    pub(crate) fn point(center: Vec3<T>) -> Self {
        Self::new(center, T::zero())
    }

    /// What a bound returns when it fails and has no `Result` to say so.
    #[inline]
    pub(crate) fn invalid() -> Self {
        Self::new(Vec3::splat(T::nan()), T::nan())
    }

    /// Refuses an invalid sphere, as element `index` of the input.
    #[inline]
    pub(crate) fn check(&self, index: usize) -> Result<(), Error> {
        if !(self.center.is_finite() && self.radius.is_finite()) {
            Err(Error::NonFinite { index })
        } else if self.radius < T::zero() {
            Err(Error::NegativeRadius { index })
        } else {
            Ok(())
        }
    }

    /// Refuses the first point that is not finite.
    pub(crate) fn check_points<P: Copy + Into<[T; 3]>>(points: &[P]) -> Result<(), Error> {
        Self::check_all(points.iter().map(|&p| Self::point(Vec3::of(p))))
    }

    /// Refuses the first invalid sphere.
    pub(crate) fn check_all(spheres: impl Iterator<Item = Self>) -> Result<(), Error> {
        spheres.enumerate().try_for_each(|(index, sphere)| sphere.check(index))
    }

    /// Refuses the two lists, taken as one, unless they can be searched for pairs.
    pub(crate) fn check_lists(first: &[Sphere<T>], second: &[Sphere<T>]) -> Result<(), Error> {
        if u32::try_from(first.len().saturating_add(second.len())).is_err() {
            return Err(Error::TooMany);
        }
        // If the squared sum of two radii overflowed, those spheres would touch at any distance.
        let limit = max_length();
        let is_small = |s: &Sphere<T>| s.radius <= limit;
        let spheres = first.iter().chain(second);
        // This pass has no early exit, so it is vectorised. Only bad input is read again for its
        // error.
        if spheres.clone().fold(true, |all, s| all & s.is_valid() & is_small(s)) {
            return Ok(());
        }
        Sphere::check_all(spheres.copied()).and(Err(Error::OutOfRange))
    }
}

impl<T: Float> Default for Sphere<T> {
    /// [`Sphere::EMPTY`].
    #[inline]
    fn default() -> Self {
        Self::point(Vec3::zero())
    }
}
