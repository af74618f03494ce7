//! A convex polyhedron around the unit ball, which is clipped by one plane after another.
//!
//! It is only a list of edges, each with its two ends and its two faces. A clip shortens every edge
//! that crosses the plane, and joins the new ends in pairs across the faces that they share. A
//! vertex has the same bits in all its edges, so they agree on its side of the plane. The surface
//! therefore stays closed whatever the rounding, with no tolerance. Planes that coincide, or meet
//! in one point, merely leave faces and edges of no size.

use alloc::vec::Vec;

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{int, sqrt};
use crate::query::clipped_ball::{Chord, Face, Sums};
use crate::util::simd::{mask, ones};

/// How many edges are tested against a plane at once.
const BLOCK: usize = 8;

/// An edge. Seen from outside, it runs anticlockwise around its first face, and clockwise around
/// its second.
#[derive(Clone, Copy)]
struct Edge<T> {
    ends: [Vec3<T>; 2],
    faces: [u32; 2],
}

/// Some edges, stored by coordinate for vector instructions.
#[derive(Clone, Debug)]
struct Block<T> {
    /// By end, then by axis, then by lane.
    ends: [[[T; BLOCK]; 3]; 2],
    faces: [[u32; 2]; BLOCK],
    /// A bit for each lane that has an edge.
    used: u32,
}

impl<T: Float> Block<T> {
    #[inline(always)]
    fn end(&self, end: usize, lane: usize) -> Vec3<T> {
        let [x, y, z] = &self.ends[end % 2];
        Vec3::new(x, y, z).map(|lanes| lanes[lane % BLOCK])
    }

    #[inline]
    fn set_end(&mut self, end: usize, lane: usize, point: Vec3<T>) {
        let ([x, y, z], lane) = (&mut self.ends[end % 2], lane % BLOCK);
        (x[lane], y[lane], z[lane]) = point.into();
    }

    /// A bit for each edge whose first end is beyond a plane, and likewise for the second.
    #[inline(always)]
    fn beyond(&self, normal: Vec3<T>, height: T) -> [u32; 2] {
        let is_beyond = |end: usize, lane: usize| self.end(end, lane).dot(normal) > height;
        let first = mask(BLOCK, |lane| is_beyond(0, lane));
        let second = mask(BLOCK, |lane| is_beyond(1, lane));
        [first & self.used, second & self.used]
    }
}

/// A new vertex. Going round one face, its edge leaves the polyhedron there, and going round
/// another it enters.
#[derive(Clone, Copy, Debug)]
struct Crossing<T> {
    point: Vec3<T>,
    leaves: u32,
    enters: u32,
    /// The crossing before this one that enters the same face. Only rounding can give a face two.
    earlier: u32,
}

/// The buffers are kept from one ball to the next.
#[derive(Clone, Debug)]
pub(super) struct Polyhedron<T> {
    blocks: Vec<Block<T>>,
    faces: Vec<Face<T>>,
    crossings: Vec<Crossing<T>>,
    /// For each face, the latest crossing that enters it.
    entries: Vec<u32>,
}

impl<T: Float> Polyhedron<T> {
    pub(super) const fn new() -> Self {
        Self { blocks: Vec::new(), faces: Vec::new(), crossings: Vec::new(), entries: Vec::new() }
    }

    /// The area of the unit sphere and the volume of the unit ball that are inside all the planes.
    /// Each is a normal and a height.
    #[inline(always)]
    pub(super) fn measure(&mut self, planes: impl Iterator<Item = (Vec3<T>, T)>) -> (T, T) {
        self.reset();
        for (normal, height) in planes {
            self.clip(normal, height);
        }
        self.area_and_volume()
    }

    /// Starts again from a tetrahedron whose faces are just clear of the ball. Face `k` is opposite
    /// corner `k`.
    #[inline(always)]
    fn reset(&mut self) {
        let (two, root) = (int::<T>(2), sqrt(int::<T>(3)));
        let corners = [[two, two, two], [two, -two, -two], [-two, two, -two], [-two, -two, two]]
            .map(Vec3::from);
        self.faces.clear();
        self.faces.extend(corners.map(|corner| Face::new(-corner / (two * root), two / root)));
        self.blocks.clear();
        // Each row is an even permutation, which gives every edge the same handedness.
        for [from, to, right, left] in
            [[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 2, 0], [2, 3, 0, 1]]
        {
            self.add(
                Edge { ends: [corners[from], corners[to]], faces: [left as u32, right as u32] },
                &mut 0,
            );
        }
    }

