//! Tells `burst.rs` whether there is an optimiser to turn its tail calls into jumps.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0" && level != "1") {
        println!("cargo::rustc-cfg=optimised");
    }
}
