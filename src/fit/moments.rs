//! The moments up to the fourth order: the sums of every product of up to four coordinates. They
//! are all that a diagnosis needs of the samples.

use num_traits::Float;

use super::regression::{Compensated, add};
use crate::Vec3;
use crate::math::wide::sum_error;
use crate::util::index::At;

/// The coefficients of a quadratic function of a point, for `1, x, y, z, x², xy, y², xz, yz, z²`.
pub(super) type Quadratic<T> = [T; 10];

/// The coefficients of a linear function of a point, for `1, x, y, z`.
pub(super) type Linear<T> = [T; 4];

/// A product of four factors, in ascending order. The factors `1, x, y, z` are numbered from 0.
type Factors = [usize; 4];

/// The two factors of each term of a [`Quadratic`].
const TERMS: [[u8; 2]; 10] =
    [[0, 0], [0, 1], [0, 2], [0, 3], [1, 1], [1, 2], [2, 2], [1, 3], [2, 3], [3, 3]];

/// Where the sum of the product of two terms is kept.
static PLACES: [[u8; 10]; 10] = {
    let mut places = [[0; 10]; 10];
    let mut k = 0;
    while k < 100 {
        let ([a, b], [c, d]) = (TERMS[k / 10], TERMS[k % 10]);
        // Merge the two ascending pairs.
        let (first, other_low) = if a < c { (a, c) } else { (c, a) };
        let (other_high, last) = if b < d { (b, d) } else { (d, b) };
        let (second, third) =
            if other_low < other_high { (other_low, other_high) } else { (other_high, other_low) };
        places[k / 10][k % 10] =
            place([first as usize, second as usize, third as usize, last as usize]) as u8;
        k += 1;
    }
    places
};

/// A product's position in the order of [`for_each_product`].
const fn place([a, b, c, d]: Factors) -> usize {
    a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d * (d + 1) * (d + 2) * (d + 3) / 24
}

/// Visits the 35 products, with the first factor changing fastest.
#[inline]
fn for_each_product(mut visit: impl FnMut(Factors)) {
    for d in 0..4 {
        for c in 0..d + 1 {
            for b in 0..c + 1 {
                (0..b + 1).for_each(|a| visit([a, b, c, d]));
            }
        }
    }
}

/// The product of two linear functions.
#[inline(never)]
pub(super) fn product<T: Float>(f: &Linear<T>, g: &Linear<T>) -> Quadratic<T> {
    let mut result = [T::zero(); 10];
    for (coefficient, &[i, j]) in result.iter_mut().zip(&TERMS) {
        let term = |i: u8, j: u8| *f.at(i.into()) * *g.at(j.into());
        *coefficient = if i == j { term(i, i) } else { term(i, j) + term(j, i) };
    }
    result
}

/// The function `|p - center|² - radius_squared`, which is the *power* of a point `p`.
#[inline]
pub(super) fn power<T: Float>(center: Vec3<T>, radius_squared: T) -> Quadratic<T> {
    let (Vec3 { x, y, z }, zero, one) = (-(center + center), T::zero(), T::one());
    [center.length_squared() - radius_squared, x, y, z, one, zero, one, zero, zero, one]
}

/// The sum of each `xⁱ yʲ zᵏ` with `i + j + k ≤ 4`, over many points.
#[derive(Clone, Debug)]
pub(super) struct Moments<T> {
    sums: [Compensated<T>; 35],
}

impl<T: Float> Moments<T> {
    pub(super) const fn with_zero(zero: T) -> Self {
        Self { sums: [(zero, zero); 35] }
    }

    pub(super) fn clear(&mut self) {
        self.sums.fill((T::zero(), T::zero()));
    }

    pub(super) fn count(&self) -> T {
        self.sums[0].0
    }

    /// Adds a point.
    #[inline(never)]
    pub(super) fn push(&mut self, Vec3 { x, y, z }: Vec3<T>) {
        // Written out, since a loop would take twice the instructions on firmware.
        macro_rules! add_each {
            ($($place:literal: $term:expr),+) => { $(add(&mut self.sums[$place], $term);)+ };
        }
        let (xx, xy, yy) = (x * x, x * y, y * y);
        let (xz, yz, zz) = (x * z, y * z, z * z);
        add_each!(0: T::one(), 1: x, 2: xx, 3: xx * x, 4: xx * xx);
        add_each!(5: y, 6: xy, 7: xx * y, 8: xx * xy, 9: yy, 10: x * yy, 11: xx * yy);
        add_each!(12: y * yy, 13: xy * yy, 14: yy * yy);
        add_each!(15: z, 16: xz, 17: xx * z, 18: xx * xz, 19: yz, 20: xy * z, 21: xx * yz);
        add_each!(22: yy * z, 23: yy * xz, 24: yy * yz);
        add_each!(25: zz, 26: x * zz, 27: xx * zz, 28: y * zz, 29: xy * zz, 30: yy * zz);
        add_each!(31: z * zz, 32: xz * zz, 33: yz * zz, 34: zz * zz);
    }

