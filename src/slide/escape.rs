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
use crate::math::scalar::{convert, half, int, smaller};
use crate::{Contact, Sphere, Vec3};

/// How many lengths of detour are tried along each axis. Each is twice the one before.
const DETOUR_LENGTHS: usize = 8;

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
    // A body fits in places where its skin does not. So it first gets clear by just the least skin that
    // rounding allows, which it keeps even if the second push, for the wanted skin, finds no room.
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
    let mut policy = Push::away_from(body, &worst);
    policy.limit = smaller(policy.limit, policy.need * convert(256_u16));
    policy.apply(body);
}

/// Moves a body that overlaps something to about the nearest free place, or leaves it if none is found.
///
/// The direct push fails where solids abut, since each sends the body into the next. It also overshoots
/// between round shapes, whose tangent planes meet far away. So unless it is plainly the shortest,
/// *detours* are tried too: pushes that head along an axis.
#[inline(always)]
fn escape<T: Float>(body: &mut Body<'_, T>, scratch: &mut Met<T>) {
    let Some(mut escape) = Escape::new(body) else { return };
    while escape.aim_next() {
        if escape.push.apply(body) {
            shorten(body, escape.push.need, scratch);
            escape.consider(body.shift);
            body.shift = Vec3::zero();
        }
    }
    body.shift = escape.shortest.unwrap_or(Vec3::zero());
}

/// The pushes that an escape tries: first the direct one, and then six detours of each length.
struct Escape<T> {
    push: Push<T>,
    /// How many have been aimed.
    tried: usize,
    /// The longest detour that is believed.
    detour_limit: T,
    shortest: Option<Vec3<T>>,
}

impl<T: Float> Escape<T> {
    #[inline(never)]
    fn new(body: &mut Body<'_, T>) -> Option<Self> {
        debug_assert!(body.shift == Vec3::zero());
        let worst = body.least_by(Vec3::zero(), &|surface| Some(surface.gap))?;
        let (push, depth_of_center) = (Push::away_from(body, &worst), -worst.gap - worst.radius);
        let detour_limit = if depth_of_center < T::zero() {
            // A body that is only squeezed may slip past an edge, but does not seek the end of a long wall.
            body.width() * int(2)
        } else if depth_of_center < worst.radius {
            push.limit
        } else {
            // One that is buried may have to cross the whole solid.
            push.limit + body.world.size_of(worst.index)
        };
        Some(Self { push, tried: 0, detour_limit, shortest: None })
    }

    fn is_shortest(&self, length: T) -> bool {
        self.shortest.is_none_or(|step| length < step.length())
    }

    /// Sets the goal of the next push. Returns false if no other is worth trying.
    #[inline(never)]
    fn aim_next(&mut self) -> bool {
        loop {
            // The first try is the direct push. Detour `k` then has the side `k % 6` of +x, -x, +y and so
            // on, and the length `k / 6`, counting from the shortest.
            self.tried += 1;
            let Some(detour) = self.tried.checked_sub(2) else { return true };
            let Some(halvings) = (DETOUR_LENGTHS - 1).checked_sub(detour / 6) else { return false };
            let length = self.detour_limit / int(1 << halvings);
            // No way out is shorter than `need`, and the last detours found any of half this length.
            if !self.is_shortest(self.push.need * eighths(9)) || !self.is_shortest(length * half())
            {
                return false;
            } else if length >= self.push.need {
                let signed = if detour % 2 == 0 { length } else { -length };
                self.push.goal = Vec3::axis(detour / 2 % 3) * signed;
                return true;
            }
        }
    }

    /// Keeps the step that the last push found, if it is the best so far.
    #[inline(never)]
    fn consider(&mut self, step: Vec3<T>) {
        let is_direct = self.tried == 1;
        if is_direct || step.length() <= self.detour_limit && self.is_shortest(step.length()) {
            self.shortest = Some(step);
        }
    }
}

/// Slides a body that has been pushed free back towards its start, as near as it will go.
#[inline(always)]
fn shorten<T: Float>(body: &mut Body<'_, T>, need: T, scratch: &mut Met<T>) {
    let mut before = T::infinity();
    for _ in 0..MAX_SHORTENINGS {
        // It stops within an eighth of `need` of the least that is possible, or of where it was.
        let length = body.shift.length();
        if smaller(length - need, before - length) <= need * eighths(1) {
            break;
        }
        before = length;
        let share = body.skin_share();
        advance(body, -body.shift, share, scratch);
    }
}

