//! `approx` 0.7, and 0.5 with its feature: two shapes are close when each pair of their numbers is.

use crate::{Aabb, Capsule, Frustum, Obb, Plane, Ray, Sphere, Triangle, Vec3};

/// Implements the three traits of the crate `$approx` for a shape, field by field.
macro_rules! by_fields {
    ($approx:ident, [$($defaults:ident)*], $Shape:ident: $($field:ident $([$index:literal])?),+) => {
        impl<T: $approx::AbsDiffEq<Epsilon: Clone>> $approx::AbsDiffEq for $Shape<T> {
            type Epsilon = T::Epsilon;

            fn default_epsilon() -> T::Epsilon {
                T::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: T::Epsilon) -> bool {
                $(self.$field$([$index])?.abs_diff_eq(&other.$field$([$index])?, epsilon.clone()))&&+
            }
        }

        impl<T: $approx::RelativeEq<Epsilon: Clone>> $approx::RelativeEq for $Shape<T> {
            $(fn $defaults() -> T::Epsilon {
                T::$defaults()
            })*

            fn relative_eq(&self, other: &Self, epsilon: T::Epsilon, max_relative: T::Epsilon) -> bool {
                $(self.$field$([$index])?
                    .relative_eq(&other.$field$([$index])?, epsilon.clone(), max_relative.clone()))&&+
            }
        }

        impl<T: $approx::UlpsEq<Epsilon: Clone>> $approx::UlpsEq for $Shape<T> {
            fn default_max_ulps() -> u32 {
                T::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: T::Epsilon, max_ulps: u32) -> bool {
                $(self.$field$([$index])?.ulps_eq(&other.$field$([$index])?, epsilon.clone(), max_ulps))&&+
            }
        }
    };
}

/// Implements the traits for every shape. `$defaults` names `RelativeEq`'s default tolerances.
macro_rules! every_shape {
    ($approx:ident, $defaults:tt) => {
        const _: () = {
            #[allow(unused_imports, reason = "the bounds import most of the methods")]
            use $approx::{AbsDiffEq as _, RelativeEq as _, UlpsEq as _};
    by_fields!($approx, $defaults, Vec3: x, y, z);
    by_fields!($approx, $defaults, Sphere: center, radius);
    by_fields!($approx, $defaults, Aabb: min, max);
    by_fields!($approx, $defaults, Ray: origin, direction);
    by_fields!($approx, $defaults, Capsule: a, b, radius);
    by_fields!($approx, $defaults, Triangle: a, b, c);
    by_fields!($approx, $defaults, Plane: normal, offset);
    by_fields!($approx, $defaults, Obb: center, axes[0], axes[1], axes[2], half_extents);
    by_fields!($approx, $defaults, Frustum:
                planes[0], planes[1], planes[2], planes[3], planes[4], planes[5]);
        };
    };
}

every_shape!(approx, [default_relative_epsilon default_max_relative]);
#[cfg(feature = "approx-05")]
every_shape!(approx_05, [default_max_relative]);
