//! Closing the boundary that the weighted faces leave, with hidden triangles.
//!
//! Thin caps first bridge the seams. What is still open then falls into loops. A small loop is a
//! hole, and is capped. A large one is left to the winding number, since it may be matched by
//! another loop some way off, as a lid's is by its pot's. Only its outline is kept, so that a query
//! has few edges to add up.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use num_traits::Float;

use super::Geometry;
use super::patches::{HalfEdge, Topology};
use super::shells::Shells;
use super::weld::Seams;
use crate::math::bits::leading_bits;
use crate::math::scalar::{ascending, int, larger};

/// A loop is a hole if its shell has this many times its area. A tiny shell counts as 1/200 of the
/// mesh's size squared.
const HOLE_RATIO: u8 = 50;

/// The most loops that are left open. Any smaller ones are capped.
const MAX_LOOPS: usize = 32;

/// The most edges that are left open in one loop, and in all.
const MAX_LOOP_EDGES: usize = 32;
const MAX_EDGES: usize = 128;

/// A hidden triangle, which faces the way that its shell does.
pub(super) struct Cap {
    pub corners: [u32; 3],
    pub shell: u32,
    /// Whether it spans a loop that is left open. It then adds nothing to the winding number, and
    /// only stops rays.
    pub is_over_opening: bool,
}

/// A directed edge of a shell's boundary.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub shell: u32,
    pub from: u32,
    pub to: u32,
}

pub(super) struct Caps {
    pub triangles: Vec<Cap>,
    /// The edges that are left open.
    pub boundary: Vec<Edge>,
}

impl Caps {
    pub(super) fn new<T: Float>(
        geometry: &Geometry<'_, T>,
        exact: &Topology,
        seams: &Seams,
        shells: &Shells<T>,
    ) -> Self {
        let mut caps = Self { triangles: Vec::new(), boundary: Vec::new() };
        let mut bridged = Vec::new();
        for Edge { shell, from, to } in cancelled(unmatched_edges(exact, shells)) {
            let mut path: Vec<_> = seams.path(seams.target(from), seams.target(to)).collect();
            path.dedup();
            bridged.extend(path.windows(2).map(|pair| Edge { shell, from: pair[0], to: pair[1] }));
            // The gap between the edge and its path is a polygon.
            let mut gap: Vec<_> = [from, to].into_iter().chain(path.into_iter().rev()).collect();
            gap.dedup();
            gap.pop_if(|last| *last == from);
            caps.add(shell, &triangulated(geometry, &gap), false);
        }

        let measured = |(shell, vertices): (u32, Vec<u32>)| {
            let ears = triangulated(geometry, &vertices);
            let area =
                ears.iter().fold(T::zero(), |sum, &ear| sum + geometry.vector_area(ear).length());
            (area, shell, ears)
        };
        let mut loops: Vec<_> =
            loops(&cancelled(bridged), geometry.vertices.len()).into_iter().map(measured).collect();
        loops.sort_by(|a, b| ascending(&b.0, &a.0));
        let is_large = |area: T, shell: u32| {
            area * int(HOLE_RATIO)
                > larger(shells.shells[shell as usize].area, int::<T>(200).recip())
        };
        let mut to_leave =
            loops.iter().filter(|&&(area, shell, _)| is_large(area, shell)).count().min(MAX_LOOPS);
        for (area, shell, ears) in loops {
            let mut spanning = 0;
            if to_leave > 0 && is_large(area, shell) {
                // The last ears span the outline, which has two more edges than it has ears.
                let edges = ((MAX_EDGES - caps.boundary.len()) / to_leave).min(MAX_LOOP_EDGES);
                (spanning, to_leave) = (ears.len().min(edges - 2), to_leave - 1);
            }
            let (closing, spanning) = ears.split_at(ears.len() - spanning);
            caps.add(shell, closing, false);
            caps.add(shell, spanning, true);
            let sides = spanning.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            caps.boundary
                .extend(cancelled(sides.map(|(from, to)| Edge { shell, from, to }).collect()));
        }
        debug_assert!(caps.boundary.len() <= MAX_EDGES);
        caps
    }

