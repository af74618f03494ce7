//! The queries for what a ray or a moving sphere hits.

use core::ops::ControlFlow::{self, Break, Continue};

use num_traits::Float;

use super::node_test::{Along, NodeTest, swept};
use super::queue::Rank;
use super::{Storage, Tree};
use crate::math::scalar::{at_most, comes_before, min};
use crate::shape::checks::check_path;
use crate::{Error, Hit, Ray, Shape, Sphere, Vec3};

/// Whether a path has a NaN. It hits nothing, but a traversal might visit most of the tree to find
/// that out.
#[inline(always)]
pub(crate) fn has_nan<T: Float>(sphere: &Sphere<T>, motion: Vec3<T>) -> bool {
    (sphere.center.sum_abs() + sphere.radius + motion.sum_abs()).is_nan()
}

/// Hits. What starts in touch with a shape hits it at `t = 0`, so filter out the mover itself.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// The index and the hit of the first shape that `sphere` touches as it moves by `motion`.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Sphere, Tree, Vec3, tree};
    /// let posts = [4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let tree = Tree::in_place(&posts, &mut nodes)?;
    /// let (index, hit) = tree.sweep(&Sphere::UNIT, Vec3::X * 8.0, |_| true).unwrap();
    /// assert_eq!((index, hit.t, hit.normal), (0, 0.25, -Vec3::X));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "sphere_cast", alias = "cast_shape")]
    #[must_use]
    pub fn sweep(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        filter: impl FnMut(usize) -> bool,
    ) -> Option<(usize, Hit<T>)> {
        if has_nan(sphere, motion) {
            return None;
        }
        self.first_hit(
            swept(sphere, motion),
            T::one(),
            filter,
            #[inline(always)]
            |shape| sphere.sweep(motion, shape),
        )
    }

    /// The index and the hit of the first shape on `ray`, as [`Shape::ray_hit`] finds it.
    ///
    /// `t` is in multiples of the ray's direction, from 0 to `max_t`, which may be infinite.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Ray, Sphere, Tree, Vec3, tree};
    /// let agents = [0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let tree = Tree::in_place(&agents, &mut nodes)?;
    /// // Agent 0 looks at agent 2 from inside its own sphere, and agent 1 is in the way.
    /// let sight = Ray::new(agents[0].center, agents[2].center - agents[0].center);
    /// let (index, hit) = tree.cast_ray(&sight, 1.0, |other| other != 0).unwrap();
    /// assert_eq!((index, hit.point), (1, Vec3::X * 3.0));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "raycast")]
    #[must_use]
    pub fn cast_ray(
        &self,
        ray: &Ray<T>,
        max_t: T,
        filter: impl FnMut(usize) -> bool,
    ) -> Option<(usize, Hit<T>)> {
        let point = Sphere::point(ray.origin);
        if has_nan(&point, ray.direction) || !at_most(T::zero(), max_t) {
            return None;
        }
        self.first_hit(
            Along::new(&point, ray.direction),
            max_t,
            filter,
            #[inline(always)]
            move |shape| shape.ray_hit(ray, max_t),
        )
    }

    /// Whether `sphere` can move by `motion` without touching any shape. With radius 0, this tests
    /// a line of sight.
    ///
    /// It is quicker than [`sweep`](Self::sweep), since it stops at any hit.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] or [`Error::NegativeRadius`] for the sphere, [`Error::InvalidMotion`],
    /// or [`Error::OutOfRange`] near overflow. So bad input never reads as clear.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Sphere, Tree, Vec3, tree};
    /// let posts = [4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let (tree, eye) = (Tree::in_place(&posts, &mut nodes)?, Sphere::new(Vec3::ZERO, 0.0));
    /// assert!(!tree.is_path_clear(&eye, Vec3::X * 6.0, |_| true)?);
    /// assert!(tree.is_path_clear(&eye, Vec3::X * 6.0, |post| post != 0)?);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "occluded", alias = "line_of_sight", alias = "any_hit")]
    pub fn is_path_clear(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        mut filter: impl FnMut(usize) -> bool,
    ) -> Result<bool, Error> {
        check_path(sphere, motion)?;
        self.check_range(core::slice::from_ref(sphere), motion.sum_abs(), &mut filter)?;
        let mut is_hit = false;
        self.traverse_path(
            sphere,
            motion,
            #[inline(always)]
            |index, shape| {
                is_hit = filter(index) && sphere.sweep(motion, shape).is_some();
                if is_hit { Break(()) } else { Continue(()) }
            },
        );
        Ok(!is_hit)
    }

    /// Calls `visit` with the index and the first hit of each shape that `sphere` touches as it
    /// moves by `motion`, as if it passed through them all. They come in no useful order.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Sphere, Tree, Vec3, tree};
    /// let posts = [4.0, 8.0, 12.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let (mut nodes, mut times) = ([tree::Node::EMPTY; 1], [None; 3]);
    /// let tree = Tree::in_place(&posts, &mut nodes)?;
    /// tree.for_each_hit(&Sphere::UNIT, Vec3::X * 8.0, |index, hit| times[index] = Some(hit.t));
    /// assert_eq!(times, [Some(0.25), Some(0.75), None]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "sphere_cast_all", alias = "raycast_all")]
    pub fn for_each_hit(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        mut visit: impl FnMut(usize, Hit<T>),
    ) {
        self.traverse_path(
            sphere,
            motion,
            #[inline(always)]
            |index, shape| {
                if let Some(hit) = sphere.sweep(motion, shape) {
                    visit(index, hit);
                }
                Continue(())
            },
        );
    }

    /// Calls `visit` with each shape whose box `sphere` reaches as it moves by `motion`.
    #[inline(always)]
    fn traverse_path(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        mut visit: impl FnMut(usize, &S) -> ControlFlow<()>,
    ) {
        if !has_nan(sphere, motion) {
            self.traverse(
                swept(sphere, motion),
                Rank::of(T::one()),
                #[inline(always)]
                |index, shape, _| visit(index, shape),
            );
        }
    }

    /// The earliest hit that `hit_on` finds, among the shapes whose boxes `node_test` reaches by
    /// `max_t`.
    #[inline(always)]
    fn first_hit(
        &self,
        node_test: impl NodeTest<T>,
        max_t: T,
        mut filter: impl FnMut(usize) -> bool,
        hit_on: impl Fn(&S) -> Option<Hit<T>>,
    ) -> Option<(usize, Hit<T>)> {
        let mut first: Option<(usize, Hit<T>)> = None;
        let cutoff = Rank::of(min(max_t, T::max_value()));
        self.traverse(
            node_test,
            cutoff,
            #[inline(always)]
            |index, shape, cutoff| {
                if filter(index)
                    && let Some(hit) = hit_on(shape)
                    && first
                        .is_none_or(|(other, best)| comes_before(&(index, hit.t), &(other, best.t)))
                {
                    (first, *cutoff) = (Some((index, hit)), Rank::of(hit.t));
                }
                Continue(())
            },
        );
        first
    }
}
