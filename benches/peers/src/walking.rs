//! Sliding on fine meshes, and `Character` against rapier's character controller.

use std::cell::RefCell;

use fastrand::Rng;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, SharedShape, Vector};
use spherule::{Character, Placed, Sphere, Tree, Triangle, Vec3};

use crate::Mesh;
use crate::level::{block, mapped, placement, unwelded};
use crate::levels::props;
use crate::shapes::{in_cube, on_sphere, sheet};
use crate::timing::{job, race, table};

const WALKERS: usize = 100;
const FRAMES: usize = 180;
const RADIUS: f32 = 0.3;
const STEP: f32 = 0.35;
const DT: f32 = 1.0 / 60.0;

/// A ball of half the mesh's radius rests on it, and is pressed on and pushed along by 0.06 of that radius.
/// Gives the time of a slide in nanoseconds, and over that of `nearest` at the same places.
fn rubbing(faces: &[Triangle<f64>]) -> [f64; 2] {
    let tree = Tree::new(mapped::<f64, f32>(faces, |vertex| vertex)).expect("finite faces");
    let nearest =
        |ball: &Sphere<f32>| tree.nearest(ball, f32::INFINITY, |_| true).expect("faces").1;
    let mut rng = Rng::with_seed(9);
    let mut draw = |_| {
        let contact = nearest(&Sphere::new((on_sphere(&mut rng) * 2.0).cast(), 0.0));
        let along = contact.normal.cross(on_sphere(&mut rng).cast());
        let motion = along * (0.06 / along.length()) - contact.normal * 0.01;
        (Sphere::new(contact.point + contact.normal * 0.505, 0.5), motion)
    };
    let moves: Vec<_> = (0..1000).map(&mut draw).collect();
    let slide = |ball, motion| tree.slide(ball, motion, 0.005, |_| true).expect("a valid ball");
    let [sliding, resting] = race([
        job(&moves, |moves| {
            moves.iter().map(|(ball, motion)| slide(ball, *motion).center.x).sum::<f32>()
        }),
        job(&moves, |moves| moves.iter().map(|(ball, _)| nearest(ball).distance).sum::<f32>()),
    ]);
    [sliding / moves.len() as f64, sliding / resting]
}

fn vector(v: Vec3<f32>) -> Vector {
    Vector::from_array(v.to_array())
}

