//! The words and signs of a script that need not parse, split as Luau's `Lexer.cpp` splits them.

use std::ops::Range;

use crate::diagnostic::Source;

/// A string with values in it is one token up to each `{`, and one from each `}`.
#[derive(Clone, Default)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub starts_line: bool,
}

impl<'a> Token<'a> {
    /// Whether it is a name or a keyword.
    pub(super) fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    /// What is written between its quotes or its long brackets, if it is a string.
    pub(crate) fn string(&self) -> Option<&'a str> {
        let quote = if self.text.starts_with(['"', '\'']) { 1 } else { long_opener(self.text)? };
        self.text.get(quote..self.text.len() - quote)
    }
}

/// The signs of more than one character, each before those that it starts with.
const SIGNS: [&str; 17] =
    ["...", "..=", "..", "//=", "//", "::", "->", "==", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^="];
const SPACES: [char; 6] = [' ', '\t', '\r', '\n', '\x0b', '\x0c'];

pub(crate) struct Tokens<'a> {
    text: &'a str,
    /// Where the last token ended. None, once the end has been given.
    done: Option<usize>,
    /// For each brace that is open, whether it is in a string.
    braces: Vec<bool>,
}

/// All but the comments and the spaces. A character that is no part of Luau is a token too, and the last is empty.
pub(crate) fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, done: Some(0), braces: Vec::new() }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let done = self.done?;
        let mut rest = self.text[done..].trim_start_matches(SPACES);
        while let Some(comment) = rest.strip_prefix("--") {
            let to_end_of_line = || comment.find(['\r', '\n']).unwrap_or(comment.len());
            rest = comment[long_length(comment).unwrap_or_else(to_end_of_line)..].trim_start_matches(SPACES);
        }
        let (start, length) = (self.text.len() - rest.len(), self.length(rest));
        self.done = (length > 0).then_some(start + length);
        let starts_line = done == 0 || self.text[done..start].contains('\n');
        Some(Token { text: &rest[..length], span: start..start + length, starts_line })
    }
}

impl Tokens<'_> {
    /// That of the token with which `rest` starts.
    fn length(&mut self, rest: &str) -> usize {
        match rest.as_bytes() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(rest),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => word_length(rest),
            [quote @ (b'"' | b'\''), ..] => string_length(rest, &[*quote]),
            [b'{', ..] => {
                self.braces.push(false);
                1
            }
            [b'}', ..] if self.braces.pop() != Some(true) => 1,
            [b'`' | b'}', ..] => {
                let length = string_length(rest, b"`{");
                self.braces.extend(rest[..length].ends_with('{').then_some(true));
                length
            }
            _ => (long_length(rest))
                .or_else(|| SIGNS.iter().find(|sign| rest.starts_with(**sign)).map(|sign| sign.len()))
                .unwrap_or_else(|| rest.ceil_char_boundary(1)),
        }
    }
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

fn number_length(text: &str) -> usize {
    let digits = text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'_')).count();
    let sign = if let [b'e' | b'E', b'+' | b'-', ..] = text.as_bytes()[digits..] { 2 } else { 0 };
    digits + sign + word_length(&text[digits + sign..])
}

/// From the first character to one of `ends`, or to the end of the line if the string is not closed.
fn string_length(text: &str, ends: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += match &text.as_bytes()[at..] {
            [] | [b'\r' | b'\n', ..] => return at,
            [end, ..] if ends.contains(end) => return at + 1,
            [b'\\', b'z', ..] => text.len() - at - text[at + 2..].trim_start_matches(SPACES).len(),
            [b'\\', b'\r', b'\n', ..] | [b'\\', b'u', b'{', ..] => 3,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}

/// The length of the `[[` or `[==[` with which `text` starts, if it does.
fn long_opener(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    Some(text.len() - inside.len())
}

/// The length of the string in long brackets with which `text` starts, if it does.
fn long_length(text: &str) -> Option<usize> {
    let opener = long_opener(text)?;
    let closer = text[..opener].replace('[', "]");
    Some(text[opener..].find(&closer).map_or(text.len(), |inside| inside + 2 * opener))
}

/// Whether a script, which need not parse, seems to make a class of this name.
pub(crate) fn makes_class(script: &Source, name: &str) -> bool {
    let words: Vec<_> = tokens(&script.text).filter(|token| token.text != "(").collect();
    words.windows(2).any(|pair| {
        pair[0].text.to_lowercase().starts_with("extend")
            && pair[1].string().unwrap_or(pair[1].text).eq_ignore_ascii_case(name)
    })
}
