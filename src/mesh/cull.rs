//! Conservative tests that rule out most of a packet's triangles. The single query then decides the
//! rest.
//!
//! Each is written for one triangle with no branch, and is vectorised over eight. Each allows for
//! more than the single query's rounding, and lets a triangle through if its own arithmetic gives
//! NaN. So none can change an answer.

use num_traits::Float;

use crate::math::scalar::{below, eps, half, larger, smaller, sqrt};
use crate::tree::relative_error;
use crate::{Aabb, Sphere, Triangle, Vec3};

/// How a moving point passes a triangle, by the test of Möller and Trumbore (1997) with no
/// division.
pub(super) struct Passage<T> {
    /// How far the line is outside the triangle, and a bound on the error of that. Their unit does
    /// not matter.
    outside: (T, T),
    /// The same for how far the plane is outside the span of time.
    out_of_time: (T, T),
    /// A lower bound on the time of any hit.
    pub least_time: T,
}

impl<T: Float> Passage<T> {
    /// The point moves along `origin + t * motion` until `max_t`, which is finite. The margin is
    /// that of the single query's own test for a clear miss.
    #[inline(always)]
    pub(super) fn new(
        &Triangle { a, b, c }: &Triangle<T>,
        origin: Vec3<T>,
        motion: Vec3<T>,
        max_t: T,
    ) -> Self {
        let (ab, ac, from_a) = (b - a, c - a, origin - a);
        let (p, q) = (motion.cross(ac), from_a.cross(ab));
        // These are the barycentric coordinates and the time, each times `determinant`.
        let (determinant, u, v, t) = (ab.dot(p), from_a.dot(p), motion.dot(q), ac.dot(q));
        let (size, tiny) = (ab.sum_abs() + ac.sum_abs(), T::min_positive_value());
        let error = (from_a.sum_abs() + size) * size * eps(128);
        let middle = determinant * half();
        let farthest =
            larger(larger((u - middle).abs(), (v - middle).abs()), (u + v - middle).abs());
        // A hit's time also allows for the rounding of the point's coordinates.
        let t = if determinant < T::zero() { -t } else { t };
        let time_error = (error + origin.sum_abs() * eps(4) * size) * size + tiny;
        Self {
            least_time: raised(T::zero(), (t - time_error) / determinant.abs()),
            outside: (farthest - middle.abs(), error * motion.sum_abs() + tiny),
            out_of_time: (larger(-t, t - max_t * determinant.abs()), time_error),
        }
    }

    #[inline(always)]
    pub(super) fn may_hit(&self) -> bool {
        !(below(self.outside.1, self.outside.0) | below(self.out_of_time.1, self.out_of_time.0))
    }

    #[inline(always)]
    pub(super) fn must_hit(&self) -> bool {
        below(self.outside.0, -self.outside.1) & below(self.out_of_time.0, -self.out_of_time.1)
    }
}

#[inline(always)]
fn bounds<T: Float>(&Triangle { a, b, c }: &Triangle<T>) -> Aabb<T> {
    Aabb::new(a.zip(b, smaller).zip(c, smaller), a.zip(b, larger).zip(c, larger))
}

/// Whether the triangle's box may be within `reach` of a point. This is far cheaper than
/// [`least_distance`].
#[inline(always)]
pub(super) fn may_reach<T: Float>(triangle: &Triangle<T>, point: Vec3<T>, reach: T) -> bool {
    let aabb = bounds(triangle);
    let reach = reach + (aabb.max - aabb.min).sum_abs() * relative_error();
    !below(reach * reach, aabb.distance_squared(point))
}

/// Whether the triangle's box meets another.
#[inline(always)]
pub(super) fn may_overlap<T: Float>(triangle: &Triangle<T>, aabb: &Aabb<T>) -> bool {
    let Aabb { min, max } = bounds(triangle);
    let apart = min.zip(aabb.min, larger) - max.zip(aabb.max, smaller);
    larger(larger(apart.x, apart.y), apart.z) <= T::zero()
}

