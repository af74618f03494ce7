//! Values as Rust source, for build scripts that bake them into `static`s.

use alloc::format;
use alloc::string::String;
use core::fmt::Debug;

use num_traits::Float;

use crate::Vec3;
use crate::tree::Literal;

/// A constant expression for a vector, with every digit that it needs.
pub(crate) fn vector<T: Float + Debug>(vector: Vec3<T>) -> String {
    let Vec3 { x, y, z } = vector.map(Literal);
    format!("spherule::Vec3::new({x:?}, {y:?}, {z:?})")
}

/// A constant expression for a slice of these items, one to a line.
pub(crate) fn slice(items: impl Iterator<Item = String>) -> String {
    items.fold(String::from("&[\n"), |source, item| source + "    " + &item + ",\n") + "]"
}
