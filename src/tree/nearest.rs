//! The queries for the least distance.

use core::ops::ControlFlow::Continue;

use num_traits::Float;

use super::node_test::{Around, reach_squared};
use super::queue::Rank;
use super::{Storage, Tree};
use crate::math::scalar::comes_before;
use crate::util::heap;
use crate::{Contact, Shape, Sphere};

/// Nearest shapes. A distance is the signed [`Contact::distance`], so the deepest overlap is the
/// nearest.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// The index and the contact of the shape with the least distance, if that is at most
    /// `max_gap`.
    ///
    /// `max_gap` may be infinite, or negative to find only overlaps. For the shape nearest to a
    /// point, give a sphere of radius 0.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Sphere, Tree, Vec3, tree};
    /// let posts = [0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let tree = Tree::in_place(&posts, &mut nodes)?;
    /// let (index, contact) = tree.nearest(&posts[2], f32::INFINITY, |other| other != 2).unwrap();
    /// assert_eq!((index, contact.distance), (1, 2.0));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "project_point", alias = "closest")]
    #[must_use]
    pub fn nearest(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        filter: impl FnMut(usize) -> bool,
    ) -> Option<(usize, Contact<T>)> {
        let mut nearest = None;
        self.search_gaps(
            sphere,
            max_gap,
            filter,
            #[inline(always)]
            |index, contact| {
                nearest = Some((index, contact));
                Some((index, contact.distance))
            },
        );
        nearest
    }

    /// Fills `found` with the indices and distances of the nearest shapes, nearest first, and
    /// returns how many there are. That is fewer than `found.len()` if no more are within
    /// `max_gap`.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{Sphere, Tree, Vec3, tree};
    /// let posts = [0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let (mut nodes, mut found) = ([tree::Node::EMPTY; 1], [(0, 0.0); 5]);
    /// let tree = Tree::in_place(&posts, &mut nodes)?;
    /// let count = tree.k_nearest(&Sphere::new(Vec3::X * 10.0, 0.0), 6.0, |_| true, &mut found);
    /// assert_eq!(found[..count], [(2, 1.0), (1, 5.0)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "knn", alias = "nearest_n")]
    pub fn k_nearest(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        filter: impl FnMut(usize) -> bool,
        found: &mut [(usize, T)],
    ) -> usize {
        if found.is_empty() {
            return 0;
        }
        // Once the slice is full it is a heap, with the answer to beat at its top.
        let mut count = 0;
        self.search_gaps(
            sphere,
            max_gap,
            filter,
            #[inline(always)]
            |index, contact| {
                if let Some(free) = found.get_mut(count) {
                    *free = (index, contact.distance);
                    count += 1;
                    if count < found.len() {
                        return None;
                    }
                    heap::build(found, comes_before);
                } else {
                    *found.first_mut()? = (index, contact.distance);
                    heap::sift_down(found, 0, comes_before);
                }
                found.first().copied()
            },
        );
        heap::sort(found.get_mut(..count).unwrap_or(&mut []), comes_before);
        count
    }

    /// Calls `accept` with each shape that comes before the answer to beat. That starts as
    /// `max_gap`, and `accept` returns the new one whenever it changes.
    #[inline(always)]
    fn search_gaps(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        mut filter: impl FnMut(usize) -> bool,
        mut accept: impl FnMut(usize, Contact<T>) -> Option<(usize, T)>,
    ) {
        // A NaN finds nothing, but the search would visit the whole tree to find that out.
        if (sphere.center.sum_abs() + sphere.radius + max_gap.abs()).is_nan() {
            return;
        }
        let cutoff_for = |gap: T| Rank::of(reach_squared(sphere.radius, gap));
        let mut to_beat = (usize::MAX, max_gap);
        self.traverse(
            Around(sphere.center),
            cutoff_for(max_gap),
            #[inline(always)]
            |index, shape, cutoff| {
                if filter(index)
                    && let Some(contact) = shape.contact_towards_within(sphere, to_beat.1)
                    && comes_before(&(index, contact.distance), &to_beat)
                    && let Some(answer) = accept(index, contact)
                {
                    to_beat = answer;
                    *cutoff = cutoff_for(answer.1);
                }
                Continue(())
            },
        );
    }
}
