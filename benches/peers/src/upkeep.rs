//! How a `Tree` holds up: at ten times the size, after long editing, and on awkward input.

use std::cell::RefCell;
use std::time::Instant;

use fastrand::Rng;
use spherule::{AnyShape, HalfSpace, Shape, Sphere, Tree, Vec3};

use crate::pairs::{finding, scene};
use crate::shapes::in_cube;
use crate::timing::{job, race, table};
use crate::trees::{QUERIES, Spheres, each, rays};

const COUNT: usize = 100_000;

fn tree_of(spheres: Vec<Sphere<f32>>) -> Spheres {
    Tree::new(spheres).expect("valid spheres")
}

/// Each query's time on `tree` over its time on `base`. Each has the rays for a scene of some size.
fn ratios((tree, size): (&Spheres, usize), (base, base_size): (&Spheres, usize)) -> [f64; 3] {
    let (rays, base_rays, sums) = (rays(size), rays(base_size), RefCell::default());
    QUERIES.map(|(_, query)| {
        let [time, base_time] = race([
            each(&rays, &sums, |ray| query(tree, ray)),
            each(&base_rays, &sums, |ray| query(base, ray)),
        ]);
        time / base_time
    })
}

/// 1,000 frames in which every sphere drifts, and one in 1,000 is replaced by a new one elsewhere.
/// Returns the worst ratios to a fresh tree in the last ten frames, and the mean and the worst time of a frame.
fn drift_and_churn() -> ([f64; 3], [f64; 2]) {
    let (mut tree, mut rng) = (tree_of(scene("similar sizes", COUNT)), Rng::with_seed(10));
    let mut velocities: Vec<Vec3<f32>> =
        (0..COUNT).map(|_| in_cube(&mut rng).cast() * 0.03).collect();
    let (half, mut worst, mut seconds) = ((COUNT as f32).cbrt(), [0.0_f64; 3], Vec::new());
    for frame in 1..=1000 {
        let start = Instant::now();
        let drift = |index: usize, sphere: &Sphere<f32>| {
            let velocity = &mut velocities[index];
            for axis in (0..3).filter(|&axis| sphere.center[axis].abs() > half) {
                velocity[axis] = -velocity[axis].copysign(sphere.center[axis]);
            }
            sphere.translated(*velocity)
        };
        tree.update_all(drift).expect("valid spheres");
        for _ in 0..COUNT / 1000 {
            let old = tree.remove(rng.usize(..COUNT)).expect("every index is in use");
            let center = in_cube(&mut rng).cast() * half;
            tree.insert(Sphere { center, ..old }).expect("a valid sphere");
        }
        seconds.push(start.elapsed().as_secs_f64());
        if frame > 990 {
            let fresh = tree_of(tree.iter().map(|(_, &sphere)| sphere).collect());
            let now = ratios((&tree, COUNT), (&fresh, COUNT));
            worst = [0, 1, 2].map(|k| worst[k].max(now[k]));
        }
    }
    let mean = seconds.iter().sum::<f64>() / 1000.0;
    (worst, [mean, seconds.into_iter().fold(0.0, f64::max)].map(|time| time * 1e9))
}

fn grown<S: Shape<f32> + Copy>(shapes: &[S]) -> Tree<f32, S> {
    let mut tree = Tree::default();
    shapes.iter().for_each(|&shape| _ = tree.insert(shape).expect("a valid shape"));
    tree
}

/// The time to insert the shapes one by one: for each, and over that of `Tree::new`.
fn growth<S: Shape<f32> + Copy>(name: &str, shapes: &[S]) -> (String, [f64; 2]) {
    let [one_by_one, at_once] =
        race([job(shapes, grown), job(shapes, |shapes| Tree::new(shapes.to_vec()))]);
    (name.into(), [one_by_one / shapes.len() as f64, one_by_one / at_once])
}

/// Spheres that each cover the scene, and are then made small and scattered, at once or one by one.
fn shrunk(small: &[Sphere<f32>]) -> [Spheres; 2] {
    let mut trees = [(); 2].map(|()| tree_of(vec![Sphere::new(Vec3::ZERO, 200.0); small.len()]));
    trees[0].update_all(|index, _| small[index]).expect("valid spheres");
    for (index, &sphere) in small.iter().enumerate() {
        trees[1].set(index, sphere).expect("a valid sphere");
    }
    trees
}

