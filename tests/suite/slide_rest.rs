//! G10: a body that is pushed into surfaces comes to rest, stays there, and knows what it rests on.

use std::f64::consts::TAU;

use fastrand::Rng;
use spherule::tree::{Node, nodes_for};
use spherule::{
    Aabb, AnyShape, Capsule, HalfSpace, Obb, Shape, Slide, Sphere, Tree, Triangle, Vec3,
};

use crate::common::strategies::scenes;
use crate::common::*;

in_both_scalars!(
    a_corner_does_not_buzz,
    a_far_floor_is_rested_on,
    a_far_wedge_is_rested_in,
    a_floor_and_a_wall_are_both_reported,
    a_narrow_wedge_pushes_the_shortest_way,
    a_ledge_that_was_passed_is_not_ground,
    #[ignore = "a long simulation"]
    any_pit_brings_a_body_to_rest,
    a_push_too_short_to_show_still_lands,
    a_short_motion_trembles_only_by_rounding,
    #[ignore = "a long simulation"]
    a_rough_mesh_brings_a_body_to_rest,
    a_shallow_hollow_does_not_rock_a_body,
    a_many_sided_pit_stops_the_velocity,
);

type V = Vec3<f64>;

const SKIN: f64 = 0.005;

/// How a body is pushed.
#[derive(Clone, Copy, Debug)]
enum Push {
    /// By the same motion in every frame.
    Motion(V),
    /// By this acceleration, with the velocity clipped after each frame of `dt`.
    Force { acceleration: V, dt: f64 },
}

/// The body, with its first sphere at `center`.
fn placed<T: Real>(body: &[Sphere<T>], center: Vec3<T>) -> Vec<Sphere<T>> {
    body.iter().map(|s| Sphere::new(center + (s.center - body[0].center), s.radius)).collect()
}

/// The slide of each frame. Every one must leave the body clear of every shape.
fn frames<T: Real>(
    shapes: &[AnyShape<T>],
    body: &[Sphere<T>],
    push: Push,
    skin: f64,
    count: usize,
) -> Vec<Slide<T>> {
    let mut nodes = vec![Node::EMPTY; nodes_for(shapes.len())];
    let tree = Tree::in_place(shapes, &mut nodes).unwrap();
    let (mut center, mut velocity) = (body[0].center, Vec3::ZERO);
    let frame = |_| {
        let motion = match push {
            Push::Motion(motion) => motion.cast(),
            Push::Force { acceleration, dt } => {
                velocity += (acceleration * dt).cast();
                velocity * T::of(dt)
            }
        };
        let slide = tree.slide_all(&placed(body, center), motion, T::of(skin), |_| true).unwrap();
        (center, velocity) = (slide.center, slide.clip(velocity));
        assert!(
            !slide.is_stuck
                && placed(body, center).iter().all(|s| !tree.any_intersecting(s, |_| true))
        );
        slide
    };
    (0..count).map(frame).collect()
}

#[track_caller]
fn assert_still<T: Real>(slides: &[Slide<T>]) {
    let moved = slides.iter().find(|slide| slide.center != slides[0].center);
    assert!(moved.is_none(), "from {:?} to {moved:?}", slides[0]);
}

/// Asserts G10: the centre moves by no more than the rounding at `place`.
#[track_caller]
fn assert_at_rest<T: Real>(slides: &[Slide<T>], place: V) {
    let rounding = 32.0 * T::EPS * (1.0 + place.length());
    for slide in slides {
        assert_near(slide.center.distance(slides[0].center), 0.0, rounding);
    }
}

