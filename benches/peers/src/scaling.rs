//! Time per point at one million points and at ten million.

use spherule::Sphere;

use crate::shapes::{cast, cloud, in_cube, on_sphere};
use crate::timing::{job, race, table};

pub fn run() {
    let mut rows = Vec::new();
    for kind in ["random", "sorted", "cospherical"] {
        let [small, large] = [1_000_000, 10_000_000].map(|count| {
            let mut points = cloud(count, if kind == "cospherical" { on_sphere } else { in_cube });
            if kind == "sorted" {
                points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            }
            cast::<f32>(&points)
        });
        let mut row = |name: &str, bound: fn(&[[f32; 3]]) -> Option<Sphere<f32>>| {
            let [small, large] = race([job(&small[..], bound), job(&large[..], bound)]);
            rows.push((
                format!("`{name}`, {kind}"),
                [small / 1e6, large / 1e7, large / small / 10.0],
            ));
        };
        row("minimum_enclosing", |points| Sphere::minimum_enclosing(points).ok());
        row("from_points", |points| Some(Sphere::from_points(points)));
    }
    table("ns a point", ["1 million", "10 million", "ratio"], &rows);
}
