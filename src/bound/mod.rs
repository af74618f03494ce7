//! Spheres that contain things, in exact arithmetic.
//!
//! All follow one rule: choose a centre by any means, then measure from the centre as it was
//! rounded, and raise the radius by the error bound of that measurement.

mod basis;
mod convert;
mod farthest;
mod grow;
mod item;
mod minimum;
mod ritter;
mod simplex;
mod support;
mod tangent;
mod through;
mod transform;

pub use support::Support;