/// The normals of the surfaces within `reach` of a sphere. An edge that lies in the tangent plane of a nearer
/// surface is only the end of the next tile, and is left out.
fn normals_near<T: Real>(shapes: &[AnyShape<T>], sphere: &Sphere<T>, reach: f64) -> Vec<V> {
    let mut near: Vec<_> = shapes.iter().map(|shape| shape.contact_towards(sphere)).collect();
    near.retain(|contact| contact.distance.wide() <= reach);
    near.sort_by(|a, b| a.distance.wide().total_cmp(&b.distance.wide()));
    let rounding = 8.0 * T::EPS * (1.0 + magnitude(sphere.center));
    let stands_out = |k: &usize| {
        near[..*k].iter().all(|c| (near[*k].point - c.point).dot(c.normal).wide() > rounding)
    };
    (0..near.len()).filter(stands_out).map(|k| near[k].normal.cast()).collect()
}

/// Whether the body still has somewhere to go in the first of `slides`, and then goes there. It may be
/// rolling off a round side, or following a crease that is almost level. G10 says nothing of it until it arrives.
///
/// The way is found without the mover's solver. If there is one, it is the push itself, or the push's part
/// along one surface or along the crease of two.
fn is_on_its_way<T: Real>(
    shapes: &[AnyShape<T>],
    body: &[Sphere<T>],
    push: V,
    skin: f64,
    slides: &[Slide<T>],
) -> bool {
    let (first, last) = (slides[0].center, slides[slides.len() - 1].center);
    // This is beyond resting distance, even from a shape that is 80 long.
    let reach = 1.25 * skin + 28.0 * T::EPS * (magnitude(first) + 42.0);
    let normals: Vec<V> =
        placed(body, first).iter().flat_map(|sphere| normals_near(shapes, sphere, reach)).collect();
    let mut ways = vec![push];
    for (k, &normal) in normals.iter().enumerate() {
        ways.push(push - normal * (normal.dot(push) / normal.length_squared()));
        let creases = normals[..k].iter().filter_map(|other| other.cross(normal).try_normalize());
        ways.extend(creases.map(|crease| crease * crease.dot(push)));
    }
    ways.iter().any(|way| {
        let is_open = normals.iter().all(|normal| normal.dot(*way) >= -1e-15 * push.length());
        let is_downhill = way.length() > 4.0 * T::EPS * push.length();
        is_open && is_downhill && way.dot((last - first).cast()) > 0.0
    })
}

/// The slides of `wait` frames, and then of at least `count`. In the last `count`, a fixed motion must leave the
/// body exactly still, unless it is on its way.
///
/// [`is_on_its_way`] counts a side as blocking a few roundings before the mover stops at it. So a body that has only
/// just come that near gets `count` more frames in which to land.
fn frames_to_rest<T: Real>(
    shapes: &[AnyShape<T>],
    body: &[Sphere<T>],
    push: Push,
    skin: f64,
    [wait, count]: [usize; 2],
) -> Vec<Slide<T>> {
    let slides = frames(shapes, body, push, skin, wait + count);
    let Push::Motion(into) = push else { return slides };
    let travels_from = |frame: usize| is_on_its_way(shapes, body, into, skin, &slides[frame..]);
    let has_just_arrived = travels_from(wait - count / 2) && !travels_from(wait);
    if has_just_arrived { frames(shapes, body, push, skin, wait + 2 * count) } else { slides }
}

fn solid<T: Real>(normal: V, offset: f64) -> AnyShape<T> {
    HalfSpace::new(normal.try_normalize().unwrap().cast(), T::of(offset)).into()
}

fn a_corner_does_not_buzz<T: Real>() {
    let corner =
        [v(-1.0, 0.0, 2.0), v(-1.0, 0.0, -2.0), V::Y].map(|normal| solid::<T>(normal, 0.0));
    let start = ball(-1.1292144, 0.505, 0.0, 0.5);
    for slide in frames(&corner, &[start], Push::Motion(v(0.1, -0.003, 0.02)), SKIN, 100) {
        assert_eq!((slide.center, slide.resting_normals().len()), (start.center, 3));
    }
}

