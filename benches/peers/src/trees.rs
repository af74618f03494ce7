//! A `Tree` of spheres against parry's kept `Bvh`, with the same test at the leaves.

use std::cell::RefCell;

use fastrand::Rng;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::PointQuery;
use spherule::{Ray, Sphere, Tree, Vec3};

use crate::pairs::{Frames, KEPT, Refit, loose_box, scene};
use crate::queries::vector;
use crate::shapes::{in_cube, on_sphere};
use crate::timing::{Job, job, race, table};

pub const STRATEGIES: [BvhBuildStrategy; 2] = [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc];

const COUNT: usize = 100_000;

pub type Spheres = Tree<f32, Sphere<f32>>;

/// Rays from all over a scene of `count` spheres. Their origins serve for the other queries.
pub fn rays(count: usize) -> Vec<Ray<f32>> {
    let (mut rng, half) = (Rng::with_seed(8), (count as f64).cbrt());
    (0..20_000)
        .map(|_| Ray::new((in_cube(&mut rng) * half).cast(), on_sphere(&mut rng).cast()))
        .collect()
}

/// Times `query` on each ray. The sum of its answers shows that rivals agree.
pub fn each<'a>(
    rays: &'a [Ray<f32>],
    sums: &'a RefCell<Vec<f64>>,
    query: impl Fn(&Ray<f32>) -> f32 + 'a,
) -> Job<'a> {
    let sum = move |rays: &[Ray<f32>]| rays.iter().map(|ray| f64::from(query(ray))).sum::<f64>();
    sums.borrow_mut().push(sum(rays));
    job(rays, sum)
}

/// Checks that the jobs since the last check gave the same answers.
pub fn assert_agree(sums: &RefCell<Vec<f64>>, tolerance: f64) {
    let sums = sums.take();
    assert!(sums.iter().all(|sum| (sum - sums[0]).abs() <= tolerance * sums[0].abs()), "{sums:?}");
}

fn probe(ray: &Ray<f32>) -> Sphere<f32> {
    Sphere::new(ray.origin, 2.0)
}

/// A name, and the query on our tree.
pub type Query = (&'static str, fn(&Spheres, &Ray<f32>) -> f32);

pub const QUERIES: [Query; 3] = [
    ("sphere query", |tree, ray| {
        let mut count = 0.0;
        tree.for_each_intersecting(&probe(ray), |_| count += 1.0);
        count
    }),
    ("ray", |tree, ray| tree.cast_ray(ray, f32::INFINITY, |_| true).map_or(0.0, |(_, hit)| hit.t)),
    ("nearest", |tree, ray| {
        let nearest = tree.nearest(&Sphere::new(ray.origin, 0.0), f32::INFINITY, |_| true);
        nearest.map_or(0.0, |(_, contact)| contact.distance.max(0.0))
    }),
];

type TheirQuery = fn(&Bvh, &[Sphere<f32>], &Ray<f32>) -> f32;

/// The same queries on parry's tree.
const THEIRS: [TheirQuery; 3] = [
    |bvh, spheres, ray| {
        let (probe, reach) = (probe(ray), loose_box(&probe(ray)));
        bvh.intersect_aabb(&reach)
            .filter(|&i| spheres[i as usize].intersects_sphere(&probe))
            .count() as f32
    },
    |bvh, spheres, ray| {
        let theirs = parry3d::query::Ray::new(vector(ray.origin), vector(ray.direction));
        bvh.cast_ray(&theirs, f32::MAX, |i, _| spheres[i as usize].cast_ray(ray))
            .map_or(0.0, |hit| hit.1)
    },
    |bvh, spheres, ray| {
        let nearest = bvh.find_best(
            f32::MAX,
            |node, _| node.aabb().distance_to_local_point(vector(ray.origin), true),
            |i, _| Some(spheres[i as usize].distance(ray.origin)),
        );
        nearest.map_or(0.0, |(_, distance)| distance)
    },
];

fn moved_in_parry(frames: &Frames, (strategy, refit): (BvhBuildStrategy, Refit)) -> Job<'_> {
    let boxes: Vec<_> = frames.spheres[0].iter().map(loose_box).collect();
    let (mut bvh, mut workspace, mut turn) =
        (Bvh::from_leaves(strategy, &boxes), BvhWorkspace::default(), 0);
    bvh.refit(&mut workspace);
    job(frames, move |frames| {
        turn = 1 - turn;
        for (index, sphere) in (0..).zip(&frames.spheres[turn]) {
            bvh.insert_or_update_partially(loose_box(sphere), index, 0.0);
        }
        refit(&mut bvh, &mut workspace);
    })
}

