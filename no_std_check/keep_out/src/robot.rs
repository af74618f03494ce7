//! This arm and its cell, in metres. Replace them with yours.

use spherule::mesh::Baked;
use spherule::{Aabb, AnyShape, Capsule, Error, HalfSpace, Mesh, Sphere, Vec3};

use crate::monitor::{Cell, Frame, Monitor};

const LINK_SPHERES: &[&[Sphere<f32>]] = include!(concat!(env!("OUT_DIR"), "/links.rs"));
static FIXTURE: Baked<f32> = include!(concat!(env!("OUT_DIR"), "/fixture.rs"));

pub const LINKS: usize = LINK_SPHERES.len();
const SPHERES: usize = {
    let (mut total, mut link) = (0, 0);
    while link < LINKS {
        total += LINK_SPHERES[link].len();
        link += 1;
    }
    assert!(total <= 128, "a sphere takes 32 bytes of stack, so give `memory.x` more RAM for more");
    total
};

/// The bed, a clamp, a thin plate, a cable and a lamp. For so few, a loop is quicker and smaller than a tree.
static OBSTACLES: [AnyShape<f32>; 5] = [
    AnyShape::HalfSpace(HalfSpace { normal: Vec3::Z, offset: 0.0 }),
    AnyShape::Aabb(Aabb::new(Vec3::new(0.3, -0.33, 0.0), Vec3::new(0.36, -0.27, 0.06))),
    AnyShape::Aabb(Aabb::new(Vec3::new(-0.9, -0.001, 0.0), Vec3::new(-0.5, 0.001, 0.9))),
    AnyShape::Capsule(Capsule::new(Vec3::new(-0.2, -0.5, 0.8), Vec3::new(0.6, -0.5, 0.8), 0.004)),
    AnyShape::Sphere(Sphere::new(Vec3::new(0.0, 0.5, 0.5), 0.05)),
];

pub type Arm = Monitor<'static, Mesh<f32, &'static Baked<'static, f32>>, LINKS, SPHERES>;

pub fn monitor() -> Result<Arm, Error> {
    let cell = Cell {
        envelope: Aabb::new(Vec3::new(-1.0, -1.0, -0.1), Vec3::new(1.0, 1.0, 1.2)),
        obstacles: &OBSTACLES,
        fixture: Mesh::from_baked(&FIXTURE)?,
        margin: 0.005,
        unchecked_pairs: &[],
    };
    Monitor::new(cell, LINK_SPHERES)
}

/// The length of each link, along its own z.
pub const LENGTHS: [f32; LINKS] = [0.2, 0.4, 0.35, 0.11, 0.11, 0.11, 0.16];

/// The frames of an arm whose links point in these directions. This stands for your kinematics.
pub fn pose(directions: [Vec3<f32>; LINKS]) -> [Frame; LINKS] {
    let (mut frames, mut joint) = ([[[0.0; 3]; 4]; LINKS], Vec3::ZERO);
    for ((frame, direction), length) in frames.iter_mut().zip(directions).zip(LENGTHS) {
        let unit = |v: Vec3<f32>| v / v.length();
        let z = unit(direction);
        let x = unit(z.cross(if z.z.abs() < 0.9 { Vec3::Z } else { Vec3::X }));
        *frame = [x, z.cross(x), z, joint].map(Into::into);
        joint += z * length;
    }
    frames
}
