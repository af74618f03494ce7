//! Neighbour lists and oblique boxes, against brute force over explicit images.

use std::collections::BTreeMap;

use spherule::broad_phase::{Neighbor, PairFinder, PeriodicBox};
use spherule::{Error, Sphere, Vec3};

use crate::common::crystal::Crystal;
use crate::common::pairs::erased;
use crate::common::strategies::{scenes, wild};
use crate::common::*;

in_both_scalars!(
    neighbors_match_brute_force,
    touching_spheres_match_brute_force,
    a_small_cell_keeps_all_its_bonds,
    displacement_is_the_nearest_image,
    a_wrapped_point_is_its_image_in_the_cell,
    oblique_pairs_are_those_whose_nearest_images_touch,
    known_cells_have_their_neighbors,
    a_distance_equal_to_the_cutoff_counts,
    shifts_follow_the_vectors_as_given,
    open_axes_keep_their_columns,
    a_cutoff_may_be_107_sides,
    bad_cells_are_refused,
    bad_input_is_refused_before_any_neighbor,
    any_bits_give_an_answer_or_an_error,
    memory_follows_the_points,
    a_short_cutoff_is_exact_across_the_face_of_a_large_cell,
    a_point_whose_rounding_spans_too_many_cells_is_refused,
);

fn neighbors<T: Real>(
    cell: Option<PeriodicBox<T>>,
    points: &[Vec3<T>],
    cutoff: T,
) -> Vec<Neighbor<T>> {
    let (mut finder, mut found) = (PairFinder::new(), Vec::new());
    finder.set_box(cell);
    finder.for_each_neighbor(points, cutoff, erased(&mut |neighbor| found.push(neighbor))).unwrap();
    found
}

fn cell_of<T: Real>(vectors: &[[f64; 3]]) -> Result<PeriodicBox<T>, Error> {
    PeriodicBox::from_vectors(&vectors.iter().map(|&[x, y, z]| v(x, y, z)).collect::<Vec<_>>())
}

/// Checks a list against every image that is within `reach(i, j)`.
fn assert_list<T: Real>(
    crystal: &Crystal<T>,
    found: Vec<Neighbor<T>>,
    reach: impl Fn(usize, usize) -> f64,
) {
    // However skewed the cell and far the points, errors are a few epsilons of the unskewed cell.
    let tolerance = |i, j| 16.0 * T::EPS * (2.0 * crystal.size + reach(i, j));
    let (mut expected, count) = (BTreeMap::new(), crystal.points.len());
    for (i, j) in (0..count).flat_map(|i| (i..count).map(move |j| (i, j))) {
        let images = crystal.images(i, j, reach(i, j) + tolerance(i, j)).into_iter();
        expected.extend(
            images
                .filter(|image| i < j || image.0 != [0; 3])
                .map(|(shift, step)| ((i, j, shift), step)),
        );
    }
    for Neighbor { i, j, shift, step, distance, .. } in found {
        let truth = expected.remove(&(i, j, shift)).expect("a neighbour is false or repeated");
        if i == j {
            expected.remove(&(i, j, shift.map(|n| -n)));
        }
        assert_near(step.cast().distance(truth), 0.0, tolerance(i, j));
        assert!(distance == step.length());
        assert!(shift != [0; 3] || step == crystal.points[j] - crystal.points[i]);
    }
    expected.retain(|&(i, j, _), step| step.length() < reach(i, j) - tolerance(i, j));
    assert!(expected.is_empty(), "these were missed: {expected:?}");
}

fn neighbors_match_brute_force<T: Real>() {
    for (cases, counts, longest) in [(300, 1..2, 6.0), (300, 0..8, 3.0), (12, 40..160, 1.2)] {
        let crystals = scenes::<T, _>(move |s| {
            let count = s.count(counts.clone());
            let cutoff = longest * s.rng.f64();
            let cutoff = s.pick(&[cutoff, cutoff, (cutoff * 4.0).round() / 4.0]);
            (s.crystal::<T>(count), T::of(cutoff * s.size))
        });
        check(cases, crystals, |(crystal, cutoff)| {
            let found = neighbors(crystal.periodic_box(), &crystal.points, cutoff);
            assert!(found.iter().all(|neighbor| neighbor.distance <= cutoff));
            assert_list(&crystal, found, |_, _| cutoff.wide());
        });
    }
}

