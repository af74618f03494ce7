//! Prints spherule's time over other libraries' times, measured in the same run.
//!
//! `cargo run --release -- [SECTION...] [FILE...]`. With no section, all run. With no mesh file,
//! generated shapes stand in. A `.xyzr` file holds spheres, and adds tables for their bound and their union.
//! If `PEERS_CHART` names an SVG file, `bounds` draws speed against tightness there.

mod bounds;
mod chart;
mod choosing;
mod contacts;
mod crowds;
mod embree;
mod fits;
mod frames;
mod game;
mod levels;
mod meshes;
mod pairs;
mod queries;
mod scaling;
mod sets;
mod timing;
mod transforms;
mod trees;
mod unions;
mod upkeep;
mod walking;

use std::path::Path;

use peers::{level, reader, shapes};

/// A named point set, with its faces if it has any.
struct Mesh {
    name: String,
    points: Vec<[f64; 3]>,
    faces: Vec<spherule::Triangle<f32>>,
}

/// A name, and what it runs.
type Section = (&'static str, fn(&[Mesh]));

const SECTIONS: &[Section] = &[
    ("bounds", bounds::run),
    ("queries", |_| queries::run()),
    ("contacts", |_| contacts::run()),
    ("transforms", |_| transforms::run()),
    ("sets", |_| sets::run()),
    ("trees", |_| trees::run()),
    ("meshes", meshes::run),
    ("levels", levels::run),
    ("game", game::run),
    ("walking", walking::run),
    ("upkeep", |_| upkeep::run()),
    ("choosing", |_| choosing::run()),
    ("fits", fits::run),
    ("pairs", |_| pairs::run()),
    ("frames", |_| frames::run()),
    ("large", |_| pairs::run_large()),
    ("crowds", |_| crowds::run()),
    ("unions", |_| unions::run()),
    ("scaling", |_| scaling::run()),
];

fn main() -> Result<(), String> {
    let (chosen, files): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|argument| SECTIONS.iter().any(|(name, _)| name == argument));
    let (atoms, files): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.ends_with(".xyzr"));
    let mut meshes = Vec::new();
    for file in &files {
        let name = Path::new(file).file_stem().unwrap_or_default().display();
        let (name, file) = (name.to_string(), reader::File::open(file)?);
        meshes.push(Mesh { name, points: file.points()?, faces: file.mesh().unwrap_or_default() });
    }
    if meshes.is_empty() {
        meshes.extend(shapes::samples().into_iter().map(|(name, points)| Mesh {
            name,
            points,
            faces: Vec::new(),
        }));
    }
    for (name, run) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            println!("\n# {name}");
            run(&meshes);
        }
    }
    for file in atoms {
        let atoms = reader::File::open(file)?.rows()?;
        bounds::around_spheres(&atoms);
        unions::of_molecule(&atoms);
    }
    Ok(())
}
