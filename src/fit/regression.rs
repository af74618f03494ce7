//! The sums for a regression of one value on three others, which do not drift.

use num_traits::Float;

use crate::Vec3;
use crate::util::index::At;

/// A sum, and what its last addition lost.
///
/// Carrying that into the next addition is Kahan's method, and the error then does not grow with
/// the number of terms. A running mean would not do, since it stops changing once a new term's
/// share of it is less than its last place.
pub(super) type Compensated<T> = (T, T);

/// The sum of the products of each two entries, over many rows of the form `[1, x, y, z, w]`.
pub(super) struct RegressionSums<T> {
    /// The lower triangle, by rows.
    sums: [Compensated<T>; 15],
}

impl<T: Float> RegressionSums<T> {
    pub(super) fn new() -> Self {
        Self { sums: [(T::zero(), T::zero()); 15] }
    }

    fn count(&self) -> T {
        self.sums[0].0
    }

    /// Adds the row `[1, x, y, z, w]`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn push(&mut self, Vec3 { x, y, z }: Vec3<T>, w: T) {
        // Written out, since a loop over an array of products takes half as many instructions
        // again.
        let [one, a, aa, b, ba, bb, c, ca, cb, cc, d, da, db, dc, dd] = &mut self.sums;
        macro_rules! add_each {
            ($($sum:ident: $term:expr),+) => { $(add($sum, $term);)+ };
        }
        add_each!(one: T::one(), a: x, aa: x * x, b: y, ba: y * x, bb: y * y);
        add_each!(c: z, ca: z * x, cb: z * y, cc: z * z);
        add_each!(d: w, da: w * x, db: w * y, dc: w * z, dd: w * w);
    }

    /// The mean of entry `i` times entry `j`. Entry 0 is one, so `j = 0` gives the mean of `i`.
    #[inline]
    pub(super) fn mean(&self, i: usize, j: usize) -> T {
        let (i, j) = (i.max(j), i.min(j));
        self.sums.at(i * (i + 1) / 2 + j).0 / self.count()
    }

    /// The covariance of entries `i` and `j`.
    pub(super) fn covariance(&self, i: usize, j: usize) -> T {
        self.mean(i, j) - self.mean(i, 0) * self.mean(j, 0)
    }

    /// The covariances of x, y and z with entry `j`.
    pub(super) fn covariances(&self, j: usize) -> Vec3<T> {
        Vec3::new(1, 2, 3).map(|i| self.covariance(i, j))
    }

    /// The mean of x, y and z.
    pub(super) fn mean_point(&self) -> Vec3<T> {
        Vec3::new(1, 2, 3).map(|k| self.mean(k, 0))
    }

    /// The mean of `x² + y² + z²`.
    pub(super) fn mean_square(&self) -> T {
        self.mean(1, 1) + self.mean(2, 2) + self.mean(3, 3)
    }
}

/// One step of Kahan's summation.
#[inline]
pub(super) fn add<T: Float>((sum, lost): &mut Compensated<T>, term: T) {
    let term = term + *lost;
    let next = *sum + term;
    *lost = term - (next - *sum);
    *sum = next;
}
