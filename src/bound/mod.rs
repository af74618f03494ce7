//! Spheres that contain things, in exact arithmetic.
//!
//! They all follow one rule: choose a centre by any means, then measure from the centre as it was
//! rounded, and raise the radius by the error bound of that measurement.

mod convert;
mod farthest;
mod grow;
mod input;
mod item;
mod minimum;
mod ritter;
mod transform;

pub use minimum::Support;
use num_traits::Float;

use crate::math::rounding::{add_up, distance_up};
use crate::{Sphere, Vec3};

impl<T: Float> Sphere<T> {
    /// An upper bound on the distance from `point` to this sphere's far side.
    ///
    /// A sphere at `point` with that radius also passes the plain `contains_sphere`: the difference
    /// of the radii cannot round below the bound on the distance.
    #[inline]
    fn reach_from(&self, point: Vec3<T>) -> T {
        add_up(distance_up(point, self.center), self.radius)
    }
}
