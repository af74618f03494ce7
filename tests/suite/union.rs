//! Unions of spheres, and spheres in boxes, against closed forms and quadrature.

use std::f64::consts::{PI, TAU};

use spherule::broad_phase::{PairFinder, PeriodicBox};
use spherule::{Aabb, Error, Sphere, Vec3};

use crate::common::pairs::erased;
use crate::common::shapes::{in_cube, on_sphere};
use crate::common::strategies::{Scene, scenes, sphere_of, wild};
use crate::common::*;

in_both_scalars!(
    two_and_three_spheres_have_their_closed_forms,
    lattices_have_their_closed_forms,
    awkward_unions_match_quadrature,
    the_first_of_equal_spheres_has_it_all,
    a_box_gives_the_shares_of_explicit_images,
    a_cell_inside_a_sphere_is_full,
    bad_spheres_are_refused,
    any_bits_give_shares_or_an_error,
    only_true_twins_count_as_equal,
    a_repeated_call_allocates_nothing,
    a_grid_of_boxes_shares_out_a_ball,
    boxes_have_their_closed_forms,
);

/// The stated error, in epsilons of a sphere's own area or volume.
const ERROR: f64 = 32.0;

/// Each sphere's area and volume.
fn shares<T: Real>(cell: Option<PeriodicBox<T>>, spheres: &[Sphere<T>]) -> Vec<[f64; 2]> {
    let mut finder = PairFinder::new();
    finder.set_box(cell);
    let shares = finder.measure_union(spheres).unwrap();
    assert!(shares.iter().all(|share| share.area >= T::ZERO && share.volume >= T::ZERO));
    shares.iter().map(|share| [share.area.wide(), share.volume.wide()]).collect()
}

/// Unlike `Sphere::cast`, this does not round outwards.
fn nearest<T: Real>(sphere: Sphere<f64>) -> Sphere<T> {
    Sphere::new(sphere.center.cast(), T::of(sphere.radius))
}

fn whole(radius: f64) -> [f64; 2] {
    [4.0 * PI * radius.powi(2), 4.0 / 3.0 * PI * radius.powi(3)]
}

fn total(shares: impl IntoIterator<Item = [f64; 2]>) -> [f64; 2] {
    shares.into_iter().fold([0.0; 2], |sum, share| [sum[0] + share[0], sum[1] + share[1]])
}

#[track_caller]
fn assert_share<T: Real>(found: [f64; 2], expected: [f64; 2], of: [f64; 2], error: f64) {
    // A small sphere's volume underflows at the bottom of the range.
    let least = 8.0 * T::min_positive_value().wide() * T::EPS;
    (0..2).for_each(|k| assert_near(found[k], expected[k], error * of[k] + least));
}

/// The share of a sphere that is cut by `faces` planes at a distance of 1/2. Each meets `sides` others, whose
/// normals are at `angle` to its own. No three of them may meet inside the sphere.
fn regular_share(radius: f64, faces: f64, sides: f64, angle: f64) -> [f64; 2] {
    let cosine = (0.5 / radius).min(1.0);
    let sine_squared = 1.0 - cosine * cosine;
    // Two caps overlap in a lens. It spans twice this angle about each cap's pole, and has this angle at its tips.
    let span = ((angle / 2.0).tan() * cosine / sine_squared.sqrt()).min(1.0).acos();
    let tip = 2.0 * ((angle / 2.0).cos() * span.sin()).asin();
    let lenses = faces * sides * (tip - 2.0 * span * cosine);
    let area = radius * radius * (4.0 * PI - faces * TAU * (1.0 - cosine) + lenses);
    let face = radius * radius * sine_squared * (PI - sides * (span - span.sin() * span.cos()));
    [area, (radius * area + faces * face / 2.0) / 3.0]
}

fn two_and_three_spheres_have_their_closed_forms<T: Real>() {
    check(1000, scenes::<T, _>(|s| [s.sphere::<T>(), s.sphere()]), |pair| {
        let [a, b] = pair.map(|sphere| sphere.cast::<f64>());
        let distance = a.center.distance(b.center);
        for (found, (own, other)) in shares(None, &pair).into_iter().zip([(a, b), (b, a)]) {
            let r = own.radius;
            let plane = (distance + (r - other.radius) * (r + other.radius) / distance) / 2.0;
            let kept = (r + plane).clamp(0.0, 2.0 * r);
            if a != b {
                let expected = [TAU * r * kept, PI * kept * kept * (r - kept / 3.0)];
                // A far larger sphere's surface is known only to an epsilon of its own radius.
                let scale = whole(r).map(|x| x * (other.radius / r).max(1.0));
                assert_share::<T>(found, expected, scale.map(|x| x.max(0.0)), ERROR * T::EPS);
            }
        }
    });
    for radius in [0.4, 0.5, 0.55, 3_f64.sqrt().recip(), 0.7, 1.0, 30.0] {
        let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis / 2_f64.sqrt());
        let spheres = corners.map(|corner| nearest::<T>(Sphere::new(corner, radius)));
        for found in shares(None, &spheres) {
            let expected = regular_share(radius, 2.0, 1.0, PI / 3.0);
            assert_share::<T>(found, expected, whole(radius), ERROR * T::EPS);
        }
    }
}

