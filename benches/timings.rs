//! Absolute times, to follow from change to change. The package `peers` gives the ratios to other libraries.
//!
//! `cargo bench` runs them all, and `cargo bench -- tree` those with that name.

#[path = "../examples/support/mod.rs"]
mod support;

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use fastrand::Rng;
use spherule::broad_phase::{PairFinder, PeriodicBox};
use spherule::{FitOptions, Float, Ray, Sphere, SphereFitter, Tree, Triangle, Vec3};
use support::{level, shapes};

fn main() {
    divan::Divan::default().sample_count(30).config_with_args().main();
}

/// Times `query` on every item.
fn each<I: Sync, R>(bencher: Bencher<'_, '_>, items: &[I], query: impl Sync + Fn(&I) -> R) {
    bencher.counter(ItemsCount::new(items.len())).bench(|| {
        black_box(items).iter().for_each(|item| _ = black_box(query(item)));
    });
}

/// Spheres of similar sizes, each of which touches two or three others.
fn crowd<T: Float>(count: usize) -> Vec<Sphere<T>> {
    let (mut rng, half) = (Rng::with_seed(1), (count as f64).cbrt());
    let mut draw = || Sphere::new(shapes::in_cube(&mut rng) * half, 0.7 + 0.3 * rng.f64());
    (0..count).map(|_| draw().cast()).collect()
}

/// A hall of 140,000 triangles, and rays from eye height in it.
fn hall() -> (Vec<Triangle<f32>>, Vec<Ray<f32>>) {
    let (prop, mut rng) = (level::unit_sized(&level::ring([72, 40])), Rng::with_seed(2));
    let rays = (0..2000).map(|_| level::sight(&mut rng)).collect();
    (level::hall(&prop, level::Beams::AlongAxes, 1), rays)
}

mod queries {
    use super::*;

    const PROBE: Sphere<f32> = Sphere::new(Vec3::new(1.0, -2.0, 0.5), 5.0);
    const RAY: Ray<f32> = Ray::new(Vec3::new(-20.0, -3.0, -5.0), Vec3::new(36.0, 12.0, 18.0));

    #[divan::bench]
    fn intersects_sphere(bencher: Bencher<'_, '_>) {
        let probe = black_box(PROBE);
        each(bencher, &crowd(4096), |sphere| probe.intersects_sphere(sphere));
    }

    #[divan::bench]
    fn intersects_aabb(bencher: Bencher<'_, '_>) {
        let (probe, boxes) = (black_box(PROBE), crowd(4096).iter().map(Sphere::to_aabb).collect());
        each(bencher, &boxes as &Vec<_>, |aabb| probe.intersects_aabb(aabb));
    }

    #[divan::bench]
    fn cast_ray(bencher: Bencher<'_, '_>) {
        let ray = black_box(RAY);
        each(bencher, &crowd(4096), |sphere| sphere.cast_ray(&ray));
    }

    #[divan::bench]
    fn contact_triangle(bencher: Bencher<'_, '_>) {
        let (probe, faces) = (black_box(PROBE), level::mapped(&level::ring([64, 32]), |p| p * 4.0));
        each(bencher, &faces, |face| probe.contact_triangle(face));
    }

    #[divan::bench]
    fn sweep_triangle(bencher: Bencher<'_, '_>) {
        let (ray, faces) = (black_box(RAY), level::mapped(&level::ring([64, 32]), |p| p * 4.0));
        each(bencher, &faces, |face| Sphere::new(ray.origin, 3.0).sweep(ray.direction, face));
    }
}

mod bounds {
    use super::*;

    #[divan::bench(types = [f32, f64])]
    fn minimum_enclosing<T: Float + Sync>(bencher: Bencher<'_, '_>) {
        let points = shapes::cast::<T>(&shapes::shell([300, 64]));
        bencher.bench(|| Sphere::<T>::minimum_enclosing(black_box(&points)));
    }

