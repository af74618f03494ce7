//! The quick answer for a point that is clearly over a triangle's face.

use num_traits::Float;

use crate::math::scalar::{below, eps, smaller};
use crate::shape::Flat;
use crate::{Contact, Sphere, Triangle, Vec3};

/// A triangle with its unit normal. That is exact if the triangle is level, and NaN or meaningless
/// if it is collapsed.
pub(super) struct Face<T> {
    pub vertex: Vec3<T>,
    ab: Vec3<T>,
    ac: Vec3<T>,
    pub normal: Vec3<T>,
}

impl<T: Float> Face<T> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn new(&Triangle { a, b, c }: &Triangle<T>) -> Self {
        let (ab, ac) = (b - a, c - a);
        // Without its part along `ab`, the other side gives a cross product that does not cancel,
        // even in a sliver.
        let scaled = ab * ab.length_squared().recip();
        let normal = scaled.cross(ac - ab * ac.dot(scaled));
        Self { vertex: a, ab, ac, normal: normal / normal.length() }
    }

    /// The sum of two edges' coordinates, which bounds every length in the triangle.
    #[inline(always)]
    pub(super) fn size(&self) -> T {
        self.ab.sum_abs() + self.ac.sum_abs()
    }

    /// The contact with a sphere, if its centre is over the face by more than rounding.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn contact(&self, sphere: &Sphere<T>) -> Option<Contact<T>> {
        let Self { vertex, ab, ac, normal } = *self;
        let (offset, across_ac) = (sphere.center - vertex, ac.cross(normal));
        // These are the barycentric coordinates, times twice the area. Each is off by under 16 eps
        // of its terms.
        let (of_b, of_c) = (offset.dot(across_ac), offset.dot(normal.cross(ab)));
        let least = smaller(smaller(of_b, of_c), ab.dot(across_ac) - of_b - of_c);
        let error =
            (offset.sum_abs() + self.size()) * self.size() * eps(16) + T::min_positive_value();
        let height = offset.dot(normal);
        let side = T::one().copysign(Flat::side(height, normal));
        let contact = Contact::new(
            height.abs() - sphere.radius,
            vertex + (offset - normal * height),
            normal * side,
        );
        below(error, least).then_some(contact)
    }
}
