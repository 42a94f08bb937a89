//! Fills in a page's template.

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result, printable};

const TEMPLATES: [(&str, &str); 8] = [
    ("contest.html", include_str!("contest.html")),
    ("contest.css", include_str!("contest.css")),
    ("contest.js", include_str!("contest.js")),
    ("frame.html", include_str!("frame.html")),
    ("curve.html", include_str!("curve.html")),
    ("tournament.html", include_str!("tournament.html")),
    ("page.css", include_str!("page.css")),
    ("tournament.js", include_str!("tournament.js")),
];

/// `context["data"]` is for the page's script, and reaches the template as JSON.
pub fn render(template: &str, mut context: Value) -> Result<String> {
    make_printable(&mut context);
    // Inside a script element, only `<` could end it.
    context["data"] = context["data"].to_string().replace('<', "\\u003c").into();
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    let added = TEMPLATES.iter().try_for_each(|&(name, text)| templates.add_template(name, text));
    let page = added.and_then(|()| templates.get_template(template)?.render(Serde(&context)));
    page.map_err(|error| Diagnostic::new(format!("cannot make the page: {error}")))
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
