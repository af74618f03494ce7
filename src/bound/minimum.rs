//! The smallest enclosing sphere: pivot on the farthest outsider until there is none.

use num_traits::Float;

use super::basis::{Basis, Item};
use super::farthest::{Far, farthest, refusal};
use crate::rounding::{distance_up, padded};
use crate::scalar::max;
use crate::{Error, Sphere, Vec3};

/// The cap on pivots. Hard inputs take a few dozen.
const MAX_PIVOTS: u32 = 500;

/// Long inputs are cut into at most this many segments.
const SEGMENTS: usize = 16;

/// A segment is at least this long, so that its pass outweighs its upkeep.
const MIN_SEGMENT: usize = 256;

#[allow(dead_code, reason = "not yet public")]
struct Support {
    indices: [usize; 4],
    len: usize,
}

/// The smallest bound.
impl<T: Float> Sphere<T> {
    /// The smallest sphere around the points. It contains them in exact arithmetic.
    ///
    /// The radius is at most `r (1 + 16 eps) + 2 eps m`, where `r` is the true minimum and `m`
    /// the centre's largest absolute coordinate. That holds for flat, repeated and cospherical
    /// points too. The input is left untouched, memory is constant, and nothing is random.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`], [`Error::NonFinite`], or [`Error::OutOfRange`] if the squared distances
    /// come near to overflow. [`Error::NoConvergence`] guards the cap on iterations; no input
    /// is known to reach it.
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let points = [[1.0, 0.0, 0.0], [0.0, 0.5, 0.0], [-1.0, 0.0, 0.0]];
    /// assert!(Sphere::minimum_enclosing(&points)?.approx_eq(&Sphere::UNIT));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "welzl", alias = "miniball", alias = "smallest_enclosing_ball")]
    pub fn minimum_enclosing<P: Copy + Into<[T; 3]>>(points: &[P]) -> Result<Self, Error> {
        minimum(points, Vec3::of).map(|(sphere, _)| sphere)
    }
}

/// The smallest sphere around the items that `read` finds in `input`, and its basis.
#[inline]
fn minimum<T: Float, P: Copy, I: Item<T>>(
    input: &[P],
    read: impl Copy + Fn(P) -> I,
) -> Result<(Sphere<T>, Support), Error> {
    let first = read(*input.first().ok_or(Error::Empty)?);
    let mut search = Search { basis: Basis::new(0, first), pivots: 0 };
    let radius = if input.len() <= 2 * MIN_SEGMENT {
        search.settle(|center| farthest(input, read, center)).map(I::radius_for)
    } else {
        search.settle_in_segments(input, read)
    };
    let Search { ref basis, pivots } = search;
    let Some(radius) = radius else {
        return Err(match refusal(input, read) {
            Error::OutOfRange if pivots == MAX_PIVOTS => Error::NoConvergence,
            error => error,
        });
    };
    // An item that contains all the others is the answer as it stands, with no padding.
    let alone = basis.len == 1
        && input
            .iter()
            .all(|&element| read(element).ball().reach_from(basis.center) <= basis.radius);
    let support = Support { indices: core::array::from_fn(|k| basis.members[k].0), len: basis.len };
    Ok((Sphere::new(basis.center, if alone { basis.radius } else { radius }), support))
}

struct Search<T, I> {
    basis: Basis<T, I>,
    pivots: u32,
}

impl<T: Float, I: Item<T>> Search<T, I> {
    /// Pivots until `farthest` finds no outsider, and returns the highest score that is left.
    #[inline]
    fn settle(&mut self, farthest: impl Fn(Vec3<T>) -> Option<Far<T, I>>) -> Option<T> {
        while self.pivots < MAX_PIVOTS {
            let far = farthest(self.basis.center)?;
            if far.score <= self.basis.limit {
                return Some(far.score);
            }
            self.basis.pivot(far.index, far.item);
            self.pivots += 1;
        }
        None
    }

    /// Settles a long input in few passes, and returns the radius that contains it.
    ///
    /// Each segment has a delegate, the farthest item at its last pass, and a reach. A round
    /// settles the delegates, then passes over only those segments whose reach, plus the move of
    /// the centre, may now be outside.
    fn settle_in_segments<P: Copy>(
        &mut self,
        input: &[P],
        read: impl Copy + Fn(P) -> I,
    ) -> Option<T> {
        let first = input.first()?;
        let length = input.len().div_ceil(SEGMENTS).next_multiple_of(MIN_SEGMENT).max(1);
        let mut delegates: [usize; SEGMENTS] =
            core::array::from_fn(|n| n * (input.len() / SEGMENTS));
        let mut reaches = [T::infinity(); SEGMENTS];
        loop {
            let before = self.basis.center;
            self.settle(|center| {
                let far = farthest(&delegates, |i| read(*input.get(i).unwrap_or(first)), center)?;
                Some(Far { index: *delegates.get(far.index)?, ..far })
            })?;
            let moved = distance_up(before, self.basis.center);

            let (mut radius, mut settled) = (T::zero(), true);
            let states = delegates.iter_mut().zip(&mut reaches);
            for (n, (segment, (delegate, reach))) in input.chunks(length).zip(states).enumerate() {
                // The plain tests want 4u of room, and this line rounds twice.
                *reach = padded(*reach + moved, 4);
                if *reach > self.basis.radius {
                    let far = farthest(segment, read, self.basis.center)?;
                    (*delegate, *reach) = (n * length + far.index, I::radius_for(far.score));
                    settled &= far.score <= self.basis.limit;
                }
                radius = max(radius, *reach);
            }
            if settled {
                return Some(radius);
            }
        }
    }
}
