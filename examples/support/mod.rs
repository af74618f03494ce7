//! What the examples, the tests and the benchmarks share. None of it is part of the library.

#![allow(dead_code, reason = "each program uses a part")]

pub mod camera;
pub mod cover_picture;
pub mod level;
pub mod picture;
pub mod program;
pub mod reader;
pub mod shapes;
pub mod slide_picture;
pub mod targets;
pub mod walk_picture;