    #[divan::bench(types = [f32, f64])]
    fn from_points<T: Float + Sync>(bencher: Bencher<'_, '_>) {
        let points = shapes::cast::<T>(&shapes::shell([300, 64]));
        bencher.bench(|| Sphere::<T>::from_points(black_box(&points)));
    }
}

mod tree {
    use super::*;

    fn in_hall<R>(
        bencher: Bencher<'_, '_>,
        query: impl Sync + Fn(&Tree<f32, Triangle<f32>>, &Ray<f32>) -> R,
    ) {
        let (faces, rays) = hall();
        let tree = Tree::new(faces).expect("finite faces");
        each(bencher, &rays, |ray| query(&tree, ray));
    }

    #[divan::bench]
    fn new(bencher: Bencher<'_, '_>) {
        let spheres = crowd::<f32>(100_000);
        bencher.with_inputs(|| spheres.clone()).bench_values(Tree::new);
    }

    #[divan::bench]
    fn cast_ray(bencher: Bencher<'_, '_>) {
        in_hall(bencher, |tree, ray| tree.cast_ray(ray, f32::INFINITY, |_| true));
    }

    #[divan::bench]
    fn sweep(bencher: Bencher<'_, '_>) {
        in_hall(bencher, |tree, ray| {
            tree.sweep(&Sphere::new(ray.origin, 0.5), ray.direction, |_| true)
        });
    }

    #[divan::bench]
    fn nearest(bencher: Bencher<'_, '_>) {
        in_hall(bencher, |tree, ray| {
            tree.nearest(&Sphere::new(ray.origin, 0.0), f32::INFINITY, |_| true)
        });
    }

    #[divan::bench]
    fn slide(bencher: Bencher<'_, '_>) {
        in_hall(bencher, |tree, ray| {
            tree.slide(&Sphere::new(ray.origin, 1.0), ray.direction - Vec3::Y * 0.5, 0.01, |_| true)
        });
    }

    /// A floor, and two walls that are `width` apart.
    fn corridor(width: f64) -> Tree<f32, spherule::Mesh<f32>> {
        let wall = |z: f64| level::block([0.0, 1.5, z * (width / 2.0 + 0.1)], [9.0, 1.5, 0.1]);
        let mesh = |faces: Vec<_>| {
            let (vertices, faces) = level::unwelded::<f32>(&level::mapped(&faces, |vertex| vertex));
            spherule::Mesh::surface(&vertices, &faces).expect("valid faces")
        };
        let parts = [level::block([0.0, -0.5, 0.0], [9.0, 0.5, 9.0]), wall(1.0), wall(-1.0)];
        Tree::new(parts.map(mesh).into()).expect("valid meshes")
    }

    /// The body is free, rubs on a wall, or is crushed.
    #[divan::bench(args = [5.0, 0.61, 0.4])]
    fn walk_in_a_corridor_of_width(bencher: Bencher<'_, '_>, width: f64) {
        let (tree, person) = (corridor(width), spherule::Character::new(0.3, 1.8));
        let motion = Vec3::new(0.04, -0.003, 0.03);
        bencher.bench(|| person.walk(&tree, black_box(Vec3::Z * 0.001), motion, |_| true));
    }

    #[divan::bench(args = [5.0, 0.61, 0.4])]
    fn slide_in_a_corridor_of_width(bencher: Bencher<'_, '_>, width: f64) {
        let (tree, ball) = (corridor(width), Sphere::new(Vec3::Y * 0.303, 0.3));
        let motion = Vec3::new(0.04, -0.003, 0.03);
        bencher.bench(|| tree.slide(black_box(&ball), motion, 0.003, |_| true));
    }

    #[divan::bench]
    fn for_each_pair(bencher: Bencher<'_, '_>) {
        let tree = Tree::new(crowd::<f32>(100_000)).expect("valid spheres");
        bencher.bench(|| tree.for_each_pair(|i, j| _ = black_box((i, j))));
    }

