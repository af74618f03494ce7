//! `glam`: `Vec3` to and from its three vectors, for each supported version.

use crate::Vec3;

macro_rules! both_ways {
    ($($Glam:ty: $T:ty),+) => {$(
        impl From<$Glam> for Vec3<$T> {
            #[inline]
            fn from(v: $Glam) -> Self {
                v.to_array().into()
            }
        }

        impl From<Vec3<$T>> for $Glam {
            #[inline]
            fn from(v: Vec3<$T>) -> Self {
                v.to_array().into()
            }
        }
    )+};
}

#[cfg(feature = "glam-033")]
both_ways!(glam_033::Vec3: f32, glam_033::Vec3A: f32, glam_033::DVec3: f64);
#[cfg(feature = "glam-034")]
both_ways!(glam_034::Vec3: f32, glam_034::Vec3A: f32, glam_034::DVec3: f64);
