//! The monitor of the firmware `keep_out`, with the links of a Franka Emika Panda, against a test of the triangles themselves.
//!
//! The package leaves this file out, as it does the firmware.

#![cfg(feature = "alloc")]

mod common;
#[path = "../no_std_check/keep_out/src/monitor.rs"]
mod monitor;

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use fastrand::Rng;
use monitor::{Cell, Monitor};
use spherule::{Aabb, AnyShape, Compound, HalfSpace, Sphere, Triangle, Vec3};

use crate::common::course::{Faces, V, between};
use crate::common::level::{mapped, ring, transformed};
use crate::common::solids::solid;
use crate::common::wander::{crosses, winding_number};
use crate::common::*;

type Joints = [f64; 7];

const FILES: [&str; 7] = ["link0", "link1", "link3", "link5", "link6", "link7", "hand"];

/// The frames of those links, from the maker's modified Denavit–Hartenberg parameters.
fn frames(joints: Joints) -> [[[f64; 3]; 4]; 7] {
    let a = [0.0, 0.0, 0.0, 0.0825, -0.0825, 0.0, 0.088, 0.0];
    let d = [0.333, 0.0, 0.316, 0.0, 0.384, 0.0, 0.0, 0.107];
    let twists = [0.0, -1.0, 1.0, 1.0, -1.0, 1.0, 1.0, 0.0];
    let turned = |u: V, v: V, angle: f64| {
        (u * angle.cos() + v * angle.sin(), v * angle.cos() - u * angle.sin())
    };
    let mut all = vec![[V::X, V::Y, V::Z, V::ZERO]];
    for k in 0..8 {
        let [x, y, z, origin] = all[k];
        let (y, z) = turned(y, z, twists[k] * FRAC_PI_2);
        let (new_x, y) = turned(x, y, joints.get(k).copied().unwrap_or(-FRAC_PI_4));
        all.push([new_x, y, z, origin + x * a[k] + z * d[k]]);
    }
    [0, 1, 3, 5, 6, 7, 8].map(|k| all[k].map(V::to_array))
}

fn random_joints(rng: &mut Rng) -> Joints {
    let limits = [
        (-2.9, 2.9),
        (-1.76, 1.76),
        (-2.9, 2.9),
        (-3.07, -0.07),
        (-2.9, 2.9),
        (-0.02, 3.75),
        (-2.9, 2.9),
    ];
    limits.map(|(low, high)| low + (high - low) * rng.f64())
}

fn box_of(faces: &[Triangle<f64>]) -> Aabb<f64> {
    faces.iter().map(Triangle::to_aabb).reduce(|all, next| all.merged(&next)).unwrap()
}

fn overlap(a: &Aabb<f64>, b: &Aabb<f64>) -> bool {
    (0..3).all(|k| a.min[k] <= b.max[k] && b.min[k] <= a.max[k])
}

