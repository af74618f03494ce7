//! Sliding along floors, creases and corners.

use std::f64::consts::TAU;

use spherule::tree::{Node, nodes_for};
use spherule::{Aabb, AnyShape, Error, HalfSpace, Plane, Slide, Sphere, Tree, Triangle, Vec3};

use crate::common::strategies::scenes;
use crate::common::*;

in_both_scalars!(
    a_crease_is_followed,
    a_tiled_floor_costs_no_speed,
    a_corner_stops_the_ball_dead,
    a_narrow_gap_is_not_entered,
    a_tight_corridor_is_passable,
    a_free_move_is_exact,
    huge_shapes_raise_a_thin_skin,
    long_motions_keep_the_skin,
    a_long_motion_ends_as_many_short_ones_do,
    a_rough_mesh_is_never_crossed,
    any_scene_ends_clear_or_stuck,
    clipping_is_the_nearest_allowed_velocity,
    bad_input_is_refused,
    a_body_ends_clear_and_crosses_nothing,
    a_wedged_body_ends_clear_and_crosses_nothing,
    a_step_keeps_half_its_skin_in_passing,
    a_bounce_leaves_the_surface,
    a_snug_tiled_corridor_costs_no_speed,
    a_skin_of_nothing_is_raised_to_four_roundings,
);

pub const SKIN: f64 = 0.005;

/// The slides of a ball that is asked to make the same move in every frame.
fn frames<T: Real>(
    shapes: &[AnyShape<T>],
    mut ball: Sphere<T>,
    motion: Vec3<T>,
    skin: f64,
    count: usize,
) -> Vec<Slide<T>> {
    let mut nodes = vec![Node::EMPTY; nodes_for(shapes.len())];
    let tree = Tree::in_place(shapes, &mut nodes).unwrap();
    let frame = |_| {
        let slide = tree.slide(&ball, motion, T::of(skin), |_| true).unwrap();
        ball.center = slide.center;
        assert!(slide.is_stuck || !shapes.iter().any(|shape| ball.intersects(shape)));
        slide
    };
    (0..count).map(frame).collect()
}

/// The last of those slides.
pub fn end<T: Real>(
    shapes: &[AnyShape<T>],
    ball: Sphere<T>,
    motion: Vec3<T>,
    skin: f64,
    count: usize,
) -> Slide<T> {
    frames(shapes, ball, motion, skin, count)[count - 1]
}

pub fn cuboid<T: Real>(min: [f64; 3], max: [f64; 3]) -> AnyShape<T> {
    Aabb::new(Vec3::from(min).cast(), Vec3::from(max).cast()).into()
}

fn a_crease_is_followed<T: Real>() {
    let walls = [1.0, -1.0]
        .map(|z| Triangle::new(v(-100.0, 0.0, 0.0), v(100.0, 0.0, 0.0), v(0.0, 3.0, z)).into());
    for skin in [0.0, 1e-3, 0.02] {
        let slide = end::<T>(&walls, ball(0.0, 2.1, 0.0, 0.5), v(0.05, -0.05, 0.0), skin, 400);
        assert_near(slide.center.x, 20.0, 1e-3);
        assert_near(slide.center.y, (0.5 + skin) * 10_f64.sqrt(), 0.01 + skin);
        assert_eq!(slide.normals().len(), 2);
        assert_near(slide.clip(v(1.0, -1.0, 0.3)).distance(Vec3::X), 0.0, 1e-4);
    }
}

