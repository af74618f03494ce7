//! Fits tell a sphere from what only looks like one. Each kind of input is tried at random poses, sizes,
//! counts and noise, and at most one in a hundred may go the wrong way.

use std::f64::consts::TAU;

use fastrand::Rng;
use shapes::{in_cube, noise, on_cap, on_sphere};
use spherule::{Doubt, Error, FitOptions, Sphere, Vec3};

use crate::common::fitting::{around, even_cap, is_trusted, spiral};
use crate::common::*;

in_both_scalars!(
    #[ignore = "a long simulation"]
    pipes_are_doubted,
    #[ignore = "a long simulation"]
    pipes_in_scan_lines_are_doubted,
    mere_noise_is_doubted,
    #[ignore = "a long simulation"]
    bumpy_planes_are_doubted,
    #[ignore = "a long simulation"]
    corners_are_doubted,
    a_ring_with_a_glitch_is_doubted,
    a_wrong_radius_is_doubted,
    soft_iron_is_doubted,
    slight_gains_are_trusted,
    good_caps_are_trusted,
    short_logs_are_trusted,
    probing_is_trusted,
    probing_in_rings_is_trusted,
    #[ignore = "a long simulation"]
    one_of_many_targets_is_found,
    #[ignore = "a long simulation"]
    cones_are_doubted,
    #[ignore = "a long simulation"]
    tori_are_doubted,
    overlapping_spheres_give_one_or_a_doubt,
    few_poses_beside_soft_iron_are_doubted,
    six_to_eight_precise_places_are_trusted,
    flicker_is_doubted,
    a_compass_is_right_at_its_first_fit,
    a_radius_held_at_a_bound_is_doubted,
);

type V = Vec3<f64>;

/// One random input. It is made about the unit sphere, and then turned, scaled and moved.
struct Trial {
    rng: Rng,
    axes: [V; 3],
    origin: V,
    size: f64,
}

impl Trial {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.rng.f64())
    }

    fn placed(&self, p: V) -> V {
        self.origin + (self.axes[0] * p.x + self.axes[1] * p.y + self.axes[2] * p.z) * self.size
    }

    /// From `counts[0]` to `counts[1]` points, with Gaussian noise of this deviation.
    fn points<T: Real>(
        &mut self,
        counts: [u32; 2],
        deviation: f64,
        mut draw: impl FnMut(&mut Rng) -> V,
    ) -> Vec<Vec3<T>> {
        let count = self.between(counts[0].into(), f64::from(counts[1]) + 1.0) as usize;
        let mut point = |_| {
            let point = draw(&mut self.rng) + noise(&mut self.rng) * deviation;
            self.placed(point).cast()
        };
        (0..count).map(&mut point).collect()
    }

    fn tolerance<T: Real>(&self, tolerance: f64) -> FitOptions<T> {
        FitOptions::new().tolerance(T::of(tolerance * self.size))
    }
}

/// Counts the trials that go the wrong way.
#[track_caller]
fn assert_seldom_wrong(trials: u32, goes_right: impl Fn(&mut Trial) -> bool) {
    let trials = trials * setting("SPHERULE_EFFORT");
    let mut seeds = Rng::with_seed(setting("SPHERULE_SEED").into());
    let is_wrong = |_: &u32| {
        let mut rng = seeds.fork();
        let x = on_sphere(&mut rng);
        let y = x.cross(on_sphere(&mut rng)).try_normalize().unwrap();
        let size = 10_f64.powf(6.0 * rng.f64() - 3.0);
        let origin = in_cube(&mut rng) * size * 30.0;
        !goes_right(&mut Trial { rng, axes: [x, y, x.cross(y)], origin, size })
    };
    let wrong = (0..trials).filter(is_wrong).count();
    println!("{wrong} of {trials} went the wrong way");
    assert!(wrong * 100 <= trials as usize);
}

/// How many of the geometric fit and the streaming one have no doubt.
fn trusting<T: Real>(points: &[Vec3<T>]) -> usize {
    [any_fit(points), streamed(&fitter(points))].into_iter().filter(|&fit| is_trusted(fit)).count()
}

/// Whether a surface gives no trusted sphere. The noise is up to 40% of the tolerance, and the radius may
/// be bounded.
fn is_refused<T: Real>(t: &mut Trial, counts: [u32; 2], draw: impl FnMut(&mut Rng) -> V) -> bool {
    let tolerance = t.between(0.003, 0.06);
    let deviation = tolerance * t.rng.f64() * 0.4;
    let points = t.points::<T>(counts, deviation, draw);
    let bounded = t.tolerance(tolerance).radius_between(T::of(0.4 * t.size), T::of(2.4 * t.size));
    let options = [t.tolerance(tolerance), bounded, bounded.min_count(20)][t.rng.usize(..3)];
    !is_trusted(any_fit_with(&points, &options)) && trusting(&points) == 0
}