fn touching_spheres_match_brute_force<T: Real>() {
    for (cases, counts, largest) in [(400, 0..8, 1.5), (12, 40..160, 0.6)] {
        let crystals = scenes::<T, _>(move |s| {
            let count = s.count(counts.clone());
            let radii: Vec<_> = (0..count).map(|_| s.length::<T>() * T::of(largest)).collect();
            (s.crystal::<T>(count), radii)
        });
        check(cases, crystals, |(crystal, radii)| {
            let sphere = |(&center, &radius)| Sphere::new(center, radius);
            let spheres: Vec<_> = crystal.points.iter().zip(&radii).map(sphere).collect();
            let (mut finder, mut found) = (PairFinder::new(), Vec::new());
            finder.set_box(crystal.periodic_box());
            finder
                .for_each_touching(&spheres, erased(&mut |neighbor| found.push(neighbor)))
                .unwrap();
            assert_list(&crystal, found, |i, j| radii[i].wide() + radii[j].wide());
        });
    }
}

fn a_small_cell_keeps_all_its_bonds<T: Real>() {
    let cell = cell_of::<T>(&[[0.0, 1.8, 1.8], [1.8, 0.0, 1.8], [1.8, 1.8, 0.0]]).unwrap();
    let (atom, mut bonds) = ([ball(0.0, 0.0, 0.0, 1.3)], Vec::new());
    PairFinder::periodic(cell)
        .for_each_touching(&atom, erased(&mut |bond| bonds.push(bond.distance)))
        .unwrap();
    assert_eq!(bonds.len(), 6);
    bonds.iter().for_each(|&length| assert_near(length, 1.8 * 2_f64.sqrt(), 8.0 * T::EPS));
}

#[test]
#[cfg(feature = "rayon")]
fn threads_give_the_list_of_one_thread() {
    let pools =
        [1, 2, 5].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap());
    let crystals = scenes::<f64, _>(|s| {
        let count = s.pick(&[0, 1, 200, 3000]);
        (s.crystal::<f64>(count), s.size * 0.2)
    });
    check(20, crystals, |(crystal, cutoff)| {
        let mut finder = PairFinder::new();
        finder.set_box(crystal.periodic_box());
        for (pool, cutoff) in pools.iter().zip([cutoff / 2.0, cutoff, cutoff / 4.0]) {
            let expected = neighbors(crystal.periodic_box(), &crystal.points, cutoff);
            pool.install(|| {
                assert!(finder.par_neighbors(&crystal.points, cutoff) == Ok(&expected[..]))
            });
        }
        assert_eq!(finder.par_neighbors(&crystal.points, -1.0), Err(Error::InvalidCutoff));
    });
    // The second shell of this lattice misses the cutoff by one rounding.
    let points: Vec<_> = (0..1000).map(|n| [n % 10, n / 10 % 10, n / 100].map(f64::from)).collect();
    let cutoff = 2_f64.sqrt().next_down();
    let expected = neighbors(None, &points.iter().map(|&p| p.into()).collect::<Vec<_>>(), cutoff);
    assert_eq!(expected.len(), 3 * 900);
    assert!(PairFinder::new().par_neighbors(&points, cutoff) == Ok(&expected[..]));
}

