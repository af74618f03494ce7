//! The tests of the code that has a vector path and a plain one.
//!
//! They are a program of their own, so that they can be built again without `simd`.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod bound;
mod cull_and_transform;
#[cfg(feature = "alloc")]
mod set_and_pairs;
