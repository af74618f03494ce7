//! Levels whose triangles are of very different sizes, against the same peers as single meshes.

use std::f64::consts::TAU;

use fastrand::Rng;
use spherule::{Ray, Triangle, Vec3};

use crate::Mesh;
use crate::level::{Beams, block, cuboid, hall, mapped, ring, sight, unit_sized};
use crate::meshes::{COLUMNS, Row, row};
use crate::shapes::{in_cube, on_sphere, sheet};
use crate::timing::{table, with_mean};

const RAYS: usize = 5000;

/// The meshes that have faces, at unit size, or a generated one if there is none.
pub fn props(meshes: &[Mesh]) -> Vec<Vec<Triangle<f64>>> {
    let with_faces = meshes.iter().filter(|mesh| !mesh.faces.is_empty());
    let props: Vec<_> = with_faces.map(|mesh| unit_sized(&mesh.faces)).collect();
    if props.is_empty() { vec![unit_sized(&ring([72, 40]))] } else { props }
}

fn hall_row(name: &str, faces: &[Triangle<f32>]) -> Row {
    let mut rng = Rng::with_seed(2);
    row(name, faces, &(0..RAYS).map(|_| sight(&mut rng)).collect::<Vec<_>>(), 0.5, 30.0)
}

/// A town 3,000 units from the origin: coarse hills, 150 turned houses that crowd towards its middle,
/// 300 posts, and 40 props of many sizes. The triangles come in no order.
fn town(props: &[Vec<Triangle<f64>>]) -> Row {
    let mut rng = Rng::with_seed(3);
    let ground =
        |x: f64, z: f64| Vec3::new(3000.0 + x, 6.0 * (x / 50.0).sin() * (z / 70.0).cos(), z);
    let place = |rng: &mut Rng| {
        let offset = in_cube(rng) * 190.0 * rng.f64();
        ground(offset.x, offset.z)
    };
    let mut faces =
        sheet([40, 40], |i, j| ground(f64::from(i) * 10.0 - 200.0, f64::from(j) * 10.0 - 200.0));
    for _ in 0..150 {
        let (sin, cos) = (TAU * rng.f64()).sin_cos();
        let axes = [Vec3::new(cos, 0.0, sin), Vec3::Y, Vec3::new(-sin, 0.0, cos)];
        faces.extend(cuboid(place(&mut rng), axes.map(|axis| axis * (2.0 + 6.0 * rng.f64()))));
        for _ in 0..2 {
            faces.extend(block(place(&mut rng).into(), [0.05, 5.0, 0.05]));
        }
    }
    for prop in props.iter().cycle().take(40) {
        let (at, size) = (place(&mut rng), 0.2 * 40_f64.powf(rng.f64()));
        faces.extend(mapped(prop, |vertex| at + (vertex + Vec3::Y) * size));
    }
    rng.shuffle(&mut faces);
    let mut draw =
        || Ray::new((place(&mut rng) + Vec3::Y * 1.7).cast(), on_sphere(&mut rng).cast());
    let rays: Vec<_> = (0..RAYS).map(|_| draw()).collect();
    row("a town", &mapped(&faces, |vertex| vertex), &rays, 0.5, 30.0)
}

/// The three halls have copies of the first mesh. The build was tuned on those, and not on the last
/// two levels.
pub fn run(meshes: &[Mesh]) {
    let props = props(meshes);
    let kinds = [
        ("hall", Beams::None),
        ("with beams", Beams::AlongAxes),
        ("with diagonal beams", Beams::Diagonal),
    ];
    let halls = kinds.map(|(name, beams)| (name, hall::<f32>(&props[0], beams, 1)));
    let mut rows: Vec<_> = halls.iter().map(|(name, faces)| hall_row(name, faces)).collect();

    let other = hall::<f64>(&props[props.len() - 1], Beams::AlongAxes, 99);
    let (sin, cos) = 0.5_f64.sin_cos();
    let turned = |p: Vec3<f64>| Vec3::new(p.x * cos + p.z * sin, p.y, p.z * cos - p.x * sin);
    rows.push(hall_row("another hall, turned", &mapped(&other, turned)));
    rows.push(town(&props));
    table("Level", COLUMNS, &with_mean(rows));
}
