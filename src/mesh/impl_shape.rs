//! A mesh as a shape. A sphere touches a solid if it touches a face, or if its centre is inside.

use num_traits::Float;

use super::{Mesh, Storage};
use crate::math::scalar::{at_most, eps, half, int, smaller};
use crate::query::just_before;
use crate::tree::has_nan;
use crate::{Aabb, Contact, Hit, Ray, Shape, Sphere, Vec3};

impl<T: Float, M: Storage<T>> Shape<T> for Mesh<T, M> {
    #[inline]
    fn bounds(&self) -> Aabb<T> {
        self.bounds
    }

    /// The faces were checked when the mesh was made.
    #[inline]
    fn is_valid(&self) -> bool {
        true
    }

    fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T> {
        self.contact_towards_within(sphere, T::infinity()).unwrap_or(Contact::new(
            T::nan(),
            sphere.center,
            Vec3::axis(0),
        ))
    }

    #[inline]
    fn contact_towards_within(&self, sphere: &Sphere<T>, max_gap: T) -> Option<Contact<T>> {
        let contact = if self.is_inside(sphere.center) {
            self.buried_contact(sphere)?.within(max_gap)
        } else {
            self.memory.faces().nearest(sphere, max_gap)
        };
        contact.map(|contact| self.facing_outwards(contact, sphere))
    }

    #[inline]
    fn touches_sphere(&self, sphere: &Sphere<T>) -> bool {
        self.memory.faces().touches(sphere)
            || !sphere.radius.is_nan() && self.is_inside(sphere.center)
    }

    /// The winding number changes only at faces and caps, unless there is a wide opening.
    #[inline]
    fn may_be_touched_within(&self, bound: &Sphere<T>) -> bool {
        if self.has_opening() {
            bound.intersects_aabb(&self.bounds)
        } else {
            let caps = self.memory.caps();
            self.touches_sphere(bound) || !caps.leaves.is_empty() && caps.touches(bound)
        }
    }

    #[inline]
    fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
        let on_face = self.memory.faces().sweep(sphere, motion);
        if self.is_solid() { self.hit_on_solid(sphere, motion, T::one(), on_face) } else { on_face }
    }

    #[inline]
    fn ray_hit(&self, ray: &Ray<T>, max_t: T) -> Option<Hit<T>> {
        let on_face = self.memory.faces().cast_ray(ray, max_t);
        if self.is_solid() {
            self.hit_on_solid(&Sphere::point(ray.origin), ray.direction, max_t, on_face)
        } else {
            on_face
        }
    }

    fn for_each_part_near(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(Contact<T>, T),
    ) {
        if self.is_inside(sphere.center)
            && let Some(contact) = self.buried_contact(sphere)
            && !self.is_on_face(&contact, sphere)
        {
            return visit(contact, T::zero());
        }
        self.memory.faces().for_each_contact(sphere, max_gap, &mut |contact, tolerance| {
            visit(self.facing_outwards(contact, sphere), tolerance);
        });
    }
}

impl<T: Float, M: Storage<T>> Mesh<T, M> {
    /// How near to a face a point must be for rounding to decide its side.
    #[inline]
    fn rounding(&self) -> T {
        (self.bounds.min.sum_abs() + self.bounds.max.sum_abs()) * eps(4)
    }

    #[inline]
    fn is_on_face(&self, contact: &Contact<T>, sphere: &Sphere<T>) -> bool {
        (contact.distance + sphere.radius).abs() <= self.rounding()
    }

    /// The contact of a point with the faces, as if the mesh had no inside.
    #[inline]
    pub(crate) fn nearest_face(&self, point: Vec3<T>) -> Option<Contact<T>> {
        self.memory.faces().nearest(&Sphere::point(point), T::infinity())
    }

