//! `bytemuck`: shapes as bytes. A `Sphere<f32>` is a 16-byte GPU `vec4`, with the radius last.

#![allow(unsafe_code, reason = "these traits can only be implemented unsafely")]

use bytemuck::{NoUninit, Pod, Zeroable};

use crate::{Aabb, Capsule, Obb, Plane, Ray, Sphere, Triangle, Vec3};

macro_rules! plain {
    ($($Shape:ident),+) => {$(
        // SAFETY: the shape holds nothing but `T`s, and any values make one.
        unsafe impl<T: Zeroable> Zeroable for $Shape<T> {}
        // SAFETY: as above, and `repr(C)` puts no padding between values of one type.
        unsafe impl<T: Pod> Pod for $Shape<T> {}
    )+};
}

plain!(Vec3, Sphere, Aabb, Ray, Capsule, Triangle, Obb);

// SAFETY: a plane is four `T`s under `repr(C)`. It is not `Pod`, as its normal must stay a unit.
unsafe impl<T: Pod> NoUninit for Plane<T> {}
