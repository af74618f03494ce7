//! The basis, and the pivot that takes a violator into it.
//!
//! # Rounding
//!
//! A subset is solved in coordinates relative to a *reference sphere*, which is normally its own
//! largest member. So each subset rounds differently. That matters near the answer, where a
//! violator with excess `d` raises the radius by only about `d² / R`: rounding can outweigh the
//! gain, and the search can return to an earlier basis for ever.
//!
//! So after [`PIVOTS_BEFORE_FIXING`] pivots, the current sphere becomes the *fixed reference* for
//! all subsets. Each item's relative position is then rounded the same way every time, which
//! amounts to solving one slightly different problem. The remaining steps are tiny, and so are
//! their rounding errors, so each pivot makes true progress on that problem.
//!
//! # Stack
//!
//! In firmware (`target_os = "none"`), the steps of a pivot are not inlined, so that their stack
//! frames do not add up.

use num_traits::Float;

use super::subset::{SLOTS, Subset, Untried};
use super::tangent::{self, Adjustment, Relative};
use crate::Sphere;
use crate::bound::farthest::farthest;
use crate::bound::input::Input;
use crate::bound::item::Item;
use crate::math::rounding::padded;
use crate::math::scalar::{at_most, below, eps};
use crate::util::index::{At, in_range};

/// Ordinary input settles in fewer pivots than this. Beyond it, the search may be cycling.
const PIVOTS_BEFORE_FIXING: u32 = 16;

/// A fixed reference is replaced by the current sphere after this many more pivots, in case the
/// search was still far from the answer when it was fixed.
const PIVOTS_PER_REFERENCE: u32 = 64;

/// The search gives up after this many pivots. Hard inputs take a few dozen.
const MAX_PIVOTS: u32 = 500;

/// One to four items, and the smallest sphere around them, which they all touch.
pub(super) struct Basis<T, F> {
    /// Gives the item at an index of the input.
    item: F,
    /// The smallest sphere around the members.
    pub sphere: Sphere<T>,
    /// The input index of the member in each slot. The first `len` slots are in use, and during a
    /// pivot the newcomer is in slot `len`.
    members: [usize; SLOTS],
    len: usize,
    /// The highest score that rounding could give to an item on the surface. A violator has a
    /// higher one.
    pub surface_score: T,
    pivots: u32,
    fixed_reference: Option<Sphere<T>>,
}

/// What solving for one subset shows.
enum Trial<T> {
    /// The subset is a basis, and this leads from its reference to its sphere.
    Basis(Adjustment<T>),
    /// It is none. This is the slot of the member with the most negative weight, or of the base if
    /// the members have no common tangent sphere.
    Reject(usize),
}

impl<T: Float, I: Item<T>, F: Fn(usize) -> I> Basis<T, F> {
    /// The basis of one item alone.
    #[inline(always)]
    pub(super) fn new(item: F, index: usize) -> Self {
        let sphere = item(index).ball();
        Self {
            item,
            sphere,
            members: [index; SLOTS],
            len: 1,
            surface_score: I::score_at(padded(sphere.radius, 4)),
            pivots: 0,
            fixed_reference: None,
        }
    }

    /// The members' indices in the input.
    #[inline]
    pub(super) fn members(&self) -> &[usize] {
        &self.members[..in_range::<SLOTS>(self.len)]
    }

    #[cfg(test)]
    pub(super) fn has_fixed_reference(&self) -> bool {
        self.fixed_reference.is_some()
    }

    #[inline]
    pub(super) fn has_given_up(&self) -> bool {
        self.pivots >= MAX_PIVOTS
    }

    /// Starts the count of pivots again, and releases the reference.
    ///
    /// Call this when more of the input comes into view. The pivots so far solved a smaller
    /// problem, so they are no sign of cycling, and their sphere may be far from the answer.
    #[inline]
    pub(super) fn forget_pivots(&mut self) {
        self.pivots = 0;
        self.fixed_reference = None;
    }

