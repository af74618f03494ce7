//! Hashes results bit for bit. All NaNs hash alike, since their payloads vary by target.

use spherule::{Aabb, Contact, Containment, Doubt, Error, Fit, Hit, Sphere, Vec3};

/// FNV-1a, in 32 bits.
pub struct Hasher(u32);

impl Default for Hasher {
    fn default() -> Self {
        Self(0x811c_9dc5)
    }
}

impl Hasher {
    fn write(&mut self, word: u64) {
        for byte in word.to_le_bytes() {
            self.0 = (self.0 ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }

    pub fn finish(&self) -> u32 {
        self.0
    }
}

/// A result that can be hashed.
pub trait Digest {
    fn digest(&self, hasher: &mut Hasher);
}

macro_rules! as_word {
    ($($Type:ty: |$value:ident| $word:expr;)+) => {$(
        impl Digest for $Type {
            fn digest(&self, hasher: &mut Hasher) {
                let $value = *self;
                hasher.write($word as u64);
            }
        }
    )+};
}

as_word! {
    (): |_unit| 0;
    bool: |value| value;
    usize: |value| value;
    u64: |value| value;
    Doubt: |value| value;
    Containment: |value| value;
    f32: |x| if x.is_nan() { u32::MAX } else { x.to_bits() };
    f64: |x| if x.is_nan() { u64::MAX } else { x.to_bits() };
    Error: |error| match error {
        Error::Empty => 0,
        Error::Degenerate => 1,
        Error::OutOfRange => 2,
        Error::Doubtful(doubt) => 1000 + doubt as usize,
        Error::NonFinite { index, .. } => 4 + 2 * index,
        Error::NegativeRadius { index, .. } => 5 + 2 * index,
        _ => 3,
    };
}

macro_rules! by_fields {
    ($([$($T:ident),+] $Type:ty: $($field:tt),+;)+) => {$(
        impl<$($T: Digest),+> Digest for $Type {
            fn digest(&self, hasher: &mut Hasher) {
                $(self.$field.digest(hasher);)+
            }
        }
    )+};
}

by_fields! {
    [A, B] (A, B): 0, 1;
    [A, B, C] (A, B, C): 0, 1, 2;
    [T] Vec3<T>: x, y, z;
    [T] Sphere<T>: center, radius;
    [T] Aabb<T>: min, max;
    [T] Contact<T>: distance, point, normal, part;
    [T] Fit<T>: sphere, rms, coverage, count, center_error, radius_error;
    [T] Hit<T>: t, point, normal, part;
}

impl<T: Digest, const N: usize> Digest for [T; N] {
    fn digest(&self, hasher: &mut Hasher) {
        self.iter().for_each(|value| value.digest(hasher));
    }
}

impl<T: Digest> Digest for Option<T> {
    fn digest(&self, hasher: &mut Hasher) {
        self.is_some().digest(hasher);
        self.iter().for_each(|value| value.digest(hasher));
    }
}

impl<T: Digest> Digest for Result<T, Error> {
    fn digest(&self, hasher: &mut Hasher) {
        match self {
            Ok(value) => value.digest(hasher),
            Err(error) => error.digest(hasher),
        }
    }
}