    /// The contact of a sphere whose centre is inside. The way out is through the nearest face.
    #[inline(never)]
    fn buried_contact(&self, sphere: &Sphere<T>) -> Option<Contact<T>> {
        let nearest = self.nearest_face(sphere.center)?;
        Some(Contact {
            distance: -nearest.distance - sphere.radius,
            normal: -nearest.normal,
            ..nearest
        })
    }

    /// A triangle has two sides. For a centre that is on it, this chooses the normal that leads out
    /// of the solid.
    #[inline]
    fn facing_outwards(&self, contact: Contact<T>, sphere: &Sphere<T>) -> Contact<T> {
        let leads_inside = self.is_solid()
            && self.is_on_face(&contact, sphere)
            && self.is_inside(contact.point + contact.normal * self.rounding());
        if leads_inside { Contact { normal: -contact.normal, ..contact } } else { contact }
    }

    /// The first hit on a solid, given the first on any face.
    fn hit_on_solid(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        max_t: T,
        on_face: Option<Hit<T>>,
    ) -> Option<Hit<T>> {
        if has_nan(sphere, motion) || !at_most(T::zero(), max_t) {
            None
        } else if on_face.is_some_and(|hit| hit.t == T::zero()) || self.is_inside(sphere.center) {
            let Contact { point, normal, part, .. } = self.contact_towards(sphere);
            Some(Hit { t: T::zero(), point, normal, part })
        } else {
            self.entry_by_hole(sphere.center, motion, on_face.map_or(max_t, |hit| hit.t))
                .or(on_face)
        }
    }

    /// Where a moving point gets inside a solid through a crack or a hole, well before `max_t`. Its
    /// part is the nearest face.
    #[inline]
    pub(super) fn entry_by_hole(
        &self,
        start: Vec3<T>,
        motion: Vec3<T>,
        max_t: T,
    ) -> Option<Hit<T>> {
        let (ray, caps) = (Ray::new(start, motion), self.memory.caps());
        if caps.leaves.is_empty() {
            return None;
        }
        // If a face comes within rounding of a cap, that is the hit.
        let delay = (self.rounding() + start.sum_abs() * eps(4)) / motion.max_abs();
        let cap = caps.cast_ray(&ray, max_t).filter(|hit| hit.t + delay < max_t);
        // Caps can overlap and cancel, so a crossing counts only if the point is inside just after
        // it.
        let leads_inside = |hit: &Hit<T>| {
            self.is_inside(ray.at(hit.t + smaller(delay * int(16), (max_t - hit.t) * half())))
        };
        let hit = cap.filter(leads_inside).or_else(|| self.entry_by_opening(&ray, cap, max_t))?;
        Some(Hit { part: self.nearest_face(hit.point)?.part, ..hit })
    }

    /// Where a ray gets inside through a wide opening, which its winding number closes some way
    /// from the cap.
    ///
    /// This samples the ray from the `cap` that it crossed, or else only at its end, and then
    /// bisects.
    #[inline(never)]
    fn entry_by_opening(&self, ray: &Ray<T>, cap: Option<Hit<T>>, max_t: T) -> Option<Hit<T>> {
        if !self.has_opening() {
            return None;
        }
        let is_inside = |t: T| self.is_inside(ray.at(t));
        let inside_at = match cap {
            Some(Hit { t: start, .. }) => {
                let across = self.bounds.min.distance(self.bounds.max) / ray.direction.length();
                let length = smaller(max_t - start, across);
                (1..16).map(|k| start + length * int(k) / int(16)).find(|&t| is_inside(t))
            }
            None => None,
        };
        // A ray that ends on a face is neither inside nor outside there.
        let end = Sphere::new(ray.at(max_t), self.rounding() + ray.origin.sum_abs() * eps(4));
        let ends_inside = || is_inside(max_t) && !self.memory.faces().touches(&end);
        let t = just_before(
            T::zero(),
            inside_at.or_else(|| ends_inside().then_some(max_t))?,
            is_inside,
        );
        Some(Hit::new(t, ray.at(t), cap.map_or(-ray.direction.direction(), |cap| cap.normal)))
    }
}
