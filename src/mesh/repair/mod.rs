//! Working out a solid's inside from faces that may be damaged.
//!
//! No face is changed. Each gets a *weight*, which is 1 if it faces outwards, -1 if it faces
//! inwards, and 0 if it bounds nothing. Hidden triangles, the *caps*, close the gaps between them.
//! The winding number is then that of the weighted faces and caps.
//!
//! | Step | Module | What it deals with |
//! |---|---|---|
//! | 1 | `weld` | Seams, unwelded faces, cracks and T-junctions |
//! | 2 | `patches` | Repeated, two-sided and flipped faces |
//! | 3 | `shells`, `exposure` | Walls between touching parts, fins and sheets |
//! | 4 | `caps` | Holes, and the gaps that step 1 found |
//! | 5 | `orient` | Inside-out parts and cavities |

mod caps;
mod exposure;
mod orient;
mod patches;
mod shells;
mod weld;

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use self::caps::Caps;
use self::patches::{Patches, Topology};
use self::shells::Shells;
use self::weld::Seams;
pub(crate) use self::weld::welded;
use super::Mesh;
use super::owned::Packed;
use crate::math::scalar::{eps, half};
use crate::{Error, Triangle, Vec3};

/// What a solid has beyond its faces.
pub(super) struct Inside<T> {
    pub weights: Vec<i8>,
    pub caps: Packed<T>,
    pub boundary: Vec<[Vec3<T>; 2]>,
}

/// The inside of `surface`, which was made from these vertices and faces.
pub(super) fn repair<T: Float>(
    vertices: &[Vec3<T>],
    faces: &[[u32; 3]],
    surface: &Mesh<T>,
) -> Result<Inside<T>, Error> {
    let (vertices, faces) = welded(vertices, faces);
    let geometry = Geometry::new(&vertices, &faces, surface)?;
    let exact = Topology::new(&geometry, faces.clone(), &Seams::default());
    let seams = Seams::find(&geometry, &exact);
    let mut joined = if seams.is_empty() {
        exact.clone()
    } else {
        Topology::new(
            &geometry,
            faces.iter().map(|face| face.map(|v| seams.target(v))).collect(),
            &seams,
        )
    };
    let patches = Patches::new(&geometry, &mut joined);
    let shells = Shells::new(&geometry, &joined, patches);
    let caps = Caps::new(&geometry, &exact, &seams, &shells);
    debug_assert!(shells.of_face.len() == faces.len());
    orient::outwards(&geometry, &shells, &caps)
}

/// The mesh that is being repaired.
struct Geometry<'a, T> {
    vertices: &'a [Vec3<T>],
    faces: &'a [[u32; 3]],
    surface: &'a Mesh<T>,
    /// The diagonal of the bounds. Areas and volumes are measured with this as the unit, so that
    /// none overflows.
    size: T,
    /// The rounding of a coordinate, in the caller's units.
    rounding: T,
    /// The area of each face.
    areas: Vec<T>,
}

impl<'a, T: Float> Geometry<'a, T> {
    fn new(
        vertices: &'a [Vec3<T>],
        faces: &'a [[u32; 3]],
        surface: &'a Mesh<T>,
    ) -> Result<Self, Error> {
        let size = surface.bounds.min.distance(surface.bounds.max);
        if size == T::zero() {
            return Err(Error::NoInside);
        }
        let rounding = surface.bounds.reach_from(Vec3::zero()).max_abs() * eps(1);
        let mut geometry = Self { vertices, faces, surface, size, rounding, areas: Vec::new() };
        geometry.areas =
            faces.iter().map(|&corners| geometry.vector_area(corners).length()).collect();
        Ok(geometry)
    }

    fn point(&self, vertex: u32) -> Vec3<T> {
        self.vertices[vertex as usize]
    }

    fn triangle(&self, corners: [u32; 3]) -> Triangle<T> {
        let [a, b, c] = corners.map(|vertex| self.point(vertex));
        Triangle::new(a, b, c)
    }

    /// The step between two vertices, over the mesh's size.
    fn step(&self, from: u32, to: u32) -> Vec3<T> {
        (self.point(to) - self.point(from)) * self.size.recip()
    }

    /// A triangle's normal times its area.
    fn vector_area(&self, [a, b, c]: [u32; 3]) -> Vec3<T> {
        self.step(a, b).cross(self.step(a, c)) * half::<T>()
    }
}

/// Disjoint sets, in which each element is also aligned with its root or against it.
struct SignedSets {
    /// Each element's parent, and 1 or -1.
    links: Vec<(u32, i8)>,
}

impl SignedSets {
    fn new(len: usize) -> Self {
        Self { links: (0..len as u32).map(|element| (element, 1)).collect() }
    }

    /// An element's root, which is the lowest in its set, and its sign against that. This halves
    /// the path.
    fn find(&mut self, mut element: u32) -> (u32, i8) {
        let mut sign = 1;
        loop {
            let (parent, own) = self.links[element as usize];
            if parent == element {
                return (element, sign);
            }
            let (grandparent, parents) = self.links[parent as usize];
            self.links[element as usize] = (grandparent, own * parents);
            (element, sign) = (grandparent, sign * own * parents);
        }
    }

    /// Joins two elements' sets with this sign between them, unless they are already one set.
    fn join(&mut self, a: u32, b: u32, sign: i8) {
        let ((a, of_a), (b, of_b)) = (self.find(a), self.find(b));
        if a != b {
            self.links[a.max(b) as usize] = (a.min(b), sign * of_a * of_b);
        }
    }

    /// Each element's set, numbered from 0, and its sign. Also the number of sets.
    fn numbered(mut self) -> (Vec<(u32, i8)>, usize) {
        let (mut numbered, mut count) = (vec![(0, 1); self.links.len()], 0);
        for element in 0..numbered.len() {
            let (root, sign) = self.find(element as u32);
            let is_root = root as usize == element;
            numbered[element] = (if is_root { count } else { numbered[root as usize].0 }, sign);
            count += u32::from(is_root);
        }
        (numbered, count as usize)
    }
}

/// -1 for a negative number, and 1 for any other.
fn sign_of<T: Float>(x: T) -> i8 {
    if x < T::zero() { -1 } else { 1 }
}
