//! Advice that Lua's own messages lack.

use super::syntax::{Mention, Usage};
use crate::diagnostic::Diagnostic;

pub(super) const USE_STATE: &str =
    "keep what changes in `state`: `extend(\"name\", { state = { count = 0 } })`, then `self.count`";

/// Luau does not say what was written to, but the line usually does.
pub(super) fn read_only_fault(line: &[Mention], is_pure: bool) -> Diagnostic {
    let assigned = line.iter().find_map(|mention| match &mention.usage {
        Usage::Assigned { target, is_indexed } => Some((target, mention.owner().is_none() && !is_indexed)),
        _ => None,
    });
    let fault = Diagnostic::new(
        assigned.map_or("this table is read-only".to_owned(), |(name, _)| format!("`{name}` is read-only")),
    );
    match assigned {
        _ if !is_pure => {
            fault.hint("the libraries, the base classes, and battle and book scripts are frozen")
        }
        Some((global, true)) => {
            fault.hint(format!("write `local {global}`; or, to keep it between calls, put it in `state`"))
        }
        _ => fault.hint(USE_STATE),
    }
}

/// A method called with `.` gets no `self`, and fails on its first use of one.
pub(super) fn colon_hint(message: &str, line: &[Mention]) -> Option<String> {
    let field = message.strip_prefix("attempt to index ")?.split_once(" with '")?.1.trim_end_matches('\'');
    (line.iter().any(|mention| mention.owner() == Some("self") && mention.name() == field))
        .then(|| "was this method defined or called with `.` in place of `:`?".to_owned())
}

/// What to write in place of a name that other languages define.
pub(super) fn foreign_name_hint(name: &str) -> Option<String> {
    let ours = match name {
        "self" => return Some("define the method with a colon, as in `function Class:method()`".to_owned()),
        "True" | "TRUE" => "true",
        "False" | "FALSE" => "false",
        "None" | "null" | "NULL" | "Nil" | "undefined" => "nil",
        "this" => "self",
        "len" => "#list",
        "str" | "String" => "tostring",
        "int" => "math.floor",
        "range" => "for i = 1, 10 do",
        "abs" | "ceil" | "floor" | "max" | "min" | "round" | "sqrt" => &format!("math.{name}"),
        _ => return None,
    };
    Some(format!("write `{ours}`"))
}
