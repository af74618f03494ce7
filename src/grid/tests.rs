//! The grid's speed claims, held by counts of work and not by time.

extern crate std;

use alloc::vec::Vec;
use core::cell::Cell;

use crate::broad_phase::{PairFinder, PeriodicBox};
use crate::{Sphere, Vec3};

std::thread_local! {
    static TESTS: Cell<usize> = const { Cell::new(0) };
}

/// The search calls this for each block of spheres that it tests, and for each bound in a dense
/// cluster.
pub(super) fn count_test() {
    TESTS.set(TESTS.get() + 1);
}

fn tests_in(search: impl FnOnce()) -> usize {
    TESTS.set(0);
    search();
    TESTS.get()
}

/// The half stencil alone takes five.
fn tests_a_sphere(mut finder: PairFinder<f32>, spheres: &[Sphere<f32>]) -> usize {
    tests_in(|| finder.for_each_pair(spheres, |_, _| {}).unwrap()) / spheres.len()
}

/// Spheres of one radius, at random in a cube.
fn cloud(count: usize, center: Vec3<f32>, side: f32, radius: f32) -> Vec<Sphere<f32>> {
    let mut rng = fastrand::Rng::with_seed(count as u64);
    let mut draw = || center + Vec3::from([(); 3].map(|()| rng.f32() - 0.5)) * side;
    (0..count).map(|_| Sphere::new(draw(), radius)).collect()
}

/// A cubic lattice of spheres, with `side` of them along each edge.
fn lattice(side: u32, corner: Vec3<f32>, spacing: f32, radius: f32) -> Vec<Sphere<f32>> {
    let site = |n: u32| Vec3::new(n, n / side, n / side / side).map(|k| (k % side) as f32);
    (0..side.pow(3)).map(|n| Sphere::new(corner + site(n) * spacing, radius)).collect()
}

/// Small spheres, spread thinly through a cube of side 20.
fn small_spheres() -> Vec<Sphere<f32>> {
    cloud(8000, Vec3::splat(10.0), 20.0, 0.1)
}

#[test]
fn a_giant_gets_a_level_of_its_own() {
    let mut spheres = small_spheres();
    spheres[0].radius = 10.0;
    assert!((5..8).contains(&tests_a_sphere(PairFinder::new(), &spheres)));
}

#[test]
fn a_long_periodic_axis_does_not_widen_the_cells() {
    for lean in [0.0, 7.0] {
        let vectors = [Vec3::X * 20.0, Vec3::new(lean, 20.0, 0.0), Vec3::Z * 1e9];
        let mut finder = PairFinder::periodic(PeriodicBox::from_vectors(&vectors).unwrap());
        let centers: Vec<_> = small_spheres().iter().map(|sphere| sphere.center).collect();
        let tests = tests_in(|| finder.for_each_neighbor(&centers, 0.2, |_| {}).unwrap());
        // A search for neighbours skips the empty rows of the half stencil.
        assert!((1..5 * centers.len()).contains(&tests), "{tests}");
        assert!((5..8).contains(&tests_a_sphere(finder, &small_spheres())));
    }
}

/// The pairs are all within the dense cluster, and there are twice as many as there are small
/// spheres. The second position for the small spheres is inside the dense cluster's bounding box.
#[test]
fn small_spheres_beside_a_cluster_take_linear_work() {
    for corner in [Vec3::X * 110.0, Vec3::splat(65.0)] {
        let [small, large] = [22, 47].map(|side| {
            let mut spheres = lattice(side, corner, 20.0 / side as f32, 0.01);
            spheres.extend(cloud(2 * spheres.len().isqrt(), Vec3::ZERO, 1.5, 100.0));
            tests_a_sphere(PairFinder::new(), &spheres)
        });
        assert!(large <= small + 1 && large < 20, "{small}, {large}");
    }
}

#[test]
fn no_spacing_of_a_lattice_resonates() {
    let tests =
        |side, spacing| tests_a_sphere(PairFinder::new(), &lattice(side, Vec3::ZERO, spacing, 0.5));
    assert_eq!([tests(46, 1000.0), tests(46, 4132.0)], [5, 5]);
    let worst = (1..400_u16).map(|n| tests(12, f32::from(n * 13))).max();
    assert!(worst < Some(8), "{worst:?}");
}

/// Each list has 32 million pairs of its own.
#[test]
fn pairs_within_a_list_cost_nothing_between_two() {
    let (a, b) = (cloud(8000, Vec3::ZERO, 1.0, 1.0), cloud(8001, Vec3::X * 3.01, 1.0, 1.0));
    for (a, b) in [(&a, &b), (&b, &a)] {
        let tests = tests_in(|| assert_eq!(PairFinder::new().pairs_between(a, b).unwrap(), []));
        assert!(tests < 40 * a.len(), "{}", tests / a.len());
    }
}

/// Ten spheres fill two blocks.
#[test]
fn a_few_against_many_take_one_scan() {
    let many = small_spheres();
    for radius in [0.01, 3.0] {
        let few = cloud(10, Vec3::splat(10.0), 20.0, radius);
        for (a, b) in [(&few, &many), (&many, &few)] {
            let mut finder = PairFinder::new();
            assert_eq!(tests_in(|| _ = finder.pairs_between(a, b)), 2 * many.len());
        }
    }
}

/// The plain predicate finds all these points touching, so cells must not be as small as their
/// radii.
#[test]
fn distances_that_underflow_still_pair() {
    let point = |n: u8| Sphere::new(Vec3::splat(1e-30 * f32::from(n)), 0.0);
    assert!(point(0).intersects_sphere(&point(49)));
    let points: Vec<_> = (0..50).map(point).collect();
    assert_eq!(PairFinder::new().pairs(&points).unwrap().len(), 50 * 49 / 2);
}
