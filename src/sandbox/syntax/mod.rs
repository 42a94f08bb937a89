//! Reads a script's syntax: what is loaded in its place, what it mentions, and why it does not parse.

mod mistakes;
mod outline;
mod rewrite;
mod tokens;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use full_moon::LuaVersion;
pub(crate) use outline::{Mention, Outline, Usage};
pub(super) use rewrite::TEST;
pub(crate) use rewrite::{ASSIGN, ITERATE};
pub(crate) use tokens::{makes_class, tokens};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// A script, as the sandbox has read it.
pub(crate) struct ParsedScript {
    pub source: Arc<Source>,
    /// What Luau compiles. Its lines are those of the source.
    pub code: String,
    pub outline: Outline,
}

/// The scripts that some engine holds, by their source's address. A syntax tree takes hundreds of times
/// the memory of its text, so the engines of a command's threads share one reading.
static READ: Mutex<BTreeMap<usize, Weak<ParsedScript>>> = Mutex::new(BTreeMap::new());

/// A script above this size is not parsed if it is mere data.
const LARGE: usize = 32 * 1024;

impl ParsedScript {
    pub fn read(source: &Arc<Source>, limits: &Limits) -> Result<Arc<Self>> {
        if source.text.len() > limits.script_kilobytes.saturating_mul(1024) {
            let what = format!("the script `{}` is too large", source.name);
            return Err(exceeded(what, "script_kilobytes", limits.script_kilobytes));
        }
        let (mut read, address) =
            (READ.lock().unwrap_or_else(PoisonError::into_inner), Arc::as_ptr(source).addr());
        if let Some(script) = read.get(&address).and_then(Weak::upgrade) {
            return Ok(script);
        }
        let script = Arc::new(with_room_to_parse(|| Self::parse(source))?);
        if read.len() % 256 == 0 {
            read.retain(|_, script| script.strong_count() > 0);
        }
        read.insert(address, Arc::downgrade(&script));
        Ok(script)
    }

    fn parse(source: &Arc<Source>) -> Result<Self> {
        // Luau goes first: it bounds the depth of the syntax, and full_moon does not.
        mistakes::check(source)?;
        let text = for_full_moon(&source.text);
        if text.len() > LARGE && !tokens(&text).any(|token| rewrite::TRIGGERS.contains(&token.text)) {
            return Ok(Self::trusted(source));
        }
        let parsed = full_moon::parse_fallible(&text, LuaVersion::luau());
        if let Some(error) = parsed.errors().first() {
            let fault = Diagnostic::new(format!("this syntax is not supported: {}", error.error_message()));
            return Err(fault.at(&source.place(error.range().0.bytes()..error.range().1.bytes())));
        }
        let outline = Outline::of(source, parsed.ast());
        Ok(Self { code: rewrite::code(source, parsed.ast(), &outline)?, source: source.clone(), outline })
    }

    /// A script that is known to need no rewriting and to have no faults, which saves parsing it.
    pub(super) fn trusted(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), code: source.text.clone(), outline: Outline::default() }
    }
}

/// Text of the same length, without what full_moon reads otherwise than Luau does: a carriage return,
/// a form feed, and `\z` with more than one line break after it.
fn for_full_moon(text: &str) -> String {
    let text = text.replace("\r\n", " \n").replace('\r', "\n").replace(['\x0b', '\x0c'], " ");
    let mut pieces = text.split("\\z");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| {
        let (spaces, rest) = piece.split_at(piece.len() - piece.trim_ascii_start().len());
        let (first_line, others) = spaces.split_at(spaces.find('\n').map_or(0, |at| at + 1));
        done + "\\a" + first_line + &" ".repeat(others.len()) + rest
    })
}

/// Both parsers recurse, through up to 1,000 levels of syntax. Only the pages that they touch cost memory.
pub(super) fn with_room_to_parse<T>(parse: impl FnOnce() -> T) -> T {
    const ROOM: usize = if cfg!(debug_assertions) { 128 } else { 48 } * MEGABYTE;
    stacker::maybe_grow(ROOM, ROOM + MEGABYTE, parse)
}
