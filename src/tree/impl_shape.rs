//! A whole tree as one shape, so that trees can hold trees.

use core::ops::ControlFlow::Continue;

use num_traits::Float;

use super::node::{Node, empty_box};
use super::node_test::Touching;
use super::queue::Rank;
use super::{Storage, Tree};
use crate::math::scalar::non_negative;
use crate::{Aabb, Contact, Hit, Ray, Shape, Sphere, Vec3};

/// A tree is the union of its shapes. Its contact is that of the [nearest](Tree::nearest), and its
/// hit is the [first](Tree::sweep). Their `part` is the index in this tree.
///
/// An empty tree has no surface, so it is not valid as a shape. Its distance is infinite.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Shape<T> for Tree<T, S, M> {
    #[inline]
    fn bounds(&self) -> Aabb<T> {
        self.memory.node(self.memory.root()).map_or_else(empty_box, Node::bounds)
    }

    /// The shapes were checked when they went in.
    #[inline]
    fn is_valid(&self) -> bool {
        !self.is_empty()
    }

    fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T> {
        self.contact_towards_within(sphere, T::infinity()).unwrap_or_else(|| {
            let distance = if sphere.is_valid() { T::infinity() } else { T::nan() };
            Contact::new(distance, sphere.center, Vec3::axis(0))
        })
    }

    fn contact_towards_within(&self, sphere: &Sphere<T>, max_gap: T) -> Option<Contact<T>> {
        self.nearest(sphere, max_gap, |_| true).map(|(part, contact)| Contact { part, ..contact })
    }

    fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
        self.sweep(sphere, motion, |_| true).map(|(part, hit)| Hit { part, ..hit })
    }

    fn touches_sphere(&self, sphere: &Sphere<T>) -> bool {
        self.any_intersecting(sphere, |_| true)
    }

    fn may_be_touched_within(&self, bound: &Sphere<T>) -> bool {
        self.any_near(bound, |_, shape| shape.may_be_touched_within(bound))
    }

    fn ray_hit(&self, ray: &Ray<T>, max_t: T) -> Option<Hit<T>> {
        self.cast_ray(ray, max_t, |_| true).map(|(part, hit)| Hit { part, ..hit })
    }

    fn for_each_part_near(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(Contact<T>, T),
    ) {
        self.for_each_near(sphere, max_gap, |part, shape| {
            shape.for_each_part_near(sphere, max_gap, &mut |contact, tolerance| {
                visit(Contact { part, ..contact }, tolerance);
            });
        });
    }
}

impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Calls `visit` with each shape that may have a part for [`Shape::for_each_part_near`], with
    /// its index. The padding of a shape's box is far more than the tolerance that its parts get
    /// there.
    #[inline(always)]
    pub(crate) fn for_each_near(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        mut visit: impl FnMut(usize, &S),
    ) {
        self.traverse(
            Touching::new(&sphere.inflated(non_negative(max_gap))),
            Rank::ANY,
            #[inline(always)]
            |index, shape, _| {
                visit(index, shape);
                Continue(())
            },
        );
    }
}
