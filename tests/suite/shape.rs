//! What every shape has: validity, a box, and the traits that users reach for.

use approx::{assert_relative_eq, assert_relative_ne};
use num_bigint::BigInt;
use spherule::{
    Aabb, AnyShape, Capsule, Contact, Error, HalfSpace, Hit, Obb, Ray, Shape, Sphere, Triangle,
    Vec3,
};

use crate::common::strategies::{scenes, wild};
use crate::common::*;

in_both_scalars!(
    drawn_shapes_are_valid_and_inside_their_boxes,
    broken_shapes_are_not_valid,
    oriented_boxes_are_bounded_exactly,
    boxes_grow_and_merge,
    infinite_boxes_answer_as_long_ones,
    a_shape_of_ones_own_gets_rays,
);

fn drawn_shapes_are_valid_and_inside_their_boxes<T: Real>() {
    check(5000, scenes::<T, _>(|s| s.shape::<T>()), |shape| {
        let bounds = shape.bounds();
        assert!(shape.is_valid() && bounds.is_valid());
        let balls = match shape {
            AnyShape::Capsule(c) => vec![Sphere::new(c.a, c.radius), Sphere::new(c.b, c.radius)],
            AnyShape::Triangle(t) => vec![point(t.a), point(t.b), point(t.c)],
            _ => return,
        };
        for k in 0..3 {
            // How far each ball is inside the two faces, in exact arithmetic.
            let room = |ball: &Sphere<T>| {
                let (n, _) = rational::integers(&[
                    bounds.min[k],
                    ball.center[k],
                    bounds.max[k],
                    ball.radius,
                ]);
                (&n[1] - &n[0]).min(&n[2] - &n[1]) - &n[3]
            };
            assert!(balls.iter().all(|ball| room(ball) >= BigInt::ZERO));
            let top =
                balls.iter().map(|b| b.center[k].wide() + b.radius.wide()).fold(f64::MIN, f64::max);
            assert_near(bounds.max[k], top, 2.0 * T::EPS * top.abs());
        }
    });
}

fn broken_shapes_are_not_valid<T: Real>() {
    let (one, zero, axes) = (Vec3::<T>::ONE, Vec3::ZERO, [Vec3::X, Vec3::Y, Vec3::Z]);
    for bad in [T::nan(), T::infinity(), T::neg_infinity()] {
        let p = Vec3 { y: bad, ..zero };
        let shapes: [AnyShape<T>; 10] = [
            Aabb::new(p, p).into(),
            Capsule::new(zero, p, T::ONE).into(),
            Capsule::new(zero, one, bad).into(),
            Triangle::new(zero, one, p).into(),
            Triangle::new(p, one, zero).into(),
            Obb::new(p, axes, one).into(),
            Obb::new(zero, [Vec3::X, p, Vec3::Z], one).into(),
            Obb::new(zero, axes, p).into(),
            HalfSpace::new(p, T::ONE).into(),
            HalfSpace::new(Vec3::Y, bad).into(),
        ];
        shapes.iter().for_each(|shape| assert!(!shape.is_valid(), "{shape:?}"));
        assert!(!Ray::new(p, one).is_valid() && !Ray::new(one, p).is_valid());
        assert_eq!(Triangle::new(zero, one, p).normal(), None);
    }
    let shapes: [AnyShape<T>; 6] = [
        Aabb::new(Vec3::Z, Vec3::X).into(),
        Capsule::new(zero, one, -T::ONE).into(),
        Obb::new(zero, axes, -Vec3::Z).into(),
        Obb::new(zero, [Vec3::X, v(0.6, 0.8, 0.0), Vec3::Z], one).into(),
        Obb { center: zero, axes: [Vec3::X, v(0.0, 1.001, 0.0), Vec3::Z], half_extents: one }
            .into(),
        HalfSpace { normal: one, offset: T::ZERO }.into(),
    ];
    shapes.iter().for_each(|shape| assert!(!shape.is_valid(), "{shape:?}"));
    assert!(Ray::new(one, zero).is_valid());
}