fn a_far_floor_is_rested_on<T: Real>() {
    for (x, skin, rate) in [(5000.0, SKIN, 60), (20.0, 0.0, 1000)] {
        let gravity = Push::Force { acceleration: V::Y * -9.8, dt: 1.0 / rate as f64 };
        let slides =
            frames::<T>(&[solid(V::Y, 0.0)], &[ball(x, 1.0, 0.0, 0.5)], gravity, skin, 2 * rate);
        assert_still(&slides[rate..]);
        assert!(slides[rate..].iter().all(|slide| slide.resting_normals() == [Vec3::Y]));
        assert_near(slides[rate].center.y, 0.5, 1.25 * skin.max(17.0 * T::EPS * x));
    }
}

fn a_far_wedge_is_rested_in<T: Real>() {
    let wall =
        |z| Triangle::new(v(5000.0, 20.0, 0.0), v(5000.0, -20.0, 0.0), v(4980.0, 0.0, z)).into();
    let wedge = [solid::<T>(V::Y, 0.0), wall(1.0), wall(-1.0)];
    let slides =
        frames(&wedge, &[ball(4985.0, 0.51, 0.0, 0.5)], Push::Motion(V::X * 0.1), SKIN, 200);
    assert_still(&slides[60..]);
    assert_near(slides[60].center.x, 4989.8, 0.15);
}

fn a_floor_and_a_wall_are_both_reported<T: Real>() {
    let wall = Aabb::<T>::new(v(2.0, 0.0, -50.0), v(3.0, 3.0, 50.0)).into();
    let floor = Aabb::new(v(-50.0, -1.0, -50.0), v(50.0, 0.0, 50.0)).into();
    for (shapes, floor_index) in [([wall, floor], 1), ([floor, wall], 0)] {
        let slide =
            frames(&shapes, &[ball(1.495, 0.505, 0.0, 0.5)], Push::Motion(V::ZERO), SKIN, 1)[0];
        assert_eq!(slide.resting_normals().len(), 2);
        for (&index, &normal) in slide.indices().iter().zip(slide.normals()) {
            assert_eq!(normal, if index == floor_index { Vec3::Y } else { -Vec3::X });
        }
    }
}

fn a_narrow_wedge_pushes_the_shortest_way<T: Real>() {
    for angle in [0.1_f64, 0.02, 0.5, 1.2] {
        let wedge =
            [1.0, -1.0].map(|side| solid::<T>(v(angle.sin(), side * angle.cos(), 0.0), -0.499));
        let slide = frames(&wedge, &[ball(0.0, 0.0, 0.0, 0.5)], Push::Motion(V::ZERO), SKIN, 1)[0];
        assert_near(slide.center.distance(v(0.006 / angle.sin(), 0.0, 0.0)), 0.0, 1e-4);
        assert_eq!(slide.resting_normals().len(), 2);
    }
}

fn a_ledge_that_was_passed_is_not_ground<T: Real>() {
    let ledge = [Aabb::<T>::new(-Vec3::ONE, v(1.0, 0.0, 1.0)).into()];
    let slide =
        frames(&ledge, &[ball(0.0, 0.505, 0.0, 0.5)], Push::Motion(v(9.0, -0.5, 0.0)), SKIN, 1)[0];
    assert_eq!((slide.normals(), slide.resting_normals()), (&[Vec3::Y][..], &[][..]));
}

/// A shape of some kind whose surface has this normal at `point`. A flat one is 40 wide.
fn side<T: Real>(rng: &mut Rng, kind: u8, point: V, normal: V) -> AnyShape<T> {
    let across = normal.cross(shapes::on_sphere(rng)).try_normalize().unwrap();
    let (along, radius) = (normal.cross(across), 2.0 + 20.0 * rng.f64());
    let core = point - normal * radius;
    match kind {
        0 => solid(normal, normal.dot(point)),
        1 => {
            let [a, b, c] = [across, along - across * 0.6, -along - across * 0.6]
                .map(|to| (point + to * 40.0).cast());
            Triangle::new(a, b, c).into()
        }
        2 => Obb::new(core.cast(), [across, along, normal].map(V::cast), v(20.0, 20.0, radius))
            .into(),
        3 => Sphere::new(core.cast(), T::of(radius)).into(),
        _ => Capsule::new((core - along * 9.0).cast(), (core + along * 9.0).cast(), T::of(radius))
            .into(),
    }
}

