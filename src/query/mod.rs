//! What one sphere can be asked about one other thing.

// The order of these groups is that of the `Sphere` page.
mod overlap;
mod point;
mod raycast;

mod bisect;
mod closest;
mod contact;
mod cull;
pub(crate) mod cut;
mod entry;
mod implementations;
mod lens;
mod meet;
mod placed;
mod shape;
mod sweep;
mod triangle_course;
mod triangle_entry;
mod triangle_path;

pub use contact::Contact;
pub use cull::Containment;
pub use placed::Placed;
pub(crate) use shape::ERRORS_OF_LEEWAY;
pub use shape::Shape;
pub use sweep::Hit;
