//! Errors that point into a file.

mod decode;
mod source;
mod spelling;

use std::borrow::Cow;
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub(crate) use source::Splice;
pub use source::{Place, Source};
pub(crate) use spelling::{did_you_mean, is_near_miss, nearest};

/// A result whose error is one [`Diagnostic`], unless it names another.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// One fault: what is wrong, where, and what to do about it.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    is_warning: bool,
    message: String,
    place: Option<Place>,
    hint: Option<String>,
    related: Vec<(Place, String)>,
    notes: Vec<String>,
    missing: Option<String>,
}

impl Diagnostic {
    /// An error with no place yet.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// A likely slip, which stops nothing.
    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self(Box::new(Details { is_warning: true, message: message.into(), ..Details::default() }))
    }

    /// "`name` does not exist", with the nearest of the names that do.
    pub(crate) fn unknown(what: &str, name: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::new(format!("{what} `{name}` does not exist"))
            .maybe_hint(did_you_mean(name, known))
            .missing(name)
    }

    /// Marks the fault as no more than that nothing has this name.
    pub(crate) fn missing(mut self, name: &str) -> Self {
        self.0.missing = Some(name.to_owned());
        self
    }

    pub(crate) fn missing_name(&self) -> Option<&str> {
        self.0.missing.as_deref()
    }

    /// Points at `place`, unless code nearer to the fault has already given one.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    pub(crate) fn maybe_at(self, place: Option<&Place>) -> Self {
        place.into_iter().fold(self, Self::at)
    }

    /// Says what to do.
    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        self.maybe_hint(Some(hint.into()))
    }

    pub(crate) fn maybe_hint(mut self, hint: Option<String>) -> Self {
        self.0.hint = hint.or(self.0.hint.take());
        self
    }

    /// Shows a second place that is part of the fault.
    pub(crate) fn related(mut self, place: &Place, label: impl Into<String>) -> Self {
        self.0.related.push((place.clone(), label.into()));
        self
    }

    /// Adds a line of context, such as the turn or a step of a traceback.
    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is wrong.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The circumstances, nearest first.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// Whether this is only a likely slip.
    pub fn is_warning(&self) -> bool {
        self.0.is_warning
    }

    /// The message with its lines of source, in a terminal's colours or without.
    pub(crate) fn render(&self, styled: bool) -> String {
        let Details { is_warning, message, place, hint, related, notes, .. } = &*self.0;
        let level = if *is_warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(excerpt(message)));
        if let Some(place) = place {
            group = group.element(snippet(place, AnnotationKind::Primary, hint.as_deref()));
        } else if let Some(hint) = hint {
            group = group.element(Level::HELP.message(excerpt(hint)));
        }
        let related = related.iter().map(|(at, label)| snippet(at, AnnotationKind::Context, Some(label)));
        let notes = notes.iter().map(|note| Level::NOTE.message(excerpt(note)));
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(related).elements(notes)])
    }
}

fn snippet<'a>(
    place: &'a Place,
    kind: AnnotationKind,
    label: Option<&str>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let (line, span) = place.first_line();
    Snippet::source(line)
        .path(printable(&place.source.name))
        .line_start(place.line())
        .fold(false)
        .annotation(kind.span(span).label(label.map(excerpt)))
}

/// As much of a message as a person would read: a script can raise one of any length.
fn excerpt(text: &str) -> String {
    let end = text.floor_char_boundary(2000);
    format!("{}{}", printable(&text[..end]), if end < text.len() { "..." } else { "" })
}

/// Users' text as one line that a terminal shows and does not obey.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |_| false)
}

/// Like [`printable`], but keeps the line breaks and tabs that a script prints.
pub(crate) fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, |c| matches!(c, '\n' | '\t'))
}

/// Whether a terminal would act on this character, or turn the text around it.
pub(crate) fn is_obeyed(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, keep: impl Fn(char) -> bool) -> Cow<'_, str> {
    let is_unsafe = |c: char| is_obeyed(c) && !keep(c);
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

/// All the faults that one run found.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// More than this would only scroll the first ones away.
    const MOST_SHOWN: usize = 100;

    pub(crate) fn push(&mut self, fault: Diagnostic) {
        self.0.push(fault);
    }

    pub(crate) fn extend(&mut self, faults: impl IntoIterator<Item = Diagnostic>) {
        self.0.extend(faults);
    }

    /// Whether there are more than are shown. Each can cost a search of all names, so readers stop here.
    pub(crate) fn is_full(&self) -> bool {
        self.0.len() > Self::MOST_SHOWN
    }

    /// Does `check` to each of `items` and keeps the faults, until it is full.
    pub(crate) fn check_each<I, T, E: Into<Diagnostics>>(
        &mut self,
        items: impl Iterator<Item = I>,
        mut check: impl FnMut(I) -> Result<T, E>,
    ) {
        for item in items {
            if self.is_full() {
                return;
            }
            self.keep(check(item));
        }
    }

    /// The value of `result`; or nothing, and its faults are kept for later.
    pub(crate) fn keep<T>(&mut self, result: Result<T, impl Into<Diagnostics>>) -> Option<T> {
        result.map_err(|faults| self.0.extend(faults.into())).ok()
    }

    /// `value`, if nothing was wrong.
    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self.distinct()) }
    }

    /// Each fault once, though several entries may have inherited it.
    pub(crate) fn distinct(mut self) -> Self {
        let mut seen = rustc_hash::FxHashSet::default();
        self.0.retain(|fault| seen.insert((fault.place().map(Place::key), fault.message().to_owned())));
        self
    }

    pub(crate) fn render(&self, styled: bool) -> String {
        let mut parts: Vec<_> = self.0.iter().take(Self::MOST_SHOWN).map(|one| one.render(styled)).collect();
        if self.0.len() > Self::MOST_SHOWN {
            parts.push(format!("... and at least {} more", self.0.len() - Self::MOST_SHOWN));
        }
        parts.join("\n\n")
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(faults: I) -> Self {
        Self(faults.into_iter().collect())
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(fault: Diagnostic) -> Self {
        Self(vec![fault])
    }
}

/// A running script stops at its first fault.
impl From<Diagnostics> for Diagnostic {
    fn from(faults: Diagnostics) -> Self {
        faults.into_iter().next().unwrap_or_else(|| Diagnostic::new("unknown fault"))
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostics {}

/// A number as a message shows it, however large.
pub(crate) fn number_text(value: f64) -> String {
    if value.abs() >= 1e15 { format!("{value:e}") } else { value.to_string() }
}
