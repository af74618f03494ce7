//! Dropping repeated faces, and joining the rest into patches that are each wound one way.
//!
//! A *patch* is a set of faces that are connected across manifold edges, which are those with
//! exactly two faces.

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::weld::Seams;
use super::{Geometry, SignedSets, sign_of};
use crate::Vec3;
use crate::math::scalar::convert;

/// A half-edge: one face's use of an edge.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct HalfEdge {
    /// The edge's vertices, the lower first.
    pub ends: [u32; 2],
    pub face: u32,
    /// 1 if the face runs along the edge from its first end, and -1 if from its second.
    pub sign: i8,
}

/// How the faces are connected.
#[derive(Clone)]
pub(super) struct Topology {
    /// Each face's vertices.
    corners: Vec<[u32; 3]>,
    /// For each face, how many more of its copies are wound as it is than against it, itself
    /// included. This is `None` for a face that is dropped, because it is collapsed or repeats an
    /// earlier one.
    net_counts: Vec<Option<i32>>,
    /// Those of the faces that are kept, in order.
    half_edges: Vec<HalfEdge>,
    /// Whether each vertex is an end of an edge with more than two faces.
    is_branching: Vec<bool>,
}

impl Topology {
    pub(super) fn new<T: Float>(
        geometry: &Geometry<'_, T>,
        corners: Vec<[u32; 3]>,
        seams: &Seams,
    ) -> Self {
        let mut keys: Vec<_> = (0..)
            .zip(&corners)
            .map(|(face, &[a, b, c])| {
                let (low, high) = (a.min(b).min(c), a.max(b).max(c));
                let swaps = u8::from(a > b) + u8::from(a > c) + u8::from(b > c);
                ([low, a ^ b ^ c ^ low ^ high, high], face, if swaps % 2 == 0 { 1 } else { -1 })
            })
            .collect();
        sort_by_vertex(&mut keys, geometry.vertices.len(), |key: &([u32; 3], u32, i32)| key.0[0]);

        let (mut net_counts, mut half_edges) =
            (vec![None; corners.len()], Vec::with_capacity(3 * corners.len()));
        for copies in keys.chunk_by(|a, b| a.0 == b.0) {
            let ([low, middle, high], face, winding) = copies[0];
            if low == middle || middle == high {
                continue;
            }
            net_counts[face as usize] =
                Some(winding * copies.iter().map(|copy| copy.2).sum::<i32>());
            let [a, b, c] = corners[face as usize];
            for (mut from, end) in [(a, b), (b, c), (c, a)] {
                for to in seams.path(from, end).skip(1) {
                    half_edges.push(HalfEdge {
                        ends: [from.min(to), from.max(to)],
                        face,
                        sign: if from < to { 1 } else { -1 },
                    });
                    from = to;
                }
            }
        }
        sort_by_vertex(&mut half_edges, geometry.vertices.len(), |half| half.ends[0]);
        let mut topology = Self {
            corners,
            net_counts,
            half_edges,
            is_branching: vec![false; geometry.vertices.len()],
        };
        topology.find_branches();
        topology
    }

    fn find_branches(&mut self) {
        self.is_branching.fill(false);
        for three in self.half_edges.windows(3).filter(|three| three[0].ends == three[2].ends) {
            three[0].ends.iter().for_each(|&end| self.is_branching[end as usize] = true);
        }
    }

    /// Each edge, as the list of its faces' sides.
    pub(super) fn edges(&self) -> impl Iterator<Item = &[HalfEdge]> {
        self.half_edges.chunk_by(|a, b| a.ends == b.ends)
    }

    /// Whether an edge joins just two faces of one surface.
    ///
    /// Where two parts touch, damage can leave an edge with one face from each. That is suspected
    /// if only one of the faces is two-sided, or if they are wound against each other beside an
    /// edge that has more faces.
    fn is_manifold(&self, edge: &[HalfEdge]) -> bool {
        let [a, b] = edge else { return false };
        let is_two_sided = |half: &HalfEdge| self.net_counts[half.face as usize] == Some(0);
        is_two_sided(a) == is_two_sided(b)
            && (a.sign != b.sign || !a.ends.iter().any(|&end| self.is_branching[end as usize]))
    }

    /// Each face's patch, and its sign against the first face of that. Also the number of patches.
    fn flood(&self) -> (Vec<(u32, i8)>, usize) {
        let mut sets = SignedSets::new(self.corners.len());
        // Faces that are wound alike run along their shared edge in opposite directions. Those are
        // joined first, so that the winding that was given stands if the edges contradict each
        // other.
        for sign in [1, -1] {
            for edge in self.edges() {
                if let [a, b] = edge
                    && a.sign * b.sign == -sign
                    && self.is_manifold(edge)
                {
                    sets.join(a.face, b.face, sign);
                }
            }
        }
        sets.numbered()
    }

