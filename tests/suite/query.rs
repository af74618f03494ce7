//! Predicates, distances and rays against one sphere.

use spherule::{Aabb, Ray, Sphere, Vec3, exact};

use crate::common::strategies::{Scene, scenes, sphere_of, wild};
use crate::common::*;

in_both_scalars!(
    exact_predicates_are_always_right,
    plain_predicates_are_right_outside_a_thin_band,
    point_queries_agree,
    rays_enter_and_leave_on_the_surface,
    a_nan_is_never_dropped,
    known_overlaps,
    known_rays,
);

/// Two spheres that often just touch, from outside or from inside, and a box at the second's centre.
fn near_ties<T: Real>(s: &mut Scene) -> (Sphere<T>, Sphere<T>, Aabb<T>) {
    let (a, mut b) = (s.sphere::<T>(), s.sphere::<T>());
    if let Some(&distance) =
        [a.radius + b.radius, a.radius - b.radius, a.radius].get(s.rng.usize(..4))
    {
        b.center = s.at_distance(a.center, distance);
    }
    let corner = s.point();
    (a, b, Aabb::new(corner.min(b.center), corner.max(b.center)))
}

fn clamped<T: Real>(p: Vec3<T>, b: &Aabb<T>) -> Sphere<T> {
    point((p.x.clamp(b.min.x, b.max.x), p.y.clamp(b.min.y, b.max.y), p.z.clamp(b.min.z, b.max.z)))
}

/// Containing a point, containing a sphere, touching a sphere and touching a box, in rationals.
fn truth<T: Real>(a: &Sphere<T>, b: &Sphere<T>, aabb: &Aabb<T>) -> [bool; 4] {
    [
        rational::contains(a, &point(b.center)),
        rational::contains(a, b),
        rational::touches(a, b),
        rational::contains(a, &clamped(a.center, aabb)),
    ]
}

fn exact_predicates_are_always_right<T: Real>() {
    let property = |(a, b, aabb): (Sphere<T>, Sphere<T>, Aabb<T>)| {
        let answers = [
            exact::contains_point(&a, b.center),
            exact::contains_sphere(&a, &b),
            exact::intersects_sphere(&a, &b),
            exact::intersects_aabb(&a, &aabb),
        ];
        if a.is_valid() && b.is_valid() && aabb.min.is_finite() && aabb.max.is_finite() {
            assert_eq!(answers, truth(&a, &b, &aabb));
        }
    };
    check(5000, scenes::<T, _>(near_ties), property);
    check(10_000, wild::<T, 11>(), |n| {
        let (a, b, corner) = (sphere_of(&n), sphere_of(&n[4..]), Vec3::new(n[8], n[9], n[10]));
        let aabb = Aabb::new(corner.min(b.center), corner.max(b.center));
        property((a, b, aabb));
        // A tie that only the smallest terms break.
        property((
            Sphere::new(Vec3::new(a.radius, n[1], T::ZERO), a.radius),
            sphere_of(&[n[8], T::ZERO, T::ZERO, n[9]]),
            aabb,
        ));
    });
}

fn plain_predicates_are_right_outside_a_thin_band<T: Real>() {
    check(5000, scenes::<T, _>(near_ties::<T>), |(a, b, aabb)| {
        let band = (a.radius + b.radius) * T::of(4.0 * T::EPS);
        let (surely, possibly) = (
            truth(&Sphere::new(a.center, a.radius - band), &b, &aabb),
            truth(&a.inflated(band), &b, &aabb),
        );
        let answers = [
            a.contains_point(b.center),
            a.contains_sphere(&b),
            a.intersects_sphere(&b),
            a.intersects_aabb(&aabb),
        ];
        for k in 0..4 {
            assert!(surely[k] <= answers[k] && answers[k] <= possibly[k], "predicate {k}");
        }
        let pick = |n: usize, bit: usize| if n >> bit & 1 == 0 { aabb.min } else { aabb.max };
        let corners_in =
            (0..8).all(|n| a.contains_point(Vec3::new(pick(n, 0).x, pick(n, 1).y, pick(n, 2).z)));
        assert_eq!(a.contains_aabb(&aabb), corners_in);
        assert_eq!(aabb.closest_point(a.center), clamped(a.center, &aabb).center);
    });
}

fn point_queries_agree<T: Real>() {
    check(5000, scenes::<T, _>(near_ties::<T>), |(a, Sphere { center: p, .. }, _)| {
        let inside = a.contains_point(p);
        let (offset, radius) = (p.cast::<f64>() - a.center.cast(), a.radius.wide());
        assert_eq!((a.signed_distance(p) <= T::ZERO, a.distance(p) == T::ZERO), (inside, inside));
        assert_near(
            a.signed_distance(p),
            offset.length() - radius,
            4.0 * T::EPS * (offset.length() + radius),
        );

        let normal = if p == a.center { Vec3::X } else { offset / offset.length() };
        assert!(a.normal_at(p).cast().distance(normal) <= 4.0 * T::EPS);

        let closest = a.closest_point(p);
        assert!(a.contains_point(closest) && (closest == p || !inside));
        let error = closest.cast().distance(a.center.cast() + normal * radius);
        assert!(inside || error <= 8.0 * T::EPS * (radius + magnitude(a.center)));
    });
}