    /// Multiplies every point so far by `scale`.
    #[inline(never)]
    pub(super) fn rescale(&mut self, scale: T) {
        for_each_product(|factors| {
            let (sum, lost) = self.sums.at_mut(place(factors));
            for _ in factors.iter().filter(|&&factor| factor > 0) {
                *sum = *sum * scale;
                *lost = *lost * scale;
            }
        });
    }

    /// Adds the points of `other`, with their x, y and z replaced by these three functions of them.
    #[inline(never)]
    pub(super) fn push_mapped(&mut self, other: &Self, [x, y, z]: &[Linear<T>; 3]) {
        let one = [T::one(), T::zero(), T::zero(), T::zero()];
        let map = [&one, x, y, z];
        for_each_product(|factors @ [a, b, c, d]| {
            let sum = other.sum(&product(map.at(a), map.at(b)), &product(map.at(c), map.at(d)));
            add(self.sums.at_mut(place(factors)), sum);
        });
    }

    /// The mean of the product of two functions.
    #[inline]
    pub(super) fn mean_of(&self, f: &Quadratic<T>, g: &Quadratic<T>) -> T {
        self.sum(f, g) / self.count()
    }

    /// The mean of the product of two terms of a [`Quadratic`]. Term 0 is one, so it gives a plain
    /// mean.
    #[inline(never)]
    pub(super) fn mean(&self, i: usize, j: usize) -> T {
        self.sums.at((*PLACES.at(i).at(j)).into()).0 / self.count()
    }

    /// The covariance of two terms.
    #[inline(never)]
    pub(super) fn covariance(&self, i: usize, j: usize) -> T {
        self.mean(i, j) - self.mean(i, 0) * self.mean(j, 0)
    }

    /// The covariance of a term with a function.
    #[inline(never)]
    pub(super) fn covariance_with(&self, term: usize, f: &Quadratic<T>) -> T {
        let mut centred = [T::zero(); 10];
        *centred.at_mut(term) = T::one();
        centred[0] = -self.mean(term, 0);
        self.mean_of(&centred, f)
    }

    /// The mean of x, y and z.
    pub(super) fn mean_point(&self) -> Vec3<T> {
        Vec3::new(1, 2, 3).map(|k| self.mean(k, 0))
    }

    /// The means of x², y² and z².
    pub(super) fn mean_squares(&self) -> Vec3<T> {
        Vec3::new(1, 2, 3).map(|k| self.mean(k, k))
    }

    /// The mean of `x² + y² + z²`.
    pub(super) fn mean_square(&self) -> T {
        self.mean_squares().sum_abs()
    }

    /// The sum over the points of the product of two functions.
    #[inline(never)]
    fn sum(&self, f: &Quadratic<T>, g: &Quadratic<T>) -> T {
        // The terms can cancel to nothing, so what each addition loses is kept.
        let (mut total, mut rest) = (T::zero(), T::zero());
        for (&left, places) in f.iter().zip(&PLACES).filter(|(left, _)| !left.is_zero()) {
            for (&right, &place) in g.iter().zip(places).filter(|(right, _)| !right.is_zero()) {
                let (&(sum, lost), weight) = (self.sums.at(place.into()), left * right);
                let term = sum * weight;
                rest = rest + lost * weight + sum_error(total, term);
                total = total + term;
            }
        }
        total + rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Small whole numbers keep every sum exact.
    #[test]
    fn every_product_is_summed_in_its_place() {
        let mut moments = Moments::with_zero(0.0);
        moments.push(Vec3::new(2.0, 3.0, 5.0));
        let terms = [1.0, 2.0, 3.0, 5.0, 4.0, 6.0, 9.0, 10.0, 15.0, 25.0];
        for k in 0..100 {
            assert_eq!(moments.mean(k / 10, k % 10), terms[k / 10] * terms[k % 10]);
        }
    }

    #[test]
    fn mapping_the_sums_equals_summing_the_mapped_points() {
        let map = [[1.0, 2.0, 0.0, -1.0], [-3.0, 0.0, 1.0, 4.0], [2.0, 1.0, 1.0, 1.0]];
        let [mut plain, mut direct, mut mapped] = [(); 3].map(|()| Moments::with_zero(0.0));
        for p in [Vec3::new(2.0, 3.0, 5.0), Vec3::new(-1.0, 4.0, 0.0), Vec3::new(7.0, -2.0, 1.0)] {
            plain.push(p);
            direct.push(Vec3::from(map.map(|[c, x, y, z]| c + p.dot(Vec3::new(x, y, z)))) * 0.5);
        }
        mapped.push_mapped(&plain, &map);
        mapped.rescale(0.5);
        assert_eq!(mapped.sums, direct.sums);
    }
}