/// The normals of a room's corner, of a sharp wedge over a floor, or of a pit, turned by any yaw.
fn pit_normals(rng: &mut Rng) -> Vec<V> {
    let yaw = TAU * rng.f64();
    let leaning = |heading: f64, lean: f64| {
        V::new((yaw + heading).cos() * lean.sin(), lean.cos(), (yaw + heading).sin() * lean.sin())
    };
    match rng.u8(..3) {
        0 => vec![V::Y, leaning(0.0, TAU / 4.0), leaning(0.7 + 1.3 * rng.f64(), TAU / 4.0)],
        1 => vec![V::Y, leaning(0.0, TAU / 4.0), leaning(2.4 + 0.55 * rng.f64(), TAU / 4.0)],
        _ => {
            let count = rng.u8(3..6);
            let mut one = |k: u8| {
                leaning(
                    TAU * (f64::from(k) + 0.3 * rng.f64()) / f64::from(count),
                    0.5 + 0.8 * rng.f64(),
                )
            };
            (0..count).map(&mut one).collect()
        }
    }
}

/// A body that is pushed into a pit. Every side is 0.55 from `place`, where the first sphere starts.
struct Pit<T> {
    place: V,
    normals: Vec<V>,
    is_flat: bool,
    shapes: Vec<AnyShape<T>>,
    body: Vec<Sphere<T>>,
    skin: f64,
    /// The direction of the push.
    into: V,
    push: Push,
    /// Frames in a second.
    rate: usize,
}

impl<T: Real> Pit<T> {
    fn new(rng: &mut Rng) -> Self {
        let place = shapes::on_sphere(rng) * [0.0, 20.0, 500.0, 5000.0][rng.usize(..4)];
        let (normals, is_flat) = (pit_normals(rng), rng.bool());
        let mut shapes: Vec<AnyShape<T>> = Vec::new();
        for &normal in &normals {
            let kind = rng.u8(..if is_flat { 3 } else { 5 });
            shapes.push(side(rng, kind, place - normal * 0.55, normal));
        }
        let into = -normals.iter().map(|&normal| normal * (0.7 + rng.f64())).sum::<V>();
        let body = [(place, 0.5), (place + V::Y * 0.6, 0.4)]
            .map(|(at, r)| Sphere::new(at.cast(), T::of(r)));
        let (body, skin) =
            (body[..rng.usize(1..=2)].to_vec(), [0.0, 1e-4, SKIN, 0.03][rng.usize(..4)]);
        let rate = [30, 60, 240, 1000][rng.usize(..4)];
        let (into, dt) = (into.try_normalize().unwrap(), 1.0 / rate as f64);
        let push = if rng.bool() {
            Push::Motion(into * (3.0 * 100_f64.powf(rng.f64()) * dt))
        } else {
            Push::Force { acceleration: into * 40.0, dt }
        };
        Self { place, normals, is_flat, shapes, body, skin, into, push, rate }
    }
}

/// The frames that a body is given to settle in a pit: a second and a half.
fn wait_at(rate: usize) -> usize {
    rate * 3 / 2
}

fn any_pit_brings_a_body_to_rest<T: Real>() {
    check_share(500, 99, scenes::<T, _>(|s| s.rng.u64(..)), rest_in_a_pit::<T>);
}

/// In these, a frame's push is below the rounding of a coordinate when the body nears its last side.
fn a_push_too_short_to_show_still_lands<T: Real>() {
    for seed in [
        11042798696110665653,
        14579705837130163306,
        1597724818599056445,
        17513884773805610275,
        14656168407227834207,
    ] {
        assert!(rest_in_a_pit::<T>(seed) == Case::Checked);
    }
}

