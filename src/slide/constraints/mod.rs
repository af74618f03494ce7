//! The plane solver that `slide` and `Character` share: the step nearest to a goal under a few
//! half-space constraints.
//!
//! The constraints are found by a cutting-plane method. A step is proposed and tested in the world,
//! and a surface that it violates adds its tangent plane. A convex shape lies wholly behind that
//! plane, so one constraint deals with it.
//!
//! The solver is Seidel's incremental one. If the best step so far violates the next constraint,
//! the new best step lies on that constraint's plane. So it is sought there, with one dimension
//! fewer, under the constraints that came before: first in space, then on a plane, then along a
//! crease.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{below, eps, half, int, larger, min, smaller, sqrt};
use crate::util::index::At;

/// At most three constraints decide a step. The others are kept so that they need not be found
/// again.
pub(crate) const CAPACITY: usize = 6;

/// The constraint that `normal · step >= least`, for a unit normal. It comes from the shape
/// `index`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint<T> {
    pub index: usize,
    pub normal: Vec3<T>,
    pub least: T,
}

impl<T: Float> Constraint<T> {
    /// How far `step` is from satisfying the constraint. It is negative if there is room to spare.
    #[inline]
    pub(crate) fn violation_by(&self, step: Vec3<T>) -> T {
        self.least - self.normal.dot(step)
    }

    /// Whether `step` falls short by more than its own rounding.
    #[inline]
    pub(crate) fn is_violated_by(&self, step: Vec3<T>) -> bool {
        self.violation_by(step) > dot_error(step)
    }

    /// The point of the constraint's plane that is nearest to `goal`.
    fn projected(&self, goal: Vec3<T>) -> Vec3<T> {
        let across = |v: Vec3<T>| v - self.normal * self.normal.dot(v);
        // The second projection takes out the rounding of the first, which is as large as the
        // goal's.
        let tangential = across(across(goal));
        let tangential =
            if tangential.sum_abs() <= dot_error(goal) { Vec3::zero() } else { tangential };
        tangential + self.normal * (self.least / self.normal.length_squared())
    }
}

/// A bound on the error of a dot product of `v` with a unit normal: 1.5 eps for the sum, and the
/// rest for the few epsilons by which a computed normal is off.
///
/// Whatever part of a goal is left by the constraints counts as zero if it is no more than this. A
/// push straight into a slope or a crease would otherwise make the body creep.
#[inline]
fn dot_error<T: Float>(v: Vec3<T>) -> T {
    v.sum_abs() * eps(8)
}

/// How far a mesh's normal can be off, in radians. Beside a seam, the gap to the next tile's edge
/// is longer than that to the face by only the square of the angle between their normals. So either
/// may be found.
#[inline]
pub(crate) fn normal_error<T: Float>() -> T {
    sqrt(eps(16))
}

/// How a [search](Constraints::search) ended.
pub(crate) enum Outcome<T, R> {
    /// This step passed the test, which gave this result.
    Found(Vec3<T>, R),
    /// The constraints leave no step.
    Blocked,
    /// The search was getting nowhere. This is the last step that it tried, which must not be
    /// taken.
    Undecided(Vec3<T>),
}

/// A list of up to [`CAPACITY`] constraints.
#[derive(Clone)]
pub(crate) struct Constraints<T> {
    list: [Constraint<T>; CAPACITY],
    len: usize,
}

impl<T: Float> Constraints<T> {
    #[inline(never)]
    pub(crate) fn new() -> Self {
        let unused = Constraint { index: 0, normal: Vec3::zero(), least: T::zero() };
        Self { list: [unused; CAPACITY], len: 0 }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, k: usize) -> Constraint<T> {
        *self.list.at(k)
    }

    /// Adds a constraint, and returns its place. If the list is full, it replaces the one that
    /// `step` satisfies most easily, which is the least likely to decide the next step.
    #[inline(never)]
    pub(crate) fn push(&mut self, new: Constraint<T>, step: Vec3<T>) -> usize {
        debug_assert!(self.len <= CAPACITY && !below(int(2), new.normal.length_squared()));
        let violation_by = |k: usize| self.get(k).violation_by(step);
        let looser = |a: usize, b: usize| if violation_by(b) < violation_by(a) { b } else { a };
        let k = if self.len < CAPACITY { self.len } else { (1..CAPACITY).fold(0, looser) };
        // The two walls of a snug passage would meet in a dead end, if their normals differed at
        // all.
        for old in &mut self.list {
            if (old.normal + new.normal).max_abs() <= normal_error() {
                old.normal = -new.normal;
            }
        }
        *self.list.at_mut(k) = new;
        self.len = self.len.max(k + 1);
        k
    }

