//! The standard library's traits for [`Vec3`]: operators, indexing, sums and conversions.

use core::iter::Sum;
use core::ops::{
    Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign,
};

use num_traits::Float;

use super::Vec3;

/// Implements an operator, and its assigning form, for the right-hand type `$Rhs`.
macro_rules! operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $Rhs:ty, $to_vector:expr) => {
        impl<T: Float> $Op<$Rhs> for Vec3<T> {
            type Output = Self;

            #[inline]
            fn $op(self, rhs: $Rhs) -> Self {
                self.zip($to_vector(rhs), T::$op)
            }
        }

        impl<T: Float> $Assign<$Rhs> for Vec3<T> {
            #[inline]
            fn $assign(&mut self, rhs: $Rhs) {
                *self = self.$op(rhs);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, Self, Self::from);
operator!(Sub sub, SubAssign sub_assign, Self, Self::from);
operator!(Mul mul, MulAssign mul_assign, Self, Self::from);
operator!(Div div, DivAssign div_assign, Self, Self::from);
operator!(Mul mul, MulAssign mul_assign, T, Self::splat);
operator!(Div div, DivAssign div_assign, T, Self::splat);

impl<T: Float> Neg for Vec3<T> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.map(T::neg)
    }
}

impl Mul<Vec3<f32>> for f32 {
    type Output = Vec3<f32>;

    #[inline]
    fn mul(self, rhs: Vec3<f32>) -> Vec3<f32> {
        rhs * self
    }
}

impl Mul<Vec3<f64>> for f64 {
    type Output = Vec3<f64>;

    #[inline]
    fn mul(self, rhs: Vec3<f64>) -> Vec3<f64> {
        rhs * self
    }
}

impl<T> From<[T; 3]> for Vec3<T> {
    #[inline]
    fn from([x, y, z]: [T; 3]) -> Self {
        Self { x, y, z }
    }
}

impl<T> From<Vec3<T>> for [T; 3] {
    #[inline]
    fn from(v: Vec3<T>) -> Self {
        [v.x, v.y, v.z]
    }
}

impl<T> From<(T, T, T)> for Vec3<T> {
    #[inline]
    fn from((x, y, z): (T, T, T)) -> Self {
        Self { x, y, z }
    }
}

impl<T> From<Vec3<T>> for (T, T, T) {
    #[inline]
    fn from(v: Vec3<T>) -> Self {
        (v.x, v.y, v.z)
    }
}

/// The components in the order x, y, z. As with an array, an index above 2 panics.
impl<T> Index<usize> for Vec3<T> {
    type Output = T;

    #[inline]
    fn index(&self, axis: usize) -> &T {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl<T> IndexMut<usize> for Vec3<T> {
    #[inline]
    fn index_mut(&mut self, axis: usize) -> &mut T {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}

impl<T: Float> Sum for Vec3<T> {
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self::zero(), Add::add)
    }
}

impl<'a, T: Float> Sum<&'a Self> for Vec3<T> {
    fn sum<I: Iterator<Item = &'a Self>>(vectors: I) -> Self {
        vectors.copied().sum()
    }
}
