//! The first half of the proof: radii for which the spheres hold the whole mesh.
//!
//! A ball is convex, so it holds a polygon if it holds the corners. Each face is cut until every
//! piece fits in one sphere, at about the least cost that any point of the mesh is known to need.

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::layout::Layout;
use super::mesh::{UnitMesh, cut_until};
use super::samples::Samples;
use crate::math::scalar::{convert, eps, int, larger, non_negative, sqrt};
use crate::{Sphere, Vec3};

/// How many sets of radii are found. After each, the points that the samples missed are given back
/// to the search.
const ROUNDS: usize = 11;

/// Spheres near those of the layout, which hold every face and leave no cavity in the solid.
pub(super) fn holding<T: Float>(
    mesh: &UnitMesh<T>,
    samples: &Samples<T>,
    layout: &Layout<T>,
) -> Vec<Sphere<T>> {
    let (mut best, mut least) = (Vec::new(), T::infinity());
    let (mut layout, mut missed) = (layout.clone(), Vec::new());
    for round in 0..ROUNDS {
        if round > 0 {
            layout = layout.refined(samples, &missed);
        }
        let mut spheres = around_faces(mesh, &layout, &mut missed);
        // Spheres that hold the surface can still leave a cavity between them. It is gone by the
        // time that one has grown to hold the unit ball.
        let mut growth = step_for(layout.estimate);
        while let Some(corner) = cavity_corner(mesh, &spheres) {
            missed.push(corner);
            spheres.iter_mut().for_each(|sphere| sphere.radius = sphere.radius + growth);
            growth = growth * int(3) / int(2);
        }
        let costs =
            spheres.iter().zip(&layout.inscribed).map(|(sphere, ball)| sphere.radius - ball.radius);
        let greatest = costs.fold(T::neg_infinity(), larger);
        if greatest < least {
            best = spheres;
            least = greatest;
        }
    }
    best.retain(|sphere| sphere.radius >= T::zero());
    best
}

/// How much a cost may exceed the least possible, to spare cutting a face without end.
fn step_for<T: Float>(cost: T) -> T {
    cost / int(200) + convert::<T>(20_000).recip()
}

/// A sphere for each inscribed ball, which together hold every face. One that is not needed has a
/// radius of minus infinity. Points that cost more than the search knew are added to `missed`.
fn around_faces<T: Float>(
    mesh: &UnitMesh<T>,
    layout: &Layout<T>,
    missed: &mut Vec<Vec3<T>>,
) -> Vec<Sphere<T>> {
    let inscribed = &layout.inscribed;
    let mut spheres: Vec<_> =
        inscribed.iter().map(|ball| Sphere::new(ball.center, T::neg_infinity())).collect();
    // For each sphere, the costliest point that was missed in each octant around it.
    let mut costliest = vec![(layout.estimate, None); 8 * inscribed.len()];
    let (mut needed, mut pending, mut last) = (layout.estimate, Vec::new(), 0);
    for face in mesh.faces.iter().chain(&mesh.caps) {
        cut_until(face, &mut pending, |piece, _| {
            let reach = |ball: &Sphere<T>| {
                sqrt(piece.iter().map(|&p| p.distance_squared(ball.center)).fold(T::zero(), larger))
            };
            // Most pieces of a fine mesh are already inside the sphere that took the one before.
            if reach(&spheres[last]) <= spheres[last].radius {
                return true;
            }
            let corner = piece[2];
            let (owner, cost) = cheapest(inscribed, corner, last);
            let Vec3 { x, y, z } =
                (corner - inscribed[owner].center).map(|x| usize::from(x > T::zero()));
            let record = &mut costliest[8 * owner + 4 * x + 2 * y + z];
            if cost > record.0 {
                *record = (cost, Some(corner));
            }
            needed = larger(needed, cost);

            // A piece costs no more than its corner does plus its own length, so a small one always
            // fits.
            let reach = reach(&inscribed[owner]);
            let fits = reach - inscribed[owner].radius <= needed + step_for(needed);
            if fits {
                spheres[owner].radius = larger(spheres[owner].radius, reach);
                last = owner;
            }
            fits
        });
    }
    missed.extend(costliest.iter().filter_map(|&(_, point)| point));
    spheres
}

/// The position of the inscribed ball for which a point's cost is least, and that cost. A good
/// `guess` saves square roots.
#[inline]
fn cheapest<T: Float>(inscribed: &[Sphere<T>], point: Vec3<T>, guess: usize) -> (usize, T) {
    let mut best = (guess, inscribed[guess].signed_distance(point));
    for (position, ball) in inscribed.iter().enumerate() {
        let reach = non_negative(ball.radius + best.1);
        if ball.center.distance_squared(point) < reach * reach {
            best = (position, ball.signed_distance(point));
        }
    }
    best
}

/// A point of the solid on the wall of a cavity between the spheres, if there is one.
///
/// Any such cavity has corners, where three spheres meet and no other covers the point.
fn cavity_corner<T: Float>(mesh: &UnitMesh<T>, spheres: &[Sphere<T>]) -> Option<Vec3<T>> {
    let used: Vec<_> =
        spheres.iter().filter(|sphere| mesh.is_closed() && sphere.radius > T::zero()).collect();
    // Corners also lie on the outside of the spheres, and may be within rounding of the surface
    // there.
    let error_bound = eps::<T>(64);
    for (i, a) in used.iter().enumerate() {
        let near: Vec<_> = used[..i].iter().filter(|b| a.intersects_sphere(b)).collect();
        for (j, b) in near.iter().enumerate() {
            let corners = near[..j].iter().filter_map(|c| a.intersection_points(b, c));
            let is_in_cavity = |&corner: &Vec3<T>| {
                used.iter().all(|sphere| sphere.signed_distance(corner) > -error_bound)
                    && mesh.holds(corner)
                    && mesh.nearest(corner).1 > error_bound
            };
            if let Some(corner) = corners.flatten().find(is_in_cavity) {
                return Some(corner);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::{UnitMesh, cavity_corner};
    use crate::{Sphere, Triangle, Vec3};

    /// Balls at the six vertices of an octahedron hold its faces from a radius of 0.82, and its
    /// middle from 1.
    #[test]
    fn a_cavity_between_spheres_is_found() {
        let face = |octant: u8| {
            let vertex =
                |axis: usize| Vec3::axis(axis) * if octant >> axis & 1 == 0 { 1.0 } else { -1.0 };
            Triangle::new(vertex(0), vertex(1), vertex(2))
        };
        let mesh =
            UnitMesh::<f64>::new(&[0, 1, 2, 3, 4, 5, 6, 7].map(face), &Sphere::UNIT).unwrap();
        let centers = [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z];
        let cavity =
            |radius| cavity_corner(&mesh, &centers.map(|center| Sphere::new(center, radius)));
        assert!(cavity(0.9).is_some_and(|corner| corner.length() < 0.3));
        assert_eq!(cavity(1.01), None);
    }
}
