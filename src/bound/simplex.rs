//! Linear algebra on up to three edges from one vertex.

use num_traits::Float;

use crate::Vec3;

/// Up to three edges, made orthogonal by modified Gram-Schmidt.
///
/// Only squares and their ratios appear, so nothing overflows in the working range. The residual
/// of a solution is a few epsilons times its weights, however flat the simplex is: so it is small
/// for every solution that lies inside the simplex.
pub(super) struct Simplex<T, const N: usize> {
    edges: [Vec3<T>; N],
    /// Each edge, less its projections on the earlier axes.
    axes: [Vec3<T>; N],
    /// The squared length of each axis.
    heights: [T; N],
    /// `along[k][j]` is how much of axis `j` was taken from edge `k`.
    along: [[T; N]; N],
}

impl<T: Float, const N: usize> Simplex<T, N> {
    #[inline(always)]
    pub(super) fn new(edges: [Vec3<T>; N]) -> Self {
        let (mut axes, mut heights, mut along) = (edges, [T::zero(); N], [[T::zero(); N]; N]);
        for j in 0..N {
            heights[j] = axes[j].length_squared();
            for k in j + 1..N {
                along[k][j] = axes[k].dot(axes[j]) / heights[j];
                axes[k] = axes[k] - axes[j] * along[k][j];
            }
        }
        Self { edges, axes, heights, along }
    }

    /// The combination `x` of the edges with `x · edge[k] = dots[k]`, and each edge's weight in it.
    ///
    /// Dependent edges give huge or NaN weights.
    #[inline(always)]
    pub(super) fn solve(&self, dots: [T; N]) -> (Vec3<T>, [T; N]) {
        let (mut x, mut weights) = (Vec3::zero(), dots);
        for k in 0..N {
            weights[k] = (dots[k] - x.dot(self.edges[k])) / self.heights[k];
            x += self.axes[k] * weights[k];
        }
        for k in (0..N).rev() {
            for j in 0..k {
                weights[j] = weights[j] - weights[k] * self.along[k][j];
            }
        }
        (x, weights)
    }
}
