//! Real inputs against other programs' answers. `SPHERULE_DATA` names their folder.

use spherule::{Doubt, FitOptions, Sphere, Vec3};

use crate::common::*;

/// Each file's name, count and minimum radius, by CGAL in rational arithmetic.
fn minimum_spheres() -> Vec<(String, usize, f64)> {
    let table = std::fs::read_to_string(data_path("minimum-spheres.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    rows.map(|row| (row[0].into(), row[1].parse().unwrap(), row[5].parse().unwrap())).collect()
}

fn assert_minimum<T: Real>(points: &[[T; 3]], radius: f64) {
    let sphere = Sphere::minimum_enclosing(points).unwrap();
    assert_tight(&sphere, radius);
    points.iter().for_each(|&p| assert_encloses(&sphere, &point(p)));
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn point_sets_are_bounded_tightly() {
    let sets: Vec<_> =
        minimum_spheres().into_iter().filter(|row| !row.0.ends_with(".xyzr")).collect();
    assert_eq!(sets.len(), 9);
    for (name, count, radius) in sets {
        let points = data(&name).points().unwrap();
        assert_eq!(points.len(), count);
        assert_minimum(&points, radius);
        assert_near(rational::minimum_radius(&points), radius, 2.0 * f64::EPS * radius);
        let narrow = shapes::cast::<f32>(&points);
        assert_minimum(&narrow, rational::minimum_radius(&narrow));
    }
}

fn protein() -> Vec<Sphere<f64>> {
    data("protein-2xhe.xyzr")
        .rows()
        .unwrap()
        .into_iter()
        .map(|[x, y, z, r]| ball(x, y, z, r))
        .collect()
}

/// The counts and the sums of indices are by `scipy.spatial.cKDTree`.
#[test]
#[ignore = "needs SPHERULE_DATA"]
#[cfg(feature = "alloc")]
fn the_protein_has_its_touching_pairs() {
    use spherule::broad_phase::{PairFinder, PeriodicBox};

    let cell = PeriodicBox::orthorhombic(v(60.0, 70.0, 80.0)).unwrap();
    for (mut finder, expected) in [
        (PairFinder::new(), (21_575, 134_917_428)),
        (PairFinder::periodic(cell), (22_529, 141_172_812)),
    ] {
        let pairs = finder.pairs(&protein()).unwrap();
        assert_eq!((pairs.len(), pairs.iter().map(|(i, j)| i + j).sum::<usize>()), expected);
    }
}

/// The counts and the sums of distances are by vesin 0.7.
#[test]
#[ignore = "needs SPHERULE_DATA"]
#[cfg(feature = "alloc")]
fn the_protein_has_its_neighbors() {
    use spherule::broad_phase::{PairFinder, PeriodicBox};

    let centers: Vec<_> = protein().iter().map(|atom| atom.center).collect();
    let vectors = [v(60.0, 0.0, 0.0), v(25.0, 70.0, 0.0), v(-20.0, 30.0, 80.0)];
    let mut finder = PairFinder::new();
    for (rank, count, sum) in
        [(0, 71_510, 263_590.936_888), (2, 72_563, 267_579.387_399), (3, 72_871, 268_723.453_347)]
    {
        let mut distances = Vec::new();
        finder.set_box(PeriodicBox::from_vectors(&vectors[..rank]).ok());
        finder
            .for_each_neighbor(&centers, 5.0, |neighbor| distances.push(neighbor.distance))
            .unwrap();
        assert_eq!(distances.len(), count);
        assert_near(distances.iter().sum::<f64>(), sum, 1e-6);
    }
}

/// powersasa 0.3.1 and voronota-ltr 0.7.1 agree on these totals.
#[test]
#[ignore = "needs SPHERULE_DATA"]
#[cfg(feature = "alloc")]
fn the_protein_has_its_area_and_volume() {
    fn assert_totals<T: Real>(tolerance: f64) {
        for (probe, area, volume) in
            [(0.0, 81_021.543_786, 67_801.224_176), (1.4, 37_700.795_110, 149_894.819_889)]
        {
            // `Sphere::cast` would grow every atom, so the numbers are rounded one by one.
            let grown =
                |atom: &Sphere<f64>| Sphere::new(atom.center.cast(), T::of(atom.radius + probe));
            let atoms: Vec<_> = protein().iter().map(grown).collect();
            let mut finder = spherule::broad_phase::PairFinder::new();
            let shares = finder.measure_union(&atoms).unwrap();
            assert_near(shares.iter().map(|share| share.area.wide()).sum::<f64>(), area, tolerance);
            assert_near(
                shares.iter().map(|share| share.volume.wide()).sum::<f64>(),
                volume,
                tolerance,
            );
        }
    }
    assert_totals::<f64>(1e-6);
    assert_totals::<f32>(0.1);
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn the_protein_is_bounded_tightly() {
    let (_, count, radius) =
        minimum_spheres().into_iter().find(|row| row.0.ends_with(".xyzr")).unwrap();
    let (wide, narrow) = (protein(), protein().iter().map(Sphere::cast::<f32>).collect::<Vec<_>>());
    assert_eq!(wide.len(), count);
    let sphere = Sphere::minimum_enclosing_spheres(&wide).unwrap();
    assert_tight(&sphere, radius);
    wide.iter().for_each(|atom| assert_encloses(&sphere, atom));
    let sphere = Sphere::minimum_enclosing_spheres(&narrow).unwrap();
    assert_tight(&sphere, radius);
    narrow.iter().for_each(|atom| assert_encloses(&sphere, atom));
}

/// The answers are by `numpy` and `scipy`.
fn assert_compass_fits<T: Real>(tolerance: f64) {
    let samples = shapes::cast::<T>(&data("magnetometer.xyz").points().unwrap());
    let (algebraic, geometric) = (streamed(&fitter(&samples)).unwrap(), any_fit(&samples).unwrap());
    for (fit, expected) in [
        (algebraic, ball::<f64>(39.586_094_556, -89.931_257_611, 582.707_077_858, 189.586_977_622)),
        (geometric, ball(39.557_736_7, -89.948_073_8, 583.496_118, 189.686_843)),
    ] {
        assert_near(
            fit.sphere.center.cast().distance(expected.center),
            0.0,
            tolerance * expected.radius,
        );
        assert_near(fit.sphere.radius, expected.radius, tolerance * expected.radius);
        assert_near(fit.coverage, 0.109, 0.0005);
        assert_eq!(fit.doubt(), Some(Doubt::PoorCoverage));
    }
    assert_near(geometric.rms, 2.228_251_78, tolerance);
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn the_compass_gives_both_fits() {
    assert_compass_fits::<f64>(1e-6);
    assert_compass_fits::<f32>(1e-4);
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn a_ball_never_gets_into_a_mesh() {
    for name in ["spot.obj", "teapot.obj", "meshes/cow.obj", "meshes/homer.obj"] {
        assert!(wander::assert_stays_outside(&data(name).mesh::<f32>().unwrap(), 25_000, 1) > 0.3);
        assert!(wander::assert_stays_outside(&data(name).mesh::<f64>().unwrap(), 2500, 2) > 0.3);
    }
}

/// The answers are by `scipy`, on the points that the scans' makers selected.
fn assert_targets_are_found<T: Real>() {
    let table = std::fs::read_to_string(data_path("scans/fits.tsv")).unwrap();
    assert_eq!(table.lines().count(), 5);
    for (name, numbers) in table.lines().skip(1).map(|line| line.split_once('\t').unwrap()) {
        let n: Vec<f64> = numbers.split('\t').map(|number| number.parse().unwrap()).collect();
        let scan = shapes::cast::<T>(&data(&format!("scans/{name}")).points().unwrap());
        assert!(any_fit::<T>(&scan).unwrap().doubt().is_some());
        let free = FitOptions::new().tolerance(T::of(0.001));
        for (options, expected) in [
            (free, ball::<f64>(n[0], n[1], n[2], n[3])),
            (free.radius(T::of(0.05)), ball(n[5], n[6], n[7], 0.05)),
        ] {
            let fit = any_fit_with(&scan, &options).unwrap();
            assert_near(fit.sphere.center.cast().distance(expected.center), 0.0, 4e-4);
            assert_near(fit.sphere.radius, expected.radius, 4e-4);
            assert_eq!(fit.doubt(), None);
        }
        if name == "SPH101.xyz" {
            let trimmed = shapes::cast::<T>(&data("scans/SPH101-trimmed.xyz").points().unwrap());
            assert_near(any_fit::<T>(&trimmed).unwrap().radius_error, n[4], 0.02 * n[4]);
        }
    }
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn raw_scans_give_their_targets() {
    assert_targets_are_found::<f32>();
    assert_targets_are_found::<f64>();
}

/// The matrix is `s² (JᵀJ)⁻¹` from `scipy.optimize.least_squares`, in square micrometres.
#[test]
#[ignore = "needs SPHERULE_DATA"]
fn a_scan_has_the_covariance_that_scipy_gives() {
    let expected = [
        [156.949, -82.004, 35.384, -140.683],
        [-82.004, 73.199, -21.751, 85.998],
        [35.384, -21.751, 32.266, -37.159],
        [-140.683, 85.998, -37.159, 136.203],
    ];
    let trimmed = data("scans/SPH101-trimmed.xyz").points().unwrap();
    let narrow = any_fit(&shapes::cast::<f32>(&trimmed)).unwrap().covariance();
    let wide = any_fit(&trimmed).unwrap().covariance();
    for (k, &expected) in expected.as_flattened().iter().enumerate() {
        assert_near(wide.as_flattened()[k] * 1e12, expected, 0.002);
        assert_near(narrow.as_flattened()[k] * 1e12, expected, 0.2);
    }
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn a_room_gives_its_four_targets_and_nothing_else() {
    let scans = ["101", "102", "105", "110"]
        .map(|number| data(&format!("scans/SPH{number}.xyz")).points().unwrap());
    let options = FitOptions::new().tolerance(0.001);
    let alone = scans.each_ref().map(|scan| any_fit_with(scan, &options).unwrap().sphere);

    let mut rng = fastrand::Rng::with_seed(1);
    let mut room: Vec<_> = scans.concat().into_iter().map(Vec3::from).collect();
    // The floor is just under the lowest target, and one pipe passes a hand's width from another.
    let on_floor =
        |_| Vec3 { z: -1.64, ..shapes::in_cube(&mut rng) * 8.0 } + shapes::noise(&mut rng) * 2e-4;
    room.extend((0..60_000).map(on_floor));
    for foot in [Vec3::new(1.0, 1.0, -1.64), Vec3 { z: -1.64, ..alone[2].center + Vec3::X * 0.2 }] {
        room.extend(shapes::pipe(&mut rng, foot, 0.05, 2.5, 60_000));
    }
    rng.shuffle(&mut room);

    let found = targets::find(&room);
    assert_eq!(found.len(), 4);
    for target in alone {
        assert!(found.iter().any(|fit| fit.sphere.center.distance(target.center) < 2e-4));
    }
}
