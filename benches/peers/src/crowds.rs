//! `PairFinder` on inputs that are hard for a grid, each against an easy one or a plain scan.

use fastrand::Rng;
use spherule::broad_phase::PairFinder;
use spherule::{Sphere, Vec3};

use crate::pairs::finding;
use crate::shapes::in_cube;
use crate::timing::{Job, job, race, table};

/// Spheres of one radius, at random within `reach` of `center` along each axis.
fn cloud(count: usize, center: Vec3<f32>, reach: f32, radius: f32) -> Vec<Sphere<f32>> {
    let mut rng = Rng::with_seed(count as u64);
    (0..count).map(|_| Sphere::new(center + in_cube(&mut rng).cast() * reach, radius)).collect()
}

/// Specks beside a clump of giants, which has twice as many pairs as there are specks.
fn dust_beside_a_clump(specks: usize) -> Vec<Sphere<f32>> {
    let giants = cloud(2 * specks.isqrt(), Vec3::ZERO, 0.75, 100.0);
    [cloud(specks, Vec3::X * 120.0, 10.0, 0.001), giants].concat()
}

fn lattice(spacing: f32) -> Vec<Sphere<f32>> {
    let place = |n: u32| Vec3::from([n, n / 46, n / 46 / 46].map(|k| (k % 46) as f32));
    (0..46 * 46 * 46).map(|n| Sphere::new(place(n) * spacing, 0.5)).collect()
}

type Lists = [Vec<Sphere<f32>>; 2];

fn between(lists: &Lists) -> Job<'_> {
    let mut finder = PairFinder::new();
    job(lists, move |[a, b]| finder.pairs_between(a, b).map(<[_]>::len))
}

/// Two nested loops that collect the same pairs.
fn scan(lists: &Lists) -> Job<'_> {
    let mut pairs = Vec::new();
    job(lists, move |[a, b]| {
        pairs.clear();
        for (i, a) in a.iter().enumerate() {
            let touching = b.iter().enumerate().filter(|(_, b)| a.intersects_sphere(b));
            pairs.extend(touching.map(|(j, _)| (i, j)));
        }
        pairs.len()
    })
}

pub fn run() {
    let mut rows = Vec::new();
    let mut compare = |name: &str, hard: Job<'_>, easy: Job<'_>| {
        let [hard, easy] = race([hard, easy]);
        rows.push((name.into(), [hard / easy]));
    };
    let [less, more] = [100_000, 1_000_000].map(dust_beside_a_clump);
    compare("dust beside a clump, 1 million over 100,000", finding(&more), finding(&less));
    let [resonant, other] = [4132.0, 1000.0].map(lattice);
    compare("a lattice, spacing 4,132 over 1,000", finding(&resonant), finding(&other));

    let many = cloud(50_000, Vec3::ZERO, 40.0, 0.5);
    for (name, radius) in [("10 small", 0.1), ("10 large", 3.0)] {
        let lists = [cloud(10, Vec3::ZERO, 40.0, radius), many.clone()];
        compare(&format!("{name} against 50,000, over a scan"), between(&lists), scan(&lists));
    }
    let [clumps, spread] = [0.5, 100.0].map(|reach| {
        [cloud(50_000, Vec3::ZERO, reach, 1.0), cloud(50_001, Vec3::X * 3.1, reach, 1.0)]
    });
    compare("between two clumps, over two thin clouds", between(&clumps), between(&spread));
    table("Time", ["ratio"], &rows);
}
