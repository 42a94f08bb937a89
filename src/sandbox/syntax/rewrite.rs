//! Puts a call of the host where Luau gives it no other say. No line is added or lost.
//!
//! | Written | Loaded |
//! |---|---|
//! | `for k, v in t do` | `for k, v in __iterate( t )do` |
//! | `if next(t) then` | `if __test(next)(t) then` |
//! | `n = 1`, in a function that has no local `n` | `__assign("n"); n = 1` |

use std::sync::Arc;

use full_moon::ast::luau::{ElseIfExpression, IfExpression};
use full_moon::ast::{
    Assignment, Ast, BinOp, Block, CompoundAssignment, ElseIf, Expression, FunctionBody, FunctionCall,
    FunctionDeclaration, GenericFor, If, LocalAssignment, LocalFunction, NumericFor, Repeat, UnOp, Var,
    While,
};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenReference};
use full_moon::visitors::Visitor;

use super::outline::{Outline, first_name, parameters, span};
use crate::diagnostic::{Diagnostic, Place, Result, Source, Splice};

/// Takes what a `for` loops over, and gives a table the order of `pairs`.
pub(crate) const ITERATE: &str = "__iterate";
/// Takes `next`, and gives a function that says only whether a table has a key, which needs no order.
pub(in crate::sandbox) const TEST: &str = "__test";
/// Takes the name of a local that is about to be assigned, and fails if it is frozen.
pub(crate) const ASSIGN: &str = "__assign";
/// A script that has none of these words is left as it is.
pub(super) const TRIGGERS: [&str; 3] = ["for", "function", "next"];

pub(super) fn code(source: &Arc<Source>, ast: &Ast, outline: &Outline) -> Result<String> {
    let is_the_hosts = |name: &&str| !outline.named(name).any(|mention| mention.is_binding());
    let mut rewriter = Rewriter {
        source,
        ordered: ["ipairs", "pairs"].into_iter().filter(is_the_hosts).collect(),
        locals: Vec::new(),
        scopes: Vec::new(),
        functions: Vec::new(),
        splices: Vec::new(),
        reserved: None,
    };
    rewriter.visit_ast(ast);
    match rewriter.reserved {
        Some(place) => Err(Diagnostic::new(format!("the name `{}` belongs to the sandbox", place.text()))
            .at(&place)
            .hint("choose another name")),
        None => Ok(source.spliced(rewriter.splices)),
    }
}

struct Rewriter<'a> {
    source: &'a Arc<Source>,
    /// The functions that a `for` can be left to call.
    ordered: Vec<&'static str>,
    /// The locals in scope; and how many of them there were where each open scope, and function, began.
    locals: Vec<&'a str>,
    scopes: Vec<usize>,
    functions: Vec<usize>,
    splices: Vec<Splice>,
    /// A use of one of the names above, with which a script could get round them.
    reserved: Option<Place>,
}

impl<'a> Rewriter<'a> {
    fn text(&self, token: &TokenReference) -> &'a str {
        &self.source.text[span(token)]
    }

    fn insert(&mut self, at: usize, text: String) {
        self.splices.push((at..at, text));
    }

    fn declare<'n>(&mut self, names: impl IntoIterator<Item = &'n TokenReference>) {
        for name in names {
            self.locals.push(self.text(name));
        }
    }

    fn open_scope<'n>(&mut self, names: impl IntoIterator<Item = &'n TokenReference>) {
        self.scopes.push(self.locals.len());
        self.declare(names);
    }

    fn close_scope(&mut self) {
        self.locals.truncate(self.scopes.pop().unwrap_or_default());
    }

    /// A file's own statements run before anything is frozen, and a function's own locals are new at each call.
    fn guard(&mut self, statement: &impl Node, name: &TokenReference) {
        let name = self.text(name);
        if let Some(&own) = self.functions.last()
            && !self.locals[own..].contains(&name)
            && let Some(start) = statement.start_position()
        {
            self.insert(start.bytes(), format!(" {ASSIGN}(\"{name}\"); "));
        }
    }

    /// The name of the function, if `call` is one plain call such as `next(t)`.
    fn callee(call: &FunctionCall) -> Option<&TokenReference> {
        first_name(call.prefix()).filter(|_| call.suffixes().count() == 1)
    }

    /// Notes that all that matters of `value` is whether it is there.
    fn test(&mut self, value: &Expression) {
        match value {
            Expression::Parentheses { expression, .. } => self.test(expression),
            Expression::BinaryOperator { binop: BinOp::And(_), rhs, .. } => self.test(rhs),
            Expression::BinaryOperator { lhs, binop: BinOp::Or(_), rhs } => {
                self.test(lhs);
                self.test(rhs);
            }
            Expression::FunctionCall(call)
                if let Some(name) = Self::callee(call)
                    && self.text(name) == "next" =>
            {
                self.splices.push((span(name), format!("{TEST}(next)")));
            }
            _ => {}
        }
    }
}

