//! Works out which value was nil. Luau says only what was attempted with it.

use super::raw::{Slot, Stack};
use crate::diagnostic::{Diagnostic, did_you_mean};

/// A variable or a field that is nil, as the line at fault writes it.
pub(super) struct NilField {
    path: String,
    hint: Option<String>,
}

impl NilField {
    /// Looks through `line`, which the function at `level` of the call stack is running.
    pub fn find(stack: &mut Stack, level: i32, line: &str) -> Option<Self> {
        const MOST_PATHS: usize = 32;
        let (top, mut best) = (stack.top(), None::<(bool, Self)>);
        for (before, path, after) in paths(line).take(MOST_PATHS) {
            let found = first_nil(stack, level, path);
            stack.truncate(top);
            let Some((end, hint)) = found else { continue };
            let (before, after) = (before.trim_end(), after.trim_start());
            let is_tested = ["=", "~=", "or ", "and ", "then"].iter().any(|word| after.starts_with(word))
                || before.ends_with("not");
            let is_operand = end < path.len()
                || after.starts_with(|next| "+-*/%^<>.[(".contains(next))
                || before.trim_end_matches('=').ends_with(|last| "+-*/%^<>.#".contains(last));
            if (end < path.len() || !is_tested)
                && best.as_ref().is_none_or(|&(was_operand, _)| is_operand && !was_operand)
            {
                best = Some((is_operand, Self { path: path[..end].to_owned(), hint }));
            }
        }
        best.map(|(_, field)| field)
    }

    /// Luau's own `fault`, said in the script's words.
    pub fn explain(&self, fault: Diagnostic, is_from_host: bool) -> Diagnostic {
        let Self { path, hint } = self;
        if is_from_host {
            let guess = hint.as_ref().map(|hint| format!(": {hint}")).unwrap_or_default();
            return if fault.help().is_some() {
                fault
            } else {
                fault.hint(format!("`{path}` is nil{guess}"))
            };
        }
        let unset = || path.contains('.').then(|| "give it a value first, as in `state` or `new`".to_owned());
        Diagnostic::new(format!("`{path}` is nil"))
            .maybe_at(fault.place())
            .maybe_hint(fault.help().map(str::to_owned).or(hint.clone()).or_else(unset))
            .note(fault.message())
    }
}

/// Each `name.field:method` outside the line's strings and comment, with what comes before and after it.
fn paths(line: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let (bytes, mut at, mut quote) = (line.as_bytes(), 0, None);
    std::iter::from_fn(move || {
        while at < bytes.len() && (quote.is_some() || !bytes[at..].starts_with(b"--")) {
            let start = at;
            at += 1;
            match (bytes[start], quote) {
                (b'\\', Some(_)) => at += 1,
                (mark, Some(open)) => quote = (mark != open).then_some(open),
                (mark @ (b'"' | b'\''), None) => quote = Some(mark),
                (first, None) if is_letter(&first) => {
                    let goes_on = |rest: &[u8]| match rest {
                        [b'.' | b':', next, ..] | [next, ..] => is_letter(next),
                        [] => false,
                    };
                    while goes_on(&bytes[at..]) {
                        at += 1;
                    }
                    let before = &line[..start];
                    if !before.ends_with(['.', ':']) || before.ends_with("..") {
                        return Some((before, &line[start..at], &line[at..]));
                    }
                }
                _ => {}
            }
        }
        None
    })
}

/// Where in `path` the first name that is nil ends, and what it may have meant. No script is run.
fn first_nil(stack: &mut Stack, level: i32, path: &str) -> Option<(usize, Option<String>)> {
    let mut names = path.split(['.', ':']);
    let variable = names.next()?;
    let mut end = variable.len();
    stack.push_variable(level, variable).then_some(())?;
    if stack.get(stack.top()) == Slot::Nil {
        return Some((end, None));
    }
    for name in names {
        end += 1 + name.len();
        let mut known = Vec::new();
        if !replace_with_field(stack, name, &mut known)? {
            return Some((end, did_you_mean(name, known)));
        }
    }
    None
}

/// Replaces the table on top of the stack with its field, if it or its classes have that, or else
/// gathers their names. It cannot tell for what is no table, or has a function as its `__index`.
fn replace_with_field(stack: &mut Stack, name: &str, known: &mut Vec<String>) -> Option<bool> {
    const MOST_KEYS: usize = 1_000;
    let at = stack.top();
    stack.reveal(at);
    for _ in 0..stack.sandbox.limits.nesting {
        (stack.get(at) == Slot::Table).then_some(())?;
        let (mut cursor, mut seen) = (0, 0);
        while stack.push_entry(at, &mut cursor) {
            match stack.get(at + 1) {
                Slot::Text(key) if key == name.as_bytes() => {
                    (0..2).for_each(|_| stack.remove(at));
                    return Some(true);
                }
                Slot::Text([first, ..]) if *first == b'_' => {}
                Slot::Text(key) if key.len() <= 64 => known.push(String::from_utf8_lossy(key).into()),
                _ => {}
            }
            stack.truncate(at);
            seen += 1;
            (seen < MOST_KEYS).then_some(())?;
        }
        stack.push_metafield(at, c"__index");
        stack.remove(at);
        if stack.get(at) == Slot::Nil {
            return Some(false);
        }
    }
    None
}