fn a_tiled_floor_costs_no_speed<T: Real>() {
    let tilt = [Vec3::new(0.8, 0.6, 0.0), Vec3::new(-0.6, 0.8, 0.0), Vec3::Z];
    for [x, up, z] in [[Vec3::X, Vec3::Y, Vec3::Z], tilt] {
        let at = |i: u32, j: u32| ((x * f64::from(i) + z * f64::from(j)) * 0.37).cast();
        let floor: Vec<_> =
            shapes::sheet([40, 40], at).into_iter().map(AnyShape::<T>::from).collect();
        for (height, skin) in [(0.505, SKIN), (0.5, 0.0), (0.3, SKIN), (0.01, 0.0), (2.0, 0.05)] {
            for (sideways, gravity) in
                [(x * 0.05, 0.02), ((x + z) * 0.03, 0.3), (x * 0.04 + z * 0.013, 1e-4)]
            {
                let start = (x + z) * 1.85 + up * height;
                let ball = Sphere::new(start.cast(), T::of(0.5));
                let slide = end(&floor, ball, (sideways - up * gravity).cast(), skin, 200);
                let moved = slide.center.cast() - start;
                let lost = (moved - up * moved.dot(up)).distance(sideways * 200.0);
                assert!(lost < 1e-3 * 200.0 * sideways.length(), "{lost} from {height}");
                if gravity > 0.01 {
                    assert_near(height + moved.dot(up), 0.5 + skin, 0.3 * skin + 1e3 * T::EPS);
                    assert!(slide.normals().iter().any(|normal| normal.cast().dot(up) > 0.999));
                }
            }
        }
    }
}

fn a_corner_stops_the_ball_dead<T: Real>() {
    let (sin, cos) = (TAU / 24.0).sin_cos();
    let solid = [1.0, -1.0].map(|side| HalfSpace::new(v(-sin, 0.0, side * cos), T::ZERO).into());
    let thin = [1.0, -1.0].map(|side| {
        Triangle::new(v(0.0, -30.0, 0.0), v(0.0, 30.0, 0.0), v(-40.0 * cos, 0.0, 40.0 * side * sin))
            .into()
    });
    let floor = [HalfSpace::new(Vec3::Y, T::of(-0.6)).into()];
    for (walls, skin) in [(solid, SKIN), (thin, SKIN), (thin, 0.0)] {
        for (floor, motion) in [(&[][..], v(0.1, 0.0, 0.01)), (&floor, v(0.07, -0.002, -0.01))] {
            let world = [&walls, floor].concat();
            let slides = frames::<T>(&world, ball(-6.0, 0.0, 0.3, 0.5), motion, skin, 10_200);
            assert_near(slides[200].center.x, -(0.5 + skin) / sin, 0.01);
            assert!(slides[200..].iter().all(|slide| slide.center == slides[200].center));
        }
    }
}

fn a_narrow_gap_is_not_entered<T: Real>() {
    for width in [0.2, 0.9, 0.999] {
        let jambs = [
            cuboid([0.0, -9.0, width / 2.0], [1.0, 9.0, 9.0]),
            cuboid([0.0, -9.0, -9.0], [1.0, 9.0, -width / 2.0]),
        ];
        for (speed, skin) in [(0.01, SKIN), (0.3, 0.0), (50.0, SKIN)] {
            let slides =
                frames::<T>(&jambs, ball(-2.0, 0.0, 0.03, 0.5), v(speed, 0.0, 0.0), skin, 400);
            assert!(slides.iter().all(|slide| !slide.is_stuck && slide.center.x < T::ZERO));
            assert!(slides[399].center.x.wide() > -0.51);
        }
    }
}

/// There is room for the ball, but not for its skin.
fn a_tight_corridor_is_passable<T: Real>() {
    let walls = [Vec3::Z, -Vec3::Z].map(|normal| HalfSpace::new(normal, T::of(-0.501)).into());
    for z in [0.0, 0.0009, 0.2] {
        let slide = end::<T>(&walls, ball(0.0, 0.0, z, 0.5), v(0.1, 0.0, 0.03), 0.05, 100);
        assert!(!slide.is_stuck);
        assert_near(slide.center.x, 10.0, 1e-3);
    }
}

fn a_free_move_is_exact<T: Real>() {
    let (start, motion) = (ball::<T>(0.1, 5.3, -0.7, 0.5), v(0.123, -1.7, 9.9));
    let (floor, mut nodes) = ([AnyShape::from(HalfSpace::new(Vec3::Y, T::ZERO))], [Node::EMPTY]);
    let tree = Tree::in_place(&floor, &mut nodes).unwrap();
    for (motion, is_there) in [(motion, true), (motion * T::of(9.0), false)] {
        let slide = tree.slide(&start, motion, T::of(SKIN), |_| is_there).unwrap();
        assert_eq!(
            (slide.center, slide.normals(), slide.clip(motion)),
            (start.center + motion, &[][..], motion)
        );
    }
}