/// Whether an edge of one mesh crosses a face of the other, or one is inside the other.
fn collide(a: &[Triangle<f64>], b: &[Triangle<f64>]) -> bool {
    let (around_a, around_b) = (box_of(a), box_of(b));
    let near = |faces: &[Triangle<f64>], other| -> Faces {
        faces.iter().copied().filter(|t| overlap(&t.to_aabb(), other)).collect()
    };
    let pierces = |s: &Triangle<f64>, t: &Triangle<f64>| {
        [(s.a, s.b), (s.b, s.c), (s.c, s.a)]
            .iter()
            .any(|&(from, to)| crosses(from, to, [t.a, t.b, t.c]))
    };
    let holds = |faces, point| winding_number(faces, point).abs() > 0.5;
    overlap(&around_a, &around_b) && {
        let (of_a, of_b) = (near(a, &around_b), near(b, &around_a));
        of_a.iter().any(|s| of_b.iter().any(|t| pierces(s, t) || pierces(t, s)))
            || holds(a, b[0].a)
            || holds(b, a[0].a)
    }
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn no_move_is_approved_while_the_triangles_collide() {
    let meshes = FILES.map(|name| data(&format!("robot/{name}.obj")).mesh::<f64>().unwrap());
    let covers = meshes
        .each_ref()
        .map(|faces| Sphere::<f32>::cover(&mapped(faces, |p| p), 8).unwrap().spheres);
    let rounded = |joints| frames(joints).map(|frame| frame.map(|column| column.map(|x| x as f32)));
    let rng = &mut Rng::with_seed(setting("SPHERULE_SEED").into());

    // These are the pairs that are often refused, which the manual says to leave out.
    let pairs: Vec<_> = (2..7).flat_map(|high| (0..high - 1).map(move |low| (low, high))).collect();
    let (unchecked, checked): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|&(low, high)| {
        let is_clear = |_: &u8| {
            let (frames, [mut a, mut b]) = (rounded(random_joints(rng)), [[Sphere::EMPTY; 8]; 2]);
            let a = Compound::new(&covers[low]).unwrap().placed(&frames[low], &mut a).unwrap();
            let b = Compound::new(&covers[high]).unwrap().placed(&frames[high], &mut b).unwrap();
            a.is_clear_of(&b, 0.001).unwrap()
        };
        (0..200).filter(is_clear).count() < 160
    });
    assert!(unchecked.len() <= 3, "{unchecked:?}");

    let fixture = mapped::<f64, f64>(&ring([25, 20]), |p| p * 0.15 + V::new(0.5, 0.0, 0.3));
    let plate = between([-0.9, -0.001, 0.0], [-0.35, 0.001, 0.9]);
    let obstacles: [AnyShape<f32>; 2] = [
        HalfSpace::new(Vec3::Z, 0.0).into(),
        Aabb::new(box_of(&plate).min.cast(), box_of(&plate).max.cast()).into(),
    ];
    let cell = Cell {
        envelope: Aabb::new(Vec3::splat(-0.8), Vec3::splat(1.1)),
        obstacles: &obstacles,
        fixture: solid::<f32>(&mapped(&fixture, |p| p)),
        margin: 0.001,
        unchecked_pairs: &unchecked,
    };
    let mut monitor =
        Monitor::<_, 7, 56>::new(cell, &covers.each_ref().map(Vec::as_slice)).unwrap();
    let collides = |joints: Joints| {
        let links: Vec<_> = meshes
            .iter()
            .zip(&frames(joints))
            .map(|(faces, frame)| transformed(faces, frame))
            .collect();
        let hits_cell = |link: &Faces| {
            let Aabb { min, max } = box_of(link);
            min.z < 0.0
                || min.x.min(min.y) < -0.8
                || magnitude(max.max(V::ZERO)) > 1.1
                || collide(link, &plate)
                || collide(link, &fixture)
        };
        links[1..].iter().any(hits_cell)
            || checked.iter().any(|&(a, b)| collide(&links[a], &links[b]))
    };

    // Each run goes straight on until it is refused, so its last moves are as near to something as the monitor allows.
    let (mut approved, mut real_collisions) = (0, 0);
    for _ in 0..6000 {
        let (mut at, goal, share) =
            (random_joints(rng), random_joints(rng), 0.0003 * 200_f64.powf(rng.f64()));
        let step: Joints = std::array::from_fn(|k| (goal[k] - at[k]) * share);
        let after = |from: Joints, steps: f64| -> Joints {
            std::array::from_fn(|k| from[k] + step[k] * steps)
        };
        monitor.reset();
        if !monitor.allows(&rounded(at)).unwrap() {
            continue;
        }
        let mut moves = 0;
        while f64::from(moves) * share < 1.0 && monitor.allows(&rounded(after(at, 1.0))).unwrap() {
            (at, moves) = (after(at, 1.0), moves + 1);
        }
        for back in (0..=4 * moves.min(2)).filter(|_| moves > 0) {
            assert!(!collides(after(at, f64::from(back) / -4.0)), "{at:?} by {step:?}");
        }
        approved += moves.min(2);
        real_collisions += u32::from(moves > 0 && collides(after(at, 0.1 / share)));
    }
    assert!(approved > 2000 && real_collisions > 500, "{approved} and {real_collisions}");
}
