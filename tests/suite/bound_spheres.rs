//! Spheres around spheres, support points, circumspheres and shared volume.

use std::f64::consts::PI;

use num_traits::{Signed, ToPrimitive};
use spherule::{Error, Sphere, Vec3};

use crate::common::strategies::{Scene, scenes, sphere_of, wild};
use crate::common::*;

in_both_scalars!(
    spheres_around_spheres_are_optimal,
    degenerate_spheres_always_converge,
    spheres_of_any_bits_are_enclosed_or_refused,
    the_support_holds_the_same_sphere,
    through_has_its_points_on_the_surface,
    through_refuses_dependent_points,
    overlap_matches_the_exact_polynomial,
);

/// How [`spheres`] chooses radii. In the last two, all touch one sphere from inside.
#[derive(Clone, Copy)]
enum Radii {
    Equal,
    Mixed,
    FewLarge,
    NearlyAllOfIt,
    Tangent,
}

/// Spheres about the points of a cloud.
fn spheres<T: Real>(s: &mut Scene, count: usize) -> Vec<Sphere<T>> {
    use Radii::*;
    let kind = s.pick(&[Equal, Mixed, FewLarge, NearlyAllOfIt, Tangent, Tangent]);
    let centers = s.cloud::<f64>(count);
    let around = Sphere::minimum_enclosing(&centers).unwrap();
    let shared = s.length::<f64>();
    let draw = |center: [f64; 3]| {
        let (center, x) = (Vec3::from(center), s.rng.f64());
        let inward = |x: f64| Sphere::new(center.lerp(around.center, x), around.radius * x);
        match kind {
            Equal => Sphere::new(center, shared),
            Mixed => Sphere::new(center, s.length()),
            FewLarge => Sphere::new(center, shared * 4.0 * x.powi(8)),
            NearlyAllOfIt => inward(1.0 - 1e-6_f64.powf(x)),
            Tangent => inward(x),
        }
    };
    centers.into_iter().map(draw).map(|s| Sphere::new(s.center.cast(), T::of(s.radius))).collect()
}

/// A lower bound on the minimum radius, from the dual problem.
///
/// Any points of the spheres need at least their own minimum sphere. Adding those farthest from
/// the exact centre of the points so far converges on the true radius.
fn lower_bound<T: Real>(spheres: &[Sphere<T>], found: &Sphere<T>) -> f64 {
    let local: Vec<_> = spheres
        .iter()
        .map(|s| Sphere::new(s.center.cast::<f64>() - found.center.cast(), s.radius.wide()))
        .collect();
    let far_sides = |from: Vec3<f64>| {
        local.iter().map(move |s| (s.center - s.normal_at(from) * s.radius).to_array())
    };
    let mut points: Vec<_> = far_sides(Vec3::ZERO).collect();
    for _ in 0..200 {
        let inner = Sphere::minimum_enclosing(&points).unwrap();
        let reach = |p: &[f64; 3]| inner.center.distance((*p).into());
        let outsider =
            far_sides(inner.center).max_by(|p, q| reach(p).total_cmp(&reach(q))).unwrap();
        if reach(&outsider) <= inner.radius {
            break;
        }
        points.push(outsider);
    }
    rational::minimum_radius(&points)
}

fn spheres_around_spheres_are_optimal<T: Real>() {
    for (cases, counts) in [(400, 1..8), (150, 8..60), (3, 600..1200)] {
        let sets = scenes::<T, _>(move |s| {
            let count = s.count(counts.clone());
            spheres::<T>(s, count)
        });
        check(cases, sets, |spheres| {
            let found = Sphere::minimum_enclosing_spheres(&spheres).unwrap();
            spheres.iter().for_each(|s| assert_encloses(&found, s));
            assert_tight(&found, lower_bound(&spheres, &found));
        });
    }
}

/// Many more cases than rationals can afford. The order of the spheres must not matter.
fn degenerate_spheres_always_converge<T: Real>() {
    let sets = scenes::<T, _>(|s| {
        let count = s.count(2..40);
        spheres::<T>(s, count)
    });
    check(10_000, sets, |mut spheres| {
        let forwards = Sphere::minimum_enclosing_spheres(&spheres).unwrap();
        spheres.reverse();
        let backwards = Sphere::minimum_enclosing_spheres(&spheres).unwrap();
        assert_tight(&forwards, backwards.radius.wide());
        assert_tight(&backwards, forwards.radius.wide());
    });
    let outer = ball::<T>(1.0, 2.0, 3.0, 10.0);
    assert_eq!(Sphere::minimum_enclosing_spheres(&[Sphere::UNIT, outer, outer]), Ok(outer));
}

fn spheres_of_any_bits_are_enclosed_or_refused<T: Real>() {
    check(4000, (wild::<T, 80>(), 1..=20_usize, 0..60_usize), |(numbers, count, negative)| {
        let mut spheres: Vec<_> = numbers.chunks(4).take(count).map(sphere_of).collect();
        spheres.iter_mut().skip(negative).for_each(|s| s.radius = -s.radius);
        match (
            Sphere::minimum_enclosing_spheres(&spheres),
            spheres.iter().position(|s| !s.is_valid()),
        ) {
            (
                Err(Error::NonFinite { index, .. } | Error::NegativeRadius { index, .. }),
                Some(bad),
            ) => assert_eq!(index, bad),
            (Err(Error::OutOfRange), None) => {
                assert!(numbers.iter().any(|x| x.abs().wide() > 2_f64.powi(T::RANGE)))
            }
            (Ok(found), None) => assert!(spheres.iter().all(|s| rational::contains(&found, s))),
            other => panic!("{other:?}"),
        }
    });
    assert_eq!(Sphere::<T>::minimum_enclosing_spheres(&[]), Err(Error::Empty));
}

