//! A kinematic character controller.
//!
//! The body is an upright capsule. Its lowest sphere, the *foot*, is swept down from step height to
//! find the ground. The rest, the *upper body*, must be clear of everything. So kerbs and stairs
//! pass under it, and lift it by the foot.
//!
//! A call first pushes the body out of any overlap. It then moves in substeps of a third of the
//! radius, each sideways and then up or down. Every such move is a search by the [plane
//! solver](crate::slide::constraints).
//!
//! | Module | Its job |
//! |---|---|
//! | `body` | The capsule's sizes, and its nearest obstacle |
//! | `ground` | What the foot may stand on |
//! | `horizontal` | Depenetration, and moving sideways |
//! | `air` | Rising and falling |

mod air;
mod body;
mod ground;
mod horizontal;

use num_traits::Float;

use self::body::Body;
use self::ground::Ground;
use crate::math::scalar::{at_most, convert, eps, int, pi, smaller};
use crate::shape::checks::check_path;
use crate::slide::world::{Filtered, World};
use crate::tree::Storage;
use crate::{Error, Shape, Sphere, Tree, Vec3};

/// The most substeps in one call.
const MAX_SUBSTEPS: u16 = 4096;

/// A person who walks on a level: up stairs and slopes, along walls, and through the air.
///
/// The body is a capsule that stands on its `feet`. This holds only its sizes, so change `height`
/// to crouch. You keep the position and the speed of the fall. Nothing is allocated.
///
/// # Examples
///
/// ```
/// use spherule::{Aabb, Character, Tree, Vec3, tree};
///
/// let floor = Aabb::new(Vec3::new(-9.0, -1.0, -9.0), Vec3::new(9.0, 0.0, 9.0));
/// let kerb = Aabb::new(Vec3::new(1.0, 0.0, -9.0), Vec3::new(9.0, 0.25, 9.0));
/// let (shapes, mut nodes) = ([floor, kerb], [tree::Node::EMPTY]);
/// let level = Tree::in_place(&shapes, &mut nodes)?;
///
/// let person = Character::new(0.3, 1.8);
/// let (mut feet, mut fall, dt) = (Vec3::ZERO, 0.0_f32, 1.0 / 60.0);
/// for _ in 0..60 {
///     fall -= 9.8 * dt; // To jump, make this positive.
///     let step = person.walk(&level, feet, (Vec3::X * 3.0 + Vec3::Y * fall) * dt, |_| true)?;
///     feet = step.feet;
///     if step.ground.is_some() || step.hit_ceiling {
///         fall = 0.0;
///     }
/// }
/// assert!(feet.distance(Vec3::new(3.0, 0.25, 0.0)) < 0.01);
/// # Ok::<(), spherule::Error>(())
/// ```
#[doc(alias = "character_controller", alias = "KinematicCharacterController")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character<T> {
    /// The capsule's radius.
    pub radius: T,
    /// The whole height, from 2 to 100 radii.
    pub height: T,
    /// The highest kerb that it walks onto, and the deepest that it keeps to on its way down. Being
    /// round, it rolls over a kerb of about a third of its radius even if this is 0.
    pub step_height: T,
    /// The steepest slope that it can stand on, in radians, from 0 to a right angle.
    pub max_slope: T,
    /// Which way is up. It may have any length but zero.
    pub up: Vec3<T>,
}

/// Where a [`Character::walk`] ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step<T> {
    /// The capsule's lowest point. On a slope, that is a little above the ground.
    pub feet: Vec3<T>,
    /// The index of the shape underfoot, and the ground's unit normal. It is `None` in the air, and
    /// on a steep slope.
    pub ground: Option<(usize, Vec3<T>)>,
    /// Whether a ceiling stopped it from rising.
    pub hit_ceiling: bool,
    /// Whether it started in an overlap that no short push could end. It can still move, but no
    /// deeper.
    pub is_crushed: bool,
}

/// A place for the feet, and the ground there.
#[derive(Clone, Copy)]
struct Stance<T> {
    feet: Vec3<T>,
    ground: Option<Ground<T>>,
}

impl<T: Float> Character<T> {
    /// A character with y up, that climbs slopes of 45 degrees. Its step is in proportion to its
    /// height: 0.35 for 1.8.
    #[must_use]
    pub fn new(radius: T, height: T) -> Self {
        let (step_height, max_slope) = (height * int(7) / int(36), pi::<T>() / int(4));
        Self { radius, height, step_height, max_slope, up: Vec3::axis(1) }
    }

