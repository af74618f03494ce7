//! A moving sphere's first touch: a ray against the shape, rounded by the sphere's radius.

mod bisect;
mod time_of_impact;
mod triangle;
mod triangle_filter;
mod triangle_path;

use num_traits::Float;
pub(super) use time_of_impact::Span;
pub(crate) use triangle_filter::passes_clear;

pub(crate) use self::bisect::just_before;
use self::time_of_impact::{
    box_impact_time, capsule_impact_time, half_space_impact_time, plane_impact_time,
    slab_impact_time,
};
use self::triangle::triangle_impact_time;
use self::triangle_filter::{Crossing, LineClass, classify_line, face_crossing, is_beyond};
use crate::math::rounding::padded;
use crate::shape::Flat;
use crate::{Aabb, Capsule, Contact, HalfSpace, Obb, Plane, Ray, Sphere, Triangle, Vec3};

/// The first touch of a sphere whose centre moves along `center + t * motion`.
///
/// Edges and corners are met as the round sphere meets them. Nothing tunnels through a face, or
/// between triangles that share an edge. A lone point, segment or corner can be missed if the radii
/// are below the rounding of the distance. A sphere that starts in touch hits at `t = 0` even if it
/// is leaving. A NaN gives no hit.
///
/// To go on along the surface, use [`Tree::slide`](crate::Tree::slide). To start a new cast from a
/// hit, as a bounce or a shadow ray does, first step off along the normal. A ten-thousandth of the
/// coordinates is enough in `f32`.
///
/// # Examples
///
/// ```
/// use spherule::{Aabb, Sphere, Vec3};
///
/// let sheet = Aabb::new(Vec3::new(-9.0, 0.0, -9.0), Vec3::new(9.0, 0.0, 9.0));
/// let ball = Sphere::new(Vec3::new(0.0, 3.0, 0.0), 1.0);
/// let hit = ball.sweep_aabb(Vec3::new(0.0, -8.0, 0.0), &sheet).unwrap();
/// assert_eq!((hit.t, hit.point, hit.normal), (0.25, Vec3::ZERO, Vec3::Y));
///
/// let leaving = Sphere::new(hit.point + hit.normal * (ball.radius + 0.001), ball.radius);
/// assert_eq!(leaving.sweep_aabb(Vec3::new(3.0, 8.0, 0.0), &sheet), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Hit<T> {
    /// The fraction of the motion at which they first touch, from 0 to 1. For a ray, it is in
    /// multiples of the ray's direction.
    pub t: T,
    /// The [contact's point](Contact::point) at `t`.
    pub point: Vec3<T>,
    /// The [contact's normal](Contact::normal) at `t`.
    pub normal: Vec3<T>,
    /// The [contact's part](Contact::part) at `t`, such as the face of a mesh.
    pub part: usize,
}

impl<T: Float> Hit<T> {
    /// A hit with these fields, for a [`Shape`](crate::Shape) of your own. Its `part` is 0.
    #[inline]
    #[must_use]
    pub const fn new(t: T, point: Vec3<T>, normal: Vec3<T>) -> Self {
        Self { t, point, normal, part: 0 }
    }
}

/// Sweeps. [`Hit`] has the common rules.
impl<T: Float> Sphere<T> {
    /// The first touch with another sphere.
    ///
    /// If both move, pass the difference of their motions. The hit's `point` is then on `other`
    /// where it started, so add `other`'s own motion up to `t` to get the place where they meet.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let (left, right) = (Sphere::new(Vec3::X * -5.0, 1.0), Sphere::new(Vec3::X * 5.0, 1.0));
    /// let (left_motion, right_motion) = (Vec3::X * 8.0, Vec3::X * -8.0);
    /// let hit = left.sweep_sphere(left_motion - right_motion, &right).unwrap();
    /// assert_eq!((hit.t, hit.point + right_motion * hit.t), (0.5, Vec3::ZERO));
    /// ```
    #[doc(alias = "sphere_cast", alias = "time_of_impact")]
    #[inline]
    #[must_use]
    pub fn sweep_sphere(&self, motion: Vec3<T>, other: &Self) -> Option<Hit<T>> {
        other.first_hit(self, motion, Span::unit())
    }

