//! `mint`: `Vec3` to and from its vectors and points.

use crate::Vec3;

macro_rules! both_ways {
    ($($Mint:ident),+) => {$(
        impl<T> From<mint::$Mint<T>> for Vec3<T> {
            #[inline]
            fn from(mint::$Mint { x, y, z }: mint::$Mint<T>) -> Self {
                Self { x, y, z }
            }
        }

        impl<T> From<Vec3<T>> for mint::$Mint<T> {
            #[inline]
            fn from(Vec3 { x, y, z }: Vec3<T>) -> Self {
                Self { x, y, z }
            }
        }
    )+};
}

both_ways!(Vector3, Point3);

impl<T> mint::IntoMint for Vec3<T> {
    type MintType = mint::Vector3<T>;
}
