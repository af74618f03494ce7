//! Arithmetic that knows nothing of shapes: scalars, vectors, rounding and small linear systems.

pub(crate) mod bits;
pub(crate) mod limits;
pub(crate) mod rounding;
pub(crate) mod scalar;
pub(crate) mod simplex;
pub(crate) mod vec2;
mod vec3;
mod vec3_ops;
pub(crate) mod wide;

pub use vec3::Vec3;
