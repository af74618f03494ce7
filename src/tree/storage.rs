//! Owned and borrowed memory behind one interface.

use core::marker::PhantomData;

use super::Node;
use super::node::{Slot, VACANT};

/// The memory of a [`Tree`](super::Tree): [`Owned`] or [`Borrowed`].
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
    fn nodes(&self) -> &[Node<T>];

    #[doc(hidden)]
    fn shape(&self, index: usize) -> Option<&S>;

    /// The shape in a lane of a leaf, whose link is `index`. A storage uses whichever is the faster.
    #[doc(hidden)]
    fn shape_in(&self, slot: Slot, index: usize) -> Option<&S>;

    /// Starts to fetch the shapes of a leaf, if it is known where they are.
    #[doc(hidden)]
    #[inline(always)]
    fn prefetch(&self, _leaf: usize) {}

    #[doc(hidden)]
    fn root(&self) -> Root;

    /// The number of shapes.
    #[doc(hidden)]
    fn count(&self) -> usize;

    /// One more than the highest index that may be in use.
    #[doc(hidden)]
    fn indices(&self) -> usize;
}

/// Where a walk starts.
#[derive(Clone, Copy, Debug)]
pub struct Root {
    /// The position of the top node.
    pub(super) link: u32,
    /// How many nodes there are from the top to a leaf, inclusive.
    pub(super) levels: usize,
}

impl Root {
    /// The root of a tree that has no nodes.
    pub(super) const NONE: Self = Self { link: VACANT, levels: 0 };

    /// The root for a walk that stops one level short, and so visits leaves in place of shapes.
    #[inline]
    pub(super) fn to_leaves(self) -> Self {
        Self { levels: self.levels.saturating_sub(1), ..self }
    }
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
    pub(super) root: Root,
}

impl<T, S> Clone for Borrowed<'_, T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S> Copy for Borrowed<'_, T, S> {}

impl<T, S> Storage<T, S> for Borrowed<'_, T, S> {}

impl<T, S> Access<T, S> for Borrowed<'_, T, S> {
    #[inline(always)]
    fn nodes(&self) -> &[Node<T>] {
        self.nodes
    }

    #[inline(always)]
    fn shape(&self, index: usize) -> Option<&S> {
        self.shapes.get(index)
    }

    #[inline(always)]
    fn shape_in(&self, _: Slot, index: usize) -> Option<&S> {
        self.shapes.get(index)
    }

    #[inline(always)]
    fn root(&self) -> Root {
        self.root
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

/// The memory of a tree from `Tree::new`, which is on the heap. It needs the feature `alloc`.
#[derive(Clone, Debug)]
pub struct Owned<T, S> {
    #[cfg(feature = "alloc")]
    pub(super) heap: super::owned::Heap<T, S>,
    /// The type exists without `alloc` too, so that a tree's default storage never changes.
    pub(super) types: PhantomData<(T, S)>,
}
