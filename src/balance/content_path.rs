//! One value of the content, found by a path such as `monsters.C.moves.iteration.strength`.

use std::fmt;

use strum::VariantArray;

use crate::diagnostic::{Diagnostic, Place, Result, did_you_mean};
use crate::engine::Engine;
use crate::pack::toml::{key_parts, write_key};
use crate::pack::{Data, Node, Section, Table, Takes, name_key, overlay};
use crate::roster::{Referent, Written};

#[derive(Clone)]
pub(crate) struct ContentPath {
    pub section: Section,
    /// The entry, and then each key, move or effect that leads from it to the value.
    steps: Vec<Step>,
}

#[derive(Clone)]
pub(super) struct Step {
    pub name: String,
    /// What is there now, with inherited keys and defaults filled in.
    pub node: Node,
    /// What the host reads there. For a script's param, nothing.
    pub takes: Option<Takes>,
    /// For a move or an effect: where in its list it is. One that is listed twice is changed in both places.
    positions: Vec<usize>,
    /// For the keys of an effect, such as those of `with`: what that has for the keys that are left out.
    defaults: Table,
}

/// A path's section and its other parts. A name that has a dot is put in quotes, as in TOML.
pub(super) fn parse(path: &str) -> Result<(Section, String, Vec<String>)> {
    let parts = key_parts(path).unwrap_or_else(|| path.split('.').map(str::to_owned).collect());
    let [heading, name, route @ ..] = &parts[..] else {
        return Err(Diagnostic::new(format!("`{path}` is not the path of a value"))
            .hint("write it like monsters.C.max_hp or skills.recursion.strength"));
    };
    let unknown =
        |_| Diagnostic::unknown("section", heading, Section::VARIANTS.iter().map(Section::to_string));
    Ok((heading.to_lowercase().parse().map_err(unknown)?, name.clone(), route.to_vec()))
}

impl Step {
    fn new(name: &str, node: Node, takes: Option<Takes>) -> Self {
        Self { name: name.to_owned(), node, takes, positions: Vec::new(), defaults: Table::new() }
    }

    fn of_entry(engine: &Engine, section: Section, written: Written) -> Self {
        let keys = overlay(engine.reader().defaults(section, written), written.table.clone());
        Self::new(written.name, Node::new(Data::Table(keys), written.place), Some(Takes::Entry(section)))
    }

    /// What a path can go on to from here.
    pub fn children(&self, engine: &Engine) -> Vec<Step> {
        if let Some(Takes::Several(&Takes::Entry(section))) = self.takes {
            return self.items(engine, section);
        }
        let Ok(table) = self.node.table() else { return Vec::new() };
        let section = if let Some(Takes::Entry(section)) = self.takes { Some(section) } else { None };
        let (reader, written) =
            (engine.reader(), Written { name: &self.name, table, place: &self.node.place });
        let class = section
            .filter(|section| section.has_classes())
            .and_then(|section| reader.class_of(section, written).ok());
        let effect_of = |param: &str| {
            let Referent::KeysOf(effect) = class.as_ref()?.referent(param)? else { return None };
            let effect = reader.look_up(Section::Effects, table.get(effect)?.text().ok()?).ok()?;
            Some(effect.class.params.clone().into_iter().chain(effect.table.into_owned()).collect())
        };
        // A key of the host's that is left out is there to be set, and has no value yet.
        let host_keys = section
            .iter()
            .flat_map(|section| section.keys())
            .filter(|key| class.is_none() && !table.contains_key(key.name));
        let unset =
            host_keys.map(|key| (key.name.to_owned(), Node::new(Data::List(Vec::new()), &self.node.place)));
        let child = |(name, node): (String, Node)| {
            let key = class.as_ref().map_or_else(|| section?.key(&name), |class| class.key(&name));
            Step {
                defaults: effect_of(&name).unwrap_or_default(),
                ..Step::new(&name, node, key.map(|key| key.takes))
            }
        };
        overlay(self.defaults.clone(), table.clone()).into_iter().chain(unset).map(child).collect()
    }

    /// The moves or effects of a list, each once.
    fn items(&self, engine: &Engine, section: Section) -> Vec<Step> {
        let mut items = indexmap::IndexMap::new();
        for (position, item) in self.node.one_or_many().iter().enumerate() {
            if let Ok(found) = engine.reader().resolve(section, item) {
                let mut table = found.table.clone().into_owned();
                table.insert("type".to_owned(), Node::of_text(&found.class.name, &item.place));
                let step =
                    || Step::of_entry(engine, section, Written { table: &table, ..found.at(&item.place) });
                items.entry(name_key(&found.name)).or_insert_with(step).positions.push(position);
            }
        }
        items.into_values().collect()
    }

    /// For a move or an effect: how it is written in its list.
    pub fn as_listed<'a>(&self, list: &'a Node) -> Option<&'a Node> {
        list.one_or_many().get(*self.positions.first()?)
    }
}

impl ContentPath {
    pub fn find(engine: &Engine, path: &str) -> Result<Self> {
        parse(path).and_then(|(section, name, route)| Self::of(engine, section, &name, &route))
    }

