//! The area and the volume of a union of spheres.
//!
//! A point's *power* for a sphere is its squared distance from the centre, less the squared radius.
//! Two spheres have equal power on their *radical plane*, which passes through the circle where
//! they meet. Give each point of the union to the sphere with the least power there. A sphere's
//! share is then its own ball, cut by its radical planes with the spheres that it touches. The
//! surface that is left of it is just what no other sphere covers. See Edelsbrunner, "The union of
//! balls and its dual shape" (1995).
//!
//! The planes bound a `polyhedron`, and `query::clipped_ball` measures the ball inside that. A
//! sphere with very many planes is first cut into `cells`.

mod cells;
mod polyhedron;

use alloc::vec::Vec;

use num_traits::Float;
use polyhedron::Polyhedron;

use crate::math::scalar::{ascending, eps, half, sqrt};
use crate::neighbors::{ImageOffset, Search};
use crate::util::simd::vectorised;
use crate::{Sphere, Vec3};

/// One sphere's part of a union, from
/// [`PairFinder::measure_union`](crate::broad_phase::PairFinder::measure_union).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Share<T> {
    /// The area of its surface that no other sphere covers.
    pub area: T,
    /// The volume of its ball that is on its own side of the radical plane with every other sphere.
    pub volume: T,
}

/// Two spheres that may touch, by their slots in the grid. The second is moved by a lattice vector.
#[derive(Clone, Copy, Debug)]
struct Pair {
    slots: [u32; 2],
    /// The vector's position in [`Union::vectors`].
    vector: usize,
}

/// A neighbour of a sphere, with the position of the lattice vector that moves it.
#[derive(Clone, Copy, Debug)]
struct Partner {
    slot: u32,
    vector: usize,
}

/// The lattice vectors that are in use. Each is followed by its opposite, and the first two are
/// zero.
#[derive(Clone, Debug)]
struct Vectors<T>(Vec<Vec3<T>>);

impl<T: Float> Vectors<T> {
    fn reset(&mut self) {
        self.0.clear();
        self.0.extend([Vec3::zero(); 2]);
    }

    /// Where `vector` is in the list. Pairs come in runs with one vector, so it is added unless it
    /// is the latest.
    #[inline(always)]
    fn position_of(&mut self, vector: Vec3<T>) -> usize {
        if vector == Vec3::zero() {
            return 0;
        }
        if self.0[self.0.len() - 2] != vector {
            self.0.extend([vector, -vector]);
        }
        self.0.len() - 2
    }
}

/// The buffers for measuring a union. Spheres go by their slots in the grid, which keeps neighbours
/// together.
#[derive(Clone, Debug)]
pub(crate) struct Union<T> {
    /// The spheres as they are wrapped, with their true radii.
    spheres: Vec<Sphere<T>>,
    /// Whether each is wholly inside another, or equal to an earlier one.
    is_hidden: Vec<bool>,
    pairs: Vec<Pair>,
    vectors: Vectors<T>,
    /// Each sphere's neighbours, one sphere after another.
    partners: Vec<Partner>,
    /// Where each sphere's neighbours end in that list.
    ends: Vec<usize>,
    /// One sphere's radical planes, as normals and heights.
    planes: Vec<(Vec3<T>, T)>,
    polyhedron: Polyhedron<T>,
    shares: Vec<Share<T>>,
}

impl<T: Float> Union<T> {
    pub(crate) const fn new() -> Self {
        Self {
            spheres: Vec::new(),
            is_hidden: Vec::new(),
            pairs: Vec::new(),
            vectors: Vectors(Vec::new()),
            partners: Vec::new(),
            ends: Vec::new(),
            planes: Vec::new(),
            polyhedron: Polyhedron::new(),
            shares: Vec::new(),
        }
    }

    /// The share of each of `spheres`, which are those of the search.
    pub(crate) fn measure(&mut self, search: &Search<'_, T>, spheres: &[Sphere<T>]) -> &[Share<T>] {
        let indices = search.grid.indices();
        let at = |(slot, &index): (usize, &u32)| {
            Sphere::new(search.grid.sphere(slot).center, spheres[index as usize].radius)
        };
        self.spheres.clear();
        self.spheres.extend(indices.iter().enumerate().map(at));
        self.find_pairs(search);
        self.list_partners();

        self.shares.clear();
        self.shares.resize(spheres.len(), Share { area: T::zero(), volume: T::zero() });
        vectorised(
            #[inline(always)]
            || {
                for (slot, &index) in indices.iter().enumerate() {
                    if !self.is_hidden[slot] && self.spheres[slot].radius > T::zero() {
                        self.shares[index as usize] = self.share_of(slot);
                    }
                }
            },
        );
        &self.shares
    }

