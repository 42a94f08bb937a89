//! The names that a script mentions, and what it does with each: what hints and lints go by.

use std::ops::Range;
use std::sync::Arc;

use full_moon::ast::luau::{ConstAssignment, ConstFunction};
use full_moon::ast::{
    Assignment, Ast, Call, CompoundAssignment, Expression, Field, FunctionArgs, FunctionBody, FunctionCall,
    FunctionDeclaration, GenericFor, Index, LocalAssignment, LocalFunction, NumericFor, Parameter, Prefix,
    Suffix, Var, VarExpression,
};
use full_moon::tokenizer::{TokenReference, TokenType};
use full_moon::visitors::Visitor;

use crate::diagnostic::{Place, Source};

#[derive(Default)]
pub(crate) struct Outline {
    /// In the order in which they are written.
    pub mentions: Vec<Mention>,
    /// Whether the script ends with a `return`.
    pub returns: bool,
}

pub(crate) struct Mention {
    pub place: Place,
    /// The name before its dot or colon, if one is there.
    owner: Option<Range<usize>>,
    pub usage: Usage,
}

#[derive(PartialEq)]
pub(crate) enum Usage {
    /// Declared as a local, a parameter or a loop's variable.
    Local,
    /// Given a function. The parameters include the `self` that a colon stands for.
    Defined { parameters: Vec<String>, has_colon: bool },
    /// Given any other value. `target` is the left side up to any square bracket, such as `self.count`.
    Assigned { target: String, is_indexed: bool },
    /// Written as a key in a table's braces.
    Key,
    /// `text` is the first argument, if that is a string.
    Called { text: Option<String> },
    /// Read as a field.
    Read,
}

impl Mention {
    pub fn name(&self) -> &str {
        self.place.text()
    }

    pub fn owner(&self) -> Option<&str> {
        self.owner.clone().map(|span| &self.place.source.text[span])
    }

    pub fn is_call(&self) -> bool {
        matches!(self.usage, Usage::Called { .. })
    }

    /// Whether it gives the name a value.
    pub fn is_binding(&self) -> bool {
        !self.is_call() && self.usage != Usage::Read
    }
}

impl Outline {
    pub(super) fn of(source: &Arc<Source>, ast: &Ast) -> Self {
        let mut reader = Reader { source, mentions: Vec::new() };
        reader.visit_ast(ast);
        let mut mentions = reader.mentions;
        // What is assigned to is seen as read too, but only afterwards.
        mentions.sort_by_key(|mention| mention.place.span.start);
        mentions.dedup_by_key(|mention| mention.place.span.start);
        Self { mentions, returns: ast.nodes().last_stmt().is_some() }
    }

    pub fn named<'a>(&'a self, name: &str) -> impl DoubleEndedIterator<Item = &'a Mention> {
        self.mentions.iter().filter(move |mention| mention.name() == name)
    }

    pub fn within(&self, place: &Place) -> &[Mention] {
        let before = |at| self.mentions.partition_point(|mention| mention.place.span.start < at);
        &self.mentions[before(place.span.start)..before(place.span.end)]
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    mentions: Vec<Mention>,
}

pub(super) fn span(token: &TokenReference) -> Range<usize> {
    token.token().start_position().bytes()..token.token().end_position().bytes()
}

