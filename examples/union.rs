//! Gives the area and the volume of a union of spheres, such as a protein's atoms.
//!
//! `cargo run --release --example union -- [--probe RADIUS] [FILE...]`, where a file has x, y, z and a radius on
//! each line. The probe is added to every radius: 1.4 Å gives the area that water can reach. With several files,
//! it also gives the area that is buried between them.

mod support;

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use spherule::broad_phase::PairFinder;
use spherule::{Sphere, Vec3};
use support::{program, reader};

const USAGE: &str =
    "usage: union [--probe RADIUS] [FILE...], with x, y, z and a radius on each line";

/// A name, and its spheres.
type Part = (String, Vec<Sphere<f64>>);

/// Two strands of beads that wind around each other.
fn double_helix() -> Vec<Part> {
    let strand = |name: &str, side: f64| {
        let center = |turn: f64| Vec3::new(turn.cos() * side, turn.sin() * side, 3.0 * turn);
        let beads = (0..40).map(|k| Sphere::new(center(f64::from(k) / 2.0), 1.7));
        (name.to_owned(), beads.collect())
    };
    vec![strand("one strand", 1.5), strand("the other", -1.5)]
}

fn read(path: &std::ffi::OsStr) -> Result<Part, String> {
    let (name, rows) = (path.display().to_string(), reader::File::open(path)?.rows()?);
    let spheres: Vec<_> =
        rows.iter().map(|&[x, y, z, r]| Sphere::new(Vec3::new(x, y, z), r)).collect();
    // The probe could hide a negative radius.
    match spheres.iter().position(|sphere| !sphere.is_valid()) {
        Some(index) => Err(format!("{name}: sphere {} has a negative radius", index + 1)),
        None => Ok((name, spheres)),
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let (mut arguments, mut probe, mut parts) = (std::env::args_os().skip(1), 0.0, Vec::new());
    while let Some(argument) = arguments.next() {
        if argument == "--probe" {
            let radius = arguments.next().and_then(|text| text.to_str()?.parse().ok());
            probe = radius
                .filter(|radius| (0.0..f64::INFINITY).contains(radius))
                .ok_or(format!("--probe needs a radius of 0 or more\n{USAGE}"))?;
        } else if argument.to_string_lossy().starts_with('-') {
            return Err(USAGE.into());
        } else {
            parts.push(read(&argument)?);
        }
    }
    if parts.is_empty() {
        parts = double_helix();
    }

    let mut finder = PairFinder::new();
    let mut measure = |(name, spheres): &Part| -> Result<f64, Box<dyn Error>> {
        let spheres: Vec<_> = spheres.iter().map(|sphere| sphere.inflated(probe)).collect();
        let shares = finder.measure_union(&spheres).map_err(|error| format!("{name}: {error}"))?;
        let area: f64 = shares.iter().map(|share| share.area).sum();
        let volume: f64 = shares.iter().map(|share| share.volume).sum();
        writeln!(
            stdout(),
            "{name}: {} spheres, area {area:.9e}, volume {volume:.9e}",
            spheres.len()
        )?;
        Ok(area)
    };
    let apart = parts.iter().map(&mut measure).sum::<Result<f64, _>>()?;
    if parts.len() > 1 {
        let all = parts.into_iter().flat_map(|(_, spheres)| spheres).collect();
        let together = measure(&("together".into(), all))?;
        // Rounding can leave a difference just under zero for parts that do not touch.
        writeln!(stdout(), "buried area {:.9e}", (apart - together).max(0.0))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    program::report(run())
}
