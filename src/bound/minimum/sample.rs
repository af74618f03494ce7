//! A start for the search on a long input, from an even sample of it.

use num_traits::Float;

use super::basis::Basis;
use crate::Vec3;
use crate::bound::farthest::farthest_of_few;
use crate::bound::input::Indices;
use crate::bound::item::Item;
use crate::math::scalar::int;
use crate::util::simd::HAS_VECTORS;

/// How many items the sample has.
const SIZE: usize = 64;

/// A sample seldom takes more pivots than this, and a start need not be right.
const MAX_PIVOTS: usize = 6;

/// Items at even steps through the input.
pub(super) struct Sample<I, F> {
    item: F,
    stride: usize,
    /// Vector loads need the items side by side. Firmware saves this much stack.
    copy: [I; if HAS_VECTORS { SIZE } else { 0 }],
}

impl<I: Copy, F: Copy + Fn(usize) -> I> Sample<I, F> {
    /// A sample of `item(0)` to `item(len - 1)`.
    #[inline(always)]
    pub(super) fn new(item: F, len: usize) -> Self {
        let stride = len / SIZE;
        Self { item, stride, copy: core::array::from_fn(|k| item(k * stride)) }
    }

    /// The input index of the sampled item with the highest score from `center`, if that is above
    /// `limit`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn violator<T: Float>(&self, center: Vec3<T>, limit: T) -> Option<usize>
    where
        I: Item<T>,
    {
        let far = if HAS_VECTORS {
            // The compiler would drop a copy that it could see through.
            farthest_of_few(
                &core::hint::black_box(&self.copy)[..],
                |item| item.score(center),
                limit,
            )
        } else {
            let score = |k| (self.item)(k * self.stride).score(center);
            farthest_of_few(Indices { start: 0, end: SIZE }, score, limit)
        };
        Some(far.violator? * self.stride)
    }

    /// Pivots until the basis nearly contains the sample.
    #[inline(always)]
    pub(super) fn converge<T: Float>(&self, basis: &mut Basis<T, F>)
    where
        I: Item<T>,
    {
        for _ in 0..MAX_PIVOTS {
            // The sample's own sphere is a few percent too small, so a closer fit would gain
            // nothing.
            let limit = I::score_at(basis.sphere.radius * (int::<T>(33) / int(32)));
            let Some(index) = self.violator(basis.sphere.center, limit) else { return };
            basis.pivot(index);
        }
    }
}
