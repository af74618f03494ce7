//! Finding which vertices are meant to be one, and which are meant to lie on an edge.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::Geometry;
use super::patches::Topology;
use crate::math::scalar::{ascending, convert, int, larger, smaller};
use crate::mesh::Indexed;
use crate::{Sphere, Tree, Vec3};

/// The distinct vertices in sorted order, and the faces as indices into those. So the result
/// depends only on the triangles.
pub(crate) fn welded<T: Float>(vertices: &[Vec3<T>], faces: &[[u32; 3]]) -> Indexed<T> {
    let mut sorted: Vec<_> = vertices.iter().map(|vertex| vertex.to_array()).zip(0_u32..).collect();
    sorted.sort_unstable_by(ascending);
    let (mut distinct, mut new_indices) = (Vec::new(), vec![0; vertices.len()]);
    for (equals, index) in sorted.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        distinct.push(Vec3::from(equals[0].0));
        equals.iter().for_each(|&(_, vertex)| new_indices[vertex as usize] = index);
    }
    (
        distinct,
        faces.iter().map(|corners| corners.map(|vertex| new_indices[vertex as usize])).collect(),
    )
}

/// The narrow gaps between open edges, which are edges with an odd number of faces.
#[derive(Default)]
pub(super) struct Seams {
    /// The vertex that each is snapped to. This is empty if none is.
    targets: Vec<u32>,
    /// The vertices that lie on an edge, in order from its lower end. All are after snapping.
    t_junctions: BTreeMap<[u32; 2], Vec<u32>>,
}

impl Seams {
    pub(super) fn find<T: Float>(geometry: &Geometry<'_, T>, topology: &Topology) -> Self {
        let open: Vec<_> = topology
            .edges()
            .filter(|faces| faces.len() % 2 == 1)
            .map(|faces| faces[0].ends)
            .collect();
        let mut seams = Self::default();
        if !open.is_empty() {
            seams.snap(geometry, &open);
            let snapped = open.iter().map(|ends| ends.map(|vertex| seams.target(vertex)));
            let mut snapped: Vec<_> =
                snapped.filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]).collect();
            snapped.sort_unstable();
            let still_open = snapped
                .chunk_by(|a, b| a == b)
                .filter(|same| same.len() % 2 == 1)
                .map(|same| same[0]);
            seams.split(geometry, &still_open.collect::<Vec<_>>());
        }
        seams
    }

    pub(super) fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.t_junctions.is_empty()
    }

    pub(super) fn target(&self, vertex: u32) -> u32 {
        self.targets.get(vertex as usize).copied().unwrap_or(vertex)
    }

    /// The vertices along an edge between two snapped vertices, with both of those.
    pub(super) fn path(&self, from: u32, to: u32) -> impl Iterator<Item = u32> {
        let between =
            self.t_junctions.get(&[from.min(to), from.max(to)]).map_or(&[][..], Vec::as_slice);
        let in_order = (0..between.len())
            .map(move |k| between[if from < to { k } else { between.len() - 1 - k }]);
        core::iter::once(from).chain(in_order).chain([to])
    }

    /// Snaps each end of an open edge to the first other end that is within the tolerances of both.
    fn snap<T: Float>(&mut self, geometry: &Geometry<'_, T>, open: &[[u32; 2]]) {
        let Some((ends, tree)) = tolerances(geometry, open) else { return };
        let mut targets: Vec<_> = (0..geometry.vertices.len() as u32).collect();
        let (mut is_done, mut has_moved) = (vec![false; ends.len()], false);
        for (k, own) in &tree {
            // Only a target searches, so a cluster costs one search and there are no chains.
            if !core::mem::replace(&mut is_done[k], true) {
                tree.for_each_intersecting(&Sphere::point(own.center), |other| {
                    if !is_done[other] && own.contains_point(tree[other].center) {
                        (targets[ends[other] as usize], is_done[other], has_moved) =
                            (ends[k], true, true);
                    }
                });
            }
        }
        if has_moved {
            self.targets = targets;
        }
    }

    /// Finds the ends of open edges that lie on other open edges.
    fn split<T: Float>(&mut self, geometry: &Geometry<'_, T>, open: &[[u32; 2]]) {
        let Some((ends, tree)) = tolerances(geometry, open) else { return };
        for &[from, to] in open {
            let (start, edge) = (geometry.point(from), geometry.point(to) - geometry.point(from));
            let mut found = Vec::new();
            tree.for_each_hit(&Sphere::point(start), edge, |k, _| {
                let along = (tree[k].center - start).dot(edge) / edge.length_squared();
                if ends[k] != from && ends[k] != to && T::zero() < along && along < T::one() {
                    found.push((along, ends[k]));
                }
            });
            if !found.is_empty() {
                found.sort_unstable_by(ascending);
                self.t_junctions
                    .insert([from, to], found.into_iter().map(|(_, vertex)| vertex).collect());
            }
        }
    }
}

type Spheres<T> = Tree<T, Sphere<T>>;

/// The ends of some edges, and a tree that has each as a sphere with its tolerance for a radius.
///
/// That is a quarter of the vertex's shortest edge, so that no real opening is pinched shut, and at
/// most a hundredth of the mesh. Exporters move vertices by up to a ten-thousandth of the mesh, so
/// a sliver gets that much if its longest edge allows. No tolerance is below rounding.
fn tolerances<T: Float>(
    geometry: &Geometry<'_, T>,
    edges: &[[u32; 2]],
) -> Option<(Vec<u32>, Spheres<T>)> {
    let length = |&[from, to]: &[u32; 2]| geometry.point(from).distance(geometry.point(to));
    let mut ends: Vec<_> =
        edges.iter().flat_map(|edge| edge.map(|end| (end, length(edge)))).collect();
    ends.sort_unstable_by(ascending);
    let sphere = |own: &[(u32, T)]| {
        let ((end, shortest), (_, longest)) = (own[0], own[own.len() - 1]);
        let usual = smaller(shortest / int(4), geometry.size / int(100));
        let for_sliver = smaller(longest / int(4), geometry.size / convert(10_000_u16));
        let tolerance = larger(larger(usual, for_sliver), geometry.rounding * int(4));
        (end, Sphere::new(geometry.point(end), tolerance))
    };
    let (ends, spheres) = ends.chunk_by(|a, b| a.0 == b.0).map(sphere).unzip();
    Some((ends, Tree::new(spheres).ok()?))
}
