//! Moving sideways, with the height left to the ground. Depenetration is such a move with no goal.

use num_traits::Float;

use super::Stance;
use super::body::{Body, Obstacle};
use crate::Vec3;
use crate::math::scalar::{convert, half, int, larger, smaller};
use crate::slide::constraints::{Constraint, Constraints, Outcome};

/// The most steps that one search tries. A wall takes two, and a corner three.
pub(super) const MAX_ROUNDS: u8 = 8;

/// Why the character cannot be somewhere.
#[derive(Clone, Copy)]
struct Blocked<T> {
    obstacle: Obstacle<T>,
    /// The normal of the ground that it would be on. Moving along that changes its height too.
    floor: Vec3<T>,
    /// Whether only the foot is in the way.
    is_at_foot: bool,
}

impl<T: Float> Body<'_, T> {
    pub(super) fn fits(&mut self, feet: Vec3<T>) -> bool {
        self.target_gap = -self.skin * half();
        self.try_step(&Stance { feet, ground: None }, Vec3::zero(), T::zero()).is_ok()
    }

    /// Pushes the body out of overlaps by half a radius, or by up to a radius if it is that deep,
    /// but never upwards, and finds its ground. Also tells whether it is crushed.
    #[inline(never)]
    pub(super) fn depenetrate(&mut self, feet: Vec3<T>, is_rising: bool) -> (Stance<T>, bool) {
        let start = Stance { feet, ground: None };
        let below = if is_rising { T::zero() } else { self.snap_distance() };
        let (mut first, radius) = (None, self.radius);
        let propose = |planes: &mut Constraints<T>| {
            let deepest =
                if planes.len() == 0 { T::zero() } else { planes.get(0).least * int(9) / int(8) };
            let limit = smaller(larger(radius * half(), deepest), radius);
            planes.nearest_to(Vec3::zero()).filter(|step| step.length() <= limit)
        };
        let test = |step| {
            self.try_step(&start, step, below).map_err(|blocked| {
                first = first.or(Some(blocked));
                self.horizontal_constraint(&blocked, step)
            })
        };
        let found = match Constraints::new().search(MAX_ROUNDS, propose, test) {
            Outcome::Found(_, stance) => Some((stance, false)),
            _ => first.map(|blocked| self.squeeze(&start, below, blocked)),
        };
        let (mut stance, is_crushed) = found.unwrap_or((start, true));
        // A sweep's rounding must not make a character tremble.
        if (stance.feet - feet).dot(self.up).abs() <= self.tolerance && first.is_none() {
            stance.feet = feet;
        }
        (stance, is_crushed)
    }

    /// Makes the best of an overlap that no short sideways push ends, and lowers the target gap to
    /// suit.
    #[inline(never)]
    fn squeeze(&mut self, start: &Stance<T>, below: T, mut worst: Blocked<T>) -> (Stance<T>, bool) {
        // In the air, something overhead can push it down.
        if self.lower_foot(start.feet, T::zero(), below).is_none()
            && let Some(feet) = self.push_down(start.feet)
        {
            return (Stance { feet, ground: None }, false);
        }

        // It moves to midway between the two sides, so that neither passes its axis. The move is
        // too short to take the axis through either.
        let (plane, mut feet) = (self.horizontal_constraint(&worst, Vec3::zero()), start.feet);
        let mut length = smaller(plane.least, self.radius + worst.obstacle.gap) * half();
        for _ in 0..2 {
            if length > self.skin
                && let Err(blocked) = self.try_step(start, plane.normal * length, below)
            {
                let gain = blocked.obstacle.gap - worst.obstacle.gap;
                if gain > length * half() {
                    (feet, worst) = (feet + plane.normal * length, blocked);
                    break;
                }
                // That went past the middle, and has shown how near the other side is.
                length = (length + gain) * half();
            }
        }

        let gap = worst.obstacle.gap;
        self.target_gap = gap + self.tolerance * int(3) / int(4);
        let above =
            if self.can_move() { self.upper[0] - self.radius } else { self.snap_distance() };
        let contact = self.lower_foot(feet, above, below).filter(|contact| !contact.is_at_start);
        let on = contact
            .and_then(|contact| self.stand_on(&contact, feet, Vec3::zero(), self.snap_distance()));
        (on.unwrap_or(Stance { feet, ground: None }), gap < -self.skin && !worst.is_at_foot)
    }

    /// Takes the horizontal step that is nearest to `goal`.
    #[inline(never)]
    pub(super) fn move_sideways(&mut self, from: Stance<T>, goal: Vec3<T>) -> Stance<T> {
        let below = if from.ground.is_some() { self.reach } else { T::zero() };
        let longest = goal.length() + self.skin;
        // A foot that grazes a ledge must first back away, which may make no progress. That is
        // tried only if all else fails.
        for must_progress in [true, false] {
            let test = |step: Vec3<T>| {
                // What is left of a push straight into a wall is only the error of its normal.
                if step.max_abs() <= goal.max_abs() / convert(512_u16) {
                    return Ok(from);
                }
                self.try_step(&from, step, below)
                    .map_err(|blocked| self.horizontal_constraint(&blocked, step))
            };
            let propose = |planes: &mut Constraints<T>| match must_progress {
                true => planes.progress_towards(goal),
                false => planes.nearest_to(goal).filter(|step| step.distance(goal) <= longest),
            };
            if let Outcome::Found(_, stance) = Constraints::new().search(MAX_ROUNDS, propose, test)
            {
                return stance;
            }
        }
        from
    }

    /// The stance after a horizontal `step`, on ground that is up to `below` the feet.
    #[inline(never)]
    fn try_step(
        &mut self,
        from: &Stance<T>,
        step: Vec3<T>,
        below: T,
    ) -> Result<Stance<T>, Blocked<T>> {
        let mut end = Stance { feet: from.feet + step, ground: None };
        let mut contact = self.lower_foot(end.feet, self.reach, below);
        if contact.is_some_and(|contact| contact.is_at_start) {
            // If the upper body is clear, it is so short that the raised foot met a ceiling.
            self.check_upper_body(&end)?;
            contact = self.lower_foot(end.feet, self.upper[0] - self.radius, below);
        }
        if let Some(contact) = contact {
            // Ground that the character did not have before may be a lift that has risen.
            let spare = if from.ground.is_some() { self.tolerance } else { self.snap_distance() };
            let on =
                self.stand_on(&contact, from.feet, step, spare).filter(|_| !contact.is_at_start);
            if let Some(on) = on {
                // The foot rolls over an edge before it drops, so a drop is measured from contact
                // to contact.
                let before =
                    from.ground.map_or(T::zero(), |old| self.height_of_contact(old.contact_normal));
                if before - (contact.rise + self.height_of_contact(contact.normal)) <= self.reach {
                    end = on;
                }
            } else {
                self.check_foot(from, step, contact.normal)?;
            }
        }
        self.check_upper_body(&end).map(|()| end)
    }

    fn check_upper_body(&mut self, stance: &Stance<T>) -> Result<(), Blocked<T>> {
        let floor = stance.ground.map_or(self.up, |ground| ground.contact_normal);
        let result = self.check_clear(stance.feet, self.upper, &|_| true);
        result.map_err(|obstacle| Blocked { obstacle, floor, is_at_foot: false })
    }

    /// Fails if following the ground by `step` takes the foot into something that it cannot stand
    /// on, and which faces as `normal` does. The sweep found that from above, so it does not tell
    /// the depth.
    fn check_foot(
        &mut self,
        from: &Stance<T>,
        step: Vec3<T>,
        normal: Vec3<T>,
    ) -> Result<(), Blocked<T>> {
        let Self { up, slope_cos, .. } = *self;
        let floor = from
            .ground
            .map(|ground| ground.contact_normal)
            .filter(|&n| self.is_walkable(n))
            .unwrap_or(up);
        let feet = from.feet + step - up * (floor.dot(step) / floor.dot(up));
        let outwards = self.horizontal_part(normal).try_normalize().unwrap_or(Vec3::zero());
        let is_wall = |normal: Vec3<T>| {
            let (lean, facing) = (normal.dot(up), normal.dot(outwards));
            lean < slope_cos
                && facing * facing.abs()
                    >= (T::one() - lean * lean) * half() * outwards.length_squared()
        };
        let lower_body = [self.radius, self.upper[0]];
        // With no such wall, the body goes into the air. It may then touch any surface below it,
        // but not sink in.
        let in_air = from.feet + step + up * (self.skin * half());
        let result = self.check_clear(feet, lower_body, &is_wall);
        let result = result.and_then(|()| self.check_clear(in_air, lower_body, &|_| true));
        result.map_err(|obstacle| Blocked { obstacle, floor, is_at_foot: true })
    }

    /// The constraint on a horizontal step from an obstacle that was met after `step`. Its plane is
    /// upright, and passes through the crease of the obstacle and the floor.
    #[inline(never)]
    fn horizontal_constraint(&self, blocked: &Blocked<T>, step: Vec3<T>) -> Constraint<T> {
        let Blocked { obstacle, floor, .. } = *blocked;
        let floor_lean = larger(floor.dot(self.up), int::<T>(16).recip());
        let gradient = self
            .horizontal_part(obstacle.normal - floor * (obstacle.normal.dot(self.up) / floor_lean));
        let rate = gradient.length();
        if rate * int(64) > T::one() {
            return self.constraint(&obstacle, gradient / rate, rate, step);
        }
        // A ceiling that runs along the floor shows no way out, so try half of the step. For no
        // step, this cannot be met.
        let back = -step.try_normalize().unwrap_or(Vec3::zero());
        let least = if step == Vec3::zero() { self.radius } else { back.dot(step) * half() };
        Constraint { index: obstacle.index, normal: back, least }
    }

    /// The constraint that restores an obstacle's gap after `step`, if that grows at `rate` along
    /// `normal`.
    ///
    /// A body that is about at its target gap is asked only to come no nearer, so that it rests in
    /// a corner.
    pub(super) fn constraint(
        &self,
        obstacle: &Obstacle<T>,
        normal: Vec3<T>,
        rate: T,
        step: Vec3<T>,
    ) -> Constraint<T> {
        let least = normal.dot(step) + (self.target_gap - obstacle.gap) / rate;
        let is_resting = (least * rate).abs() <= self.tolerance * half();
        Constraint {
            index: obstacle.index,
            normal,
            least: if is_resting { T::zero() } else { least },
        }
    }
}