fn a_wrapped_point_is_its_image_in_the_cell<T: Real>() {
    check_share(3000, 80, scenes::<T, _>(|s| s.crystal::<T>(1)), |crystal| {
        let Some(cell) = crystal.periodic_box() else { return Case::Skipped };
        let (point, image) = (crystal.points[0], cell.wrap(crystal.points[0]));
        let longest = crystal.vectors.iter().map(|&vector| magnitude(vector)).fold(0.0, f64::max);
        let tolerance = 32.0 * T::EPS * (longest + crystal.size);
        assert_near(cell.displacement(point, image).length(), 0.0, tolerance);

        // Missing vectors are replaced by some at right angles to the rest.
        let [a, mut b, mut c] = cell.vectors().map(Vec3::cast::<f64>);
        b = if b == Vec3::ZERO { a.cross(Vec3::new(0.31, 0.57, 0.76)) } else { b };
        c = if c == Vec3::ZERO { rational::perpendicular(a, b) } else { c };
        for [edge, first, second] in
            [[a, b, c], [b, c, a], [c, a, b]].into_iter().take(crystal.vectors.len())
        {
            let fraction = |point| rational::coordinate(point, [edge, first, second]);
            let steepest = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| fraction(axis * tolerance).abs());
            assert_near(fraction(image.cast()), 0.5, 0.5 + steepest.iter().sum::<f64>());
        }
        Case::Checked
    });
    let cube = cell_of::<T>(&[[4.0, 0.0, 0.0], [0.0, -4.0, 0.0], [0.0, 0.0, 4.0]]).unwrap();
    assert_eq!(cube.wrap(v(4.0, 1.0, -1e-30)), v(0.0, -3.0, 0.0));
}

fn open_axes_keep_their_columns<T: Real>() {
    let (a, c) = (v::<T>(3.0, 0.0, 1.0), v(1.0, 0.0, 5.0));
    let points = [Vec3::ZERO, c * T::of(2.0) - a + Vec3::Y];
    for ignored in [Vec3::ZERO, a, Vec3::splat(T::nan())] {
        let slab = PeriodicBox::from_cell(&[a, ignored, c], [true, false, true]).unwrap();
        assert_eq!(slab.vectors(), [a, Vec3::ZERO, c]);
        let found = neighbors(Some(slab), &points, T::of(1.5));
        assert!(matches!(found[..], [Neighbor { shift: [1, 0, -2], .. }]), "{found:?}");
    }
    let open = PeriodicBox::from_cell(&[a, a, c], [false; 3]).unwrap();
    assert_eq!([open.wrap(points[1]), open.displacement(points[0], points[1])], [points[1]; 2]);
    assert_eq!(PeriodicBox::from_cell(&[a, a, c], [true; 3]), Err(Error::Degenerate));
    let error = PeriodicBox::from_cell(&[a, a, c / T::ZERO], [false, true, true]).unwrap_err();
    assert!(matches!(error, Error::NonFinite { index: 2, .. }));
}

fn a_cutoff_may_be_107_sides<T: Real>() {
    for side in [1.0, 0.3, 3.567].map(T::of) {
        let mut finder =
            PairFinder::periodic(PeriodicBox::orthorhombic(Vec3::splat(side)).unwrap());
        let mut search = |sides: f64| {
            finder.for_each_neighbor(&[[T::ZERO; 3]; 0], side * T::of(sides), erased(&mut |_| {}))
        };
        assert_eq!([search(107.0), search(107.01)], [Ok(()), Err(Error::TooManyImages)]);
    }
}

fn displacement_is_the_nearest_image<T: Real>() {
    check_share(3000, 80, scenes::<T, _>(|s| s.crystal::<T>(2)), |crystal| {
        let Some(cell) = crystal.periodic_box() else { return Case::Skipped };
        let (step, tolerance) =
            (cell.displacement(crystal.points[0], crystal.points[1]), 32.0 * T::EPS * crystal.size);
        assert_eq!(cell.displacement(crystal.points[1], crystal.points[0]), -step);
        let length = step.cast::<f64>().length();
        let images = crystal.images(0, 1, length + tolerance);
        assert!(images.iter().any(|(_, image)| image.distance(step.cast()) <= tolerance));
        assert!(images.iter().all(|(_, image)| image.length() >= length - tolerance));
        Case::Checked
    });
}

