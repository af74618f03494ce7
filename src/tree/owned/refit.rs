//! Refitting the boxes above shapes that move, and reinserting a shape that has moved too far.
//!
//! A node's looseness is the size of its bounds less that of its smallest shape. Each node records
//! that when its lanes are chosen. If it later grows past a threshold, the node's shapes have moved
//! apart or have shrunk, and are reinserted. Shapes that move together stay where they are in the
//! tree.

use alloc::vec::Vec;

use num_traits::Float;

use super::store::Store;
use crate::math::scalar::{convert, int, larger, smaller};
use crate::tree::area::{extent_sum, union};
use crate::tree::link::LaneRef;
use crate::util::simd::vectorised;
use crate::{Aabb, Shape};

/// A node with more shapes than this counts as large in `have_large_nodes_grown`. It is seldom
/// rebuilt whole.
const LARGE_ABOVE: u32 = 32;

/// A node with more shapes than this may grow by only a twentieth for a shape that moves alone.
/// Large nodes would otherwise come to overlap, and no partial rebuild within one could separate
/// them again.
const STRICT_ABOVE: u32 = 128;

/// Whether `now` is more than `percent` above `before`.
#[inline]
fn has_grown<T: Float>(before: T, now: T, percent: u8) -> bool {
    now - before > before / int(100) * int(percent)
}

impl<T: Float, S> Store<T, S> {
    /// Gives one shape its new box.
    pub(super) fn update(&mut self, slot: LaneRef, aabb: &Aabb<T>) {
        // A shape that shrinks can leave its neighbours without leaving the bounding box that it
        // had stretched.
        let has_shrunk = extent_sum(aabb) * int(2) < extent_sum(&self.box_in(slot));
        self.nodes[slot.node()].set_aabb(slot.lane(), aabb);
        if has_shrunk && self.partial_rebuilds == 0 {
            // The build was for other sizes, so the first partial rebuild should not wait.
            self.credit_needed = 0;
        }
        let needs_reinsertion = has_shrunk
            || vectorised(
                #[inline(always)]
                || self.refit_within_threshold(slot),
            );
        if needs_reinsertion && let Some((shape, _)) = self.detach(slot) {
            self.revoke_credit(shape.link.index());
            self.insert_item(shape);
        }
    }

    /// Refits the boxes above a shape. It stops and returns true if the looseness of its own node
    /// has grown by a fifth, or that of a node of over [`STRICT_ABOVE`] shapes by a twentieth. The
    /// boxes higher up are then stale until `detach` refits them.
    #[inline(always)]
    fn refit_within_threshold(&mut self, slot: LaneRef) -> bool {
        let (mut node, aabb) = (slot.node(), self.box_in(slot));
        self.records[node].smallest = smaller(self.records[node].smallest, extent_sum(&aabb));
        while let Some(old) = self.outer_box(node) {
            let (record, bounds) = (self.records[node], self.nodes[node].bounds());
            if bounds == old {
                break;
            }
            let is_loose =
                |percent| has_grown(record.looseness, record.looseness_in(&bounds), percent);
            if node == slot.node() && is_loose(20)
                || record.count > STRICT_ABOVE && is_loose(5) && union(&old, &aabb) != old
            {
                return true;
            }
            node = record.parent.node();
            self.nodes[node].set_aabb(record.parent.lane(), &bounds);
        }
        false
    }

    /// Whether the large nodes have grown by over 4% on average. The root is left out, since it
    /// grows with any one distant shape.
    fn have_large_nodes_grown(&self) -> bool {
        let (mut total_count, mut weighted_ratios) = (T::zero(), T::zero());
        for (record, node) in self.records.iter().zip(self.nodes.iter()) {
            if record.count > LARGE_ABOVE && record.parent != LaneRef::NOWHERE {
                let ratio = record.looseness_in(&node.bounds()) / record.looseness;
                total_count = total_count + convert(record.count);
                weighted_ratios = weighted_ratios
                    + smaller(int::<T>(2), larger(T::one(), ratio)) * convert(record.count);
            }
        }
        has_grown(total_count, weighted_ratios, 4)
    }
}

impl<T: Float, S: Shape<T>> Store<T, S> {
    /// Refits the tree to all its shapes, any of which may have changed.
    ///
    /// The shapes of a node whose looseness has grown by half are reinserted. That takes ten times
    /// as long for each as building does. So if they are many, or if every node is a little looser,
    /// the whole tree is rebuilt.
    pub(super) fn update_all(&mut self) {
        let (mut reinserted, mut before, mut now) = (Vec::new(), T::zero(), T::zero());
        self.refit_all(
            #[inline(always)]
            |record, node, looseness| {
                if has_grown(record.looseness, looseness, 50) && record.parent != LaneRef::NOWHERE {
                    let shapes = node.links.iter().filter(|link| link.is_shape());
                    reinserted.extend(shapes.map(|link| link.index()));
                } else if record.height == 1 && looseness < T::max_value() {
                    before = before + record.looseness;
                    now = now + looseness;
                }
            },
        );
        if reinserted.len() > self.len() / 10 || has_grown(before, now, 15) {
            return self.rebuild();
        }
        // All the shapes to reinsert leave first, so that they do not draw each other back into
        // their old nodes.
        let detached = reinserted.into_iter().filter_map(|index| self.detach(self.slots[index]));
        for (shape, _) in Vec::from_iter(detached) {
            self.insert_item(shape);
        }
        if self.have_large_nodes_grown() {
            self.rebuild();
        }
    }
}