    /// Drops each patch that has the same vertices as an earlier one. The two sides of a polygon
    /// are often cut into different triangles, and are then repeats only as patches.
    fn drop_repeated_patches<T: Float>(&mut self, geometry: &Geometry<'_, T>) {
        let (patch_of, count) = self.flood();
        let mut patches: Vec<_> = (0..count).map(|_| (Vec::new(), Vec::new())).collect();
        for (face, &(patch, _)) in patch_of.iter().enumerate() {
            if self.net_counts[face].is_some() {
                patches[patch as usize].0.extend(self.corners[face]);
                patches[patch as usize].1.push(face);
            }
        }
        for (vertices, _) in &mut patches {
            vertices.sort_unstable();
            vertices.dedup();
        }
        patches.sort_unstable();
        let vector_area = |face: usize| geometry.vector_area(geometry.faces[face]);
        for copies in patches.chunk_by(|a, b| a.0 == b.0).filter(|copies| copies.len() > 1) {
            let counted = |&face: &usize| {
                vector_area(face) * convert::<T>(self.net_counts[face].unwrap_or(0))
            };
            let total: Vec3<T> = copies
                .iter()
                .flat_map(|(_, faces)| faces)
                .map(counted)
                .fold(Vec3::zero(), |a, b| a + b);
            let aligned = |&face: &usize| vector_area(face) * convert::<T>(patch_of[face].1);
            let own: Vec3<T> = copies[0].1.iter().map(aligned).fold(Vec3::zero(), |a, b| a + b);
            let net_count = (total.dot(own) / own.length_squared()).round().to_i32().unwrap_or(0);
            for (k, (_, faces)) in copies.iter().enumerate() {
                for &face in faces {
                    self.net_counts[face] =
                        (k == 0).then(|| net_count.saturating_mul(patch_of[face].1.into()));
                }
            }
        }
        self.half_edges.retain(|half| self.net_counts[half.face as usize].is_some());
        self.find_branches();
    }
}

/// Sorts items whose order starts with a vertex's index. A counting sort by that leaves only short
/// lists to compare.
fn sort_by_vertex<I: Copy + Default + Ord>(
    items: &mut Vec<I>,
    vertices: usize,
    vertex_of: impl Fn(&I) -> u32,
) {
    let mut starts = vec![0_usize; vertices + 1];
    items.iter().for_each(|item| starts[vertex_of(item) as usize + 1] += 1);
    (0..vertices).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
    let mut sorted = vec![I::default(); items.len()];
    for item in &*items {
        let place = &mut starts[vertex_of(item) as usize];
        sorted[*place] = *item;
        *place += 1;
    }
    sorted.chunk_by_mut(|a, b| vertex_of(a) == vertex_of(b)).for_each(<[I]>::sort_unstable);
    *items = sorted;
}

pub(super) struct Patches<T> {
    /// Each face's patch, and 1 or -1 to wind it as most of that patch's area was given. The sign
    /// is 0 for a dropped face.
    pub of_face: Vec<(u32, i8)>,
    pub areas: Vec<T>,
    /// Whether most of each patch was given just once. A wall between two parts is given twice.
    pub is_single: Vec<bool>,
}

impl<T: Float> Patches<T> {
    pub(super) fn new(geometry: &Geometry<'_, T>, topology: &mut Topology) -> Self {
        if topology.is_branching.contains(&true) {
            topology.drop_repeated_patches(geometry);
        }
        let (mut of_face, count) = topology.flood();
        let [mut areas, mut majorities, mut net_areas] = [(); 3].map(|()| vec![T::zero(); count]);
        for ((&(patch, sign), net_count), &area) in
            of_face.iter().zip(&topology.net_counts).zip(&geometry.areas)
        {
            if let Some(net_count) = *net_count {
                let (patch, signed) = (patch as usize, area * convert(sign));
                areas[patch] = areas[patch] + area;
                majorities[patch] =
                    majorities[patch] + if net_count < 0 { -signed } else { signed };
                net_areas[patch] = net_areas[patch] + signed * convert(net_count);
            }
        }
        for ((patch, sign), net_count) in of_face.iter_mut().zip(&topology.net_counts) {
            *sign *= if net_count.is_some() { sign_of(majorities[*patch as usize]) } else { 0 };
        }
        let is_single = |(&net, &area): (&T, &T)| (net.abs() / area).round() == T::one();
        Self { of_face, is_single: net_areas.iter().zip(&areas).map(is_single).collect(), areas }
    }

    /// Makes each face of the chosen patches a patch of its own.
    pub(super) fn dissolve(
        &mut self,
        geometry: &Geometry<'_, T>,
        topology: &Topology,
        is_chosen: impl Fn(usize) -> bool,
    ) {
        for ((patch, sign), (&area, net_count)) in
            self.of_face.iter_mut().zip(geometry.areas.iter().zip(&topology.net_counts))
        {
            if let Some(net_count) = *net_count
                && is_chosen(*patch as usize)
            {
                self.areas[*patch as usize] = T::zero();
                (*patch, *sign) = (self.areas.len() as u32, if net_count < 0 { -1 } else { 1 });
                self.areas.push(area);
                self.is_single.push(net_count.abs() == 1);
            }
        }
    }
}
