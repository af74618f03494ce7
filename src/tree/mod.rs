//! A sphere against a whole world: the [`Tree`], and the memory that it can live in.
//!
//! [`Tree::new`] owns its shapes and can be edited. [`Tree::in_place`] borrows its shapes and an
//! array of [`Node`]s, and needs no allocator. Both have the same queries.

// # How it works
//
// The tree is a bounding volume hierarchy (BVH) of width eight. A *node* has eight *lanes*, each
// with a box and a *link*. A link leads to a shape, or to a child node, and the lane's box is then
// the bounds of that child. A *leaf* is a node with only shapes. A shape may hang at any depth, so
// a wall can be near the root while the triangles of a prop beside it are far down.
//
// A query is one traversal with a *node test*, which checks the eight boxes of a node at once. A
// visitor then runs the narrow phase, which is the same query on a single shape, on each shape that
// is not ruled out. Boxes and node tests are both padded by more than any single query's rounding.
// So a node test never rules out a shape that a plain loop would have reported, and the tree's
// answers are the loop's.
//
// | Module | Its job |
// |---|---|
// | `node`, `link` | The node, its padding, and how lanes are named |
// | `storage`, `iter` | Owned and borrowed memory behind one interface, and reading shapes from it |
// | `build/`, `area` | The top-down builders, and the surface area heuristic (SAH) |
// | `baked` | Storing nodes, and checking those that were stored |
// | `traverse`, `node_test`, `queue` | The traversal, the box tests that steer it, and the order of its lanes |
// | `intersecting`, `nearest`, `clearance`, `cast`, `pairs` | The queries |
// | `range` | Refusing lengths at which a distance could overflow |
// | `impl_shape` | A whole tree as one shape of another |
// | `owned/` | The dynamic tree: insertion, refits and partial rebuilds |

mod build;
#[cfg(feature = "alloc")]
mod owned;

mod intersecting;

mod nearest;

mod cast;
mod clearance;
mod pairs;

mod area;
mod baked;
mod impl_shape;
mod iter;
mod link;
mod node;
pub(crate) mod node_test;
pub(crate) mod queue;
mod range;
mod storage;
mod traverse;

use core::fmt;
use core::marker::PhantomData;

#[cfg(feature = "alloc")]
pub(crate) use baked::Literal;
#[cfg(feature = "alloc")]
pub(crate) use build::binned;
pub use build::nodes_for;
pub(crate) use cast::has_nan;
pub use iter::Iter;
pub use node::Node;
pub(crate) use node::{WIDTH, relative_error};
pub(crate) use range::is_huge;
pub use storage::{Borrowed, Storage};

pub use crate::slide::Slide;

/// A bounding volume hierarchy (BVH) of shapes, for asking one sphere or ray about all of them at
/// once.
///
/// Every query gives, bit for bit, what a loop over the single query would, with the lowest index
/// on a tie. No query allocates or recurses. `S` is any [`Shape`](crate::Shape); use
/// [`AnyShape`](crate::AnyShape) to mix them. Planes and half-spaces are allowed, but every query
/// tests every one of them.
///
/// A `filter` is given a shape's index, and the query ignores the shape if it returns false. It is
/// called in no fixed order, only for shapes that the search comes near, and perhaps more than
/// once.
///
/// | To | Use |
/// |---|---|
/// | Build | [`new`](Self::new), [`from_slots`](Self::from_slots), or [`in_place`](Self::in_place) with no allocator |
/// | Keep the nodes in flash | [`nodes`](Self::nodes), [`from_nodes`](Self::from_nodes) |
/// | Find what a sphere touches | [`for_each_intersecting`](Self::for_each_intersecting), [`any_intersecting`](Self::any_intersecting) |
/// | Find what is nearest | [`nearest`](Self::nearest), [`k_nearest`](Self::k_nearest) |
/// | Check a whole robot | [`is_clear`](Self::is_clear), [`clearance`](Self::clearance) |
/// | Find what is hit first | [`sweep`](Self::sweep), [`cast_ray`](Self::cast_ray) |
/// | Test a line of sight, or list every hit | [`is_path_clear`](Self::is_path_clear), [`for_each_hit`](Self::for_each_hit) |
/// | Move along surfaces | [`slide`](Self::slide), [`slide_all`](Self::slide_all) |
/// | Use one mesh many times | A tree of [`Placed`](crate::Placed) [`Mesh`](crate::Mesh)es |
/// | Cull, or pair spheres | [`for_each_visible`](Self::for_each_visible), [`for_each_pair`](Self::for_each_pair) |
/// | Edit | [`insert`](Self::insert), [`remove`](Self::remove), [`set`](Self::set), [`update_all`](Self::update_all), [`clear`](Self::clear), [`rebuild`](Self::rebuild) |
///
/// # Examples
///
/// ```
/// use spherule::{Sphere, Tree, Vec3, tree};
///
/// let posts = [0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
/// let mut nodes = [tree::Node::EMPTY; tree::nodes_for(3)];
/// let tree = Tree::in_place(&posts, &mut nodes)?;
///
/// // The first post moves right, and passes over itself.
/// let (index, hit) = tree.sweep(&posts[0], Vec3::X * 8.0, |other| other != 0).unwrap();
/// assert_eq!((index, hit.t), (1, 0.25));
/// # Ok::<(), spherule::Error>(())
/// ```
#[doc(alias = "bvh", alias = "Bvh", alias = "TriMesh", alias = "kd_tree", alias = "octree")]
#[derive(Clone, Copy)]
pub struct Tree<T, S, M = Owned<T, S>> {
    memory: M,
    types: PhantomData<fn() -> (T, S)>,
}

/// The memory of a tree from `Tree::new`, which is allocated. It needs the feature `alloc`.
#[derive(Clone, Debug)]
pub struct Owned<T, S> {
    #[cfg(feature = "alloc")]
    store: owned::Store<T, S>,
    /// The type exists without `alloc` too, so that a tree's default storage never changes.
    types: PhantomData<(T, S)>,
}

impl<'a, T, S> Tree<T, S, Borrowed<'a, T, S>> {
    /// A tree from nodes that are known to suit the shapes.
    #[inline(always)]
    pub(crate) const fn borrowing(shapes: &'a [S], nodes: &'a [Node<T>]) -> Self {
        Self { memory: Borrowed { shapes, nodes }, types: PhantomData }
    }
}

impl<T, S, M: Storage<T, S>> Tree<T, S, M> {
    /// The number of shapes.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.memory.count()
    }

    /// Whether there are no shapes. Every query then finds nothing.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The shape with this index, or `None` if there is none.
    #[inline(always)]
    #[must_use]
    pub fn get(&self, index: usize) -> Option<&S> {
        self.memory.shape(index)
    }

    /// Every shape with its index, in order of index.
    #[inline]
    #[must_use]
    pub fn iter(&self) -> Iter<'_, T, S, M> {
        self.into_iter()
    }
}

impl<T, S: fmt::Debug, M: Storage<T, S>> fmt::Debug for Tree<T, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
