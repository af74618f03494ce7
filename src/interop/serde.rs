//! `serde`. This is a stored format: the names and the order of the fields must never change.
//!
//! Plain shapes are read unchecked, so that whatever was saved loads again.

use num_traits::Float;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::math::scalar::eps;
use crate::{AnyShape, Vec3};

impl<T: Serialize> Serialize for Vec3<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [&self.x, &self.y, &self.z].serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Vec3<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <[T; 3]>::deserialize(deserializer).map(Self::from)
    }
}

/// Stores a shape as a struct with its fields. A checked shape's `checked` may refuse what was read.
macro_rules! stored {
    (plain $Shape:ident $name:tt $text:tt $fields:tt $parts:tt) => {
        stored!($Shape $name $fields);
    };
    (checked $Shape:ident $name:tt $text:tt $fields:tt $parts:tt) => {
        stored!($Shape $name $fields where T: Float, $Shape::checked);
    };
    ($Shape:ident $name:tt { $($field:ident: $Type:ty),+ } $(where T: $Bound:ident, $check:expr)?) => {
        const _: () = {
            use crate::$Shape;

            #[derive(Serialize, Deserialize)]
            #[serde(remote = $name, rename = $name)]
            struct Form<T> {
                $($field: $Type),+
            }

            impl<T: Serialize> Serialize for $Shape<T> {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Form::serialize(self, serializer)
                }
            }

            impl<'de, T: Deserialize<'de> $(+ $Bound)?> Deserialize<'de> for $Shape<T> {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    Form::deserialize(deserializer)
                        $(.and_then(|shape| $check(shape).map_err(D::Error::custom)))?
                }
            }
        };
    };
}

for_each_shape!(stored);

/// The stored form of an [`AnyShape`]. Binary formats store a variant's position, so new variants
/// can only ever be added at the end.
#[derive(Serialize, Deserialize)]
#[serde(remote = "AnyShape", rename = "AnyShape")]
#[serde(bound(deserialize = "T: Deserialize<'de> + Float"))]
enum AnyShapeForm<T> {
    Sphere(crate::Sphere<T>),
    Aabb(crate::Aabb<T>),
    Obb(crate::Obb<T>),
    Capsule(crate::Capsule<T>),
    Triangle(crate::Triangle<T>),
    Plane(crate::Plane<T>),
    HalfSpace(crate::HalfSpace<T>),
}

impl<T: Serialize> Serialize for AnyShape<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AnyShapeForm::serialize(self, serializer)
    }
}

impl<'de, T: Deserialize<'de> + Float> Deserialize<'de> for AnyShape<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AnyShapeForm::deserialize(deserializer)
    }
}

/// An owned tree is stored as the list that [`from_slots`](crate::Tree::from_slots) takes, up to its
/// last shape. Its nodes are not stored, so trees with the same slots give the same bytes.
#[cfg(feature = "alloc")]
impl<T, V: Serialize> Serialize for crate::Tree<T, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let slots = self.iter().next_back().map_or(0, |(last, _)| last + 1);
        serializer.collect_seq((0..slots).map(|index| self.get(index)))
    }
}

/// A list with an invalid shape is refused, with the index of the first.
#[cfg(feature = "alloc")]
impl<'de, T: Float, V: crate::Shape<T> + Deserialize<'de>> Deserialize<'de> for crate::Tree<T, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_slots(Deserialize::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl<T: Float> crate::Plane<T> {
    /// Normalising again would change the bits, so a normal is either near enough or refused.
    fn checked(self) -> Result<Self, &'static str> {
        // A normalised vector is off by 3.5u, so its square by 10u with its own rounding.
        let is_unit = (self.normal.length_squared() - T::one()).abs() <= eps(16);
        match (is_unit, self.offset.is_finite()) {
            (true, true) => Ok(self),
            (false, _) => Err("a plane's normal must be of unit length"),
            (_, false) => Err("a plane's offset must be finite"),
        }
    }
}
