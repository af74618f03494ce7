//! `approx` 0.7, and 0.5 with its feature: two shapes are close when each pair of their numbers is.

/// Implements the three traits of the crate `$approx` for a type. `$defaults` names the default
/// tolerances of that version's `RelativeEq`, and the macro `$compare` applies a test to two
/// values.
macro_rules! traits {
    ($approx:ident [$($defaults:ident)*] $Type:ident $compare:ident $parts:tt) => {
        impl<T: $approx::AbsDiffEq<Epsilon: Clone>> $approx::AbsDiffEq for crate::$Type<T> {
            type Epsilon = T::Epsilon;

            fn default_epsilon() -> T::Epsilon {
                T::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: T::Epsilon) -> bool {
                $compare!(self, other, $parts, |a, b| a.abs_diff_eq(b, epsilon.clone()))
            }
        }

        impl<T: $approx::RelativeEq<Epsilon: Clone>> $approx::RelativeEq for crate::$Type<T> {
            $(fn $defaults() -> T::Epsilon {
                T::$defaults()
            })*

            fn relative_eq(&self, other: &Self, epsilon: T::Epsilon, relative: T::Epsilon) -> bool {
                $compare!(self, other, $parts, |a, b| {
                    a.relative_eq(b, epsilon.clone(), relative.clone())
                })
            }
        }

        impl<T: $approx::UlpsEq<Epsilon: Clone>> $approx::UlpsEq for crate::$Type<T> {
            fn default_max_ulps() -> u32 {
                T::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: T::Epsilon, max_ulps: u32) -> bool {
                $compare!(self, other, $parts, |a, b| a.ulps_eq(b, epsilon.clone(), max_ulps))
            }
        }
    };
}

/// Two structs are close if every part is.
macro_rules! every_part {
    ($x:expr, $y:expr, [$($part:ident $([$k:tt])?),+], |$a:ident, $b:ident| $test:expr) => {
        $(({
            let ($a, $b) = (&$x.$part $([$k])?, &$y.$part $([$k])?);
            $test
        }))&&+
    };
}

/// Two enums are close if they are the same variant, and what they hold is close.
macro_rules! same_variant {
    ($x:expr, $y:expr, [$($Variant:ident),+], |$a:ident, $b:ident| $test:expr) => {
        match $x {
            $(Self::$Variant($a) => matches!($y, Self::$Variant($b) if $test),)+
        }
    };
}

macro_rules! by_parts {
    ($approx:ident $defaults:tt $kind:ident $Shape:ident $name:tt $text:tt $fields:tt $parts:tt) => {
        by_parts!($approx $defaults $Shape $parts);
    };
    ($approx:ident $defaults:tt $Type:ident $parts:tt) => {
        traits!($approx $defaults $Type every_part $parts);
    };
}

macro_rules! for_version {
    ($approx:ident $defaults:tt) => {
        const _: () = {
            #[allow(unused_imports, reason = "the bounds import most of the methods")]
            use $approx::{AbsDiffEq as _, RelativeEq as _, UlpsEq as _};

    for_each_shape!(by_parts $approx $defaults);
    by_parts!($approx $defaults Vec3 [x, y, z]);
    by_parts!($approx $defaults Contact [distance, point, normal]);
    by_parts!($approx $defaults Hit [t, point, normal]);
    by_parts!($approx $defaults Frustum
                [planes[0], planes[1], planes[2], planes[3], planes[4], planes[5]]);
    traits!($approx $defaults AnyShape same_variant
                [Sphere, Aabb, Obb, Capsule, Triangle, Plane, HalfSpace]);
        };
    };
}

for_version!(approx [default_relative_epsilon default_max_relative]);
#[cfg(feature = "approx-05")]
for_version!(approx_05[default_max_relative]);
