//! The cutting-plane loop, which moving and escaping share.

use num_traits::Float;

use super::body::Body;
use super::constraints::{Constraint, Constraints};
use crate::Vec3;

/// The most steps that one search tries. A floor takes two and a corner four, since a flat surface is
/// met only once. This leaves room for the list of constraints to be renewed three times on curved ones.
const MAX_ROUNDS: usize = 24;

/// What a search wants, and what it will accept.
pub(super) trait Policy<T> {
    /// The best step under the constraints so far, or `None` if they leave no step worth trying.
    fn propose(&self, constraints: &mut Constraints<T>) -> Option<Vec3<T>>;

    /// Tries `step` in the world. If it will not do, this gives a constraint that rules it out.
    fn object(&mut self, body: &mut Body<'_, T>, step: Vec3<T>) -> Option<Constraint<T>>;
}

/// How a search ended.
pub(super) enum Outcome<T> {
    /// Nothing objects to this step.
    Found(Vec3<T>),
    /// The constraints leave no step.
    Blocked,
    /// The search was getting nowhere. This is the last step that it tried, which must not be taken.
    Undecided(Vec3<T>),
}

/// Proposes steps until nothing objects. It leaves the objections in the body's `constraints`.
#[inline(always)]
pub(super) fn search<T: Float>(body: &mut Body<'_, T>, policy: &mut impl Policy<T>) -> Outcome<T> {
    body.constraints.clear();
    let mut refused = Vec3::zero();
    for round in 0..MAX_ROUNDS {
        let Some(step) = policy.propose(body.constraints) else { return Outcome::Blocked };
        if round > 0 && step == refused {
            break;
        }
        let Some(objection) = policy.object(body, step) else { return Outcome::Found(step) };
        body.constraints.push(objection, step);
        refused = step;
    }
    Outcome::Undecided(refused)
}
