//! Fits are right, or say that they are not: simulated logs and scans with a known truth.

use fastrand::Rng;
use shapes::{in_cube, noise, on_cap, on_sphere};
use spherule::{Doubt, Error, Fit, FitOptions, Sphere, Vec3};

use crate::common::*;

in_both_scalars!(
    #[ignore = "a long simulation"]
    no_wrong_fit_goes_undoubted,
    clean_logs_are_trusted,
    known_logs,
    a_small_cap_is_judged_by_its_errors,
    standard_errors_cover_the_truth,
    a_target_is_found_beside_a_wall,
    options_bound_the_radius,
    bad_options_and_clutter_are_refused,
);

type V = Vec3<f64>;

/// The seed of a simulation, and how many of something it makes.
fn simulation(count: usize) -> (Rng, usize) {
    (Rng::with_seed(setting("SPHERULE_SEED").into()), count * setting("SPHERULE_EFFORT") as usize)
}

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low * (high / low).powf(rng.f64())
}

fn truth(rng: &mut Rng) -> Sphere<f64> {
    let radius = between(rng, 0.1, 1000.0);
    Sphere::new(in_cube(rng) * radius * 3.0, radius)
}

/// Samples of a cap about a random axis, with noise of this share of the radius.
fn cap(rng: &mut Rng, truth: &Sphere<f64>, degrees: f64, share: f64, count: usize) -> Vec<V> {
    let axis = on_sphere(rng);
    let mut sample =
        || truth.center + (on_cap(rng, axis, degrees) + noise(rng) * share) * truth.radius;
    (0..count).map(|_| sample()).collect()
}

fn narrowed<T: Real>(samples: &[V]) -> Vec<Vec3<T>> {
    samples.iter().map(|p| p.cast()).collect()
}

/// The geometric fit and the streaming one.
fn both_fits<T: Real>(samples: &[V]) -> [Result<Fit<T>, Error>; 2] {
    [any_fit(&narrowed::<T>(samples)), streamed(&fitter(&narrowed::<T>(samples)))]
}

/// What can go wrong with a compass log.
#[derive(Clone, Copy, Debug)]
enum Trouble {
    Glitches,
    /// Glitches that are all the same value, as from a failed read.
    StuckGlitches,
    LongRest,
    Still,
    StillWithGlitches,
    BarelyTilted,
}

fn troubled_log(rng: &mut Rng, truth: &Sphere<f64>, trouble: Trouble) -> Vec<V> {
    let (share, count) = (between(rng, 1e-3, 0.04), between(rng, 30.0, 500.0) as usize);
    let degrees = if let Trouble::BarelyTilted = trouble {
        between(rng, 3.0, 70.0)
    } else {
        between(rng, 80.0, 180.0)
    };
    let mut log = cap(rng, truth, degrees, share, count);
    // A still sensor's readings are whole counts, which may be coarser than its noise.
    let (rest, step) = (log[0], truth.radius * share * between(rng, 0.1, 4.0));
    let resting = |rng: &mut Rng| {
        let reading = rest + noise(rng) * share * truth.radius;
        V::from(reading.to_array().map(|x| (x / step).round() * step))
    };
    match trouble {
        Trouble::LongRest => {
            log.extend((0..count * between(rng, 1.0, 20.0) as usize).map(|_| resting(rng)))
        }
        Trouble::Still | Trouble::StillWithGlitches => log.fill_with(|| resting(rng)),
        _ => {}
    }
    if let Trouble::Glitches | Trouble::StuckGlitches | Trouble::StillWithGlitches = trouble {
        let far = between(rng, 1.5, 100.0);
        let glitch = |rng: &mut Rng| truth.center + on_sphere(rng) * far * truth.radius;
        let stuck = glitch(rng);
        for _ in 0..between(rng, 1.0, 1.0 + count as f64 / 10.0) as usize {
            log[rng.usize(..count)] =
                if let Trouble::StuckGlitches = trouble { stuck } else { glitch(rng) };
        }
    }
    log
}

/// The hardest logs are short ones of a hemisphere, with a glitch just off the sphere. Among two million
/// of the hardest kinds none was missed, and the first is missed when the limit is a fifth wider.
fn no_wrong_fit_goes_undoubted<T: Real>() {
    use Trouble::*;
    let ((mut rng, logs), mut wrong) = (simulation(20_000), 0);
    for k in 0..logs {
        let trouble =
            [Glitches, Glitches, StuckGlitches, LongRest, Still, StillWithGlitches, BarelyTilted]
                [k % 7];
        let truth = truth(&mut rng);
        for fit in both_fits::<T>(&troubled_log(&mut rng, &truth, trouble)).into_iter().flatten() {
            if fit.sphere.center.cast().distance(truth.center) > 0.1 * truth.radius {
                assert!(fit.doubt().is_some(), "{trouble:?} gave {fit:?} for {truth:?}");
                wrong += 1;
            }
        }
    }
    assert!(wrong > logs / 2);
}

