//! A player and a level for the tests of `Character`.
//!
//! A test is written in metres, with y up. Its level is then given a random size, place and up, and is built from surfaces or solids.

use fastrand::Rng;
use spherule::{Capsule, Character, Placed, Shape, Tree, Triangle, Vec3};

use super::level::{block, transformed};
use super::solids::{solid, surface};
use super::strategies::scenes;
use super::{Real, check, shapes};

pub type V = Vec3<f64>;
pub type Faces = Vec<Triangle<f64>>;

/// What a frame gave, in the test's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub feet: V,
    pub ground: Option<usize>,
    pub hit_ceiling: bool,
    pub is_crushed: bool,
}

pub struct Course<T> {
    pub rng: Rng,
    pub person: Character<T>,
    pub level: Tree<T, Box<dyn Shape<T>>>,
    pub speed: f64,
    pub dt: f64,
    /// The upward speed.
    pub fall: f64,
    feet: Vec3<T>,
    axes: [V; 3],
    origin: V,
    scale: f64,
    kind: u8,
}

/// Runs a test on `count` random courses.
pub fn on_courses<T: Real>(count: u32, test: fn(&mut Course<T>)) {
    check(count, scenes::<T, _>(|s| s.rng.u64(..)), |seed| test(&mut Course::new(seed)));
}

/// A box, from its least and its greatest corner.
pub fn between(min: [f64; 3], max: [f64; 3]) -> Faces {
    let (min, max) = (V::from(min), V::from(max));
    block(((min + max) / 2.0).into(), ((max - min) / 2.0).into())
}

pub fn floor() -> Faces {
    between([-40.0, -1.0, -40.0], [40.0, 0.0, 40.0])
}

impl<T: Real> Course<T> {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let up = if rng.bool() { V::Y } else { shapes::on_sphere(&mut rng) };
        let forward = up.cross(shapes::on_sphere(&mut rng)).try_normalize().unwrap();
        let scale = [1.0, 1.0, 0.1 + rng.f64(), 100.0 * rng.f64() + 1.0][rng.usize(..4)];
        let mut person = Character::new(T::of(0.3 * scale), T::of(1.8 * scale));
        person.up = up.cast();
        Self {
            person,
            level: Tree::new(Vec::new()).unwrap(),
            speed: 0.5 + 6.5 * rng.f64(),
            dt: 1.0 / f64::from(rng.u8(30..=144)),
            fall: 0.0,
            feet: Vec3::ZERO,
            axes: [forward, up, forward.cross(up)],
            origin: shapes::on_sphere(&mut rng) * scale * [0.0, 50.0, 1000.0][rng.usize(..3)],
            scale,
            kind: rng.u8(..3),
            rng,
        }
    }

    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.rng.f64()
    }

    /// A level velocity, at up to `degrees` to either side of x.
    pub fn heading(&mut self, degrees: f64) -> V {
        let (sin, cos) = self.range(-degrees, degrees).to_radians().sin_cos();
        V::new(cos, 0.0, sin) * self.speed
    }

    pub fn length(&self, metres: f64) -> T {
        T::of(metres * self.scale)
    }

    fn vector(&self, v: V) -> V {
        (self.axes[0] * v.x + self.axes[1] * v.y + self.axes[2] * v.z) * self.scale
    }

    fn point(&self, p: V) -> Vec3<T> {
        (self.origin + self.vector(p)).cast()
    }

    /// A closed part as a surface, a solid, or a placed solid.
    pub fn shape(&self, faces: &[Triangle<f64>]) -> Box<dyn Shape<T>> {
        let [x, y, z] = self.axes.map(|axis| axis * self.scale);
        let matrix = [x, y, z, self.origin].map(V::to_array);
        let cast = |faces: &[Triangle<f64>]| super::level::mapped::<f64, T>(faces, |p| p);
        match self.kind {
            0 => Box::new(surface(&cast(&transformed(faces, &matrix)))),
            1 => Box::new(solid(&cast(&transformed(faces, &matrix)))),
            _ => Box::new(Placed::new(solid(&cast(faces)), &matrix.map(|c| c.map(T::of))).unwrap()),
        }
    }

    pub fn capsule(&self, from: V, to: V, radius: f64) -> Box<dyn Shape<T>> {
        Box::new(Capsule::new(self.point(from), self.point(to), self.length(radius)))
    }

    /// Adds a part, and gives its index.
    pub fn add(&mut self, faces: &[Triangle<f64>]) -> usize {
        self.level.insert(self.shape(faces)).unwrap()
    }

    pub fn set(&mut self, index: usize, faces: &[Triangle<f64>]) {
        self.level.set(index, self.shape(faces)).unwrap();
    }

    pub fn place(&mut self, x: f64, y: f64, z: f64) {
        (self.feet, self.fall) = (self.point(V::new(x, y, z)), 0.0);
    }

    pub fn fits(&self) -> bool {
        self.person.fits(&self.level, self.feet, |_| true).unwrap()
    }

    /// One call, with no gravity.
    pub fn step(&mut self, motion: V) -> Frame {
        let step =
            self.person.walk(&self.level, self.feet, self.vector(motion).cast(), |_| true).unwrap();
        self.feet = step.feet;
        let offset = (step.feet.cast() - self.origin) / self.scale;
        Frame {
            feet: self.axes.map(|axis| axis.dot(offset)).into(),
            ground: step.ground.map(|(index, _)| index),
            hit_ceiling: step.hit_ceiling,
            is_crushed: step.is_crushed,
        }
    }

    /// One frame of the loop that the manual gives.
    pub fn frame(&mut self, wish: V) -> Frame {
        self.fall -= 9.8 * self.dt;
        let frame = self.step((wish + V::Y * self.fall) * self.dt);
        if frame.ground.is_some() || frame.hit_ceiling {
            self.fall = 0.0;
        }
        frame
    }

    pub fn walk(&mut self, wish: V, seconds: f64) -> Vec<Frame> {
        (0..(seconds / self.dt).ceil() as usize).map(|_| self.frame(wish)).collect()
    }

    /// Walks far enough to gain `distance` along x. It must stay on the ground, and keep 95% of its speed. Gives its last feet.
    #[track_caller]
    pub fn cross(&mut self, wish: V, distance: f64) -> V {
        let start = self.step(V::ZERO).feet;
        let frames = self.walk(wish, distance / wish.x.abs());
        assert!(frames.iter().all(|f| !f.is_crushed));
        let in_air = frames.iter().find(|frame| frame.ground.is_none());
        assert!(in_air.is_none(), "{in_air:?}, going {wish}");
        let end = frames[frames.len() - 1].feet;
        assert!((end.x - start.x).abs() > 0.95 * distance, "it got to {end}, going {wish}");
        end
    }

    /// Pushes on for a second, in which the feet must not move at all.
    #[track_caller]
    pub fn assert_still(&mut self, wish: V) -> Frame {
        let frames = self.walk(wish, 1.0);
        let moved =
            frames.iter().find(|frame| frame.feet != frames[0].feet || frame.ground.is_none());
        assert!(moved.is_none(), "from {} to {moved:?}", frames[0].feet);
        frames[0]
    }
}
