//! Every touching pair among many spheres, neighbour lists of points, and the area and volume of a
//! union.
//!
//! Each search for pairs reports every pair `i < j` for which [`Sphere::intersects_sphere`] holds,
//! once. [`for_each_pair`] needs no allocator and suits hundreds of spheres. `PairFinder`, with the
//! `alloc` feature, takes time in proportion to the spheres and pairs, and suits millions. It also
//! searches in a [`PeriodicBox`], and makes the neighbour lists of crystals and simulations.

#[cfg(doc)]
use crate::Sphere;
#[cfg(feature = "alloc")]
pub use crate::neighbors::Neighbor;
#[cfg(feature = "alloc")]
pub use crate::pairs::PairFinder;
pub use crate::pairs::for_each_pair;
pub use crate::periodic::PeriodicBox;
#[cfg(feature = "alloc")]
pub use crate::union::Share;
