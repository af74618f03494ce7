//! A character that things move into, and bots on real levels.

use std::f64::consts::TAU;

use fastrand::Rng;
use spherule::{Aabb, Character, Ray, Shape, Sphere, Tree, Triangle, Vec3};

use crate::common::course::{Frame, V, between, floor, on_courses};
use crate::common::level::mapped;
use crate::common::solids::surface;
use crate::common::*;

in_both_scalars!(
    a_door_pushes_it_and_then_crushes_it,
    a_fast_wall_pushes_it_along,
    a_falling_slab_crushes_it_where_it_stands,
    a_crowd_does_not_lift_it,
    buried_feet_are_reported,
);

#[track_caller]
fn assert_on_the_floor_near(frame: &Frame, before: V) {
    assert!(
        frame.feet.y.abs() < 0.005 && frame.feet.distance(before) < 0.16,
        "{frame:?} from {before}"
    );
    assert_eq!(frame.ground, Some(0), "{frame:?} from {before}");
}

fn a_door_pushes_it_and_then_crushes_it<T: Real>() {
    on_courses::<T>(100, |c| {
        c.add(&floor());
        c.add(&between([1.0, 0.0, -9.0], [1.02, 3.0, 9.0]));
        let door = |x: f64| between([x - 0.1, 0.0, -9.0], [x, 2.5, 9.0]);
        let (index, speed) = (c.add(&door(-0.5)), c.range(0.005, 0.04));
        let wish = V::X * [0.0, c.speed, -c.speed][c.rng.usize(..3)];
        c.place(0.0, 0.0, 0.0);
        let (mut x, mut before) = (-0.5, V::ZERO);
        while x < 0.8 {
            x += speed;
            c.set(index, &door(x));
            let frame = c.frame(wish);
            assert_on_the_floor_near(&frame, V { x: frame.feet.x, ..before });
            assert!(x < frame.feet.x && frame.feet.x < 1.0, "{frame:?} with the door at {x}");
            assert!(frame.is_crushed == (x > 0.4) || (x - 0.4).abs() < 0.01, "{frame:?} at {x}");
            before = frame.feet;
        }
        // Once the door has opened, it is free again.
        c.set(index, &door(-5.0));
        let end = c.walk(V::ZERO, 0.2).pop().unwrap();
        assert!(!end.is_crushed && end.feet.x < 0.701);
    });
}

fn a_fast_wall_pushes_it_along<T: Real>() {
    on_courses::<T>(20, |c| {
        c.add(&floor());
        let wall = |x: f64| between([x - 0.1, 0.0, -9.0], [x, 2.5, 9.0]);
        let (index, speed) = (c.add(&wall(-0.5)), c.range(0.1, 0.28));
        c.place(0.0, 0.0, 0.0);
        for x in (0..20).map(|k| speed * f64::from(k) - 0.5) {
            c.set(index, &wall(x));
            let frame = c.frame(V::ZERO);
            assert!(!frame.is_crushed && frame.feet.x > x + 0.3, "{frame:?}");
        }
    });
}

fn a_falling_slab_crushes_it_where_it_stands<T: Real>() {
    on_courses::<T>(60, |c| {
        c.add(&floor());
        let (edge, thickness) = (c.range(-0.25, 2.0), c.range(0.05, 1.0));
        let slab = |y: f64| between([-3.0, y, -3.0], [edge, y + thickness, 3.0]);
        let index = c.add(&slab(2.0));
        c.place(0.0, 0.0, 0.0);
        let mut frame = c.frame(V::ZERO);
        for k in 0..80 {
            c.set(index, &slab(2.0 - 0.02 * f64::from(k)));
            let before = std::mem::replace(&mut frame, c.frame(V::ZERO)).feet;
            assert_on_the_floor_near(&frame, before);
        }
        assert!(if frame.is_crushed {
            frame.feet.x < edge + 0.3
        } else {
            frame.feet.x > edge + 0.29
        });
        assert!(frame.is_crushed || edge < 0.3);
    });
}

fn a_crowd_does_not_lift_it<T: Real>() {
    on_courses::<T>(100, |c| {
        c.add(&floor());
        let (ring, wish) = (c.range(0.45, 0.59), c.heading(180.0));
        for k in 0..6 {
            let (sin, cos) = (TAU * f64::from(k) / 6.0).sin_cos();
            let [low, high] = [0.3, 1.5].map(|y| V::new(ring * cos, y, ring * sin));
            c.level.insert(c.capsule(low, high, 0.3)).unwrap();
        }
        c.place(0.01, 0.0, -0.005);
        for frame in c.walk(wish, 1.0) {
            assert_on_the_floor_near(&frame, V::ZERO);
            assert!(frame.is_crushed);
        }
    });
}