fn the_support_holds_the_same_sphere<T: Real>() {
    let clouds = scenes::<T, _>(|s| {
        let count = 2_f64.powf(11.0 * s.rng.f64()) as usize;
        s.cloud::<T>(count)
    });
    check(1500, clouds, |points| {
        let (sphere, support) = Sphere::minimum_enclosing_with_support(&points).unwrap();
        assert_eq!(Sphere::minimum_enclosing(&points), Ok(sphere));
        assert!((1..=4).contains(&support.len()) && support.is_sorted_by(|a, b| a < b));
        assert_tight(
            &sphere,
            rational::minimum_radius(&support.iter().map(|&i| points[i]).collect::<Vec<_>>()),
        );
    });
}

fn through_has_its_points_on_the_surface<T: Real>() {
    let clouds = scenes::<T, _>(|s| {
        let count = s.count(1..5);
        s.cloud::<T>(count)
    });
    check(10_000, clouds, |points| {
        let wide: Vec<_> = points.iter().map(|&p| Vec3::from(p).cast::<f64>()).collect();
        let size = wide.iter().map(|p| p.distance(wide[0])).fold(0.0, f64::max);
        let edge = |k: usize| (wide[k] - wide[0]) / size;
        let Ok(sphere) = Sphere::through(&points) else {
            let volume = match points.len() {
                2 => f64::from(size > 0.0),
                3 => edge(1).cross(edge(2)).length(),
                _ => edge(1).cross(edge(2)).dot(edge(3)).abs(),
            };
            return assert!(
                size == 0.0 || volume <= 32.0 * T::EPS * (1.0 + magnitude(wide[0]) / size)
            );
        };
        let tolerance = 16.0 * T::EPS * (sphere.radius.wide() + magnitude(sphere.center));
        wide.iter()
            .for_each(|p| assert_near(sphere.radius, p.distance(sphere.center.cast()), tolerance));
        // The smallest has its centre in the points' own line or plane.
        if let [a, b, c] = wide[..] {
            let sides = [a.distance(b), b.distance(c), c.distance(a)].map(|side| side / size);
            let area = edge(1).cross(edge(2)).length();
            assert_near(
                sphere.radius,
                size * sides.iter().product::<f64>() / (2.0 * area),
                tolerance / area,
            );
        } else if let [a, b] = wide[..] {
            assert_near(sphere.radius, a.distance(b) / 2.0, tolerance);
        }
    });
}

fn through_refuses_dependent_points<T: Real>() {
    check(
        3000,
        scenes::<T, _>(|s| {
            ([s.point::<f64>(), s.point(), s.point()], s.rng.f64().powi(6), s.rng.usize(..12))
        }),
        |([a, b, c], t, turn)| {
            for mut points in [
                vec![a, a],
                vec![a, b, a],
                vec![a, b, a + (b - a) * t],
                vec![a, b, c, a + (b - a) * t + (c - a) * 0.4],
            ] {
                let count = points.len();
                points.rotate_left(turn % count);
                assert_eq!(
                    Sphere::<T>::through(&points.iter().map(|p| p.cast::<T>()).collect::<Vec<_>>()),
                    Err(Error::Degenerate)
                );
            }
        },
    );
    let points = [Vec3::X, Vec3::Y, v::<T>(f64::NAN, 0.0, 0.0), Vec3::Z, Vec3::ONE];
    assert_eq!(
        [Sphere::<T>::through(&points[..0]), Sphere::through(&points)],
        [Err(Error::Empty), Err(Error::TooMany)]
    );
    assert!(matches!(Sphere::<T>::through(&points[..3]), Err(Error::NonFinite { index: 2, .. })));
}

/// The textbook formula cancels in floating point, but not in integers.
fn overlap_matches_the_exact_polynomial<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let big = s.size * (0.5 + s.rng.f64());
        let r = big * [1.0, s.rng.f64(), 1e-6_f64.powf(s.rng.f64())][s.rng.usize(..3)];
        let sliver = r * T::EPS.powf(s.rng.f64());
        [big, r, [big + r - sliver, big - r + sliver, 2.5 * big * s.rng.f64()][s.rng.usize(..3)]]
            .map(T::of)
    });
    check(5000, cases, |[big, r, d]| {
        let (a, b) = (Sphere::new(Vec3::ZERO, big), Sphere::new(Vec3::Y * d, r));
        let (n, unit) = rational::integers(&[big, r, d]);
        let (depth, difference) = (&n[0] + &n[1] - &n[2], &n[0] - &n[1]);
        let expected = if !depth.is_positive() {
            0.0
        } else if n[2] <= difference {
            4.0 / 3.0 * PI * r.wide().powi(3)
        } else {
            let top =
                depth.pow(2) * (n[2].pow(2) + &n[2] * (&n[0] + &n[1]) * 2 - difference.pow(2) * 3);
            let unit = 2_f64.powi(unit.into());
            PI / 12.0
                * num_rational::BigRational::new_raw(top, n[2].clone()).to_f64().unwrap()
                * unit
                * unit
                * unit
        };
        assert_eq!(a.overlap_volume(&b), b.overlap_volume(&a));
        assert_near(
            a.overlap_volume(&b),
            expected,
            12.0 * T::EPS * expected + T::min_positive_value().wide(),
        );
    });
    assert!(Sphere::<T>::UNIT.overlap_volume(&ball(0.0, 0.0, 0.0, f64::NAN)).is_nan());
    assert!(ball::<T>(0.0, 0.0, 0.0, f64::NAN).overlap_volume(&Sphere::UNIT).is_nan());
}
