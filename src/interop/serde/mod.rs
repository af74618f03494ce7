//! `serde`. This is a stored format: the names and the order of the fields must never change.
//!
//! Plain shapes are read unchecked, so that whatever was saved loads again.

mod number;

use num_traits::Float;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::number::Number;
use crate::math::scalar::eps;
use crate::{AnyShape, Placed, Shape, Vec3};

impl<T: Serialize> Serialize for Vec3<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [&self.x, &self.y, &self.z].map(Number).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Vec3<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <[Number<T>; 3]>::deserialize(deserializer).map(|numbers| numbers.map(|x| x.0).into())
    }
}

/// Stores a shape as a struct with its fields. A checked shape's `checked` may refuse what was
/// read.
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
            #[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>"))]
            struct Form<T> {
                $(#[serde(with = "number")] $field: $Type),+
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

/// An owned tree is stored as the list that [`from_slots`](crate::Tree::from_slots) takes, up to
/// its last shape. Its nodes are not stored, so trees with the same slots give the same bytes.
#[cfg(feature = "alloc")]
impl<T, V: Serialize> Serialize for crate::Tree<T, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let slots = self.iter().next_back().map_or(0, |(last, _)| last + 1);
        serializer.collect_seq((0..slots).map(|index| self.get(index)))
    }
}

/// A list with an invalid shape is refused, with the index of the first.
#[cfg(feature = "alloc")]
impl<'de, T: Float, V: Shape<T> + Deserialize<'de>> Deserialize<'de> for crate::Tree<T, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_slots(Deserialize::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Placed", rename = "Placed")]
struct PlacedForm<T, V> {
    shape: V,
    axes: [Vec3<T>; 3],
    scale: T,
    origin: Vec3<T>,
}

impl<T: Serialize, V: Serialize> Serialize for Placed<T, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        PlacedForm::serialize(self, serializer)
    }
}

/// The numbers are kept as they were saved. An invalid shape, or axes that are not orthonormal, are
/// refused.
impl<'de, T: Float + Deserialize<'de>, V: Shape<T> + Deserialize<'de>> Deserialize<'de>
    for Placed<T, V>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let placed = PlacedForm::deserialize(deserializer)?;
        placed.check().map(|()| placed).map_err(D::Error::custom)
    }
}

#[cfg(feature = "alloc")]
const _: () = {
    use alloc::vec::Vec;

    use serde::ser::Error as _;

    use crate::Mesh;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Mesh")]
    struct Form<T> {
        is_solid: bool,
        vertices: Vec<Vec3<T>>,
        faces: Vec<[u32; 3]>,
    }

    /// A mesh is stored as its distinct vertices, and its faces in their first order.
    impl<T: Float + Serialize> Serialize for Mesh<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let (vertices, faces) =
                crate::mesh::indexed(&self.triangles()).map_err(S::Error::custom)?;
            Form { is_solid: self.is_solid(), vertices, faces }.serialize(serializer)
        }
    }

    /// Loading builds the mesh again, and it gives the same answers.
    impl<'de, T: Float + Deserialize<'de>> Deserialize<'de> for Mesh<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Form { is_solid, vertices, faces } = Form::<T>::deserialize(deserializer)?;
            let build = if is_solid { Self::solid } else { Self::surface };
            build(&vertices, &faces).map_err(D::Error::custom)
        }
    }
};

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