fn oblique_pairs_are_those_whose_nearest_images_touch<T: Real>() {
    for (cases, counts) in [(400, 0..40), (6, 520..600)] {
        let crowds = scenes::<T, _>(move |s| {
            let (count, largest) =
                (s.count(counts.clone()), s.pick(&[0.03, 0.1, 0.3, 1.0]) * s.size);
            let crystal = s.crystal::<T>(count);
            let cell = crystal.periodic_box().unwrap_or(cell_of(&[[s.size, s.size, 0.0]]).unwrap());
            let mut spheres: Vec<Sphere<T>> = Vec::new();
            for &center in &crystal.points {
                // Every other sphere only just touches the one before, if it can.
                let last = spheres.last().filter(|_| spheres.len() % 2 == 1);
                let gap =
                    last.map(|last| cell.displacement(last.center, center).length() - last.radius);
                let radius = gap.filter(|gap| (0.0..4.0 * largest).contains(&gap.wide()));
                spheres.push(Sphere::new(
                    center,
                    radius.unwrap_or(T::of(largest * s.rng.f64().powi(3))),
                ));
            }
            (cell, spheres)
        });
        check(cases, crowds, |(cell, spheres)| {
            pairs::assert_found(&spheres, Some(cell), |a, b| {
                cell.displacement(a.center, b.center).length_squared()
                    <= (a.radius + b.radius).powi(2)
            });
        });
    }
}

/// The sums of distances for the skewed cell and the carbon are by vesin 0.7, from whose test data
/// (BSD-3-Clause) the carbon's numbers come. The others follow from the shells of each lattice.
fn known_cells_have_their_neighbors<T: Real>() {
    let assert_list =
        |points: &[[f64; 3]], vectors: &[[f64; 3]], cutoff, (count, sum): (usize, f64)| {
            let points: Vec<_> = points.iter().map(|&[x, y, z]| v::<T>(x, y, z)).collect();
            let found = neighbors(Some(cell_of(vectors).unwrap()), &points, T::of(cutoff));
            assert_eq!(found.len(), count);
            assert_near(
                found.iter().map(|n| n.distance.wide()).sum::<f64>(),
                sum,
                1e-6 + 4.0 * T::EPS * sum,
            );
        };
    let cube = |side: f64| [[side, 0.0, 0.0], [0.0, side, 0.0], [0.0, 0.0, side]];
    let faces = [[0.0, 0.0, 0.0], [2.0, 2.0, 0.0], [2.0, 0.0, 2.0], [0.0, 2.0, 2.0]];
    assert_list(&faces, &cube(4.0), 3.0, (24, 24.0 * 8_f64.sqrt()));

    let skewed = [[1.0, 0.0, 0.0], [7.5, 1.0, 0.0], [3.25, -4.5, 1.0]];
    assert_list(&[[0.0; 3]], &skewed, 2.1, (20, 32.878_083));

    let carbon = [
        [-0.034_802_25, -0.101_842_25, 1.702_428_5],
        [-0.104_406_75, -0.305_526_75, 5.107_285_5],
        [-0.056_912_16, 1.260_935_76, 1.702_428_5],
        [1.114_737_16, 0.375_861_24, 5.107_285_5],
    ];
    let layers =
        [[2.460_394, 0.0, 0.0], [-1.263_36, 2.044_166, 0.0], [-0.139_209, -0.407_369, 6.809_714]];
    assert_list(&carbon, &layers, 5.0, (131, 511.683_333));

    // Each of diamond's shells has this many atoms, at this squared distance in quarters of the side.
    let shells = [
        (4.0, 3.0),
        (12.0, 8.0),
        (12.0, 11.0),
        (6.0, 16.0),
        (12.0, 19.0),
        (24.0, 24.0),
        (16.0, 27.0),
    ];
    let quarter = 3.567 / 4.0;
    let sum: f64 = shells
        .iter()
        .map(|&(atoms, square): &(f64, f64)| 4.0 * atoms * square.sqrt() * quarter)
        .sum();
    let diamond = [0.0, 1.0].map(|offset| faces.map(|atom| atom.map(|x| (x + offset) * quarter)));
    assert_list(diamond.as_flattened(), &cube(3.567), 5.0, (344, sum));
}

