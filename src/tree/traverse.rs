//! The one traversal, which serves every query about a sphere or a ray.
//!
//! A node test checks the eight lanes of a node at once, and gives a queue of those to visit. A
//! cursor marks how far the traversal has got in that queue. Each turn of the loop does one of
//! three things:
//!
//! - If the queue has no lane left, it goes back up to the last node that has one.
//! - If the next lane is a shape, it shows that to the visitor.
//! - If it is a child, it goes down and tests that.

use core::ops::ControlFlow;

use num_traits::Float;

use super::link::LaneRef;
use super::node_test::NodeTest;
use super::queue::{Queue, Rank};
use super::{Node, Storage, Tree};
use crate::util::index::At;
use crate::util::simd::vectorised;

/// The most levels in a tree, which sizes the traversal's stack.
pub(super) const MAX_LEVELS: usize = 16;

/// How many levels keep their queues. Firmware tests a node again when it comes back to it, which
/// saves 480 bytes of stack.
const KEPT_QUEUES: usize = if cfg!(target_os = "none") { 1 } else { MAX_LEVELS };

/// An entry of the traversal stack: an ancestor, and the cursor into its queue.
#[derive(Clone, Copy, Default)]
struct StackEntry {
    position: u32,
    cursor: u32,
}

impl<T: Float, S, M: Storage<T, S>> Tree<T, S, M> {
    /// Traverses the tree depth first, and calls `visit` with each shape that `node_test` lets
    /// through, with its index.
    ///
    /// A visitor that has found something lowers the cutoff, and what ranks beyond that is skipped.
    #[inline(always)]
    pub(crate) fn traverse<P: NodeTest<T>>(
        &self,
        node_test: P,
        cutoff: Rank,
        mut visit: impl FnMut(usize, &S, &mut Rank) -> ControlFlow<()>,
    ) {
        self.traverse_lanes(
            node_test,
            cutoff,
            #[inline(always)]
            move |index, shape, _, _, cutoff| visit(index, shape, cutoff),
        );
    }

    /// [`traverse`](Self::traverse), for a visitor that also wants the shape's node and lane.
    #[inline(always)]
    pub(super) fn traverse_lanes<P: NodeTest<T>>(
        &self,
        node_test: P,
        mut cutoff: Rank,
        mut visit: impl FnMut(usize, &S, &Node<T>, usize, &mut Rank) -> ControlFlow<()>,
    ) {
        let memory = &self.memory;
        vectorised(
            #[inline(always)]
            // The traversal ends at the first `?` that fails: the root is done, or the visitor has
            // had enough.
            move || -> Option<()> {
                // These hold what it takes to come back to a node, by its depth. The depth counts
                // only the nodes above that have lanes left. A remainder by `MAX_LEVELS` only
                // spares a bounds check. One by `KEPT_QUEUES` makes firmware keep every queue in
                // its one slot.
                let mut queues = [P::Queue::default(); KEPT_QUEUES];
                let mut stack = [StackEntry::default(); MAX_LEVELS];
                let mut depth = 0_usize;

                let mut position = memory.root();
                let mut node = memory.node(position)?;
                queues[depth % KEPT_QUEUES] = node_test.test(node);
                let mut cursor = queues[depth % KEPT_QUEUES].first();
                loop {
                    let Some(lane) = P::Queue::lane(cursor, cutoff) else {
                        // Go back up.
                        depth = depth.checked_sub(1)?;
                        let stack_entry = stack[depth % MAX_LEVELS];
                        position = stack_entry.position as usize;
                        cursor = stack_entry.cursor;
                        node = memory.node(position)?;
                        if KEPT_QUEUES == 1 {
                            queues[depth % KEPT_QUEUES] = node_test.test(node);
                        }
                        continue;
                    };
                    cursor = queues[depth % KEPT_QUEUES].after(cursor, cutoff);
                    stack[depth % MAX_LEVELS] = StackEntry { position: position as u32, cursor };

                    // A node test may let a vacant lane through. Its link leads to no shape and no
                    // node.
                    let link = *node.links.at(lane);
                    if link.is_shape() {
                        // Show the shape.
                        let shape = memory.shape_in(LaneRef::new(position, lane), link.index())?;
                        visit(link.index(), shape, node, lane, &mut cutoff).continue_value()?;
                    } else if let Some(child) = memory.node(link.position()) {
                        // Go down. If this node has no lane left, the child takes over its depth.
                        if link.is_leaf() {
                            memory.prefetch(link.position());
                        }
                        let has_lanes_left = P::Queue::lane(cursor, cutoff).is_some();
                        depth += usize::from(has_lanes_left);
                        debug_assert!(depth < MAX_LEVELS);
                        position = link.position();
                        node = child;
                        queues[depth % KEPT_QUEUES] = node_test.test(node);
                        cursor = queues[depth % KEPT_QUEUES].first();
                    }
                }
            },
        );
    }
}
