//! The frames of a small game: a hall in which a few shapes swing, appear and vanish.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Instant;

use fastrand::Rng;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use spherule::{Ray, Sphere, Tree, Triangle, Vec3};

use crate::Mesh;
use crate::level::{Beams, hall, sight};
use crate::levels::props;
use crate::queries::vector;
use crate::timing::{job, race, table};
use crate::trees::each;

type Face = Triangle<f32>;
type Level = Tree<f32, Face>;

const FRAMES: usize = 5000;
const SWINGERS: usize = 50;

/// How many spawned shapes are alive. Each frame adds three, and removes the oldest three.
const SPAWNED: usize = 300;

/// The edits that the game makes.
trait World: Clone {
    fn set(&mut self, index: usize, face: Face);

    /// Removes a shape, and gives its index to a new one.
    fn respawn(&mut self, index: usize, face: Face);
}

impl World for Level {
    fn set(&mut self, index: usize, face: Face) {
        Tree::set(self, index, face).expect("a valid face");
    }

    fn respawn(&mut self, index: usize, face: Face) {
        self.remove(index);
        assert_eq!(self.insert(face), Ok(index));
    }
}

fn parry_box(face: &Face) -> Aabb {
    Aabb::new(vector(face.to_aabb().min), vector(face.to_aabb().max))
}

/// parry's cheapest edits that leave its tree true. They only grow boxes, and rearrange nothing.
impl World for Bvh {
    fn set(&mut self, index: usize, face: Face) {
        self.insert(parry_box(&face), index as u32);
    }

    fn respawn(&mut self, index: usize, face: Face) {
        self.remove(index as u32);
        self.insert(parry_box(&face), index as u32);
    }
}

fn face_at(place: Vec3<f32>) -> Face {
    Triangle::new(place, place + Vec3::X, place + Vec3::new(0.0, 1.0, 0.5))
}

/// Plays the game from a world whose last shapes are `moving`. Returns the world at the end, and the mean
/// and the worst time of a frame in nanoseconds.
///
/// It is played three times, and each frame counts with its least time. That leaves out the pauses of
/// the host, but none that the edits cause.
fn play<W: World>(start: &W, first: usize, moving: &[Face]) -> (W, [f64; 2]) {
    let (mut times, mut world) = (vec![f64::INFINITY; FRAMES], start.clone());
    for _ in 0..3 {
        world = start.clone();
        let mut rng = Rng::with_seed(5);
        let mut spawned: VecDeque<_> = (first + SWINGERS..first + moving.len()).collect();
        for (frame, time) in times.iter_mut().enumerate() {
            let began = Instant::now();
            for (k, face) in moving[..SWINGERS].iter().enumerate() {
                let phase = (0.03 * frame as f32 + k as f32).sin();
                world.set(first + k, face_at(face.a + [Vec3::X, Vec3::Z][k % 2] * 6.0 * phase));
            }
            for _ in 0..3 {
                world.respawn(spawned[0], face_at(sight(&mut rng).origin));
                spawned.rotate_left(1);
            }
            *time = time.min(began.elapsed().as_secs_f64() * 1e9);
        }
    }
    (world, [times.iter().sum::<f64>() / FRAMES as f64, times.into_iter().fold(0.0, f64::max)])
}

pub fn run(meshes: &[Mesh]) {
    let queries: [fn(&Level, &Ray<f32>) -> f32; 3] = [
        |level, ray| level.cast_ray(ray, f32::INFINITY, |_| true).map_or(0.0, |(_, hit)| hit.t),
        |level, ray| {
            level
                .sweep(&Sphere::new(ray.origin, 0.5), ray.direction, |_| true)
                .map_or(0.0, |(_, hit)| hit.t)
        },
        |level, ray| {
            level
                .nearest(&Sphere::new(ray.origin, 0.0), f32::INFINITY, |_| true)
                .map_or(0.0, |(_, near)| near.distance)
        },
    ];
    let (prop, mut rng) = (&props(meshes)[0], Rng::with_seed(4));
    let rays: Vec<_> = (0..5000).map(|_| sight(&mut rng)).collect();
    let moving: Vec<_> = (0..SWINGERS + SPAWNED).map(|_| face_at(sight(&mut rng).origin)).collect();
    let rows = [Beams::None, Beams::AlongAxes, Beams::Diagonal].map(|beams| {
        let mut faces = hall::<f32>(prop, beams, 1);
        let first = faces.len();
        faces.extend(&moving);
        let new = |faces: &[Face]| Tree::new(faces.to_vec()).expect("valid faces");
        let [build] = race([job(&faces[..], new)]);
        let (edited, [mean, worst]) = play(&new(&faces), first, &moving);
        let boxes: Vec<_> = faces.iter().map(parry_box).collect();
        let (_, theirs) = play(&Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), first, &moving);

        let fresh = new(&edited.iter().map(|(_, &face)| face).collect::<Vec<_>>());
        let sums = RefCell::default();
        let [ray, sweep, nearest] = queries.map(|query| {
            let [after, before] = race(
                [&edited, &fresh].map(|level| each(&rays, &sums, move |ray| query(level, ray))),
            );
            after / before
        });
        let [mean, worst_us, their_mean, their_worst] =
            [mean, worst, theirs[0], theirs[1]].map(|time| time / 1000.0);
        (
            format!("{beams:?}"),
            [mean, worst_us, worst / build, their_mean, their_worst, ray, sweep, nearest],
        )
    });
    let columns = [
        "mean frame, µs",
        "worst frame, µs",
        "worst / `Tree::new`",
        "parry's mean, µs",
        "parry's worst, µs",
        "ray / fresh",
        "sweep / fresh",
        "nearest / fresh",
    ];
    table("Beams", columns, &rows);
}
