//! Points in a plane, for work in a triangle's own coordinates.

use core::ops::{Add, Mul, Sub};

use num_traits::Float;

use super::Vec3;

/// A point or a direction in a plane.
#[derive(Clone, Copy)]
pub(crate) struct Vec2<T> {
    pub x: T,
    pub y: T,
}

impl<T: Float> Vec2<T> {
    #[inline]
    pub(crate) fn zero() -> Self {
        Self { x: T::zero(), y: T::zero() }
    }

    /// A vector without its z.
    #[inline]
    pub(crate) fn of(Vec3 { x, y, .. }: Vec3<T>) -> Self {
        Self { x, y }
    }

    #[inline]
    pub(crate) fn with_z(self, z: T) -> Vec3<T> {
        Vec3::new(self.x, self.y, z)
    }

    #[inline]
    pub(crate) fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y
    }

    /// The vector turned clockwise by a right angle.
    #[inline]
    pub(crate) fn turned(self) -> Self {
        Self { x: self.y, y: -self.x }
    }

    /// The sum of the absolute components: from 1 to √2 times the length.
    #[inline]
    pub(crate) fn sum_abs(self) -> T {
        self.x.abs() + self.y.abs()
    }
}

impl<T: Float> Add for Vec2<T> {
    type Output = Self;

    #[inline]
    fn add(self, rhs: Self) -> Self {
        Self { x: self.x + rhs.x, y: self.y + rhs.y }
    }
}

impl<T: Float> Sub for Vec2<T> {
    type Output = Self;

    #[inline]
    fn sub(self, rhs: Self) -> Self {
        Self { x: self.x - rhs.x, y: self.y - rhs.y }
    }
}

impl<T: Float> Mul<T> for Vec2<T> {
    type Output = Self;

    #[inline]
    fn mul(self, rhs: T) -> Self {
        Self { x: self.x * rhs, y: self.y * rhs }
    }
}
