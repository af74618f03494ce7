//! The two kinds of thing that a minimum sphere can enclose: points and spheres.

use num_traits::Float;

use crate::math::rounding::{padded, root_up};
use crate::{Sphere, Vec3};

/// Something to enclose.
pub(super) trait Item<T>: Copy {
    /// Whether the radius is always zero.
    const IS_POINT: bool;

    /// The item as a sphere.
    fn ball(self) -> Sphere<T>;

    /// A cheap measure that rises with the distance from `center` to the item's far side. It is NaN
    /// or infinite for an invalid item, and never negative.
    fn score(self, center: Vec3<T>) -> T;

    /// The score of an item whose far side is at this distance.
    fn score_at(distance: T) -> T;

    /// The radius that surely contains an item with this score.
    fn radius_for(score: T) -> T;
}

impl<T: Float> Item<T> for Vec3<T> {
    const IS_POINT: bool = true;

    #[inline]
    fn ball(self) -> Sphere<T> {
        Sphere::point(self)
    }

    #[inline]
    fn score(self, center: Self) -> T {
        center.distance_squared(self)
    }

    #[inline]
    fn score_at(distance: T) -> T {
        distance * distance
    }

    #[inline]
    fn radius_for(score: T) -> T {
        root_up(score)
    }
}

impl<T: Float> Item<T> for Sphere<T> {
    const IS_POINT: bool = false;

    #[inline]
    fn ball(self) -> Self {
        self
    }

    #[inline]
    fn score(self, center: Vec3<T>) -> T {
        center.distance(self.center) + if self.radius < T::zero() { T::nan() } else { self.radius }
    }

    #[inline]
    fn score_at(distance: T) -> T {
        distance
    }

    /// The distance is off by 3.5u, the sum by u and the padding by u.
    #[inline]
    fn radius_for(score: T) -> T {
        padded(score, 3)
    }
}
