//! Putting a shape into the owned tree, as an R-tree does.
//!
//! The shape goes into the nearby leaf that it would enlarge least. A full node splits in two, and the
//! new half is inserted one level up. If the root splits, a new root goes on top, so the leaves stay
//! at one depth.

use core::array::from_fn;
use core::ops::ControlFlow::{Break, Continue};

use num_traits::Float;

use super::heap::{Heap, NOWHERE, Record, home_for, mean_side};
use crate::math::heap;
use crate::math::scalar::half;
use crate::tree::Root;
use crate::tree::node::{Node, Slot, VACANT, WIDTH, nothing, with_padding};
use crate::tree::partition::Entry;
use crate::tree::probe::Around;
use crate::tree::walk::{Rank, walk};
use crate::{Aabb, Shape};

/// How many nearby leaves are compared for a shape. The limit keeps a dense cluster from being slow.
const MAX_CANDIDATES: usize = 8;

/// What a lane holds: a link and a box, and in a leaf the shape too.
struct Member<T, S> {
    link: u32,
    aabb: Aabb<T>,
    shape: Option<S>,
}

impl<T: Float, S: Shape<T>> Heap<T, S> {
    /// Puts a shape into the leaf that suits it best, and refits the boxes above.
    pub(super) fn attach(&mut self, index: u32, shape: S) {
        let aabb = with_padding(&shape.bounds());
        self.wear += 1;
        if self.nodes.is_empty() {
            self.root = Root { link: self.new_node(0) as u32, levels: 1 };
        }
        let mut node = self.best_leaf(&aabb);
        let home = &mut self.records[node].home;
        *home = home.hull(&home_for(&aabb));

        let mut member = Member { link: index, aabb, shape: Some(shape) };
        loop {
            if let Some(lane) = self.nodes[node].links.iter().position(|&link| link == VACANT) {
                self.put(Slot::new(node, lane), member);
                return self.refit_above(node);
            }
            let sibling = self.split_node(node, member);
            if self.records[node].parent == NOWHERE {
                let root = self.new_node(self.records[node].height + 1);
                self.root = Root { link: root as u32, levels: self.root.levels + 1 };
                self.put(Slot::new(root, 0), self.as_member(node));
            }
            self.refit_above(node);
            (node, member) = (self.records[node].parent.node(), self.as_member(sibling));
        }
    }

    /// The leaf that a box would enlarge least. A full one costs half its mean side more, to split.
    fn best_leaf(&self, aabb: &Aabb<T>) -> usize {
        let (mut best, mut least) = (None, T::infinity());
        let (probe, to_leaves) = (Around(Entry::new(0, aabb).center.into()), self.root.to_leaves());
        let mut tried = 0;
        let visit = |_, at: usize, cutoff: &mut Rank| {
            let Some(leaf) = self.nodes.get(at) else { return Continue(()) };
            let hull = leaf.hull();
            let beyond = |outer: T, inner: T| if inner < outer { outer - inner } else { T::zero() };
            let growth = aabb.max.zip(hull.max, beyond) + hull.min.zip(aabb.min, beyond);
            let split =
                if leaf.links.contains(&VACANT) { T::zero() } else { mean_side(&hull) * half() };
            if best.is_none() || growth.sum_abs() + split < least {
                (best, least) = (Some(at), growth.sum_abs() + split);
                // A leaf must grow at least as far as it is from the box's centre.
                *cutoff = Rank::of(least * least);
            }
            tried += 1;
            if tried < MAX_CANDIDATES { Continue(()) } else { Break(()) }
        };
        walk(&self.nodes, to_leaves, &probe, Rank::ANY, |_| {}, visit);
        // Node 0 is always a leaf.
        best.unwrap_or(0)
    }

    /// Shares a full node's members, and one more, between itself and a new node, which it returns.
    fn split_node(&mut self, node: usize, extra: Member<T, S>) -> usize {
        let (full, mut extra) = (core::mem::take(&mut self.nodes[node]), Some(extra));
        let mut members: [_; WIDTH + 1] = from_fn(|lane| {
            let Some(&link) = full.links.get(lane) else { return extra.take() };
            let shape =
                self.shapes.get_mut(Slot::new(node, lane).0 as usize).and_then(Option::take);
            Some(Member { link, aabb: full.aabb(lane), shape })
        });
        let aabb = |k: usize| members[k].as_ref().map_or_else(nothing, |member| member.aabb);
        let (order, cut) = best_split(from_fn(aabb));

        let sibling = self.new_node(self.records[node].height);
        for (half, chosen) in [(node, &order[..cut]), (sibling, &order[cut..])] {
            for (lane, member) in chosen.iter().filter_map(|&k| members[k].take()).enumerate() {
                self.put(Slot::new(half, lane), member);
            }
            self.records[half].home = home_for(&self.nodes[half].hull());
        }
        sibling
    }

    fn new_node(&mut self, height: u8) -> usize {
        self.nodes.push(Node::default());
        self.records.push(Record { parent: NOWHERE, height, home: nothing() });
        if height == 0 {
            self.shapes.resize_with(self.nodes.len() * WIDTH, || None);
        }
        self.nodes.len() - 1
    }

    fn as_member(&self, node: usize) -> Member<T, S> {
        Member { link: node as u32, aabb: self.nodes[node].hull(), shape: None }
    }

    /// Fills a lane, and records where the shape or the child node now hangs.
    fn put(&mut self, slot: Slot, Member { link, aabb, shape }: Member<T, S>) {
        self.nodes[slot.node()].set(slot.lane(), link, &aabb);
        if shape.is_some() {
            (self.slots[link as usize], self.shapes[slot.0 as usize]) = (slot, shape);
        } else {
            self.records[link as usize].parent = slot;
        }
    }
}

/// An order for the boxes and a place to cut it, that leave the two hulls as small as they can be.
///
/// As in the R*-tree, it tries each axis and each cut that leaves at least three on either side.
fn best_split<T: Float>(boxes: [Aabb<T>; WIDTH + 1]) -> ([usize; WIDTH + 1], usize) {
    let centers = boxes.map(|aabb| Entry::new(0, &aabb).center);
    let size =
        |chosen: &[usize]| mean_side(&chosen.iter().fold(nothing(), |all, &k| all.hull(&boxes[k])));
    let (mut best, mut least) = ((from_fn(|k| k), WIDTH / 2), T::infinity());
    for axis in [0, 1, 2] {
        let mut order = from_fn(|k| k);
        heap::sort(&mut order, |&a, &b| centers[a][axis] < centers[b][axis]);
        for cut in [4, 5, 3, 6] {
            let cost = size(&order[..cut]) + size(&order[cut..]);
            if cost < least {
                (best, least) = ((order, cut), cost);
            }
        }
    }
    best
}