    /// Moves the character from `feet` by as much of `motion` as the level allows.
    ///
    /// It keeps its horizontal speed on stairs and walkable slopes, and slides along anything else.
    /// While it has ground, a motion downwards is ignored, and a motion upwards is a jump. It is
    /// first pushed aside by any shape that has moved into it, and carried up or down by a lift.
    /// Use `filter` to leave out the character's own shape.
    ///
    /// The work is bounded, so one call follows surfaces for at most about 1,300 radii.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidCharacter`], [`Error::NonFinite`] for the feet, or [`Error::InvalidMotion`].
    /// [`Error::OutOfRange`] for a length near overflow, or if the feet are so far out that
    /// rounding is an eighth of the radius.
    pub fn walk<S: Shape<T>, M: Storage<T, S>>(
        &self,
        tree: &Tree<T, S, M>,
        feet: Vec3<T>,
        motion: Vec3<T>,
        mut filter: impl FnMut(usize) -> bool,
    ) -> Result<Step<T>, Error> {
        self.check(tree, feet, motion, &mut filter)?;
        Ok(self.walk_in(&mut Filtered { tree, filter: &mut filter }, feet, motion))
    }

    /// Whether there is room for the character at `feet`: to spawn, or to stand up from a crouch.
    ///
    /// Ground that is up to the step height above the feet is allowed, if the character fits once
    /// it stands on that.
    ///
    /// # Errors
    ///
    /// Those of [`walk`](Self::walk).
    pub fn fits<S: Shape<T>, M: Storage<T, S>>(
        &self,
        tree: &Tree<T, S, M>,
        feet: Vec3<T>,
        mut filter: impl FnMut(usize) -> bool,
    ) -> Result<bool, Error> {
        self.check(tree, feet, Vec3::zero(), &mut filter)?;
        Ok(Body::new(self, &mut Filtered { tree, filter: &mut filter }, feet).fits(feet))
    }

    fn check<S: Shape<T>, M: Storage<T, S>>(
        &self,
        tree: &Tree<T, S, M>,
        feet: Vec3<T>,
        motion: Vec3<T>,
        filter: &mut dyn FnMut(usize) -> bool,
    ) -> Result<(), Error> {
        let Self { radius, height, step_height, max_slope, up } = *self;
        let is_between = |low: T, x: T, high: T| at_most(low, x) && at_most(x, high);
        if !(radius > T::zero()
            && (radius * radius).is_normal()
            && is_between(radius * int(2), height, radius * int(100))
            && is_between(T::zero(), step_height, T::max_value())
            && is_between(T::zero(), max_slope, pi::<T>() / int(2))
            && up.try_normalize().is_some())
        {
            return Err(Error::InvalidCharacter);
        }
        let bound = Sphere::new(feet, height);
        check_path(&bound, motion)?;
        if feet.max_abs() * eps(8) > radius {
            return Err(Error::OutOfRange);
        }
        tree.check_range(&[bound], motion.sum_abs() + height, filter)
    }

    #[inline(never)]
    fn walk_in(&self, world: &mut dyn World<T>, feet: Vec3<T>, motion: Vec3<T>) -> Step<T> {
        let mut body = Body::new(self, world, feet);
        let rise = motion.dot(body.up);
        // With a tilted `up`, rounding would make a horizontal motion a jump, and a fall a slow
        // walk.
        let (sideways, rounding) = (body.horizontal_part(motion), motion.sum_abs() * eps(4));
        let rise = if rise.abs() <= rounding { T::zero() } else { rise };
        let sideways = if sideways.max_abs() <= rounding { Vec3::zero() } else { sideways };
        let is_rising = rise > T::zero();

        let (mut stance, is_crushed) = body.depenetrate(feet, is_rising);
        let (mut left, mut hit_ceiling) = (T::one(), false);
        for _ in 0..if body.can_move() { MAX_SUBSTEPS } else { 0 } {
            let is_in_air = is_rising || stance.ground.is_none();
            let length = if is_in_air { motion.length() } else { sideways.length() };
            if is_in_air && length * left > body.substep * convert(8_u8) {
                let free = left * body.free_share(stance.feet, motion * left);
                stance = Stance { feet: stance.feet + motion * free, ground: None };
                left = left - free;
            }

            let (start, part) = (stance.feet, smaller(left, body.substep / length));
            stance.ground = stance.ground.filter(|_| !is_rising);
            stance = body.move_sideways(stance, sideways * part);
            if is_rising {
                let (feet, is_stopped) = body.rise(stance.feet, rise * part);
                (stance, hit_ceiling) = (Stance { feet, ground: None }, hit_ceiling || is_stopped);
            } else if stance.ground.is_none() {
                stance = body.fall(stance.feet, -rise * part);
            }
            left = left - part;
            if left <= T::zero() || stance.feet == start {
                break;
            }
        }
        let ground = stance.ground.map(|ground| (ground.index, ground.normal));
        Step { feet: stance.feet, ground, hit_ceiling, is_crushed }
    }
}
