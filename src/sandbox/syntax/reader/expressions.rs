//! Reads expressions, and finds the calls of `next` that only ask whether a table has a key.

use super::{Reader, Span, TEST, Usage};

/// What there is to know of an expression.
#[derive(Default)]
pub(super) struct Expression<'a> {
    /// The name of the function, if it is one plain call such as `next(t)`.
    pub callee: Option<&'a str>,
    /// Its parameters, if it is a function.
    pub parameters: Option<Vec<String>>,
    /// Its text, if it is a string.
    string: Option<&'a str>,
    is_nil: bool,
    /// Each `next` whose result may be its value.
    nexts: Vec<Span>,
}

/// A name or an expression in brackets, with the fields and the calls that follow it.
#[derive(Default)]
pub(super) struct Path<'a> {
    /// Its first token.
    pub span: Span,
    /// The last name before any bracket or call, and the one before that. Of `seen[key]`, it is `seen` that changes.
    pub name: Option<Span>,
    pub owner: Option<Span>,
    pub is_indexed: bool,
    pub is_call: bool,
    value: Expression<'a>,
}

/// How tightly an operator binds. Of those that are tighter than a comparison, it matters only that they are.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "or" => 1,
        "and" => 2,
        "==" | "~=" | "<" | "<=" | ">" | ">=" => 3,
        ".." | "+" | "-" | "*" | "/" | "//" | "%" => 4,
        "^" => UNARY + 1,
        _ => return None,
    })
}

const UNARY: u8 = 5;

impl<'a> Reader<'a> {
    pub(super) fn expression(&mut self) -> Expression<'a> {
        self.operation(0)
    }

    pub(super) fn condition(&mut self) {
        let nexts = self.expression().nexts;
        self.test(nexts);
    }

    /// Notes that all that matters of these calls is whether they give anything.
    fn test(&mut self, nexts: Vec<Span>) {
        self.splices.extend(nexts.into_iter().map(|name| (name, format!("{TEST}(next)"))));
    }

    /// Reads on for as long as the operators bind more tightly than `floor`.
    fn operation(&mut self, floor: u8) -> Expression<'a> {
        let mut left = self.operand();
        while let Some(level) = precedence(self.token.text).filter(|&level| level > floor) {
            let (operator, right) = (self.take().text, self.operation(level));
            let (tested, nexts) = match operator {
                "and" => (left.nexts, right.nexts),
                "or" => (Vec::new(), [left.nexts, right.nexts].concat()),
                "==" | "~=" if left.is_nil || right.is_nil => {
                    ([left.nexts, right.nexts].concat(), Vec::new())
                }
                _ => Default::default(),
            };
            self.test(tested);
            left = Expression { nexts, ..Expression::default() };
        }
        left
    }

    fn operand(&mut self) -> Expression<'a> {
        let mut value = Expression::default();
        self.attributes();
        if matches!(self.token.text, "not" | "-" | "#") {
            let (operator, operand) = (self.take().text, self.operation(UNARY));
            self.test(if operator == "not" { operand.nexts } else { Vec::new() });
        } else if self.skip("function") {
            value.parameters = Some(self.function_body());
        } else if self.token.text == "if" {
            while self.skip("if") || self.skip("elseif") {
                self.condition();
                self.expect("then");
                self.expression();
            }
            self.expect("else");
            self.expression();
        } else if self.token.text == "{" {
            self.table();
        } else if self.token.text.starts_with('`') {
            while self.take().text.ends_with('{') {
                self.expression();
            }
        } else if self.token.text == "("
            || self.token.is_word() && !matches!(self.token.text, "nil" | "true" | "false")
        {
            value = self.path().value;
        } else {
            let literal = self.take();
            (value.string, value.is_nil) = (literal.string(), literal.text == "nil");
        }
        if self.skip("::") {
            self.skip_type();
            return Expression::default();
        }
        value
    }

    fn table(&mut self) {
        self.expect("{");
        while !matches!(self.token.text, "}" | "") {
            if self.skip("[") {
                self.expression();
                self.expect("]");
                self.expect("=");
            } else if self.token.is_word() && self.ahead.text == "=" {
                let (key, _) = (self.take(), self.take());
                self.note(None, key.span, Usage::Key);
            }
            self.expression();
            if !(self.skip(",") || self.skip(";")) {
                break;
            }
        }
        self.expect("}");
    }

    /// Notes the fields and the calls in a path such as `me.side:switch()`.
    pub(super) fn path(&mut self) -> Path<'a> {
        let first = self.take();
        let mut path = Path { span: first.span.clone(), ..Path::default() };
        if first.text == "(" {
            path.value.nexts = self.expression().nexts;
            self.expect(")");
        } else {
            path.name = Some(first.span);
        }
        // The name that was read last, if nothing has come since, and the one before it.
        let (mut owner, mut last) = (None, path.name.clone());
        loop {
            let (mut value, mut field) = (Expression::default(), None);
            match self.token.text {
                "<" if self.ahead.text == "<" => {
                    self.type_parameters();
                    path.is_call = false;
                    continue;
                }
                "." | ":" => {
                    let (_, name) = (self.take(), self.take().span);
                    self.note(last.clone(), name.clone(), Usage::Read);
                    if !path.is_indexed && path.name.is_some() {
                        path.owner = path.name.replace(name.clone());
                    }
                    (field, path.is_call) = (Some(name), false);
                }
                "[" => {
                    self.take();
                    self.expression();
                    self.expect("]");
                    path.is_call = false;
                }
                _ => {
                    let Some(text) = self.arguments() else { return path };
                    if let Some(name) = last.clone() {
                        value.callee = (name == path.span).then_some(first.text);
                        value.nexts.extend((value.callee == Some("next")).then(|| name.clone()));
                        self.note(owner, name, Usage::Called { text: text.map(str::to_owned) });
                    }
                    path.is_call = true;
                }
            }
            path.is_indexed |= field.is_none();
            (owner, last, path.value) = (last, field, value);
        }
    }

    /// Reads a call's arguments, if they come next. It gives the first, if that is a string.
    fn arguments(&mut self) -> Option<Option<&'a str>> {
        if self.skip("(") {
            let first = (self.token.text != ")").then(|| self.list(Self::expression)[0].string);
            self.expect(")");
            Some(first.flatten())
        } else if self.token.text == "{" {
            self.table();
            Some(None)
        } else {
            self.token.string().is_some().then(|| self.take().string())
        }
    }
}
