#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;

// Each group depends only on those above it. The order is also that of the `Sphere` page.
mod error;
mod rounding;
mod scalar;
mod simd;
mod vec3;

mod shape;

pub mod exact;
mod query;

mod bound;
mod fit;

mod batch;
pub mod broad_phase;

mod display;
mod interop;

#[cfg(feature = "alloc")]
pub use batch::SphereSet;
pub use bound::Support;
pub use error::Error;
pub use fit::{Fit, SphereFitter};
pub use num_traits::{ConstOne, ConstZero, Float};
pub use query::{Contact, Hit};
pub use shape::{
    Aabb, Capsule, Containment, DepthRange, Frustum, Obb, Plane, Ray, Sphere, Triangle,
};
pub use vec3::Vec3;
