//! A box whose cell vectors lie along the coordinate axes, so that each axis wraps by itself.

use num_traits::Float;

#[cfg(feature = "alloc")]
use super::{cell::Counts, images::CountRanges};
use crate::Vec3;
#[cfg(feature = "alloc")]
use crate::math::scalar::{convert, eps, finite_size, half};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Aligned<T> {
    /// The length along each axis. An open axis has infinity.
    pub(super) lengths: Vec3<T>,
}

impl<T: Float> Aligned<T> {
    /// The box with these independent cell vectors, if each is zero or lies along an axis.
    pub(super) fn along(vectors: &[Vec3<T>; 3]) -> Option<Self> {
        let is_axial = |v: &Vec3<T>| v.to_array().iter().filter(|x| !x.is_zero()).count() <= 1;
        let [a, b, c] = *vectors;
        let lengths = (a + b + c).map(|x| if x.is_zero() { T::infinity() } else { x.abs() });
        vectors.iter().all(is_axial).then_some(Self { lengths })
    }

    /// The image of `point` that is nearest the origin. Nothing is rounded.
    #[inline]
    pub(super) fn wrapped(&self, point: Vec3<T>) -> Vec3<T> {
        self.minimum_image(
            point.zip(self.lengths, |x, length| if x.abs() < length { x } else { x % length }),
        )
    }

    /// The minimum image of a step, which must be no longer than the box. Nothing is rounded.
    #[inline]
    pub(super) fn minimum_image(&self, step: Vec3<T>) -> Vec3<T> {
        step.zip(self.lengths, |x, length| {
            if x + x > length {
                x - length
            } else if x + x < -length {
                x + length
            } else {
                x
            }
        })
    }
}

/// The image of `point` in the cell that these vectors, which lie along the axes, span from the
/// origin.
pub(super) fn wrapped_from_corner<T: Float>(point: Vec3<T>, &[a, b, c]: &[Vec3<T>; 3]) -> Vec3<T> {
    point.zip(a + b + c, |x, edge| {
        if edge.is_zero() {
            return x;
        }
        let remainder = x % edge;
        let is_behind = !remainder.is_zero() && (remainder < T::zero()) != (edge < T::zero());
        let image = if is_behind { remainder + edge } else { remainder };
        // A point just behind the origin rounds to the far face, which belongs to the next cell.
        if image == edge { T::zero() } else { image + T::zero() }
    })
}

/// What a pair search needs. The box is taken to be centred on the origin, as `wrapped` has it.
#[cfg(feature = "alloc")]
impl<T: Float> Aligned<T> {
    /// This box with some axes made open: those along which the points, before wrapping, are all
    /// within a quarter of its length from the origin. No image can then be nearer than its point.
    ///
    /// A very long axis has a wide [margin](Self::margin), which would make every cell of the grid
    /// huge.
    pub(super) fn opened_for(&self, points: impl Iterator<Item = Vec3<T>>) -> Self {
        let extent = points.fold(Vec3::zero(), |extent, point| extent.max(point.abs()));
        let open = |span: T, length: T| if span + span <= length { T::infinity() } else { length };
        Self { lengths: (extent + extent).zip(self.lengths, open) }
    }

    /// How much farther than touching a search must look, to allow for rounding across a face.
    ///
    /// The image of a centre, and the difference of two centres, are each off by up to u of the
    /// box's length on each axis. This is twice their sum.
    #[inline]
    pub(super) fn margin(&self) -> T {
        let error = |length: T| if length.is_finite() { length * eps(2) } else { T::zero() };
        self.lengths.map(error).sum_abs()
    }

    /// The lattice vectors for which `point - vector` is within `reach` of the box. The point must
    /// be wrapped.
    ///
    /// Only images across the nearer face of each axis count, since only those can be a nearest
    /// image. Beside the point itself, that gives one near a face, three near an edge and seven
    /// near a corner.
    #[inline(always)]
    pub(super) fn counts_near(&self, point: Vec3<T>, reach: T) -> CountRanges {
        point.zip(self.lengths, |x, length| {
            debug_assert!(
                x.abs() <= length * half() + T::min_positive_value(),
                "the point is not wrapped"
            );
            let is_near_face = x.abs() + reach >= length * half() && length.is_finite();
            let count = i32::from(is_near_face);
            if x > T::zero() { 0..count + 1 } else { -count..1 }
        })
    }

    /// The lattice vector with these counts. That of an open axis must be zero.
    #[inline]
    pub(super) fn vector(&self, counts: Counts) -> Vec3<T> {
        self.lengths.map(finite_size) * Vec3::from(counts).map(convert)
    }
}
