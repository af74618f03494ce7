//! Minkowski reduction: the shortest cell vectors that give the same lattice.
//!
//! Adding a multiple of one cell vector to another changes the cell, but not the lattice. In up to
//! three dimensions, the vectors are as short as they can be when none is shortened by adding or
//! subtracting another, or the sum or the difference of the other two. They are then all at least
//! 60 degrees apart. See Nguyen and Stehlé, "Low-dimensional lattice basis reduction revisited"
//! (2009).
//!
//! A reduced vector can be a small difference of large multiples, so it is kept with twice the
//! digits.

use num_traits::Float;

use crate::math::scalar::{below, eps, half};
use crate::math::wide::WideVec;
use crate::{Error, Vec3};

/// The reduction gives up after this many rounds. As in Euclid's algorithm, the rounds that it
/// needs grow with the digits of the skew, and the greatest skew that is allowed takes a few dozen.
const MAX_ROUNDS: usize = 500;

/// A lattice vector that is an edge of the cell. A direction that does not repeat has zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Edge<T> {
    pub vector: WideVec<T>,
    /// How many of each of the caller's cell vectors make it up.
    pub shift: [i32; 3],
}

impl<T: Float> Edge<T> {
    /// Subtracts a whole number of `other`. `None` if the shift overflows.
    fn subtract(&mut self, count: T, other: &Self) -> Option<()> {
        self.vector.subtract(count, &other.vector);
        for (own, part) in self.shift.iter_mut().zip(other.shift) {
            *own = own.checked_sub(part.checked_mul(count.to_i32()?)?)?;
        }
        Some(())
    }

    /// Subtracts the multiple of `other` that leaves this edge shortest, and says if that changed
    /// it.
    #[cfg_attr(target_os = "none", inline(never))]
    fn shorten(&mut self, other: &Self) -> Option<bool> {
        let along = other.vector.rounded;
        if along == Vec3::zero() {
            return Some(false);
        }
        let count = whole_cells(self.vector.rounded, along / along.length_squared());
        if count == T::zero() { Some(false) } else { self.subtract(count, other).map(|()| true) }
    }
}

/// Reduces these edges, which are independent or zero.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn reduce<T: Float>([a, b, c]: &mut [Edge<T>; 3]) -> Result<(), Error> {
    for _ in 0..MAX_ROUNDS {
        let mut round = || Some(shorten(a, b, c)? | shorten(b, c, a)? | shorten(c, a, b)?);
        if !round().ok_or(Error::OutOfRange)? {
            return Ok(());
        }
    }
    Err(Error::NoConvergence)
}

/// Shortens `edge` by the other two, their difference and their sum, and says if that changed it.
fn shorten<T: Float>(edge: &mut Edge<T>, first: &Edge<T>, second: &Edge<T>) -> Option<bool> {
    let mut has_changed = edge.shorten(first)? | edge.shorten(second)?;
    // A missing edge's shift must stay out of the others.
    if first.vector.rounded != Vec3::zero() && second.vector.rounded != Vec3::zero() {
        for sign in [T::one(), -T::one()] {
            let mut diagonal = *first;
            diagonal.subtract(sign, second)?;
            has_changed |= edge.shorten(&diagonal)?;
        }
    }
    Some(has_changed)
}

/// The whole number nearest to `point · reciprocal`, which is a position counted in cells.
///
/// It is zero if the position is within rounding of half a cell, so that subtracting that many
/// cells again and again cannot go back and forth for ever. The dot product is off by 3u of its
/// terms, and the vectors in it by a few u more.
#[inline]
pub(super) fn whole_cells<T: Float>(point: Vec3<T>, reciprocal: Vec3<T>) -> T {
    let position = point.dot(reciprocal);
    let rounding = (point * reciprocal).sum_abs() * eps(8);
    if below(half::<T>() + rounding, position.abs()) { position.round() } else { T::zero() }
}