/// This body follows a crease that is almost level, and lands on its last side two frames after the usual wait.
#[test]
fn a_body_that_arrives_late_still_rests() {
    let seed = 12141285837989266106;
    let Pit { shapes, body, push, skin, rate, .. } = Pit::<f32>::new(&mut Rng::with_seed(seed));
    let wait = wait_at(rate);
    let slides = frames_to_rest(&shapes, &body, push, skin, [wait, rate]);
    let is_late = slides.get(wait + rate).is_some_and(|extra| extra.center != slides[wait].center);
    assert!(is_late, "it no longer needs the extra frames, so find a new seed");
    assert!(rest_in_a_pit::<f32>(seed) == Case::Checked);
}

fn rest_in_a_pit<T: Real>(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let Pit { place, normals, is_flat, mut shapes, body, skin, into, push, rate } =
        Pit::<T>::new(rng);
    let body = &body[..];

    let settled = wait_at(rate);
    let slides = frames_to_rest(&shapes, body, push, skin, [settled, rate]);
    let end = slides[settled];
    // Round sides can let a body slip out, and then it is in no pit.
    let is_out = !is_flat && end.center.cast().distance(place) > 1.0;
    let is_before_each_side = |slide: &Slide<T>| {
        normals.iter().all(|normal| normal.dot(slide.center.cast() - place) > -0.55)
    };
    assert!(!is_flat || slides.iter().all(is_before_each_side), "it went through a side");
    if is_out || is_on_its_way(&shapes, body, into, skin, &slides[settled..]) {
        return Case::Skipped;
    }
    if let Push::Motion(_) = push {
        assert_still(&slides[slides.len() - rate..]);
    }
    // A force moves a clipped body very slowly, so it may still be closing the last rounding of a gap.
    assert_at_rest(&slides[settled..], place);
    assert!(slides[settled..].iter().all(|slide| !slide.resting_normals().is_empty()));
    if is_flat && normals.len() == 3 && (T::EPS < 1e-10 || place.length() < 100.0) {
        rng.shuffle(&mut shapes);
        let shuffled = frames(&shapes, body, push, skin, settled)[settled - 1];
        assert_near(
            shuffled.center.distance(end.center),
            0.0,
            4.0 * skin + 1e4 * T::EPS * (1.0 + place.length()),
        );
        for slide in [end, shuffled] {
            assert_eq!((slide.resting_normals().len(), slide.clip(into.cast())), (3, Vec3::ZERO));
        }
    }
    Case::Checked
}

/// The motion is at most 30 roundings of a coordinate, so rounding decides which way each step really goes.
/// That seldom leads the body round a cycle, but in each scalar some of the seeds that are listed do.
fn a_short_motion_trembles_only_by_rounding<T: Real>() {
    let seeds = [1001565, 1001625, 1003208, 1003220, 1005587, 1006682, 1009516];
    assert!(seeds.map(cycles_in_a_pit::<T>).contains(&true), "none cycles, so find new seeds");
    check(100, scenes::<T, _>(|s| s.rng.u64(..)), |seed| _ = cycles_in_a_pit::<T>(seed));
}

