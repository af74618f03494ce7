//! Walks a person through a level of placed props, and checks how they behave on each.
//!
//! The controller is `support/walker.rs`. Run this with `cargo run --release --example walk`.

mod support;

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;
use std::rc::Rc;

use spherule::{Mesh, Placed, Tree, Triangle, Vec3};
use support::level::{block, mapped, placement, unwelded};
use support::program;
use support::walker::{RADIUS, Walker};

type Level = Tree<f32, Placed<f32, Rc<Mesh<f32>>>>;
type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Every prop is turned by this many radians, so that none is along the axes.
const YAW: f64 = 0.4;

/// Each prop has a lane of its own, 10 wide.
#[derive(Clone, Copy)]
enum Lane {
    Slope30,
    Slope50,
    Slope70,
    Stairs,
    Ledge,
    Beam,
    Lift,
}

/// The level's index of a lane's prop. The floor comes after them.
const LIFT: usize = Lane::Lift as usize;

fn main() -> ExitCode {
    program::report(run())
}

/// The point that is `ahead` along a lane, and `up` above the floor. A prop starts at 0 ahead.
fn at(lane: Lane, ahead: f32, up: f32) -> Vec3<f32> {
    let aside = forward().cross(Vec3::Y) * (10.0 * lane as u8 as f32);
    aside + forward() * ahead + Vec3::Y * up
}

fn forward() -> Vec3<f32> {
    Vec3::new(YAW.cos(), 0.0, -YAW.sin()).cast()
}

fn level() -> Outcome<Level> {
    let mesh = |faces: Vec<Triangle<f64>>| {
        let (vertices, faces) = unwelded::<f32>(&mapped(&faces, |vertex| vertex));
        Mesh::solid(&vertices, &faces).map(Rc::new)
    };
    let slope = |degrees: f64| {
        let slab = block([4.0, -0.5, 0.0], [4.0, 0.5, 2.0]);
        mesh(mapped(&slab, |p| Vec3 { y: p.y + p.x * degrees.to_radians().tan(), ..p }))
    };
    // Ten steps, each 0.18 high and 0.28 deep, lead to a landing.
    let step = |k: u8| {
        block(
            [3.0 + 0.14 * f64::from(k), 0.09 + 0.18 * f64::from(k), 0.0],
            [3.0 - 0.14 * f64::from(k), 0.09, 2.0],
        )
    };
    let (stairs, cube) =
        (mesh((0..10).flat_map(step).collect())?, mesh(block([0.5, -0.5, 0.0], [0.5; 3]))?);
    let place = |mesh: &Rc<Mesh<f32>>, scale: f64, origin: Vec3<f32>| {
        Placed::new(Rc::clone(mesh), &placement(YAW, scale, origin.cast()))
    };
    Ok(Tree::new(vec![
        place(&slope(30.0)?, 1.0, at(Lane::Slope30, 0.0, 0.0))?,
        place(&slope(50.0)?, 1.0, at(Lane::Slope50, 0.0, 0.0))?,
        place(&slope(70.0)?, 1.0, at(Lane::Slope70, 0.0, 0.0))?,
        place(&stairs, 1.0, at(Lane::Stairs, 0.0, 0.0))?,
        // One cube serves four times, at different sizes.
        place(&cube, 3.0, at(Lane::Ledge, 0.0, 0.6))?,
        place(&cube, 1.0, at(Lane::Beam, 0.0, 2.4))?,
        place(&cube, 2.0, at(Lane::Lift, 0.0, 0.1))?,
        place(&cube, 200.0, at(Lane::Slope30, -100.0, 0.0))?,
    ])?)
}

/// A level, and the length of its frames.
struct Game {
    level: Level,
    dt: f32,
}

impl Game {
    /// The walker after each frame of a walk along the lane, from a standing start.
    fn walk(&self, feet: Vec3<f32>, speed: f32, seconds: f32) -> Outcome<Vec<Walker>> {
        let mut walker = Walker { feet, ..Walker::default() };
        walker.update(&self.level, Vec3::ZERO, self.dt)?;
        let frame = |_| {
            walker.update(&self.level, forward() * speed, self.dt)?;
            Ok(walker)
        };
        (0..(seconds / self.dt).round() as usize).map(frame).collect()
    }

    /// How far ahead in the lane a walk ends, and how high.
    fn end(&self, feet: Vec3<f32>, speed: f32, seconds: f32) -> Outcome<(f32, f32)> {
        let feet = self.walk(feet, speed, seconds)?.last().ok_or("no frames")?.feet;
        Ok((feet.dot(forward()), feet.y))
    }

