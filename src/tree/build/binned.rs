//! A slower build for a tree that never changes, whose leaves are groups of up to eight primitives.
//!
//! Every split is chosen by the surface area heuristic (SAH), over bins of the primitives' centres,
//! as in Wald, "On fast construction of SAH-based bounding volume hierarchies" (2007). A group is
//! tested all at once, so the cost counts groups and not primitives. That keeps most groups full.

use alloc::vec::Vec;
use core::array::from_fn;

use num_traits::Float;

use super::median_levels;
use crate::math::scalar::{ascending, convert, smaller};
use crate::tree::area::area;
use crate::tree::link::Link;
use crate::tree::node::{Node, WIDTH, with_padding};
use crate::tree::traverse::MAX_LEVELS;
use crate::{Aabb, Vec3};

/// The most bins on an axis.
const BINS: usize = 16;

/// A box as its minima and its negated maxima, so that a union is one vector minimum. Between them
/// is a primitive's size. That is a fourth axis to split along, which sets walls apart from the
/// props beside them.
#[derive(Clone, Copy)]
struct Bounds<T>([T; 8]);

impl<T: Float> Bounds<T> {
    fn empty() -> Self {
        Self([T::infinity(); 8])
    }

    #[inline]
    fn new(Aabb { min, max }: Aabb<T>) -> Self {
        Self([min.x, min.y, min.z, (max - min).sum_abs(), -max.x, -max.y, -max.z, T::zero()])
    }

    #[inline]
    fn to_aabb(self) -> Aabb<T> {
        let [x, y, z, _, max_x, max_y, max_z, _] = self.0;
        Aabb::new(Vec3::new(x, y, z), -Vec3::new(max_x, max_y, max_z))
    }

    #[inline]
    fn grow(&mut self, other: &Self) {
        self.0 = from_fn(|k| smaller(self.0[k], other.0[k]));
    }

    /// The box that is only the point at twice this one's centre.
    #[inline]
    fn center(&self) -> Self {
        Self(from_fn(|k| self.0[k] - self.0[k ^ 4]))
    }
}

#[derive(Clone, Copy)]
struct Primitive<T> {
    bounds: Bounds<T>,
    index: u32,
}

/// Consecutive primitives, with the bounds of their boxes and of their centres.
struct Range<'a, T> {
    primitives: &'a mut [Primitive<T>],
    bounds: Bounds<T>,
    centers: Bounds<T>,
}

impl<'a, T: Float> Range<'a, T> {
    fn new(primitives: &'a mut [Primitive<T>]) -> Self {
        let (mut bounds, mut centers) = (Bounds::empty(), Bounds::empty());
        for primitive in &*primitives {
            bounds.grow(&primitive.bounds);
            centers.grow(&primitive.bounds.center());
        }
        Self { primitives, bounds, centers }
    }

    /// Splits the range in two: by the SAH if that is wanted and the centres differ, and else at
    /// the median.
    fn split(self, by_sah: bool) -> [Self; 2] {
        let Self { primitives, centers, .. } = self;
        let by_sah = if by_sah { partition_by_sah(primitives, &centers) } else { None };
        let centers = centers.to_aabb();
        let middle = by_sah.unwrap_or_else(|| {
            let axis = (centers.max - centers.min).largest_axis();
            let key =
                |primitive: &Primitive<T>| (primitive.bounds.center().0[axis], primitive.index);
            primitives.sort_unstable_by(|a, b| ascending(&key(a), &key(b)));
            (primitives.len() / 2).next_multiple_of(WIDTH)
        });
        <[_; 2]>::from(primitives.split_at_mut(middle)).map(Self::new)
    }
}

