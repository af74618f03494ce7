//! The shapes: their data, constructors and measures.

mod aabb;
mod ray;
mod sphere;

pub use aabb::Aabb;
pub use ray::Ray;
pub use sphere::Sphere;
