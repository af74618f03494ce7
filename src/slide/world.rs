//! The few questions that a moving body asks of a tree.

use num_traits::Float;

use crate::math::scalar::int;
use crate::tree::Storage;
use crate::{Contact, Hit, Shape, Sphere, Tree, Vec3};

/// A tree and a filter. Behind this trait, sliding and walking are compiled once for all kinds of
/// tree.
pub(crate) trait World<T> {
    /// As [`Tree::sweep`].
    fn sweep(&mut self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<(usize, Hit<T>)>;

    /// As [`Shape::for_each_part_near`], with the index of each part's shape, and the error bound
    /// of its distance.
    fn for_each_part_near(
        &mut self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(usize, Contact<T>, T),
    );
}

pub(crate) struct Filtered<'a, T, S, M> {
    pub tree: &'a Tree<T, S, M>,
    pub filter: &'a mut dyn FnMut(usize) -> bool,
}

impl<T: Float, S: Shape<T>, M: Storage<T, S>> World<T> for Filtered<'_, T, S, M> {
    fn sweep(&mut self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<(usize, Hit<T>)> {
        self.tree.sweep(sphere, motion, &mut self.filter)
    }

    fn for_each_part_near(
        &mut self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(usize, Contact<T>, T),
    ) {
        self.tree.for_each_near(sphere, max_gap, |index, shape| {
            if (self.filter)(index) {
                shape.for_each_part_near(sphere, max_gap, &mut |contact, tolerance| {
                    if contact.distance <= max_gap + tolerance {
                        // A part's tolerance is eight times its error bound.
                        visit(index, contact, tolerance / int(8));
                    }
                });
            }
        });
    }
}
