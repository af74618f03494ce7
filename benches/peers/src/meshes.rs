//! A `Mesh` against parry's `TriMesh`, obvhs, Embree, and a `Tree` of the same triangles.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hint::black_box;

use fastrand::Rng;
use parry3d::math::Pose;
use parry3d::query::details::cast_shapes_composite_shape_shape;
use parry3d::query::{DefaultQueryDispatcher, PointQuery, RayCast, ShapeCastOptions};
use parry3d::shape::{Ball, TriMesh};
use spherule::{Ray, Sphere, Tree, Triangle, Vec3};

use crate::Mesh;
use crate::embree::Embree;
use crate::level::{mapped, unwelded};
use crate::queries::vector;
use crate::shapes::{in_cube, on_sphere, sheet};
use crate::timing::{Job, job, race, table, with_mean};
use crate::trees::{assert_agree, each};

const COUNT: usize = 2000;

/// The columns of a [`Row`].
pub const COLUMNS: [&str; 16] = [
    "ray, ns",
    "ray / Embree",
    "ray / obvhs",
    "ray / parry",
    "any hit / Embree",
    "sweep, ns",
    "sweep / parry",
    "sweep / tree",
    "nearest, ns",
    "nearest / parry",
    "nearest / tree",
    "overlap / tree",
    "`f64` ray / tree",
    "build / parry",
    "build / tree",
    "solid's build / tree",
];

pub type Row = (String, [f64; 16]);

fn surface<T: spherule::Float>(faces: &[Triangle<T>]) -> spherule::Mesh<T> {
    let (vertices, indices) = unwelded(faces);
    spherule::Mesh::surface(&vertices, &indices).expect("finite faces")
}

/// The time to build a surface over parry's and over a tree's, and that of a solid over a tree's.
fn builds(faces: &[Triangle<f32>]) -> [f64; 3] {
    let (corners, mut indices) = unwelded(faces);
    let (mut vertices, mut known) = (Vec::new(), HashMap::new());
    for index in indices.as_flattened_mut() {
        let corner = corners[*index as usize];
        *index = *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            vertices.push(corner);
            vertices.len() as u32 - 1
        });
    }
    let for_parry: Vec<_> = vertices.iter().copied().map(vector).collect();
    let [surface, solid, tree, parry] = race([
        job(&vertices, |vertices| spherule::Mesh::<f32>::surface(vertices, &indices)),
        job(&vertices, |vertices| spherule::Mesh::<f32>::solid(vertices, &indices)),
        job(faces, |faces| Tree::new(faces.to_vec())),
        job(&for_parry, |vertices| TriMesh::new(vertices.clone(), indices.clone())),
    ]);
    [surface / parry, surface / tree, solid / tree]
}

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

