//! Fits: what they recover, and what they refuse.

use std::f64::consts::TAU;

use spherule::{Error, FitOptions, Sphere, SphereFitter, Vec3};

use crate::common::strategies::{scenes, wild};
use crate::common::*;

in_both_scalars!(
    noisy_caps_reach_the_least_squares,
    merged_fitters_agree_with_one,
    flat_samples_are_refused,
    a_saddle_is_not_a_fit,
    shallow_caps_are_fitted,
    any_bits_give_a_valid_fit_or_an_error,
    the_documented_figures_hold,
    errors_allow_for_the_unknowns,
    the_covariance_is_that_of_repeated_fits,
);

/// A direction within `degrees` of `axes[2]`, from two fractions.
fn on_cap([x, y, z]: [Vec3<f64>; 3], degrees: f64, down: f64, around: f64) -> Vec3<f64> {
    let height = 1.0 - down * (1.0 - degrees.to_radians().cos());
    (x * (TAU * around).cos() + y * (TAU * around).sin()) * (1.0 - height * height).sqrt()
        + z * height
}

/// Noisy samples of a cap, and the sphere that they came from.
fn caps<T: Real>(
    degrees: &'static [f64],
) -> impl proptest::strategy::Strategy<Value = (Vec<Vec3<T>>, Sphere<f64>)> {
    scenes::<T, _>(|s| {
        let truth = Sphere::new(s.vector::<f64>() * [1.0, 200.0][s.rng.usize(..2)], s.size);
        let (axes, degrees, noise) =
            (s.axes(), degrees[s.rng.usize(..degrees.len())], [0.0, 1e-3, 1e-2][s.rng.usize(..3)]);
        let draw = |_| {
            truth.center
                + (on_cap(axes, degrees, s.rng.f64(), s.rng.f64())
                    + shapes::in_cube(&mut s.rng) * noise)
                    * s.size
        };
        ((0..200).map(draw).map(Vec3::cast).collect(), truth)
    })
}

fn noisy_caps_reach_the_least_squares<T: Real>() {
    check(500, caps::<T>(&[15.0, 30.0, 90.0, 180.0]), |(points, truth)| {
        let rms = |center: Vec3<f64>| {
            let distances = || {
                points.iter().map(|p| p.cast().distance(center) - points[0].cast().distance(center))
            };
            let mean = distances().sum::<f64>() / 200.0;
            (distances().map(|d| (d - mean).powi(2)).sum::<f64>() / 200.0).sqrt()
        };
        let fit = any_fit::<T>(&points).unwrap();
        let (center, radius) = (fit.sphere.center.cast::<f64>(), fit.sphere.radius.wide());
        let tolerance = 8.0 * T::EPS * (radius + magnitude(center));
        assert_near(fit.rms, rms(center), tolerance);
        assert_near(
            points.iter().map(|p| p.cast().distance(center) - radius).sum::<f64>() / 200.0,
            0.0,
            tolerance,
        );
        // No other centre does better: not the true one, nor one on the way to it or to a side.
        for step in [truth.center - center, Vec3::X * radius, Vec3::Y * radius, Vec3::Z * radius] {
            for fraction in [1.0, 1e-2, -1e-2, 1e-4, -1e-4, 1e-6, -1e-6] {
                assert!(rms(center) <= rms(center + step * fraction) + tolerance);
            }
        }
    });
}

/// How far rounding can move the centre, the coverage and the squared `rms` of a fitter that is merged
/// from `parts`, with the radius as the unit of length.
///
/// A sample enters the sums as its offset from its part's first sample, plus that one's offset from the
/// very first. Call the sum of those two lengths `l`. Changes of unit and origin, and then the fit, round
/// a whole sum about 16 times, while the roundings of single samples average out. So a moment of
/// degree `k` is off by up to `8 eps mean(lᵏ)`.
fn rounding_errors<T: Real>(parts: &[&[Vec3<T>]], radius: f64, coverage: f64) -> [f64; 3] {
    let first = parts.concat()[0];
    let apart = |a: Vec3<T>, b: Vec3<T>| a.distance(b).wide() / radius;
    let lengths: Vec<_> = parts
        .iter()
        .flat_map(|part| part.iter().map(|&p| apart(p, part[0]) + apart(part[0], first)))
        .collect();
    let error =
        |k| 8.0 * T::EPS * lengths.iter().map(|l| l.powi(k)).sum::<f64>() / lengths.len() as f64;
    // The greatest variance of a hemisphere or a sphere is a third.
    let least_variance = coverage * coverage / 3.0;
    [
        // The centre solves `Cov(p, p) c = Cov(p, |p|²) / 2`, and `|c|` is 1.
        (error(2) + error(3) / 2.0) / least_variance,
        // The coverage is the root of the ratio of two variances.
        coverage * error(2) / least_variance,
        // `(2 rms)²` is the mean of `(|p|² - 2 c · p)²`. Its terms cancel but their errors do not,
        // which gives `rms` a floor of the order of `√eps`.
        (error(4) + 4.0 * error(3) + 4.0 * error(2)) / 4.0,
    ]
}

