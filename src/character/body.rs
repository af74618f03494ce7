//! The capsule's sizes, and the queries that treat it as a stack of spheres.

use num_traits::Float;

use super::Character;
use crate::math::scalar::{convert, eps, half, int, larger, non_negative, smaller, sqrt};
use crate::slide::world::World;
use crate::{Sphere, Vec3};

/// A character in its world, for one call. Heights are above the feet.
pub(super) struct Body<'a, T> {
    pub world: &'a mut dyn World<T>,
    /// A unit vector.
    pub up: Vec3<T>,
    pub radius: T,
    /// The heights of the lowest and the highest centre of the upper body.
    pub upper: [T; 2],
    pub step_height: T,
    /// How far above and below the feet the foot looks for ground. It is at least what a substep on
    /// a slope needs.
    pub reach: T,
    /// The longest move between two tests.
    pub substep: T,
    /// The cosine and the tangent of the steepest slope.
    pub slope_cos: T,
    pub slope_tan: T,
    /// The gap that is kept from walls and ceilings. It is at least 16 times the rounding of a
    /// coordinate.
    pub skin: T,
    /// How far a gap may fall short of its target. A body can wander by several times this in a
    /// shallow corner.
    pub tolerance: T,
    /// The gap that a move aims for. That is the skin, unless the body is squeezed and has less.
    pub target_gap: T,
}

/// A part of the level near the capsule.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<T> {
    pub index: usize,
    /// The unit normal, towards the capsule's axis.
    pub normal: Vec3<T>,
    pub gap: T,
}

impl<'a, T: Float> Body<'a, T> {
    #[inline(never)]
    pub(super) fn new(
        character: &Character<T>,
        world: &'a mut dyn World<T>,
        feet: Vec3<T>,
    ) -> Self {
        let Character { radius, height, step_height, max_slope, up } = *character;
        let for_rounding = (feet.max_abs() + height) * eps(16);
        let skin = larger(radius / int(100), smaller(for_rounding, radius / int(4)));
        // The foot starts its sweep inside the body's height, so that it cannot get above a
        // ceiling.
        let step_height = smaller(step_height, height - radius);
        let reach = larger(step_height, radius * half()) + skin;
        // Only a body as short as a ball needs its two skins, which keep the upper body off the
        // ground.
        let highest = larger(height - radius, radius + skin * int(2));

        // A slope of just the limit counts as walkable, and an upright wall never does.
        let slope_cos =
            larger(cosine(max_slope) - convert::<T>(1000_u16).recip(), int::<T>(16).recip());
        let slope_tan = sqrt(T::one() - slope_cos * slope_cos) / slope_cos;
        // A long substep would hop over the steep part of a kerb that is higher than a low step.
        let substep = smaller(radius / int(3), larger(step_height * half(), radius / int(8)));
        let substep = larger(radius / int(16), smaller(substep, reach * half() / slope_tan));
        debug_assert!(substep <= radius / int(3) && skin < reach, "a substep could skip a face");
        Self {
            world,
            up: up.direction(),
            radius,
            upper: [smaller(radius + reach, highest), highest],
            step_height,
            reach,
            substep,
            slope_cos,
            slope_tan,
            skin,
            tolerance: smaller(larger(skin / int(16), for_rounding / int(4)), skin / int(4)),
            target_gap: skin,
        }
    }

    /// Whether a substep is too short to take the capsule's axis through a surface, however deep it
    /// is in an overlap.
    #[inline]
    pub(super) fn can_move(&self) -> bool {
        self.radius + self.target_gap > self.substep + self.skin
    }

    #[inline]
    pub(super) fn is_walkable(&self, normal: Vec3<T>) -> bool {
        normal.dot(self.up) >= self.slope_cos
    }

    /// The part of a vector that is at right angles to `up`.
    #[inline(never)]
    pub(super) fn horizontal_part(&self, vector: Vec3<T>) -> Vec3<T> {
        vector - self.up * vector.dot(self.up)
    }

    /// Fails with the deepest obstacle that is too near the part of the capsule between two
    /// centres, of those whose normal is `wanted`.
    ///
    /// Each sphere of a stack finds the nearest point of each part, and that point is then measured
    /// from the axis.
    #[inline(never)]
    pub(super) fn check_clear(
        &mut self,
        feet: Vec3<T>,
        [low, high]: [T; 2],
        wanted: &dyn Fn(Vec3<T>) -> bool,
    ) -> Result<(), Obstacle<T>> {
        let Self { up, radius, skin, .. } = *self;
        let (mut deepest, mut least_gap) = (Ok(()), self.target_gap - self.tolerance);
        let (heights, spacing) = self.stack([low, high]);
        for height in heights {
            let sphere = Sphere::new(feet + up * height, radius);
            self.world.for_each_part_near(
                &sphere,
                covering_radius(non_negative(radius + least_gap), spacing) - radius,
                &mut |index, contact, _| {
                    let (mut normal, mut gap) = (contact.normal, contact.distance);
                    let from_point = normal * (gap + radius);
                    let along = smaller(larger(-from_point.dot(up), low - height), high - height);
                    if gap > -radius && along != T::zero() {
                        let offset = from_point + up * along;
                        let distance = offset.length();
                        gap = distance - radius;
                        normal = if distance > skin { offset / distance } else { normal };
                    }
                    // The foot rests right on the ground, so what is below the body needs only 3/8
                    // of the skin.
                    if normal.dot(up) * int(16) > T::one() {
                        gap = gap + skin * int(5) / int(8);
                    }
                    if gap < least_gap && wanted(normal) {
                        (deepest, least_gap) = (Err(Obstacle { index, normal, gap }), gap);
                    }
                },
            );
        }
        deepest
    }

    /// The share of `motion` for which the whole capsule stays well clear of everything.
    #[inline(never)]
    pub(super) fn free_share(&mut self, feet: Vec3<T>, motion: Vec3<T>) -> T {
        let (heights, spacing) = self.stack([self.radius, self.upper[1]]);
        let radius = covering_radius(self.radius + self.skin, spacing);
        let first_hit = |height: T| {
            let hit = self.world.sweep(&Sphere::new(feet + self.up * height, radius), motion);
            // The time is rounded, and far along a path that is a large error.
            hit.map_or(T::one(), |(_, hit)| hit.t - hit.t * eps(64))
        };
        heights.map(first_hit).fold(T::one(), smaller)
    }

    /// Heights from `low` to `high`, and their spacing, which is at most 1.5 radii.
    fn stack(&self, [low, high]: [T; 2]) -> (impl Iterator<Item = T> + use<T>, T) {
        let length = high - low;
        let count = (length / (self.radius * int(3) * half())).to_u8().unwrap_or(0);
        let count = count.saturating_add(u8::from(length > T::zero()));
        let spacing = length / int(count.max(1));
        let heights = (0..=count).map(move |k| low + spacing * int(k));
        (heights, spacing)
    }
}

/// The radius with which a stack of spheres covers a capsule of this `radius`.
fn covering_radius<T: Float>(radius: T, spacing: T) -> T {
    sqrt(radius * radius + spacing * spacing / int(4))
}

/// The cosine of an angle up to a right angle, by its Taylor series, to within 10⁻⁶. That of libm
/// would link `f64` routines into `f32` firmware.
fn cosine<T: Float>(angle: T) -> T {
    let term = |rest: T, divisor: &u8| T::one() - rest * angle * angle / int(*divisor);
    [90, 56, 30, 12, 2].iter().fold(T::one(), term)
}