impl Visitor for Rewriter<'_> {
    fn visit_identifier(&mut self, name: &Token) {
        let span = name.start_position().bytes()..name.end_position().bytes();
        if self.source.text.get(span.clone()).is_some_and(|name| [ASSIGN, ITERATE, TEST].contains(&name)) {
            self.reserved.get_or_insert_with(|| self.source.place(span));
        }
    }

    fn visit_block(&mut self, _: &Block) {
        self.open_scope([]);
    }

    fn visit_block_end(&mut self, _: &Block) {
        self.close_scope();
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.functions.push(self.locals.len());
        self.open_scope(parameters(body));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.functions.pop();
        self.close_scope();
    }

    fn visit_numeric_for(&mut self, heading: &NumericFor) {
        self.open_scope([heading.index_variable()]);
    }

    fn visit_numeric_for_end(&mut self, _: &NumericFor) {
        self.close_scope();
    }

    fn visit_generic_for(&mut self, heading: &GenericFor) {
        self.open_scope(heading.names());
        let is_ordered = matches!(heading.expressions().iter().next(), Some(Expression::FunctionCall(call))
            if Self::callee(call).is_some_and(|name| self.ordered.contains(&self.text(name))));
        if !is_ordered {
            self.insert(span(heading.in_token()).end, format!(" {ITERATE}("));
            self.insert(span(heading.do_token()).start, ")".to_owned());
        }
    }

    fn visit_generic_for_end(&mut self, _: &GenericFor) {
        self.close_scope();
    }

    fn visit_local_assignment(&mut self, local: &LocalAssignment) {
        self.declare(local.names());
    }

    fn visit_local_function(&mut self, function: &LocalFunction) {
        self.declare([function.name()]);
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        for target in assignment.variables() {
            if let Var::Name(name) = target {
                self.guard(assignment, name);
            }
        }
    }

    fn visit_compound_assignment(&mut self, assignment: &CompoundAssignment) {
        if let Var::Name(name) = assignment.lhs() {
            self.guard(name, name);
        }
    }

    fn visit_function_declaration(&mut self, function: &FunctionDeclaration) {
        let names: Vec<_> = function.name().names().iter().chain(function.name().method_name()).collect();
        if let [name] = names[..] {
            self.guard(function, name);
        }
    }

    fn visit_expression(&mut self, expression: &Expression) {
        let is_nil =
            |value: &Expression| matches!(value, Expression::Symbol(symbol) if self.text(symbol) == "nil");
        match expression {
            Expression::UnaryOperator { unop: UnOp::Not(_), expression } => self.test(expression),
            Expression::BinaryOperator { lhs, binop: BinOp::And(_), .. } => self.test(lhs),
            Expression::BinaryOperator { lhs, binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_), rhs }
                if is_nil(lhs) || is_nil(rhs) =>
            {
                self.test(lhs);
                self.test(rhs);
            }
            _ => {}
        }
    }

    fn visit_if(&mut self, branch: &If) {
        self.test(branch.condition());
    }

    fn visit_else_if(&mut self, branch: &ElseIf) {
        self.test(branch.condition());
    }

    fn visit_if_expression(&mut self, branch: &IfExpression) {
        self.test(branch.condition());
    }

    fn visit_else_if_expression(&mut self, branch: &ElseIfExpression) {
        self.test(branch.condition());
    }

    fn visit_while(&mut self, heading: &While) {
        self.test(heading.condition());
    }

    fn visit_repeat(&mut self, ending: &Repeat) {
        self.test(ending.until());
    }
}
