//! Inputs that are awkward on purpose.

use std::f64::consts::TAU;

use fastrand::Rng;
use proptest::prelude::*;
use spherule::{Aabb, AnyShape, Capsule, HalfSpace, Obb, Plane, Sphere, Triangle, Vec3};

use super::Real;
use super::shapes::{in_cube, on_sphere};

/// Draws shapes about one place and of about one size, both anywhere in the working range.
#[derive(Clone, Debug)]
pub struct Scene {
    pub rng: Rng,
    pub size: f64,
    origin: Vec3<f64>,
    /// Whether numbers snap to a coarse lattice, where ties and collapsed shapes are common.
    lattice: bool,
    /// Where in their ranges counts fall, from 0 to 1.
    fullness: f64,
}

/// Values that `draw` makes from a scene.
///
/// A failing case keeps its seed, and shrinks towards few things of size 1 about the origin.
pub fn scenes<T: Real, V: std::fmt::Debug>(
    draw: impl Fn(&mut Scene) -> V,
) -> impl Strategy<Value = V> {
    any_scene::<T>().prop_map(move |mut scene| draw(&mut scene))
}

/// It is boxed so that it is compiled once for each scalar, and not into every property.
fn any_scene<T: Real>() -> BoxedStrategy<Scene> {
    let limit = T::RANGE - 4;
    let exponent = prop_oneof![Just(0), Just(-limit), Just(limit), -limit..=limit];
    let remoteness = prop::option::weighted(1.0 / 3.0, 0.0..0.8);
    let settings = (0.0..1.0, exponent, remoteness, prop::bool::weighted(0.25));
    let scenes = (any::<u64>().no_shrink(), settings).prop_map(|(seed, settings)| {
        let (fullness, exponent, remoteness, lattice) = settings;
        let (mut rng, size) = (Rng::with_seed(seed), 2_f64.powi(exponent));
        let far = remoteness.map_or(0.0, |power: f64| T::EPS.powf(-power));
        let origin = rounded(in_cube(&mut rng) * far) * size;
        Scene { rng, size, origin, lattice, fullness }
    });
    scenes.boxed()
}

/// The ways in which [`Scene::cloud`] lays out points.
#[derive(Clone, Copy)]
enum Cloud {
    Random,
    Repeated,
    Collinear,
    Coplanar,
    Cocircular,
    RegularPolygon,
    Cospherical,
    Hemisphere,
    TwoCircles,
    SphereWithPoles,
    /// Huddles of every size around this many points of a sphere, two of them opposite.
    Huddles(usize),
    Lattice,
}

fn rounded(v: Vec3<f64>) -> Vec3<f64> {
    v.to_array().map(f64::round).into()
}

impl Scene {
    /// One of `cases`, each as likely as the others.
    pub fn pick<C: Copy>(&mut self, cases: &[C]) -> C {
        cases[self.rng.usize(..cases.len())]
    }

    /// How many things to draw. It shrinks.
    pub fn count(&self, range: std::ops::Range<usize>) -> usize {
        range.start + (self.fullness * range.len() as f64) as usize
    }

    pub fn vector<T: Real>(&mut self) -> Vec3<T> {
        let v = in_cube(&mut self.rng);
        (if self.lattice { rounded(v * 2.0) / 2.0 } else { v } * self.size).cast()
    }

    pub fn point<T: Real>(&mut self) -> Vec3<T> {
        (self.origin + self.vector()).cast()
    }

    pub fn length<T: Real>(&mut self) -> T {
        let x = if self.lattice { f64::from(self.rng.u8(..4)) / 4.0 } else { self.rng.f64() };
        T::of([0.0, x / 1024.0, x, x, x, x][self.rng.usize(..6)] * self.size)
    }

    pub fn sphere<T: Real>(&mut self) -> Sphere<T> {
        Sphere::new(self.point(), self.length())
    }

    /// A valid shape of any kind, often flat or collapsed.
    pub fn shape<T: Real>(&mut self) -> AnyShape<T> {
        let (a, b, c) = (self.point::<T>(), self.point(), self.point());
        let b = if self.rng.u8(..8) == 0 { a } else { b };
        let extents = Vec3::new(self.length(), self.length(), self.length());
        let near_ab = a.lerp(b, T::of(self.rng.f64() * 2.0))
            + self.vector() * T::of(T::EPS.powf(1.5 * self.rng.f64()));
        let axes = self.axes().map(Vec3::cast);
        let plane = Plane::from_point_normal(a, axes[0]).unwrap();
        let sliver = Triangle::new(a, b, self.pick(&[a, near_ab, near_ab]));
        let shapes = [
            self.sphere().into(),
            Aabb::new(a, a + extents).into(),
            Obb::new(a, axes, extents).into(),
            plane.into(),
            HalfSpace::new(plane.normal(), plane.offset()).into(),
            Capsule::new(a, b, self.length()).into(),
            sliver.into(),
            Triangle::new(a, b, c).into(),
            Triangle::new(c, b, a).into(),
        ];
        self.pick(&shapes)
    }

