//! The two ways to name a place in a tree: what a lane leads to, and where a lane is.

use super::node::WIDTH;

/// The most shapes in a tree, whose indices then fit in a [`Link`].
pub(super) const MAX_SHAPES: u64 = 1 << 31;

/// What a lane holds: a shape, a child node, or nothing.
///
/// A shape's link is its index, which is below 2³¹. A child's link is its position, with the top
/// bit set. The next bit marks a leaf, so that a traversal can fetch its shapes while it tests
/// their boxes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Link(u32);

impl Link {
    const CHILD: u32 = 1 << 31;
    const LEAF: u32 = 1 << 30;

    /// The link of a lane that holds nothing. It reads as a child at a position that no node has.
    pub(super) const VACANT: Self = Self(u32::MAX);

    #[inline]
    pub(super) const fn to_shape(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub(super) const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline]
    pub(super) fn to_bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub(super) fn to_branch(position: usize) -> Self {
        Self(position as u32 | Self::CHILD)
    }

    #[inline]
    pub(super) fn to_leaf(position: usize) -> Self {
        Self(position as u32 | Self::CHILD | Self::LEAF)
    }

    #[inline]
    pub(super) fn is_shape(self) -> bool {
        self.0 & Self::CHILD == 0
    }

    /// Whether the child was a leaf when the link was made. This is a hint, and no answer rests on
    /// it.
    #[inline]
    pub(super) fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// The index of the shape.
    #[inline]
    pub(super) fn index(self) -> usize {
        debug_assert!(self.is_shape());
        self.0 as usize
    }

    /// The position of the child.
    #[inline]
    pub(super) fn position(self) -> usize {
        debug_assert!(!self.is_shape());
        (self.0 & (Self::LEAF - 1)) as usize
    }
}

/// A lane of a node, as `node * WIDTH + lane`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneRef(u32);

impl LaneRef {
    /// The slot of a free index, and the one that the root hangs from. No node has its position.
    #[cfg(feature = "alloc")]
    pub(super) const NOWHERE: Self = Self(u32::MAX);

    #[inline]
    pub(super) fn new(node: usize, lane: usize) -> Self {
        Self(node as u32 * WIDTH as u32 + lane as u32)
    }

    #[cfg(feature = "alloc")]
    #[inline]
    pub(super) fn node(self) -> usize {
        (self.0 / WIDTH as u32) as usize
    }

    #[cfg(feature = "alloc")]
    #[inline]
    pub(super) fn lane(self) -> usize {
        (self.0 % WIDTH as u32) as usize
    }
}
