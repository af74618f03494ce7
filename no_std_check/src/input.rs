//! The arguments of every operation, for one round.

use core::array::from_fn;
use core::hint::black_box;

use spherule::{
    Aabb, AnyShape, Capsule, DepthRange, Float, Frustum, HalfSpace, Obb, Plane, Ray, Sphere,
    SphereFitter, Triangle, Vec3,
};

use crate::Digest;
use crate::source::{Source, whole};
use crate::world::{Trees, World};

/// How many inputs there are.
pub const ROUNDS: u32 = 96;

/// The rounds below this are ordinary: finite, of moderate size and in general position.
pub const ORDINARY: u32 = 24;

/// `f32` or `f64`.
pub trait Scalar: Float + Digest {}

impl<T: Float + Digest> Scalar for T {}

/// A compact vertex, so that a long input fits in the smallest board's memory.
#[derive(Clone, Copy)]
pub struct Packed([i8; 3]);

impl<T: Float> From<Packed> for [T; 3] {
    fn from(packed: Packed) -> Self {
        packed.0.map(|n| T::from(n).unwrap_or(T::zero()))
    }
}

/// Arguments for every operation.
pub struct Input<'a, T> {
    pub trees: Trees<'a, T>,
    pub x: T,
    pub p: Vec3<T>,
    pub q: Vec3<T>,
    pub sphere: Sphere<T>,
    pub other: Sphere<T>,
    pub aabb: Aabb<T>,
    pub ray: Ray<T>,
    /// A sphere at the ray's origin, for the ray's direction to sweep.
    pub mover: Sphere<T>,
    /// A sphere of radius 0, and a motion that takes it through an edge of `triangle`.
    pub speck: Sphere<T>,
    pub to_seam: Vec3<T>,
    /// A sphere about as large as the trees' obstacles.
    pub ball: Sphere<T>,
    pub obb: Obb<T>,
    pub capsule: Capsule<T>,
    pub triangle: Triangle<T>,
    pub plane: Option<Plane<T>>,
    pub half_space: HalfSpace<T>,
    /// One of the shapes above, or `other`.
    pub any: AnyShape<T>,
    pub frustum: Option<Frustum<T>>,
    pub affine: [[T; 4]; 4],
    /// `affine` without its bottom row.
    pub axes: [[T; 3]; 4],
    pub projection: [[T; 4]; 4],
    /// `projection`, with a depth row that nearly cancels the last.
    pub deep_camera: [[T; 4]; 4],
    /// One that has seen `points`, and one that has seen the triangle.
    pub fitters: [SphereFitter<T>; 2],
    /// A copy of the first of those, to push to.
    pub running: core::cell::RefCell<SphereFitter<T>>,
    /// The noise in `scan`.
    pub tolerance: T,
    scan: [Vec3<T>; 32],
    scan_len: usize,
    points: [[T; 3]; 32],
    spheres: [Sphere<T>; 32],
    many: [Packed; 600],
    /// How many of the short lists' elements are in use.
    count: usize,
}

impl<'a, T: Float> Input<'a, T> {
    #[inline(never)]
    pub fn new(round: u32, world: &'a mut World<'a, T>) -> Self {
        let s = &mut Source::new(round);
        let (sphere, corner, origin) = (s.sphere(), s.vector(), s.vector::<T>() * whole::<T>(3));
        let unit = |v: Vec3<T>| v.try_normalize().unwrap_or(v);
        let x = unit(s.vector());
        let y = unit(x.cross(s.vector()));
        let projection = from_fn(|_| from_fn(|_| s.number()));
        let mut input = Self {
            trees: world.trees(),
            fitters: Default::default(),
            running: Default::default(),
            mover: Sphere::new(origin, s.sphere().radius),
            obb: Obb::new(s.vector(), [x, y, x.cross(y)], s.vector().abs()),
            capsule: Capsule::new(s.vector(), s.vector(), s.sphere().radius),
            triangle: Triangle::new(s.vector(), s.vector(), s.vector()),
            plane: Plane::from_point_normal(s.vector(), s.vector()).ok(),
            frustum: Frustum::from_view_projection(&projection, DepthRange::NegOneToOne).ok(),
            affine: from_fn(|k| [s.number(), s.number(), s.number(), whole(i32::from(k == 3))]),
            projection,
            deep_camera: projection.map(|[x, y, z, w]| [x, y, w + z / whole(1 << (round % 24)), w]),
            axes: [[T::zero(); 3]; 4],
            half_space: HalfSpace::new(x, y.x),
            any: sphere.into(),
            speck: Sphere::new(corner, T::zero()),
            to_seam: x,
            ball: Sphere::new(corner, sphere.radius / whole(5)),
            x: s.number(),
            p: s.vector(),
            q: s.vector(),
            sphere,
            other: s.sphere(),
            aabb: Aabb::new(corner, corner + s.vector().abs()),
            ray: Ray::new(origin, sphere.center + s.vector() - origin),
            points: from_fn(|_| s.vector().to_array()),
            spheres: from_fn(|_| s.sphere())
                .map(|s: Sphere<T>| Sphere::new(s.center, s.radius / whole(4))),
            many: from_fn(|_| Packed(from_fn(|_| s.next_number() as i8))),
            tolerance: T::one() / whole(100),
            scan: from_fn(|k| {
                if k % 4 == 3 {
                    s.vector()
                } else {
                    unit(s.vector()) + s.vector() / whole::<T>(300)
                }
            }),
            // A consensus is slow with no FPU, so only a few rounds have the whole scan.
            scan_len: if round < 3 { 32 } else { round as usize % 7 },
            count: if round < ORDINARY { 32 } else { round as usize % 33 },
        };
        input.axes = input.affine.map(|[x, y, z, _]| [x, y, z]);
        input.to_seam =
            (input.triangle.a.lerp(input.triangle.b, input.x.abs()) - corner) * whole::<T>(2);
        input.any = input.shape(round);
        let ([all, few], Triangle { a, b, c }) = (&mut input.fitters, input.triangle);
        input.points.iter().take(input.count).for_each(|&p| _ = all.push(p.into()));
        [a, b, c].into_iter().for_each(|p| _ = few.push(p));
        input.running.get_mut().clone_from(all);
        input
    }

    fn shape(&self, choice: u32) -> AnyShape<T> {
        match choice % 7 {
            0 => self.aabb.into(),
            1 => self.obb.into(),
            2 => self.capsule.into(),
            3 => self.triangle.into(),
            4 => self.half_space.into(),
            5 => self.plane.map_or(self.any, AnyShape::from),
            _ => self.other.into(),
        }
    }

    /// Up to 32 points. Like every slice here, its length is hidden from the optimiser.
    pub fn points(&self) -> &[[T; 3]] {
        black_box(self.points.get(..self.count).unwrap_or(&[]))
    }

    /// Up to 32 points, of which three in four are close to the unit sphere.
    pub fn scan(&self) -> &[Vec3<T>] {
        black_box(self.scan.get(..self.scan_len).unwrap_or(&[]))
    }

    /// Up to 32 spheres.
    pub fn spheres(&self) -> &[Sphere<T>] {
        black_box(self.spheres.get(..self.count).unwrap_or(&[]))
    }

    /// Enough points to take the paths for long inputs.
    pub fn many(&self) -> &[Packed] {
        black_box(&self.many)
    }
}
