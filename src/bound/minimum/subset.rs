//! Subsets of the members of a pivot, and the order in which the pivot tries them.

use crate::util::simd::ones;

/// A pivot has up to four old members and one newcomer. Each has a numbered *slot*, and the
/// newcomer has the last one in use.
pub(super) const SLOTS: usize = 5;

/// A set of slots, with bit `k` for slot `k`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Subset(u32);

impl Subset {
    #[inline]
    pub(super) fn only(slot: usize) -> Self {
        Self(1 << slot)
    }

    /// The slots from 0 to `last`, inclusive.
    #[inline]
    pub(super) fn up_to(last: usize) -> Self {
        Self((2 << last) - 1)
    }

    #[inline]
    pub(super) fn with(self, slot: usize) -> Self {
        Self(self.0 | 1 << slot)
    }

    #[inline]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The slots, lowest first.
    #[inline(always)]
    pub(super) fn slots(self) -> impl Iterator<Item = usize> {
        ones(self.0)
    }

    /// The highest slot, which holds the newest member.
    #[inline]
    pub(super) fn last(self) -> usize {
        self.0.checked_ilog2().unwrap_or(0) as usize
    }
}

/// The subsets that a pivot has yet to try. Five slots have 32 subsets, so each has one bit here.
pub(super) struct Untried(u32);

impl Untried {
    /// Every subset of the slots up to `last` that could be a basis: those with one to four
    /// members.
    #[inline(always)]
    pub(super) fn up_to(last: usize) -> Self {
        let mut untried = Self(u32::MAX >> (u32::BITS - 1 - Subset::up_to(last).0));
        untried.remove(Subset(0));
        untried.remove(Subset::up_to(SLOTS - 1));
        untried
    }

    /// Removes and returns `preferred` if it is untried. Otherwise takes the untried subset with
    /// the highest slots, so that all those with the newcomer come first.
    #[inline(always)]
    pub(super) fn take(&mut self, preferred: Subset) -> Option<Subset> {
        let highest = Subset(self.0.checked_ilog2()?);
        let subset = if self.0 >> preferred.0 & 1 == 1 { preferred } else { highest };
        self.remove(subset);
        Some(subset)
    }

    #[inline]
    fn remove(&mut self, subset: Subset) {
        self.0 &= !(1 << subset.0);
    }
}

#[cfg(test)]
mod tests {
    use super::{SLOTS, Subset, Untried};

    #[test]
    fn each_subset_of_one_to_four_comes_once() {
        for (last, expected) in (1..SLOTS).zip([3, 7, 15, 30]) {
            let (mut untried, mut seen) = (Untried::up_to(last), [false; 32]);
            assert_eq!(untried.take(Subset::only(0)), Some(Subset::only(0)));
            seen[1] = true;
            while let Some(subset) = untried.take(Subset::only(0)) {
                assert!((1..=4).contains(&subset.slots().count()) && subset.last() <= last);
                assert!(!core::mem::replace(&mut seen[subset.0 as usize], true));
            }
            assert_eq!(seen.iter().filter(|&&seen| seen).count(), expected);
        }
    }
}
