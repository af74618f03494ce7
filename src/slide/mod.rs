//! Moving a body of spheres along surfaces: collide and slide.
//!
//! Sliding along one surface at a time stalls in a crease, and loses speed at every seam. This
//! solves for all the surfaces at once. Each one that is met gives a constraint on the step `s`,
//! from its normal `n`:
//!
//! ```text
//! n · s >= least        where `least` leaves the skin clear of the surface's tangent plane
//! ```
//!
//! A step is accepted only if a sweep along it hits nothing, and no surface is too near its end. So
//! it is safe, whatever the constraints say.
//!
//! | Module | Its job |
//! |---|---|
//! | `depenetrate` | First, the push out of an overlap |
//! | `advance` | Then the move, and why a body comes to rest |
//! | `rounded` | What the rounding of the centre does to a move |
//! | `constraints` | The plane solver |
//! | `world`, `body` | Asking the tree, for every sphere of the body |
//! | `surface` | What they find, and the skin |
//! | `resting`, `result` | What the caller is told |

mod advance;
mod body;
pub(crate) mod constraints;
mod depenetrate;
mod resting;
mod result;
mod rounded;
mod surface;
pub(crate) mod world;

use num_traits::Float;

pub use result::Slide;

use self::body::Body;
use self::constraints::Constraints;
use self::resting::Contacts;
use self::world::Filtered;
use crate::math::limits::max_length;
use crate::tree::{Storage, Tree};
use crate::{Error, Shape, Sphere, Vec3};

/// Sliding.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Moves `sphere` as far towards `center + motion` as it can go, along surfaces and creases.
    ///
    /// It is first pushed out of anything that it overlaps, if about a radius is enough. Otherwise
    /// it [is stuck](Slide::is_stuck). It then moves without crossing any shape, and ends about
    /// `skin` clear of them all. With nothing near, the centre is exactly `center + motion`. One
    /// long motion ends near where many short ones would. If surfaces leave it nowhere to go, it
    /// comes to rest and stays there. There is no friction and no bounce, and the work is bounded.
    /// For a person, use [`Character`](crate::Character).
    ///
    /// A hundredth of the radius is a good skin. The sphere enters no gap without room for the skin
    /// on both sides. A skin that is too thin for rounding, such as 0, is raised: in `f32`, to 0.01
    /// at 5,000 from the origin.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] or [`Error::NegativeRadius`] with index 0 for the sphere,
    /// [`Error::InvalidMotion`], [`Error::InvalidSkin`], or [`Error::OutOfRange`] if the sphere,
    /// the motion or a shape in reach is so large that a gap could overflow.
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
    #[doc(alias = "move_and_slide", alias = "collide_and_slide")]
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

    /// [`slide`](Self::slide) for spheres that move as one rigid body.
    ///
    /// The result's `center` is that of the first sphere. Move the others by the change in it,
    /// since the body does not turn. Let its spheres overlap well, since an edge can catch in the
    /// groove between two of them.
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

        let mut contacts = Contacts::new();
        let (shift, is_stuck) = {
            let mut world = Filtered { tree: self, filter: &mut filter };
            let mut constraints = Constraints::new();
            let mut body = Body::new(&mut world, spheres, skin);
            let skin_fraction = depenetrate::depenetrate(&mut body, &mut constraints);
            if skin_fraction > T::zero() {
                advance::advance(&mut body, &mut constraints, motion, skin_fraction, &mut contacts);
            } else {
                contacts.list_standing(&mut body);
            }
            (body.shift, skin_fraction <= T::zero())
        };
        Ok(Slide { center: center + shift, is_stuck, contacts })
    }
}
