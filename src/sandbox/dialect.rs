//! How scripts are compiled. build.rs uses this file too.

/// The options of Luau's compiler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dialect {
    pub debug_level: u8,
    pub mutable_globals: &'static str,
    pub disabled_builtins: &'static str,
}

pub(super) const SCRIPT: Dialect = Dialect {
    // This level names the locals that a function captures.
    debug_level: 2,
    // The compiler would call Luau's own versions of these directly: past the prelude's, or though they are left out.
    mutable_globals: "buffer next pairs pcall rawget rawset setmetatable tostring typeof vector xpcall",
    // The same, within libraries. Luau's own `math.atan` ignores a second argument.
    disabled_builtins: "bit32.byteswap bit32.countlz bit32.countrz math.atan math.cosh math.frexp \
        math.isfinite math.isinf math.isnan math.ldexp math.sinh math.tanh",
};

/// With no lines of its own, an error in the prelude points at the script that called it.
pub(super) const PRELUDE: Dialect = Dialect { debug_level: 0, mutable_globals: "", disabled_builtins: "" };
