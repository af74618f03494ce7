//! Throws a fast ball down at a mesh, where it lands without tunnelling and then slides.
//!
//! `cargo run --release --example drop -- [--svg PICTURE.svg] [MESH.obj|stl]`

mod support;

use std::error::Error;
use std::f32::consts::TAU;
use std::io::{Write, stdout};
use std::process::ExitCode;

use spherule::{Mesh, Sphere, Tree, Triangle, Vec3};
use support::slide_picture::{self, Moment};
use support::{level, program, reader, shapes};

const USAGE: &str = "usage: drop [--svg PICTURE.svg] [MESH.obj|stl]
Up is y. With no mesh, a bowl is generated.
--svg also draws the mesh and the ball's path.";

const FRAMES: u32 = 90;

/// The ball's speed at the start, in radii a frame.
const THROW: f32 = 30.0;

/// The speed that the ball gains in each frame, in radii a frame.
const GRAVITY: f32 = 0.12;

/// The share of its speed that the ball keeps in each frame in which it touches the mesh.
const FRICTION: f32 = 0.982;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    program::report(run())
}

fn run() -> Outcome {
    let (mut file, mut picture, mut arguments) = (None, None, std::env::args_os().skip(1));
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "-h" | "--help" => return Ok(writeln!(stdout(), "{USAGE}")?),
            "--svg" => picture = Some(program::svg_path(arguments.next(), USAGE)?),
            name if name.starts_with('-') => {
                return Err(format!("unknown option {name}\n{USAGE}").into());
            }
            _ if file.is_some() => return Err(format!("give one mesh at most\n{USAGE}").into()),
            _ => file = Some(reader::File::open(&argument)?),
        }
    }
    // A throw at the bowl's side sends the ball around it. Any other mesh is hit near its middle.
    let (faces, aim, heading) = match file {
        None => (bowl(), Vec3::new(-0.62, 0.0, 0.42), Vec3::new(-0.1, -0.8, -0.8)),
        Some(file) => (file.mesh()?, Vec3::new(0.01, 0.0, 0.02), -Vec3::Y),
    };
    let corner = |k: usize| [faces[k / 3].a, faces[k / 3].b, faces[k / 3].c][k % 3];
    let bound = Sphere::minimum_enclosing_by(3 * faces.len(), corner)?;
    let start = bound.center + (aim - heading * 1.1) * bound.radius;
    let ball = Sphere::new(start, 0.05 * bound.radius);
    let velocity = heading * (THROW * ball.radius / heading.length());

    let (vertices, indices) = level::unwelded(&faces);
    let scene = Tree::new(vec![Mesh::surface(&vertices, &indices)?])?;
    writeln!(stdout(), "{} triangles, and a ball thrown at {THROW} radii a frame", faces.len())?;
    let moments = throw(ball, velocity, &scene, &bound)?;
    if let Some(path) = picture {
        slide_picture::save(&path, &faces, &moments)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        writeln!(stdout(), "drew {}", path.display())?;
    }
    Ok(())
}

/// A bowl with no thickness, so that any miss would let the ball fall through.
fn bowl() -> Vec<Triangle<f32>> {
    let mut faces = shapes::sheet([8, 32], |ring, spoke| {
        // The last spoke has exactly the vertices of the first, which leaves no gap between them.
        let (radius, angle) = (ring as f32 / 8.0, (spoke % 32) as f32 / 32.0 * TAU);
        Vec3::new(radius * angle.cos(), 0.45 * radius * radius, radius * angle.sin())
    });
    // Half of the triangles at the centre have no area.
    faces.retain(|face| face.a != face.b);
    faces
}

/// Moves the ball and prints each frame. Returns the ball at the start and after each frame.
fn throw(
    mut ball: Sphere<f32>,
    mut velocity: Vec3<f32>,
    scene: &Tree<f32, Mesh<f32>>,
    bound: &Sphere<f32>,
) -> Outcome<Vec<Moment>> {
    let mut out = stdout();
    let mut moments = vec![Moment { ball, is_touching: false }];
    for frame in 1..=FRAMES {
        velocity.y -= GRAVITY * ball.radius;
        let slide = scene.slide(&ball, velocity, 0.01 * ball.radius, |_| true)?;
        (ball.center, velocity) = (slide.center, slide.clip(velocity));
        let is_touching = !slide.normals().is_empty();
        if is_touching {
            // The landing takes most of the throw's speed.
            velocity *= FRICTION * (ball.radius / velocity.length()).min(1.0);
        }
        moments.push(Moment { ball, is_touching });

        let nearest = ball.contact(scene);
        let is_grounded = slide.resting_normals().iter().any(|normal| normal.y > 0.7);
        let (gap, state) =
            (nearest.distance / ball.radius, if is_grounded { ", grounded" } else { "" });
        writeln!(out, "frame {frame:2}: at {:7.3}, gap {gap:7.3} radii{state}", ball.center)?;
        if nearest.distance <= 0.0 {
            return Err("the ball is stuck: the mesh is too small, or too far out, for f32".into());
        } else if ball.center.y < bound.center.y - bound.radius {
            writeln!(out, "the ball has fallen past the mesh")?;
            break;
        }
    }
    let touches = moments.iter().filter(|moment| moment.is_touching).count();
    writeln!(out, "{touches} frames against the mesh, and the ball never sank in")?;
    Ok(moments)
}