/// Their gaps are rounded far more coarsely than the ball's own coordinates.
fn huge_shapes_raise_a_thin_skin<T: Real>() {
    for size in [1e2, 1e3, 1e4, 1e6] {
        let planet = ball::<T>(0.0, -size, 0.0, size).into();
        let [a, b, c] = [[-1.0, -0.1, -1.0], [0.0, 0.0, 1.0], [1.0, 0.1, -1.0]]
            .map(|p| (Vec3::from(p) * size).cast());
        for ground in [planet, AnyShape::from(Triangle::new(a, b, c))] {
            for (radius, skin) in [(0.0, 0.0), (0.5, 0.0), (0.5, SKIN)] {
                let slides =
                    frames(&[ground], ball(0.1, 1.0, 0.4, radius), v(0.0, -0.03, 0.03), skin, 300);
                assert!(slides.iter().all(|slide| !slide.is_stuck));
                let end = slides[299].center.cast::<f64>();
                let height = if ground == planet {
                    (end + Vec3::Y * size).length() - size
                } else {
                    end.y - 0.1 * end.x
                };
                assert!(height > radius && end.z > 8.0, "{end} on {ground}");
            }
        }
    }
}

fn long_motions_keep_the_skin<T: Real>() {
    let room = [(Vec3::Y, 0.0), (-Vec3::Y, -3.0), (-Vec3::X, -10.0)]
        .map(|(normal, offset)| HalfSpace::new(normal, T::of(offset)).into());
    for (motion, x) in
        [(v(0.0, -1e7, 0.0), 0.0), (v(1e7, 0.0, 0.0), 9.5 - SKIN), (v(1e6, -1e6, 0.0), 9.5 - SKIN)]
    {
        let slide = end::<T>(&room, ball(0.0, 0.5 + SKIN, 0.0, 0.5), motion, SKIN, 1);
        assert_near(slide.center.distance(v(x, 0.5 + SKIN, 0.0)), 0.0, SKIN);
    }
}

fn a_long_motion_ends_as_many_short_ones_do<T: Real>() {
    let start = ball::<T>(0.0, 0.505, 0.0, 0.5);
    let distance = |shapes: &[AnyShape<T>], motion: Vec3<T>| {
        let short = end(shapes, start, motion / T::of(400.0), SKIN, 400);
        end(shapes, start, motion, SKIN, 1).center.distance(short.center).wide()
    };
    assert!(distance(&[ball(1.0, 0.505, 0.45, 0.05).into()], v(10.0, 0.0, 0.0)) < 0.05);
    assert!(distance(&[cuboid([-9.0; 3], [1.0, 0.0, 9.0])], v(10.0, -5.0, 0.0)) < 0.05);

    // A hit that is almost head on can go either way, so a few may differ.
    let (rng, mut close) = (&mut fastrand::Rng::with_seed(1), 0);
    for _ in 0..200 {
        let place = |k: u8| (Vec3::X * f64::from(3 * k) + shapes::in_cube(rng)).cast();
        let posts = [1, 2, 3].map(place).map(|center| Sphere::new(center, T::of(0.4)).into());
        close += usize::from(distance(&posts, v(12.0, 0.0, 0.0)) < 0.5);
    }
    assert!(close > 180, "{close}");
}

fn a_rough_mesh_is_never_crossed<T: Real>() {
    check(2, scenes::<T, _>(|s| (s.rng.u64(..), s.size)), |(seed, size)| {
        let mesh = level::mapped::<f64, T>(&level::ring([24, 16]), |vertex| vertex * size);
        assert!(wander::assert_stays_outside(&mesh, 2500, seed) > 0.3);
    });
}

