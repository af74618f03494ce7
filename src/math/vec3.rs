//! Points and directions.

use num_traits::{ConstOne, ConstZero, Float};

use crate::math::scalar::{self, convert, sqrt};

/// A point or a direction. It converts to and from arrays and tuples.
///
/// `*` and `/` take a scalar, or another vector to work component by component.
///
/// # Examples
///
/// ```
/// use spherule::Vec3;
///
/// let v = Vec3::from([1.0, 2.0, 2.0]) * 2.0;
/// assert_eq!(v.length(), 6.0);
/// assert_eq!(Vec3::<f32>::X.cross(Vec3::Y), Vec3::Z);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Vec3<T> {
    /// The first component.
    pub x: T,
    /// The second component.
    pub y: T,
    /// The third component.
    pub z: T,
}

impl<T: ConstZero + ConstOne> Vec3<T> {
    /// All zeros.
    pub const ZERO: Self = Self::new(T::ZERO, T::ZERO, T::ZERO);
    /// All ones.
    pub const ONE: Self = Self::new(T::ONE, T::ONE, T::ONE);
    /// The unit vector along x.
    pub const X: Self = Self::new(T::ONE, T::ZERO, T::ZERO);
    /// The unit vector along y.
    pub const Y: Self = Self::new(T::ZERO, T::ONE, T::ZERO);
    /// The unit vector along z.
    pub const Z: Self = Self::new(T::ZERO, T::ZERO, T::ONE);
}

impl<T> Vec3<T> {
    /// A vector with these components.
    #[inline]
    #[must_use]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }

    /// Applies `f` to each component.
    #[inline(always)]
    pub(crate) fn map<U>(self, f: impl Fn(T) -> U) -> Vec3<U> {
        Vec3::new(f(self.x), f(self.y), f(self.z))
    }

    /// Applies `f` to each pair of components.
    #[inline(always)]
    pub(crate) fn zip<U>(self, other: Self, f: impl Fn(T, T) -> U) -> Vec3<U> {
        Vec3::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    /// Reads an element of a caller's slice of points.
    #[inline(always)]
    pub(crate) fn of(point: impl Into<[T; 3]>) -> Self {
        point.into().into()
    }
}

impl<T: Float> Vec3<T> {
    /// A vector with every component equal to `value`.
    #[inline]
    #[must_use]
    pub const fn splat(value: T) -> Self {
        Self::new(value, value, value)
    }

    /// The components as `[x, y, z]`.
    #[inline]
    #[must_use]
    pub const fn to_array(self) -> [T; 3] {
        [self.x, self.y, self.z]
    }

    /// The nearest vector in another scalar. A component that overflows is not finite.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Vec3;
    ///
    /// assert_eq!(Vec3::splat(0.1_f64).cast::<f32>(), Vec3::splat(0.1));
    /// assert!(!Vec3::splat(1e300_f64).cast::<f32>().is_finite());
    /// ```
    #[inline]
    #[must_use]
    pub fn cast<U: Float>(self) -> Vec3<U> {
        self.map(convert)
    }

    /// The dot product.
    #[inline]
    #[must_use]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline]
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The Euclidean length.
    #[inline]
    #[must_use]
    pub fn length(self) -> T {
        sqrt(self.length_squared())
    }

    /// The squared length, which needs no square root.
    #[inline]
    #[must_use]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// The distance to `other`.
    #[inline]
    #[must_use]
    pub fn distance(self, other: Self) -> T {
        (self - other).length()
    }

    /// The squared distance to `other`, which needs no square root.
    #[inline]
    #[must_use]
    pub fn distance_squared(self, other: Self) -> T {
        (self - other).length_squared()
    }

    /// The unit vector in this direction, however long or short the vector is.
    ///
    /// `None` if it is zero or not finite.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Vec3;
    ///
    /// // The square of this length underflows.
    /// assert_eq!(Vec3::new(0.0, 1e-30_f32, 0.0).try_normalize(), Some(Vec3::Y));
    /// assert_eq!(Vec3::<f32>::ZERO.try_normalize(), None);
    /// ```
    #[inline]
    #[must_use]
    pub fn try_normalize(self) -> Option<Self> {
        let squared = self.length_squared();
        if squared > T::min_positive_value() / T::epsilon() && squared < T::infinity() {
            return Some(self / sqrt(squared));
        }
        let scaled = self / self.max_abs();
        scaled.is_finite().then(|| scaled / scaled.length())
    }

    /// The point a fraction `t` of the way to `other`: exactly `self` at 0 and `other` at 1.
    #[inline]
    #[must_use]
    pub fn lerp(self, other: Self, t: T) -> Self {
        self * (T::one() - t) + other * t
    }

    /// The smaller of each pair of components, or NaN where either is NaN.
    #[inline]
    #[must_use]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, scalar::min)
    }

    /// The larger of each pair of components, or NaN where either is NaN.
    #[inline]
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, scalar::max)
    }

    /// The absolute value of each component.
    #[inline]
    #[must_use]
    pub fn abs(self) -> Self {
        self.map(T::abs)
    }

    /// Whether no component is NaN or infinite.
    #[inline]
    #[must_use]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }

    /// [`Self::ZERO`], for scalars without constants.
    #[inline]
    pub(crate) fn zero() -> Self {
        Self::splat(T::zero())
    }

    /// The unit vector along axis `k`: 0, 1 or 2.
    #[inline]
    pub(crate) fn axis(k: usize) -> Self {
        Vec3::new(0, 1, 2).map(|axis| if axis == k { T::one() } else { T::zero() })
    }

    /// The unit vector in this direction: X for zero, and NaN if it is not finite.
    #[inline]
    pub(crate) fn direction(self) -> Self {
        self.try_normalize().unwrap_or_else(|| {
            if self == Self::zero() { Self::axis(0) } else { Self::splat(T::nan()) }
        })
    }

    /// A unit vector at right angles to this unit vector, along `hint`.
    ///
    /// If `hint` is 45 degrees or more from a right angle, it is taken to be mere rounding error,
    /// and an arbitrary perpendicular is returned.
    #[inline]
    pub(crate) fn perpendicular_towards(self, hint: Self) -> Self {
        let mut side = hint - self * hint.dot(self);
        let (kept, whole) = (side.length_squared(), hint.length_squared());
        if kept + kept <= whole || kept < T::min_positive_value() {
            side = self.cross(Self::axis(usize::from(self.x.abs() > self.y.abs())));
        }
        side.direction()
    }

    /// The coordinates of this vector along three axes.
    #[inline]
    pub(crate) fn along(self, [x, y, z]: &[Self; 3]) -> Self {
        Self::new(self.dot(*x), self.dot(*y), self.dot(*z))
    }

    /// The vector that has these coordinates along three axes.
    #[inline]
    pub(crate) fn combining(self, [x, y, z]: &[Self; 3]) -> Self {
        *x * self.x + *y * self.y + *z * self.z
    }

    /// The largest absolute component, or NaN if any is.
    #[inline]
    pub(crate) fn max_abs(self) -> T {
        scalar::max(scalar::max(self.x.abs(), self.y.abs()), self.z.abs())
    }

    /// The axis of the largest component, and the first on a tie.
    #[inline]
    pub(crate) fn largest_axis(self) -> usize {
        if self.x >= self.y && self.x >= self.z {
            0
        } else if self.y >= self.z {
            1
        } else {
            2
        }
    }

    /// The sum of the absolute components: an upper bound on the length.
    #[inline]
    pub(crate) fn sum_abs(self) -> T {
        self.x.abs() + self.y.abs() + self.z.abs()
    }
}
