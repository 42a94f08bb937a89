//! Measures an SVG document with each part counted as often as it is used, before anything unfolds it.

use resvg::usvg::roxmltree::{Document, Node};
use rustc_hash::FxHashMap;
use simplecss::{AttributeOperator, PseudoClass, StyleSheet};

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, exceeded};
use crate::render::picture::unreadable;

/// What is drawn only where something refers to it, or never.
const UNDRAWN: &str = "clipPath defs filter foreignObject marker mask metadata pattern symbol";
const SHAPES: &str = "circle ellipse line path polygon polyline rect text tspan";

/// Illustrator declares a few short entities. Long ones, and those made of others, could unfold to any size.
pub(super) fn check_entities(text: &str, name: &str, limits: &Limits) -> Result<()> {
    let mut longest = 0;
    for declaration in text.match_indices("<!ENTITY").map(|(start, _)| &text[start..]) {
        let value = declaration
            .find(['"', '\''])
            .and_then(|at| declaration[at + 1..].split(&declaration[at..=at]).next());
        if value.is_none_or(|value| value.contains(['&', '<'])) {
            return Err(unreadable(name, "its XML entities hold markup").hint("save it as plain SVG"));
        }
        longest = longest.max(value.map_or(0, str::len));
    }
    let unfolded = longest.saturating_mul(text.matches('&').count()).saturating_add(text.len());
    if unfolded > limits.svg_kilobytes.saturating_mul(1024) { Err(too_large(name, limits)) } else { Ok(()) }
}

pub(super) fn size(document: &Document, name: &str, limits: &Limits) -> Result<usize> {
    let mut survey = Survey {
        name,
        limits,
        by_id: FxHashMap::default(),
        sheet: StyleSheet::new(),
        path: Vec::new(),
        size: 0,
    };
    for node in document.descendants() {
        node.attribute("id").inspect(|id| survey.by_id.entry(id).or_default().push(node));
        let texts = node.children().filter(|_| node.has_tag_name("style")).filter_map(|child| child.text());
        texts.for_each(|text| survey.sheet.parse_more(text));
    }
    survey.sheet.rules.retain(|rule| rule.declarations.iter().any(|line| line.value.contains("url(")));
    survey.visit(document.root_element(), &[]).map(|()| survey.size)
}

fn too_large(name: &str, limits: &Limits) -> Diagnostic {
    exceeded(format!("the image `{name}` holds too much"), "svg_kilobytes", limits.svg_kilobytes)
}

struct Survey<'a, 'input> {
    name: &'a str,
    limits: &'a Limits,
    by_id: FxHashMap<&'a str, Vec<Node<'a, 'input>>>,
    sheet: StyleSheet<'a>,
    /// The elements that are being visited, one inside or by way of the other.
    path: Vec<Node<'a, 'input>>,
    size: usize,
}

/// An element that another refers to.
#[derive(Clone, Copy)]
struct Link<'a, 'input> {
    target: Node<'a, 'input>,
    /// It is a marker or a pattern, which each shape below the element gets a copy of.
    is_inherited: bool,
    is_at_each_corner: bool,
}

impl<'a, 'input> Survey<'a, 'input> {
    fn visit(&mut self, node: Node<'a, 'input>, inherited: &[Link<'a, 'input>]) -> Result<()> {
        if self.path.len() > self.limits.nesting {
            let what = format!("the image `{}` contains itself, or is nested too deeply", self.name);
            return Err(exceeded(what, "nesting", self.limits.nesting));
        }
        let text: usize =
            node.children().filter(Node::is_text).filter_map(|child| child.text()).map(str::len).sum();
        let written: usize = node.attributes().map(|attribute| attribute.value().len()).sum();
        // Each letter becomes an outline.
        self.grow(64 + written + if is_among(node, "text tspan textPath tref") { 16 * text } else { 0 })?;
        self.path.push(node);
        let (mut passed_on, others): (Vec<_>, Vec<_>) =
            self.links(node).into_iter().partition(|link| link.is_inherited);
        passed_on.extend(inherited);
        for Link { target, .. } in others {
            if node.has_tag_name("use") {
                self.visit(target, &passed_on)
            } else {
                self.visit_in_place(target)
            }?;
        }
        for link in passed_on.iter().filter(|_| is_among(node, SHAPES)) {
            // The library leaves out a marker or a pattern that is inside itself.
            if !self.path.contains(&link.target) {
                let before = self.size;
                self.visit_in_place(link.target)?;
                self.grow((self.size - before).saturating_mul(if link.is_at_each_corner {
                    written / 4
                } else {
                    0
                }))?;
            }
        }
        for child in node.children().filter(|child| child.is_element() && !is_among(*child, UNDRAWN)) {
            self.visit(child, &passed_on)?;
        }
        self.path.pop();
        Ok(())
    }

    /// Visits what inherits from where it is written, and not from what refers to it.
    fn visit_in_place(&mut self, node: Node<'a, 'input>) -> Result<()> {
        let holds_shapes = !node.tag_name().name().ends_with("Gradient");
        let above =
            node.ancestors().skip(1).filter(|_| holds_shapes).flat_map(|ancestor| self.links(ancestor));
        self.visit(node, &above.filter(|link| link.is_inherited).collect::<Vec<_>>())
    }

    fn grow(&mut self, more: usize) -> Result<()> {
        self.size = self.size.saturating_add(more);
        let is_too_large = self.size > self.limits.svg_kilobytes.saturating_mul(1024);
        if is_too_large { Err(too_large(self.name, self.limits)) } else { Ok(()) }
    }

    /// What an element's attributes, its style and the style sheets make it refer to.
    fn links(&self, node: Node<'a, 'input>) -> Vec<Link<'a, 'input>> {
        let rules =
            self.sheet.rules.iter().filter(|rule| node.is_element() && rule.selector.matches(&Element(node)));
        let styles = simplecss::DeclarationTokenizer::from(node.attribute("style").unwrap_or_default());
        let declared = rules.flat_map(|rule| rule.declarations.iter().copied()).chain(styles);
        let attributes = node.attributes().filter(|attribute| attribute.name() != "style");
        let properties =
            attributes.map(|it| (it.name(), it.value())).chain(declared.map(|it| (it.name, it.value)));
        let links = properties.flat_map(|(property, value)| {
            let linked = value.trim().strip_prefix('#').filter(|_| property == "href");
            let urls = value
                .split("url(")
                .skip(1)
                .filter_map(|rest| rest.split_once('#')?.1.split([')', '"', '\'']).next());
            let targets = linked.into_iter().chain(urls).filter_map(|id| self.by_id.get(id.trim())).flatten();
            targets.map(move |&target| Link {
                target,
                is_inherited: property != "href" && is_among(target, "marker pattern"),
                is_at_each_corner: matches!(property, "marker" | "marker-mid"),
            })
        });
        links.take(self.limits.svg_kilobytes.saturating_mul(16)).collect()
    }
}

fn is_among(node: Node, tags: &str) -> bool {
    tags.split(' ').any(|tag| tag == node.tag_name().name())
}

/// An element, as a style sheet's selectors see it.
struct Element<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
