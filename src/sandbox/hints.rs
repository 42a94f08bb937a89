//! Advice that Lua's own messages lack, worked out from the line at fault.

use crate::diagnostic::Diagnostic;

pub(super) const USE_STATE: &str =
    "keep what changes in `state`: `extend(\"name\", { state = { count = 0 } })`, then `self.count`";

/// Luau does not say what was written to, but the line usually does.
pub(super) fn read_only_fault(line: &str, is_pure: bool) -> Diagnostic {
    let is_name = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    let assigned =
        line.split_once(" = ").and_then(|(before, _)| before.split_whitespace().last()).filter(is_name);
    let fault = Diagnostic::new(
        assigned.map_or("this table is read-only".to_owned(), |name| format!("`{name}` is read-only")),
    );
    match assigned {
        _ if !is_pure => {
            fault.hint("the libraries, the base classes, and battle and book scripts are frozen")
        }
        Some(name) if !name.contains('.') => {
            fault.hint(format!("write `local {name}`; or, to keep it between calls, put it in `state`"))
        }
        _ => fault.hint(USE_STATE),
    }
}

/// A method called with `.` gets no `self`, and fails on its first use of one.
pub(super) fn colon_hint(message: &str, line: &str) -> Option<String> {
    let (_, field) = message.strip_prefix("attempt to index ")?.split_once(" with '")?;
    line.contains(&format!("self.{}", field.trim_end_matches('\'')))
        .then(|| "was this method defined or called with `.` in place of `:`?".to_owned())
}

/// What to write in place of syntax that other Luas and other languages have.
pub(super) fn syntax_hint(line: &str) -> Option<String> {
    const BITS: &str =
        "there are no bit operators: use `bit32.band`, `bor`, `bxor`, `bnot`, `lshift` and `rshift`";
    const JUMPS: &str = "there is no `goto`: use `continue`, `break` or an `if`";
    const ATTRIBUTES: &str = "locals have no `<const>` or `<close>`: leave it out";
    const HINTS: &[(&str, &str)] = &[
        ("goto ", JUMPS),
        ("::", JUMPS),
        ("<const>", ATTRIBUTES),
        ("<close>", ATTRIBUTES),
        ("!=", "write `~=` for \"not equal\""),
        ("&&", "write `and`"),
        ("||", "write `or`"),
        ("&", BITS),
        ("|", BITS),
        ("<<", BITS),
        (">>", BITS),
        ("~", BITS),
    ];
    let code = line.split("--").next().unwrap_or_default().replace("~=", "");
    HINTS.iter().find(|(syntax, _)| code.contains(syntax)).map(|(_, hint)| (*hint).to_owned())
}
