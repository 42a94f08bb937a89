//! Reads statements, and keeps track of the locals in scope.

use super::expressions::{Expression, Path};
use super::{ASSIGN, Reader, Usage};

const BLOCK_ENDS: [&str; 5] = ["", "else", "elseif", "end", "until"];
const COMPOUND_ASSIGNMENTS: [&str; 8] = ["+=", "-=", "*=", "/=", "//=", "%=", "^=", "..="];

impl<'a> Reader<'a> {
    /// Says whether it ends with a `return`.
    pub(super) fn block(&mut self) -> bool {
        let (outer, mut returns) = (self.locals.len(), false);
        while !BLOCK_ENDS.contains(&self.token.text) {
            returns = self.token.text == "return";
            self.statement();
            self.skip(";");
        }
        self.locals.truncate(outer);
        returns
    }

    fn statement(&mut self) {
        let start = self.token.span.start;
        self.attributes();
        if self.skip("if") {
            self.branches();
        } else if self.skip("while") {
            self.condition();
            self.body();
        } else if self.token.text == "do" {
            self.body();
        } else if self.skip("for") {
            self.for_loop();
        } else if self.skip("repeat") {
            self.block();
            self.expect("until");
            self.condition();
        } else if self.skip("function") {
            self.function_statement(start);
        } else if self.skip("local") {
            self.declaration();
        } else if self.skip("return") {
            if !BLOCK_ENDS.contains(&self.token.text) && self.token.text != ";" {
                self.list(Self::expression);
            }
        } else if !self.skip("break") {
            self.other_statement(start);
        }
    }

    fn branches(&mut self) {
        loop {
            self.condition();
            self.expect("then");
            self.block();
            if !self.skip("elseif") {
                break;
            }
        }
        if self.skip("else") {
            self.block();
        }
        self.expect("end");
    }

    fn body(&mut self) {
        self.expect("do");
        self.block();
        self.expect("end");
    }

    fn for_loop(&mut self) {
        let outer = self.locals.len();
        self.list(Self::local);
        let (opener, values) = (self.take(), self.list(Self::expression));
        if opener.text == "in" {
            self.loops.push((opener.span.end..self.token.span.start, values[0].callee));
        }
        self.body();
        self.locals.truncate(outer);
    }

    /// What follows `local` or `const`.
    fn declaration(&mut self) {
        if self.skip("function") {
            self.local();
            self.function_body();
        } else {
            self.list(Self::local);
            if self.skip("=") {
                self.list(Self::expression);
            }
        }
    }

    fn local(&mut self) -> &'a str {
        let name = self.take();
        if name.is_word() {
            self.locals.push(name.text);
            self.note(None, name.span, Usage::Local);
        }
        self.annotation();
        name.text
    }

    fn function_statement(&mut self, start: usize) {
        let (mut owner, mut name, mut has_colon) = (None, self.take().span, false);
        while matches!(self.token.text, "." | ":") {
            has_colon = self.take().text == ":";
            owner = Some(std::mem::replace(&mut name, self.take().span));
        }
        if owner.is_none() {
            self.guard(start, self.text(&name));
        }
        let mut parameters = self.function_body();
        if has_colon {
            parameters.insert(0, "self".to_owned());
        }
        self.note(owner, name, Usage::Defined { parameters, has_colon });
    }

    /// All that follows a function's name. It gives the names of the parameters.
    pub(super) fn function_body(&mut self) -> Vec<String> {
        let (outer, outer_own) = (self.locals.len(), self.own.replace(self.locals.len()));
        self.type_parameters();
        self.expect("(");
        let parameters = if self.token.text == ")" { Vec::new() } else { self.list(Self::local) };
        self.expect(")");
        self.annotation();
        self.block();
        self.expect("end");
        self.locals.truncate(outer);
        self.own = outer_own;
        parameters.into_iter().filter(|name| *name != "...").map(str::to_owned).collect()
    }

    /// A call, an assignment, or what starts with a word that is a keyword only there.
    fn other_statement(&mut self, start: usize) {
        let path = self.path();
        if matches!(self.token.text, "," | "=") && !path.is_call {
            let mut targets = vec![path];
            if self.skip(",") {
                targets.extend(self.list(Self::path));
            }
            self.expect("=");
            let mut values = self.list(Self::expression).into_iter();
            targets.into_iter().for_each(|target| self.assign(start, target, values.next()));
        } else if COMPOUND_ASSIGNMENTS.contains(&self.token.text) {
            self.take();
            self.expression();
            self.assign(start, path, None);
        } else if !path.is_call {
            match self.text(&path.span) {
                "const" => self.declaration(),
                "continue" => {}
                "type" => self.type_statement(),
                _ => {
                    self.expect("type");
                    self.type_statement();
                }
            }
        }
    }

    fn assign(&mut self, start: usize, target: Path<'a>, value: Option<Expression>) {
        let Path { span, owner, name: Some(name), is_indexed, .. } = target else { return };
        if owner.is_none() && !is_indexed {
            self.guard(start, self.text(&name));
        }
        let usage = match value.and_then(|value| value.parameters).filter(|_| !is_indexed) {
            Some(parameters) => Usage::Defined { parameters, has_colon: false },
            None => Usage::Assigned { target: self.text(&(span.start..name.end)).to_owned(), is_indexed },
        };
        self.note(owner, name, usage);
    }

    /// A file's own statements run before anything is frozen, and a function's own locals are new at each call.
    fn guard(&mut self, start: usize, name: &str) {
        if self.own.is_some_and(|own| !self.locals[own..].contains(&name)) {
            self.splices.push((start..start, format!(" {ASSIGN}(\"{name}\"); ")));
        }
    }
}
