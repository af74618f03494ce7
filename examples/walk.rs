//! Walks a person up some stairs, over a gap, through a low tunnel, down in a lift, and past other people.
//!
//! `cargo run --release --example walk -- [--svg PICTURE.svg]`

mod support;

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;
use std::rc::Rc;

use spherule::{Capsule, Character, Mesh, Placed, Shape, Tree, Triangle, Vec3};
use support::level::{block, mapped, prism, unwelded};
use support::program;
use support::walk_picture::{self, Moment};

const USAGE: &str = "usage: walk [--svg PICTURE.svg]";

const DT: f32 = 1.0 / 60.0;
const SPEED: f32 = 3.0;
const STANDING: f32 = 1.8;
const CROUCHING: f32 = 1.0;

type Level = Tree<f32, Box<dyn Shape<f32>>>;
type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// What a game keeps for each person.
struct Player {
    body: Character<f32>,
    feet: Vec3<f32>,
    /// The speed upwards.
    fall: f32,
    ground: Option<usize>,
    /// The index of its own capsule in the level, which other people run into.
    index: usize,
}

/// The keys that are down.
#[derive(Default)]
struct Controls {
    velocity: Vec3<f32>,
    jump: bool,
    crouch: bool,
}

impl Player {
    fn spawn(level: &mut Level, feet: Vec3<f32>) -> Outcome<Self> {
        let body = Character::new(0.3, STANDING);
        let index = level.insert(capsule(&body, feet))?;
        Ok(Self { body, feet, fall: 0.0, ground: None, index })
    }

    /// One frame. This is all that a game needs.
    fn update(&mut self, level: &mut Level, controls: &Controls) -> Outcome {
        let is_other = |index: usize| index != self.index;
        let standing = Character { height: STANDING, ..self.body };
        let can_stand = !controls.crouch && standing.fits(level, self.feet, is_other)?;
        self.body.height = if can_stand { STANDING } else { CROUCHING };

        self.fall = if controls.jump && self.ground.is_some() { 4.0 } else { self.fall - 9.8 * DT };
        let motion = (controls.velocity + Vec3::Y * self.fall) * DT;
        let step = self.body.walk(level, self.feet, motion, is_other)?;
        if step.is_crushed {
            return Err("a person was crushed".into());
        } else if step.ground.is_some() || step.hit_ceiling {
            self.fall = 0.0;
        }
        (self.feet, self.ground) = (step.feet, step.ground.map(|(index, _)| index));
        level.set(self.index, capsule(&self.body, self.feet))?;
        Ok(())
    }
}

fn capsule(body: &Character<f32>, feet: Vec3<f32>) -> Box<dyn Shape<f32>> {
    let [low, high] = [body.radius, body.height - body.radius].map(|y| feet + Vec3::Y * y);
    Box::new(Capsule::new(low, high, body.radius))
}

/// The fixed parts of the level, which runs along x.
fn scenery() -> Vec<Triangle<f32>> {
    let stair = |k: u8| {
        let (x, y) = (1.0 + 0.28 * f64::from(k), 0.18 * f64::from(k));
        prism(&[[x, y], [x + 0.025, y + 0.18], [5.0, y + 0.18], [5.0, y]], 2.0)
    };
    let mut faces: Vec<_> = (0..10).flat_map(stair).collect();
    faces.extend(block([9.0, -0.3, 0.0], [10.0, 0.3, 2.0])); // The floor.
    faces.extend(block([8.75, 0.9, 0.0], [2.25, 0.9, 2.0])); // The far side of the gap.
    faces.extend(block([9.0, 3.4, 0.0], [0.75, 0.5, 2.0])); // The tunnel's roof.
    mapped(&faces, |vertex| vertex)
}

fn solid(faces: &[Triangle<f32>]) -> Outcome<Mesh<f32>> {
    let (vertices, faces) = unwelded(faces);
    Ok(Mesh::solid(&vertices, &faces)?)
}

fn run() -> Outcome {
    let mut arguments = std::env::args_os().skip(1);
    let picture = match arguments.next() {
        None => None,
        Some(option) if option == "--svg" && arguments.len() <= 1 => {
            Some(program::svg_path(arguments.next(), USAGE)?)
        }
        Some(_) => return Err(USAGE.into()),
    };

    let deck = mapped(&block([12.0, -0.05, 0.0], [0.95, 0.05, 1.0]), |vertex| vertex);
    let (lift_mesh, mut lift_height) = (Rc::new(solid(&deck)?), 1.8);
    let lift_at = |y: f32| -> Outcome<Box<dyn Shape<f32>>> {
        let matrix = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::Y * y].map(Vec3::to_array);
        Ok(Box::new(Placed::new(Rc::clone(&lift_mesh), &matrix)?))
    };
    let mut level: Level = Tree::new(vec![Box::new(solid(&scenery())?) as _])?;
    let lift = level.insert(lift_at(lift_height)?)?;
    let mut player = Player::spawn(&mut level, Vec3::ZERO)?;
    let mut others = Vec::new();
    for (x, z) in [(15.0, 0.25), (16.5, -0.7)] {
        others.push(Player::spawn(&mut level, Vec3::new(x, 0.0, z))?);
    }

    let mut moments: Vec<Moment> = Vec::new();
    for frame in 0..1200_u16 {
        // Move the lift first. Its rider keeps to it, with no help.
        let Vec3 { x, .. } = player.feet;
        let is_riding = player.ground == Some(lift) && x > 12.0 && lift_height > 0.1;
        if is_riding {
            lift_height -= DT;
            level.set(lift, lift_at(lift_height)?)?;
        }
        let controls = Controls {
            velocity: if is_riding { Vec3::ZERO } else { Vec3::X * SPEED },
            jump: (4.7..5.0).contains(&x),
            crouch: (7.6..8.5).contains(&x),
        };
        player.update(&mut level, &controls)?;
        for other in &mut others {
            other.update(&mut level, &Controls::default())?;
        }

        let action = match player.ground {
            None => "jumps",
            Some(_) if is_riding => "rides",
            Some(_) if player.body.height < STANDING => "crouches",
            Some(_) => "walks",
        };
        if moments.last().is_none_or(|last| last.action != action) {
            writeln!(
                stdout(),
                "{:5.2} s: {action:8} from {:6.2}",
                f32::from(frame) * DT,
                player.feet
            )?;
        }
        moments.push(Moment { feet: player.feet, height: player.body.height, action });
        if player.feet.x > 18.0 {
            writeln!(stdout(), "it passed two people, and arrived at {:.2}", player.feet)?;
            let others: Vec<_> = others.iter().map(|other| other.feet).collect();
            let lifts = [1.8, 0.1].map(|y| mapped(&deck, |vertex| vertex + Vec3::Y * y));
            let faces = [scenery(), lifts.concat()].concat();
            return picture
                .map_or(Ok(()), |path| walk_picture::save(&path, &faces, &moments, &others));
        }
    }
    Err(format!("it got no farther than {:.2}", player.feet).into())
}

fn main() -> ExitCode {
    program::report(run())
}
