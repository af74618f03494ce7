//! `PairFinder` and `Tree` against parry's `Bvh`, both kept and rebuilt, and against kiddo's k-d tree.

use fastrand::Rng;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use spherule::broad_phase::PairFinder;
use spherule::{Sphere, Tree, Vec3};

use crate::queries::vector;
use crate::shapes::in_cube;
use crate::timing::{Job, job, least, race, table};

/// Scenes with about one or two pairs a sphere.
pub fn scene(kind: &str, count: usize) -> Vec<Sphere<f32>> {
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

/// Times `PairFinder::pairs`, with its buffers kept.
pub fn finding(spheres: &[Sphere<f32>]) -> Job<'_> {
    let mut finder = PairFinder::new();
    job(spheres, move |spheres| finder.pairs(spheres).map(<[_]>::len))
}

pub fn count_pairs(spheres: &[Sphere<f32>]) -> usize {
    PairFinder::new().pairs(spheres).expect("valid spheres").len()
}

/// A box for parry, a little loose so that its rounding loses no pair.
pub fn loose_box(s: &Sphere<f32>) -> Aabb {
    let (center, reach) = (vector(s.center), s.radius * (1.0 + 1e-6));
    Aabb::new(center - reach, center + reach)
}

pub fn traverse(
    bvh: &Bvh,
    workspace: &mut BvhWorkspace,
    spheres: &[Sphere<f32>],
    pairs: &mut Vec<(u32, u32)>,
) {
    pairs.clear();
    bvh.traverse_bvtt_single_tree::<false>(workspace, &mut |i, j| {
        if spheres[i as usize].intersects_sphere(&spheres[j as usize]) {
            pairs.push((i, j));
        }
    });
}

/// parry for a one-off search: build, then traverse.
fn rebuilt(spheres: &[Sphere<f32>], strategy: BvhBuildStrategy) -> Job<'_> {
    let boxes: Vec<_> = spheres.iter().map(loose_box).collect();
    let (expected, mut workspace, mut pairs) =
        (count_pairs(spheres), BvhWorkspace::default(), Vec::new());
    job(spheres, move |spheres| {
        traverse(&Bvh::from_leaves(strategy, &boxes), &mut workspace, spheres, &mut pairs);
        assert_eq!(pairs.len(), expected);
    })
}

/// Two frames that take turns: the scene, and the scene with each sphere moved a little.
pub struct Frames {
    pub spheres: [Vec<Sphere<f32>>; 2],
    pub pairs: [usize; 2],
}

impl Frames {
    pub fn new(first: Vec<Sphere<f32>>) -> Self {
        let mut rng = Rng::with_seed(6);
        let moved = first.iter().map(|s| s.translated(in_cube(&mut rng).cast() * 0.02)).collect();
        let spheres = [first, moved];
        Self { pairs: spheres.each_ref().map(|spheres| count_pairs(spheres)), spheres }
    }

    /// Times `find` on each frame in turn, and checks the number of pairs that it returns.
    pub fn job<'a>(&'a self, mut find: impl FnMut(&[Sphere<f32>]) -> usize + 'a) -> Job<'a> {
        let mut turn = 0;
        job(self, move |frames| {
            turn = 1 - turn;
            assert_eq!(find(&frames.spheres[turn]), frames.pairs[turn]);
        })
    }
}

fn in_a_tree(frames: &Frames) -> Job<'_> {
    let (mut tree, mut pairs) =
        (Tree::new(frames.spheres[0].clone()).expect("valid spheres"), Vec::new());
    frames.job(move |spheres| {
        tree.update_all(|index, _| spheres[index]).expect("valid spheres");
        pairs.clear();
        tree.for_each_pair(|i, j| pairs.push((i, j)));
        pairs.len()
    })
}

/// How parry refits a kept tree. `refit` also lays its nodes out afresh, and `refit_without_opt` does not.
pub type Refit = fn(&mut Bvh, &mut BvhWorkspace);

/// Each way to build and to refit a kept tree. A figure for parry is that of the fastest.
pub const KEPT: [(BvhBuildStrategy, Refit); 4] = [
    (BvhBuildStrategy::Binned, Bvh::refit),
    (BvhBuildStrategy::Ploc, Bvh::refit),
    (BvhBuildStrategy::Binned, |bvh, _| bvh.refit_without_opt()),
    (BvhBuildStrategy::Ploc, |bvh, _| bvh.refit_without_opt()),
];

