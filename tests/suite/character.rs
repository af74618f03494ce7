//! A character on kerbs, stairs, slopes and walls, and in the air.

use spherule::{Character, Error, HalfSpace, Tree, Vec3};

use crate::common::course::{Course, Faces, V, between, floor, on_courses};
use crate::common::level::{mapped, prism};
use crate::common::*;

in_both_scalars!(
    kerbs_and_pipes_are_crossed,
    a_kerb_on_a_slope_is_crossed,
    a_low_step_holds_at_any_speed,
    stairs_are_climbed_and_descended,
    ledges_and_steep_slopes_block_it,
    jumping_does_not_climb_a_steep_slope,
    it_neither_creeps_nor_hops_on_a_gentle_slope,
    it_stands_over_gaps,
    walls_cost_no_speed_and_corners_are_still,
    it_passes_wherever_it_fits,
    a_jump_stops_at_a_ceiling,
    it_falls_off_a_ledge_and_rests_in_a_steep_valley,
    it_rides_a_lift,
    one_long_motion_ends_as_many_short_ones_do,
    bodies_of_any_shape_climb_their_step,
    bad_input_is_refused,
);

/// A kerb that starts at x = 0, and whose face leans back by `lean`.
fn kerb(height: f64, lean: f64, length: f64) -> Faces {
    prism(&[[0.0, 0.0], [lean, height], [length - lean, height], [length, 0.0]], 30.0)
}

/// A slope that rises along x from the origin.
fn slope(degrees: f64, height: f64) -> Faces {
    let run = height / degrees.to_radians().tan();
    prism(&[[0.0, 0.0], [run, height], [run + 9.0, height], [run + 9.0, 0.0]], 30.0)
}

fn kerbs_and_pipes_are_crossed<T: Real>() {
    on_courses::<T>(300, |c| {
        c.add(&floor());
        let (height, lean) = (c.range(0.02, 0.34), c.range(0.0, 0.3));
        let round = (0..=16).map(|k| (f64::from(k) * std::f64::consts::PI / 16.0).sin_cos());
        let round: Vec<_> = round
            .map(|(sin, cos)| {
                [0.75 - 0.75 * cos.signum() * (1.0 - height * (1.0 - cos.abs())), height * sin]
            })
            .collect();
        let bevel = lean.min(height) / 2.0;
        let chamfered =
            [[0.0, 0.0], [0.0, height - bevel], [bevel, height], [1.5, height], [1.5, 0.0]];
        let pipe = |radius: f64| [-30.0, 30.0].map(|z| V::new(0.5, height - radius, z));
        let radius = c.range(0.01, height / 2.0);
        let obstacle = match c.rng.u8(..7) {
            0 => c.shape(&kerb(height, 0.0, 1.5)),
            1 => c.shape(&kerb(height, lean, 1.5)),
            2 => c.shape(&kerb(height, 0.0, 0.02)),
            3 => c.shape(&prism(&round, 30.0)),
            4 => c.shape(&prism(&chamfered, 30.0)),
            5 => c.shape(&prism(
                &[[0.0, 0.0], [lean + 0.02, height], [2.0 * lean + 0.04, 0.0]],
                30.0,
            )),
            _ => c.capsule(pipe(radius)[0], pipe(radius)[1], radius),
        };
        c.level.insert(obstacle).unwrap();
        let (start, wish) = (c.range(-0.7, -0.4), c.heading(75.0));
        c.place(start, 0.0, 0.0);
        assert_near(c.cross(wish, 3.0).y, 0.0, 0.005);
    });
}

fn a_kerb_on_a_slope_is_crossed<T: Real>() {
    on_courses::<T>(100, |c| {
        let (degrees, height, wish) = (c.range(5.0, 35.0), c.range(0.05, 0.3), c.heading(60.0));
        let rise = degrees.to_radians().tan();
        c.add(&slope(degrees, 9.0 * rise));
        c.add(&between([2.0, 0.0, -30.0], [4.0, 2.0 * rise + height, 30.0]));
        c.place(1.0, rise, 0.0);
        c.cross(wish, 3.0);
    });
}

