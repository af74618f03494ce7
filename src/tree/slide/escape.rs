//! Pushing a body out of an overlap, and back out to its skin.
//!
//! A *push* is a search with nowhere that it wants to go, in which every surface demands its whole skin.
//! The body may start in an overlap, so only its *core* is swept: the spheres, shrunk until they touch
//! nothing. No core passes through a surface, so a crushed body never appears beyond a thin wall.

use num_traits::Float;

use super::advance::advance;
use super::body::Body;
use super::constraints::{Constraint, Constraints};
use super::resting::Met;
use super::search::{Outcome, Policy, search};
use super::surface::{Surface, eighths};
use super::world::Among;
use crate::math::scalar::{convert, half, int, non_negative, smaller};
use crate::{Contact, Sphere, Vec3};

/// How many lengths of detour are tried along each axis. Each is twice the one before.
const DETOUR_LENGTHS: u8 = 8;

/// How many times a push is slid back towards the start. One is enough among flat surfaces, and each
/// further one follows a curved surface some way round.
const MAX_SHORTENINGS: usize = 4;

/// Frees the body from any overlap, and gives it back as much skin as there is room for. Returns its new
/// [share](Body::skin_share), which is at most zero if it is stuck. `scratch` is overwritten.
#[inline(always)]
pub(super) fn make_room<T: Float>(body: &mut Body<'_, T>, scratch: &mut Met<T>) -> T {
    let share = body.skin_share();
    if share >= eighths(6) {
        return share;
    }
    let wanted_skin = body.wanted_skin;
    // The skin is left out at first, since a body fits in places where its skin does not.
    body.wanted_skin = T::zero();
    if share <= T::zero() {
        escape(body, scratch);
    } else {
        regain_skin(body);
    }
    body.wanted_skin = wanted_skin;
    if share > T::zero() || body.shift != Vec3::zero() {
        regain_skin(body);
    }
    body.skin_share()
}

/// Pushes a body that touches nothing out to its skin, if it is well short of that and there is room.
#[inline(never)]
fn regain_skin<T: Float>(body: &mut Body<'_, T>) {
    let is_thin = |surface: &Surface<T>| surface.gap < surface.skin * eighths(6);
    let Some(worst) = body.least_by(Vec3::zero(), &|s| is_thin(s).then_some(s.gap - s.skin)) else {
        return;
    };
    // A passage that tapers by under half a degree counts as parallel. The body stays in it, and is not
    // thrown a long way for the sake of a skin.
    let limit = smaller(push_limit(body, &worst), need(&worst) * convert(256_u16));
    if let Some(step) = push(body, &worst, Vec3::zero(), limit) {
        body.shift += step;
    }
}

/// Moves a body that overlaps something to about the nearest free place, or leaves it if none is found.
///
/// The direct push fails where solids abut, since each sends the body into the next. It also overshoots
/// between round shapes, whose tangent planes meet far away. So unless it is plainly the shortest,
/// *detours* are tried too: pushes that head along an axis.
#[inline(never)]
fn escape<T: Float>(body: &mut Body<'_, T>, scratch: &mut Met<T>) {
    debug_assert!(body.shift == Vec3::zero());
    let Some(worst) = body.least_by(Vec3::zero(), &|s| Some(s.gap)) else { return };
    let (need, limit) = (need(&worst), detour_limit(body, &worst));
    let mut shortest = shortened_push(body, &worst, Vec3::zero(), scratch);
    let is_shorter =
        |length: T, than: Option<Vec3<T>>| than.is_none_or(|step| length < step.length());

    let mut length = limit / int(1 << (DETOUR_LENGTHS - 1));
    for _ in 0..DETOUR_LENGTHS {
        // No way out is shorter than `need`, and the last detours would have found any of half `length`.
        if !is_shorter(need * eighths(9), shortest) || !is_shorter(length * half(), shortest) {
            break;
        }
        for side in (0..6).filter(|_| length >= need) {
            let heading = Vec3::axis(side / 2) * if side % 2 == 0 { length } else { -length };
            if let Some(step) = shortened_push(body, &worst, heading, scratch)
                && step.length() <= limit
                && is_shorter(step.length(), shortest)
            {
                shortest = Some(step);
            }
        }
        length = length + length;
    }
    body.shift = shortest.unwrap_or(Vec3::zero());
}

/// How far a surface alone would push the body.
#[inline]
fn need<T: Float>(surface: &Surface<T>) -> T {
    surface.skin - surface.gap
}

/// The longest push that is believed. The sides of a wedge push by `need` over the sine of half its angle,
/// so this frees a body from any wedge of 7 degrees or more, and from a sharper one that it barely overlaps.
#[inline]
fn push_limit<T: Float>(body: &Body<'_, T>, worst: &Surface<T>) -> T {
    body.width() + need(worst) * int(16)
}

