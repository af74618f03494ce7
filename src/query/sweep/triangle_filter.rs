//! The quick answers at a triangle: a sweep's clear miss, a ray's clear hit, and a distance that is
//! clearly too large to matter.
//!
//! Whatever is within rounding of an edge, or of the plane at the start, is left to `triangle`. So
//! seams are decided in that one place, and these shortcuts cannot open one.

use num_traits::Float;

use super::time_of_impact::Span;
use crate::math::scalar::{at_most, below, eps, half, larger, smaller, sqrt};
use crate::query::face::Face;
use crate::shape::Flat;
use crate::{Contact, Hit, Sphere, Triangle, Vec3};

/// How a sphere that moves along an endless line passes a triangle.
pub(super) enum LineClass {
    /// It misses by far more than rounding.
    Clear,
    /// It is a point, and passes inside every edge by more than rounding.
    ThroughFace,
    /// Any other way.
    Near,
}

/// Classifies a line by its edge functions, with no branch on the way.
///
/// Seen along the motion, the line is a point. It is clear if, at right angles to some edge, it is
/// more than the radius outside the band from that edge to the opposite vertex.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn classify_line<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    &Triangle { a, b, c }: &Triangle<T>,
) -> LineClass {
    let (ab, ac, from_a) = (b - a, c - a, sphere.center - a);
    let (across_ac, across_ab) = (motion.cross(ac), ab.cross(motion));
    // These are the line's barycentric coordinates times `whole`, as in Möller and Trumbore's ray
    // test. Each is its distance from an edge, times the length of that edge's `across`.
    let (whole, of_b, of_c) = (ab.dot(across_ac), from_a.dot(across_ac), from_a.dot(across_ab));
    let of_a = whole - of_b - of_c;
    // No term of a weight is larger than `scale`, and a weight is off by at most 9u of it. A miss
    // allows twice the `error_bound` of `triangle_impact_time`, and as much for the rounding here.
    let (size, tiny) = (ab.sum_abs() + ac.sum_abs(), T::min_positive_value());
    let scale = (from_a.sum_abs() + size) * size * motion.sum_abs();
    let middle = whole * half();
    // How far the sphere is outside one band. The band's half width is not yet taken off.
    let beyond = |weight: T, across: Vec3<T>| {
        // A ray needs no root. Adding `tiny` keeps a square that underflows from being too small.
        let from_middle = (weight - middle).abs();
        if sphere.radius == T::zero() {
            from_middle
        } else {
            from_middle - sphere.radius * sqrt(across.length_squared() + tiny)
        }
    };
    let most = larger(beyond(of_b, across_ac), beyond(of_c, across_ab));
    let outside = larger(beyond(of_a, across_ac + across_ab), most) - middle.abs();
    if below(scale * eps(128) + tiny, outside) {
        LineClass::Clear
    } else if sphere.radius == T::zero() && below(outside + scale * eps(8) + tiny, T::zero()) {
        LineClass::ThroughFace
    } else {
        LineClass::Near
    }
}

/// Whether a sphere that moves along an endless line is [clear](LineClass::Clear) of a triangle.
#[inline(always)]
pub(crate) fn passes_clear<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    triangle: &Triangle<T>,
) -> bool {
    matches!(classify_line(sphere, motion, triangle), LineClass::Clear)
}

/// Where a point whose line passes through a triangle's face meets it.
pub(super) enum Crossing<T> {
    At(Hit<T>),
    /// It passes by, or crosses outside the span of time.
    Miss,
    /// Rounding could decide.
    Unsure,
}

/// The crossing of a point whose line is classed as [`LineClass::ThroughFace`].
///
/// The hit has the bits of the contact at its time, as every hit does.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn face_crossing<T: Float>(
    origin: Vec3<T>,
    motion: Vec3<T>,
    whole: Span<T>,
    triangle: &Triangle<T>,
) -> Crossing<T> {
    let face = Face::new(triangle);
    let (from_vertex, up) = (origin - face.vertex, face.normal);
    let (height, rate) = (from_vertex.dot(up), motion.dot(up));
    // This is at least twice the `error_bound` of `triangle_impact_time`, which decides whether a
    // point starts in touch.
    if !below((from_vertex.sum_abs() + face.size()) * eps(64), height.abs()) {
        return Crossing::Unsure;
    }
    let on_plane = -height / rate;
    if on_plane < T::zero() || on_plane > whole.leave {
        return Crossing::Miss;
    }

    // The point at that time is rounded, and half the time it falls behind the face. Then the hit
    // is earlier, by about what rounding the coordinates and the distance travelled can cost.
    let error = (origin.abs() + from_vertex.abs() + motion.abs() * on_plane).dot(up.abs()) * eps(1);
    let is_in_front = below(
        T::zero(),
        Flat::side((origin + motion * on_plane - face.vertex).dot(up), up) * height.signum(),
    );
    let t = if is_in_front { on_plane } else { on_plane - error / rate.abs() };
    match face.contact(&Sphere::point(origin + motion * t)) {
        Some(Contact { point, normal, .. })
            if at_most(T::zero(), t) & (normal.dot(motion) < T::zero()) =>
        {
            Crossing::At(Hit::new(t, point, normal))
        }
        _ => Crossing::Unsure,
    }
}

/// Whether a triangle is more than `reach` from a point, by more than any contact's rounding. This
/// has no branch, and finds most such triangles in a fraction of the time of a contact.
///
/// Along any direction, the nearest vertex is no farther than the triangle is. The direction that
/// is tried comes from the nearest point of a long edge, which suits both slivers and distant
/// triangles.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn is_beyond<T: Float>(
    &Triangle { a, b, c }: &Triangle<T>,
    point: Vec3<T>,
    reach: T,
) -> bool {
    let (ab, ac, from_a) = (b - a, c - a, point - a);
    let (ab_squared, ac_squared) = (ab.length_squared(), ac.length_squared());
    let edge = [ab, ac][usize::from(ab_squared < ac_squared)];
    let along = from_a.dot(edge) / larger(ab_squared, ac_squared);
    let away = from_a - edge * smaller(larger(T::zero(), along), T::one());
    let least = from_a.dot(away) - larger(T::zero(), larger(ab.dot(away), ac.dot(away)));
    // A contact is off by under 32 eps of these lengths, and `least` by under 4.
    let error = (from_a.sum_abs() + ab.sum_abs() + ac.sum_abs()) * eps(64);
    let tiny = T::min_positive_value();
    below((reach + error) * sqrt(away.length_squared() + tiny) + tiny, least)
}

#[cfg(test)]
mod tests {
    use super::{LineClass, classify_line};
    use crate::{Sphere, Triangle, Vec3};

    /// The coordinates are whole numbers, so each ray goes exactly through the middle of an edge.
    /// But they are too long for their products to be exact.
    #[test]
    fn a_ray_through_an_edge_takes_no_shortcut() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let [a, b, c, origin] =
                [(); 4].map(|()| Vec3::from([(); 3].map(|()| f32::from(rng.i16(..)))));
            for target in [a.lerp(b, 0.5), b.lerp(c, 0.5), c.lerp(a, 0.5)] {
                let class =
                    classify_line(&Sphere::point(origin), target - origin, &Triangle::new(a, b, c));
                assert!(matches!(class, LineClass::Near));
            }
        }
    }
}
