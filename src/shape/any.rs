//! One type for lists of mixed shapes.

use num_traits::Float;

use crate::{Aabb, Capsule, HalfSpace, Obb, Plane, Sphere, Triangle};

/// Any one of the crate's solid shapes, for a list that mixes them.
///
/// Every query gives exactly what it gives for the shape inside.
///
/// # Examples
///
/// ```
/// use spherule::{Aabb, AnyShape, HalfSpace, Sphere, Vec3};
///
/// static ROOM: [AnyShape<f32>; 2] = [
///     AnyShape::HalfSpace(HalfSpace { normal: Vec3::Z, offset: 0.0 }),
///     AnyShape::Aabb(Aabb::new(Vec3::ZERO, Vec3::ONE)),
/// ];
/// let ball = Sphere::new(Vec3::splat(1.5), 1.0);
/// assert_eq!(ROOM.map(|shape| ball.intersects(&shape)), [false, true]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnyShape<T> {
    /// A sphere.
    Sphere(Sphere<T>),
    /// An axis-aligned box.
    Aabb(Aabb<T>),
    /// An oriented box.
    Obb(Obb<T>),
    /// A capsule.
    Capsule(Capsule<T>),
    /// A triangle.
    Triangle(Triangle<T>),
    /// A thin plane.
    Plane(Plane<T>),
    /// A half-space.
    HalfSpace(HalfSpace<T>),
}

/// Evaluates `$body` with `$shape` bound to the shape inside an [`AnyShape`].
macro_rules! with_shape {
    ($any:expr, $shape:ident => $body:expr) => {
        match $any {
            $crate::AnyShape::Sphere($shape) => $body,
            $crate::AnyShape::Aabb($shape) => $body,
            $crate::AnyShape::Obb($shape) => $body,
            $crate::AnyShape::Capsule($shape) => $body,
            $crate::AnyShape::Triangle($shape) => $body,
            $crate::AnyShape::Plane($shape) => $body,
            $crate::AnyShape::HalfSpace($shape) => $body,
        }
    };
}
pub(crate) use with_shape;

impl<T: Float> AnyShape<T> {
    /// Whether the shape inside is valid.
    #[must_use]
    pub fn is_valid(&self) -> bool {
        with_shape!(self, shape => shape.is_valid())
    }
}

macro_rules! from {
    ($($Shape:ident),+) => {$(
        impl<T> From<$Shape<T>> for AnyShape<T> {
            #[inline]
            fn from(shape: $Shape<T>) -> Self {
                Self::$Shape(shape)
            }
        }
    )+};
}

from!(Sphere, Aabb, Obb, Capsule, Triangle, Plane, HalfSpace);