/// The policy of a push: stay near to the goal, take no core through a surface, and end with every skin.
struct Push<T> {
    goal: Vec3<T>,
    /// How far the worst surface alone would push the body.
    need: T,
    /// The farthest from the goal that a step is believed.
    limit: T,
    /// What is added to each radius to make the core.
    core_margin: T,
}

impl<T: Float> Push<T> {
    /// The direct push, if this surface is the worst.
    fn away_from(body: &mut Body<'_, T>, worst: &Surface<T>) -> Self {
        let need = worst.skin - worst.gap;
        // The sides of a wedge push by `need` over the sine of half its angle. So this frees a body from any
        // wedge of 7 degrees or more, and from a sharper one that it barely overlaps.
        let limit = body.width() + need * int(16);
        // A core reaches half way to the nearest surface that its centre is outside of. So it touches none
        // of those, and is still too thick for a crack in a wall.
        let nearest =
            body.least_by(Vec3::zero(), &|s| (s.radius + s.gap > T::zero()).then_some(s.gap));
        let core_margin = nearest.map_or(-worst.radius, |s| s.gap - s.radius) * half();
        Self { goal: Vec3::zero(), need, limit, core_margin }
    }

    /// Moves the body to where it has all of its skin. Returns false if no such step is found.
    #[inline(never)]
    fn apply(&mut self, body: &mut Body<'_, T>) -> bool {
        let Outcome::Found(step) = search(body, self) else {
            return false;
        };
        body.shift += step;
        true
    }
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
/// The centre may not cross the tangent plane of a part that it is outside. It may go deeper into one that it
/// is in by only a radius, which is too little to come clear on the far side. That keeps it on its own side of
/// a thin wall. But a sphere that is buried has no side of its own, and may leave in any direction.
#[inline(never)]
fn through_a_holder<T: Float>(body: &mut Body<'_, T>, step: Vec3<T>) -> Option<Constraint<T>> {
    body.members().find_map(|member| {
        let sphere = body.member(member, Vec3::zero(), T::zero());
        let (index, contact) = part_most_crossed(body, &sphere, step)?;
        (!is_buried(body, sphere.radius, &contact))
            .then(|| limit_of(index, &contact, sphere.radius))
    })
}

/// How far a centre may go against the normal of its contact with a part of a holder.
#[inline]
fn limit_of<T: Float>(index: usize, contact: &Contact<T>, radius: T) -> Constraint<T> {
    let room = if contact.distance > T::zero() { contact.distance } else { radius };
    Constraint { index, normal: contact.normal, least: -room }
}

/// Of the parts of the shapes that hold a sphere's centre, the one whose limit `step` passes by most.
#[inline(never)]
fn part_most_crossed<T: Float>(
    body: &mut Body<'_, T>,
    sphere: &Sphere<T>,
    step: Vec3<T>,
) -> Option<(usize, Contact<T>)> {
    let (mut worst, mut most) = (None, T::zero());
    let center = Sphere::point(sphere.center);
    body.world.for_each_part_near(
        &center,
        step.length(),
        Among::Holders,
        &mut |index, contact, _| {
            let limit = limit_of(index, &contact, sphere.radius);
            if limit.is_broken_by(step) && limit.shortfall(step) > most {
                worst = Some((index, contact));
                most = limit.shortfall(step);
            }
        },
    );
    worst
}

/// Whether a sphere is buried, given its centre's contact with a part. It is if it is wholly inside that. It
/// is also if the nearest face lies against another solid, as in a stack of blocks, unless the part is thin.
#[inline(never)]
fn is_buried<T: Float>(body: &mut Body<'_, T>, radius: T, contact: &Contact<T>) -> bool {
    let mut is_solid_at = |height: T| {
        let (point, mut is_solid) = (Sphere::point(contact.point + contact.normal * height), false);
        body.world
            .for_each_part_near(&point, T::zero(), Among::Holders, &mut |_, _, _| is_solid = true);
        is_solid
    };
    contact.distance <= -radius
        || contact.distance <= T::zero() && is_solid_at(radius * eighths(1)) && is_solid_at(-radius)
}
