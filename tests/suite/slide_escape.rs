//! Getting out of overlaps: a body takes a short way out, or is stuck where it was.

use spherule::{AnyShape, HalfSpace, Obb, Sphere, Triangle, Vec3};

use crate::common::*;
use crate::slide::{SKIN, cuboid, end};

in_both_scalars!(
    overlaps_are_left_unless_there_is_no_room,
    a_push_is_about_the_shortest,
    a_crushed_body_stays_on_its_side,
    a_body_gets_out_of_stacked_solids,
);

fn overlaps_are_left_unless_there_is_no_room<T: Real>() {
    let still = |shapes: &[AnyShape<T>], ball| end(shapes, ball, Vec3::ZERO, SKIN, 1);
    let floor = HalfSpace::new(Vec3::Y, T::ZERO).into();
    let deep = still(&[floor], ball(3.0, -40.0, 0.0, 0.5));
    assert_near(deep.center.distance(v(3.0, 0.5 + SKIN, 0.0)), 0.0, SKIN / 4.0);
    assert_eq!(deep.normals(), [Vec3::Y]);

    // Each block's nearest face leads into the other.
    let blocks =
        [cuboid([-9.0, -9.0, -9.0], [0.0, 0.0, 9.0]), cuboid([0.0, -9.0, -9.0], [9.0, 0.0, 9.0])];
    let freed = still(&blocks, ball(-0.1, -0.3, 0.0, 0.5));
    assert_near(freed.center.distance(v(-0.1, 0.5 + SKIN, 0.0)), 0.0, SKIN);
    let speck = still(&blocks, ball(0.05, -0.4, 0.05, 0.0));
    assert_near(speck.center.distance(v(0.05, SKIN, 0.05)), 0.0, SKIN);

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
        if let Some(shortest) = shortest.filter(|&length| length > 0.05) {
            let slide = end(&shapes, start, Vec3::ZERO, 0.0, 1);
            assert!(!slide.is_stuck, "{shapes:?}");
            ratios.push(slide.center.length().wide() / shortest);
        }
    }
    assert!(
        ratios.iter().all(|&ratio| ratio < 1.25),
        "{:?}",
        ratios.iter().copied().reduce(f64::max)
    );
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

/// The nearest face of the solid that holds the centre lies against another solid.
fn a_body_gets_out_of_stacked_solids<T: Real>() {
    let push = |shapes: &[AnyShape<T>], start: Sphere<T>| {
        let slide = end(shapes, start, Vec3::ZERO, SKIN, 1);
        assert!(!slide.is_stuck, "{start}");
        (slide.center - start.center).length().wide()
    };
    let sheet = Triangle::new(v(-99.0, 0.0, -99.0), v(99.0, 0.0, -99.0), v(0.0, 0.0, 99.0));
    for floor in [HalfSpace::new(Vec3::Y, T::ZERO).into(), sheet.into()] {
        assert!(
            push(&[floor, cuboid([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5])], ball(0.0, 0.45, 0.0, 0.5))
                < 1.1
        );
    }
    let voxel = |k: i32| {
        let min = [k % 8 - 4, k / 64 - 2, k / 8 % 8 - 4].map(f64::from);
        cuboid(min, min.map(|x| x + 1.0))
    };
    let slabs = [-1.0, -2.0].map(|y| cuboid([-9.0, y, -9.0], [9.0, y + 1.0, 9.0]));
    let (voxels, mut rng) = ((0..128).map(voxel).collect::<Vec<_>>(), fastrand::Rng::with_seed(3));
    for _ in 0..300 {
        let start = Vec3 { y: -0.99 * rng.f64(), ..shapes::in_cube(&mut rng) };
        for shapes in [&slabs[..], &voxels] {
            assert_near(push(shapes, Sphere::new(start.cast(), T::of(0.5))), 0.505 - start.y, 0.1);
        }
    }
}
