//! The shapes: their data, constructors and measures.

mod aabb;
mod capsule;
mod frustum;
mod obb;
mod plane;
mod ray;
mod sphere;
mod triangle;

pub use aabb::Aabb;
pub use capsule::Capsule;
pub use frustum::{Containment, DepthRange, Frustum};
pub use obb::Obb;
pub use plane::Plane;
pub use ray::Ray;
pub use sphere::Sphere;
pub(crate) use triangle::Flat;
pub use triangle::Triangle;
