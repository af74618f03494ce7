//! The gap that a sliding sphere keeps, which must stand well clear of rounding error.

use num_traits::Float;

use crate::math::rounding::padded;
use crate::math::scalar::{eps, half, int, max};
use crate::{Shape, Sphere, Vec3};

/// The gap to keep from every surface. It is never thinner than rounding allows.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Skin<T> {
    pub thickness: T,
    /// The least thickness that the rounding met so far allows.
    least: T,
}

impl<T: Float> Skin<T> {
    pub(super) fn new(wanted: T, sphere: &Sphere<T>) -> Self {
        let least = for_coordinates(sphere, Vec3::zero());
        Self { thickness: max(wanted, least), least }
    }

    /// The finest difference of gaps that the search acts on.
    #[inline]
    pub(super) fn tolerance(self) -> T {
        self.thickness / int(8)
    }

    /// This skin with another thickness, but no less than rounding allows.
    pub(super) fn with_thickness(self, thickness: T) -> Self {
        Self { thickness: max(thickness, self.least), ..self }
    }

    /// Raises the skin until its tolerance is more than the rounding of the gap from `shape` to
    /// `sphere`, which has just moved by `step`.
    ///
    /// That rounding grows with the size of a planet or a sloping triangle, but not with the size of
    /// a box or a level triangle. So it is measured: back off by the tolerance, and see whether the
    /// gap grows by as much.
    pub(super) fn fit(&mut self, sphere: &Sphere<T>, step: Vec3<T>, shape: &impl Shape<T>) {
        let mut needed = for_coordinates(sphere, step);
        // No shape needs more than this, even one of a user's whose gap is only an estimate.
        let enough = needed + shape.bounds().finite_sides().sum_abs() * eps(16);
        let (contact, mut trial) =
            (sphere.contact(shape), self.with_thickness(max(self.thickness, needed)));
        while trial.thickness < enough {
            let moved = sphere.translated(contact.normal * trial.tolerance());
            let expected = contact.distance + (moved.center - sphere.center).dot(contact.normal);
            if (moved.contact(shape).distance - expected).abs() <= trial.tolerance() * half() {
                break;
            }
            needed = trial.thickness + trial.thickness;
            trial.thickness = needed;
        }
        // Raising by at least double keeps small increases from restarting the slide again and again.
        if needed > self.thickness {
            self.least = max(needed, self.thickness + self.thickness);
            self.thickness = self.least;
        }
    }
}

/// The skin whose tolerance is twice what rounding the centre, after `step`, can cost.
fn for_coordinates<T: Float>(sphere: &Sphere<T>, step: Vec3<T>) -> T {
    padded((sphere.center.max_abs() + sphere.radius + step.max_abs()) * eps(16), 0)
}
