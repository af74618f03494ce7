//! Nodes that were built elsewhere: their stored form, and the check that they suit their shapes.

use core::fmt;

use num_traits::Float;

use super::build::{check_count, check_shapes};
use super::link::Link;
use super::node::{Node, WIDTH, empty_box, with_padding};
use super::traverse::MAX_LEVELS;
use super::{Borrowed, Tree};
use crate::math::scalar::is_f32;
use crate::util::index::At;
use crate::{Aabb, Error, Shape};

/// The words in the bitmap with which the check ticks off shapes. It is 512 bytes of stack on
/// firmware.
const TICK_WORDS: usize = if cfg!(target_os = "none") { 128 } else { 4096 };

/// Baking a tree into flash.
impl<'a, T: Float, S: Shape<T>> Tree<T, S, Borrowed<'a, T, S>> {
    /// The nodes that are in use, for [`from_nodes`](Self::from_nodes). A node's `Display` form is
    /// Rust source, so a build script can write them as a `static`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Tree, tree};
    ///
    /// let mut room = [tree::Node::EMPTY; 1];
    /// let nodes = Tree::in_place(&[Sphere::<f32>::UNIT], &mut room)?.nodes();
    /// let items: String = nodes.iter().map(|node| format!("{node},\n")).collect();
    /// let source = format!("static NODES: [spherule::tree::Node<f32>; {}] = [{items}];", nodes.len());
    /// assert!(source.contains("spherule::tree::Node::from_parts("));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "bake")]
    #[inline]
    #[must_use]
    pub fn nodes(&self) -> &'a [Node<T>] {
        self.memory.nodes
    }

    /// A tree from shapes and the [`nodes`](Self::nodes) that were built for them. Both may be in
    /// flash.
    ///
    /// The nodes are checked, with no buffer. Whatever passes gives the answers of a plain loop
    /// over the shapes as they now are. A flipped bit that moves a shape within its box passes, so
    /// guard flash with a checksum of the image.
    ///
    /// The check makes two passes over the nodes and the shapes, and one more over the nodes' links
    /// for every 4,096 shapes on firmware, or 131,072 elsewhere.
    ///
    /// # Errors
    ///
    /// [`Error::TooMany`] or [`Error::InvalidShape`], as for [`in_place`](Self::in_place).
    /// [`Error::InvalidNodes`] if the nodes do not suit the shapes.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Tree, Vec3, tree};
    ///
    /// let (posts, mut room) = ([Sphere::UNIT], [tree::Node::EMPTY; 1]);
    /// let nodes = Tree::in_place(&posts, &mut room)?.nodes();
    /// assert!(Tree::from_nodes(&posts, nodes)?.any_intersecting(&posts[0], |_| true));
    /// assert!(Tree::from_nodes(&[Sphere::new(Vec3::X, 1.0)], nodes).is_err());
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn from_nodes(shapes: &'a [S], nodes: &'a [Node<T>]) -> Result<Self, Error> {
        check_count(shapes.len())?;
        check_shapes(shapes)?;
        check_links(nodes)?;
        check_boxes(shapes, nodes)?;
        check_each_shape_is_once(shapes.len(), nodes)?;
        Ok(Self::borrowing(shapes, nodes))
    }
}

/// Checks that the nodes are one tree, which a traversal's stack can hold. They must be numbered
/// depth first.
#[inline(never)]
fn check_links<T>(nodes: &[Node<T>]) -> Result<(), Error> {
    // For each node from the root down: its position, and the next lane to follow.
    let mut path = [(0, 0); MAX_LEVELS];
    let (mut depth, mut seen) = if nodes.is_empty() { (0, 0) } else { (1, 1) };
    while depth > 0 {
        let (position, lane) = *path.at(depth - 1);
        let Some(&link) = nodes.get(position).and_then(|node| node.links.get(lane)) else {
            depth -= 1;
            continue;
        };
        path.at_mut(depth - 1).1 += 1;
        if !link.is_shape() && link != Link::VACANT {
            if link.position() != seen || seen == nodes.len() || depth == MAX_LEVELS {
                return Err(Error::InvalidNodes { index: position });
            }
            *path.at_mut(depth) = (seen, 0);
            depth += 1;
            seen += 1;
        }
    }
    if seen == nodes.len() { Ok(()) } else { Err(Error::InvalidNodes { index: seen }) }
}

