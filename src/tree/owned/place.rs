//! Putting a shape into the owned tree, and taking one out.
//!
//! Each touches only one path from the root. They leave the tree a little worse each time, which
//! `regroup` makes up for.

use num_traits::Float;

use super::store::{Member, Store};
use crate::Aabb;
use crate::math::scalar::{int, smaller};
use crate::math::simd::vectorised;
use crate::tree::area::{area, clamped, joined, size};
use crate::tree::link::{Link, Slot};
use crate::tree::node::{Node, WIDTH};
use crate::tree::queue::{Ordered, Queue, Rank};

impl<T: Float, S> Store<T, S> {
    /// Puts a shape into the node that suits it best. If that is full, the shape shares a lane with
    /// its nearest neighbour there, under a new node.
    pub(super) fn place(&mut self, shape: Member<T, S>) {
        if self.nodes.len() == 0 {
            self.root = self.new_node();
        }
        let node = vectorised(
            #[inline(always)]
            || {
                let aabb = clamped(&shape.aabb);
                let node = self.best_node(&aabb);
                let slot =
                    match self.nodes[node].links.iter().position(|&link| link == Link::VACANT) {
                        Some(lane) => Slot::new(node, lane),
                        None => {
                            let shared = |own: &Aabb<T>| area(&joined(own, &aabb));
                            let lane = cheapest(&self.nodes[node], |_| true, shared).unwrap_or(0);
                            self.push_down(Slot::new(node, lane))
                        }
                    };
                let finest = size(&shape.aabb);
                self.put(slot, shape);
                self.settle(slot.node(), 1, finest);
                self.remember_spread(slot.node());
                slot.node()
            },
        );
        self.after_edit(node);
    }

    /// Takes out the shape in a lane, if it has one. Also returns the lowest node that is left above it.
    pub(super) fn detach(&mut self, slot: Slot) -> Option<(Member<T, S>, usize)> {
        let shape = self.take(slot)?;
        let mut node = slot.node();
        // A node with one lane left is of no use, so that lane takes its place.
        let parent = self.records[node].parent;
        if parent != Slot::NOWHERE && self.nodes[node].used().count() == 1 {
            let last = (0..WIDTH).find_map(|lane| self.take(Slot::new(node, lane)))?;
            self.take(parent);
            self.put(parent, last);
            self.release_node(node);
            node = parent.node();
        }
        vectorised(
            #[inline(always)]
            || self.settle(node, -1, T::infinity()),
        );
        Some((shape, node))
    }

    /// Goes down from the root, for as long as some child can take the box without growing much.
    #[inline(always)]
    fn best_node(&self, aabb: &Aabb<T>) -> usize {
        let growth = |own: &Aabb<T>| area(&joined(own, aabb)) - area(own);
        // Where two children overlap, neither would grow. A little weight on the distance between the
        // centres then gives each the half that is nearer to it, and so draws the two apart.
        let cost =
            |own: &Aabb<T>| growth(own) + own.center().distance_squared(aabb.center()) / int(12);
        let mut position = self.root;
        let mut around = area(&joined(&clamped(&self.nodes[position].hull()), aabb));
        loop {
            let node = &self.nodes[position];
            let mut best = cheapest(node, |lane| !node.links[lane].is_shape(), cost);
            if best.is_some_and(|lane| self.is_too_coarse(node, lane, aabb)) {
                let suits = |lane: usize| {
                    !node.links[lane].is_shape() && !self.is_too_coarse(node, lane, aabb)
                };
                best = cheapest(node, suits, cost);
            }
            let Some(lane) = best else { return position };
            // A lane costs an eighth of its node's area. So staying here costs an eighth of `around`,
            // or twice that, since lanes near the root are scarce.
            let own = clamped(&node.aabb(lane));
            let grown = area(&joined(&own, aabb));
            if growth(&own) + grown / int(8) > around / int(4) {
                return position;
            }
            around = grown;
            position = node.links[lane].position();
        }
    }

    /// Whether a child has only giants, each of which fills much of it, and dwarfs this box. The boxes
    /// there are all alike, so small shapes would be scattered among them at random.
    fn is_too_coarse(&self, node: &Node<T>, lane: usize, aabb: &Aabb<T>) -> bool {
        self.records.get(node.links[lane].position()).is_some_and(|child| {
            child.finest > size(aabb) * int(8) && child.finest * int(2) >= size(&node.aabb(lane))
        })
    }

    /// Moves what a lane holds into a new node, which takes its place. Returns a vacant lane of that.
    fn push_down(&mut self, slot: Slot) -> Slot {
        let node = self.new_node();
        if let Some(member) = self.take(slot) {
            self.put(Slot::new(node, 0), member);
        }
        self.recount(node);
        self.put(slot, self.as_member(node));
        Slot::new(node, 1)
    }

    /// Brings a node and those above it up to date, after it gained `change` shapes of size `finest`.
    #[inline(always)]
    fn settle(&mut self, mut node: usize, change: i32, finest: T) {
        let (mut is_hull_changed, mut child_height) = (true, 0);
        while let Some(record) = self.records.get_mut(node) {
            record.count = record.count.wrapping_add_signed(change);
            record.finest = smaller(record.finest, finest);
            record.height = record.height.max(child_height + 1);
            child_height = record.height;
            let parent = record.parent;
            if is_hull_changed && let Some(old) = self.outer_box(node) {
                let hull = self.nodes[node].hull();
                self.nodes[parent.node()].set_aabb(parent.lane(), &hull);
                is_hull_changed = hull != old;
            }
            node = parent.node();
        }
    }
}

/// The lane whose box has the least cost, among those that are in use and that `counts` accepts.
#[inline(always)]
fn cheapest<T: Float>(
    node: &Node<T>,
    counts: impl Fn(usize) -> bool,
    cost: impl Fn(&Aabb<T>) -> T,
) -> Option<usize> {
    let lanes = Ordered::new(
        #[inline(always)]
        |lane| {
            let (link, rank) = (node.links[lane], Rank::of(cost(&clamped(&node.aabb(lane)))));
            if (link != Link::VACANT) & counts(lane) { rank } else { Rank::MISS }
        },
    );
    Ordered::lane(lanes.first(), Rank::ANY)
}