fn merged_fitters_agree_with_one<T: Real>() {
    let cases = (caps::<T>(&[90.0, 180.0]), 0..=200_usize, 0..=200_usize);
    check(500, cases, |((points, truth), i, j)| {
        let parts = [&points[..i.min(j)], &points[i.min(j)..i.max(j)], &points[i.max(j)..]];
        let mut merged = SphereFitter::new();
        parts.iter().for_each(|part| merged.merge(&fitter(part)));
        let (one, merged) = (streamed(&fitter(&points)).unwrap(), streamed(&merged).unwrap());
        assert_eq!((merged.count, merged.doubt()), (200, one.doubt()));

        let errors = |parts| rounding_errors(parts, truth.radius, one.coverage.wide());
        let whole = [&points[..]];
        let (of_one, of_merged) = (errors(&whole[..]), errors(&parts[..]));
        let [center, coverage, square] = [0, 1, 2].map(|k| of_one[k] + of_merged[k]);
        // Each centre is rounded once more where it lies. The radius is the root mean square of the
        // distances from the centre, so it moves no farther.
        let tolerance = center * truth.radius + 2.0 * T::EPS * magnitude(truth.center);
        let squared = |rms: T| (rms.wide() / truth.radius).powi(2);
        assert_near(merged.sphere.center.distance(one.sphere.center), 0.0, tolerance);
        assert_near(merged.sphere.radius, one.sphere.radius.wide(), tolerance);
        assert_near(merged.coverage, one.coverage.wide(), coverage);
        assert_near(squared(merged.rms), squared(one.rms), square);

        // The algebraic residual of a sample at distance `d` from the surface is `d (1 + d / 2)`, and
        // `d` is below 0.03 here. That is 3% of the square, and the two radii differ by far less.
        let geometric = squared(any_fit::<T>(&points).unwrap().rms);
        assert_near(squared(one.rms), geometric, 0.04 * geometric + of_one[2]);
    });
}

#[test]
fn a_long_stream_far_from_the_origin_does_not_drift() {
    let (truth, mut rng) = (
        Sphere::new(Vec3::new(3.0, -2.0, 6.0) * (200.0 * 50.0 / 7.0), 50.0),
        fastrand::Rng::with_seed(6),
    );
    for swept in [false, true] {
        let mut fitter = SphereFitter::<f32>::new();
        for i in 0..1_000_000 {
            let (down, around) = if swept {
                (f64::from(i) / 1e6, f64::from(i) / 1e3)
            } else {
                (rng.f64(), rng.f64())
            };
            let direction = on_cap([Vec3::X, Vec3::Y, Vec3::Z], 180.0, down, around);
            fitter.push((truth.center + direction * truth.radius).cast()).unwrap();
        }
        let found = streamed(&fitter).unwrap().sphere;
        assert_near(found.center.cast().distance(truth.center), 0.0, 1e-4 * truth.radius);
        assert_near(found.radius, truth.radius, 1e-4 * truth.radius);
    }
}

