//! Building a small part of the owned tree again, a little with each edit.
//!
//! To *regroup* a node is to open it and its descendants, down to some hundreds of *members*, and to
//! arrange those as a new tree would. The members of a small subtree are its shapes. Those of a large
//! one are whole subtrees, so its regrouping costs no more.
//!
//! Each edit pays for a few members. Once the last regrouping is paid for, the next is done above the
//! edit at hand. So the work goes where the edits are, and no edit does more than one.
//!
//! A level in which the same few shapes move, appear and vanish needs no regrouping at all. So a new tree
//! starts with a debt, and a shape that leaves before any regrouping has arranged it gets its payment back.

use alloc::vec::Vec;

use num_traits::Float;

use super::store::Store;
use crate::Aabb;
use crate::math::scalar::int;
use crate::tree::area::{area, clamped, joined};
use crate::tree::build::{BUILT_LEVELS, packed_levels, plan};
use crate::tree::link::{Link, Slot};
use crate::tree::node::{WIDTH, nothing};
use crate::tree::walk::MAX_LEVELS;

/// The most shapes in a subtree that is opened down to its shapes. It is a quarter more than a full
/// subtree of three levels, so that one of those has room to grow.
const BLOCK: u32 = 640;

/// The members that an edit pays for. More would keep the tree faster, and make edits slower.
const MEMBERS_AN_EDIT: usize = 7;

/// What a regrouping costs apart from its members, counted in members.
const OVERHEAD: usize = 32;

/// The levels to which a long path is cut back, which leaves it room to grow. Any tree fits in these.
const SAFE_LEVELS: usize = MAX_LEVELS - 2;
const _: () = assert!(BUILT_LEVELS <= SAFE_LEVELS);

/// Part of the tree, to be arranged anew.
struct Group {
    /// The nodes that will be replaced. The first is the top one.
    opened: Vec<usize>,
    /// The lanes of those nodes that hold the members.
    members: Vec<Slot>,
}

/// The debt of a tree that has just been built. The first hundredth of its shapes to change pay that off.
pub(super) fn first_debt(shapes: usize) -> usize {
    shapes / 100 * MEMBERS_AN_EDIT
}

impl<T: Float, S> Store<T, S> {
    /// Pays back the edit that placed the shape with this index, if no regrouping has arranged it since.
    /// Returns whether it did.
    pub(super) fn refund(&mut self, index: usize) -> bool {
        let is_new = core::mem::take(&mut self.is_new[index]);
        self.debt = self.debt.saturating_add(usize::from(is_new) * MEMBERS_AN_EDIT);
        is_new
    }

