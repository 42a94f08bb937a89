//! Names the habit of another language that keeps a script from parsing.

use std::ops::Range;
use std::sync::Arc;

use super::tokens::{Token, tokens};
use crate::diagnostic::{Diagnostic, Source};
use crate::sandbox::dialect::SCRIPT;

/// Each costs a compilation of the script.
const MOST_TRIED: usize = 12;

/// Tokens that follow each other, with `WORD` for any word on the same line, and `^` before one that starts its line;
/// then what is wrong, and what to write. Some are sound Luau in other places, and so have
/// something to put in their place: they are the mistake only if Luau then reads further.
type Rule = (&'static str, &'static str, &'static str, Option<&'static str>);

const BITS: &str = "use `bit32.band`, `bor`, `bxor`, `bnot`, `lshift` and `rshift`";
const JUMPS: &str = "use `continue`, `break` or an `if`";
const COMMENT: &str = "start a comment with `--`";
const BRACES: &str = "a block has no braces";
const BLOCKS: &str = "write `if ... then ... end`, `while ... do ... end` or `function ... end`";
const QUOTES: &str = "write straight quotes: \"text\"";

const RULES: &[Rule] = &[
    ("& &", "Luau has no `&&`", "write `and`", None),
    ("| |", "Luau has no `||`", "write `or`", None),
    ("! =", "Luau has no `!=`", "write `~=` for \"not equal\"", None),
    ("! ==", "Luau has no `!==`", "write `~=` for \"not equal\"", None),
    ("< >", "Luau has no `<>`", "write `~=` for \"not equal\"", Some("~=")),
    ("!", "Luau has no `!`", "write `not`", None),
    ("== =", "Luau has no `===`", "write `==`", None),
    ("+ +", "Luau has no `++`", "write `+= 1`", None),
    ("* *", "Luau has no `**`", "write `^`", None),
    ("= <", "Luau has no `=<`", "write `<=`", Some("<=")),
    ("= >", "Luau has no `=>`", "write `>=`, or `function(x) return ... end`", None),
    ("“", "a string cannot have curly quotes", QUOTES, None),
    ("”", "a string cannot have curly quotes", QUOTES, None),
    ("„", "a string cannot have curly quotes", QUOTES, None),
    ("‘", "a string cannot have curly quotes", QUOTES, None),
    ("’", "a string cannot have curly quotes", QUOTES, None),
    ("–", "this dash is not a minus sign", "write `-`, or `--` for a comment", None),
    ("—", "this dash is not a minus sign", "write `-`, or `--` for a comment", None),
    ("−", "this dash is not a minus sign", "write `-`", None),
    ("\u{a0}", "this is a no-break space", "type an ordinary space in its place", None),
    ("/ *", "`/*` does not start a comment", "write `--[[ ... ]]`, or `--` for one line", None),
    ("^//", "`//` does not start a comment", COMMENT, Some("--")),
    ("// WORD", "`//` does not start a comment", COMMENT, Some("--")),
    ("^#", "`#` does not start a comment", COMMENT, Some("--")),
    ("else {", BRACES, BLOCKS, Some("else")),
    ("then {", BRACES, BLOCKS, Some("then")),
    ("do {", BRACES, BLOCKS, None),
    ("else :", "a block starts with no colon", "write `else`, and close the `if` with `end`", None),
    ("elif", "Luau has no `elif`", "write `elseif`", Some("elseif")),
    ("elsif", "Luau has no `elsif`", "write `elseif`", Some("elseif")),
    (
        "for (",
        "a `for` has no brackets",
        "write `for i = 1, 10 do` or `for _, item in ipairs(list) do`",
        None,
    ),
    ("^def WORD", "Luau has no `def`", "write `function name(...) ... end`", None),
    ("^var WORD", "Luau has no `var`", "write `local`", None),
    ("^let WORD", "Luau has no `let`", "write `local`", None),
    ("^int WORD", "a variable starts with no type", "write `local`", None),
    ("^double WORD", "a variable starts with no type", "write `local`", None),
    ("^float WORD", "a variable starts with no type", "write `local`", None),
    (
        ": WORD",
        "this method is not called",
        "add brackets, as in `foe:is_alive()`; a field has a dot",
        Some(":f()"),
    ),
    ("= [", "a list has no square brackets", "write `{ 1, 2, 3 }`", None),
    ("?", "Luau has no `? :`", "write `if condition then a else b`", Some("--")),
    ("goto WORD", "Luau has no `goto`", JUMPS, None),
    (":: WORD ::", "Luau has no `goto`, and so no labels", JUMPS, None),
    ("local WORD < WORD >", "locals have no `<const>` or `<close>`", "leave it out", None),
    ("&", "Luau has no bit operators", BITS, Some("+")),
    ("|", "Luau has no bit operators", BITS, Some("+")),
    ("< <", "Luau has no bit operators", BITS, Some("+")),
    ("> >", "Luau has no bit operators", BITS, Some("+")),
    ("~", "Luau has no bit operators", BITS, None),
];

/// How far to look for the end of a line or of a condition, in tokens.
const FARTHEST: usize = 200;

/// Why Luau cannot compile `source`.
pub(super) fn explain(source: &Arc<Source>, error: mlua::Error) -> Diagnostic {
    let (line, words) = complaint(error);
    find(source, line).unwrap_or_else(|| Diagnostic::new(words).at(&source.line(line)))
}

