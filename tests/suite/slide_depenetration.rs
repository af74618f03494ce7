//! Depenetration: a body takes a short way out, or is stuck where it was.

use spherule::tree::Node;
use spherule::{AnyShape, HalfSpace, Obb, Sphere, Tree, Triangle, Vec3};

use crate::common::*;
use crate::slide::{SKIN, cuboid, end};

in_both_scalars!(
    overlaps_are_left_unless_there_is_no_room,
    a_push_is_about_the_shortest,
    a_crushed_body_stays_on_its_side,
    a_small_sphere_of_a_body_jumps_no_wall,
);

fn overlaps_are_left_unless_there_is_no_room<T: Real>() {
    let still = |shapes: &[AnyShape<T>], ball| end(shapes, ball, Vec3::ZERO, SKIN, 1);
    let floor = HalfSpace::new(Vec3::Y, T::ZERO).into();
    let sunk = still(&[floor], ball(3.0, 0.01, 0.0, 0.5));
    assert_near(sunk.center.distance(v(3.0, 0.5 + SKIN, 0.0)), 0.0, SKIN / 4.0);
    assert_eq!(sunk.normals(), [Vec3::Y]);
    assert!(still(&[floor], ball(3.0, -40.0, 0.0, 0.5)).is_stuck);

    // The seam between two blocks does not push it sideways.
    let blocks =
        [cuboid([-9.0, -9.0, -9.0], [0.0, 0.0, 9.0]), cuboid([0.0, -9.0, -9.0], [9.0, 0.0, 9.0])];
    let freed = still(&blocks, ball(-0.1, 0.1, 0.0, 0.5));
    assert_near(freed.center.distance(v(-0.1, 0.5 + SKIN, 0.0)), 0.0, SKIN);

    // A ball at rest still reports its ground.
    assert_eq!(still(&[floor], ball(0.0, 0.5 + SKIN, 0.0, 0.5)).normals(), [Vec3::Y]);

    // A thin ceiling is not jumped, though there is room above it.
    let ceiling =
        Triangle::new(v(-99.0, 0.8, -99.0), v(99.0, 0.8, -99.0), v(0.0, 0.8, 99.0)).into();
    let crushed = end(&[floor, ceiling], ball(0.0, 0.45, 0.0, 0.5), Vec3::X, SKIN, 1);
    assert_eq!((crushed.is_stuck, crushed.center), (true, v(0.0, 0.45, 0.0)));
}

/// The oracle tries many directions, each for ever longer pushes.
fn a_push_is_about_the_shortest<T: Real>() {
    let (mut rng, mut ratios) = (fastrand::Rng::with_seed(2), Vec::new());
    while ratios.len() < 300 {
        let mut shape = |_| -> AnyShape<T> {
            let (size, toward) = (0.3 + 2.0 * rng.f64(), shapes::on_sphere(&mut rng));
            let center = (toward * (size + 0.1 + 0.7 * rng.f64())).cast();
            let across = toward.cross(shapes::on_sphere(&mut rng)).try_normalize().unwrap();
            let axes = [toward, across, toward.cross(across)].map(Vec3::cast);
            match rng.u8(..2) {
                0 => Sphere::new(center, T::of(size)).into(),
                _ => Obb::new(center, axes, Vec3::splat(T::of(size))).into(),
            }
        };
        let (shapes, start) = ([0, 1, 2].map(&mut shape), ball::<T>(0.0, 0.0, 0.0, 0.5));
        let is_free =
            |push: Vec3<f64>| !shapes.iter().any(|s| start.translated(push.cast()).intersects(s));
        let headings: Vec<_> = (0..500).map(|_| shapes::on_sphere(&mut rng)).collect();
        let mut lengths = (0..90).map(|k| f64::from(k) * 0.01);
        let shortest =
            lengths.find(|&length| headings.iter().any(|&heading| is_free(heading * length)));
        let slide = end(&shapes, start, Vec3::ZERO, 0.0, 1);
        assert!(slide.center.length().wide() < 0.501);
        if let Some(shortest) = shortest.filter(|length| (0.05..0.3).contains(length)) {
            ratios.push(if slide.is_stuck { 9.0 } else { slide.center.length().wide() / shortest });
        }
    }
    // Between round shapes, the tangent planes can meet far beyond the nearest free place.
    let close = ratios.iter().filter(|&&ratio| ratio < 1.25).count();
    assert!(close >= 270, "{close}");
}

/// A piston presses a ball against a wall that is a sheet, a thin box, or a fence with narrow slits.
fn a_crushed_body_stays_on_its_side<T: Real>() {
    let sheet =
        level::mapped::<f64, T>(&level::block([0.0; 3], [0.0, 40.0, 40.0]), |vertex| vertex);
    let bar =
        |k: i32| cuboid([0.0, f64::from(k) * 0.3, -40.0], [0.02, f64::from(k) * 0.3 + 0.28, 40.0]);
    let walls: [Vec<AnyShape<T>>; 3] = [
        sheet.into_iter().map(AnyShape::from).collect(),
        vec![cuboid([0.0, -40.0, -40.0], [0.1, 40.0, 40.0])],
        (-130..130).map(bar).collect(),
    ];
    for (kind, wall) in walls.iter().enumerate() {
        // The centre is inside the thin box in the last case.
        for x in [-0.45, -0.3, -0.1, if kind == 1 { 0.02 } else { -0.06 }] {
            for face in [-0.9, -0.5, -0.2] {
                let world =
                    [&wall[..], &[cuboid([-20.0, -40.0, -40.0], [face, 40.0, 40.0])]].concat();
                let slide = end(&world, ball(x, 0.29, 0.1, 0.5), Vec3::X, SKIN, 1);
                assert!(slide.is_stuck, "{kind}, {x} and {face}: {slide:?}");
            }
        }
    }
}

fn a_small_sphere_of_a_body_jumps_no_wall<T: Real>() {
    let sheet = Triangle::new(v(-9.0, 1.1, -9.0), v(9.0, 1.1, -9.0), v(0.0, 1.1, 9.0)).into();
    let (shapes, mut nodes) =
        ([AnyShape::from(HalfSpace::new(Vec3::Y, T::ZERO)), sheet], [Node::EMPTY]);
    let body = [ball(0.0, 0.1, 0.0, 0.5), ball(0.0, 1.0, 0.0, 0.05)];
    let tree = Tree::in_place(&shapes, &mut nodes).unwrap();
    assert!(tree.slide_all(&body, Vec3::ZERO, T::of(SKIN), |_| true).unwrap().is_stuck);
}
