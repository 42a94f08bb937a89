//! One number of the content, found by a path such as `monsters.C.moves.iteration.strength`.

use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::engine::Engine;
use crate::pack::edit::Change;
use crate::pack::toml::write_key;
use crate::pack::{Data, Entry, Node, Section, Table, name_key};

/// A number that can be tuned, and the values that it can take.
#[derive(Clone)]
pub(crate) struct Knob {
    pub entry: Entry,
    /// The keys, and names of moves or effects, that lead from the entry to the number.
    route: Vec<String>,
    /// What each of them leads to, with inherited keys and defaults filled in.
    nodes: Vec<Node>,
    /// Its value now.
    pub value: f64,
    /// The values that are tried are multiples of this.
    pub step: f64,
    pub(super) bounds: [f64; 2],
}

/// The sections that bear on a battle.
const SECTIONS: [Section; 6] = [
    Section::Monsters,
    Section::Skills,
    Section::Effects,
    Section::Rules,
    Section::Strategies,
    Section::Data,
];

/// The host's own keys that are whole numbers, each with its least value. `turns = 0` means for ever.
const WHOLE_KEYS: [(&str, f64); 5] =
    [("max_hp", 1.0), ("strength", 0.0), ("usage_limit", 0.0), ("turns", 1.0), ("turn_limit", 1.0)];

impl Knob {
    /// The number at a path, in which a name that has a dot is put in quotes as in TOML.
    pub fn find(engine: &Engine, path: &str) -> Result<Self> {
        let parts: Vec<String> = match toml_edit::Key::parse(path) {
            Ok(keys) => keys.iter().map(|key| key.get().to_owned()).collect(),
            Err(_) => path.split('.').map(str::to_owned).collect(),
        };
        let [heading, name, route @ ..] = &parts[..] else {
            return Err(Diagnostic::new(format!("`{path}` is not the path of a number"))
                .hint("write it like monsters.C.max_hp or skills.recursion.strength"));
        };
        let section = heading.to_lowercase().parse().ok().filter(|section| SECTIONS.contains(section));
        let section = section.ok_or_else(|| {
            Diagnostic::unknown("section", heading, SECTIONS.map(|section| section.to_string()))
        })?;
        let entry = engine.packs().content.find(section, name).map_err(|fault| {
            let is_script =
                section != Section::Skills && !defaults(engine, section, name, &Table::new()).is_empty();
            let hint =
                format!("to tune a script's params, give it an entry: [{section}.{}]", write_key(name));
            fault.maybe_hint((is_script && section != Section::Monsters).then_some(hint))
        })?;
        Self::of(engine, entry, route)
    }

    pub fn of(engine: &Engine, entry: &Entry, route: &[String]) -> Result<Self> {
        let keys = defaults(engine, entry.section, &entry.name, &entry.table);
        let (mut node, mut spelt) = (Node::new(Data::Table(keys), &entry.place), Vec::<String>::new());
        let mut nodes = Vec::new();
        for part in route {
            let children = children(engine, &node, spelt.last().map_or("", String::as_str));
            let Some((key, child)) = children.iter().find(|(key, _)| name_key(key) == name_key(part)) else {
                let within = spelt.last().map(|key| format!(" in `{key}`")).unwrap_or_default();
                let fault = Diagnostic::new(format!("{entry} has no `{part}`{within}"));
                return Err(fault.maybe_hint(did_you_mean(part, children.keys())));
            };
            spelt.push(key.clone());
            node = child.clone();
            nodes.push(child.clone());
        }
        let (Ok(value), Some(key)) = (node.number(), spelt.last()) else {
            let children = children(engine, &node, spelt.last().map_or("", String::as_str));
            let onward =
                children.iter().filter(|(_, child)| !matches!(child.data, Data::Text(_) | Data::Bool(_)));
            let onward: Vec<_> = onward.map(|(key, _)| format!(".{key}")).collect();
            let fault = Diagnostic::new(format!("expected a number to tune, found {}", node.data.kind()));
            return Err(fault.at(&node.place).maybe_hint(
                (!onward.is_empty()).then(|| format!("add one of these to the path: {}", onward.join(", "))),
            ));
        };
        let (step, bounds) = scale(key, value, node.place.text());
        Ok(Self { entry: entry.clone(), route: spelt, nodes, value, step, bounds })
    }

    /// The key of its entry that it is, or lies within.
    pub(super) fn key(&self) -> &str {
        &self.route[0]
    }

    pub fn path(&self) -> String {
        let parts = [&self.entry.name].into_iter().chain(&self.route);
        let parts = parts.map(|part| if part.contains('.') { write_key(part) } else { part.clone() });
        format!("{}.{}", self.entry.section, parts.collect::<Vec<_>>().join("."))
    }

