//! The second half of the proof: a bound on how far spheres stick out from the mesh.
//!
//! This is branch and bound. Each sphere starts in one cube, and each cube has an upper bound on
//! the distance from the mesh of any point that it shares with its sphere. The cube with the
//! highest bound is cut into eight, until that bound is close to a distance that some point really
//! has. It is true wherever this stops.

use alloc::collections::BinaryHeap;
use core::cmp::Ordering;

use num_traits::Float;

use super::mesh::UnitMesh;
use crate::math::scalar::{
    ascending, convert, eps, half, int, larger, non_negative, smaller, sqrt,
};
use crate::{Sphere, Vec3};

/// The most cubes that are cut. It is reached where a whole sheet of points sticks out equally far.
const MAX_CUTS: usize = 6000;

/// No point of the spheres is farther than this from the mesh and its solid. Known `empty_balls`
/// save time.
pub(super) fn of<T: Float>(
    spheres: &[Sphere<T>],
    mesh: &UnitMesh<T>,
    empty_balls: &[Sphere<T>],
) -> T {
    let (mut cubes, mut reached) = (BinaryHeap::new(), T::zero());
    for sphere in spheres {
        for empty_ball in empty_balls {
            reached = larger(
                reached,
                empty_ball.radius - non_negative(sphere.signed_distance(empty_ball.center)),
            );
        }
        // No point is farther out than the centre is, plus the radius. For a convex solid, some
        // point is.
        let bound = mesh.signed_distance(sphere.center) + sphere.radius;
        cubes.push(Cube { bound, sphere, center: sphere.center, half_side: sphere.radius });
    }
    let precision: T = convert::<T>(100 * (4 / spheres.len().max(1)).max(1)).recip();
    for _ in 0..MAX_CUTS {
        let Some(cube) = cubes.pop() else { break };
        if cube.bound <= reached * (T::one() + precision) {
            cubes.push(cube);
            break;
        }
        cubes.extend((0..8).filter_map(|octant| cube.part(octant, mesh, &mut reached)));
    }
    // Every length here is under 4, and is off by a few ulps.
    cubes.pop().map_or(reached, |cube| larger(cube.bound, reached)) + eps(64)
}

/// A cube that meets a sphere. Cubes are ordered by their bounds.
struct Cube<'a, T> {
    bound: T,
    sphere: &'a Sphere<T>,
    center: Vec3<T>,
    half_side: T,
}

impl<T: Float> Cube<'_, T> {
    /// One eighth of the cube, unless that misses the sphere. It raises `reached` by what it finds.
    fn part(&self, octant: u8, mesh: &UnitMesh<T>, reached: &mut T) -> Option<Self> {
        let half_side = self.half_side * half();
        let center = self.center
            + Vec3::new(1, 2, 4).map(|bit| if octant & bit == 0 { -half_side } else { half_side });
        let (outwards, radius) = (center - self.sphere.center, self.sphere.radius);
        if outwards.map(|x| non_negative(x.abs() - half_side)).length() > radius + eps(8) {
            return None;
        }
        let (nearest, distance) = mesh.nearest(center);
        let corner_squared = half_side * half_side * int(3);
        let bound = if mesh.holds(center) {
            sqrt(corner_squared) - mesh.depth(center, distance)
        } else {
            *reached = larger(*reached, distance - non_negative(outwards.length() - radius));
            // In the sphere, `r² - |x - c|²` is not negative. So adding any share of it to
            // `|x - nearest|²` gives an upper bound. This share cancels the outward slope, which
            // leaves an error of the second order in the cube's size where the distance is
            // greatest.
            let away = center - nearest;
            let with_share = |share: T| {
                away.length_squared()
                    + (radius * radius - outwards.length_squared()) * share
                    + (away - outwards * share).sum_abs() * (half_side + half_side)
                    + corner_squared * non_negative(T::one() - share)
                    + (away.length_squared() + radius * radius * share) * eps(16)
            };
            let share =
                smaller(int(64), non_negative(away.dot(outwards)) / outwards.length_squared());
            sqrt(non_negative(smaller(with_share(T::zero()), with_share(share))))
        };
        Some(Self { bound: smaller(self.bound, bound), sphere: self.sphere, center, half_side })
    }
}

impl<T: Float> Ord for Cube<'_, T> {
    fn cmp(&self, other: &Self) -> Ordering {
        ascending(&self.bound, &other.bound)
    }
}

impl<T: Float> PartialOrd for Cube<'_, T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Float> PartialEq for Cube<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.bound == other.bound
    }
}

impl<T: Float> Eq for Cube<'_, T> {}
