//! Wrapping and minimum images in a reduced cell, whose edges may be at any angles.

use num_traits::Float;

use super::reduction::{Edge, reduce, whole_cells};
use crate::math::scalar::{below, convert, eps, half, int, smaller};
use crate::math::wide::WideVec;
use crate::{Error, Vec3};

/// A lattice vector, as how many of each reduced edge make it up.
pub(crate) type Counts = [i32; 3];

/// Each round of wrapping removes nearly all the digits of a coordinate's distance from the cell,
/// so this many cross the whole range of an `f64`.
const MAX_WRAPS: usize = 48;

/// The directions to the 26 cells around a cell, without their opposites.
#[rustfmt::skip]
const ADJACENT: [[i8; 3]; 13] = [
    [1, 0, 0], [0, 1, 0], [0, 0, 1],
    [1, 1, 0], [1, -1, 0], [1, 0, 1], [1, 0, -1], [0, 1, 1], [0, 1, -1],
    [1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1],
];

/// The reduced cell of a lattice, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell<T> {
    pub(super) edges: [Edge<T>; 3],
    /// The reciprocal vectors. A point's dot products with them are its *fractional coordinates*:
    /// its position counted in edges. A missing edge has zero.
    pub(super) reciprocals: [Vec3<T>; 3],
    /// A step with a smaller square than this is under half of the shortest edge, so no image of it
    /// is shorter.
    short_squared: T,
}

impl<T: Float> Cell<T> {
    /// The cell for these vectors, which are independent or zero.
    #[cfg(feature = "alloc")]
    pub(crate) fn new(vectors: &[Vec3<T>; 3]) -> Result<Self, Error> {
        let mut cell = Self::unreduced(vectors);
        cell.reduce().map(|()| cell)
    }

    /// A cell that is of no use until it is [reduced](Self::reduce). Doing that in place saves
    /// stack.
    #[inline(always)]
    pub(super) fn unreduced(&[a, b, c]: &[Vec3<T>; 3]) -> Self {
        let edge = |vector, shift| Edge { vector: WideVec::new(vector), shift };
        let edges = [edge(a, [1, 0, 0]), edge(b, [0, 1, 0]), edge(c, [0, 0, 1])];
        Self { edges, reciprocals: [Vec3::zero(); 3], short_squared: T::infinity() }
    }

    /// Makes the edges as short as they can be, and finds their reciprocals.
    #[inline(always)]
    pub(super) fn reduce(&mut self) -> Result<(), Error> {
        reduce(&mut self.edges)?;
        for (k, own) in self.reciprocals.iter_mut().enumerate() {
            *own = reciprocal(self.edges.each_ref().map(|edge| &edge.vector.rounded), k);
        }
        for square in self.edges.iter().map(|edge| edge.vector.rounded.length_squared()) {
            if square > T::zero() {
                // This is a little under a quarter, for rounding.
                self.short_squared = smaller(self.short_squared, square * int(6) / int(25));
            }
        }
        Ok(())
    }

    /// The lattice vector with these counts.
    #[inline]
    pub(crate) fn vector(&self, counts: Counts) -> Vec3<T> {
        self.combination(Vec3::from(counts).map(convert))
    }

    /// The sum of the edges, each times its factor.
    #[inline(always)]
    fn combination(&self, factors: Vec3<T>) -> Vec3<T> {
        factors.combining(&self.edges.each_ref().map(|edge| edge.vector.rounded))
    }

    /// The image of `point` in the cell, rounded once. Each time that a whole number of an edge is
    /// taken from it, `took` is given that number and the edge's [shift](Edge::shift).
    #[inline(always)]
    pub(crate) fn wrapped(&self, point: Vec3<T>, mut took: impl FnMut(T, [i32; 3])) -> Vec3<T> {
        let mut image = WideVec::new(point);
        for _ in 0..MAX_WRAPS {
            let counts = Vec3::from(self.reciprocals).map(|r| whole_cells(image.rounded, r));
            if counts == Vec3::zero() {
                break;
            }
            for (count, edge) in counts.to_array().into_iter().zip(&self.edges) {
                if count != T::zero() {
                    image.subtract(count, &edge.vector);
                    took(count, edge.shift);
                }
            }
        }
        image.rounded
    }

    /// The image of `point` in the cell that the caller's `vectors` span from the origin.
    pub(super) fn wrapped_from_corner(&self, point: Vec3<T>, vectors: &[Vec3<T>; 3]) -> Vec3<T> {
        // Those vectors may be nearly parallel, so their reciprocals are summed from the reduced
        // ones.
        let reciprocals = Vec3::new(0, 1, 2).map(|k: usize| {
            let shifts =
                Vec3::from(self.edges.each_ref()).map(|edge| convert::<T>(edge.shift[k % 3]));
            shifts.combining(&self.reciprocals)
        });
        // A point within rounding of a face goes to the one through the origin.
        let cells_before = |point: Vec3<T>| {
            reciprocals.map(|own| (point.dot(own) + (point * own).sum_abs() * eps(8)).floor())
        };
        if cells_before(point) == Vec3::zero() {
            return point;
        }
        let mut image = WideVec::new(self.wrapped_from_afar(point));
        // In a very skewed cell, the first counts are large and may be off by one.
        for _ in 0..2 {
            for (count, &vector) in cells_before(image.rounded).to_array().into_iter().zip(vectors)
            {
                image.subtract(count, &WideVec::new(vector));
            }
        }
        image.rounded
    }

