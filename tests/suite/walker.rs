//! The example's walker, in places that are harder than those of the example.

use spherule::tree::{Node, nodes_for};
use spherule::{Aabb, AnyShape, HalfSpace, Tree, Vec3};

use crate::common::walker::Walker;

const RATES: [usize; 4] = [30, 60, 240, 1000];

/// The walker after each frame of 3 seconds.
fn walk(shapes: &[AnyShape<f32>], feet: [f32; 3], speed: f32, rate: usize) -> Vec<Walker> {
    let mut nodes = vec![Node::EMPTY; nodes_for(shapes.len())];
    let level = Tree::in_place(shapes, &mut nodes).unwrap();
    let mut walker = Walker { feet: feet.into(), ..Walker::default() };
    let frame = |_| {
        walker.update(&level, Vec3::X * speed, 1.0 / rate as f32).unwrap();
        walker
    };
    (0..3 * rate).map(frame).collect()
}

/// The solid behind a plane through the point that is `height` up.
fn solid(normal: [f32; 3], height: f32) -> AnyShape<f32> {
    let normal = Vec3::from(normal).try_normalize().unwrap();
    HalfSpace::new(normal, normal.y * height).into()
}

fn cuboid(min: [f32; 3], max: [f32; 3]) -> AnyShape<f32> {
    Aabb::new(min.into(), max.into()).into()
}

fn assert_ends_still(frames: &[Walker]) {
    let last = &frames[frames.len() * 2 / 3..];
    assert!(
        last.iter()
            .all(|walker| walker.feet.distance(last[0].feet) < 1e-4 && walker.fall_speed == 0.0)
    );
}

#[test]
fn it_rests_between_steep_slopes() {
    for rate in RATES {
        let valley = [solid([1.3, 1.0, 0.0], 0.0), solid([-1.3, 1.0, 0.0], 0.0)];
        assert_ends_still(&walk(&valley, [0.3, 1.0, 0.0], 0.0, rate));
    }
}

#[test]
fn it_lands_at_the_foot_of_a_steep_slope_and_does_not_sink() {
    for rate in RATES {
        for degrees in [46_f32, 50.0, 60.0, 70.0] {
            let slope = solid([-degrees.to_radians().tan(), 1.0, 0.0], 0.0);
            let shapes = [slope, solid([0.0, 1.0, 0.0], 0.0)];
            for speed in [-1.0, 0.0, 3.0] {
                let frames = walk(&shapes, [1.0, 3.5, 0.0], speed, rate);
                assert!(frames.iter().all(|w| w.feet.y > -0.01), "{degrees} degrees at {rate} Hz");
                let last = frames[3 * rate - 1];
                assert!(last.ground == Some(1) && last.feet.y.abs() < 0.001);
            }
        }
    }
}

#[test]
fn it_stays_on_the_floor_when_it_is_stopped() {
    let (floor, kerb) =
        (solid([0.0, 1.0, 0.0], 0.0), |height| cuboid([0.0, 0.0, -9.0], [9.0, height, 9.0]));
    let obstacles = [
        vec![solid([-1.0, 0.8, 1.0], 0.0), solid([-1.0, 0.8, -1.0], 0.0)],
        vec![solid([-0.3, -1.0, 0.0], 2.0)],
        vec![kerb(0.3), solid([0.0, -1.0, 0.0], 1.9)],
        vec![kerb(0.4)],
    ];
    for rate in RATES {
        for (kind, obstacle) in obstacles.iter().enumerate() {
            let frames = walk(&[&obstacle[..], &[floor]].concat(), [-2.0, 0.0, 0.0], 5.0, rate);
            assert!(frames.iter().all(|walker| walker.feet.y.abs() < 0.001), "{kind} at {rate} Hz");
            assert_ends_still(&frames);
        }
    }
}

#[test]
fn it_stands_over_a_crack_and_falls_past_a_ledge() {
    let halves = [
        cuboid([-9.0, -1.0, -9.0], [-0.005, 0.0, 9.0]),
        cuboid([0.005, -1.0, -9.0], [9.0, 0.0, 9.0]),
    ];
    for rate in RATES {
        assert!(
            walk(&halves, [0.0; 3], 0.0, rate)
                .iter()
                .all(|w| w.feet == Vec3::ZERO && w.ground.is_some())
        );
        assert!(walk(&halves[..1], [0.02, 0.0, 0.0], 0.0, rate)[3 * rate - 1].feet.y < -5.0);
    }
}

#[test]
fn it_runs_upstairs_at_any_speed_and_rate() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (rise, tread) = (0.15 + 0.05 * rng.f32(), 0.25 + 0.05 * rng.f32());
        let step =
            |k: u8| cuboid([tread * f32::from(k), 0.0, -1.0], [99.0, rise * f32::from(k + 1), 1.0]);
        let shapes: Vec<_> =
            (0..10).map(step).chain([cuboid([-9.0, -1.0, -9.0], [99.0, 0.0, 9.0])]).collect();
        let (start, speed, rate) = (-1.0 - rng.f32(), 2.0 + 10.0 * rng.f32(), rng.usize(10..=60));
        let frames = walk(&shapes, [start, 0.0, 0.0], speed, rate);
        assert!(frames.iter().all(|walker| walker.feet.y > -0.001 && walker.ground.is_some()));
        let top = Vec3::new(start + 3.0 * speed, 10.0 * rise, 0.0);
        assert!(frames[3 * rate - 1].feet.distance(top) < 0.01, "{speed} m/s at {rate} Hz");
    }
}
