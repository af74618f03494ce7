//! The file reader and the generated shapes, for both of this package's programs.

#[path = "../../../examples/support/mod.rs"]
mod support;

pub use support::{level, reader, shapes};