fn any_scene_ends_clear_or_stuck<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let shapes: Vec<_> = (0..s.count(1..12)).map(|_| s.shape::<T>()).collect();
        let skin = s.length::<f64>() * 0.01;
        (shapes, Sphere::new(s.point(), s.length::<T>() * T::of(0.3)), s.vector::<T>(), skin)
    });
    check(4000, cases, |(shapes, ball, motion, skin)| {
        let slide = end(&shapes, ball, motion, skin, 1);
        let starts_clear = !shapes.iter().any(|shape| ball.intersects(shape));
        assert!(!slide.is_stuck || !starts_clear && slide.center == ball.center);
        slide.normals().iter().for_each(|normal| assert_near(normal.length(), 1.0, 16.0 * T::EPS));
    });
}

/// The projection onto a cone leaves a remainder that is at right angles to it, and no allowed
/// velocity is nearer.
fn clipping_is_the_nearest_allowed_velocity<T: Real>() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut wall = || {
            let normal = (Vec3::Y + shapes::on_sphere(&mut rng) * 0.9).try_normalize().unwrap();
            HalfSpace::new(normal.cast(), T::of(-0.6)).into()
        };
        let slide = end::<T>(
            &[wall(), wall(), wall(), wall()],
            ball(0.0, 0.0, 0.0, 0.5),
            v(0.0, -9.0, 0.0),
            SKIN,
            1,
        );
        let is_allowed = |velocity: Vec3<f64>, slack: f64| {
            slide.normals().iter().all(|n| n.cast().dot(velocity) >= -slack)
        };
        let wanted = shapes::on_sphere(&mut rng);
        let clipped = slide.clip(wanted.cast()).cast();
        assert!(is_allowed(clipped, 64.0 * T::EPS));
        let others = (0..200).map(|_| clipped + shapes::in_cube(&mut rng) * 0.1);
        assert!(
            others
                .filter(|&other| is_allowed(other, 0.0))
                .all(|other| other.distance(wanted) >= clipped.distance(wanted) - 1e-4)
        );
    }
}

fn bad_input_is_refused<T: Real>() {
    let tree = Tree::<T, AnyShape<T>, _>::in_place(&[], &mut []).unwrap();
    let error = |sphere, x: f64, skin: f64| {
        tree.slide(&sphere, v(x, 0.0, 0.0), T::of(skin), |_| true).unwrap_err()
    };
    assert!(matches!(error(ball(0.0, 0.0, 0.0, -1.0), 1.0, 0.0), Error::NegativeRadius { .. }));
    let for_body =
        |body: &[Sphere<T>]| tree.slide_all(body, Vec3::X, T::ZERO, |_| true).unwrap_err();
    assert_eq!(for_body(&[]), Error::Empty);
    let lost = ball(f64::NAN, 0.0, 0.0, 1.0);
    assert!(matches!(for_body(&[Sphere::UNIT, lost]), Error::NonFinite { index: 1, .. }));
    assert_eq!(error(Sphere::UNIT, f64::NAN, 0.0), Error::InvalidMotion);
    assert_eq!(
        [-1.0, f64::NAN, f64::INFINITY].map(|skin| error(Sphere::UNIT, 1.0, skin)),
        [Error::InvalidSkin; 3]
    );
    assert_eq!(error(Sphere::UNIT, T::max_value().wide(), 0.0), Error::OutOfRange);
}

fn slide_of<T: Real>(
    shapes: &[AnyShape<T>],
    body: &[Sphere<T>],
    motion: Vec3<T>,
    skin: f64,
) -> Slide<T> {
    let mut nodes = vec![Node::EMPTY; nodes_for(shapes.len())];
    Tree::in_place(shapes, &mut nodes)
        .unwrap()
        .slide_all(body, motion, T::of(skin), |_| true)
        .unwrap()
}

