//! Owned and borrowed memory behind one interface.

use super::Node;
use super::link::LaneRef;

/// The memory of a [`Tree`](super::Tree): [`Owned`](super::Owned) or [`Borrowed`].
///
/// Use it as a bound to write a function for both. It cannot be implemented elsewhere.
///
/// # Examples
///
/// ```
/// use spherule::{Sphere, Tree, Triangle, tree};
///
/// type Face = Triangle<f32>;
///
/// fn is_free(level: &Tree<f32, Face, impl tree::Storage<f32, Face>>, ball: &Sphere<f32>) -> bool {
///     !level.any_intersecting(ball, |_| true)
/// }
/// assert!(is_free(&Tree::in_place(&[], &mut [])?, &Sphere::UNIT));
/// # Ok::<(), spherule::Error>(())
/// ```
pub trait Storage<T, S>: Access<T, S> {}

/// What the tree reads. Other crates cannot name this trait, which seals [`Storage`].
pub trait Access<T, S> {
    #[doc(hidden)]
    fn node(&self, position: usize) -> Option<&Node<T>>;

    /// One more than the highest position of a node. A node that is not in use has only vacant
    /// lanes.
    #[doc(hidden)]
    fn positions(&self) -> usize;

    #[doc(hidden)]
    fn shape(&self, index: usize) -> Option<&S>;

    /// The shape in a lane, whose link has this `index`. A storage uses whichever is the faster.
    #[doc(hidden)]
    fn shape_in(&self, slot: LaneRef, index: usize) -> Option<&S>;

    /// Starts to fetch the shapes of a leaf, if it is known where they are.
    #[doc(hidden)]
    #[inline(always)]
    fn prefetch(&self, _leaf: usize) {}

    /// The position of the top node. There is no node there if the tree is empty.
    #[doc(hidden)]
    fn root(&self) -> usize;

    /// The number of shapes.
    #[doc(hidden)]
    fn count(&self) -> usize;

    /// One more than the highest index that may be in use.
    #[doc(hidden)]
    fn indices(&self) -> usize;
}

/// The memory of a tree from [`Tree::in_place`](super::Tree::in_place): the caller's two slices.
///
/// # Examples
///
/// ```
/// use spherule::{Sphere, Tree, Vec3, tree};
///
/// // A struct that holds such a tree names this type.
/// struct Level<'a> {
///     posts: Tree<f32, Sphere<f32>, tree::Borrowed<'a, f32, Sphere<f32>>>,
/// }
///
/// let (posts, mut nodes) = ([Sphere::UNIT], [tree::Node::EMPTY; 1]);
/// let level = Level { posts: Tree::in_place(&posts, &mut nodes)? };
/// assert!(level.posts.any_intersecting(&Sphere::new(Vec3::X, 0.5), |_| true));
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Debug)]
pub struct Borrowed<'a, T, S> {
    pub(super) shapes: &'a [S],
    pub(super) nodes: &'a [Node<T>],
}

impl<T, S> Clone for Borrowed<'_, T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S> Copy for Borrowed<'_, T, S> {}

impl<T, S> Storage<T, S> for Borrowed<'_, T, S> {}

impl<T, S> Access<T, S> for Borrowed<'_, T, S> {
    #[inline]
    fn node(&self, position: usize) -> Option<&Node<T>> {
        self.nodes.get(position)
    }

    #[inline]
    fn positions(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    fn shape(&self, index: usize) -> Option<&S> {
        self.shapes.get(index)
    }

    #[inline]
    fn shape_in(&self, _: LaneRef, index: usize) -> Option<&S> {
        self.shapes.get(index)
    }

    #[inline]
    fn root(&self) -> usize {
        0
    }

    #[inline]
    fn count(&self) -> usize {
        self.shapes.len()
    }

    #[inline]
    fn indices(&self) -> usize {
        self.shapes.len()
    }
}