fn a_low_step_holds_at_any_speed<T: Real>() {
    on_courses::<T>(100, |c| {
        let (step, wish) = (c.range(0.0, 0.25), c.heading(45.0));
        c.person.step_height = c.length(step);
        c.add(&floor());
        c.add(&kerb(step.max(0.12) + 0.03, 0.0, 9.0));
        c.place(-0.5, 0.0, 0.0);
        assert!(c.walk(wish, 1.0 / wish.x).iter().all(|frame| frame.feet.x < 0.0));
    });
}

fn stairs_are_climbed_and_descended<T: Real>() {
    on_courses::<T>(300, |c| {
        c.add(&floor());
        let rise = c.range(0.1, 0.33);
        let tread = if c.rng.bool() { rise } else { c.range(rise, 0.45) };
        let (kind, offset) = (c.rng.u8(..4), c.range(0.01, 0.04));
        for k in 0..8 {
            let (x, y) = (tread * f64::from(k), rise * f64::from(k + 1));
            let end = if k == 7 { 9.0 } else { x + tread + offset };
            let outline = match kind {
                0 => [[x, 0.0], [x, y], [end, y], [end, 0.0]],
                1 => [[x, y - rise], [x + offset, y], [end, y], [end, y - rise]],
                2 => [[x + offset, y - rise], [x, y], [end, y], [end, y - rise]],
                _ => [[x, y - 0.04], [x, y], [end, y], [end, y - 0.04]],
            };
            c.add(&prism(&outline, 30.0));
        }
        let (start, wish, length) = (c.range(-0.7, -0.4), c.heading(70.0), 8.0 * tread + 1.0);
        c.place(start, 0.0, 0.0);
        assert_near(c.cross(wish, length).y, 8.0 * rise, 0.005);
        c.cross(-wish, length / 2.0);
        c.assert_still(V::ZERO);
        assert_near(c.cross(-wish, length / 2.0 + 0.5).y, 0.0, 0.005);
    });
}

fn ledges_and_steep_slopes_block_it<T: Real>() {
    on_courses::<T>(300, |c| {
        c.add(&floor());
        let (height, degrees) = (0.36 + c.range(0.0, 1.0).powi(3), c.range(47.0, 89.0));
        let obstacle = match c.rng.u8(..3) {
            0 => kerb(height, 0.0, 9.0),
            1 => slope(degrees, height + 0.03),
            _ => between([0.0, height, -30.0], [9.0, height + 0.05, 30.0]),
        };
        c.add(&obstacle);
        let wish = c.heading(75.0);
        c.place(-0.5, 0.0, 0.0);
        let frames = c.walk(wish, 0.6 / wish.x + 0.5);
        for frame in &frames {
            assert!(
                frame.feet.y.abs() < 0.005 && frame.feet.x < 0.0 && frame.ground == Some(0),
                "{frame:?}"
            );
        }
        assert_near(frames[frames.len() - 1].feet.z, wish.z * c.dt * frames.len() as f64, 0.05);
    });
}

fn jumping_does_not_climb_a_steep_slope<T: Real>() {
    on_courses::<T>(100, |c| {
        c.add(&floor());
        let (degrees, wish) = (c.range(47.0, 80.0), c.heading(45.0));
        if c.rng.bool() {
            c.add(&slope(degrees, 6.0));
        } else {
            // The courses of a retaining wall are set back by too little to stand on.
            for k in (0..8).map(f64::from) {
                c.add(&between([0.05 * k, 0.0, -30.0], [9.0, 0.4 + 0.3 * k, 30.0]));
            }
        }
        c.place(-0.5, 0.0, 0.0);
        let mut landings = 0;
        for _ in 0..(4.0 / c.dt) as usize {
            let frame = c.frame(wish);
            assert!(frame.feet.y < 1.3 && !frame.is_crushed, "{frame:?}");
            if frame.ground.is_some() {
                assert_near(frame.feet.y, 0.0, 0.005);
                (c.fall, landings) = (5.0, landings + 1);
            }
        }
        assert!(landings >= 3);
    });
}

