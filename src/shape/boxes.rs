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
    pub fn from_points<P: Copy + Into<[T; 3]>>(points: &[P]) -> Result<Self, Error> {
        Sphere::check_points(points)?;
        let boxes = points.iter().map(|&p| Self::new(Vec3::of(p), Vec3::of(p)));
        boxes.reduce(|all, next| all.union(&next)).ok_or(Error::Empty)
    }

    /// The smallest box around both. It is not [valid](Self::is_valid) if either is not.
    #[doc(alias = "union")]
    #[inline]
    #[must_use]
    pub fn merged(&self, other: &Self) -> Self {
        if self.is_valid() && other.is_valid() { self.union(other) } else { Self::invalid() }
    }

    /// The box with every face moved out by `margin`, rounded outwards.
    ///
    /// A negative margin moves them in, and stops where two meet. The result is not
    /// [valid](Self::is_valid) if the box is not, or if the margin is NaN.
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
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    fn invalid() -> Self {
        Self::new(Vec3::splat(T::nan()), Vec3::splat(T::nan()))
    }
}

/// The sphere's box.
impl<T: Float> Sphere<T> {
    /// The box `center ± radius`: exactly that when it is representable, else rounded outwards.
    #[doc(alias = "bounding_box")]
    #[inline]
    #[must_use]
    pub fn to_aabb(&self) -> Aabb<T> {
        Aabb::new(self.center, self.center).widened(Vec3::splat(self.radius))
    }
}

impl<T: Float> Obb<T> {
    /// An axis-aligned box that contains the corners in exact arithmetic.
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
    #[inline]
    #[must_use]
    pub fn to_aabb(&self) -> Aabb<T> {
        Aabb::new(self.a.min(self.b), self.a.max(self.b)).widened(Vec3::splat(self.radius))
    }
}

impl<T: Float> Triangle<T> {
    /// The smallest axis-aligned box around the triangle.
    #[inline]
    #[must_use]
    pub fn to_aabb(&self) -> Aabb<T> {
        Aabb::new(self.a.min(self.b).min(self.c), self.a.max(self.b).max(self.c))
    }
}