fn buried_feet_are_reported<T: Real>() {
    on_courses::<T>(30, |c| {
        c.add(&floor());
        c.place(0.0, -0.66, 0.0);
        assert!(!c.fits() && c.frame(V::X).is_crushed);
        // Less than a step is only a rough spawn.
        c.place(0.0, -0.3, 0.0);
        assert!(c.fits());
        assert_on_the_floor_near(&c.frame(V::ZERO), V::ZERO);
    });
}

/// Bots run and jump about. What they do is checked by plain queries on the mesh.
fn assert_bots_behave<T: Real>(faces: &[Triangle<T>], seed: u64) {
    let (level, rng) = (Tree::new(vec![surface(faces)]).unwrap(), &mut Rng::with_seed(seed));
    let (person, Aabb { min, max }) = (Character::new(T::of(0.3), T::of(1.8)), level.bounds());
    let up = |height: f64| Vec3::Y * T::of(height);
    let gap = |center: Vec3<T>| Sphere::new(center, T::of(0.3)).contact(&level).distance.wide();
    let (mut bots, mut trapped) = (0, 0);
    while bots < 60 * setting("SPHERULE_EFFORT") {
        let start = min + (max - min) * (shapes::in_cube(rng) * 0.5 + V::splat(0.5)).cast();
        let Some(hit) = Ray::new(start, -Vec3::Y).cast(&level, T::infinity()) else { continue };
        if hit.normal.y.wide() < 0.8 || !person.fits(&level, hit.point, |_| true).unwrap() {
            continue;
        }
        bots += 1;
        let (mut feet, mut fall, dt) = (hit.point, 0.0, 1.0 / f64::from(rng.u8(30..=144)));
        for leg in 0..20 {
            let (sin, cos) = (TAU * rng.f64()).sin_cos();
            let speed = if leg % 5 == 4 { 0.0 } else { 0.5 + 6.5 * rng.f64() };
            let (mut last_step, mut reversals, mut stood_at) = (Vec3::ZERO, 0, None::<Vec3<T>>);
            for _ in 0..(1.0 / dt) as usize {
                fall -= 9.8 * dt;
                let motion = V::new(cos * speed, fall, sin * speed) * dt;
                let step = person.walk(&level, feet, motion.cast(), |_| true).unwrap();
                let (moved, to) = (step.feet - feet, step.feet);
                let case = || format!("from {feet:?} by {motion:?}: {step:?}");
                assert!(!step.is_crushed, "{}", case());
                assert!(
                    [0.3, 0.7, 1.1, 1.5].iter().all(|&y| gap(to + up(y)) > -0.025),
                    "{}",
                    case()
                );
                assert!(
                    level[0].is_path_clear(&point(feet + up(0.9)), moved).unwrap(),
                    "{}",
                    case()
                );
                assert!(step.ground.is_none() || gap(to + up(0.3)) < 0.1, "it hangs, {}", case());
                assert!(
                    step.ground.is_some() || moved.y != T::ZERO || fall > -1.0,
                    "it hangs, {}",
                    case()
                );
                let level_move = Vec3 { y: T::ZERO, ..moved };
                reversals +=
                    usize::from(step.ground.is_some() && level_move.dot(last_step).wide() < -4e-6);
                assert!(reversals < 4, "it jitters, {}", case());
                let is_standing = speed == 0.0 && step.ground.is_some();
                stood_at = is_standing.then(|| stood_at.unwrap_or(to));
                assert!(
                    stood_at.is_none_or(|at| at.distance(to).wide() < 0.01),
                    "it creeps, {}",
                    case()
                );
                (feet, last_step) = (to, level_move);
                if step.ground.is_some() || step.hit_ceiling {
                    fall = if step.ground.is_some() && speed > 0.0 && rng.u8(..100) == 0 {
                        5.0
                    } else {
                        0.0
                    };
                }
            }
            if feet.y < min.y - T::ONE {
                break;
            }
        }
        let can_leave = |k: u8| {
            let (sin, cos) = (TAU * f64::from(k) / 16.0).sin_cos();
            person
                .walk(&level, feet, v(cos, -0.5, sin), |_| true)
                .unwrap()
                .feet
                .distance(feet)
                .wide()
                > 0.2
        };
        trapped += u32::from(!(0..16).any(can_leave));
    }
    assert_eq!(trapped, 0);
}

#[test]
#[ignore = "needs SPHERULE_DATA"]
fn bots_behave_on_real_data() {
    for name in ["levels/house.obj", "levels/undulating.obj"] {
        let faces = data(name).mesh::<f64>().unwrap();
        assert_bots_behave::<f32>(&mapped(&faces, |p| p), setting("SPHERULE_SEED").into());
        assert_bots_behave::<f64>(&faces, 7);
    }
}
