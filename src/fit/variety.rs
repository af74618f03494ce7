//! How varied a stream of samples is, in constant memory.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{is_f32, smaller};

/// This many marks take about 18 distinct samples.
const ENOUGH_MARKS: u32 = 17;

/// An estimate of how many samples are distinct, and of the resolution that they were measured at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variety<T> {
    /// Each sample marks one of these 128 bits, by its hash. Equal samples mark the same one.
    marks: [u32; 4],
    /// The least distance of a sample from the first, along an axis, that is not zero. It is zero
    /// until there is one. For a sensor that barely moves, it is one count.
    pub finest_step: T,
}

impl<T: Float> Variety<T> {
    pub(super) const fn with_zero(zero: T) -> Self {
        Self { marks: [0; 4], finest_step: zero }
    }

    /// Adds a sample, whose largest difference of a coordinate from the first sample's is `step`.
    #[inline(always)]
    pub(super) fn push(&mut self, Vec3 { x, y, z }: Vec3<T>, step: T) {
        // Fibonacci hashing, whose top bits depend on all the others.
        let mix = |hash: u32, x: T| (hash.rotate_left(13) ^ bits(x)).wrapping_mul(0x9e37_79b9);
        let mark = mix(mix(mix(0, x), y), z) >> 25;
        self.marks[mark as usize / 32] |= 1 << (mark % 32);
        self.note_step(step);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.marks.iter_mut().zip(other.marks).for_each(|(marks, more)| *marks |= more);
        self.note_step(other.finest_step);
    }

    pub(super) fn has_many_values(&self) -> bool {
        self.marks.iter().map(|marks| marks.count_ones()).sum::<u32>() >= ENOUGH_MARKS
    }

    #[inline(always)]
    fn note_step(&mut self, step: T) {
        if self.finest_step == T::zero() {
            self.finest_step = step;
        } else if step > T::zero() {
            self.finest_step = smaller(self.finest_step, step);
        }
    }
}

/// A number's bits, folded to 32.
#[inline(always)]
fn bits<T: Float>(x: T) -> u32 {
    if is_f32::<T>() {
        x.to_f32().map_or(0, f32::to_bits)
    } else {
        x.to_f64().map_or(0, |x| (x.to_bits() >> 32) as u32 ^ x.to_bits() as u32)
    }
}