fn it_neither_creeps_nor_hops_on_a_gentle_slope<T: Real>() {
    on_courses::<T>(200, |c| {
        let (degrees, bank) = (c.range(1.0, 45.0), c.range(55.0, 85.0));
        let rise = degrees.to_radians().tan();
        c.add(&slope(degrees, 12.0 * rise));
        // A bank runs along the slope, from z = 0.5.
        let turned = |p: V| V::new(p.z, p.y + p.z * rise, p.x + 0.5);
        c.add(&mapped(&slope(bank, 4.0), turned));
        c.place(9.0, 9.0 * rise + 0.2, -0.3);
        c.walk(V::ZERO, 0.5);
        c.assert_still(V::ZERO);
        let wish = c.heading(45.0);
        for direction in [-1.0, 1.0] {
            let end = c.cross(V { x: wish.x * direction, ..wish }, 6.0);
            assert!(end.y < end.x * rise + 0.13 && end.z < 0.5, "{end}");
            c.assert_still(V::ZERO);
        }
    });
}

fn it_stands_over_gaps<T: Real>() {
    on_courses::<T>(200, |c| {
        let (half, is_hole, wish) = (c.range(0.005, 0.2), c.rng.bool(), c.heading(60.0));
        for side in [-1.0, 1.0] {
            c.add(&between([half * side, -1.0, -30.0], [9.0 * side, 0.0, 30.0]));
            if is_hole {
                c.add(&between([-half, -1.0, half * side], [half, 0.0, 30.0 * side]));
            }
        }
        let x = c.range(-half, half);
        c.place(x, 0.0, 0.0);
        c.walk(V::ZERO, 0.3);
        assert!(c.assert_still(V::ZERO).feet.y > -0.08);
        assert_near(c.cross(wish, 1.0).y, 0.0, 0.005);
        assert_near(c.cross(-wish, 2.0).y, 0.0, 0.005);
    });
}

fn walls_cost_no_speed_and_corners_are_still<T: Real>() {
    on_courses::<T>(60, |c| {
        c.add(&floor());
        let (panel, angle) = (c.range(0.3, 1.0), c.range(20.0, 110.0).to_radians());
        for k in -3..(8.0 / panel) as i32 {
            c.add(&between([panel * f64::from(k), 0.0, 0.0], [panel * f64::from(k + 1), 3.0, 0.2]));
        }
        // The second wall meets the first at x = 7.
        let (sin, cos) = angle.sin_cos();
        let turned = |p: V| V::new(7.0 - p.x * cos + p.z * sin, p.y, -p.x * sin - p.z * cos);
        c.add(&mapped(&between([-1.0, 0.0, 0.0], [9.0, 3.0, 0.2]), turned));
        let towards = c.range(25.0, 70.0).to_radians();
        let wish = V::new(towards.cos(), 0.0, towards.sin()) * c.speed;
        c.place(0.0, 0.0, -0.35);
        let seconds = (3.0 / wish.x / c.dt).ceil() * c.dt;
        assert_near(c.cross(wish, 3.0).x, wish.x * seconds, 0.06);
        c.walk(wish, 4.5 / wish.x);
        let corner = c.assert_still(wish).feet;
        assert_near(corner.distance(V::new(7.0 - 0.3 / (angle / 2.0).tan(), 0.0, -0.3)), 0.0, 0.03);
    });
}

