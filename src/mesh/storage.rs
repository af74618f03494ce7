//! Owned and baked memory behind one interface.

use super::faces::Faces;
use super::packet::Leaf;
use crate::Vec3;

/// The memory of a [`Mesh`](super::Mesh): [`Owned`](super::Owned) or [`Baked`](super::Baked).
///
/// Use it as a bound to write a function for both. It cannot be implemented elsewhere.
pub trait Storage<T>: Access<T> {}

/// What a mesh reads. Other crates cannot name this trait, which seals [`Storage`].
pub trait Access<T> {
    #[doc(hidden)]
    type Leaf: Leaf<T>;

    /// The caller's triangles.
    #[doc(hidden)]
    fn faces(&self) -> Faces<'_, T, Self::Leaf>;

    /// The hidden triangles that close a solid's cracks and holes.
    #[doc(hidden)]
    fn caps(&self) -> Faces<'_, T, Self::Leaf>;

    /// The edges that are left open by the weighted faces and caps.
    #[doc(hidden)]
    fn boundary(&self) -> &[[Vec3<T>; 2]];
}