    /// Three orthonormal axes.
    pub fn axes(&mut self) -> [Vec3<f64>; 3] {
        if self.lattice {
            return [Vec3::Y, Vec3::Z, Vec3::X];
        }
        let x = on_sphere(&mut self.rng);
        let y = x.cross(on_sphere(&mut self.rng)).try_normalize().unwrap();
        let z = x.cross(y).try_normalize().unwrap();
        [x, z.cross(x), z]
    }

    /// A point at `distance` from `center`, give or take a few roundings.
    pub fn at_distance<T: Real>(&mut self, center: Vec3<T>, distance: T) -> Vec3<T> {
        let nudge = 1.0 + T::EPS * f64::from(self.rng.i8(-3..=3));
        (center.cast() + self.axes()[0] * (distance.wide() * nudge)).cast()
    }

    /// Points in one of the [`Cloud`] layouts, perhaps disturbed by a little noise, and perhaps sorted.
    pub fn cloud<T: Real>(&mut self, count: usize) -> Vec<[T; 3]> {
        use Cloud::*;
        let kind = self.pick(&[
            Random,
            Repeated,
            Collinear,
            Coplanar,
            Cocircular,
            RegularPolygon,
            Cospherical,
            Hemisphere,
            TwoCircles,
            SphereWithPoles,
            Huddles(3),
            Huddles(4),
            Huddles(5),
            Lattice,
        ]);
        let [x, y, z] = self.axes();
        let rng = &mut self.rng;
        let noise = if rng.bool() { 0.0 } else { T::EPS.powf(0.3 + 0.8 * rng.f64()) };
        let (steps, height) = (rng.u32(3..40), rng.f64());
        let few = [(); 4].map(|()| in_cube(rng));
        let draw = |i: usize| {
            let (p, s) = (in_cube(rng), on_sphere(rng));
            let circle = |turn: f64| x * (TAU * turn).cos() + y * (TAU * turn).sin();
            let shape = match kind {
                Random => p,
                Repeated => few[rng.usize(..=steps as usize % 4)],
                Collinear => x * p.x,
                Coplanar => x * p.x + y * p.y,
                Cocircular => circle(p.x),
                RegularPolygon => circle(i as f64 / f64::from(steps)),
                Cospherical => s,
                Hemisphere => x * s.x + y * s.y + z * s.z.abs(),
                TwoCircles => {
                    circle(p.x) * (1.0 - height * height).sqrt() + z * height.copysign(p.y)
                }
                SphereWithPoles => {
                    if i < 2 {
                        x * (2.0 * i as f64 - 1.0)
                    } else {
                        s
                    }
                }
                Huddles(count) => {
                    let sites = [x, -x, (x * height + y).try_normalize().unwrap(), z, -y];
                    let site = sites[rng.usize(..count)];
                    (site + p * T::EPS.powf(0.15 + 0.5 * rng.f64())).try_normalize().unwrap()
                }
                Lattice => rounded(p * 2.0) / 2.0,
            };
            (self.origin + (shape + in_cube(rng) * noise) * self.size).cast::<T>().to_array()
        };
        let mut points: Vec<_> = (0..count).map(draw).collect();
        if self.rng.u8(..3) == 0 {
            points.sort_by(|a, b| a.partial_cmp(b).unwrap());
        }
        points
    }
}

/// Any bit pattern, with the special values and tight clusters of exponents made common.
pub fn wild<T: Real, const N: usize>() -> impl Strategy<Value = [T; N]> {
    any::<u64>().no_shrink().prop_map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let tiny = T::min_positive_value();
        let special = [
            T::ZERO,
            T::ONE,
            tiny,
            tiny * T::epsilon(),
            tiny.sqrt(),
            T::max_value(),
            T::max_value().sqrt(),
            T::infinity(),
            T::nan(),
        ];
        let base = [
            T::from_random_bits(rng.u64(..)),
            special[rng.usize(1..7)] / T::of(4.0),
            tiny * T::epsilon(),
        ][rng.usize(..3)];
        let odd = [0, 1, 4, 16][rng.usize(..4)];
        std::array::from_fn(|_| match (rng.u8(..16) < odd, rng.bool()) {
            (true, true) => T::from_random_bits(rng.u64(..)),
            (true, false) => {
                special[rng.usize(..special.len())] * T::of([1.0, -1.0][rng.usize(..2)])
            }
            (false, true) => base * T::of(rng.i8(-4..=4).into()),
            (false, false) => base * T::of(rng.f64()),
        })
    })
}

/// The sphere in the first four numbers, with its radius made positive.
pub fn sphere_of<T: Real>(n: &[T]) -> Sphere<T> {
    Sphere::new(Vec3::new(n[0], n[1], n[2]), n[3].abs())
}