    /// Does the upkeep that is due after a shape has joined or left `node`.
    pub(super) fn after_edit(&mut self, node: usize) {
        self.debt = self.debt.saturating_sub(MEMBERS_AN_EDIT);
        if self.debt == 0 {
            self.turns = self.turns.wrapping_add(1);
            // Every 8th turn reaches a subtree 8 times as large, every 64th one 64 times, and so on.
            let eights = self.turns.trailing_zeros() / WIDTH.ilog2();
            let top = self.highest_above(node, u64::from(BLOCK) * (WIDTH as u64).pow(eights));
            self.debt = OVERHEAD + self.regroup(top);
        }
        // Starting a level early spreads the work, since many paths can reach the limit at once.
        if self.levels() >= MAX_LEVELS {
            self.shorten_longest_path();
        }
        while self.levels() > MAX_LEVELS {
            self.shorten_longest_path();
        }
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

    /// Packs the lowest subtree on the longest path that then ends within [`SAFE_LEVELS`].
    ///
    /// A long path may have most of the tree hanging from it. But few nodes are tall, so only those are
    /// opened, and as many of them as a regrouping can afford.
    fn shorten_longest_path(&mut self) {
        let path = self.longest_path();
        for (depth, &top) in path.iter().enumerate().rev() {
            if depth + packed_levels(self.records[top].count as usize) > SAFE_LEVELS {
                continue;
            }
            let mut fitting = None;
            for height in (0..self.records[top].height).rev() {
                // At the root, it must go on at any cost. That takes hundreds of tall subtrees.
                let limit =
                    if depth == 0 && fitting.is_none() { usize::MAX } else { BLOCK as usize };
                let Some(group) = self.open(top, limit, |link| self.height(link) <= height) else {
                    break;
                };
                if depth + packed_levels(group.members.len()) + usize::from(height) <= SAFE_LEVELS {
                    fitting = Some(group);
                }
            }
            if let Some(Group { opened, members }) = fitting {
                let levels = packed_levels(members.len());
                let links = plan(members.len(), levels, |k| Some(self.box_in(members[k])));
                return self.relink(&opened, &members, &links);
            }
        }
    }

    /// Regroups a node, and returns how many members there were.
    fn regroup(&mut self, top: usize) -> usize {
        let count = self.records[top].count;
        let is_small = count <= BLOCK;
        // The members of a large subtree have from 1/1,024 to 1/128 of its shapes each.
        let is_member = |link: Link| !is_small && self.count(link) <= count / 128;
        let Some(Group { opened, members }) = self.open(top, usize::MAX, is_member) else {
            return 0;
        };
        let boxes: Vec<_> = members.iter().map(|&slot| self.box_in(slot)).collect();
        // One level more than a packed tree is enough to set large members apart.
        let levels = packed_levels(boxes.len()) + 1;
        let links = plan(boxes.len(), levels, |k| Some(boxes[k]));

        // A cut between subtrees is more ragged than one between shapes, so it must show a clear gain. And
        // it must not sink a tall member, since that could make many paths too long at once.
        let is_gain = || {
            let old_area = total_area(opened.iter().map(|&node| self.nodes[node].hull()));
            let height = |slot: &Slot| self.height(self.nodes[slot.node()].links[slot.lane()]);
            let tallest = usize::from(members.iter().map(height).max().unwrap_or(0));
            total_area(hulls(&links, &boxes)) < old_area * int(9) / int(10)
                && self.depth_of(top) + levels + tallest < MAX_LEVELS
        };
        if is_small || is_gain() {
            self.relink(&opened, &members, &links);
        }
        members.len()
    }

    /// The number of nodes above one.
    fn depth_of(&self, node: usize) -> usize {
        let parent = |&node: &usize| Some(self.records.get(node)?.parent.node());
        // The last is the root's parent, which is no node.
        core::iter::successors(parent(&node), parent).count() - 1
    }

    /// Opens `top` and the nodes under it, down to shapes and to the children that `is_member` accepts.
    /// It gives up if there are more than `limit` of those.
    fn open(&self, top: usize, limit: usize, is_member: impl Fn(Link) -> bool) -> Option<Group> {
        let (mut opened, mut members) = (alloc::vec![top], Vec::new());
        let mut next = 0;
        while let Some(&node) = opened.get(next) {
            for (lane, link) in self.nodes[node].used() {
                if link.is_shape() || is_member(link) {
                    members.push(Slot::new(node, lane));
                } else {
                    opened.push(link.position());
                }
            }
            // A node has at least two lanes, so there will be more members than nodes.
            if members.len().max(opened.len()) > limit {
                return None;
            }
            next += 1;
        }
        Some(Group { opened, members })
    }

    /// Replaces the `opened` nodes, of which the first is the top one, by nodes with these links. In
    /// those, an index is a position in `members`, and a child's position is one in `links`.
    fn relink(&mut self, opened: &[usize], members: &[Slot], links: &[[Link; WIDTH]]) {
        if links.is_empty() {
            // Only the root can have no members, and then it has nothing to regroup.
            self.recount(self.root);
            return;
        }
        let mut members: Vec<_> = members.iter().map(|&slot| self.take(slot)).collect();
        for member in members.iter().flatten().filter(|member| member.link.is_shape()) {
            self.is_new[member.link.index()] = false;
        }
        let parent = self.records[opened[0]].parent;
        self.take(parent);
        opened.iter().for_each(|&node| self.release_node(node));

        let mut positions = alloc::vec![0; links.len()];
        for (at, links) in links.iter().enumerate().rev() {
            let node = self.new_node();
            for (lane, link) in links.iter().enumerate() {
                let member = if link.is_shape() {
                    members[link.index()].take()
                } else {
                    positions.get(link.position()).map(|&child| self.as_member(child))
                };
                member.into_iter().for_each(|member| self.put(Slot::new(node, lane), member));
            }
            self.recount(node);
            self.remember_spread(node);
            positions[at] = node;
        }

        if parent == Slot::NOWHERE {
            self.root = positions[0];
        } else {
            self.put(parent, self.as_member(positions[0]));
        }
        let mut above = parent;
        while above != Slot::NOWHERE {
            self.recount(above.node());
            above = self.records[above.node()].parent;
        }
    }
}

/// The hull of each node of a [`plan`] over these boxes.
fn hulls<T: Float>(links: &[[Link; WIDTH]], boxes: &[Aabb<T>]) -> Vec<Aabb<T>> {
    let mut hulls = alloc::vec![nothing(); links.len()];
    for (at, links) in links.iter().enumerate().rev() {
        let aabb = |link: &Link| {
            if link.is_shape() { boxes.get(link.index()) } else { hulls.get(link.position()) }
        };
        hulls[at] = links.iter().filter_map(aabb).fold(nothing(), |all, aabb| joined(&all, aabb));
    }
    hulls
}

/// The sum of the areas. An infinite box counts for none, since it would hide every other.
fn total_area<T: Float>(boxes: impl IntoIterator<Item = Aabb<T>>) -> T {
    let finite = boxes.into_iter().filter(|aabb| clamped(aabb) == *aabb);
    finite.fold(T::zero(), |sum, aabb| sum + area(&aabb))
}
