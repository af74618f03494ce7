//! Finding the ground, by a downward sweep of the foot. A ray would fall through gaps.

use num_traits::Float;

use super::Stance;
use super::body::Body;
use crate::math::scalar::{int, larger, non_negative, smaller};
use crate::{Hit, Sphere, Vec3};

/// What the character stands on.
#[derive(Clone, Copy)]
pub(super) struct Ground<T> {
    pub index: usize,
    /// The normal of the walkable surface.
    pub normal: Vec3<T>,
    /// The normal where the foot touches, which may be on a steep edge of that surface.
    pub contact_normal: Vec3<T>,
}

/// Where the lowered foot first touches.
#[derive(Clone, Copy)]
pub(super) struct FootContact<T> {
    pub index: usize,
    pub normal: Vec3<T>,
    /// How far the feet must rise to stand there. It is negative for a drop.
    pub rise: T,
    /// Whether the foot overlapped this where its sweep started.
    pub is_at_start: bool,
}

impl<T: Float> Body<'_, T> {
    /// How far the ground may be below a character and still hold it, as a lift that is going down
    /// does.
    #[inline]
    pub(super) fn snap_distance(&self) -> T {
        self.radius / int(4)
    }

    /// A squeezed body has a thinner foot, which passes whatever squeezes it.
    fn foot_radius(&self) -> T {
        let squeezed = self.radius + self.target_gap - self.skin * int(3) / int(4);
        larger(smaller(self.radius, squeezed), self.radius / int(16))
    }

    /// The height of a contact above the feet that stand on it.
    #[inline]
    pub(super) fn height_of_contact(&self, normal: Vec3<T>) -> T {
        self.foot_radius() * (T::one() - normal.dot(self.up))
    }

    /// Sweeps the foot from `above` the feet to `below` them.
    #[inline(never)]
    pub(super) fn lower_foot(
        &mut self,
        feet: Vec3<T>,
        above: T,
        below: T,
    ) -> Option<FootContact<T>> {
        let radius = self.foot_radius();
        let foot = Sphere::new(feet + self.up * (radius + above), radius);
        let (index, hit) = self.world.sweep(&foot, self.up * -(above + below))?;
        let rise = above - (above + below) * hit.t;
        Some(FootContact { index, normal: hit.normal, rise, is_at_start: hit.t == T::zero() })
    }

    /// The stance on `contact`, if the character may get there from `start` by a horizontal `step`.
    ///
    /// That is so on a walkable slope, with `spare` more rise than the step explains, and on a
    /// kerb. A steep contact is on a kerb if the ground is walkable or falls away just beyond it.
    /// That one rule takes in square edges, bevels, pipes and leaning risers.
    #[inline(never)]
    pub(super) fn stand_on(
        &mut self,
        contact: &FootContact<T>,
        start: Vec3<T>,
        step: Vec3<T>,
        spare: T,
    ) -> Option<Stance<T>> {
        let FootContact { index, normal: contact_normal, rise, .. } = *contact;
        let (feet, is_walkable) = (start + step + self.up * rise, self.is_walkable(contact_normal));
        let mut normal = contact_normal;
        if !(is_walkable && rise <= step.length() * self.slope_tan + spare) {
            let (height, limit) =
                (self.height_of_contact(contact_normal), self.step_height + self.tolerance);
            let mut climb = non_negative(rise);
            if climb + height > limit {
                climb = non_negative(climb - non_negative(self.rise_ahead(start, contact_normal)));
            }
            if climb + height > limit {
                return None;
            }
            if !is_walkable {
                normal = self.ground_beyond(feet, contact_normal, climb)?;
            }
        }
        Some(Stance { feet, ground: Some(Ground { index, normal, contact_normal }) })
    }

    /// How far walkable ground rises from the feet to the rim of the foot, on the side of a
    /// contact. A kerb is measured from there.
    fn rise_ahead(&mut self, feet: Vec3<T>, contact_normal: Vec3<T>) -> T {
        let ahead = -self.horizontal_part(contact_normal).try_normalize().unwrap_or(Vec3::zero());
        let start = feet + (ahead * (int::<T>(15) / int(16)) + self.up) * self.radius;
        let hit = self.world.sweep(&Sphere::point(start), self.up * -self.radius);
        let walkable = hit.filter(|(_, hit)| hit.t > T::zero() && self.is_walkable(hit.normal));
        // The ray may land on a low kerb itself, whose height its own slope does not explain.
        walkable.map_or(T::zero(), |(_, Hit { t, normal, .. })| {
            self.radius * smaller(T::one() - t, -normal.dot(ahead) / normal.dot(self.up))
        })
    }

    /// The normal of the ground up to a radius beyond a contact, if that is walkable or falls away.
    /// It must be within the step height of the feet, both before and after their `climb`. The next
    /// call then finds the same ground.
    fn ground_beyond(
        &mut self,
        feet: Vec3<T>,
        contact_normal: Vec3<T>,
        climb: T,
    ) -> Option<Vec3<T>> {
        let to_touch = self.horizontal_part(contact_normal) * -self.foot_radius();
        let (beyond, height) =
            (to_touch.try_normalize()? * self.radius, self.step_height + self.skin);
        let (knee, reach) = (feet + self.up * height, to_touch + beyond);
        // A ray must not start behind a slope that has no inside, or it would find the floor under
        // that.
        let mut room = T::infinity();
        for drop in [T::zero(), climb].into_iter().take(1 + usize::from(climb > self.skin)) {
            let wall = self.world.sweep(&Sphere::point(knee - self.up * drop), reach);
            room = wall.map_or(room, |(_, hit)| smaller(room, reach.length() * hit.t - self.skin));
        }
        // A ledge that is narrower than the first of these gives no foothold.
        [4, 2, 1].into_iter().find_map(|divisor| {
            let offset = to_touch + beyond / int::<T>(divisor);
            let ray = (offset.length() < room).then_some(Sphere::point(knee + offset))?;
            let (_, Hit { normal, .. }) = self.world.sweep(&ray, self.up * -(height + height))?;
            let falls_away = normal.dot(beyond) * int(2) > self.radius;
            if self.is_walkable(normal) { Some(normal) } else { falls_away.then_some(self.up) }
        })
    }
}
