//! Finding every spherical target in a scan.

use std::collections::BTreeMap;

use spherule::{Fit, FitOptions, Sphere, Vec3};

/// The scanner is good to a millimetre.
const TOLERANCE: f64 = 0.001;

/// Targets have radii from 2 to 12 cm. Without those bounds, a wall would pass for a huge sphere.
const RADII: [f64; 2] = [0.02, 0.12];

const TARGET: FitOptions<f64> =
    FitOptions::new().tolerance(TOLERANCE).radius_between(RADII[0], RADII[1]).min_count(100);

/// A search slows as the target's share of the points falls. So a scan is searched in cubes of this side.
const TILE: f64 = 0.5;

/// The targets, in metres, from the one with most points. Each has at least 100 points.
pub fn find(scan: &[Vec3<f64>]) -> Vec<Fit<f64>> {
    let mut targets: Vec<Fit<f64>> = Vec::new();
    for tile in tiles(scan) {
        let mut left = tile;
        left.retain(|&point| !targets.iter().any(|target| is_around(&target.sphere, point)));
        while let Ok(candidate) = Sphere::fit_with(&left, &TARGET.accept_doubtful()) {
            left.retain(|&point| !is_around(&candidate.sphere, point));
            // A sliver of a pipe can look like a sphere, and a tile or a removal can leave a sliver. So the
            // verdict is that on all the points around the candidate.
            let around: Vec<_> =
                scan.iter().copied().filter(|&point| is_around(&candidate.sphere, point)).collect();
            if let Ok(fit) = Sphere::fit_with(&around, &TARGET)
                && is_around(&candidate.sphere, fit.sphere.center)
                && !targets.iter().any(|target| target.sphere.contains_point(fit.sphere.center))
            {
                targets.push(fit);
            }
        }
    }
    targets.sort_by_key(|fit| std::cmp::Reverse(fit.count));
    targets
}

/// Whether a point is in a sphere, or near enough to be its stray reading.
fn is_around(sphere: &Sphere<f64>, point: Vec3<f64>) -> bool {
    sphere.signed_distance(point) <= 0.2 * sphere.radius + 4.0 * TOLERANCE
}

/// The points in each cube of a grid. The cubes overlap by a radius, so each target is mostly in one of them.
fn tiles(scan: &[Vec3<f64>]) -> impl Iterator<Item = Vec<Vec3<f64>>> {
    let mut tiles = BTreeMap::<_, Vec<_>>::new();
    for &point in scan {
        let [xs, ys, zs] = point
            .to_array()
            .map(|x| (x / TILE).floor() as i64..=((x + RADII[1]) / TILE).floor() as i64);
        for x in xs {
            for y in ys.clone() {
                zs.clone().for_each(|z| tiles.entry([x, y, z]).or_default().push(point));
            }
        }
    }
    tiles.into_values()
}
