//! The queries that report whatever passes a test, in no useful order.

use core::ops::ControlFlow::{Break, Continue};

use num_traits::Float;

use super::node_test::{Touching, Visible};
use super::queue::Rank;
use super::{Storage, Tree};
use crate::{Frustum, Shape, Sphere};

/// Overlaps.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Calls `visit` with the index of each shape that `sphere` [intersects](Sphere::intersects).
    ///
    /// They come in no useful order. It depends on how the tree was built and edited, but it is the
    /// same on every run and every target.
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
        self.traverse(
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
    #[must_use]
    pub fn any_intersecting(
        &self,
        sphere: &Sphere<T>,
        mut filter: impl FnMut(usize) -> bool,
    ) -> bool {
        self.any_near(
            sphere,
            #[inline(always)]
            |index, shape| filter(index) && sphere.intersects(shape),
        )
    }

    /// Whether any shape whose box `sphere` touches passes `test`. It stops at the first.
    #[inline(always)]
    pub(super) fn any_near(
        &self,
        sphere: &Sphere<T>,
        mut test: impl FnMut(usize, &S) -> bool,
    ) -> bool {
        let mut found = false;
        self.traverse(
            Touching::new(sphere),
            Rank::ANY,
            #[inline(always)]
            |index, shape, _| {
                found = test(index, shape);
                if found { Break(()) } else { Continue(()) }
            },
        );
        found
    }
}

/// Culling.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Calls `visit` with the index of each shape that may be visible. No visible shape is left
    /// out.
    ///
    /// A sphere is tested by [`Sphere::intersects_frustum`], and any other shape by its box.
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
        self.traverse(
            Visible(frustum),
            Rank::ANY,
            #[inline(always)]
            |index, shape, _| {
                if shape.may_be_visible(frustum) {
                    visit(index);
                }
                Continue(())
            },
        );
    }
}
