//! The volume that a sphere shares with another, or with a box.

use num_traits::Float;

use super::clipped_ball::{Chord, Face, Sums};
use crate::math::scalar::{eps, half, int, larger, min, non_negative, pi, smaller};
use crate::{Aabb, Sphere, Vec3};

/// Overlap.
impl<T: Float> Sphere<T> {
    /// The volume inside both spheres: 0 if they are apart, and the smaller's if they are nested.
    ///
    /// It is accurate to the last digits, given the rounded distance between the centres, however
    /// thin the lens or unequal the radii. A NaN gives NaN.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let shared = Sphere::<f64>::UNIT.overlap_volume(&Sphere::new(Vec3::X, 1.0));
    /// assert!((shared / Sphere::<f64>::UNIT.volume() - 5.0 / 16.0).abs() < 1e-15);
    /// ```
    #[doc(alias = "lens", alias = "intersection_volume")]
    #[must_use]
    pub fn overlap_volume(&self, other: &Self) -> T {
        let (small, large) = if self.radius < other.radius { (self, other) } else { (other, self) };
        let (r, big, d) = (small.radius, large.radius, self.center.distance(other.center));
        // Each sum is grouped so that, whenever it can cancel, its first difference is exact.
        let depth = (big - d) + r;
        let sticking_out = if r + r >= big { d - (big - r) } else { r - (big - d) };
        if sticking_out <= T::zero() {
            return small.volume();
        }
        // The lens is two caps, whose heights come from products and not from differences.
        let cap = |radius: T, span: T| {
            let height = non_negative(depth) * (span / (d + d));
            height * height * (radius - height / int(3))
        };
        min(pi::<T>() * (cap(big, sticking_out) + cap(r, (big - r) + d)), small.volume())
    }

    /// The volume inside both the sphere and a box, as for the porosity of a voxel.
    ///
    /// Its error is the rounding of the sphere's volume. For a voxel of any size, it is also within
    /// 0.3% of the voxel's in `f32`, or a few millionths in `f64`, apart from the rounding of its
    /// position. The box may be infinite on any side. A NaN gives NaN.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Sphere, Vec3};
    ///
    /// let octant = Aabb::new(Vec3::ZERO, Vec3::splat(f64::INFINITY));
    /// assert!((Sphere::UNIT.overlap_volume_aabb(&octant) / Sphere::<f64>::UNIT.volume() - 0.125).abs() < 1e-15);
    /// ```
    #[doc(alias = "voxel", alias = "porosity")]
    #[must_use]
    pub fn overlap_volume_aabb(&self, aabb: &Aabb<T>) -> T {
        let (low, high, radius) = (aabb.min - self.center, aabb.max - self.center, self.radius);
        let sides = aabb.max - aabb.min;
        if (low.sum_abs() + high.sum_abs() + radius).is_nan() {
            return T::nan();
        } else if radius <= T::zero() || !sides.to_array().iter().all(|&side| side > T::zero()) {
            return T::zero();
        }
        // The box is measured in radii, and cut back to near the ball.
        let limit = Vec3::splat(int::<T>(2));
        let [low, high] = [low, high].map(|corner| (corner / radius).max(-limit).min(limit));
        let (ball, unit_box) = (Self::new(Vec3::zero(), T::one()), Aabb::new(low, high));
        let of_box = sides.x * sides.y * sides.z;
        if !ball.intersects_aabb(&unit_box) {
            T::zero()
        } else if ball.contains_aabb(&unit_box) {
            // In a huge ball, two sides may underflow while the third overflows. This drops that
            // NaN.
            larger(T::zero(), of_box)
        } else if unit_box.contains_sphere(&ball) {
            self.volume()
        } else if let Some(share) = share_of_small_box(&unit_box, sides / radius) {
            share * of_box
        } else {
            // A thin, endless box may have a NaN for its volume, which this drops.
            smaller(unit_volume_in([low, high]) * radius * radius * radius, of_box)
        }
    }
}

/// The share of a box that is in the unit ball, if the box is so small that the surface is better
/// taken as flat.
///
/// For sides `s`, the closed form loses about `2 eps s` of the ball to cancellation. A plane
/// misplaces the surface by under `s² / 32`, once it is moved to the surface's mean depth across
/// the box.
#[inline(never)]
fn share_of_small_box<T: Float>(aabb: &Aabb<T>, sides: Vec3<T>) -> Option<T> {
    let (distance, longest) = (aabb.center().length(), sides.max_abs());
    let depths = (aabb.center() / distance).abs() * sides;
    let thickness = depths.sum_abs();
    let is_flat = longest * (sides.x * sides.y * sides.z) < thickness * eps(64)
        && longest * int(16) < T::one();
    let sag = (sides.length_squared() - depths.length_squared()) / int(24);
    is_flat.then(|| {
        share_below(depths / thickness, half::<T>() + (T::one() - distance - sag) / thickness)
    })
}

/// The share of the unit cube in which `normal · p <= height`, for a normal whose parts are
/// positive and add up to 1. This is the formula of Scardovelli and Zaleski (2000), arranged so
/// that no terms cancel.
fn share_below<T: Float>(Vec3 { x, y, z }: Vec3<T>, height: T) -> T {
    let (least, middle, most) = (
        smaller(smaller(x, y), z),
        larger(smaller(x, y), smaller(larger(x, y), z)),
        larger(larger(x, y), z),
    );
    let near = smaller(height, T::one() - height);
    let corner =
        |depth: T| if depth > T::zero() { depth * depth * (depth / least) } else { T::zero() };
    let share = if near <= T::zero() {
        T::zero()
    } else if near >= least + middle {
        (near - (least + middle) * half()) / most
    } else {
        let wedge = if near < least {
            corner(near)
        } else {
            near * (near - least) * int(3) + least * least
        };
        (wedge - corner(near - middle) - corner(near - most)) / (middle * most * int(6))
    };
    if height <= half() { share } else { T::one() - share }
}

/// The volume of the unit ball in the box with these least and greatest corners.
#[inline(never)]
fn unit_volume_in<T: Float>(corners: [Vec3<T>; 2]) -> T {
    let at = |side: usize, axis: usize| corners[side % 2].to_array()[axis % 3];
    // Face `2 k` is the low one across axis `k`, and the next is the high one.
    let mut faces: [_; 6] = core::array::from_fn(|face| {
        let sign = if face % 2 == 0 { -T::one() } else { T::one() };
        Face::new(Vec3::axis(face / 2) * sign, at(face, face / 2) * sign)
    });
    // Four edges run along each axis, and lie on one side or the other of each of the next two.
    let mut sums = Sums::new();
    for edge in 0..12_usize {
        let [along, second, third] = [0, 1, 2].map(|k| (edge / 4 + k) % 3);
        let sides = [edge % 2, edge / 2 % 2];
        let across =
            Vec3::axis(second) * at(sides[0], second) + Vec3::axis(third) * at(sides[1], third);
        let [one, other] = [2 * second + sides[0], 2 * third + sides[1]].map(|face| face as u32);
        let ends = [0, 1].map(|side| across + Vec3::axis(along) * at(side, along));
        let between = if sides[0] == sides[1] { [one, other] } else { [other, one] };
        sums.add(&Chord::new(ends), between, &mut faces);
    }
    sums.area_and_volume(&faces).1
}