    /// The image of `point` in the cell, to within a few epsilons of the cell's size.
    ///
    /// Most points lie in the cell or an adjacent one. Those need neither a loop nor twice the
    /// digits.
    #[inline(always)]
    pub(super) fn roughly_wrapped(&self, point: Vec3<T>) -> Vec3<T> {
        let fractions = point.along(&self.reciprocals);
        let Vec3 { x, y, z } = fractions.map(|x| x.abs() < int::<T>(3) * half());
        if x & y & z {
            point + self.combination(across_faces(fractions))
        } else {
            self.wrapped_from_afar(point)
        }
    }

    #[cold]
    #[inline(never)]
    fn wrapped_from_afar(&self, point: Vec3<T>) -> Vec3<T> {
        self.wrapped(point, |_, _| {})
    }

    /// The step from `from` to the nearest image of `to`.
    #[inline]
    pub(super) fn displacement(&self, from: Vec3<T>, to: Vec3<T>) -> Vec3<T> {
        let step = self.roughly_wrapped(to) - self.roughly_wrapped(from);
        if self.is_short(step) {
            return step;
        }
        let wrapped = step + self.combination(across_faces(step.along(&self.reciprocals)));
        if self.is_short(wrapped) {
            wrapped
        } else {
            step + self.vector(self.minimum_image_counts(step))
        }
    }

    /// Whether a step is surely shorter than all its images.
    #[inline]
    fn is_short(&self, step: Vec3<T>) -> bool {
        below(step.length_squared(), self.short_squared)
    }

    /// The lattice vector to add to a step between two wrapped points, to make it shortest. No
    /// count is beyond ±2, and the opposite step gets the opposite counts.
    ///
    /// Wrapping the step brings its fractional coordinates within ±1/2. In a reduced cell, those of
    /// the shortest image are within ±3/2 (Nguyen and Stehlé), so it is in this cell or an adjacent
    /// one.
    #[inline(never)]
    pub(super) fn minimum_image_counts(&self, step: Vec3<T>) -> Counts {
        let as_count = |x: T| i32::from(x > T::zero()) - i32::from(x < T::zero());
        let first: Counts = across_faces(step.along(&self.reciprocals)).map(as_count).into();
        let wrapped = step + self.vector(first);
        if self.is_short(wrapped) {
            return first;
        }
        let (mut best, mut most_gain) = (first, T::zero());
        for direction in ADJACENT {
            // Adding or subtracting `vector` takes this much from the squared length.
            let vector = self.vector(direction.map(i32::from));
            let along = wrapped.dot(vector);
            let gain = along.abs() + along.abs() - vector.length_squared();
            if below(most_gain, gain) {
                let sign = if along > T::zero() { -1 } else { 1 };
                most_gain = gain;
                best = core::array::from_fn(|k| first[k] + sign * i32::from(direction[k]));
            }
        }
        debug_assert!(best.iter().all(|count| count.abs() <= 2));
        // Rounding must never make the step longer: spheres that touch as they lie must still
        // touch.
        let minimum_image = step + self.vector(best);
        if step.length_squared() < minimum_image.length_squared() { [0; 3] } else { best }
    }
}

/// Shifts, which count the caller's cell vectors and not the reduced edges.
#[cfg(feature = "alloc")]
impl<T: Float> Cell<T> {
    /// The shift of the lattice vector with these counts, modulo 2³².
    #[inline(always)]
    pub(crate) fn shift(&self, counts: Counts) -> [i32; 3] {
        core::array::from_fn(|k| {
            let terms =
                self.edges.iter().zip(counts).map(|(edge, n)| edge.shift[k].wrapping_mul(n));
            terms.fold(0, i32::wrapping_add)
        })
    }

    /// The image of `point` in the cell, and the shift that leads there from `point`. `None` if
    /// that is more than 2⁶³ edges.
    #[inline(always)]
    pub(crate) fn wrapped_with_shift(&self, point: Vec3<T>) -> Option<(Vec3<T>, [i128; 3])> {
        let mut total = Some([0; 3]);
        let image = self.wrapped(point, |count, shift| {
            total = total.zip(count.to_i64()).map(|(total, count)| {
                core::array::from_fn(|k| total[k] - i128::from(count) * i128::from(shift[k]))
            });
        });
        Some((image, total?))
    }
}

/// How many of each edge take a point at these fractional coordinates back across the faces of the
/// cell that it is beyond: 1, 0 or -1.
#[inline(always)]
fn across_faces<T: Float>(fractions: Vec3<T>) -> Vec3<T> {
    let one_if = |condition: bool| if condition { T::one() } else { T::zero() };
    fractions.map(|x| one_if(below(x, -half::<T>())) - one_if(below(half(), x)))
}

/// The reciprocal of edge `k`: at right angles to the other two, in the span of all three, and with
/// a dot product of 1 with that edge. Any of them may be zero.
#[cfg_attr(target_os = "none", inline(never))]
fn reciprocal<T: Float>(edges: [&Vec3<T>; 3], k: usize) -> Vec3<T> {
    let after = |steps: usize| *edges[(k + steps) % 3];
    let (edge, first, second) = (after(0), after(1), after(2));
    let unit = |vector: Vec3<T>| vector.try_normalize().unwrap_or_else(Vec3::zero);
    let without = |vector: Vec3<T>, unit: Vec3<T>| vector - unit * vector.dot(unit);
    let first = unit(first);
    let second = unit(without(unit(second), first));
    let normal = without(without(unit(edge), first), second);
    if edge == Vec3::zero() { edge } else { normal / normal.dot(edge) }
}
