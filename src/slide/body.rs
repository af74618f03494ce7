//! The spheres that move as one, and the surfaces that they find around them.

use num_traits::Float;

use super::surface::{Surface, resting_gap, skin_for};
use super::world::World;
use crate::math::rounding::padded;
use crate::math::scalar::{eps, larger, non_negative, smaller};
use crate::{Contact, Sphere, Vec3};

/// A body in its world.
pub(super) struct Body<'a, T> {
    pub world: &'a mut dyn World<T>,
    /// The spheres where the caller gave them.
    pub spheres: &'a [Sphere<T>],
    /// How far they have been moved since. A step starts from there.
    pub shift: Vec3<T>,
    /// The skin that is wanted, before any is added for rounding.
    pub wanted_skin: T,
    /// The [`extent`] of `spheres`.
    extent: T,
}

/// The largest absolute coordinate of any point of the spheres.
#[inline]
pub(super) fn extent<T: Float>(spheres: &[Sphere<T>]) -> T {
    spheres
        .iter()
        .fold(T::zero(), |most, sphere| larger(most, sphere.center.max_abs() + sphere.radius))
}

impl<'a, T: Float> Body<'a, T> {
    #[inline]
    pub(super) fn new(world: &'a mut dyn World<T>, spheres: &'a [Sphere<T>], skin: T) -> Self {
        Self { world, spheres, shift: Vec3::zero(), wanted_skin: skin, extent: extent(spheres) }
    }

    /// The error bound of every gap after `step`. Placing a centre costs up to √3/2 eps of its
    /// largest coordinate, and measuring from it to a plane about three times as much. The padding
    /// is for underflow, and keeps the result above zero.
    #[inline(never)]
    pub(super) fn error(&self, step: Vec3<T>) -> T {
        padded((self.extent + self.shift.max_abs() + step.max_abs()) * eps(4), 0)
    }

    /// The least skin that any surface has here.
    #[inline]
    pub(super) fn least_skin(&self) -> T {
        skin_for(self.wanted_skin, self.error(Vec3::zero()))
    }

    /// One sphere after `step`, grown by `margin`. A negative margin shrinks it, but not below a
    /// point.
    #[inline(never)]
    pub(super) fn sphere_after(&self, sphere_index: usize, step: Vec3<T>, margin: T) -> Sphere<T> {
        self.spheres.get(sphere_index).map_or_else(Sphere::invalid, |sphere| {
            Sphere::new(sphere.center + (self.shift + step), non_negative(sphere.radius + margin))
        })
    }

    /// How much of its skin the body has where it stands, from 1 for all of it, to 0 or less if it
    /// touches something.
    #[inline(never)]
    pub(super) fn skin_fraction(&mut self) -> T {
        let share = |surface: &Surface<T>| surface.gap / surface.skin;
        let thinnest = self.least_by(Vec3::zero(), &|surface| Some(share(surface)));
        thinnest.map_or(T::one(), |surface| smaller(share(&surface), T::one()))
    }

    /// Of the surfaces that the body rests on or overlaps after `step`, the one with the least
    /// `score`. One with no score is passed over.
    #[inline(never)]
    pub(super) fn least_by(
        &mut self,
        step: Vec3<T>,
        score: &dyn Fn(&Surface<T>) -> Option<T>,
    ) -> Option<Surface<T>> {
        let (wanted_skin, own_error) = (self.wanted_skin, self.error(step));
        // A shape's own error adds up to 5/4 × 4 + 2 = 7 times itself to this. Its tolerance is 8.
        let max_gap = resting_gap(skin_for(wanted_skin, own_error), own_error);
        let mut least: Option<(T, Surface<T>)> = None;
        for sphere_index in 0..self.spheres.len() {
            let sphere = self.sphere_after(sphere_index, step, T::zero());
            let mut consider = |index, Contact { distance: gap, normal, .. }, error| {
                let error = own_error + error;
                let skin = skin_for(wanted_skin, error);
                let (radius, start_gap) = (sphere.radius, gap - normal.dot(step));
                let surface =
                    Surface { index, sphere_index, radius, normal, gap, start_gap, error, skin };
                if gap <= resting_gap(skin, error)
                    && let Some(score) = score(&surface)
                    && least.as_ref().is_none_or(|(best, other)| {
                        (score, surface.tie_break()) < (*best, other.tie_break())
                    })
                {
                    least = Some((score, surface));
                }
            };
            self.world.for_each_part_near(&sphere, max_gap, &mut consider);
        }
        least.map(|(_, surface)| surface)
    }

    /// The first surface that comes within `margin` of the body along `step`.
    #[inline(always)]
    pub(super) fn first_hit(&mut self, step: Vec3<T>, margin: T) -> Option<Surface<T>> {
        // Each sphere need go only as far as those before it got.
        let (mut free, mut first) = (step, None);
        for sphere_index in 0..self.spheres.len() {
            if free != Vec3::zero()
                && let Some((index, hit)) =
                    self.world.sweep(&self.sphere_after(sphere_index, Vec3::zero(), margin), free)
            {
                first = Some((sphere_index, index, hit.normal));
                free *= hit.t;
            }
        }
        let (sphere_index, index, normal) = first?;
        Some(self.surface_of_hit(sphere_index, index, normal, free, margin))
    }

    /// The surface that a sphere hits after `step`, when it is swept with `margin`.
    #[inline(never)]
    fn surface_of_hit(
        &mut self,
        sphere_index: usize,
        index: usize,
        normal: Vec3<T>,
        step: Vec3<T>,
        margin: T,
    ) -> Surface<T> {
        let sphere = self.sphere_after(sphere_index, step, T::zero());
        let (radius, own_error) = (sphere.radius, self.error(step));
        let gap = larger(margin, -radius);
        let max_gap = resting_gap(non_negative(gap), own_error);
        // The error bound is that of the shape's nearest part. A tie goes to the smaller, whatever
        // the order of the parts.
        let mut nearest = (T::infinity(), T::zero());
        self.world.for_each_part_near(&sphere, max_gap, &mut |other, contact, error| {
            if other == index && (contact.distance, error) < nearest {
                nearest = (contact.distance, error);
            }
        });
        let error = own_error + nearest.1;
        let (start_gap, skin) = (gap - normal.dot(step), skin_for(self.wanted_skin, error));
        Surface { index, sphere_index, radius, normal, gap, start_gap, error, skin }
    }
}
