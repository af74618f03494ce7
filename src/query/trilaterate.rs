//! The points where three spheres' surfaces meet.

use num_traits::Float;

use crate::math::scalar::{at_most, eps, half, max, non_negative, sqrt};
use crate::{Sphere, Vec3};

/// Trilateration.
impl<T: Float> Sphere<T> {
    /// The two points that are on all three surfaces: a position from three ranges, or a delta
    /// robot's hand.
    ///
    /// The first is on the side from which the centres of `self`, `b` and `c` run anticlockwise.
    /// Their order changes nothing else. Spheres that just touch, to within rounding, give one
    /// point twice. It is `None` if they do not meet, if the centres are on one line to within
    /// rounding, or if a sphere is not [valid](Self::is_valid).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let [a, b, c] = [Vec3::X, Vec3::Y, -Vec3::X].map(|beacon| Sphere::new(beacon * 4.0, 5.0));
    /// let [above, below] = a.intersection_points(&b, &c).unwrap();
    /// assert!(above.distance(Vec3::Z * 3.0) < 1e-6 && below.distance(Vec3::Z * -3.0) < 1e-6);
    /// assert_eq!(a.intersection_points(&b, &c.inflated(20.0)), None);
    /// ```
    #[doc(alias = "trilaterate", alias = "trilateration")]
    #[must_use]
    pub fn intersection_points(&self, b: &Self, c: &Self) -> Option<[Vec3<T>; 2]> {
        if !(self.is_valid() && b.is_valid() && c.is_valid()) {
            return None;
        }
        // Sorting makes the answer the same in any order. Each exchange mirrors it.
        let key = |sphere: &Self| (sphere.radius, sphere.center.to_array());
        let (mut sorted, mut is_mirrored) = ([self, b, c], false);
        for k in [0, 1, 0] {
            let k = k % 2; // This spares a bounds check.
            if key(sorted[k + 1]) < key(sorted[k]) {
                sorted.swap(k, k + 1);
                is_mirrored = !is_mirrored;
            }
        }
        let [a, b, c] = sorted;
        let mirrored = |[first, second]: [Vec3<T>; 2]| [second, first];
        // Spheres that only just touch can seem apart in one frame, and not in the other.
        let points =
            Self::trilaterate(a, b, c).or_else(|| Self::trilaterate(a, c, b).map(mirrored))?;
        Some(if is_mirrored { mirrored(points) } else { points })
    }

    /// [`intersection_points`](Self::intersection_points), where `a` is the smallest sphere.
    /// Measuring from that keeps a large one's square out of the last difference.
    #[inline(never)]
    fn trilaterate(a: &Self, b: &Self, c: &Self) -> Option<[Vec3<T>; 2]> {
        // In this frame, `a` is at the origin, `b` at (d, 0) and `c` at (i, j).
        let (to_b, to_c) = (b.center - a.center, c.center - a.center);
        let (d, first) = (to_b.length(), to_b.try_normalize()?);
        let normal = first.cross(to_c - first * first.dot(to_c)).try_normalize()?;
        let second = normal.cross(first);
        let (i, j) = (first.dot(to_c), second.dot(to_c));
        if at_most(j, to_c.length() * eps(8)) {
            return None;
        }
        // Subtracting two spheres' equations leaves a plane. The two planes cross in a line along
        // the normal.
        let offset = |other: &Self, distance: T| {
            (a.radius * a.radius + (distance - other.radius) * (distance + other.radius)) * half()
        };
        let x = offset(b, d) / d;
        let y = (offset(c, to_c.length()) - i * x) / j;
        let foot = a.center + first * x + second * y;
        let from_axis = sqrt(x * x + y * y);
        let height = sqrt(non_negative((a.radius - from_axis) * (a.radius + from_axis)));

        // If the line misses `a`, the spheres may still touch to within rounding. The nearest point
        // of `a` usually shows that. But a small `j` magnifies the error in `y`, so the point with
        // the same `x` is tried too.
        if from_axis > a.radius {
            let is_on = |point: Vec3<T>, to: Vec3<T>, radius: T| {
                at_most((point.distance(to) - radius).abs(), max(radius, to.length()) * eps(16))
            };
            let nearest = (first * x + second * y) * (a.radius / from_axis);
            let beside = first * x + second * sqrt((a.radius - x) * (a.radius + x)).copysign(y);
            let is_on_both =
                |&point: &Vec3<T>| is_on(point, to_b, b.radius) && is_on(point, to_c, c.radius);
            return [nearest, beside]
                .into_iter()
                .find(is_on_both)
                .map(|touch| [a.center + touch; 2]);
        }
        Some([foot + normal * height, foot - normal * height])
            .filter(|[point, _]| point.is_finite())
    }
}