/// The mesh as rapier holds it, to be shared by many colliders.
fn shared(faces: &[Triangle<f32>]) -> SharedShape {
    let vertices = faces.iter().flat_map(|face| [face.a, face.b, face.c].map(vector)).collect();
    let indices = (0..faces.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    SharedShape::trimesh(vertices, indices).expect("some faces")
}

/// People walk straight for 3 seconds over gentle hills, among 400 placed props, crates and stairs. Gives
/// the time of a step in microseconds for each side, their ratio, and the mean distance that each walks.
fn stroll(prop: &[Triangle<f64>]) -> [f64; 5] {
    let height = |x: f64, z: f64| 0.3 * (0.2 * x).sin() * (0.15 * z).cos();
    let ground = sheet([60, 60], |i, j| {
        let [x, z] = [i, j].map(|n| 2.0 * f64::from(n) - 60.0);
        Vec3::new(x, height(x, z), z)
    });
    let step = |k: u8| {
        block(
            [0.14 * f64::from(k), 0.18 * f64::from(k) - 0.9, 0.0],
            [1.5 - 0.14 * f64::from(k), 0.09, 1.0],
        )
    };
    let meshes =
        [ground, prop.to_vec(), block([0.0; 3], [0.8; 3]), (0..6).flat_map(step).collect()];
    let meshes = meshes.map(|faces| mapped::<f64, f32>(&faces, |vertex| vertex));
    let surfaces = meshes.each_ref().map(|faces| {
        let (vertices, faces) = unwelded(faces);
        spherule::Mesh::<f32>::surface(&vertices, &faces).expect("finite faces")
    });
    let shapes = meshes.each_ref().map(|faces| shared(faces));

    let (mut rng, mut world, mut placed) = (Rng::with_seed(3), PhysicsWorld::new(), Vec::new());
    for k in 0..=400 {
        let spot = in_cube(&mut rng) * 40.0;
        let (kind, yaw, place) = match k {
            0 => (0, 0.0, Vec3::ZERO),
            _ => (1 + k % 3, 7.0 * rng.f64(), Vec3 { y: height(spot.x, spot.z) + 0.8, ..spot }),
        };
        placed.push(Placed::new(&surfaces[kind], &placement(yaw, 1.0, place)).expect("a rotation"));
        let collider = ColliderBuilder::new(shapes[kind].clone()).translation(vector(place.cast()));
        world.insert_collider(collider.rotation(Vector::Y * yaw as f32), None);
    }
    world.step();
    let level = Tree::new(placed).expect("valid props");

    let draw = || {
        let (spot, (sin, cos)) = (in_cube(&mut rng) * 35.0, (7.0 * rng.f32()).sin_cos());
        (Vec3 { y: height(spot.x, spot.z) + 0.1, ..spot }.cast(), Vec3::new(cos, 0.0, sin) * 3.0)
    };
    let is_free = |(feet, _): &(Vec3<f32>, _)| {
        !level.any_intersecting(&Sphere::new(*feet + Vec3::Y, 1.3), |k| k != 0)
    };
    let starts: Vec<_> = std::iter::repeat_with(draw).filter(is_free).take(WALKERS).collect();

    let controller = KinematicCharacterController {
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(STEP),
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(CharacterLength::Absolute(STEP)),
        ..Default::default()
    };
    let (queries, capsule) = (world.query_pipeline(), Capsule::new_y(0.9 - RADIUS, RADIUS));
    let ours = |&(start, velocity): &(Vec3<f32>, Vec3<f32>)| {
        let (person, mut feet, mut fall_speed) = (Character::new(RADIUS, 1.8), start, 0.0);
        for _ in 0..FRAMES {
            fall_speed += 9.8 * DT;
            let motion = (velocity - Vec3::Y * fall_speed) * DT;
            let step = person.walk(&level, feet, motion, |_| true).expect("a valid person");
            feet = step.feet;
            fall_speed = if step.ground.is_some() { 0.0 } else { fall_speed };
        }
        feet.distance(start)
    };
    let theirs = |&(feet, velocity): &(Vec3<f32>, Vec3<f32>)| {
        let start = vector(feet + Vec3::Y * 0.9);
        let (mut center, mut fall_speed) = (start, 0.0);
        for _ in 0..FRAMES {
            fall_speed += 9.8 * DT;
            let (pose, motion) =
                (Pose::from_translation(center), vector(velocity - Vec3::Y * fall_speed) * DT);
            let moved = controller.move_shape(DT, &queries, &capsule, &pose, motion, |_| ());
            center += moved.translation;
            fall_speed = if moved.grounded { 0.0 } else { fall_speed };
        }
        center.distance(start)
    };
    let walked = RefCell::new([0.0; 2]);
    let times = race([
        job(&starts, |starts| walked.borrow_mut()[0] = starts.iter().map(ours).sum::<f32>()),
        job(&starts, |starts| walked.borrow_mut()[1] = starts.iter().map(theirs).sum::<f32>()),
    ]);
    let [ours, theirs] = times.map(|time| time / 1e3 / (WALKERS * FRAMES) as f64);
    let [our_way, their_way] = walked.into_inner().map(|sum| f64::from(sum) / WALKERS as f64);
    [ours, theirs, ours / theirs, our_way, their_way]
}

pub fn run(meshes: &[Mesh]) {
    let props = props(meshes);
    let name = |faces: &Vec<_>| format!("{} triangles", faces.len());
    let rows: Vec<_> = props.iter().map(|faces| (name(faces), rubbing(faces))).collect();
    table("A slide on a mesh of", ["ns", "/ `nearest`"], &rows);
    let rows: Vec<_> = props.iter().map(|faces| (name(faces), stroll(faces))).collect();
    table(
        "A step among props of",
        ["µs", "rapier's µs", "/ rapier", "metres walked", "by rapier"],
        &rows,
    );
}
