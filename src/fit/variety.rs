//! Whether a stream of samples is varied enough to show a sphere, in constant memory.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{int, smaller};

/// A sensor that never moves flickers between the corners of a box, which lie on a sphere. So this many
/// distinct samples show nothing, and one more is needed.
const TOO_FEW: usize = 8;

/// The first few distinct samples, and the resolution that they were measured at.
#[derive(Clone, Debug)]
pub(super) struct Variety<T> {
    kept: [Vec3<T>; TOO_FEW],
    /// The number of distinct samples, which stops at one more than are kept.
    distinct: u8,
    /// The least difference of a coordinate from the first sample's, of those that are not zero. It is zero
    /// until there is one. For a sensor that barely moves, it is one count.
    finest_step: T,
}

impl<T: Float> Variety<T> {
    pub(super) const fn with_zero(zero: T) -> Self {
        Self { kept: [Vec3::new(zero, zero, zero); TOO_FEW], distinct: 0, finest_step: zero }
    }

    /// Adds a sample, which is at `offset` from the first.
    #[inline]
    pub(super) fn push(&mut self, point: Vec3<T>, offset: Vec3<T>) {
        if !self.has_many() {
            self.note_point(point);
        }
        self.note_step(offset.x.abs());
        self.note_step(offset.y.abs());
        self.note_step(offset.z.abs());
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for &point in other.kept.iter().take(other.distinct.into()) {
            if !self.has_many() {
                self.note_point(point);
            }
        }
        self.distinct = self.distinct.max(other.distinct);
        self.note_step(other.finest_step);
    }

    /// Whether enough samples are distinct, and a sphere of this radius is more than their flicker.
    pub(super) fn is_enough_for(&self, radius: T) -> bool {
        // The sphere of a flicker has a radius of 0.87 counts, and a little more with rare wider ones.
        self.has_many() && self.finest_step < radius * int(19) / int(20)
    }

    #[inline]
    fn has_many(&self) -> bool {
        usize::from(self.distinct) > TOO_FEW
    }

    #[inline(never)]
    fn note_point(&mut self, point: Vec3<T>) {
        let count = usize::from(self.distinct);
        if !self.kept.iter().take(count).any(|&kept| kept == point) {
            if let Some(place) = self.kept.get_mut(count) {
                *place = point;
            }
            self.distinct += 1;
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
