//! What one sphere can be asked about one other thing.

mod overlap;
mod point;
mod raycast;

mod contact;
mod entry;
mod lens;
mod sweep;

pub use contact::Contact;
pub use sweep::Hit;
