//! Seeded numbers: ordinary, degenerate, extreme and invalid.

use core::array::from_fn;

use spherule::{Float, Sphere, Vec3};

use crate::ORDINARY;

pub fn whole<T: Float>(n: i32) -> T {
    T::from(n).unwrap_or(T::nan())
}

/// A xorshift generator, and the kind of trouble that it makes: none if 0.
pub struct Source {
    state: u32,
    kind: u32,
}

impl Source {
    pub fn new(round: u32) -> Self {
        Self {
            state: round.wrapping_mul(0x9e37_79b9) | 1,
            kind: round.saturating_sub(ORDINARY - 1),
        }
    }

    pub fn next_number(&mut self) -> i32 {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 17;
        self.state ^= self.state << 5;
        self.state as i32
    }

    pub fn number<T: Float>(&mut self) -> T {
        let bits = self.next_number();
        let x = whole::<T>(bits) / whole(i32::MAX);
        match self.kind % 9 {
            1 | 2 => whole(bits.rem_euclid(3) - 1),
            3 => x + whole(10_000),
            4 => x * T::min_positive_value() * whole(1 << (self.kind % 4 * 10)),
            5 => x * T::max_value() / whole(1 << (self.kind % 4 * 10)),
            6 if bits % 23 == 0 => {
                [T::nan(), T::infinity(), -T::zero(), -T::infinity()][(bits >> 8) as usize % 4]
            }
            _ => x,
        }
    }

    pub fn vector<T: Float>(&mut self) -> Vec3<T> {
        let v = Vec3::from(from_fn(|_| self.number()));
        match self.kind % 9 {
            7 => Vec3 { z: T::zero(), ..v }.try_normalize().unwrap_or(v),
            8 if self.kind < 18 => v.try_normalize().unwrap_or(v),
            // Huddles on a sphere, which leave the minimum sphere near ties.
            8 => {
                let [x, y] =
                    [[1, 0], [-1, 0], [0, 1]][self.next_number() as usize % 3].map(whole::<T>);
                let huddled = Vec3::new(x + y, x * whole::<T>(7) - y, y * whole::<T>(7) - x)
                    + v * T::epsilon().sqrt() * whole::<T>(40);
                huddled.try_normalize().unwrap_or(v)
            }
            _ => v,
        }
    }

    pub fn sphere<T: Float>(&mut self) -> Sphere<T> {
        let radius: T = self.number();
        Sphere::new(self.vector(), if self.kind % 9 == 2 { radius } else { radius.abs() })
    }
}
