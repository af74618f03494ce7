//! The limit on stored pairs. A mistake in units can ask for more pairs than fit in memory, so they are counted first.

use core::ops::Range;

use crate::Error;

/// Any search may store this many pairs, which take up to 3.2 GB.
const ALWAYS_ALLOWED: u64 = 50_000_000;

/// A larger one may store this many for each sphere. Water has 210 within 10 Å of each atom.
const FOR_EACH_SPHERE: u64 = 1000;

/// The most spheres that one in a sample stands for.
const MAX_STRIDE: usize = 256;

/// Fails if a search of `len` spheres would find more pairs than the limit.
///
/// Each pair is found from one of `places`, and `count` gives the number that are found from a range of those. A pair may
/// be found through up to `images` images. Nearby spheres have nearby places, so an even sample of the places misses no
/// large cluster. That settles all but a close case, in which the sample grows until it is the whole.
pub(crate) fn check_count(
    len: usize,
    images: u64,
    places: usize,
    count: &mut dyn FnMut(Range<usize>) -> u64,
) -> Result<(), Error> {
    let most = ALWAYS_ALLOWED.max(FOR_EACH_SPHERE * len as u64);
    if (len as u64).saturating_mul(len as u64).saturating_mul(images) / 2 <= most {
        return Ok(());
    }
    let (stride, mut total) = ((places / 64).clamp(1, MAX_STRIDE), 0);
    for round in 0..stride {
        let expected = |total: u64| total.saturating_mul(stride as u64) / (round as u64 + 1);
        for place in (round..places).step_by(stride) {
            total += count(place..place + 1);
            if total > most || expected(total) / 4 > most {
                return Err(Error::TooManyPairs { most });
            }
        }
        if expected(total) < most / 4 {
            break;
        }
    }
    Ok(())
}
