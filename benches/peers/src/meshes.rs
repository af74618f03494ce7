//! A `Tree` of triangles against parry's `TriMesh`, and its rays against obvhs and Embree.

use std::cell::RefCell;

use fastrand::Rng;
use parry3d::math::Pose;
use parry3d::query::details::cast_shapes_composite_shape_shape;
use parry3d::query::{DefaultQueryDispatcher, PointQuery, RayCast, ShapeCastOptions};
use parry3d::shape::{Ball, TriMesh};
use spherule::{Ray, Sphere, Tree, Triangle, Vec3};

use crate::Mesh;
use crate::embree::Embree;
use crate::level::{mapped, unit_sized};
use crate::queries::vector;
use crate::shapes::{in_cube, on_sphere, sheet};
use crate::timing::{Job, job, race, table, with_mean};
use crate::trees::{assert_agree, each};

const COUNT: usize = 2000;

/// The columns of a [`Row`].
pub const COLUMNS: [&str; 9] = [
    "sweep, ns",
    "/ parry",
    "ray, ns",
    "/ parry",
    "/ obvhs",
    "/ Embree",
    "nearest, ns",
    "/ parry",
    "build / parry",
];

pub type Row = (String, [f64; 9]);

/// Times obvhs's wide tree at its medium setting, over its fastest triangles in the tree's own order.
fn by_obvhs<'a>(
    faces: &[Triangle<f32>],
    rays: &'a [Ray<f32>],
    sums: &'a RefCell<Vec<f64>>,
) -> Job<'a> {
    use obvhs::ray::RayHit;

    let triangle = |face: &Triangle<f32>| {
        let [v0, v1, v2] = [face.a, face.b, face.c].map(|vertex| vertex.to_array().into());
        obvhs::triangle::Triangle { v0, v1, v2 }
    };
    let (triangles, setting) =
        (Vec::from_iter(faces.iter().map(triangle)), obvhs::BvhBuildParams::medium_build());
    let bvh =
        obvhs::cwbvh::builder::build_cwbvh_from_tris(&triangles, setting, &mut Default::default());
    let ordered = bvh.primitive_indices.iter().map(|&index| triangles[index as usize]);
    let ordered: Vec<_> =
        ordered.map(|t| obvhs::rt_triangle::RtTriangle::new(t.v0, t.v1, t.v2)).collect();
    each(rays, sums, move |ray| {
        let ray =
            obvhs::ray::Ray::new_inf(ray.origin.to_array().into(), ray.direction.to_array().into());
        let mut hit = RayHit::none();
        if bvh.ray_traverse(ray, &mut hit, |ray, k| ordered[k].intersect(ray)) {
            hit.t
        } else {
            1.0
        }
    })
}

