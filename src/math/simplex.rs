//! Linear algebra on up to three edges from one vertex.

use num_traits::Float;

use crate::Vec3;
use crate::util::index::{At, in_range};

/// Up to three edges, made orthogonal by Gram-Schmidt. This is a QR factorisation without roots.
///
/// Only squares and their ratios appear, so nothing overflows in the working range. It is backward
/// stable: however flat the simplex is, a solution is exact for edges within a few epsilons of
/// these.
pub(crate) struct Simplex<T> {
    len: usize,
    /// Each edge, less its projections on the earlier axes.
    axes: [Vec3<T>; 3],
    /// The squared length of each axis.
    squared_lengths: [T; 3],
    /// How much of axis `j` was taken from edge `k`, for `j < k`. The pairs (0, 1), (0, 2) and (1,
    /// 2) are stored in that order, which is at `j + k - 1`.
    along: [T; 3],
}

/// A linear combination of the edges, held as a multiple of each orthogonal axis. Multiples beyond
/// the number of edges are zero.
pub(crate) type Amounts<T> = [T; 3];

impl<T: Float> Simplex<T> {
    /// A lone vertex.
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            len: 0,
            axes: [Vec3::zero(); 3],
            squared_lengths: [T::zero(); 3],
            along: [T::zero(); 3],
        }
    }

    /// Adds an edge. Firmware keeps this out of line, to spare its callers' stack frames.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn push(&mut self, edge: Vec3<T>) {
        let (k, mut axis) = (in_range::<3>(self.len), edge);
        // If the axis ends much shorter than its edge, rounding leaves it far from orthogonal.
        // Projecting a second time corrects that.
        for _ in 0..2 {
            for j in 0..k {
                let share = axis.dot(self.axes[j]) / self.squared_lengths[j];
                axis -= self.axes[j] * share;
                let along = self.along.at_mut(j + k - 1);
                *along = *along + share;
            }
        }
        (self.axes[k], self.squared_lengths[k], self.len) = (axis, axis.length_squared(), k + 1);
    }

    /// The combination `x` of the edges with `x · edge(k) = dot(k)`.
    ///
    /// Dependent edges give huge or NaN amounts.
    #[inline(always)]
    pub(crate) fn solve(&self, dot: impl Fn(usize) -> T) -> Amounts<T> {
        let (mut amounts, mut dots) = ([T::zero(); 3], [T::zero(); 3]);
        for k in self.edges() {
            dots[k] = (0..k).fold(dot(k), |rest, j| rest - *dots.at(j) * *self.along.at(j + k - 1));
            amounts[k] = dots[k] / self.squared_lengths[k];
        }
        amounts
    }

    /// The combination of the edges that is nearest to `point`.
    #[inline(never)]
    pub(crate) fn project(&self, point: Vec3<T>) -> Amounts<T> {
        let mut amounts = [T::zero(); 3];
        for k in self.edges() {
            amounts[k] = point.dot(self.axes[k]) / self.squared_lengths[k];
        }
        amounts
    }

    /// A combination as a vector.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn vector(&self, amounts: Amounts<T>) -> Vec3<T> {
        Vec3::from(amounts).combining(&self.axes)
    }

    /// A combination as a weight for each edge.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn weights(&self, [a, b, c]: Amounts<T>) -> [T; 3] {
        let b = b - c * self.along[2];
        [a - b * self.along[0] - c * self.along[1], b, c]
    }

    #[inline]
    fn edges(&self) -> core::ops::Range<usize> {
        0..in_range::<4>(self.len)
    }
}
