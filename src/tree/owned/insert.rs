//! Putting a shape into the owned tree, and taking one out.
//!
//! Each touches only one path from the root. They leave the tree a little worse each time, which
//! `regroup` makes up for.

use num_traits::Float;

use super::store::{Member, Store};
use crate::Aabb;
use crate::math::scalar::{int, smaller};
use crate::tree::area::{area, clamped, joined, size};
use crate::tree::link::{Link, Slot};
use crate::tree::node::{Node, WIDTH};
use crate::tree::queue::{Ordered, Queue, Rank};
use crate::util::simd::vectorised;

/// Where a box goes in a full node.
enum WayIn {
    /// Beside what a lane holds, under a new node.
    Beside(usize),
    /// Into the child that a lane leads to.
    Within(usize),
}

/// Whether two boxes are so nearly the same that most queries which meet one meet the other.
#[inline]
fn are_twins<T: Float>(a: &Aabb<T>, b: &Aabb<T>) -> bool {
    area(&joined(a, b)) * int(3) <= smaller(area(a), area(b)) * int(4)
}

impl<T: Float, S> Store<T, S> {
    /// Puts a shape into the node that suits it best, making room there if it is full.
    pub(super) fn place(&mut self, shape: Member<T, S>) {
        if self.nodes.len() == 0 {
            self.root = self.new_node();
        }
        self.is_new[shape.link.index()] = true;
        let node = vectorised(
            #[inline(always)]
            || {
                let aabb = clamped(&shape.aabb);
                let slot = self.vacant_lane(self.best_node(&aabb), &aabb);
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
            if growth(&own) + grown / int(8) > around / int(4) || are_twins(&own, aabb) {
                return position;
            }
            around = grown;
            position = node.links[lane].position();
        }
    }

    /// A vacant lane in or under a node. In a full one, the box shares a lane with a neighbour.
    #[inline(always)]
    fn vacant_lane(&mut self, mut position: usize, aabb: &Aabb<T>) -> Slot {
        loop {
            let node = &self.nodes[position];
            if let Some(lane) = node.links.iter().position(|&link| link == Link::VACANT) {
                return Slot::new(position, lane);
            }
            match self.way_in(node, aabb) {
                WayIn::Beside(lane) => return self.push_down(Slot::new(position, lane)),
                WayIn::Within(lane) => position = node.links[lane].position(),
            }
        }
    }

    /// How a full node takes one more box. Mostly, it goes beside its nearest neighbour. But that makes the
    /// neighbour one level deeper, so the same one must not be chosen again and again.
    #[inline(always)]
    fn way_in(&self, node: &Node<T>, aabb: &Aabb<T>) -> WayIn {
        let shared = |own: &Aabb<T>| area(&joined(own, aabb));
        let nearest = cheapest(node, |_| true, shared).unwrap_or(0);
        let is_twin = |&lane: &usize| are_twins(&clamped(&node.aabb(lane)), aabb);
        let has_place = |link: Link| link.is_shape() || link == Link::VACANT;
        let is_open = |lane: usize| {
            let link = node.links[lane];
            link.is_shape() || self.nodes[link.position()].links.into_iter().any(has_place)
        };
        let other = if is_twin(&nearest) {
            // In a clump, the boxes cannot choose between the lanes, so the counts do.
            (0..WIDTH).filter(is_twin).min_by_key(|&lane| self.count(node.links[lane]))
        } else if self.height(node.links[nearest]) > 2 {
            // Giants and outliers would sink a large subtree, so they go wherever there is a place.
            cheapest(node, is_open, |own| shared(own) - area(own))
        } else {
            None
        };
        match other {
            Some(lane) if !node.links[lane].is_shape() => WayIn::Within(lane),
            _ => WayIn::Beside(other.unwrap_or(nearest)),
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
