//! Endless cubic cells, folded onto a finite table of buckets.

use num_traits::Float;

use crate::Vec3;
use crate::rounding::padded;

/// A cell is 2 to this power long in fixed point.
const FRACTION_BITS: u32 = 16;

/// Just under one cell, in 64 bits. The digits after the leading ones are arbitrary.
///
/// A length with few digits would take round coordinates, such as whole numbers, to cells that
/// are all multiples of a power of two, and so to few buckets.
const ALMOST_A_CELL: u64 = 0xffc1_3fa9_a902_a633;

/// The fewest buckets at which the 27 cells around any cell have a bucket each.
const MIN_BUCKETS: usize = 128;

/// The map from a point to a bucket: `x + y * stride_y + z * stride_z` in cells, modulo the size.
///
/// Memory thus follows the count and not the extent, as with any hash. Unlike most, this one keeps
/// neighbours at fixed offsets, so a walk in bucket order reads a few streams and stays in cache.
/// Cells are found in integers, so they are as sharp far from the origin as near it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    /// Coordinates are first counted in units of 2 to this power.
    unit: i32,
    /// The length of that unit in cells, times 2^64.
    scale: u64,
    strides: [usize; 2],
    /// The number of buckets: a power of two.
    pub size: usize,
}

impl Lattice {
    /// A lattice for `count` spheres, in which those that touch at `reach` are in adjacent cells.
    pub(super) fn new<T: Float>(reach: T, count: usize) -> Self {
        let (digits, exponent, _) = Self::widened(reach).integer_decode();
        // A bucket is stored in 32 bits.
        let size = (2 * count.min(1 << 30)).next_power_of_two().max(MIN_BUCKETS);
        // The powers of the plastic number's inverse, in 32 bits, spread the rows most evenly.
        let stride = |fraction: u64| ((size as u64).wrapping_mul(fraction) >> 32) as usize | 1;
        // The reach is 128 to 256 units, so rounding to whole ones widens a cell by 2% at most.
        let unit = i32::from(exponent) + (digits | 1).ilog2() as i32 - 7;
        let scale = ALMOST_A_CELL / (units(Self::widened(reach), unit) + 1);
        Self { unit, scale, strides: [stride(0xc13f_a9a9), stride(0x91e1_0da5)], size }
    }

    /// The bucket of a point's cell.
    #[inline(always)]
    pub(super) fn bucket<T: Float>(&self, point: Vec3<T>) -> usize {
        let cell = |x: T| self.fixed(x) >> FRACTION_BITS;
        self.bucket_of(cell(point.x), cell(point.y), cell(point.z))
    }

    /// The first bucket of each row of three cells that follows `bucket`'s own row. Of any two
    /// adjacent cells in different rows, exactly one follows the other.
    #[inline(always)]
    pub(super) fn rows_after(&self, bucket: usize) -> [usize; 4] {
        let row = |y, z| (bucket + self.bucket_of(-1, y, z)) & (self.size - 1);
        [row(1, 0), row(-1, 1), row(0, 1), row(1, 1)]
    }

    /// Writes the first bucket of each row of cells within `reach` of `point`, which must be no
    /// more than the lattice's. Returns the number of rows, and the number of buckets in each.
    #[inline(always)]
    pub(super) fn rows_near<T: Float>(
        &self,
        point: Vec3<T>,
        reach: T,
        rows: &mut [usize; 9],
    ) -> (usize, usize) {
        let reach = self.fixed_reach(reach);
        let cells = |x: T| {
            let low = self.fixed(x).wrapping_sub(reach);
            let more = ((low & ((1 << FRACTION_BITS) - 1)) + 2 * reach) >> FRACTION_BITS;
            (low >> FRACTION_BITS, more.min(2))
        };
        let (x, y, z) = (cells(point.x), cells(point.y), cells(point.z));
        let mut count = 0;
        for k in 0..=z.1 {
            for j in 0..=y.1 {
                rows[count] = self.bucket_of(x.0, y.0 + j, z.0 + k);
                count += 1;
            }
        }
        (count, x.1 as usize + 1)
    }

    #[inline(always)]
    fn bucket_of(&self, x: i64, y: i64, z: i64) -> usize {
        let row = (y as usize)
            .wrapping_mul(self.strides[0])
            .wrapping_add((z as usize).wrapping_mul(self.strides[1]));
        row.wrapping_add(x as usize) & (self.size - 1)
    }

    /// The plain test accepts centres up to 4u beyond the sum of the radii.
    #[inline(always)]
    fn widened<T: Float>(reach: T) -> T {
        padded(reach, 4)
    }

    /// The most by which two points within `reach` can differ in fixed point.
    #[inline(always)]
    fn fixed_reach<T: Float>(&self, reach: T) -> i64 {
        self.scaled(units(Self::widened(reach), self.unit) + 1) + 1
    }

    /// A coordinate in fixed point, modulo 2^64, rounded towards zero to a whole unit.
    #[inline(always)]
    fn fixed<T: Float>(&self, x: T) -> i64 {
        let size = self.scaled(units(x, self.unit));
        if x.is_sign_negative() { size.wrapping_neg() } else { size }
    }

    #[inline(always)]
    fn scaled(&self, units: u64) -> i64 {
        ((u128::from(units) * u128::from(self.scale)) >> (64 - FRACTION_BITS)) as i64
    }
}

/// How many whole units of 2 to the power `unit` are in the size of `x`.
///
/// Where floats are many cells apart only equal ones touch, and any distinct numbers serve.
#[inline(always)]
fn units<T: Float>(x: T, unit: i32) -> u64 {
    let (digits, exponent, _) = x.integer_decode();
    let shift = i32::from(exponent) - unit;
    if shift > 10 {
        (digits + 977 * shift as u64) << 8
    } else {
        (digits << 10) >> (10 - shift).min(63)
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;
    use alloc::vec;
    use alloc::vec::Vec;

    use super::{Float, Lattice, Vec3};

    /// Were two of them to share a bucket, a pair would be reported twice.
    #[test]
    fn adjacent_cells_have_distinct_buckets() {
        for power in 0..usize::BITS.min(35) - 2 {
            let lattice = Lattice::new(1.0_f32, 1 << power);
            let buckets = (0..27).map(|n| lattice.bucket_of(n % 3, n / 3 % 3, n / 9));
            assert_eq!(buckets.collect::<BTreeSet<_>>().len(), 27, "{lattice:?}");
        }
    }

    /// A search takes time in proportion to the spheres that share each one's bucket.
    #[test]
    fn round_coordinates_spread_over_the_buckets() {
        fn sharing<T: Float>(reach: f64) -> usize {
            let lattice = Lattice::new(T::from(reach).unwrap(), 8000);
            let mut counts = vec![0; lattice.size];
            for n in 0..8000 {
                let point = Vec3::new(n % 20, n / 20 % 20, n / 400).map(|x| T::from(x).unwrap());
                counts[lattice.bucket(point)] += 1;
            }
            counts.iter().map(|n| n * n).sum::<usize>() / 8000
        }
        let reaches = (0..400).map(|n| 0.85_f64.powi(n)).chain([0.0, 0.5, 0.25, 1e-6, 1e-9]);
        let all = reaches.flat_map(|r| [sharing::<f32>(r), sharing::<f64>(r)]).collect::<Vec<_>>();
        // A linear hash and a regular grid resonate now and then, but never with 1% of the points.
        assert!(
            all.iter().sum::<usize>() < 2 * all.len() && all.iter().all(|&n| n < 80),
            "{all:?}"
        );
    }
}
