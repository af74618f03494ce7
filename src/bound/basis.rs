//! The one to four items that hold a minimum sphere, and the pivot that takes in an outsider.
//!
//! Firmware keeps the steps of a pivot out of line, so that their stack frames do not add up.
//! Indices are clamped only so that no bounds check, and so no panic, is linked.

use num_traits::Float;

use super::item::Item;
use super::tangent::{self, Seen};
use crate::Sphere;
use crate::rounding::padded;
use crate::scalar::{at_most, below, eps};
use crate::simd::ones;

/// After this many pivots the search may be going round in circles, and the frame is fixed.
///
/// Near the answer, a pivot gains only the square of the outsider's excess. That is less than
/// the rounding of a solve, which differs from one frame to the next. In one fixed frame, close
/// to the answer, every item's rounding is the same each time, so each pivot makes true progress.
const PATIENCE: u32 = 16;

/// A fixed frame is moved up to the latest sphere this often.
const FRAME_LIFE: u32 = 64;

/// Items on the surface of a sphere whose centre lies among them.
///
/// No smaller sphere contains them, so its radius is a lower bound on the minimum. Once no item
/// scores above `limit`, the sphere is thereby proved to be tight.
pub(super) struct Basis<T, F> {
    /// Gives the item at an index of the input.
    pub item: F,
    /// The members' indices. The first `len` are in use, and the fifth place is for a newcomer.
    pub members: [usize; 5],
    pub len: usize,
    pub sphere: Sphere<T>,
    /// Only a score above this shows that an item is outside, and not merely rounded so.
    pub limit: T,
    pub pivots: u32,
    fixed_frame: Option<Sphere<T>>,
}

impl<T: Float, I: Item<T>, F: Fn(usize) -> I> Basis<T, F> {
    /// The basis of one item alone.
    #[inline(always)]
    pub(super) fn new(item: F, index: usize) -> Self {
        let sphere = item(index).ball();
        let limit = I::score_at(padded(sphere.radius, 4));
        Self { item, members: [index; 5], len: 1, sphere, limit, pivots: 0, fixed_frame: None }
    }

    /// Becomes the basis of its members and an item that is outside.
    ///
    /// The right subset has no negative weight and leaves no member outside. Both tests are
    /// linear in the centre's error, where comparing radii would be quadratic, and so blind near
    /// a tie. When rounding lets no subset pass, the one that comes closest will do.
    pub(super) fn pivot(&mut self, newcomer: usize) {
        self.members[self.len.min(4)] = newcomer;
        self.pivots += 1;
        if self.pivots % FRAME_LIFE == PATIENCE {
            self.fixed_frame = Some(self.sphere);
        }

        // A subset has a bit for each member, and `untried` has a bit for each subset of 1 to 4.
        let all = (2_u32 << self.len) - 1;
        let mut untried = (u32::MAX >> (31 - all)) & 0x7fff_fffe;
        let mut subset = untried.checked_ilog2().unwrap_or(1);
        let mut best = (T::infinity(), 1 << self.len, Sphere::default());
        loop {
            untried &= !(1 << subset);
            let hint = match self.candidate(subset) {
                Err(unwanted) => subset & !unwanted,
                Ok(answer) => {
                    let (excess, outsider) = self.worst_outsider(all & !subset, subset, &answer);
                    if excess < best.0 {
                        best = (excess, subset, answer);
                    }
                    if outsider == 0 {
                        break;
                    }
                    subset | outsider
                }
            };
            let Some(highest) = untried.checked_ilog2() else { break };
            subset = if untried >> hint & 1 == 1 { hint } else { highest };
        }

        self.adopt(best.1, &best.2);
    }

    /// Starts the count of pivots again, as fits when items are seen for the first time.
    #[inline]
    pub(super) fn forget_pivots(&mut self) {
        (self.pivots, self.fixed_frame) = (0, None);
    }

    /// Keeps a subset of the members, and takes its answer as the sphere.
    #[cfg_attr(target_os = "none", inline(never))]
    fn adopt(&mut self, subset: u32, answer: &Sphere<T>) {
        let frame = self.frame(self.anchor(subset));
        self.len = 0;
        for slot in ones(subset) {
            self.members[self.len.min(4)] = self.members[slot.min(4)];
            self.len += 1;
        }
        self.sphere = Sphere::new(frame.center + answer.center, frame.radius + answer.radius);
        let rounding = (self.sphere.center - frame.center - answer.center).sum_abs();
        // A score and the radius are each off by about 2 eps, and a fixed frame adds as much.
        let noise = if self.fixed_frame.is_some() { 6 } else { 4 };
        self.limit = I::score_at(padded(self.sphere.radius, noise) + rounding);
    }

    #[inline]
    fn ball(&self, slot: usize) -> Sphere<T> {
        (self.item)(self.members[slot.min(4)]).ball()
    }

    /// The slot of a subset's largest member, and the newest on a tie.
    #[inline(always)]
    fn anchor(&self, subset: u32) -> usize {
        let newest = (subset | 1).ilog2() as usize;
        let larger =
            |best, slot| if self.ball(slot).radius > self.ball(best).radius { slot } else { best };
        if I::IS_POINT { newest } else { ones(subset).fold(newest, larger) }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn frame(&self, anchor: usize) -> Sphere<T> {
        self.fixed_frame.unwrap_or(self.ball(anchor))
    }

    /// How far the worst of `others` sticks out of a subset's answer, and its bit, or zeros.
    #[cfg_attr(target_os = "none", inline(never))]
    fn worst_outsider(&self, others: u32, subset: u32, answer: &Sphere<T>) -> (T, u32) {
        let (frame, mut worst) = (self.frame(self.anchor(subset)), (T::zero(), 0));
        for slot in ones(others) {
            let seen = Seen::new(self.ball(slot), &frame);
            let mut excess = seen.excess(answer);
            if self.fixed_frame.is_some() && excess.abs() < frame.radius * eps(4) {
                excess = seen.power(answer) / frame.radius;
            }
            if excess > worst.0 {
                worst = (excess, 1 << slot);
            }
        }
        worst
    }

    /// The answer for a subset, or else the bit of the member with the most negative weight.
    #[inline(always)]
    fn candidate(&self, subset: u32) -> Result<Sphere<T>, u32> {
        let anchor = self.anchor(subset);
        let (frame, mut slots, mut count) = (self.frame(anchor), [anchor; 3], 0_usize);
        for slot in ones(subset & !(1 << anchor)) {
            slots[count.min(2)] = slot;
            count += 1;
        }
        let seen = |slot| Seen::new(self.ball(slot), &frame);
        let (answer, weights) = if count == 0 {
            return Ok(Sphere::new(seen(anchor).offset, -seen(anchor).room));
        } else if I::IS_POINT && self.fixed_frame.is_none() {
            tangent::of_points(count, |k| seen(slots[k.min(2)]).offset)
        } else {
            tangent::general(&frame, &seen(anchor), count, |k| seen(slots[k.min(2)]))
        };
        let mut least = (T::one() - weights[0] - weights[1] - weights[2], anchor);
        for k in 0..3 {
            if below(weights[k], least.0) {
                least = (weights[k], slots[k]);
            }
        }
        if at_most(T::zero(), least.0) { Ok(answer) } else { Err(1 << least.1) }
    }
}
