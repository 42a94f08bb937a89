//! Runs a hook without Lua. The host keeps a *trace* of each path that a hook has taken: its
//! arithmetic, its requests, and guards for the branches. Each battle folds the traces that it uses
//! into *code*, without all that cannot change for its monsters. Where the code ends, Lua takes over.

mod code;
mod fold;
mod handover;
mod memo;
mod operator;
mod run;
mod simple;
mod site;
mod trace;

pub(in crate::battle) use code::Code;
pub(crate) use operator::{Operator, Test};
pub(in crate::battle) use run::Pause;
pub(super) use trace::Traces;
pub(crate) use trace::{Operand, Step, Trace, Worth};
