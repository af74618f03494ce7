//! Which side of a patch is the outside, going by the rays that escape from it.
//!
//! This follows Takayama, Jacobson, Kavan and Sorkine-Hornung, "A simple method for correcting
//! facet orientations in polygon meshes based on ray casting" (2014).

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::Geometry;
use super::patches::Patches;
use crate::math::scalar::{convert, half, int};
use crate::mesh::storage::Access;
use crate::{Sphere, Vec3};

/// The sides of a patch from which rays escape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exposure {
    Front,
    Back,
    /// Both sides of the same faces.
    Both,
    /// The front of some faces and the back of others, so the patch is not wound as one surface
    /// after all.
    Mixed,
    /// Neither, or it was not asked.
    Hidden,
}

impl Exposure {
    fn of([blocked, only_front, only_back, both]: [usize; 4]) -> Self {
        let (front, back, lines) =
            (only_front + both, only_back + both, blocked + only_front + only_back + both);
        // A few rays can get out through holes, so a side needs a clear lead.
        let lead = 2 + lines / 16;
        if only_front.min(only_back) >= 2 * both + lead / 2 {
            Self::Mixed
        } else if front >= 2 * back + lead {
            Self::Front
        } else if back >= 2 * front + lead {
            Self::Back
        } else if both > lines / 8 {
            Self::Both
        } else {
            Self::Hidden
        }
    }
}

/// The exposure of each patch that `is_open`. Rays leave both sides of points that are spread
/// evenly over it.
pub(super) fn exposures<T: Float>(
    geometry: &Geometry<'_, T>,
    patches: &Patches<T>,
    is_open: &[bool],
) -> Vec<Exposure> {
    let is_kept = |face: usize| patches.of_face[face].1 != 0;
    let patch_of = |&face: &usize| patches.of_face[face].0 as usize;
    let mut faces: Vec<_> = (0..geometry.faces.len())
        .filter(|face| is_kept(*face) && is_open[patch_of(face)])
        .collect();
    faces.sort_by_key(patch_of);

    let (mut exposures, mut directions) = (vec![Exposure::Hidden; is_open.len()], Directions(1));
    let total_area = patches.areas.iter().fold(T::zero(), |sum, &area| sum + area);
    for own in faces.chunk_by(|a, b| patch_of(a) == patch_of(b)) {
        // A mistake matters in proportion to the patch's area, and so it gets that share of the
        // rays.
        let area = patches.areas[patch_of(&own[0])];
        let rays = (area / total_area * convert(4096_u16)).to_usize().unwrap_or(0).clamp(16, 256);
        // How many lines are blocked both ways, escape only at the front, only at the back, and
        // both ways.
        let (mut counts, mut cast, mut passed) = ([0; 4], 0, T::zero());
        for &face in own {
            passed = passed + geometry.areas[face];
            while cast < rays && (convert::<T>(cast) + half()) * area < passed * convert(rays) {
                cast += 1;
                let (triangle, direction) =
                    (geometry.triangle(geometry.faces[face]), directions.next::<T>());
                let Some(normal) = triangle.normal() else { continue };
                let normal = normal * convert::<T>(patches.of_face[face].1);
                let center = triangle.a
                    + ((triangle.b - triangle.a) + (triangle.c - triangle.a)) / int::<T>(3);
                let escapes = |normal: Vec3<T>| {
                    // The start is clear of any other face in the same plane.
                    let start = Sphere::point(center + normal * (geometry.rounding * int(8)));
                    let motion = direction * geometry.size.copysign(direction.dot(normal));
                    let blocks = |other: usize| other != face && is_kept(other);
                    usize::from(!geometry.surface.memory.faces().is_hit(&start, motion, &blocks))
                };
                counts[escapes(normal) + 2 * escapes(-normal)] += 1;
            }
        }
        exposures[patch_of(&own[0])] = Exposure::of(counts);
    }
    exposures
}

/// A fixed series of unit vectors that are spread over the sphere. It is the state of a linear
/// congruential generator.
struct Directions(u32);

impl Directions {
    fn next<T: Float>(&mut self) -> Vec3<T> {
        let mut coordinate = || {
            self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            convert::<T>((self.0 >> 16) as i16) + half()
        };
        Vec3::new(coordinate(), coordinate(), coordinate()).direction()
    }
}
