//! The smallest sphere that two to four spheres, or points, all touch from inside.
//!
//! All is measured from a reference sphere, which `basis` chooses. Member `i` has its centre at
//! `oᵢ` from the reference's centre, and a radius `gᵢ` less than the reference's. The unknowns are
//! the step `s` of the centre and the growth `h` of the radius. The member touches when
//! `|oᵢ - s| = gᵢ + h`, which is when its *power* is zero:
//!
//! ```text
//! powerᵢ = |oᵢ - s|² - (gᵢ + h)²
//! ```
//!
//! One member, numbered 0 here, is the *base*. Subtracting its power from each other member's
//! cancels the squares of the unknowns, and leaves linear equations:
//!
//! ```text
//! s · (oᵢ - o₀) + h (gᵢ - g₀) = ((|oᵢ|² - gᵢ²) - (|o₀|² - g₀²)) / 2
//! ```
//!
//! The smallest solution has its centre in the line, plane or space through the members' centres.
//! There, these equations make `s` a linear function of `h`, and `power₀ = 0` is a quadratic in
//! `h`. The base is the largest member. Its centre is the nearest to the answer's, so the
//! differences from it lose the fewest digits.

use num_traits::Float;

use crate::math::rounding::padded;
use crate::math::scalar::{eps, half, int, sqrt};
use crate::math::simplex::Simplex;
use crate::util::index::in_range;
use crate::{Sphere, Vec3};

/// A sphere, given as its difference from the reference sphere.
#[derive(Clone, Copy)]
pub(super) struct Adjustment<T> {
    /// `s`: its centre less the reference's.
    pub step: Vec3<T>,
    /// `h`: its radius less the reference's, which may be negative.
    pub growth: T,
}

impl<T: Float> Adjustment<T> {
    #[inline]
    pub(super) fn zero() -> Self {
        Self { step: Vec3::zero(), growth: T::zero() }
    }
}

/// The barycentric weight of each member but the base, whose weight is one less their sum.
pub(super) type Weights<T> = [T; 3];

/// A member, measured from the reference sphere.
#[derive(Clone, Copy)]
pub(super) struct Relative<T> {
    /// `o`: its centre less the reference's.
    pub offset: Vec3<T>,
    /// `g`: the reference's radius less its own.
    radius_gap: T,
}

impl<T: Float> Relative<T> {
    #[inline]
    pub(super) fn new(member: Sphere<T>, reference: &Sphere<T>) -> Self {
        let offset = member.center - reference.center;
        Self { offset, radius_gap: reference.radius - member.radius }
    }

    /// The adjustment that turns the reference into this member.
    #[inline]
    pub(super) fn as_adjustment(&self) -> Adjustment<T> {
        Adjustment { step: self.offset, growth: -self.radius_gap }
    }

    /// How far the member sticks out of the adjusted sphere.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn excess(&self, to: &Adjustment<T>) -> T {
        self.offset.distance(to.step) - (self.radius_gap + to.growth)
    }

    /// Half of the member's power in the adjusted sphere.
    ///
    /// It is expanded so that the large squares do not depend on the adjustment, and so round alike
    /// every time. For a small adjustment, the other terms have errors far below one epsilon of
    /// them.
    #[inline(always)]
    pub(super) fn half_power(&self, to: &Adjustment<T>) -> T {
        let own_squares = to.step.length_squared() - to.growth * to.growth;
        (self.unadjusted_power() + own_squares) * half()
            - to.step.dot(self.offset)
            - to.growth * self.radius_gap
    }

    /// The residual of this member's linear equation: half of its power less the base's.
    #[inline(never)]
    fn residual(&self, base: &Self, to: &Adjustment<T>) -> T {
        (self.unadjusted_power() - base.unadjusted_power()) * half()
            - to.step.dot(self.offset - base.offset)
            - to.growth * (self.radius_gap - base.radius_gap)
    }

    /// `|o|² - g²`.
    #[inline]
    fn unadjusted_power(&self) -> T {
        self.offset.length_squared() - self.radius_gap * self.radius_gap
    }
}

/// The circumsphere of a base point, which is the reference, and `count` points at `offset(k)`.
///
/// With `o₀` and every `g` zero, the linear equations are `s · oᵢ = |oᵢ|² / 2`, and `h = |s|`.
/// [`to_spheres`] would give the same sphere, at several times the cost.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn to_points<T: Float>(
    count: usize,
    offset: impl Fn(usize) -> Vec3<T>,
) -> (Adjustment<T>, Weights<T>) {
    let mut simplex = Simplex::new();
    for k in 0..in_range::<4>(count) {
        simplex.push(offset(k));
    }
    let amounts = simplex.solve(|k| offset(k).length_squared() * half());
    let step = simplex.vector(amounts);
    (Adjustment { step, growth: step.length() }, simplex.weights(amounts))
}