/// About one clean log in 2,000 is doubted, so chance does not take that to one in a hundred.
fn clean_logs_are_trusted<T: Real>() {
    let ((mut rng, logs), mut doubted) = (simulation(3000), 0);
    for _ in 0..logs {
        let (truth, share, count) =
            (truth(&mut rng), between(&mut rng, 1e-3, 0.03), between(&mut rng, 40.0, 500.0));
        let fits = both_fits::<T>(&cap(&mut rng, &truth, 90.0, share, count as usize));
        doubted += usize::from(fits.iter().any(|fit| fit.unwrap().doubt().is_some()));
    }
    assert!(doubted * 100 < logs, "{doubted} of {logs}");
}

fn known_logs<T: Real>() {
    let is_doubted = |log: &[V]| {
        both_fits::<T>(log).iter().all(|fit| fit.map_or(true, |fit| fit.doubt().is_some()))
    };
    let grid = |side: i32| {
        (0..side.pow(3)).map(move |n| {
            v::<f64>((n % side).into(), (n / side % side).into(), (n / side / side).into())
        })
    };

    let mut whole_numbers: Vec<_> =
        grid(19).map(|p| p - V::splat(9.0)).filter(|p| p.length_squared() == 81.0).collect();
    assert!(
        whole_numbers.len() == 102
            && both_fits::<T>(&whole_numbers).iter().all(|fit| fit.unwrap().doubt().is_none())
    );
    whole_numbers.push(V::X * 110.0);
    assert!(is_doubted(&whole_numbers));
    let fit =
        any_fit_with(&narrowed::<T>(&whole_numbers), &FitOptions::new().tolerance(T::of(0.5)))
            .unwrap();
    assert!(
        fit.sphere.approx_eq(&ball(0.0, 0.0, 0.0, 9.0)) && (fit.count, fit.doubt()) == (102, None)
    );

    let still = || grid(5).map(|p| v(29.0, -1.0, 39.0) + p * 0.5).cycle();
    assert!(is_doubted(&still().take(1000).chain([V::ZERO]).collect::<Vec<_>>()));
    let moving = cap(&mut Rng::with_seed(1), &ball(0.0, 0.0, 0.0, 50.0), 180.0, 0.0, 150);
    let rested = fitter(&narrowed::<T>(&still().take(360_000).chain(moving).collect::<Vec<_>>()));
    assert_eq!(
        (rested.count(), streamed(&rested).unwrap().doubt()),
        (360_150, Some(Doubt::UnevenSamples))
    );

    // A sensor that flickers between two counts, and very seldom by one more.
    let seldom = grid(4).map(|p| p - V::ONE).filter(|p| p.distance(V::splat(0.5)) < 1.7);
    let flicker: Vec<_> = grid(2).cycle().take(20_000).chain(seldom).collect();
    assert_eq!(
        both_fits::<T>(&flicker).map(|fit| fit.unwrap().doubt()),
        [Some(Doubt::FewSamples); 2]
    );

    // Soft iron.
    let stretched: Vec<_> = shapes::cloud(500, |rng| on_sphere(rng) * v(1.3, 1.0, 0.75))
        .into_iter()
        .map(V::from)
        .collect();
    assert_eq!(
        both_fits::<T>(&stretched).map(|fit| fit.unwrap().doubt()),
        [Some(Doubt::LargeResidual); 2]
    );
}

fn a_small_cap_is_judged_by_its_errors<T: Real>() {
    let doubt = |share: f64| {
        let samples = cap(&mut Rng::with_seed(1), &Sphere::UNIT, 12.0, share, 300);
        any_fit::<T>(&narrowed::<T>(&samples)).unwrap().doubt()
    };
    assert_eq!([doubt(1e-4), doubt(2e-3)], [None, Some(Doubt::PoorCoverage)]);
}

/// An error over its estimate follows Student's t with 96 degrees of freedom, which is within 2 for
/// 95.2% of trials. Over 3,000 trials a share has a deviation of 0.39%, and the binomial tails outside
/// 93% to 97% hold under 1e-6. So the 15 shares fail about one seed in 100,000 at most, and far fewer
/// with more trials.
fn standard_errors_cover_the_truth<T: Real>() {
    let ((mut rng, trials), mut covered) = (simulation(3000), [[0; 4]; 4]);
    for _ in 0..trials {
        let (truth, degrees) = (truth(&mut rng), between(&mut rng, 60.0, 180.0));
        let samples = cap(&mut rng, &truth, degrees, 2e-3, 100);
        let with = |options| any_fit_with(&narrowed::<T>(&samples), &options);
        let [geometric, algebraic] = both_fits::<T>(&samples);
        let robust = with(FitOptions::new().tolerance(T::of(0.01 * truth.radius)));
        let known = with(FitOptions::new().radius(T::of(truth.radius)));
        for (covered, fit) in
            covered.iter_mut().zip([geometric, algebraic, robust, known].map(Result::unwrap))
        {
            let off = (fit.sphere.center.cast() - truth.center).abs();
            (0..3).for_each(|k| {
                covered[k] += usize::from(off[k] <= 2.0 * fit.center_error[k].wide())
            });
            covered[3] += usize::from(
                (fit.sphere.radius.wide() - truth.radius).abs() <= 2.0 * fit.radius_error.wide(),
            );
        }
    }
    // The last is the known radius, which has no error to cover.
    let percents =
        covered.as_flattened()[..15].iter().map(|&count| 100.0 * count as f64 / trials as f64);
    assert!(
        percents.clone().all(|percent| (93.0..=97.0).contains(&percent)),
        "{:?}",
        percents.collect::<Vec<_>>()
    );
}

