//! Other crates' traits and types, one file for each crate.

mod approx;
