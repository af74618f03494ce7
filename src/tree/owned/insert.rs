//! Inserting a shape into the dynamic tree, and removing one.
//!
//! Each touches only one path from the root. They leave the tree a little worse each time, which
//! `partial_rebuild` makes up for.

use num_traits::Float;

use super::store::{Item, Store};
use crate::Aabb;
use crate::math::scalar::{int, smaller};
use crate::tree::area::{area, clamped, extent_sum, union};
use crate::tree::link::{LaneRef, Link};
use crate::tree::node::{Node, WIDTH};
use crate::tree::queue::{Ordered, Queue, Rank};
use crate::util::simd::vectorised;

/// Where a box goes in a full node.
enum Insertion {
    /// Beside what a lane holds, under a new node.
    Beside(usize),
    /// Into the child that a lane leads to.
    Within(usize),
}

/// Whether two boxes are so nearly the same that most queries which meet one meet the other.
#[inline]
fn are_duplicates<T: Float>(a: &Aabb<T>, b: &Aabb<T>) -> bool {
    area(&union(a, b)) * int(3) <= smaller(area(a), area(b)) * int(4)
}

impl<T: Float, S> Store<T, S> {
    /// Puts a shape into the node that suits it best, making room there if it is full.
    pub(super) fn insert_item(&mut self, shape: Item<T, S>) {
        if self.nodes.len() == 0 {
            self.root = self.new_node();
        }
        self.is_new[shape.link.index()] = true;
        let node = vectorised(
            #[inline(always)]
            || {
                let aabb = clamped(&shape.aabb);
                let slot = self.vacant_lane(self.best_node(&aabb), &aabb);
                let smallest = extent_sum(&shape.aabb);
                self.put(slot, shape);
                self.update_ancestors(slot.node(), 1, smallest);
                self.remember_looseness(slot.node());
                slot.node()
            },
        );
        self.after_edit(node);
    }

    /// Takes out the shape in a lane, if it has one. Also returns the lowest node that is left
    /// above it.
    pub(super) fn detach(&mut self, slot: LaneRef) -> Option<(Item<T, S>, usize)> {
        let shape = self.take(slot)?;
        let mut node = slot.node();
        // A node with one lane left is of no use, so that lane takes its place.
        let parent = self.records[node].parent;
        if parent != LaneRef::NOWHERE && self.nodes[node].used().count() == 1 {
            let last = (0..WIDTH).find_map(|lane| self.take(LaneRef::new(node, lane)))?;
            self.take(parent);
            self.put(parent, last);
            self.release_node(node);
            node = parent.node();
        }
        vectorised(
            #[inline(always)]
            || self.update_ancestors(node, -1, T::infinity()),
        );
        Some((shape, node))
    }

    /// Goes down from the root, for as long as some child can take the box without growing much.
    #[inline(always)]
    fn best_node(&self, aabb: &Aabb<T>) -> usize {
        let growth = |own: &Aabb<T>| area(&union(own, aabb)) - area(own);
        // Where two children overlap, neither would grow. A little weight on the distance between
        // the centres then gives each the half that is nearer to it, and so draws the two apart.
        let cost =
            |own: &Aabb<T>| growth(own) + own.center().distance_squared(aabb.center()) / int(12);
        let mut position = self.root;
        let mut around = area(&union(&clamped(&self.nodes[position].bounds()), aabb));
        loop {
            let node = &self.nodes[position];
            let mut best = cheapest(node, |lane| !node.links[lane].is_shape(), cost);
            if best.is_some_and(|lane| self.has_only_large_shapes(node, lane, aabb)) {
                let suits = |lane: usize| {
                    !node.links[lane].is_shape() && !self.has_only_large_shapes(node, lane, aabb)
                };
                best = cheapest(node, suits, cost);
            }
            let Some(lane) = best else { return position };
            // A lane costs an eighth of its node's area. So staying here costs an eighth of
            // `around`, or twice that, since lanes near the root are scarce.
            let own = clamped(&node.aabb(lane));
            let grown = area(&union(&own, aabb));
            if growth(&own) + grown / int(8) > around / int(4) || are_duplicates(&own, aabb) {
                return position;
            }
            around = grown;
            position = node.links[lane].position();
        }
    }

