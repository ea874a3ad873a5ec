//! Compiles the baseline.

fn main() {
    println!("cargo::rerun-if-changed=src/baseline.c");
    cc::Build::new().file("src/baseline.c").opt_level(3).compile("baseline");
}
