//! The leaves of a mesh's BVH: packets of eight triangles in an owned mesh, and single ones in a
//! baked mesh.

use core::ops::ControlFlow::{self, Continue};

use num_traits::Float;

use crate::tree::WIDTH;
use crate::tree::queue::{Ordered, Queue, Rank, Unordered};
use crate::util::index::{At, in_range};
use crate::{Triangle, Vec3};

/// One or more triangles, each with the index of its face.
pub trait Leaf<T> {
    /// Whether `for_each` culls its triangles. If not, the single query's own early exits are worth
    /// their time.
    const IS_CULLED: bool;

    /// Calls `visit` with each triangle that may matter. `index` is the leaf's own. A packet first
    /// asks `cull` which of its lanes to visit, and in what order, and skips those that rank beyond
    /// `cutoff`.
    fn for_each<Q: Queue>(
        &self,
        index: usize,
        cull: impl FnOnce(&Packet<T>) -> Q,
        cutoff: &mut Rank,
        visit: impl FnMut(usize, &Triangle<T>, &mut Rank) -> ControlFlow<()>,
    ) -> ControlFlow<()>;
}

impl<T> Leaf<T> for Triangle<T> {
    const IS_CULLED: bool = false;

    #[inline(always)]
    fn for_each<Q: Queue>(
        &self,
        index: usize,
        _: impl FnOnce(&Packet<T>) -> Q,
        cutoff: &mut Rank,
        mut visit: impl FnMut(usize, &Self, &mut Rank) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        visit(index, self, cutoff)
    }
}

/// Up to eight triangles, stored by coordinate so that one vector instruction works on them all.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Packet<T> {
    /// By corner, then by axis, then by lane.
    corners: [[[T; WIDTH]; 3]; 3],
    faces: [u32; WIDTH],
}

/// The face of a lane that has no triangle.
const VACANT: u32 = u32::MAX;

impl<T: Float> Packet<T> {
    /// The triangles that have these indices.
    #[cfg(feature = "alloc")]
    pub(super) fn new(faces: &[u32], triangle: impl Fn(usize) -> Triangle<T>) -> Self {
        debug_assert!(faces.len() <= WIDTH && !faces.contains(&VACANT));
        let mut packet = Self { corners: [[[T::zero(); WIDTH]; 3]; 3], faces: [VACANT; WIDTH] };
        for (lane, &face) in faces.iter().enumerate() {
            let Triangle { a, b, c } = triangle(face as usize);
            for ([x, y, z], corner) in packet.corners.iter_mut().zip([a, b, c]) {
                (x[lane], y[lane], z[lane]) = corner.into();
            }
            packet.faces[lane] = face;
        }
        packet
    }

    /// Each triangle, after its index.
    #[cfg(feature = "alloc")]
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, Triangle<T>)> {
        let used = (0..WIDTH).filter(|&lane| self.faces[lane] != VACANT);
        used.map(|lane| (self.faces[lane] as usize, self.triangle(lane)))
    }

    #[inline(always)]
    fn triangle(&self, lane: usize) -> Triangle<T> {
        let lane = in_range::<WIDTH>(lane);
        let corner = |[x, y, z]: &[[T; WIDTH]; 3]| Vec3::new(x[lane], y[lane], z[lane]);
        Triangle::new(corner(&self.corners[0]), corner(&self.corners[1]), corner(&self.corners[2]))
    }

    /// The lanes whose triangles pass `test`, which must have no branch.
    #[inline(always)]
    pub(super) fn passing(&self, test: impl Fn(&Triangle<T>) -> bool) -> Unordered {
        Unordered::passing(
            #[inline(always)]
            |lane| test(&self.triangle(lane)) & (*self.faces.at(lane) != VACANT),
        )
    }

    /// The lanes that pass `test`, in order of a `measure` that has no branch and is never
    /// negative.
    #[inline(always)]
    pub(super) fn ranked(
        &self,
        test: impl Fn(&Triangle<T>) -> bool,
        measure: impl Fn(&Triangle<T>) -> T,
    ) -> Ordered {
        let Unordered(lanes) = self.passing(test);
        if lanes == 0 {
            return Ordered::new(|_| Rank::MISS);
        }
        Ordered::new(
            #[inline(always)]
            |lane| {
                let rank = Rank::of(measure(&self.triangle(lane)));
                if lanes & 1 << lane != 0 { rank } else { Rank::MISS }
            },
        )
    }
}

impl<T: Float> Leaf<T> for Packet<T> {
    const IS_CULLED: bool = true;

    #[inline(always)]
    fn for_each<Q: Queue>(
        &self,
        _: usize,
        cull: impl FnOnce(&Self) -> Q,
        cutoff: &mut Rank,
        mut visit: impl FnMut(usize, &Triangle<T>, &mut Rank) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let queue = cull(self);
        let mut cursor = queue.first();
        while let Some(lane) = Q::lane(cursor, *cutoff) {
            visit(*self.faces.at(lane) as usize, &self.triangle(lane), cutoff)?;
            cursor = queue.after(cursor, *cutoff);
        }
        Continue(())
    }
}
