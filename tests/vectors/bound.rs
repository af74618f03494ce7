//! Spheres around point sets: enclosure, tightness and refusals.

use spherule::{Error, Sphere, Vec3};

use crate::common::strategies::{scenes, wild};
use crate::common::*;

in_both_scalars!(
    small_sets_match_exhaustive_search,
    long_sets_match_the_exact_minimum,
    degenerate_sets_always_converge,
    ritter_follows_its_definition,
    one_repeated_point_has_radius_zero,
    any_bits_are_enclosed_or_refused,
    the_first_bad_point_is_named,
    known_hard_sets,
    nothing_is_allocated,
);

fn assert_bounds<T: Real>(points: &[[T; 3]]) {
    let minimum = Sphere::minimum_enclosing(points).unwrap();
    assert_eq!(Sphere::minimum_enclosing_by(points.len(), |index| points[index]), Ok(minimum));
    let ritter = Sphere::from_points(points);
    assert_eq!(Sphere::try_from_points(points), Ok(ritter));
    for &p in points {
        assert_encloses(&minimum, &point(p));
        assert_encloses(&ritter, &point(p));
    }
    assert_tight(&minimum, rational::minimum_radius(points));
}

fn clouds<T: Real>(
    counts: std::ops::Range<usize>,
) -> impl proptest::strategy::Strategy<Value = Vec<[T; 3]>> {
    scenes::<T, _>(move |s| {
        let count = s.count(counts.clone());
        s.cloud(count)
    })
}

fn small_sets_match_exhaustive_search<T: Real>() {
    check(1000, clouds::<T>(1..9), |points| assert_bounds(&points));
}

fn long_sets_match_the_exact_minimum<T: Real>() {
    check(300, clouds::<T>(9..150), |points| assert_bounds(&points));
    check(40, clouds::<T>(500..3000), |points| assert_bounds(&points));
    check(3, clouds::<T>(8000..20_000), |points| assert_bounds(&points));
}

/// Many more cases than rationals can afford. The order of the points must not matter.
fn degenerate_sets_always_converge<T: Real>() {
    check(10_000, clouds::<T>(3..100), |mut points| {
        let forwards = Sphere::minimum_enclosing(&points).unwrap();
        points.reverse();
        let backwards = Sphere::minimum_enclosing(&points).unwrap();
        assert_tight(&forwards, backwards.radius.wide());
        assert_tight(&backwards, forwards.radius.wide());
    });
}

fn ritter_follows_its_definition<T: Real>() {
    check(100, 2..700_usize, |count| {
        let points = shapes::cast::<T>(&shapes::cloud(count, shapes::in_cube));
        let wide = || points.iter().map(|&p| Vec3::from(p).cast::<f64>());
        let far = |from: Vec3<f64>| {
            wide().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap()
        };
        let a = far(wide().next().unwrap());
        let (mut center, mut radius) = (a.lerp(far(a), 0.5), a.distance(far(a)) / 2.0);
        for p in wide() {
            let half_gap = (center.distance(p) - radius).max(0.0) / 2.0;
            (center, radius) = (center.lerp(p, half_gap / center.distance(p)), radius + half_gap);
        }
        assert_near(Sphere::from_points(&points).radius, radius, 200.0 * T::EPS);
    });
}

fn one_repeated_point_has_radius_zero<T: Real>() {
    check(200, (wild::<T, 3>(), 1..1500_usize), |(p, count)| {
        let expected = Vec3::from(p).is_finite().then(|| point(p));
        assert_eq!(Sphere::minimum_enclosing(&vec![p; count]).ok(), expected);
        assert_eq!(Sphere::try_from_points(&vec![p; count]).ok(), expected);
    });
}

fn any_bits_are_enclosed_or_refused<T: Real>() {
    check(5000, (wild::<T, 60>(), 1..=20_usize), |(numbers, count)| {
        let points = &numbers.as_chunks::<3>().0[..count];
        let bad = points.iter().position(|&p| !Vec3::from(p).is_finite());
        assert_eq!(Sphere::from_points(points).is_valid(), Sphere::try_from_points(points).is_ok());
        for result in [Sphere::minimum_enclosing(points), Sphere::try_from_points(points)] {
            match (result, bad) {
                (Err(Error::NonFinite { index, .. }), Some(bad)) => assert_eq!(index, bad),
                (Err(Error::OutOfRange), None) => {
                    assert!(points.iter().any(|&p| magnitude(p.into()) > 2_f64.powi(T::RANGE)))
                }
                (Ok(sphere), None) => {
                    assert!(points.iter().all(|&p| rational::contains(&sphere, &point(p))))
                }
                other => panic!("{other:?}"),
            }
        }
    });
}

fn the_first_bad_point_is_named<T: Real>() {
    check(300, (1..3000_usize, 0.0..1.0, 0..9_usize), |(count, place, kind)| {
        let mut points = shapes::cast::<T>(&shapes::cloud(count, shapes::in_cube));
        let bad = (place * count as f64) as usize;
        points[bad][kind % 3] = [T::nan(), -T::nan(), T::neg_infinity()][kind / 3];
        let by_index = Sphere::minimum_enclosing_by(count, |index| points[index]);
        for result in
            [Sphere::minimum_enclosing(&points), by_index, Sphere::try_from_points(&points)]
        {
            assert!(matches!(result, Err(Error::NonFinite { index, .. }) if index == bad));
        }
        assert!(!Sphere::from_points(&points).is_valid());
    });
    let none: [[T; 3]; 0] = [];
    assert_eq!(Sphere::minimum_enclosing(&none), Err(Error::Empty));
    assert_eq!(Sphere::minimum_enclosing_by(0, |index| none[index]), Err(Error::Empty));
    assert_eq!(Sphere::try_from_points(&none), Err(Error::Empty));
    assert_eq!(Sphere::from_points(&none), Sphere::EMPTY);
}

fn known_hard_sets<T: Real>() {
    let flat = vec![[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0]];
    let side = 2.450_000_047_683_716;
    let nearly_cocircular = vec![
        [-side, 5.488_929_755_159_688e-9, -side],
        [-side, -2.318_980_030_224_793e-8, 2.450_010_061_264_038],
        [side, -2.671_339_949_245_066_2e-8, side],
        [side, 2.192_339_820_794_586_6e-8, -2.449_990_034_103_393_6],
    ];
    for (points, radius) in [
        (flat, 1.0),
        (nearly_cocircular, 3.464_823_295_256_275_5),
        (shapes::torus(0.5, 0.125, [40, 32]), 0.625),
    ] {
        let points = shapes::cast::<T>(&points);
        assert_bounds(&points);
        let sphere = Sphere::minimum_enclosing(&points).unwrap();
        assert_near(sphere.radius, radius, 16.0 * T::EPS * radius);
        assert!(magnitude(sphere.center) < 1e-3);
    }
}

fn nothing_is_allocated<T: Real>() {
    let points = shapes::cast::<T>(&shapes::cloud(100_000, shapes::on_sphere));
    let usage = allocation_counter::measure(|| {
        assert!(
            Sphere::minimum_enclosing(&points).is_ok() && Sphere::from_points(&points).is_valid()
        );
    });
    assert_eq!(usage.count_total, 0);
}