    /// Pivots until no item of `input` is outside, and returns a radius that contains them all.
    ///
    /// `None` if the input is refused, or the search gives up.
    #[inline]
    pub(super) fn converge<P: Input>(
        &mut self,
        input: P,
        read: impl Copy + Fn(P::Element) -> I,
    ) -> Option<T> {
        while !self.has_given_up() {
            let far = farthest(input, read, self.sphere.center, self.surface_score)?;
            let Some(index) = far.violator else { return Some(I::radius_for(far.score)) };
            self.pivot(index);
        }
        None
    }

    /// Becomes the basis of its members and the violator at index `newcomer`.
    ///
    /// The right subset has no negative weight, and leaves none of the other members outside. A
    /// failed trial suggests the next: drop the member with the most negative weight, or add the
    /// worst violator. If rounding lets no subset pass, the one with the least excess is taken.
    ///
    /// Comparing the subsets' radii would not work. An error `d` in the centre changes a weight or
    /// an excess in proportion to `d`, but the radius only by `d²`, which is lost in rounding.
    pub(super) fn pivot(&mut self, newcomer: usize) {
        *self.members.at_mut(self.len) = newcomer;
        self.pivots += 1;
        if self.pivots % PIVOTS_PER_REFERENCE == PIVOTS_BEFORE_FIXING {
            self.fixed_reference = Some(self.sphere);
        }

        let (all, mut untried) = (Subset::up_to(self.len), Untried::up_to(self.len));
        let (mut least_excess, mut best) = (T::infinity(), Subset::only(self.len));
        let (mut best_adjustment, mut suggestion) = (Adjustment::zero(), self.first_guess());
        while let Some(subset) = untried.take(suggestion) {
            suggestion = match self.try_subset(subset) {
                Trial::Reject(slot) => subset.without(Subset::only(slot)),
                Trial::Basis(adjustment) => {
                    let (excess, violator) = self.worst_violator(all, subset, &adjustment);
                    if excess < least_excess {
                        least_excess = excess;
                        best = subset;
                        best_adjustment = adjustment;
                    }
                    let Some(slot) = violator else { break };
                    subset.with(slot)
                }
            };
        }
        self.adopt(best, &best_adjustment);
    }

    /// The subset that a pivot tries first. A new point usually joins one or two members, but takes
    /// the place of the nearest of three or four. For spheres, that guess does not pay.
    #[inline(always)]
    fn first_guess(&self) -> Subset {
        let (all, newcomer) = (Subset::up_to(self.len), self.member(self.len).center);
        if self.len < 3 || !I::IS_POINT {
            return all;
        }
        let (mut least, mut nearest) = (T::infinity(), 0);
        for slot in 0..self.len {
            let distance = newcomer.distance_squared(self.member(slot).center);
            if distance < least {
                least = distance;
                nearest = slot;
            }
        }
        all.without(Subset::only(nearest))
    }

    /// Solves for the sphere that a subset touches, and checks the signs of the weights.
    #[inline(always)]
    fn try_subset(&self, subset: Subset) -> Trial<T> {
        let base = self.base(subset);
        let (reference, mut others, mut count) = (self.reference(base), [base; 3], 0_usize);
        for slot in subset.without(Subset::only(base)).slots() {
            *others.at_mut(count) = slot;
            count += 1;
        }
        let relative = |slot| Relative::new(self.member(slot), &reference);
        let other = |k: usize| relative(*others.at(k));
        let (adjustment, weights) = if count == 0 {
            return Trial::Basis(relative(base).as_adjustment());
        } else if I::IS_POINT && self.fixed_reference.is_none() {
            tangent::to_points(count, |k| other(k).offset)
        } else {
            tangent::to_spheres(&reference, &relative(base), count, other)
        };
        let (mut least, mut slot) = (T::one() - weights[0] - weights[1] - weights[2], base);
        for k in 0..3 {
            if below(weights[k], least) {
                least = weights[k];
                slot = others[k];
            }
        }
        if at_most(T::zero(), least) { Trial::Basis(adjustment) } else { Trial::Reject(slot) }
    }