/// The sphere that the base and `count` other members touch. The weights are NaN if there is none.
#[inline(never)]
pub(super) fn to_spheres<T: Float>(
    reference: &Sphere<T>,
    base: &Relative<T>,
    count: usize,
    other: impl Fn(usize) -> Relative<T>,
) -> (Adjustment<T>, Weights<T>) {
    let mut simplex = Simplex::new();
    (0..count).for_each(|k| simplex.push(other(k).offset - base.offset));
    // How far the linear equations move the centre for each unit of growth.
    let slope = simplex.vector(simplex.solve(|k| base.radius_gap - other(k).radius_gap));

    // Nearly flat members make the first solution cancel, so refine it twice from its residuals.
    let mut to = Adjustment { step: base.offset, growth: T::zero() };
    for _ in 0..3 {
        to.step = base.offset + simplex.vector(simplex.project(to.step - base.offset));
        to.step += simplex.vector(simplex.solve(|k| other(k).residual(base, &to)));
        let growth = growth_to_touch(base, &to, slope);
        to = Adjustment { step: to.step + slope * growth, growth: to.growth + growth };
    }

    // If the members are flat to within rounding, the result is noise, whatever its weights say. So
    // check that each member does touch, to within the 6 eps that `basis` allows at most. The
    // allowance for underflow is halved along with the 12 eps, so that `basis`'s own covers it.
    let noise = padded((reference.radius + to.growth) * eps(12), 0) * half();
    let mut all_touch = base.excess(&to).abs() <= noise;
    for k in 0..count {
        all_touch &= other(k).excess(&to).abs() <= noise;
    }
    let weights = simplex.weights(simplex.project(to.step - base.offset));
    (to, if all_touch { weights } else { [T::nan(); 3] })
}

/// The further growth `y` at which the base touches, as the centre moves by `slope` for each unit.
///
/// With `x` from the base's centre to the adjusted centre, and `d` the difference of their radii,
/// `|x + y slope|² = (d + y)²`. That is `(|slope|² - 1) y² + 2 (x · slope - d) y + power₀ = 0`. Of
/// the two ways to write its root, this takes the one that does not cancel.
fn growth_to_touch<T: Float>(base: &Relative<T>, to: &Adjustment<T>, slope: Vec3<T>) -> T {
    let (x, d) = (to.step - base.offset, base.radius_gap + to.growth);
    let linear = x.dot(slope) - d;
    // The root of the discriminant, rewritten by Lagrange's identity.
    let root = sqrt((x - slope * d).length_squared() - x.cross(slope).length_squared());
    if linear < T::zero() {
        base.half_power(to) * int(2) / (root - linear)
    } else {
        (root + linear) / (T::one() - slope.length_squared())
    }
}

#[cfg(test)]
mod tests {
    use core::array::from_fn;

    use super::{Relative, to_spheres};
    use crate::{Sphere, Vec3};

    /// The members are tangent to the unit sphere along one circle, so they are flat except for
    /// rounding.
    #[test]
    fn flat_members_get_weights_only_if_they_touch() {
        let (mut rng, mut solved) = (fastrand::Rng::with_seed(1), 0);
        let [x, y] = [Vec3::new(0.6, 0.8, 0.0), Vec3::new(-0.48, 0.36, 0.8)];
        for _ in 0..2000 {
            let members: [Sphere<f32>; 4] = from_fn(|_| {
                let (spoke, radius) = (x * (rng.f32() - 0.5) + y * (rng.f32() - 0.5), rng.f32());
                Sphere::new(spoke.direction() * (1.0 - radius), radius)
            });
            let relative = |k: usize| Relative::new(members[k], &members[0]);
            let (to, weights) = to_spheres(&members[0], &relative(0), 3, |k| relative(k + 1));
            if !weights[0].is_nan() {
                let center = members[0].center.cast::<f64>() + to.step.cast();
                let radius = f64::from(members[0].radius) + f64::from(to.growth);
                for member in members {
                    let far_side = center.distance(member.center.cast()) + f64::from(member.radius);
                    assert!((far_side - radius).abs() < 2e-6 * radius);
                }
                solved += 1;
            }
        }
        assert!(solved > 0);
    }
}
