//! Making a pack: `new`, `check`, `--watch`, editors, `list`, `show` and help.

mod catalogue;
mod check;
mod editor;
mod help;
mod new;
mod outputs;
mod watch;
mod zips;

use crate::support::Scratch;

/// A folder with what `new` writes in it.
fn new_pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.run("new .").ok();
    scratch
}

/// A script whose class `C` extends `family`, and has `methods`.
fn class(family: &str, name: &str, methods: &str) -> String {
    format!("local C = {family}:extend(\"{name}\")\n{methods}\nreturn C\n")
}
