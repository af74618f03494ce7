//! Deciding whether to trust a fit. Each test asks one question, and each limit is explained beside it.
//!
//! A sixth, whether the inliers could be there by chance, needs the outliers too, and is in `support`.

use num_traits::Float;

use super::Doubt;
use super::pattern::{Pattern, Residuals};
use super::variety::Variety;
use crate::math::scalar::{at_most, int, larger, ln, non_negative, smaller, sqrt};

/// What is known of a fit and its samples.
pub(super) struct Evidence<'a, T> {
    /// The samples and the sphere, in the samples' principal frame.
    pub residuals: Residuals<'a, T>,
    pub variety: &'a Variety<T>,
    /// The radius, in the unit that `variety` has.
    pub radius: T,
    pub coverage: T,
    /// The centre's standard error in its worst direction, over the radius.
    pub center_error: T,
    pub has_fixed_radius: bool,
}

fn percent<T: Float>(n: u8) -> T {
    int::<T>(n) / int(100)
}

impl<T: Float> Evidence<'_, T> {
    /// The first test that the fit fails, if any.
    #[inline(never)]
    pub(super) fn doubt(&self) -> Option<Doubt> {
        let (is_flat, unevenness) = (self.coverage < percent(30), self.unevenness());
        let imprecise = if is_flat { Doubt::PoorCoverage } else { Doubt::LargeResidual };
        if !self.variety.is_enough_for(self.radius) {
            Some(Doubt::FewSamples)
        } else if !self.shares_leverage(unevenness) {
            Some(Doubt::UnevenSamples)
        } else if !(self.has_small_residual(is_flat, unevenness) && self.has_small_error()) {
            Some(imprecise)
        } else if self.has_fixed_radius
            && self.matters(&self.residuals.other_sphere(), 4, percent(5))
        {
            Some(Doubt::WrongRadius)
        } else if self.matters(&self.residuals.quadric(), 9, percent(12)) {
            Some(Doubt::NotSpherical)
        } else {
            None
        }
    }

    /// How unevenly the samples share the leverage, as their kurtosis over 10.
    ///
    /// A sample's pull on the fit goes with `m`, its squared distance from the mean in standard deviations
    /// along each principal axis. The mean of `m²` is Mardia's kurtosis. It is 9 for a whole sphere, and at
    /// most 11.2 for any cap, however flat. But if `k` of `N` samples give an axis all its spread, as a
    /// glitch beside a ring does, they add `N / k`.
    #[inline(never)]
    fn unevenness(&self) -> T {
        let powers = self.residuals.powers;
        let (weights, zero) = (powers.mean_squares().map(T::recip), T::zero());
        let m = [zero, zero, zero, zero, weights.x, zero, weights.y, zero, zero, weights.z];
        // The true value is at least 9, so anything below that is rounding, and counts as much.
        ((powers.mean_of(&m, &m) - int(9)).abs() + int(9)) / int(10)
    }

    /// Whether no axis is decided by a few samples. In a short log, a few is a tenth of them, which is a
    /// kurtosis of 20. In a long one it is about 50 samples, or a fortieth if that is more. So the stray
    /// inliers behind a scanned target do not count against thousands in front.
    fn shares_leverage(&self, unevenness: T) -> bool {
        let fifties = self.residuals.powers.count() / int(50);
        at_most(unevenness, smaller(int::<T>(2) + fifties / int(10), int(5)))
    }

    /// Whether the samples show the sphere's curve above their scatter.
    ///
    /// It is the curve that fixes the centre, and its size is the samples' least standard deviation `t`. An
    /// error in them that is not random, such as a cluster of glitches, can move the centre by `rms / t` of
    /// the radius. Samples with much leverage hide their errors, so the limit falls as they grow uneven.
    fn has_small_residual(&self, is_flat: bool, unevenness: T) -> bool {
        let thickness = sqrt(self.residuals.powers.mean(3, 3));
        // With the radius fixed, a flat patch has only to show which side the centre is on.
        let limit = if is_flat && self.has_fixed_radius {
            percent(50)
        } else {
            percent::<T>(24) / (unevenness * unevenness)
        };
        at_most(self.residuals.rms, thickness * limit)
    }

    /// Whether random error leaves the centre within a tenth of the radius, by over three standard errors.
    ///
    /// Flat samples magnify an error that is not random too, and that cannot be measured. So the less they
    /// cover, the less of the tenth is left for this one.
    fn has_small_error(&self) -> bool {
        at_most(self.center_error, smaller(percent(3), self.coverage * percent(7)))
    }

    /// Whether a pattern is too large to ignore, and too clear to be noise. Its surface has this many unknowns.
    ///
    /// No real sphere is perfect, so with enough samples some pattern is always clear. It matters if its
    /// size is above `limit`: a twentieth of the radius, or the change of curvature from gains that are
    /// about 5% above and below the mean.
    #[inline(never)]
    fn matters(&self, pattern: &Pattern<T>, unknowns: u8, limit: T) -> bool {
        let freedom = non_negative(self.residuals.powers.count() - int(unknowns));
        let rms = self.residuals.rms / self.residuals.sphere.radius;
        let left = larger(rms * rms - pattern.explained, rms * rms * T::epsilon());
        // This is the likelihood ratio. For noise it is at most chi-squared with five degrees of freedom,
        // which passes 18 three times in 1,000.
        pattern.size > limit && freedom * ln(rms * rms / left) > int(18)
    }
}
