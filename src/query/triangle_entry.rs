//! When a moving centre first comes within its radius of a triangle.
//!
//! The rounded triangle is a prism over the face, a cylinder about each edge and a ball at each
//! vertex. Each is tested with rounding of its own, so a sphere no larger than that rounding could
//! miss both of two triangles at their shared edge.
//!
//! So before such a sphere is let through, its centre's path is put to the test of Woop, Benthin and
//! Wald, "Watertight Ray/Triangle Intersection" (2013), in which neighbouring triangles cannot
//! disagree. Larger spheres need no such test, since the shared edge's cylinder stops them.

use num_traits::Float;

use super::bisect::just_before;
use super::entry::{Span, earlier, edge_entry};
use crate::math::index::At;
use crate::math::scalar::{eps, larger};
use crate::math::vec2::Vec2;
use crate::shape::Flat;
use crate::{Sphere, Triangle, Vec3};

/// The centre's path, in a triangle's own coordinates.
struct Path<'a, T> {
    flat: &'a Flat<T>,
    start: Vec3<T>,
    rate: Vec3<T>,
}

/// When the sphere first touches `triangle`, whose own coordinates are `flat`.
#[inline(always)]
pub(super) fn triangle_entry<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    whole: Span<T>,
    triangle: &Triangle<T>,
    flat: &Flat<T>,
) -> Option<T> {
    let path = Path { flat, start: flat.local(sphere.center), rate: motion.along(&flat.axes) };
    // A bound on the rounding of any distance from the path to the triangle. The change of
    // coordinates costs 9u of the distance from the start and 15u of the triangle's length, and a
    // test against an edge or a cylinder no more again.
    let blur = (path.start.sum_abs() + flat.length) * eps(16);
    let (radius, reach) = (sphere.radius, sphere.radius + blur);
    let (near, level) = (path.level(whole, reach)?, path.level(whole, radius));
    // The usual hit: the sphere comes from afar, and reaches the plane while it is over the face.
    let on_face = level.map(|level| level.enter).filter(|&t| path.is_over_face(t, blur));
    if on_face.is_some() && near.enter > T::zero() {
        return on_face;
    }
    let near = path.beside(near, reach)?;
    if near.enter == T::zero() && sphere.contact_triangle_with(triangle, flat).distance <= T::zero()
    {
        return Some(T::zero());
    }
    let entry = on_face.or_else(|| {
        rim_entry(sphere, motion, level?.between((near.enter, near.leave))?, &path, blur)
    });
    if entry.is_none() && radius <= blur + blur && line_crosses(sphere.center, motion, triangle) {
        return path.closest_approach(near, whole, level);
    }
    entry
}

/// The entry of a sphere that is not over the face when it reaches the plane, at the start of `level`.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
fn rim_entry<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    level: Span<T>,
    path: &Path<'_, T>,
    blur: T,
) -> Option<T> {
    // Only an edge that the centre is outside of, at some time, can be touched before the face.
    let (vertices, is_near) = (&path.flat.vertices, path.gets_outside(level, blur));
    let mut on_edge = None;
    for &[previous, this, next] in &[[2, 0, 1], [0, 1, 2], [1, 2, 0]] {
        let (start, end) = (vertices.at(this), vertices.at(next));
        let vertex = Sphere::new(*start - sphere.center, sphere.radius);
        if *is_near.at(this) {
            on_edge = edge_entry(on_edge, level, vertex, *end - *start, motion);
        } else if *is_near.at(previous) {
            on_edge = earlier(on_edge, level.ball(vertex, motion));
        }
    }
    // A sphere that grazes an edge can miss its cylinder by rounding, and then sink into the face.
    // Entering the prism catches that. Where the two agree, the edge's time is the more precise.
    match (on_edge, path.beside(level, T::zero())) {
        (Some(t), Some(prism)) if (t - prism.enter) * path.rate.sum_abs() <= blur => Some(t),
        (t, prism) => prism.map(|prism| prism.enter).or(t),
    }
}

