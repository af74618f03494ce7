//! Rising and falling, along whatever is too steep to stop that.

use num_traits::Float;

use super::Stance;
use super::body::Body;
use super::ground::Ground;
use super::horizontal::MAX_ROUNDS;
use crate::Vec3;
use crate::math::scalar::half;
use crate::slide::constraints::{Constraint, Constraints, Outcome};

impl<T: Float> Body<'_, T> {
    /// The feet after rising by up to `height`, and whether a ceiling stopped them.
    pub(super) fn rise(&mut self, feet: Vec3<T>, height: T) -> (Vec3<T>, bool) {
        let (feet, stop) = self.move_upright(feet, self.up * height, self.upper);
        (feet, stop.is_some())
    }

    /// The stance after falling by up to `depth`. A body that is wedged between steep slopes has
    /// ground.
    #[inline(never)]
    pub(super) fn fall(&mut self, feet: Vec3<T>, depth: T) -> Stance<T> {
        let (with_snap, whole) = (depth + self.snap_distance(), [self.radius, self.upper[1]]);
        let Some(contact) = self.lower_foot(feet, T::zero(), with_snap) else {
            return Stance { feet: feet - self.up * depth, ground: None };
        };
        if let Some(landed) = self.stand_on(&contact, feet, Vec3::zero(), T::zero()) {
            landed
        } else if let (end, Some((index, normal))) =
            self.move_upright(feet, self.up * -with_snap, whole)
            && end.distance(feet) <= depth + self.skin
        {
            Stance { feet: end, ground: Some(Ground { index, normal, contact_normal: normal }) }
        } else {
            Stance { feet: self.move_upright(feet, self.up * -depth, whole).0, ground: None }
        }
    }

    /// The feet after a short push out of every overlap that does not raise them, if there is one.
    pub(super) fn push_down(&mut self, feet: Vec3<T>) -> Option<Vec3<T>> {
        let (up, limit) = (self.up, self.radius * half());
        let is_allowed = |step: &Vec3<T>| step.length() <= limit && step.dot(up) <= T::zero();
        let propose =
            |planes: &mut Constraints<T>| planes.nearest_to(Vec3::zero()).filter(is_allowed);
        let test = |step| self.try_in_air(feet, step, [self.radius, self.upper[1]]);
        let Outcome::Found(step, ()) = Constraints::new().search(MAX_ROUNDS, propose, test) else {
            return None;
        };
        Some(feet + step)
    }

    /// Takes the step nearest to `goal`, which is straight up or down, for the part of the capsule
    /// between two centres.
    ///
    /// It stops, and does not slide, at a surface or a crease that is no steeper than a walkable
    /// slope. It then also gives the index and the normal of that.
    #[inline(never)]
    fn move_upright(
        &mut self,
        feet: Vec3<T>,
        goal: Vec3<T>,
        centers: [T; 2],
    ) -> (Vec3<T>, Option<(usize, Vec3<T>)>) {
        // Along a slope, a body keeps the square of its sine as a share of the goal.
        let walkable_share = T::one() - self.slope_cos * self.slope_cos;
        let stopped_part = |planes: &Constraints<T>| {
            let tangential = planes.clip(goal);
            (tangential.dot(goal) < goal.length_squared() * walkable_share)
                .then_some(goal - tangential)
        };
        // A sideways move can leave the foot short of its gap from a slope. Regaining that may lose
        // a little height.
        let longest = goal.length() + self.skin;
        let propose = |planes: &mut Constraints<T>| {
            let goal = stopped_part(planes).unwrap_or(goal);
            let nearest = planes.nearest_to(goal).filter(|step| step.distance(goal) <= longest);
            nearest.or_else(|| planes.progress_towards(goal))
        };
        let mut planes = Constraints::new();
        let test =
            |step| if step == Vec3::zero() { Ok(()) } else { self.try_in_air(feet, step, centers) };
        let step = match planes.search(MAX_ROUNDS, propose, test) {
            Outcome::Found(step, ()) => Some(step),
            _ => None,
        };
        // A body that can find no way on is stopped too.
        let stopped = stopped_part(&planes).or(step.is_none().then_some(goal));
        let facing = |k: &usize| -planes.get(*k).normal.dot(goal);
        let nearest = (0..planes.len()).reduce(|a, b| if facing(&b) > facing(&a) { b } else { a });
        let stop = stopped.zip(nearest).map(|(part, k)| (planes.get(k).index, -part.direction()));
        (feet + step.unwrap_or(Vec3::zero()), stop)
    }

    fn try_in_air(
        &mut self,
        feet: Vec3<T>,
        step: Vec3<T>,
        centers: [T; 2],
    ) -> Result<(), Constraint<T>> {
        let result = self.check_clear(feet + step, centers, &|_| true);
        result.map_err(|obstacle| self.constraint(&obstacle, obstacle.normal, T::one(), step))
    }
}
