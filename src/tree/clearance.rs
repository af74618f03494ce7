//! The queries about many spheres at once, as for a robot.
//!
//! A robot's spheres come link by link, so neighbours in the list are near each other. They are
//! taken in *batches*, and a batch traverses the tree once. Most boxes are far from the box around
//! the batch's centres, and need no other test. The rest are measured from each centre. Neither
//! test rules out a pair that a search for one sphere would keep, so the answers are a plain
//! loop's.

use core::cell::Cell;
use core::ops::ControlFlow::{self, Break, Continue};

use num_traits::Float;

use super::area::union;
use super::node::Node;
use super::node_test::{NodeTest, reach_squared};
use super::queue::{Rank, Unordered};
use super::range::{contact_within, is_huge, overflows};
use super::{Storage, Tree};
use crate::math::scalar::{int, larger};
use crate::shape::checks::{check_body, check_margin};
use crate::{Aabb, Contact, Error, Shape, Sphere};

/// The most spheres in a batch.
const MAX_BATCH: usize = 8;

/// A sphere's position, a shape's index, and their contact.
type Pair<T> = (usize, usize, Contact<T>);

/// A whole robot.
impl<T: Float, S: Shape<T>, M: Storage<T, S>> Tree<T, S, M> {
    /// Whether every distance between one of `spheres` and a shape is over `margin`: a robot's
    /// safety check.
    ///
    /// `filter` takes a sphere's position and a shape's index. This is quickest if the spheres of
    /// each link are together in the list.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidMargin`] if the margin is negative, infinite or NaN. Also those of
    /// [`clearance`](Self::clearance), so a bad pose never reads as safe.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{HalfSpace, Sphere, Tree, Vec3, tree};
    /// let (floor, mut nodes) = ([HalfSpace::new(Vec3::Z, 0.0)], [tree::Node::EMPTY; 1]);
    /// let cell = Tree::in_place(&floor, &mut nodes)?;
    /// let arm = [0.0, 3.0, 2.0].map(|z| Sphere::new(Vec3::Z * z, 0.5));
    /// // The base is bolted to the floor, so leave it out.
    /// assert!(cell.is_clear(&arm, 1.0, |sphere, _| sphere != 0)?);
    /// assert!(!cell.is_clear(&arm, 1.5, |sphere, _| sphere != 0)?);
    /// assert!(cell.is_clear(&arm, f32::NAN, |_, _| true).is_err());
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "in_collision", alias = "collision_free")]
    pub fn is_clear(
        &self,
        spheres: &[Sphere<T>],
        margin: T,
        mut filter: impl FnMut(usize, usize) -> bool,
    ) -> Result<bool, Error> {
        check_body(spheres)?;
        check_margin(margin)?;
        let gap = Cell::new(margin);
        for batch in batches(spheres) {
            if self.for_each_pair_near(&batch, &gap, &mut filter, |_| Break(()))?.is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The least distance between any of `spheres` and any shape: the clearance of a whole robot.
    ///
    /// It gives the sphere's position, the shape's index and their contact, with the lowest
    /// position on a tie. `filter` takes those two numbers. It is `None` only if there is no pair
    /// to measure. To compare the distance with a limit, [`is_clear`](Self::is_clear) is quicker.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`] with no spheres, and [`Error::NonFinite`] or [`Error::NegativeRadius`] for
    /// the first invalid sphere, so that a bad pose never reads as safe. [`Error::OutOfRange`] for
    /// one so far out that a distance could overflow, or for a shape so large that its distance
    /// does.
    ///
    /// # Examples
    ///
    /// ```
    /// # use spherule::{HalfSpace, Sphere, Tree, Vec3, tree};
    /// let (floor, mut nodes) = ([HalfSpace::new(Vec3::Z, 0.0)], [tree::Node::EMPTY; 1]);
    /// let arm = [0.0, 3.0, 2.0].map(|z| Sphere::new(Vec3::Z * z, 0.5));
    /// // The base is bolted to the floor, so leave it out.
    /// let least = Tree::in_place(&floor, &mut nodes)?.clearance(&arm, |link, _| link != 0)?;
    /// assert_eq!(least.map(|(link, _, contact)| (link, contact.distance)), Some((2, 1.5)));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn clearance(
        &self,
        spheres: &[Sphere<T>],
        mut filter: impl FnMut(usize, usize) -> bool,
    ) -> Result<Option<(usize, usize, Contact<T>)>, Error> {
        check_body(spheres)?;
        let (mut least, gap) = (None::<Pair<T>>, Cell::new(T::infinity()));
        let mut offer = |pair: Pair<T>| {
            let key = |(position, index, contact): Pair<T>| (contact.distance, position, index);
            if least.is_none_or(|least| key(pair) < key(least)) {
                least = Some(pair);
                gap.set(pair.2.distance);
            }
        };
        // A batch's traversal is in no useful order, so it needs a small distance to start with.
        // One sphere of each gives that.
        for batch in batches(spheres) {
            let middle = batch.spheres.len() / 2;
            let position = batch.first + middle;
            let nearest = |sphere| self.nearest(sphere, gap.get(), |index| filter(position, index));
            if let Some((index, contact)) = batch.spheres.get(middle).and_then(nearest) {
                offer((position, index, contact));
            }
        }
        for batch in batches(spheres) {
            _ = self.for_each_pair_near(&batch, &gap, &mut filter, |pair| {
                offer(pair);
                Continue(())
            })?;
        }
        Ok(least)
    }

    /// Visits each pair of a batch's sphere and a shape whose distance is at most `gap`, which
    /// `visit` may lower.
    #[inline(never)]
    fn for_each_pair_near(
        &self,
        batch: &Batch<'_, T>,
        gap: &Cell<T>,
        filter: &mut impl FnMut(usize, usize) -> bool,
        mut visit: impl FnMut(Pair<T>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Error> {
        let mut outcome = Ok(Continue(()));
        self.traverse_lanes(
            Near { batch, gap },
            Rank::ANY,
            #[inline(always)]
            |index, shape, node, lane, _| {
                let aabb = node.aabb(lane);
                // An overflow is the shape's doing, so one sphere shows it.
                let mut is_in_range = !is_huge(&aabb);
                let reach_squared = reach_squared(batch.radius, gap.get());
                for (position, sphere) in (batch.first..).zip(batch.spheres) {
                    if aabb.distance_squared(sphere.center) > reach_squared
                        || !filter(position, index)
                    {
                        continue;
                    }
                    is_in_range = is_in_range || !overflows(sphere, shape);
                    if !is_in_range {
                        outcome = Err(Error::OutOfRange);
                        return Break(());
                    } else if let Some(contact) = contact_within(sphere, shape, gap.get())
                        && visit((position, index, contact)).is_break()
                    {
                        outcome = Ok(Break(()));
                        return Break(());
                    }
                }
                Continue(())
            },
        );
        outcome
    }
}

/// Consecutive spheres that are near each other.
struct Batch<'a, T> {
    /// The position of the first.
    first: usize,
    spheres: &'a [Sphere<T>],
    /// The box around the centres, and the greatest radius.
    centers: Aabb<T>,
    radius: T,
}

/// Divides spheres into batches. One ends when it would be more than ten of its radii across, which
/// is a slim link of a robot.
fn batches<T: Float>(spheres: &[Sphere<T>]) -> impl Iterator<Item = Batch<'_, T>> {
    let mut first = 0;
    core::iter::from_fn(move || {
        let rest = spheres.get(first..)?;
        let &Sphere { center, mut radius } = rest.first()?;
        let (mut centers, mut len) = (Aabb::new(center, center), 1);
        while let Some(next) = rest.get(len).filter(|_| len < MAX_BATCH) {
            let grown = union(&centers, &Aabb::new(next.center, next.center));
            let limit = larger(radius, next.radius) * int(10);
            if (grown.max - grown.min).length_squared() > limit * limit {
                break;
            }
            centers = grown;
            radius = larger(radius, next.radius);
            len += 1;
        }
        first += len;
        Some(Batch { first: first - len, spheres: rest.get(..len)?, centers, radius })
    })
}

