//! The queries that report whatever passes a test, in no useful order.

use core::ops::ControlFlow::{self, Break, Continue};

use num_traits::Float;

use super::node::{Node, Slot};
use super::probe::{Everything, Overlapping, Touching, Visible};
use super::walk::{Probe, Queue, Rank, walk};
use super::{Storage, Tree};
use crate::math::index::At;
use crate::math::simd::vectorised;
use crate::{Frustum, Shape, Sphere};

/// Overlaps.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Calls `visit` with the index of each shape that `sphere` [intersects](Sphere::intersects).
    ///
    /// They come in no useful order, but in the same one on every run and every target.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Sphere, Tree, Vec3, tree};
    /// let posts = [0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let mut near = [false; 3];
    /// let tree = Tree::in_place(&posts, &mut nodes)?;
    /// tree.for_each_intersecting(&Sphere::new(Vec3::X * 6.0, 1.0), |index| near[index] = true);
    /// assert_eq!(near, [false, true, true]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "within", alias = "overlap_sphere")]
    pub fn for_each_intersecting(&self, sphere: &Sphere<T>, mut visit: impl FnMut(usize)) {
        self.search(
            Touching::new(sphere),
            Rank::ANY,
            #[inline(always)]
            |index, shape, _| {
                if sphere.intersects(shape) {
                    visit(index);
                }
                Continue(())
            },
        );
    }

    /// Whether `sphere` intersects any shape that passes `filter`. It stops at the first.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Sphere, Tree, Vec3, tree};
    /// let posts = [0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let tree = Tree::in_place(&posts, &mut nodes)?;
    /// // The middle post touches itself, and nothing else.
    /// assert!(tree.any_intersecting(&posts[1], |_| true));
    /// assert!(!tree.any_intersecting(&posts[1], |other| other != 1));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[must_use]
    pub fn any_intersecting(
        &self,
        sphere: &Sphere<T>,
        mut filter: impl FnMut(usize) -> bool,
    ) -> bool {
        let mut found = false;
        self.search(
            Touching::new(sphere),
            Rank::ANY,
            #[inline(always)]
            |index, shape, _| {
                found = filter(index) && sphere.intersects(shape);
                if found { Break(()) } else { Continue(()) }
            },
        );
        found
    }

    /// Walks the whole tree with vector instructions, and shows `visit` each shape that `probe` lets
    /// through.
    #[inline(always)]
    pub(super) fn search(
        &self,
        probe: impl Probe<T>,
        cutoff: Rank,
        mut visit: impl FnMut(usize, &S, &mut Rank) -> ControlFlow<()>,
    ) {
        vectorised(
            #[inline(always)]
            move || {
                walk(
                    self.memory.nodes(),
                    self.memory.root(),
                    &probe,
                    cutoff,
                    |leaf| self.memory.prefetch(leaf),
                    #[inline(always)]
                    |slot, index, cutoff| match self.memory.shape_in(slot, index) {
                        Some(shape) => visit(index, shape, cutoff),
                        None => Continue(()),
                    },
                );
            },
        );
    }
}

/// Queries on a tree of spheres.
impl<T: Float, M: Storage<T, Sphere<T>>> Tree<T, Sphere<T>, M> {
    /// Calls `visit` with the index of each sphere that [may be visible](Sphere::intersects_frustum).
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Frustum, Plane, Sphere, Tree, Vec3, tree};
    /// let posts = [0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let view = Frustum::from_planes(&[Plane::from_point_normal(Vec3::X * 6.0, Vec3::X)?])?;
    /// let mut visible = [false; 3];
    /// Tree::in_place(&posts, &mut nodes)?.for_each_visible(&view, |index| visible[index] = true);
    /// assert_eq!(visible, [false, false, true]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "cull")]
    pub fn for_each_visible(&self, frustum: &Frustum<T>, mut visit: impl FnMut(usize)) {
        self.search(
            Visible(frustum),
            Rank::ANY,
            #[inline(always)]
            |index, sphere, _| {
                if sphere.intersects_frustum(frustum) {
                    visit(index);
                }
                Continue(())
            },
        );
    }

    /// Calls `visit(i, j)` once for each two spheres that [touch](Sphere::intersects_sphere), with `i < j`.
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
        // Each leaf looks for its neighbours once, for all eight of its spheres.
        let (nodes, root) = (self.memory.nodes(), self.memory.root().to_leaves());
        vectorised(
            #[inline(always)]
            || {
                walk(
                    nodes,
                    root,
                    &Everything,
                    Rank::ANY,
                    |_| {},
                    #[inline(always)]
                    |_, first, _| {
                        let Some(leaf) = nodes.get(first) else { return Continue(()) };
                        let around = Overlapping(leaf.hull());
                        walk(
                            nodes,
                            root,
                            &around,
                            Rank::ANY,
                            |_| {},
                            #[inline(always)]
                            |_, second, _| {
                                if let Some(other) = nodes.get(second).filter(|_| first <= second) {
                                    self.pairs_across(
                                        (first, leaf),
                                        &around,
                                        (second, other),
                                        &mut visit,
                                    );
                                }
                                Continue(())
                            },
                        );
                        Continue(())
                    },
                );
            },
        );
    }

    /// Reports the pairs with one sphere in `leaf`, whose hull is `around`, and one in `other`. Each
    /// comes with its position.
    #[inline(always)]
    fn pairs_across(
        &self,
        (first, leaf): (usize, &Node<T>),
        around: &Overlapping<T>,
        (second, other): (usize, &Node<T>),
        visit: &mut impl FnMut(usize, usize),
    ) {
        let mut near_leaf = around.test(other);
        while let Some(lane) = near_leaf.pop(Rank::ANY) {
            let mut partners = Overlapping(other.aabb(lane)).test(leaf);
            if first == second {
                // Within one leaf, keep only the lanes before this one.
                partners.0 &= (1 << lane) - 1;
            }
            while let Some(partner) = partners.pop(Rank::ANY) {
                let (i, j) = (*other.links.at(lane) as usize, *leaf.links.at(partner) as usize);
                let a = self.memory.shape_in(Slot::new(second, lane), i);
                let b = self.memory.shape_in(Slot::new(first, partner), j);
                if a.zip(b).is_some_and(|(a, b)| a.intersects_sphere(b)) {
                    visit(i.min(j), i.max(j));
                }
            }
        }
    }
}
