//! Finding a sphere that many points lie on, when many others do not.
//!
//! This is random sample consensus (RANSAC). Each hypothesis is the sphere through four of the
//! points, and is scored on a fixed subset of them. The draws follow one fixed sequence, so the
//! result is the same on every run.
//!
//! Four points from all over the input are seldom on one sphere that has a small share of them. So
//! if no large sphere turns up, hypotheses from nearby points follow, as in NAPSAC. Each of their
//! last three points is the nearest to the first out of several draws. The number of draws cycles
//! through powers of two, since the sphere's share is not known.

use num_traits::Float;

use super::FitOptions;
use crate::math::scalar::{convert, eps, half, int, sqrt};
use crate::{Sphere, Vec3};

/// The minimum size of the scoring subset. It does not grow with the input, so neither does the
/// cost of a hypothesis.
const MIN_SUBSET: usize = 256;

/// The most hypotheses from all over the input. With 70% outliers, about 30 are through four
/// inliers.
const MAX_HYPOTHESES: usize = 4000;

/// The search stops when the expected number of all-inlier samples reaches this. One would do on
/// exact points, but noise spoils most hypotheses from points that are close together.
const ALL_INLIER_SAMPLES: u8 = 40;

/// The reciprocal of the lowest inlier ratio that is supported. The time is quadratic in it.
const MAX_INVERSE_RATIO: usize = 200;

/// The best hypothesis, or `None` if no four points give a sphere of about an allowed radius. The
/// sphere that is sought has at least `needed` of the points.
#[inline(never)]
pub(super) fn best_hypothesis<T: Float, P: Copy + Into<[T; 3]>>(
    points: &[P],
    tolerance: T,
    needed: usize,
    options: &FitOptions<T>,
) -> Option<Sphere<T>> {
    let inverse_ratio = (points.len() / needed.max(1)).clamp(1, MAX_INVERSE_RATIO);
    // The scoring subset has about 24 of that sphere's points.
    let subset = MIN_SUBSET.max(24 * inverse_ratio).min(points.len());
    // A short input has few sets of four to try.
    let global_hypotheses = subset.saturating_mul(subset).saturating_mul(4).min(MAX_HYPOTHESES);
    // One local hypothesis in `inverse_ratio` starts on that sphere, and each takes 2, 4, 8 or more
    // draws for a point.
    let locality_levels = inverse_ratio.ilog2() as usize + 2;
    let local_hypotheses = (usize::from(ALL_INLIER_SAMPLES) * inverse_ratio * locality_levels / 2)
        .min(subset.saturating_mul(8 * locality_levels));

    let (mut rng, mut best) = (Rng(1), None);
    let (mut best_score, mut all_inlier_probability) = (T::neg_infinity(), T::zero());
    for number in 0..global_hypotheses + local_hypotheses {
        if all_inlier_probability * convert(number.min(global_hypotheses))
            >= int(ALL_INLIER_SAMPLES)
        {
            break;
        }
        let tries = if number < global_hypotheses { 1 } else { 2 << (number % locality_levels) };
        let Some(hypothesis) = hypothesis_through(&rng.four_of(points, tries)?, tolerance, options)
        else {
            continue;
        };
        // Most hypotheses are far from the best, and an eighth of the scoring subset shows that.
        if subset >= MIN_SUBSET
            && score(&hypothesis, points, subset / 8, tolerance)?.0 * int(24) < best_score
        {
            continue;
        }
        let (score, share) = score(&hypothesis, points, subset, tolerance)?;
        if score > best_score {
            best = Some(hypothesis);
            best_score = score;
            all_inlier_probability = (share * share) * (share * share);
        }
    }
    best
}

/// A hypothesis's score, and the share of the scoring subset that is within the tolerance.
///
/// An inlier at `d` tolerances from the surface scores `1 - d²`, as in MSAC. Points in the fuller
/// shell beside the band count against it, by as much as makes evenly spread points score nothing.
/// So a sphere that only cuts through a dense wall does not hide a true one.
#[inline(never)]
fn score<T: Float, P: Copy + Into<[T; 3]>>(
    hypothesis: &Sphere<T>,
    points: &[P],
    subset: usize,
    tolerance: T,
) -> Option<(T, T)> {
    let (mut total, mut inliers, mut shells) = (T::zero(), 0_u16, [0_u16; 2]);
    // The scoring subset is stratified. It has one point from each equal part of the input, and is
    // the same for every hypothesis.
    let (length, longer_parts) =
        (points.len().checked_div(subset)?, points.len().checked_rem(subset)?);
    let (mut start, mut remainder, mut jitter) = (0, 0, Rng(2));
    for _ in 0..subset {
        remainder += longer_parts;
        let is_longer = remainder >= subset;
        remainder -= if is_longer { subset } else { 0 };
        let length = length + usize::from(is_longer);
        let point = Vec3::of(*points.get(start + jitter.below(length))?);
        start += length;

        let distance = (hypothesis.center.distance(point) - hypothesis.radius) / tolerance;
        if distance.abs() <= T::one() {
            inliers += 1;
            total = total + T::one() - distance * distance;
        } else if distance.abs() <= int(2) {
            shells[usize::from(distance > T::zero())] += 1;
        }
    }
    let against = convert::<T>(shells[0].max(shells[1])) * int(4) / int(3);
    Some((total - against, convert::<T>(inliers) / convert(subset)))
}

/// The sphere through four points. If its radius is not allowed, but is within a factor of two,
/// this is the sphere of the nearest allowed radius through the first three, on the same side of
/// them.
#[inline(never)]
fn hypothesis_through<T: Float>(
    points: &[Vec3<T>; 4],
    tolerance: T,
    options: &FitOptions<T>,
) -> Option<Sphere<T>> {
    let free = Sphere::through(points).ok()?;
    let radius = options.clamped(free.radius);
    // Points that are nearly flat give a huge sphere, from which every distance may round to zero.
    if radius * eps(4) > tolerance && radius > points[0].distance(points[1]) * int(16) {
        return None;
    } else if radius == free.radius {
        return Some(free);
    } else if radius < free.radius * half() || free.radius < radius * half() {
        return None;
    }
    let circle = Sphere::through(points.first_chunk::<3>()?).ok()?;
    let depth = sqrt((radius - circle.radius) * (radius + circle.radius));
    let hypothesis =
        Sphere::new(circle.center + (free.center - circle.center).direction() * depth, radius);
    hypothesis.is_valid().then_some(hypothesis)
}

/// A fixed sequence of numbers that look random: a counter, through the mixer of `SplitMix64`.
struct Rng(u64);

impl Rng {
    /// A number below `limit`.
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(mixed) * limit as u128) >> 64) as usize
    }

    /// Four of the points. Each of the last three is the nearest to the first of so many `tries`.
    #[inline(never)]
    fn four_of<T: Float, P: Copy + Into<[T; 3]>>(
        &mut self,
        points: &[P],
        tries: usize,
    ) -> Option<[Vec3<T>; 4]> {
        let mut draw = || points.get(self.below(points.len())).map(|&p| Vec3::of(p));
        let first = draw()?;
        let mut four = [first; 4];
        for chosen in &mut four[1..] {
            let mut least = T::infinity();
            for _ in 0..tries {
                let point = draw()?;
                let distance = point.distance_squared(first);
                if T::zero() < distance && distance < least {
                    *chosen = point;
                    least = distance;
                }
            }
        }
        Some(four)
    }
}
