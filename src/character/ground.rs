//! Finding the ground, by a downward sweep of the foot. A ray would fall through gaps.

use num_traits::Float;

use super::Stance;
use super::body::Body;
use crate::math::scalar::{int, larger, smaller};
use crate::{Sphere, Vec3};

/// What the character stands on.
#[derive(Clone, Copy)]
pub(super) struct Ground<T> {
    pub index: usize,
    /// The normal of the gentle surface.
    pub normal: Vec3<T>,
    /// The normal where the foot touches, which may be on a steep edge of that surface.
    pub touch_normal: Vec3<T>,
}

/// Where the lowered foot first touches.
#[derive(Clone, Copy)]
pub(super) struct Touch<T> {
    pub index: usize,
    pub normal: Vec3<T>,
    /// How far the feet must rise to stand there. It is negative for a drop.
    pub rise: T,
    /// Whether the foot overlapped this where its sweep started.
    pub is_at_start: bool,
}

impl<T: Float> Body<'_, T> {
    /// How far the ground may be below a character and still hold it, as a lift that is going down does.
    #[inline]
    pub(super) fn snap_distance(&self) -> T {
        self.radius / int(4)
    }

    /// A squeezed body has a thinner foot, which passes whatever squeezes it.
    fn foot_radius(&self) -> T {
        let squeezed = self.radius + self.target_gap - self.skin * int(3) / int(4);
        larger(smaller(self.radius, squeezed), self.radius / int(16))
    }

    /// The height of a touch above the feet that stand on it.
    #[inline]
    pub(super) fn height_of_touch(&self, normal: Vec3<T>) -> T {
        self.foot_radius() * (T::one() - normal.dot(self.up))
    }

    /// Sweeps the foot from `above` the feet to `below` them.
    #[inline(never)]
    pub(super) fn lower_foot(&mut self, feet: Vec3<T>, above: T, below: T) -> Option<Touch<T>> {
        let radius = self.foot_radius();
        let foot = Sphere::new(feet + self.up * (radius + above), radius);
        let (index, hit) = self.world.sweep(&foot, self.up * -(above + below))?;
        let rise = above - (above + below) * hit.t;
        Some(Touch { index, normal: hit.normal, rise, is_at_start: hit.t == T::zero() })
    }

    /// The stance on `touch`, if the character may get there from `feet` after going `distance` sideways.
    ///
    /// That is so on a gentle slope, and on a step. A steep touch is on a step if there is gentle ground just beyond it.
    /// That one rule takes in square edges, bevels, pipes and leaning risers.
    #[inline(never)]
    pub(super) fn stand_on(
        &mut self,
        touch: &Touch<T>,
        feet: Vec3<T>,
        distance: T,
    ) -> Option<Stance<T>> {
        let Touch { index, normal: touch_normal, rise, .. } = *touch;
        let (end, climb) = (feet + self.up * rise, larger(rise, T::zero()));
        let is_step =
            climb + self.height_of_touch(touch_normal) <= self.step_height + self.tolerance();
        let normal = if self.is_gentle(touch_normal) {
            let is_slope = rise <= distance * self.slope_tan + self.snap_distance();
            (is_slope || is_step).then_some(touch_normal)?
        } else if is_step {
            self.gentle_ground_beyond(end, touch_normal, climb)?
        } else {
            return None;
        };
        Some(Stance { feet: end, ground: Some(Ground { index, normal, touch_normal }) })
    }

    /// The normal of any gentle ground that is up to a radius beyond a touch, and within a step of the feet, both before
    /// and after their `climb`. The rays depend only on where the feet end, so the next call finds the same ground.
    fn gentle_ground_beyond(
        &mut self,
        feet: Vec3<T>,
        touch_normal: Vec3<T>,
        climb: T,
    ) -> Option<Vec3<T>> {
        let to_touch = self.level_part(touch_normal) * -self.foot_radius();
        let (beyond, height) =
            (to_touch.try_normalize()? * self.radius, self.step_height + self.skin);
        let knee = feet + self.up * height;
        // A ray must not start behind a slope that has no inside, or it would find the floor under that.
        let wall = self.world.sweep(&Sphere::point(knee), to_touch + beyond);
        let room = wall.map_or(T::infinity(), |(_, hit)| (to_touch + beyond).length() * hit.t);
        [16, 4, 2, 1].into_iter().find_map(|divisor| {
            let offset = to_touch + beyond / int::<T>(divisor);
            let ray =
                (offset.length() + self.skin < room).then_some(Sphere::point(knee + offset))?;
            let (_, hit) = self.world.sweep(&ray, self.up * -(height + height))?;
            (self.is_gentle(hit.normal) && (height + height) * hit.t >= climb).then_some(hit.normal)
        })
    }
}
