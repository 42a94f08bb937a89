//! Goes once through a script that Luau has accepted, and builds no tree. It notes what the script mentions, and
//! puts a call of the host where Luau gives it no other say. No line is added or lost.
//!
//! | Written | Loaded |
//! |---|---|
//! | `for k, v in t do` | `for k, v in __iterate( t )do` |
//! | `if next(t) then` | `if __test(next)(t) then` |
//! | `n = 1`, in a function that has no local `n` | `__assign("n"); n = 1` |

mod expressions;
mod statements;
mod types;

use std::ops::Range;
use std::sync::Arc;

use super::outline::{Mention, Outline, Usage};
use super::tokens::{Token, Tokens, tokens};
use crate::diagnostic::{Diagnostic, Result, Source, Splice};

/// Takes what a `for` loops over, and gives a table the order of `pairs`.
pub(crate) const ITERATE: &str = "__iterate";
/// Takes `next`, and gives a function that says only whether a table has a key, which needs no order.
pub(crate) const TEST: &str = "__test";
/// Takes the name of a local that is about to be assigned, and fails if it is frozen.
pub(crate) const ASSIGN: &str = "__assign";

type Span = Range<usize>;

/// A script's outline, and the changes with which it is to be loaded.
pub(super) fn read(source: &Arc<Source>) -> Result<(Outline, Vec<Splice>)> {
    let (token, ahead, mentions, splices, loops, locals) = Default::default();
    let rest = tokens(&source.text);
    let mut reader =
        Reader { source, token, ahead, rest, mentions, splices, loops, locals, own: None, fault: None };
    reader.take();
    reader.take();
    let returns = reader.block();
    reader.expect("");

    let Reader { mut mentions, mut splices, loops, fault, .. } = reader;
    // A field is noted as read before it is known to be called or assigned, so the later note stands.
    mentions.reverse();
    mentions.sort_by_key(|mention| mention.place.span.start);
    mentions.dedup_by_key(|mention| mention.place.span.start);
    let outline = Outline { mentions, returns };
    let ordered =
        ["ipairs", "pairs"].map(|name| (!outline.named(name).any(Mention::is_binding)).then_some(name));
    for (subject, _) in loops.iter().filter(|(_, callee)| callee.is_none() || !ordered.contains(callee)) {
        splices.push((subject.start..subject.start, format!(" {ITERATE}(")));
        splices.push((subject.end..subject.end, ")".to_owned()));
    }
    fault.map_or(Ok((outline, splices)), Err)
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    token: Token<'a>,
    ahead: Token<'a>,
    rest: Tokens<'a>,
    mentions: Vec<Mention>,
    splices: Vec<Splice>,
    /// What lies between each `in` and its `do`, and the function that it calls.
    loops: Vec<(Span, Option<&'a str>)>,
    /// The locals in scope; and how many of them there were where the innermost function began.
    locals: Vec<&'a str>,
    own: Option<usize>,
    fault: Option<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn take(&mut self) -> Token<'a> {
        let next = std::mem::replace(&mut self.ahead, self.rest.next().unwrap_or_default());
        let token = std::mem::replace(&mut self.token, next);
        // With one of these, a script could get round them.
        if [ASSIGN, ITERATE, TEST].contains(&token.text) {
            let fault = Diagnostic::new(format!("the name `{}` belongs to the sandbox", token.text));
            self.fault
                .get_or_insert(fault.at(&self.source.place(token.span.clone())).hint("choose another name"));
        }
        token
    }

    fn skip(&mut self, text: &str) -> bool {
        (self.token.text == text).then(|| self.take()).is_some()
    }

    /// Luau has accepted the script, so this fails only for syntax that is newer than this reader.
    fn expect(&mut self, text: &str) -> Span {
        let token = self.take();
        if token.text != text {
            let place = self.source.place(token.span.clone());
            self.fault.get_or_insert_with(|| Diagnostic::new("this syntax is not supported").at(&place));
        }
        token.span
    }

    /// One or more of `item`, with commas between them.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = vec![item(self)];
        while self.skip(",") {
            items.push(item(self));
        }
        items
    }

    fn text(&self, span: &Span) -> &'a str {
        &self.source.text[span.clone()]
    }

    fn note(&mut self, owner: Option<Span>, name: Span, usage: Usage) {
        self.mentions.push(Mention { place: self.source.place(name), owner, usage });
    }
}
