//! Sets and pair searches against the brute-force loop over the single query.

use spherule::broad_phase::{self, PairFinder, PeriodicBox};
use spherule::{Aabb, Error, Frustum, Plane, Ray, Sphere, SphereSet, Vec3};

use crate::common::strategies::{scenes, sphere_of, wild};
use crate::common::*;

in_both_scalars!(
    sets_match_the_single_queries,
    pairs_match_brute_force,
    pairs_of_any_bits_match_brute_force,
    periodic_pairs_match_brute_force,
    displacement_is_the_shortest_image,
    periodic_edges,
    bad_input_is_named_before_any_pair,
    memory_follows_the_count,
);

fn sets_match_the_single_queries<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let count = s.count(0..140);
        let mut spheres = s.crowd::<T>(count);
        for sphere in spheres.iter_mut().step_by(7) {
            let odd = T::of([f64::NAN, f64::INFINITY, -s.size][s.rng.usize(..3)]);
            *[&mut sphere.radius, &mut sphere.center.y][s.rng.usize(..2)] = odd;
        }
        let planes: Vec<_> = (0..s.rng.u8(1..=6))
            .map(|_| Plane::from_point_normal(s.point::<T>(), s.axes()[0].cast()).unwrap())
            .collect();
        (
            spheres,
            s.sphere::<T>(),
            s.vector::<T>(),
            Frustum::from_planes(&planes).unwrap(),
            s.rng.u64(..),
        )
    });
    check(1000, cases, |(mut spheres, probe, step, frustum, seed)| {
        let mut set: SphereSet<T> = spheres.iter().copied().collect();
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..rng.usize(..40) {
            let index = rng.usize(..spheres.len() + 2);
            let before = spheres.get(index).copied();
            let old = if rng.bool() {
                before.inspect(|_| _ = spheres.swap_remove(index));
                set.swap_remove(index)
            } else {
                before.inspect(|_| spheres[index] = probe.translated(step));
                set.set(index, probe.translated(step))
            };
            assert_eq!(format!("{old:?}"), format!("{before:?}"));
            if rng.u8(..4) == 0 {
                spheres.push(probe);
                set.push(probe);
            }
        }
        assert_eq!(format!("{set:?}"), format!("{spheres:?}"));

        let valid = || spheres.iter().enumerate().filter(|(_, s)| s.is_valid());
        let agree = |query: &dyn Fn(&mut Vec<usize>), single: &dyn Fn(&Sphere<T>) -> bool| {
            let mut hits = vec![9];
            query(&mut hits);
            assert_eq!(
                hits,
                valid().filter(|(_, s)| single(s)).map(|(i, _)| i).collect::<Vec<_>>()
            );
        };
        let (aabb, ray) =
            (Aabb::new(probe.center, probe.center + step.abs()), Ray::new(probe.center, step));
        agree(&|hits| set.containing_point(probe.center, hits), &|s| {
            s.contains_point(probe.center)
        });
        agree(&|hits| set.intersecting_sphere(&probe, hits), &|s| s.intersects_sphere(&probe));
        agree(&|hits| set.intersecting_aabb(&aabb, hits), &|s| s.intersects_aabb(&aabb));
        agree(&|hits| set.intersecting_frustum(&frustum, hits), &|s| {
            s.intersects_frustum(&frustum)
        });
        assert_eq!(
            set.any_intersects_sphere(&probe),
            valid().any(|(_, s)| s.intersects_sphere(&probe))
        );
        let casts = valid().filter_map(|(i, s)| Some((i, s.cast_ray(&ray)?)));
        assert_eq!(set.cast_ray(&ray), casts.min_by(|a, b| a.1.partial_cmp(&b.1).unwrap()));

        let (centers, mut inside): (Vec<_>, _) =
            (spheres.iter().map(|s| s.center).collect(), Vec::new());
        probe.for_each_contained(&centers, |i| inside.push(i));
        assert_eq!(
            inside,
            (0..centers.len()).filter(|&i| probe.contains_point(centers[i])).collect::<Vec<_>>()
        );

        set.clear();
        set.push(probe);
        assert_eq!((set.len(), set.cast_ray(&ray)), (1, Some((0, T::ZERO))));
    });
}

/// The shortest step between images of two coordinates, by trying each nearby image.
///
/// Each coordinate is first replaced by its image nearest the origin, which is exact. That fixes
/// how the difference rounds, so that pairs which only just touch have one right answer.
fn nearest_image<T: Real>(from: T, to: T, length: T) -> T {
    let shortest = |x: T| {
        let images = [x, x - length, x + length].into_iter();
        images.min_by(|a, b| a.abs().partial_cmp(&b.abs()).unwrap()).unwrap()
    };
    if length.is_finite() {
        shortest(shortest(to % length) - shortest(from % length))
    } else {
        to - from
    }
}

fn assert_pairs<T: Real>(spheres: &[Sphere<T>], cell: Option<PeriodicBox<T>>) {
    let touch = |a: &Sphere<T>, b: &Sphere<T>| match cell {
        Some(cell) => {
            let [from, to, lengths] = [a.center, b.center, cell.lengths()].map(Vec3::to_array);
            let step = Vec3::from([0, 1, 2].map(|k| nearest_image(from[k], to[k], lengths[k])));
            step.length_squared() <= (a.radius + b.radius).powi(2)
        }
        None => a.intersects_sphere(b),
    };
    pairs::assert_found(spheres, cell, touch);
}

