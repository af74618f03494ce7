//! The steps that touch the whole of an owned tree: building it, and fitting all of its boxes.
//!
//! A shape of the user's own may panic in `bounds`. The tree is correct whenever that is called, or
//! else a guard makes it so.

use alloc::vec::Vec;
use core::iter::repeat_with;
use core::mem;

use num_traits::Float;

use super::partial_rebuild::initial_credit_needed;
use super::store::{Record, Store};
use crate::tree::build::{BUILT_LEVELS, plan};
use crate::tree::link::LaneRef;
use crate::tree::node::{Node, WIDTH};
use crate::util::simd::vectorised;
use crate::{Aabb, Shape};

impl<T: Float, S: Shape<T>> Store<T, S> {
    /// A store with a lane for each index below `indices` that has `bounds`, to be
    /// [filled](Self::fill).
    pub(super) fn with_hierarchy(
        indices: usize,
        bounds: impl Fn(usize) -> Option<Aabb<T>>,
    ) -> Self {
        let links = plan(indices, BUILT_LEVELS, bounds);
        let mut slots = alloc::vec![LaneRef::NOWHERE; indices];
        let mut records = alloc::vec![Record::new(); links.len()];
        // A child comes after its parent, so going backwards finishes its record first.
        for (node, links) in links.iter().enumerate().rev() {
            let mut record = Record::new();
            for (lane, link) in links.iter().enumerate() {
                if link.is_shape() {
                    slots[link.index()] = LaneRef::new(node, lane);
                    record.count += 1;
                } else if let Some(child) = records.get_mut(link.position()) {
                    child.parent = LaneRef::new(node, lane);
                    record.count += child.count;
                    record.height = record.height.max(child.height + 1);
                }
            }
            records[node] = record;
        }
        slots.truncate(
            slots.iter().rposition(|&slot| slot != LaneRef::NOWHERE).map_or(0, |last| last + 1),
        );
        slots.shrink_to_fit();
        let free = (0..).zip(&slots).filter(|&(_, &slot)| slot == LaneRef::NOWHERE);
        let nodes = links.iter().map(|&links| Node { links, ..Node::default() });
        let shapes = repeat_with(|| [const { None }; WIDTH]).take(links.len());
        Self {
            nodes: Vec::from_iter(nodes).into(),
            shapes: Vec::from_iter(shapes).into(),
            free_indices: free.map(|(index, _)| index).collect(),
            is_new: alloc::vec![false; slots.len()].into(),
            credit_needed: initial_credit_needed(
                records.first().map_or(0, |root| root.count as usize),
            ),
            records: records.into(),
            slots: slots.into(),
            ..Self::empty()
        }
    }

    /// Moves the shapes, each with its index, into a store made by
    /// [`with_hierarchy`](Self::with_hierarchy).
    pub(super) fn fill(&mut self, shapes: impl Iterator<Item = (usize, S)>) {
        for (index, shape) in shapes {
            let slot = self.slots[index];
            self.shapes[slot.node()][slot.lane()] = Some(shape);
        }
        self.refit_all(
            #[inline(always)]
            |record, _, looseness| record.looseness = looseness,
        );
    }

    /// Builds the tree again, with the same indices.
    pub(super) fn rebuild(&mut self) {
        let bounds = |index: usize| self.shape_in(self.slots[index]).map(S::bounds);
        let Self { nodes, shapes, .. } =
            mem::replace(self, Self::with_hierarchy(self.slots.len(), bounds));
        let lanes = nodes
            .iter()
            .zip(shapes.into_items())
            .flat_map(|(node, shapes)| node.links.iter().zip(shapes));
        self.fill(lanes.filter_map(|(link, shape)| shape.map(|shape| (link.index(), shape))));
    }

    /// Fits every box to the shapes, from the bottom up, and calls `inspect` with each node with
    /// its looseness.
    #[inline(always)]
    pub(super) fn refit_all(&mut self, mut inspect: impl FnMut(&mut Record<T>, &Node<T>, T)) {
        let guard = Unfitted(self);
        let store = &mut *guard.0;
        let mut branches = mem::take(&mut store.scratch);
        vectorised(
            #[inline(always)]
            || {
                // The leaves are nearly all the work, and are taken in their order in memory.
                for node in 0..store.nodes.len() {
                    match store.records[node].height {
                        0 => {}
                        1 => store.refit_node(node, &mut inspect),
                        _ => branches.push(node as u32),
                    }
                }
                branches.sort_unstable_by_key(|&node| (store.records[node as usize].height, node));
                for node in branches.drain(..) {
                    store.refit_node(node as usize, &mut inspect);
                }
            },
        );
        store.scratch = branches;
        mem::forget(guard);
    }

    /// Fits the boxes of a node's shapes, and then its own box in its parent.
    #[inline(always)]
    fn refit_node(
        &mut self,
        position: usize,
        inspect: &mut impl FnMut(&mut Record<T>, &Node<T>, T),
    ) {
        let (node, shapes) = (&mut self.nodes[position], &self.shapes[position]);
        let with_children = (self.records[position].height > 1).then_some(*node);
        node.fit_shapes(|lane, _| shapes[lane].as_ref());
        if let Some(old) = &with_children {
            for lane in (0..WIDTH).filter(|&lane| shapes[lane].is_none()) {
                node.set_aabb(lane, &old.aabb(lane));
            }
        }
        self.records[position].smallest = self.smallest_under(position);
        let (node, record) = (&self.nodes[position], &mut self.records[position]);
        let bounds = node.bounds();
        inspect(record, node, record.looseness_in(&bounds));
        if let Some(parent) = self.nodes.get_mut(record.parent.node()) {
            parent.set_aabb(record.parent.lane(), &bounds);
        }
    }
}

/// A store whose boxes are being fitted. If that is cut short, every box is made infinite. Queries
/// are then as slow as a loop until the next whole fit, but they miss nothing.
struct Unfitted<'a, T: Float, S>(&'a mut Store<T, S>);

impl<T: Float, S> Drop for Unfitted<'_, T, S> {
    fn drop(&mut self) {
        for position in 0..self.0.nodes.len() {
            let node = &mut self.0.nodes[position];
            for (lane, _) in node.used() {
                node.set_aabb(lane, &Aabb::everywhere());
            }
        }
    }
}
