//! What one sphere can be asked about one other thing.

mod overlap;
mod point;
mod raycast;
