//! Partial rebuilds, which are amortised over edits.
//!
//! A partial rebuild replaces a treelet: a node and its descendants, down to some hundreds of
//! items. In a small subtree the items are its shapes. In a large one they are whole subtrees, so
//! the cost is the same.
//!
//! Each edit earns a fixed credit. Once that covers the cost of the last rebuild, the next is done
//! above the current edit. So the work goes where the edits are, and no edit does more than one
//! rebuild.
//!
//! A game in which the same few shapes move, appear and vanish needs no rebuild at all. So a new
//! tree needs extra credit before its first, and an insertion's credit is revoked if its shape is
//! removed before any rebuild has reached it.

use alloc::vec::Vec;

use num_traits::Float;

use super::store::Store;
use crate::Aabb;
use crate::math::scalar::int;
use crate::tree::area::{area, clamped, union};
use crate::tree::build::{BUILT_LEVELS, median_levels, plan};
use crate::tree::link::{LaneRef, Link};
use crate::tree::node::{WIDTH, empty_box};
use crate::tree::traverse::MAX_LEVELS;

/// The most shapes in a subtree that is rebuilt down to its shapes. It is a quarter more than a
/// full subtree of three levels, so that one of those has room to grow.
const MAX_TREELET: u32 = 640;

/// The credit that an edit earns, counted in items. More would keep the tree faster, and make edits
/// slower.
const CREDIT_FOR_EDIT: usize = 7;

/// What a partial rebuild costs apart from its items, counted in items.
const OVERHEAD: usize = 32;

/// The levels to which a long path is cut back, which leaves it room to grow. Any tree fits in
/// these.
const SAFE_LEVELS: usize = MAX_LEVELS - 2;
const _: () = assert!(BUILT_LEVELS <= SAFE_LEVELS);

/// The part of the tree that is to be rebuilt.
struct Treelet {
    /// The nodes that will be replaced. The first is the top one.
    inner_nodes: Vec<usize>,
    /// The lanes of those nodes that hold the items.
    items: Vec<LaneRef>,
}

/// The credit that a new tree needs before its first partial rebuild. Editing a hundredth of its
/// shapes earns that.
pub(super) fn initial_credit_needed(shapes: usize) -> usize {
    shapes / 100 * CREDIT_FOR_EDIT
}

impl<T: Float, S> Store<T, S> {
    /// Revokes the credit for inserting the shape with this index, unless a partial rebuild has
    /// reached it since. Returns whether it did.
    pub(super) fn revoke_credit(&mut self, index: usize) -> bool {
        let is_new = core::mem::take(&mut self.is_new[index]);
        self.credit_needed =
            self.credit_needed.saturating_add(usize::from(is_new) * CREDIT_FOR_EDIT);
        is_new
    }

    /// Does the upkeep that is due after a shape has joined or left `node`.
    pub(super) fn after_edit(&mut self, node: usize) {
        debug_assert!(self.is_consistent(node));
        self.credit_needed = self.credit_needed.saturating_sub(CREDIT_FOR_EDIT);
        if self.credit_needed == 0 {
            self.partial_rebuilds = self.partial_rebuilds.wrapping_add(1);
            // Every 8th rebuild takes a subtree 8 times as large, every 64th one 64 times, and so
            // on.
            let eights = self.partial_rebuilds.trailing_zeros() / WIDTH.ilog2();
            let top = self.highest_above(node, u64::from(MAX_TREELET) * (WIDTH as u64).pow(eights));
            self.credit_needed = OVERHEAD + self.partial_rebuild(top);
        }
        // Starting a level early spreads the work, since many paths can reach the limit at once.
        if self.levels() >= MAX_LEVELS {
            self.shorten_longest_path();
        }
        while self.levels() > MAX_LEVELS {
            self.shorten_longest_path();
        }
    }