/// A crystal whose nearest neighbours are 1 apart.
struct Lattice {
    vectors: [[f64; 3]; 3],
    points: Vec<[f64; 3]>,
    neighbors: f64,
    /// The angle between adjacent bonds.
    angle: f64,
    /// The radii at which spheres touch, three or more meet on a line, and the first holes close.
    critical: [f64; 3],
    /// The radius at which the last holes close.
    covering: f64,
}

fn lattices() -> [Lattice; 4] {
    let (half, third) = (0.5_f64.sqrt(), (1.0_f64 / 3.0).sqrt());
    let cube = |side: f64| [[side, 0.0, 0.0], [0.0, side, 0.0], [0.0, 0.0, side]];
    let faces = [[0.0, half, half], [half, 0.0, half], [half, half, 0.0]];
    let close_packed = |vectors, points| Lattice {
        vectors,
        points,
        neighbors: 12.0,
        angle: PI / 3.0,
        critical: [0.5, third, 0.375_f64.sqrt()],
        covering: half,
    };
    let (row, layer) = (0.75_f64.sqrt(), (2.0_f64 / 3.0).sqrt());
    let hexagonal = [[1.0, 0.0, 0.0], [0.5, row, 0.0], [0.0, 0.0, 2.0 * layer]];
    [
        Lattice {
            vectors: cube(1.0),
            points: vec![[0.0; 3]],
            neighbors: 6.0,
            angle: PI / 2.0,
            critical: [0.5, half, row],
            covering: row,
        },
        close_packed(faces, vec![[0.0; 3]]),
        close_packed(cube(2.0 * half), [&[[0.0; 3]], &faces[..]].concat()),
        close_packed(hexagonal, vec![[0.0; 3], [0.5, row / 3.0, layer]]),
    ]
}

fn lattices_have_their_closed_forms<T: Real>() {
    check(12, scenes::<T, _>(Scene::axes), |turned| {
        for (axes, lattice) in [turned, [Vec3::X, Vec3::Y, Vec3::Z]]
            .into_iter()
            .flat_map(|axes| lattices().map(|lattice| (axes, lattice)))
        {
            let place = |[x, y, z]: [f64; 3]| axes[0] * x + axes[1] * y + axes[2] * z;
            let [a, b, c] = lattice.vectors.map(place);
            let cell = PeriodicBox::from_vectors(&[a, b, c].map(Vec3::cast::<T>)).unwrap();
            let assert_all = |radius: f64, expected: [f64; 2]| {
                let sphere = |&point| nearest::<T>(Sphere::new(place(point), radius));
                let spheres: Vec<_> = lattice.points.iter().map(sphere).collect();
                for found in shares(Some(cell), &spheres) {
                    assert_share::<T>(found, expected, whole(radius), ERROR * T::EPS);
                }
            };
            for radius in lattice.critical.into_iter().flat_map(|r| [r * 0.95, r]) {
                assert_all(radius, regular_share(radius, lattice.neighbors, 4.0, lattice.angle));
            }
            let each = a.cross(b).dot(c).abs() / lattice.points.len() as f64;
            for radius in [lattice.covering, 0.9, 1.0, 2_f64.sqrt(), 2.0] {
                assert_all(radius, [0.0, each]);
            }
        }
    });
}

