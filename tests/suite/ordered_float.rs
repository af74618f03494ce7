//! `OrderedFloat<f32>` as the scalar. It sorts NaN last, so no NaN made inside may be compared.

use std::collections::HashSet;

use ordered_float::OrderedFloat;
use spherule::broad_phase::{PairFinder, PeriodicBox};
use spherule::{
    Aabb, AnyShape, Capsule, DepthRange, FitOptions, Float, Frustum, HalfSpace, Obb, Plane, Ray,
    Shape, Sphere, SphereSet, Tree, Triangle, Vec3,
};

use crate::common::strategies::{Scene, scenes};
use crate::common::*;

type Ordered = OrderedFloat<f32>;

/// The text of each call and of its result.
macro_rules! shown {
    ($($call:expr),+ $(,)?) => { vec![$(format!("{} = {:?}", stringify!($call), $call)),+] };
}

/// What the crate says of a scene that is drawn in `f32`.
fn answers<T: Float + std::fmt::Debug>(s: &mut Scene) -> Vec<String> {
    let sphere = |s: &mut Scene| s.sphere::<f32>().cast::<T>();
    let point = |s: &mut Scene| s.point::<f32>().cast::<T>();
    let (ball, other, a) = (sphere(s), sphere(s), point(s));
    let [b, c] = [(); 2].map(|()| if s.rng.u8(..4) == 0 { a } else { point(s) });
    let motion = if s.rng.u8(..4) == 0 { Vec3::splat(T::zero()) } else { b - ball.center };
    let (ray, aabb) = (Ray::new(other.center, motion), Aabb::new(a.min(b), a.max(b)));
    let obb = Obb::new(a, s.axes().map(|axis| axis.cast::<f32>().cast()), (b - a).abs());
    let (capsule, triangle) = (Capsule::new(a, b, other.radius), Triangle::new(a, b, c));
    let plane = Plane::from_point_normal(a, obb.axes[0]).unwrap();
    let floor = HalfSpace::new(plane.normal(), plane.offset());
    let frustum = Frustum::from_planes(&[plane]).unwrap();
    let matrix = [(); 4].map(|()| [(); 4].map(|()| T::from(s.rng.i8(-1..=1)).unwrap()));
    let count = [4, 12, 40, 700][s.rng.usize(..4)];
    let points: Vec<_> = s.cloud::<f32>(count).iter().map(|&p| Vec3::from(p).cast::<T>()).collect();
    let spheres: Vec<_> = (0..count.min(40)).map(|_| sphere(s)).collect();
    let set: SphereSet<T> = spheres.iter().copied().collect();
    let hits = |query: &dyn Fn(&mut Vec<usize>)| {
        let mut hits = Vec::new();
        query(&mut hits);
        hits
    };
    let cell = PeriodicBox::orthorhombic(Vec3::splat(T::from(s.size).unwrap())).unwrap();
    let oblique = PeriodicBox::from_vectors(&[b - a, c - a]);
    let neighbors = |cell| {
        let (mut found, cutoff) = (Vec::new(), T::from(s.size / 8.0).unwrap());
        let outcome =
            PairFinder::periodic(cell).for_each_neighbor(&[a, b], cutoff, |n| found.push(n));
        outcome.map(|()| found)
    };
    let mixed = Tree::new(vec![
        AnyShape::from(aabb),
        obb.into(),
        capsule.into(),
        triangle.into(),
        floor.into(),
    ])
    .unwrap();
    let mut crowd = Tree::new(spheres.clone()).unwrap();
    crowd.update_all(|_, sphere| sphere.translated(motion)).unwrap();
    shown![
        (mixed.nearest(&ball, T::infinity(), |_| true), mixed.sweep(&ball, motion, |_| true)),
        mixed.slide(&ball, motion, T::zero(), |_| true),
        hits(&|hits| crowd.for_each_pair(|i, j| hits.extend([i, j]))),
        hits(&|hits| crowd.for_each_visible(&frustum, |index| hits.push(index))),
        (ball.ray_span(&ray), ball.closest_point(a), ball.overlap_volume(&other)),
        (ball.merged(&other), Sphere::through(&[a, b, c]), Plane::from_points(a, b, c)),
        (ball.contact_sphere(&other), ball.sweep_sphere(motion, &other)),
        (ball.contact_aabb(&aabb), ball.sweep_aabb(motion, &aabb)),
        (ball.contact_obb(&obb), ball.sweep_obb(motion, &obb)),
        (ball.contact_plane(&plane), ball.sweep_plane(motion, &plane)),
        (ball.contact_capsule(&capsule), ball.sweep_capsule(motion, &capsule)),
        (ball.contact_triangle(&triangle), ball.sweep_triangle(motion, &triangle)),
        (
            ball.contact(&floor),
            ball.sweep(motion, &floor),
            triangle.normal(),
            Sphere::from_obb(&obb)
        ),
        (
            aabb.is_valid(),
            obb.is_valid(),
            aabb.inflated(-ball.radius),
            triangle.ray_hit(&ray, T::infinity())
        ),
        ball.transformed_affine(&matrix.map(|[x, y, z, _]| [x, y, z])),
        Frustum::from_view_projection(&matrix, DepthRange::ZeroToOne),
        (Sphere::<T>::from_points(&points), Sphere::<T>::minimum_enclosing_with_support(&points)),
        Sphere::minimum_enclosing_spheres(&spheres),
        Sphere::<T>::fit_with(&points[..count.min(40)], &FitOptions::new().accept_doubtful()),
        Sphere::fit_with(
            &points[..count.min(9)],
            &FitOptions::new().tolerance(ball.radius).accept_doubtful()
        ),
        Sphere::fit_with(
            &points[..count.min(12)],
            &FitOptions::new().radius(ball.radius).accept_doubtful()
        ),
        (set.cast_ray(&ray), set.any_intersects_sphere(&ball)),
        hits(&|hits| set.containing_point(a, hits)),
        hits(&|hits| set.intersecting_aabb(&aabb, hits)),
        hits(&|hits| set.intersecting_frustum(&frustum, hits)),
        (PairFinder::new().pairs(&spheres), PairFinder::periodic(cell).pairs(&spheres)),
        (oblique.map(|cell| cell.displacement(a, motion)), neighbors(cell)),
    ]
}

#[test]
fn valid_input_gives_the_answers_of_f32() {
    let both = scenes::<f32, _>(|s| (answers::<f32>(&mut s.clone()), answers::<Ordered>(s)));
    check(3000, both, |(plain, ordered)| {
        plain.iter().zip(&ordered).for_each(|(plain, ordered)| assert_eq!(plain, ordered));
    });
}

#[test]
fn spheres_are_keys() {
    let key = |x: f32| Sphere::new(Vec3::splat(x), 1.0).cast::<Ordered>();
    let keys = HashSet::from([key(0.0), key(-0.0), key(2.0), key(2.0)]);
    assert!(keys.len() == 2 && keys.contains(&key(2.0)));
}

#[test]
fn nans_are_still_refused() {
    let points = [[0.0, 1.0, 2.0], [f32::NAN, 0.0, 0.0]].map(|p| p.map(OrderedFloat));
    assert!(Sphere::<Ordered>::minimum_enclosing(&points).is_err());
    assert!(!Sphere::<Ordered>::from_points(&points).is_valid());
}
