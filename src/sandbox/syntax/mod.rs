//! Reads a script's syntax: what is loaded in its place, what it mentions, and why it does not parse.

mod mistakes;
mod outline;
mod reader;
mod tokens;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

pub(crate) use outline::{Mention, Outline, Usage};
pub(crate) use reader::{ASSIGN, ITERATE, TEST};
pub(crate) use tokens::{makes_class, tokens};

use super::dialect::SCRIPT;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limits, MEGABYTE, exceeded};

/// A script, as the sandbox has read it.
pub(crate) struct ParsedScript {
    pub source: Arc<Source>,
    /// What Luau runs. Its lines are those of the source.
    pub(super) bytecode: Vec<u8>,
    pub outline: Outline,
}

/// The scripts that some engine holds, by their source's address and whether they are trusted, so that the
/// engines of a command's threads compile each once.
static READ: Mutex<BTreeMap<(usize, bool), Weak<ParsedScript>>> = Mutex::new(BTreeMap::new());

impl ParsedScript {
    pub fn read(source: &Arc<Source>, limits: &Limits) -> Result<Arc<Self>> {
        // Luau's parser and the reader recurse, through up to 1,000 levels of syntax.
        const ROOM: usize = if cfg!(debug_assertions) { 32 } else { 6 } * MEGABYTE;
        if source.text.len() > limits.script_kilobytes.saturating_mul(1024) {
            let what = format!("the script `{}` is too large", source.name);
            return Err(exceeded(what, "script_kilobytes", limits.script_kilobytes));
        }
        Self::shared(source, false, || stacker::maybe_grow(ROOM, ROOM, || Self::parse(source)))
    }

    /// A script that is known to need no rewriting and to have no faults. It gets no outline.
    pub(super) fn trusted(source: &Arc<Source>) -> Result<Arc<Self>> {
        Self::shared(source, true, || Ok((compile(source, &source.text)?, Outline::default())))
    }

    fn shared(
        source: &Arc<Source>,
        is_trusted: bool,
        parse: impl FnOnce() -> Result<(Vec<u8>, Outline)>,
    ) -> Result<Arc<Self>> {
        let (mut read, key) =
            (READ.lock().unwrap_or_else(PoisonError::into_inner), (Arc::as_ptr(source).addr(), is_trusted));
        if let Some(script) = read.get(&key).and_then(Weak::upgrade) {
            return Ok(script);
        }
        let script = parse()
            .map(|(bytecode, outline)| Arc::new(Self { source: source.clone(), bytecode, outline }))?;
        if read.len() % 256 == 0 {
            read.retain(|_, script| script.strong_count() > 0);
        }
        read.insert(key, Arc::downgrade(&script));
        Ok(script)
    }

    fn parse(source: &Arc<Source>) -> Result<(Vec<u8>, Outline)> {
        // Luau would take it for the end, and leave the rest unread.
        if let Some(at) = source.text.find('\0') {
            let fault =
                Diagnostic::new("a script cannot hold a null character").at(&source.place(at..at + 1));
            return Err(fault.hint("save it as UTF-8 text"));
        }
        // Luau goes first: the reader relies on sound syntax of a bounded depth.
        let as_written = compile(source, &source.text)?;
        let (outline, splices) = reader::read(source)?;
        Ok((
            if splices.is_empty() { as_written } else { compile(source, &source.spliced(splices))? },
            outline,
        ))
    }
}

/// `code` has the lines of `source`.
fn compile(source: &Arc<Source>, code: &str) -> Result<Vec<u8>> {
    SCRIPT.compile(code).map_err(|error| mistakes::explain(source, error))
}

#[test]
fn the_built_in_scripts_need_no_rewriting() {
    for (name, source) in &crate::pack::Folder::embedded().unwrap().scripts {
        let splices = reader::read(source).unwrap().1;
        // Nothing freezes a game, so its assignments need no guard.
        let is_sound = splices.iter().all(|(_, new)| name.starts_with("games/") && new.contains(ASSIGN));
        assert!(is_sound, "{} would be loaded as\n{}", source.name, source.spliced(splices));
    }
}
