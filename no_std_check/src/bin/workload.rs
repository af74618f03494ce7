//! Prints the hashes that must be equal on every target.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
#[no_std_check::board::entry]
fn main() -> ! {
    no_std_check::print_hashes();
    no_std_check::board::exit(0)
}

#[cfg(not(target_os = "none"))]
fn main() {
    no_std_check::print_hashes();
}