fn a_body_ends_clear_and_crosses_nothing<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let shapes: Vec<_> = (0..s.count(1..12)).map(|_| s.shape::<T>()).collect();
        let (center, count) = (s.point::<T>(), s.count(1..5));
        let member =
            |_| Sphere::new(center + s.vector() * T::of(0.2), s.length::<T>() * T::of(0.2));
        let body: Vec<_> = (0..count).map(member).collect();
        (shapes, body, s.vector::<T>(), s.length::<f64>() * 0.01)
    });
    check(4000, cases, |(shapes, body, motion, skin)| {
        sound_step(&shapes, &body, motion, skin);
    });
}

/// Two walls leave the body only a few roundings of room, so rounding its centre can take it into either.
fn a_wedged_body_ends_clear_and_crosses_nothing<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let (center, count, [x, y, z]) = (s.point::<T>(), s.count(1..4), s.axes());
        let member = |_| {
            let radius = (0.1 + 0.2 * s.rng.f64()) * s.size;
            Sphere::new(center + s.vector() * T::of(0.2), T::of(radius))
        };
        let body: Vec<_> = (0..count).map(member).collect();
        let walls = [z, -z].map(|outwards| -> AnyShape<T> {
            let reach =
                |ball: &Sphere<T>| (ball.center - center).cast().dot(outwards) + ball.radius.wide();
            let gap = 2.0 * s.rng.f64() * T::EPS * (magnitude(center) + s.size);
            let foot =
                center.cast() + outwards * (body.iter().map(reach).fold(0.0, f64::max) + gap);
            let [a, b, c] = [x + y, x - y, -x].map(|way| (foot + way * 8.0 * s.size).cast());
            let solid = HalfSpace::new((-outwards).cast(), T::of(-outwards.dot(foot)));
            let plane = Plane::from_point_normal(foot.cast(), outwards.cast()).unwrap();
            s.pick(&[solid.into(), plane.into(), Triangle::new(a, b, c).into()])
        });
        (walls, body, s.vector::<T>(), s.length::<f64>() * 0.01)
    });
    // The rest are stuck, or have no step that is safe.
    check_share(2000, 75, cases, |(walls, body, motion, skin)| {
        if sound_step(&walls, &body, motion, skin) == Vec3::ZERO {
            Case::Skipped
        } else {
            Case::Checked
        }
    });
}

/// With no skin, the whole of each motion in one step would leave the second sphere touching the slope once it is rounded. The
/// first body starts in the slope, and the second rests on it.
#[test]
fn a_long_motion_with_no_skin_ends_clear() {
    let cases = [
        (
            [[-0.9619732, 0.7333968, -0.87069136], [-0.91528946, 0.7173034, -0.8071311]],
            HalfSpace::new(Vec3::new(-0.6749726, 0.70609534, -0.21410598), 0.85357386),
            Vec3::<f32>::new(-54.591854, -67.589, -18.902103),
        ),
        (
            [[-0.6549476, -0.77780724, -0.72380424], [-0.58758724, -0.73491734, -0.823561]],
            HalfSpace::new(Vec3::new(-0.123892404, -0.70051354, 0.7028026), -0.49118632),
            Vec3::new(6.1594043, -41.080227, -41.9251),
        ),
    ];
    for (centers, slope, motion) in cases {
        let body = centers.map(|center| Sphere::new(center.into(), 0.5));
        let along = motion - slope.normal * slope.normal.dot(motion);
        let step = sound_step(&[slope.into()], &body, motion, 0.0);
        assert_near(step.distance(along), 0.0, 0.05 * along.length().wide());
    }
}

/// How far a slide moves the body, which must end clear or be stuck, and must cross nothing.
fn sound_step<T: Real>(
    shapes: &[AnyShape<T>],
    body: &[Sphere<T>],
    motion: Vec3<T>,
    skin: f64,
) -> Vec3<T> {
    let slide = slide_of(shapes, body, motion, skin);
    let step = slide.center - body[0].center;
    let pairs = || body.iter().flat_map(|sphere| shapes.iter().map(move |shape| (sphere, shape)));
    assert_eq!(slide.indices().len(), slide.normals().len());
    if slide.is_stuck {
        assert!(step == Vec3::ZERO && pairs().any(|(sphere, shape)| sphere.intersects(shape)));
        assert!(!slide.resting_normals().is_empty());
    } else {
        assert!(pairs().all(|(sphere, shape)| !sphere.translated(step).intersects(shape)));
    }
    // With no push first, a motion of one substep went straight.
    let is_short = body.iter().all(|sphere| motion.length() <= sphere.radius);
    if is_short
        && !slide.is_stuck
        && slide_of(shapes, body, Vec3::ZERO, skin).center == body[0].center
    {
        assert!(pairs().all(|(sphere, shape)| sphere.sweep(step, shape).is_none()));
    }
    step
}

