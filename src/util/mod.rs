//! Containers, sorting and vector instructions, in forms that link no panic.

#[cfg(feature = "alloc")]
pub(crate) mod columns;
pub(crate) mod heap;
pub(crate) mod index;
pub(crate) mod select;
pub(crate) mod simd;
