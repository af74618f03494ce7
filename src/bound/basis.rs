//! The one to four items that hold a minimum sphere, and the pivot that takes in an outsider.

use num_traits::Float;

use super::simplex::Simplex;
use crate::rounding::{padded, root_up};
use crate::scalar::{half, sqrt};
use crate::simd::ones;
use crate::{Sphere, Vec3};

/// Something to enclose.
pub(super) trait Item<T>: Copy {
    /// The item as a sphere.
    fn ball(self) -> Sphere<T>;

    /// A cheap measure that rises with the distance from `center` to the item's far side.
    /// It is NaN or infinite for an invalid item, and never negative.
    fn score(self, center: Vec3<T>) -> T;

    /// The score of an item whose far side is at this distance.
    fn score_at(distance: T) -> T;

    /// The radius that surely contains an item with this score.
    fn radius_for(score: T) -> T;

    /// The smallest sphere that this item and `others` all touch from inside, with its centre
    /// relative to this item's, and the weight of each of `others` in that centre.
    fn tangent<const N: usize>(self, others: [Self; N]) -> (Sphere<T>, [T; N]);
}

impl<T: Float> Item<T> for Vec3<T> {
    #[inline(always)]
    fn ball(self) -> Sphere<T> {
        Sphere::point(self)
    }

    #[inline(always)]
    fn score(self, center: Self) -> T {
        center.distance_squared(self)
    }

    #[inline(always)]
    fn score_at(distance: T) -> T {
        distance * distance
    }

    #[inline(always)]
    fn radius_for(score: T) -> T {
        root_up(score)
    }

    #[inline(always)]
    fn tangent<const N: usize>(self, others: [Self; N]) -> (Sphere<T>, [T; N]) {
        let edges = others.map(|other| other - self);
        let (center, weights) =
            Simplex::new(edges).solve(edges.map(|e| e.length_squared() * half()));
        (Sphere::new(center, sqrt(center.length_squared())), weights)
    }
}

/// Items on the surface of a sphere whose centre lies among them.
///
/// No smaller sphere contains them, so `radius` is a lower bound on the minimum. Once no item
/// scores above `limit`, the sphere is thereby proved to be tight.
pub(super) struct Basis<T, I> {
    /// Each member's index in the input, and the member. The first `len` are in use.
    pub members: [(usize, I); 4],
    pub len: usize,
    pub center: Vec3<T>,
    pub radius: T,
    /// Only a score above this shows that an item is outside, and not merely rounded so.
    pub limit: T,
}

impl<T: Float, I: Item<T>> Basis<T, I> {
    pub(super) fn new(index: usize, item: I) -> Self {
        let Sphere { center, radius } = item.ball();
        Self {
            members: [(index, item); 4],
            len: 1,
            center,
            radius,
            limit: I::score_at(padded(radius, 4)),
        }
    }

    /// Becomes the basis of its members and an item that is outside.
    ///
    /// The newcomer is always part of it, and a subset of the members is the rest. The right
    /// subset has no negative weight and leaves no member outside. Both tests are linear in the
    /// centre's error, where comparing radii would only be quadratic, and so blind near a tie.
    pub(super) fn pivot(&mut self, index: usize, newcomer: I) {
        let origin = newcomer.ball().center;
        // A subset is a bit for each member, and `untried` has a bit for each subset but the full four.
        let mut untried = ((1_u32 << (1 << self.len)) - 1) & 0x7fff;
        let mut subset = ((1_u32 << self.len) - 1) & 7;
        let mut best = (T::infinity(), 0, Sphere::new(Vec3::zero(), newcomer.ball().radius));
        loop {
            untried &= !(1 << subset);
            let hint = match self.candidate(newcomer, subset) {
                Err(unwanted) => subset & !unwanted,
                Ok(sphere) => {
                    let (mut excess, mut outsider) = (T::zero(), 0);
                    for slot in ones(((1 << self.len) - 1) & !subset) {
                        let ball = self.members[slot % 4].1.ball();
                        let over = (ball.center - origin).distance(sphere.center) + ball.radius
                            - sphere.radius;
                        if over > excess {
                            (excess, outsider) = (over, 1 << slot);
                        }
                    }
                    if excess < best.0 {
                        best = (excess, subset, sphere);
                    }
                    if outsider == 0 {
                        break;
                    }
                    subset | outsider
                }
            };
            if untried == 0 {
                break;
            }
            subset = if untried >> hint & 1 == 1 { hint } else { untried.ilog2() };
        }

        let (_, subset, sphere) = best;
        self.len = 0;
        for slot in ones(subset) {
            self.members[self.len % 4] = self.members[slot % 4];
            self.len += 1;
        }
        self.members[self.len % 4] = (index, newcomer);
        self.len += 1;
        self.center = origin + sphere.center;
        self.radius = sphere.radius;
        let rounding = (self.center - origin - sphere.center).sum_abs();
        self.limit = I::score_at(padded(sphere.radius, 4) + rounding);
    }

    /// The sphere on the newcomer and a subset, or the bit of a member with a negative weight.
    #[inline(always)]
    fn candidate(&self, newcomer: I, subset: u32) -> Result<Sphere<T>, u32> {
        match subset.count_ones() {
            0 => Ok(Sphere::new(Vec3::zero(), newcomer.ball().radius)),
            1 => self.candidate_of::<1>(newcomer, subset),
            2 => self.candidate_of::<2>(newcomer, subset),
            _ => self.candidate_of::<3>(newcomer, subset),
        }
    }

    #[inline(always)]
    fn candidate_of<const N: usize>(&self, newcomer: I, subset: u32) -> Result<Sphere<T>, u32> {
        let mut rest = ones(subset);
        let slots: [usize; N] = core::array::from_fn(|_| rest.next().unwrap_or(0));
        let (sphere, weights) = newcomer.tangent(slots.map(|slot| self.members[slot % 4].1));
        let (mut sum, mut least, mut unwanted) = (T::zero(), T::zero(), 0);
        for (weight, slot) in weights.into_iter().zip(slots) {
            sum = sum + weight;
            if weight < least {
                (least, unwanted) = (weight, 1 << slot);
            }
        }
        if unwanted == 0 && sum <= T::one() { Ok(sphere) } else { Err(unwanted) }
    }
}