    /// One sphere in ten moves a little, there and back.
    #[divan::bench]
    fn set(bencher: Bencher<'_, '_>) {
        let mut tree = Tree::new(crowd::<f32>(100_000)).expect("valid spheres");
        let mut step = Vec3::splat(0.05);
        bencher.counter(ItemsCount::new(10_000_u32)).bench_local(|| {
            step = -step;
            (0..100_000)
                .step_by(10)
                .try_for_each(|k| tree.set(k, tree[k].translated(step)).map(drop))
        });
    }
}

mod mesh {
    use spherule::Mesh;

    use super::*;

    fn in_hall<R>(bencher: Bencher<'_, '_>, query: impl Sync + Fn(&Mesh<f32>, &Ray<f32>) -> R) {
        let (triangles, rays) = hall();
        let (vertices, faces) = level::unwelded(&triangles);
        let mesh = Mesh::surface(&vertices, &faces).expect("finite faces");
        each(bencher, &rays, |ray| query(&mesh, ray));
    }

    #[divan::bench]
    fn solid(bencher: Bencher<'_, '_>) {
        let (vertices, faces) = level::unwelded(&level::ring([144, 80]));
        bencher.bench(|| Mesh::<f64>::solid(black_box(&vertices), &faces));
    }

    #[divan::bench]
    fn cast(bencher: Bencher<'_, '_>) {
        in_hall(bencher, |mesh, ray| ray.cast(mesh, f32::INFINITY));
    }

    #[divan::bench]
    fn sweep(bencher: Bencher<'_, '_>) {
        in_hall(bencher, |mesh, ray| Sphere::new(ray.origin, 0.5).sweep(ray.direction, mesh));
    }

    #[divan::bench]
    fn signed_distance(bencher: Bencher<'_, '_>) {
        in_hall(bencher, |mesh, ray| mesh.signed_distance(ray.origin));
    }
}

mod pairs {
    use super::*;

    #[divan::bench]
    fn pairs(bencher: Bencher<'_, '_>) {
        let (spheres, mut finder) = (crowd::<f32>(100_000), PairFinder::new());
        bencher.bench_local(|| finder.pairs(black_box(&spheres)).map(<[_]>::len));
    }

    /// The points are as dense as water's atoms, in a tilted cell.
    #[divan::bench]
    fn for_each_neighbor(bencher: Bencher<'_, '_>) {
        let points = shapes::cloud(20_000, |rng| shapes::in_cube(rng) * 29.0);
        let vectors = [Vec3::X, Vec3::new(0.3, 1.0, 0.0), Vec3::Z].map(|vector| vector * 58.0);
        let mut finder = PairFinder::periodic(PeriodicBox::from_vectors(&vectors).expect("a cell"));
        bencher.bench_local(|| finder.for_each_neighbor(&points, 5.0, |pair| _ = black_box(pair)));
    }

    #[divan::bench]
    fn measure_union(bencher: Bencher<'_, '_>) {
        let spheres: Vec<_> = crowd::<f64>(5000).iter().map(|s| s.inflated(0.8)).collect();
        let mut finder = PairFinder::new();
        bencher.bench_local(|| finder.measure_union(black_box(&spheres)).map(<[_]>::len));
    }
}

mod fits {
    use super::*;

    fn samples() -> Vec<[f64; 3]> {
        shapes::cloud(5000, |rng| shapes::on_sphere(rng) + shapes::noise(rng) * 0.01)
    }

    #[divan::bench]
    fn fit(bencher: Bencher<'_, '_>) {
        let points = samples();
        bencher.bench(|| Sphere::<f64>::fit(black_box(&points)));
    }

    #[divan::bench]
    fn fit_with_outliers(bencher: Bencher<'_, '_>) {
        let points = shapes::scan(&mut Rng::with_seed(3), &Sphere::UNIT, 5000);
        let options = FitOptions::new().tolerance(0.02).radius_between(0.5, 2.0);
        bencher.bench(|| Sphere::<f64>::fit_with(black_box(&points), &options));
    }

    #[divan::bench]
    fn push(bencher: Bencher<'_, '_>) {
        let (points, mut fitter) = (samples(), SphereFitter::<f64>::new());
        bencher.bench_local(|| points.iter().try_for_each(|&point| fitter.push(point.into())));
    }
}
