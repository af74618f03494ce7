//! The searches for touching pairs: the finder, which owns the buffers of every search in a grid,
//! and sweep and prune, which needs no allocator.

#[cfg(feature = "alloc")]
mod finder;
#[cfg(feature = "alloc")]
pub(crate) mod limit;
mod sweep_and_prune;

#[cfg(feature = "alloc")]
pub use finder::PairFinder;
pub use sweep_and_prune::for_each_pair;