    /// The first touch with a box.
    #[inline]
    #[must_use]
    pub fn sweep_aabb(&self, motion: Vec3<T>, aabb: &Aabb<T>) -> Option<Hit<T>> {
        aabb.first_hit(self, motion, Span::unit())
    }

    /// The first touch with an oriented box.
    #[inline]
    #[must_use]
    pub fn sweep_obb(&self, motion: Vec3<T>, obb: &Obb<T>) -> Option<Hit<T>> {
        obb.first_hit(self, motion, Span::unit())
    }

    /// The first touch with a plane, from either side.
    #[inline]
    #[must_use]
    pub fn sweep_plane(&self, motion: Vec3<T>, plane: &Plane<T>) -> Option<Hit<T>> {
        plane.first_hit(self, motion, Span::unit())
    }

    /// The first touch with a half-space: at once, if the sphere starts inside.
    #[inline]
    #[must_use]
    pub fn sweep_half_space(&self, motion: Vec3<T>, half_space: &HalfSpace<T>) -> Option<Hit<T>> {
        half_space.first_hit(self, motion, Span::unit())
    }

    /// The first touch with a capsule.
    #[inline]
    #[must_use]
    pub fn sweep_capsule(&self, motion: Vec3<T>, capsule: &Capsule<T>) -> Option<Hit<T>> {
        capsule.first_hit(self, motion, Span::unit())
    }

    /// The first touch with a triangle, from either side.
    ///
    /// It is watertight: no sphere, even of radius 0, passes between triangles that share an edge
    /// or a vertex. On a triangle that is level along an axis, a hit on the face has exactly that
    /// normal.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Triangle, Vec3};
    ///
    /// let tile = Triangle::new(Vec3::X * -4.0, Vec3::X * 4.0, Vec3::Y * 4.0);
    /// let ball = Sphere::new(Vec3::new(0.0, 1.0, 5.0), 1.0);
    /// let hit = ball.sweep_triangle(Vec3::Z * -8.0, &tile).unwrap();
    /// assert_eq!((hit.t, hit.point, hit.normal), (0.5, Vec3::Y, Vec3::Z));
    /// ```
    #[inline]
    #[must_use]
    pub fn sweep_triangle(&self, motion: Vec3<T>, triangle: &Triangle<T>) -> Option<Hit<T>> {
        triangle.first_hit(self, motion, Span::unit())
    }

    /// The hit at time `t`, given the contact for any position of this sphere.
    #[inline(always)]
    fn hit(
        &self,
        motion: Vec3<T>,
        mut t: T,
        contact: impl Copy + Fn(Self) -> Contact<T>,
    ) -> Option<Hit<T>> {
        let at = move |t: T| contact(self.translated(motion * t));
        let is_past = move |contact: &Contact<T>| contact.normal.dot(motion) > T::zero();
        let mut touch = at(t);
        // Rounding can carry a tiny sphere through a thin shape, where the normal is reversed.
        if t > T::zero() && is_past(&touch) {
            t = just_before(T::zero(), t, move |t| is_past(&at(t)));
            touch = at(t);
        }
        (!touch.distance.is_nan()).then_some(Hit::new(t, touch.point, touch.normal))
    }
}

/// A shape that can be swept against over any span of time, which serves rays as well as sweeps.
pub(super) trait Target<T: Float> {
    /// Whether distances are measured from the sphere's centre alone, so that size costs no
    /// accuracy.
    const IS_MEASURED_FROM_SPHERE: bool = false;

    fn first_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>>;

    /// A ray is a sphere of radius 0.
    #[inline]
    fn first_ray_hit(&self, ray: &Ray<T>, whole: Span<T>) -> Option<Hit<T>> {
        self.first_hit(&Sphere::point(ray.origin), ray.direction, whole)
    }

    /// Whether a quick test shows that the distance to `sphere` is more than `max_gap`. Only a
    /// shape whose contact is slow needs one.
    #[inline(always)]
    fn is_beyond(&self, _sphere: &Sphere<T>, _max_gap: T) -> bool {
        false
    }
}

