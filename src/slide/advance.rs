//! Moving a body that touches nothing.
//!
//! # Why it comes to rest
//!
//! A step is taken only if it is nearer to the motion than standing still is. Each step therefore gains
//! ground along the motion, so a body that is pushed in a fixed way cannot go round in a cycle, unless its
//! gains are lost when its centre is [rounded](super::rounded). When it is resting on surfaces that leave no way
//! forward, their constraints all pass through the origin, and the step is exactly zero.
//!
//! Only making room can lose ground, and the limits in [`surface`](super::surface) keep a resting body from
//! needing that. One that slides round a curve may lose half a rounding of its gap in a frame, and is pushed
//! out when that has come to a quarter of the skin. But it is not at rest then.

use num_traits::Float;

use super::body::Body;
use super::constraints::{Constraint, Constraints, normal_error};
use super::resting::Met;
use super::rounded::{is_rocking, pull_for, touches_when_rounded};
use super::search::{Outcome, Policy, search};
use super::surface::{Surface, eighths};
use super::world::Among;
use crate::Vec3;
use crate::math::scalar::{half, smaller};

/// The most times that a move starts again with another goal. It then stands still.
const MAX_RESTARTS: usize = 4;

/// Moves the body by the free step that is nearest to `motion`, and says in `met` what it met.
///
/// `skin_share` is the body's [share](Body::skin_share) where it starts, which must be above zero.
#[inline(never)]
pub(super) fn advance<T: Float>(
    body: &mut Body<'_, T>,
    motion: Vec3<T>,
    skin_share: T,
    met: &mut Met<T>,
) {
    debug_assert!(skin_share > T::zero());
    let mut policy = Advance { goal: motion, skin_share, met };
    for attempt in 0..=MAX_RESTARTS {
        match search(body, &mut policy) {
            Outcome::Found(step)
                if !touches_when_rounded(body, step, margin_of(body, skin_share)) =>
            {
                if attempt == 0
                    && let Some(pull) = pull_for(step, body.rounding(step), policy.met)
                {
                    policy.goal += pull;
                    continue;
                }
                policy.met.add_deflecting(body.constraints, motion, step);
                if is_rocking(body, motion, step, policy.met) {
                    break;
                }
                body.shift += step;
                return;
            }
            // Tangent planes stand for curved surfaces only nearby, so a shorter step is an easier one.
            // A shorter step also rounds differently, and so may no longer touch.
            Outcome::Found(tried) | Outcome::Undecided(tried) if tried != Vec3::zero() => {
                policy.goal *= tried.length() / policy.goal.length() * half();
            }
            _ => break,
        }
    }
    policy.met.list_standing(body);
}

/// The policy of a move: get near to the goal, cross nothing, and keep the skin.
struct Advance<'a, T> {
    goal: Vec3<T>,
    /// A body that starts with only a share of its skin, as in a tight passage, need keep only that.
    skin_share: T,
    met: &'a mut Met<T>,
}

impl<T: Float> Policy<T> for Advance<'_, T> {
    #[inline(never)]
    fn propose(&self, constraints: &mut Constraints<T>) -> Option<Vec3<T>> {
        // This is |step - goal| < |goal|, in a form that a long goal does not swamp.
        let gains_ground = |step: &Vec3<T>| step.length_squared() * half() < step.dot(self.goal);
        constraints.nearest_to(self.goal).filter(gains_ground).or_else(|| {
            // Once standing still is allowed, the nearest step is at least as good as that.
            constraints.allow_standing_still();
            constraints.nearest_to(self.goal)
        })
    }

    #[inline(always)]
    fn object(&mut self, body: &mut Body<'_, T>, step: Vec3<T>) -> Option<Constraint<T>> {
        let margin = margin_of(body, self.skin_share);
        if let Some(surface) = &body.first_hit(step, margin, Among::All) {
            return Some(constraint_of(surface, self.skin_share));
        }
        let (share, is_deflected) = (self.skin_share, step != self.goal);
        self.met.list_resting(body, step, &move |surface| {
            let constraint = constraint_of(surface, share);
            let graze = if is_deflected { step.sum_abs() * normal_error() } else { T::zero() };
            let tolerance = tolerance_of(surface, share, graze);
            let is_too_near =
                constraint.is_broken_by(step) && constraint.shortfall(step) > tolerance;
            (is_too_near || surface.gap <= T::zero()).then_some(constraint)
        })
    }
}

/// The gap that a body keeps in passing, which is half of the least that it can have where it stands. So a sweep
/// with this margin does not start in touch, or catch on the next tile of a floor.
#[inline]
fn margin_of<T: Float>(body: &Body<'_, T>, skin_share: T) -> T {
    body.least_skin() * skin_share * half()
}

/// What a surface demands of a move.
#[inline(never)]
fn constraint_of<T: Float>(surface: &Surface<T>, skin_share: T) -> Constraint<T> {
    surface.keep(match Approach::to(surface, skin_share) {
        Approach::FromAfar => surface.skin,
        Approach::Resting => surface.start_gap,
        Approach::FromBehind => surface.skin * skin_share,
    })
}

/// By how much a step may fall short of a surface's constraint.
///
/// A deflected step's direction is only as good as the normals that gave it, so it may seem to `graze` into a
/// surface that it runs along. That is let pass for as long as the gap itself holds.
#[inline]
fn tolerance_of<T: Float>(surface: &Surface<T>, skin_share: T, graze: T) -> T {
    let rounding = surface.rounding * half();
    match Approach::to(surface, skin_share) {
        Approach::FromAfar => surface.skin * eighths(1),
        Approach::Resting => {
            smaller(graze, surface.start_gap - surface.skin * skin_share + rounding)
        }
        Approach::FromBehind => rounding,
    }
}

/// Where a step starts, as seen from the tangent plane of a surface that it comes near.
#[derive(Clone, Copy)]
enum Approach {
    /// Beyond resting distance. The body lands at the skin.
    FromAfar,
    /// At resting distance. The body comes no nearer, and is not pushed away, so it does not jitter.
    Resting,
    /// Nearer than the body may be, because the surface curves away or ends before the start. The step
    /// must go round it.
    FromBehind,
}

impl Approach {
    #[inline]
    fn to<T: Float>(surface: &Surface<T>, skin_share: T) -> Self {
        if surface.start_gap > surface.skin * eighths(10) {
            Self::FromAfar
        } else if surface.start_gap >= surface.skin * skin_share - surface.rounding * half() {
            Self::Resting
        } else {
            Self::FromBehind
        }
    }
}
