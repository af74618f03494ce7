//! Culling spheres against a frustum.

use num_traits::Float;

use crate::math::scalar::{at_most, below, eps, larger};
use crate::{Aabb, Frustum, Plane, Sphere, Vec3};

/// Where a sphere is against a [`Frustum`], as [`Frustum::classify_sphere`] finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Containment {
    /// Wholly outside one plane, so surely invisible.
    Outside,
    /// Across a plane and wholly outside none. Beside an edge, it may still be invisible.
    Intersecting,
    /// Wholly inside every plane.
    Inside,
}

impl<T: Float> Frustum<T> {
    /// Whether the sphere is outside, inside or across the planes. A NaN is outside.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Containment, Frustum, Plane, Sphere, Vec3};
    ///
    /// let view = Frustum::from_planes(&[Plane::from_point_normal(Vec3::ZERO, Vec3::Z)?])?;
    /// let at = |z: f32| view.classify_sphere(&Sphere::new(Vec3::Z * z, 1.0));
    /// assert_eq!(at(-2.0), Containment::Outside);
    /// assert_eq!(at(0.0), Containment::Intersecting);
    /// assert_eq!(at(2.0), Containment::Inside);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn classify_sphere(&self, sphere: &Sphere<T>) -> Containment {
        if !sphere.intersects_frustum(self) {
            Containment::Outside
        } else if self.is_deeper(sphere.center, sphere.radius) {
            Containment::Inside
        } else {
            Containment::Intersecting
        }
    }

    /// How far a box is outside the plane that it is farthest outside of, less rounding. It is zero
    /// if no plane has the box wholly outside, or if the box is infinite.
    #[inline(always)]
    pub(crate) fn distance_outside(&self, &Aabb { min, max }: &Aabb<T>) -> T {
        // `intersects_frustum` allows 12 eps of a sphere's coordinates, and errs by 6 more.
        let allowed = min.abs().zip(max.abs(), larger).sum_abs() * eps(32);
        let raise = |most: T, plane: &Plane<T>| {
            let Vec3 { x, y, z } = (min * plane.normal).zip(max * plane.normal, larger);
            let outside = plane.offset - (x + y + z) - allowed;
            if below(most, outside) { outside } else { most }
        };
        // Written out, since a loop here would keep a loop over boxes from being vectorised.
        let [a, b, c, d, e, f] = &self.planes;
        larger(raise(raise(raise(T::zero(), a), b), c), raise(raise(raise(T::zero(), d), e), f))
    }

    /// Whether `point` is at least `depth` inside every plane. It does not branch.
    #[inline(always)]
    fn is_deeper(&self, point: Vec3<T>, depth: T) -> bool {
        // Written out, since a loop here would keep a loop over spheres from being vectorised.
        let [a, b, c, d, e, f] = &self.planes;
        let holds = |plane: &Plane<T>| at_most(depth, plane.signed_distance(point));
        holds(a) & holds(b) & holds(c) & holds(d) & holds(e) & holds(f)
    }
}

/// Culling.
impl<T: Float> Sphere<T> {
    /// Whether the sphere may be visible: no plane has it wholly outside.
    ///
    /// This never culls a visible sphere, even by rounding. It may keep one beside an edge.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Frustum, Plane, Sphere, Vec3};
    ///
    /// // Both centres are behind the plane, but the larger sphere reaches into view.
    /// let view = Frustum::from_planes(&[Plane::from_point_normal(Vec3::ZERO, Vec3::Z)?])?;
    /// assert!(Sphere::new(Vec3::Z * -2.0, 3.0).intersects_frustum(&view));
    /// assert!(!Sphere::new(Vec3::Z * -2.0, 1.0).intersects_frustum(&view));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "cull")]
    #[inline(always)]
    #[must_use]
    pub fn intersects_frustum(&self, frustum: &Frustum<T>) -> bool {
        // Each coefficient of a plane is off by 2u, and its test by 4u more. Near the plane, the
        // offset is no larger than the sum below, so that error is under 6 eps of the sum. An error
        // of 2 eps in the matrix's entries adds 4 eps through the normal, and 2 through the offset.
        let error_bound = (self.center.sum_abs() + self.radius) * eps(12);
        frustum.is_deeper(self.center, -(self.radius + error_bound))
    }
}
