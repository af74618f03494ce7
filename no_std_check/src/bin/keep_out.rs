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

/// All that the tool can reach.
const TRAVEL: Sphere<f32> = Sphere::new(Vec3::ZERO, 1000.0);

/// How much of the move from `from` to `to` keeps clear of every zone, from 0 to 1.
fn allowed_fraction(zones: &[Sphere<f32>], from: Vec3<f32>, to: Vec3<f32>) -> f32 {
    // A NaN or a huge number hits nothing, so a corrupt command or zone must be stopped here.
    if !(TRAVEL.contains_point(from)
        && TRAVEL.contains_point(to)
        && zones.iter().all(Sphere::is_valid))
    {
        return 0.0;
    }
    let path = Ray::new(from, to - from);
    zones
        .iter()
        // A tool that has stopped at a zone still touches it, and must be free to leave.
        .filter(|zone| (zone.center - from).dot(path.direction) > 0.0)
        .filter_map(|zone| zone.inflated(CLEARANCE).cast_ray(&path))
        .fold(1.0, f32::min)
}

#[board::entry]
fn main() -> ! {
    // One zone is known, and the other is bounded from points probed on a clamp.
    let probed =
        black_box([[90.0, 0.0, 0.0], [110.0, 0.0, 0.0], [100.0, 8.0, 0.0], [100.0, 0.0, 6.0]]);
    let Ok(clamp) = Sphere::minimum_enclosing(&probed) else { board::exit(1) };
    let zones = [clamp, Sphere::new(Vec3::new(0.0, 60.0, 0.0), 15.0)];

    // Each move, and the millimetres of it that are free.
    for (from, to, expected) in [
        (Vec3::ZERO, Vec3::X * 200.0, 85),
        (Vec3::ZERO, Vec3::Y * 100.0, 40),
        (Vec3::Y * 40.0, Vec3::Y * 100.0, 0),
        (Vec3::Y * 40.0, Vec3::Y * 10.0, 30),
        (Vec3::ZERO, Vec3::Z * 1e6, 0),
    ] {
        let free = allowed_fraction(&zones, from, to) * from.distance(to);
        let millimetres = (free + 0.5) as u32;
        board::print_row(&["free travel in mm:"], &[millimetres]);
        if millimetres != expected {
            board::exit(1);
        }
    }
    board::exit(0)
}
