//! The list of surfaces that a slide reports.

use num_traits::Float;

use super::body::Body;
use super::constraints::{CAPACITY, Constraint, Constraints};
use super::surface::Surface;
use crate::Vec3;
use crate::math::index::At;
use crate::math::scalar::int;

/// The surfaces that a body ends resting on, nearest first, and then those that only deflected its
/// step. Each is a constraint through the origin, which says that a velocity may not push into it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Met<T> {
    pub surfaces: Constraints<T>,
    /// How many of `surfaces` are resting.
    pub resting: usize,
}

impl<T: Float> Met<T> {
    #[inline]
    pub(super) fn new() -> Self {
        Self { surfaces: Constraints::new(), resting: 0 }
    }

    /// Lists the surfaces that the body rests on after `step`, leaving out ghosts. It stops at the first
    /// that has an `objection` to the step, and returns that.
    ///
    /// A ghost is known only from a nearer surface, so each is found in a pass of its own, in order of
    /// gap. That needs no memory but the list, however many triangles are near.
    #[inline(never)]
    pub(super) fn list_resting(
        &mut self,
        body: &mut Body<'_, T>,
        step: Vec3<T>,
        objection: &dyn Fn(&Surface<T>) -> Option<Constraint<T>>,
    ) -> Option<Constraint<T>> {
        *self = Self::new();
        // For each listed surface, the sphere that rests on it and the gap.
        let mut rests = [(0, T::zero()); CAPACITY];
        loop {
            let is_new = |surface: &Surface<T>| {
                !self.surfaces.normals().iter().zip(&rests).any(|(&normal, &(member, gap))| {
                    // What another sphere rests on hides only a surface with the same normal.
                    let nearer_by =
                        if member == surface.member { surface.gap - gap } else { T::zero() };
                    surface.is_hidden_by(normal, nearer_by)
                })
            };
            // Once the list is full, one more pass looks for an objection from any of the rest.
            let is_full = self.surfaces.is_full();
            let is_wanted = |surface: &Surface<T>| !is_full || objection(surface).is_some();
            let surface = body.least_by(step, &|s| (is_new(s) && is_wanted(s)).then_some(s.gap))?;
            let verdict = objection(&surface);
            if is_full || verdict.is_some() {
                return verdict;
            }
            *rests.at_mut(self.resting) = (surface.member, surface.gap);
            self.surfaces.push(surface.keep(surface.start_gap), step);
            self.resting += 1;
        }
    }

    /// Adds the surfaces behind the `constraints` that turned `motion` into `step`.
    #[inline(never)]
    pub(super) fn add_deflecting(
        &mut self,
        constraints: &Constraints<T>,
        motion: Vec3<T>,
        step: Vec3<T>,
    ) {
        for k in 0..constraints.len() {
            let surface = Constraint { least: T::zero(), ..constraints.get(k) };
            if !self.surfaces.is_full() {
                if !self
                    .surfaces
                    .normals()
                    .iter()
                    .any(|&listed| is_one_surface(listed, surface.normal))
                {
                    self.surfaces.push(surface, step);
                }
            } else if step == Vec3::zero()
                && let Some(clipped) = self.surfaces.nearest_to(motion)
                && surface.is_broken_by(clipped)
            {
                // The body sits in a pit with more sides than the list holds. It must have the sides that
                // stopped the body, or `clip` would let the velocity build up against them.
                self.surfaces.push(surface, clipped);
            }
        }
    }
}

/// Whether two normals are within 1/32 of a radian. A curved surface is met up to a skin before the body
/// rests on it, and its normal turns meanwhile by about the skin over the radius, which is usually 1/100.
fn is_one_surface<T: Float>(a: Vec3<T>, b: Vec3<T>) -> bool {
    ((a - b) * int::<T>(32)).length_squared() <= T::one()
}
