//! A robot arm's safety monitor, for a Cortex-M with 128 KiB of flash and 8 KiB of RAM.
//!
//! To copy this, take the package, and set the paths to spherule in `Cargo.toml` and `build.rs`. Name your meshes in
//! `build.rs`, describe your cell in `robot.rs`, and replace `pose` there with your kinematics. Then replace the checks
//! here with your control loop.

#![no_std]
#![no_main]

mod monitor;
mod robot;

use core::hint::black_box;

use semihosting::process::exit;
use spherule::Vec3;

/// The directions of an arm that reaches out towards `(x, y)`, and whose wrist and tool point along `hand`.
fn reaching(x: f32, y: f32, hand: Vec3<f32>) -> [Vec3<f32>; robot::LINKS] {
    [Vec3::Z, Vec3::new(x, y, 2.0), Vec3::new(x, y, 0.6), hand, hand, hand, hand]
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let (down, out) = (-Vec3::Z, Vec3::new(-0.5, 0.0, 1.0));
    let cases = [
        (reaching(1.0, 0.0, Vec3::new(0.2, 0.0, -1.0)), true), // Above the fixture.
        ([Vec3::Z, Vec3::new(1.0, 0.0, 2.0), Vec3::X, down, down, down, down], false), // In it.
        (reaching(1.0, 0.0, Vec3::new(-1.0, 0.0, -1.5)), false), // Folded back into the upper arm.
        (reaching(0.0, 1.0, down), false),                     // Through the lamp.
        (reaching(1.0, 0.0, Vec3::Z), false),                  // Out of the envelope.
        (reaching(f32::NAN, 0.0, out), false),                 // A corrupt pose.
    ];
    let Ok(mut monitor) = robot::monitor() else { exit(1) };
    for (number, (directions, expected)) in (10..).zip(cases) {
        monitor.reset();
        if (monitor.allows(&robot::pose(black_box(directions))) == Ok(true)) != expected {
            exit(number);
        }
    }

    // The arm may stand on either side of the plate, but not jump from one to the other.
    monitor.reset();
    for (number, (y, expected)) in
        (20..).zip([(0.4, true), (0.39, true), (-0.4, false), (-0.4, false)])
    {
        if monitor.allows(&robot::pose(black_box(reaching(-1.0, y, down)))) != Ok(expected) {
            exit(number);
        }
    }
    // Frames in zeroed memory would put all of the arm at the origin.
    exit(if monitor.allows(black_box(&[[[0.0; 3]; 4]; robot::LINKS])).is_err() { 0 } else { 2 })
}

/// The proof that nothing panics: this symbol exists nowhere, so the program links only if the optimiser has
/// removed every call to the handler.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}
