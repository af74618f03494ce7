//! The mesh that is to be covered, in the unit ball, and the distance to it.

use alloc::vec::Vec;

use num_traits::Float;

use crate::math::scalar::{ascending, half, non_negative, smaller};
use crate::mesh::indexed;
use crate::{Error, Mesh, Shape, Sphere, Triangle, Vec3};

/// A copy of the mesh, moved and scaled so that its smallest sphere is the unit ball.
pub(super) struct UnitMesh<T> {
    pub faces: Vec<Triangle<T>>,
    /// The triangles that close a solid's cracks and holes. They must be covered too.
    pub caps: Vec<Triangle<T>>,
    /// This is a solid if the mesh is closed.
    mesh: Mesh<T>,
    /// The caps as a surface, if there are any.
    of_caps: Option<Mesh<T>>,
}

impl<T: Float> UnitMesh<T> {
    pub(super) fn new(triangles: &[Triangle<T>], bound: &Sphere<T>) -> Result<Self, Error> {
        let unit = |point: Vec3<T>| (point - bound.center) / bound.radius;
        let copy = |triangles: &[Triangle<T>]| -> Vec<_> {
            triangles
                .iter()
                .map(|face| Triangle::new(unit(face.a), unit(face.b), unit(face.c)))
                .collect()
        };
        let (vertices, indices) = indexed(&copy(triangles))?;
        let mesh =
            Mesh::solid(&vertices, &indices).or_else(|_| Mesh::surface(&vertices, &indices))?;
        let caps = mesh.caps();
        let (vertices, indices) = indexed(&caps)?;
        let of_caps = Mesh::surface(&vertices, &indices).ok();
        Ok(Self { faces: copy(&without_repeats(triangles)), caps, mesh, of_caps })
    }

    pub(super) fn is_closed(&self) -> bool {
        self.mesh.is_solid()
    }

    /// Whether a point is in the solid.
    pub(super) fn holds(&self, point: Vec3<T>) -> bool {
        self.mesh.is_inside(point)
    }

    /// The nearest point of any face, and the distance to it.
    pub(super) fn nearest(&self, point: Vec3<T>) -> (Vec3<T>, T) {
        let found = self.mesh.nearest_face(point);
        found.map_or((point, T::infinity()), |contact| (contact.point, contact.distance))
    }

    /// A lower bound on how deep a point of the solid is, given its `distance` from the faces. A
    /// cap may be nearer.
    pub(super) fn depth(&self, point: Vec3<T>, distance: T) -> T {
        if self.mesh.has_opening() {
            return T::zero();
        }
        let to_cap = |caps: &Mesh<T>| caps.contact_towards_within(&Sphere::point(point), distance);
        self.of_caps.as_ref().and_then(to_cap).map_or(distance, |contact| contact.distance)
    }

    /// The distance to the nearest face, or minus the [`depth`](Self::depth) in the solid.
    pub(super) fn signed_distance(&self, point: Vec3<T>) -> T {
        let distance = self.nearest(point).1;
        if self.holds(point) { -self.depth(point, distance) } else { distance }
    }
}

/// The faces without those that repeat an earlier one's vertices, in any order.
fn without_repeats<T: Float>(triangles: &[Triangle<T>]) -> Vec<Triangle<T>> {
    let sorted = |(index, face): (usize, &Triangle<T>)| {
        let mut vertices = [face.a, face.b, face.c].map(Vec3::to_array);
        vertices.sort_unstable_by(ascending);
        (vertices, index)
    };
    let mut keys: Vec<_> = triangles.iter().enumerate().map(sorted).collect();
    keys.sort_unstable_by(ascending);
    keys.dedup_by_key(|&mut (vertices, _)| vertices);
    keys.sort_unstable_by_key(|&(_, index)| index);
    keys.iter().map(|&(_, index)| triangles[index]).collect()
}

/// A part of a face, as four corners in order. Two of them are equal in a triangle.
pub(super) type Piece<T> = [Vec3<T>; 4];

/// Cuts `face` into pieces, for as long as `is_done` is false of a piece and the square of its
/// longest side. `pending` is scratch.
///
/// The first cut leaves two right triangles, and each later one goes across a piece's length. So
/// even a sliver is cut into a row of pieces that do not lie alongside each other.
pub(super) fn cut_until<T: Float>(
    face: &Triangle<T>,
    pending: &mut Vec<Piece<T>>,
    mut is_done: impl FnMut(&Piece<T>, T) -> bool,
) {
    let Triangle { a, b, c } = *face;
    let (longest_squared, [a, b, c]) = longest_side_first([[a, b, c], [b, c, a], [c, a, b]]);
    if is_done(&[a, b, c, c], longest_squared) {
        return;
    }
    let foot = a + (b - a) * smaller(non_negative((c - a).dot(b - a) / longest_squared), T::one());
    for end in [a, b] {
        // The sharper corner is the one that is repeated.
        let is_sharp = end.distance_squared(foot) > c.distance_squared(foot);
        pending.push(if is_sharp { [end, end, foot, c] } else { [c, c, foot, end] });
    }
    while let Some([a, b, c, d]) = pending.pop() {
        let turns = [[a, b, c, d], [b, c, d, a], [c, d, a, b], [d, a, b, c]];
        let (longest_squared, [a, b, c, d]) = longest_side_first(turns);
        if !is_done(&[a, b, c, d], longest_squared) {
            let [near, far] = [a + b, c + d].map(|sum| sum * half::<T>());
            pending.extend([[a, near, far, d], [near, b, c, far]]);
        }
    }
}

/// Of the ways to list a polygon's corners, one that starts with its longest side. Also that side's
/// square.
fn longest_side_first<T: Float, const N: usize>(turns: [[Vec3<T>; N]; N]) -> (T, [Vec3<T>; N]) {
    let measured = turns.map(|turn| (turn[0].distance_squared(turn[1]), turn));
    measured.into_iter().fold(measured[0], |best, next| if next.0 > best.0 { next } else { best })
}
