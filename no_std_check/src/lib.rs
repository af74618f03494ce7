//! One list of spherule's functions, in `operations.rs`, and the means to run it anywhere.

#![no_std]

#[cfg(not(target_os = "none"))]
extern crate std;

pub mod board;
mod digest;
mod input;
mod operations;

use core::hint::black_box;

pub use digest::{Digest, Hasher};
pub use input::{Input, ORDINARY, ROUNDS, Scalar};
pub use operations::{Visitor, visit_all};

/// Prints a hash of each operation's results over every round of input, in both scalars.
#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
pub extern "C" fn print_hashes() {
    struct Hashes(&'static str);

    impl<T: Scalar> Visitor<T> for Hashes {
        #[inline(never)]
        fn visit<R: Digest>(&mut self, name: &str, operation: impl Fn(&Input<T>) -> R) {
            let mut hasher = Hasher::default();
            for round in 0..ROUNDS {
                operation(black_box(&Input::new(round))).digest(&mut hasher);
            }
            board::print_row(&[self.0, name], &[hasher.finish()]);
        }
    }

    visit_all::<f32>(&mut Hashes("f32"));
    visit_all::<f64>(&mut Hashes("f64"));
}
