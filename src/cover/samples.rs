//! The samples of a mesh that the search works on: a few thousand points to hold, and as many empty
//! balls to keep out of.
//!
//! An empty ball contains nothing of the mesh or its solid. A sphere that reaches some way into one
//! sticks out by at least that much. So the distance from a centre to the nearest empty ball serves
//! as its depth. That needs no inside test, so it suits a sheet as well.

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::mesh::{Piece, UnitMesh, cut_until};
use crate::math::scalar::{convert, half, int, larger, smaller, sqrt};
use crate::{Sphere, Vec3};

/// About how many points stand for the surface.
const SURFACE_POINTS: u16 = 2000;

/// The grid that is laid over the whole mesh has this many points along each axis.
const GRID_SIZE: u8 = 9;

pub(super) struct Samples<T> {
    /// Points of the surface, and some of the solid.
    pub points: Vec<Vec3<T>>,
    pub empty_balls: Vec<Sphere<T>>,
}

impl<T: Float> Samples<T> {
    pub(super) fn of(mesh: &UnitMesh<T>) -> Self {
        let area = mesh.faces.iter().fold(T::zero(), |sum, face| {
            sum + (face.b - face.a).cross(face.c - face.a).length() * half()
        });
        // A surface meets about 1.5 cubes for each square of its area. A wire or a tangle has other
        // limits.
        let spacing = sqrt(area * int(3) * half() / convert(SURFACE_POINTS));
        let spacing = smaller(larger(spacing, int::<T>(40).recip()), int::<T>(6).recip());

        // The outermost point in each cube keeps the mesh's corners, which are the hardest to hold.
        let outermost = voxel_downsampled(mesh, spacing, |piece, _| {
            let farther = |a: Vec3<T>, b: Vec3<T>| {
                if b.length_squared() > a.length_squared() { b } else { a }
            };
            let point = piece.iter().copied().fold(piece[0], farther);
            (point, point.length_squared(), ())
        });
        let mut samples = Self {
            points: outermost.iter().map(|&(point, ())| point).collect(),
            empty_balls: Vec::new(),
        };

        let largest = voxel_downsampled(mesh, spacing * int(2), |&[a, b, c, d], face| {
            ((a + b + c + d) / int::<T>(4), (c - a).cross(d - b).length_squared(), face)
        });
        for (point, face) in largest {
            for normal in mesh
                .faces
                .get(face)
                .and_then(|face| face.normal())
                .into_iter()
                .flat_map(|n| [n, -n])
            {
                samples.add_empty_ball(mesh, widest_empty_ball_center(mesh, point, normal));
            }
        }
        samples.add_grid(mesh);
        samples
    }

    /// Adds the empty ball around a point, unless that is in the solid.
    fn add_empty_ball(&mut self, mesh: &UnitMesh<T>, center: Vec3<T>) {
        if !mesh.holds(center) {
            self.empty_balls.push(Sphere::new(center, mesh.nearest(center).1));
        }
    }

    /// Adds points of the solid, and the empty balls that no face looks at, such as that in a
    /// washer's hole.
    fn add_grid(&mut self, mesh: &UnitMesh<T>) {
        let coordinates =
            || (0..GRID_SIZE).map(|k| int::<T>(2 * k) / int(GRID_SIZE - 1) - T::one());
        for x in coordinates() {
            for (y, z) in coordinates().flat_map(|y| coordinates().map(move |z| (y, z))) {
                let point = Vec3::new(x, y, z);
                if mesh.holds(point) {
                    self.points.push(point);
                } else if point.length_squared() < int(2) {
                    self.add_empty_ball(mesh, point);
                }
            }
        }
    }
}

/// Cuts the faces into pieces no longer than `spacing`, and keeps the best in each cube of that
/// side. `rate` takes a piece and its face's index, and gives a point, its merit, and what else to
/// keep.
fn voxel_downsampled<T: Float, K: Copy>(
    mesh: &UnitMesh<T>,
    spacing: T,
    rate: impl Fn(&Piece<T>, usize) -> (Vec3<T>, T, K),
) -> Vec<(Vec3<T>, K)> {
    let cube_along = |x: T| (larger(x + T::one(), T::zero()) / spacing).to_usize().unwrap_or(0);
    let side = cube_along(T::one()) + 2;
    let (mut places, mut kept, mut pending) = (vec![u32::MAX; side.pow(3)], Vec::new(), Vec::new());
    for (index, face) in mesh.faces.iter().enumerate() {
        cut_until(face, &mut pending, |piece, longest_squared| {
            let rated = rate(piece, index);
            let Vec3 { x, y, z } = rated.0.map(cube_along);
            if let Some(place) = places.get_mut((x * side + y) * side + z) {
                match kept.get_mut(*place as usize) {
                    Some(old @ &mut (_, merit, _)) if rated.1 > merit => *old = rated,
                    Some(_) => {}
                    None => {
                        *place = kept.len() as u32;
                        kept.push(rated);
                    }
                }
            }
            longest_squared <= spacing * spacing
        });
    }
    kept.into_iter().map(|(point, _, rest)| (point, rest)).collect()
}

/// The centre of about the largest empty ball that touches a face at `point`, on the side of
/// `normal`.
///
/// The ball is shrunk to pass through whatever it finds inside itself, until that is nothing. This
/// is the method of Ma, Bae and Choi for points of the medial axis.
fn widest_empty_ball_center<T: Float>(
    mesh: &UnitMesh<T>,
    point: Vec3<T>,
    normal: Vec3<T>,
) -> Vec3<T> {
    // A ball of twice the mesh's radius is nearly as good as a plane.
    let mut radius = int::<T>(2);
    for _ in 0..8 {
        let (nearest, distance) = mesh.nearest(point + normal * radius);
        let chord = nearest - point;
        let shrunk = chord.length_squared() * half() / chord.dot(normal);
        if distance * int(50) > radius * int(49) || !(T::zero() < shrunk && shrunk < radius) {
            break;
        }
        radius = shrunk;
    }
    point + normal * radius
}
