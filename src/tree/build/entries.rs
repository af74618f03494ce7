//! The shapes as the build sees them, and the two kinds of memory that it can sort them in.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use num_traits::Float;

use crate::Aabb;
use crate::math::scalar::{half, larger};
use crate::tree::area::clamped;
use crate::tree::link::Link;
use crate::tree::node::{Node, WIDTH};
use crate::util::index::At;
use crate::util::select::Centers;

/// A shape's place and size.
#[derive(Clone, Copy)]
pub(super) struct Entry<T> {
    pub center: [T; 3],
    /// The longest side of its box.
    pub size: T,
    pub link: Link,
}

impl<T: Float> Entry<T> {
    #[inline(always)]
    pub(super) fn new(link: Link, aabb: &Aabb<T>) -> Self {
        let aabb = clamped(aabb);
        let sides = aabb.max - aabb.min;
        let size = larger(larger(sides.x, sides.y), sides.z);
        Self { center: (aabb.min + sides * half::<T>()).to_array(), size, link }
    }

    #[inline(always)]
    pub(super) fn key(&self, key: Key) -> T {
        match key {
            Key::Axis(axis) => *self.center.at(axis.into()),
            Key::Size => self.size,
        }
    }
}

/// What entries can be sorted by: a coordinate of the centre, or the size.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Axis(u8),
    Size,
}

/// The entries that a build sorts, and the nodes that it makes of them.
pub(super) trait Workspace<T>: Centers<T> {
    /// The number of entries.
    fn len(&self) -> usize;

    fn entry(&self, at: usize) -> Option<Entry<T>>;

    /// The sizes of all the entries, in any order.
    fn sizes(&self) -> impl Iterator<Item = T> {
        (0..self.len()).filter_map(|at| self.entry(at)).map(|entry| entry.size)
    }

    /// The links of a node. Nodes are first asked for in order of position.
    fn links(&mut self, node: usize) -> Option<&mut [Link; WIDTH]>;
}

/// With no allocator, the entries wait in the lanes of the last nodes, while the tree grows from
/// the first. The build's count of spare nodes keeps the two from meeting.
pub(super) struct InPlace<'a, T> {
    nodes: &'a mut [Node<T>],
    /// The lane of the first entry, counted across all the nodes.
    first: usize,
}

impl<'a, T: Float> InPlace<'a, T> {
    pub(super) fn new(nodes: &'a mut [Node<T>], len: usize) -> Self {
        Self { first: nodes.len() * WIDTH - len, nodes }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, at: usize, entry: Entry<T>) {
        let (node, lane) = ((self.first + at) / WIDTH, (self.first + at) % WIDTH);
        if let Some(Node { corners: [[x, y, z], [sizes, ..]], links }) = self.nodes.get_mut(node) {
            [x[lane], y[lane], z[lane]] = entry.center;
            sizes[lane] = entry.size;
            links[lane] = entry.link;
        }
    }
}

impl<T: Float> Centers<T> for InPlace<'_, T> {
    #[inline(always)]
    fn center(&self, at: usize) -> Option<[T; 3]> {
        self.entry(at).map(|entry| entry.center)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn exchange(&mut self, i: usize, j: usize) {
        if let (Some(first), Some(second)) = (self.entry(i), self.entry(j)) {
            self.write(i, second);
            self.write(j, first);
        }
    }
}

impl<T: Float> Workspace<T> for InPlace<'_, T> {
    fn len(&self) -> usize {
        self.nodes.len() * WIDTH - self.first
    }

    #[inline(always)]
    fn entry(&self, at: usize) -> Option<Entry<T>> {
        let (node, lane) = ((self.first + at) / WIDTH, (self.first + at) % WIDTH);
        let Node { corners: [[x, y, z], [sizes, ..]], links } = self.nodes.get(node)?;
        Some(Entry { center: [x[lane], y[lane], z[lane]], size: sizes[lane], link: links[lane] })
    }

    #[inline(always)]
    fn links(&mut self, node: usize) -> Option<&mut [Link; WIDTH]> {
        self.nodes.get_mut(node).map(|node| &mut node.links)
    }
}

/// With an allocator the entries have arrays of their own, which are faster to sort.
#[cfg(feature = "alloc")]
pub(super) struct Allocated<T> {
    /// The entries without their sizes, which most builds never read.
    places: Vec<([T; 3], Link)>,
    /// The size of the entry with each index.
    sizes: Vec<T>,
    pub links: Vec<[Link; WIDTH]>,
}

#[cfg(feature = "alloc")]
impl<T: Float> Allocated<T> {
    /// An entry for each index below `indices` that has `bounds`.
    pub(super) fn new(indices: usize, bounds: &impl Fn(usize) -> Option<Aabb<T>>) -> Self {
        let (mut places, mut sizes) =
            (Vec::with_capacity(indices), alloc::vec![T::zero(); indices]);
        for (index, size) in sizes.iter_mut().enumerate() {
            if let Some(aabb) = bounds(index) {
                let entry = Entry::new(Link::to_shape(index), &aabb);
                places.push((entry.center, entry.link));
                *size = entry.size;
            }
        }
        Self { links: Vec::with_capacity(super::nodes_for(places.len())), places, sizes }
    }
}

#[cfg(feature = "alloc")]
impl<T: Float> Centers<T> for Allocated<T> {
    #[inline(always)]
    fn center(&self, at: usize) -> Option<[T; 3]> {
        self.places.get(at).map(|place| place.0)
    }

    #[inline(always)]
    fn block(&self, first: usize, count: usize) -> impl Fn(usize) -> Option<[T; 3]> {
        let places = &self.places[first..][..count];
        move |k| places.get(k).map(|place| place.0)
    }

    #[inline]
    fn exchange(&mut self, i: usize, j: usize) {
        self.places.swap(i, j);
    }
}

#[cfg(feature = "alloc")]
impl<T: Float> Workspace<T> for Allocated<T> {
    fn len(&self) -> usize {
        self.places.len()
    }

    #[inline]
    fn entry(&self, at: usize) -> Option<Entry<T>> {
        let &(center, link) = self.places.get(at)?;
        Some(Entry { center, size: *self.sizes.get(link.index())?, link })
    }

    fn sizes(&self) -> impl Iterator<Item = T> {
        self.sizes.iter().copied()
    }

    #[inline(always)]
    fn links(&mut self, node: usize) -> Option<&mut [Link; WIDTH]> {
        if node == self.links.len() {
            self.links.push([Link::VACANT; WIDTH]);
        }
        self.links.get_mut(node)
    }
}
