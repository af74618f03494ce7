//! The dynamic BVH, which owns its shapes, and how it stays fast as they change.
//!
//! Every edit refits the boxes at once, so answers never depend on what follows here; only speed
//! does.
//!
//! An edit of one shape does a bounded amount of work, in three steps:
//!
//! 1. A shape that moves has its ancestors refitted. Past a threshold, it is reinserted (`refit`).
//! 2. An insertion goes down one path from the root, by least growth in area (`insert`).
//! 3. Now and then, a treelet around the edit is rebuilt by the top-down builder
//!    (`partial_rebuild`).
//!
//! The arrays grow by pages (`paged`), so that no edit copies them either.

mod build;
mod insert;
mod paged;
mod partial_rebuild;
mod refit;
mod store;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::marker::PhantomData;

use num_traits::Float;
use store::Item;
pub(super) use store::Store;

use super::build::{check_count, check_shapes};
use super::link::{LaneRef, Link};
use super::node::with_padding;
use super::storage::Access;
use super::{Node, Owned, Storage, Tree};
use crate::util::simd::prefetch;
use crate::{Error, Shape};

/// The nodes beyond which no shape is added. A [`LaneRef`] can name an eighth more, for later
/// edits.
const MAX_NODES: u64 = 7 << 26;

impl<T, S> Storage<T, S> for Owned<T, S> {}

impl<T, S> Access<T, S> for Owned<T, S> {
    #[inline]
    fn node(&self, position: usize) -> Option<&Node<T>> {
        self.store.nodes.get(position)
    }

    #[inline]
    fn positions(&self) -> usize {
        self.store.nodes.len()
    }

    #[inline]
    fn shape(&self, index: usize) -> Option<&S> {
        self.store.shape_in(*self.store.slots.get(index)?)
    }

    #[inline]
    fn shape_in(&self, slot: LaneRef, _: usize) -> Option<&S> {
        self.store.shape_in(slot)
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        if let Some(shapes) = self.store.shapes.get(leaf) {
            prefetch(shapes);
        }
    }

    #[inline]
    fn indices(&self) -> usize {
        self.store.slots.len()
    }

    #[inline]
    fn root(&self) -> usize {
        self.store.root
    }

    #[inline]
    fn count(&self) -> usize {
        self.store.len()
    }
}