/// The longest detour that is believed.
#[inline(never)]
fn detour_limit<T: Float>(body: &Body<'_, T>, worst: &Surface<T>) -> T {
    let depth_of_center = -worst.gap - worst.radius;
    if depth_of_center < T::zero() {
        // A body that is only squeezed may slip past an edge, but does not seek the end of a long wall.
        body.width() * int(2)
    } else if depth_of_center < worst.radius {
        push_limit(body, worst)
    } else {
        // One that is buried may have to cross the whole solid.
        push_limit(body, worst) + body.world.size_of(worst.index)
    }
}

/// A push from the start towards `goal`, whose end is then slid back as near to the start as it will go.
#[inline(always)]
fn shortened_push<T: Float>(
    body: &mut Body<'_, T>,
    worst: &Surface<T>,
    goal: Vec3<T>,
    scratch: &mut Met<T>,
) -> Option<Vec3<T>> {
    body.shift = push(body, worst, goal, push_limit(body, worst))?;
    for _ in 0..MAX_SHORTENINGS {
        let length = body.shift.length();
        if length <= need(worst) * eighths(9) {
            break;
        }
        let share = body.skin_share();
        advance(body, -body.shift, share, scratch);
        if body.shift.length() > length - need(worst) * eighths(1) {
            break;
        }
    }
    Some(core::mem::replace(&mut body.shift, Vec3::zero()))
}

/// The step nearest to `goal`, and within `limit` of it, after which the body has all of its skin.
#[inline(never)]
fn push<T: Float>(
    body: &mut Body<'_, T>,
    worst: &Surface<T>,
    goal: Vec3<T>,
    limit: T,
) -> Option<Vec3<T>> {
    // The core of the worst placed sphere reaches half way from its centre to the surface.
    let core_margin = worst.gap - non_negative(worst.radius + worst.gap) * half();
    match search(body, &mut Push { goal, limit, core_margin }, &mut Constraints::new()) {
        Outcome::Found(step) => Some(step),
        Outcome::Blocked | Outcome::Undecided(_) => None,
    }
}

/// The policy of a push: stay near to the goal, take no core through a surface, and end with every skin.
struct Push<T> {
    goal: Vec3<T>,
    limit: T,
    /// What is added to each radius to make the core.
    core_margin: T,
}

impl<T: Float> Policy<T> for Push<T> {
    #[inline(never)]
    fn propose(&self, constraints: &mut Constraints<T>) -> Option<Vec3<T>> {
        constraints.nearest_to(self.goal).filter(|step| step.distance(self.goal) <= self.limit)
    }

    #[inline(always)]
    fn object(&mut self, body: &mut Body<'_, T>, step: Vec3<T>) -> Option<Constraint<T>> {
        match body.first_hit(step, self.core_margin, Among::NonHolders) {
            Some(surface) => Some(surface.keep(surface.skin)),
            None => through_a_holder(body, step).or_else(|| too_near(body, step)),
        }
    }
}

/// The objection of the surface that `step` leaves farthest short of its skin.
#[inline(never)]
fn too_near<T: Float>(body: &mut Body<'_, T>, step: Vec3<T>) -> Option<Constraint<T>> {
    let is_too_near = |surface: &Surface<T>| surface.gap < surface.skin * eighths(7);
    let worst = body.least_by(step, &|s| is_too_near(s).then_some(s.gap - s.skin))?;
    Some(worst.keep(worst.skin))
}

/// The objection of a shape that holds a centre, and so cannot be swept against.
///
/// The centre may not go deeper into a part that it is in, or cross the tangent plane of another part.
/// That keeps it on its own side of a thin wall. But a part in which the whole sphere is buried has no
/// near side, and may be left in any direction.
#[inline(never)]
fn through_a_holder<T: Float>(body: &mut Body<'_, T>, step: Vec3<T>) -> Option<Constraint<T>> {
    let mut worst: Option<Constraint<T>> = None;
    for (_, sphere) in body.members(Vec3::zero()) {
        let mut consider = |index, Contact { distance, normal, .. }: Contact<T>, _| {
            let constraint = Constraint { index, normal, least: -non_negative(distance) };
            if distance > -sphere.radius
                && constraint.is_broken_by(step)
                && worst.is_none_or(|other| constraint.shortfall(step) > other.shortfall(step))
            {
                worst = Some(constraint);
            }
        };
        let center = Sphere::point(sphere.center);
        body.world.for_each_contact(&center, step.length(), Among::Holders, &mut consider);
    }
    worst
}
