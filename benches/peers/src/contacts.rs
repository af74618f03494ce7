//! Contacts and sweeps against parry's `contact` and `cast_shapes`, on the same pairs.

use fastrand::Rng;
use parry3d::math::Pose;
use parry3d::query::{ShapeCastOptions, cast_shapes, contact};
use parry3d::shape::{self, Shape};
use spherule::{Aabb, Capsule, Contact, Hit, Obb, Plane, Sphere, Triangle, Vec3};

use crate::queries::vector;
use crate::shapes::{in_cube, on_sphere};
use crate::timing::{job, race, table};

const COUNT: usize = 1024;

/// Balls around a shape near the origin, and motions of which about half hit it.
fn row<X>(
    name: &str,
    (ours, theirs, pose): (X, &dyn Shape, Pose),
    our_contact: impl Fn(&Sphere<f32>, &X) -> Contact<f32>,
    our_sweep: impl Fn(&Sphere<f32>, Vec3<f32>, &X) -> Option<Hit<f32>>,
) -> (String, [f64; 4]) {
    let mut rng = Rng::with_seed(3);
    let mut draw = || {
        let center = on_sphere(&mut rng) * (1.0 + 3.0 * rng.f64());
        (
            Sphere::new(center.cast(), 0.4_f32),
            (in_cube(&mut rng) * 2.0 - center).cast::<f32>() * 1.5,
        )
    };
    let balls: Vec<_> = (0..COUNT).map(|_| draw()).collect();
    let placed =
        |s: &Sphere<f32>| (Pose::from_translation(vector(s.center)), shape::Ball::new(s.radius));
    // Each call sees its shape afresh, and must produce its whole result.
    let keep = std::hint::black_box;
    let [contacts, their_contacts, sweeps, their_sweeps] = race([
        job(&balls, |balls| {
            balls.iter().for_each(|(s, _)| _ = std::hint::black_box(&our_contact(s, keep(&ours))))
        }),
        job(&balls, |balls| {
            for (at, ball) in balls.iter().map(|(s, _)| placed(s)) {
                std::hint::black_box(&contact(&at, &ball, &pose, theirs, f32::MAX));
            }
        }),
        job(&balls, |balls| {
            balls.iter().for_each(|(s, motion)| {
                _ = std::hint::black_box(&our_sweep(s, *motion, keep(&ours)))
            })
        }),
        job(&balls, |balls| {
            let (options, still) =
                (ShapeCastOptions::with_max_time_of_impact(1.0), vector(Vec3::ZERO));
            for ((at, ball), motion) in balls.iter().map(|(s, motion)| (placed(s), vector(*motion)))
            {
                std::hint::black_box(&cast_shapes(
                    &at, motion, &ball, &pose, still, theirs, options,
                ));
            }
        }),
    ]);
    (
        name.into(),
        [
            contacts / COUNT as f64,
            contacts / their_contacts,
            sweeps / COUNT as f64,
            sweeps / their_sweeps,
        ],
    )
}

pub fn run() {
    let (a, b, c) =
        (Vec3::new(-1.5, -0.5, 0.2), Vec3::new(1.2, -0.8, -0.3), Vec3::new(0.1, 1.6, 0.4));
    let (half, still) = (Vec3::new(1.0, 0.6, 0.8), Pose::IDENTITY);
    let turned = Pose::rotation(vector(c));
    let axes =
        [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| (turned.rotation * vector(axis)).to_array().into());
    let (cuboid, floor) = (
        shape::Cuboid::new(vector(half)),
        Plane::from_point_normal(Vec3::ZERO, Vec3::Y).expect("a plane"),
    );
    let rows = [
        row(
            "sphere",
            (Sphere::UNIT, &shape::Ball::new(1.0), still),
            Sphere::contact_sphere,
            Sphere::sweep_sphere,
        ),
        row(
            "aabb",
            (Aabb::new(-half, half), &cuboid, still),
            Sphere::contact_aabb,
            Sphere::sweep_aabb,
        ),
        row(
            "obb",
            (Obb::new(Vec3::ZERO, axes, half), &cuboid, turned),
            Sphere::contact_obb,
            Sphere::sweep_obb,
        ),
        row(
            "plane",
            (floor, &shape::HalfSpace::new(vector(Vec3::Y)), still),
            Sphere::contact_plane,
            Sphere::sweep_plane,
        ),
        row(
            "capsule",
            (Capsule::new(a, b, 0.5), &shape::Capsule::new(vector(a), vector(b), 0.5), still),
            Sphere::contact_capsule,
            Sphere::sweep_capsule,
        ),
        row(
            "triangle",
            (Triangle::new(a, b, c), &shape::Triangle::new(vector(a), vector(b), vector(c)), still),
            Sphere::contact_triangle,
            Sphere::sweep_triangle,
        ),
    ];
    table("Shape", ["contact, ns", "/ parry", "sweep, ns", "/ parry"], &rows);
}