/// Checks that each lane's box holds what the lane leads to.
#[inline(never)]
fn check_boxes<T: Float, S: Shape<T>>(shapes: &[S], nodes: &[Node<T>]) -> Result<(), Error> {
    let is_sound = |node: &Node<T>, lane: usize| {
        let (link, aabb) = (*node.links.at(lane), node.aabb(lane));
        let holds = |inner: Aabb<T>| {
            aabb.min.min(inner.min) == aabb.min && aabb.max.max(inner.max) == aabb.max
        };
        if link == Link::VACANT {
            aabb == empty_box()
        } else if link.is_shape() {
            shapes.get(link.index()).is_some_and(|shape| holds(with_padding(&shape.bounds())))
        } else {
            nodes.get(link.position()).is_some_and(|child| holds(child.bounds()))
        }
    };
    let damaged = nodes.iter().position(|node| !(0..WIDTH).all(|lane| is_sound(node, lane)));
    damaged.map_or(Ok(()), |index| Err(Error::InvalidNodes { index }))
}

/// Checks that every shape is in exactly one lane, given that no lane has an index of `count` or
/// more.
///
/// No method does that exactly in one pass and constant memory. So this takes a pass for each
/// bitmap's worth.
#[inline(never)]
fn check_each_shape_is_once<T>(count: usize, nodes: &[Node<T>]) -> Result<(), Error> {
    let mut found = 0;
    for first in (0..count).step_by(32 * TICK_WORDS) {
        let mut ticks = [0_u32; TICK_WORDS];
        for (index, node) in nodes.iter().enumerate() {
            for link in node.links.iter().filter(|link| link.is_shape()) {
                let offset = link.index().wrapping_sub(first);
                let Some(word) = ticks.get_mut(offset / 32) else { continue };
                if *word & 1 << (offset % 32) != 0 {
                    return Err(Error::InvalidNodes { index });
                }
                *word |= 1 << (offset % 32);
                found += 1;
            }
        }
    }
    if found == count { Ok(()) } else { Err(Error::InvalidNodes { index: nodes.len() }) }
}

/// The stored form.
impl<T: Copy> Node<T> {
    /// A node from its numbers. Any will do, since [`Tree::from_nodes`] checks them.
    ///
    /// A node has eight lanes. `corners` has the minima and then the maxima of their boxes, each by
    /// axis and then by lane. A lane's link is a shape's index, or a node's position plus 2³¹, or
    /// `u32::MAX` for nothing. A link to a node also has the bit for 2³⁰ set if that node has only
    /// shapes.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::tree::Node;
    ///
    /// static NODE: Node<f32> = Node::from_parts([[[0.0; 8]; 3], [[1.0; 8]; 3]], [0, 1, 2, 3, 4, 5, 6, 7]);
    /// assert_eq!(NODE.to_parts().1[7], 7);
    /// ```
    #[must_use]
    pub const fn from_parts(corners: [[[T; 8]; 3]; 2], links: [u32; 8]) -> Self {
        let (mut node, mut lane) = (Self { corners, links: [Link::VACANT; WIDTH] }, 0);
        while lane < WIDTH {
            node.links[lane] = Link::from_bits(links[lane]);
            lane += 1;
        }
        node
    }

    /// The numbers that [`from_parts`](Self::from_parts) takes, to store a node in some other way
    /// than as source.
    #[must_use]
    pub fn to_parts(&self) -> ([[[T; 8]; 3]; 2], [u32; 8]) {
        (self.corners, self.links.map(Link::to_bits))
    }
}

/// A constant expression in Rust for this node, with every digit that its numbers need.
impl<T: Float + fmt::Debug> fmt::Display for Node<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (corners, links) = self.to_parts();
        let corners = corners.map(|corner| corner.map(|lanes| lanes.map(Literal)));
        write!(f, "spherule::tree::Node::from_parts({corners:?}, {links:?})")
    }
}

/// A number whose `Debug` form is Rust source, even if it is not finite.
pub(crate) struct Literal<T>(pub T);

impl<T: Float + fmt::Debug> fmt::Debug for Literal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalar = if is_f32::<T>() { "f32" } else { "f64" };
        match self.0 {
            x if x.is_finite() => write!(f, "{x:?}"),
            x if x.is_nan() => write!(f, "{scalar}::NAN"),
            x if x > T::zero() => write!(f, "{scalar}::INFINITY"),
            _ => write!(f, "{scalar}::NEG_INFINITY"),
        }
    }
}
