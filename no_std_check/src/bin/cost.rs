//! Prints each operation's instructions and bytes of stack on an emulated Cortex-M4F.
//!
//! Instructions are the most over the ordinary inputs, and stack the most over all. Both are
//! net of an empty operation.

#![no_std]
#![no_main]

use core::arch::asm;
use core::hint::black_box;
use core::slice::IterMut;

use no_std_check::meter::{self, measure};
use no_std_check::{
    Digest, Input, NAMES, ORDINARY, ROUNDS, Scalar, Visitor, World, board, visit_all,
};

/// The instructions and the stack of one call.
fn cost<I, R>(operation: impl Fn(&I) -> R, input: &I) -> [u32; 2] {
    let empty = measure(black_box(&|_| _ = black_box(&())), input);
    let full = measure(black_box(&|input| _ = black_box(&operation(input))), input);
    [full[0] - empty[0], full[1] - empty[1]]
}

/// The most that an operation has cost so far.
struct Row {
    name: &'static str,
    instructions: u32,
    stack: u32,
}

/// Measures each operation on one input, into that operation's row.
struct Round<'a, T> {
    input: &'a Input<'a, T>,
    is_ordinary: bool,
    /// A row is made in the first round. Some never are, if `OPERATIONS` selects fewer than all.
    rows: IterMut<'a, Option<Row>>,
}

impl<T: Scalar> Visitor<T> for Round<'_, T> {
    #[inline(never)]
    fn visit<R: Digest>(&mut self, name: &'static str, operation: impl Fn(&Input<T>) -> R) {
        let [instructions, stack] = cost(operation, self.input);
        let Some(row) = self.rows.next() else { return };
        let row = row.get_or_insert(Row { name, instructions: 0, stack: 0 });
        if self.is_ordinary {
            row.instructions = row.instructions.max(instructions);
        }
        row.stack = row.stack.max(stack);
    }
}

/// An input takes longer to make than most operations, so each is made once, for all of them.
#[inline(never)]
fn print_costs<T: Scalar>(scalar: &str) {
    let mut rows = NAMES.map(|_| None);
    for round in 0..ROUNDS {
        let world = &mut World::new(round);
        let input = &Input::new(round, world);
        visit_all::<T>(&mut Round { input, is_ordinary: round < ORDINARY, rows: rows.iter_mut() });
    }
    for row in rows.iter().flatten() {
        board::print_row(&[scalar, row.name], &[row.instructions, row.stack]);
    }
}

#[board::entry]
fn main() -> ! {
    meter::start();
    // SAFETY: `nop` does nothing.
    let nops = |_: &()| unsafe { asm!(".rept 100", "nop", ".endr") };
    board::print_row(&["check", "100_nops"], &cost(nops, &()));
    print_costs::<f32>("f32");
    print_costs::<f64>("f64");
    board::exit(0)
}
