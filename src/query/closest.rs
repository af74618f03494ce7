//! The point of each shape that is closest to a given point.
//!
//! For a capsule, the private functions work with the closest point of its axis.

use num_traits::Float;

use crate::math::scalar::{int, larger, non_negative, smaller};
use crate::math::vec2::Vec2;
use crate::shape::Flat;
use crate::{Aabb, Capsule, HalfSpace, Obb, Plane, Sphere, Triangle, Vec3};

/// The closest point.
impl<T: Float> Sphere<T> {
    /// `point` itself when it is contained, else the nearest point of the surface.
    ///
    /// The result passes [`contains_point`](Self::contains_point), if the input is finite.
    #[doc(alias = "project_point", alias = "clamp_point")]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        if self.contains_point(point) {
            return point;
        }
        let spoke = self.normal_at(point) * self.radius;
        // Rounding may leave the surface point outside. Retreat by doubling steps, the last of
        // which reaches the centre.
        let mut candidate = self.center + spoke;
        let mut retreat = T::epsilon();
        while retreat <= T::one() && retreat > T::zero() && !self.contains_point(candidate) {
            candidate = self.center + spoke * (T::one() - retreat);
            retreat = retreat + retreat;
        }
        candidate
    }
}

impl<T: Float> Aabb<T> {
    /// The point of the box nearest to `point`: itself when inside. NaN stays NaN.
    #[inline]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        point.max(self.min).min(self.max)
    }

    /// The squared distance from `point`, which is zero inside the box. It keeps a NaN in either
    /// corner, but not one in `point`.
    #[inline(always)]
    pub(crate) fn distance_squared(&self, point: Vec3<T>) -> T {
        (self.min.zip(point, larger) - self.max.zip(point, smaller)).length_squared()
    }

    /// How far the corner farthest from `point` is along each axis.
    #[inline]
    pub(crate) fn reach_from(&self, point: Vec3<T>) -> Vec3<T> {
        (point - self.min).abs().max((self.max - point).abs())
    }
}

impl<T: Float> Obb<T> {
    /// The point of the box nearest to `point`: itself when inside.
    #[inline]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        let local = (point - self.center).along(&self.axes);
        let closest = self.local().closest_point(local);
        if closest == local { point } else { self.center + closest.combining(&self.axes) }
    }

    /// The box in its own axes, about its own centre.
    #[inline]
    pub(crate) fn local(&self) -> Aabb<T> {
        Aabb::new(-self.half_extents, self.half_extents)
    }
}

impl<T: Float> Plane<T> {
    /// The distance to `point`: positive on the side that the normal points to.
    #[inline]
    #[must_use]
    pub fn signed_distance(&self, point: Vec3<T>) -> T {
        self.normal.dot(point) - self.offset
    }

    /// The point of the plane nearest to `point`.
    #[inline]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        point - self.normal * self.signed_distance(point)
    }
}

impl<T: Float> HalfSpace<T> {
    /// The distance from the surface to `point`: negative inside.
    #[inline]
    #[must_use]
    pub fn signed_distance(&self, point: Vec3<T>) -> T {
        self.normal.dot(point) - self.offset
    }

    /// The point of the half-space nearest to `point`: itself when inside.
    #[inline]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        point - self.normal * non_negative(self.signed_distance(point))
    }
}

impl<T: Float> Capsule<T> {
    /// The point of the capsule nearest to `point`: itself when inside.
    #[inline]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        let (closest, offset) = self.closest(point);
        let is_inside = offset.length_squared() <= self.radius * self.radius;
        if is_inside { point } else { closest + offset.direction() * self.radius }
    }

    /// The point of the axis nearest to `point`, and the step from there to `point`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn closest(&self, point: Vec3<T>) -> (Vec3<T>, Vec3<T>) {
        let (axis, from_a) = (self.b - self.a, point - self.a);
        let (along, length_squared) = (from_a.dot(axis), axis.length_squared());
        if along <= T::zero() || length_squared == T::zero() {
            (self.a, from_a)
        } else if (point - self.b).dot(axis) >= T::zero() {
            (self.b, point - self.b)
        } else {
            let step = axis * (along / length_squared);
            (self.a + step, from_a - step)
        }
    }
}