/// Each slot is wider than the ball, but by less than a skin. One long step could pass right through.
fn a_step_keeps_half_its_skin_in_passing<T: Real>() {
    for spare in [0.1, 0.25, 0.45] {
        let half = 0.5 + spare * SKIN;
        let jambs = [
            cuboid([0.0, -9.0, half], [1.0, 9.0, 9.0]),
            cuboid([0.0, -9.0, -9.0], [1.0, 9.0, -half]),
        ];
        let slide = end::<T>(&jambs, ball(-2.0, 0.0, 0.0, 0.5), v(9.0, 0.0, 0.0), SKIN, 1);
        assert!(slide.center.x < T::ZERO, "{slide:?}");
    }
}

/// This is the manual's recipe. Each bounce keeps 0.8 of the speed, and so 0.64 of the height.
fn a_bounce_leaves_the_surface<T: Real>() {
    let floor = [HalfSpace::new(Vec3::Y, T::ZERO).into()];
    let (mut ball, mut velocity, dt) = (ball::<T>(0.0, 4.5, 0.0, 0.5), Vec3::X, T::of(0.001));
    let (mut bounces, mut highest) = (0, 0.0_f64);
    for _ in 0..2000 {
        velocity.y = velocity.y - T::of(9.8) * dt;
        let slide = slide_of(&floor, &[ball], velocity * dt, SKIN);
        let clipped = slide.clip(velocity);
        bounces += usize::from(clipped != velocity);
        (ball.center, velocity) = (slide.center, clipped + (clipped - velocity) * T::of(0.8));
        highest = if bounces > 0 { highest.max(ball.center.y.wide() - 0.5) } else { 0.0 };
    }
    assert_eq!(bounces, 1);
    assert_near(highest, 0.64 * 4.0, 0.02);
}

/// The body rests on both walls at once, and many of its steps end on a seam.
fn a_snug_tiled_corridor_costs_no_speed<T: Real>() {
    for turn in 0..40 {
        let matrix = level::placement(
            0.157 * f64::from(turn),
            1.0,
            v(10.0, 0.0, 10.0) * [1.0, 10.0][turn as usize % 2],
        );
        let [x, y, z, origin] = matrix.map(Vec3::<f64>::from);
        let wall = |side: f64| {
            shapes::sheet([40, 1], |i, j| {
                (origin + x * (0.5 * f64::from(i) - 2.0) + y * 2.0 * f64::from(j) + z * side).cast()
            })
        };
        let mut shapes: Vec<_> =
            [wall(0.506), wall(-0.506)].concat().into_iter().map(AnyShape::<T>::from).collect();
        shapes.push(HalfSpace::new(Vec3::Y, T::ZERO).into());
        let start = Sphere::new((origin + y * 0.505).cast(), T::of(0.5));
        let slide = end(&shapes, start, ((x * 4.0 - y * 2.0 + z) / 60.0).cast(), SKIN, 240);
        assert_near((slide.center.cast() - origin).dot(x), 16.0, 0.02);
    }
}

/// In `f32` that is the 0.01 at 5,000 from the origin which the manual gives.
fn a_skin_of_nothing_is_raised_to_four_roundings<T: Real>() {
    let floor = [HalfSpace::new(Vec3::Y, T::ZERO).into()];
    let slide = end::<T>(&floor, ball(5000.0, 1.0, 0.0, 0.5), v(0.0, -1.0, 0.0), 0.0, 2);
    assert_near((slide.center.y.wide() - 0.5) / (5000.0 * T::EPS), 16.0, 1.0);
}