/// A few spheres that tie in every way that they can.
fn awkward<T: Real>(s: &mut Scene) -> Vec<Sphere<T>> {
    let (hub, [x, y, z], size) = (s.point::<T>().cast::<f64>(), s.axes(), s.size);
    let (kind, count) = (s.rng.u8(..8), s.count(2..7));
    let mut spheres: Vec<Sphere<f64>> = Vec::new();
    for k in 0..count {
        let (last, step) = (*spheres.last().unwrap_or(&Sphere::new(hub, size)), s.vector::<f64>());
        let (length, turn) = (s.length::<f64>(), TAU * k as f64 / (count - 1) as f64);
        let through_hub = Sphere::new(hub + step, step.length());
        let at_hub = Sphere::new(hub, size / 2.0);
        let nudge = in_cube(&mut s.rng) * size * T::EPS.powf(s.rng.f64());
        let pole = on_sphere(&mut s.rng);
        let sphere = match kind {
            0 => through_hub,
            // These all pass through one circle.
            1 => Sphere::new(hub + x * step.x, step.x.hypot(size / 2.0)),
            // The first centre is on every radical plane, and so on the faces and edges of its cell.
            2 if k > 0 => Sphere::new(hub + step, step.length().hypot(size / 2.0)),
            3 if k > 0 => {
                Sphere::new(hub + (y * turn.cos() + z * turn.sin()) * size, size * 1.25_f64.sqrt())
            }
            2 | 3 => at_hub,
            4 => last.translated(nudge),
            5 => s.sphere::<T>().cast(),
            _ => {
                let outside = Sphere::new(last.center + pole * (last.radius + length), length);
                let inside = Sphere::new(last.center + pole * (last.radius - length), length);
                let nested = Sphere::new(last.center, length);
                s.pick(&[last, outside, inside, nested, Sphere::new(hub + step, 0.0), through_hub])
            }
        };
        spheres.push(nearest::<T>(sphere).cast());
    }
    spheres.into_iter().map(nearest).collect()
}

fn awkward_unions_match_quadrature<T: Real>() {
    check(
        500,
        scenes::<T, _>(|s| (awkward::<T>(s), s.size, s.rng.fork())),
        |(spheres, size, mut rng)| {
            let local = |sphere: &Sphere<T>| {
                let step = sphere.center.cast::<f64>() - spheres[0].center.cast();
                Sphere::new(step / size, sphere.radius.wide() / size)
            };
            let (areas, volume) = slices::measure(&spheres.iter().map(local).collect::<Vec<_>>());
            let expected = [areas.iter().sum::<f64>() * size * size, volume * size.powi(3)];
            let scale = total(spheres.iter().map(|sphere| whole(sphere.radius.wide())));
            let found = shares(None, &spheres);
            // The quadrature is less accurate than what it checks in `f64`.
            let error = (ERROR * T::EPS).max(1e-10);
            assert_share::<T>(total(found.clone()), expected, scale, error);
            // How near twins divide an area between them turns on the last bits of their centres.
            let is_twin = |a: &Sphere<T>, b: &Sphere<T>| {
                a != b && a.center.distance(b.center).wide() < size / 100.0
            };
            if !spheres.iter().any(|a| spheres.iter().any(|b| is_twin(a, b))) {
                for (found, area) in found.iter().zip(areas) {
                    assert_near(found[0], area * size * size, error * scale[0]);
                }
            }

            let mut shuffled = spheres.clone();
            rng.shuffle(&mut shuffled);
            assert_share::<T>(total(shares(None, &shuffled)), total(found), scale, ERROR * T::EPS);
        },
    );
}

fn the_first_of_equal_spheres_has_it_all<T: Real>() {
    let (twin, other) = (ball::<T>(0.5, 0.25, 0.0, 1.0), ball(1.0, 1.0, 0.0, 0.75));
    let alone = shares(None, &[twin, other]);
    assert_eq!(shares(None, &[twin, twin, other, twin]), [alone[0], [0.0; 2], alone[1], [0.0; 2]]);

    let cell = PeriodicBox::orthorhombic(v(8.0, 8.0, 8.0)).ok();
    let found = shares(cell, &[twin.translated(v(16.0, -8.0, 0.0)), twin]);
    assert_eq!(found, [shares(None, &[twin])[0], [0.0; 2]]);
}

fn a_box_gives_the_shares_of_explicit_images<T: Real>() {
    let crystals = scenes::<T, _>(|s| {
        let count = s.count(1..5);
        let radii: Vec<_> = (0..count).map(|_| s.pick(&[0.25, 0.5, 0.8, 1.3]) * s.size).collect();
        (s.crystal::<T>(count), radii)
    });
    check(150, crystals, |(crystal, radii)| {
        let sphere = |(&center, &radius): (_, &f64)| Sphere::new(center, T::of(radius));
        let spheres: Vec<_> = crystal.points.iter().zip(&radii).map(sphere).collect();
        let mut expected = Vec::new();
        for (i, &radius) in radii.iter().enumerate() {
            let (mut around, mut own) = (Vec::new(), 0);
            for (j, &other) in radii.iter().enumerate() {
                for (shift, step) in crystal.images(i, j, radius + other) {
                    own = if (j, shift) == (i, [0; 3]) { around.len() } else { own };
                    around.push(Sphere::new(step, other));
                }
            }
            expected.push(shares(None, &around)[own]);
        }
        // Only the totals are stable when two images nearly coincide.
        let scale = total(radii.iter().map(|_| whole(1.3 * crystal.size)));
        let found = total(shares(crystal.periodic_box(), &spheres));
        assert_share::<T>(found, total(expected), scale, ERROR * T::EPS);
    });
}

