//! Nothing passes between triangles, and level ones give exact answers.

use std::f64::consts::{PI, TAU};

use spherule::{Aabb, Hit, Ray, Shape, Sphere, Triangle, Vec3};

use crate::common::strategies::{Scene, scenes};
use crate::common::*;

in_both_scalars!(
    nothing_leaves_a_closed_mesh,
    nothing_grazes_through_a_sloping_floor,
    level_floors_are_exact,
    known_seams,
);

/// From zero, through the size of rounding errors, up to a fiftieth of the scene.
fn radius<T: Real>(s: &mut Scene) -> T {
    let any = 0.02 * T::EPS.powf(1.3 * s.rng.f64());
    T::of(s.pick(&[0.0, any, any]) * s.size)
}

/// A vertex of the mesh, or a point on one of its edges.
fn on_a_seam<T: Real>(s: &mut Scene, mesh: &[Triangle<T>]) -> Vec3<T> {
    let Triangle { a, b, c } = s.pick(mesh);
    let ((from, to), any) = (s.pick(&[(a, b), (b, c), (c, a)]), s.rng.f64());
    from.lerp(to, T::of(s.pick(&[0.0, 0.5, any, any, any.powi(20)])))
}

fn first_hit<T: Real>(sphere: &Sphere<T>, motion: Vec3<T>, mesh: &[Triangle<T>]) -> Option<Hit<T>> {
    let hits = mesh.iter().filter_map(|triangle| sphere.sweep_triangle(motion, triangle));
    hits.min_by(|a, b| a.t.partial_cmp(&b.t).unwrap())
}

/// A lumpy globe, with collapsed triangles at its poles and perhaps a ring of slivers. The sphere
/// starts at the middle and aims at a seam, so it must hit by the time that it gets there.
fn nothing_leaves_a_closed_mesh<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let (middle, axes) = (s.point::<T>(), s.axes());
        let (sliver, squash) = (T::EPS.powf(s.rng.f64()), s.pick(&[1.0, 1.0, 0.01]));
        let latitudes = [0.0, 0.3, 0.5, 0.5 + s.pick(&[0.1, 0.1 * sliver]), 0.8, 1.0];
        let lumps = [(); 6].map(|()| 1.0 + 0.2 * s.rng.f64());
        let mesh = shapes::sheet([6, 5], |i, j| {
            let (around, down) = (TAU * f64::from(i % 6) / 6.0, PI * latitudes[j as usize]);
            let ring = if j % 5 == 0 { 0.0 } else { down.sin() * lumps[i as usize % 6] };
            let spoke = axes[0] * around.cos() + axes[1] * around.sin();
            (middle.cast() + (spoke * ring + axes[2] * down.cos() * squash) * s.size).cast()
        });
        let sphere = Sphere::new(middle, radius(s));
        let motions =
            [(); 16].map(|()| (on_a_seam(s, &mesh) - middle) * T::of(s.pick(&[4.0, 7.3])));
        (mesh, sphere, motions, s.size * squash)
    });
    check_share(1500, 90, cases, |(mesh, sphere, motions, thickness)| {
        // Far from the origin, rounding the vertices can leave no inside to start in.
        if thickness < 16.0 * T::EPS * magnitude(sphere.center) {
            return Case::Skipped;
        }
        for motion in motions {
            let hit = first_hit(&sphere, motion, &mesh).expect("it got out");
            assert!(hit.t.wide() < 0.3 && (hit.t == T::ZERO || hit.normal.dot(motion) <= T::ZERO));
            let ray = Ray::new(sphere.center, motion);
            assert!(mesh.iter().any(|triangle| triangle.ray_hit(&ray, T::infinity()).is_some()));
        }
        Case::Checked
    });
}

