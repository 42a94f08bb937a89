//! Builds Luau with our flags, and rebuilds the embedded base pack when one of its files changes.
//!
//! mlua would build Luau itself, but takes flags only from the environment, which a crate cannot set
//! for `cargo install`.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    if env::args().any(|argument| argument == "luau") {
        luau0_src::Build::new().build().print_cargo_metadata();
        return Ok(());
    }
    println!("cargo::rerun-if-changed=content");
    println!("cargo::rerun-if-changed=scripts");
    // Clippy links nothing, and would get a build of its own.
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    if env::var_os("CLIPPY_ARGS").is_none() {
        // mlua comes after this crate on the linker's command line, and needs parts that this crate does not.
        print!("{}", build_luau()?.replace("link-lib=static=", "link-lib=static:+whole-archive="));
    }
    Ok(())
}

/// Builds Luau, unless an earlier run has, and returns what Cargo must be told.
fn build_luau() -> Result<String, Box<dyn Error>> {
    // Luau's assertions slow every script, and a fused multiply-add changes `%`. MSVC fuses none unless asked.
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV")? == "msvc";
    let ours = if is_msvc { "-DNDEBUG" } else { "-DNDEBUG -ffp-contract=off" };
    let flags = format!("{ours} {}", env::var("LUAU_CXXFLAGS").unwrap_or_default());

    let folder = env::var("OUT_DIR")?;
    let (record, heading) =
        (Path::new(&folder).join("luau.txt"), format!("Luau in {folder}, with {flags}\n"));
    if let Some(earlier) = fs::read_to_string(&record).ok().filter(|earlier| earlier.starts_with(&heading)) {
        return Ok(earlier);
    }
    fs::write(&record, "")?;
    let mut builder = Command::new(env::current_exe()?);
    let built = builder.arg("luau").env("LUAU_CXXFLAGS", flags).stderr(Stdio::inherit()).output()?;
    let instructions = heading + &String::from_utf8(built.stdout)?;
    if !built.status.success() {
        return Err(format!("Luau could not be built:\n{instructions}").into());
    }
    fs::write(record, &instructions)?;
    Ok(instructions)
}
