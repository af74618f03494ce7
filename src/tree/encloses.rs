//! Whether a point is inside a closed mesh.
//!
//! A half-line from the point, along x, crosses a closed surface an odd number of times if the point is
//! inside. The trouble is a line through an edge or a vertex, which must count for exactly one of the
//! triangles there. So each side of an edge is decided exactly, and a tie is broken as if the point had
//! moved a little along y, and far less along z. That is Edelsbrunner and Mücke's simulation of simplicity.

use core::cmp::Ordering::{self, Equal, Greater};
use core::ops::ControlFlow::Continue;

use num_traits::Float;

use super::probe::Overlapping;
use super::queue::Rank;
use super::{Storage, Tree};
use crate::math::wide::difference_of_products;
use crate::{Aabb, Sphere, Triangle, Vec3};

/// The inside of a mesh.
impl<T: Float, M: Storage<T, Triangle<T>>> Tree<T, Triangle<T>, M> {
    /// Whether `point` is inside the closed mesh that the triangles make, or on it.
    ///
    /// To every other query a mesh is hollow: a small sphere deep inside it touches nothing. This one
    /// tells that case from a sphere outside. It is right for any point that is more than rounding from
    /// the surface. A NaN gives false.
    ///
    /// Neighbouring triangles must have equal vertices. If the mesh has holes, the answer is unspecified
    /// for points in line with one along x. Where parts of a mesh overlap, a point in both is inside if
    /// all the faces are wound the same way. A mesh that does not overlap itself may be wound anyhow,
    /// but for a cavity, whose faces must be wound against those around it. A mesh whose faces are
    /// two-sided has no inside, since each face cancels its twin: keep one side.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Tree, Triangle, Vec3, tree};
    ///
    /// let [o, x, y, z] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    /// let faces = [[o, y, x], [o, z, y], [o, x, z], [x, y, z]].map(|[a, b, c]| Triangle::new(a, b, c));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let (mesh, buried) = (Tree::in_place(&faces, &mut nodes)?, Sphere::new(Vec3::splat(0.2), 0.1));
    /// assert!(!mesh.any_intersecting(&buried, |_| true));
    /// assert!(mesh.encloses(buried.center) && !mesh.encloses(Vec3::ONE));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "contains_point", alias = "inside", alias = "winding_number")]
    #[must_use]
    pub fn encloses(&self, point: Vec3<T>) -> bool {
        if !point.is_finite() {
            return false;
        }
        let winding = self.winding_number(point, T::one());
        // An even number that is not zero comes from overlapping parts, or from faces that are wound the
        // wrong way. Only a true winding number is the same in every direction.
        winding % 2 != 0
            || winding != 0 && winding == self.winding_number(point, -T::one())
            || self.any_intersecting(&Sphere::point(point), |_| true)
    }

    /// The faces that the half-line from `point` leaves through, less those that it enters through. It
    /// runs along x, and `heading` is 1 or -1.
    #[inline(never)]
    pub(crate) fn winding_number(&self, point: Vec3<T>, heading: T) -> i32 {
        let end = Vec3 { x: heading * T::infinity(), ..point };
        let mut winding = 0_i32;
        self.walk(
            Overlapping(Aabb::new(point.min(end), point.max(end))),
            Rank::ANY,
            #[inline(always)]
            |_, triangle, _| {
                winding = winding.wrapping_add(crossing(triangle, point, heading));
                Continue(())
            },
        );
        winding
    }
}

/// 1 if the half-line leaves through the triangle, -1 if it enters, and 0 if it misses.
#[inline]
fn crossing<T: Float>(triangle: &Triangle<T>, point: Vec3<T>, heading: T) -> i32 {
    // A vertex is rounded the same way in every triangle that has it, so the mesh stays closed.
    let [a, b, c] = [triangle.a - point, triangle.b - point, triangle.c - point];
    let [(of_a, side), (of_b, second), (of_c, third)] = [edge(b, c), edge(c, a), edge(a, b)];
    // The three areas are the weights of the vertices at the crossing, with the sign of `side`.
    let ahead = (a.x * of_a + b.x * of_b + c.x * of_c) * heading;
    if side == second && side == third && sign(ahead) == side {
        side as i32 * if sign(heading) == Greater { 1 } else { -1 }
    } else {
        0
    }
}

/// Twice the signed area from the origin to an edge, seen along x, and the side that the origin is on.
/// That is `Equal` only if the edge is seen end on.
#[inline]
fn edge<T: Float>(from: Vec3<T>, to: Vec3<T>) -> (T, Ordering) {
    let area = difference_of_products(from.y, to.z, from.z, to.y);
    // The other two are the area's derivatives as the origin moves along y and along z.
    (area, sign(area).then(sign(from.z - to.z)).then(sign(to.y - from.y)))
}

#[inline]
fn sign<T: Float>(x: T) -> Ordering {
    x.partial_cmp(&T::zero()).unwrap_or(Equal)
}
