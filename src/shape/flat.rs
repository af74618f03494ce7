//! A triangle in coordinates of its own.

use num_traits::Float;

use crate::math::scalar::{below, eps, sqrt};
use crate::math::vec2::Vec2;
use crate::util::index::At;
use crate::{Triangle, Vec3};

/// A triangle laid in the xy plane, with its longest edge running from the origin along x.
///
/// The axes are orthonormal however thin the triangle is, which a cross product of two edges would
/// not give. So slivers and collapsed triangles need no case of their own in the queries.
///
/// The z axis is the triangle's normal. If the triangle is level, that is exactly a coordinate
/// axis, so heights above it are exact too.
pub(crate) struct Flat<T> {
    /// The origin, the other end of the longest edge, and the apex, in the caller's coordinates.
    pub vertices: [Vec3<T>; 3],
    /// The unit vectors along x, y and z, in the caller's coordinates.
    pub axes: [Vec3<T>; 3],
    /// The length of the longest edge.
    pub length: T,
    /// The third vertex. It is above that edge, not beyond either end.
    pub apex: Vec2<T>,
}

impl<T: Float> Flat<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn new(triangle: &Triangle<T>) -> Self {
        let Triangle { a, b, c } = triangle;
        let [ab, bc, ca] = [a.distance_squared(*b), b.distance_squared(*c), c.distance_squared(*a)];
        // Which edge is the longest cannot be predicted, so it is chosen with no branch.
        let longest = usize::from((ab < bc) | (ab < ca)) << usize::from(bc < ca);
        let corners = [a, b, c, a, b];
        let [origin, end, apex] = [0, 1, 2].map(|k| **corners.at(longest + k));
        let length_squared = *[ab, bc, ca].at(longest);
        let (base, side, length) = (end - origin, apex - origin, sqrt(length_squared));
        let (x, along) = (base / length, side.dot(base) / length_squared);
        // Without its part along the base, the side gives a cross product that does not cancel.
        let rise = side - base * along;
        let normal = x.cross(rise);
        let height_squared = normal.length_squared();
        // If the rise is tiny, or still far from a right angle to the base, it is only rounding
        // error.
        if !below(rise.length_squared() + T::min_positive_value(), height_squared + height_squared)
        {
            return Self::collapsed(origin, end, apex);
        }
        let height = sqrt(height_squared);
        let z = normal / height;
        Self {
            vertices: [origin, end, apex],
            axes: [x, z.cross(x), z],
            length,
            apex: Vec2 { x: along * length, y: height },
        }
    }

    /// A triangle that has collapsed onto its longest edge, or that is not finite.
    #[cold]
    fn collapsed(origin: Vec3<T>, end: Vec3<T>, apex: Vec3<T>) -> Self {
        let x = (end - origin).direction();
        let y = x.perpendicular_towards(Vec3::zero());
        Self {
            // A query may look at only two of the vertices, and must not miss a NaN in the third.
            vertices: [if apex.is_finite() { origin } else { Vec3::splat(T::nan()) }, end, apex],
            axes: [x, y, x.cross(y)],
            length: (end - origin).dot(x),
            apex: Vec2 { x: (apex - origin).dot(x), y: T::zero() },
        }
    }

    /// How far rounding can move a nearby point against an edge, on the way into these coordinates.
    #[inline]
    pub(crate) fn error(&self) -> T {
        self.length * eps(2)
    }

    /// A number whose sign says which side of the face a point at `height` is on, if `up` is the z
    /// axis. On the face itself, it is the side that a box would give: the one towards +x, +y or
    /// +z.
    #[inline(always)]
    pub(crate) fn side(height: T, up: Vec3<T>) -> T {
        if height == T::zero() { up.x + up.y + up.z } else { height }
    }

    /// A point in these coordinates.
    #[inline(always)]
    pub(crate) fn local(&self, point: Vec3<T>) -> Vec3<T> {
        (point - self.vertices[0]).along(&self.axes)
    }

    /// A point of the triangle's plane, in the caller's coordinates.
    #[inline(always)]
    pub(crate) fn placed(&self, point: Vec2<T>) -> Vec3<T> {
        self.vertices[0] + (self.axes[0] * point.x + self.axes[1] * point.y)
    }

    /// Each edge's start and end, counter-clockwise from the longest.
    #[inline(always)]
    pub(crate) fn edges(&self) -> [(Vec2<T>, Vec2<T>); 3] {
        let end = Vec2 { x: self.length, y: T::zero() };
        [(Vec2::zero(), end), (end, self.apex), (self.apex, Vec2::zero())]
    }
}
