//! Vectors, measures, formatting and approximate equality.

use std::f64::consts::PI;

use approx::{
    assert_abs_diff_eq, assert_relative_eq, assert_relative_ne, assert_ulps_eq, assert_ulps_ne,
};
use spherule::{Aabb, Capsule, Error, Frustum, Obb, Plane, Ray, Sphere, Triangle, Vec3};

use crate::common::strategies::wild;
use crate::common::*;

in_both_scalars!(
    vector_arithmetic,
    any_finite_direction_normalises,
    measures,
    validity,
    equality_up_to_rounding
);

fn vector_arithmetic<T: Real>() {
    let (a, b, two) = (v::<T>(1.0, -2.0, 4.0), v(2.0, 4.0, -8.0), T::of(2.0));
    assert_eq!(
        [a + b, a - b, a * b, a / b],
        [v(3.0, 2.0, -4.0), v(-1.0, -6.0, 12.0), v(2.0, -8.0, -32.0), v(0.5, -0.5, -0.5)]
    );
    assert_eq!(
        [a.min(b), a.max(b), (-a).abs(), a.cross(b)],
        [v(1.0, -2.0, -8.0), v(2.0, 4.0, 4.0), v(1.0, 2.0, 4.0), v(0.0, 16.0, 8.0)]
    );
    let mut c = a;
    c *= two;
    c += b;
    c /= two * two;
    assert_eq!((c, a.dot(b)), (Vec3::X, T::of(-38.0)));
    assert_eq!(Vec3::from(<(T, T, T)>::from(a)), a);
}

fn any_finite_direction_normalises<T: Real>() {
    check(3000, wild::<T, 3>(), |n| {
        let direction = Vec3::from(n);
        assert_eq!(
            direction.try_normalize().is_some(),
            direction.is_finite() && direction != Vec3::ZERO
        );
        if let Some(unit) = direction.try_normalize() {
            let scaled = direction.cast::<f64>() / magnitude(direction);
            assert!(unit.cast().distance(scaled / scaled.length()) <= 4.0 * T::EPS);
        }
    });
}

fn measures<T: Real>() {
    for radius in [3.0, 2_f64.powi(T::RANGE), 2_f64.powi(-T::RANGE)] {
        let sphere = ball::<T>(1.0, 2.0, 3.0, radius);
        assert_near(sphere.diameter(), 2.0 * radius, 0.0);
        assert_near(
            sphere.surface_area(),
            4.0 * PI * radius.powi(2),
            32.0 * T::EPS * radius.powi(2),
        );
        assert_near(
            sphere.volume(),
            4.0 / 3.0 * PI * radius.powi(3),
            16.0 * T::EPS * radius.powi(3),
        );
    }
    assert_eq!(Sphere::<T>::UNIT.inflated(T::of(-2.0)), Sphere::default());
    assert_eq!(Sphere::<T>::UNIT.inflated(T::ONE).translated(Vec3::Y), ball(0.0, 1.0, 0.0, 2.0));
    let aabb = Aabb::<T>::from_center_half_extents(Vec3::X, v(1.0, 2.0, 3.0));
    assert_eq!((aabb.center(), aabb.half_extents()), (Vec3::X, v(1.0, 2.0, 3.0)));
}

fn validity<T: Real>() {
    let new = |x, radius| Sphere::<T>::try_new(v(x, 0.0, 0.0), T::of(radius));
    assert_eq!(new(0.0, 1.0), Ok(Sphere::UNIT));
    assert!(matches!(new(0.0, -1.0), Err(Error::NegativeRadius { index: 0, .. })));
    assert!(matches!(new(f64::NAN, 1.0), Err(Error::NonFinite { index: 0, .. })));
    assert_eq!(new(0.0, f64::INFINITY).unwrap_err().to_string(), "element 0 is NaN or infinite");
}

fn equality_up_to_rounding<T: Real>() {
    let close = |dx: f64, dr: f64| {
        ball::<T>(1024.0, 0.0, 0.0, 1.0).approx_eq(&ball(
            1024.0,
            1024.0 * dx * T::EPS,
            0.0,
            1.0 + dr * T::EPS,
        ))
    };
    assert_eq!([close(16.0, 16.0), close(17.0, 0.0), close(0.0, 17.0)], [true, false, false]);
    assert!(!ball::<T>(0.0, 0.0, 0.0, f64::INFINITY).approx_eq(&Sphere::UNIT));
}

#[test]
fn approx_traits_compare_every_field() {
    let (a, b) = (Vec3::splat(0.1 + 0.2), Vec3::splat(0.3));
    assert_relative_eq!(Sphere::new(a, 1.0), Sphere::new(b, 1.0));
    assert_relative_ne!(Sphere::new(a, 1.0), Sphere::new(b, 1.1));
    assert_ulps_eq!(Aabb::new(a, b), Aabb::new(b, a));
    assert_ulps_ne!(Aabb::new(a, b), Aabb::new(b, a + Vec3::Z));
    assert_abs_diff_eq!(Ray::new(a, b), Ray::new(b, 1.01 * a), epsilon = 0.01);
    assert_relative_ne!(Capsule::new(a, b, 1.0), Capsule::new(b, a, 2.0));
    assert_relative_eq!(Triangle::new(a, b, a), Triangle::new(b, a, b));
    assert_relative_ne!(Obb::new(a, [a, a, a], a), Obb::new(b, [b, b, -b], b));
    let [p, q] = [a, b].map(|point| Plane::from_point_normal(point, Vec3::X).unwrap());
    assert_relative_eq!(Frustum::from_planes(&[p]).unwrap(), Frustum::from_planes(&[q]).unwrap());
}

#[test]
fn a_precision_applies_to_each_number() {
    assert_eq!(
        format!("{:.1}", ball::<f32>(1.0, 2.0, 3.0, 4.0)),
        "Sphere3D[Center=(1.0,2.0,3.0), Radius=4.0]"
    );
    assert_eq!(Sphere::<f64>::UNIT.to_aabb().to_string(), "Aabb3D[Min=(-1,-1,-1), Max=(1,1,1)]");
}
