//! Deciding whether to trust a fit. Each test asks one question, and each limit is explained beside
//! it.
//!
//! Whether the inliers could be there by chance needs the outliers too, so that test is in
//! `support`.

use num_traits::Float;

use super::Doubt;
use super::moments::{Quadratic, product};
use super::pattern::{Pattern, Residuals};
use super::places::{MANY, Places};
use crate::Vec3;
use crate::math::scalar::{at_most, convert, int, larger, ln, non_negative, smaller, sqrt};

/// What is known of a fit and its samples.
pub(super) struct Diagnostics<'a, T> {
    /// The samples and the sphere, in the samples' principal frame.
    pub residuals: Residuals<'a, T>,
    pub places: &'a Places<T>,
    /// The residuals' unit of length, in the unit that `places` has.
    pub unit: T,
    pub coverage: T,
    /// The centre's standard error in its worst direction, over the radius.
    pub center_error: T,
    pub radius: Radius,
    /// Whether the samples were picked out from others for being near this sphere.
    pub were_picked: bool,
}

/// How a fit came by its radius.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Radius {
    Free,
    Given,
    HeldAtBound,
}

fn percent<T: Float>(n: u8) -> T {
    int::<T>(n) / int(100)
}

impl<T: Float> Diagnostics<'_, T> {
    /// The first test that the fit fails, if any.
    #[inline(never)]
    pub(super) fn doubt(&self) -> Option<Doubt> {
        let unevenness = self.unevenness();
        if self.places.distinct() < 6
            || self.places.is_quantisation_noise(self.residuals.sphere.radius * self.unit)
        {
            Some(Doubt::FewSamples)
        } else if !self.shares_leverage(unevenness) {
            Some(Doubt::UnevenSamples)
        } else if self.has_other_radius() {
            Some(Doubt::WrongRadius)
        } else if !(self.has_small_residual(unevenness) && self.has_small_error()) {
            Some(if self.coverage < percent(30) {
                Doubt::PoorCoverage
            } else {
                Doubt::LargeResidual
            })
        } else if self.may_agree_by_chance() {
            Some(Doubt::FewSamples)
        } else {
            self.doubt_of_shape()
        }
    }

    /// Whether the samples are from so few places that those could lie this close to a sphere by
    /// chance.
    ///
    /// Four places define a sphere. On a surface that is only roughly round, each further one
    /// misses it by up to about a fifth of the samples' thickness. The chance that all miss by as
    /// little as they do must be under one in a thousand. With [`MANY`] places, a quadric is
    /// determined, and the test of shape takes over.
    #[inline(never)]
    fn may_agree_by_chance(&self) -> bool {
        let Residuals { moments, sphere, rms, .. } = self.residuals;
        let separation = larger(sqrt(moments.mean_square()) / int(4), rms * int(6));
        let places = self.places.count(separation * self.unit);
        // A quadric passes through so few places. So it explains how they miss, but not the noise
        // within each. Many quadrics do, so rounding can make that anything, but it is never more
        // than the whole residual.
        let miss = smaller(rms, sqrt(self.residuals.quadric().explained) * sphere.radius);
        let share = miss / (self.thickness() / int(5));
        let chance = (4..places).fold(T::one(), |chance, _| chance * share);
        places < 6 || places < MANY && !at_most(chance * convert(1000_u16), T::one())
    }

    /// Whether the residuals have a pattern, or the samples could not show one.
    fn doubt_of_shape(&self) -> Option<Doubt> {
        let is_ambiguous = self.is_ambiguous();
        if is_ambiguous && self.were_picked {
            // Any two scan lines around a pipe lie on a sphere.
            Some(Doubt::PoorCoverage)
        } else if is_ambiguous && self.residuals.rms < self.thickness() * percent(2) {
            // A probe that touches a ball in two rings is precise, and only its noise would choose
            // a quadric.
            None
        } else {
            self.has_other_shape().then_some(Doubt::NotSpherical)
        }
    }

    /// The samples' least standard deviation.
    fn thickness(&self) -> T {
        sqrt(self.residuals.moments.mean(3, 3))
    }

    /// How unevenly the samples share the leverage, as their kurtosis over 10.
    ///
    /// A sample's pull on the fit goes with `m`, its squared distance from the mean in standard
    /// deviations along each principal axis. The mean of `m²` is Mardia's kurtosis. It is 9 for a
    /// whole sphere, and at most 11.2 for any evenly sampled cap. But if `k` of `N` samples give an
    /// axis all its spread, as a glitch beside a ring does, they add `N / k`.
    #[inline(never)]
    fn unevenness(&self) -> T {
        let (moments, m) = (self.residuals.moments, self.leverage());
        // The true value is at least 9, so anything below that is rounding, and counts as much.
        ((moments.mean_of(&m, &m) - int(9)).abs() + int(9)) / int(10)
    }

    /// Whether no axis is decided by a few samples.
    ///
    /// The kurtosis may be 20, at which a few is about one sample in 16. That rises to 50 in a long
    /// log, or one in 45, so that the stray inliers behind a scanned target do not count against
    /// thousands in front. A very short log cannot reach 20. There, one sample that has an axis to
    /// itself gives it a kurtosis of `N - 2`.
    #[inline(never)]
    fn shares_leverage(&self, unevenness: T) -> bool {
        let count = self.residuals.moments.count();
        let is_alone = self.kurtosis_along_skew() > (count - int(2)) * percent(80);
        at_most(unevenness, smaller(int::<T>(2) + count / int(250) / int(2), int(5))) && !is_alone
    }

    /// The kurtosis in the direction of the samples with the most leverage, which is the mean of
    /// `m p`.
    #[inline(never)]
    fn kurtosis_along_skew(&self) -> T {
        let moments = self.residuals.moments;
        let skew = Vec3::new(1, 2, 3).map(|k| moments.covariance_with(k, &self.leverage()));
        let Vec3 { x, y, z } = skew / moments.mean_squares();
        let along = [T::zero(), x, y, z];
        let (square, variance) = (product(&along, &along), skew.dot(Vec3::new(x, y, z)));
        // Samples with no skew have no such direction, and rounding would choose one.
        if variance > T::one() {
            moments.mean_of(&square, &square) / (variance * variance)
        } else {
            T::zero()
        }
    }

    /// A sample's squared distance from the mean, in standard deviations along each principal axis.
    fn leverage(&self) -> Quadratic<T> {
        let (weights, zero) = (self.residuals.moments.mean_squares().map(T::recip), T::zero());
        [zero, zero, zero, zero, weights.x, zero, weights.y, zero, zero, weights.z]
    }

    /// Whether the samples show the sphere's curve above their scatter.
    ///
    /// It is the curve that fixes the centre, and its size is the samples' least standard deviation
    /// `t`. An error in them that is not random, such as a cluster of glitches, can move the centre
    /// by `rms / t` of the radius. Samples with much leverage hide their errors, so the limits fall
    /// as they grow uneven. And whatever the curve, the residual must be well under that of a cube,
    /// which is a tenth of the radius.
    fn has_small_residual(&self, unevenness: T) -> bool {
        // With the radius fixed, the curve has only to show which side the centre is on.
        let of_thickness =
            if self.radius != Radius::Free { percent(50) } else { percent::<T>(22) / unevenness };
        let of_radius = smaller(percent(7), percent::<T>(9) / (unevenness * unevenness));
        let Residuals { sphere, rms, .. } = self.residuals;
        at_most(rms, smaller(self.thickness() * of_thickness, sphere.radius * of_radius))
    }

    /// Whether random error leaves the centre within a tenth of the radius, by over three standard
    /// errors.
    ///
    /// Flat samples magnify an error that is not random too, and that cannot be measured. So the
    /// less they cover, the less of the tenth is left for this one.
    fn has_small_error(&self) -> bool {
        at_most(self.center_error, smaller(percent(3), self.coverage * percent(7)))
    }

    /// Whether a sphere of another radius fits clearly better. It has one more unknown, and
    /// chi-squared with one degree of freedom passes 9 three times in 1,000. A radius that was
    /// given may be off by a twentieth, as a scanner's is.
    fn has_other_radius(&self) -> bool {
        let allowed = match self.radius {
            Radius::Free => return false,
            Radius::Given => percent(5),
            Radius::HeldAtBound => T::zero(),
        };
        let pattern = self.residuals.other_sphere();
        pattern.size > allowed && self.likelihood_ratio(&pattern, 4) > int(9)
    }

    /// Whether a quadric fits clearly better. It has five more unknowns, for which that limit
    /// is 18.
    ///
    /// No real sphere is perfect, so with enough samples some pattern is always clear. It matters
    /// only if it changes the curvature by 12%, as gains that are 5% above and below the mean do.
    fn has_other_shape(&self) -> bool {
        let pattern = self.residuals.quadric();
        pattern.size > percent(12) && self.likelihood_ratio(&pattern, 9) > int(18)
    }

    /// Whether the samples cannot tell their sphere from some other quadric, because that is within
    /// twice the noise of them too. A few samples measure their noise poorly, so they are allowed
    /// more.
    fn is_ambiguous(&self) -> bool {
        let freedom = self.residuals.moments.count() - int(4);
        self.residuals.is_ambiguous(int::<T>(4) + int::<T>(64) / freedom)
    }

    /// How clearly a surface with this many unknowns beats the sphere. For mere noise, it is about
    /// chi-squared.
    #[inline(never)]
    fn likelihood_ratio(&self, pattern: &Pattern<T>, unknowns: u8) -> T {
        let freedom = non_negative(self.residuals.moments.count() - int(unknowns));
        let rms = self.residuals.rms / self.residuals.sphere.radius;
        freedom * ln(rms * rms / larger(rms * rms - pattern.explained, rms * rms * T::epsilon()))
    }
}