pub fn run() {
    let frames = Frames::new(scene("similar sizes", COUNT));
    let (spheres, rays, sums) = (&frames.spheres[0], rays(COUNT), RefCell::default());
    let boxes: Vec<_> = spheres.iter().map(loose_box).collect();
    let mut rows = Vec::new();
    let mut row = |name: &str, count: usize, [ours, binned, ploc]: [f64; 3]| {
        rows.push((name.to_owned(), [ours / count as f64, ours / binned, ours / ploc]));
    };

    let [binned, ploc] =
        STRATEGIES.map(|strategy| job(&boxes, move |boxes| Bvh::from_leaves(strategy, boxes)));
    row("build", COUNT, race([job(spheres, |spheres| Tree::new(spheres.clone())), binned, ploc]));

    let (mut moving, mut turn) = (Tree::new(spheres.clone()).expect("valid spheres"), 0);
    let update = job(&frames, |frames| {
        turn = 1 - turn;
        moving.update_all(|index, _| frames.spheres[turn][index])
    });
    let [a, b, c, d] = KEPT.map(|way| moved_in_parry(&frames, way));
    let [ours, a, b, c, d] = race([update, a, b, c, d]);
    row("`update_all`", COUNT, [ours, a.min(c), b.min(d)]);

    let tree = Tree::new(spheres.clone()).expect("valid spheres");
    let bvhs = STRATEGIES.map(|strategy| Bvh::from_leaves(strategy, &boxes));
    for ((name, ours), theirs) in QUERIES.into_iter().zip(THEIRS) {
        let [binned, ploc] =
            bvhs.each_ref().map(|bvh| each(&rays, &sums, move |ray| theirs(bvh, spheres, ray)));
        row(name, rays.len(), race([each(&rays, &sums, |ray| ours(&tree, ray)), binned, ploc]));
        assert_agree(&sums, 1e-5);
    }
    table("100,000 spheres", ["ns", "/ binned `Bvh`", "/ PLOC `Bvh`"], &rows);
    against_kiddo(spheres, &rays);
}

fn against_kiddo(spheres: &[Sphere<f32>], rays: &[Ray<f32>]) {
    let centers: Vec<_> = spheres.iter().map(|s| s.center.to_array()).collect();
    let kd_tree =
        kiddo::ImmutableKdTree::<f32, 3>::new_from_slice(&centers).expect("finite points");
    let tree = Tree::new(centers.iter().map(|&p| Sphere::new(Vec3::from(p), 0.0)).collect());
    let (tree, sums) = (tree.expect("finite points"), RefCell::default());
    let [ours, theirs] = race([
        each(rays, &sums, |ray| QUERIES[2].1(&tree, ray)),
        each(rays, &sums, |ray| {
            let point = ray.origin.to_array();
            kd_tree
                .query(&point)
                .nearest_one::<kiddo::SquaredEuclidean<f32>>()
                .execute()
                .distance
                .sqrt()
        }),
    ]);
    assert_agree(&sums, 1e-5);
    let sixteen = race([
        each(rays, &sums, |ray| {
            let mut found = [(0, 0.0); 16];
            tree.k_nearest(&Sphere::new(ray.origin, 0.0), f32::INFINITY, |_| true, &mut found);
            found[15].1
        }),
        each(rays, &sums, |ray| {
            let (point, count) = (ray.origin.to_array(), 16.try_into().expect("not zero"));
            let found =
                kd_tree.query(&point).nearest_n::<kiddo::SquaredEuclidean<f32>>(count).execute();
            found[15].distance.sqrt()
        }),
    ]);
    assert_agree(&sums, 1e-5);
    let rows = [("nearest", [ours, theirs]), ("16 nearest", sixteen)]
        .map(|(name, [ours, theirs])| (name.into(), [ours / rays.len() as f64, ours / theirs]));
    table("100,000 points", ["ns", "/ kiddo"], &rows);
}