impl<T: Float> Path<'_, T> {
    /// The part of `span` in which the centre is within `margin` of the triangle's plane.
    #[inline(always)]
    fn level(&self, span: Span<T>, margin: T) -> Option<Span<T>> {
        span.slab(-self.start.z - margin, margin - self.start.z, self.rate.z)
    }

    /// The part of `span` in which the centre is over the triangle, with each edge moved out by
    /// from 1 to √2 times `margin`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn beside(&self, span: Span<T>, margin: T) -> Option<Span<T>> {
        let Self { flat, start, rate } = *self;
        // The first slab is the longest edge. With the second, it closes a collapsed triangle too.
        let mut span = span.slab(-start.y - margin, flat.apex.y - start.y + margin, rate.y)?.slab(
            -start.x - margin,
            flat.length - start.x + margin,
            rate.x,
        )?;
        let [_, right, left] = flat.edges();
        for (from, to) in [right, left] {
            let outward = (to - from).turned();
            let room = (from - Vec2::of(start)).dot(outward) + margin * outward.sum_abs();
            span = span.slab(T::neg_infinity(), room, Vec2::of(rate).dot(outward))?;
        }
        Some(span)
    }

    /// For each edge, whether the centre is beyond it, or within `margin` of that, at any time in `span`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn gets_outside(&self, span: Span<T>, margin: T) -> [bool; 3] {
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

    /// Whether the centre is over the face at `t`, by the rule of [`Flat::foot`].
    #[inline(always)]
    fn is_over_face(&self, t: T, blur: T) -> bool {
        // Most points fail this first test, which unlike `foot` has no branch to mispredict.
        let (point, [base, right, left]) =
            (Vec2::of(self.start + self.rate * t), self.flat.edges());
        let is_inside = |(from, to): (Vec2<T>, Vec2<T>)| {
            (point - from).dot((to - from).turned()) <= blur * (to - from).sum_abs()
        };
        is_inside(base) & is_inside(right) & is_inside(left) && self.flat.foot(point).1.is_none()
    }

    /// When the centre is nearest to the triangle, which is within `near`. `None` if it is already
    /// leaving when `whole` starts, or has not yet arrived when that ends.
    #[cold]
    fn closest_approach(&self, near: Span<T>, whole: Span<T>, level: Option<Span<T>>) -> Option<T> {
        let slope = |t: T| self.offset(t).dot(self.rate);
        let is_behind = near.enter == whole.enter && slope(near.enter) > T::zero();
        let is_ahead = near.leave == whole.leave && slope(near.leave) < T::zero();
        // Unless the path is grazing, it is within rounding of the rim when it reaches the plane. That
        // time is the one that the triangles all around would give.
        let on_plane = level.map(|level| level.enter);
        let noise = (self.start.sum_abs() + self.flat.length) * eps(2);
        let is_on_rim = |&t: &T| Vec2::of(self.offset(t)).sum_abs() <= noise;
        (!is_behind && !is_ahead).then(|| {
            on_plane
                .filter(is_on_rim)
                .unwrap_or_else(|| just_before(near.enter, near.leave, |t| slope(t) > T::zero()))
        })
    }
}

/// Whether the line through `origin` along `direction` passes through the triangle or its rim.
///
/// The vertices are projected along the line, so that it becomes the origin of a plane. A vertex is
/// projected the same way whichever triangle it belongs to, so the projected mesh has no gaps. The
/// origin is inside a triangle if it is on the same side of all three edges. Each side is the sign
/// of a difference of two products, which rounding can turn to zero but never reverse. Zero counts
/// as inside, so the triangle that truly holds the origin is always found.
#[cold]
fn line_crosses<T: Float>(origin: Vec3<T>, direction: Vec3<T>, triangle: &Triangle<T>) -> bool {
    // Turn the axes so that the direction is longest along the third.
    let longest = direction.max_abs();
    let turned = |v: Vec3<T>| {
        if direction.x.abs() == longest {
            Vec3::new(v.y, v.z, v.x)
        } else if direction.y.abs() == longest {
            Vec3::new(v.z, v.x, v.y)
        } else {
            v
        }
    };
    let slope = turned(direction) / turned(direction).z;
    let [a, b, c] = [triangle.a, triangle.b, triangle.c].map(|vertex| {
        let from_origin = turned(vertex - origin);
        from_origin - slope * from_origin.z
    });
    let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| p.x * q.y - p.y * q.x);
    let zero = T::zero();
    let agree = sides.iter().all(|&side| side >= zero) || sides.iter().all(|&side| side <= zero);
    // Seen edge-on, all three are zero anywhere on one line. The triangle's extent cuts that short.
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    agree && low.x <= zero && low.y <= zero && zero <= high.x && zero <= high.y
}
