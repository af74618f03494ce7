//! Following shapes that move: refitting their boxes, and placing anew those that have strayed.
//!
//! A node's *spread* is how much larger its hull is than its smallest shape. Each node remembers what
//! that was when its lanes were chosen. It is *loose* if its spread has since grown: its shapes have
//! moved apart, or have shrunk within a large hull. Shapes that move together stay as they are.

use alloc::vec::Vec;

use num_traits::Float;

use super::store::Store;
use crate::math::scalar::{convert, int, larger, smaller};
use crate::tree::area::{joined, size};
use crate::tree::link::Slot;
use crate::util::simd::vectorised;
use crate::{Aabb, Shape};

/// A node with more shapes than this is *large*: it has others under it, and is seldom regrouped whole.
const SMALL: u32 = 32;

/// A node with more shapes than this may grow by only a twentieth for a shape that moves alone. Large nodes
/// would otherwise creep into each other, and no regrouping within one could part them again.
const FIRM: u32 = 128;

/// Whether `now` is more than `percent` above `before`.
#[inline]
fn has_grown<T: Float>(before: T, now: T, percent: u8) -> bool {
    now - before > before / int(100) * int(percent)
}

impl<T: Float, S> Store<T, S> {
    /// Follows one shape to its new box.
    pub(super) fn follow(&mut self, slot: Slot, aabb: &Aabb<T>) {
        // A shape that shrinks can leave its neighbours without leaving the hull that it had stretched.
        let has_shrunk = size(aabb) * int(2) < size(&self.box_in(slot));
        self.nodes[slot.node()].set_aabb(slot.lane(), aabb);
        if has_shrunk && self.turns == 0 {
            // The build was for other sizes, so the first regrouping should not wait.
            self.debt = 0;
        }
        let has_strayed = has_shrunk
            || vectorised(
                #[inline(always)]
                || self.refit_unless_strayed(slot),
            );
        if has_strayed && let Some((shape, _)) = self.detach(slot) {
            self.refund(shape.link.index());
            self.place(shape);
        }
    }

    /// Refits the boxes above a shape. It stops and returns true if the shape has loosened its own
    /// node by a fifth, or a firm one by a twentieth. The boxes higher up are then stale until `detach` refits them.
    #[inline(always)]
    fn refit_unless_strayed(&mut self, slot: Slot) -> bool {
        let (mut node, aabb) = (slot.node(), self.box_in(slot));
        self.records[node].finest = smaller(self.records[node].finest, size(&aabb));
        while let Some(old) = self.outer_box(node) {
            let (record, hull) = (self.records[node], self.nodes[node].hull());
            if hull == old {
                break;
            }
            let is_loose = |percent| has_grown(record.spread, record.spread_in(&hull), percent);
            if node == slot.node() && is_loose(20)
                || record.count > FIRM && is_loose(5) && joined(&old, &aabb) != old
            {
                return true;
            }
            node = record.parent.node();
            self.nodes[node].set_aabb(record.parent.lane(), &hull);
        }
        false
    }

    /// Whether the large nodes have grown by over 4% on average. The root is left out, since it grows
    /// with any one distant shape.
    fn have_large_nodes_grown(&self) -> bool {
        let (mut weight, mut growth) = (T::zero(), T::zero());
        for (record, node) in self.records.iter().zip(self.nodes.iter()) {
            if record.count > SMALL && record.parent != Slot::NOWHERE {
                let ratio = record.spread_in(&node.hull()) / record.spread;
                weight = weight + convert(record.count);
                growth =
                    growth + smaller(int::<T>(2), larger(T::one(), ratio)) * convert(record.count);
            }
        }
        has_grown(weight, growth, 4)
    }
}

impl<T: Float, S: Shape<T>> Store<T, S> {
    /// Follows all the shapes, any of which may have changed.
    ///
    /// The shapes of a node that has loosened by half are placed anew. That takes ten times as long for
    /// each as building does, so if they are many, or if all the nodes have loosened a little, the
    /// whole tree is built again.
    pub(super) fn follow_all(&mut self) {
        let (mut strays, mut before, mut now) = (Vec::new(), T::zero(), T::zero());
        self.refit_all(
            #[inline(always)]
            |record, node, spread| {
                if has_grown(record.spread, spread, 50) && record.parent != Slot::NOWHERE {
                    let shapes = node.links.iter().filter(|link| link.is_shape());
                    strays.extend(shapes.map(|link| link.index()));
                } else if record.height == 1 && spread < T::max_value() {
                    before = before + record.spread;
                    now = now + spread;
                }
            },
        );
        if strays.len() > self.len() / 10 || has_grown(before, now, 15) {
            return self.rebuild();
        }
        // All the strays leave first, so that they do not draw each other back into their old nodes.
        let detached = strays.into_iter().filter_map(|index| self.detach(self.slots[index]));
        for (shape, _) in Vec::from_iter(detached) {
            self.place(shape);
        }
        if self.have_large_nodes_grown() {
            self.rebuild();
        }
    }
}
