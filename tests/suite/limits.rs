//! A search refuses a cell in which it would lose a contact, and a job that would not fit in memory.

use spherule::broad_phase::{PairFinder, PeriodicBox};
use spherule::{Error, Sphere, Vec3};

use crate::common::*;

#[test]
fn a_thin_cell_is_refused() {
    let half = 3.567 / 2.0;
    let vectors = [[0.0, half, half], [half, 0.0, half], [half, half, 0.0]].map(Vec3::from);
    let mut finder = PairFinder::periodic(PeriodicBox::from_vectors(&vectors).unwrap());
    let atoms = |radius: f64| [0.0, half / 2.0].map(|x| Sphere::new(Vec3::splat(x), radius));
    assert!(finder.pairs(&atoms(0.8)).unwrap_err().to_string().contains("for_each_touching"));
    assert_eq!(finder.pairs_between(&atoms(0.8)[..1], &atoms(0.8)[1..]), Err(Error::ThinCell));
    assert_eq!(finder.pairs(&atoms(0.63)), Ok(&[][..]));
}

#[test]
fn a_mistake_in_units_is_refused_before_it_takes_memory() {
    let points = shapes::cloud(100_000, |rng| shapes::in_cube(rng) * 0.5);
    let spheres = |count: usize| {
        points[..count].iter().map(|&p| Sphere::new(p.into(), 10.0)).collect::<Vec<_>>()
    };
    let (few, many) = (spheres(100), spheres(100_000));
    let usage = allocation_counter::measure(|| {
        let mut finder = PairFinder::periodic(PeriodicBox::orthorhombic(Vec3::ONE).unwrap());
        let error = finder.measure_union(&few).unwrap_err();
        assert!(
            matches!(error, Error::TooManyPairs { most: 50_000_000, .. })
                && error.to_string().contains("50000000")
        );
        #[cfg(feature = "rayon")]
        assert_eq!(finder.par_neighbors(&points[..100], 50.0), Err(error));

        finder.set_box(None);
        let error = finder.pairs(&many).unwrap_err();
        assert!(matches!(error, Error::TooManyPairs { most: 100_000_000, .. }));
        assert_eq!(finder.pairs_between(&many[..50_000], &many[50_000..]), Err(error));
        assert_eq!(finder.measure_union(&many), Err(error));
        #[cfg(feature = "rayon")]
        assert_eq!(finder.par_pairs(&many), Err(error));
    });
    assert!(usage.bytes_max < 50 << 20, "{usage:?}");
}

/// These jobs are within the limit, but need more memory than the shell allows this test's second run.
#[test]
#[cfg(target_os = "linux")]
fn a_job_that_the_allocator_cannot_hold_is_refused() {
    if std::env::var_os("SPHERULE_CAPPED").is_none() {
        let script = r#"ulimit -v 1500000 && SPHERULE_CAPPED=1 exec "$0" a_job_that_the_allocator"#;
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", script]).arg(std::env::current_exe().unwrap()).output().unwrap();
        return assert!(
            output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed")
        );
    }
    let points = shapes::cloud(400_000, |rng| shapes::in_cube(rng) * 0.5);
    let spheres =
        |radius| points.iter().map(|&p| Sphere::new(p.into(), radius)).collect::<Vec<_>>();
    let (mut finder, huge) = (PairFinder::new(), spheres(10.0));
    assert!(matches!(finder.pairs(&spheres(0.04)), Err(Error::TooManyPairs { .. })));
    assert!(matches!(finder.pairs_between(&huge[..256], &huge), Err(Error::TooManyPairs { .. })));
}

/// Each bead takes a cap from the large sphere, and adds its own outer part.
#[test]
fn a_coated_sphere_matches_its_closed_form() {
    let (count, radius) = (20_000_u32, 0.004);
    let bead = |k: u32| {
        let (z, (sin, cos)) = (
            1.0 - f64::from(2 * k + 1) / f64::from(count),
            (2.399_963_229_728_653 * f64::from(k)).sin_cos(),
        );
        Sphere::new(Vec3::new(cos, sin, 0.0) * (1.0 - z * z).sqrt() + Vec3::Z * z, radius)
    };
    let spheres: Vec<_> = [Sphere::UNIT].into_iter().chain((0..count).map(bead)).collect();
    let mut finder = PairFinder::new();
    let shares = finder.measure_union(&spheres).unwrap();
    let pi = std::f64::consts::PI;
    assert_near(shares[0].area, 4.0 * pi - f64::from(count) * pi * radius * radius, 1e-10);
    let added = spheres[1].volume() - spheres[1].overlap_volume(&spheres[0]);
    assert_near(
        shares.iter().map(|share| share.volume).sum::<f64>(),
        4.0 * pi / 3.0 + f64::from(count) * added,
        1e-10,
    );
}

#[test]
fn of_equal_spheres_the_first_has_the_share() {
    let mut rng = fastrand::Rng::with_seed(1);
    let row: Vec<_> = (0..50).map(|k| ball::<f32>(f64::from(k) * 1.5, 0.0, 0.0, 1.0)).collect();
    let mut spheres = row.repeat(3);
    rng.shuffle(&mut spheres);
    let mut finder = PairFinder::new();
    for (k, share) in finder.measure_union(&spheres).unwrap().iter().enumerate() {
        assert_eq!(share.volume > 0.0, !spheres[..k].contains(&spheres[k]));
    }
}