/// Holds both bounds of the box to every corner, in exact arithmetic.
fn assert_corners_inside<T: Real>(obb: &Obb<T>) {
    let (sphere, aabb) = (Sphere::from_obb(obb), obb.to_aabb());
    if !(sphere.is_valid() && aabb.min.is_finite() && aabb.max.is_finite()) {
        let all = [obb.center, obb.half_extents, obb.axes[0], obb.axes[1], obb.axes[2]];
        return assert!(
            all.iter().any(|&v| !v.is_finite() || magnitude(v) > 2_f64.powi(T::RANGE / 2))
        );
    }
    let last = Vec3::new(T::ONE, sphere.radius, T::ZERO);
    let vectors = [
        obb.axes[0],
        obb.axes[1],
        obb.axes[2],
        obb.half_extents,
        obb.center,
        aabb.min,
        aabb.max,
        last,
    ];
    let (n, _) = rational::integers(vectors.map(Vec3::to_array).as_flattened());
    let (one, radius) = (&n[21], &n[22]);
    for corner in 0..8 {
        let sign = |axis: usize| 1 - 2 * (corner >> axis & 1);
        let offset = |k: usize| (0..3).map(|a| &n[3 * a + k] * &n[9 + a] * sign(a)).sum::<BigInt>();
        assert!((0..3).map(|k| offset(k).pow(2)).sum::<BigInt>() <= (radius * one).pow(2));
        for k in 0..3 {
            assert!(
                (&n[15 + k] * one..=&n[18 + k] * one).contains(&(&n[12 + k] * one + offset(k)))
            );
        }
    }
}

fn oriented_boxes_are_bounded_exactly<T: Real>() {
    let boxes = scenes::<T, _>(|s| {
        Obb::<T>::new(
            s.point(),
            s.axes().map(Vec3::cast),
            Vec3::new(s.length(), s.length(), s.length()),
        )
    });
    check(2000, boxes, |obb| {
        assert_corners_inside(&obb);
        // Some of these boxes are below the working range, where bounds are padded for underflow.
        let underflow = T::min_positive_value().sqrt().wide() / 256.0;
        let diagonal = obb.half_extents.cast::<f64>().length();
        assert_near(Sphere::from_obb(&obb).radius, diagonal, 8.0 * T::EPS * diagonal + underflow);
    });
    check(1000, wild::<T, 15>(), |n| {
        let at = |k: usize| Vec3::new(n[k], n[k + 1], n[k + 2]);
        assert_corners_inside(&Obb::new(at(0), [at(3), at(6), at(9)], at(12)));
    });
}

fn boxes_grow_and_merge<T: Real>() {
    check(
        1000,
        scenes::<T, _>(|s| (s.cloud::<T>(s.count(2..40)), s.length::<T>())),
        |(points, margin)| {
            let all = Aabb::from_points(&points).unwrap();
            let (first, rest) = points.split_at(1);
            assert_eq!(
                Aabb::from_points(first).unwrap().merged(&Aabb::from_points(rest).unwrap()),
                all
            );
            assert!(points.iter().all(|&p| all.contains_point(p.into())));
            let (grown, shrunk) = (all.inflated(margin), all.inflated(-margin));
            assert!(shrunk.is_valid() && all.merged(&shrunk) == all);
            for k in 0..3 {
                assert!(
                    [all.min[k], all.max[k]]
                        .iter()
                        .all(|&face| points.iter().any(|p| p[k] == face))
                );
                let (n, _) = rational::integers(&[
                    grown.min[k],
                    all.min[k],
                    all.max[k],
                    grown.max[k],
                    margin,
                ]);
                assert!(&n[1] - &n[0] >= n[4] && &n[3] - &n[2] >= n[4]);
            }
        },
    );
    let (unit, inverted) =
        (Aabb::<T>::new(Vec3::ZERO, Vec3::ONE), Aabb::new(Vec3::ONE, Vec3::ZERO));
    let failures = [unit.merged(&inverted), inverted.inflated(T::of(9.0)), unit.inflated(T::nan())];
    assert!(!failures.iter().any(Aabb::is_valid));
    assert_eq!(Aabb::<T>::from_points(&[Vec3::ZERO; 0]), Err(Error::Empty));
    let points = [Vec3::ZERO, v::<T>(0.0, f64::INFINITY, 0.0)];
    assert!(matches!(Aabb::from_points(&points), Err(Error::NonFinite { index: 1, .. })));
}

