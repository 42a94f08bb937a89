//! Running hooks. A script reaches its battle only by requests: an [`Action`] and its arguments.

mod answer;
mod arguments;
mod call;
mod dialogue;
mod explain;
mod fast;
mod host;
mod pace;
mod profile;
mod property;
mod request;
mod run;

pub(crate) use call::Call;
use dialogue::Replay;
pub(crate) use dialogue::{Dialogue, Request};
pub(super) use fast::{AtHand, Code, Memos, MoveKey, ReadyMove, Tables};
pub(crate) use fast::{Operand, Operator, Step, Test, Trace, Worth};
pub(crate) use host::{Host, Scripts};
pub use pace::Pace;
pub use profile::HookCost;
pub(crate) use request::{Action, Form, Property, Shared};