fn it_passes_wherever_it_fits<T: Real>() {
    on_courses::<T>(200, |c| {
        c.add(&floor());
        let (height, wish) = ([0.6, 0.9, 1.2, 1.8][c.rng.usize(..4)], V::X * c.speed);
        c.person.height = c.person.radius * T::of(height / 0.3);
        let lintel = |bottom: f64| between([0.0, bottom, -9.0], [2.0, bottom + 0.3, 9.0]);
        let (spare, lack) = (c.range(0.012, 0.2), c.range(0.005, 0.3));
        let index = c.add(&lintel(height - lack));
        for side in [-1.0, 1.0] {
            c.add(&between([0.0, 0.0, (0.3 + spare / 2.0) * side], [2.0, 3.0, side]));
        }
        c.place(-0.5, 0.0, 0.0);
        c.walk(wish, 0.6 / c.speed + 0.2);
        let stopped = c.assert_still(wish).feet;
        assert!(stopped.x < 0.0 && stopped.y.abs() < 0.005, "{stopped}");

        c.set(index, &lintel(height + spare));
        c.cross(wish, 1.0);
        assert!(c.fits());
        c.person.height = c.length(height + spare + 0.01);
        assert!(!c.fits());
    });
}

fn a_jump_stops_at_a_ceiling<T: Real>() {
    on_courses::<T>(100, |c| {
        c.add(&floor());
        let (room, wish) = (c.range(0.05, 2.0), c.heading(180.0));
        c.add(&between([-20.0, 1.8 + room, -20.0], [20.0, 1.82 + room, 20.0]));
        c.place(0.0, 0.0, 0.0);
        c.fall = 5.0;
        let frames = c.walk(wish, 1.5);
        let highest = frames.iter().map(|frame| frame.feet.y).fold(0.0, f64::max);
        assert!(frames[0].ground.is_none() && frames[0].feet.y > 0.0);
        let bumps = frames.iter().filter(|frame| frame.hit_ceiling).count();
        assert!(bumps == usize::from(highest > room - 0.01) || room > 1.1, "{bumps} bumps");
        assert_near(highest, room.min(1.27), if room < 1.1 { 0.01 } else { 0.1 });
        let end = frames[frames.len() - 1];
        assert!(
            end.ground == Some(0) && end.feet.distance(wish * c.dt * frames.len() as f64) < 0.03
        );
    });
}

fn it_falls_off_a_ledge_and_rests_in_a_steep_valley<T: Real>() {
    on_courses::<T>(100, |c| {
        let degrees = c.range(50.0, 80.0);
        c.add(&slope(degrees, 5.0));
        c.add(&mapped(&slope(degrees, 5.0), |p| V { x: -p.x, ..p }));
        let ledge = c.add(&between([-9.0, 6.9, -9.0], [9.0, 7.0, 0.0]));
        let x = c.range(-0.3, 0.3);
        c.place(x, 7.0, -0.2);
        let frames = c.walk(V::Z * c.speed, 0.6 / c.speed + 0.2);
        assert!(frames[0].ground == Some(ledge) && frames[frames.len() - 1].ground.is_none());
        c.walk(V::ZERO, 2.0);
        let bottom = c.assert_still(V::ZERO).feet;
        assert_near(bottom.y, 0.3 / degrees.to_radians().cos() - 0.3, 0.03);
        let along = c.walk(V::Z * c.speed, 1.0).pop().unwrap().feet;
        assert_near(along.z - bottom.z, c.speed, 0.05 * c.speed);
    });
}

fn it_rides_a_lift<T: Real>() {
    on_courses::<T>(40, |c| {
        let deck = |at: V| {
            between((at - V::new(1.0, 0.1, 1.0)).into(), (at + V::new(1.0, 0.0, 1.0)).into())
        };
        let (mut at, lift) = (V::ZERO, c.add(&deck(V::ZERO)));
        c.place(0.0, 0.0, 0.0);
        for rise in [1.0, -1.0, c.range(-1.0, 1.0), 0.02] {
            for _ in 0..40 {
                at += V::new(0.5, rise, 0.0) * c.dt;
                c.set(lift, &deck(at));
                let frame = c.frame(V::X * 0.5);
                assert!(frame.ground == Some(lift) && frame.feet.distance(at) < 0.02, "{frame:?}");
            }
        }
    });
}