fn pipes_are_doubted<T: Real>() {
    assert_seldom_wrong(200, |t| {
        // A scanner sees under half of the way round.
        let (length, arc) = (t.between(1.0, 8.0), [TAU, 0.45 * TAU][t.rng.usize(..2)]);
        is_refused::<T>(t, [100, 3000], |rng| around(arc * rng.f64(), 1.0, length * rng.f64()))
    });
}

/// Any two of the lines lie on a sphere, with no other point near it.
fn pipes_in_scan_lines_are_doubted<T: Real>() {
    assert_seldom_wrong(200, |t| {
        let (lines, each) = (t.between(6.0, 60.0) as u32, t.between(15.0, 60.0) as u32);
        let (arc, taper) = ([TAU, 0.45 * TAU][t.rng.usize(..2)], [0.0, 0.2][t.rng.usize(..2)]);
        let mut places = (0..).map(|k| {
            [f64::from(k % each) / f64::from(each), f64::from(k / each) / f64::from(lines)]
        });
        is_refused::<T>(t, [lines * each; 2], |_| {
            let [turn, along] = places.next().unwrap();
            around(arc * turn, 1.0 + taper * along, 4.0 * along)
        })
    });
}

fn mere_noise_is_doubted<T: Real>() {
    assert_seldom_wrong(200, |t| is_refused::<T>(t, [10, 500], in_cube));
}

fn bumpy_planes_are_doubted<T: Real>() {
    assert_seldom_wrong(200, |t| {
        let (height, waves) = (t.between(0.02, 0.2), t.between(4.0, 30.0));
        let is_rough = t.rng.bool();
        is_refused::<T>(t, [50, 1000], |rng| {
            let V { x, y, z } = in_cube(rng);
            V::new(x, y, height * if is_rough { z } else { (waves * x).sin() * (waves * y).sin() })
        })
    });
}

fn corners_are_doubted<T: Real>() {
    assert_seldom_wrong(200, |t| {
        is_refused::<T>(t, [50, 2000], |rng| {
            let mut point = in_cube(rng);
            point[rng.usize(..3)] = -1.0;
            point
        })
    });
}

fn a_ring_with_a_glitch_is_doubted<T: Real>() {
    assert_seldom_wrong(2000, |t| {
        let (radius, deviation) = (t.between(0.3, 1.0), t.between(1e-4, 0.03));
        let height = (1.0 - radius * radius).sqrt();
        let mut log =
            t.points::<T>([25, 1000], deviation, |rng| around(TAU * rng.f64(), radius, height));
        let (glitch, place) =
            (on_sphere(&mut t.rng) * t.between(0.3, 5.0), t.rng.usize(..log.len()));
        log[place] = t.placed(glitch).cast();
        trusting(&log) == 0
    });
}

fn a_wrong_radius_is_doubted<T: Real>() {
    assert_seldom_wrong(1000, |t| {
        let degrees = t.between(10.0, 180.0);
        // The noise leaves the curve in sight.
        let deviation = (1.0 - degrees.min(90.0).to_radians().cos()) * t.between(1e-5, 0.01);
        let points = t.points::<T>([100, 1000], deviation, |rng| on_cap(rng, V::Z, degrees));
        let radius = t.between(1.15, 3.0).powi([1, -1][t.rng.usize(..2)]) * t.size;
        !is_trusted(any_fit_with(&points, &FitOptions::new().radius(T::of(radius))))
    });
}

fn soft_iron_is_doubted<T: Real>() {
    assert_seldom_wrong(1000, |t| {
        let (gain, deviation) = (t.between(0.1, 0.3), t.between(1e-4, 0.03));
        let gains = V::new(1.0 + gain, 1.0, 1.0 - gain);
        trusting(&t.points::<T>([50, 1000], deviation, |rng| on_sphere(rng) * gains)) == 0
    });
}

fn slight_gains_are_trusted<T: Real>() {
    assert_seldom_wrong(1000, |t| {
        let gains = V::from([(); 3].map(|()| [0.98, 1.0, 1.02][t.rng.usize(..3)]));
        let deviation = t.between(1e-4, 0.03);
        trusting(&t.points::<T>([50, 3000], deviation, |rng| on_sphere(rng) * gains)) == 2
    });
}