    /// Whether a node's count is that of its lanes, and each of its shapes and children links back
    /// to its lane.
    fn is_consistent(&self, node: usize) -> bool {
        let links_back = |(lane, link): (usize, Link)| {
            let back = if link.is_shape() {
                self.slots[link.index()]
            } else {
                self.records[link.position()].parent
            };
            back == LaneRef::new(node, lane)
        };
        let count: u32 = self.nodes[node].used().map(|(_, link)| self.count(link)).sum();
        self.nodes[node].used().all(links_back) && count == self.records[node].count
    }

    /// The highest node above `node` that has at most `limit` shapes, or else `node` itself.
    fn highest_above(&self, mut node: usize, limit: u64) -> usize {
        loop {
            let parent = self.records[node].parent.node();
            match self.records.get(parent) {
                Some(record) if u64::from(record.count) <= limit => node = parent,
                _ => return node,
            }
        }
    }

    /// The nodes from the root down to the deepest leaf.
    fn longest_path(&self) -> Vec<usize> {
        let tallest_child = |&node: &usize| {
            let children = self.nodes[node].used().filter(|(_, link)| !link.is_shape());
            children.max_by_key(|&(_, link)| self.height(link)).map(|(_, link)| link.position())
        };
        core::iter::successors(Some(self.root), tallest_child).collect()
    }

    /// Rebuilds, by median splits, the lowest subtree on the longest path that then ends within
    /// [`SAFE_LEVELS`].
    ///
    /// A long path may have most of the tree hanging from it. But few nodes are tall, so the
    /// treelet takes only those, and as many of them as one rebuild can afford.
    fn shorten_longest_path(&mut self) {
        let path = self.longest_path();
        for (depth, &top) in path.iter().enumerate().rev() {
            if depth + median_levels(self.records[top].count as usize) > SAFE_LEVELS {
                continue;
            }
            let mut fitting = None;
            for height in (0..self.records[top].height).rev() {
                // The root is the last resort, so it has no limit. Only hundreds of tall subtrees
                // would exceed one.
                let limit =
                    if depth == 0 && fitting.is_none() { usize::MAX } else { MAX_TREELET as usize };
                let Some(treelet) =
                    self.treelet_under(top, limit, |link| self.height(link) <= height)
                else {
                    break;
                };
                if depth + median_levels(treelet.items.len()) + usize::from(height) <= SAFE_LEVELS {
                    fitting = Some(treelet);
                }
            }
            if let Some(Treelet { inner_nodes, items }) = fitting {
                let levels = median_levels(items.len());
                let links = plan(items.len(), levels, |k| Some(self.box_in(items[k])));
                return self.relink(&inner_nodes, &items, &links);
            }
        }
    }

    /// Rebuilds the treelet under a node, and returns how many items there were.
    fn partial_rebuild(&mut self, top: usize) -> usize {
        let count = self.records[top].count;
        let is_small = count <= MAX_TREELET;
        // The items of a large subtree have from 1/1,024 to 1/128 of its shapes each.
        let is_item = |link: Link| !is_small && self.count(link) <= count / 128;
        let Some(Treelet { inner_nodes, items }) = self.treelet_under(top, usize::MAX, is_item)
        else {
            return 0;
        };
        let boxes: Vec<_> = items.iter().map(|&slot| self.box_in(slot)).collect();
        // One level more than a median-split tree is enough to set large items apart.
        let levels = median_levels(boxes.len()) + 1;
        let links = plan(boxes.len(), levels, |k| Some(boxes[k]));

        // Subtrees overlap more than shapes do, so a rebuild over them must show a clear gain in
        // area. It must also not deepen a tall subtree, since that could make many paths too long
        // at once.
        let is_gain = || {
            let old_area = total_area(inner_nodes.iter().map(|&node| self.nodes[node].bounds()));
            let height = |slot: &LaneRef| self.height(self.nodes[slot.node()].links[slot.lane()]);
            let tallest = usize::from(items.iter().map(height).max().unwrap_or(0));
            total_area(node_bounds(&links, &boxes)) < old_area * int(9) / int(10)
                && self.depth_of(top) + levels + tallest < MAX_LEVELS
        };
        if is_small || is_gain() {
            self.relink(&inner_nodes, &items, &links);
        }
        items.len()
    }

