//! The work that is done once, on the host: it covers the links with spheres, and builds the fixture's tree.
//! Both are written as `static`s, which the firmware keeps in flash. Lengths are in millimetres, so scale
//! a mesh that is in metres as you read it.

use std::env::var;
use std::error::Error;
use std::f32::consts::TAU;

use spherule::{Mesh, Sphere, Triangle, Vec3};

/// A closed mesh that is turned about the z axis, from the radius and the height of each ring. It stands for
/// the meshes that you would read from your own files.
fn turned(rings: &[(f32, f32)], sides: u8, place: Vec3<f32>) -> Vec<Triangle<f32>> {
    let vertex = |(radius, z): (f32, f32), side: u8| {
        let (sin, cos) = (TAU * f32::from(side % sides) / f32::from(sides)).sin_cos();
        place + Vec3::new(radius * cos, radius * sin, z)
    };
    let quad = |(band, side): (&[(f32, f32)], u8)| {
        let [a, b, c, d] = [(0, side), (0, side + 1), (1, side + 1), (1, side)]
            .map(|(ring, side)| vertex(band[ring], side));
        [Triangle::new(a, b, c), Triangle::new(a, c, d)]
    };
    rings
        .windows(2)
        .flat_map(|band| (0..sides).map(move |side| (band, side)))
        .flat_map(quad)
        .collect()
}

/// Rust source for a `static` array.
fn array(name: &str, kind: &str, items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    format!("static {name}: [{kind}<f32>; {}] = [\n{}\n];\n", items.len(), items.join(",\n"))
}

/// Rust source for a point. `{:?}` gives every digit, and the guarantees need them all.
fn point(Vec3 { x, y, z }: Vec3<f32>) -> String {
    format!("Vec3::new({x:?}, {y:?}, {z:?})")
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut source = String::new();
    // Each link runs along z from its own joint.
    for (name, length, count) in [("UPPER_ARM", 200.0, 8), ("FOREARM", 430.0, 16)] {
        let rod = turned(&[(0.0, 0.0), (20.0, 0.0), (20.0, length), (0.0, length)], 16, Vec3::ZERO);
        let cover = Sphere::cover(&rod, count)?;
        if !cover.is_closed {
            println!("cargo::warning={name} is not closed, so its margin is {} mm", cover.margin);
        }
        source += &format!("/// These stick out of the link by at most {} mm.\n", cover.margin);
        let sphere = |sphere: &Sphere<f32>| {
            format!("Sphere::new({}, {:?})", point(sphere.center), sphere.radius)
        };
        source += &array(name, "Sphere", cover.spheres.iter().map(sphere));
    }

    // The fixture is a bell of 1,000 triangles, 240 across and 180 high.
    let ring = |k: u8| (120.0 * (1.0 - (f32::from(k) / 19.0).powi(2)), 180.0 * f32::from(k) / 19.0);
    let rings: Vec<_> = [(0.0, 0.0)].into_iter().chain((0..20).map(ring)).collect();
    let fixture = turned(&rings, 25, Vec3::X * 400.0);
    let vertices: Vec<_> = fixture.iter().flat_map(|face| [face.a, face.b, face.c]).collect();
    let faces: Vec<_> = (0..vertices.len() as u32).step_by(3).map(|k| [k, k + 1, k + 2]).collect();
    source +=
        &format!("static FIXTURE: Baked<f32> = {};", Mesh::solid(&vertices, &faces)?.to_rust());

    std::fs::write(format!("{}/baked.rs", var("OUT_DIR")?), source)?;
    println!(
        "cargo::rustc-link-search={}\ncargo::rustc-link-arg=-Tlink.x",
        var("CARGO_MANIFEST_DIR")?
    );
    // Name each mesh file that you read in a line like this. Otherwise an edit to it leaves stale spheres.
    println!("cargo::rerun-if-changed=memory.x");
    Ok(())
}
