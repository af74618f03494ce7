//! Moving a body of spheres along surfaces.
//!
//! Sliding along one surface at a time stalls in a crease, and loses speed at every seam. This finds the
//! whole step at once, by a cutting-plane method. Each surface that is met gives a *constraint* on the
//! step `s`, from its normal `n`:
//!
//! ```text
//! n · s >= least        where `least` leaves the skin clear of the surface's tangent plane
//! ```
//!
//! 1. Propose the step that is nearest to the goal and meets every constraint so far.
//! 2. Sweep the body from its start along that step. If it hits a surface, that *objects*.
//! 3. Otherwise look at the surfaces around the end of the step. One that is too near objects.
//! 4. If anything objected, add its constraint and go to 1.
//!
//! A convex shape lies wholly behind its tangent plane, so one constraint deals with it. And whatever the
//! constraints say, the result is one straight step that has passed 2 and 3, so it is safe.
//!
//! A slide runs this search under two policies. It first makes room for the body, if that overlaps
//! something or has lost its skin, and then it advances.
//!
//! | Module | Its job |
//! |---|---|
//! | `search` | The loop above |
//! | `advance` | The policy of moving, and why a body comes to rest |
//! | `rounded` | What the rounding of the centre does to a move |
//! | `escape` | The policy of making room |
//! | `constraints` | Step 1 |
//! | `world`, `body` | Steps 2 and 3: asking the tree, for every sphere of the body |
//! | `surface` | What they find, and the skin |
//! | `resting`, `result` | What the caller is told |

mod advance;
mod body;
mod constraints;
mod escape;
mod resting;
mod result;
mod rounded;
mod search;
mod surface;
mod world;

use num_traits::Float;

pub use result::Slide;

use self::body::Body;
use self::constraints::Constraints;
use self::resting::Met;
use self::world::Filtered;
use crate::math::limits::max_length;
use crate::tree::{Storage, Tree};
use crate::{Error, Shape, Sphere, Vec3};

/// Sliding.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Moves `sphere` as far towards `center + motion` as it can go, along surfaces and creases.
    ///
    /// It is first pushed out of anything that it overlaps, by about the shortest way. It then takes one
    /// straight step, which crosses no shape, and ends about `skin` clear of them all. Unless it
    /// [is stuck](Slide::is_stuck), it ends touching none. With nothing near, the centre is exactly
    /// `center + motion`. If surfaces leave it nowhere to go, it comes to rest and stays there. There is no
    /// friction and no bounce, and the work is bounded.
    ///
    /// A surface that is met deflects the whole step, even beyond that surface's end. To follow a
    /// curve or to drop off a ledge, keep each motion to about a radius, and slide several times.
    ///
    /// A hundredth of the radius is a good skin. The sphere enters no gap without room for the skin on
    /// both sides. It moves freely in one where it already is, unless rounding its centre would take it
    /// into a side. A skin too thin for rounding, such as 0, is raised to 16 epsilons of the centre's
    /// coordinates, the radius and the step, plus 8 epsilons of the size of a curved or sloping shape that
    /// is met. So that it does not hover just outside its skin, a sphere whose whole step is under 4
    /// epsilons of its coordinates may go that much farther towards a surface.
    ///
    /// With almost no skin, a step that runs along a slope and is many times as long as the coordinates
    /// may be cut short, or end nearer than that raised skin.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] or [`Error::NegativeRadius`] with index 0 for the sphere,
    /// [`Error::InvalidMotion`], [`Error::InvalidSkin`], or [`Error::OutOfRange`] if the sphere, the motion or
    /// a shape in reach is so large that a gap could overflow.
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
    /// assert!(slide.resting_normals().iter().any(|normal| normal.y > 0.7)); // It is on the ground.
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "move_and_slide", alias = "collide_and_slide", alias = "character_controller")]
    #[inline]
    pub fn slide(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        skin: T,
        filter: impl FnMut(usize) -> bool,
    ) -> Result<Slide<T>, Error> {
        self.slide_all(core::slice::from_ref(sphere), motion, skin, filter)
    }

    /// [`slide`](Self::slide) for spheres that move as one rigid body, such as a stack for a person.
    ///
    /// The result's `center` is that of the first sphere. Move the others by the change in it, since the body
    /// does not turn. Let its spheres overlap well, since an edge can catch in the groove between two of them.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`] if there are no spheres. Otherwise as for [`slide`](Self::slide), with the
    /// position of the first invalid sphere.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Sphere, Tree, Vec3, tree};
    ///
    /// // A ball would roll under this beam, but a person's head meets it.
    /// let beam = [Aabb::new(Vec3::new(2.0, 1.2, -9.0), Vec3::new(3.0, 2.0, 9.0))];
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let person = [0.5, 1.0, 1.5].map(|y| Sphere::new(Vec3::Y * y, 0.5));
    /// let slide = Tree::in_place(&beam, &mut nodes)?.slide_all(&person, Vec3::X * 5.0, 0.01, |_| true)?;
    /// assert!(slide.center.distance(Vec3::new(1.49, 0.5, 0.0)) < 1e-9);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "capsule")]
    #[inline]
    pub fn slide_all(
        &self,
        spheres: &[Sphere<T>],
        motion: Vec3<T>,
        skin: T,
        mut filter: impl FnMut(usize) -> bool,
    ) -> Result<Slide<T>, Error> {
        let center = spheres.first().ok_or(Error::Empty)?.center;
        Sphere::check_all(spheres.iter().copied())?;
        if !motion.is_finite() {
            return Err(Error::InvalidMotion);
        } else if !skin.is_finite() || skin < T::zero() {
            return Err(Error::InvalidSkin);
        }
        if body::extent(spheres) + motion.max_abs() + skin > max_length() {
            return Err(Error::OutOfRange);
        }
        self.check_range(spheres, motion.sum_abs() + skin, &mut filter)?;

        let mut met = Met::new();
        let (shift, is_stuck) = {
            let mut world = Filtered { tree: self, filter: &mut filter };
            let mut constraints = Constraints::new();
            let mut body = Body::new(&mut world, spheres, skin, &mut constraints);
            let skin_share = escape::make_room(&mut body, &mut met);
            if skin_share > T::zero() {
                advance::advance(&mut body, motion, skin_share, &mut met);
            } else {
                met.list_standing(&mut body);
            }
            (body.shift, skin_share <= T::zero())
        };
        Ok(Slide { center: center + shift, is_stuck, met })
    }
}
