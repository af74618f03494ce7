//! Spheres for `no_std` Rust: containment, ray casts, contacts, and bounds that provably hold.
//!
//! ```
//! use spherule::{Ray, Sphere, Vec3};
//!
//! let points = [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.5, 0.5]];
//! let bound = Sphere::<f32>::minimum_enclosing(&points)?;
//! assert!(points.iter().all(|&p| bound.contains_point(p.into())));
//! assert!(bound.intersects_ray(&Ray::new(Vec3::Z * 5.0, -Vec3::Z)));
//! # Ok::<(), spherule::Error>(())
//! ```
//!
//! Nearly everything is a method of [`Sphere`], with the other shape in its name.
//!
//! | I want to... | Use |
//! |---|---|
//! | Bound a mesh or a point cloud | [`Sphere::minimum_enclosing`], or [`Sphere::from_points`] to save flash |
//! | Move or combine bounds | [`Sphere::transformed`], [`Sphere::merged`], [`Sphere::encapsulate`] |
//! | Know whether two things touch | [`Sphere::intersects`], or [`exact`] for no rounding at all |
//! | Get a depth and a normal | [`Sphere::contact`], or [`Sphere::for_each_contact`] for every touch |
//! | Cast a ray | [`Ray::cast`], or [`Sphere::cast_ray`] for just the time |
//! | Find a moving sphere's first hit | [`Sphere::sweep`] |
//! | Test a line of sight | [`Tree::is_path_clear`] or [`Mesh::is_path_clear`], with radius 0 |
//! | Cull against a camera | [`Frustum`] |
//! | Collide with a mesh | [`Mesh::solid`], or [`Mesh::surface`] for a level |
//! | Ask many shapes at once | [`Tree`], over meshes, [`AnyShape`]s or your own [`Shape`] |
//! | Use one mesh in many places | [`Placed`] |
//! | Know whether a point is inside a mesh | [`Mesh::contains_point`] |
//! | Move a ball along floors and walls | [`Tree::slide`] |
//! | Walk a person through a level | [`Character`] |
//! | Keep a tool clear of obstacles, with no allocator | [`Tree::in_place`] or [`Tree::from_nodes`], then [`Tree::is_clear`] |
//! | Check a robot's links against its cell and each other | [`Compound`] |
//! | Stand a few spheres in for a robot's link | [`Sphere::cover`] |
//! | Find a position from three ranges | [`Sphere::intersection_points`] |
//! | Test a few hundred spheres at once | [`SphereSet`] |
//! | Find every touching pair | [`PairFinder::pairs`], or [`broad_phase::for_each_pair`] with no allocator |
//! | List the neighbours in a crystal or a simulation | [`PairFinder::for_each_neighbor`], [`PeriodicBox`](broad_phase::PeriodicBox) |
//! | Measure a molecule's area, or a packing's porosity | [`PairFinder::measure_union`], [`Sphere::overlap_volume_aabb`] |
//! | Fit a sphere to samples | [`Sphere::fit`], [`Sphere::fit_with`] for outliers, [`SphereFitter`] for a stream |
//! | Know what I can rely on | The [guarantees] |
//!
//! # Conventions
//!
//! - The guarantees are for `f32` and `f64`. Another [`Float`] gets the same formulas, if it can
//!   hold NaN and infinity, has a working `integer_decode`, and has no more digits or range than
//!   `f64`. `OrderedFloat` does. The types of `noisy_float` and `twofloat` do not, and can panic.
//! - A slice of points is `&[P]` for any `P: Copy + Into<[T; 3]>`: arrays, glam, nalgebra, mint or
//!   your own vertex, with no copy and no feature.
//! - A *gap* is a signed distance. In an overlap, it is minus the penetration depth.
//! - Shapes are solid and closed, so touching counts. Matrices are arrays of columns.
//! - Bounds contain their input in exact arithmetic, and every target that keeps to IEEE 754 gives
//!   the same bits.
//! - Nothing panics, except for `[]` with an index out of range, and running out of memory. A
//!   function that returns a `Result` names the first bad element. Elsewhere a NaN makes predicates
//!   false, casts `None` and bounds invalid.
//! - The *working range* is lengths from 2⁻⁴⁰ to 2⁴⁰ in `f32` and 2⁻³⁰⁰ to 2³⁰⁰ in `f64`, and zero.
//!   Outside it, bounds still enclose or say that they failed, and other answers are unspecified.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | `alloc`, the hardware square root, and run-time detection for `simd` on x86 |
//! | `simd` (default) | Vector instructions for passes over many points or spheres. Only x86 chooses them at run time; 64-bit Arm uses NEON, and WebAssembly needs `+simd128` |
//! | `alloc` | `SphereSet`, `PairFinder`, `Sphere::cover`, and building a `Mesh` or an owned `Tree`: the only things that allocate |
//! | `rayon` | `PairFinder::par_pairs` and `par_neighbors`. It implies `std` |
//! | `serde` | `Serialize` and `Deserialize` for [`Vec3`], every shape but [`Frustum`], [`Placed`], and an owned [`Mesh`] or [`Tree`] |
//! | `bytemuck` | `Pod` for [`Vec3`] and the shapes with public fields |
//! | `glam-033`, `glam-034`, `mint` | `From` both ways between their vectors and [`Vec3`] |
//! | `approx-05` | The traits of `approx` 0.5. Those of 0.7 are always there |
//! | `defmt` | `Format` for shapes, results and errors |
//!
//! [`PairFinder::measure_union`]: broad_phase::PairFinder::measure_union
//! [`PairFinder::pairs`]: broad_phase::PairFinder::pairs
//! [`PairFinder::for_each_neighbor`]: broad_phase::PairFinder::for_each_neighbor