/// Moves the first half of the cheapest split to the front, and returns its length.
fn partition_by_sah<T: Float>(
    primitives: &mut [Primitive<T>],
    centers: &Bounds<T>,
) -> Option<usize> {
    let bins = (4 + primitives.len() / 8).min(BINS);
    let low = centers.0;
    let scale: [T; 4] = from_fn(|axis| convert::<T>(bins) / -(centers.0[axis + 4] + low[axis]));
    let bin_of = |bounds: &Bounds<T>, axis: usize| {
        let place = (bounds.0[axis] - bounds.0[axis + 4] - low[axis]) * scale[axis];
        // An axis with no extent gives NaN, and so the first bin.
        (place.to_f32().unwrap_or(0.0) as u8 as usize).min(bins - 1) % BINS
    };
    let (mut boxes, mut counts) = ([[Bounds::empty(); BINS]; 4], [[0_u32; BINS]; 4]);
    for Primitive { bounds, .. } in &*primitives {
        for axis in 0..4 {
            let bin = bin_of(bounds, axis);
            boxes[axis][bin].grow(bounds);
            counts[axis][bin] += 1;
        }
    }

    let (mut best, mut least) = (None, T::infinity());
    for axis in 0..4 {
        // The cost of the bins that have been added so far. With no primitive in them, it is NaN.
        let sweep = |(bounds, count): &mut (Bounds<T>, u32), bin: usize| {
            bounds.grow(&boxes[axis][bin]);
            *count += counts[axis][bin];
            area(&bounds.to_aabb()) * convert(count.div_ceil(WIDTH as u32))
        };
        let (mut above, mut costs_above) = ((Bounds::empty(), 0), [T::zero(); BINS]);
        for bin in (1..bins).rev() {
            costs_above[bin] = sweep(&mut above, bin);
        }
        let mut below = (Bounds::empty(), 0);
        for (bin, &cost_above) in costs_above.iter().enumerate().take(bins).skip(1) {
            let cost = sweep(&mut below, bin - 1) + cost_above;
            if cost < least {
                (best, least) = (Some((axis, bin)), cost);
            }
        }
    }

    let ((axis, bin), mut middle) = (best?, 0);
    for at in 0..primitives.len() {
        // Swapping every primitive costs less than a branch that cannot be predicted.
        let is_first = bin_of(&primitives[at].bounds, axis) < bin;
        primitives.swap(middle, at);
        middle += usize::from(is_first);
    }
    debug_assert!(0 < middle && middle < primitives.len());
    Some(middle)
}

/// The nodes of a tree over finite `boxes`. Each group's indices are shown to `add_group`, and the
/// groups are the tree's shapes, numbered in that order.
pub(crate) fn build<T: Float>(
    boxes: impl Iterator<Item = Aabb<T>>,
    mut add_group: impl FnMut(&[u32]),
) -> Vec<Node<T>> {
    let primitive = |(aabb, index)| Primitive { bounds: Bounds::new(aabb), index };
    let mut primitives: Vec<_> = boxes.zip(0..).map(primitive).collect();
    let (mut nodes, mut groups) = (Vec::new(), 0);
    // Each range that waits for its node, with that node's position and depth.
    let mut pending = Vec::new();
    if !primitives.is_empty() {
        nodes.push(Node::default());
        pending.push((Range::new(&mut primitives), 0, 0));
    }
    let mut children = Vec::with_capacity(WIDTH);
    while let Some((range, position, depth)) = pending.pop() {
        // Only median splits are sure to fit in the levels that are left.
        let by_sah = depth + median_levels(range.primitives.len()) + 1 < MAX_LEVELS;
        let size = |child: &Range<'_, T>| {
            if by_sah { area(&child.bounds.to_aabb()) } else { convert(child.primitives.len()) }
        };
        children.push((size(&range), range));
        while children.len() < WIDTH {
            let too_long = (0..children.len()).filter(|&k| children[k].1.primitives.len() > WIDTH);
            let Some(k) = too_long.max_by(|&a, &b| ascending(&children[a].0, &children[b].0))
            else {
                break;
            };
            let halves = children.swap_remove(k).1.split(by_sah);
            children.extend(halves.map(|half| (size(&half), half)));
        }
        for (lane, (_, child)) in children.drain(..).enumerate() {
            let (aabb, len) = (with_padding(&child.bounds.to_aabb()), child.primitives.len());
            let link = if len <= WIDTH {
                let indices: [u32; WIDTH] =
                    from_fn(|k| child.primitives.get(k).map_or(0, |p| p.index));
                add_group(&indices[..len]);
                groups += 1;
                Link::to_shape(groups - 1)
            } else {
                pending.push((child, nodes.len(), depth + 1));
                nodes.push(Node::default());
                Link::to_branch(nodes.len() - 1)
            };
            nodes[position].set(lane, link, &aabb);
        }
    }
    nodes.shrink_to_fit();
    nodes
}
