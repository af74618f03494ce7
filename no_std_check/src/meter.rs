//! Counting a call's instructions and stack on an emulated Cortex-M.

use core::arch::asm;

/// The SysTick timer's control, reload and current value registers.
const SYSTICK: *mut u32 = 0xe000_e010 as *mut u32;
const TICK_MASK: u32 = 0x00ff_ffff;

const PAINT: u32 = 0xdead_c0de;
const PAINTED_WORDS: usize = 2048;
const RAM_START: usize = 0x2000_0000;

/// The instructions and bytes of stack that one call takes. It can count up to 2.6 million instructions.
#[inline(never)]
pub fn measure<I>(call: &dyn Fn(&I), input: &I) -> [u32; 2] {
    // SAFETY: the timer's registers are always mapped. The words below the stack pointer are
    // RAM that nothing else uses, since no interrupt is enabled.
    unsafe {
        let top: *mut u32;
        asm!("mov {}, sp", out(reg) top);
        let painted = PAINTED_WORDS.min((top.addr() - RAM_START) / 4);
        for depth in 1..=painted {
            top.sub(depth).write_volatile(PAINT);
        }
        let start = SYSTICK.add(2).read_volatile();
        call(input);
        let ticks = start.wrapping_sub(SYSTICK.add(2).read_volatile()) & TICK_MASK;
        let mut depth = painted;
        while depth > 0 && top.sub(depth).read_volatile() == PAINT {
            depth -= 1;
        }
        // With `-icount shift=8` an instruction takes 256 ns, and a tick takes 40.
        [(ticks * 40 + 128) / 256, 4 * depth as u32]
    }
}

/// Starts the timer on the core's clock, with no interrupt.
pub fn start() {
    // SAFETY: as in `measure`.
    unsafe {
        SYSTICK.add(1).write_volatile(TICK_MASK);
        SYSTICK.write_volatile(0b101);
    }
}
