//! Bounds point sets, then asks which of the bounds touch and where a ray meets them.
//!
//! `cargo run --release --example bound -- [--svg PICTURE.svg] [FILE...]`

mod support;

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::Instant;

use spherule::{Ray, Sphere, Vec3, exact};
use support::{picture, program, reader, shapes};

const USAGE: &str = "usage: bound [--svg PICTURE.svg] [FILE...]
Each FILE is OBJ, or text with x, y and z on each line. With none, shapes are generated.
--svg also draws the points with their spheres.";

type Points = Vec<[f64; 3]>;
type Method = fn(&[[f64; 3]]) -> Result<Sphere<f64>, spherule::Error>;
type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    program::report(run())
}

fn run() -> Outcome {
    let (mut inputs, mut picture, mut arguments) = (Vec::new(), None, std::env::args_os().skip(1));
    while let Some(argument) = arguments.next() {
        let name = argument.to_string_lossy().into_owned();
        match name.as_str() {
            "-h" | "--help" => return Ok(writeln!(stdout(), "{USAGE}")?),
            "--svg" => picture = Some(program::svg_path(arguments.next(), USAGE)?),
            _ if name.starts_with("--") => {
                return Err(format!("unknown option {name}\n{USAGE}").into());
            }
            _ => inputs.push((reader::printable(&name), reader::File::open(argument)?.points()?)),
        }
    }
    if inputs.is_empty() {
        inputs = shapes::samples();
    }

    let mut panels = Vec::new();
    for (name, points) in &inputs {
        writeln!(stdout(), "{name}: {} points", points.len())?;
        let spheres = bound(points).map_err(|error| format!("{name}: {error}"))?;
        panels.push((name.as_str(), &points[..], spheres));
    }
    relate(&panels.iter().map(|&(name, _, [_, smallest])| (name, smallest)).collect::<Vec<_>>())?;
    if let Some(path) = picture {
        picture::save(&path, &panels).map_err(|error| format!("{}: {error}", path.display()))?;
        writeln!(stdout(), "\ndrew {}", path.display())?;
    }
    Ok(())
}

/// Prints and returns Ritter's and the smallest sphere of one input.
fn bound(points: &Points) -> Outcome<[Sphere<f64>; 2]> {
    let timed = |label: &str, method: Method| -> Outcome<_> {
        let start = Instant::now();
        let sphere = method(points)?;
        let time = start.elapsed();
        // About seven significant digits of the radius.
        let digits =
            if sphere.radius > 0.0 { (6.0 - sphere.radius.log10().floor()) as usize } else { 6 };
        writeln!(stdout(), "  {label:<18} {sphere:.digits$} in {time:.1?}")?;
        match points.iter().position(|&p| !exact::contains_point(&sphere, p.into())) {
            Some(index) => Err(format!("{label} left point {index} outside").into()),
            None => Ok(sphere),
        }
    };
    let ritter = timed("from_points", Sphere::try_from_points)?;
    let smallest = timed("minimum_enclosing", Sphere::minimum_enclosing)?;
    writeln!(stdout(), "  every point is contained in both, in exact arithmetic")?;
    Ok([ritter, smallest])
}

/// Prints which spheres touch, and where a ray along x through the first one meets each.
fn relate(bounds: &[(&str, Sphere<f64>)]) -> Outcome {
    let mut out = stdout();
    let mut touching = Vec::new();
    for (i, (name, sphere)) in bounds.iter().enumerate() {
        let others =
            bounds[..i].iter().filter(|(_, other)| exact::intersects_sphere(sphere, other));
        touching.extend(others.map(|(other, _)| format!("{other} and {name}")));
    }
    writeln!(out, "\nsmallest spheres that touch: {}", touching.len())?;
    touching.iter().try_for_each(|pair| writeln!(out, "  {pair}"))?;

    let start = bounds.iter().map(|(_, s)| s.center.x - s.diameter()).fold(f64::INFINITY, f64::min);
    let ray = Ray::new(Vec3 { x: start, ..bounds[0].1.center }, Vec3::X);
    writeln!(out, "\n{ray:.4}")?;
    for (name, sphere) in bounds {
        match sphere.cast_ray(&ray) {
            Some(t) => writeln!(out, "  meets {name} at t = {t:.4}, {:.4}", ray.at(t))?,
            None => writeln!(out, "  misses {name}")?,
        }
    }
    Ok(())
}
