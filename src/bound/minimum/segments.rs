//! The search on a long input, which reads most of it only once or twice.
//!
//! The input is cut into *segments* of consecutive items, which are read in turn. The basis pivots as
//! soon as a segment gives an outsider, so the centre is near the answer by the time that each has been
//! read once.
//!
//! A segment's *reach* is an upper bound on the distance from the centre to the far side of any item in
//! it. When the centre moves, the reach grows by as much, by the triangle inequality. A segment whose
//! reach is within the radius holds no outsider, and is skipped.

use num_traits::Float;

use super::basis::Basis;
use crate::bound::input::Input;
use crate::bound::item::Item;
use crate::math::limits::with_predicate_slack;
use crate::math::rounding::distance_up;
use crate::math::scalar::max;

/// The most segments that an input is cut into.
const SEGMENTS: usize = 16;

/// Segments are visited this far apart, wrapping round, so that the first few already span the
/// input. It has no factor in common with `SEGMENTS`, so each is visited in turn.
const STRIDE: usize = 7;

/// A segment's length is a multiple of this, so that its pass outweighs its upkeep.
pub(super) const MIN_LENGTH: usize = 256;

/// Pivots until no item of `input` is outside, and returns a radius that contains them all.
///
/// `None` if the input is refused, or the search gives up.
pub(super) fn settle<T: Float, P: Input, I: Item<T>>(
    basis: &mut Basis<T, impl Fn(usize) -> I>,
    input: P,
    read: impl Copy + Fn(P::Element) -> I,
) -> Option<T> {
    let length = input.len().div_ceil(SEGMENTS).next_multiple_of(MIN_LENGTH);
    // Until a segment is read, its reach is infinite.
    let mut reaches = [T::infinity(); SEGMENTS];
    let mut turns = (0..SEGMENTS).cycle().map(|turn| turn * STRIDE % SEGMENTS);
    'pivoted: while !basis.has_given_up() {
        let (center, mut radius) = (basis.sphere.center, T::zero());
        for n in turns.by_ref().take(SEGMENTS) {
            let Some(segment) = input.parts(length).nth(n) else { continue };
            if reaches[n] > basis.sphere.radius {
                if reaches[n] == T::infinity() {
                    basis.forget_pivots();
                }
                let far = basis.pass(segment, read)?;
                reaches[n] = I::radius_for(far.score);
                if let Some(index) = far.outsider {
                    basis.pivot(n * length + index);
                    extend(&mut reaches, distance_up(center, basis.sphere.center));
                    continue 'pivoted;
                }
            }
            radius = max(radius, reaches[n]);
        }
        return Some(radius);
    }
    None
}

/// Keeps each reach an upper bound, for the plain predicates too, when the centre has moved.
#[inline(always)]
fn extend<T: Float>(reaches: &mut [T; SEGMENTS], moved: T) {
    reaches.iter_mut().for_each(|reach| *reach = with_predicate_slack(*reach + moved));
}

#[cfg(test)]
mod tests {
    use core::array::from_fn;
    use core::cell::Cell;

    use super::{Basis, MIN_LENGTH, SEGMENTS, STRIDE, extend, settle};
    use crate::Vec3;

    /// The speed on meshes rests on this. The points run along a rod, in order, as a mesh's do.
    /// Without skipping, they take more than four passes.
    #[test]
    fn most_segments_are_read_once() {
        let (mut rng, reads) = (fastrand::Rng::with_seed(1), Cell::new(0));
        let points: [Vec3<f32>; 8192] =
            from_fn(|i| Vec3::new(i as f32 / 1000.0, rng.f32(), rng.f32()));
        let read = |point| {
            reads.set(reads.get() + 1);
            point
        };
        assert!(settle(&mut Basis::new(|index| points[index], 0), &points[..], read).is_some());
        let passes = f64::from(reads.get()) / points.len() as f64;
        assert!((1.0..2.0).contains(&passes), "{passes} passes");
    }

    #[test]
    fn moves_too_small_to_round_still_extend_a_reach() {
        let mut reaches = [1.0_f32; SEGMENTS];
        (0..80).for_each(|_| extend(&mut reaches, f32::EPSILON / 8.0));
        assert!(reaches.iter().all(|&reach| reach >= 1.0 + 10.0 * f32::EPSILON));
    }

    /// Each segment is a larger cloud than the one read before it, so each brings a pivot.
    #[test]
    fn pivots_on_earlier_segments_do_not_fix_the_reference() {
        let mut rng = fastrand::Rng::with_seed(1);
        let points: [Vec3<f32>; SEGMENTS * MIN_LENGTH] = from_fn(|i| {
            let turn = (0..SEGMENTS).find(|turn| turn * STRIDE % SEGMENTS == i / MIN_LENGTH);
            Vec3::from(from_fn(|_| rng.f32() - 0.5)) * (turn.unwrap() + 1) as f32
        });
        let mut basis = Basis::new(|index| points[index], 0);
        assert!(settle(&mut basis, &points[..], |point| point).is_some());
        assert!(!basis.has_fixed_reference());
    }
}
