//! The queries for the first hit.

use core::ops::ControlFlow::Continue;

use num_traits::Float;

use super::nearest::comes_before;
use super::probe::Along;
use super::walk::Rank;
use super::{Storage, Tree};
use crate::math::scalar::{at_most, min};
use crate::{Hit, Ray, Shape, Sphere, Vec3};

/// First hits. What starts in touch with a shape hits it at `t = 0`, so filter out the mover itself.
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
        self.first_hit(
            sphere,
            motion,
            T::one(),
            filter,
            #[inline(always)]
            |shape| sphere.sweep(motion, shape),
        )
    }

    /// The index and the hit of the first shape on `ray`, as [`Shape::ray_hit`] finds it.
    ///
    /// `t` counts directions, from 0 to `max_t`, which may be infinite.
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
    #[doc(alias = "raycast", alias = "line_of_sight")]
    #[must_use]
    pub fn cast_ray(
        &self,
        ray: &Ray<T>,
        max_t: T,
        filter: impl FnMut(usize) -> bool,
    ) -> Option<(usize, Hit<T>)> {
        let point = Sphere::point(ray.origin);
        self.first_hit(
            &point,
            ray.direction,
            max_t,
            filter,
            #[inline(always)]
            |shape| shape.ray_hit(ray, max_t),
        )
    }

    /// The earliest hit that `hit_on` finds, among the shapes whose boxes `sphere` reaches by `max_t`.
    #[inline(always)]
    fn first_hit(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        max_t: T,
        mut filter: impl FnMut(usize) -> bool,
        hit_on: impl Fn(&S) -> Option<Hit<T>>,
    ) -> Option<(usize, Hit<T>)> {
        // Such a query hits nothing, but the search might visit most of the tree to find that out.
        if !at_most(T::zero(), max_t) || (sphere.center.sum_abs() + motion.sum_abs()).is_nan() {
            return None;
        }
        let mut first: Option<(usize, Hit<T>)> = None;
        let cutoff = Rank::of(min(max_t, T::max_value()));
        self.search(
            Along::new(sphere, motion),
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