    pub fn of(engine: &Engine, section: Section, name: &str, route: &[String]) -> Result<Self> {
        // Games' classes load only when they are asked for.
        engine.classes_of(section);
        let entry = match engine.packs().content.find(section, name) {
            // A class that has no entry gets one.
            Err(_) if section.shares_names_with_classes() => {
                let class = engine.reader().look_up(section, name)?.class;
                let place = class.place.clone().unwrap_or_else(Place::in_host);
                let table = Table::from([("type".to_owned(), Node::of_text(&class.name, &place))]);
                Step::of_entry(engine, section, Written { name: &class.name, table: &table, place: &place })
            }
            entry => Step::of_entry(engine, section, entry?.into()),
        };
        Self { section, steps: vec![entry] }.followed(engine, route)
    }

    /// A path into an entry that no pack has.
    pub(super) fn of_new_entry(
        engine: &Engine,
        section: Section,
        written: Written,
        route: &[String],
    ) -> Result<Self> {
        Self { section, steps: vec![Step::of_entry(engine, section, written)] }.followed(engine, route)
    }

    fn followed(mut self, engine: &Engine, route: &[String]) -> Result<Self> {
        for part in route {
            let mut children = self.end().children(engine);
            let Some(index) = children.iter().position(|child| name_key(&child.name) == name_key(part))
            else {
                let within =
                    self.steps[1..].last().map(|step| format!(" in `{}`", step.name)).unwrap_or_default();
                let fault = Diagnostic::new(format!(
                    "{} `{}` has no `{part}`{within}",
                    self.section.noun(),
                    self.name()
                ));
                return Err(fault.maybe_hint(did_you_mean(part, children.iter().map(|child| &child.name))));
            };
            self.steps.push(children.swap_remove(index));
        }
        Ok(self)
    }

    /// Its entry's name.
    pub fn name(&self) -> &str {
        &self.steps[0].name
    }

    /// The key of its entry that it lies within.
    pub(super) fn key(&self) -> &str {
        self.steps.get(1).map_or("", |step| &step.name)
    }

    pub(super) fn end(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Whether it ends at an entry, a move or an effect, and not at one of their keys.
    pub(super) fn is_too_short(&self) -> bool {
        self.steps.len() == 1 || !self.end().positions.is_empty()
    }

    /// The error for a path that does not end at what is `wanted`, with the ways in which it could go on.
    pub(super) fn expected(&self, engine: &Engine, wanted: &str) -> Diagnostic {
        let (children, node) = (self.end().children(engine), &self.end().node);
        let leads_on = |child: &&Step| child.node.number().is_ok() || !child.children(engine).is_empty();
        let onward: Vec<_> =
            children.iter().filter(leads_on).map(|child| format!(".{}", child.name)).collect();
        let hint =
            (!onward.is_empty()).then(|| format!("add one of these to the path: {}", onward.join(", ")));
        Diagnostic::new(format!("expected {wanted}, found {}", node.data.kind()))
            .at(&node.place)
            .maybe_hint(hint)
    }

    /// Puts `value` where it leads in `changed`, the keys of its entry that have been changed so far.
    pub(super) fn put(&self, value: &Node, changed: &mut Table) {
        put(changed, &self.steps[0], &self.steps[1..], value);
    }
}

/// `steps` lead on from `owner`, of which `table` has the keys that are to be written.
fn put(table: &mut Table, owner: &Step, steps: &[Step], value: &Node) {
    let [step, rest @ ..] = steps else { return };
    let is_inherited = owner.node.table().is_ok_and(|keys| keys.contains_key(&step.name));
    let node = table.entry(step.name.clone()).or_insert_with(|| match step.node.data {
        // Its other keys go on being inherited.
        Data::Table(_) if is_inherited && rest.first().is_some_and(|next| next.positions.is_empty()) => {
            Node { is_partial: true, ..Node::new(Data::Table(Table::new()), &step.node.place) }
        }
        // A list replaces an inherited one whole, so it starts as a copy of that.
        _ => step.node.clone(),
    });
    match (rest, &mut node.data) {
        ([], _) => *node = value.clone(),
        ([item, rest @ ..], data) if !item.positions.is_empty() => {
            let link = if item.takes == Some(Takes::Entry(Section::Skills)) { "extends" } else { "type" };
            let items =
                if let Data::List(items) = data { items.as_mut_slice() } else { std::slice::from_mut(node) };
            for &position in &item.positions {
                let listed = &mut items[position];
                let mut keys = listed
                    .table()
                    .cloned()
                    .unwrap_or_else(|_| Table::from([(link.to_owned(), listed.clone())]));
                put(&mut keys, item, rest, value);
                listed.data = Data::Table(keys);
            }
        }
        (_, Data::Table(inner)) => put(inner, step, rest, value),
        _ => {}
    }
}

impl fmt::Display for ContentPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.section)?;
        let written = |name: &String| if name.contains(['.', '=']) { write_key(name) } else { name.clone() };
        self.steps.iter().try_for_each(|step| write!(f, ".{}", written(&step.name)))
    }
}
