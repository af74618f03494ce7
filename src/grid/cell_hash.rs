//! The map from a point to its cell, and from a cell to its bucket.
//!
//! Dividing a coordinate by the cell's side in floating point would round, and far from the origin
//! the error would exceed a cell. So cells are found in integers, in two steps:
//!
//! 1. The coordinate is quantised, by shifting its digits. The quantum is a power of two, from
//!    1/256 to 1/128 of the interaction range, which is the greatest distance between two centres
//!    that touch.
//! 2. The quanta are multiplied by a constant, to give the position in cells in fixed point.
//!
//! Both steps are monotonic, and have an error that does not depend on the coordinate's size.

use num_traits::Float;

use crate::Vec3;
use crate::math::limits::with_predicate_error;

/// A position in cells has this many bits after the binary point.
const FRACTION_BITS: u32 = 16;

/// The range is at least 2 to this power quanta, so whole quanta widen a cell by 2% at most.
const RANGE_BITS: i32 = 7;

/// The range as a fraction of a cell's side, times 2⁶⁴, in each variant of the cell hash. Each is
/// just under 1.
///
/// The digits after the leading ones are arbitrary, but must not be zeros. A factor with few digits
/// would take round coordinates, such as whole numbers, to cells that are all multiples of a power
/// of two, and so to few buckets. For any one factor, a regular grid of some spacing still aliases
/// with the strides in that way. With another factor its points are in unrelated cells.
const RANGE_IN_CELLS: [u64; VARIANTS] =
    [0xffc1_3fa9_a902_a633, 0xff91_e10d_a5c7_9e7b, 0xff6a_09e6_67f3_bcc9, 0xff24_3f6a_8885_a309];

/// How many different cell hashes there are for one range.
pub(super) const VARIANTS: usize = 4;

/// The strides for y and z as fractions of the table, times 2³². They are 1/ρ and 1/ρ², where ρ is
/// the plastic number, whose multiples spread over two dimensions as the golden ratio's do over
/// one. That keeps the 27 cells around any cell in distinct buckets, which a test checks for every
/// size.
const STRIDE_FRACTIONS: [u64; 2] = [0xc13f_a9a9, 0x91e1_0da5];

/// The fewest buckets at which the 27 cells around any cell have a bucket each.
const MIN_BUCKETS: usize = 128;

/// The greatest power of two that fits in both a `u32`, as buckets are stored, and a `usize`.
const MAX_BUCKETS: usize = 1 << (if usize::BITS < 32 { usize::BITS } else { 32 } - 1);

/// The cells of one level, and their hash.
///
/// As with any hash, memory follows the number of spheres and not their extent. Unlike most, this
/// one is linear, so a cell's neighbours are at fixed offsets from its bucket. A pass in bucket
/// order thus reads a few steady streams, and stays in cache.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellHash {
    /// A quantum is 2 to this power long.
    quantum_exponent: i32,
    /// The length of a quantum in cells, times 2⁶⁴.
    cells_per_quantum: u64,
    strides: [usize; 2],
    /// The number of buckets: a power of two, and at least twice the number of spheres.
    pub buckets: usize,
}

impl CellHash {
    /// A cell hash for `count` spheres, in which centres that touch at `range` are in adjacent
    /// cells.
    pub(super) fn new<T: Float>(range: T, count: usize, variant: usize) -> Self {
        let buckets = (2 * count.min(MAX_BUCKETS / 2)).next_power_of_two().max(MIN_BUCKETS);
        // An odd stride has no factor in common with the table's length.
        let strides = STRIDE_FRACTIONS.map(|part| ((buckets as u64 * part) >> 32) as usize | 1);
        let (digits, exponent, _) = with_predicate_error(range).integer_decode();
        let quantum_exponent = i32::from(exponent) + (digits | 1).ilog2() as i32 - RANGE_BITS;
        let cells_per_quantum = RANGE_IN_CELLS[variant] / quanta_apart(range, quantum_exponent);
        Self { quantum_exponent, cells_per_quantum, strides, buckets }
    }

    /// The bucket of a point's cell.
    #[inline(always)]
    pub(super) fn bucket<T: Float>(&self, point: Vec3<T>) -> usize {
        let cell = |x: T| self.position(x) >> FRACTION_BITS;
        self.bucket_of(cell(point.x), cell(point.y), cell(point.z))
    }

    /// The first bucket of each of the four rows of three cells in the half stencil of `bucket`.
    #[inline(always)]
    pub(super) fn rows_after(&self, bucket: usize) -> [usize; 4] {
        let row = |y, z| (bucket + self.bucket_of(-1, y, z)) & (self.buckets - 1);
        [row(1, 0), row(-1, 1), row(0, 1), row(1, 1)]
    }