fn infinite_boxes_answer_as_long_ones<T: Real>() {
    let pillar = |end: f64| Aabb::<T>::new(v(-0.25, -end, -0.5), v(0.5, end, end));
    let (endless, long) = (pillar(f64::INFINITY), pillar(1e6));
    assert!(endless.is_valid() && endless.inflated(T::ONE).is_valid());
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let [center, motion] = [(); 2].map(|()| (shapes::in_cube(&mut rng) * 2.0).cast());
        let sphere = Sphere::new(center, T::of(0.3));
        let answers =
            |aabb| (sphere.intersects(aabb), sphere.contact(aabb), sphere.sweep(motion, aabb));
        assert_eq!(answers(&endless), answers(&long));
    }
}

/// Only the required methods, so that the provided ones are tested.
struct Own<T>(AnyShape<T>);

impl<T: Real> Shape<T> for Own<T> {
    fn bounds(&self) -> Aabb<T> {
        self.0.bounds()
    }

    fn is_valid(&self) -> bool {
        self.0.is_valid()
    }

    fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T> {
        sphere.contact(&self.0)
    }

    fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
        sphere.sweep(motion, &self.0)
    }

    fn for_each_part_near(&self, sphere: &Sphere<T>, _: T, visit: &mut dyn FnMut(Contact<T>, T)) {
        visit(self.contact_towards(sphere), T::ZERO);
    }
}

fn a_shape_of_ones_own_gets_rays<T: Real>() {
    for shape in [Sphere::<T>::UNIT.into(), HalfSpace::new(Vec3::Y, T::ONE).into()] {
        let own: &dyn Shape<T> = &Own(shape);
        let t = |y: f64, speed: f64, max_t: f64| {
            own.ray_hit(&Ray::new(v(0.0, y, 0.0), v(0.0, -speed, 0.0)), T::of(max_t))
                .map(|hit| hit.t)
        };
        assert_near(t(9.0, 0.5, f64::INFINITY).unwrap(), 16.0, 64.0 * T::EPS);
        assert_eq!(
            [t(9.0, 0.5, 15.0), t(9.0, 0.0, f64::INFINITY), t(0.5, 0.0, 1.0)],
            [None, None, Some(T::ZERO)]
        );
        assert!(
            ball(0.0, 2.0, 0.0, 1.0).intersects(own) && !ball(0.0, 2.5, 0.0, 1.0).intersects(own)
        );
    }
}

#[test]
fn results_and_mixed_shapes_compare_approximately() {
    let (near, exact) = (0.1 + 0.2, 0.3);
    assert_relative_eq!(
        Contact::new(near, Vec3::X, Vec3::Y),
        Contact::new(exact, Vec3::X, Vec3::Y)
    );
    assert_relative_ne!(Hit::new(near, Vec3::X, Vec3::Y), Hit::new(exact, Vec3::X, Vec3::Z));
    let floor = |offset| AnyShape::from(HalfSpace::new(Vec3::Y, offset));
    assert_relative_eq!(floor(near), floor(exact));
    assert_relative_ne!(floor(exact), Sphere::new(Vec3::Y, exact).into());
    assert_eq!(format!("{:.1}", floor(near)), "HalfSpace3D[Normal=(0.0,1.0,0.0), Offset=0.3]");
}

#[test]
fn vectors_index_and_sum_and_supports_iterate() {
    let mut points = [Vec3::<f32>::X, Vec3::ZERO, -Vec3::X];
    points[1][2] = 0.5;
    assert_eq!([points.iter().sum::<Vec3<f32>>(), points.into_iter().sum()], [Vec3::Z * 0.5; 2]);
    let (_, support) = Sphere::minimum_enclosing_with_support(&points).unwrap();
    assert_eq!(support.as_ref(), [0, 2]);
    assert!(support.into_iter().eq([0, 2]) && (&support).into_iter().eq(&[0, 2]));
}

#[test]
#[cfg(feature = "alloc")]
fn a_set_with_capacity_allocates_no_more() {
    let mut set = spherule::SphereSet::with_capacity(100);
    let fill = || set.extend((0..100).map(|i| ball::<f32>(i.into(), 0.0, 0.0, 1.0)));
    assert_eq!(allocation_counter::measure(fill).count_total, 0);
    assert_eq!(set[99].center.x, 99.0);
}
