//! The search on a long input, which reads most of it only once.
//!
//! The input is cut into a few *sections*, which are read in turn. The basis pivots on the farthest
//! item of each, so the centre is near the answer by the time that all have been read once.
//!
//! A section is cut into *segments* of consecutive items. A segment's *reach* is an upper bound on
//! the distance from the centre to the far side of any item in it. When the centre moves, the reach
//! grows by as much, by the triangle inequality. A segment whose reach is well within the radius is
//! skipped.
//!
//! Skipping changes neither the pivots nor the radius. So firmware does not skip, which saves flash
//! and stack, and still gives the same bits.

use num_traits::Float;

use super::basis::Basis;
use crate::bound::farthest::{BestBlock, Far, farthest, is_in_range};
use crate::bound::input::Input;
use crate::bound::item::Item;
use crate::math::limits::with_predicate_error;
use crate::math::rounding::{distance_up, padded};
use crate::math::scalar::larger;
use crate::util::index::At;
use crate::util::simd::{mask, ones};
use crate::{Sphere, Vec3};

/// With more sections the pivots cost too much, and with fewer the reading does.
const SECTIONS: usize = 6;

/// The order in which the sections are read. The first few already span the input.
const ORDER: [u8; SECTIONS] = [0, 3, 5, 2, 4, 1];

/// The most segments in a section.
const SEGMENTS: usize = 16;

/// The lengths of sections and segments are multiples of this, which leaves vector code no loose
/// ends.
const UNIT: usize = 64;

/// Pivots until no item of `input` is outside, and returns a radius that contains them all.
///
/// `None` if the input is refused, or the search gives up.
#[inline(always)]
pub(super) fn converge<T: Float, P: Input, I: Item<T>>(
    basis: &mut Basis<T, impl Fn(usize) -> I>,
    input: P,
    read: impl Copy + Fn(P::Element) -> I,
) -> Option<T> {
    let mut memories = [Memory { center: Vec3::zero(), scores: [T::zero(); SEGMENTS] }; SECTIONS];
    // How many sections in a row have had no violator, and the highest score in those.
    let (mut clean, mut top) = (0, T::zero());
    let mut turn = 0;
    while clean < SECTIONS {
        let is_first_reading = turn < SECTIONS;
        if is_first_reading {
            basis.forget_pivots();
        } else if basis.has_given_up() {
            return None;
        }
        let n = usize::from(ORDER[turn % SECTIONS]);
        let (start, section) = section(input, n)?;
        let far = if cfg!(not(target_os = "none")) {
            let memory = memories.at_mut(n);
            let to_read =
                if is_first_reading { u32::MAX } else { memory.raise_to::<I>(&basis.sphere) };
            memory.center = basis.sphere.center;
            memory.pass(section, to_read, read, basis.surface_score)
        } else {
            farthest(section, read, basis.sphere.center, basis.surface_score)
        }?;
        turn += 1;
        clean += 1;
        top = larger(top, far.score);
        if let Some(index) = far.violator {
            basis.pivot(start + index);
            clean = 0;
            top = T::zero();
        }
    }
    // The radius of the basis contains whatever was skipped.
    Some(larger(I::radius_for(top), basis.sphere.radius))
}

/// Where section `n` starts, and its items. The last may overlap the one before, to make up its
/// length.
#[inline(always)]
fn section<P: Input>(input: P, n: usize) -> Option<(usize, P)> {
    let boundary = |n: usize| input.len().div_ceil(UNIT) * n / SECTIONS * UNIT;
    let length = boundary(n + 1) - boundary(n);
    let start = boundary(n).min(input.len() - length);
    Some((start, input.part(start, length)?))
}

/// What is known of a section from its last visit.
#[derive(Clone, Copy)]
struct Memory<T> {
    center: Vec3<T>,
    /// For each segment, a bound on the scores from that centre.
    scores: [T; SEGMENTS],
}

impl<T: Float> Memory<T> {
    /// Raises the bounds so that they hold from the centre of `sphere`, and returns a bit for each
    /// segment that is not well inside it.
    #[inline(always)]
    fn raise_to<I: Item<T>>(&mut self, sphere: &Sphere<T>) -> u32 {
        let moved = distance_up(self.center, sphere.center);
        let mut reaches = self.scores;
        for (reach, score) in reaches.iter_mut().zip(&mut self.scores) {
            // The padding covers the rounding of this sum, and of a score from the new centre. It
            // is a proof margin: `radius_for` and `distance_up` round up by more than any known
            // input needs.
            *reach = with_predicate_error(I::radius_for(*score) + moved);
            *score = I::score_at(*reach);
        }
        // The radius for a score is under 5 eps more than its reach, so a skipped one could not
        // raise the result.
        mask(SEGMENTS, |k| padded(*reaches.at(k), 5) > sphere.radius)
    }

