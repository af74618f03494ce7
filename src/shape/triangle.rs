//! Triangles.

use num_traits::Float;

use crate::Vec3;
use crate::scalar::non_negative;

/// A two-sided triangle. Collapsed, it behaves as the segment or point that it is.
///
/// ```
/// use spherule::{Triangle, Vec3};
///
/// let tile = Triangle::new(Vec3::new(-2.0, 0.0, 0.0), Vec3::new(2.0, 0.0, 0.0), Vec3::Y);
/// assert_eq!(tile.closest_point(Vec3::new(0.0, 0.5, 3.0)), Vec3::new(0.0, 0.5, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Triangle<T> {
    /// The first vertex.
    pub a: Vec3<T>,
    /// The second vertex.
    pub b: Vec3<T>,
    /// The third vertex.
    pub c: Vec3<T>,
}

impl<T: Float> Triangle<T> {
    /// The triangle with these vertices.
    #[inline]
    #[must_use]
    pub const fn new(a: Vec3<T>, b: Vec3<T>, c: Vec3<T>) -> Self {
        Self { a, b, c }
    }

    /// The point of the triangle nearest to `point`.
    #[inline]
    #[must_use]
    pub fn closest_point(&self, point: Vec3<T>) -> Vec3<T> {
        let flat = Flat::new(self);
        let (foot, _) = flat.foot(flat.local(point));
        flat.origin + foot.combining(&flat.axes)
    }
}

/// A triangle laid in the xy plane, with its longest edge running from the origin along x.
///
/// The axes are orthonormal however thin the triangle is, which a cross product of its edges
/// would not give. So slivers and collapsed triangles need no case of their own.
pub(crate) struct Flat<T> {
    pub origin: Vec3<T>,
    pub axes: [Vec3<T>; 3],
    /// The far end of the longest edge.
    pub end: Vec3<T>,
    /// The third vertex. It is above that edge, not beyond either end.
    pub apex: Vec3<T>,
}

impl<T: Float> Flat<T> {
    #[inline]
    pub(crate) fn new(&Triangle { a, b, c }: &Triangle<T>) -> Self {
        let [ab, bc, ca] = [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)];
        let (origin, end, apex) = if ab >= bc && ab >= ca {
            (a, b, c)
        } else if bc >= ca {
            (b, c, a)
        } else {
            (c, a, b)
        };
        let (base, side, zero) = (end - origin, apex - origin, T::zero());
        let x = base.direction();
        let y = x.perpendicular_towards(side - x * side.dot(x));
        Self {
            // A query may look at only two of the vertices, and must not miss a NaN in the third.
            origin: if (ab + bc).is_nan() { Vec3::splat(T::nan()) } else { origin },
            axes: [x, y, x.cross(y)],
            end: Vec3::new(base.dot(x), zero, zero),
            apex: Vec3::new(side.dot(x), non_negative(side.dot(y)), zero),
        }
    }

    #[inline]
    pub(crate) fn local(&self, point: Vec3<T>) -> Vec3<T> {
        (point - self.origin).along(&self.axes)
    }

    /// Each edge's start and end, counter-clockwise from the longest.
    #[inline]
    pub(crate) fn edges(&self) -> [(Vec3<T>, Vec3<T>); 3] {
        [(Vec3::zero(), self.end), (self.end, self.apex), (self.apex, Vec3::zero())]
    }

    /// The point of the triangle nearest to `point`, and the step from there to `point`.
    #[inline]
    pub(crate) fn foot(&self, point: Vec3<T>) -> (Vec3<T>, Vec3<T>) {
        // Both angles at the longest edge are acute, so the sign of y and the side of the apex
        // leave only one edge to ask.
        let [base, right, left] = self.edges();
        let zero = T::zero();
        let (start, end) = if point.y <= zero {
            base
        } else if point.x >= self.apex.x {
            right
        } else {
            left
        };
        let edge = end - start;
        let (from_start, outward) = (point - start, Vec3::new(edge.y, -edge.x, zero));
        let (out, along, length_squared) =
            (from_start.dot(outward), from_start.dot(edge), edge.length_squared());
        let height = Vec3::new(zero, zero, point.z);
        if out < zero && point.y <= self.apex.y {
            (point - height, height)
        } else if along <= zero || length_squared == zero {
            (start, from_start)
        } else if (point - end).dot(edge) >= zero {
            // Asked from this end, so that even a step as small as rounding points away from it.
            (end, point - end)
        } else {
            (
                start + edge * (along / length_squared),
                height + outward * (non_negative(out) / length_squared),
            )
        }
    }
}
