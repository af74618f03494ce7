//! Packing a tree: the leaves first, in the partition's order, and then each level above them.

use core::marker::PhantomData;

use num_traits::Float;

use super::node::{Node, Slot, WIDTH};
use super::partition::{Entry, partition};
use super::{Borrowed, Root, Tree};
use crate::math::simd::vectorised;
use crate::{Error, Shape};

/// The most shapes in a tree. The number of a node times `WIDTH` then fits in a `u32`.
pub(super) const MAX_SHAPES: u64 = 1 << 31;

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
    /// A tree over `shapes`, which may be in flash, with its index in `nodes`.
    ///
    /// A shape's index is its position in the slice. What `nodes` held does not matter. This takes
    /// O(n log n) time and a small fixed stack. To move the shapes, build again.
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
        let nodes = nodes.get_mut(..needed).ok_or(Error::TooFewNodes { needed })?;
        check_shapes(shapes)?;
        nodes.fill(Node::default());
        for (index, shape) in shapes.iter().enumerate() {
            Entry::new(index as u32, &shape.bounds()).write(nodes, index);
        }
        partition(nodes, shapes.len());
        let root = fit_levels(nodes, shapes.len(), |_, index| shapes.get(index));
        Ok(Self { memory: Borrowed { shapes, nodes, root }, types: PhantomData })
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

/// Finishes a tree of `len` shapes, whose leaves have their links and whose other nodes are vacant.
pub(super) fn fit_levels<'a, T: Float, S: Shape<T> + 'a>(
    nodes: &mut [Node<T>],
    len: usize,
    shape: impl Copy + Fn(Slot, usize) -> Option<&'a S>,
) -> Root {
    let mut count = len.div_ceil(WIDTH);
    vectorised(
        #[inline(always)]
        || {
            for (at, leaf) in nodes.iter_mut().enumerate().take(count) {
                leaf.fit_leaf(|lane, index| shape(Slot::new(at, lane), index));
            }
        },
    );
    // `rest` begins with the `count` nodes of the latest level, of which the first is at `root.link`.
    let (mut rest, mut root) = (nodes, Root { link: 0, levels: 1 });
    while count > 1
        && let Some((children, parents)) = rest.split_at_mut_checked(count)
    {
        for (k, child) in children.iter().enumerate() {
            if let Some(parent) = parents.get_mut(k / WIDTH) {
                parent.set(k % WIDTH, root.link + k as u32, &child.hull());
            }
        }
        root = Root { link: root.link + count as u32, levels: root.levels + 1 };
        (rest, count) = (parents, count.div_ceil(WIDTH));
    }
    if len == 0 { Root::NONE } else { root }
}
