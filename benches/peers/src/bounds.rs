//! Bounding spheres of meshes: time and size.

use std::collections::VecDeque;

use bevy_math::Isometry3d;
use bevy_shape::BoundingSphere;
use miniball::Enclosing;
use miniball::nalgebra::Point3;
use parry3d::bounding_volume::details::point_cloud_bounding_sphere as parry;
use parry3d_f64::bounding_volume::details::point_cloud_bounding_sphere as parry_f64;
use spherule::Sphere;

use crate::timing::{job, race, table, with_mean};
use crate::{Mesh, shapes};

/// meshopt's radius for rows of `x y z`, or of `x y z r`.
pub fn meshopt<const N: usize>(rows: &[[f32; N]]) -> f32 {
    let (data, count) = (meshopt::typed_to_bytes(rows), rows.len());
    let positions = meshopt::PositionDataAdapter {
        data,
        position_count: count,
        position_stride: 4 * N,
        position_offset: 0,
    };
    let radii = meshopt::RadiusDataAdapter {
        data,
        radius_count: count,
        radius_stride: 4 * N,
        radius_offset: 12,
    };
    meshopt::compute_sphere_bounds(positions, (N == 4).then_some(radii)).radius
}

fn minimum(points: &[[f32; 3]]) -> f32 {
    Sphere::minimum_enclosing(points).expect("finite points").radius
}

/// The least that a bound can cost: one vectorised count of the points in a sphere.
fn bare_pass(points: &[[f32; 3]]) -> u32 {
    let sphere = std::hint::black_box(Sphere::UNIT);
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => {
        let mut count = 0;
        for &point in points {
            count += u32::from(sphere.contains_point(point.into()));
        }
        count
    })
}

pub fn run(meshes: &[Mesh]) {
    let (mut times, mut sizes, mut passes) = (Vec::new(), Vec::new(), Vec::new());
    for Mesh { name, points: wide, .. } in meshes {
        let points = &shapes::cast::<f32>(wide)[..];
        let for_parry: Vec<_> = points.iter().map(|&p| p.into()).collect();
        let for_parry_f64: Vec<_> = wide.iter().map(|&p| p.into()).collect();
        // miniball's docs ask for shuffled points. The shuffle itself is not timed.
        let mut for_miniball: VecDeque<_> = wide.iter().map(|&p| Point3::from(p)).collect();
        fastrand::Rng::with_seed(1).shuffle(for_miniball.make_contiguous());
        let mut shuffled = points.to_vec();
        fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
        let shuffled_for_parry: Vec<_> = shuffled.iter().map(|&p| p.into()).collect();
        let bevy = |points: &[[f32; 3]]| {
            BoundingSphere::from_point_cloud(Isometry3d::IDENTITY, points).radius()
        };
        let clusters = |bound: fn(&[[f32; 3]]) -> f32| {
            job(points, move |p| p.chunks_exact(64).map(bound).sum::<f32>())
        };

        let [
            ours,
            ritter,
            by_parry,
            by_bevy,
            by_meshopt,
            ours_64,
            by_meshopt_64,
            ours_f64,
            by_parry_f64,
            by_miniball,
            pass,
            ours_shuffled,
            by_parry_shuffled,
        ] = race([
            job(points, minimum),
            job(points, Sphere::<f32>::from_points),
            job(&for_parry[..], parry),
            job(points, bevy),
            job(points, meshopt),
            clusters(minimum),
            clusters(meshopt),
            job(&wide[..], Sphere::<f64>::minimum_enclosing),
            job(&for_parry_f64[..], parry_f64),
            job(&for_miniball, |points| miniball::Ball::enclosing_points(&mut points.clone())),
            job(points, bare_pass),
            job(&shuffled[..], minimum),
            job(&shuffled_for_parry[..], parry),
        ]);
        times.push((
            name.clone(),
            [
                ours / by_parry,
                ritter / by_parry,
                ours / by_bevy,
                ours / by_meshopt,
                ours_64 / by_meshopt_64,
                ours_f64 / by_parry_f64,
                ours_f64 / by_miniball,
                ours_shuffled / by_parry_shuffled,
            ],
        ));
        let count = points.len() as f64;
        passes.push((
            name.clone(),
            [
                ours / count,
                pass / count,
                ours / pass,
                ours_f64 / pass,
                ours_shuffled / pass,
                ours_64 / pass,
                ritter / pass,
                ours_64 / (count / 64.0).floor(),
            ],
        ));
        let radii = [
            Sphere::from_points(points).radius,
            parry(&for_parry).radius,
            bevy(points),
            meshopt(points),
        ];
        sizes.push((name.clone(), radii.map(|radius| f64::from(radius / minimum(points)))));
    }
    let columns = [
        "minimum / parry",
        "`from_points` / parry",
        "minimum / bevy",
        "minimum / meshopt",
        "64-point clusters / meshopt",
        "`f64` / parry",
        "`f64` / miniball",
        "shuffled / parry",
    ];
    let (times, sizes) = (with_mean(times), with_mean(sizes));
    table("Time ratio", columns, &times);
    let columns = [
        "minimum, ns a point",
        "bare pass, ns a point",
        "minimum / pass",
        "`f64` / pass",
        "shuffled / pass",
        "clusters / pass",
        "`from_points` / pass",
        "cluster, ns",
    ];
    table("Cost", columns, &with_mean(passes));
    table("Radius over the minimum", ["`from_points`", "parry", "bevy", "meshopt"], &sizes);

    if let Ok(path) = std::env::var("PEERS_CHART") {
        let ([minimum, ritter, over_bevy, over_meshopt, _, wide, over_miniball, _], size) =
            (times[meshes.len()].1, sizes[meshes.len()].1);
        let methods = [
            ("spherule minimum_enclosing", minimum, 1.0),
            ("spherule from_points", ritter, size[0]),
            ("parry", 1.0, size[1]),
            ("bevy", minimum / over_bevy, size[2]),
            ("meshopt", minimum / over_meshopt, size[3]),
            ("miniball (f64)", wide / over_miniball, 1.0),
        ];
        crate::chart::save(&path, &methods).expect("a writable chart");
    }
}

/// Rows of `x y z r`.
pub fn around_spheres(rows: &[[f64; 4]]) {
    let rows: Vec<_> = rows.iter().map(|row| row.map(|x| x as f32)).collect();
    let spheres: Vec<_> =
        rows.iter().map(|&[x, y, z, r]| Sphere::new([x, y, z].into(), r)).collect();
    let ours = |spheres: &[Sphere<f32>]| {
        Sphere::minimum_enclosing_spheres(spheres).expect("valid spheres").radius
    };
    let [our_time, their_time] = race([job(&spheres[..], ours), job(&rows[..], meshopt)]);
    let row = [our_time / their_time, f64::from(meshopt(&rows) / ours(&spheres))];
    table(
        "Around spheres",
        ["time / meshopt", "meshopt's radius / ours"],
        &[(format!("{} spheres", rows.len()), row)],
    );
}
