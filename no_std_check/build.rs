//! Gives the linker the emulated board's memory map.

use std::env::var;

fn main() {
    if var("CARGO_CFG_TARGET_OS").unwrap() == "none" {
        let (target, out) = (var("TARGET").unwrap(), var("OUT_DIR").unwrap());
        std::fs::copy(format!("memory/{target}.x"), format!("{out}/memory.x")).unwrap();
        println!("cargo::rustc-link-search={out}\ncargo::rustc-link-arg=-Tlink.x");
    }
    println!("cargo::rerun-if-changed=memory");
}
