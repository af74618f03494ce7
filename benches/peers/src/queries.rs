//! One query against 4,096 shapes, in a plain loop.

use bevy_math::{Dir3A, Vec3A};
use bevy_shape::{Aabb3d, IntersectsVolume, RayCast3d};
use fastrand::Rng;
use parry3d::bounding_volume::BoundingVolume;
use parry3d::math::Vector;
use parry3d::query::{PointQuery, RayCast};
use spherule::{Aabb, Ray, Sphere, Vec3};

use crate::shapes::in_cube;
use crate::timing::{Job, job, race, table};

pub const COUNT: usize = 4096;

/// Spheres of which a few percent meet the probes.
pub fn scene() -> Vec<Sphere<f32>> {
    let mut rng = Rng::with_seed(2);
    (0..COUNT)
        .map(|_| Sphere::new(in_cube(&mut rng).cast() * 10.0, 0.5 + 1.5 * rng.f32()))
        .collect()
}

pub fn vector(v: Vec3<f32>) -> Vector {
    v.to_array().into()
}

pub fn parry_sphere(s: &Sphere<f32>) -> parry3d::bounding_volume::BoundingSphere {
    parry3d::bounding_volume::BoundingSphere::new(vector(s.center), s.radius)
}

pub fn parry_aabb(b: &Aabb<f32>) -> parry3d::bounding_volume::Aabb {
    parry3d::bounding_volume::Aabb::new(vector(b.min), vector(b.max))
}

pub fn bevy_sphere(s: &Sphere<f32>) -> bevy_shape::BoundingSphere {
    bevy_shape::BoundingSphere::new(s.center.to_array(), s.radius)
}

pub fn bevy_aabb(b: &Aabb<f32>) -> Aabb3d {
    Aabb3d { min: b.min.to_array().into(), max: b.max.to_array().into() }
}

/// Counts the shapes that pass `test` with the probe.
fn count<'a, A: 'a, B: 'a>(
    probe: A,
    shapes: Vec<B>,
    test: impl Fn(&A, &B) -> bool + 'a,
) -> Job<'a> {
    let input = (probe, shapes);
    job(&(), move |()| {
        let (probe, shapes) = std::hint::black_box(&input);
        shapes.iter().filter(|shape| test(probe, shape)).count()
    })
}

pub fn run() {
    let spheres = scene();
    let boxes: Vec<_> = spheres.iter().map(Sphere::to_aabb).collect();
    let for_parry: Vec<_> = spheres.iter().map(parry_sphere).collect();
    let for_bevy: Vec<_> = spheres.iter().map(bevy_sphere).collect();
    let probe = Sphere::new(Vec3::new(1.0, -2.0, 0.5), 3.0);
    let ray = Ray::new(Vec3::new(-12.0, -3.0, -5.0), Vec3::new(6.0, 2.0, 3.0) / 7.0);
    let parry_ray = parry3d::query::Ray::new(vector(ray.origin), vector(ray.direction));
    let heading = Dir3A::new(Vec3A::from(ray.direction.to_array())).expect("a unit vector");
    let bevy_ray = RayCast3d::new(ray.origin.to_array(), heading, f32::MAX);

    let rows = [
        (
            "`intersects_sphere`",
            race([
                count(probe, spheres.clone(), Sphere::intersects_sphere),
                count(parry_sphere(&probe), for_parry.clone(), BoundingVolume::intersects),
                count(bevy_sphere(&probe), for_bevy.clone(), IntersectsVolume::intersects),
            ]),
        ),
        (
            "`intersects_aabb`",
            race([
                count(probe, boxes.clone(), Sphere::intersects_aabb),
                count(parry_sphere(&probe), boxes.iter().map(parry_aabb).collect(), |s, b| {
                    b.distance_to_local_point(s.center, true) <= s.radius
                }),
                count(
                    bevy_sphere(&probe),
                    boxes.iter().map(bevy_aabb).collect(),
                    IntersectsVolume::intersects,
                ),
            ]),
        ),
        (
            "`cast_ray`",
            race([
                job(&(ray, &spheres), |(ray, all)| {
                    all.iter().filter_map(|s| s.cast_ray(ray)).sum::<f32>()
                }),
                job(&(parry_ray, &for_parry), |(ray, all)| {
                    let cast = |s: &parry3d::bounding_volume::BoundingSphere| {
                        parry3d::shape::Ball::new(s.radius).cast_local_ray(
                            &ray.translate_by(-s.center),
                            f32::MAX,
                            true,
                        )
                    };
                    all.iter().filter_map(cast).sum::<f32>()
                }),
                job(&(bevy_ray, &for_bevy), |(ray, all)| {
                    all.iter().filter_map(|s| ray.sphere_intersection_at(s)).sum::<f32>()
                }),
            ]),
        ),
    ];
    let rows = rows.map(|(name, [ours, parry, bevy])| {
        (name.into(), [ours / COUNT as f64, ours / parry, ours / bevy])
    });
    table("Query", ["ns", "/ parry", "/ bevy"], &rows);
}
