//! When a moving centre first comes within its radius of a triangle.
//!
//! The points within that radius are a prism over the face, a cylinder about each edge and a ball
//! at each vertex. The cylinders and the balls are the *boundary*. [`triangle_impact_time`] tries
//! four cases in turn:
//!
//! 1. The sphere comes from afar, and is over the face when it reaches the plane. That is the usual
//!    hit.
//! 2. It touches the triangle at the start.
//! 3. It meets the face from close by, or meets the boundary.
//! 4. It seems to miss, but is so small that rounding could have decided that.
//!
//! The last case keeps a mesh watertight. Each part is tested with rounding of its own, so a sphere
//! no larger than that rounding could miss both of two triangles at their shared edge. Its centre's
//! path is therefore put to the test of Woop, Benthin and Wald, "Watertight Ray/Triangle
//! Intersection" (2013), in which neighbouring triangles cannot disagree. Larger spheres need no
//! such test, since the shared edge's cylinder stops them.

use num_traits::Float;

use super::time_of_impact::{Span, earlier, edge_impact_time};
use super::triangle_path::Path;
use crate::shape::Flat;
use crate::util::index::At;
use crate::{Sphere, Triangle, Vec3};

/// The first time at which the sphere touches `triangle`, whose own coordinates are `flat`. `whole`
/// is all the times that are asked about.
#[inline(always)]
pub(super) fn triangle_impact_time<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    whole: Span<T>,
    triangle: &Triangle<T>,
    flat: &Flat<T>,
) -> Option<T> {
    let path = Path::new(flat, sphere.center, motion);
    let error_bound = path.error_bound();
    // Nothing farther from the centre than this can be touched, whatever the rounding.
    let reach = sphere.radius + error_bound;
    // These are the times at which the plane is within reach, those at which the sphere touches it,
    // and the first of the latter.
    let near_plane = path.near_plane(whole, reach)?;
    let touching_plane = path.near_plane(whole, sphere.radius);
    let on_plane = touching_plane.map(|span| span.enter);

    // 1. The usual hit.
    let on_face = on_plane.filter(|&t| path.is_over_face(t, error_bound));
    if on_face.is_some() && near_plane.enter > T::zero() {
        return on_face;
    }

    // 2. A touch at the start. The contact decides that, so that a sweep and a contact always
    //    agree.
    let near_triangle = path.over_face(near_plane, reach)?;
    let starts_near = near_triangle.enter == T::zero();
    let mut is_leaving = false;
    if starts_near {
        let contact = sphere.contact_triangle_with(triangle, flat);
        if contact.distance <= T::zero() {
            return Some(T::zero());
        }
        is_leaving = contact.normal.dot(motion) >= T::zero();
    }

    // 3. The face from close by, or the boundary.
    let impact_time = on_face.or_else(|| {
        let span = touching_plane?.between((near_triangle.enter, near_triangle.leave))?;
        boundary_impact_time(sphere, motion, span, &path, error_bound)
    });

    if is_leaving && impact_time == Some(T::zero()) {
        return None;
    }

    // 4. A miss that may be a leak.
    let could_leak = impact_time.is_none() && sphere.radius <= error_bound + error_bound;
    if could_leak && line_crosses(sphere.center, motion, triangle) {
        return path.closest_approach(near_triangle, whole, on_plane);
    }
    impact_time
}

/// The time of impact of a sphere that touches the triangle's plane throughout `span`, and is not
/// over the face at first.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
fn boundary_impact_time<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    span: Span<T>,
    path: &Path<'_, T>,
    error_bound: T,
) -> Option<T> {
    // Only an edge that the centre is outside of, at some time, can be touched before the face.
    let gets_outside = path.gets_outside(span, error_bound);
    let mut on_boundary = None;
    for &[previous, this, next] in &[[2, 0, 1], [0, 1, 2], [1, 2, 0]] {
        let (start, end) = (path.flat.vertices.at(this), path.flat.vertices.at(next));
        let vertex = Sphere::new(*start - sphere.center, sphere.radius);
        if *gets_outside.at(this) {
            on_boundary = edge_impact_time(on_boundary, span, vertex, *end - *start, motion);
        } else if *gets_outside.at(previous) {
            // An edge's test includes the ball at its start. This one ends the previous edge, and
            // is still untested.
            on_boundary = earlier(on_boundary, span.ball(vertex, motion));
        }
    }
    // A sphere that grazes an edge can miss its cylinder by rounding, and then sink into the face.
    // Entering the prism catches that. Where the two agree, the boundary's time is the more
    // precise.
    let in_prism = path.over_face(span, T::zero()).map(|prism| prism.enter);
    match (on_boundary, in_prism) {
        (Some(boundary), Some(prism))
            if (boundary - prism) * path.rate.sum_abs() <= error_bound =>
        {
            on_boundary
        }
        _ => in_prism.or(on_boundary),
    }
}

/// Whether the line through `origin` along `direction` passes through the triangle or its boundary.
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