/// parry in a game loop: update every leaf of a kept tree, refit, then traverse.
fn kept(frames: &Frames, (strategy, refit): (BvhBuildStrategy, Refit)) -> Job<'_> {
    let boxes: Vec<_> = frames.spheres[0].iter().map(loose_box).collect();
    let (mut bvh, mut workspace, mut pairs) =
        (Bvh::from_leaves(strategy, &boxes), BvhWorkspace::default(), Vec::new());
    // One full refit first puts the nodes in a good order for the quicker kind.
    bvh.refit(&mut workspace);
    frames.job(move |spheres| {
        for (index, sphere) in (0..).zip(spheres) {
            bvh.insert_or_update_partially(loose_box(sphere), index, 0.0);
        }
        refit(&mut bvh, &mut workspace);
        traverse(&bvh, &mut workspace, spheres, &mut pairs);
        pairs.len()
    })
}

/// kiddo's radius query, which either visits what it finds or collects it in a new `Vec`.
fn kiddo(spheres: &[Sphere<f32>], visits: bool) -> Job<'_> {
    let centers: Vec<_> = spheres.iter().map(|s| s.center.to_array()).collect();
    let (expected, mut pairs) = (count_pairs(spheres), Vec::new());
    job(spheres, move |spheres| {
        pairs.clear();
        let tree =
            kiddo::ImmutableKdTree::<f32, 3>::new_from_slice(&centers).expect("finite points");
        for (i, center) in (0_u32..).zip(&centers) {
            let reach = spheres[i as usize].diameter().powi(2);
            let query = tree.query(center).within::<kiddo::SquaredEuclidean<f32>>(reach).unsorted();
            let mut add = |j: u32| pairs.extend((i < j).then_some((i, j)));
            if visits {
                query.visit(|found| add(found.item));
            } else {
                query.execute().iter().for_each(|found| add(found.item));
            }
        }
        assert!(pairs.len().abs_diff(expected) < 4);
    })
}

pub fn run() {
    let mut rows = Vec::new();
    for kind in ["similar sizes", "three decades, with giants", "two far clumps", "flat sheet"] {
        for count in [100_000, 1_000_000] {
            let (frames, mut finder) = (Frames::new(scene(kind, count)), PairFinder::new());
            let [a, b, c, d] = KEPT.map(|way| kept(&frames, way));
            let [ours, by_tree, binned, ploc, kept @ ..] = race([
                frames.job(|spheres| finder.pairs(spheres).map_or(0, <[_]>::len)),
                in_a_tree(&frames),
                rebuilt(&frames.spheres[0], BvhBuildStrategy::Binned),
                rebuilt(&frames.spheres[0], BvhBuildStrategy::Ploc),
                a,
                b,
                c,
                d,
            ]);
            let (n, kept, rebuilt) = (count as f64, least(&kept), binned.min(ploc));
            rows.push((
                format!("{kind}, {count}"),
                [frames.pairs[0] as f64 / n, ours / n, ours / kept, ours / rebuilt, by_tree / kept],
            ));
        }
    }
    table(
        "`pairs`",
        ["pairs a sphere", "ns a sphere", "/ kept `Bvh`", "/ rebuilt `Bvh`", "`Tree` / kept `Bvh`"],
        &rows,
    );
}

/// Against kiddo, on two threads, and at ten times the size.
pub fn run_large() {
    let [equal, million, ten_million] =
        [("equal radii", 1_000_000), ("", 1_000_000), ("", 10_000_000)]
            .map(|(kind, count)| scene(kind, count));
    let mut finder = PairFinder::new();
    let [on_equal, visiting, collecting] =
        race([finding(&equal), kiddo(&equal, true), kiddo(&equal, false)]);
    let by_kiddo = visiting.min(collecting);
    let [serial, parallel] = race([
        finding(&million),
        job(&million[..], |spheres| finder.par_pairs(spheres).map(<[_]>::len)),
    ]);
    let [small, large] = race([finding(&million), finding(&ten_million)]);
    let rows = [
        ("`pairs` over kiddo, 1 million equal radii".into(), [on_equal / by_kiddo]),
        ("`par_pairs` over `pairs`, 1 million".into(), [parallel / serial]),
        ("`pairs`, a sphere, 10 million over 1 million".into(), [large / small / 10.0]),
    ];
    table("Time", ["ratio"], &rows);
}