    /// A vacant lane in or under a node. In a full one, the box shares a lane with a neighbour.
    #[inline(always)]
    fn vacant_lane(&mut self, mut position: usize, aabb: &Aabb<T>) -> LaneRef {
        loop {
            let node = &self.nodes[position];
            if let Some(lane) = node.links.iter().position(|&link| link == Link::VACANT) {
                return LaneRef::new(position, lane);
            }
            match self.insertion(node, aabb) {
                Insertion::Beside(lane) => return self.push_down(LaneRef::new(position, lane)),
                Insertion::Within(lane) => position = node.links[lane].position(),
            }
        }
    }

    /// How a full node takes one more box. Mostly, it goes beside its nearest neighbour. But that
    /// makes the neighbour one level deeper, so the same one must not be chosen again and again.
    #[inline(always)]
    fn insertion(&self, node: &Node<T>, aabb: &Aabb<T>) -> Insertion {
        let shared = |own: &Aabb<T>| area(&union(own, aabb));
        let nearest = cheapest(node, |_| true, shared).unwrap_or(0);
        let is_duplicate = |&lane: &usize| are_duplicates(&clamped(&node.aabb(lane)), aabb);
        let can_take_shape = |link: Link| link.is_shape() || link == Link::VACANT;
        let has_room = |lane: usize| {
            let link = node.links[lane];
            link.is_shape() || self.nodes[link.position()].links.into_iter().any(can_take_shape)
        };
        let other = if is_duplicate(&nearest) {
            // In a dense cluster, the boxes cannot choose between the lanes, so the counts do.
            (0..WIDTH).filter(is_duplicate).min_by_key(|&lane| self.count(node.links[lane]))
        } else if self.height(node.links[nearest]) > 2 {
            // Avoid deepening a tall subtree for one large or distant box.
            cheapest(node, has_room, |own| shared(own) - area(own))
        } else {
            None
        };
        match other {
            Some(lane) if !node.links[lane].is_shape() => Insertion::Within(lane),
            _ => Insertion::Beside(other.unwrap_or(nearest)),
        }
    }

    /// Whether every shape under a child is over 8 times the size of this box, and fills much of
    /// that child. Their boxes are then all alike, so they cannot guide small shapes to good
    /// leaves.
    fn has_only_large_shapes(&self, node: &Node<T>, lane: usize, aabb: &Aabb<T>) -> bool {
        self.records.get(node.links[lane].position()).is_some_and(|child| {
            child.smallest > extent_sum(aabb) * int(8)
                && child.smallest * int(2) >= extent_sum(&node.aabb(lane))
        })
    }

    /// Moves what a lane holds into a new node, which takes its place. Returns a vacant lane of
    /// that.
    fn push_down(&mut self, slot: LaneRef) -> LaneRef {
        let node = self.new_node();
        if let Some(item) = self.take(slot) {
            self.put(LaneRef::new(node, 0), item);
        }
        self.recount(node);
        self.put(slot, self.as_item(node));
        LaneRef::new(node, 1)
    }

    /// Brings a node and those above it up to date, after it gained `change` shapes of size
    /// `smallest`.
    #[inline(always)]
    fn update_ancestors(&mut self, mut node: usize, change: i32, smallest: T) {
        let (mut have_bounds_changed, mut child_height) = (true, 0);
        while let Some(record) = self.records.get_mut(node) {
            record.count = record.count.wrapping_add_signed(change);
            record.smallest = smaller(record.smallest, smallest);
            record.height = record.height.max(child_height + 1);
            child_height = record.height;
            let parent = record.parent;
            if have_bounds_changed && let Some(old) = self.outer_box(node) {
                let bounds = self.nodes[node].bounds();
                self.nodes[parent.node()].set_aabb(parent.lane(), &bounds);
                have_bounds_changed = bounds != old;
            }
            node = parent.node();
        }
    }
}

/// The lane whose box has the least cost, among those that are in use and that `is_candidate`
/// accepts.
#[inline(always)]
fn cheapest<T: Float>(
    node: &Node<T>,
    is_candidate: impl Fn(usize) -> bool,
    cost: impl Fn(&Aabb<T>) -> T,
) -> Option<usize> {
    let lanes = Ordered::new(
        #[inline(always)]
        |lane| {
            let (link, rank) = (node.links[lane], Rank::of(cost(&clamped(&node.aabb(lane)))));
            if (link != Link::VACANT) & is_candidate(lane) { rank } else { Rank::MISS }
        },
    );
    Ordered::lane(lanes.first(), Rank::ANY)
}
