//! The owned tree's arrays, and the edits on them.

use alloc::vec::Vec;
use core::iter::repeat_with;
use core::mem::take;

use num_traits::Float;

use crate::math::scalar::int;
use crate::math::simd::vectorised;
use crate::tree::Root;
use crate::tree::build::{fit_levels, nodes_for};
use crate::tree::node::{Node, Slot, VACANT, WIDTH, nothing, with_padding};
use crate::tree::partition::{Entry, partition};
use crate::tree::probe::Straying;
use crate::tree::walk::{MAX_LEVELS, Probe, Queue, Rank};
use crate::{Aabb, Shape, Vec3};

/// The tree is rebuilt when more than one in this many of its shapes have been inserted or have strayed.
const WEAR_LIMIT: usize = 40;

/// A tree with this few shapes is fast however it is arranged, so it is seldom rebuilt.
const FEW: usize = 32;

/// The slot of a free index, and the one that the root hangs from.
pub(super) const NOWHERE: Slot = Slot(VACANT);

/// What editing needs to know about a node, and queries do not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record<T> {
    pub parent: Slot,
    /// How far the node is above the leaves.
    pub height: u8,
    /// For a leaf, the box that its shapes may move within.
    pub home: Aabb<T>,
}

/// The nodes and shapes of an owned tree. The name is for where they live; it is no priority queue.
#[derive(Clone, Debug)]
pub(in crate::tree) struct Heap<T, S> {
    pub(super) nodes: Vec<Node<T>>,
    pub(super) root: Root,
    /// The shape in each slot, up to the last leaf's. Shapes that are close in space are thus close in
    /// memory, which spares a query most of its cache misses.
    pub(super) shapes: Vec<Option<S>>,
    /// The slot of the shape with each index.
    pub(super) slots: Vec<Slot>,
    /// One for each node.
    pub(super) records: Vec<Record<T>>,
    free_indices: Vec<u32>,
    /// How many shapes have been attached since the last build.
    pub(super) wear: usize,
}

impl<T, S> Heap<T, S> {
    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free_indices.len()
    }
}

impl<T: Float, S: Shape<T>> Heap<T, S> {
    pub(super) fn new(shapes: Vec<S>) -> Self {
        let entries =
            (0..).zip(&shapes).map(|(index, shape)| Entry::new(index, &shape.bounds())).collect();
        let mut heap = Self {
            nodes: Vec::new(),
            root: Root::NONE,
            slots: alloc::vec![NOWHERE; shapes.len()],
            shapes: Vec::new(),
            records: Vec::new(),
            free_indices: Vec::new(),
            wear: 0,
        };
        heap.build(entries, (0..).zip(shapes));
        heap
    }

    pub(super) fn insert(&mut self, shape: S) -> usize {
        let index = self.free_indices.pop().unwrap_or_else(|| {
            self.slots.push(NOWHERE);
            self.slots.len() as u32 - 1
        });
        self.attach(index, shape);
        self.rebuild_if_worn();
        index as usize
    }

    pub(super) fn remove(&mut self, index: usize) -> Option<S> {
        let slot = *self.slots.get(index)?;
        let shape = self.detach(slot)?;
        self.refit_above(slot.node());
        self.slots[index] = NOWHERE;
        self.free_indices.push(index as u32);
        self.rebuild_if_worn();
        Some(shape)
    }

    pub(super) fn replace(&mut self, index: usize, shape: S) -> Option<S> {
        let (slot, aabb) = (*self.slots.get(index)?, with_padding(&shape.bounds()));
        let old = self.detach(slot)?;
        let home = &self.records[slot.node()].home;
        if home.hull(&aabb) == *home {
            self.nodes[slot.node()].set(slot.lane(), index as u32, &aabb);
            self.shapes[slot.0 as usize] = Some(shape);
            self.refit_above(slot.node());
        } else {
            self.refit_above(slot.node());
            self.attach(index as u32, shape);
            self.rebuild_if_worn();
        }
        Some(old)
    }

    /// Brings every box up to date with the shapes, and moves those that have strayed.
    pub(super) fn refit_all(&mut self) {
        let mut strays = Vec::new();
        let leaves = self.nodes.iter_mut().zip(&self.records).zip(self.shapes.chunks_exact(WIDTH));
        vectorised(
            #[inline(always)]
            || {
                for ((leaf, record), shapes) in leaves.filter(|((_, record), _)| record.height == 0)
                {
                    leaf.fit_leaf(|lane, _| shapes[lane].as_ref());
                    let mut lanes = Straying(&record.home).test(leaf);
                    while let Some(lane) = lanes.pop(Rank::ANY) {
                        strays.push(leaf.links[lane]);
                    }
                }
            },
        );
        if self.is_too_worn(self.wear + strays.len()) {
            return self.rebuild();
        }
        // All the strays leave first, so that they do not draw each other into their old leaves.
        let detached = |index: u32| Some((index, self.detach(self.slots[index as usize])?));
        let strays: Vec<_> = strays.into_iter().filter_map(detached).collect();
        for height in 0..self.root.levels as u8 {
            for (node, record) in self.records.iter().enumerate() {
                if record.height == height && record.parent != NOWHERE {
                    let hull = self.nodes[node].hull();
                    self.nodes[record.parent.node()].set_aabb(record.parent.lane(), &hull);
                }
            }
        }
        strays.into_iter().for_each(|(index, shape)| self.attach(index, shape));
        self.rebuild_if_worn();
    }

