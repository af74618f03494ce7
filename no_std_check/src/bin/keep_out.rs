//! Keep-out spheres for a moving tool: each move is cut short where the tool would first touch.
//!
//! To copy this, take `allowed_fraction` and the set-up. `board` stands for your own.

#![no_std]
#![no_main]

use core::hint::black_box;

use no_std_check::board;
use spherule::{Ray, Sphere, Vec3};

/// The tool tip's radius plus a safety margin, in millimetres.
const CLEARANCE: f32 = 5.0;

/// How much of the move from `from` to `to` keeps clear of every zone, from 0 to 1.
fn allowed_fraction(zones: &[Sphere<f32>], from: Vec3<f32>, to: Vec3<f32>) -> f32 {
    // A NaN hits nothing, so a corrupt command must be stopped here.
    if !(from.is_finite() && to.is_finite()) {
        return 0.0;
    }
    let path = Ray::new(from, to - from);
    zones.iter().filter_map(|zone| zone.inflated(CLEARANCE).cast_ray(&path)).fold(1.0, f32::min)
}

#[board::entry]
fn main() -> ! {
    // One zone is known, and the other is bounded from points probed on a clamp.
    let probed =
        black_box([[90.0, 0.0, 0.0], [110.0, 0.0, 0.0], [100.0, 8.0, 0.0], [100.0, 0.0, 6.0]]);
    let Ok(clamp) = Sphere::minimum_enclosing(&probed) else { board::exit(1) };
    let zones = [clamp, Sphere::new(Vec3::new(0.0, 60.0, 0.0), 15.0)];

    // Each target, and the millimetres of the way there that are free.
    for (target, expected) in [(Vec3::X * 200.0, 85), (Vec3::Y * 100.0, 40), (Vec3::Z * 50.0, 50)] {
        let free = allowed_fraction(&zones, Vec3::ZERO, target) * target.length();
        let millimetres = (free + 0.5) as u32;
        board::print_row(&["free travel in mm:"], &[millimetres]);
        if millimetres != expected {
            board::exit(1);
        }
    }
    board::exit(0)
}
