//! Prints the most instructions that `is_clear` and `clearance` take for an arm among 300 obstacles, over 300
//! poses, and how many of those are clear. It prints nothing if an answer differs from the plain loop's.

#![no_std]
#![no_main]

use core::array::from_fn;
use core::hint::black_box;

use no_std_check::source::Source;
use no_std_check::{board, meter};
use spherule::tree::{Node, nodes_for};
use spherule::{Aabb, AnyShape, Capsule, HalfSpace, Obb, Sphere, Tree, Triangle, Vec3};

const OBSTACLES: usize = 300;
const MARGIN: f32 = 0.005;

/// Without a floating-point unit, `clearance` can take more instructions than the meter counts.
const HAS_FPU: bool = cfg!(target_abi = "eabihf");

/// A floor, and things of up to 15 cm in a cell that is 2.4 m wide and 1.2 m high, but not at the arm's foot.
fn obstacle(source: &mut Source, k: usize) -> AnyShape<f32> {
    let Vec3 { x, y, z } = source.vector::<f32>() * 1.2;
    let at = Vec3::new(if x * x + y * y < 0.1 { x + 0.8 } else { x }, y, z.abs());
    let (step, other) = (source.vector::<f32>() * 0.15, source.vector::<f32>() * 0.15);
    let axes = [Vec3::new(0.6, 0.8, 0.0), Vec3::new(-0.8, 0.6, 0.0), Vec3::Z];
    match k % 5 {
        _ if k == 0 => HalfSpace::new(Vec3::Z, 0.0).into(),
        0 => Sphere::new(at, step.x.abs() / 2.0).into(),
        1 => Aabb::new(at, at + step.abs()).into(),
        2 => Obb::new(at, axes, step.abs() / 2.0).into(),
        3 => Capsule::new(at, at + step, 0.015).into(),
        _ => Triangle::new(at, at + step, at + other).into(),
    }
}

/// Six links of 20 cm, with six spheres each.
fn pose(source: &mut Source) -> [Sphere<f32>; 36] {
    let (mut at, mut direction) = (Vec3::Z * 0.05, Vec3::Z);
    from_fn(|k| {
        if k % 6 == 0 && k > 0 {
            direction =
                (direction * 0.5 + source.vector::<f32>()).try_normalize().unwrap_or(Vec3::Z);
        }
        at += direction * (0.2 / 6.0);
        Sphere::new(at, 0.035)
    })
}

#[board::entry]
fn main() -> ! {
    meter::start();
    let source = &mut Source::new(1);
    let obstacles: [_; OBSTACLES] = from_fn(|k| obstacle(source, k));
    let mut nodes = [Node::EMPTY; nodes_for(OBSTACLES)];
    let Ok(tree) = Tree::in_place(black_box(&obstacles), &mut nodes) else { board::exit(1) };

    let mut most = [0; 3];
    for _ in 0..300 {
        let arm = pose(source);
        let is_clear = |arm: &[Sphere<f32>; 36]| tree.is_clear(black_box(arm), MARGIN, |_, _| true);
        let clearance = |arm: &[Sphere<f32>; 36]| tree.clearance(black_box(arm), |_, _| true);
        most[0] = most[0].max(meter::measure(&|arm| _ = black_box(is_clear(arm)), &arm)[0]);
        if HAS_FPU {
            most[1] = most[1].max(meter::measure(&|arm| _ = black_box(clearance(arm)), &arm)[0]);
            let gaps = arm
                .iter()
                .flat_map(|sphere| obstacles.iter().map(|shape| sphere.contact(shape).distance));
            let least = gaps.fold(f32::INFINITY, f32::min);
            let found = clearance(&arm).ok().flatten().map(|(.., contact)| contact.distance);
            if is_clear(&arm) != Ok(least > MARGIN) || found != Some(least) {
                board::exit(1);
            }
        }
        most[2] += u32::from(is_clear(&arm) == Ok(true));
    }
    board::print_row(&["arm"], &most);
    board::exit(0)
}