    /// A pass from the centre over the segments that have a bit in `to_read`.
    #[inline(always)]
    fn pass<P: Input, I: Item<T>>(
        &mut self,
        section: P,
        to_read: u32,
        read: impl Copy + Fn(P::Element) -> I,
        limit: T,
    ) -> Option<Far<T>> {
        let (center, length) = (self.center, section.len().div_ceil(SEGMENTS * UNIT) * UNIT);
        let score = move |element| read(element).score(center);
        let mut best = BestBlock::new(section);
        for k in ones(to_read) {
            let start = k * length;
            if start >= section.len() {
                break;
            }
            let segment = section.part(start, length.min(section.len() - start))?;
            *self.scores.at_mut(k) = best.read(start, segment, score);
        }
        let far = best.far(score, limit);
        is_in_range::<T, I>(far.score).then_some(far)
    }
}

#[cfg(test)]
mod tests {
    use core::array::from_fn;
    use core::cell::Cell;

    use super::{Basis, Item, Memory, ORDER, SECTIONS, SEGMENTS, UNIT, converge, section};
    use crate::{Sphere, Vec3};

    /// The speed on meshes rests on this. The points run along a rod, in order, as a mesh's do.
    /// Without skipping, they take more than three passes.
    #[test]
    fn most_segments_are_read_once() {
        let (mut rng, reads) = (fastrand::Rng::with_seed(1), Cell::new(0));
        let points: [Vec3<f32>; 8192] =
            from_fn(|i| Vec3::new(i as f32 / 1000.0, rng.f32(), rng.f32()));
        let read = |index: usize| {
            reads.set(reads.get() + 1);
            points[index]
        };
        assert!(Sphere::<f32>::minimum_enclosing_by(points.len(), read).is_ok());
        let passes = f64::from(reads.get()) / points.len() as f64;
        assert!((1.0..1.5).contains(&passes), "{passes} passes");
    }

    #[test]
    fn the_sections_have_every_item() {
        let items = [(); 2000];
        for len in SECTIONS * UNIT..items.len() {
            let end = (0..SECTIONS).fold(0, |end, n| {
                let (start, section) = section(&items[..len], n).unwrap();
                assert!(start <= end && !section.is_empty() && section.len() % UNIT == 0);
                start + section.len()
            });
            assert_eq!(end, len);
        }
        assert!((0..SECTIONS as u8).all(|n| ORDER.contains(&n)));
    }

    #[test]
    fn moves_too_small_to_round_still_raise_a_bound() {
        let mut memory = Memory { center: Vec3::ZERO, scores: [1.0_f32; SEGMENTS] };
        let moved = Sphere::new(Vec3::X * f32::EPSILON / 8.0, 2.0);
        (0..80).for_each(|_| assert_eq!(memory.raise_to::<Vec3<f32>>(&moved), 0));
        assert!(memory.scores.iter().all(|&score| score.sqrt() >= 1.0 + 10.0 * f32::EPSILON));
    }

    /// Firmware reads every segment, so one that could raise the radius must be read here too.
    #[test]
    fn a_skipped_segment_could_not_raise_the_radius() {
        let is_skipped = |&steps: &u8| {
            let mut memory = Memory { center: Vec3::ZERO, scores: [1.0_f32; SEGMENTS] };
            let sphere = Sphere::new(Vec3::ZERO, 1.0 + f32::from(steps) * f32::EPSILON);
            let is_skipped = memory.raise_to::<Vec3<f32>>(&sphere) == 0;
            assert!(!is_skipped || Vec3::radius_for(memory.scores[0]) <= sphere.radius);
            is_skipped
        };
        assert!((1..40).contains(&(0..40).filter(is_skipped).count()));
    }

    /// Each section is a larger cloud than the one read before it, so each brings a pivot.
    #[test]
    fn pivots_on_earlier_sections_do_not_fix_the_reference() {
        let mut rng = fastrand::Rng::with_seed(1);
        let points: [Vec3<f32>; SECTIONS * UNIT] = from_fn(|i| {
            let turn = ORDER.iter().position(|&n| usize::from(n) == i / UNIT);
            Vec3::from(from_fn(|_| rng.f32() - 0.5)) * (turn.unwrap() + 1) as f32
        });
        let mut basis = Basis::new(|index| points[index], 0);
        (0..12).for_each(|index| basis.pivot(index));
        assert!(converge(&mut basis, &points[..], |point| point).is_some());
        assert!(!basis.has_fixed_reference());
    }
}
