//! Strategies and oracles that the tests share.

#![allow(dead_code, unused_macros, reason = "each test file uses a part")]

#[cfg(feature = "alloc")]
pub mod course;
pub mod covering;
mod crowds;
pub mod crystal;
pub mod fitting;
#[cfg(feature = "alloc")]
pub mod nesting;
#[cfg(feature = "alloc")]
pub mod pairs;
pub mod rational;
pub mod slices;
#[cfg(feature = "alloc")]
pub mod solids;
pub mod strategies;
#[path = "../../examples/support/mod.rs"]
mod support;
pub mod wander;
pub mod wrapper;

use std::any::Any;
use std::cell::Cell;
use std::fmt::{Debug, Display};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use spherule::{ConstOne, ConstZero, Error, Fit, FitOptions, Float, Sphere, SphereFitter, Vec3};
#[allow(unused_imports, reason = "each test file uses a part")]
pub use support::{level, reader, shapes, targets};

/// `f32` or `f64`.
pub trait Real: Float + ConstZero + ConstOne + Debug + Display + Send + Sync + 'static {
    /// The working range runs from 2 to the minus this power, to 2 to this power.
    const RANGE: i32;
    const EPS: f64;

    fn from_random_bits(bits: u64) -> Self;

    fn of(x: f64) -> Self {
        Self::from(x).unwrap()
    }

    fn wide(self) -> f64 {
        self.to_f64().unwrap()
    }
}

impl Real for f32 {
    const RANGE: i32 = 40;
    const EPS: f64 = f32::EPSILON as f64;

    fn from_random_bits(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }
}

impl Real for f64 {
    const RANGE: i32 = 300;
    const EPS: f64 = f64::EPSILON;

    fn from_random_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }
}

/// Makes a test in each scalar from each function `fn name<T: Real>()`. A name may have attributes before it.
macro_rules! in_both_scalars {
    ($($(#[$attribute:meta])* $name:ident),+ $(,)?) => {
        mod in_f32 { $(#[test] $(#[$attribute])* fn $name() { super::$name::<f32>() })+ }
        mod in_f64 { $(#[test] $(#[$attribute])* fn $name() { super::$name::<f64>() })+ }
    };
}

/// A number from the environment, or 1.
pub fn setting(name: &str) -> u32 {
    std::env::var(name).map_or(1, |text| text.parse().expect(name))
}

/// Runs `property` on `cases` seeded values, and shrinks any that makes it panic.
///
/// `SPHERULE_SEED` replaces the seed, and `SPHERULE_EFFORT` multiplies the number of cases.
pub fn check<S: Strategy + 'static>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let values = strategy.prop_map(|value| -> Box<dyn Drawn> { Box::new(value) });
    run(cases, &values.boxed(), &|value: Box<dyn Drawn>| {
        property(*<Box<dyn Any>>::downcast(value).unwrap());
    });
}

/// A value of any type that a strategy drew.
trait Drawn: Any + Debug {}

impl<V: Any + Debug> Drawn for V {}

/// [`check`] with its types erased, so that proptest's large runner is compiled once and not for each property.
fn run(cases: u32, strategy: &BoxedStrategy<Box<dyn Drawn>>, property: &dyn Fn(Box<dyn Drawn>)) {
    let seed = setting("SPHERULE_SEED");
    let mut runner = TestRunner::new(Config {
        cases: cases * setting("SPHERULE_EFFORT"),
        rng_seed: RngSeed::Fixed(seed.into()),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    });
    let result = runner.run(strategy, |value| {
        property(value);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("with SPHERULE_SEED={seed}: {failure}"));
}

/// Whether a property had anything to say about a case.
#[derive(PartialEq)]
pub enum Case {
    Checked,
    Skipped,
}

/// [`check`] for a property that skips some cases. It fails unless at least `percent` of them were checked.
#[track_caller]
pub fn check_share<S: Strategy + 'static>(
    cases: u32,
    percent: u64,
    strategy: S,
    property: impl Fn(S::Value) -> Case,
) {
    let (all, checked) = (Cell::new(0), Cell::new(0));
    check(cases, strategy, |value| {
        all.set(all.get() + 1);
        checked.set(checked.get() + u64::from(property(value) == Case::Checked));
    });
    let (all, checked) = (all.get(), checked.get());
    assert!(100 * checked >= percent * all, "only {checked} of {all} cases were checked");
}

pub fn v<T: Real>(x: f64, y: f64, z: f64) -> Vec3<T> {
    Vec3::new(x, y, z).cast()
}

pub fn ball<T: Real>(x: f64, y: f64, z: f64, radius: f64) -> Sphere<T> {
    Sphere::new(v(x, y, z), T::of(radius))
}

/// The largest absolute coordinate.
pub fn magnitude<T: Real>(v: Vec3<T>) -> f64 {
    v.x.abs().max(v.y.abs()).max(v.z.abs()).wide()
}

#[track_caller]
pub fn assert_near<T: Real>(actual: T, expected: f64, tolerance: f64) {
    let error = (actual.wide() - expected).abs();
    assert!(error <= tolerance, "{actual:?} is {error:e} from {expected:?}, over {tolerance:e}");
}

/// Holds a sphere to the tightness guarantee, given the true minimum radius.
#[track_caller]
pub fn assert_tight<T: Real>(sphere: &Sphere<T>, minimum: f64) {
    let allowed = minimum * (1.0 + 16.0 * T::EPS) + 2.0 * T::EPS * magnitude(sphere.center);
    assert!(sphere.radius.wide() <= allowed, "{sphere:?} exceeds the minimum {minimum:?}");
}

/// Holds a sphere to the enclosure guarantee.
#[track_caller]
pub fn assert_encloses<T: Real>(outer: &Sphere<T>, inner: &Sphere<T>) {
    assert!(rational::contains(outer, inner), "{outer:?} does not contain {inner:?}");
    assert!(outer.contains_sphere(inner), "{outer:?} rejects {inner:?}");
}

pub fn point<T: Real>(p: impl Into<Vec3<T>>) -> Sphere<T> {
    Sphere::new(p.into(), T::ZERO)
}

/// The geometric fit, with any doubt in it.
pub fn any_fit<T: Real>(points: &[impl Copy + Into<[T; 3]>]) -> Result<Fit<T>, Error> {
    any_fit_with(points, &FitOptions::new())
}

pub fn any_fit_with<T: Real>(
    points: &[impl Copy + Into<[T; 3]>],
    options: &FitOptions<T>,
) -> Result<Fit<T>, Error> {
    Sphere::fit_with(points, &options.accept_doubtful())
}

/// The streaming fit, with any doubt in it.
pub fn streamed<T: Real>(fitter: &SphereFitter<T>) -> Result<Fit<T>, Error> {
    fitter.fit_with(&FitOptions::new().accept_doubtful())
}

/// A fitter that has seen the points.
pub fn fitter<T: Real>(points: &[impl Copy + Into<Vec3<T>>]) -> SphereFitter<T> {
    let mut fitter = SphereFitter::new();
    points.iter().for_each(|&point| fitter.push(point.into()).unwrap());
    fitter
}

/// A file in the folder that `SPHERULE_DATA` names.
pub fn data_path(name: &str) -> std::path::PathBuf {
    std::path::Path::new(&std::env::var_os("SPHERULE_DATA").expect("SPHERULE_DATA is set"))
        .join(name)
}

pub fn data(name: &str) -> reader::File {
    reader::File::open(data_path(name)).unwrap()
}
