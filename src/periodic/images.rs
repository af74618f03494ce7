//! The images of a point that may come near a set of wrapped points.

use core::ops::Range;

use num_traits::Float;

use super::cell::{Cell, Counts};
use crate::Vec3;
use crate::math::scalar::{eps, int, larger, smaller};

/// Whether a lattice vector is in the half that a search tries. Arrays compare as words do, so this
/// holds for just one of a vector and its opposite.
#[inline]
pub(crate) fn is_forward(counts: Counts) -> bool {
    counts > [0; 3]
}

/// A block of lattice vectors, as the range of their counts along each edge.
pub(crate) type CountRanges = Vec3<Range<i32>>;

/// Calls `visit` with each lattice vector in the block but zero.
#[inline]
pub(crate) fn for_each_in(block: CountRanges, mut visit: impl FnMut(Counts)) {
    for i in block.x {
        for j in block.y.clone() {
            for k in block.z.clone() {
                if [i, j, k] != [0; 3] {
                    visit([i, j, k]);
                }
            }
        }
    }
}

/// A cell, and the part of it that a set of wrapped points takes up.
#[derive(Clone, Copy)]
pub(crate) struct Images<T> {
    pub cell: Cell<T>,
    /// The least and the greatest fractional coordinates of the points and the origin.
    low: Vec3<T>,
    high: Vec3<T>,
    /// The reciprocals' lengths: how many layers of cells one unit of distance can cross.
    layers_per_length: Vec3<T>,
    /// A bound on the points' distance from the origin, without the axes that no edge changes.
    /// Those coordinates are never rounded.
    size: T,
}

impl<T: Float> Images<T> {
    pub(crate) fn new(cell: &Cell<T>, wrapped: impl Iterator<Item = Vec3<T>>) -> Self {
        let (mut low, mut high, mut extent) = (Vec3::zero(), Vec3::zero(), Vec3::zero());
        for point in wrapped {
            let fractions = point.along(&cell.reciprocals);
            low = low.zip(fractions, smaller);
            high = high.zip(fractions, larger);
            extent = extent.max(point.abs());
        }
        let edges = cell.edges.iter().fold(Vec3::zero(), |sum, e| sum + e.vector.rounded.abs());
        let size =
            extent.zip(edges, |x, edges| if edges == T::zero() { edges } else { x }).sum_abs();
        let layers_per_length = Vec3::from(cell.reciprocals).map(Vec3::length);
        Self { cell: *cell, low, high, layers_per_length, size }
    }

    /// How much farther than touching a search must look, to allow for rounding.
    ///
    /// Wrapping rounds each of two points by u of its size, an image of one is rounded by as much,
    /// and their difference by twice that. This is more than their sum.
    #[inline]
    pub(crate) fn margin(&self) -> T {
        self.size * eps(4)
    }

    /// How many layers of cells a distance of `reach` can cross along each edge.
    ///
    /// The padding is for the rounding of the fractional coordinates, the reciprocals and the
    /// lattice vector. Each is off by under 16u of a vector no longer than `2 size + reach`.
    #[inline]
    pub(crate) fn layers(&self, reach: T) -> Vec3<T> {
        self.layers_per_length * (reach + (self.size + reach) * eps(64))
    }

    /// How many cells lie within `reach` of a cell along each edge, that cell included. A reach
    /// that is a whole number of cells, except for rounding, counts as that number.
    pub(crate) fn cells_spanned(&self, reach: T) -> T {
        cells_within(self.layers_per_length * (reach * (T::one() - eps(64))))
    }

    /// How many cells a search tries for `reach`. Points whose rounding is as large as a cell add
    /// to these.
    pub(crate) fn cells_searched(&self, reach: T) -> T {
        cells_within(self.layers(reach))
    }

    /// A bound on each component of the shift of a lattice vector that `counts_near` gives for
    /// `reach`.
    pub(crate) fn greatest_shift(&self, reach: T) -> [i128; 3] {
        let counts =
            (self.high - self.low + self.layers(reach)).map(|x| x.to_i32().unwrap_or(i32::MAX));
        core::array::from_fn(|k| {
            let edges = self.cell.edges.iter().zip(<[i32; 3]>::from(counts));
            edges.map(|(edge, count)| i128::from(edge.shift[k]).abs() * i128::from(count)).sum()
        })
    }

    /// The lattice vectors for which `point - vector` may be within `reach` of one of the points,
    /// and whose counts are within `±limit`. `point` is one of the points.
    #[inline]
    pub(crate) fn counts_near(&self, point: Vec3<T>, reach: T, limit: i32) -> CountRanges {
        let (fractions, layers) = (point.along(&self.cell.reciprocals), self.layers(reach));
        let whole = |count: T| count.to_i32().map_or(limit, |count| count.min(limit));
        let counts = |down: T, up: T| -whole(down)..whole(up).saturating_add(1);
        (self.high - fractions + layers).zip(fractions - self.low + layers, counts)
    }
}

/// The number of cells in a block that has this many layers on each side of one cell.
fn cells_within<T: Float>(layers: Vec3<T>) -> T {
    let Vec3 { x, y, z } = layers.map(|layers| layers.ceil() * int(2) + T::one());
    x * y * z
}
