//! A program of its own, which build.rs links to the Luau that it has built. It compiles the script on its input.
//! Its arguments are the level of debug information, the mutable globals and the disabled built-ins.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io::{self, Write};
use std::ptr::null;

/// `lua_CompileOptions` in `luacode.h`. A test holds what this compiles to be what mlua does.
#[repr(C)]
#[derive(Default)]
struct Options {
    optimization_level: c_int,
    debug_level: c_int,
    other_levels: [c_int; 2],
    vector_names: [*const c_char; 3],
    vector_precision: c_int,
    mutable_globals: *const *const c_char,
    type_hints: [*const c_void; 4],
    disabled_builtins: *const *const c_char,
}

unsafe extern "C" {
    fn luau_compile(code: *const u8, length: usize, options: *const Options, size: *mut usize) -> *const u8;
}

fn c_list(words: &str) -> *const *const c_char {
    let words = words.split_whitespace().flat_map(CString::new).map(|word| word.into_raw().cast_const());
    Vec::from_iter(words.chain([null()])).leak().as_ptr()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (arguments, code) = (Vec::from_iter(std::env::args()), io::read_to_string(io::stdin())?);
    let options = Options {
        optimization_level: 1,
        debug_level: arguments[1].parse()?,
        mutable_globals: c_list(&arguments[2]),
        disabled_builtins: c_list(&arguments[3]),
        ..Options::default()
    };
    let mut size = 0;
    // SAFETY: each list ends with null, and Luau gives `size` bytes that are never freed.
    let bytecode = unsafe {
        let start = luau_compile(code.as_ptr(), code.len(), &options, &mut size);
        std::slice::from_raw_parts(start, size)
    };
    Ok(io::stdout().write_all(bytecode)?)
}
