//! The area and the volume of a union of spheres, in `f64` on one thread. And neighbours on every thread.

use nalgebra::Vector3;
use powersasa::PowerSasa;
use spherule::broad_phase::{PairFinder, PeriodicBox};
use spherule::{Sphere, Vec3};
use voronota_ltr::{Ball, Results, compute_tessellation};

use crate::shapes;
use crate::timing::{job, least, race, table};

fn area(finder: &mut PairFinder<f64>, spheres: &[Sphere<f64>]) -> f64 {
    finder.measure_union(spheres).unwrap().iter().map(|share| share.area).sum()
}

/// Races the peers on a molecule. Each keeps its buffers from call to call, if it can.
pub fn of_molecule(atoms: &[[f64; 4]]) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let row = |probe: f64| {
        let spheres: Vec<_> =
            atoms.iter().map(|&[x, y, z, r]| Sphere::new(Vec3::new(x, y, z), r + probe)).collect();
        let mut finder = PairFinder::new();
        let exact = area(&mut finder, &spheres);

        let balls: Vec<_> = atoms.iter().map(|&[x, y, z, r]| Ball::new(x, y, z, r)).collect();
        let by_voronota =
            |balls: &[Ball]| compute_tessellation(balls, probe, None, None, false).total_sas_area();
        let centers = || atoms.iter().map(|&[x, y, z, _]| Vector3::new(x, y, z));
        let radii = || spheres.iter().map(|sphere| sphere.radius);
        let new_powersasa = || PowerSasa::new(centers(), radii(), true, false, true, false);
        let area_in = |peer: &mut PowerSasa<f64>| {
            peer.calc_all().map(|()| peer.per_atom_sasa().iter().sum::<f64>()).unwrap()
        };
        let mut kept = new_powersasa();
        assert!(
            [by_voronota(&balls), area_in(&mut kept)]
                .iter()
                .all(|area| (area / exact - 1.0).abs() < 1e-9)
        );

        let as_atom = |(id, atom): (usize, &[f64; 4])| {
            let [x, y, z, radius] = atom.map(|x| x as f32);
            rust_sasa::Atom { position: [x, y, z], radius, id, parent_id: None }
        };
        let sampled: Vec<_> = atoms.iter().enumerate().map(as_atom).collect();
        let by_dots =
            |dots: usize| rust_sasa::calculate_sasa_internal(&sampled, probe as f32, dots, 1);
        let shares = finder.measure_union(&spheres).unwrap().to_vec();
        let [rough, fine] = [100, 1000].map(|dots| {
            let squares = by_dots(dots)
                .into_iter()
                .zip(&shares)
                .map(|(area, share)| (f64::from(area) - share.area).powi(2));
            (squares.sum::<f64>() / atoms.len() as f64).sqrt() / (exact / atoms.len() as f64)
                * 100.0
        });

        let [ours, voronota, fresh, updated, few, many] = race([
            job(&spheres[..], |spheres| area(&mut finder, spheres)),
            job(&balls[..], by_voronota),
            job(&(), |()| area_in(&mut new_powersasa())),
            job(&(), |()| {
                kept.update(centers(), radii(), atoms.len());
                area_in(&mut kept)
            }),
            job(&100, |&dots| by_dots(dots)),
            job(&1000, |&dots| by_dots(dots)),
        ]);
        let ratios = [
            ours / 1e6,
            ours / voronota,
            ours / least(&[fresh, updated]),
            ours / few,
            ours / many,
            rough,
            fine,
        ];
        (probe.to_string(), ratios)
    };
    let columns = [
        "ms",
        "/ voronota-ltr",
        "/ powersasa",
        "/ 100 dots",
        "/ 1,000 dots",
        "% error, 100",
        "% error, 1,000",
    ];
    table("Probe", columns, &pool.install(|| [0.0, 1.4].map(row)));
}

/// Random points at 0.1 to a unit of volume, and the side of their cube.
fn scattered(count: usize) -> (Vec<[f64; 3]>, f64) {
    let side = (count as f64 * 10.0).cbrt();
    (shapes::cloud(count, |rng| (shapes::in_cube(rng) + Vec3::ONE) * side / 2.0), side)
}

pub fn run() {
    let spheres = |points: &[[f64; 3]], radius| {
        points.iter().map(|&p| Sphere::new(p.into(), radius)).collect::<Vec<_>>()
    };
    let [small, large] = [50_000, 500_000].map(|count| spheres(&scattered(count).0, 1.7));
    let clump = spheres(&shapes::cloud(2000, shapes::in_cube), 2.0);
    let timed = |spheres| {
        let mut finder = PairFinder::new();
        job(spheres, move |spheres: &Vec<_>| area(&mut finder, spheres))
    };
    let [small, large, clump] = race([timed(&small), timed(&large), timed(&clump)]);
    let row = [small / 50e6, large / small / 10.0, clump / 1e9];
    table(
        "Union",
        ["µs a sphere", "500,000 / 50,000", "2,000 that all overlap, s"],
        &[("random".into(), row)],
    );

    let (points, side) = scattered(50_000);
    let tilted = |tilt: f64| {
        PeriodicBox::from_vectors(&[Vec3::X, Vec3::new(tilt, 1.0, 0.0), Vec3::Z].map(|v| v * side))
            .unwrap()
    };
    let row = |cutoff: f64| {
        let serial = || {
            let (mut finder, mut kept) = (PairFinder::periodic(tilted(0.0)), Vec::new());
            move |points: &[[f64; 3]]| {
                let mut list = std::mem::take(&mut kept);
                list.clear();
                finder.for_each_neighbor(points, cutoff, |neighbor| list.push(neighbor)).unwrap();
                kept = list;
            }
        };
        let (mut one, mut other) = (serial(), serial());
        let mut finder = PairFinder::periodic(tilted(0.0));
        let [alone, side_by_side, parallel] = race([
            job(&points[..], serial()),
            job(&points[..], |points| rayon::join(|| one(points), || other(points))),
            job(&points, |points| finder.par_neighbors(points, cutoff).map(<[_]>::len)),
        ]);
        (cutoff.to_string(), [parallel / alone, side_by_side / 2.0 / alone])
    };
    let columns = ["`par_neighbors` / serial", "two serial lists at once / in turn"];
    table("Cutoff", columns, &[5.0, 10.0].map(row));

    let mut rng = fastrand::Rng::with_seed(1);
    let mut step = |&from: &[f64; 3]| {
        [from.into(), tilted(0.0).wrap(Vec3::from(from) + shapes::on_sphere(&mut rng) * 2.5)]
    };
    let steps: Vec<_> = points[..4096].iter().map(&mut step).collect();
    let timed = |periodic: PeriodicBox<f64>| {
        job(&steps, move |steps| {
            steps
                .iter()
                .map(|&[from, to]| periodic.displacement(from, to).length_squared())
                .sum::<f64>()
        })
    };
    let [square, oblique] = race([timed(tilted(0.0)), timed(tilted(0.001))]);
    table(
        "displacement",
        ["ns", "/ a square box"],
        &[("tilted".into(), [oblique / 4096.0, oblique / square])],
    );
}
