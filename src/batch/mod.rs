//! One query against many things. Each runs the single query's own formula, in vector lanes.

mod contained;
#[cfg(feature = "alloc")]
mod set;

#[cfg(feature = "alloc")]
pub use set::SphereSet;