/// At a shallow angle, neighbours disagree most about where the path meets their planes.
fn nothing_grazes_through_a_sloping_floor<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let ([x, y, z], middle) = (s.axes(), s.vector::<f64>());
        let at = |i: u32, j: u32| {
            middle + (x * (f64::from(i) - 4.0) + y * (f64::from(j) - 4.0)) * s.size
        };
        let mesh = shapes::sheet([8, 8], |i, j| at(i, j).cast::<T>());
        let inner = shapes::sheet([2, 2], |i, j| at(i + 3, j + 3).cast::<T>());
        let (target, radius) = (on_a_seam(s, &inner).cast::<f64>(), radius::<T>(s));
        let any = TAU * s.rng.f64();
        let heading = s.pick(&[0.0, PI / 4.0, any]);
        // The ends are clear of the floor by more than the rounding of its vertices.
        let height = 16.0 * T::EPS * (0.01 / T::EPS).powf(s.rng.f64().powi(3));
        let half = (x * heading.cos() + y * heading.sin() - z * height) * 2.0 * s.size;
        (mesh, Sphere::new((target - half + z * radius.wide()).cast(), radius), (half * 2.0).cast())
    });
    check(4000, cases, |(mesh, sphere, motion)| {
        assert!(first_hit(&sphere, motion, &mesh).is_some());
    });
}

fn level_floors_are_exact<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let (jitter, turn) = ([(); 16].map(|()| s.vector::<f64>() * 0.3), s.rng.usize(..3));
        let turned =
            |v: Vec3<f64>| Vec3::new(v[turn], v[(turn + 1) % 3], v[(turn + 2) % 3]).cast::<T>();
        let mut mesh = shapes::sheet([3, 3], |i, j| {
            let corner =
                Vec3::new(f64::from(i), 0.0, f64::from(j)) * s.size + jitter[(4 * i + j) as usize];
            turned(Vec3 { y: s.size, ..corner })
        });
        mesh.iter_mut().filter(|_| s.rng.bool()).for_each(|t| (t.a, t.b) = (t.b, t.a));
        let (up, size) = (turned(Vec3::Y), T::of(s.size));
        let radius = size * T::of(s.pick(&[0.0, 1.0 / 1024.0, 0.25]));
        let start = on_a_seam(s, &mesh[8..10]) + up * (size + radius);
        (mesh, Sphere::new(start, radius), up, size)
    });
    check(3000, cases, |(mesh, sphere, up, size)| {
        let hit = first_hit(&sphere, up * size * T::of(-2.0), &mesh).unwrap();
        assert_eq!(hit.t, T::of(0.5));
        // A neighbour may touch as early by rounding, with its edge. The triangle below is exact.
        let mut hits =
            mesh.iter().filter_map(|triangle| sphere.sweep(up * size * T::of(-2.0), triangle));
        assert!(hits.any(|other| other.t == hit.t && other.normal == up));
        assert!(mesh.iter().all(|triangle| triangle.normal().unwrap().abs() == up));
    });
}

fn known_seams<T: Real>() {
    let [a, b, c, d] =
        [[-1252.625, -3820.875], [6663.625, -5601.5], [3725.25, 2450.75], [-4592.5, 7957.0]]
            .map(|[x, z]| v::<T>(x, 0.0, z));
    let floor = [Triangle::new(a, b, c), Triangle::new(a, c, d)];
    let hit =
        first_hit(&ball(-160.79169, 1.0, -2445.2742, 0.001), v(0.0, -2.0, 0.0), &floor).unwrap();
    assert_near(hit.t, 0.4995, 2.0 * T::EPS);
    assert_eq!(hit.normal, Vec3::Y);

    // A ball that rolls onto a level triangle meets it just as it would a box.
    let (rolling, motion) = (ball::<T>(-1.0, 0.5, 0.0, 0.5), v(2.0, 0.0, 0.0));
    let triangle = Triangle::new(-Vec3::Z, Vec3::Z, motion);
    let on_box = rolling.sweep_aabb(motion, &Aabb::new(v(0.0, -1.0, -1.0), v(2.0, 0.0, 1.0)));
    for hit in [rolling.sweep_triangle(motion, &triangle), on_box] {
        assert_eq!(hit.map(|hit| (hit.t, hit.normal)), Some((T::of(0.5), Vec3::Y)));
    }
}