/// Sweeps, casts and searches from the origin of each ray, whose direction is the motion.
pub fn row(name: &str, faces: &[Triangle<f32>], rays: &[Ray<f32>], radius: f32) -> Row {
    let vertices: Vec<_> = faces.iter().flat_map(|t| [t.a, t.b, t.c].map(vector)).collect();
    let indices: Vec<_> = (0..faces.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    let by_parry = |_| TriMesh::new(vertices.clone(), indices.clone()).expect("some faces");
    let by_us = |faces: &[Triangle<f32>]| Tree::new(faces.to_vec()).expect("finite faces");
    let build = race([job(faces, by_us), job(faces, by_parry)]);
    let (ours, theirs, sums) = (by_us(faces), by_parry(faces), RefCell::default());
    let embree = Embree::new(faces);

    let sweep = race([
        each(rays, &sums, |ray| {
            let hit = ours.sweep(&Sphere::new(ray.origin, radius), ray.direction, |_| true);
            hit.map_or(1.0, |(_, hit)| hit.t)
        }),
        each(rays, &sums, |ray| {
            let (from, ball) = (Pose::from_translation(vector(ray.origin)), Ball::new(radius));
            let (motion, options) =
                (vector(ray.direction), ShapeCastOptions::with_max_time_of_impact(1.0));
            cast_shapes_composite_shape_shape(
                &DefaultQueryDispatcher,
                &from,
                motion,
                &theirs,
                &ball,
                options,
            )
            .map_or(1.0, |hit| hit.time_of_impact)
        }),
    ]);
    // parry's iteration is approximate, and takes some near misses for hits.
    assert_agree(&sums, 0.1);
    let cast = race([
        each(rays, &sums, |ray| {
            ours.cast_ray(ray, f32::INFINITY, |_| true).map_or(1.0, |(_, hit)| hit.t)
        }),
        each(rays, &sums, |ray| {
            let ray = parry3d::query::Ray::new(vector(ray.origin), vector(ray.direction));
            theirs.cast_local_ray(&ray, f32::MAX, true).unwrap_or(1.0)
        }),
        by_obvhs(faces, rays, &sums),
        match &embree {
            Some(embree) => each(rays, &sums, |ray| embree.cast_ray(ray).unwrap_or(1.0)),
            None => Box::new(|| {}),
        },
    ]);
    assert_agree(&sums, 1e-3);
    let nearest = race([
        each(rays, &sums, |ray| {
            let nearest = ours.nearest(&Sphere::new(ray.origin, 0.0), f32::INFINITY, |_| true);
            nearest.map_or(0.0, |(_, contact)| contact.distance)
        }),
        each(rays, &sums, |ray| {
            theirs.project_local_point(vector(ray.origin), false).point.distance(vector(ray.origin))
        }),
    ]);
    assert_agree(&sums, 1e-4);
    let count = rays.len() as f64;
    let [ray, by_parry, by_obvhs, by_embree] = cast;
    let over_embree = if embree.is_some() { ray / by_embree } else { f64::NAN };
    let cells = [
        sweep[0] / count,
        sweep[0] / sweep[1],
        ray / count,
        ray / by_parry,
        ray / by_obvhs,
        over_embree,
        nearest[0] / count,
        nearest[0] / nearest[1],
        build[0] / build[1],
    ];
    (name.into(), cells)
}

/// A ball of half the mesh's radius that rests on it, and is swept by 0.06 of that radius, along the
/// surface or in any direction. Each time is over that of `nearest` at the same places.
fn creep(name: &str, faces: &[Triangle<f32>]) -> (String, [f64; 3]) {
    let tree =
        Tree::new(mapped::<f64, f32>(&unit_sized(faces), |vertex| vertex)).expect("finite faces");
    let nearest = |center, radius| {
        tree.nearest(&Sphere::new(center, radius), f32::INFINITY, |_| true).expect("some faces").1
    };
    let (mut rng, sums) = (Rng::with_seed(9), RefCell::default());
    let [along, any] = [true, false].map(|is_along| {
        let mut draw = || {
            let contact = nearest((on_sphere(&mut rng) * 2.0).cast(), 0.0);
            let any = on_sphere(&mut rng).cast();
            let heading = if is_along { contact.normal.cross(any) } else { any };
            Ray::new(contact.point + contact.normal * 0.505, heading / heading.length() * 0.06)
        };
        (0..COUNT).map(|_| draw()).collect::<Vec<_>>()
    });
    let sweep = |ray: &Ray<f32>| {
        tree.sweep(&Sphere::new(ray.origin, 0.5), ray.direction, |_| true)
            .map_or(1.0, |(_, hit)| hit.t)
    };
    let [resting, along, any] = race([
        each(&any, &sums, |ray| nearest(ray.origin, 0.5).distance),
        each(&along, &sums, sweep),
        each(&any, &sums, sweep),
    ]);
    (name.into(), [resting / COUNT as f64, along / resting, any / resting])
}

/// Rolling ground of 200,000 triangles, with a player-sized ball that takes short steps near it.
fn heightfield() -> Row {
    let ground = |x: f64, z: f64| {
        Vec3::new(x, 4.0 * (0.11 * x).sin() * (0.07 * z).cos() + 0.3 * (x * z).sin(), z)
    };
    let faces = sheet([400, 250], |i, j| ground(i.into(), j.into()).cast());
    let mut rng = Rng::with_seed(9);
    let mut draw = || {
        let start =
            ground(400.0 * rng.f64(), 250.0 * rng.f64()) + Vec3::Y * (1.0 + 2.0 * rng.f64());
        Ray::new(start.cast(), (on_sphere(&mut rng) * 3.0 - Vec3::Y * 2.0).cast())
    };
    row("a heightfield of 200,000", &faces, &(0..COUNT).map(|_| draw()).collect::<Vec<_>>(), 0.5)
}

pub fn run(meshes: &[Mesh]) {
    let mut rows = Vec::new();
    for Mesh { name, points, faces } in meshes.iter().filter(|mesh| !mesh.faces.is_empty()) {
        let Sphere { center, radius } = Sphere::minimum_enclosing(points).expect("finite points");
        // From all over the cube around the bound, through a point near its middle.
        let mut rng = Rng::with_seed(9);
        let mut draw = || {
            let (from, through) = (in_cube(&mut rng) * radius, in_cube(&mut rng) * radius * 0.4);
            Ray::new((center + from).cast(), ((through - from) * 2.0).cast())
        };
        let rays: Vec<_> = (0..COUNT).map(|_| draw()).collect();
        rows.push(row(name, faces, &rays, 0.02 * radius as f32));
    }
    let mut rows = if rows.is_empty() { rows } else { with_mean(rows) };
    rows.push(heightfield());
    table("Mesh", COLUMNS, &rows);

    let with_faces = meshes.iter().filter(|mesh| !mesh.faces.is_empty());
    let rows: Vec<_> = with_faces.map(|mesh| creep(&mesh.name, &mesh.faces)).collect();
    table("A resting ball", ["nearest, ns", "sweep along / nearest", "any sweep / nearest"], &rows);
}
