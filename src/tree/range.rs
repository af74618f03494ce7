//! Refusing spheres and shapes that are so large that a distance could overflow, and so read as
//! clear.

use core::ops::ControlFlow::Continue;

use num_traits::Float;

use super::node::{Node, WIDTH};
use super::node_test::{NodeTest, reach_squared};
use super::queue::{Rank, Unordered};
use super::{Storage, Tree};
use crate::math::limits::max_length;
use crate::math::scalar::{finite_size, larger};
use crate::util::simd::mask;
use crate::{Aabb, Contact, Error, Shape, Sphere};

impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Fails if a shape within `gap` of one of the spheres is so large that its contact overflows.
    #[inline(never)]
    pub(crate) fn check_range(
        &self,
        spheres: &[Sphere<T>],
        gap: T,
        filter: &mut dyn FnMut(usize) -> bool,
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.traverse_lanes(Huge, Rank::ANY, |index, shape, node, lane, _| {
            let aabb = node.aabb(lane);
            let may_reach = |sphere: &&Sphere<T>| {
                aabb.distance_squared(sphere.center) <= reach_squared(sphere.radius, gap)
            };
            if let Some(sphere) = spheres.iter().find(may_reach)
                && filter(index)
                && overflows(sphere, shape)
            {
                outcome = Err(Error::OutOfRange);
            }
            Continue(())
        });
        outcome
    }
}

/// Whether a box is so large or so far out that a contact with its shape might
/// [overflow](overflows).
#[inline(always)]
pub(crate) fn is_huge<T: Float>(aabb: &Aabb<T>) -> bool {
    let [x, y, z] = (-aabb.min).zip(aabb.max, larger).to_array();
    larger(larger(x, y), z) > max_length()
}

/// Whether a contact with a shape whose box is huge cannot be trusted.
///
/// Squares overflow at such lengths, and that need not leave a NaN. So only two kinds of shape are
/// trusted, whose distances take no such square. One has no huge *finite* length, as a half-space
/// has none. The other has the same distance as its own box, as a floor does that is as wide as the
/// scalar allows.
#[inline(never)]
pub(super) fn overflows<T: Float>(sphere: &Sphere<T>, shape: &impl Shape<T>) -> bool {
    let bounds = shape.bounds();
    contact_within(sphere, shape, T::infinity()).is_none_or(|Contact { distance, .. }| {
        let sizes = bounds.min.map(finite_size).max(bounds.max.map(finite_size));
        let has_huge_lengths = sizes.max_abs() > max_length();
        !distance.is_finite()
            || has_huge_lengths && distance != sphere.contact_aabb(&bounds).distance
    })
}

/// One copy of every kind of shape's contact serves every caller, which spares firmware's flash.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn contact_within<T: Float>(
    sphere: &Sphere<T>,
    shape: &impl Shape<T>,
    gap: T,
) -> Option<Contact<T>> {
    shape.contact_towards_within(sphere, gap)
}

/// The boxes that are [huge](is_huge).
struct Huge;

impl<T: Float> NodeTest<T> for Huge {
    type Queue = Unordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Unordered {
        Unordered(mask(WIDTH, |lane| is_huge(&node.aabb(lane))))
    }
}