fn a_distance_equal_to_the_cutoff_counts<T: Real>() {
    check_share(
        1000,
        95,
        scenes::<T, _>(|s| (s.crystal::<T>(3), s.size, s.rng.usize(..))),
        |(crystal, size, pick)| {
            let list = |cutoff| neighbors(crystal.periodic_box(), &crystal.points, cutoff);
            let mut all = list(T::of(2.0 * size));
            let Some(&Neighbor { distance: cutoff, .. }) = all.get(pick % all.len().max(1)) else {
                return Case::Skipped;
            };
            all.retain(|neighbor| neighbor.distance <= cutoff);
            let found = list(cutoff);
            assert!(
                found.len() == all.len() && all.iter().all(|neighbor| found.contains(neighbor))
            );
            Case::Checked
        },
    );
}

fn shifts_follow_the_vectors_as_given<T: Real>() {
    let points = [v::<T>(0.0, 0.5, 0.0), v(0.0, 39.5, 0.0)];
    let shift = |cell: PeriodicBox<T>| match neighbors(Some(cell), &points, T::ONE)[..] {
        [Neighbor { i: 0, j: 1, shift, step, .. }] if step == -Vec3::Y => shift,
        ref found => panic!("{found:?}"),
    };
    let wire = PeriodicBox::orthorhombic(v(f64::INFINITY, 10.0, f64::INFINITY)).unwrap();
    let slab = cell_of(&[[0.0, -10.0, 0.0], [0.0, 0.0, 7.0]]).unwrap();
    assert_eq!([wire, slab].map(shift), [[0, -4, 0], [4, 0, 0]]);
    assert_eq!(slab.lengths(), v(10.0, 7.0, f64::INFINITY));

    // Only the shifts between points must fit in an `i32`, and not those from the origin.
    let remote = [v::<T>(4e12, 0.0, 0.0), v(4e12, 0.25, 0.0)];
    let found = neighbors(cell_of(&[[4.0, 0.0, 0.0]]).ok(), &remote, T::ONE);
    assert!(matches!(found[..], [Neighbor { shift: [0, 0, 0], .. }]));
}

fn bad_cells_are_refused<T: Real>() {
    let (a, b, huge) = ([0.1, 0.2, 0.3], [0.7, -0.1, 0.4], T::max_value().wide() / 4.0);
    for (vectors, message) in [
        (&[][..], "the input is empty"),
        (&[a; 4], "the input has too many elements"),
        (&[a, [0.0, f64::NAN, 0.0]], "element 1 is NaN or infinite"),
        (&[a, b, [f64::INFINITY, 0.0, 0.0]], "element 2 is NaN or infinite"),
        (&[a, [huge, huge, 0.0]], "the input's lengths are outside the scalar's range"),
        (
            &[[1.0, 0.0, 0.0], [1e10, 1e10, 0.0]],
            "the input's lengths are outside the scalar's range",
        ),
    ] {
        assert_eq!(cell_of::<T>(vectors).unwrap_err().to_string(), message);
    }
    for dependent in
        [&[[0.0; 3]][..], &[a, b, [0.0; 3]], &[a, [0.3, 0.6, 0.9]], &[a, b, [0.8, 0.1, 0.7]]]
    {
        assert_eq!(cell_of::<T>(dependent), Err(Error::Degenerate));
    }
}

fn bad_input_is_refused_before_any_neighbor<T: Real>() {
    let mut finder =
        PairFinder::periodic(cell_of::<T>(&[[1.0, 0.0, 0.0], [900.0, 1.0, 0.0]]).unwrap());
    let mut refusal = |last: Vec3<T>, cutoff: f64| {
        let points = [Vec3::ZERO, Vec3::ZERO, last];
        let error = finder
            .for_each_neighbor(&points, T::of(cutoff), erased(&mut |_| panic!("reported")))
            .unwrap_err();
        let mut count = 0;
        finder.for_each_neighbor(&points[..1], T::ONE, erased(&mut |_| count += 1)).unwrap();
        assert_eq!(count, 2);
        error
    };
    for cutoff in [-1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(refusal(Vec3::ZERO, cutoff), Error::InvalidCutoff);
    }
    for cutoff in [1600.0, 1e30] {
        assert_eq!(refusal(Vec3::ZERO, cutoff), Error::TooManyImages);
    }
    assert!(matches!(refusal(v(0.0, 0.0, f64::NAN), 1.0), Error::NonFinite { index: 2, .. }));
    for far in [v(3e9, 0.0, 0.0), v(0.0, 3e6, 0.0), v(1e30, 0.0, 0.0), Vec3::splat(T::max_value())]
    {
        assert_eq!(refusal(far, 1.0), Error::ShiftOverflow);
    }
}

