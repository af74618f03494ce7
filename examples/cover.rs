//! Covers a mesh with a few spheres, as a robot's link needs for its collision checks.
//!
//! `cargo run --release --example cover -- [--count N] [--rust] [--svg PICTURE.svg] [MESH.obj|stl]`
//!
//! It prints a table of x, y, z and radius, or with `--rust` a `static` to paste.

mod support;

use std::error::Error;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use spherule::{Cover, Sphere, Triangle, Vec3};
use support::reader::File;
use support::{cover_picture, level, program};

const USAGE: &str = "usage: cover [--count N] [--rust] [--svg PICTURE.svg] [MESH.obj|stl]";

struct Options {
    count: usize,
    is_rust: bool,
    picture: Option<PathBuf>,
    mesh: Option<File>,
}

fn options() -> Result<Options, String> {
    let mut options = Options { count: 12, is_rust: false, picture: None, mesh: None };
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.to_string_lossy().as_ref() {
            "--count" => {
                let count = arguments.next().and_then(|count| count.to_str()?.parse().ok());
                options.count = count.ok_or(format!("--count needs a whole number\n{USAGE}"))?;
            }
            "--rust" => options.is_rust = true,
            "--svg" => options.picture = Some(program::svg_path(arguments.next(), USAGE)?),
            other if other.starts_with('-') || options.mesh.is_some() => return Err(USAGE.into()),
            _ => options.mesh = Some(File::open(&argument)?),
        }
    }
    Ok(options)
}

/// A gripper of three overlapping blocks, in millimetres.
fn gripper() -> Vec<Triangle<f32>> {
    let blocks = [
        level::block([0.0, 0.0, 0.0], [22.0, 22.0, 70.0]),
        level::block([0.0, 65.0, 55.0], [12.0, 50.0, 10.0]),
        level::block([0.0, 65.0, -55.0], [12.0, 50.0, 10.0]),
    ];
    level::mapped(&blocks.concat(), |point| point)
}

/// Covers the mesh on another thread, and reports each second that this takes.
fn cover_with_progress(mesh: &[Triangle<f32>], count: usize) -> Result<Cover<f32>, Box<dyn Error>> {
    std::thread::scope(|scope| {
        let (sender, receiver) = channel();
        scope.spawn(move || sender.send(Sphere::cover(mesh, count)));
        let mut seconds = 0;
        loop {
            match receiver.recv_timeout(Duration::from_secs(1)) {
                Err(RecvTimeoutError::Timeout) => seconds += 1,
                outcome => return Ok(outcome??),
            }
            eprintln!("covering {} triangles with {count} spheres: {seconds} s so far", mesh.len());
        }
    })
}

fn run() -> Result<(), Box<dyn Error>> {
    let options = options()?;
    let mesh = options.mesh.map_or_else(|| Ok(gripper()), |file| file.mesh())?;
    let cover = cover_with_progress(&mesh, options.count)?;
    let Cover { spheres, margin, is_closed, .. } = &cover;
    if !is_closed {
        eprintln!("note: the mesh has no inside, so the spheres hold only its surface");
    }
    let summary = format!(
        "{} spheres hold {} triangles, and stick out by at most {margin}",
        spheres.len(),
        mesh.len()
    );

    if options.is_rust {
        let source = cover.to_rust();
        writeln!(stdout(), "/// {summary}.\nstatic SPHERES: &[spherule::Sphere<f32>] = {source};")?;
    } else {
        writeln!(stdout(), "# {summary}\n# {:>12} {:>14} {:>14} {:>14}", "x", "y", "z", "radius")?;
        for Sphere { center: Vec3 { x, y, z }, radius } in spheres {
            writeln!(stdout(), "{x:>14} {y:>14} {z:>14} {radius:>14}")?;
        }
    }
    options.picture.map_or(Ok(()), |path| cover_picture::save(&path, &mesh, spheres, &summary))
}

fn main() -> ExitCode {
    program::report(run())
}