impl Reader<'_> {
    fn note(&mut self, owner: Option<&TokenReference>, name: &TokenReference, usage: Usage) {
        self.mentions.push(Mention { place: self.source.place(span(name)), owner: owner.map(span), usage });
    }

    fn note_locals<'a>(&mut self, names: impl IntoIterator<Item = &'a TokenReference>) {
        names.into_iter().for_each(|name| self.note(None, name, Usage::Local));
    }

    fn defined(&self, body: &FunctionBody, has_colon: bool) -> Usage {
        let written = parameters(body).map(|name| self.source.text[span(name)].to_owned());
        let parameters = has_colon.then(|| "self".to_owned()).into_iter().chain(written).collect();
        Usage::Defined { parameters, has_colon }
    }

    fn note_target(&mut self, target: &Var, value: Option<&Expression>) {
        let (first, links) = match target {
            Var::Name(name) => (Some(name), Vec::new()),
            Var::Expression(path) => (first_name(path.prefix()), path.suffixes().map(field_name).collect()),
            _ => return,
        };
        // Of `seen[key]`, it is `seen` that changes.
        let is_indexed = links.contains(&None);
        let names: Vec<_> = [first].into_iter().chain(links).map_while(|name| name).collect();
        let [.., name] = names[..] else { return };
        let usage = match value {
            Some(Expression::Function(function)) if !is_indexed => self.defined(function.body(), false),
            _ => Usage::Assigned {
                target: self.source.text[span(names[0]).start..span(name).end].to_owned(),
                is_indexed,
            },
        };
        self.note(names.iter().rev().nth(1).copied(), name, usage);
    }

    /// Notes the fields and the calls in a path such as `me.side:switch()`.
    fn note_path<'a>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'a Suffix>) {
        let (mut owner, mut last, mut suffixes) = (None, first_name(prefix), suffixes.peekable());
        while let Some(suffix) = suffixes.next() {
            let is_called = matches!(suffixes.peek(), Some(Suffix::Call(Call::AnonymousCall(_))));
            match (suffix, last) {
                (Suffix::Call(Call::MethodCall(call)), _) => {
                    self.note(last, call.name(), called(call.args()))
                }
                (Suffix::Call(Call::AnonymousCall(arguments)), Some(name)) => {
                    self.note(owner, name, called(arguments))
                }
                (Suffix::Index(Index::Dot { name, .. }), _) if !is_called => {
                    self.note(last, name, Usage::Read)
                }
                _ => {}
            }
            (owner, last) = (last, field_name(suffix));
        }
    }
}

pub(super) fn first_name(prefix: &Prefix) -> Option<&TokenReference> {
    if let Prefix::Name(name) = prefix { Some(name) } else { None }
}

fn field_name(suffix: &Suffix) -> Option<&TokenReference> {
    if let Suffix::Index(Index::Dot { name, .. }) = suffix { Some(name) } else { None }
}

pub(super) fn parameters(body: &FunctionBody) -> impl Iterator<Item = &TokenReference> {
    body.parameters()
        .iter()
        .filter_map(|parameter| if let Parameter::Name(name) = parameter { Some(name) } else { None })
}

fn called(arguments: &FunctionArgs) -> Usage {
    let first = match arguments {
        FunctionArgs::String(text) => Some(text),
        FunctionArgs::Parentheses { arguments, .. }
            if let Some(Expression::String(text)) = arguments.iter().next() =>
        {
            Some(text)
        }
        _ => None,
    };
    let text = first.and_then(|text| match text.token_type() {
        TokenType::StringLiteral { literal, .. } => Some(literal.to_string()),
        _ => None,
    });
    Usage::Called { text }
}

impl Visitor for Reader<'_> {
    fn visit_local_assignment(&mut self, local: &LocalAssignment) {
        self.note_locals(local.names());
    }

    fn visit_const_assignment(&mut self, local: &ConstAssignment) {
        self.note_locals(local.names());
    }

    fn visit_local_function(&mut self, function: &LocalFunction) {
        self.note_locals([function.name()]);
    }

    fn visit_const_function(&mut self, function: &ConstFunction) {
        self.note_locals([function.name()]);
    }

    fn visit_generic_for(&mut self, heading: &GenericFor) {
        self.note_locals(heading.names());
    }

    fn visit_numeric_for(&mut self, heading: &NumericFor) {
        self.note_locals([heading.index_variable()]);
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.note_locals(parameters(body));
    }

    fn visit_function_declaration(&mut self, function: &FunctionDeclaration) {
        let method = function.name().method_name();
        let mut names = function.name().names().iter().chain(method).collect::<Vec<_>>();
        if let Some(name) = names.pop() {
            self.note(names.pop(), name, self.defined(function.body(), method.is_some()));
        }
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        let mut values = assignment.expressions().iter();
        assignment.variables().iter().for_each(|target| self.note_target(target, values.next()));
    }

    fn visit_compound_assignment(&mut self, assignment: &CompoundAssignment) {
        self.note_target(assignment.lhs(), None);
    }

    fn visit_field(&mut self, field: &Field) {
        if let Field::NameKey { key, .. } = field {
            self.note(None, key, Usage::Key);
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.note_path(call.prefix(), call.suffixes());
    }

    fn visit_var_expression(&mut self, path: &VarExpression) {
        self.note_path(path.prefix(), path.suffixes());
    }
}