fn one_long_motion_ends_as_many_short_ones_do<T: Real>() {
    on_courses::<T>(100, |c| {
        c.add(&floor());
        c.add(&between([-1.0, 0.0, -9.0], [1.0, 2.0, 9.0]));
        c.add(&mapped(&kerb(0.3, 0.1, 2.0), |p| p + V::X * 9.0));
        c.add(&between([5.0, 0.0, 2.0], [30.0, 3.0, 2.5]));
        let motion = V::new(c.range(12.0, 20.0), c.range(-30.0, -6.0), c.range(-4.0, 4.0));
        let [long, short] = [1, 300].map(|parts| {
            c.place(0.0, 2.0, 0.0);
            (0..parts).map(|_| c.step(motion / f64::from(parts))).last().unwrap()
        });
        assert!(
            long.feet.distance(short.feet) < 0.1 && long.ground == short.ground,
            "{long:?} {short:?}"
        );

        c.place(-5.0, 900.0, 0.0);
        assert_near(c.step(V::Y * -1e9).feet.y, 0.0, 0.005);
        assert!(c.step(V::X * 1e9).feet.x < -1.29);
    });
}

/// The body is from a ball to a pole, and its step is from a third of its radius to three times that.
fn bodies_of_any_shape_climb_their_step<T: Real>() {
    on_courses::<T>(200, |c: &mut Course<T>| {
        let radius = c.range(0.15, 0.5);
        let height = radius * (2.0 + c.range(0.0, 3.0).powi(2));
        let step = (radius * c.range(0.35, 3.0)).min(height - radius);
        (c.person.radius, c.person.step_height) = (c.length(radius), c.length(step));
        c.person.height = c.length(height) * T::of(1.0001);
        c.add(&floor());
        c.add(&kerb(0.95 * step, 0.0, 9.0));
        let (ramp, ledge) = (slope(40.0, 1.0), kerb(1.7 * step + 0.2 * radius, 0.0, 9.0));
        c.add(&mapped(&ramp, |p| p + V::new(1.0, 0.95 * step, 0.0)));
        c.add(&mapped(&ledge, |p| p + V::new(4.0, 0.95 * step + 1.0, 0.0)));
        let wish = c.heading(45.0);
        c.place(-0.6, 0.0, 0.0);
        assert_near(c.cross(wish, 3.8).y, 0.95 * step + 1.0, 0.005);
        assert!(c.walk(wish, 2.0 / wish.x).iter().all(|frame| frame.feet.x < 4.0));
    });
}

fn bad_input_is_refused<T: Real>() {
    let level = Tree::new(vec![HalfSpace::new(Vec3::Y, T::ZERO)]).unwrap();
    let good = Character::new(T::of(0.3), T::of(1.8));
    let walk = |person: Character<T>, feet, motion| person.walk(&level, feet, motion, |_| true);
    for bad in [-1.0, f64::NAN, f64::INFINITY].map(T::of) {
        for person in [
            Character { radius: bad, ..good },
            Character { radius: T::ZERO, ..good },
            Character { height: bad, ..good },
            Character { height: T::of(0.59), ..good },
            Character { step_height: bad, ..good },
            Character { max_slope: bad, ..good },
            Character { max_slope: T::of(45.0), ..good },
            Character { up: Vec3::Y * (bad + T::ONE), ..good },
        ] {
            assert_eq!(walk(person, Vec3::ZERO, Vec3::X), Err(Error::InvalidCharacter));
            assert_eq!(person.fits(&level, Vec3::ZERO, |_| true), Err(Error::InvalidCharacter));
        }
    }
    let lost = v(0.0, f64::NAN, 0.0);
    assert!(matches!(walk(good, lost, Vec3::X), Err(Error::NonFinite { .. })));
    assert_eq!(walk(good, Vec3::ZERO, lost), Err(Error::InvalidMotion));
    assert_eq!(walk(good, Vec3::X / T::epsilon(), Vec3::X), Err(Error::OutOfRange));
    let count =
        allocation_counter::measure(|| _ = walk(good, Vec3::ZERO, v(1e9, -1.0, 0.0))).count_total;
    assert_eq!(count, 0);
    assert_eq!(good.walk(&level, Vec3::ZERO, -Vec3::Y, |_| false).unwrap().feet, -Vec3::Y);
}
