//! The list of surfaces that a slide reports.

use num_traits::Float;

use super::body::Body;
use super::constraints::{CAPACITY, Constraint, Constraints};
use super::surface::Surface;
use crate::Vec3;
use crate::math::scalar::int;
use crate::util::index::{At, in_range};

/// The surfaces that a body ends resting on, nearest first, and then those that only deflected its
/// step.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Contacts<T> {
    indices: [usize; CAPACITY],
    normals: [Vec3<T>; CAPACITY],
    len: u8,
    /// How many of them are resting.
    resting: u8,
}

impl<T> Contacts<T> {
    #[inline]
    fn len(&self) -> usize {
        in_range::<{ CAPACITY + 1 }>(self.len.into())
    }

    #[inline]
    pub(super) fn indices(&self) -> &[usize] {
        &self.indices[..self.len()]
    }

    #[inline]
    pub(super) fn normals(&self) -> &[Vec3<T>] {
        &self.normals[..self.len()]
    }

    #[inline]
    pub(super) fn resting_normals(&self) -> &[Vec3<T>] {
        self.normals().get(..self.resting.into()).unwrap_or(&[])
    }
}

impl<T: Float> Contacts<T> {
    #[inline(never)]
    pub(super) fn new() -> Self {
        Self { indices: [0; CAPACITY], normals: [Vec3::zero(); CAPACITY], len: 0, resting: 0 }
    }

    #[inline(never)]
    fn clear(&mut self) {
        *self = Self::new();
    }

    /// Puts a surface in place `k`, which is in use or is the first free one.
    #[inline]
    fn set(&mut self, k: usize, index: usize, normal: Vec3<T>) {
        debug_assert!(k <= self.len() && k < CAPACITY && self.resting <= self.len);
        *self.indices.at_mut(k) = index;
        *self.normals.at_mut(k) = normal;
        self.len = self.len.max(k as u8 + 1);
    }

    /// The non-penetration constraints on a velocity.
    #[inline(never)]
    fn constraints(&self) -> Constraints<T> {
        let mut constraints = Constraints::new();
        for (&index, &normal) in self.indices().iter().zip(self.normals()) {
            constraints.push(Constraint { index, normal, least: T::zero() }, Vec3::zero());
        }
        constraints
    }

    /// The velocity nearest to `velocity` that pushes into none of the surfaces.
    #[inline(never)]
    pub(super) fn clip(&self, velocity: Vec3<T>) -> Vec3<T> {
        self.constraints().nearest_to(velocity).unwrap_or(Vec3::zero())
    }

    /// Lists the surfaces that the body rests on where it stands.
    #[inline(never)]
    pub(super) fn list_standing(&mut self, body: &mut Body<'_, T>) {
        _ = self.list_resting(body, Vec3::zero(), &|_| None);
    }

    /// Lists the surfaces that the body rests on after `step`, leaving out ghost contacts. It stops
    /// at the first for which `violation` gives a constraint, and returns that.
    ///
    /// A ghost is known only from a nearer surface, so each is found in a pass of its own, in order
    /// of gap. That needs no memory but the list, however many triangles are near.
    #[inline(always)]
    pub(super) fn list_resting(
        &mut self,
        body: &mut Body<'_, T>,
        step: Vec3<T>,
        violation: &dyn Fn(&Surface<T>) -> Option<Constraint<T>>,
    ) -> Result<(), Constraint<T>> {
        self.clear();
        // For each listed surface, the sphere that rests on it and the gap.
        let mut rests = [(0, T::zero()); CAPACITY];
        loop {
            let is_new = |surface: &Surface<T>| {
                !self.normals().iter().zip(&rests).any(|(&normal, &(sphere_index, gap))| {
                    // What another sphere rests on hides only a surface with the same normal.
                    let nearer_by = if sphere_index == surface.sphere_index {
                        surface.gap - gap
                    } else {
                        T::zero()
                    };
                    surface.is_hidden_by(normal, nearer_by)
                })
            };
            // Once the list is full, one more pass looks for a violation from any of the rest.
            let is_full = self.len() == CAPACITY;
            let is_wanted = |surface: &Surface<T>| !is_full || violation(surface).is_some();
            let nearest = body.least_by(step, &|s| (is_new(s) && is_wanted(s)).then_some(s.gap));
            let Some(surface) = &nearest else { return Ok(()) };
            let verdict = violation(surface);
            if is_full || verdict.is_some() {
                return verdict.map_or(Ok(()), Err);
            }
            *rests.at_mut(self.len()) = (surface.sphere_index, surface.gap);
            self.set(self.len(), surface.index, surface.normal);
            self.resting += 1;
        }
    }

    /// The index and the normal of the first surface.
    #[inline]
    pub(super) fn first(&self) -> Option<(usize, Vec3<T>)> {
        self.indices().first().copied().zip(self.normals().first().copied())
    }

    /// Adds a surface that is not rested on, if it is new and there is room.
    #[inline(never)]
    pub(super) fn add(&mut self, index: usize, normal: Vec3<T>) {
        if self.len() < CAPACITY && !self.normals().iter().any(|&old| is_one_surface(old, normal)) {
            self.set(self.len(), index, normal);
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
            if self.len() < CAPACITY {
                self.add(surface.index, surface.normal);
            } else if step == Vec3::zero() {
                // The body sits in a pit with more sides than the list holds. It must have the
                // sides that stopped the body, or `clip` would let the velocity build up against
                // them.
                let mut listed = self.constraints();
                if let Some(clipped) = listed.nearest_to(motion)
                    && surface.is_violated_by(clipped)
                {
                    self.set(listed.push(surface, clipped), surface.index, surface.normal);
                }
            }
        }
    }
}

/// Whether two normals are within 1/32 of a radian. A curved surface is met up to a skin before the
/// body rests on it, and its normal turns meanwhile by about the skin over the radius, which is
/// usually 1/100.
fn is_one_surface<T: Float>(a: Vec3<T>, b: Vec3<T>) -> bool {
    ((a - b) * int::<T>(32)).length_squared() <= T::one()
}