    /// The number of nodes above one.
    fn depth_of(&self, node: usize) -> usize {
        let parent = |&node: &usize| Some(self.records.get(node)?.parent.node());
        // The last is the root's parent, which is no node.
        core::iter::successors(parent(&node), parent).count() - 1
    }

    /// The treelet from `top` down to shapes, and to the children that `is_item` accepts. `None` if
    /// there are more than `limit` of those.
    fn treelet_under(
        &self,
        top: usize,
        limit: usize,
        is_item: impl Fn(Link) -> bool,
    ) -> Option<Treelet> {
        let (mut inner_nodes, mut items) = (alloc::vec![top], Vec::new());
        let mut next = 0;
        while let Some(&node) = inner_nodes.get(next) {
            for (lane, link) in self.nodes[node].used() {
                if link.is_shape() || is_item(link) {
                    items.push(LaneRef::new(node, lane));
                } else {
                    inner_nodes.push(link.position());
                }
            }
            // A node has at least two lanes, so there will be more items than nodes.
            if items.len().max(inner_nodes.len()) > limit {
                return None;
            }
            next += 1;
        }
        Some(Treelet { inner_nodes, items })
    }

    /// Replaces a treelet's `inner_nodes`, of which the first is its root, by nodes with these
    /// links. In those, an index is a position in `items`, and a child's position is one in
    /// `links`.
    fn relink(&mut self, inner_nodes: &[usize], items: &[LaneRef], links: &[[Link; WIDTH]]) {
        if links.is_empty() {
            // Only the root can have no items, and then it has nothing to rebuild.
            self.recount(self.root);
            return;
        }
        let mut items: Vec<_> = items.iter().map(|&slot| self.take(slot)).collect();
        for item in items.iter().flatten().filter(|item| item.link.is_shape()) {
            self.is_new[item.link.index()] = false;
        }
        let parent = self.records[inner_nodes[0]].parent;
        self.take(parent);
        inner_nodes.iter().for_each(|&node| self.release_node(node));

        let mut positions = alloc::vec![0; links.len()];
        for (at, links) in links.iter().enumerate().rev() {
            let node = self.new_node();
            for (lane, link) in links.iter().enumerate() {
                let item = if link.is_shape() {
                    items[link.index()].take()
                } else {
                    positions.get(link.position()).map(|&child| self.as_item(child))
                };
                item.into_iter().for_each(|item| self.put(LaneRef::new(node, lane), item));
            }
            self.recount(node);
            self.remember_looseness(node);
            positions[at] = node;
        }

        if parent == LaneRef::NOWHERE {
            self.root = positions[0];
        } else {
            self.put(parent, self.as_item(positions[0]));
        }
        let mut above = parent;
        while above != LaneRef::NOWHERE {
            self.recount(above.node());
            above = self.records[above.node()].parent;
        }
    }
}

/// The bounding box of each node of a [`plan`] over these boxes.
fn node_bounds<T: Float>(links: &[[Link; WIDTH]], boxes: &[Aabb<T>]) -> Vec<Aabb<T>> {
    let mut node_bounds = alloc::vec![empty_box(); links.len()];
    for (at, links) in links.iter().enumerate().rev() {
        let aabb = |link: &Link| {
            if link.is_shape() { boxes.get(link.index()) } else { node_bounds.get(link.position()) }
        };
        node_bounds[at] =
            links.iter().filter_map(aabb).fold(empty_box(), |all, aabb| union(&all, aabb));
    }
    node_bounds
}

/// The sum of the areas. An infinite box counts for none, since it would hide every other.
fn total_area<T: Float>(boxes: impl IntoIterator<Item = Aabb<T>>) -> T {
    let finite = boxes.into_iter().filter(|aabb| clamped(aabb) == *aabb);
    finite.fold(T::zero(), |sum, aabb| sum + area(&aabb))
}
