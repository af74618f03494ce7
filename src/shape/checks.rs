//! The checks on input that keep a bad pose or move from reading as clear.

use num_traits::Float;

use crate::math::limits::max_length;
use crate::math::scalar::at_most;
use crate::{Error, Sphere, Vec3};

/// Checks that there are spheres, and that they are valid, and near enough to the origin for no
/// distance to overflow on their account.
pub(crate) fn check_body<T: Float>(spheres: &[Sphere<T>]) -> Result<(), Error> {
    let limit = max_length();
    let is_usable = |sphere: &Sphere<T>| {
        at_most(T::zero(), sphere.radius) && at_most(sphere.center.sum_abs() + sphere.radius, limit)
    };
    if spheres.is_empty() {
        Err(Error::Empty)
    } else if spheres.iter().all(is_usable) {
        Ok(())
    } else {
        Sphere::check_all(spheres.iter().copied()).and(Err(Error::OutOfRange))
    }
}

/// Checks that a sphere and its motion are valid, and small enough for no sweep to overflow on
/// their account.
#[inline]
pub(crate) fn check_path<T: Float>(sphere: &Sphere<T>, motion: Vec3<T>) -> Result<(), Error> {
    check_body(core::slice::from_ref(sphere))?;
    if at_most(motion.sum_abs(), max_length()) {
        Ok(())
    } else {
        Err(if motion.is_finite() { Error::OutOfRange } else { Error::InvalidMotion })
    }
}

/// Checks that a margin is finite, and not negative.
#[inline]
pub(crate) fn check_margin<T: Float>(margin: T) -> Result<(), Error> {
    if margin.is_finite() && margin >= T::zero() { Ok(()) } else { Err(Error::InvalidMargin) }
}
