//! Building a tree from the top down.
//!
//! Each shape has an entry, which is its centre and its size. The entries are reordered, so that
//! those under any node are a range of consecutive ones. Each node partitions its range among its
//! lanes (see `partition`), and nodes are numbered depth first, so the root is node 0 and a child
//! comes after its parent. That gives the links (see `hierarchy`). The boxes are fitted afterwards,
//! from the bottom up.
//!
//! The hierarchy affects the speed of queries, never their answers.

#[cfg(feature = "alloc")]
pub(crate) mod binned;
mod entries;
mod hierarchy;
mod partition;
mod sampled_sah;

use entries::{Entry, InPlace};
use hierarchy::{Budget, build_hierarchy};
use num_traits::Float;
#[cfg(feature = "alloc")]
pub(super) use partition::median_levels;

use super::link::{Link, MAX_SHAPES};
use super::node::{Node, WIDTH, empty_box};
use super::{Borrowed, Tree};
use crate::util::simd::vectorised;
use crate::{Error, Shape};

/// The most levels in a new tree. A median-split tree of 2³¹ shapes has 11.
pub(super) const BUILT_LEVELS: usize = 12;

/// How many [`Node`]s [`Tree::in_place`] needs for this many shapes: about a seventh as many.
///
/// # Examples
///
/// ```
/// use spherule::tree::{Node, nodes_for};
///
/// let nodes = [Node::<f32>::EMPTY; nodes_for(36)];
/// assert_eq!(size_of_val(&nodes), 1344);
/// ```
#[must_use]
pub const fn nodes_for(shapes: usize) -> usize {
    let mut level = shapes.div_ceil(WIDTH);
    let mut total = level;
    while level > 1 {
        level = level.div_ceil(WIDTH);
        total += level;
    }
    total
}

/// Building with no allocator.
impl<'a, T: Float, S: Shape<T>> Tree<T, S, Borrowed<'a, T, S>> {
    /// A tree over `shapes`, which may be in flash, with its BVH in `nodes`.
    ///
    /// A shape's index is its position in the slice. What `nodes` held does not matter. This takes
    /// O(n log n) time and a small fixed stack. To move the shapes, build again.
    ///
    /// [`nodes_for`] nodes are always enough. If the shapes are of very different sizes, give a
    /// quarter more, plus 64, and the tree is as fast as that of `Tree::new`.
    ///
    /// Write `Tree::in_place` with no type arguments. `Tree::<f32, _>` names the tree that owns its
    /// shapes.
    ///
    /// # Errors
    ///
    /// [`Error::TooMany`] beyond 2³¹ shapes, [`Error::TooFewNodes`] with fewer than [`nodes_for`]
    /// says, or [`Error::InvalidShape`].
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Sphere, Tree, Vec3, tree};
    ///
    /// static CRATES: [Aabb<f32>; 2] = [Aabb::new(Vec3::ZERO, Vec3::X), Aabb::new(Vec3::Y, Vec3::ONE)];
    /// let mut nodes = [tree::Node::EMPTY; tree::nodes_for(CRATES.len())];
    /// let tree = Tree::in_place(&CRATES, &mut nodes)?;
    /// assert!(tree.any_intersecting(&Sphere::new(Vec3::ONE, 0.1), |_| true));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn in_place(shapes: &'a [S], nodes: &'a mut [Node<T>]) -> Result<Self, Error> {
        check_count(shapes.len())?;
        let needed = nodes_for(shapes.len());
        if nodes.len() < needed {
            return Err(Error::TooFewNodes { needed });
        }
        check_shapes(shapes)?;
        let usable = nodes.len().min(needed + most_spare(shapes.len()));
        let nodes = nodes.get_mut(..usable).unwrap_or(&mut []);
        let mut space = InPlace::new(nodes, shapes.len());
        for (index, shape) in shapes.iter().enumerate() {
            space.write(index, Entry::new(Link::to_shape(index), &shape.bounds()));
        }
        let bounds = |link: Link| shapes.get(link.index()).map_or_else(empty_box, S::bounds);
        let used = build_hierarchy(
            &mut space,
            Budget { levels: BUILT_LEVELS, spare: usable - needed },
            bounds,
        );
        let nodes = nodes.get_mut(..used).unwrap_or(&mut []);
        fit_boxes(nodes, shapes);
        Ok(Self::borrowing(shapes, nodes))
    }
}

pub(super) fn check_count(count: usize) -> Result<(), Error> {
    if count as u64 > MAX_SHAPES { Err(Error::TooMany) } else { Ok(()) }
}

pub(super) fn check_shapes<T: Float>(shapes: &[impl Shape<T>]) -> Result<(), Error> {
    match shapes.iter().position(|shape| !shape.is_valid()) {
        Some(index) => Err(Error::InvalidShape { index }),
        None => Ok(()),
    }
}

/// The most nodes that a tree takes beyond [`nodes_for`], to set apart shapes that are unlike.
fn most_spare(shapes: usize) -> usize {
    nodes_for(shapes) / 4 + WIDTH * WIDTH
}

/// The links of each node of a tree with at most `levels`, over the indices below `indices` that
/// have `bounds`. There must be at least as many levels as a median-split tree has.
#[cfg(feature = "alloc")]
pub(super) fn plan<T: Float>(
    indices: usize,
    levels: usize,
    bounds: impl Fn(usize) -> Option<crate::Aabb<T>>,
) -> alloc::vec::Vec<[Link; WIDTH]> {
    use entries::{Allocated, Workspace};

    let mut space = Allocated::new(indices, &bounds);
    let budget = Budget { levels, spare: most_spare(space.len()) };
    build_hierarchy(&mut space, budget, |link| bounds(link.index()).unwrap_or_else(empty_box));
    space.links
}

/// Gives every lane its box, in nodes that have only their links, with children after their
/// parents.
fn fit_boxes<T: Float, S: Shape<T>>(nodes: &mut [Node<T>], shapes: &[S]) {
    vectorised(
        #[inline(always)]
        || {
            for at in (0..nodes.len()).rev() {
                let Some(([.., node], later)) = nodes.split_at_mut_checked(at + 1) else {
                    continue;
                };
                node.fit_shapes(|_, link| link.is_shape().then(|| shapes.get(link.index()))?);
                for (lane, link) in node.links.into_iter().enumerate() {
                    if !link.is_shape() {
                        let child = later.get(link.position() - at - 1);
                        node.set_aabb(lane, &child.map_or_else(empty_box, Node::bounds));
                    }
                }
            }
        },
    );
}
