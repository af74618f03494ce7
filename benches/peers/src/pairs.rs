//! `PairFinder` against parry's `Bvh`, built and self-traversed, and against kiddo's k-d tree.

use fastrand::Rng;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use spherule::broad_phase::PairFinder;
use spherule::{Sphere, Vec3};

use crate::queries::parry_aabb;
use crate::shapes::in_cube;
use crate::timing::{Job, job, race, table};

/// Scenes with about one or two pairs a sphere.
fn scene(kind: &str, count: usize) -> Vec<Sphere<f32>> {
    let (mut rng, n) = (Rng::with_seed(5), count as f64);
    let draw = |i: usize| {
        let (p, x) = (in_cube(&mut rng), rng.f64());
        let (center, radius) = match kind {
            "three decades, with giants" if i < 8 => (p * n.cbrt() * 0.5, n.cbrt() * 0.1),
            "three decades, with giants" => (p * n.cbrt() * 0.5, 1e-3_f64.powf(x)),
            "two far clumps" => {
                (p * (n / 2.0).cbrt() + Vec3::ONE * 1e5 * (i % 2) as f64, 0.7 + 0.3 * x)
            }
            "flat sheet" => (p * Vec3::new(1.0, 0.0, 1.0) * n.sqrt(), 0.7 + 0.3 * x),
            "equal radii" => (p * n.cbrt(), 0.85),
            _ => (p * n.cbrt(), 0.7 + 0.3 * x),
        };
        Sphere::new(center.cast(), radius as f32)
    };
    (0..count).map(draw).collect()
}

fn ours(spheres: &[Sphere<f32>]) -> Job<'_> {
    let mut finder = PairFinder::new();
    job(spheres, move |spheres| finder.pairs(spheres).map(<[_]>::len))
}

fn count_pairs(spheres: &[Sphere<f32>]) -> usize {
    PairFinder::new().pairs(spheres).expect("valid spheres").len()
}

fn parry(spheres: &[Sphere<f32>], strategy: BvhBuildStrategy) -> Job<'_> {
    let boxes: Vec<_> =
        spheres.iter().map(|s| parry_aabb(&s.inflated(s.radius * 1e-6).to_aabb())).collect();
    let (expected, mut workspace, mut pairs) =
        (count_pairs(spheres), BvhWorkspace::default(), Vec::new());
    job(spheres, move |spheres| {
        pairs.clear();
        Bvh::from_leaves(strategy, &boxes).traverse_bvtt_single_tree::<false>(
            &mut workspace,
            &mut |i, j| {
                if spheres[i as usize].intersects_sphere(&spheres[j as usize]) {
                    pairs.push((i, j));
                }
            },
        );
        assert_eq!(pairs.len(), expected);
    })
}

fn kiddo(spheres: &[Sphere<f32>]) -> Job<'_> {
    let centers: Vec<_> = spheres.iter().map(|s| s.center.to_array()).collect();
    let (expected, mut pairs) = (count_pairs(spheres), Vec::new());
    job(spheres, move |spheres| {
        pairs.clear();
        let tree =
            kiddo::ImmutableKdTree::<f32, 3>::new_from_slice(&centers).expect("finite points");
        for (i, center) in centers.iter().enumerate() {
            let near = tree
                .query(center)
                .within::<kiddo::SquaredEuclidean<f32>>(spheres[i].diameter().powi(2))
                .unsorted()
                .execute();
            pairs.extend(near.iter().map(|found| (i, found.item as usize)).filter(|(i, j)| i < j));
        }
        assert!(pairs.len().abs_diff(expected) < 4);
    })
}

pub fn run() {
    let mut rows = Vec::new();
    for kind in ["similar sizes", "three decades, with giants", "two far clumps", "flat sheet"] {
        for count in [100_000, 1_000_000] {
            let spheres = &scene(kind, count)[..];
            let [ours, binned, ploc] = race([
                ours(spheres),
                parry(spheres, BvhBuildStrategy::Binned),
                parry(spheres, BvhBuildStrategy::Ploc),
            ]);
            let n = count as f64;
            rows.push((
                format!("{kind}, {count}"),
                [count_pairs(spheres) as f64 / n, ours / n, ours / binned.min(ploc)],
            ));
        }
    }
    table("`pairs`", ["pairs a sphere", "ns a sphere", "/ parry's faster build"], &rows);
}

/// Against kiddo, on two threads, and at ten times the size.
pub fn run_large() {
    let [equal, million, ten_million] =
        [("equal radii", 1_000_000), ("", 1_000_000), ("", 10_000_000)]
            .map(|(kind, count)| scene(kind, count));
    let mut finder = PairFinder::new();
    let [on_equal, by_kiddo] = race([ours(&equal), kiddo(&equal)]);
    let [serial, parallel] = race([
        ours(&million),
        job(&million[..], |spheres| finder.par_pairs(spheres).map(<[_]>::len)),
    ]);
    let [small, large] = race([ours(&million), ours(&ten_million)]);
    let rows = [
        ("`pairs` over kiddo, 1 million equal radii".into(), [on_equal / by_kiddo]),
        ("`par_pairs` over `pairs`, 1 million".into(), [parallel / serial]),
        ("`pairs`, a sphere, 10 million over 1 million".into(), [large / small / 10.0]),
    ];
    table("Time", ["ratio"], &rows);
}