/// Building and editing, with the feature `alloc`.
///
/// An index stays the same until its shape is removed, and may then be given to a new shape.
/// Queries always see the latest edits. To keep them fast, an edit of one shape now and then
/// rearranges some hundreds of its neighbours, or of the subtrees around it.
impl<T: Float, S: Shape<T>> Tree<T, S> {
    /// A tree that owns `shapes`. Each one's index is its position. This takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// [`Error::TooMany`] beyond 2³¹ shapes, or [`Error::InvalidShape`].
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Ray, Tree, Triangle, Vec3};
    ///
    /// let mesh = Tree::new(vec![Triangle::new(-Vec3::X, Vec3::X, Vec3::Y)])?;
    /// let (_, hit) = mesh.cast_ray(&Ray::new(Vec3::Z * 2.0, -Vec3::Z), f32::INFINITY, |_| true).unwrap();
    /// assert_eq!(hit.t, 2.0);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn new(shapes: Vec<S>) -> Result<Self, Error> {
        check_count(shapes.len())?;
        check_shapes(&shapes)?;
        let mut store = Store::with_hierarchy(
            shapes.len(),
            #[inline(always)]
            |index| Some(shapes[index].bounds()),
        );
        store.fill(shapes.into_iter().enumerate());
        Ok(Self::from_store(store))
    }

    /// A tree with a shape at each index whose slot has one. This restores a saved tree: it gives
    /// the same answers, and the same indices to new shapes. `serde` stores a tree as this list.
    ///
    /// # Errors
    ///
    /// [`Error::TooMany`] beyond 2³¹ slots, or [`Error::InvalidShape`] with the slot's position.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Tree};
    ///
    /// let mut tree = Tree::from_slots(vec![None, Some(Sphere::<f32>::UNIT)])?;
    /// assert_eq!((tree.len(), tree[1]), (1, Sphere::UNIT));
    /// assert_eq!(tree.insert(Sphere::UNIT), Ok(0));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn from_slots(slots: Vec<Option<S>>) -> Result<Self, Error> {
        check_count(slots.len())?;
        let is_invalid = |slot: &Option<S>| slot.as_ref().is_some_and(|shape| !shape.is_valid());
        if let Some(index) = slots.iter().position(is_invalid) {
            return Err(Error::InvalidShape { index });
        }
        let mut store =
            Store::with_hierarchy(slots.len(), |index| slots[index].as_ref().map(S::bounds));
        store.fill(slots.into_iter().enumerate().filter_map(|(index, slot)| Some((index, slot?))));
        Ok(Self::from_store(store))
    }

    /// Adds a shape, and returns its index, which is the lowest that was free.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidShape`] with index 0, or [`Error::TooMany`]. The tree is then unchanged.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Tree};
    ///
    /// let mut tree = Tree::default();
    /// let index = tree.insert(Sphere::<f32>::UNIT)?;
    /// assert_eq!(tree.get(index), Some(&Sphere::UNIT));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn insert(&mut self, shape: S) -> Result<usize, Error> {
        check_count(self.len() + 1)?;
        if self.memory.store.nodes.len() as u64 >= MAX_NODES {
            return Err(Error::TooMany);
        }
        check_shapes(core::slice::from_ref(&shape))?;
        let (store, aabb) = (&mut self.memory.store, with_padding(&shape.bounds()));
        let index = store.claim_index();
        store.insert_item(Item { link: Link::to_shape(index), aabb, shape: Some(shape) });
        Ok(index)
    }

    /// Removes and returns the shape with this index, or returns `None` if there is none.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Tree};
    ///
    /// let mut tree = Tree::new(vec![Sphere::<f32>::EMPTY, Sphere::UNIT])?;
    /// assert_eq!(tree.remove(0), Some(Sphere::EMPTY));
    /// assert_eq!((tree.len(), tree.get(1)), (1, Some(&Sphere::UNIT)));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn remove(&mut self, index: usize) -> Option<S> {
        let store = &mut self.memory.store;
        let (item, node) = store.detach(*store.slots.get(index)?)?;
        store.slots[index] = LaneRef::NOWHERE;
        store.free_indices.insert(index as u32);
        if !store.revoke_credit(index) {
            store.after_edit(node);
        }
        item.shape
    }

    /// Replaces the shape with this index, and returns the old one.
    ///
    /// To move most of the shapes, [`update_all`](Self::update_all) is faster.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchIndex`] or [`Error::InvalidShape`]. The tree is then unchanged.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Tree, Vec3};
    ///
    /// let mut tree = Tree::new(vec![Sphere::<f32>::UNIT])?;
    /// tree.set(0, Sphere::new(Vec3::X * 9.0, 1.0))?;
    /// assert!(!tree.any_intersecting(&Sphere::UNIT, |_| true));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn set(&mut self, index: usize, shape: S) -> Result<S, Error> {
        self.get(index).ok_or(Error::NoSuchIndex { index })?;
        if !shape.is_valid() {
            return Err(Error::InvalidShape { index });
        }
        let (store, aabb) = (&mut self.memory.store, with_padding(&shape.bounds()));
        let slot = store.slots[index];
        let old = store.shapes[slot.node()][slot.lane()].replace(shape);
        store.update(slot, &aabb);
        old.ok_or(Error::NoSuchIndex { index })
    }

    /// Replaces every shape with what `update` makes of its index and itself, in order of index.
    ///
    /// If the shapes have moved far among each other, in this call or in several, it also builds
    /// the tree again. That takes about as long as [`new`](Self::new), or four ordinary calls.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidShape`] with the first index for which `update` gave one. Such shapes stay
    /// as they were, and all the others are still replaced.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Tree, Vec3};
    ///
    /// let (mut tree, velocities) = (Tree::new(vec![Sphere::<f32>::UNIT; 2])?, [Vec3::X, Vec3::Y]);
    /// tree.update_all(|index, sphere| sphere.translated(velocities[index]))?;
    /// assert_eq!(tree.get(1), Some(&Sphere::new(Vec3::Y, 1.0)));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "refit")]
    pub fn update_all(&mut self, mut update: impl FnMut(usize, &S) -> S) -> Result<(), Error> {
        /// Refits when it is dropped, so that the tree stays true even if `update` panics.
        struct Refit<'a, T: Float, S: Shape<T>>(&'a mut Store<T, S>);

        impl<T: Float, S: Shape<T>> Drop for Refit<'_, T, S> {
            fn drop(&mut self) {
                self.0.update_all();
            }
        }

        let (guard, mut outcome) = (Refit(&mut self.memory.store), Ok(()));
        for (index, slot) in guard.0.slots.iter().enumerate() {
            let lanes = guard.0.shapes.get_mut(slot.node());
            let Some(shape) = lanes.and_then(|lanes| lanes[slot.lane()].as_mut()) else { continue };
            let new = update(index, shape);
            if new.is_valid() {
                *shape = new;
            } else if outcome.is_ok() {
                outcome = Err(Error::InvalidShape { index });
            }
        }
        outcome
    }

    /// Removes every shape, and frees the memory.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Builds the tree again, and frees the memory that removed shapes left. Indices and answers
    /// stay the same. It takes about as long as [`new`](Self::new).
    ///
    /// Answers never depend on this. It pays when there is time to spare, after most of the shapes
    /// were inserted one by one, or after most were removed. It pays most after many edits in a
    /// scene whose density spans several powers of ten, such as a star cluster.
    pub fn rebuild(&mut self) {
        self.memory.store.rebuild();
    }

    fn from_store(store: Store<T, S>) -> Self {
        Self { memory: Owned { store, types: PhantomData }, types: PhantomData }
    }
}

impl<T: Float, S: Shape<T>> Default for Tree<T, S> {
    /// An empty tree. It allocates nothing until a shape is added.
    fn default() -> Self {
        Self::from_store(Store::empty())
    }
}
