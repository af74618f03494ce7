//! Whether a point is inside a solid, by its generalised winding number.
//!
//! That number is the solid angle of all the faces, in whole spheres (Jacobson, Kavan and
//! Sorkine-Hornung, 2013). It is 1 inside a closed surface and 0 outside, and it falls off smoothly
//! across an opening. A point is inside if it is over a half.
//!
//! It need not be summed over the faces. Extrude each open edge to infinity, away from a ray that
//! leaves the point. That closes the surface, whose winding number is then the ray's signed count
//! of crossings. Taking off the solid angle of the extruded strips leaves the answer. So a closed
//! mesh costs one ray, and each open edge an arctangent.
//!
//! A ray through an edge or a vertex must count for exactly one of the triangles there. So each
//! side of an edge is decided exactly, and a tie is broken as if the point had moved a little. That
//! is Edelsbrunner and Mücke's simulation of simplicity.

use core::cmp::Ordering::{self, Equal};

use num_traits::Float;

use super::faces::Faces;
use super::packet::Leaf;
use super::{Mesh, Storage};
use crate::math::scalar::{atan2, convert, half, pi};
use crate::math::wide::difference_of_products;
use crate::util::index::At;
use crate::{Aabb, Triangle, Vec3};

impl<T: Float, M: Storage<T>> Mesh<T, M> {
    /// Whether `point` is inside a solid. Within rounding of a face, it may be either.
    #[inline]
    pub(crate) fn is_inside(&self, point: Vec3<T>) -> bool {
        self.is_solid() && self.bounds.contains_point(point) && self.winding_number(point) > half()
    }

    #[inline(never)]
    fn winding_number(&self, point: Vec3<T>) -> T {
        let (ray, mut crossings) = (AxisRay::out_of(&self.bounds, point), 0_i32);
        for faces in &[self.memory.faces(), self.memory.caps()] {
            let weight = |index: usize| faces.weights.get(index).copied().unwrap_or(0);
            crossings = crossings.wrapping_add(ray.crossings(faces, &weight));
        }
        let angles = self.memory.boundary().iter().map(|&[from, to]| ray.strip_angle(from, to));
        convert::<T>(crossings) - angles.fold(T::zero(), |sum, angle| sum + angle) * half() / pi()
    }
}

/// A ray along a coordinate axis.
pub(super) struct AxisRay<T> {
    origin: Vec3<T>,
    axis: usize,
    /// 1 or -1.
    heading: T,
}

impl<T: Float> AxisRay<T> {
    /// The ray from `origin` that leaves `bounds` soonest, and so has few faces to cross.
    pub(super) fn out_of(bounds: &Aabb<T>, origin: Vec3<T>) -> Self {
        let (mut ray, mut least) = (Self { origin, axis: 0, heading: T::one() }, T::infinity());
        for (lengths, heading) in
            [(bounds.max - origin, T::one()), (origin - bounds.min, -T::one())]
        {
            for (axis, length) in lengths.to_array().into_iter().enumerate() {
                if length < least {
                    (ray, least) = (Self { origin, axis, heading }, length);
                }
            }
        }
        ray
    }

    /// A point in turned coordinates, in which the ray runs from the origin along x. A vertex is
    /// rounded the same way in every triangle that has it, so the mesh stays closed.
    #[inline]
    fn local(&self, point: Vec3<T>) -> Vec3<T> {
        let Vec3 { x, y, z } = point - self.origin;
        let cycle = [x, y, z, x, y];
        let [x, y, z] = [*cycle.at(self.axis), *cycle.at(self.axis + 1), *cycle.at(self.axis + 2)];
        Vec3::new(x * self.heading, y * self.heading, z)
    }

    /// The weights of the triangles that the ray leaves through, less those of the ones that it
    /// enters through.
    pub(super) fn crossings<L: Leaf<T>>(
        &self,
        faces: &Faces<'_, T, L>,
        weight: &dyn Fn(usize) -> i8,
    ) -> i32 {
        let mut end = self.origin.to_array();
        *end.at_mut(self.axis) = self.heading * T::infinity();
        let (end, mut sum) = (Vec3::from(end), 0_i32);
        faces.for_each_overlapping(
            &Aabb::new(self.origin.min(end), self.origin.max(end)),
            |index, triangle| {
                sum = sum.wrapping_add(self.crossing(triangle) as i32 * i32::from(weight(index)));
            },
        );
        sum
    }

    /// `Greater` if the ray leaves through the triangle, `Less` if it enters, and `Equal` if it
    /// misses.
    fn crossing(&self, triangle: &Triangle<T>) -> Ordering {
        let (a, b, c) = (self.local(triangle.a), self.local(triangle.b), self.local(triangle.c));
        let ((of_a, side), (of_b, second)) = (edge(b, c), edge(c, a));
        if side != second {
            return Equal;
        }
        // The three areas are the weights of the vertices at the crossing, with the sign of `side`.
        let (of_c, third) = edge(a, b);
        if side == third && sign(a.x * of_a + b.x * of_b + c.x * of_c) == side {
            side
        } else {
            Equal
        }
    }

    /// Half the solid angle of the strip behind an open edge, by the formula of Van Oosterom and
    /// Strackee (1983) with one vertex at infinity. It jumps by 2π where the ray passes the edge,
    /// just as a crossing comes or goes.
    fn strip_angle(&self, from: Vec3<T>, to: Vec3<T>) -> T {
        let (from, to) = (self.local(from), self.local(to));
        // A vertex, with its distance less its x in place of that x.
        let lifted = |Vec3 { x, y, z }: Vec3<T>| {
            let distance = Vec3::new(x, y, z).length();
            if x <= T::zero() {
                Vec3::new(distance - x, y, z)
            } else if y == T::zero() && z == T::zero() {
                // The ray passes through it. This is the limit as the point moves along y.
                -Vec3::axis(1)
            } else {
                Vec3::new((y * y + z * z) / (distance + x), y, z)
            }
        };
        let (a, b) = (lifted(from), lifted(to));
        atan2((a.y * b.z - a.z * b.y).abs(), a.dot(b)) * convert(edge(from, to).1 as i8)
    }
}

/// Twice the signed area from the origin to an edge, seen along x, and the side that the origin is
/// on. That is `Equal` only if the edge is seen end on.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
fn edge<T: Float>(from: Vec3<T>, to: Vec3<T>) -> (T, Ordering) {
    let area = difference_of_products(from.y, to.z, from.z, to.y);
    // The other two are the area's derivatives as the origin moves along y, and far less along z.
    (area, sign(area).then_with(|| sign(from.z - to.z).then(sign(to.y - from.y))))
}

#[inline]
fn sign<T: Float>(x: T) -> Ordering {
    x.partial_cmp(&T::zero()).unwrap_or(Equal)
}
