//! The distance between a sphere and another shape, with its point and its gradient.

use num_traits::Float;

use super::distance::gap;
use super::face::Face;
use crate::math::scalar::at_most;
use crate::math::vec2::Vec2;
use crate::shape::Flat;
use crate::{Aabb, Capsule, HalfSpace, Obb, Plane, Sphere, Triangle, Vec3};

/// How a sphere stands to another shape, whether or not they touch.
///
/// Moving the sphere by `-distance * normal` leaves the two just touching, even from inside the
/// shape. Where several directions are equally short, one of them is given. A NaN in either shape
/// makes `distance` NaN.
///
/// # Examples
///
/// ```
/// use spherule::{Aabb, Sphere, Vec3};
///
/// let ground = Aabb::new(Vec3::splat(-9.0), Vec3::new(9.0, 0.0, 9.0));
/// let ball = Sphere::new(Vec3::new(0.0, 0.25, 0.0), 1.0);
/// let contact = ball.contact_aabb(&ground);
/// assert_eq!((contact.distance, contact.normal), (-0.75, Vec3::Y));
/// assert_eq!(ball.translated(contact.normal * -contact.distance).center, Vec3::Y);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Contact<T> {
    /// The signed distance: minus the penetration depth when they overlap, and at most 0 exactly
    /// when they intersect.
    pub distance: T,
    /// The point of the shape's surface that is nearest to the sphere's centre.
    pub point: Vec3<T>,
    /// The unit vector from the shape towards the sphere: the gradient of the distance.
    pub normal: Vec3<T>,
    /// Which part of the shape this is: the face of a [`Mesh`](crate::Mesh), or the index in a
    /// [`Tree`](crate::Tree) that is asked as one shape. It is 0 for a shape of one part.
    pub part: usize,
}

impl<T: Float> Contact<T> {
    /// A contact with these fields, for a [`Shape`](crate::Shape) of your own. Its `part` is 0.
    #[inline]
    #[must_use]
    pub const fn new(distance: T, point: Vec3<T>, normal: Vec3<T>) -> Self {
        Self { distance, point, normal, part: 0 }
    }

    /// This contact, if its distance is at most `max_gap`.
    #[inline(always)]
    pub(crate) fn within(self, max_gap: T) -> Option<Self> {
        at_most(self.distance, max_gap).then_some(self)
    }

    /// The contact of a shape that was given in `axes` about `origin`.
    #[inline]
    fn placed(self, origin: Vec3<T>, axes: &[Vec3<T>; 3]) -> Self {
        Self {
            point: origin + self.point.combining(axes),
            normal: self.normal.combining(axes),
            ..self
        }
    }
}

/// Contacts. [`Contact`] has the common rules.
impl<T: Float> Sphere<T> {
    /// The contact with another sphere. The normal is [`Vec3::X`] if the centres are equal.
    #[doc(alias = "penetration")]
    #[inline]
    #[must_use]
    pub fn contact_sphere(&self, other: &Self) -> Contact<T> {
        let offset = self.center - other.center;
        self.contact_at(other.center, other.radius, offset, offset.direction())
    }

    /// The contact with a box. From inside, it is with the nearest face.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Sphere, Vec3};
    ///
    /// // The centre is 1 below the top, so the ball must rise by that and by its radius.
    /// let block = Aabb::new(Vec3::ZERO, Vec3::splat(10.0));
    /// let contact = Sphere::new(Vec3::new(5.0, 9.0, 5.0), 2.0).contact_aabb(&block);
    /// assert_eq!((contact.distance, contact.normal), (-3.0, Vec3::Y));
    /// ```
    #[inline]
    #[must_use]
    pub fn contact_aabb(&self, aabb: &Aabb<T>) -> Contact<T> {
        let closest = aabb.closest_point(self.center);
        if closest != self.center {
            return self.contact_sphere(&Self::point(closest));
        }
        let mut nearest = Contact::new(T::neg_infinity(), closest, Vec3::axis(0));
        for k in 0..3 {
            for (face, outward) in [(aabb.max, T::one()), (aabb.min, -T::one())] {
                let mut point = closest.to_array();
                point[k] = face.to_array()[k];
                let distance = (closest.to_array()[k] - point[k]) * outward;
                if distance > nearest.distance {
                    nearest = Contact::new(distance, point.into(), Vec3::axis(k) * outward);
                }
            }
        }
        Contact { distance: nearest.distance - self.radius, ..nearest }
    }

