//! Depenetration: pushing a body out of an overlap, and back out to its skin.
//!
//! A push is no longer than a radius and two skins. That is too short to take a centre across a
//! surface and clear of it, so a crushed body never appears beyond a thin wall.

use num_traits::Float;

use super::advance::MAX_ROUNDS;
use super::body::Body;
use super::constraints::{Constraints, Outcome};
use super::surface::{Surface, eighths};
use crate::Vec3;
use crate::math::scalar::{convert, int};

/// Frees the body from any overlap, and gives it back as much skin as there is room for. Returns
/// its new [fraction of its skin](Body::skin_fraction), which is at most zero if it is stuck.
#[inline(always)]
pub(super) fn depenetrate<T: Float>(body: &mut Body<'_, T>, constraints: &mut Constraints<T>) -> T {
    let fraction = body.skin_fraction();
    if fraction >= eighths(6) {
        return fraction;
    }
    // A body fits in places where its skin does not. So it first gets clear by just the least skin
    // that rounding allows, which it keeps even if the second push, for the wanted skin, finds no
    // room.
    let wanted_skin = core::mem::replace(&mut body.wanted_skin, T::zero());
    push_out(body, constraints);
    body.wanted_skin = wanted_skin;
    if fraction <= T::zero() && body.shift == Vec3::zero() {
        return fraction;
    }
    push_out(body, constraints);
    body.skin_fraction()
}

/// Takes a short step to where the body has all of its skin, if it is well short of that and there
/// is room.
#[inline(never)]
fn push_out<T: Float>(body: &mut Body<'_, T>, constraints: &mut Constraints<T>) {
    let short_of = |n_eighths: u8| {
        move |s: &Surface<T>| (s.gap < s.skin * eighths(n_eighths)).then_some(s.gap - s.skin)
    };
    let Some(worst) = body.least_by(Vec3::zero(), &short_of(6)) else { return };
    let (shift, limit) = (body.shift, worst.radius + worst.skin * int(2));
    // A passage that tapers by under half a degree counts as parallel. The body stays in it, and is
    // not thrown along it for the sake of a skin.
    let is_short = |step: &Vec3<T>| {
        (shift + *step).length() <= limit
            && (worst.gap <= T::zero()
                || step.length() <= (worst.skin - worst.gap) * convert(256_u16))
    };
    let test = |step| body.least_by(step, &short_of(7)).map_or(Ok(()), |s| Err(s.keep(s.skin)));
    let propose = |planes: &mut Constraints<T>| planes.nearest_to(Vec3::zero()).filter(is_short);
    let Outcome::Found(step, ()) = constraints.search(MAX_ROUNDS, propose, test) else { return };

    // The limit is for the deepest sphere. A smaller one could still jump a thin wall.
    for sphere_index in 0..body.spheres.len() {
        let sphere = body.sphere_after(sphere_index, Vec3::zero(), T::zero());
        let center = sphere.inflated(-sphere.radius);
        if sphere.radius < worst.radius && body.world.sweep(&center, step).is_some() {
            return;
        }
    }
    body.shift += step;
}
