//! Turns Lua into bytecode.

use mlua::chunk::Compiler;

use super::dialect::Dialect;

/// The host's and the base pack's scripts, with their bytecode. They were a quarter of every command's start.
/// A build for another system has none, since it cannot run its own Luau.
const PRECOMPILED: &[(Dialect, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/precompiled.rs"));

impl Dialect {
    pub(super) fn compile(self, code: &str) -> mlua::Result<Vec<u8>> {
        let known = PRECOMPILED.iter().find(|(dialect, text, _)| *text == code && *dialect == self);
        known.map_or_else(|| self.compile_now(code), |(_, _, bytecode)| Ok(bytecode.to_vec()))
    }

    fn compile_now(self, code: &str) -> mlua::Result<Vec<u8>> {
        let compiler = Compiler::new().set_debug_level(self.debug_level);
        let compiler = compiler.set_mutable_globals(self.mutable_globals.split_whitespace());
        compiler.set_disabled_builtins(self.disabled_builtins.split_whitespace()).compile(code)
    }
}

#[test]
fn precompiled_bytecode_is_what_the_compiler_gives() {
    assert!(PRECOMPILED.len() > 50);
    for (dialect, text, bytecode) in PRECOMPILED {
        assert!(dialect.compile_now(text).unwrap() == *bytecode, "{text}");
    }
}