fn any_bits_give_an_answer_or_an_error<T: Real>() {
    check_share(3000, 12, (wild::<T, 22>(), 1..=3_usize), |(numbers, rank)| {
        let all: Vec<_> = numbers.as_chunks::<3>().0.iter().map(|&xyz| Vec3::from(xyz)).collect();
        let Ok(cell) = PeriodicBox::from_vectors(&all[..rank]) else { return Case::Skipped };
        let (mut finder, points) = (PairFinder::periodic(cell), &all[3..]);
        let spheres: Vec<_> = points.iter().map(|&p| Sphere::new(p, numbers[21].abs())).collect();
        if let Ok(pairs) = finder.pairs(&spheres) {
            assert!(
                pairs
                    .iter()
                    .all(|&(i, j)| i < j && pairs.iter().filter(|&&p| p == (i, j)).count() == 1)
            );
        }
        // The cutoff is kept short, since a list of millions would be slow.
        let cutoff = cell.lengths().to_array().into_iter().fold(numbers[21], T::min);
        let mut count = 0;
        let outcome = finder.for_each_neighbor(
            points,
            cutoff,
            erased(&mut |neighbor| {
                assert!(neighbor.i <= neighbor.j && neighbor.distance <= cutoff);
                count += 1;
            }),
        );
        assert!(outcome.is_ok() || count == 0);
        Case::Checked
    });
}

fn memory_follows_the_points<T: Real>() {
    let (count, mut rng) = (4200, fastrand::Rng::with_seed(2));
    let points: Vec<_> =
        (0..count).map(|_| (shapes::in_cube(&mut rng) * 15.0).cast::<T>()).collect();
    let cell = cell_of(&[[30.0, 0.0, 0.0], [10.0, 30.0, 0.0], [-10.0, 15.0, 30.0]]).unwrap();
    for cutoff in [2.0, 12.0] {
        let (mut finder, mut found) = (PairFinder::periodic(cell), [0; 2]);
        let [first, again] = [0, 1].map(|turn| {
            allocation_counter::measure(|| {
                finder.set_box(Some(cell));
                finder
                    .for_each_neighbor(&points, T::of(cutoff), erased(&mut |_| found[turn] += 1))
                    .unwrap();
            })
        });
        assert!(first.bytes_max <= count * (64 + 12 * size_of::<T>() as u64), "{first:?}");
        assert!(again.count_total == 0 && found[0] == found[1] && found[0] > count);
    }
}

/// An image is rounded by far more than the distance is, and differently in the search and in the report.
fn a_short_cutoff_is_exact_across_the_face_of_a_large_cell<T: Real>() {
    let cell = Some(cell_of::<T>(&[[1000.0, 0.0, 0.0], [300.0, 900.0, 0.0]]).unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let points = [500.0, -500.0].map(|x| (shapes::in_cube(&mut rng) + Vec3::X * x).cast());
        let found = neighbors(cell, &points, T::of(4.0));
        assert_eq!((found.len(), neighbors(cell, &points, found[0].distance)), (1, found));
    }
}

/// The sheet is tilted, so a height above it is rounded along it too. To allow for that would take over 100 million images.
fn a_point_whose_rounding_spans_too_many_cells_is_refused<T: Real>() {
    let mut finder =
        PairFinder::periodic(cell_of::<T>(&[[1.0, 0.0, 1e-20], [0.0, 1.0, 0.0]]).unwrap());
    let far = ball::<T>(0.0, 0.0, 100.0 / T::EPS, 0.1);
    assert_eq!(finder.for_each_touching(&[far], erased(&mut |_| ())), Err(Error::OutOfRange));
}