fn good_caps_are_trusted<T: Real>() {
    assert_seldom_wrong(300, |t| {
        let (degrees, deviation) = (t.between(40.0, 70.0), t.between(0.003, 0.01));
        // A scan may be even by area, or by angle, which crowds the pole.
        let is_by_area = t.rng.bool();
        let points = t.points::<T>([500, 6000], deviation, |rng| {
            let (sin, cos) = (degrees.to_radians() * rng.f64()).sin_cos();
            if is_by_area { on_cap(rng, V::Z, degrees) } else { around(TAU * rng.f64(), sin, cos) }
        });
        is_trusted(any_fit(&points))
            && is_trusted(any_fit_with(&points, &t.tolerance(4.0 * deviation)))
    });
}

/// Noise alone often bends these by as much as would matter.
fn short_logs_are_trusted<T: Real>() {
    assert_seldom_wrong(2000, |t| {
        is_trusted(any_fit(&t.points::<T>([25, 40], 0.015, |rng| on_cap(rng, V::Z, 90.0))))
    });
}

fn probing_in_rings_is_trusted<T: Real>() {
    assert_seldom_wrong(2000, |t| {
        let (each, has_pole, deviation) = (t.rng.u32(5..10), t.rng.bool(), t.between(1e-6, 2e-4));
        let mut places = (0..2 * each).map(|k| {
            let (sin, cos) = f64::to_radians(if k % 2 == 0 { 90.0 } else { 45.0 }).sin_cos();
            around(TAU * f64::from(k) / f64::from(2 * each), sin, cos)
        });
        let count = 2 * each + u32::from(has_pole);
        let touches = t.points::<T>([count; 2], deviation, |_| places.next().unwrap_or(V::Z));
        trusting(&touches) == 2 && is_trusted(any_fit_with(&touches, &t.tolerance(0.02)))
    });
}

fn probing_is_trusted<T: Real>() {
    assert_seldom_wrong(2000, |t| {
        let deviation = t.between(1e-6, 2e-4);
        let touches = t.points::<T>([9, 19], deviation, |rng| on_cap(rng, V::Z, 90.0));
        is_trusted(any_fit(&touches)) && is_trusted(any_fit_with(&touches, &t.tolerance(1e-3)))
    });
}

fn one_of_many_targets_is_found<T: Real>() {
    assert_seldom_wrong(100, |t| {
        let (count, each) = (t.between(5.0, 40.0) as u32, t.between(100.0, 500.0) as u32);
        let (degrees, deviation) = (t.between(80.0, 180.0), t.between(1e-4, 0.005));
        let centers: Vec<_> = (0..count)
            .map(|k| V::new((k % 6).into(), (k / 6).into(), 0.0) * 20.0 + in_cube(&mut t.rng) * 8.0)
            .collect();
        let mut scan = Vec::new();
        for &center in &centers {
            scan.extend(
                t.points::<T>([each, each], deviation, |rng| center + on_cap(rng, V::Z, degrees)),
            );
        }
        let fit = any_fit_with(&scan, &t.tolerance(0.02).min_count(each as usize * 3 / 5));
        let is_at = |center: V| {
            fit.unwrap().sphere.center.cast().distance(t.placed(center)) < 0.02 * t.size
        };
        is_trusted(fit) && centers.into_iter().any(is_at)
    });
}

fn cones_are_doubted<T: Real>() {
    assert_seldom_wrong(200, |t| {
        let (slope, arc) = (t.between(0.1, 2.0), [TAU, 0.45 * TAU][t.rng.usize(..2)]);
        is_refused::<T>(t, [100, 3000], |rng| {
            let radius = 1.5 * rng.f64().sqrt();
            around(arc * rng.f64(), radius, radius / slope)
        })
    });
}

fn tori_are_doubted<T: Real>() {
    assert_seldom_wrong(200, |t| {
        let (major, minor) =
            if t.rng.bool() { (t.between(1.2, 4.0), 1.0) } else { (1.0, t.between(0.1, 0.6)) };
        is_refused::<T>(t, [100, 3000], |rng| {
            let (sin, cos) = (TAU * rng.f64()).sin_cos();
            around(TAU * rng.f64(), major + minor * cos, minor * sin)
        })
    });
}

