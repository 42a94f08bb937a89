//! The options of `extend`.

use super::Class;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::pack::{Data, Fields, Node, Packs, Table};
use crate::roster::{Declared, Referent};

/// What a child of `parent` declares. Any option that is not known is a new default for a param.
pub(super) fn inherit(parent: &Class, options: &Table, place: &Place, packs: &Packs) -> Result<Declared> {
    let mut child = parent.declared.clone();
    let mut fields = Fields::new(&"`extend`", options, place);
    let [params, state] = ["params", "state"].map(|key| fields.optional(key, Node::table));
    let names =
        (!parent.params.contains_key("names")).then(|| fields.optional("names", Node::table)).flatten();
    for (key, default) in &parent.params {
        if let Some(node) = fields.optional(key, |node| node.like(default)) {
            child.params.insert(key.clone(), node.clone());
        }
    }
    // A later pack's stat may have taken the name of a host's key, for which this class has a default.
    for stat in parent.section.into_iter().flat_map(|section| packs.content.stats_of(section)) {
        if let Some((key, node)) = options.get_key_value(&stat.name)
            && packs.is_from_before(node, stat.pack)
        {
            fields.pass_over(key);
        }
    }
    fields.finish()?;
    for (key, node) in params.into_iter().flatten() {
        child.claim(key);
        child.referents.retain(|(param, _)| param != key);
        child.params.get(key).map(|default| node.like(default)).transpose()?;
        child.params.insert(key.clone(), node.clone());
    }
    for (key, node) in state.into_iter().flatten() {
        child.claim(key);
        child.state.insert(key.clone(), node.clone());
    }
    for (key, node) in names.into_iter().flatten() {
        if !child.params.contains_key(key) {
            return Err(Diagnostic::unknown("param", key, child.params.keys()));
        }
        child.referents.retain(|(param, _)| param != key);
        child.referents.push((key.clone(), Referent::read(node, &child.params, &packs.content)?));
    }
    check(&child, parent).map(|()| child)
}

fn check(Declared { params, state, .. }: &Declared, parent: &Class) -> Result<()> {
    let yields =
        |name: &str| parent.section.and_then(|section| section.key(name)).is_some_and(|key| key.yields);
    let is_taken =
        |key: &&String| (parent.family.is_reserved)(key) && !parent.params.contains_key(*key) && !yields(key);
    if let Some(key) = params.keys().chain(state.keys()).find(is_taken) {
        return Err(Diagnostic::new(format!(
            "`{key}` belongs to {}: choose another name",
            parent.family.name
        )));
    }
    if let Some(key) = state.keys().find(|key| params.contains_key(*key)) {
        return Err(Diagnostic::new(format!("`{key}` is in both `params` and `state`")));
    }
    let is_in_battles = parent.family.is_in_battles();
    match state.iter().find(|(_, node)| is_in_battles && matches!(node.data, Data::List(_) | Data::Table(_)))
    {
        Some((key, _)) => Err(Diagnostic::new(format!("the state `{key}` is a table"))
            .hint("state holds numbers, booleans, strings and handles")),
        None => Ok(()),
    }
}
