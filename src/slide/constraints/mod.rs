//! A few half-space constraints on a step, and the nearest step that meets them all.
//!
//! The solver is Seidel's incremental one. If the best step so far breaks the next constraint, the new
//! best step lies on that constraint's plane. So it is sought there, with one dimension fewer, under the
//! constraints that came before: first in space, then on a plane, then along a crease.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{eps, int, larger, min, smaller, sqrt};
use crate::util::index::At;

/// At most three constraints decide a step. The others spare the search from meeting them again.
pub(super) const CAPACITY: usize = 6;

/// The demand that `normal · step >= least`, for a unit normal. It comes from the shape `index`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint<T> {
    pub index: usize,
    pub normal: Vec3<T>,
    pub least: T,
}

impl<T: Float> Constraint<T> {
    /// How far `step` is from meeting the constraint. It is negative if there is room to spare.
    #[inline]
    pub(super) fn shortfall(&self, step: Vec3<T>) -> T {
        self.least - self.normal.dot(step)
    }

    /// Whether `step` falls short by more than its own rounding.
    #[inline]
    pub(super) fn is_broken_by(&self, step: Vec3<T>) -> bool {
        self.shortfall(step) > noise(step)
    }

    /// The point of the constraint's plane that is nearest to `goal`.
    fn projected(&self, goal: Vec3<T>) -> Vec3<T> {
        let across = |v: Vec3<T>| v - self.normal * self.normal.dot(v);
        // The second projection takes out the rounding of the first, which is as large as the goal's.
        let slip = across(across(goal));
        let slip = if slip.sum_abs() <= noise(goal) { Vec3::zero() } else { slip };
        slip + self.normal * (self.least / self.normal.length_squared())
    }
}

/// A bound on the error of a dot product of `v` with a unit normal: 1.5 eps for the sum, and the rest for
/// the few epsilons by which a computed normal is off.
///
/// Whatever part of a goal is left by the constraints counts as zero if it is no more than this. A push
/// straight into a slope or a crease would otherwise make the body creep.
#[inline]
fn noise<T: Float>(v: Vec3<T>) -> T {
    v.sum_abs() * eps(8)
}

/// How far a mesh's normal can be off, in radians. Beside a seam, the gap to the next tile's edge is longer than
/// that to the face by only the square of the angle between their normals. So either may be found.
#[inline]
pub(super) fn normal_error<T: Float>() -> T {
    sqrt(eps(16))
}

/// A list of up to [`CAPACITY`] constraints.
pub(super) struct Constraints<T> {
    list: [Constraint<T>; CAPACITY],
    len: usize,
}

impl<T: Float> Constraints<T> {
    #[inline(never)]
    pub(super) fn new() -> Self {
        let unused = Constraint { index: 0, normal: Vec3::zero(), least: T::zero() };
        Self { list: [unused; CAPACITY], len: 0 }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn get(&self, k: usize) -> Constraint<T> {
        *self.list.at(k)
    }

    /// Adds a constraint, and returns its place. If the list is full, it replaces the one that `step` meets
    /// most easily, which is the least likely to decide the next step.
    #[inline(never)]
    pub(super) fn push(&mut self, new: Constraint<T>, step: Vec3<T>) -> usize {
        let shortfall = |k: usize| self.get(k).shortfall(step);
        let looser = |a: usize, b: usize| if shortfall(b) < shortfall(a) { b } else { a };
        let k = if self.len < CAPACITY { self.len } else { (1..CAPACITY).fold(0, looser) };
        // The two walls of a snug passage would meet in a dead end, if their normals differed at all.
        for old in &mut self.list {
            if (old.normal + new.normal).max_abs() <= normal_error() {
                old.normal = -new.normal;
            }
        }
        *self.list.at_mut(k) = new;
        self.len = self.len.max(k + 1);
        k
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Loosens the constraints until standing still meets them.
    #[inline]
    pub(super) fn allow_standing_still(&mut self) {
        for constraint in &mut self.list {
            constraint.least = min(constraint.least, T::zero());
        }
    }

    /// The step nearest to `goal` that meets every constraint, or `None` if there is none.
    #[inline(never)]
    pub(super) fn nearest_to(&self, goal: Vec3<T>) -> Option<Vec3<T>> {
        let mut step = goal;
        for plane in 0..self.len() {
            if self.get(plane).is_broken_by(step) {
                step = self.nearest_on_plane(plane, goal)?;
            }
        }
        Some(step)
    }

    /// The best step on the plane of one constraint, under those before it.
    fn nearest_on_plane(&self, plane: usize, goal: Vec3<T>) -> Option<Vec3<T>> {
        let mut step = self.get(plane).projected(goal);
        for other in 0..plane {
            if self.get(other).is_broken_by(step) {
                step = self.nearest_on_crease(plane, other, goal)?;
            }
        }
        Some(step)
    }

    /// The best step on the line where the planes of two constraints meet, under those before `other`.
    ///
    /// The line is measured from its point nearest to the origin. So a step into a corner depends on
    /// the constraints alone, has none of the goal's rounding, and is exactly zero for a body at rest.
    fn nearest_on_crease(&self, plane: usize, other: usize, goal: Vec3<T>) -> Option<Vec3<T>> {
        let (first, second) = (self.get(plane), self.get(other));
        // Subtracting first keeps the cross product accurate when the planes are nearly parallel.
        let turn = second.normal - first.normal * first.normal.dot(second.normal).signum();
        let crease = first.normal.cross(turn).try_normalize()?;
        let across = crease.cross(first.normal);
        let on_first = first.projected(Vec3::zero());
        let origin = on_first + across * (second.shortfall(on_first) / turn.dot(across));

        // Each earlier constraint cuts off one end of the line, unless it is parallel to it.
        let (mut low, mut high) = (T::neg_infinity(), T::infinity());
        for cut in (0..other).map(|k| self.get(k)) {
            let rate = cut.normal.dot(crease);
            if rate > noise(crease) {
                low = larger(low, cut.shortfall(origin) / rate);
            } else if rate < -noise(crease) {
                high = smaller(high, cut.shortfall(origin) / rate);
            }
        }
        let slip = goal.dot(crease);
        let slip = if slip.abs() <= noise(goal) { T::zero() } else { slip };
        let step = origin + crease * smaller(larger(slip, low), high);

        // Both terms of the step have their noise, and so has this test.
        let is_met = |k: usize| self.get(k).shortfall(step) <= noise(step) * int(3);
        (step.is_finite() && (0..other).all(is_met)).then_some(step)
    }
}

#[cfg(test)]
mod tests;
