//! A centre's straight path, seen in a triangle's own coordinates.
//!
//! In those, the triangle lies in the plane `z = 0`, with its longest edge along x. So a distance
//! from the plane is one coordinate, and whether the centre is over the face is a question in two
//! dimensions.

use num_traits::Float;

use super::bisect::just_before;
use super::time_of_impact::Span;
use crate::Vec3;
use crate::math::scalar::{eps, larger};
use crate::math::vec2::Vec2;
use crate::shape::Flat;

/// The centre is at `start + rate * t` at time `t`.
pub(super) struct Path<'a, T> {
    pub flat: &'a Flat<T>,
    start: Vec3<T>,
    pub rate: Vec3<T>,
}

impl<'a, T: Float> Path<'a, T> {
    #[inline(always)]
    pub(super) fn new(flat: &'a Flat<T>, center: Vec3<T>, motion: Vec3<T>) -> Self {
        Self { flat, start: flat.local(center), rate: motion.along(&flat.axes) }
    }

    /// A bound on the rounding of any distance from the path to the triangle.
    ///
    /// The change of coordinates costs 9u of the distance from the start and 15u of the triangle's
    /// length, and a test against an edge or a cylinder no more again.
    #[inline(always)]
    pub(super) fn error_bound(&self) -> T {
        (self.start.sum_abs() + self.flat.length) * eps(16)
    }

    /// The part of `span` in which the centre is within `margin` of the triangle's plane.
    #[inline(always)]
    pub(super) fn near_plane(&self, span: Span<T>, margin: T) -> Option<Span<T>> {
        span.slab(-self.start.z - margin, margin - self.start.z, self.rate.z)
    }

    /// The part of `span` in which the centre is over the triangle, with each edge moved out by
    /// from 1 to √2 times `margin`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn over_face(&self, span: Span<T>, margin: T) -> Option<Span<T>> {
        let Self { flat, start, rate } = *self;
        // The first slab is the longest edge. With the second, it closes a collapsed triangle too.
        let mut span = span.slab(-start.y - margin, flat.apex.y - start.y + margin, rate.y)?;
        span = span.slab(-start.x - margin, flat.length - start.x + margin, rate.x)?;
        let [_, right, left] = flat.edges();
        for (from, to) in [right, left] {
            let outward = (to - from).turned();
            let room = (from - Vec2::of(start)).dot(outward) + margin * outward.sum_abs();
            span = span.slab(T::neg_infinity(), room, Vec2::of(rate).dot(outward))?;
        }
        Some(span)
    }

    /// For each edge, whether the centre is beyond it, or within `margin` of that, at any time in
    /// `span`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn gets_outside(&self, span: Span<T>, margin: T) -> [bool; 3] {
        let gets_outside = |(from, to): (Vec2<T>, Vec2<T>)| {
            let outward = (to - from).turned();
            let rate = Vec2::of(self.rate).dot(outward);
            let farthest = larger(rate * span.enter, rate * span.leave);
            (Vec2::of(self.start) - from).dot(outward) + farthest >= -margin * outward.sum_abs()
        };
        let [base, right, left] = self.flat.edges();
        [gets_outside(base), gets_outside(right), gets_outside(left)]
    }

    /// The step to the centre at `t` from the nearest point of the triangle.
    #[inline(always)]
    fn offset(&self, t: T) -> Vec3<T> {
        self.flat.offset(self.start + self.rate * t)
    }

    /// Whether the centre is over the face at `t`, by the rule of [`Flat::closest`].
    #[inline(always)]
    pub(super) fn is_over_face(&self, t: T, error_bound: T) -> bool {
        // Most points fail this first test, which unlike `closest` has no branch to mispredict.
        let point = Vec2::of(self.start + self.rate * t);
        let [base, right, left] = self.flat.edges();
        let is_inside = |(from, to): (Vec2<T>, Vec2<T>)| {
            (point - from).dot((to - from).turned()) <= error_bound * (to - from).sum_abs()
        };
        is_inside(base) & is_inside(right) & is_inside(left) && self.flat.closest(point).1.is_none()
    }

    /// When the centre is nearest to the triangle, which is within `near`. `None` if it is already
    /// leaving when `whole` starts, or has not yet arrived when that ends. `on_plane` is when the
    /// sphere reaches the triangle's plane, if it does.
    #[cold]
    pub(super) fn closest_approach(
        &self,
        near: Span<T>,
        whole: Span<T>,
        on_plane: Option<T>,
    ) -> Option<T> {
        let slope = |t: T| self.offset(t).dot(self.rate);
        let is_behind = near.enter == whole.enter && slope(near.enter) > T::zero();
        let is_ahead = near.leave == whole.leave && slope(near.leave) < T::zero();
        // Unless the path is grazing, it is within rounding of the boundary when it reaches the
        // plane. That time is the one that the triangles all around would give.
        let error = (self.start.sum_abs() + self.flat.length) * eps(2);
        let is_on_boundary = |&t: &T| Vec2::of(self.offset(t)).sum_abs() <= error;
        (!is_behind && !is_ahead).then(|| {
            on_plane
                .filter(is_on_boundary)
                .unwrap_or_else(|| just_before(near.enter, near.leave, |t| slope(t) > T::zero()))
        })
    }
}