    /// Cuts off what is beyond the plane `normal · p = height`.
    #[inline(always)]
    fn clip(&mut self, normal: Vec3<T>, height: T) {
        self.crossings.clear();
        for block in &mut self.blocks {
            let [first, second] = block.beyond(normal, height);
            block.used &= !(first & second);
            for lane in ones(first ^ second) {
                let outer = (second >> lane & 1) as usize;
                let (inside, outside) = (block.end(1 - outer, lane), block.end(outer, lane));
                let (depth, excess) = (height - inside.dot(normal), outside.dot(normal) - height);
                let point = inside + (outside - inside) * (depth / (depth + excess));
                block.set_end(outer, lane, point);
                let faces = block.faces[lane % BLOCK];
                self.crossings.push(Crossing {
                    point,
                    leaves: faces[1 - outer],
                    enters: faces[outer],
                    earlier: 0,
                });
            }
        }
        if !self.crossings.is_empty() {
            self.close_with(Face::new(normal, height));
        }
    }

    /// Adds the face whose vertices are the crossings.
    #[inline(always)]
    fn close_with(&mut self, face: Face<T>) {
        let new = self.faces.len() as u32;
        self.faces.push(face);
        if self.entries.len() < self.faces.len() {
            self.entries.resize(self.faces.len(), 0);
        }
        for (position, crossing) in (0..).zip(&mut self.crossings) {
            crossing.earlier =
                core::mem::replace(&mut self.entries[crossing.enters as usize], position);
        }
        // A face is entered as often as it is left, so each crossing finds a partner. If there are
        // several, they are all on one line, and any will do.
        let mut first_free = 0;
        for position in 0..self.crossings.len() {
            let Crossing { point, leaves, .. } = self.crossings[position];
            let entry = &mut self.entries[leaves as usize];
            let partner = self.crossings[*entry as usize];
            debug_assert!(partner.enters == leaves);
            *entry = partner.earlier;
            self.add(Edge { ends: [point, partner.point], faces: [leaves, new] }, &mut first_free);
        }
    }

    /// Puts an edge in the first free lane. No block before `first_free` has one.
    #[inline(always)]
    fn add(&mut self, edge: Edge<T>, first_free: &mut usize) {
        while self.blocks.get(*first_free).is_some_and(|block| block.used == (1 << BLOCK) - 1) {
            *first_free += 1;
        }
        if *first_free == self.blocks.len() {
            self.blocks.push(Block {
                ends: [[[T::zero(); BLOCK]; 3]; 2],
                faces: [[0; 2]; BLOCK],
                used: 0,
            });
        }
        let block = &mut self.blocks[*first_free];
        let lane = block.used.trailing_ones() as usize % BLOCK;
        block.set_end(0, lane, edge.ends[0]);
        block.set_end(1, lane, edge.ends[1]);
        block.faces[lane] = edge.faces;
        block.used |= 1 << lane;
    }

    /// The area of the unit sphere that is inside, and the volume of the unit ball.
    #[inline(always)]
    fn area_and_volume(&mut self) -> (T, T) {
        let mut sums = Sums::new();
        for block in &self.blocks {
            let mut columns = [[T::zero(); BLOCK]; 12];
            for lane in 0..BLOCK {
                let numbers = Chord::new([block.end(0, lane), block.end(1, lane)]).to_array();
                for (column, number) in columns.iter_mut().zip(numbers) {
                    column[lane] = number;
                }
            }
            for lane in ones(block.used) {
                let mut numbers = [T::zero(); 12];
                for (number, column) in numbers.iter_mut().zip(&columns) {
                    *number = column[lane % BLOCK];
                }
                sums.add(&Chord::from_array(numbers), block.faces[lane % BLOCK], &mut self.faces);
            }
        }
        sums.area_and_volume(&self.faces)
    }
}