fn pairs_match_brute_force<T: Real>() {
    for (cases, counts) in [(600, 0..70), (150, 70..600), (12, 1000..2500)] {
        let crowds = scenes::<T, _>(move |s| {
            let count = s.count(counts.clone());
            s.crowd::<T>(count)
        });
        check(cases, crowds, |spheres| assert_pairs(&spheres, None));
    }
}

fn pairs_of_any_bits_match_brute_force<T: Real>() {
    check(1000, (wild::<T, 400>(), wild::<T, 3>()), |(numbers, lengths)| {
        let limit = T::max_value().sqrt() / T::of(16.0);
        let spheres: Vec<_> =
            numbers.chunks(4).map(sphere_of).filter(|s| s.is_valid() && s.radius < limit).collect();
        assert_pairs(&spheres, None);
        let lengths =
            Vec3::from(lengths.map(|x| if x.abs() > limit { T::infinity() } else { x.abs() }));
        assert_pairs(&spheres, PeriodicBox::orthorhombic(lengths).ok());
    });
}

fn periodic_pairs_match_brute_force<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let count = s.count(0..400);
        let lengths = [(); 3].map(|()| {
            let any = 0.02 + 2.0 * s.rng.f64();
            [f64::INFINITY, 0.875, 0.25, 2.0, any, any, 4.0, 12.0][s.rng.usize(..8)] * s.size
        });
        (s.crowd::<T>(count), PeriodicBox::orthorhombic(Vec3::from(lengths).cast()).unwrap())
    });
    check(500, cases, |(spheres, cell)| assert_pairs(&spheres, Some(cell)));
}

fn displacement_is_the_shortest_image<T: Real>() {
    check(2000, (1..50_i32, -9999..9999_i32, -9999..9999_i32), |(length, from, to)| {
        let cell = PeriodicBox::orthorhombic(Vec3::splat(T::of(length.into()))).unwrap();
        let step = cell
            .displacement(Vec3::splat(T::of(from.into())), Vec3::splat(T::of(to.into())))
            .z
            .wide() as i32;
        assert!(2 * step.abs() <= length && (to - from - step) % length == 0);
    });
}

fn periodic_edges<T: Real>() {
    let edges = [
        0.0,
        -0.0,
        10.0,
        -10.0,
        -1e-30,
        10.0 - 10.0 * T::EPS,
        5.0,
        -5.0,
        5.0 + 5.0 * T::EPS,
        20.0,
        0.5,
        9.5,
    ];
    for radius in [0.0, 0.25, 2.499, 30.0] {
        let spheres: Vec<_> =
            edges.iter().flat_map(|&x| edges.map(|y| ball::<T>(x, y, -x, radius))).collect();
        assert_pairs(&spheres, Some(PeriodicBox::orthorhombic(v(10.0, 10.0, 10.0)).unwrap()));
    }
}

fn bad_input_is_named_before_any_pair<T: Real>() {
    let (good, mut finder) = ([Sphere::<T>::UNIT; 2], PairFinder::new());
    let never = |_, _| panic!("a pair was reported");
    for (radius, message) in [
        (T::nan(), "element 2 is NaN or infinite"),
        (-T::ONE, "sphere 2 has a negative radius"),
        (T::max_value(), "the input's lengths are outside the scalar's range"),
    ] {
        let spheres = [good[0], good[1], Sphere::new(Vec3::ZERO, radius)];
        let errors = [
            broad_phase::for_each_pair(&spheres, &mut [0; 3], never).unwrap_err(),
            finder.for_each_pair(&spheres, never).unwrap_err(),
            finder.pairs(&spheres).unwrap_err(),
            finder.pairs_between(&good, &spheres[2..]).unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.to_string()), [message; 4]);
        assert_eq!(finder.pairs(&good).unwrap(), [(0, 1)]);
    }
    assert!(matches!(
        broad_phase::for_each_pair(&good, &mut [0], never),
        Err(Error::ScratchTooShort { needed: 2, .. })
    ));
    for length in [0.0, -1.0, f64::NAN] {
        assert!(matches!(
            PeriodicBox::<T>::orthorhombic(v(1.0, length, 1.0)),
            Err(Error::BoxLength { axis: 1, .. })
        ));
    }
}

/// Just over a power of two, where the table of buckets is at its largest.
fn memory_follows_the_count<T: Real>() {
    let count = 33_000;
    for (extent, decades) in [(20.0, 0.0), (20.0, 3.0), (1e9, 6.0)] {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut draw = || {
            Sphere::new(shapes::in_cube(&mut rng) * extent, 0.1_f64.powf(decades * rng.f64()))
                .cast::<T>()
        };
        let spheres: Vec<_> = (0..count).map(|_| draw()).collect();
        let mut finder = PairFinder::new();
        let first =
            allocation_counter::measure(|| finder.for_each_pair(&spheres, |_, _| {}).unwrap());
        assert!(first.bytes_max <= count * (48 + 4 * size_of::<T>() as u64), "{first:?}");
        let found = finder.pairs(&spheres).unwrap().to_vec();
        let again =
            allocation_counter::measure(|| assert_eq!(finder.pairs(&spheres).unwrap(), found));
        assert_eq!(again.count_total, 0);
        #[cfg(feature = "rayon")]
        assert_eq!(finder.par_pairs(&spheres).unwrap(), found);
    }
}