    /// Lists the pairs that cut each other, and marks the spheres that are hidden.
    fn find_pairs(&mut self, search: &Search<'_, T>) {
        self.is_hidden.clear();
        self.is_hidden.resize(self.spheres.len(), false);
        self.pairs.clear();
        self.vectors.reset();
        let indices = search.grid.indices();
        search.for_each_candidate(
            0..indices.len(),
            #[inline(always)]
            |&ImageOffset { slot, vector, .. }, other| {
                let (a, b) = (self.spheres[slot], self.spheres[other]);
                let distance = (b.center - a.center + vector).length();
                let overlaps = distance < a.radius + b.radius;
                let is_nested = distance <= (a.radius - b.radius).abs()
                    || overlaps && distance <= coincidence_distance(vector);
                if is_nested && slot != other {
                    let is_first = a.radius > b.radius
                        || a.radius == b.radius && indices[slot] < indices[other];
                    self.is_hidden[if is_first { other } else { slot }] = true;
                } else if overlaps {
                    let vector = self.vectors.position_of(vector);
                    self.pairs.push(Pair { slots: [slot as u32, other as u32], vector });
                }
            },
        );
    }

    /// Sorts both ends of the pairs by sphere. A hidden sphere takes nothing from any other, so it
    /// is left out.
    fn list_partners(&mut self) {
        self.pairs.retain(|pair| !pair.slots.iter().any(|&slot| self.is_hidden[slot as usize]));
        self.ends.clear();
        self.ends.resize(self.spheres.len(), 0);
        for slot in self.pairs.iter().flat_map(|pair| pair.slots) {
            self.ends[slot as usize] += 1;
        }
        // Each entry becomes the start of its sphere's partners, and moves up to their end as they
        // are written.
        let mut total = 0;
        for end in &mut self.ends {
            total += core::mem::replace(end, total);
        }
        self.partners.resize(total, Partner { slot: 0, vector: 0 });
        for &Pair { slots: [first, second], vector } in &self.pairs {
            for (slot, partner) in [
                (first, Partner { slot: second, vector }),
                (second, Partner { slot: first, vector: vector + 1 }),
            ] {
                self.partners[self.ends[slot as usize]] = partner;
                self.ends[slot as usize] += 1;
            }
        }
    }

    #[inline(always)]
    fn share_of(&mut self, slot: usize) -> Share<T> {
        let sphere = self.spheres[slot];
        let partners = &self.partners
            [slot.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[slot]];
        if partners.is_empty() {
            return Share { area: sphere.surface_area(), volume: sphere.volume() };
        }
        self.planes.clear();
        self.planes.extend(partners.iter().map(|partner| {
            let other = self.spheres[partner.slot as usize];
            radical_plane(
                sphere.radius,
                other.center - sphere.center + self.vectors.0[partner.vector],
                other.radius,
            )
        }));
        // Near planes cut off most, and the far ones then miss altogether.
        if self.planes.len() > 8 {
            self.planes.sort_unstable_by(|a, b| ascending(&a.1, &b.1));
        }
        let (area, volume) = if self.planes.len() > cells::MANY_PLANES {
            cells::measure(&mut self.polyhedron, &self.planes)
        } else {
            self.polyhedron.measure(self.planes.iter().copied())
        };
        let radius = sphere.radius;
        Share { area: area * radius * radius, volume: volume * radius * radius * radius }
    }
}

/// How near two centres must be, once one is moved by a lattice vector, to have no true direction
/// between them.
///
/// Three such spheres could be split by planes that contradict each other, so they count as equal.
/// The step between the centres and its sum with the vector are each off by u of the vector, and
/// the vector itself by 3u of its terms. With no vector, only a square that underflows loses the
/// direction.
#[inline]
fn coincidence_distance<T: Float>(vector: Vec3<T>) -> T {
    vector.sum_abs() * eps(4) + sqrt(T::min_positive_value())
}

/// The radical plane of a sphere and another that is `step` away, as its normal and its height in
/// radii.
#[inline(always)]
fn radical_plane<T: Float>(radius: T, step: Vec3<T>, other_radius: T) -> (Vec3<T>, T) {
    let distance = step.length();
    debug_assert!(distance > T::zero(), "spheres with one centre hide each other");
    // The numerator is `distance² + radius² - other_radius²`. The two squares that can cancel are
    // factored.
    let (small, large) = if distance < radius { (distance, radius) } else { (radius, distance) };
    let numerator = small * small + (large - other_radius) * (large + other_radius);
    let per_distance = distance.recip();
    (step * per_distance, numerator * per_distance * half() / radius)
}
