//! Finds the spherical targets in a raw laser scan, among points from their stands and their surroundings.
//!
//! `cargo run --release --example target [FILE]`, where the file has x, y and z in metres on each line.
//! The search is in `support/targets.rs`.

mod support;

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use spherule::{Sphere, Vec3};
use support::{program, shapes, targets};

/// Three targets of different sizes, and a pipe.
fn simulated_scan() -> Vec<Vec3<f64>> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut scan = shapes::pipe(&mut rng, Vec3::new(6.0, 0.5, -1.0), 0.05, 2.0, 10_000);
    for (y, radius) in [(1.5, 0.05), (-0.5, 0.0725), (-2.0, 0.1)] {
        scan.extend(shapes::scan(&mut rng, &Sphere::new(Vec3::new(6.0, y, -0.25), radius), 5000));
    }
    scan
}

fn run() -> Result<(), Box<dyn Error>> {
    let scan =
        match program::sole_argument("target [FILE], with x, y and z in metres on each line")? {
            Some(file) => file.points()?.into_iter().map(Vec3::from).collect(),
            None => simulated_scan(),
        };
    let targets = targets::find(&scan);
    if targets.is_empty() {
        return Err("no target: none has a radius from 0.02 to 0.12 and 100 points within 0.001. \
                    Is the scan in metres?"
            .into());
    }
    for (number, fit) in (1..).zip(&targets) {
        writeln!(stdout(), "target {number} of {}", targets.len())?;
        writeln!(stdout(), "  points  {} of {}", fit.count, scan.len())?;
        writeln!(stdout(), "  centre  {:.6} ± {:.6} m", fit.sphere.center, fit.center_error)?;
        writeln!(stdout(), "  radius  {:.6} ± {:.6} m", fit.sphere.radius, fit.radius_error)?;
        writeln!(stdout(), "  rms     {:.6} m", fit.rms)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    program::report(run())
}