/// The boxes whose shapes may be within a distance of a batch.
struct Near<'a, T> {
    batch: &'a Batch<'a, T>,
    gap: &'a Cell<T>,
}

impl<T: Float> NodeTest<T> for Near<'_, T> {
    type Queue = Unordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Unordered {
        let Batch { centers, spheres, radius, .. } = self.batch;
        let reach_squared = reach_squared(*radius, self.gap.get());
        // Rounding keeps order, so this is never more than any one centre's squared distance.
        let Unordered(mut lanes) = Unordered::within(
            reach_squared,
            #[inline(always)]
            |lane| {
                let aabb = node.aabb(lane);
                let beyond = (aabb.min - centers.max).zip(centers.min - aabb.max, larger);
                beyond.map(|x| larger(x, T::zero())).length_squared()
            },
        );
        // A slanting link of a robot leaves most of its box empty, so a child is entered only if
        // some sphere is near it.
        for (lane, link) in node.links.iter().enumerate() {
            if lanes & 1 << lane != 0 && !link.is_shape() {
                let aabb = node.aabb(lane);
                let is_near =
                    |sphere: &Sphere<T>| aabb.distance_squared(sphere.center) <= reach_squared;
                lanes ^= u32::from(!spheres.iter().any(is_near)) << lane;
            }
        }
        Unordered(lanes)
    }
}
