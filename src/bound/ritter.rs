//! Ritter's approximate bound ("An Efficient Bounding Sphere", Graphics Gems, 1990).

use num_traits::Float;

use super::farthest::{farthest, refusal};
use crate::math::rounding::root_up;
use crate::math::scalar::half;
use crate::util::simd::{HAS_VECTORS, vectorised};
use crate::{Error, Sphere, Vec3};

/// How many points are tested at once for an outlier.
const BLOCK: usize = 128;

/// An approximate bound in little code.
impl<T: Float> Sphere<T> {
    /// A sphere around the points, in three passes. It contains them in exact arithmetic.
    ///
    /// This is Ritter's method: the point farthest from the first and the point farthest from that
    /// make a diameter, and the sphere then grows over the outliers. The result is usually a few
    /// percent larger than the smallest sphere.
    ///
    /// Use it on a microcontroller, where it takes a quarter of the flash and of the instructions
    /// of [`minimum_enclosing`](Self::minimum_enclosing), or where the time must not depend on the
    /// data. On a desktop, `minimum_enclosing` is usually the faster as well as the tighter.
    ///
    /// No points give [`EMPTY`](Self::EMPTY), and bad input gives a sphere that is not
    /// [valid](Self::is_valid). [`try_from_points`](Self::try_from_points) says why.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Sphere;
    ///
    /// let points = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [1.0, 3.0, 0.0]];
    /// let sphere = Sphere::from_points(&points);
    /// assert!(points.iter().all(|&p| sphere.contains_point(p.into())));
    /// ```
    #[doc(alias = "ritter", alias = "from_point_cloud")]
    #[must_use]
    pub fn from_points<P: Copy + Into<[T; 3]>>(points: &[P]) -> Self {
        if points.is_empty() {
            return Self::default();
        }
        Self::ritter(points).unwrap_or_else(Self::invalid)
    }

    /// [`from_points`](Self::from_points), with errors.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`], [`Error::NonFinite`], or [`Error::OutOfRange`] if the squared distances
    /// come near to overflow.
    pub fn try_from_points<P: Copy + Into<[T; 3]>>(points: &[P]) -> Result<Self, Error> {
        Self::ritter(points).ok_or_else(|| refusal(points, Vec3::of))
    }

    fn ritter<P: Copy + Into<[T; 3]>>(points: &[P]) -> Option<Self> {
        let opposite = |from| {
            let far = farthest(points, Vec3::of, from, T::zero())?;
            points.get(far.violator.unwrap_or(0)).map(|&p| Vec3::of(p))
        };
        let a = opposite(Vec3::of(*points.first()?))?;
        let b = opposite(a)?;
        if a == b && points.iter().all(|&p| Vec3::of(p) == a) {
            return Some(Self::point(a));
        }
        let center = a + (b - a) * half::<T>();
        let mut sphere = Self::new(center, root_up(center.distance_squared(a)));
        vectorised(
            #[inline(always)]
            || {
                for block in points.chunks(BLOCK) {
                    let inside = |&p: &P| u32::from(sphere.contains_point(Vec3::of(p)));
                    if !HAS_VECTORS || block.iter().map(inside).sum::<u32>() < block.len() as u32 {
                        block.iter().for_each(|&p| sphere.encapsulate(Vec3::of(p)));
                    }
                }
            },
        );
        // Every point passes the plain test, so its rounded squared distance is at most this.
        sphere.radius = root_up(sphere.radius * sphere.radius);
        sphere.is_valid().then_some(sphere)
    }
}
