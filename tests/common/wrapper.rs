//! A shape as a user would wrap it.

use spherule::{Aabb, Contact, Hit, Shape, Sphere, Vec3};

use super::Real;

/// It has only the required methods.
pub struct Wrapper<S>(pub S);

impl<T: Real, S: Shape<T>> Shape<T> for Wrapper<S> {
    fn bounds(&self) -> Aabb<T> {
        self.0.bounds()
    }

    fn is_valid(&self) -> bool {
        self.0.is_valid()
    }

    fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T> {
        self.0.contact_towards(sphere)
    }

    fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
        self.0.hit_by(sphere, motion)
    }

    fn for_each_part_near(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(Contact<T>, T),
    ) {
        self.0.for_each_part_near(sphere, max_gap, visit);
    }
}
