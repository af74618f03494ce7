//! Numbers that are not finite, in text formats.
//!
//! JSON has no such numbers, and would save them as `null`. So in any human-readable format they
//! are the strings `"inf"`, `"-inf"` and `"NaN"`. Every other value passes through unchanged.
//! Serde's traits are the only way to tell that a `T` is a float, unless every user's type that
//! holds a shape were to carry a `Float` bound.

use core::fmt;

use serde::de::{self, Visitor};
use serde::ser::Impossible;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value that is saved and loaded by the functions here.
#[derive(Deserialize)]
#[serde(transparent, bound = "T: Deserialize<'de>")]
pub(super) struct Number<T>(#[serde(deserialize_with = "deserialize")] pub T);

impl<T: Serialize> Serialize for Number<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(self.0, serializer)
    }
}

pub(super) fn serialize<T: Serialize, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match serializer.is_human_readable().then(|| value.serialize(NameIfNotFinite)) {
        Some(Ok(name)) => serializer.serialize_str(name),
        _ => value.serialize(serializer),
    }
}

pub(super) fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    if deserializer.is_human_readable() {
        T::deserialize(OrName(deserializer))
    } else {
        T::deserialize(deserializer)
    }
}

/// A serializer that gives the name of a float that is not finite, and fails for anything else.
struct NameIfNotFinite;

macro_rules! failing {
    ($($method:ident $(<$V:ident>)? ($($Argument:ty),*) -> $Ok:ident;)+) => {$(
        fn $method$(<$V: Serialize + ?Sized>)?(self, $(_: $Argument),*) -> Result<Self::$Ok, fmt::Error> {
            Err(fmt::Error)
        }
    )+};
}

type Never = Impossible<&'static str, fmt::Error>;

impl Serializer for NameIfNotFinite {
    type Ok = &'static str;
    type Error = fmt::Error;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    fn serialize_f32(self, x: f32) -> Result<&'static str, fmt::Error> {
        match x {
            f32::INFINITY => Ok("inf"),
            f32::NEG_INFINITY => Ok("-inf"),
            _ => x.is_nan().then_some("NaN").ok_or(fmt::Error),
        }
    }

    fn serialize_f64(self, x: f64) -> Result<&'static str, fmt::Error> {
        if x.is_finite() { Err(fmt::Error) } else { self.serialize_f32(x as f32) }
    }

    failing! {
        serialize_bool(bool) -> Ok; serialize_char(char) -> Ok; serialize_str(&str) -> Ok; serialize_bytes(&[u8]) -> Ok;
        serialize_i8(i8) -> Ok; serialize_i16(i16) -> Ok; serialize_i32(i32) -> Ok; serialize_i64(i64) -> Ok;
        serialize_u8(u8) -> Ok; serialize_u16(u16) -> Ok; serialize_u32(u32) -> Ok; serialize_u64(u64) -> Ok;
        serialize_none() -> Ok; serialize_some<V>(&V) -> Ok; serialize_unit() -> Ok;
        serialize_unit_struct(&'static str) -> Ok;
        serialize_unit_variant(&'static str, u32, &'static str) -> Ok;
        serialize_newtype_struct<V>(&'static str, &V) -> Ok;
        serialize_newtype_variant<V>(&'static str, u32, &'static str, &V) -> Ok;
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct(&'static str, usize) -> SerializeStruct;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant;
    }

    fn collect_str<V: fmt::Display + ?Sized>(self, _: &V) -> Result<&'static str, fmt::Error> {
        Err(fmt::Error)
    }
}

/// A deserializer, or the visitor of a float, that also takes a string for a float.
struct OrName<I>(I);

macro_rules! forwarded {
    ($($method:ident($($argument:ident: $Type:ty),*))+) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $Type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.0.$method($($argument,)* visitor)
        }
    )+};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for OrName<D> {
    type Error = D::Error;

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(OrName(visitor))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(OrName(visitor))
    }

    forwarded! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_bytes() deserialize_byte_buf() deserialize_option() deserialize_unit() deserialize_seq()
        deserialize_map() deserialize_identifier() deserialize_ignored_any() deserialize_tuple(len: usize)
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for OrName<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or \"inf\", \"-inf\" or \"NaN\"")
    }

    fn visit_i64<E: de::Error>(self, x: i64) -> Result<V::Value, E> {
        self.0.visit_i64(x)
    }

    fn visit_u64<E: de::Error>(self, x: u64) -> Result<V::Value, E> {
        self.0.visit_u64(x)
    }

    fn visit_f32<E: de::Error>(self, x: f32) -> Result<V::Value, E> {
        self.0.visit_f32(x)
    }

    fn visit_f64<E: de::Error>(self, x: f64) -> Result<V::Value, E> {
        self.0.visit_f64(x)
    }

    /// Some formats, such as XML, give every number as a string.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<V::Value, E> {
        let x = text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))?;
        self.0.visit_f64(x)
    }

    /// `serde_json` gives a number as a map with one string, if it has the feature
    /// `arbitrary_precision`.
    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<V::Value, A::Error> {
        match map.next_key::<de::IgnoredAny>()? {
            Some(_) => map.next_value_seed(self),
            None => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}

impl<'de, V: Visitor<'de>> de::DeserializeSeed<'de> for OrName<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}
