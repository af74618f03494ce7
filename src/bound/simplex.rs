//! Linear algebra on up to three edges from one vertex.

use num_traits::Float;

use crate::Vec3;

/// Up to three edges, made orthogonal by Gram-Schmidt.
///
/// Only squares and their ratios appear, so nothing overflows in the working range. However flat
/// the simplex is, a solution is exact for edges that are a few epsilons away.
pub(super) struct Simplex<T> {
    len: usize,
    /// Each edge, less its projections on the earlier axes.
    axes: [Vec3<T>; 3],
    /// The squared length of each axis.
    heights: [T; 3],
    /// How much of axis `j` was taken from edge `k`, at `j + k - 1`.
    along: [T; 3],
}

/// An amount of each axis. Those beyond the number of edges are zero.
pub(super) type Amounts<T> = [T; 3];

impl<T: Float> Simplex<T> {
    /// A lone vertex.
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { len: 0, axes: [Vec3::zero(); 3], heights: [T::zero(); 3], along: [T::zero(); 3] }
    }

    /// Adds an edge. Firmware keeps this out of line, to spare its callers' stack frames.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn push(&mut self, edge: Vec3<T>) {
        let (k, mut axis) = (self.len.min(2), edge);
        // A short axis keeps the rounding error of its long edge. A second round removes it.
        for _ in 0..2 {
            for j in 0..k {
                let share = axis.dot(self.axes[j]) / self.heights[j];
                axis -= self.axes[j] * share;
                self.along[(j + k - 1) % 3] = self.along[(j + k - 1) % 3] + share;
            }
        }
        (self.axes[k], self.heights[k], self.len) = (axis, axis.length_squared(), k + 1);
    }

    /// The combination `x` of the edges with `x · edge(k) = dot(k)`.
    ///
    /// Dependent edges give huge or NaN amounts.
    #[inline(always)]
    pub(super) fn solve(&self, dot: impl Fn(usize) -> T) -> Amounts<T> {
        let (mut amounts, mut dots) = ([T::zero(); 3], [T::zero(); 3]);
        for k in self.edges() {
            dots[k] =
                (0..k).fold(dot(k), |rest, j| rest - dots[j % 3] * self.along[(j + k - 1) % 3]);
            amounts[k] = dots[k] / self.heights[k];
        }
        amounts
    }

    /// The combination of the edges that is nearest to `point`.
    #[inline(never)]
    pub(super) fn project(&self, point: Vec3<T>) -> Amounts<T> {
        let mut amounts = [T::zero(); 3];
        for k in self.edges() {
            amounts[k] = point.dot(self.axes[k]) / self.heights[k];
        }
        amounts
    }

    /// A combination as a vector.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn vector(&self, amounts: Amounts<T>) -> Vec3<T> {
        Vec3::from(amounts).combining(&self.axes)
    }

    /// A combination as a weight for each edge.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn weights(&self, [a, b, c]: Amounts<T>) -> [T; 3] {
        let b = b - c * self.along[2];
        [a - b * self.along[0] - c * self.along[1], b, c]
    }

    #[inline(always)]
    fn edges(&self) -> core::ops::Range<usize> {
        0..self.len.min(3)
    }
}
