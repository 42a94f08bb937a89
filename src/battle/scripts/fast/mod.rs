//! Runs a hook without Lua. The host keeps a *trace* of each path that a hook has taken: its
//! arithmetic, its requests, and guards for the branches. Each battle folds the traces that it uses
//! into *routines*, without all that cannot change for its monsters. Where a routine ends, Lua takes over.

mod arena;
mod code;
mod fold;
mod handover;
mod known;
mod memo;
mod moves;
mod operator;
mod point;
mod routine;
mod site;
mod trace;

pub(in crate::battle) use code::{Code, MoveKey, ReadyMove, Tables};
pub(super) use memo::Bases;
pub(in crate::battle) use memo::Memos;
pub(crate) use operator::{Operator, Test};
pub(in crate::battle) use routine::AtHand;
pub(super) use trace::Traces;
pub(crate) use trace::{Operand, Step, Trace, Worth};
