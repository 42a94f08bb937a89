//! A file's text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Some bytes of a text, and what takes their place.
pub(crate) type Splice = (Range<usize>, String);

/// The text of a script or content file.
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Its text, without a byte-order mark.
    pub text: String,
    /// Where it is on disk, if it is.
    pub path: Option<PathBuf>,
    is_hosts: bool,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Text that is not on disk.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self::of(name.into(), text.into(), None))
    }

    /// Text that the host has written itself, such as the default of a key.
    pub(crate) fn of_host(text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { is_hosts: true, ..Self::of("<host>".to_owned(), text.into(), None) })
    }

    pub(super) fn of(name: String, text: String, path: Option<PathBuf>) -> Self {
        Self { name, text, path, is_hosts: false, line_starts: OnceLock::new() }
    }

    /// The place of some bytes of the text.
    pub(crate) fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end).max(start);
        Place { source: self.clone(), span: start..end }
    }

    /// The place of a line, counted from 1, without its indentation.
    pub(crate) fn line(self: &Arc<Self>, number: usize) -> Place {
        let starts = self.line_starts();
        let start = starts[number.clamp(1, starts.len()) - 1];
        let line = self.text[start..].lines().next().unwrap_or_default();
        self.place(start + line.len() - line.trim_start().len()..start + line.trim_end().len())
    }

    /// Where the line that holds the byte `at` ends, before its line break.
    pub(crate) fn end_of_line(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |rest| at + rest)
    }

    /// The text with these changes, which get the file's own line breaks.
    pub(crate) fn spliced(&self, mut splices: Vec<Splice>) -> String {
        let line_break = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        splices.sort_by_key(|(span, _)| span.start);
        let (mut edited, mut done) = (String::new(), 0);
        for (span, new) in splices {
            edited += self.text.get(done..span.start).unwrap_or_default();
            edited += &new.replace('\n', line_break);
            done = span.end;
        }
        edited + &self.text[done..]
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_breaks()).collect())
    }
}

/// A stretch of a [`Source`]. It displays as `file:line`.
#[derive(Clone)]
pub struct Place {
    /// The file.
    pub source: Arc<Source>,
    /// The bytes of its text.
    pub span: Range<usize>,
}

impl Place {
    /// For what happens while no script is running.
    pub(crate) fn in_host() -> Self {
        Source::of_host("").line(1)
    }

    /// Whether the host wrote what is there, and no pack or script.
    pub(crate) fn is_in_host(&self) -> bool {
        self.source.is_hosts
    }

    /// The line where it starts, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start <= self.span.start)
    }

    /// The character of that line where it starts, counted from 1.
    pub fn column(&self) -> usize {
        let (line, span) = self.first_line();
        line[..span.start].chars().count() + 1
    }

    /// What is written there.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// The line where it starts, and its own part of that line.
    pub(super) fn first_line(&self) -> (&str, Range<usize>) {
        let start = self.source.line_starts()[self.line() - 1];
        let line = self.source.text[start..].lines().next().unwrap_or_default();
        (line, (self.span.start - start).min(line.len())..(self.span.end - start).min(line.len()))
    }

    pub(super) fn key(&self) -> (*const Source, usize) {
        (Arc::as_ptr(&self.source), self.span.start)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
