//! The lanes of a node that a traversal has still to visit, and the order in which it takes them.

use num_traits::Float;

use super::node::WIDTH;
use crate::math::bits::leading_bits;
use crate::math::scalar::at_most;
use crate::util::simd::{HAS_VECTORS, mask};

/// The lanes of one node that are to be visited, in their order.
///
/// A *cursor* is a place in that order. It is one word, so that a traversal can keep it in a
/// register.
pub trait Queue: Copy + Default {
    /// The cursor of the first lane.
    fn first(&self) -> u32;

    /// The cursor that follows one that has a lane. It may skip what ranks beyond `cutoff`.
    fn after(&self, cursor: u32, cutoff: Rank) -> u32;

    /// The lane at a cursor, unless there is none that ranks within `cutoff`.
    fn lane(cursor: u32, cutoff: Rank) -> Option<usize>;
}

/// Lanes in no useful order, as a bit for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unordered(pub u32);

impl Unordered {
    /// The lanes whose `measure` is at most `limit`.
    #[inline(always)]
    pub(crate) fn within<T: Float>(limit: T, measure: impl Fn(usize) -> T) -> Self {
        Self::passing(
            #[inline(always)]
            |lane| at_most(measure(lane), limit),
        )
    }

    /// The lanes that pass `test`.
    ///
    /// This is `simd::mask` in a form for a node. With that function, an overlap query takes a
    /// fifth longer.
    #[inline(always)]
    pub(crate) fn passing(test: impl Fn(usize) -> bool) -> Self {
        if !HAS_VECTORS {
            return Self(mask(WIDTH, test));
        }
        // The bits start from 2, and are shifted back at the end. The compiler would simplify a
        // choice of 1 or 0, and lane 0 would then differ from the rest, which stops vectorisation.
        let mut passes = [0; WIDTH];
        for (lane, place) in passes.iter_mut().enumerate() {
            *place = if test(lane) { 2 << lane } else { 0 };
        }
        // The compiler vectorises eight lanes reliably only if it must store them side by side.
        let passes = core::hint::black_box(passes);
        Self(passes.iter().fold(0, |all, bit| all | bit) >> 1)
    }
}

/// A cursor has the bits of the lanes that are left.
impl Queue for Unordered {
    #[inline(always)]
    fn first(&self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn after(&self, cursor: u32, _: Rank) -> u32 {
        cursor & (cursor - 1)
    }

    #[inline(always)]
    fn lane(cursor: u32, _: Rank) -> Option<usize> {
        (cursor != 0).then(|| cursor.trailing_zeros() as usize % WIDTH)
    }
}

/// A distance or a time that is not negative, as an integer that sorts the same way but more
/// coarsely.
///
/// It is the float's leading 32 bits, of which the lowest three are given over to a lane's number.
/// The least of eight ranks then takes a few vector instructions to find, and names its own lane.
#[derive(Clone, Copy, Debug)]
pub struct Rank(u32);

impl Rank {
    /// The cutoff that skips nothing but misses.
    pub(crate) const ANY: Self = Self(Self::MISS.0 - WIDTH as u32);

    /// The rank of a lane that is not to be visited. It is above that of infinity.
    pub(crate) const MISS: Self = Self(u32::MAX >> 1);

    /// The highest rank that `value` can have in any lane.
    #[inline(always)]
    pub(crate) fn of<T: Float>(value: T) -> Self {
        Self(leading_bits(value) | (WIDTH as u32 - 1))
    }
}

/// Lanes in order of rank, nearest first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ordered([u32; WIDTH]);

impl Ordered {
    #[inline(always)]
    pub(crate) fn new(rank: impl Fn(usize) -> Rank) -> Self {
        let mut ranks = [0; WIDTH];
        for (lane, place) in ranks.iter_mut().enumerate() {
            *place = rank(lane).0 - (WIDTH - 1 - lane) as u32;
        }
        Self(ranks)
    }
}

/// A cursor is the rank of its lane.
impl Queue for Ordered {
    #[inline(always)]
    fn first(&self) -> u32 {
        self.0.iter().fold(u32::MAX, |least, &rank| least.min(rank))
    }

    #[inline(always)]
    fn after(&self, cursor: u32, cutoff: Rank) -> u32 {
        // Subtracting makes the visited ranks wrap round to above 2³¹, and so above any cutoff.
        let visited = cursor + 1;
        let ahead =
            self.0.iter().fold(u32::MAX, |least, rank| least.min(rank.wrapping_sub(visited)));
        // The compiler vectorises that minimum only if it is compared here.
        let next = visited.saturating_add(ahead);
        if next <= cutoff.0 { next } else { Rank::MISS.0 }
    }

    #[inline(always)]
    fn lane(cursor: u32, cutoff: Rank) -> Option<usize> {
        (cursor <= cutoff.0).then_some(cursor as usize % WIDTH)
    }
}
