//! The owned tree's arrays, and the small steps that keep them in agreement.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use num_traits::Float;

use super::paged::Paged;
use crate::Aabb;
use crate::math::scalar::{larger, smaller};
use crate::tree::area::extent_sum;
use crate::tree::link::{LaneRef, Link};
use crate::tree::node::{Node, WIDTH, empty_box, reduce};

/// What editing needs to know about a node, and queries do not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record<T> {
    /// The lane that leads to the node. That of a free node names the next free one.
    pub parent: LaneRef,
    /// The number of shapes under the node.
    pub count: u32,
    /// More than the height of any child, and at least 1. It is 0 for a free node.
    pub height: u8,
    /// The [`extent_sum`] of the smallest shape under the node, or of one that has since left it.
    pub smallest: T,
    /// The node's looseness when its lanes were last chosen. See `refit`.
    pub looseness: T,
}

impl<T: Float> Record<T> {
    /// The record of a node that has nothing in it, and no parent.
    pub(super) fn new() -> Self {
        Self {
            parent: LaneRef::NOWHERE,
            count: 0,
            height: 1,
            smallest: T::infinity(),
            looseness: T::zero(),
        }
    }

    /// The node's looseness, if it has this bounding box: how much larger that is than its smallest
    /// shape.
    #[inline]
    pub(super) fn looseness_in(&self, bounds: &Aabb<T>) -> T {
        // An infinite bounding box is as loose as any can be, unless all of its shapes are infinite
        // too.
        larger(T::zero(), smaller(extent_sum(bounds), T::max_value()) - self.smallest)
    }
}

/// A shape or a subtree, while it is out of the tree.
pub(super) struct Item<T, S> {
    pub link: Link,
    pub aabb: Aabb<T>,
    /// The shape, unless the link is to a child.
    pub shape: Option<S>,
}

/// The nodes and shapes of an owned tree. `nodes`, `shapes` and `records` have an element for each
/// node.
///
/// Every node but the root holds at least two things, and its box in its parent is exactly its
/// bounding box.
#[derive(Clone, Debug)]
pub(in crate::tree) struct Store<T, S> {
    pub(super) nodes: Paged<Node<T>>,
    /// The shape in each lane. Shapes that are close in space are thus close in memory, which
    /// spares a query most of its cache misses.
    pub(super) shapes: Paged<[Option<S>; WIDTH]>,
    pub(super) records: Paged<Record<T>>,
    /// The position of the top node. There is one unless `nodes` is empty.
    pub(super) root: usize,
    /// The first free node, as a slot in it.
    pub(super) free_node: LaneRef,
    /// The slot of the shape with each index.
    pub(super) slots: Paged<LaneRef>,
    /// For each index, whether its shape is where an edit put it, and not where a build or a
    /// partial rebuild did.
    pub(super) is_new: Paged<bool>,
    /// The indices below the length of `slots` that have no shape.
    pub(super) free_indices: BTreeSet<u32>,
    /// The credit that edits must still earn before the next partial rebuild.
    pub(super) credit_needed: usize,
    /// The number of partial rebuilds so far.
    pub(super) partial_rebuilds: u32,
    /// An empty list, whose memory spares a refit from allocating.
    pub(super) scratch: Vec<u32>,
}

impl<T, S> Store<T, S> {
    pub(super) fn empty() -> Self {
        Self {
            nodes: Vec::new().into(),
            shapes: Vec::new().into(),
            records: Vec::new().into(),
            root: 0,
            free_node: LaneRef::NOWHERE,
            slots: Vec::new().into(),
            is_new: Vec::new().into(),
            free_indices: BTreeSet::new(),
            credit_needed: 0,
            partial_rebuilds: 0,
            scratch: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free_indices.len()
    }

    #[inline]
    pub(super) fn shape_in(&self, slot: LaneRef) -> Option<&S> {
        self.shapes.get(slot.node())?[slot.lane()].as_ref()
    }
}

impl<T: Float, S> Store<T, S> {
    /// Takes the lowest index that has no shape.
    pub(super) fn claim_index(&mut self) -> usize {
        self.free_indices.pop_first().map(|index| index as usize).unwrap_or_else(|| {
            self.slots.push(LaneRef::NOWHERE);
            self.is_new.push(false);
            self.slots.len() - 1
        })
    }

    /// The position of a node that has only vacant lanes, and no parent yet.
    pub(super) fn new_node(&mut self) -> usize {
        if self.free_node == LaneRef::NOWHERE {
            self.nodes.push(Node::default());
            self.shapes.push([const { None }; WIDTH]);
            self.records.push(Record::new());
            return self.nodes.len() - 1;
        }
        let node = self.free_node.node();
        self.free_node = core::mem::replace(&mut self.records[node], Record::new()).parent;
        node
    }

