//! Building a mesh that owns its memory.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use num_traits::Float;

use super::faces::Faces;
use super::packet::Packet;
use super::repair::{Inside, repair, welded};
use super::storage::{Access, Storage};
use super::{Mesh, Owned};
use crate::tree::{Node, WIDTH, binned, is_huge};
use crate::{Aabb, Error, Sphere, Triangle, Vec3};

/// The most faces in a mesh. The caps of a solid can be several times as many, and must fit in a
/// tree too.
const MAX_FACES: u64 = 1 << 28;

/// Vertices, and faces that are indices into them.
pub(crate) type Indexed<T> = (Vec<Vec3<T>>, Vec<[u32; 3]>);

/// The triangles with their equal vertices shared.
pub(crate) fn indexed<T: Float>(triangles: &[Triangle<T>]) -> Result<Indexed<T>, Error> {
    let vertices: Vec<_> = triangles.iter().flat_map(|face| [face.a, face.b, face.c]).collect();
    let len = u32::try_from(vertices.len()).map_err(|_| Error::TooMany)?;
    Ok(welded(&vertices, &(0..len).step_by(3).map(|k| [k, k + 1, k + 2]).collect::<Vec<_>>()))
}

/// Triangles in packets, and the BVH over those.
#[derive(Clone, Debug)]
pub(super) struct Packed<T> {
    packets: Vec<Packet<T>>,
    nodes: Vec<Node<T>>,
    pub weights: Vec<i8>,
}

impl<T: Float> Packed<T> {
    pub(super) fn new(count: usize, triangle: impl Fn(usize) -> Triangle<T>) -> Self {
        let mut packets = Vec::with_capacity(count / (WIDTH - 2));
        let boxes = (0..count).map(|index| triangle(index).to_aabb());
        let nodes = binned::build(boxes, |group| packets.push(Packet::new(group, &triangle)));
        packets.shrink_to_fit();
        Self { packets, nodes, weights: Vec::new() }
    }

    #[inline]
    pub(super) fn faces(&self) -> Faces<'_, T, Packet<T>> {
        Faces { leaves: &self.packets, nodes: &self.nodes, weights: &self.weights }
    }

    /// The triangles in their first order.
    pub(super) fn triangles(&self) -> Vec<Triangle<T>> {
        let all = || self.packets.iter().flat_map(Packet::iter);
        let mut triangles =
            vec![Triangle::new(Vec3::zero(), Vec3::zero(), Vec3::zero()); all().count()];
        all().for_each(|(index, triangle)| triangles[index] = triangle);
        triangles
    }
}

/// The fields are those of [`Access`].
#[derive(Clone, Debug)]
pub(super) struct Store<T> {
    pub faces: Packed<T>,
    pub caps: Packed<T>,
    pub boundary: Vec<[Vec3<T>; 2]>,
}

impl<T: Float> Storage<T> for Owned<T> {}

impl<T: Float> Access<T> for Owned<T> {
    type Leaf = Packet<T>;

    #[inline]
    fn faces(&self) -> Faces<'_, T, Packet<T>> {
        self.store.faces.faces()
    }

    #[inline]
    fn caps(&self) -> Faces<'_, T, Packet<T>> {
        self.store.caps.faces()
    }

    #[inline]
    fn boundary(&self) -> &[[Vec3<T>; 2]] {
        &self.store.boundary
    }
}

/// Building, with the feature `alloc`.
impl<T: Float> Mesh<T> {
    /// A thing with an inside, such as a prop, a machine part or a robot's link.
    ///
    /// Give the mesh as it was exported. It may have seams, cracks, holes and T-junctions, and
    /// faces that are unwelded, repeated, two-sided or flipped. Its parts may overlap or be inside
    /// out. A closed part that is wholly buried in another, and is wound against it, is a cavity. A
    /// wide opening counts as closed, so a room with thin walls is a [`surface`](Self::surface).
    ///
    /// No face is moved or renumbered. The time is O(n log n).
    ///
    /// # Errors
    ///
    /// [`Error::NoInside`] if most of the faces' area is a sheet. Otherwise as for
    /// [`surface`](Self::surface).
    pub fn solid<P: Copy + Into<[T; 3]>>(
        vertices: &[P],
        faces: &[[u32; 3]],
    ) -> Result<Self, Error> {
        let vertices: Vec<_> = vertices.iter().map(|&vertex| Vec3::of(vertex)).collect();
        Self::from_points(&vertices, faces)?.filled(&vertices, faces)
    }

    /// A level, a terrain or a sheet, which has no inside. Its faces are two-sided.
    ///
    /// Each query gives, bit for bit, what a loop over the triangles would, with the lowest face on
    /// a tie.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`] with no faces, [`Error::NonFinite`] for a vertex, [`Error::NoSuchVertex`]
    /// for a face, [`Error::TooMany`] beyond 2²⁸ faces, or [`Error::OutOfRange`] for coordinates
    /// near overflow.
    pub fn surface<P: Copy + Into<[T; 3]>>(
        vertices: &[P],
        faces: &[[u32; 3]],
    ) -> Result<Self, Error> {
        let vertices: Vec<_> = vertices.iter().map(|&vertex| Vec3::of(vertex)).collect();
        Self::from_points(&vertices, faces)
    }

    /// A copy of the faces, in the order in which they were given. So a `part` is an index into it.
    #[must_use]
    pub fn triangles(&self) -> Vec<Triangle<T>> {
        self.memory.store.faces.triangles()
    }

    /// The hidden triangles that span a solid's cracks, holes and openings.
    pub(crate) fn caps(&self) -> Vec<Triangle<T>> {
        self.memory.store.caps.triangles()
    }

    fn from_points(vertices: &[Vec3<T>], faces: &[[u32; 3]]) -> Result<Self, Error> {
        let &[first, ..] = faces.first().ok_or(Error::Empty)?;
        if faces.len() as u64 > MAX_FACES || u32::try_from(vertices.len()).is_err() {
            return Err(Error::TooMany);
        }
        Sphere::check_points(vertices)?;
        let vertex = |face: usize, vertex: u32| {
            usize::try_from(vertex)
                .ok()
                .and_then(|k| vertices.get(k))
                .ok_or(Error::NoSuchVertex { face, vertex })
        };
        let mut bounds = Aabb::new(*vertex(0, first)?, *vertex(0, first)?);
        for (face, corners) in faces.iter().enumerate() {
            for &corner in corners {
                let point = *vertex(face, corner)?;
                bounds = Aabb::new(bounds.min.min(point), bounds.max.max(point));
            }
        }
        if is_huge(&bounds) {
            return Err(Error::OutOfRange);
        }
        let triangle = |face: usize| {
            let [a, b, c] = faces[face].map(|corner| vertices[corner as usize]);
            Triangle::new(a, b, c)
        };
        let store = Store {
            faces: Packed::new(faces.len(), triangle),
            caps: Packed::new(0, triangle),
            boundary: Vec::new(),
        };
        Ok(Self { memory: Owned { store, scalar: PhantomData }, bounds })
    }

    /// This surface as a solid, given the vertices and faces that it was made from.
    fn filled(mut self, vertices: &[Vec3<T>], faces: &[[u32; 3]]) -> Result<Self, Error> {
        let Inside { weights, caps, boundary } = repair(vertices, faces, &self)?;
        let store = &mut self.memory.store;
        (store.faces.weights, store.caps, store.boundary) = (weights, caps, boundary);
        Ok(self)
    }
}
