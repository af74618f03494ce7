//! Axis-aligned boxes that contain things, in exact arithmetic.

use num_traits::Float;

use crate::math::rounding::{add_up, padded};
use crate::{Aabb, Capsule, Error, Obb, Sphere, Triangle, Vec3};

impl<T: Float> Aabb<T> {
    /// The smallest box around the points.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`] or [`Error::NonFinite`].
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Vec3};
    ///
    /// let aabb = Aabb::from_points(&[[1.0, 0.0, 1.0], [0.0, 1.0, 0.0]])?;
    /// assert_eq!(aabb, Aabb::new(Vec3::ZERO, Vec3::ONE));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn from_points<P: Copy + Into<[T; 3]>>(points: &[P]) -> Result<Self, Error> {
        Sphere::check_points(points)?;
        let boxes = points.iter().map(|&p| Self::new(Vec3::of(p), Vec3::of(p)));
        boxes.reduce(|all, next| all.hull(&next)).ok_or(Error::Empty)
    }

    /// The smallest box around both. It is not [valid](Self::is_valid) if either is not.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Vec3};
    ///
    /// let both = Aabb::<f32>::new(-Vec3::ONE, Vec3::ZERO).merged(&Aabb::new(Vec3::X, Vec3::ONE));
    /// assert_eq!(both, Aabb::new(-Vec3::ONE, Vec3::ONE));
    /// ```
    #[doc(alias = "union")]
    #[inline]
    #[must_use]
    pub fn merged(&self, other: &Self) -> Self {
        if self.is_valid() && other.is_valid() { self.hull(other) } else { Self::invalid() }
    }

    /// The box with every face moved out by `margin`, rounded outwards.
    ///
    /// A negative margin moves them in, and stops where two meet. The result is not
    /// [valid](Self::is_valid) if the box is not, or if the margin is NaN.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Vec3};
    ///
    /// let slab = Aabb::new(Vec3::ZERO, Vec3::new(8.0, 8.0, 2.0));
    /// assert_eq!(slab.inflated(1.0).min, -Vec3::ONE);
    /// assert_eq!(slab.inflated(-3.0), Aabb::new(Vec3::new(3.0, 3.0, 1.0), Vec3::new(5.0, 5.0, 1.0)));
    /// ```
    #[doc(alias = "grow", alias = "shrink", alias = "loosened")]
    #[must_use]
    pub fn inflated(&self, margin: T) -> Self {
        if !self.is_valid() {
            return Self::invalid();
        }
        let (Self { min, max }, center) = (self.widened(Vec3::splat(margin)), self.center());
        let axis = |k: usize| if min[k] > max[k] { [center[k]; 2] } else { [min[k], max[k]] };
        let [x, y, z] = [axis(0), axis(1), axis(2)];
        Self::new(Vec3::new(x[0], y[0], z[0]), Vec3::new(x[1], y[1], z[1]))
    }

    /// The box with its faces moved out by these amounts: exactly if that is representable, and
    /// otherwise rounded outwards.
    #[inline]
    fn widened(&self, by: Vec3<T>) -> Self {
        Self::new(self.min.zip(by, |x, by| T::zero() - add_up(-x, by)), self.max.zip(by, add_up))
    }

    /// [`merged`](Self::merged), unchecked.
    #[inline]
    pub(crate) fn hull(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    fn invalid() -> Self {
        Self::new(Vec3::splat(T::nan()), Vec3::splat(T::nan()))
    }
}

/// The sphere's box.
impl<T: Float> Sphere<T> {
    /// The box `center ± radius`: exactly that when it is representable, else rounded outwards.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let aabb = Sphere::new(Vec3::splat(5.0), 2.0).to_aabb();
    /// assert_eq!((aabb.min, aabb.max), (Vec3::splat(3.0), Vec3::splat(7.0)));
    /// ```
    #[doc(alias = "bounding_box")]
    #[inline]
    #[must_use]
    pub fn to_aabb(&self) -> Aabb<T> {
        Aabb::new(self.center, self.center).widened(Vec3::splat(self.radius))
    }
}

impl<T: Float> Obb<T> {
    /// An axis-aligned box that contains the corners in exact arithmetic, with a few epsilons to spare.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Obb, Vec3};
    ///
    /// let plank = Obb::new(Vec3::ZERO, [Vec3::Y, Vec3::Z, Vec3::X], Vec3::new(4.0, 1.0, 1.0));
    /// assert!((4.0..4.00001).contains(&plank.to_aabb().max.y));
    /// ```
    #[inline]
    #[must_use]
    pub fn to_aabb(&self) -> Aabb<T> {
        // A sum of three products is off by 3u, and padding it adds u.
        let reach = self.half_extents.abs().combining(&self.axes.map(Vec3::abs));
        Aabb::new(self.center, self.center).widened(reach.map(|x| padded(x, 2)))
    }
}

impl<T: Float> Capsule<T> {
    /// The smallest axis-aligned box around the capsule, rounded outwards.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Capsule, Vec3};
    ///
    /// assert_eq!(Capsule::new(Vec3::Y, Vec3::ZERO, 2.0).to_aabb().max, Vec3::new(2.0, 3.0, 2.0));
    /// ```
    #[inline]
    #[must_use]
    pub fn to_aabb(&self) -> Aabb<T> {
        Aabb::new(self.a.min(self.b), self.a.max(self.b)).widened(Vec3::splat(self.radius))
    }
}

impl<T: Float> Triangle<T> {
    /// The smallest axis-aligned box around the triangle.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Triangle, Vec3};
    ///
    /// let corner = Triangle::<f32>::new(Vec3::X, Vec3::Y, Vec3::Z);
    /// assert_eq!(corner.to_aabb(), Aabb::new(Vec3::ZERO, Vec3::ONE));
    /// ```
    #[inline]
    #[must_use]
    pub fn to_aabb(&self) -> Aabb<T> {
        Aabb::new(self.a.min(self.b).min(self.c), self.a.max(self.b).max(self.c))
    }
}
