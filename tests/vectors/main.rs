//! The tests of the code that has a vector path and a plain one.
//!
//! They are a program of their own, so that they can be built again without `simd`.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod enclosing;
#[cfg(feature = "alloc")]
mod many;
mod matrices;