    /// The nearest multiple of the step within `[low, high]`, with no trace of binary fractions.
    pub(super) fn snap(&self, value: f64, [low, high]: [f64; 2]) -> f64 {
        let multiple = (value / self.step).round() * self.step + 0.0;
        format!("{multiple:.11e}").parse().unwrap_or(multiple).clamp(low, high)
    }

    pub fn change(&self, value: f64) -> Change {
        let Entry { section, name, .. } = &self.entry;
        let mut table = Table::new();
        set(&mut table, &self.route, &self.nodes, value);
        let key = self.key().to_owned();
        Change { section: *section, name: name.clone(), value: table[&key].clone(), key }
    }
}

/// The step and the bounds that suit the key `key`, whose value is `written` so.
fn scale(key: &str, value: f64, written: &str) -> (f64, [f64; 2]) {
    let most = f64::from(i32::MAX).max(value);
    let third_digit = 10f64.powi(value.abs().max(1e-9).log10().floor() as i32 - 2);
    let has_point = value.fract() != 0.0 || (written.contains('.') && written.parse::<f64>().is_ok());
    let least = if value < 0.0 { value.min(-most) } else { 0.0 };
    match WHOLE_KEYS.iter().find(|(known, _)| *known == key) {
        Some(&(_, least)) => (1.0, [least, most]),
        None if key == "speed_score" => (third_digit, [third_digit, most]),
        // A chance or a share.
        None if has_point && (0.0..1.0).contains(&value) => (0.01, [0.0, 1.0]),
        None => (if has_point { third_digit } else { 1.0 }, [least, most]),
    }
}

/// `keys`, and the defaults that the packs' stats and the script give for those that it leaves out.
fn defaults(engine: &Engine, section: Section, name: &str, keys: &Table) -> Table {
    let usual_type = if section == Section::Skills { "attack" } else { name };
    let type_name = name_key(keys.get("type").and_then(|node| node.text().ok()).unwrap_or(usual_type));
    let classes = engine.classes_of(section).into_iter();
    let params =
        classes.filter(|class| name_key(&class.name) == type_name).flat_map(|class| class.params.clone());
    let stats = engine.packs().content.stats_of(section);
    let stats = stats.filter_map(|stat| Some((stat.name.clone(), stat.table.get("default")?.clone())));
    stats.chain(params).chain(keys.clone()).collect()
}

/// For a monster's list `key`: where its items' names lead, and the key that names one in a table.
fn list_kind(key: &str) -> Option<(Section, &'static str)> {
    match key {
        "moves" => Some((Section::Skills, "extends")),
        "effects" => Some((Section::Effects, "type")),
        _ => None,
    }
}

/// An item of a list of moves or effects, as a table, whether it is written as one or as a name.
fn item_keys(item: &Node, link: &str) -> Table {
    item.table().cloned().unwrap_or_else(|_| Table::from([(link.to_owned(), item.clone())]))
}

fn item_name(keys: &Table) -> &str {
    ["name", "extends", "type"].iter().find_map(|key| keys.get(*key)?.text().ok()).unwrap_or("attack")
}

/// What the path can go on to from `node`, which is the value of `key`.
fn children(engine: &Engine, node: &Node, key: &str) -> Table {
    let Some((section, link)) = list_kind(key) else { return node.table().cloned().unwrap_or_default() };
    let child = |item: &Node| {
        let mut own = item_keys(item, link);
        let name = item_name(&own).to_owned();
        let parent = own.shift_remove(link);
        let entry = parent.and_then(|parent| engine.packs().content.get(section, parent.text().ok()?));
        let keys = entry.iter().flat_map(|entry| entry.table.clone()).chain(own).collect();
        let keys = defaults(engine, section, &name, &keys);
        (name, Node::new(Data::Table(keys), &item.place))
    };
    node.one_or_many().iter().map(child).collect()
}

/// Puts `number` at the end of `route`. A move that is listed twice is changed in both places.
fn set(table: &mut Table, route: &[String], nodes: &[Node], number: f64) {
    let (key, rest) = (&route[0], &route[1..]);
    // An inner table replaces an inherited one whole, so it starts as a copy of that.
    let node = table.entry(key.clone()).or_insert_with(|| nodes[0].clone());
    match (rest, list_kind(key), &mut node.data) {
        ([], ..) => node.data = Data::Number(number),
        ([name, rest @ ..], Some((_, link)), _) => {
            let items = match &mut node.data {
                Data::List(items) => items.as_mut_slice(),
                _ => std::slice::from_mut(node),
            };
            for item in items {
                let mut keys = item_keys(item, link);
                if name_key(item_name(&keys)) == name_key(name) {
                    set(&mut keys, rest, &nodes[2..], number);
                    item.data = Data::Table(keys);
                }
            }
        }
        (_, None, Data::Table(inner)) => set(inner, rest, &nodes[1..], number),
        (_, None, _) => {}
    }
}
