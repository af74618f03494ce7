//! One list of spherule's functions, in `operations.rs`, and the means to run it anywhere.

#![no_std]

#[cfg(not(target_os = "none"))]
extern crate std;

pub mod board;
mod digest;
mod input;
#[cfg(all(target_os = "none", target_arch = "arm"))]
pub mod meter;
mod operations;
pub mod source;
mod world;

use core::hint::black_box;
use core::slice::IterMut;

pub use digest::{Digest, Hasher};
pub use input::{Input, ORDINARY, ROUNDS, Scalar};
pub use operations::{NAMES, Visitor, keeps_guarantees, visit_all};
pub use world::World;

/// Prints a hash of each operation's results over every round of input, in both scalars.
#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
pub extern "C" fn print_hashes() {
    print_hashes_in::<f32>("f32");
    print_hashes_in::<f64>("f64");
}

#[inline(never)]
fn print_hashes_in<T: Scalar>(scalar: &str) {
    /// Adds each operation's result on one input to that operation's hasher.
    struct Round<'a, T>(&'a Input<'a, T>, IterMut<'a, Hasher>);

    impl<T: Scalar> Visitor<T> for Round<'_, T> {
        #[inline(never)]
        fn visit<R: Digest>(&mut self, _: &str, operation: impl Fn(&Input<T>) -> R) {
            if let Some(hasher) = self.1.next() {
                operation(black_box(self.0)).digest(hasher);
            }
        }
    }

    // Without a floating-point unit an input takes longer to make than most operations, so each is
    // made once, for all of them.
    let mut hashers = NAMES.map(|_| Hasher::default());
    for round in 0..ROUNDS {
        visit_all::<T>(&mut Round(&Input::new(round, &mut World::new(round)), hashers.iter_mut()));
    }
    for (name, hasher) in NAMES.iter().zip(&hashers) {
        board::print_row(&[scalar, name], &[hasher.finish()]);
    }
}