fn flat_samples_are_refused<T: Real>() {
    let flat = scenes::<T, _>(|s| {
        let ([x, y, _], origin, dimensions) = (s.axes(), s.point::<f64>(), s.rng.u8(..3));
        let spans = [x * f64::from(dimensions > 0), y * f64::from(dimensions > 1)];
        let count = s.count(0..300);
        let mut draw = || origin + (spans[0] * s.rng.f64() + spans[1] * s.rng.f64()) * s.size;
        (0..count).map(|_| draw().cast::<T>()).collect::<Vec<_>>()
    });
    check(2000, flat, |points| {
        assert_eq!([any_fit(&points), streamed(&fitter(&points))], [Err(Error::Degenerate); 2]);
    });
    assert_eq!(any_fit::<T>(&[Vec3::X, Vec3::Y, Vec3::Z]), Err(Error::Degenerate));
    assert_eq!(SphereFitter::<T>::new().coverage(), T::ZERO);
}

fn shallow_caps_are_fitted<T: Real>() {
    let least = if T::EPS > f64::EPSILON { 2.0 } else { 0.02 };
    let cases = scenes::<T, _>(move |s| {
        let (degrees, axis) = (least * 8_f64.powf(s.rng.f64().powi(2)), s.axes()[0]);
        let depth = 1.0 - degrees.to_radians().cos();
        // The noise is at most a third of the best plane's residual.
        let share = depth * s.pick(&[0.0, 1e-4, 0.01, 0.09]);
        let (origin, count) = (axis * s.pick(&[0.0, 1.0]), s.pick(&[8, 30, 200]));
        let mut draw =
            || shapes::on_cap(&mut s.rng, axis, degrees) + shapes::noise(&mut s.rng) * share;
        let points: Vec<_> = (0..count).map(|_| ((draw() - origin) * s.size).cast::<T>()).collect();
        (points, Sphere::new(-origin * s.size, s.size))
    });
    check(3000, cases, |(points, truth)| {
        let wide: Vec<_> = points.iter().map(|p| p.cast::<f64>()).collect();
        let squares = wide.iter().map(|&p| truth.signed_distance(p).powi(2));
        let true_rms = (squares.sum::<f64>() / wide.len() as f64).sqrt();
        let result = any_fit::<T>(&points);
        // The best plane's residual is about a quarter of the coverage times the width.
        let coverage = fitter(&wide).coverage();
        let width = wide.iter().map(|p| p.distance(wide[0])).fold(0.0, f64::max);
        if true_rms < 0.1 * coverage * width && coverage > 12.0 * T::EPS.sqrt() {
            assert!(result.unwrap().rms.wide() <= true_rms + 4.0 * T::EPS * truth.radius);
        }
    });

    let narrow = [
        [-400.0, 200.0, 9996.0],
        [-300.0, -500.0, 9984.0],
        [200.0, 100.0, 9995.0],
        [300.0, 400.0, 9984.0],
        [200.0, -500.0, 9986.0],
    ];
    assert_near(any_fit::<T>(&shapes::cast::<T>(&narrow)).unwrap().sphere.radius, 9755.6, 5.0);
    let wide = [
        [0.0, 0.0, -4e-6],
        [1.0, 0.0, 169e-6],
        [-1.0, 0.0, 171e-6],
        [0.0, 1.0, 166e-6],
        [0.0, -1.0, 167e-6],
        [1.0, 1.0, 335e-6],
    ];
    assert_near(any_fit::<f64>(&wide).unwrap().sphere.radius, 2928.258, 1e-3);
}

/// By symmetry the slope is zero at the middle of a slab, yet a plane fits seven times better.
fn a_saddle_is_not_a_fit<T: Real>() {
    let point = |n: i32| v::<T>((n % 5).into(), (n / 5 % 5).into(), 0.2 * f64::from(n / 25));
    assert_eq!(any_fit::<T>(&(0..50).map(point).collect::<Vec<_>>()), Err(Error::NoConvergence));
}

fn any_bits_give_a_valid_fit_or_an_error<T: Real>() {
    check(2000, wild::<T, 24>(), |numbers| {
        let (points, mut fitter) = (numbers.as_chunks::<3>().0, SphereFitter::new());
        for &point in points {
            let before = format!("{fitter:?}");
            assert!(fitter.push(point.into()).is_ok() || format!("{fitter:?}") == before);
        }
        if let Some(bad) = points.iter().position(|&p| !Vec3::from(p).is_finite()) {
            assert!(matches!(any_fit(points), Err(Error::NonFinite { index, .. }) if index == bad));
        }
        let options = FitOptions::new().tolerance(numbers[0].abs());
        let bounded = FitOptions::new().radius_between(numbers[1].abs(), numbers[2].abs());
        for fit in [
            any_fit(points),
            streamed(&fitter),
            any_fit_with(points, &options),
            any_fit_with(points, &bounded),
        ]
        .into_iter()
        .flatten()
        {
            assert!(
                fit.sphere.is_valid()
                    && fit.rms.is_finite()
                    && fit.coverage > T::ZERO
                    && fit.coverage <= T::ONE
            );
        }
    });
}