fn a_cell_inside_a_sphere_is_full<T: Real>() {
    check(
        30,
        scenes::<T, _>(|s| (s.axes(), s.size, in_cube(&mut s.rng))),
        |([x, y, z], size, lean)| {
            let vectors =
                [x, y + x * lean.x, z + x * lean.y + y * lean.z].map(|v| (v * size).cast::<T>());
            let spheres = [(Vec3::ZERO, 2.0), (lean, 2.0), (lean / 2.0, 1.9)]
                .map(|(center, radius)| nearest::<T>(Sphere::new(center * size, radius * size)));
            let found = total(shares(PeriodicBox::from_vectors(&vectors).ok(), &spheres));
            assert_share::<T>(found, [0.0, size.powi(3)], whole(2.0 * size), ERROR * T::EPS);
        },
    );
}

fn bad_spheres_are_refused<T: Real>() {
    let (good, mut finder) = (Sphere::<T>::UNIT, PairFinder::new());
    assert_eq!(finder.measure_union(&[]), Ok(&[][..]));
    for bad in [
        ball(f64::NAN, 0.0, 0.0, 1.0),
        ball(0.0, 0.0, 0.0, f64::INFINITY),
        ball(0.0, 0.0, 0.0, -1.0),
    ] {
        let spheres = [good, bad, bad];
        let error = finder.pairs(&spheres).unwrap_err();
        assert!(error.to_string().contains(" 1 "), "{error}");
        assert_eq!(finder.measure_union(&spheres), Err(error));
        assert_eq!(
            finder.for_each_touching(&spheres, erased(&mut |_| panic!("reported"))),
            Err(error)
        );
    }
    // Its volume would overflow.
    let huge = Sphere::new(Vec3::ZERO, T::max_value().cbrt());
    assert_eq!(finder.measure_union(&[good, huge]), Err(Error::OutOfRange));
    finder.set_box(PeriodicBox::orthorhombic(v(0.001, 0.001, 0.001)).ok());
    assert_eq!(finder.measure_union(&[good]), Err(Error::TooManyImages));
}

fn any_bits_give_shares_or_an_error<T: Real>() {
    check(5000, wild::<T, 24>(), |numbers| {
        let spheres: Vec<_> = numbers.chunks(4).map(sphere_of).collect();
        let [a, b] = [&numbers[4..], &numbers[8..]].map(|n| sphere_of(n).center);
        let volume = spheres[0].overlap_volume_aabb(&Aabb::new(a.min(b), a.max(b)));
        assert!(volume >= T::ZERO || !(spheres[0].is_valid() && a.is_finite() && b.is_finite()));
        for (share, sphere) in
            PairFinder::new().measure_union(&spheres).unwrap_or(&[]).iter().zip(&spheres)
        {
            let most = |whole: T| whole * T::of(1.0 + ERROR * T::EPS) + T::min_positive_value();
            assert!(T::ZERO <= share.area && share.area <= most(sphere.surface_area()));
            assert!(T::ZERO <= share.volume && share.volume <= most(sphere.volume()));
        }
    });
}

fn only_true_twins_count_as_equal<T: Real>() {
    // A far sphere in a huge box must not blur two that lie near the origin.
    let (side, radius) = (1.0 / T::EPS, 0.1);
    let cell = PeriodicBox::orthorhombic(v(side, side, side)).ok();
    let spheres = [0.0, 0.15, 0.45 * side].map(|x| ball::<T>(x, 0.0, 0.0, radius));
    let found = shares(cell, &spheres);
    assert_near(found[1][0], 0.875 * whole(radius)[0], 1e-6);
    // These are one rounding apart across a face, which leaves no true direction between them.
    let cell = PeriodicBox::orthorhombic(v(4.0, 4.0, 4.0)).ok();
    let found = shares(cell, &[2.0 - T::EPS, -2.0 + T::EPS].map(|x| ball::<T>(x, 0.0, 0.0, 1.0)));
    assert_near(found[0][0], whole(1.0)[0], ERROR * T::EPS);
    assert_eq!(found[1], [0.0; 2]);
    // The square of this distance underflows.
    let twin = Sphere::new(
        Vec3::X * (T::min_positive_value() * T::epsilon() * T::of(0.7)).sqrt() * T::of(0.8),
        T::ONE,
    );
    assert_share::<T>(
        total(shares(None, &[Sphere::UNIT, twin])),
        whole(1.0),
        whole(1.0),
        ERROR * T::EPS,
    );
}

