//! Generated point sets, for the examples, tests and benchmarks.

use std::f64::consts::TAU;

use fastrand::Rng;
use spherule::{Float, Sphere, Triangle, Vec3};

/// A point drawn evenly from the cube that reaches 1 to each side of the origin.
pub fn in_cube(rng: &mut Rng) -> Vec3<f64> {
    [(); 3].map(|()| 2.0 * rng.f64() - 1.0).into()
}

/// A point drawn evenly from the unit sphere's surface.
pub fn on_sphere(rng: &mut Rng) -> Vec3<f64> {
    let (z, angle) = (2.0 * rng.f64() - 1.0, TAU * rng.f64());
    let ring = (1.0 - z * z).sqrt();
    Vec3::new(ring * angle.cos(), ring * angle.sin(), z)
}

/// A direction drawn evenly from those within `degrees` of the unit vector `axis`.
pub fn on_cap(rng: &mut Rng, axis: Vec3<f64>, degrees: f64) -> Vec3<f64> {
    // Half angles keep a tiny cap precise.
    let angle = 2.0 * ((degrees.to_radians() / 2.0).sin() * rng.f64().sqrt()).asin();
    let side = axis.cross(on_sphere(rng)).try_normalize().unwrap_or(Vec3::ZERO);
    axis * angle.cos() + side * angle.sin()
}

/// Gaussian noise with a standard deviation of 1 on each axis.
pub fn noise(rng: &mut Rng) -> Vec3<f64> {
    [(); 3].map(|()| (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()).into()
}

/// A scan of a target, along x. Of its points, 40% are on the target, 45% on a wall behind it, and
/// the rest scattered between. The noise is 0.5% of the radius.
pub fn scan(rng: &mut Rng, target: &Sphere<f64>, count: usize) -> Vec<Vec3<f64>> {
    let mut point = |k: usize| {
        let place = match k % 20 {
            0..8 => on_cap(rng, -Vec3::X, 80.0),
            8..17 => Vec3 { x: 1.5, ..in_cube(rng) * 3.0 },
            _ => in_cube(rng) * 1.5,
        };
        target.center + (place + noise(rng) * 0.005) * target.radius
    };
    (0..count).map(&mut point).collect()
}

/// A scan of an upright pipe that stands at `foot`. The noise is 0.5% of the radius.
pub fn pipe(
    rng: &mut Rng,
    foot: Vec3<f64>,
    radius: f64,
    height: f64,
    count: usize,
) -> Vec<Vec3<f64>> {
    let point = |_| {
        let (sin, cos) = (TAU * rng.f64()).sin_cos();
        foot + (Vec3::new(cos, sin, 0.0) + noise(rng) * 0.005) * radius
            + Vec3::Z * height * rng.f64()
    };
    (0..count).map(point).collect()
}

/// `count` points from `draw`, the same on every run.
pub fn cloud(count: usize, mut draw: impl FnMut(&mut Rng) -> Vec3<f64>) -> Vec<[f64; 3]> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(|_| draw(&mut rng).into()).collect()
}

/// A grid over a surface, whose two parameters each take `steps` values from 0 up to 1.
pub fn surface(steps: [u32; 2], at: impl Fn(f64, f64) -> [f64; 3]) -> Vec<[f64; 3]> {
    let fractions = |steps: u32| (0..steps).map(move |i| f64::from(i) / f64::from(steps));
    let grid = fractions(steps[0]).flat_map(|u| fractions(steps[1]).map(move |v| (u, v)));
    grid.map(|(u, v)| at(u, v)).collect()
}

/// A torus around the z axis.
pub fn torus(major: f64, minor: f64, steps: [u32; 2]) -> Vec<[f64; 3]> {
    surface(steps, |u, v| {
        let ring = major + minor * (TAU * v).cos();
        [ring * (TAU * u).cos(), ring * (TAU * u).sin(), minor * (TAU * v).sin()]
    })
}

/// A snail's shell: lopsided, as most real meshes are.
pub fn shell(steps: [u32; 2]) -> Vec<[f64; 3]> {
    surface(steps, |u, v| {
        let (size, turn) = (0.1 * 10_f64.powf(u), 3.0 * TAU * u);
        let ring = size * (0.6 + 0.5 * (TAU * v).cos());
        [ring * turn.cos(), size * (0.5 * (TAU * v).sin() - 1.4) + 1.0, ring * turn.sin()]
    })
}

/// The inputs that the programs use when they are given no file.
pub fn samples() -> Vec<(String, Vec<[f64; 3]>)> {
    let samples = [
        ("shell", shell([300, 64])),
        ("torus", torus(1.0, 0.25, [160, 64])),
        ("box", cloud(100_000, |rng| in_cube(rng) * Vec3::new(1.0, 0.5, 0.25) + Vec3::X * 5.0)),
    ];
    samples.map(|(name, points)| (name.to_owned(), points)).into()
}

/// The points in another scalar.
pub fn cast<T: Float>(points: &[[f64; 3]]) -> Vec<[T; 3]> {
    points.iter().map(|&p| Vec3::from(p).cast().into()).collect()
}

/// Two triangles for each square of a grid, whose corner `(i, j)` is at `at(i, j)`.
pub fn sheet<T: Float>(squares: [u32; 2], at: impl Fn(u32, u32) -> Vec3<T>) -> Vec<Triangle<T>> {
    let mut triangles = Vec::new();
    for i in 0..squares[0] {
        for j in 0..squares[1] {
            let (start, end) = (at(i, j), at(i + 1, j + 1));
            triangles.push(Triangle::new(start, at(i, j + 1), end));
            triangles.push(Triangle::new(start, end, at(i + 1, j)));
        }
    }
    triangles
}
