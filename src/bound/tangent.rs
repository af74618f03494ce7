//! The smallest sphere that two to four spheres, or points, all touch from inside.
//!
//! Everything is measured from a *frame*, a sphere of the caller's choosing. An answer is a step
//! from the frame's centre and a growth of its radius, with each other member's weight in the
//! centre. The *anchor* is the largest member: it is nearest the centre, so no equation that is
//! taken relative to it loses its digits.

use num_traits::Float;

use super::simplex::Simplex;
use crate::rounding::padded;
use crate::scalar::{eps, half, int, sqrt};
use crate::{Sphere, Vec3};

/// The answer for points, with the anchor as the frame. It is [`general`] with the zeros left out.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn of_points<T: Float>(
    count: usize,
    edge: impl Fn(usize) -> Vec3<T>,
) -> (Sphere<T>, [T; 3]) {
    let mut simplex = Simplex::new();
    for k in 0..count.min(3) {
        simplex.push(edge(k));
    }
    let amounts = simplex.solve(|k| edge(k).length_squared() * half());
    let center = simplex.vector(amounts);
    (Sphere::new(center, center.length()), simplex.weights(amounts))
}

/// A member as a frame sees it.
#[derive(Clone, Copy)]
pub(super) struct Seen<T> {
    pub offset: Vec3<T>,
    /// The frame's radius less the member's.
    pub room: T,
}

impl<T: Float> Seen<T> {
    #[inline(always)]
    pub(super) fn new(member: Sphere<T>, frame: &Sphere<T>) -> Self {
        Self { offset: member.center - frame.center, room: frame.radius - member.radius }
    }

    /// How far the member sticks out of an answer.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn excess(&self, answer: &Sphere<T>) -> T {
        self.offset.distance(answer.center) - (self.room + answer.radius)
    }

    /// The same in squared lengths, and halved.
    ///
    /// The large squares do not depend on the answer, so they round alike every time. With a
    /// small step, the rest is precise far beyond one epsilon of the radius.
    #[inline]
    pub(super) fn power(&self, answer: &Sphere<T>) -> T {
        let step = Self { offset: answer.center, room: -answer.radius };
        (self.square() + step.square()) * half() - step.offset.dot(self.offset)
            + step.room * self.room
    }

    /// Its power less the anchor's, which is linear in the answer.
    #[inline(never)]
    fn lead(&self, anchor: &Self, answer: &Sphere<T>) -> T {
        (self.square() - anchor.square()) * half()
            - answer.center.dot(self.offset - anchor.offset)
            - answer.radius * (self.room - anchor.room)
    }

    #[inline]
    fn square(&self) -> T {
        self.offset.length_squared() - self.room * self.room
    }
}

/// The answer for any members, with NaN weights if there is none.
///
/// All touch when each has no [lead](Seen::lead) over the anchor, which makes the centre linear in
/// the radius, and the anchor touches, which is a quadratic.
#[inline(never)]
pub(super) fn general<T: Float>(
    frame: &Sphere<T>,
    anchor: &Seen<T>,
    count: usize,
    other: impl Fn(usize) -> Seen<T>,
) -> (Sphere<T>, [T; 3]) {
    let mut simplex = Simplex::new();
    (0..count).for_each(|k| simplex.push(other(k).offset - anchor.offset));
    let slope = simplex.vector(simplex.solve(|k| anchor.room - other(k).room));

    // Each round solves for what the last one left, since flat members make the first cancel.
    let mut answer = Sphere::new(anchor.offset, T::zero());
    for _ in 0..3 {
        answer.center =
            anchor.offset + simplex.vector(simplex.project(answer.center - anchor.offset));
        answer.center += simplex.vector(simplex.solve(|k| other(k).lead(anchor, &answer)));
        let growth = growth(anchor, &answer, slope);
        answer = Sphere::new(answer.center + slope * growth, answer.radius + growth);
    }

    // When they are flatter still, that is noise. So check that each does touch.
    let noise = padded((frame.radius + answer.radius) * eps(12), 0) * half();
    let mut touch = anchor.excess(&answer).abs() <= noise;
    for k in 0..count {
        touch &= other(k).excess(&answer).abs() <= noise;
    }
    let weights = simplex.weights(simplex.project(answer.center - anchor.offset));
    (answer, if touch { weights } else { [T::nan(); 3] })
}

/// The growth at which the anchor comes to touch, as the centre moves by `slope` for each unit.
/// Of the two forms of that root, this takes the one that does not cancel.
fn growth<T: Float>(anchor: &Seen<T>, answer: &Sphere<T>, slope: Vec3<T>) -> T {
    let (x, d) = (answer.center - anchor.offset, anchor.room + answer.radius);
    let linear = x.dot(slope) - d;
    let discriminant = sqrt((x - slope * d).length_squared() - x.cross(slope).length_squared());
    if linear < T::zero() {
        anchor.power(answer) * int(2) / (discriminant - linear)
    } else {
        (discriminant + linear) / (T::one() - slope.length_squared())
    }
}