    /// Adds the triangles of a polygon that runs along a boundary. A cap must run against it.
    fn add(&mut self, shell: u32, triangles: &[[u32; 3]], is_over_opening: bool) {
        self.triangles.extend(triangles.iter().map(|&[a, b, c]| Cap {
            corners: [c, b, a],
            shell,
            is_over_opening,
        }));
    }
}

/// The edges of the weighted faces, leaving out those that plainly cancel.
fn unmatched_edges<T>(topology: &Topology, shells: &Shells<T>) -> Vec<Edge> {
    let mut edges = Vec::new();
    for sides in topology.edges() {
        let counted = |half: &HalfEdge| {
            let (shell, weight) = shells.of_face[half.face as usize];
            (shell, weight * half.sign)
        };
        if let [a, b] = sides
            && counted(a) == (counted(b).0, -counted(b).1)
        {
            continue;
        }
        let [low, high] = sides[0].ends;
        for (shell, count) in sides.iter().map(counted) {
            let (from, to) = if count > 0 { (low, high) } else { (high, low) };
            edges.extend((0..count.abs()).map(|_| Edge { shell, from, to }));
        }
    }
    edges
}

/// The edges in order, without pairs that run opposite ways in one shell.
fn cancelled(mut edges: Vec<Edge>) -> Vec<Edge> {
    let undirected = |edge: &Edge| (edge.shell, edge.from.min(edge.to), edge.from.max(edge.to));
    edges.sort_unstable_by_key(undirected);
    let mut left = Vec::new();
    for same in edges.chunk_by(|a, b| undirected(a) == undirected(b)) {
        let (shell, low, high) = undirected(&same[0]);
        let upwards = same.iter().filter(|edge| edge.from == low).count();
        let (from, to) = if 2 * upwards > same.len() { (low, high) } else { (high, low) };
        left.extend((0..same.len().abs_diff(2 * upwards)).map(|_| Edge { shell, from, to }));
    }
    left.sort_unstable();
    left
}

/// Splits sorted edges into loops that repeat no vertex, each after its shell. As many edges leave
/// a vertex as reach it.
fn loops(edges: &[Edge], vertices: usize) -> Vec<(u32, Vec<u32>)> {
    // At the first edge that leaves a vertex, this counts how many of those have been taken.
    let mut taken = vec![0; edges.len()];
    let mut take = |shell: u32, from: u32| {
        let first = edges.partition_point(|edge| (edge.shell, edge.from) < (shell, from));
        let edge = edges
            .get(first + *taken.get(first)?)
            .filter(|edge| (edge.shell, edge.from) == (shell, from))?;
        taken[first] += 1;
        Some(edge.to)
    };
    let (mut loops, mut path, mut places) = (Vec::new(), Vec::new(), vec![0; vertices]);
    for &Edge { shell, from, .. } in edges {
        path.clear();
        let mut next = Some(from);
        while let Some(vertex) = next {
            let place = &mut places[vertex as usize];
            if path.get(*place) == Some(&vertex) {
                loops.push((shell, path.split_off(*place)));
            }
            *place = path.len();
            path.push(vertex);
            next = take(shell, vertex);
        }
    }
    loops
}

/// Cuts a polygon into triangles by clipping ears, and gives them in that order. The ear with the
/// shortest cut goes first, which zips a crack shut along its length.
fn triangulated<T: Float>(geometry: &Geometry<'_, T>, polygon: &[u32]) -> Vec<[u32; 3]> {
    let len = polygon.len();
    let mut neighbors: Vec<_> = (0..len).map(|k| [(k + len - 1) % len, (k + 1) % len]).collect();
    let ear = |k: usize, [before, after]: [usize; 2]| {
        Reverse((
            leading_bits(geometry.step(polygon[before], polygon[after]).length_squared()),
            k,
            [before, after],
        ))
    };
    let mut ears: BinaryHeap<_> = (0..len).map(|k| ear(k, neighbors[k])).collect();
    let mut triangles = Vec::new();
    while triangles.len() + 2 < len
        && let Some(Reverse((_, k, [before, after]))) = ears.pop()
    {
        // An ear is out of date once either of its neighbours has been clipped.
        if neighbors[k] == [before, after] {
            triangles.push([before, k, after].map(|k| polygon[k]));
            (neighbors[before][1], neighbors[after][0]) = (after, before);
            ears.extend([before, after].map(|k| ear(k, neighbors[k])));
        }
    }
    triangles
}
