//! The one traversal, which serves every query about a sphere or a ray.
//!
//! A *probe* tests the eight *lanes* of a node at once, and gives a *queue* of those that are worth a visit. A
//! *cursor* marks how far the walk has got in a queue. Each turn of the loop does one of three things:
//!
//! - If the queue has no lane left, it goes back up to the last node that has one.
//! - If the next lane is a shape, it shows that to the visitor.
//! - If it is a child, it goes down and tests that.

use core::ops::ControlFlow;

use num_traits::Float;

use super::link::Slot;
use super::probe::Probe;
use super::queue::{Queue, Rank};
use super::{Node, Storage, Tree};
use crate::math::index::At;
use crate::math::simd::vectorised;

/// The most levels in a tree, which sizes the walk's stack.
pub(super) const MAX_LEVELS: usize = 16;

/// How many levels keep their queues. Firmware tests a node again when it comes back to it, which
/// saves 480 bytes of stack.
const KEPT_QUEUES: usize = if cfg!(target_os = "none") { 1 } else { MAX_LEVELS };

impl<T: Float, S, M: Storage<T, S>> Tree<T, S, M> {
    /// Walks the tree depth first, and shows `visit` each shape that `probe` lets through, with its
    /// index.
    ///
    /// A visitor that has found something lowers the cutoff, and what ranks beyond that is skipped.
    #[inline(always)]
    pub(super) fn walk<P: Probe<T>>(
        &self,
        probe: P,
        cutoff: Rank,
        mut visit: impl FnMut(usize, &S, &mut Rank) -> ControlFlow<()>,
    ) {
        self.walk_lanes(
            probe,
            cutoff,
            #[inline(always)]
            move |index, shape, _, _, cutoff| visit(index, shape, cutoff),
        );
    }

    /// [`walk`](Self::walk), for a visitor that also wants the shape's node and lane.
    #[inline(always)]
    pub(super) fn walk_lanes<P: Probe<T>>(
        &self,
        probe: P,
        mut cutoff: Rank,
        mut visit: impl FnMut(usize, &S, &Node<T>, usize, &mut Rank) -> ControlFlow<()>,
    ) {
        let memory = &self.memory;
        vectorised(
            #[inline(always)]
            move || -> Option<()> {
                let mut position = memory.root();
                let mut node = memory.node(position)?;
                let mut queues = [P::Queue::default(); KEPT_QUEUES];
                queues[0] = probe.test(node);
                let mut cursor = queues[0].first();
                // The nodes above the current one that have lanes left, each with its cursor.
                let mut above = [(0_u32, 0_u32); MAX_LEVELS];
                let mut depth = 0_usize;
                loop {
                    let Some(lane) = P::Queue::lane(cursor, cutoff) else {
                        depth = depth.checked_sub(1)?;
                        position = above[depth % MAX_LEVELS].0 as usize;
                        cursor = above[depth % MAX_LEVELS].1;
                        node = memory.node(position)?;
                        if KEPT_QUEUES == 1 {
                            queues[0] = probe.test(node);
                        }
                        continue;
                    };
                    cursor = queues[depth % KEPT_QUEUES].after(cursor, cutoff);
                    above[depth % MAX_LEVELS] = (position as u32, cursor);
                    // A probe may let a vacant lane through. Its link leads to no node.
                    let link = *node.links.at(lane);
                    if link.is_shape() {
                        let shape = memory.shape_in(Slot::new(position, lane), link.index())?;
                        visit(link.index(), shape, node, lane, &mut cutoff).continue_value()?;
                    } else if let Some(child) = memory.node(link.position()) {
                        if link.is_leaf() {
                            memory.prefetch(link.position());
                        }
                        // A node with no lane left is overwritten, since there is no need to come back.
                        depth += usize::from(P::Queue::lane(cursor, cutoff).is_some());
                        debug_assert!(depth < MAX_LEVELS);
                        position = link.position();
                        node = child;
                        queues[depth % KEPT_QUEUES] = probe.test(child);
                        cursor = queues[depth % KEPT_QUEUES].first();
                    }
                }
            },
        );
    }
}