/// The figures that `Fit` and `SphereFitter::fit` document.
fn the_documented_figures_hold<T: Real>() {
    let samples = |draw: &dyn Fn(&mut fastrand::Rng) -> Vec3<f64>| {
        shapes::cast::<T>(&shapes::cloud(4000, draw))
    };
    for (degrees, coverage) in [(180.0, 1.0), (90.0, 0.5), (30.0, 0.15)] {
        let cap =
            samples(&|rng| on_cap([Vec3::X, Vec3::Y, Vec3::Z], degrees, rng.f64(), rng.f64()));
        assert_near(any_fit(&cap).unwrap().coverage, coverage, 0.05 * coverage);
        assert_near(streamed(&fitter(&cap)).unwrap().rms, 0.0, 2.0 * T::EPS.sqrt());
    }
    let blob = samples(&|rng| (0..12).fold(Vec3::ONE * 500.0, |sum, _| sum + shapes::in_cube(rng)));
    for fit in [any_fit(&blob).unwrap(), streamed(&fitter(&blob)).unwrap()] {
        assert!(fit.coverage.wide() > 0.9);
        assert_near(fit.rms / fit.sphere.radius, 0.4, 0.04);
    }
}

/// The residuals' squares sum to 0.12, and each axis has two of the six directions.
fn errors_allow_for_the_unknowns<T: Real>() {
    let points = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, v::<T>(0.0, 0.0, 1.3), v(0.0, 0.0, -1.3)];
    for (options, noise, radius) in [
        (FitOptions::new(), 0.12 / 2.0, 0.12 / 2.0 / 6.0),
        (FitOptions::new().radius(T::of(1.1)), 0.12 / 3.0, 0.0),
    ] {
        let covariance = any_fit_with(&points, &options).unwrap().covariance();
        for (k, &entry) in covariance.as_flattened().iter().enumerate() {
            let expected = if k == 15 {
                radius
            } else if k % 5 == 0 {
                noise / 2.0
            } else {
                0.0
            };
            assert_near(entry, expected, 8.0 * T::EPS);
        }
    }
    let exact = any_fit(&points[1..5]).unwrap().covariance();
    assert!(exact[3][3].is_infinite() && !exact.as_flattened().iter().any(|entry| entry.is_nan()));
}

/// Over 2,000 fits, a covariance has a deviation of at most 3.2% of the product of the two errors.
fn the_covariance_is_that_of_repeated_fits<T: Real>() {
    let mut rng = fastrand::Rng::with_seed(1);
    let axis = Vec3::new(2.0, -3.0, 6.0) / 7.0;
    let exact: Vec<_> = (0..50).map(|_| shapes::on_cap(&mut rng, axis, 60.0)).collect();
    let (mut seen, mut stated) = ([[0.0; 16]; 2], [[0.0; 16]; 2]);
    for _ in 0..2000 {
        let noisy: Vec<_> =
            exact.iter().map(|&p| (p + shapes::noise(&mut rng) * 3e-3).cast::<T>()).collect();
        for (method, fit) in
            [any_fit(&noisy), streamed(&fitter(&noisy))].map(Result::unwrap).iter().enumerate()
        {
            let Vec3 { x, y, z } = fit.sphere.center.cast::<f64>();
            let errors = [x, y, z, fit.sphere.radius.wide() - 1.0];
            for k in 0..16 {
                seen[method][k] += errors[k / 4] * errors[k % 4];
                stated[method][k] += fit.covariance()[k / 4][k % 4].wide();
            }
        }
    }
    for (seen, stated) in seen.iter().zip(stated) {
        (0..16).for_each(|k| {
            assert_near(seen[k], stated[k], 0.15 * (stated[k / 4 * 5] * stated[k % 4 * 5]).sqrt())
        });
    }
}