/// At least 80 samples are on the target, with noise of 2.5e-4, and their depths have a deviation of
/// 0.24 radii. So a standard error is at most about `2.5e-4 / (0.24 √80)`, and 1e-3 is eight of those.
fn a_target_is_found_beside_a_wall<T: Real>() {
    let (mut rng, scans) = simulation(40);
    for _ in 0..scans {
        let (truth, count) =
            (Sphere::new(in_cube(&mut rng) * 8.0, 0.05), between(&mut rng, 200.0, 3000.0) as usize);
        let mut scan = shapes::scan(&mut rng, &truth, count);
        if rng.bool() {
            scan.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        let options = FitOptions::new().tolerance(T::of(0.001));
        for options in
            [options.radius_between(T::of(0.03), T::of(0.08)), options.radius(T::of(0.05))]
        {
            let fit = any_fit_with(&narrowed::<T>(&scan), &options).unwrap();
            assert_near(fit.sphere.center.cast().distance(truth.center), 0.0, 1e-3);
            assert_near(fit.sphere.radius, truth.radius, 1e-3);
            assert_eq!(fit.doubt(), None);
            let inliers =
                scan.iter().filter(|p| fit.sphere.signed_distance(p.cast()).abs() <= T::of(0.001));
            assert_eq!(fit.count, inliers.count() as u64);
        }
    }
}

/// On the smallest cap the radius has a standard error of about 0.75%. The nearest bounds are 13 of
/// those from the truth, so noise does not decide whether one applies.
fn options_bound_the_radius<T: Real>() {
    let (mut rng, trials) = simulation(200);
    for _ in 0..trials {
        let (truth, degrees) = (truth(&mut rng), between(&mut rng, 20.0, 180.0));
        let points = narrowed::<T>(&cap(&mut rng, &truth, degrees, 1e-3, 60));
        let with = |low: f64, high: f64| {
            let [low, high] = [low, high].map(|share| T::of(share * truth.radius));
            any_fit_with(&points, &FitOptions::new().radius_between(low, high)).unwrap()
        };
        assert_eq!(
            [any_fit_with(&points, &FitOptions::new()), Ok(with(0.5, 2.0))],
            [any_fit(&points); 2]
        );
        for (fit, share) in
            [(with(0.0, 0.9), 0.9), (with(1.1, f64::INFINITY), 1.1), (with(1.0, 1.0), 1.0)]
        {
            assert_eq!(
                (fit.sphere.radius, fit.radius_error),
                (T::of(share * truth.radius), T::ZERO)
            );
            // No nearby centre does better with that radius.
            let rms = |center: V| {
                let squares = points
                    .iter()
                    .map(|p| (p.cast().distance(center) - share * truth.radius).powi(2));
                (squares.sum::<f64>() / 60.0).sqrt()
            };
            let (center, tolerance) = (fit.sphere.center.cast(), 64.0 * T::EPS * truth.radius);
            assert_near(fit.rms, rms(center), tolerance);
            assert!((0..20).all(|_| rms(center)
                <= rms(center + on_sphere(&mut rng) * 1e-3 * truth.radius) + tolerance));
        }
    }
}

fn bad_options_and_clutter_are_refused<T: Real>() {
    let clutter = shapes::cast::<T>(&shapes::cloud(2000, in_cube));
    let error = |options: FitOptions<T>| any_fit_with(&clutter, &options).unwrap_err();
    for bad in [0.0, -1.0, f64::NAN].map(T::of) {
        assert_eq!(error(FitOptions::new().tolerance(bad)), Error::InvalidTolerance);
        assert_eq!(error(FitOptions::new().radius(bad)), Error::InvalidRadius);
    }
    assert_eq!(error(FitOptions::new().radius(T::infinity())), Error::InvalidRadius);
    assert_eq!(error(FitOptions::new().radius_between(T::of(2.0), T::ONE)), Error::InvalidRadius);
    for tolerance in [1e-3, 0.02, 0.06].map(T::of) {
        assert_eq!(error(FitOptions::new().tolerance(tolerance)), Error::NoSupport);
    }
    let options = FitOptions::new().tolerance(T::ONE);
    assert_eq!(any_fit_with(&clutter[..3], &options), Err(Error::Degenerate));
    let points = [&clutter[..9], &[[T::nan(); 3]]].concat();
    assert!(matches!(any_fit_with(&points, &options), Err(Error::NonFinite { index: 9, .. })));
}
