//! How many different places a stream of samples has been to, in constant memory.
//!
//! A sphere passes through any four places, however often each is read. So it is places that show a
//! sphere, and not readings.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{int, smaller};
use crate::util::index::At;

/// The most places that are counted. Nine are as many as determine a quadric.
pub(super) const MANY: usize = 9;

/// Some samples that are far from each other, and the resolution that they were measured at.
#[derive(Clone, Debug)]
pub(super) struct Places<T> {
    kept: [Vec3<T>; MANY],
    len: u8,
    /// Once `kept` is full, one of its closest pair and the distance between those. The distance is
    /// zero until then.
    closest: (u8, T),
    /// The least difference of a coordinate from the first sample's, of those that are not zero. It
    /// is zero until there is one. For a sensor that barely moves, it is one quantisation step.
    finest_step: T,
}

impl<T: Float> Places<T> {
    pub(super) const fn with_zero(zero: T) -> Self {
        Self {
            kept: [Vec3::new(zero, zero, zero); MANY],
            len: 0,
            closest: (0, zero),
            finest_step: zero,
        }
    }

    /// Adds a sample, which is at `offset` from the first.
    #[inline]
    pub(super) fn push(&mut self, point: Vec3<T>, offset: Vec3<T>) {
        self.offer(point);
        self.note_step(offset.x.abs());
        self.note_step(offset.y.abs());
        self.note_step(offset.z.abs());
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.kept().iter().for_each(|&point| self.offer(point));
        self.note_step(other.finest_step);
    }

    /// The number of distinct samples, up to [`MANY`].
    pub(super) fn distinct(&self) -> usize {
        self.len.into()
    }

    /// The number of places that are more than `separation` apart, up to [`MANY`].
    #[inline(never)]
    pub(super) fn count(&self, separation: T) -> usize {
        let kept = self.kept();
        let is_new = |&(k, &point): &(usize, &Vec3<T>)| {
            kept.iter()
                .take(k)
                .all(|&other| ((point - other) / separation).length_squared() > T::one())
        };
        kept.iter().enumerate().filter(is_new).count()
    }

    /// Whether a sphere of this radius may be only the flicker of a still sensor's last digits.
    /// That visits the corners of a box, which lie on a sphere.
    #[inline(never)]
    pub(super) fn is_quantisation_noise(&self, radius: T) -> bool {
        // A cube's radius is 0.87 of a quantisation step. Rare wider readings add a little to it.
        if self.finest_step * int(19) >= radius * int(20) {
            return true;
        }
        self.distinct() < MANY && (self.is_on_box(radius) || self.is_on_fine_lattice(radius))
    }

    /// Whether all the places are corners of one box. A sensor's calibration may have turned that,
    /// or stretched it.
    fn is_on_box(&self, radius: T) -> bool {
        let is_corner = |&corner: &Vec3<T>| {
            let chords = || self.kept().iter().map(move |&point| (point - corner) / radius);
            let are_perpendicular = |a: Vec3<T>, b: Vec3<T>| {
                a.dot(b) * a.dot(b) * int(100) * int(100) < a.length_squared() * b.length_squared()
            };
            // Along an edge of the box, every corner is level with one of its ends.
            let is_edge = |edge: &Vec3<T>| {
                let is_at_end =
                    |share: T| smaller(share.abs(), (share - T::one()).abs()) * int(50) < T::one();
                chords().all(|chord| is_at_end(chord.dot(*edge) / edge.length_squared()))
            };
            let edges = || chords().filter(is_edge);
            edges().any(|a| {
                edges().any(|b| {
                    are_perpendicular(a, b)
                        && edges().any(|c| are_perpendicular(a, c) && are_perpendicular(b, c))
                })
            })
        };
        self.kept().iter().any(is_corner)
    }

    /// Whether the places are whole quantisation steps apart, on a sphere of under three of those.
    /// Such points often lie exactly on one.
    fn is_on_fine_lattice(&self, radius: T) -> bool {
        let (step, first) = (self.finest_step, *self.kept.at(0));
        let is_whole =
            |steps: T| (0..6).any(|n| (steps.abs() - int(n)).abs() * int(100) < T::one());
        (step * int(21) / int(20)..step * int(29) / int(10)).contains(&radius)
            && self
                .kept()
                .iter()
                .all(|&point| ((point - first) / step).to_array().into_iter().all(is_whole))
    }

    fn kept(&self) -> &[Vec3<T>] {
        self.kept.get(..self.len.into()).unwrap_or(&[])
    }

    /// Keeps a point if it is farther from all the others than the closest two are, in place of one
    /// of those. Distances are sums of coordinates here, which cannot overflow.
    #[inline(never)]
    fn offer(&mut self, point: Vec3<T>) {
        let (index, least) = self.closest;
        debug_assert!(self.distinct() == MANY || least == T::zero());
        if self.kept().iter().any(|&other| (point - other).sum_abs() <= least) {
            return;
        }
        let has_room = self.distinct() < MANY;
        *self.kept.at_mut(if has_room { self.len } else { index }.into()) = point;
        self.len += u8::from(has_room);
        if self.distinct() == MANY {
            self.closest.1 = T::infinity();
            for (k, &point) in self.kept.iter().enumerate() {
                for distance in self.kept.iter().take(k).map(|&other| (point - other).sum_abs()) {
                    if distance < self.closest.1 {
                        self.closest = (k as u8, distance);
                    }
                }
            }
        }
    }

    #[inline]
    fn note_step(&mut self, step: T) {
        if self.finest_step == T::zero() {
            self.finest_step = step;
        } else if step > T::zero() {
            self.finest_step = smaller(self.finest_step, step);
        }
    }
}
