//! What a slide tells its caller.

use core::fmt;

use num_traits::Float;

use super::resting::Contacts;
use crate::Vec3;

/// Where a [`Tree::slide`](crate::Tree::slide) ended, and what the body met on the way.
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
    /// The new centre of the sphere, or of the first sphere of a body.
    pub center: Vec3<T>,
    /// Whether the body started in an overlap that no short push gets it out of. It has then not
    /// moved.
    pub is_stuck: bool,
    pub(super) contacts: Contacts<T>,
}

impl<T> Slide<T> {
    /// The unit normals of the surfaces that the body ends [resting on](Self::resting_normals), and
    /// then of those that only deflected it: at its first hit, and near its end. They point towards
    /// the body.
    ///
    /// There are at most six, and none if it moved freely. Surfaces with the same normal count as
    /// one, and so do the tiles of a flat floor.
    #[inline]
    #[must_use]
    pub fn normals(&self) -> &[Vec3<T>] {
        self.contacts.normals()
    }

    /// The first few of the [`normals`](Self::normals): those of the surfaces that the body ends
    /// within about a skin of, whether or not it pushed against them. If it is stuck, they are what
    /// holds it.
    ///
    /// To test for ground, look here for one that points up.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Sphere, Tree, Vec3, tree};
    ///
    /// // The ball rubs the ledge on its way, and ends far beyond the edge.
    /// let (ledge, mut nodes) = ([Aabb::new(-Vec3::ONE, Vec3::ONE)], [tree::Node::EMPTY; 1]);
    /// let (tree, ball) = (Tree::in_place(&ledge, &mut nodes)?, Sphere::new(Vec3::Y * 2.01, 1.0));
    /// let slide = tree.slide(&ball, Vec3::new(9.0, -1.0, 0.0), 0.01, |_| true)?;
    /// assert_eq!((slide.normals(), slide.resting_normals()), (&[Vec3::Y][..], &[][..]));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "is_grounded", alias = "is_on_floor")]
    #[inline]
    #[must_use]
    pub fn resting_normals(&self) -> &[Vec3<T>] {
        self.contacts.resting_normals()
    }

    /// The index of the shape behind each of the [`normals`](Self::normals). One shape may be there
    /// more than once, as a whole room is if the body is in its corner.
    #[inline]
    #[must_use]
    pub fn indices(&self) -> &[usize] {
        self.contacts.indices()
    }
}

impl<T: Float> Slide<T> {
    /// The velocity nearest to `velocity` that pushes into none of the [`normals`](Self::normals).
    ///
    /// Use it for the next frame, so that gravity does not build up against the floor. It is zero
    /// if the surfaces leave no way to move.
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
    #[inline]
    #[must_use]
    pub fn clip(&self, velocity: Vec3<T>) -> Vec3<T> {
        self.contacts.clip(velocity)
    }
}

impl<T: fmt::Debug> fmt::Debug for Slide<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slide")
            .field("center", &self.center)
            .field("is_stuck", &self.is_stuck)
            .field("normals", &self.normals())
            .field("indices", &self.indices())
            .field("resting", &self.resting_normals().len())
            .finish()
    }
}