/// The time of a sphere query among six half-spaces and these spheres, after 4,444 of those have
/// jumped elsewhere, over its time before.
fn among_walls(spheres: &[Sphere<f32>]) -> f64 {
    let (half, mut rng) = ((spheres.len() as f32).cbrt(), Rng::with_seed(11));
    let normals = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z];
    let walls = normals.map(|normal| AnyShape::from(HalfSpace::new(normal, -half)));
    let fresh = Tree::new(spheres.iter().map(|&sphere| sphere.into()).chain(walls).collect());
    let fresh = fresh.expect("valid shapes");
    let mut edited = fresh.clone();
    for _ in 0..4444 {
        let moved = Sphere::new(in_cube(&mut rng).cast() * half, 0.85);
        edited.set(rng.usize(..spheres.len()), moved.into()).expect("a valid sphere");
    }
    let (rays, sums) = (rays(spheres.len()), RefCell::default());
    let [after, before] = race([&edited, &fresh].map(|tree| {
        each(&rays, &sums, |ray| {
            let mut count = 0.0;
            tree.for_each_intersecting(&Sphere::new(ray.origin, 2.0), |_| count += 1.0);
            count
        })
    }));
    after / before
}

/// The time of `for_each_pair` over that of `PairFinder`, for dust in the boxes of 632 giants.
fn dust_among_giants() -> f64 {
    let mut rng = Rng::with_seed(12);
    let draw = |k: usize| match in_cube(&mut rng).cast() {
        center if k < 632 => Sphere::new(center, 100.0),
        center => Sphere::new(center * 10.0 + Vec3::splat(65.0), 0.01),
    };
    let spheres: Vec<_> = (0..632 + COUNT).map(draw).collect();
    let (tree, mut pairs) = (tree_of(spheres.clone()), Vec::new());
    let by_tree = job(&tree, |tree| {
        pairs.clear();
        tree.for_each_pair(|i, j| pairs.push((i, j)));
    });
    let [by_tree, by_finder] = race([by_tree, finding(&spheres)]);
    by_tree / by_finder
}

pub fn run() {
    let [small, large] = [COUNT, 10 * COUNT].map(|count| scene("similar sizes", count));
    let scaling = ratios((&tree_of(large.clone()), 10 * COUNT), (&tree_of(small.clone()), COUNT));
    let (worn, [frame, worst_frame]) = drift_and_churn();
    let double = scene("similar sizes", 2 * COUNT);
    let over_fresh = |tree: &Spheres| {
        let fresh = tree_of(tree.iter().map(|(_, &sphere)| sphere).collect());
        ratios((tree, tree.len()), (&fresh, tree.len()))
    };
    let [at_once, one_by_one] = shrunk(&double).each_ref().map(over_fresh);
    let rows = [
        ("1 million over 100,000".into(), scaling),
        ("after 1,000 frames, over fresh".into(), worn),
        ("grown by `insert`, over fresh".into(), over_fresh(&grown(&small))),
        ("shrunk by `update_all`, over fresh".into(), at_once),
        ("shrunk by `set`, over fresh".into(), one_by_one),
    ];
    table("Query time", QUERIES.map(|(name, _)| name), &rows);

    let rows = [
        ("a frame of drift and churn, ns a sphere".into(), [frame / COUNT as f64]),
        ("the worst of those frames, ns a sphere".into(), [worst_frame / COUNT as f64]),
        ("a query among walls, after over before".into(), [among_walls(&double)]),
        ("pairs of dust among giants, over `PairFinder`".into(), [dust_among_giants()]),
    ];
    table("Upkeep", ["time"], &rows);

    let mut sorted = large.clone();
    sorted.sort_by(|a, b| a.center.x.total_cmp(&b.center.x));
    let inputs = [
        ("1,000", &small[..1000]),
        ("100,000", &small),
        ("1 million", &large),
        ("1 million, sorted", &sorted),
    ];
    let rows = inputs.map(|(name, spheres)| growth(name, spheres));
    table("Growing by `insert`", ["ns a sphere", "/ `Tree::new`"], &rows);

    let collinear = (0..large.len()).map(|i| Sphere::new(Vec3::ONE * i as f32, 1.0)).collect();
    let inputs = [&large, &vec![Sphere::UNIT; large.len()], &sorted, &collinear];
    let [random, others @ ..] =
        race(inputs.map(|input| job(input, |input| tree_of(input.clone()))));
    let rows = [("over random".into(), others.map(|time| time / random))];
    table("Building 1 million", ["identical", "sorted", "collinear"], &rows);
}
