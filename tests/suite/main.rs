//! The tests of the public API, with a module for each topic.
//!
//! They are one program, so that the generic code which they share is compiled once.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod basics;
mod contacts;
#[cfg(feature = "alloc")]
mod cover;
mod doubts;
#[cfg(feature = "alloc")]
mod editing;
mod escape;
mod fitting;
mod growing;
mod interop;
mod lookalikes;
mod measuring;
#[cfg(feature = "alloc")]
mod neighbors;
#[cfg(feature = "alloc")]
mod ordered;
mod queries;
mod reader;
mod real_data;
mod resting;
mod robots;
mod shapes;
mod slide;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "alloc")]
mod tree;
#[cfg(feature = "alloc")]
mod unions;
mod walker;
mod watertight;
#[cfg(feature = "alloc")]
mod worlds;
