//! Reading a tree's shapes by index.

use core::fmt;
use core::iter::FusedIterator;
use core::ops::{Index, Range};

use super::{Owned, Storage, Tree};

/// The shapes of a [`Tree`], each with its index, in order of index. [`Tree::iter`] makes it.
pub struct Iter<'a, T, S, M = Owned<T, S>> {
    tree: &'a Tree<T, S, M>,
    indices: Range<usize>,
}

impl<'a, T, S, M: Storage<T, S>> Iterator for Iter<'a, T, S, M> {
    type Item = (usize, &'a S);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.indices.find_map(|index| Some((index, self.tree.get(index)?)))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.indices.len()))
    }
}

impl<T, S, M: Storage<T, S>> DoubleEndedIterator for Iter<'_, T, S, M> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.indices.by_ref().rev().find_map(|index| Some((index, self.tree.get(index)?)))
    }
}

impl<T, S, M: Storage<T, S>> FusedIterator for Iter<'_, T, S, M> {}

impl<T, S, M> Clone for Iter<'_, T, S, M> {
    fn clone(&self) -> Self {
        Self { tree: self.tree, indices: self.indices.clone() }
    }
}

impl<T, S, M> fmt::Debug for Iter<'_, T, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").field("indices", &self.indices).finish_non_exhaustive()
    }
}

impl<'a, T, S, M: Storage<T, S>> IntoIterator for &'a Tree<T, S, M> {
    type Item = (usize, &'a S);
    type IntoIter = Iter<'a, T, S, M>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        Iter { tree: self, indices: 0..self.memory.indices() }
    }
}

impl<T, S, M: Storage<T, S>> Index<usize> for Tree<T, S, M> {
    type Output = S;

    /// The shape with this index.
    ///
    /// # Panics
    ///
    /// If there is none. [`Tree::get`] never panics.
    #[inline]
    #[track_caller]
    fn index(&self, index: usize) -> &S {
        match self.get(index) {
            Some(shape) => shape,
            None => panic!("the tree has no shape {index}"),
        }
    }
}
