//! The ways in which a host can run hooks.

/// How much a host does besides running scripts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Traces what hooks do, and skips Lua on a path seen before. Only the speed shows it.
    #[default]
    Remember,
    /// The same, and times each hook.
    Profile,
    /// Runs every hook in Lua.
    Plain,
    /// Runs every hook in Lua, and adds an event for each roll and change, with its script's line.
    Explain,
}
