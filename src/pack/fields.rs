//! Reads a table key by key, and reports all that is wrong with it at once.

use super::{Node, Table};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result, did_you_mean, nearest};

pub(crate) struct Fields<'a> {
    /// What the table describes, as in "monster `C`".
    what: &'a dyn std::fmt::Display,
    table: &'a Table,
    place: &'a Place,
    known: Vec<&'a str>,
    missing: Vec<&'a str>,
    passed_over: Vec<&'a str>,
    pub faults: Diagnostics,
}

impl<'a> Fields<'a> {
    pub fn new(what: &'a dyn std::fmt::Display, table: &'a Table, place: &'a Place) -> Self {
        Self {
            what,
            table,
            place,
            known: Vec::new(),
            missing: Vec::new(),
            passed_over: Vec::new(),
            faults: Diagnostics::default(),
        }
    }

    /// The value of `key`, if it is there and `read` accepts it.
    pub fn optional<T, E: Into<Diagnostics>>(
        &mut self,
        key: &'a str,
        read: impl FnOnce(&'a Node) -> Result<T, E>,
    ) -> Option<T> {
        self.known.push(key);
        self.faults.keep(read(self.table.get(key).filter(|_| !self.passed_over.contains(&key))?))
    }

    /// The value of `key`. Where it is missing or wrong, `finish` fails and this is a placeholder.
    pub fn required<T: Default, E: Into<Diagnostics>>(
        &mut self,
        key: &'a str,
        read: impl FnOnce(&'a Node) -> Result<T, E>,
    ) -> T {
        if !self.table.contains_key(key) {
            self.missing.push(key);
        }
        self.optional(key, read).unwrap_or_default()
    }

    /// Reads on as if `key` were not there.
    pub fn pass_over(&mut self, key: &'a str) {
        self.passed_over.push(key);
        self.known.push(key);
    }

    /// Reports what was wrong, missing or never asked for.
    pub fn finish(mut self) -> Result<(), Diagnostics> {
        for (key, node) in self.table.iter().filter(|(key, _)| !self.known.contains(&key.as_str())) {
            let (hint, meant) = (did_you_mean(key, &self.known), nearest(key, self.known.iter().copied()));
            // A misspelt key is one fault, not an unknown key and a missing one.
            self.missing.retain(|missing| meant != Some(missing));
            let fault = Diagnostic::new(format!("{} takes no key `{key}`", self.what));
            self.faults.push(fault.at(&node.key_place).maybe_hint(hint));
        }
        for key in self.missing {
            self.faults.push(Diagnostic::new(format!("{} needs the key `{key}`", self.what)).at(self.place));
        }
        self.faults.or(())
    }
}
