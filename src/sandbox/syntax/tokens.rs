//! The words and signs of a script that need not parse.

use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult};

use crate::diagnostic::Source;

pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub starts_line: bool,
}

/// All but the comments and the spaces. A character that is no part of Luau is a token too, and the last is empty.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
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

/// Whether a script, which need not parse, seems to make a class of this name.
pub(crate) fn makes_class(script: &Source, name: &str) -> bool {
    const QUOTES: [char; 2] = ['"', '\''];
    let words: Vec<_> = tokens(&script.text).map(|token| token.text).filter(|text| *text != "(").collect();
    words.windows(2).any(|pair| {
        pair[0].to_lowercase().starts_with("extend")
            && pair[1].trim_matches(QUOTES).eq_ignore_ascii_case(name)
    })
}
