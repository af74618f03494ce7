//! A mesh as constant data: its stored form, and the check of that.

use num_traits::Float;

use super::Mesh;
use super::faces::Faces;
use super::storage::{Access, Storage};
use crate::tree::{Node, is_huge};
use crate::{Aabb, Error, Sphere, Tree, Triangle, Vec3};

/// A mesh that can be a `static`, and so stay in flash. It takes about 70 bytes a face in `f32`.
///
/// A build script writes it with `Mesh::to_rust`, and [`Mesh::from_baked`] opens it:
///
/// ```text
/// // build.rs
/// fs::write(out_dir.join("fixture.rs"), Mesh::<f32>::solid(&vertices, &faces)?.to_rust())?;
///
/// // main.rs
/// static FIXTURE: mesh::Baked<f32> = include!(concat!(env!("OUT_DIR"), "/fixture.rs"));
/// let fixture = Mesh::from_baked(&FIXTURE)?;
/// ```
///
/// The fields are public only so that the source can name them. Every later release reads this
/// form.
#[derive(Clone, Copy, Debug)]
pub struct Baked<'a, T> {
    /// The faces, in the order in which they were given.
    pub faces: BakedFaces<'a, T>,
    /// Hidden triangles that close a solid's cracks and holes.
    pub caps: BakedFaces<'a, T>,
    /// The start and the end of each edge that the weighted faces and caps leave open.
    pub boundary: &'a [[Vec3<T>; 2]],
}

/// The faces or the caps of a [`Baked`] mesh.
#[derive(Clone, Copy, Debug)]
pub struct BakedFaces<'a, T> {
    /// The triangles.
    pub triangles: &'a [Triangle<T>],
    /// Their index, as [`Tree::from_nodes`] takes it.
    pub nodes: &'a [Node<T>],
    /// What each triangle adds to the winding number behind it. This is empty in a surface.
    pub weights: &'a [i8],
}

impl<T> BakedFaces<'_, T> {
    #[inline]
    fn view(&self) -> Faces<'_, T, Triangle<T>> {
        Faces { leaves: self.triangles, nodes: self.nodes, weights: self.weights }
    }
}

impl<T> Storage<T> for &Baked<'_, T> {}

impl<T> Access<T> for &Baked<'_, T> {
    type Leaf = Triangle<T>;

    #[inline]
    fn faces(&self) -> Faces<'_, T, Triangle<T>> {
        self.faces.view()
    }

    #[inline]
    fn caps(&self) -> Faces<'_, T, Triangle<T>> {
        self.caps.view()
    }

    #[inline]
    fn boundary(&self) -> &[[Vec3<T>; 2]] {
        self.boundary
    }
}

/// Opening a baked mesh, with no allocator.
impl<'a, T: Float> Mesh<T, &'a Baked<'a, T>> {
    /// The mesh that was [baked](Baked). It gives the same answers as the one that was built.
    ///
    /// This checks that the nodes suit the triangles. It cannot notice every flipped bit, such as
    /// one that moves a vertex within its box. Guard against that with a checksum of the firmware's
    /// image.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`] with no faces, [`Error::InvalidShape`] for a triangle that is not finite or
    /// has no weight, [`Error::NonFinite`] for the boundary, [`Error::OutOfRange`], or
    /// [`Error::InvalidNodes`].
    pub fn from_baked(baked: &'a Baked<'a, T>) -> Result<Self, Error> {
        let first = baked.faces.triangles.first().ok_or(Error::Empty)?.a;
        let is_solid = !baked.faces.weights.is_empty();
        for BakedFaces { triangles, nodes, weights } in [&baked.faces, &baked.caps] {
            Tree::from_nodes(triangles, nodes)?;
            if is_solid && weights.len() != triangles.len() {
                return Err(Error::InvalidShape { index: weights.len().min(triangles.len()) });
            }
        }
        Sphere::check_points(baked.boundary.as_flattened())?;
        let grown = |bounds: Aabb<T>, triangle: &Triangle<T>| bounds.merged(&triangle.to_aabb());
        let bounds = baked.faces.triangles.iter().fold(Aabb::new(first, first), grown);
        if is_huge(&bounds) {
            return Err(Error::OutOfRange);
        }
        Ok(Self { memory: baked, bounds })
    }
}
