//! The mesh that is to be covered, in the unit ball, and the distance to it.

use alloc::vec::Vec;
use core::cmp::Ordering;

use num_traits::Float;

use crate::math::scalar::half;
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
        let unit = |point: Vec3<T>| (point - bound.center) / bound.radius;
        let faces: Vec<_> = triangles
            .iter()
            .map(|face| Triangle::new(unit(face.a), unit(face.b), unit(face.c)))
            .collect();
        Ok(Self { tree: Tree::new(faces.clone())?, faces, inside: inside_of(triangles) })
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
    edges.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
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

/// Cuts `face` into pieces, for as long as `is_done` is false of them. Each cut halves a piece's longest edge.
/// `pending` is scratch.
pub(super) fn cut_until<T: Float>(
    face: &Triangle<T>,
    pending: &mut Vec<[Vec3<T>; 3]>,
    mut is_done: impl FnMut(&[Vec3<T>; 3], T) -> bool,
) {
    pending.push([face.a, face.b, face.c]);
    while let Some([a, b, c]) = pending.pop() {
        let turns =
            [[a, b, c], [b, c, a], [c, a, b]].map(|turn| (turn[0].distance_squared(turn[1]), turn));
        let longer = |x: (T, _), y: (T, _)| if y.0 > x.0 { y } else { x };
        let (longest_squared, [a, b, c]) = longer(longer(turns[0], turns[1]), turns[2]);
        if !is_done(&[a, b, c], longest_squared) {
            let middle = (a + b) * half::<T>();
            pending.extend([[a, middle, c], [middle, b, c]]);
        }
    }
}
