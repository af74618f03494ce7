//! The tests of the public API, with a module for each topic.
//!
//! They are one program, so that the generic code which they share is compiled once.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod bound_grow;
mod bound_spheres;
#[cfg(feature = "alloc")]
mod character;
#[cfg(feature = "alloc")]
mod character_crushed;
#[cfg(feature = "alloc")]
mod compound;
mod contact_and_sweep;
#[cfg(feature = "alloc")]
mod cover;
mod defaults;
mod fit;
mod fit_doubts;
mod fit_lookalikes;
mod fit_verdicts;
mod interop;
#[cfg(feature = "serde")]
mod interop_serde;
#[cfg(feature = "alloc")]
mod limits;
mod math;
#[cfg(feature = "alloc")]
mod mesh;
#[cfg(feature = "alloc")]
mod mesh_solid;
#[cfg(feature = "alloc")]
mod neighbors;
#[cfg(feature = "alloc")]
mod ordered_float;
#[cfg(feature = "alloc")]
mod placed;
mod query;
mod reader;
mod real_data;
#[cfg(feature = "alloc")]
mod real_data_meshes;
mod shape;
mod slide;
mod slide_depenetration;
mod slide_rest;
mod sweep_watertight;
#[cfg(feature = "alloc")]
mod tree;
mod tree_clearance;
#[cfg(feature = "alloc")]
mod tree_edit;
#[cfg(feature = "alloc")]
mod union;