impl<T: Float> Target<T> for Sphere<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn first_hit(&self, sphere: &Self, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>> {
        let rounded = Self::new(self.center, sphere.radius + self.radius);
        let t = rounded.cast_ray(&Ray::new(sphere.center, motion)).filter(|&t| t <= whole.leave)?;
        sphere.hit(motion, t, |moved| moved.contact_sphere(self))
    }

    /// The time is that of [`Sphere::cast_ray`], even where a grazing sweep would retreat from it.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn first_ray_hit(&self, ray: &Ray<T>, whole: Span<T>) -> Option<Hit<T>> {
        let t = self.cast_ray(ray).filter(|&t| t <= whole.leave)?;
        let hit = Self::point(ray.origin).hit(ray.direction, t, |at| at.contact_sphere(self))?;
        Some(Hit { t, ..hit })
    }
}

impl<T: Float> Target<T> for Aabb<T> {
    const IS_MEASURED_FROM_SPHERE: bool = true;

    /// This is inlined, so that firmware with only rays links no code for rounded edges.
    #[inline(always)]
    fn first_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>> {
        let t = if sphere.radius == T::zero() {
            slab_impact_time(sphere.center, motion, whole, self)
        } else {
            box_impact_time(sphere, motion, whole, self)
        };
        sphere.hit_on_box(motion, t?, self)
    }
}

impl<T: Float> Sphere<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    fn hit_on_box(&self, motion: Vec3<T>, t: T, aabb: &Aabb<T>) -> Option<Hit<T>> {
        self.hit(motion, t, |moved| moved.contact_aabb(aabb))
    }
}

impl<T: Float> Target<T> for Obb<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    fn first_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>> {
        let t =
            box_impact_time(&sphere.within(self), motion.along(&self.axes), whole, &self.local())?;
        sphere.hit(motion, t, |moved| moved.contact_obb(self))
    }
}

impl<T: Float> Target<T> for Plane<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn first_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>> {
        let t = plane_impact_time(sphere, motion, whole, self)?;
        sphere.hit(motion, t, |moved| moved.contact_plane(self))
    }
}

impl<T: Float> Target<T> for HalfSpace<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn first_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>> {
        let t = half_space_impact_time(sphere, motion, whole, self)?;
        sphere.hit(motion, t, |moved| moved.contact_half_space(self))
    }
}

impl<T: Float> Target<T> for Capsule<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    fn first_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>> {
        let t = capsule_impact_time(sphere, motion, whole, self)?;
        sphere.hit(motion, t, |moved| moved.contact_capsule(self))
    }
}

impl<T: Float> Target<T> for Triangle<T> {
    #[inline(always)]
    fn first_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>> {
        match self.quick_hit(sphere, motion, whole) {
            Crossing::At(hit) => Some(hit),
            Crossing::Miss => None,
            Crossing::Unsure => self.near_hit(sphere, motion, whole),
        }
    }

    #[inline(always)]
    fn first_ray_hit(&self, ray: &Ray<T>, whole: Span<T>) -> Option<Hit<T>> {
        self.first_hit(&Sphere::point(ray.origin), ray.direction, whole)
    }

    #[inline(always)]
    fn is_beyond(&self, sphere: &Sphere<T>, max_gap: T) -> bool {
        // The padding covers the rounding of the distance's subtraction of the radius, and of this
        // sum.
        is_beyond(self, sphere.center, padded(sphere.radius, 2) + max_gap)
    }
}

impl<T: Float> Triangle<T> {
    /// The answer of the shortcuts, which settle a clear miss and a point's clear hit on the face.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn quick_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Crossing<T> {
        match classify_line(sphere, motion, self) {
            LineClass::Clear => Crossing::Miss,
            LineClass::ThroughFace => face_crossing(sphere.center, motion, whole, self),
            LineClass::Near => Crossing::Unsure,
        }
    }

    /// The hit of a sphere that passes near the triangle.
    #[inline(never)]
    fn near_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>, whole: Span<T>) -> Option<Hit<T>> {
        let flat = Flat::new(self);
        let t = triangle_impact_time(sphere, motion, whole, self, &flat)?;
        sphere.hit(motion, t, |moved| moved.contact_triangle_with(self, &flat))
    }
}
