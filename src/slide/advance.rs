//! Moving a body that touches nothing, in substeps.
//!
//! # Why it comes to rest
//!
//! A step is taken only if it makes [progress](Constraints::progress_towards) along the motion,
//! unless that is lost when the centre is [rounded](super::rounded). When the body is resting on
//! surfaces that leave no way forward, their constraints all pass through the origin, and the step
//! is exactly zero.
//!
//! Only depenetration can undo progress, and the limits in [`surface`](super::surface) keep a
//! resting body from needing that.

use num_traits::Float;

use super::body::Body;
use super::constraints::{Constraint, Constraints, Outcome, normal_error};
use super::resting::Contacts;
use super::rounded::{is_rocking, nudge_for, touches_when_rounded};
use super::surface::{Surface, eighths};
use crate::Vec3;
use crate::math::scalar::{convert, half, larger, smaller};

/// The most steps that one search tries. A floor takes two and a corner four, since a flat surface
/// is met only once. This leaves room for the list of constraints to be renewed three times on
/// curved ones.
pub(super) const MAX_ROUNDS: u8 = 24;

/// The most times that a substep starts again with another goal. It then stands still.
const MAX_RESTARTS: usize = 4;

/// The most substeps along surfaces. A motion of over 128 radii has longer ones.
const MAX_SUBSTEPS: u16 = 256;

/// Moves the body as far as it can towards `motion`, and says in `contacts` what it met.
///
/// A tangent plane stands for its surface only nearby. So each substep goes to the first hit, and
/// half a radius on. `skin_fraction` is the body's [fraction of its skin](Body::skin_fraction)
/// where it starts, which must be above zero.
#[inline(always)]
pub(super) fn advance<T: Float>(
    body: &mut Body<'_, T>,
    constraints: &mut Constraints<T>,
    motion: Vec3<T>,
    mut skin_fraction: T,
    contacts: &mut Contacts<T>,
) {
    let radius = body.spheres.iter().fold(T::infinity(), |least, s| smaller(least, s.radius));
    // These two are fractions of the motion.
    let substep = larger(radius * half() / motion.length(), convert::<T>(MAX_SUBSTEPS).recip());
    let (mut left, mut first) = (T::one(), None);
    while left > T::zero() && skin_fraction > T::zero() {
        let (remaining, mut part) = (motion * left, left);
        if left * half() > substep
            && let Some(hit) = body.first_hit(remaining, margin_of(body, skin_fraction))
        {
            let to_hit = (hit.gap - hit.start_gap) / hit.normal.dot(motion);
            part = smaller(left, larger(T::zero(), to_hit) + substep);
        }
        let start = body.shift;
        take_step(body, constraints, motion * part, skin_fraction, contacts);
        first = first.or(contacts.first());
        left = if body.shift == start { T::zero() } else { left - part };
        if left > T::zero() {
            skin_fraction = body.skin_fraction();
        }
    }
    if let Some((index, normal)) = first {
        contacts.add(index, normal);
    }
}

/// Moves the body by the straight step that is nearest to `motion`, crosses nothing, and keeps the
/// skin.
///
/// A body that starts with only a fraction of its skin, as in a tight passage, need keep only that.
#[inline(never)]
fn take_step<T: Float>(
    body: &mut Body<'_, T>,
    constraints: &mut Constraints<T>,
    motion: Vec3<T>,
    skin_fraction: T,
    contacts: &mut Contacts<T>,
) {
    debug_assert!(skin_fraction > T::zero());
    let (mut goal, margin) = (motion, margin_of(body, skin_fraction));
    for attempt in 0..=MAX_RESTARTS {
        let test = |step| match body.first_hit(step, margin) {
            Some(surface) => Err(constraint_of(&surface, skin_fraction)),
            None => contacts.list_resting(body, step, &|surface| {
                violation(surface, skin_fraction, step, step != goal)
            }),
        };
        match constraints.search(MAX_ROUNDS, |planes| planes.progress_towards(goal), test) {
            Outcome::Found(step, ()) if !touches_when_rounded(body, step, margin) => {
                if attempt == 0
                    && let Some(nudge) = nudge_for(step, body.error(step), contacts)
                {
                    goal += nudge;
                    continue;
                }
                contacts.add_deflecting(constraints, motion, step);
                if is_rocking(body, motion, step, contacts) {
                    break;
                }
                body.shift += step;
                return;
            }
            // A shorter step is an easier one. It also rounds differently, and so may no longer
            // touch.
            Outcome::Found(tried, ()) | Outcome::Undecided(tried) if tried != Vec3::zero() => {
                goal *= tried.length() / goal.length() * half();
            }
            _ => break,
        }
    }
    contacts.list_standing(body);
}

/// The constraint of a surface near the end of `step`, if the step violates it.
#[inline]
fn violation<T: Float>(
    surface: &Surface<T>,
    skin_fraction: T,
    step: Vec3<T>,
    is_deflected: bool,
) -> Option<Constraint<T>> {
    let constraint = constraint_of(surface, skin_fraction);
    let graze = if is_deflected { step.sum_abs() * normal_error() } else { T::zero() };
    let is_too_near = constraint.is_violated_by(step)
        && constraint.violation_by(step) > tolerance_of(surface, skin_fraction, graze);
    (is_too_near || surface.gap <= T::zero()).then_some(constraint)
}

/// The gap that a body keeps in passing, which is half of the least that it can have where it
/// stands. So a sweep with this margin does not start in touch, or catch on the next tile of a
/// floor.
#[inline]
fn margin_of<T: Float>(body: &Body<'_, T>, skin_fraction: T) -> T {
    body.least_skin() * skin_fraction * half()
}

/// What a surface requires of a move.
#[inline(never)]
fn constraint_of<T: Float>(surface: &Surface<T>, skin_fraction: T) -> Constraint<T> {
    surface.keep(match Approach::to(surface, skin_fraction) {
        Approach::FromAfar => surface.skin,
        Approach::Resting => surface.start_gap,
        Approach::FromBehind => surface.skin * skin_fraction,
    })
}

/// By how much a step may fall short of a surface's constraint.
///
/// A deflected step's direction is only as good as the normals that gave it, so it may seem to
/// `graze` into a surface that it runs along. That is tolerated while the gap itself stays within
/// its limits.
#[inline]
fn tolerance_of<T: Float>(surface: &Surface<T>, skin_fraction: T, graze: T) -> T {
    let error = surface.error * half();
    match Approach::to(surface, skin_fraction) {
        Approach::FromAfar => surface.skin * eighths(1),
        Approach::Resting => {
            smaller(graze, surface.start_gap - surface.skin * skin_fraction + error)
        }
        Approach::FromBehind => error,
    }
}

/// Where a step starts, as seen from the tangent plane of a surface that it comes near.
#[derive(Clone, Copy)]
enum Approach {
    /// Beyond resting distance. The body lands at the skin.
    FromAfar,
    /// At resting distance. The body comes no nearer, and is not pushed away, so it does not
    /// jitter.
    Resting,
    /// Nearer than the body may be, because the surface curves away or ends before the start. The
    /// step must go round it.
    FromBehind,
}

impl Approach {
    #[inline]
    fn to<T: Float>(surface: &Surface<T>, skin_fraction: T) -> Self {
        if surface.start_gap > surface.skin * eighths(10) {
            Self::FromAfar
        } else if surface.start_gap >= surface.skin * skin_fraction - surface.error * half() {
            Self::Resting
        } else {
            Self::FromBehind
        }
    }
}
