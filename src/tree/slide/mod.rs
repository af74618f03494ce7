//! Moving a sphere along surfaces.
//!
//! Sliding along one surface at a time stalls in a crease, and loses speed at every seam. This finds
//! the whole step at once, by a cutting-plane method. Each surface that is met gives a *constraint* on
//! the step `s`, from its normal `n`:
//!
//! ```text
//! n · s >= least        where `least` leaves the skin clear of the surface's tangent plane
//! ```
//!
//! 1. Take the step nearest to the wanted motion that meets every constraint so far (`constraints`).
//! 2. Sweep the sphere from its start along that step. If it hits, add that surface and go to 1.
//! 3. Find the nearest shape at the end of the step. If that is well within the skin, add it and go to 1.
//!
//! A convex shape lies wholly behind its tangent plane, so it is met only once. The sweep uses half of
//! the skin, so that a sphere which rests at the full skin does not catch on the next tile of a floor.
//! Whatever the constraints say, the result is one straight step that has passed steps 2 and 3.
//!
//! Pushing a sphere out of an overlap is the same search, with no motion wanted, and with only the
//! centre swept.

mod constraints;
mod mover;
mod skin;

use core::fmt;

use constraints::Constraints;
use mover::Mover;
use num_traits::Float;
use skin::Skin;

use super::{Storage, Tree};
use crate::math::limits::max_length;
use crate::{Error, Shape, Sphere, Vec3};

/// Where a [`Tree::slide`] ended, and what the sphere met on the way.
///
/// # Examples
///
/// ```
/// use spherule::{HalfSpace, Sphere, Tree, Vec3, tree};
///
/// // The ball starts half sunk in the floor, and is pushed out though it is given no motion.
/// let (floor, mut nodes) = ([HalfSpace::new(Vec3::Y, 0.0)], [tree::Node::EMPTY; 1]);
/// let tree = Tree::in_place(&floor, &mut nodes)?;
/// let slide = tree.slide(&Sphere::UNIT, Vec3::ZERO, 0.01, |_| true)?;
/// assert!(!slide.is_stuck && slide.center.distance(Vec3::Y * 1.01) < 1e-9);
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Slide<T> {
    /// The sphere's new centre.
    pub center: Vec3<T>,
    /// Whether the sphere started in an overlap and no room was found for it. It has then not moved.
    pub is_stuck: bool,
    /// The surfaces that were met, as constraints through the origin.
    surfaces: Constraints<T>,
}

impl<T> Slide<T> {
    /// The unit normals of the surfaces that the sphere met or came to rest on, pointing towards it.
    /// There are at most six, and none if it moved freely.
    ///
    /// To test for ground, look for one that points up.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Sphere, Tree, Vec3, tree};
    ///
    /// let (floor, mut nodes) = ([HalfSpace::new(Vec3::Y, 0.0)], [tree::Node::EMPTY; 1]);
    /// let (tree, ball) = (Tree::in_place(&floor, &mut nodes)?, Sphere::new(Vec3::Y * 3.0, 1.0));
    /// assert!(tree.slide(&ball, -Vec3::Y, 0.01, |_| true)?.normals().is_empty());
    /// assert_eq!(tree.slide(&ball, Vec3::Y * -5.0, 0.01, |_| true)?.normals(), [Vec3::Y]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn normals(&self) -> &[Vec3<T>] {
        self.surfaces.normals()
    }
}

impl<T: Float> Slide<T> {
    /// The velocity nearest to `velocity` that pushes into none of the [`normals`](Self::normals).
    ///
    /// Use it for the next frame, so that gravity does not build up against the floor. It is zero if
    /// the surfaces leave no way to move.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{HalfSpace, Sphere, Tree, Vec3, tree};
    /// let (floor, mut nodes) = ([HalfSpace::new(Vec3::Y, -1.0)], [tree::Node::EMPTY; 1]);
    /// let velocity = Vec3::new(3.0, -9.0, 0.0);
    /// let slide = Tree::in_place(&floor, &mut nodes)?.slide(&Sphere::UNIT, velocity, 0.01, |_| true)?;
    /// assert_eq!(slide.clip(velocity), Vec3::X * 3.0);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[must_use]
    pub fn clip(&self, velocity: Vec3<T>) -> Vec3<T> {
        self.surfaces.nearest_to(velocity).unwrap_or(Vec3::zero())
    }
}

impl<T: fmt::Debug> fmt::Debug for Slide<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slide")
            .field("center", &self.center)
            .field("is_stuck", &self.is_stuck)
            .field("normals", &self.normals())
            .finish()
    }
}

/// Sliding.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Moves `sphere` as far towards `center + motion` as it can go, along surfaces and creases.
    ///
    /// It is first pushed out of anything that it overlaps. It then takes one straight step, which
    /// crosses no shape, and ends about `skin` clear of them all. Unless it
    /// [is stuck](Slide::is_stuck), it ends touching none. With nothing near, the centre is exactly
    /// `center + motion`. There is no friction and no bounce, and the work is bounded.
    ///
    /// A surface that is met deflects the whole step, even beyond that surface's end. To follow a
    /// curve or to drop off a ledge, keep each motion to about a radius, and slide several times.
    ///
    /// A hundredth of the radius is a good skin. The sphere enters no gap without room for the skin on
    /// both sides, but moves freely in one where it already is. A skin too thin for rounding, such as
    /// 0, is raised to about 16 epsilons of the centre's coordinates, the radius and the step, or of
    /// the size of a huge curved or sloping shape that is met.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] or [`Error::NegativeRadius`] with index 0 for the sphere,
    /// [`Error::InvalidMotion`], [`Error::InvalidSkin`], or [`Error::OutOfRange`] near overflow.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Sphere, Tree, Vec3, tree};
    ///
    /// let corner = [HalfSpace::new(Vec3::Y, 0.0), HalfSpace::new(-Vec3::X, -5.0)];
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let ball = Sphere::new(Vec3::Y * 3.0, 1.0);
    /// let slide = Tree::in_place(&corner, &mut nodes)?.slide(&ball, Vec3::new(9.0, -9.0, 2.0), 0.01, |_| true)?;
    /// assert!(slide.center.distance(Vec3::new(3.99, 1.01, 2.0)) < 1e-9);
    /// assert!(slide.normals().iter().any(|normal| normal.y > 0.7)); // It is on the ground.
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "move_and_slide", alias = "collide_and_slide", alias = "character_controller")]
    #[inline]
    pub fn slide(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        skin: T,
        mut filter: impl FnMut(usize) -> bool,
    ) -> Result<Slide<T>, Error> {
        sphere.check(0)?;
        if !motion.is_finite() {
            return Err(Error::InvalidMotion);
        } else if !skin.is_finite() || skin < T::zero() {
            return Err(Error::InvalidSkin);
        }
        if sphere.center.max_abs() + sphere.radius + motion.max_abs() + skin > max_length() {
            return Err(Error::OutOfRange);
        }
        let mut slide =
            Slide { center: sphere.center, is_stuck: false, surfaces: Constraints::new() };
        let (radius, skin) = (sphere.radius, Skin::new(skin, sphere));
        Mover { tree: self, filter: &mut filter, radius, skin, slide: &mut slide }.run(motion);
        Ok(slide)
    }
}
