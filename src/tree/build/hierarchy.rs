//! Giving the nodes their links, depth first, with a small fixed stack.

use num_traits::Float;

use super::entries::Workspace;
use super::partition::{self, median_levels};
use super::{BUILT_LEVELS, nodes_for};
use crate::Aabb;
use crate::math::scalar::larger;
use crate::tree::link::Link;
use crate::tree::node::WIDTH;
use crate::util::index::At;

/// What a tree may take. A median partition is used wherever an SAH partition might take more.
pub(super) struct Budget {
    /// The most levels, which is at most [`BUILT_LEVELS`].
    pub levels: usize,
    /// The nodes that would be left over, if every range still to come took as many as
    /// [`nodes_for`] says.
    pub spare: usize,
}

/// Makes the nodes of a tree over the entries, and returns how many there are. `bounds` gives the
/// box of an entry's shape.
pub(super) fn build_hierarchy<T: Float>(
    space: &mut impl Workspace<T>,
    budget: Budget,
    bounds: impl Fn(Link) -> Aabb<T>,
) -> usize {
    let len = space.len();
    debug_assert!(median_levels(len) <= budget.levels && budget.levels <= BUILT_LEVELS);
    let largest = space.sizes().fold(T::zero(), larger);
    let mut builder = Builder { space, budget, bounds, largest, made: 0, next: 0 };
    match len {
        0 => {}
        1..=WIDTH => _ = builder.leaf(len),
        _ => builder.whole_tree(len),
    }
    builder.made
}

/// The link of a lane that waits to be filled with `count` entries. The count stands in for an
/// index.
fn waiting_for(count: usize) -> Link {
    Link::to_shape(count)
}

/// A build in progress.
struct Builder<'a, T, W, B> {
    space: &'a mut W,
    budget: Budget,
    bounds: B,
    /// The size of the largest entry.
    largest: T,
    /// The number of nodes so far.
    made: usize,
    /// The first entry that is not yet in a node.
    next: usize,
}

impl<T: Float, W: Workspace<T>, B: Fn(Link) -> Aabb<T>> Builder<'_, T, W, B> {
    /// Makes the root of more entries than a leaf holds, and then fills every waiting lane.
    fn whole_tree(&mut self, len: usize) {
        self.branch(len, 0);
        // For each node from the root down: its position, and the lane that is to be filled next.
        let mut path = [(0_u32, 0_u8); BUILT_LEVELS];
        let mut depth = 1;
        while depth > 0 {
            let (node, lane) = *path.at(depth - 1);
            let (node, lane) = (node as usize, usize::from(lane));
            let waiting = self.space.links(node).and_then(|links| links.get(lane).copied());
            let Some(count) = waiting.filter(|&link| link != Link::VACANT).map(Link::index) else {
                depth -= 1;
                continue;
            };
            path.at_mut(depth - 1).1 += 1;
            let link = match count {
                1 => self.shape(),
                ..=WIDTH => self.leaf(count),
                _ => {
                    let link = self.branch(count, depth);
                    *path.at_mut(depth) = (link.position() as u32, 0);
                    depth += 1;
                    link
                }
            };
            if let Some(links) = self.space.links(node) {
                *links.at_mut(lane) = link;
            }
        }
    }

    /// Takes the next entry.
    fn shape(&mut self) -> Link {
        self.next += 1;
        self.space.entry(self.next - 1).map_or(Link::VACANT, |entry| entry.link)
    }

    /// Makes a leaf of the next `count` entries.
    fn leaf(&mut self, count: usize) -> Link {
        let mut links = [Link::VACANT; WIDTH];
        links.iter_mut().take(count).for_each(|link| *link = self.shape());
        Link::to_leaf(self.add(links))
    }

    /// Partitions the next `count` entries among the lanes of a new node, which has `depth` nodes
    /// above it. The lanes then [wait](waiting_for) to be filled.
    fn branch(&mut self, count: usize, depth: usize) -> Link {
        let (range, levels) = (self.next..self.next + count, median_levels(count));
        // With the SAH, one part may need as many levels as the whole range. And each part may
        // leave one node nearly empty on each of its levels.
        let is_in_budget =
            depth + 1 + levels <= self.budget.levels && WIDTH * levels <= self.budget.spare;
        let partition =
            if is_in_budget && partition::may_be_uneven(self.space, range.clone(), self.largest) {
                partition::by_sah(self.space, range, &self.bounds, self.largest)
            } else {
                partition::by_median(self.space, range)
            };
        debug_assert!(partition.parts().map(|part| part.len()).sum::<usize>() == count);
        let needed = 1 + partition.parts().map(|part| nodes_for(part.len())).sum::<usize>();
        self.budget.spare = self.budget.spare + nodes_for(count) - needed;

        // The shapes of a short part take a lane each, if there are enough, and so need no leaf.
        let mut vacant = WIDTH - partition.parts().count();
        let mut links = [Link::VACANT; WIDTH];
        let mut lanes = links.iter_mut();
        for len in partition.parts().map(|part| part.len()) {
            let (used, each) = if len <= vacant + 1 { (len, 1) } else { (1, len) };
            vacant -= used - 1;
            lanes.by_ref().take(used).for_each(|link| *link = waiting_for(each));
        }
        Link::to_branch(self.add(links))
    }

    fn add(&mut self, links: [Link; WIDTH]) -> usize {
        if let Some(place) = self.space.links(self.made) {
            *place = links;
        }
        self.made += 1;
        self.made - 1
    }
}
