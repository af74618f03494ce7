//! Predicates that give the true answer for every finite input, from subnormals to `MAX`.
//!
//! Each tries floating point first, and falls back to integer arithmetic when the result is too
//! close to call. A NaN gives false. Nothing is allocated.
//!
//! # Examples
//!
//! ```
//! use spherule::{Sphere, Vec3, exact};
//!
//! // This point is outside by 5e-9, which `f32` arithmetic rounds away.
//! let point = Vec3::new(1.0_f32, 1e-4, 0.0);
//! assert!(Sphere::UNIT.contains_point(point));
//! assert!(!exact::contains_point(&Sphere::UNIT, point));
//! ```

use num_traits::Float;

use crate::math::scalar::eps;
use crate::{Aabb, Sphere, Vec3};

/// Whether `point` is inside `sphere` or on its surface.
///
/// # Examples
///
/// ```
/// use spherule::{Sphere, Vec3, exact};
///
/// let sphere = Sphere::new(Vec3::ZERO, 5.0_f32);
/// assert!(exact::contains_point(&sphere, Vec3::new(3.0, 4.0, 0.0)));
/// assert!(!exact::contains_point(&sphere, Vec3::new(3.0, 4.0, 1e-30)));
/// ```
#[inline]
#[must_use]
pub fn contains_point<T: Float>(sphere: &Sphere<T>, point: Vec3<T>) -> bool {
    intersects_sphere(sphere, &Sphere::point(point))
}

/// Whether all of `inner` is inside `outer`.
#[inline]
#[must_use]
pub fn contains_sphere<T: Float>(outer: &Sphere<T>, inner: &Sphere<T>) -> bool {
    outer.radius >= inner.radius
        && intersects_sphere(outer, &Sphere::new(inner.center, -inner.radius))
}

/// Whether the spheres touch or overlap.
#[inline]
#[must_use]
pub fn intersects_sphere<T: Float>(a: &Sphere<T>, b: &Sphere<T>) -> bool {
    let distance_squared = a.center.distance_squared(b.center);
    let reach_squared = (a.radius + b.radius) * (a.radius + b.radius);
    // The squares are off by 5u and 3u, and this test by 2u, which together are under 8 eps. Adding
    // the smallest normal number covers underflow. A square that overflows never tests as less.
    let surely_less = |x: T, y: T| x * (T::one() + eps(8)) + T::min_positive_value() < y;
    surely_less(distance_squared, reach_squared)
        || (!surely_less(reach_squared, distance_squared) && touch_in_integers(a, b))
}

/// Whether the sphere touches or overlaps the box.
#[inline]
#[must_use]
pub fn intersects_aabb<T: Float>(sphere: &Sphere<T>, aabb: &Aabb<T>) -> bool {
    contains_point(sphere, aabb.closest_point(sphere.center))
}

/// Whether `(a.radius + b.radius)² - |a.center - b.center|² >= 0`, with nothing rounded.
#[cold]
fn touch_in_integers<T: Float>(a: &Sphere<T>, b: &Sphere<T>) -> bool {
    if !(a.center.is_finite() && b.center.is_finite()) {
        return false;
    }
    if !(a.radius.is_finite() && b.radius.is_finite()) {
        return a.radius + b.radius > T::zero();
    }
    let mut sum = ProductSum([0; LIMBS]);
    let [p, q] = [a, b].map(|s| [s.radius, s.center.x, s.center.y, s.center.z]);
    for k in 0..4 {
        // (r + s)² for the radii, and -(p - q)² for each coordinate.
        let square = |x: T| if k == 0 { x } else { -x };
        sum.add(square(p[k]), p[k]);
        sum.add(square(q[k]), q[k]);
        sum.add(p[k], q[k]);
        sum.add(p[k], q[k]);
    }
    !sum.is_negative()
}

/// The lowest exponent of a product of two `f64`s, as `integer_decode` gives them.
const LOWEST_EXPONENT: i32 = -2 * 1075;

/// Products stay below 2^2048, and 16 of them and a sign take 5 more bits: 4,203 in all.
const LIMBS: usize = 66;

/// An exact sum of products, as a two's complement fixed-point number, low limb first.
struct ProductSum([u64; LIMBS]);

impl ProductSum {
    /// Adds `x * y`, with nothing rounded. Both must be finite.
    fn add<T: Float>(&mut self, x: T, y: T) {
        debug_assert!(x.is_finite() && y.is_finite());
        let (x_digits, x_exponent, x_sign) = x.integer_decode();
        let (y_digits, y_exponent, y_sign) = y.integer_decode();
        let position = i32::from(x_exponent) + i32::from(y_exponent) - LOWEST_EXPONENT;
        let position = usize::try_from(position).unwrap_or(0);
        let product = u128::from(x_digits) * u128::from(y_digits);
        let sign = i128::from(x_sign) * i128::from(y_sign);

        // The product straddles three limbs. Each takes its share, and passes on the carry.
        let shift = position % 64;
        let mut share = (product << shift) as u64;
        let mut rest = product >> (64 - shift);
        let mut carry = 0_i128;
        for limb in self.0.iter_mut().skip(position / 64) {
            carry += i128::from(*limb) + sign * i128::from(share);
            *limb = carry as u64;
            carry >>= 64;
            if rest == 0 && carry == 0 {
                break;
            }
            share = rest as u64;
            rest >>= 64;
        }
    }

    fn is_negative(&self) -> bool {
        self.0[LIMBS - 1] >> 63 == 1
    }
}
