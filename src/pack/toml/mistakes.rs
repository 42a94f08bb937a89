//! Names the habit of another language, or of a word processor, that keeps TOML from parsing.

use crate::diagnostic::{Diagnostic, Place};

const COMMENTS: [&str; 4] = ["--", "//", "/*", ";"];
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// The mistake at `place`, where the parser stopped, if it is a known one.
pub(super) fn find(place: &Place) -> Option<Diagnostic> {
    let line = place.source.line(place.line());
    let (text, at) = (line.text(), place.span.start.clamp(line.span.start, line.span.end) - line.span.start);
    let fault = |start: usize, length: usize, message: &str, hint: &str| {
        let start = line.span.start + start;
        Some(Diagnostic::new(message).at(&place.source.place(start..start + length)).hint(hint))
    };
    if let Some(sign) = COMMENTS.into_iter().find(|sign| text.starts_with(sign)) {
        return fault(0, sign.len(), &format!("`{sign}` does not start a comment"), "write `#`");
    }
    // The key or the value at which it stopped.
    let before = text[..at].rfind(['=', ',', '[', '{']).map_or("", |sign| &text[..=sign]);
    let rest = text[before.len()..].trim_start();
    let (start, word) = (text.len() - rest.len(), rest.split(['=', ',', ']', '}', '#']).next()?.trim_end());
    let is_key =
        !before.ends_with('=') && (before.is_empty() || rest[word.len()..].trim_start().starts_with('='));
    let quoted = word.rfind(['"', '\'']).map_or(0, |quote| quote + 1);
    let at_word = |message: &str, right: &str| fault(start, word.len(), message, &format!("write `{right}`"));
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());

    if let Some((offset, sign)) =
        COMMENTS.into_iter().find_map(|sign| Some((rest[quoted..].find(sign)?, sign)))
    {
        let hint = if rest[quoted + offset..] == *";" { "leave it out" } else { "start a comment with `#`" };
        fault(start + quoted + offset, sign.len(), &format!("TOML has no `{sign}`"), hint)
    } else if word.contains(CURLY_QUOTES) {
        at_word("text cannot have curly quotes around it", &word.replace(CURLY_QUOTES, "\""))
    } else if word.contains(':') && !before.ends_with('=') && !text.starts_with('[') {
        at_word("a key and its value have no colon between them", &word.replacen(':', " =", 1))
    } else if is_key || text.starts_with('[') {
        None
    } else if let Some(written) = text.split_once('=').map(|(_, value)| value.trim())
        && let Some(meant) = number(&written.replacen(',', ".", 1)).filter(|_| written.contains(','))
    {
        let hint = format!("write `{meant}`; or, if it parts the thousands, leave it out");
        fault(text.len() - written.len(), written.len(), "a number has no comma", &hint)
    } else if let Some(meant) = number(word).filter(|_| ::toml::de::DeValue::parse(word).is_err()) {
        at_word("a number has a digit on each side of its point, and no extra 0 in front", &meant.to_string())
    } else if let Some(percent) = word.strip_suffix('%').and_then(number) {
        at_word("a number has no `%`", &(percent / 100.0).to_string())
    } else if word.to_lowercase().parse::<bool>().is_ok() {
        at_word("`true` and `false` have no capitals", &word.to_lowercase())
            .filter(|_| word != word.to_lowercase())
    } else if word.starts_with(char::is_alphabetic) && quoted == 0 {
        at_word("text needs quotes", &format!("\"{word}\""))
    } else {
        None
    }
}
