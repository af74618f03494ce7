//! Prints each operation's instructions and bytes of stack on an emulated Cortex-M4F.
//!
//! Instructions are the most over the ordinary inputs, and stack the most over all. Both are
//! net of an empty operation.

#![no_std]
#![no_main]

use core::arch::asm;
use core::hint::black_box;

use no_std_check::meter::{self, measure};
use no_std_check::{Digest, Input, ORDINARY, ROUNDS, Scalar, Visitor, World, board, visit_all};

struct Costs(&'static str);

impl<T: Scalar> Visitor<T> for Costs {
    #[inline(never)]
    fn visit<R: Digest>(&mut self, name: &str, operation: impl Fn(&Input<T>) -> R) {
        let (mut instructions, mut stack) = (0, 0);
        for round in 0..ROUNDS {
            let world = &mut World::new(round);
            let input = Input::new(round, world);
            let empty = measure(black_box(&|_| _ = black_box(&())), &input);
            let full = measure(black_box(&|input| _ = black_box(&operation(input))), &input);
            if round < ORDINARY {
                instructions = instructions.max(full[0] - empty[0]);
            }
            stack = stack.max(full[1] - empty[1]);
        }
        board::print_row(&[self.0, name], &[instructions, stack]);
    }
}

#[board::entry]
fn main() -> ! {
    meter::start();
    // SAFETY: `nop` does nothing.
    let nops = |_: &Input<f32>| unsafe { asm!(".rept 100", "nop", ".endr") };
    Costs("check").visit("100_nops", nops);
    visit_all::<f32>(&mut Costs("f32"));
    visit_all::<f64>(&mut Costs("f64"));
    board::exit(0)
}