fn rays_enter_and_leave_on_the_surface<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let sphere = s.sphere::<T>();
        let origin = match s.rng.u8(..3) {
            0 => s.at_distance(sphere.center, sphere.radius),
            1 => s.at_distance(sphere.center, T::of(s.size * 1e4)),
            _ => s.point(),
        };
        let target =
            if s.rng.bool() { s.point() } else { s.at_distance(sphere.center, sphere.radius) };
        let speed = T::of(2_f64.powi(s.rng.i32(-T::RANGE..=T::RANGE)));
        (sphere, Ray::new(origin, (target - origin).try_normalize().unwrap_or(Vec3::ZERO) * speed))
    });
    check(10_000, cases, |(sphere, ray)| {
        let (offset, direction) =
            (ray.origin.cast::<f64>() - sphere.center.cast(), ray.direction.cast::<f64>());
        let gap = |t: f64| (offset + direction * t).length() - sphere.radius.wide();
        let tolerance = 8.0 * T::EPS * (offset.length() + sphere.radius.wide());
        let nearest = (-offset.dot(direction) / direction.length_squared()).max(0.0);
        let span = sphere.ray_span(&ray);
        assert_eq!(
            (sphere.cast_ray(&ray), sphere.intersects_ray(&ray)),
            (span.map(|s| s.0), span.is_some())
        );
        let Some((entry, exit)) = span.map(|(a, b)| (a.wide(), b.wide())) else {
            return assert!(gap(nearest) > -tolerance && !sphere.contains_point(ray.origin));
        };
        assert!(if sphere.contains_point(ray.origin) {
            entry == 0.0
        } else {
            entry >= 0.0 && gap(entry).abs() <= tolerance
        });
        if direction == Vec3::ZERO {
            return assert_eq!(exit, f64::INFINITY);
        }
        let slack = tolerance / direction.length();
        assert!(
            gap(exit).abs() <= tolerance && entry <= nearest + slack && nearest <= exit + slack
        );
    });
}

fn a_nan_is_never_dropped<T: Real>() {
    for (slot, reach) in (0..10).flat_map(|slot| [(slot, 0.5), (slot, 0.0)]) {
        let mut n = [0.0, 0.0, 0.0, 2.0, -reach, -reach, -reach, reach, reach, reach];
        n[slot] = f64::NAN;
        let (a, p, q) =
            (ball::<T>(n[0], n[1], n[2], n[3]), v(n[4], n[5], n[6]), v(n[7], n[8], n[9]));
        let aabb = Aabb::new(p, q);
        assert!(
            !a.intersects_aabb(&aabb)
                && !a.contains_aabb(&aabb)
                && !exact::intersects_aabb(&a, &aabb)
        );
        assert_eq!((a.cast_ray(&Ray::new(p, q)), a.ray_span(&Ray::new(p, q))), (None, None));
        assert!(slot == 3 || !aabb.contains_point(a.center));
        if slot < 7 {
            let b = Sphere::new(p, T::ONE);
            assert!(!a.contains_point(p) && !a.contains_sphere(&b) && !a.intersects_sphere(&b));
            assert!(
                !exact::contains_point(&a, p)
                    && !exact::contains_sphere(&a, &b)
                    && !exact::intersects_sphere(&a, &b)
            );
            assert!(a.distance(p).is_nan() && !a.closest_point(p).is_finite() && !a.approx_eq(&b));
        }
        if slot < 4 {
            assert!(!a.to_aabb().max.is_finite() && !a.inflated(-T::ONE).is_valid());
        }
    }
}

fn known_overlaps<T: Real>() {
    let outer = ball::<T>(0.0, 0.0, 0.0, 300.0);
    let relation = |x, r| {
        (
            outer.intersects_sphere(&ball(x, 0.0, 0.0, r)),
            outer.contains_sphere(&ball(x, 0.0, 0.0, r)),
        )
    };
    assert_eq!(
        [relation(301.0, 0.5), relation(299.0, 0.5), relation(299.0, 1.5)],
        [(false, false), (true, true), (true, false)]
    );
    assert_eq!(ball::<T>(10.0, 0.0, 0.0, 1.0).closest_point(v(13.0, 0.0, 0.0)), v(11.0, 0.0, 0.0));
    assert!(
        ball::<T>(1.0, 1.0, 1.0, 0.5).intersects_aabb(&Aabb::new(Vec3::ZERO, v(2.0, 2.0, 2.0)))
    );
}

fn known_rays<T: Real>() {
    let from =
        |x| ball::<T>(0.0, 0.0, 0.0, 0.1).cast_ray(&Ray::new(v(x, 0.095, 0.0), Vec3::X)).unwrap();
    assert_near(from(-400.0), 399.968_775, 1e-7 + 400.0 * T::EPS);
    assert_near(from(-1e7), 9_999_999.968_775_01, 1e-8 + 1e7 * T::EPS);

    let sphere = ball::<T>(255.0, 255.0, 255.0, 220.83);
    let (entry, exit) = sphere.ray_span(&Ray::new(sphere.center, v(0.0, 0.0, 255.0))).unwrap();
    assert_eq!(entry, T::ZERO);
    assert_near(exit, 0.866, 2.0 * T::EPS);

    let segment = Ray::new(v(0.0, 0.0, 4.0), v(0.0, 0.0, -4.0));
    assert_eq!(Sphere::UNIT.cast_ray(&segment), Some(T::of(0.75)));
}
