//! Bounds made from other bounds: merging, growing and converting.

use spherule::{Aabb, Sphere, Vec3};

use crate::common::strategies::{scenes, sphere_of, wild};
use crate::common::*;

in_both_scalars!(
    merged_encloses_tightly_and_settles,
    encapsulate_keeps_everything,
    any_bits_are_enclosed_or_invalid,
    boxes_round_outwards,
    known_merges,
);

fn merged_encloses_tightly_and_settles<T: Real>() {
    let pairs = scenes::<T, _>(|s| {
        let (a, mut b) = (s.sphere::<T>(), s.sphere::<T>());
        if s.rng.bool() {
            b.center = s.at_distance(a.center, a.radius - b.radius);
        }
        (a, b)
    });
    check(5000, pairs, |(a, b)| {
        let both = a.merged(&b);
        for part in [a, b, both] {
            assert_encloses(&both, &part);
            assert_eq!((both.merged(&part), part.merged(&both)), (both, both));
        }
        let (r, s) = (a.radius.wide(), b.radius.wide());
        assert_tight(
            &both,
            r.max(s).max((a.center.cast::<f64>().distance(b.center.cast()) + r + s) / 2.0),
        );
    });
}

fn encapsulate_keeps_everything<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let old = s.sphere::<T>();
        let p = if s.rng.bool() { s.point() } else { s.at_distance(old.center, old.radius) };
        (old, p, [(); 4].map(|()| s.at_distance(old.center, old.radius)))
    });
    check(5000, cases, |(old, p, rim)| {
        let mut new = old;
        new.encapsulate(p);
        if old.contains_point(p) {
            return assert_eq!(new, old);
        }
        assert_encloses(&new, &old);
        assert_encloses(&new, &point(p));
        assert_tight(&new, (old.radius.wide() + old.center.cast::<f64>().distance(p.cast())) / 2.0);
        // The old surface is nearest the new one on the side away from the point.
        let behind = old.center - old.normal_at(p) * old.radius;
        for q in rim.into_iter().chain([behind]) {
            assert!(new.contains_point(q) || !old.contains_point(q));
        }
    });
}

fn corners<T: Real>(b: &Aabb<T>) -> [Vec3<T>; 8] {
    std::array::from_fn(|n| {
        let pick = |bit: usize| if n >> bit & 1 == 0 { b.min } else { b.max };
        Vec3::new(pick(0).x, pick(1).y, pick(2).z)
    })
}

fn any_bits_are_enclosed_or_invalid<T: Real>() {
    check(10_000, wild::<T, 8>(), |n| {
        let (a, b) = (sphere_of(&n), sphere_of(&n[4..]));
        let both = a.merged(&b);
        assert!(!both.is_valid() || rational::contains(&both, &a) && rational::contains(&both, &b));

        let mut grown = a;
        grown.encapsulate(b.center);
        assert!(!grown.is_valid() || b.center.is_finite());
        if grown.is_valid() && grown != a {
            assert!(rational::contains(&grown, &a) && rational::contains(&grown, &point(b.center)));
        }

        let aabb = Aabb::new(a.center.min(b.center), a.center.max(b.center));
        let around = Sphere::from_aabb(&aabb);
        assert!(
            !around.is_valid()
                || corners(&aabb).iter().all(|&c| rational::contains(&around, &point(c)))
        );

        let wide = Sphere::new(a.center.cast::<f64>(), a.radius.wide());
        let narrow = a.cast::<f32>();
        assert_eq!(a.cast::<f64>().is_valid().then(|| a.cast()), a.is_valid().then_some(wide));
        if narrow.is_valid() {
            assert!(rational::contains(&narrow.cast(), &wide));
            assert!(
                f64::from(narrow.radius)
                    <= wide.radius
                        + 2.0 * f32::EPS * (wide.radius + magnitude(wide.center))
                        + 1e-37
            );
        } else {
            assert!(!a.is_valid() || magnitude(wide.center).max(wide.radius) > 3e38);
        }
    });
}

fn boxes_round_outwards<T: Real>() {
    check(3000, scenes::<T, _>(|s| (s.sphere::<T>(), s.point::<T>())), |(sphere, p)| {
        let aabb = sphere.to_aabb();
        for k in 0..3 {
            let [min, max, c] = [aabb.min, aabb.max, sphere.center].map(|v| v.to_array()[k]);
            for (side, r) in [(max, sphere.radius), (min, -sphere.radius)] {
                let (n, _) = rational::integers(&[side, c, r, c + r]);
                let sum = &n[1] + &n[2];
                assert!(if r > T::ZERO { n[0] >= sum } else { n[0] <= sum });
                assert!(n[3] != sum || n[0] == sum, "a representable side must be exact");
                assert!((side - (c + r)).abs() <= side.abs() * T::epsilon());
            }
        }
        let aabb = Aabb::new(p.min(sphere.center), p.max(sphere.center));
        let around = Sphere::from_aabb(&aabb);
        assert!(around.contains_aabb(&aabb));
        corners(&aabb).into_iter().for_each(|c| assert_encloses(&around, &point(c)));
        assert_tight(&around, p.cast::<f64>().distance(sphere.center.cast()) / 2.0);
    });
}

fn known_merges<T: Real>() {
    let (a, b) =
        (ball::<T>(3.75, 2.651_650_4, 0.0, 0.5_f64.sqrt()), ball(0.0, 0.0, 0.0, 1.25_f64.sqrt()));
    assert_near(a.merged(&b).radius, 3.208_967_01, 1e-8 + 50.0 * T::EPS);
    assert_encloses(&a.merged(&b), &a);
    assert_encloses(&a.merged(&b), &b);

    let large = ball::<T>(0.0, 0.0, 0.0, 10.0);
    assert_eq!((large.merged(&Sphere::UNIT), Sphere::UNIT.merged(&large)), (large, large));
    assert!(a.merged(&Sphere::EMPTY).contains_point(Vec3::ZERO));
}