/// Whether the body comes back to a centre that it had left. It must then have been at rest all the way round.
fn cycles_in_a_pit<T: Real>(seed: u64) -> bool {
    let rng = &mut Rng::with_seed(seed);
    let place = shapes::on_sphere(rng) * [20.0, 500.0, 5000.0][rng.usize(..3)];
    let (kind, skin, flatness) = (rng.u8(..5), [0.0, SKIN][rng.usize(..2)], 5.0 * rng.f64());
    let flattened = |normal: V| (normal + V::Y * flatness).try_normalize().unwrap();
    let normals: Vec<V> = pit_normals(rng).into_iter().map(flattened).collect();
    let shapes: Vec<AnyShape<T>> =
        normals.iter().map(|&normal| side(rng, kind, place - normal * 0.55, normal)).collect();
    let into = if rng.bool() { -V::Y } else { -normals.iter().copied().sum::<V>() };
    let (into, rounding) = (into.try_normalize().unwrap(), T::EPS * place.length());

    // It starts a few roundings from where a firm push would leave it.
    let at = |center: V| [Sphere::new(center.cast(), T::of(0.5))];
    let bottom = frames(&shapes, &at(place), Push::Motion(into * 0.5), skin, 10)[9].center.cast();
    let start = at(bottom + (shapes::in_cube(rng) - into) * rounding * 20.0 * rng.f64());
    let motion = into * rounding * 0.03 * 1000_f64.powf(rng.f64());
    let mut path = frames(&shapes, &start, Push::Motion(motion), skin, 200);
    path.dedup_by_key(|slide| slide.center);
    let end = path.pop().unwrap().center;
    let Some(first) = path.iter().position(|slide| slide.center == end) else { return false };
    for slide in &path[first..] {
        assert_near(slide.center.distance(end), 0.0, 16.0 * rounding);
        assert!(!slide.resting_normals().is_empty());
    }
    true
}

/// The ground is a dish of bumps, so the body ends among faces, edges and vertices.
fn a_rough_mesh_brings_a_body_to_rest<T: Real>() {
    check_share(60, 95, scenes::<T, _>(|s| s.rng.u64(..)), rest_on_a_rough_mesh::<T>);
}

/// In `f32`, this body ends 5,000 from the origin, among three faces that rounding cannot tell from one.
fn a_shallow_hollow_does_not_rock_a_body<T: Real>() {
    assert!(rest_on_a_rough_mesh::<T>(11928274060931397258) == Case::Checked);
}

fn rest_on_a_rough_mesh<T: Real>(seed: u64) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let place = shapes::on_sphere(rng) * [0.0, 20.0, 5000.0][rng.usize(..3)];
    let (side, bump) = (0.15 + rng.f64(), 0.3 * rng.f64());
    let bumps: Vec<_> = (0..21 * 21).map(|_| rng.f64() * side * bump).collect();
    let dish = shapes::sheet([20, 20], |i, j| {
        let (x, z) = ((f64::from(i) - 10.0) * side, (f64::from(j) - 10.0) * side);
        (place + V::new(x, 0.3 * (x * x + z * z) + bumps[(21 * i + j) as usize], z)).cast()
    });
    let dish: Vec<AnyShape<T>> = dish.into_iter().map(AnyShape::from).collect();
    let start = Sphere::new((place + V::Y * 2.0 + shapes::in_cube(rng) * 0.5).cast(), T::of(0.5));
    let (down, skin) = (V::Y * -(0.05 + rng.f64()), [0.0, SKIN][rng.usize(..2)]);
    let slides = &frames_to_rest(&dish, &[start], Push::Motion(down), skin, [1500, 30])[1500..];
    let offset = slides[0].center.cast() - place;
    assert!(offset.y > 0.3 * (offset.x * offset.x + offset.z * offset.z), "it fell through");
    if is_on_its_way(&dish, &[start], down, skin, slides) {
        return Case::Skipped;
    }
    assert_still(&slides[slides.len() - 30..]);
    assert_at_rest(slides, place);
    Case::Checked
}

/// It has more sides than a slide can list.
fn a_many_sided_pit_stops_the_velocity<T: Real>() {
    let mut rng = Rng::with_seed(1);
    for count in 7..40 {
        let side = |k: u8| {
            let (sin, cos) = (TAU * f64::from(k) / f64::from(count)).sin_cos();
            solid::<T>(V::new(cos, 1.0, sin), -0.505)
        };
        let (pit, into) =
            ((0..count).map(side).collect::<Vec<_>>(), shapes::in_cube(&mut rng) * 0.3 - V::Y);
        let slide = frames(&pit, &[ball(0.0, 0.0, 0.0, 0.5)], Push::Motion(into), SKIN, 1)[0];
        assert_eq!(
            (slide.center, slide.clip(into.cast())),
            (Vec3::ZERO, Vec3::ZERO),
            "{count} sides"
        );
    }
}
