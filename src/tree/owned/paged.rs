//! An array that grows without ever moving more than a page of its items.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// The number of items in a full page.
const PAGE: usize = 256;

/// The items that it was made with, in one block, and then those that were pushed since, in pages.
///
/// A full `Vec` would copy all of them to make room for one more, and stall the edit that asked for
/// it.
#[derive(Clone, Debug)]
pub(super) struct Paged<V> {
    block: Vec<V>,
    pages: Vec<Vec<V>>,
}

impl<V> From<Vec<V>> for Paged<V> {
    fn from(block: Vec<V>) -> Self {
        Self { block, pages: Vec::new() }
    }
}

impl<V> Paged<V> {
    pub(super) fn len(&self) -> usize {
        let paged = self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE + last.len());
        self.block.len() + paged
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> Option<&V> {
        match at.checked_sub(self.block.len()) {
            None => self.block.get(at),
            Some(at) => self.pages.get(at / PAGE)?.get(at % PAGE),
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, at: usize) -> Option<&mut V> {
        match at.checked_sub(self.block.len()) {
            None => self.block.get_mut(at),
            Some(at) => self.pages.get_mut(at / PAGE)?.get_mut(at % PAGE),
        }
    }

    pub(super) fn push(&mut self, item: V) {
        debug_assert!(self.pages.iter().rev().nth(1).is_none_or(|page| page.len() == PAGE));
        match self.pages.last_mut() {
            Some(page) if page.len() < PAGE => page.push(item),
            _ => self.pages.push(alloc::vec![item]),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &V> {
        self.block.iter().chain(self.pages.iter().flatten())
    }

    pub(super) fn into_items(self) -> impl Iterator<Item = V> {
        self.block.into_iter().chain(self.pages.into_iter().flatten())
    }
}

impl<V> Index<usize> for Paged<V> {
    type Output = V;

    #[inline]
    fn index(&self, at: usize) -> &V {
        self.get(at).expect("the position is in use")
    }
}

impl<V> IndexMut<usize> for Paged<V> {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut V {
        self.get_mut(at).expect("the position is in use")
    }
}
