//! Real inputs against other programs' answers. `SPHERULE_DATA` names their folder.

mod common;

use common::*;
use spherule::Sphere;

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