#![no_std]
// Some links lead to items that need an allocator.
#![cfg_attr(not(feature = "alloc"), allow(rustdoc::broken_intra_doc_links, reason = "no `alloc`"))]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;

// Each group depends only on those above it. The order is also that of the `Sphere` page.
mod error;
mod math;
mod util;

mod shape;

pub mod exact;
mod query;

mod bound;
mod fit;

mod batch;
#[cfg(feature = "alloc")]
mod grid;
#[cfg(feature = "alloc")]
mod neighbors;
mod pairs;
mod periodic;
#[cfg(feature = "alloc")]
mod union;

pub mod broad_phase;
pub mod tree;

pub mod mesh;
#[cfg(feature = "alloc")]
mod source;

#[cfg(feature = "alloc")]
mod cover;
mod slide;

mod character;

mod interop;

#[cfg(feature = "alloc")]
pub use batch::SphereSet;
pub use bound::Support;
pub use character::{Character, Step};
#[cfg(feature = "alloc")]
pub use cover::Cover;
pub use error::Error;
pub use fit::{Doubt, Fit, FitOptions, SphereFitter};
pub use math::Vec3;
#[doc(inline)]
pub use mesh::Mesh;
pub use num_traits::{ConstOne, ConstZero, Float};
pub use query::{Contact, Containment, Hit};
pub use shape::{
    Aabb, AnyShape, Capsule, Compound, DepthRange, Frustum, HalfSpace, Obb, Placed, Plane, Ray,
    Shape, Sphere, Triangle,
};
#[doc(inline)]
pub use tree::{Slide, Tree};

#[cfg(doc)]
#[doc = include_str!("../docs/guarantees.md")]
pub mod guarantees {}

/// Runs the manual's code as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/interop.md")]
#[doc = include_str!("../docs/embedded.md")]
#[doc = include_str!("../docs/tree.md")]
#[doc = include_str!("../docs/sliding.md")]
#[doc = include_str!("../docs/fits.md")]
#[cfg_attr(feature = "alloc", doc = include_str!("../docs/meshes.md"))]
#[cfg_attr(feature = "alloc", doc = include_str!("../docs/neighbors.md"))]
#[cfg_attr(feature = "alloc", doc = include_str!("../docs/unions.md"))]
#[cfg_attr(feature = "alloc", doc = include_str!("../docs/cover.md"))]
#[cfg_attr(feature = "alloc", doc = include_str!("../README.md"))]
struct Manual;
