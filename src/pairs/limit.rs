//! The limit on stored pairs. A mistake in units can ask for more pairs than fit in memory, so they
//! are counted first.

use alloc::vec::Vec;
use core::ops::Range;

use crate::Error;

/// Any search may store this many pairs, if the allocator has room.
const ALWAYS_ALLOWED: u64 = 50_000_000;

/// A larger one may store this many for each sphere. Water has 210 within 10 Å of each atom.
const FOR_EACH_SPHERE: u64 = 1000;

/// So few pairs are not worth counting.
const FEW: u64 = 10_000_000;

/// The most spheres that one in a sample stands for.
const MAX_STRIDE: usize = 256;

/// A search that is about to store its pairs.
pub(crate) struct Job {
    pub spheres: usize,
    /// The pairs that there would be if all touched.
    pub possible: u64,
    pub bytes_for_each: usize,
    /// Each pair is found from one of this many slots. Nearby spheres have nearby slots.
    pub slots: usize,
}

impl Job {
    /// A search within one list, in which a pair may be found through up to `images` images.
    pub(crate) fn within(len: usize, images: u64, bytes_for_each: usize) -> Self {
        let possible = (len as u64).saturating_pow(2).saturating_mul(images) / 2;
        Self { spheres: len, possible, bytes_for_each, slots: len }
    }

    /// Fails if the pairs would be more than the limit, or than the allocator has room for.
    ///
    /// `count` gives the number that are found from a range of slots. An even sample of those
    /// misses no large cluster. That settles all but a close case, in which the sample grows until
    /// it is the whole.
    pub(crate) fn check(&self, count: &mut dyn FnMut(Range<usize>) -> u64) -> Result<(), Error> {
        if self.possible <= FEW {
            return Ok(());
        }
        let mut most = ALWAYS_ALLOWED.max(FOR_EACH_SPHERE * self.spheres as u64);
        let (stride, mut total, mut expected) = ((self.slots / 64).clamp(1, MAX_STRIDE), 0, 0);
        for round in 0..stride {
            for slot in (round..self.slots).step_by(stride) {
                total += count(slot..slot + 1);
                expected = total.saturating_mul(stride as u64) / (round as u64 + 1);
                if total > most || expected / 4 > most {
                    return Err(Error::TooManyPairs { most });
                }
            }
            if expected > FEW && !self.has_room_for(expected) {
                most = expected;
                while most > FEW && !self.has_room_for(most) {
                    most /= 2;
                }
                return Err(Error::TooManyPairs { most });
            } else if expected < most / 4 {
                break;
            }
        }
        Ok(())
    }

    /// Whether the allocator grants the memory for so many pairs, in lists that grow by doubling.
    /// None of it is touched.
    fn has_room_for(&self, pairs: u64) -> bool {
        let bytes = usize::try_from(pairs.saturating_mul(2 * self.bytes_for_each as u64));
        let mut trial = Vec::<u8>::new();
        let is_granted = bytes.is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
        core::hint::black_box(trial);
        is_granted
    }
}