impl<T: Float> Triangle<T> {
    /// The point of the triangle nearest to `point`.
    #[inline]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        Sphere::point(point).contact_triangle(self).point
    }

    /// The closest point of `point` and the step from there to `point`, if the closest point is
    /// clearly on an edge or a vertex. Most points near a mesh are like that for all but one
    /// triangle, and this is much cheaper than making a [`Flat`].
    ///
    /// It guesses the edge from rough barycentric coordinates, and then checks the guess.
    #[inline(always)]
    pub(super) fn closest_on_boundary(&self, point: Vec3<T>) -> Option<(Vec3<T>, Vec3<T>)> {
        let (&Self { a, b, c }, zero) = (self, T::zero());
        let (ab, ac, ap) = (b - a, c - a, point - a);
        let (bb, bc, cc, pb, pc) = (ab.dot(ab), ab.dot(ac), ac.dot(ac), ap.dot(ab), ap.dot(ac));
        // These are the weights of the vertices, times a positive factor that keeps them in range.
        let size = bb + cc;
        let (bb_part, bc_part, cc_part) = (bb / size, bc / size, cc / size);
        let (of_b, of_c) = (cc_part * pb - bc_part * pc, bb_part * pc - bc_part * pb);
        let of_a = bb_part * cc - bc_part * bc - of_b - of_c;
        // A negative weight puts the point beyond the opposite edge. Beyond two, take the one that
        // the point is alongside.
        let (start, end, third) =
            if of_c < zero && (of_b >= zero || pb > zero) && (of_a >= zero || pb < bb) {
                (a, b, c)
            } else if of_b < zero && (of_a >= zero || pc < cc) {
                (a, c, b)
            } else if of_a < zero {
                (b, c, a)
            } else {
                return None;
            };
        // The guess is right if the third vertex is behind the closest point. The margin also keeps
        // the step far longer than its own rounding error, so that its direction is accurate.
        let (closest, offset) = Capsule::new(start, end, zero).closest(point);
        (offset.dot(third - closest) < -size / int(255)).then_some((closest, offset))
    }
}

impl<T: Float> Flat<T> {
    /// The point of the triangle nearest to a point of its plane, and the step from there to that
    /// point. The step is `None` for a point over the face.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn closest(&self, point: Vec2<T>) -> (Vec2<T>, Option<Vec2<T>>) {
        // Both angles at the longest edge are acute, so the sign of y and the side of the apex
        // leave only one edge that can be nearest.
        let ([base, right, left], zero) = (self.edges(), T::zero());
        let (start, end) = if point.y <= zero {
            base
        } else if point.x >= self.apex.x {
            right
        } else {
            left
        };
        let (edge, from_start) = (end - start, point - start);
        let out = from_start.dot(edge.turned());
        if out < zero && point.y <= self.apex.y {
            return (point, None);
        }
        let (along, length_squared) = (from_start.dot(edge), edge.dot(edge));
        let (closest, step) = if along <= zero || length_squared == zero {
            (start, from_start)
        } else if (point - end).dot(edge) >= zero {
            // Measured from this end, even a step as small as rounding points away from the edge.
            (end, point - end)
        } else {
            let outward = edge.turned() * (non_negative(out) / length_squared);
            (start + edge * (along / length_squared), outward)
        };
        // A point within rounding of being over the face counts as over it. Otherwise the normal
        // would tilt at random along the seams of a flat floor.
        (closest, if step.sum_abs() <= self.error() { None } else { Some(step) })
    }

    /// The step to a point, in these coordinates, from the nearest point of the triangle.
    #[inline(always)]
    pub(crate) fn offset(&self, point: Vec3<T>) -> Vec3<T> {
        self.closest(Vec2::of(point)).1.unwrap_or(Vec2::zero()).with_z(point.z)
    }
}
