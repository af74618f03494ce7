//! The verdict on fixed inputs: those that users reported, and one for each rule.

use std::f64::consts::TAU;

use fastrand::Rng;
use shapes::{noise, on_cap, on_sphere};
use spherule::{Doubt, Error, FitOptions, Vec3};

use crate::common::fitting::{around, even_cap, is_trusted, spiral};
use crate::common::*;

in_both_scalars!(the_reported_inputs, each_rule_decides_some_input);

type V = Vec3<f64>;

fn the_reported_inputs<T: Real>() {
    let doubt = |points: &[Vec3<T>], options| any_fit_with(points, &options).unwrap().doubt();
    let (plain, tolerance) = (FitOptions::new(), |x| FitOptions::new().tolerance(T::of(x)));

    let pipe = spiral::<T>(1000, |angle, fraction| around(angle, 1.0, 2.0 * fraction - 1.001));
    assert_eq!(doubt(&pipe, tolerance(0.02)), Some(Doubt::NotSpherical));

    for count in [10, 16, 100] {
        let mut ring: Vec<_> = (0..count)
            .map(|k| around(TAU * f64::from(k) / f64::from(count), 0.6, 0.8).cast())
            .collect();
        ring.push(v::<T>(0.0, 0.0, 1.5));
        assert_eq!(
            [doubt(&ring, plain), streamed(&fitter(&ring)).unwrap().doubt()],
            [Some(Doubt::UnevenSamples); 2]
        );
    }

    assert_eq!(
        doubt(&spiral(300, even_cap(20.0)), plain.radius(T::of(1.5))),
        Some(Doubt::WrongRadius)
    );

    let iron = spiral::<T>(500, |angle, fraction| {
        even_cap(180.0)(angle, fraction) * V::new(1.12, 1.0, 0.88)
    });
    assert_eq!(
        [doubt(&iron, plain), streamed(&fitter(&iron)).unwrap().doubt()],
        [Some(Doubt::NotSpherical); 2]
    );

    let cap = shapes::cloud(5000, |rng| on_cap(rng, V::Z, 45.0) + noise(rng) * 0.01);
    assert!(is_trusted(any_fit(&shapes::cast::<T>(&cap))));

    for count in 9..=19 {
        assert_eq!(doubt(&spiral(count, even_cap(90.0)), tolerance(1e-3)), None);
    }

    let target =
        |k: u8| spiral::<T>(500, move |a, f| V::X * f64::from(k) + even_cap(180.0)(a, f) * 0.05);
    let targets: Vec<_> = (0..11).flat_map(target).collect();
    assert_eq!(any_fit_with(&targets, &tolerance(0.001)), Err(Error::NoSupport));
    let fit = any_fit_with(&targets, &tolerance(0.001).min_count(300)).unwrap();
    assert_eq!((fit.count, fit.doubt()), (500, None));
    assert_near(fit.sphere.center.distance(Vec3::X * fit.sphere.center.x.round()), 0.0, 1e-5);
}

/// Each of these inputs passes every rule but one.
fn each_rule_decides_some_input<T: Real>() {
    let doubt = |points: &[Vec3<T>], options| any_fit_with(points, &options).unwrap().doubt();
    let (plain, tolerance) = (FitOptions::new(), |x| FitOptions::new().tolerance(T::of(x)));
    let cap = |degrees: f64, deviation: f64, count: usize| -> Vec<Vec3<T>> {
        let points =
            shapes::cloud(count, |rng| on_cap(rng, V::Z, degrees) + noise(rng) * deviation);
        points.into_iter().map(|point| V::from(point).cast()).collect()
    };

    // Six places, however they are repeated or shared between fitters.
    let (six, nine) = (spiral::<T>(6, even_cap(180.0)), spiral::<T>(9, even_cap(180.0)));
    assert_eq!(doubt(&six[1..].repeat(50), plain), Some(Doubt::FewSamples));
    for (first, expected) in [(0, None), (1, Some(Doubt::FewSamples))] {
        let mut merged = fitter(&six[first..5].repeat(5));
        merged.merge(&fitter(&six[3..].repeat(5)));
        assert_eq!(streamed(&merged).unwrap().doubt(), expected);
    }

    let mut empty = fitter(&nine[..1]);
    empty.merge(&fitter(&nine));
    assert_eq!(streamed(&empty).unwrap().doubt(), None);

    // The faces of a cube are a tenth of the radius from their sphere, and no quadric does better.
    let cube = spiral::<T>(2000, |a, f| even_cap(180.0)(a, f) / magnitude(even_cap(180.0)(a, f)));
    assert_eq!(doubt(&cube, plain), Some(Doubt::LargeResidual));

    // The standard error, on a whole sphere and on a flat cap.
    let rough =
        spiral::<T>(13, |a, f| even_cap(180.0)(a, f) * (1.0 + 0.09 * (a * 40.0).cos().signum()));
    assert_eq!(doubt(&rough, plain), Some(Doubt::LargeResidual));
    assert_eq!(
        [300, 10_000].map(|count| doubt(&cap(12.0, 1e-3, count), plain)),
        [Some(Doubt::PoorCoverage), None]
    );

    // The residual, with the radius free and fixed.
    let (fair, poor) = (cap(12.0, 2e-3, 100_000), cap(12.0, 6e-3, 5000));
    assert_eq!(doubt(&fair, plain), Some(Doubt::PoorCoverage));
    assert_eq!(
        [&fair, &poor].map(|points| doubt(points, plain.radius(T::ONE))),
        [None, Some(Doubt::PoorCoverage)]
    );

    // A radius that is clearly wrong, but only a little.
    assert_eq!(
        [1.03, 1.07].map(|r| doubt(&cap(90.0, 1e-3, 500), plain.radius(T::of(r)))),
        [None, Some(Doubt::WrongRadius)]
    );

    // Support: by chance, by no more than a tolerance below the noise, and by the four that define a sphere.
    let mut sparse = cap(180.0, 0.0, 14);
    assert_eq!(doubt(&sparse, tolerance(0.01)), None);
    let mut rng = Rng::with_seed(2);
    sparse.extend((0..40).map(|_| (on_sphere(&mut rng) * (0.85 + 0.3 * rng.f64())).cast()));
    assert_eq!(doubt(&sparse, tolerance(0.01)), Some(Doubt::ChanceSupport));
    assert_eq!(any_fit_with(&cap(180.0, 0.02, 5000), &tolerance(0.005)), Err(Error::NoSupport));
    assert_eq!(any_fit_with(&cap(180.0, 0.3, 6), &tolerance(1e-4)), Err(Error::NoSupport));

    // The skin of a solid ball has nothing outside it, but as much inside.
    let solid = shapes::cloud(3000, |rng| on_sphere(rng) * rng.f64().cbrt());
    assert_eq!(any_fit_with(&shapes::cast::<T>(&solid), &tolerance(0.05)), Err(Error::NoSupport));

    // The least count.
    assert_eq!(any_fit_with(&nine, &plain.min_count(10)), Err(Error::NoSupport));
    let with_count = |count: usize| any_fit_with(&sparse[..15], &tolerance(1e-3).min_count(count));
    assert!(matches!(with_count(3), Err(Error::CountTooLow { least: 4, .. })));
    assert_eq!([14, 15, 16].map(|count| with_count(count).is_ok()), [true, false, false]);
}
