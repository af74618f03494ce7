//! The few questions that a slide asks of a tree.

use num_traits::Float;

use super::surface::eighths;
use crate::tree::Storage;
use crate::{Contact, Hit, Shape, Sphere, Tree, Vec3};

/// Which shapes a question is about, of those that pass the caller's filter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    All,
    /// Those that have the sphere's centre inside them, or on them.
    Holders,
    NonHolders,
}

/// A tree and a filter. Behind this trait, the mover is compiled once for all kinds of tree.
pub(super) trait World<T> {
    /// As [`Tree::sweep`].
    fn sweep(
        &mut self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        among: Among,
    ) -> Option<(usize, Hit<T>)>;

    /// As [`Shape::for_each_part_near`], with the index of each part's shape, and the error in its gap.
    fn for_each_part_near(
        &mut self,
        sphere: &Sphere<T>,
        max_gap: T,
        among: Among,
        visit: &mut dyn FnMut(usize, Contact<T>, T),
    );

    /// The error in the gap to one shape, at its nearest part within `max_gap`. It is 0 if there is none.
    fn error_at(&self, index: usize, sphere: &Sphere<T>, max_gap: T) -> T;

    /// The longest finite side of a shape's box.
    fn size_of(&self, index: usize) -> T;
}

/// The error in a part's gap, which is an eighth of the tolerance that the part reports.
#[inline]
fn error_of<T: Float>(tolerance: T) -> T {
    tolerance * eighths(1)
}

pub(super) struct Filtered<'a, T, S, M> {
    pub tree: &'a Tree<T, S, M>,
    pub filter: &'a mut dyn FnMut(usize) -> bool,
}

impl<T: Float, S: Shape<T>, M: Storage<T, S>> Filtered<'_, T, S, M> {
    #[inline(never)]
    fn includes(&mut self, index: usize, center: Vec3<T>, among: Among) -> bool {
        let holds_center = |shape: &S| Sphere::point(center).intersects(shape);
        (self.filter)(index)
            && match among {
                Among::All => true,
                Among::Holders => self.tree.get(index).is_some_and(holds_center),
                Among::NonHolders => !self.tree.get(index).is_some_and(holds_center),
            }
    }
}

impl<T: Float, S: Shape<T>, M: Storage<T, S>> World<T> for Filtered<'_, T, S, M> {
    fn sweep(
        &mut self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        among: Among,
    ) -> Option<(usize, Hit<T>)> {
        self.tree.sweep(sphere, motion, |index| self.includes(index, sphere.center, among))
    }

    fn for_each_part_near(
        &mut self,
        sphere: &Sphere<T>,
        max_gap: T,
        among: Among,
        visit: &mut dyn FnMut(usize, Contact<T>, T),
    ) {
        self.tree.for_each_near(sphere, max_gap, |index, shape| {
            if self.includes(index, sphere.center, among) {
                shape.for_each_part_near(sphere, max_gap, &mut |contact, tolerance| {
                    if contact.distance <= max_gap + tolerance {
                        visit(index, contact, error_of(tolerance));
                    }
                });
            }
        });
    }

    fn error_at(&self, index: usize, sphere: &Sphere<T>, max_gap: T) -> T {
        // A tie in the gap goes to the smaller error, so that the order of the parts does not matter.
        let mut nearest = (T::infinity(), T::zero());
        if let Some(shape) = self.tree.get(index) {
            shape.for_each_part_near(sphere, max_gap, &mut |contact, tolerance| {
                if contact.distance <= max_gap + tolerance
                    && (contact.distance, tolerance) < nearest
                {
                    nearest = (contact.distance, tolerance);
                }
            });
        }
        error_of(nearest.1)
    }

    fn size_of(&self, index: usize) -> T {
        self.tree.get(index).map_or(T::zero(), |shape| shape.bounds().finite_sides().max_abs())
    }
}
