//! Giving each patch a weight, and joining patches into shells.
//!
//! A *junction* is an edge whose faces are not just two of one surface, and a *shell* is a set of
//! patches that meet at junctions.
//!
//! A patch that is not closed by itself is turned to its exposed side, or dropped if both sides
//! are. One that is hidden gets the weight that best closes its junctions.

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::exposure::{Exposure, exposures};
use super::patches::{HalfEdge, Patches, Topology};
use super::{Geometry, SignedSets, sign_of};
use crate::math::scalar::{ascending, convert};

/// The most passes over the hidden patches. Nearly all settle in the first.
const MAX_PASSES: usize = 8;

pub(super) struct Shells<T> {
    /// Each face's shell and weight.
    pub of_face: Vec<(u32, i8)>,
    pub shells: Vec<Shell<T>>,
    /// The area of the patches that were dropped because both of their sides are exposed.
    pub sheet_area: T,
}

#[derive(Clone, Copy)]
pub(super) struct Shell<T> {
    pub area: T,
    /// 1 if the weights wind most of that area as it was given, and -1 if they turn it over.
    pub as_given: i8,
    /// Whether rays have shown which side is the outside.
    pub is_exposed: bool,
}

/// How many more times a patch runs along a junction one way than the other. It is never 0.
struct Term {
    junction: usize,
    patch: usize,
    count: i32,
}

/// The edges at which patches end.
struct Borders<T> {
    is_open: Vec<bool>,
    /// These are in order of junction.
    terms: Vec<Term>,
    /// Each junction's length, and its number of faces.
    junctions: Vec<(T, usize)>,
}

impl<T: Float> Borders<T> {
    fn new(geometry: &Geometry<'_, T>, topology: &Topology, patches: &Patches<T>) -> Self {
        let mut borders = Self {
            is_open: vec![false; patches.areas.len()],
            terms: Vec::new(),
            junctions: Vec::new(),
        };
        let side = |half: &HalfEdge| {
            let (patch, sign) = patches.of_face[half.face as usize];
            (patch as usize, i32::from(sign * half.sign))
        };
        for edge in topology.edges() {
            if let [a, b] = edge
                && side(a) == (side(b).0, -side(b).1)
            {
                continue;
            }
            let mut sides: Vec<_> = edge.iter().map(side).collect();
            sides.sort_unstable();
            for same in sides.chunk_by(|a, b| a.0 == b.0) {
                let (patch, count) = (same[0].0, same.iter().map(|side| side.1).sum());
                borders.is_open[patch] |= count != 0;
                if count != 0 && edge.len() > 1 {
                    borders.terms.push(Term { junction: borders.junctions.len(), patch, count });
                }
            }
            borders
                .junctions
                .push((geometry.step(edge[0].ends[0], edge[0].ends[1]).length(), edge.len()));
        }
        borders
    }

    /// Gives each hidden patch the weight that leaves the least length of its junctions open.
    ///
    /// The smallest goes first, so that a wall between two parts is dropped, and not one of the
    /// parts.
    fn close_junctions(&self, patches: &Patches<T>, exposures: &[Exposure], weights: &mut [i8]) {
        let mut hidden: Vec<_> =
            self.terms.iter().filter(|term| exposures[term.patch] == Exposure::Hidden).collect();
        let key = |term: &Term| (patches.areas[term.patch], term.patch, term.junction);
        hidden.sort_unstable_by(|a, b| ascending(&key(a), &key(b)));
        let length = |own: &[&Term], factor: &dyn Fn(&Term) -> i32| {
            own.iter().fold(T::zero(), |sum, term| {
                sum + self.junctions[term.junction].0 * convert(factor(term))
            })
        };
        // A junction that is short for its patch is only a blemish on it, and decides nothing.
        let is_long = |own: &[&Term], length: T| length * length > patches.areas[own[0].patch];
        let mut hidden: Vec<_> = hidden.chunk_by(|a, b| a.patch == b.patch).collect();
        hidden.retain(|own| is_long(own, length(own, &|_| 1)));
        // A wall between parts that touch starts with no weight, which is right if they are sound.
        for own in &hidden {
            if is_long(own, length(own, &|term| i32::from(self.junctions[term.junction].1 > 2))) {
                weights[own[0].patch] = patches.is_single[own[0].patch].into();
            }
        }

        let mut open_counts = vec![0; self.junctions.len()];
        self.terms.iter().for_each(|term| {
            open_counts[term.junction] += term.count * i32::from(weights[term.patch])
        });
        for _ in 0..MAX_PASSES {
            let mut has_changed = false;
            for own in &hidden {
                let weight = &mut weights[own[0].patch];
                let open_length = |new: i8| {
                    length(own, &|term| {
                        (open_counts[term.junction] + term.count * i32::from(new - *weight)).abs()
                    })
                };
                let choices = [*weight, 0, 1, -1, 2, -2].map(|new| (new, open_length(new)));
                let (best, _) =
                    choices.into_iter().fold(choices[0], |a, b| if b.1 < a.1 { b } else { a });
                own.iter().for_each(|term| {
                    open_counts[term.junction] += term.count * i32::from(best - *weight)
                });
                has_changed |= core::mem::replace(weight, best) != best;
            }
            if !has_changed {
                break;
            }
        }
    }
}

impl<T: Float> Shells<T> {
    pub(super) fn new(
        geometry: &Geometry<'_, T>,
        topology: &Topology,
        mut patches: Patches<T>,
    ) -> Self {
        let judged = |patches: &Patches<T>| {
            let borders = Borders::new(geometry, topology, patches);
            (exposures(geometry, patches, &borders.is_open), borders)
        };
        let (mut exposures, mut borders) = judged(&patches);
        if exposures.contains(&Exposure::Mixed) {
            patches.dissolve(geometry, topology, |patch| exposures[patch] == Exposure::Mixed);
            (exposures, borders) = judged(&patches);
        }
        let weight = |exposure: &Exposure| match exposure {
            Exposure::Front | Exposure::Mixed | Exposure::Hidden => 1,
            Exposure::Back => -1,
            Exposure::Both => 0,
        };
        let mut weights: Vec<i8> = exposures.iter().map(weight).collect();
        borders.close_junctions(&patches, &exposures, &mut weights);

        let (mut terms, count) = (borders.terms, weights.len());
        let mut sets = SignedSets::new(count);
        terms.retain(|term| weights[term.patch] != 0);
        for pair in terms.windows(2).filter(|pair| pair[0].junction == pair[1].junction) {
            sets.join(pair[0].patch as u32, pair[1].patch as u32, 1);
        }
        let (shell_of, count) = sets.numbered();
        let mut shells = vec![Shell { area: T::zero(), as_given: 1, is_exposed: false }; count];
        let (mut majorities, mut sheet_area) = (vec![T::zero(); count], T::zero());
        for (patch, &area) in patches.areas.iter().enumerate() {
            let shell = shell_of[patch].0 as usize;
            if exposures[patch] == Exposure::Both {
                sheet_area = sheet_area + area;
            } else if weights[patch] != 0 {
                majorities[shell] = majorities[shell] + area * convert(weights[patch].signum());
                shells[shell].area = shells[shell].area + area;
                shells[shell].as_given = sign_of(majorities[shell]);
                shells[shell].is_exposed |= exposures[patch] != Exposure::Hidden;
            }
        }
        let of_face = |&(patch, sign): &(u32, i8)| {
            (shell_of[patch as usize].0, sign * weights[patch as usize])
        };
        Self { of_face: patches.of_face.iter().map(of_face).collect(), shells, sheet_area }
    }
}
