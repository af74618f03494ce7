//! Every touching pair among many spheres, neighbour lists of points, and the area and volume of a union.
//!
//! Each search for pairs reports every pair `i < j` for which [`Sphere::intersects_sphere`] holds, once.
//! [`for_each_pair`] needs no allocator and suits hundreds of spheres. `PairFinder`, with the
//! `alloc` feature, takes time in proportion to the spheres and pairs, and suits millions. It also
//! searches in a [`PeriodicBox`], and makes the neighbour lists of crystals and simulations.

#[cfg(feature = "alloc")]
mod finder;
#[cfg(feature = "alloc")]
mod grid;
#[cfg(feature = "alloc")]
mod neighbors;
#[cfg(feature = "rayon")]
mod parallel;
mod periodic;
mod sweep_and_prune;
#[cfg(feature = "alloc")]
mod union;

#[cfg(feature = "alloc")]
pub use finder::PairFinder;
#[cfg(feature = "alloc")]
pub use neighbors::Neighbor;
use num_traits::Float;
pub use periodic::PeriodicBox;
pub use sweep_and_prune::for_each_pair;
#[cfg(feature = "alloc")]
pub use union::Share;

use crate::math::limits::max_length;
use crate::{Error, Sphere};

/// Refuses the two lists, taken as one, unless they can be searched.
fn check<T: Float>(first: &[Sphere<T>], second: &[Sphere<T>]) -> Result<(), Error> {
    if u32::try_from(first.len().saturating_add(second.len())).is_err() {
        return Err(Error::TooMany);
    }
    // If the squared sum of two radii overflowed, those spheres would touch at any distance.
    let limit = max_length();
    let is_small = |s: &Sphere<T>| s.radius <= limit;
    let spheres = first.iter().chain(second);
    // This pass has no early exit, so it is vectorised. Only bad input is read again for its error.
    if spheres.clone().fold(true, |all, s| all & s.is_valid() & is_small(s)) {
        return Ok(());
    }
    Sphere::check_all(spheres.copied()).and(Err(Error::OutOfRange))
}