    /// The contact with an oriented box. From inside, it is with the nearest face.
    #[inline]
    #[must_use]
    pub fn contact_obb(&self, obb: &Obb<T>) -> Contact<T> {
        self.within(obb).contact_aabb(&obb.local()).placed(obb.center, &obb.axes)
    }

    /// The contact with a plane, from whichever side the centre is on.
    #[inline]
    #[must_use]
    pub fn contact_plane(&self, plane: &Plane<T>) -> Contact<T> {
        let height = plane.signed_distance(self.center);
        let normal = if height < T::zero() { -plane.normal } else { plane.normal };
        Contact::new(height.abs() - self.radius, plane.closest_point(self.center), normal)
    }

    /// The contact with a half-space. The normal is always its own, however deep the sphere is.
    #[inline]
    #[must_use]
    pub fn contact_half_space(&self, half_space: &HalfSpace<T>) -> Contact<T> {
        let (height, normal) = (half_space.signed_distance(self.center), half_space.normal);
        Contact::new(height - self.radius, self.center - normal * height, normal)
    }

    /// The contact with a capsule.
    #[inline]
    #[must_use]
    pub fn contact_capsule(&self, capsule: &Capsule<T>) -> Contact<T> {
        let (closest, offset) = capsule.closest(self.center);
        let beyond = |end: Vec3<T>, axis: Vec3<T>| (self.center - end).dot(axis) > T::zero();
        let axis = capsule.b - capsule.a;
        // On the axis itself, the offset is only rounding error and may point anywhere.
        let normal =
            if beyond(capsule.a, -axis) || beyond(capsule.b, axis) || capsule.a == capsule.b {
                offset.direction()
            } else {
                axis.direction().perpendicular_towards(offset)
            };
        self.contact_at(closest, capsule.radius, offset, normal)
    }

    /// The contact with a triangle, from whichever side the centre is on.
    #[inline(always)]
    #[must_use]
    pub fn contact_triangle(&self, triangle: &Triangle<T>) -> Contact<T> {
        self.quick_contact(triangle).unwrap_or_else(|| self.contact_flat(&Flat::new(triangle)))
    }

    /// [`contact_triangle`](Self::contact_triangle), when the triangle's own coordinates are at
    /// hand.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn contact_triangle_with(
        &self,
        triangle: &Triangle<T>,
        flat: &Flat<T>,
    ) -> Contact<T> {
        self.quick_contact(triangle).unwrap_or_else(|| self.contact_flat(flat))
    }

    /// The contact with a triangle, if it is clearly with the face, or clearly with an edge or a
    /// vertex.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn quick_contact(&self, triangle: &Triangle<T>) -> Option<Contact<T>> {
        let Some((point, offset)) = triangle.closest_on_boundary(self.center) else {
            return Face::new(triangle).contact(self);
        };
        let distance = gap(offset.length_squared(), self.radius);
        Some(Contact::new(distance, point, offset.direction()))
    }

    /// The contact with any part of a triangle, found in the triangle's own coordinates.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn contact_flat(&self, flat: &Flat<T>) -> Contact<T> {
        let (center, up) = (flat.local(self.center), flat.axes[2]);
        let (closest, step) = flat.closest(Vec2::of(center));
        let point = flat.placed(closest);
        let Some(step) = step else {
            let normal = if Flat::side(center.z, up) < T::zero() { -up } else { up };
            return Contact::new(center.z.abs() - self.radius, point, normal);
        };
        let offset = step.with_z(center.z);
        let normal = offset.direction().combining(&flat.axes);
        Contact::new(gap(offset.length_squared(), self.radius), point, normal)
    }

    /// The contact with a surface `margin` beyond `closest`, from which `offset` leads to the
    /// centre.
    #[inline]
    fn contact_at(
        &self,
        closest: Vec3<T>,
        margin: T,
        offset: Vec3<T>,
        normal: Vec3<T>,
    ) -> Contact<T> {
        let distance = gap(offset.length_squared(), self.radius + margin);
        Contact::new(distance, closest + normal * margin, normal)
    }

    /// This sphere in a box's own axes.
    #[inline]
    pub(super) fn within(&self, obb: &Obb<T>) -> Self {
        Self::new((self.center - obb.center).along(&obb.axes), self.radius)
    }
}
