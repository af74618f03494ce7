//! Starting, printing and stopping on each target, with no path to a panic.

#[cfg(all(target_os = "none", target_arch = "arm"))]
pub use cortex_m_rt::entry;
#[cfg(all(target_os = "none", target_arch = "riscv32"))]
pub use riscv_rt::entry;
#[cfg(target_os = "none")]
pub use semihosting::process::exit;

/// The proof that nothing panics: this symbol exists nowhere, so a program links only if the
/// optimiser has removed every call to the handler.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}

#[cfg(target_os = "none")]
fn put(byte: u8) {
    semihosting::sys::arm_compat::sys_writec(byte);
}

#[cfg(target_arch = "wasm32")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn put(byte: u8);
}

#[cfg(not(any(target_os = "none", target_arch = "wasm32")))]
fn put(byte: u8) {
    std::print!("{}", char::from(byte));
}

/// Prints words and then numbers, each followed by a space, on one line.
pub fn print_row(words: &[&str], numbers: &[u32]) {
    fn digits(number: u32) {
        if number >= 10 {
            digits(number / 10);
        }
        put(b'0' + (number % 10) as u8);
    }
    for byte in words.iter().flat_map(|word| word.bytes().chain([b' '])) {
        put(byte);
    }
    for &number in numbers {
        digits(number);
        put(b' ');
    }
    put(b'\n');
}