fn a_repeated_call_allocates_nothing<T: Real>() {
    let points = shapes::cloud(1000, |rng| in_cube(rng) * 10.0);
    let spheres: Vec<_> =
        points.iter().map(|&[x, y, z]| ball::<T>(x, y, z, 1.5 + x / 20.0)).collect();
    let mut finder = PairFinder::periodic(PeriodicBox::orthorhombic(v(20.0, 20.0, 20.0)).unwrap());
    let first = finder.measure_union(&spheres).unwrap().to_vec();
    let again =
        allocation_counter::measure(|| assert!(finder.measure_union(&spheres) == Ok(&first[..])));
    assert_eq!(again.count_total, 0);
}

fn a_grid_of_boxes_shares_out_a_ball<T: Real>() {
    let grids = scenes::<T, _>(|s| {
        let sphere = s.sphere::<T>();
        let walls = sphere.center.to_array().map(|middle| {
            let mut walls = vec![T::neg_infinity(), T::infinity()];
            for _ in 0..s.count(0..6) {
                let anywhere = s.rng.f64() * 1.2;
                let offset =
                    s.pick(&[anywhere, anywhere, 0.0, 1.0, 0.5_f64.sqrt(), 3_f64.sqrt().recip()]);
                walls.push(middle + sphere.radius * T::of(offset * s.pick(&[-1.0, 1.0])));
            }
            walls.sort_by(|a, b| a.partial_cmp(b).unwrap());
            walls
        });
        (sphere, walls)
    });
    check(500, grids, |(sphere, [xs, ys, zs])| {
        let mut sum = 0.0;
        for (x, y) in xs.windows(2).flat_map(|x| ys.windows(2).map(move |y| (x, y))) {
            for z in zs.windows(2) {
                let [low, high] = [0, 1].map(|k| Vec3::new(x[k], y[k], z[k]));
                sum += sphere.overlap_volume_aabb(&Aabb::new(low, high)).wide();
            }
        }
        let volume = whole(sphere.radius.wide())[1];
        assert_near(
            sum,
            volume,
            ERROR * T::EPS * volume + 1e3 * (T::min_positive_value() * T::epsilon()).wide(),
        );
    });
}

fn boxes_have_their_closed_forms<T: Real>() {
    let volume = |radius: f64, low: [f64; 3], high: [f64; 3]| {
        let aabb = Aabb::new(Vec3::from(low).cast(), Vec3::from(high).cast());
        ball::<T>(0.0, 0.0, 0.0, radius).overlap_volume_aabb(&aabb).wide()
    };
    let (far, tolerance) = (f64::INFINITY, 8.0 * T::EPS);
    for radius in [0.3, 0.5, 0.6, 0.5_f64.sqrt(), 0.8, 0.75_f64.sqrt()] {
        let expected = regular_share(radius, 6.0, 4.0, PI / 2.0)[1];
        assert_near(volume(radius, [-0.5; 3], [0.5; 3]), expected, tolerance);
        assert_near(volume(radius, [0.0; 3], [0.5; 3]), expected / 8.0, tolerance);
    }
    for depth in [0.0, 0.125, 1.0, 1.75, 2.0] {
        let cap = PI * depth * depth * (1.0 - depth / 3.0);
        assert_near(volume(1.0, [-far, 1.0 - depth, -far], [far; 3]), cap, 4.0 * tolerance);
    }
    assert_eq!(volume(1.0, [0.125; 3], [0.375; 3]), 0.25_f64.powi(3));
    assert_eq!(volume(1.0, [0.75; 3], [2.0; 3]), 0.0);
    let (thin, huge) = (T::min_positive_value().wide(), T::max_value().wide());
    assert!(volume(huge, [0.0, 0.0, -0.75 * huge], [thin, thin, 0.75 * huge]) <= 8.0 * thin);
    assert_eq!(volume(1.0, [0.5, 0.0, 0.0], [0.25, 1.0, 1.0]), 0.0);
    assert!(volume(1.0, [f64::NAN, 0.0, 0.0], [1.0; 3]).is_nan());
    assert!(volume(f64::NAN, [0.0; 3], [1.0; 3]).is_nan());
}
