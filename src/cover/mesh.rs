//! The mesh that is to be covered, in the unit ball, and the distance to it.

use alloc::vec::Vec;

use num_traits::Float;

use crate::math::scalar::{ascending, half, non_negative, smaller};
use crate::{Error, Sphere, Tree, Triangle, Vec3};

/// What a mesh has for an inside.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    /// Some edge has an odd number of faces, so there is none.
    Nothing,
    /// Some faces are flipped. A point is inside if a line from it crosses an odd number.
    ByParity,
    /// Every edge is run along equally often each way. A point is inside if the faces wind around it, so
    /// the mesh may be made of parts that overlap.
    ByWinding,
}

pub(super) struct Mesh<T> {
    pub faces: Vec<Triangle<T>>,
    tree: Tree<T, Triangle<T>>,
    inside: Inside,
}

impl<T: Float> Mesh<T> {
    /// The triangles, moved and scaled so that `bound` becomes the unit ball.
    pub(super) fn new(triangles: &[Triangle<T>], bound: &Sphere<T>) -> Result<Self, Error> {
        // Repeats may be mistakes, or the backs of two-sided faces. But they may also be where two parts meet.
        let distinct = without_repeats(triangles);
        let (triangles, inside) = match inside_of(&distinct) {
            Inside::Nothing if distinct.len() < triangles.len() => {
                (triangles, inside_of(triangles))
            }
            inside => (&distinct[..], inside),
        };
        let unit = |point: Vec3<T>| (point - bound.center) / bound.radius;
        let faces: Vec<_> = triangles
            .iter()
            .map(|face| Triangle::new(unit(face.a), unit(face.b), unit(face.c)))
            .collect();
        Ok(Self { tree: Tree::new(faces.clone())?, faces, inside })
    }

    pub(super) fn is_closed(&self) -> bool {
        self.inside != Inside::Nothing
    }

    /// Whether a point is in the solid.
    pub(super) fn holds(&self, point: Vec3<T>) -> bool {
        match self.inside {
            Inside::Nothing => false,
            Inside::ByParity => self.tree.winding_number(point, T::one()) % 2 != 0,
            Inside::ByWinding => self.tree.winding_number(point, T::one()) != 0,
        }
    }

    /// The nearest point of any face, and the distance to it.
    pub(super) fn nearest(&self, point: Vec3<T>) -> (Vec3<T>, T) {
        let found = self.tree.nearest(&Sphere::point(point), T::infinity(), |_| true);
        found.map_or((point, T::infinity()), |(_, contact)| (contact.point, contact.distance))
    }

    /// The distance to the nearest face, which is negative in the solid.
    pub(super) fn signed_distance(&self, point: Vec3<T>) -> T {
        let distance = self.nearest(point).1;
        if self.holds(point) { -distance } else { distance }
    }
}

fn inside_of<T: Float>(triangles: &[Triangle<T>]) -> Inside {
    // Each edge has its ends in order, and 1 or -1 for the way that its face runs along it.
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for face in triangles {
        let [a, b, c] = [face.a, face.b, face.c].map(Vec3::to_array);
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
            edges.push(if from < to { ([from, to], 1) } else { ([to, from], -1) });
        }
    }
    edges.sort_unstable_by(ascending);
    let mut inside = Inside::ByWinding;
    for same in edges.chunk_by(|a, b| a.0 == b.0) {
        if same.len() % 2 == 1 {
            return Inside::Nothing;
        } else if same.iter().map(|&(_, way)| way).sum::<i64>() != 0 {
            inside = Inside::ByParity;
        }
    }
    inside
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

/// Cuts `face` into pieces, for as long as `is_done` is false of a piece and the square of its longest side.
/// `pending` is scratch.
///
/// The first cut leaves two right triangles, and each later one goes across a piece's length. So even a sliver
/// is cut into a row of pieces that do not lie alongside each other.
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

/// Of the ways to list a polygon's corners, one that starts with its longest side. Also that side's square.
fn longest_side_first<T: Float, const N: usize>(turns: [[Vec3<T>; N]; N]) -> (T, [Vec3<T>; N]) {
    let measured = turns.map(|turn| (turn[0].distance_squared(turn[1]), turn));
    measured.into_iter().fold(measured[0], |best, next| if next.0 > best.0 { next } else { best })
}