/// A fit with no doubt must be one of the two, to a tenth of the radius.
fn overlapping_spheres_give_one_or_a_doubt<T: Real>() {
    assert_seldom_wrong(200, |t| {
        let pair = [Sphere::UNIT, Sphere::new(V::X * t.between(0.3, 1.8), t.between(0.7, 1.3))];
        let tolerance = t.between(0.003, 0.06);
        let deviation = tolerance * t.rng.f64() * 0.4;
        let points = t.points::<T>([100, 3000], deviation, |rng| {
            loop {
                let side = rng.usize(..2);
                let point = pair[side].center + on_sphere(rng) * pair[side].radius;
                if !pair[1 - side].contains_point(point) {
                    break point;
                }
            }
        });
        let fits = [
            any_fit(&points),
            streamed(&fitter(&points)),
            any_fit_with(&points, &t.tolerance(tolerance)),
        ];
        fits.into_iter().filter(|&fit| is_trusted(fit)).flatten().all(|fit| {
            let off = |ball: &Sphere<f64>| fit.sphere.center.cast().distance(t.placed(ball.center));
            pair.iter().any(|ball| off(ball) < 0.1 * ball.radius * t.size)
        })
    });
}

/// `count` directions, of which no two are within a radian.
fn spread_out(rng: &mut Rng, count: usize) -> Vec<V> {
    loop {
        let places: Vec<_> = (0..count).map(|_| on_sphere(rng)).collect();
        if (0..count).all(|k| places[..k].iter().all(|other| other.distance(places[k]) > 0.96)) {
            return places;
        }
    }
}

fn few_poses_beside_soft_iron_are_doubted<T: Real>() {
    assert_seldom_wrong(2000, |t| {
        let (count, gain, deviation) =
            (t.rng.usize(4..6), t.between(0.1, 0.3), t.between(1e-4, 0.02));
        let (poses, gains) = (spread_out(&mut t.rng, count), V::new(1.0 + gain, 1.0, 1.0 - gain));
        trusting(&t.points::<T>([12, 1000], deviation, |rng| poses[rng.usize(..count)] * gains))
            == 0
    });
}

fn six_to_eight_precise_places_are_trusted<T: Real>() {
    assert_seldom_wrong(1000, |t| {
        // Each place is a corner of an octahedron or a point of a spiral, moved a little. It may be read many times.
        let (count, repeats, deviation) =
            (t.rng.u32(6..9), [1, 1, 30][t.rng.usize(..3)], t.between(1e-6, 2e-4));
        let even = if t.rng.bool() && count == 6 {
            vec![V::X, V::Y, V::Z, -V::X, -V::Y, -V::Z]
        } else {
            spiral(count, even_cap(180.0))
        };
        let moved: Vec<_> = even
            .iter()
            .map(|&p| (p + in_cube(&mut t.rng) * 0.15).try_normalize().unwrap())
            .collect();
        let mut places = moved.into_iter().cycle();
        trusting(&t.points::<T>([count * repeats; 2], deviation, |_| places.next().unwrap())) == 2
    });
}

/// A calibration has turned the sensor's counts, and given each axis its own gain.
fn flicker_is_doubted<T: Real>() {
    assert_seldom_wrong(1000, |t| {
        let gains = V::from([(); 3].map(|()| t.between(1.0, 2.0)));
        trusting(&t.points::<T>([40, 500], 0.0, |rng| {
            V::from([(); 3].map(|()| f64::from(rng.u8(..2)))) * gains
        })) == 0
    });
}

/// The device wanders from pose to pose, and firmware takes the first fit that it is given.
fn a_compass_is_right_at_its_first_fit<T: Real>() {
    assert_seldom_wrong(200, |t| {
        let (gain, deviation, speed) =
            (t.between(0.01, 0.2), t.between(1e-3, 0.02), t.between(0.03, 0.3));
        let (mut at, mut heading) = (on_sphere(&mut t.rng), on_sphere(&mut t.rng));
        let log = t.points::<T>([400; 2], deviation, |rng| {
            heading = (heading - at * at.dot(heading) + noise(rng) * 0.3).try_normalize().unwrap();
            at = (at + heading * speed).try_normalize().unwrap();
            at * V::new(1.0 + gain, 1.0, 1.0 - gain)
        });
        let mut fitter = spherule::SphereFitter::new();
        let first =
            log.iter().find_map(|&sample| fitter.push(sample).and_then(|()| fitter.fit()).ok());
        first.is_none_or(|fit| fit.sphere.center.cast().distance(t.origin) < 0.15 * t.size)
    });
}

fn a_radius_held_at_a_bound_is_doubted<T: Real>() {
    assert_seldom_wrong(500, |t| {
        let (degrees, off) = (t.between(50.0, 180.0), t.between(0.003, 0.1));
        let points = t.points::<T>([100, 1000], off / 300.0, |rng| on_cap(rng, V::Z, degrees));
        let [low, high] = if t.rng.bool() { [0.5, 1.0 - off] } else { [1.0 + off, 2.0] };
        let options = FitOptions::new().radius_between(T::of(low * t.size), T::of(high * t.size));
        Sphere::fit_with(&points, &options) == Err(Error::Doubtful(Doubt::WrongRadius))
    });
}
