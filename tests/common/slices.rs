//! The area and the volume of a union of spheres, by quadrature over horizontal slices.
//!
//! A slice is a union of discs. Its outline is made of arcs, which give the spheres' area by Archimedes' theorem
//! and the slice's own by Green's. No radical plane and no solid angle comes into it.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use spherule::{Sphere, Vec3};

/// Each sphere's uncovered area, and the union's volume.
pub fn measure(spheres: &[Sphere<f64>]) -> (Vec<f64>, f64) {
    let (mut areas, mut volume) = (vec![0.0; spheres.len()], 0.0);
    for span in kinks(spheres).windows(2) {
        let (middle, half) = ((span[0] + span[1]) / 2.0, (span[1] - span[0]) / 2.0);
        // The tanh-sinh rule converges quickly in spite of the square roots at both ends.
        for t in (-40..=40).map(|k| f64::from(k) * 0.08) {
            let u = FRAC_PI_2 * t.sinh();
            let weight = half * 0.08 * FRAC_PI_2 * t.cosh() / u.cosh().powi(2);
            let z = middle + half * u.tanh();
            for (index, sphere) in spheres.iter().enumerate() {
                let (Vec3 { x, y, .. }, radius) = (sphere.center, disc(sphere, z));
                for (from, to) in uncovered_arcs(spheres, index, z) {
                    let offset = x * (to.sin() - from.sin()) - y * (to.cos() - from.cos());
                    areas[index] += weight * sphere.radius * (to - from);
                    volume += weight * radius * (radius * (to - from) + offset) / 2.0;
                }
            }
        }
    }
    (areas, volume)
}

/// The radius of a sphere's slice.
fn disc(sphere: &Sphere<f64>, z: f64) -> f64 {
    let rise = z - sphere.center.z;
    ((sphere.radius - rise) * (sphere.radius + rise)).max(0.0).sqrt()
}

/// The heights at which the outline changes its form: the ends of spheres, of their circles, and of arcs.
fn kinks(spheres: &[Sphere<f64>]) -> Vec<f64> {
    let mut heights = Vec::new();
    for (i, a) in spheres.iter().enumerate() {
        heights.extend([a.center.z - a.radius, a.center.z + a.radius]);
        for (j, b) in spheres[..i].iter().enumerate() {
            let distance = a.center.distance(b.center);
            let axis = (b.center - a.center) / distance;
            let along = (distance + (a.radius - b.radius) * (a.radius + b.radius) / distance) / 2.0;
            let reach = (a.radius * a.radius - along * along).sqrt() * axis.x.hypot(axis.y);
            heights.extend([-reach, reach].map(|reach| a.center.z + axis.z * along + reach));
            let corners = spheres[..j].iter().filter_map(|c| a.intersection_points(b, c));
            heights.extend(corners.flatten().map(|corner| corner.z));
        }
    }
    heights.retain(|z| z.is_finite());
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    heights
}

/// The angles between which one sphere's circle is outside every other disc. Of equal discs, the first counts.
fn uncovered_arcs(spheres: &[Sphere<f64>], index: usize, z: f64) -> Vec<(f64, f64)> {
    let (own, radius) = (spheres[index], disc(&spheres[index], z));
    if radius == 0.0 {
        return Vec::new();
    }
    let mut covered = vec![(TAU, TAU)];
    for (other_index, other) in spheres.iter().enumerate() {
        let step = other.center - own.center;
        let distance = step.x.hypot(step.y);
        // The difference of the discs' squared radii, factored so that it is accurate for near twins.
        let excess = (own.radius - other.radius) * (own.radius + other.radius)
            - step.z * (2.0 * (z - own.center.z) - step.z);
        let cosine = (distance * distance + excess) / (2.0 * distance * radius);
        if cosine <= -1.0 || cosine.is_nan() && other_index < index {
            return Vec::new();
        } else if cosine < 1.0 {
            let from = (step.y.atan2(step.x) - cosine.acos() + 2.0 * PI).rem_euclid(TAU);
            let to = from + 2.0 * cosine.acos();
            covered.extend([(from, to), (from - TAU, to - TAU)]);
        }
    }
    covered.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut arcs, mut reached) = (Vec::new(), 0.0);
    for (from, to) in covered {
        if reached < from {
            arcs.push((reached, from));
        }
        reached = to.max(reached);
    }
    arcs
}
