//! How rounding the centre can spoil a step.
//!
//! The search finds a step, but the caller gets a centre, whose coordinates may be far coarser.
//! That matters only where a gap or a step is shorter than a gap's [error bound](Body::error).
//!
//! | What rounding may do | The remedy |
//! |---|---|
//! | Close a gap | [`touches_when_rounded`] finds that, and a shorter step is tried |
//! | Lose a step, so that the body hovers | [`nudge_for`] lengthens the step |
//! | Turn a step round, so that the body rocks | [`is_rocking`] finds that, and the body stands still |

use num_traits::Float;

use super::body::Body;
use super::constraints::normal_error;
use super::resting::Contacts;
use crate::Vec3;

/// How far `step` moves the first sphere's centre, once that is rounded.
#[inline(never)]
fn rounded<T: Float>(body: &Body<'_, T>, step: Vec3<T>) -> Vec3<T> {
    let center_after = |step| body.sphere_after(0, step, T::zero()).center;
    center_after(step) - center_after(Vec3::zero())
}

/// Whether the caller could find a touch on the way along `step` or at its end, although it clears
/// every shape by `margin`.
///
/// Only a body that is wedged, or that has a very thin skin for so long a step, has too little
/// margin to rule that out. This is inlined so that its sweeps take no more of a firmware's stack
/// than those of the search.
#[inline(always)]
pub(super) fn touches_when_rounded<T: Float>(
    body: &mut Body<'_, T>,
    step: Vec3<T>,
    margin: T,
) -> bool {
    if margin >= body.error(step) {
        return false;
    }
    // The result does not say where a push or an earlier substep left the body. So a caller knows
    // the way only if there was none.
    if body.shift == Vec3::zero() {
        let way = rounded(body, step);
        for sphere_index in 0..body.spheres.len() {
            let sphere = body.sphere_after(sphere_index, Vec3::zero(), T::zero());
            if body.world.sweep(&sphere, way).is_some() {
                return true;
            }
        }
    }
    ends_touching(body, step)
}

/// Whether any sphere touches a shape, if the caller moves each by the whole change in the first
/// one's centre.
#[inline(never)]
fn ends_touching<T: Float>(body: &mut Body<'_, T>, step: Vec3<T>) -> bool {
    let Some(first) = body.spheres.first() else { return false };
    let (change, mut touches) =
        (body.sphere_after(0, step, T::zero()).center - first.center, false);
    for sphere in body.spheres {
        let end = sphere.translated(change);
        body.world.for_each_part_near(&end, T::zero(), &mut |_, contact, _| {
            touches |= contact.distance <= T::zero();
        });
    }
    touches
}

/// What to add to the goal if `step` is shorter than `error`, and heads into the surfaces that it
/// ends `resting` on.
///
/// A surface is reported as resting a little before it stops the body, and from then on the caller
/// clips the velocity against it. What is left of the motion may be too short for the coordinates
/// to show, and the body would hover there, or drift in whichever coordinate is finest. So such a
/// step gets a nudge of one error bound. That goes along the part which will be clipped. Along the
/// whole step, it would help a body uphill for ever.
#[inline(never)]
pub(super) fn nudge_for<T: Float>(
    step: Vec3<T>,
    error: T,
    resting: &Contacts<T>,
) -> Option<Vec3<T>> {
    if step == Vec3::zero() || step.max_abs() >= error {
        return None;
    }
    let inwards = step - resting.clip(step);
    let is_parallel = inwards.sum_abs() <= step.sum_abs() * normal_error();
    if is_parallel { None } else { Some(inwards.try_normalize()? * error) }
}

/// Whether `step` would only rock the body in a shallow hollow, such as a mesh has.
///
/// Faces that are too nearly level to tell from ghost contacts are not rested on, so each frame may
/// meet another of them, and be sent back. So a very short step that such a face deflects must gain
/// ground after rounding too.
#[inline(never)]
pub(super) fn is_rocking<T: Float>(
    body: &Body<'_, T>,
    motion: Vec3<T>,
    step: Vec3<T>,
    contacts: &Contacts<T>,
) -> bool {
    let is_deflected_in_passing = contacts.normals().len() > contacts.resting_normals().len();
    if !is_deflected_in_passing || step.max_abs() >= body.error(step) {
        return false;
    }
    let moved = rounded(body, step);
    moved != Vec3::zero() && moved.dot(motion) <= T::zero()
}
