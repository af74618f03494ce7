//! Rays against a sphere.

use num_traits::Float;

use crate::math::scalar::{below, eps, max, non_negative, sqrt};
use crate::{Ray, Sphere};

/// Ray casts.
impl<T: Float> Sphere<T> {
    /// Whether [`cast_ray`](Self::cast_ray) finds a hit.
    #[inline]
    #[must_use]
    pub fn intersects_ray(&self, ray: &Ray<T>) -> bool {
        self.cast_ray(ray).is_some()
    }

    /// The first `t >= 0` at which the ray is in the sphere: 0 if it starts inside.
    ///
    /// `None` if it misses, points away, or has a NaN. A zero direction is a point.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Ray, Sphere, Vec3};
    ///
    /// let ray = Ray::new(Vec3::new(0.0, 0.0, 4.0), Vec3::new(0.0, 0.0, -4.0));
    /// assert_eq!(Sphere::UNIT.cast_ray(&ray), Some(0.75));
    /// ```
    #[doc(alias = "raycast")]
    #[inline]
    #[must_use]
    pub fn cast_ray(&self, ray: &Ray<T>) -> Option<T> {
        if self.is_clear_of(ray) {
            return None;
        }
        let chord = Chord::new(self, ray);
        if self.contains_point(ray.origin) {
            return (!chord.speed_squared.is_nan()).then(T::zero);
        }
        (chord.miss_squared <= chord.radius_squared && below(T::zero(), chord.middle))
            .then(|| non_negative(chord.middle - chord.half()))
    }

    /// The `t` at which the ray enters, as [`cast_ray`](Self::cast_ray), and at which it leaves.
    ///
    /// A zero direction inside never leaves, and gives `(0, infinity)`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Ray, Sphere, Vec3};
    ///
    /// let fog = Sphere::new(Vec3::X * 5.0, 2.0);
    /// assert_eq!(fog.ray_span(&Ray::new(Vec3::ZERO, Vec3::X)), Some((3.0, 7.0)));
    /// assert_eq!(fog.ray_span(&Ray::new(fog.center, Vec3::X)), Some((0.0, 2.0)));
    /// ```
    #[inline]
    #[must_use]
    pub fn ray_span(&self, ray: &Ray<T>) -> Option<(T, T)> {
        let impact_time = self.cast_ray(ray)?;
        let chord = Chord::new(self, ray);
        if chord.speed_squared == T::zero() {
            return Some((impact_time, T::infinity()));
        }
        Some((impact_time, max(impact_time, chord.middle + chord.half())))
    }

    /// Whether the ray's line surely misses. Most rays need no more than this branch-free test.
    #[inline(always)]
    pub(crate) fn is_clear_of(&self, ray: &Ray<T>) -> bool {
        // By Pythagoras, the line misses if along² + r² is less than the squared distance to the
        // centre. That is off by 24u of the squared distance. With 10u for `Chord`'s own error and
        // 3u for this comparison, a margin of 20 eps never rejects a ray that `Chord` would accept.
        let to_center = self.center - ray.origin;
        let along = to_center.dot(ray.direction);
        // A loop over spheres finds this reciprocal only once.
        let per_speed_squared = T::one() / ray.direction.length_squared();
        let near = along * (along * per_speed_squared) + self.radius * self.radius;
        below(near, to_center.length_squared() * (T::one() - eps(20)))
    }
}

/// Where a ray's line crosses a sphere.
///
/// It is found from the offset at the closest approach. The textbook discriminant subtracts squares
/// of the whole distance, and so loses a sphere that is a few thousand radii away.
struct Chord<T> {
    /// The `t` of the closest approach.
    middle: T,
    /// The squared distance from the centre at the closest approach.
    miss_squared: T,
    radius_squared: T,
    speed_squared: T,
}

impl<T: Float> Chord<T> {
    #[inline]
    fn new(sphere: &Sphere<T>, ray: &Ray<T>) -> Self {
        let to_center = sphere.center - ray.origin;
        let speed_squared = ray.direction.length_squared();
        let middle = to_center.dot(ray.direction) / speed_squared;
        let miss_squared = to_center.distance_squared(ray.direction * middle);
        Self { middle, miss_squared, radius_squared: sphere.radius * sphere.radius, speed_squared }
    }

    /// Half the chord in units of `t`. It takes two roots, since the quotient of the squares could
    /// overflow.
    #[inline]
    fn half(&self) -> T {
        sqrt(non_negative(self.radius_squared - self.miss_squared)) / sqrt(self.speed_squared)
    }
}