/// A triangle as it is seen from a point.
///
/// Along any direction, no point of the triangle is nearer than its nearest vertex. That bounds the
/// distance from below however the direction was rounded. It is tight for one of two: the normal,
/// and the way to the nearest edge.
struct Seen<T> {
    /// The step from the point to the first vertex.
    a: Vec3<T>,
    ab: Vec3<T>,
    ac: Vec3<T>,
}

impl<T: Float> Seen<T> {
    #[inline(always)]
    fn new(&Triangle { a, b, c }: &Triangle<T>, point: Vec3<T>) -> Self {
        Self { a: a - point, ab: b - a, ac: c - a }
    }

    /// A bound on the error of any single query's distance, and of those here.
    #[inline(always)]
    fn error(&self) -> T {
        (self.a.sum_abs() + self.ab.sum_abs() + self.ac.sum_abs()) * eps(128)
    }

    /// The normal that points from the point towards the plane. It is not of unit length.
    #[inline(always)]
    fn towards_plane(&self) -> Vec3<T> {
        let normal = self.ab.cross(self.ac);
        normal * T::one().copysign(normal.dot(self.a))
    }

    /// The step to the nearest point of any edge, once the point has moved by `shift`.
    #[inline(always)]
    fn towards_edge(&self, shift: Vec3<T>) -> Vec3<T> {
        let step_to = |start: Vec3<T>, edge: Vec3<T>| {
            let along = -start.dot(edge) / edge.length_squared();
            start + edge * smaller(larger(T::zero(), along), T::one())
        };
        let shorter = |u: Vec3<T>, v: Vec3<T>| {
            let is_first = u.length_squared() < v.length_squared();
            u.zip(v, |u, v| if is_first { u } else { v })
        };
        let a = self.a - shift;
        shorter(
            shorter(step_to(a, self.ab), step_to(a, self.ac)),
            step_to(a + self.ab, self.ac - self.ab),
        )
    }

    /// How far the nearest vertex is along `direction`, in units of that vector's length; and that
    /// length.
    #[inline(always)]
    fn separation(&self, direction: Vec3<T>) -> (T, T) {
        let tiny = T::min_positive_value();
        let nearer = smaller(T::zero(), smaller(self.ab.dot(direction), self.ac.dot(direction)));
        (self.a.dot(direction) + nearer - tiny, sqrt(direction.length_squared() + tiny))
    }
}

/// The greater of `least` and `bound`, unless `bound` is NaN.
#[inline(always)]
fn raised<T: Float>(least: T, bound: T) -> T {
    if below(least, bound) { bound } else { least }
}

/// A lower bound on the distance from `point` to the triangle.
#[inline(always)]
pub(super) fn least_distance<T: Float>(triangle: &Triangle<T>, point: Vec3<T>) -> T {
    let seen = Seen::new(triangle, point);
    let (of_plane, normal_length) = seen.separation(seen.towards_plane());
    let (of_edge, step_length) = seen.separation(seen.towards_edge(Vec3::zero()));
    let least = raised(raised(T::zero(), of_plane / normal_length), of_edge / step_length);
    raised(T::zero(), least - seen.error())
}

/// A lower bound on the time of impact, which may be infinite.
///
/// The sphere must first close its separation along any direction. The last direction that is tried
/// comes from where the others put the sphere, which is one step of conservative advancement.
#[inline(always)]
pub(super) fn least_time<T: Float>(
    triangle: &Triangle<T>,
    sphere: &Sphere<T>,
    motion: Vec3<T>,
) -> T {
    let seen = Seen::new(triangle, sphere.center);
    let reach = sphere.radius * (T::one() + relative_error())
        + sphere.center.sum_abs() * eps(4)
        + seen.error();
    let time_along = {
        #[inline(always)]
        |direction: Vec3<T>| {
            let (separation, length) = seen.separation(direction);
            (separation - reach * length) / larger(motion.dot(direction), T::min_positive_value())
        }
    };
    let time = raised(raised(T::zero(), time_along(motion)), time_along(seen.towards_plane()));
    raised(time, time_along(seen.towards_edge(motion * smaller(time, T::one()))))
}
