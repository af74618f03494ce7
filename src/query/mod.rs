//! What one sphere can be asked about one other thing.

// The order of these groups is that of the `Sphere` page.
mod contains;
mod intersects;

mod distance;
mod raycast;

mod any_shape;
pub(crate) mod clipped_ball;
mod closest;
mod contact;
mod cull;
mod face;
mod impl_shape;
mod manifold;
mod sweep;
mod trilaterate;
mod volume;

pub use contact::Contact;
pub use cull::Containment;
pub use sweep::Hit;
pub(crate) use sweep::{just_before, passes_clear};
