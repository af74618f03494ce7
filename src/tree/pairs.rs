//! The touching pairs in a tree of spheres, found by traversing the tree against itself.
//!
//! The paths to two spheres diverge at one node, in two lanes whose boxes overlap. So the search
//! starts at each node, with those of its lanes that overlap each other. It descends into both,
//! replacing them by the overlapping lanes of their children, until both are spheres. If one lane
//! is much the larger, it descends into that alone. A large sphere is then reached early, and rules
//! out far more than its box would.

use num_traits::Float;

use super::area::extent_sum;
use super::link::{LaneRef, Link};
use super::node::{Node, WIDTH};
use super::node_test::{NodeTest, Overlapping, Touching};
use super::traverse::MAX_LEVELS;
use super::{Storage, Tree};
use crate::math::scalar::half;
use crate::util::index::At;
use crate::util::simd::{ones, vectorised};
use crate::{Aabb, Sphere};

/// A node, with its position.
#[derive(Clone, Copy)]
struct Located<'a, T> {
    node: &'a Node<T>,
    position: u32,
}

/// Two nodes, and the pairs of their lanes that are still to be searched.
#[derive(Clone, Copy)]
struct Overlaps<'a, T> {
    first: Located<'a, T>,
    second: Located<'a, T>,
    /// The bit `i * WIDTH + j` stands for lane `i` of the first node and lane `j` of the second.
    pairs: u64,
}

impl<'a, T: Float> Overlaps<'a, T> {
    /// The bits for which `j < i`.
    const BELOW_DIAGONAL: u64 = 0x7f3f_1f0f_0703_0100;

    /// The overlaps of these `lanes` of the first node with all those of the second.
    #[inline(always)]
    fn new(
        first: Located<'a, T>,
        lanes: impl Iterator<Item = usize>,
        second: Located<'a, T>,
    ) -> Self {
        let mut pairs = 0;
        for lane in lanes {
            pairs |=
                u64::from(Overlapping(first.node.aabb(lane)).test(second.node).0) << (lane * WIDTH);
        }
        Self { first, second, pairs }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<[Lane<'a, T>; 2]> {
        let bit = (self.pairs != 0).then(|| self.pairs.trailing_zeros() as usize)?;
        self.pairs &= self.pairs - 1;
        let first = Lane { of: self.first, number: bit / WIDTH % WIDTH };
        Some([first, Lane { of: self.second, number: bit % WIDTH }])
    }
}

/// A node, and the number of one of its lanes.
#[derive(Clone, Copy)]
struct Lane<'a, T> {
    of: Located<'a, T>,
    number: usize,
}

impl<T: Float> Lane<'_, T> {
    #[inline]
    fn link(self) -> Link {
        *self.of.node.links.at(self.number)
    }

    #[inline]
    fn aabb(self) -> Aabb<T> {
        self.of.node.aabb(self.number)
    }
}

/// Pairs in a tree of spheres.
impl<T: Float, M: Storage<T, Sphere<T>>> Tree<T, Sphere<T>, M> {
    /// Calls `visit(i, j)` once for each two spheres that [touch](Sphere::intersects_sphere), with
    /// `i < j`.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Sphere, Tree, Vec3, tree};
    /// let balls = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let mut pairs = Vec::new();
    /// Tree::in_place(&balls, &mut nodes)?.for_each_pair(|i, j| pairs.push((i, j)));
    /// assert_eq!(pairs, [(0, 2)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn for_each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        let Some(any) = self.located(0) else { return };
        vectorised(
            #[inline(always)]
            || {
                // Each descent goes down a level on at least one of two paths.
                let mut waiting = [Overlaps { first: any, second: any, pairs: 0 }; 2 * MAX_LEVELS];
                for position in 0..self.memory.positions() {
                    let Some(node) = self.located(position) else { continue };
                    let mut current = Overlaps::new(node, 1..WIDTH, node);
                    current.pairs &= Overlaps::<T>::BELOW_DIAGONAL;
                    let mut depth = 0;
                    loop {
                        let Some([a, b]) = current.pop() else {
                            if depth == 0 {
                                break;
                            }
                            depth -= 1;
                            current = *waiting.at(depth);
                            continue;
                        };
                        if a.link().is_shape() & b.link().is_shape() {
                            let spheres = self.sphere(a).zip(self.sphere(b));
                            if spheres.is_some_and(|(a, b)| a.intersects_sphere(b)) {
                                let (i, j) = (a.link().index(), b.link().index());
                                visit(i.min(j), i.max(j));
                            }
                        } else if let Some(opened) = self.descend(a, b) {
                            *waiting.at_mut(depth) = current;
                            depth += usize::from(current.pairs != 0);
                            current = opened;
                        }
                    }
                }
            },
        );
    }

    /// The overlaps under two lanes, which are not both spheres.
    #[inline(always)]
    fn descend<'a>(&'a self, a: Lane<'a, T>, b: Lane<'a, T>) -> Option<Overlaps<'a, T>> {
        let child = |lane: Lane<'a, T>| self.located(lane.link().position());
        let stays = |lane: Lane<'a, T>, other: Lane<'a, T>| {
            lane.link().is_shape()
                || !other.link().is_shape()
                    && extent_sum(&lane.aabb()) < extent_sum(&other.aabb()) * half()
        };
        let (kept, opened) = if stays(a, b) {
            (a, child(b)?)
        } else if stays(b, a) {
            (b, child(a)?)
        } else {
            let first = child(a)?;
            let near = Overlapping(b.aabb()).test(first.node);
            return Some(Overlaps::new(first, ones(near.0), child(b)?));
        };
        let lanes = match self.sphere(kept) {
            Some(sphere) => Touching::new(sphere).test(opened.node),
            None => Overlapping(kept.aabb()).test(opened.node),
        };
        let pairs = u64::from(lanes.0) << (kept.number * WIDTH);
        Some(Overlaps { first: kept.of, second: opened, pairs })
    }

    #[inline]
    fn located(&self, position: usize) -> Option<Located<'_, T>> {
        Some(Located { node: self.memory.node(position)?, position: position as u32 })
    }

    #[inline]
    fn sphere(&self, lane: Lane<'_, T>) -> Option<&Sphere<T>> {
        let (link, slot) = (lane.link(), LaneRef::new(lane.of.position as usize, lane.number));
        if link.is_shape() { self.memory.shape_in(slot, link.index()) } else { None }
    }
}
