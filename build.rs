//! Rebuilds the embedded base pack when one of its files is added or changed.

fn main() {
    println!("cargo::rerun-if-changed=content");
    println!("cargo::rerun-if-changed=scripts");
}