    /// Keeps a node for reuse. It must have no shapes, and no lane may lead to it.
    pub(super) fn release_node(&mut self, node: usize) {
        debug_assert!(self.shapes[node].iter().all(Option::is_none));
        self.nodes[node] = Node::default();
        self.records[node] = Record { parent: self.free_node, height: 0, ..Record::new() };
        self.free_node = LaneRef::new(node, 0);
    }

    /// At least as many as the levels of the tree.
    pub(super) fn levels(&self) -> usize {
        self.records.get(self.root).map_or(0, |root| root.height.into())
    }

    #[inline]
    pub(super) fn box_in(&self, slot: LaneRef) -> Aabb<T> {
        self.nodes[slot.node()].aabb(slot.lane())
    }

    /// A node's box in its parent, unless it is the root.
    #[inline]
    pub(super) fn outer_box(&self, node: usize) -> Option<Aabb<T>> {
        let parent = self.records[node].parent;
        Some(self.nodes.get(parent.node())?.aabb(parent.lane()))
    }

    /// The height of what a link leads to, which is 0 for a shape.
    #[inline]
    pub(super) fn height(&self, link: Link) -> u8 {
        if link.is_shape() { 0 } else { self.records[link.position()].height }
    }

    /// The number of shapes that a link leads to.
    #[inline]
    pub(super) fn count(&self, link: Link) -> u32 {
        if link.is_shape() { 1 } else { self.records[link.position()].count }
    }

    /// Works out a node's count, height and smallest shape from its lanes.
    #[inline(always)]
    pub(super) fn recount(&mut self, node: usize) {
        let (mut count, mut height) = (0, 0);
        for (_, link) in self.nodes[node].used() {
            count += self.count(link);
            height = height.max(self.height(link));
        }
        self.records[node] = Record { count, height: height + 1, ..self.records[node] };
        self.records[node].smallest = self.smallest_under(node);
    }

    /// The size of the smallest shape under a node, by its lanes and its children's records.
    #[inline(always)]
    pub(super) fn smallest_under(&self, position: usize) -> T {
        let node = &self.nodes[position];
        let mut sizes = [T::zero(); WIDTH];
        for (lane, lane_size) in sizes.iter_mut().enumerate() {
            *lane_size = extent_sum(&node.aabb(lane));
        }
        let mut smallest = reduce(&sizes, smaller);
        if self.records[position].height > 1 {
            for (_, link) in node.used().filter(|(_, link)| !link.is_shape()) {
                smallest = smaller(smallest, self.records[link.position()].smallest);
            }
        }
        smallest
    }

    /// Takes a node's present looseness as the one to compare with from now on.
    #[inline]
    pub(super) fn remember_looseness(&mut self, position: usize) {
        let (node, record) = (&self.nodes[position], &mut self.records[position]);
        record.looseness = record.looseness_in(&node.bounds());
    }

    /// A node as an item for its parent.
    #[inline]
    pub(super) fn as_item(&self, node: usize) -> Item<T, S> {
        let link = if self.records[node].height == 1 { Link::to_leaf } else { Link::to_branch };
        Item { link: link(node), aabb: self.nodes[node].bounds(), shape: None }
    }

    /// Fills a vacant lane, and records where the shape or the child now hangs.
    #[inline(always)]
    pub(super) fn put(&mut self, slot: LaneRef, Item { link, aabb, shape }: Item<T, S>) {
        debug_assert!(self.nodes[slot.node()].links[slot.lane()] == Link::VACANT);
        self.nodes[slot.node()].set(slot.lane(), link, &aabb);
        if link.is_shape() {
            self.slots[link.index()] = slot;
            self.shapes[slot.node()][slot.lane()] = shape;
        } else {
            self.records[link.position()].parent = slot;
        }
    }

    /// Empties a lane, if it holds anything. The boxes above are left for the caller to refit.
    #[inline(always)]
    pub(super) fn take(&mut self, slot: LaneRef) -> Option<Item<T, S>> {
        let node = self.nodes.get_mut(slot.node())?;
        let (link, aabb) = (node.links[slot.lane()], node.aabb(slot.lane()));
        node.set(slot.lane(), Link::VACANT, &empty_box());
        let shape = self.shapes[slot.node()][slot.lane()].take();
        (link != Link::VACANT).then_some(Item { link, aabb, shape })
    }
}
