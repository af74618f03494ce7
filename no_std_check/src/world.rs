//! A robot's cell: 36 obstacles, an arm of 60 spheres, a tree over each, and a solid mesh.

use core::array::from_fn;
use core::cell::RefCell;
use core::hint::black_box;

use spherule::mesh::{Baked, BakedFaces};
use spherule::tree::{Borrowed, Node, nodes_for};
use spherule::{
    Aabb, AnyShape, Capsule, Float, HalfSpace, Mesh, Obb, Placed, Sphere, Tree, Triangle, Vec3,
};

use crate::source::{Source, whole};

const OBSTACLES: usize = 36;
const ARM: usize = 60;
const FACES: usize = 8;

/// The mesh's weights. Its last face is left out, and stands in as a cap.
static WEIGHTS: [i8; FACES] = [1, -1, -1, 1, -1, 1, 1, -1];

/// Enough nodes for a tree of the obstacles to be divided by area.
const SPARE_NODES: usize = nodes_for(OBSTACLES) + 24;

/// Only this many rounds have the whole arm, since a plain loop over it is slow with no FPU.
const WHOLE_ARMS: u32 = 3;

type InPlace<'a, T, S> = Option<Tree<T, S, Borrowed<'a, T, S>>>;
type Solid<'a, T> = Mesh<T, &'a Baked<'a, T>>;

/// The memory that the trees borrow.
pub struct World<'a, T> {
    obstacles: [AnyShape<T>; OBSTACLES],
    arm: [Sphere<T>; ARM],
    arm_len: usize,
    mesh: [Triangle<T>; FACES],
    mesh_nodes: [[Node<T>; 1]; 2],
    /// The edges of the last face, if the cap is to be an opening.
    boundary: Option<[[Vec3<T>; 2]; 3]>,
    baked: Option<Baked<'a, T>>,
    placement: [[T; 3]; 4],
    obstacle_nodes: [Node<T>; nodes_for(OBSTACLES)],
    arm_nodes: [Node<T>; nodes_for(ARM)],
    spare_nodes: RefCell<[Node<T>; SPARE_NODES]>,
}

/// What the operations see. A tree is `None` if its shapes were refused.
pub struct Trees<'a, T> {
    pub obstacles: &'a [AnyShape<T>],
    pub arm: &'a [Sphere<T>],
    pub of_obstacles: InPlace<'a, T, AnyShape<T>>,
    pub of_arm: InPlace<'a, T, Sphere<T>>,
    pub faces: &'a [Triangle<T>; FACES],
    pub baked: Option<&'a Baked<'a, T>>,
    pub mesh: Option<Solid<'a, T>>,
    placement: &'a [[T; 3]; 4],
    /// Room to build a tree that is not on the stack, which is being measured.
    pub spare_nodes: &'a RefCell<[Node<T>; SPARE_NODES]>,
}

impl<'a, T: Float> World<'a, T> {
    #[inline(never)]
    pub fn new(round: u32) -> Self {
        let s = &mut Source::new(round);
        let obstacles = from_fn(|k| {
            let (a, size) = (s.vector::<T>(), s.vector::<T>().abs() / whole::<T>(5));
            let (one, zero) = (T::one(), T::zero());
            let axes = [[zero, one, zero], [zero, zero, one], [one, zero, zero]].map(Vec3::from);
            match k % 5 {
                _ if k == 0 => HalfSpace::new(axes[1], -one).into(),
                0 => Sphere::new(a, size.x).into(),
                1 => Aabb::new(a, a + size).into(),
                2 => Obb::new(a, axes, size).into(),
                3 => Capsule::new(a, a + size, size.y / whole(4)).into(),
                _ => Triangle::new(a, a + size, a + s.vector() / whole::<T>(5)).into(),
            }
        });
        let joints: [Vec3<T>; 3] = from_fn(|_| s.vector());
        let arm = from_fn(|k| {
            let (from, to) =
                if k < ARM / 2 { (joints[0], joints[1]) } else { (joints[1], joints[2]) };
            let along = whole::<T>(k as i32 % 30) / whole(30);
            Sphere::new(from.lerp(to, along), T::one() / whole(32))
        });
        // The mesh is a rough octahedron, and is placed with a turn, a mirror and a scale of 5/4.
        let tips: [Vec3<T>; 6] = from_fn(|k| {
            let along = |axis| whole::<T>(if axis == k / 2 { 1 - 2 * (k as i32 % 2) } else { 0 });
            Vec3::from([0, 1, 2].map(along)) + s.vector() / whole::<T>(4)
        });
        let mesh =
            from_fn(|k| Triangle::new(tips[k % 2], tips[2 + k / 2 % 2], tips[4 + k / 4 % 2]));
        let columns = [[3, 4, 0], [4, -3, 0], [0, 0, 5], [1, 0, -1]];
        let [_, a, _, b, _, c] = tips;
        Self {
            mesh,
            boundary: (round % 2 == 1).then_some([[a, b], [b, c], [c, a]]),
            baked: None,
            mesh_nodes: Default::default(),
            placement: columns.map(|column| column.map(|n| whole::<T>(n) / whole(4))),
            obstacles,
            arm,
            arm_len: if round < WHOLE_ARMS { ARM } else { round as usize % 4 },
            obstacle_nodes: Default::default(),
            arm_nodes: Default::default(),
            spare_nodes: Default::default(),
        }
    }

    #[inline(never)]
    pub fn trees(&'a mut self) -> Trees<'a, T> {
        let faces = |triangles, nodes, weights| {
            let nodes = Tree::in_place(black_box(triangles), nodes).ok()?.nodes();
            Some(BakedFaces { triangles, nodes, weights })
        };
        let ([of_faces, of_cap], last) = (&mut self.mesh_nodes, FACES - 1);
        let boundary = self.boundary.as_ref().map_or(&[][..], |edges| edges);
        let cap_weight = if boundary.is_empty() { &WEIGHTS[last..] } else { &[0] };
        self.baked = faces(&self.mesh[..last], of_faces, &WEIGHTS[..last])
            .zip(faces(&self.mesh[last..], of_cap, cap_weight))
            .map(|(faces, caps)| Baked { faces, caps, boundary });
        Trees {
            obstacles: &self.obstacles,
            arm: self.arm.get(..self.arm_len).unwrap_or(&[]),
            of_obstacles: Tree::in_place(black_box(&self.obstacles), &mut self.obstacle_nodes).ok(),
            of_arm: Tree::in_place(black_box(&self.arm), &mut self.arm_nodes).ok(),
            faces: &self.mesh,
            baked: self.baked.as_ref(),
            mesh: self.baked.as_ref().and_then(|baked| Mesh::from_baked(baked).ok()),
            placement: &self.placement,
            spare_nodes: &self.spare_nodes,
        }
    }
}

impl<'a, T: Float> Trees<'a, T> {
    pub fn placed_mesh(&self) -> Option<Placed<T, &Solid<'a, T>>> {
        Placed::new(self.mesh.as_ref()?, self.placement).ok()
    }
}
