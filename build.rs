//! Builds Luau with our flags, and compiles the built-in scripts with it.
//!
//! mlua would build Luau itself, but takes flags only from the environment, which a crate cannot set
//! for `cargo install`.

#[path = "src/sandbox/dialect.rs"]
mod dialect;

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const ERRORS: &str = "src/sandbox/raw/errors.cpp";
const PRECOMPILER: &str = "src/sandbox/raw/precompiler.rs";
const PRELUDES: [&str; 2] = ["src/sandbox/prelude.lua", "src/sandbox/order.lua"];

fn main() -> Result<(), Box<dyn Error>> {
    if env::args().any(|argument| argument == "luau") {
        luau0_src::Build::new().build().print_cargo_metadata();
        return Ok(());
    }
    for path in ["content", "scripts", ERRORS, PRECOMPILER].iter().chain(&PRELUDES) {
        println!("cargo::rerun-if-changed={path}");
    }
    let (folder, mut precompiled) = (PathBuf::from(env::var("OUT_DIR")?), String::new());
    // Clippy links nothing, and would get a build of its own.
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    if env::var_os("CLIPPY_ARGS").is_none() {
        cc::Build::new().cpp(true).std("c++17").cpp_link_stdlib(None).file(ERRORS).try_compile("errors")?;
        // mlua comes after this crate on the linker's command line, and needs parts that this crate does not.
        let linking = build_luau()?.replace("link-lib=static=", "link-lib=static:+whole-archive=");
        print!("{linking}");
        link_cpp_library_in(&folder.join("cpp"))?;
        match precompile(&folder, &linking) {
            Ok(rows) => precompiled = rows,
            Err(error) => {
                println!("cargo::warning=the built-in scripts will be compiled at each start: {error}")
            }
        }
    }
    Ok(fs::write(folder.join("precompiled.rs"), format!("&[{precompiled}]"))?)
}

/// Has the command take in GCC's C++ library, where there is an archive of it. To load it takes a tenth of each start.
fn link_cpp_library_in(folder: &Path) -> Result<(), Box<dyn Error>> {
    const ARCHIVE: &str = "libstdc++.a";
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    let mut compiler = cc::Build::new().cpp(true).try_get_compiler()?.to_command();
    let path = String::from_utf8(output_of(compiler.arg(format!("-print-file-name={ARCHIVE}")))?)?;
    if let Ok(archive) = fs::read(path.trim()) {
        // The linker looks in this folder first, and finds no shared library there to prefer.
        fs::create_dir_all(folder)?;
        fs::write(folder.join(ARCHIVE), archive)?;
        println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    }
    Ok(())
}

/// The rows of `PRECOMPILED` in src/sandbox/compiler.rs. `linking` is what Cargo is told of Luau.
fn precompile(folder: &Path, linking: &str) -> Result<String, Box<dyn Error>> {
    let program = folder.join("precompiler").with_extension(env::consts::EXE_EXTENSION);
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(["--edition", "2024", PRECOMPILER, "-o"]).arg(&program);
    for (instruction, value) in linking.lines().filter_map(|line| line.split_once('=')) {
        match instruction {
            "cargo:rustc-link-search" => drop(rustc.args(["-L", value])),
            "cargo:rustc-link-lib" => drop(rustc.args(["-l", value])),
            _ => {}
        }
    }
    output_of(&mut rustc)?;

    let (mut rows, mut pending) = (String::new(), Vec::from_iter(PRELUDES.map(PathBuf::from)));
    pending.push("scripts".into());
    while let Some(path) = pending.pop() {
        if path.is_dir() && !path.ends_with("types") {
            pending.extend(path.read_dir()?.flatten().map(|entry| entry.path()));
            pending.sort();
        } else if path.extension().is_some_and(|extension| extension == "lua") {
            let dialect = if path.starts_with("scripts") { dialect::SCRIPT } else { dialect::PRELUDE };
            let options =
                [&dialect.debug_level.to_string(), dialect.mutable_globals, dialect.disabled_builtins];
            let bytecode = output_of(Command::new(&program).args(options).stdin(File::open(&path)?))?;
            // After a 0 comes a syntax error, which is for the sandbox to report.
            if bytecode.first() != Some(&0) {
                rows += &format!(
                    "({dialect:?}, {:?}, b\"{}\"),\n",
                    fs::read_to_string(path)?,
                    bytecode.escape_ascii()
                );
            }
        }
    }
    Ok(rows)
}

fn output_of(command: &mut Command) -> Result<Vec<u8>, Box<dyn Error>> {
    let ran = command.stderr(Stdio::inherit()).output()?;
    if !ran.status.success() {
        return Err(
            format!("{:?} failed\n{}", command.get_program(), String::from_utf8_lossy(&ran.stdout)).into()
        );
    }
    Ok(ran.stdout)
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
    let built = output_of(Command::new(env::current_exe()?).arg("luau").env("LUAU_CXXFLAGS", flags))?;
    let instructions = heading + &String::from_utf8(built)?;
    fs::write(record, &instructions)?;
    Ok(instructions)
}
