//! Triangle meshes: the [`Mesh`], and the memory that it can live in.
//!
//! [`Mesh::solid`] and [`Mesh::surface`] allocate. A [`Baked`] mesh is a `static`, and needs no
//! allocator. Both have the same queries, with the same answers.

// | Module | Its job |
// |---|---|
// | `storage`, `owned`, `baked`, `source` | The two kinds of memory, behind one interface |
// | `faces` | Searching a BVH of triangles, with the tree's own traversal |
// | `packet`, `cull` | A leaf of eight triangles, and the vector tests that rule most of them out |
// | `winding` | Whether a point is inside a solid |
// | `repair/` | Working out a solid's inside from faces that may be damaged |
// | `impl_shape` | The queries, which put the faces and the inside together |

mod baked;
mod cull;
mod faces;
mod impl_shape;
#[cfg(feature = "alloc")]
mod owned;
mod packet;
#[cfg(feature = "alloc")]
mod repair;
#[cfg(feature = "alloc")]
mod source;
mod storage;
mod winding;

use core::fmt;
use core::marker::PhantomData;

pub use baked::{Baked, BakedFaces};
use num_traits::Float;
#[cfg(feature = "alloc")]
pub(crate) use owned::{Indexed, indexed};
pub use storage::Storage;

use crate::shape::checks::check_path;
use crate::{Aabb, Error, Shape, Sphere, Vec3};

/// A triangle mesh: a [`solid`](Self::solid), which has an inside, or a [`surface`](Self::surface),
/// which has none.
///
/// It is a [`Shape`], so it works with [`Sphere::intersects`], [`Sphere::contact`],
/// [`Sphere::sweep`] and [`Ray::cast`](crate::Ray::cast), in a [`Placed`](crate::Placed) and in a
/// [`Tree`](crate::Tree). The `part` of a hit or a contact is the position of the face in the list
/// that you gave. No query allocates.
///
/// A solid is solid to every query, as a box is. A sphere that is buried in it intersects it, has a
/// negative distance, and hits at time 0. Distances are to the nearest face, even one that is
/// buried in another part of the mesh.
///
/// # Examples
///
/// ```
/// # #[cfg(feature = "alloc")] {
/// use spherule::{Mesh, Ray, Sphere, Vec3};
///
/// let vertices = [[0.0, 0.0, 0.0], [8.0, 0.0, 0.0], [0.0, 8.0, 0.0], [0.0, 0.0, 8.0]];
/// let wedge = Mesh::<f32>::solid(&vertices, &[[0, 2, 1], [0, 3, 2], [0, 1, 3], [1, 2, 3]])?;
///
/// let buried = Sphere::new(Vec3::new(2.0, 1.0, 2.0), 0.5);
/// assert_eq!(buried.contact(&wedge).distance, -1.5);
/// let hit = Ray::new(Vec3::new(-3.0, 1.0, 1.0), Vec3::X).cast(&wedge, 100.0).unwrap();
/// assert!((hit.t - 3.0).abs() < 1e-5 && hit.part == 1);
/// # }
/// # Ok::<(), spherule::Error>(())
/// ```
#[doc(alias = "TriMesh", alias = "MeshCollider")]
#[derive(Clone, Copy)]
pub struct Mesh<T, M = Owned<T>> {
    memory: M,
    /// The box around the faces.
    bounds: Aabb<T>,
}

/// The memory of a mesh from `Mesh::solid` or `Mesh::surface`, which is allocated. It needs the
/// feature `alloc`.
#[derive(Clone, Debug)]
pub struct Owned<T> {
    #[cfg(feature = "alloc")]
    store: owned::Store<T>,
    /// The type exists without `alloc` too, so that a mesh's default storage never changes.
    scalar: PhantomData<T>,
}

impl<T: Float, M: Storage<T>> Mesh<T, M> {
    /// Whether `point` is on a face, or inside a solid.
    #[doc(alias = "encloses", alias = "inside", alias = "winding_number")]
    #[must_use]
    pub fn contains_point(&self, point: Vec3<T>) -> bool {
        self.is_inside(point) || self.memory.faces().touches(&Sphere::point(point))
    }

    /// The distance from `point` to the nearest face. It is negative inside a solid.
    #[doc(alias = "sdf")]
    #[must_use]
    pub fn signed_distance(&self, point: Vec3<T>) -> T {
        self.contact_towards(&Sphere::point(point)).distance
    }

    /// Whether `sphere` can move by `motion` without touching the mesh. With radius 0, this tests a
    /// line of sight.
    ///
    /// It is quicker than [`Sphere::sweep`], since it stops at any hit.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] or [`Error::NegativeRadius`] for the sphere, [`Error::InvalidMotion`],
    /// or [`Error::OutOfRange`] near overflow. So bad input never reads as clear.
    #[doc(alias = "occluded", alias = "line_of_sight", alias = "any_hit")]
    #[inline]
    pub fn is_path_clear(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Result<bool, Error> {
        check_path(sphere, motion)?;
        Ok(!(self.memory.faces().is_hit(sphere, motion, &|_| true)
            || self.is_inside(sphere.center)
            || self.entry_by_hole(sphere.center, motion, T::one()).is_some()))
    }

    /// Whether the mesh has an inside.
    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        !self.memory.faces().weights.is_empty()
    }

    /// Whether a solid has an opening that is too wide to cap. Its inside then ends only near the
    /// caps there.
    #[inline]
    pub(crate) fn has_opening(&self) -> bool {
        !self.memory.boundary().is_empty()
    }
}

impl<T: Float + fmt::Debug, M: Storage<T>> fmt::Debug for Mesh<T, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("is_solid", &self.is_solid())
            .field("bounds", &self.bounds)
            .finish_non_exhaustive()
    }
}