/// Sweeps, casts and searches from the origin of each ray, whose direction is the motion. A line of sight is `sight`
/// directions long. An overlap is tested near where the ray hits.
pub fn row(name: &str, faces: &[Triangle<f32>], rays: &[Ray<f32>], radius: f32, sight: f32) -> Row {
    let (vertices, indices) = unwelded(faces);
    let theirs =
        TriMesh::new(vertices.into_iter().map(vector).collect(), indices).expect("some faces");
    let (ours, tree) = (surface(faces), Tree::new(faces.to_vec()).expect("finite faces"));
    let (embree, sums) = (Embree::new(faces), RefCell::default());
    let by_embree = |query: fn(&Embree, &Ray<f32>, f32) -> f32| match &embree {
        Some(embree) => each(rays, &sums, move |ray| query(embree, ray, sight)),
        None => Box::new(|| {}),
    };
    let over_embree =
        |ours: f64, theirs: f64| if embree.is_some() { ours / theirs } else { f64::NAN };
    let (ball, point) = (
        |ray: &Ray<f32>| Sphere::new(ray.origin, radius),
        |ray: &Ray<f32>| Sphere::new(ray.origin, 0.0),
    );

    let cast = race([
        each(rays, &sums, |ray| black_box(ray.cast(&ours, f32::INFINITY)).map_or(1.0, |hit| hit.t)),
        by_embree(|embree, ray, _| embree.cast_ray(ray).unwrap_or(1.0)),
        by_obvhs(faces, rays, &sums),
        each(rays, &sums, |ray| {
            let ray = parry3d::query::Ray::new(vector(ray.origin), vector(ray.direction));
            theirs.cast_local_ray(&ray, f32::MAX, true).unwrap_or(1.0)
        }),
    ]);
    assert_agree(&sums, 1e-2);
    let any = race([
        each(rays, &sums, |ray| {
            f32::from(ours.is_path_clear(&point(ray), ray.direction * sight) == Ok(false))
        }),
        by_embree(|embree, ray, sight| embree.is_occluded(ray, sight).into()),
    ]);
    assert_agree(&sums, 1e-2);
    let sweep = race([
        each(rays, &sums, |ray| ball(ray).sweep(ray.direction, &ours).map_or(1.0, |hit| hit.t)),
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
        each(rays, &sums, |ray| ball(ray).sweep(ray.direction, &tree).map_or(1.0, |hit| hit.t)),
    ]);
    // parry's iteration is approximate, and takes some near misses for hits.
    assert_agree(&sums, 0.1);
    let nearest = race([
        each(rays, &sums, |ray| point(ray).contact(&ours).distance),
        each(rays, &sums, |ray| {
            theirs.project_local_point(vector(ray.origin), false).point.distance(vector(ray.origin))
        }),
        each(rays, &sums, |ray| point(ray).contact(&tree).distance),
    ]);
    assert_agree(&sums, 1e-4);

    let short_of_hit = |ray: &Ray<f32>| {
        Some(ray.at(ray.cast(&ours, f32::INFINITY)?.t - 1.5 * radius / ray.direction.length()))
    };
    let near: Vec<_> =
        rays.iter().filter_map(short_of_hit).map(|origin| Ray::new(origin, Vec3::X)).collect();
    let overlap = race([
        each(&near, &sums, |ray| ball(ray).intersects(&ours).into()),
        each(&near, &sums, |ray| ball(ray).intersects(&tree).into()),
    ]);
    assert_agree(&sums, 0.0);
    let wide_faces = mapped::<f32, f64>(faces, |vertex| vertex);
    let (wide_mesh, wide_tree) =
        (surface(&wide_faces), Tree::new(wide_faces).expect("finite faces"));
    let wide = |ray: &Ray<f32>| Ray::<f64>::new(ray.origin.cast(), ray.direction.cast());
    let wide = race([
        each(rays, &sums, |ray| {
            wide(ray).cast(&wide_mesh, f64::INFINITY).map_or(1.0, |hit| hit.t as f32)
        }),
        each(rays, &sums, |ray| {
            wide(ray).cast(&wide_tree, f64::INFINITY).map_or(1.0, |hit| hit.t as f32)
        }),
    ]);
    assert_agree(&sums, 0.0);

    let (count, build) = (rays.len() as f64, builds(faces));
    let cells = [
        cast[0] / count,
        over_embree(cast[0], cast[1]),
        cast[0] / cast[2],
        cast[0] / cast[3],
        over_embree(any[0], any[1]),
        sweep[0] / count,
        sweep[0] / sweep[1],
        sweep[0] / sweep[2],
        nearest[0] / count,
        nearest[0] / nearest[1],
        nearest[0] / nearest[2],
        overlap[0] / overlap[1],
        wide[0] / wide[1],
        build[0],
        build[1],
        build[2],
    ];
    (name.into(), cells)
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
    row(
        "a heightfield of 200,000",
        &faces,
        &(0..COUNT).map(|_| draw()).collect::<Vec<_>>(),
        0.5,
        1.0,
    )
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
        rows.push(row(name, faces, &rays, 0.02 * radius as f32, 1.0));
    }
    rows.push(heightfield());
    table("Mesh", COLUMNS, &with_mean(rows));
}