    /// Writes the first bucket of each row of cells within `range` of `point`. Returns the number
    /// of rows, and the number of cells in each. The range must be no more than the cell hash's
    /// own.
    #[inline(always)]
    pub(super) fn rows_near<T: Float>(
        &self,
        point: Vec3<T>,
        range: T,
        rows: &mut [usize; 9],
    ) -> (usize, usize) {
        // `in_cells` rounds down, so add one to keep an upper bound.
        let range = self.in_cells(quanta_apart(range, self.quantum_exponent)) + 1;
        // The first cell within range along one axis, and how many more follow it.
        let cells = |x: T| {
            let low = self.position(x).wrapping_sub(range);
            let fraction = low & ((1 << FRACTION_BITS) - 1);
            (low >> FRACTION_BITS, ((fraction + 2 * range) >> FRACTION_BITS).min(2))
        };
        let ((x, more_x), (y, more_y), (z, more_z)) =
            (cells(point.x), cells(point.y), cells(point.z));
        let mut count = 0;
        for k in 0..=more_z {
            for j in 0..=more_y {
                rows[count] = self.bucket_of(x, y + j, z + k);
                count += 1;
            }
        }
        (count, more_x as usize + 1)
    }

    #[inline(always)]
    fn bucket_of(&self, x: i64, y: i64, z: i64) -> usize {
        let row = (y as usize)
            .wrapping_mul(self.strides[0])
            .wrapping_add((z as usize).wrapping_mul(self.strides[1]));
        row.wrapping_add(x as usize) & (self.buckets - 1)
    }

    /// A coordinate in cells, in fixed point. It may wrap round, which the hash does not notice.
    #[inline]
    fn position<T: Float>(&self, x: T) -> i64 {
        let size = self.in_cells(quanta(x, self.quantum_exponent));
        if x.is_sign_negative() { size.wrapping_neg() } else { size }
    }

    /// A number of quanta in cells, in fixed point.
    #[inline]
    fn in_cells(&self, quanta: u64) -> i64 {
        ((u128::from(quanta) * u128::from(self.cells_per_quantum)) >> (64 - FRACTION_BITS)) as i64
    }
}

/// The most quanta by which two coordinates can differ if a plain predicate finds them within
/// `range`. Cutting each to whole quanta can add one.
///
/// The error bound allows for underflow, and so pairs points whose squared distance rounds to zero.
/// Its relative part matters only for a range just below a whole number of quanta.
#[inline]
fn quanta_apart<T: Float>(range: T, quantum_exponent: i32) -> u64 {
    quanta(with_predicate_error(range), quantum_exponent) + 1
}

/// The number of whole quanta in the absolute value of `x`, where that fits in 63 bits.
#[inline(always)]
fn quanta<T: Float>(x: T, quantum_exponent: i32) -> u64 {
    /// The 53 digits of an `f64` can be shifted left this far.
    const MAX_SHIFT: i32 = 10;

    let (digits, exponent, _) = x.integer_decode();
    let shift = i32::from(exponent) - quantum_exponent;
    if shift <= MAX_SHIFT {
        (digits << MAX_SHIFT) >> (MAX_SHIFT - shift).min(63)
    } else {
        // Here consecutive floats are several cells apart, so only equal coordinates can touch, and
        // any function of `x` is correct. This one puts consecutive floats a range or more apart,
        // and likewise those that differ only in their exponent.
        (digits + shift as u64) << (RANGE_BITS + 1)
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;
    use alloc::vec;
    use alloc::vec::Vec;

    use super::{CellHash, Float, Vec3};

    /// If two of them shared a bucket, a pair would be reported twice.
    #[test]
    fn adjacent_cells_have_distinct_buckets() {
        for power in 0..usize::BITS.min(35) - 2 {
            let cell_hash = CellHash::new(1.0_f32, 1 << power, 0);
            let buckets = (0..27).map(|n| cell_hash.bucket_of(n % 3, n / 3 % 3, n / 9));
            assert_eq!(buckets.collect::<BTreeSet<_>>().len(), 27, "{cell_hash:?}");
        }
    }

    /// A search takes time in proportion to the spheres that share each one's bucket.
    #[test]
    fn round_coordinates_spread_over_the_buckets() {
        fn sharing<T: Float>(range: f64) -> usize {
            let cell_hash = CellHash::new(T::from(range).unwrap(), 8000, 0);
            let mut counts = vec![0; cell_hash.buckets];
            for n in 0..8000 {
                let point = Vec3::new(n % 20, n / 20 % 20, n / 400).map(|x| T::from(x).unwrap());
                counts[cell_hash.bucket(point)] += 1;
            }
            counts.iter().map(|n| n * n).sum::<usize>() / 8000
        }
        let ranges = (0..400).map(|n| 0.85_f64.powi(n)).chain([0.0, 0.5, 0.25, 1e-6, 1e-9]);
        let all = ranges.flat_map(|r| [sharing::<f32>(r), sharing::<f64>(r)]).collect::<Vec<_>>();
        // A linear hash and a regular grid resonate now and then, but never with 1% of the points.
        assert!(
            all.iter().sum::<usize>() < 2 * all.len() && all.iter().all(|&n| n < 80),
            "{all:?}"
        );
    }
}