    /// Starts with no constraints, and proposes up to `rounds` steps until one passes `test`. On
    /// failure, `test` returns a constraint that excludes the step.
    #[inline(always)]
    pub(crate) fn search<R>(
        &mut self,
        rounds: u8,
        propose: impl Fn(&mut Self) -> Option<Vec3<T>>,
        mut test: impl FnMut(Vec3<T>) -> Result<R, Constraint<T>>,
    ) -> Outcome<T, R> {
        self.len = 0;
        let mut refused = Vec3::zero();
        for round in 0..rounds {
            let Some(step) = propose(self) else { return Outcome::Blocked };
            if round > 0 && step == refused {
                break;
            }
            match test(step) {
                Ok(result) => return Outcome::Found(step, result),
                Err(violated) => _ = self.push(violated, step),
            }
            refused = step;
        }
        Outcome::Undecided(refused)
    }

    /// The nearest step to `goal`, if that is nearer than standing still. Otherwise the constraints
    /// are loosened until standing still satisfies them. So every step makes progress, and a body
    /// with a fixed goal cannot go round in a cycle.
    #[inline(never)]
    pub(crate) fn progress_towards(&mut self, goal: Vec3<T>) -> Option<Vec3<T>> {
        // This is |step - goal| < |goal|, in a form that a long goal does not swamp.
        let is_progress = |step: &Vec3<T>| step.length_squared() * half() < step.dot(goal);
        self.nearest_to(goal).filter(is_progress).or_else(|| {
            self.list.iter_mut().for_each(|plane| plane.least = min(plane.least, T::zero()));
            self.nearest_to(goal)
        })
    }

    /// The vector nearest to `velocity` that points into none of the planes.
    #[inline(never)]
    pub(crate) fn clip(&self, velocity: Vec3<T>) -> Vec3<T> {
        let mut cone = self.clone();
        cone.list.iter_mut().for_each(|plane| plane.least = T::zero());
        cone.nearest_to(velocity).unwrap_or(Vec3::zero())
    }

    /// The step nearest to `goal` that satisfies every constraint, or `None` if there is none.
    #[inline(never)]
    pub(crate) fn nearest_to(&self, goal: Vec3<T>) -> Option<Vec3<T>> {
        let mut step = goal;
        for plane in 0..self.len() {
            if self.get(plane).is_violated_by(step) {
                step = self.nearest_on_plane(plane, goal)?;
            }
        }
        Some(step)
    }

    /// The best step on the plane of one constraint, under those before it.
    fn nearest_on_plane(&self, plane: usize, goal: Vec3<T>) -> Option<Vec3<T>> {
        let mut step = self.get(plane).projected(goal);
        for other in 0..plane {
            if self.get(other).is_violated_by(step) {
                step = self.nearest_on_crease(plane, other, goal)?;
            }
        }
        Some(step)
    }

    /// The best step on the line where the planes of two constraints meet, under those before
    /// `other`.
    ///
    /// The line is measured from its point nearest to the origin. So a step into a corner depends
    /// on the constraints alone, has none of the goal's rounding, and is exactly zero for a body at
    /// rest.
    fn nearest_on_crease(&self, plane: usize, other: usize, goal: Vec3<T>) -> Option<Vec3<T>> {
        let (first, second) = (self.get(plane), self.get(other));
        // Subtracting first keeps the cross product accurate when the planes are nearly parallel.
        let turn = second.normal - first.normal * first.normal.dot(second.normal).signum();
        let crease = first.normal.cross(turn).try_normalize()?;
        let across = crease.cross(first.normal);
        let on_first = first.projected(Vec3::zero());
        let origin = on_first + across * (second.violation_by(on_first) / turn.dot(across));

        // Each earlier constraint cuts off one end of the line, unless it is parallel to it.
        let (mut low, mut high) = (T::neg_infinity(), T::infinity());
        for cut in (0..other).map(|k| self.get(k)) {
            let rate = cut.normal.dot(crease);
            if rate > dot_error(crease) {
                low = larger(low, cut.violation_by(origin) / rate);
            } else if rate < -dot_error(crease) {
                high = smaller(high, cut.violation_by(origin) / rate);
            }
        }
        let tangential = goal.dot(crease);
        let tangential = if tangential.abs() <= dot_error(goal) { T::zero() } else { tangential };
        let step = origin + crease * smaller(larger(tangential, low), high);

        // Both terms of the step have their noise, and so has this test.
        let is_met = |k: usize| self.get(k).violation_by(step) <= dot_error(step) * int(3);
        (step.is_finite() && (0..other).all(is_met)).then_some(step)
    }
}

#[cfg(test)]
mod tests;