/// The line and the words of the compiler's complaint.
fn complaint(error: mlua::Error) -> (usize, String) {
    let mlua::Error::SyntaxError { message, .. } = error else { return (1, error.to_string()) };
    let located = message.split_once(": ").and_then(|(line, words)| Some((line.parse().ok()?, words.into())));
    located.unwrap_or((1, message))
}

/// The mistake behind Luau's complaint about `line`, if it is a known one. It may lie on an earlier line.
fn find(source: &Arc<Source>, line: usize) -> Option<Diagnostic> {
    let tokens: Vec<_> = tokens(&source.text).collect();
    let (near, end) = (source.line(line.saturating_sub(1)).span.start, source.line(line).span.end);
    let read = tokens.partition_point(|token| token.span.start < end);
    let tails = || (0..read).map(|at| &tokens[at..tokens.len().min(at + FARTHEST)]);
    let mut tries = 0..MOST_TRIED;
    let by_rule = |tail: &[Token]| {
        let (rule, span) = RULES.iter().find_map(|rule| Some((rule, matches(rule, tail)?)))?;
        let &(_, message, hint, replacement) = rule;
        let is_cause = replacement.is_none_or(|replacement| {
            let on_line = (0..tail.len()).take_while(|&at| at == 0 || !tail[at].starts_line);
            let repeats: Vec<_> = on_line.filter_map(|at| matches(rule, &tail[at..])).collect();
            span.start >= near && tries.next().is_some() && reads_past(line, source, &repeats, replacement)
        });
        is_cause.then(|| mistake(source, &span, message, hint))
    };
    (tails().find_map(by_rule))
        .or_else(|| tails().find_map(|tail| in_heading(source, tail)))
        .or_else(|| else_if(source, &tokens))
}

fn mistake(source: &Arc<Source>, span: &Range<usize>, message: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(message).at(&source.place(span.clone())).hint(hint)
}

/// Where the first of `tokens` are, if they are those of the rule.
fn matches((pattern, ..): &Rule, tokens: &[Token]) -> Option<Range<usize>> {
    let mut rest = tokens.iter();
    let end = pattern.split(' ').try_fold(0, |_, wanted| {
        let token = rest.next()?;
        let is_match = match wanted.strip_prefix('^') {
            Some(first) => token.starts_line && token.text == first,
            None if wanted == "WORD" => !token.starts_line && token.text.starts_with(char::is_alphabetic),
            None => token.text == wanted,
        };
        is_match.then_some(token.span.end)
    })?;
    Some(tokens[0].span.start..end)
}

fn reads_past(line: usize, source: &Source, spans: &[Range<usize>], replacement: &str) -> bool {
    let mended = source.spliced(spans.iter().map(|span| (span.clone(), replacement.to_owned())).collect());
    SCRIPT.compile(&mended).err().is_none_or(|error| complaint(error).0 > line)
}

/// A mistake in what opens a block, if `tokens` start with that.
fn in_heading(source: &Arc<Source>, tokens: &[Token]) -> Option<Diagnostic> {
    let (keyword, rest) = tokens.split_first()?;
    let opener = match keyword.text {
        "if" | "elseif" => "then",
        "for" | "while" => "do",
        "function" => {
            let next = rest.iter().skip_while(|token| token.text != ")").nth(1)?;
            return (next.text == "{").then(|| mistake(source, &next.span, BRACES, BLOCKS));
        }
        _ => return None,
    };
    let ends = ["", "break", "do", "end", "for", "function", "if", "local", "return", "then", "while"];
    let length = rest.iter().position(|token| ends.contains(&token.text))?;
    let (heading, end) = (&rest[..length], &rest[length]);
    if end.text == opener {
        let equals = heading.iter().take_while(|token| token.text != "{").find(|token| token.text == "=");
        let equals = equals.filter(|_| keyword.text != "for")?;
        return Some(mistake(
            source,
            &equals.span,
            "a condition compares with `==`, not with `=`",
            "write `==`",
        ));
    } else if matches!(end.text, "function" | "if") && !end.starts_line {
        // It may be a part of the condition.
        return None;
    }
    let follows_value =
        |token: &Token| token.text.ends_with(|c: char| c.is_alphanumeric() || ")]\"'".contains(c));
    Some(match heading.windows(2).find(|pair| follows_value(&pair[0]) && pair[1].text == "{") {
        Some(pair) => mistake(source, &pair[1].span, BRACES, BLOCKS),
        None => {
            let message = format!("this `{}` has no `{opener}`", keyword.text);
            mistake(source, &keyword.span, &message, &format!("write `{} ... {opener}`", keyword.text))
        }
    })
}

/// `else if` is sound, but opens a block of its own, whose `end` is missed only where the file ends.
fn else_if(source: &Arc<Source>, tokens: &[Token]) -> Option<Diagnostic> {
    let is_pair = |pair: &&[Token]| pair[0].text == "else" && pair[1].text == "if" && !pair[1].starts_line;
    let all: Vec<_> =
        tokens.windows(2).filter(is_pair).map(|pair| pair[0].span.start..pair[1].span.end).collect();
    let mut choices = all.chunks(all.len().max(1)).chain(all.chunks(1)).take(MOST_TRIED);
    let spans = choices.find(|spans| reads_past(usize::MAX, source, spans, "elseif"))?;
    let message = "`else if` opens a second `if`, which has no `end`";
    Some(mistake(source, &spans[0], message, "write `elseif`, as one word"))
}
