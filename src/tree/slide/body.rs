//! The spheres that move as one, and the surfaces that they find around them.

use num_traits::Float;

use super::surface::{Surface, resting_gap, skin_for};
use super::world::{Among, World};
use crate::math::rounding::padded;
use crate::math::scalar::{eps, larger, non_negative, smaller};
use crate::{Contact, Hit, Sphere, Vec3};

/// A body in its world.
pub(super) struct Body<'a, T> {
    pub world: &'a mut dyn World<T>,
    /// The spheres where the caller gave them.
    spheres: &'a [Sphere<T>],
    /// How far they have been moved since. A step starts from there.
    pub shift: Vec3<T>,
    /// The skin that is wanted, before any is added for rounding.
    pub wanted_skin: T,
    /// The largest absolute coordinate of any point of `spheres`.
    pub extent: T,
}

impl<'a, T: Float> Body<'a, T> {
    #[inline]
    pub(super) fn new(world: &'a mut dyn World<T>, spheres: &'a [Sphere<T>], skin: T) -> Self {
        let farther =
            |most, sphere: &Sphere<T>| larger(most, sphere.center.max_abs() + sphere.radius);
        let extent = spheres.iter().fold(T::zero(), farther);
        Self { world, spheres, shift: Vec3::zero(), wanted_skin: skin, extent }
    }

    /// The diameter of the largest sphere.
    #[inline]
    pub(super) fn width(&self) -> T {
        self.spheres.iter().fold(T::zero(), |most, sphere| larger(most, sphere.diameter()))
    }

    /// The rounding that every gap has after `step`. Placing a centre costs up to √3/2 eps of its
    /// largest coordinate, and measuring from it to a plane about three times as much.
    #[inline(never)]
    fn rounding(&self, step: Vec3<T>) -> T {
        padded((self.extent + self.shift.max_abs() + step.max_abs()) * eps(4), 0)
    }

    /// The least skin that any surface has here.
    #[inline]
    pub(super) fn least_skin(&self) -> T {
        skin_for(self.wanted_skin, self.rounding(Vec3::zero()))
    }

    /// Each sphere after `step`, with its position in the body.
    #[inline(always)]
    pub(super) fn members(
        &self,
        step: Vec3<T>,
    ) -> impl Iterator<Item = (usize, Sphere<T>)> + use<'a, T> {
        let shift = self.shift + step;
        self.spheres.iter().map(move |sphere| sphere.translated(shift)).enumerate()
    }

    /// How much of its skin the body has where it stands, from 1 for all of it, to 0 or less if it
    /// touches something.
    #[inline(never)]
    pub(super) fn skin_share(&mut self) -> T {
        let share = |surface: &Surface<T>| surface.gap / surface.skin;
        let thinnest = self.least_by(Vec3::zero(), &|surface| Some(share(surface)));
        thinnest.map_or(T::one(), |surface| smaller(share(&surface), T::one()))
    }

    /// Of the surfaces that the body rests on or overlaps after `step`, the one with the least `score`.
    /// One with no score is passed over.
    #[inline(never)]
    pub(super) fn least_by(
        &mut self,
        step: Vec3<T>,
        score: &dyn Fn(&Surface<T>) -> Option<T>,
    ) -> Option<Surface<T>> {
        let (wanted_skin, own_rounding) = (self.wanted_skin, self.rounding(step));
        // A shape's own error widens this by 7 times that error, which is within its leeway.
        let max_gap = resting_gap(skin_for(wanted_skin, own_rounding), own_rounding);
        let mut least: Option<(T, Surface<T>)> = None;
        for (member, sphere) in self.members(step) {
            let mut consider = |index, Contact { distance: gap, normal, .. }, error| {
                let rounding = own_rounding + error;
                let skin = skin_for(wanted_skin, rounding);
                let (radius, start_gap) = (sphere.radius, gap - normal.dot(step));
                let surface =
                    Surface { index, member, radius, normal, gap, start_gap, rounding, skin };
                if gap <= resting_gap(skin, rounding)
                    && let Some(score) = score(&surface)
                    && least.as_ref().is_none_or(|(best, other)| {
                        (score, surface.tie_break()) < (*best, other.tie_break())
                    })
                {
                    least = Some((score, surface));
                }
            };
            self.world.for_each_contact(&sphere, max_gap, Among::All, &mut consider);
        }
        least.map(|(_, surface)| surface)
    }

    /// The first surface that comes within `margin` of the body along `step`. A negative margin shrinks
    /// the spheres, but not below points.
    #[inline(always)]
    pub(super) fn first_hit(
        &mut self,
        step: Vec3<T>,
        margin: T,
        among: Among,
    ) -> Option<Surface<T>> {
        if step == Vec3::zero() {
            return None;
        }
        let mut first: Option<(usize, usize, Hit<T>)> = None;
        for (member, sphere) in self.members(Vec3::zero()) {
            let swept = Sphere::new(sphere.center, non_negative(sphere.radius + margin));
            if let Some((index, hit)) = self.world.sweep(&swept, step, among)
                && first.as_ref().is_none_or(|(.., other)| hit.t < other.t)
            {
                first = Some((member, index, hit));
            }
        }
        let (member, index, hit) = first?;
        self.surface_of_hit(member, index, hit.normal, step * hit.t, margin)
    }

    /// The surface that a sphere meets after `step`, when it is swept with `margin`.
    #[inline(never)]
    fn surface_of_hit(
        &self,
        member: usize,
        index: usize,
        normal: Vec3<T>,
        step: Vec3<T>,
        margin: T,
    ) -> Option<Surface<T>> {
        let sphere = self.spheres.get(member)?.translated(self.shift + step);
        let (radius, own_rounding) = (sphere.radius, self.rounding(step));
        let gap = larger(margin, -radius);
        let max_gap = resting_gap(non_negative(gap), own_rounding);
        let rounding = own_rounding + self.world.error_at(index, &sphere, max_gap);
        let (start_gap, skin) = (gap - normal.dot(step), skin_for(self.wanted_skin, rounding));
        Some(Surface { index, member, radius, normal, gap, start_gap, rounding, skin })
    }
}
