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
