//! [`Shape`] for the crate's own shapes, and for pointers to any shape.

use num_traits::Float;

use super::sweep::{Span, Target};
use crate::math::scalar::eps;
use crate::shape::with_shape;
use crate::{
    Aabb, AnyShape, Capsule, Contact, Frustum, HalfSpace, Hit, Obb, Plane, Ray, Shape, Sphere,
    Triangle, Vec3,
};

/// [`Shape::for_each_part_near`] for a convex shape whose box has these `sides`.
///
/// A distance is a sum of terms as large as the shape, so it is off by up to 2 eps of the shape's
/// depth along the normal. That is much for a planet or a huge ramp, and nothing for a level
/// triangle of any size. The tolerance is eight times that error.
#[inline(always)]
fn visit_convex<T: Float>(
    shape: &impl Shape<T>,
    sides: Vec3<T>,
    sphere: &Sphere<T>,
    max_gap: T,
    visit: &mut dyn FnMut(Contact<T>, T),
) {
    let most = sides.sum_abs() * eps(16);
    if let Some(contact) = shape.contact_towards_within(sphere, max_gap + most) {
        visit(contact, sides.dot(contact.normal.abs()) * eps(16));
    }
}

/// Implements the trait from a shape's box and its named queries.
macro_rules! by_name {
    ($($Shape:ident: $bounds:expr, $intersects:ident, $contact:ident $(, $visible:ident)?;)+) => {$(
        impl<T: Float> Shape<T> for $Shape<T> {
            #[inline]
            fn bounds(&self) -> Aabb<T> {
                $bounds(self)
            }

            #[inline]
            fn is_valid(&self) -> bool {
                $Shape::is_valid(self)
            }

            #[inline(always)]
            fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T> {
                sphere.$contact(self)
            }

            #[inline(always)]
            fn contact_towards_within(&self, sphere: &Sphere<T>, max_gap: T) -> Option<Contact<T>> {
                if self.is_beyond(sphere, max_gap) { None } else { sphere.$contact(self).within(max_gap) }
            }

            #[inline]
            fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
                self.first_hit(sphere, motion, Span::unit())
            }

            #[inline]
            fn touches_sphere(&self, sphere: &Sphere<T>) -> bool {
                sphere.$intersects(self)
            }

            #[inline]
            fn may_be_touched_within(&self, bound: &Sphere<T>) -> bool {
                self.touches_sphere(bound)
            }

            #[cfg_attr(target_os = "none", inline)]
            #[cfg_attr(not(target_os = "none"), inline(always))]
            fn ray_hit(&self, ray: &Ray<T>, max_t: T) -> Option<Hit<T>> {
                self.first_ray_hit(ray, Span::up_to(max_t)?)
            }

            #[cfg_attr(target_os = "none", inline(never))]
            fn for_each_part_near(&self, sphere: &Sphere<T>, max_gap: T, visit: &mut dyn FnMut(Contact<T>, T)) {
                let sides = if Self::IS_MEASURED_FROM_SPHERE { Vec3::zero() } else { self.bounds().finite_sides() };
                visit_convex(self, sides, sphere, max_gap, visit);
            }

            $(#[inline(always)]
            fn may_be_visible(&self, frustum: &Frustum<T>) -> bool {
                self.$visible(frustum)
            })?
        }
    )+};
}

by_name! {
    Sphere: Sphere::to_aabb, intersects_sphere, contact_sphere, intersects_frustum;
    Aabb: Aabb::clone, intersects_aabb, contact_aabb;
    Obb: Obb::to_aabb, intersects_obb, contact_obb;
    Capsule: Capsule::to_aabb, intersects_capsule, contact_capsule;
    Triangle: Triangle::to_aabb, intersects_triangle, contact_triangle;
    Plane: |_| Aabb::everywhere(), intersects_plane, contact_plane;
    HalfSpace: |_| Aabb::everywhere(), intersects_half_space, contact_half_space;
}

/// Writes every method as a call on another shape, which the macro `$with` finds.
macro_rules! forwarded {
    ($with:ident) => {
        #[inline]
        fn bounds(&self) -> Aabb<T> {
            $with!(self, shape => Shape::bounds(shape))
        }

        #[inline]
        fn is_valid(&self) -> bool {
            $with!(self, shape => Shape::is_valid(shape))
        }

        #[inline]
        fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T> {
            $with!(self, shape => shape.contact_towards(sphere))
        }

        #[inline]
        fn contact_towards_within(&self, sphere: &Sphere<T>, max_gap: T) -> Option<Contact<T>> {
            $with!(self, shape => shape.contact_towards_within(sphere, max_gap))
        }

        #[inline]
        fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
            $with!(self, shape => shape.hit_by(sphere, motion))
        }

        #[inline]
        fn touches_sphere(&self, sphere: &Sphere<T>) -> bool {
            $with!(self, shape => shape.touches_sphere(sphere))
        }

        #[inline]
        fn may_be_touched_within(&self, bound: &Sphere<T>) -> bool {
            $with!(self, shape => shape.may_be_touched_within(bound))
        }

        #[inline]
        fn ray_hit(&self, ray: &Ray<T>, max_t: T) -> Option<Hit<T>> {
            $with!(self, shape => shape.ray_hit(ray, max_t))
        }

        #[inline]
        fn for_each_part_near(&self, sphere: &Sphere<T>, max_gap: T, visit: &mut dyn FnMut(Contact<T>, T)) {
            $with!(self, shape => shape.for_each_part_near(sphere, max_gap, visit))
        }

        #[inline]
        fn may_be_visible(&self, frustum: &Frustum<T>) -> bool {
            $with!(self, shape => shape.may_be_visible(frustum))
        }
    };
}

macro_rules! with_pointee {
    ($pointer:expr, $shape:ident => $body:expr) => {{
        let $shape: &S = $pointer;
        $body
    }};
}

impl<T: Float> Shape<T> for AnyShape<T> {
    forwarded!(with_shape);
}

impl<T: Float, S: Shape<T> + ?Sized> Shape<T> for &S {
    forwarded!(with_pointee);
}

#[cfg(feature = "alloc")]
impl<T: Float, S: Shape<T> + ?Sized> Shape<T> for alloc::boxed::Box<S> {
    forwarded!(with_pointee);
}

#[cfg(feature = "alloc")]
impl<T: Float, S: Shape<T> + ?Sized> Shape<T> for alloc::rc::Rc<S> {
    forwarded!(with_pointee);
}

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
impl<T: Float, S: Shape<T> + ?Sized> Shape<T> for alloc::sync::Arc<S> {
    forwarded!(with_pointee);
}