    /// Moves the lift up, down and along for 4 seconds. Returns the most that a rider strays on it.
    fn ride(&mut self) -> Outcome<f32> {
        let (mut origin, mut worst) = (at(Lane::Lift, 0.0, 0.1), 0_f32);
        let mut walker = Walker { feet: origin + forward(), ground: Some(LIFT), fall_speed: 0.0 };
        for frame in 0..(4.0 / self.dt) as usize {
            let velocity =
                Vec3::new(0.5, if frame as f32 * self.dt < 2.5 { 2.0 } else { -3.0 }, 0.0);
            origin += velocity * self.dt;
            let lift = Rc::clone(self.level[LIFT].shape());
            self.level.set(LIFT, Placed::new(lift, &placement(YAW, 2.0, origin.cast()))?)?;
            let carried = if walker.ground == Some(LIFT) { velocity } else { Vec3::ZERO };
            walker.update(&self.level, carried, self.dt)?;
            worst = worst.max(walker.feet.distance(origin + forward()));
        }
        Ok(worst)
    }
}

fn check(holds: bool, what: String) -> Outcome {
    if holds { Ok(writeln!(stdout(), "  {what}")?) } else { Err(format!("wrong: {what}").into()) }
}

fn run() -> Outcome {
    for rate in [30.0, 60.0, 240.0] {
        writeln!(stdout(), "At {rate} frames a second, the walker")?;
        let mut game = Game { level: level()?, dt: 1.0 / rate };
        let rise = 30_f32.to_radians().tan();

        let start = at(Lane::Slope30, 4.0, 4.0 * rise);
        let crept = game
            .walk(start, 0.0, 2.0)?
            .iter()
            .fold(0_f32, |most, w| most.max(w.feet.distance(start)));
        check(crept < 1e-4, format!("stands on a slope of 30 degrees, and creeps by {crept:.4}"))?;

        let (ahead, up) = game.end(at(Lane::Slope30, -1.0, 0.0), 3.0, 2.0)?;
        let is_up = (ahead - 5.0).abs() < 0.01 && (up - 5.0 * rise).abs() < 0.01;
        check(is_up, format!("walks up it, to a height of {up:.2}"))?;

        for (lane, name) in [(Lane::Slope30, "that slope"), (Lane::Stairs, "the stairs")] {
            let top = at(lane, 5.0, game.end(at(lane, 5.0, 4.0), 0.0, 1.0)?.1);
            let frames = game.walk(top, -4.0, 2.0)?;
            let in_air = frames.iter().filter(|walker| walker.ground.is_none()).count();
            let is_down = frames.last().is_some_and(|walker| walker.feet.y.abs() < 0.001);
            check(
                in_air == 0 && is_down,
                format!("runs down {name}, with {in_air} frames in the air"),
            )?;
        }

        for (lane, degrees) in [(Lane::Slope50, 50_f32), (Lane::Slope70, 70.0)] {
            let frames = game.walk(at(lane, -1.0, 0.0), 3.0, 2.0)?;
            let highest = frames.iter().fold(0_f32, |most, walker| most.max(walker.feet.y));
            check(highest < 0.01, format!("refuses {degrees} degrees, and gets {highest:.2} up"))?;
            let (_, up) = game.end(at(lane, 1.0, 1.0 + degrees.to_radians().tan()), 0.0, 3.0)?;
            check(
                up.abs() < 0.01,
                format!("slips off it when dropped there, to a height of {up:.2}"),
            )?;
        }

        for speed in [2.0, 10.0] {
            let (ahead, up) = game.end(at(Lane::Stairs, -1.0, 0.0), speed, 6.0 / speed)?;
            let is_up = (ahead - 5.0).abs() < 0.01 && (up - 1.8).abs() < 0.001;
            check(is_up, format!("climbs the stairs at {speed} m/s, to a height of {up:.2}"))?;
        }

        for (lane, name) in
            [(Lane::Ledge, "a ledge 0.6 high"), (Lane::Beam, "a beam at head height")]
        {
            let (ahead, up) = game.end(at(lane, -2.0, 0.0), 3.0, 2.0)?;
            let is_stopped = (ahead + RADIUS).abs() < 0.11 && up.abs() < 0.001;
            check(is_stopped, format!("stops {:.2} before {name}", -ahead))?;
        }

        let strayed = game.ride()?;
        check(strayed < 0.005, format!("rides the lift, and strays by {strayed:.4}"))?;
    }
    Ok(())
}
