//! Prints the mean and the most instructions of a tick, and its most stack, over allowed poses that hug the fixture.
//!
//! This serves spherule's own checks. A copy of the package does not need it.

#![no_std]
#![no_main]

#[path = "../../../src/board.rs"]
mod board;
#[path = "../../../src/meter.rs"]
mod meter;
#[path = "../monitor.rs"]
mod monitor;
#[path = "../robot.rs"]
mod robot;

use core::cell::RefCell;
use core::hint::black_box;

use robot::{LENGTHS, LINKS};
use spherule::{Sphere, Vec3};

const TICKS: u32 = 1000;

/// A point of the cube from -1 to 1, by a linear congruential generator.
fn random(state: &mut u32) -> Vec3<f32> {
    Vec3::from([(); 3].map(|()| {
        *state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f32::from((*state >> 16) as i16) / 32768.0
    }))
}

/// Directions that lay the tool along the bell, 2 to 4 cm from it, with the wrist bent at random.
fn hugging(state: &mut u32) -> Option<[Vec3<f32>; LINKS]> {
    let (place, mut directions) = (random(state), [Vec3::Z; LINKS]);
    let (outwards, height) = (Vec3 { z: 0.0, ..place }.try_normalize()?, place.z.abs());
    let on_bell =
        Vec3::X * 0.5 + outwards * (0.12 * (1.0 - height * height)) + Vec3::Z * (0.18 * height);
    let normal = (outwards * 0.18 + Vec3::Z * (0.24 * height)).try_normalize()?;
    let mut direction = normal.cross(random(state)).try_normalize()?;
    let mut joint = on_bell + normal * (0.03 + 0.01 * random(state).x) + direction * 0.08;
    for (own, length) in directions.iter_mut().zip(&LENGTHS).skip(3).rev() {
        (*own, joint) = (direction, joint - direction * *length);
        direction = (direction + random(state)).try_normalize()?;
    }
    // The elbow is above the line from the shoulder to the wrist.
    let (shoulder, side) = (Vec3::Z * LENGTHS[0], Vec3::Z.cross(joint).try_normalize()?);
    let in_plane = Sphere::new(shoulder + side * 0.3, 0.5);
    let [a, b] = Sphere::new(shoulder, LENGTHS[1])
        .intersection_points(&Sphere::new(joint, LENGTHS[2]), &in_plane)?;
    let elbow = if a.z > b.z { a } else { b };
    (directions[1], directions[2]) = (elbow - shoulder, joint - elbow);
    Some(directions)
}

#[board::entry]
fn main() -> ! {
    meter::start();
    let Ok(monitor) = robot::monitor().map(RefCell::new) else { board::exit(1) };
    let allows =
        |frames: &_| monitor.try_borrow_mut().is_ok_and(|mut arm| arm.allows(frames) == Ok(true));
    let (mut state, mut ticks, mut total, mut most) = (1, 0, 0, [0; 2]);
    while ticks < TICKS {
        let Some(directions) = hugging(&mut state) else { continue };
        // The arm is put there, and then moves by about a millimetre. A refusal stops early, so it is not counted.
        _ = monitor.try_borrow_mut().map(|mut arm| arm.reset());
        allows(&robot::pose(directions));
        let frames = robot::pose(directions.map(|way| way + random(&mut state) * 0.0005));
        let is_allowed = core::cell::Cell::new(false);
        let cost = meter::measure(&|frames| is_allowed.set(allows(black_box(frames))), &frames);
        if is_allowed.get() {
            (ticks, total) = (ticks + 1, total + cost[0]);
            most = [most[0].max(cost[0]), most[1].max(cost[1])];
        }
    }
    board::print_row(&["tick"], &[total / TICKS, most[0], most[1]]);
    board::exit(0)
}
