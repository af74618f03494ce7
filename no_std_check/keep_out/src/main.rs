//! A robot arm's safety monitor, for a Cortex-M with 128 KiB of flash and 8 KiB of RAM. A pose is allowed only
//! if the whole arm is in its work envelope, and clear of everything in it. Lengths are in millimetres.
//!
//! To copy this, take the package, set the two paths in its `Cargo.toml`, and replace the checks at the end of
//! `main` with your control loop.

#![no_std]
#![no_main]

use core::hint::black_box;

use semihosting::process::exit;
use spherule::mesh::Baked;
use spherule::tree::{Borrowed, Node, nodes_for};
use spherule::{Aabb, AnyShape, Capsule, Error, HalfSpace, Mesh, Sphere, Tree, Vec3};

// `UPPER_ARM`, `FOREARM` and `FIXTURE`, from the build script.
include!(concat!(env!("OUT_DIR"), "/baked.rs"));

/// The least gap that is allowed.
const MARGIN: f32 = 5.0;

const ENVELOPE: Aabb<f32> =
    Aabb::new(Vec3::new(-600.0, -600.0, -50.0), Vec3::new(600.0, 600.0, 620.0));

/// The bed, a clamp, a cable and a lamp. These few need only one node, so their tree is built at start-up.
static OBSTACLES: [AnyShape<f32>; 4] = [
    AnyShape::HalfSpace(HalfSpace { normal: Vec3::Z, offset: 0.0 }),
    AnyShape::Aabb(Aabb::new(Vec3::new(190.0, -330.0, 0.0), Vec3::new(250.0, -270.0, 60.0))),
    AnyShape::Capsule(Capsule::new(
        Vec3::new(-150.0, -400.0, 200.0),
        Vec3::new(-150.0, 400.0, 200.0),
        4.0,
    )),
    AnyShape::Sphere(Sphere::new(Vec3::new(0.0, 300.0, 200.0), 50.0)),
];

/// The index of the bed among the obstacles.
const BED: usize = 0;

/// Where a link is: its three axes, and its joint.
type Frame = [[f32; 3]; 4];

/// Whether the axes are at right angles and of unit length. Zeroed axes would shrink a link to a point.
fn is_rigid(frame: &Frame) -> bool {
    let [x, y, z, _] = frame.map(Vec3::from);
    let errors = [x.dot(x) - 1.0, y.dot(y) - 1.0, x.dot(y), x.cross(y).distance(z)];
    errors.iter().all(|error| error.abs() < 1e-4)
}

struct Monitor<'a> {
    obstacles: Tree<f32, AnyShape<f32>, Borrowed<'a, f32, AnyShape<f32>>>,
    fixture: Mesh<f32, &'a Baked<'a, f32>>,
}

impl Monitor<'_> {
    /// Whether the arm may be here. A frame that has a NaN or is not rigid is refused.
    fn allows(&self, [upper_arm, forearm]: &[Frame; 2]) -> Result<bool, Error> {
        // The upper arm is bolted to the bed, so that pair is not measured.
        Ok(self.allows_link(&UPPER_ARM, upper_arm, |shape| shape != BED)?
            && self.allows_link(&FOREARM, forearm, |_| true)?)
    }

    fn allows_link<const N: usize>(
        &self,
        link: &[Sphere<f32>; N],
        frame: &Frame,
        counts: fn(usize) -> bool,
    ) -> Result<bool, Error> {
        let spheres = link.map(|sphere| sphere.transformed_affine(frame));
        Ok(is_rigid(frame)
            && spheres.iter().all(|sphere| ENVELOPE.contains_sphere(sphere))
            && self.obstacles.is_clear(&spheres, MARGIN, |_, shape| counts(shape))?
            && !spheres.iter().any(|sphere| sphere.inflated(MARGIN).intersects(&self.fixture)))
    }
}

/// The frames of an arm whose forearm points from the elbow towards `hand`. This stands for your kinematics.
fn pose(elbow: Vec3<f32>, hand: Vec3<f32>) -> [Frame; 2] {
    [(Vec3::ZERO, elbow), (elbow, hand)].map(|(joint, end)| {
        let unit = |v: Vec3<f32>| v / v.length();
        let z = unit(end - joint);
        let x = unit(z.cross(if z.z.abs() < 0.9 { Vec3::Z } else { Vec3::X }));
        [x, z.cross(x), z, joint].map(Into::into)
    })
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // An invalid shape is refused here, and so is damage to the flash that could hide a triangle.
    let mut nodes = [Node::EMPTY; nodes_for(OBSTACLES.len())];
    let Ok(obstacles) = Tree::in_place(black_box(&OBSTACLES), &mut nodes) else { exit(1) };
    let Ok(fixture) = Mesh::from_baked(black_box(&FIXTURE)) else { exit(2) };
    let monitor = Monitor { obstacles, fixture };

    let cases = [
        (Vec3::new(430.0, 0.0, 230.0), true),     // Above the fixture.
        (Vec3::new(430.0, 0.0, 190.0), false),    // Through its top.
        (Vec3::new(-400.0, 0.0, 350.0), true),    // Above the cable.
        (Vec3::new(-425.5, 0.0, 261.7), false), // The middle of the forearm cuts the cable by 2.5 mm.
        (Vec3::new(0.0, 430.0, 200.0), false),  // Through the lamp.
        (Vec3::new(0.0, -100.0, -300.0), false), // Into the bed.
        (Vec3::new(0.0, 10.0, 630.0), false),   // Out of the envelope.
        (Vec3::new(0.0, f32::NAN, 300.0), false), // A corrupt pose.
    ];
    for (number, &(hand, expected)) in (10..).zip(&cases) {
        let is_allowed = monitor.allows(&pose(Vec3::Z * 200.0, black_box(hand))) == Ok(true);
        if is_allowed != expected {
            exit(number);
        }
    }
    // A frame in zeroed memory would put all of the upper arm at the origin, where it is clear.
    if monitor.allows_link(&UPPER_ARM, black_box(&[[0.0; 3]; 4]), |shape| shape != BED) != Ok(false)
    {
        exit(4);
    }
    // A small tool that is buried in the fixture touches none of its faces. Its joint is above the fixture.
    let tool = [Sphere::new(Vec3::Z * -200.0, 1.0)];
    let buried = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(400.0, 0.0, 280.0)].map(Into::into);
    exit(if monitor.allows_link(&tool, &buried, |_| true) == Ok(false) { 0 } else { 3 })
}

/// The proof that nothing panics: this symbol exists nowhere, so the program links only if the optimiser has
/// removed every call to the handler.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}
