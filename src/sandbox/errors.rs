//! Turns Lua's errors into diagnostics, and back.

use mlua::{Error, Value};

use super::hints::{colon_hint, read_only_fault};
use super::nil_field::NilField;
use super::{Sandbox, Slot, Stack};
use crate::diagnostic::{Diagnostic, Place, Result};

/// A function that was running when an error was raised.
pub(super) struct Caller {
    pub place: Place,
    pub function: Option<String>,
    /// How many frames it has below it, and itself.
    pub depth: i32,
    /// How many frames it had above it.
    pub level: i32,
    pub nil_field: Option<NilField>,
}

impl Caller {
    pub const MOST: usize = 8;

    /// Finds the nil that the error at position 1 complains of, while the function's variables are still there.
    pub fn look_for_nil(&mut self, stack: &mut Stack) {
        // Luau has no other way to tell its errors apart than by their words.
        const SIGNS: [&str; 4] = ["attempt to ", "invalid argument", "invalid 'for'", ", not nil"];
        let Slot::Text(text) = stack.get(1) else { return };
        let text = String::from_utf8_lossy(&text[..text.len().min(500)]);
        if SIGNS.iter().any(|sign| text.contains(sign))
            && (text.contains(" nil") || text.contains("missing method"))
        {
            self.nil_field = NilField::find(stack, self.level, self.place.text());
        }
    }
}

const OUT_OF_MEMORY: &str = "not enough memory";

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Self {
        Error::external(fault)
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::CallbackError { cause, .. } => Error::clone(&cause).into(),
            Error::BadArgument { pos, cause, .. } => {
                let cause = Diagnostic::from(Error::clone(&cause));
                Diagnostic::new(format!("bad argument {pos}: {}", cause.message()))
            }
            Error::FromLuaConversionError { from, to, .. } => {
                let wanted = if to.starts_with(['f', 'i', 'u']) && to.len() <= 5 { "number" } else { &to };
                Diagnostic::new(format!("expected {}, found {from}", wanted.to_lowercase()))
            }
            Error::SyntaxError { message, .. } => Diagnostic::new(message),
            Error::RuntimeError(message) => {
                Diagnostic::new(message.split("\nstack traceback").next().unwrap_or_default())
            }
            Error::MemoryError(_) => Diagnostic::new(OUT_OF_MEMORY),
            other => other.downcast_ref().cloned().unwrap_or_else(|| Diagnostic::new(other.to_string())),
        }
    }
}

impl Sandbox {
    /// The string that stands for `fault` in Lua, where a script may catch it or raise it again.
    pub(super) fn remember(&self, fault: Diagnostic) -> String {
        self.place_overrun(&fault);
        let place = fault.place().map(|place| format!("{place}: ")).unwrap_or_default();
        let hint = fault.help().map(|hint| format!(" ({hint})")).unwrap_or_default();
        let text = format!("{place}{}{hint}", fault.message());
        self.raised.replace(Some((text.clone(), fault)));
        text
    }

    /// The diagnostic for an error that came through mlua.
    pub(super) fn explain(&self, error: &Error) -> Diagnostic {
        self.diagnose(&Value::Error(Box::new(error.clone())), &[])
    }

    /// The diagnostic for the value of an error, raised while `trace` was running.
    pub(super) fn diagnose(&self, value: &Value, trace: &[Caller]) -> Diagnostic {
        let (mut fault, is_from_host) = self.read_error(value);
        if let Some(innermost) = trace.first() {
            fault = innermost
                .nil_field
                .iter()
                .fold(fault.at(&innermost.place), |fault, nil| nil.explain(fault, is_from_host));
        }
        let is_only_the_place =
            |frame: &Caller| fault.place().is_some_and(|place| place.to_string() == frame.place.to_string());
        if matches!(trace, [only] if only.function.is_none() && is_only_the_place(only)) {
            return fault;
        }
        for Caller { place, function, .. } in trace {
            let note = match function {
                Some(name) => format!("in `{name}` at {place}"),
                None => format!("at {place}"),
            };
            if !fault.notes().contains(&note) {
                fault = fault.note(note);
            }
        }
        fault
    }

    /// An error's diagnostic, and whether the host raised it and not the script.
    fn read_error(&self, value: &Value) -> (Diagnostic, bool) {
        let text = match value {
            Value::Error(error) => match Diagnostic::from(Error::clone(error)) {
                fault if fault.place().is_some() || fault.help().is_some() || !fault.notes().is_empty() => {
                    return (fault, true);
                }
                fault => fault.message().to_owned(),
            },
            Value::String(text) => text.to_string_lossy(),
            Value::Integer(_) | Value::Number(_) => value.to_string().unwrap_or_default(),
            other => format!("the script raised a {} as an error", other.type_name()),
        };
        match &*self.raised.borrow() {
            Some((raised, fault)) if *raised == text => (fault.clone(), true),
            _ if text == OUT_OF_MEMORY => (self.out_of_memory(), true),
            _ => (self.parse_error(&text), value.is_error() || text.ends_with("stack overflow")),
        }
    }

    /// Reads Lua's `file:line: message`.
    fn parse_error(&self, text: &str) -> Diagnostic {
        let text = text.trim_start_matches("prelude:0: ");
        let located = text.match_indices(": ").take(4).find_map(|(at, _)| {
            let (file, line) = text[..at].rsplit_once(':')?;
            Some((self.place(file, line.parse().ok()?)?, &text[at + 2..]))
        });
        let (place, message) = located.map_or((None, text), |(place, message)| (Some(place), message));
        let script = place.as_ref().and_then(|place| self.script(&place.source));
        let line = script
            .as_ref()
            .zip(place.as_ref())
            .map_or(&[][..], |(script, place)| script.outline.within(place));
        let fault = if message == "attempt to modify a readonly table" {
            read_only_fault(line, self.is_pure.get())
        } else {
            Diagnostic::new(message).maybe_hint(colon_hint(message, line))
        };
        fault.maybe_at(place.as_ref())
    }

    /// What `pcall` gives a script for an error; or the error again, if it may not be caught.
    pub(super) fn catch(&self, value: Value) -> Result<Value> {
        let (fault, is_from_host) = self.read_error(&value);
        self.has_caught.update(|has_caught| has_caught || self.is_pure.get());
        match self.overrun() {
            Some(overrun) => Err(overrun),
            None if is_from_host && self.is_pure.get() => Err(fault),
            None if value.is_error() => Ok(Value::String(self.lua().create_string(self.remember(fault))?)),
            None => Ok(value),
        }
    }
}