    /// The excess and the slot of the member of `all` that is farthest outside a subset's sphere.
    /// If none is outside, that is zero and `None`.
    #[cfg_attr(target_os = "none", inline(never))]
    fn worst_violator(
        &self,
        all: Subset,
        subset: Subset,
        adjustment: &Adjustment<T>,
    ) -> (T, Option<usize>) {
        let (reference, mut worst) = (self.reference(self.base(subset)), (T::zero(), None));
        for slot in all.without(subset).slots() {
            let member = Relative::new(self.member(slot), &reference);
            let mut excess = member.excess(adjustment);
            // An excess this small is rounding error. Near a fixed reference, the member's power
            // (see `tangent`) is far more precise, and has the same sign. For a point, half the
            // power over the radius is the excess. For a sphere it is less, but only the sign is
            // critical.
            if self.fixed_reference.is_some() && excess.abs() < reference.radius * eps(4) {
                excess = member.half_power(adjustment) / reference.radius;
            }
            if excess > worst.0 {
                worst = (excess, Some(slot));
            }
        }
        worst
    }

    /// Keeps only a subset of the members, and takes its sphere.
    #[cfg_attr(target_os = "none", inline(never))]
    fn adopt(&mut self, subset: Subset, &Adjustment { step, growth }: &Adjustment<T>) {
        let reference = self.reference(self.base(subset));
        self.len = 0;
        for slot in subset.slots() {
            *self.members.at_mut(self.len) = *self.members.at(slot);
            self.len += 1;
        }
        debug_assert!((1..SLOTS).contains(&self.len), "a basis has one to four members");
        self.sphere = Sphere::new(reference.center + step, reference.radius + growth);
        let center_rounding = (self.sphere.center - reference.center - step).sum_abs();
        // A measured distance and the radius are each off by about 2 eps. Rounding the items
        // relative to a fixed reference can add 2 eps more. That is a margin for the worst case, in
        // which a member would pass for a violator for ever; no known input comes that close.
        let noise = if self.fixed_reference.is_some() { 6 } else { 4 };
        self.surface_score = I::score_at(padded(self.sphere.radius, noise) + center_rounding);
    }

    #[inline]
    fn member(&self, slot: usize) -> Sphere<T> {
        (self.item)(*self.members.at(slot)).ball()
    }

    /// The slot of a subset's base: its largest member, and the newest on a tie.
    #[inline(always)]
    fn base(&self, subset: Subset) -> usize {
        let radius = |slot| self.member(slot).radius;
        let larger = |best, slot| if radius(slot) > radius(best) { slot } else { best };
        if I::IS_POINT { subset.last() } else { subset.slots().fold(subset.last(), larger) }
    }

    /// The reference sphere for a subset whose base is in this slot.
    #[cfg_attr(target_os = "none", inline(never))]
    fn reference(&self, base: usize) -> Sphere<T> {
        self.fixed_reference.unwrap_or(self.member(base))
    }
}

#[cfg(test)]
mod tests {
    use super::{Adjustment, Basis, Subset};
    use crate::{Sphere, Vec3};

    #[test]
    fn a_fixed_reference_resolves_an_excess_below_rounding() {
        let mut basis = Basis::new(|index| [Vec3::<f32>::X, -Vec3::X][index], 0);
        (basis.members[1], basis.fixed_reference) = (1, Some(Sphere::UNIT));
        for (step, violator) in [(1e-10, Some(1)), (-1e-10, None)] {
            let adjustment = Adjustment { step: Vec3::X * step, growth: 0.0 };
            let (_, found) = basis.worst_violator(Subset::up_to(1), Subset::only(0), &adjustment);
            assert_eq!(found, violator);
        }
    }
}
