//! The shapes: their data, constructors, measures and boxes. What they can be asked is in `query`.

mod aabb;
mod any;
mod axes;
mod capsule;
pub(crate) mod checks;
mod compound;
mod flat;
mod frustum;
mod half_space;
mod obb;
mod placed;
mod plane;
mod ray;
mod shape_trait;
mod sphere;
mod triangle;

// This comes last, as it does on each shape's page.
mod boxes;

pub use aabb::Aabb;
pub use any::AnyShape;
pub(crate) use any::with_shape;
pub use capsule::Capsule;
pub use compound::Compound;
pub(crate) use flat::Flat;
pub use frustum::{DepthRange, Frustum};
pub use half_space::HalfSpace;
use num_traits::Float;
pub use obb::Obb;
pub use placed::Placed;
pub use plane::Plane;
pub use ray::Ray;
pub use shape_trait::Shape;
pub use sphere::Sphere;
pub use triangle::Triangle;

use crate::math::scalar::{at_most, eps};

/// Whether a dot product of unit vectors is what it should be. A long chain of rotations passes.
#[inline]
fn is_nearly<T: Float>(dot: T, expected: T) -> bool {
    at_most((dot - expected).abs(), eps(64))
}
