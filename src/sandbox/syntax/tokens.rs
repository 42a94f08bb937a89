//! The words and signs of a script that need not parse.

use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult};

use crate::diagnostic::Source;

pub(super) struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub starts_line: bool,
}

/// All but the comments and the spaces. A character that is no part of Luau is a token too, and the last is empty.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut lexer, mut done) = (Lexer::new_lazy(text, LuaVersion::luau()), 0);
    std::iter::from_fn(move || {
        let (start, end) = loop {
            match lexer.process_next()? {
                LexerResult::Ok(token) | LexerResult::Recovered(token, _)
                    if token.token_type().is_trivia() => {}
                LexerResult::Ok(token) | LexerResult::Recovered(token, _) => {
                    break (token.start_position(), token.end_position());
                }
                LexerResult::Fatal(errors) => break errors.first()?.range(),
            }
        };
        let span = start.bytes()..end.bytes();
        let starts_line = done == 0 || text.get(done..span.start)?.contains('\n');
        done = span.end;
        Some(Token { text: text.get(span.clone())?, span, starts_line })
    })
}

/// Whether a script has `text` in quotes.
pub(crate) fn has_string(script: &Source, text: &str) -> bool {
    const QUOTES: [char; 2] = ['"', '\''];
    tokens(&script.text)
        .any(|token| token.text.starts_with(QUOTES) && token.text.trim_matches(QUOTES) == text)
}