    /// Takes the shape out of a slot, if it has one. The boxes above are left for the caller to refit.
    fn detach(&mut self, slot: Slot) -> Option<S> {
        let shape = self.shapes.get_mut(slot.0 as usize)?.take()?;
        self.nodes[slot.node()].set(slot.lane(), VACANT, &nothing());
        Some(shape)
    }

    /// Carries a change in a node's boxes up towards the root, as far as it makes a difference.
    pub(super) fn refit_above(&mut self, mut node: usize) {
        loop {
            let (parent, hull) = (self.records[node].parent, self.nodes[node].hull());
            if parent == NOWHERE || self.nodes[parent.node()].aabb(parent.lane()) == hull {
                return;
            }
            self.nodes[parent.node()].set_aabb(parent.lane(), &hull);
            node = parent.node();
        }
    }

    fn is_too_worn(&self, wear: usize) -> bool {
        wear > self.len() / WEAR_LIMIT + FEW
    }

    fn rebuild_if_worn(&mut self) {
        // Split nodes slow queries. A quarter more than a packed tree has is 40 bytes a shape in `f32`.
        let is_bloated = self.nodes.len() > nodes_for(self.len().max(FEW)) * 5 / 4;
        if self.is_too_worn(self.wear) || is_bloated || self.root.levels > MAX_LEVELS {
            self.rebuild();
        }
    }

    /// Builds the tree again from its leaves, whose boxes must be up to date.
    fn rebuild(&mut self) {
        let (nodes, shapes) = (take(&mut self.nodes), take(&mut self.shapes));
        let lanes = (0..).map(Slot).map(|slot| (&nodes[slot.node()], slot.lane()));
        let mut entries = Vec::with_capacity(self.len());
        for (_, (leaf, lane)) in shapes.iter().zip(lanes.clone()).filter(|(s, _)| s.is_some()) {
            entries.push(Entry::new(leaf.links[lane], &leaf.aabb(lane)));
        }
        let shapes = shapes.into_iter().zip(lanes);
        self.build(
            entries,
            shapes.filter_map(|(shape, (leaf, lane))| Some((leaf.links[lane], shape?))),
        );
    }

    /// Makes a packed tree of shapes, which come with their indices and have an entry each.
    fn build(&mut self, mut entries: Vec<Entry<T>>, shapes: impl Iterator<Item = (u32, S)>) {
        let (len, leaves) = (entries.len(), entries.len().div_ceil(WIDTH));
        partition(&mut entries[..], len);
        self.nodes = alloc::vec![Node::default(); nodes_for(len)];
        for (slot, entry) in (0..).map(Slot).zip(entries) {
            self.nodes[slot.node()].links[slot.lane()] = entry.link;
            self.slots[entry.link as usize] = slot;
        }
        self.shapes = repeat_with(|| None).take(leaves * WIDTH).collect();
        for (index, shape) in shapes {
            self.shapes[self.slots[index as usize].0 as usize] = Some(shape);
        }
        let shapes = &self.shapes[..];
        self.root = fit_levels(&mut self.nodes, len, |slot, _| shapes[slot.0 as usize].as_ref());
        self.wear = 0;

        // A node comes before its parent, which fills in its slot.
        self.records.clear();
        self.records.reserve_exact(self.nodes.len());
        for (at, node) in self.nodes.iter().enumerate() {
            let mut record = Record { parent: NOWHERE, height: 0, home: home_for(&node.hull()) };
            if at >= leaves {
                for (lane, &link) in node.links.iter().enumerate().filter(|(_, l)| **l != VACANT) {
                    let child = &mut self.records[link as usize];
                    (child.parent, record.height) = (Slot::new(at, lane), child.height + 1);
                }
            }
            self.records.push(record);
        }
    }
}

/// The mean of a box's sides, with any infinite one taken as zero.
pub(super) fn mean_side<T: Float>(aabb: &Aabb<T>) -> T {
    aabb.finite_sides().sum_abs() / int(3)
}

/// A box with a twelfth of its mean side added all round. More room would save edits, and slow queries.
pub(super) fn home_for<T: Float>(aabb: &Aabb<T>) -> Aabb<T> {
    let room = Vec3::splat(mean_side(aabb) / int(12));
    Aabb::new(aabb.min - room, aabb.max + room)
}
