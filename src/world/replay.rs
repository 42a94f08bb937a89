//! A game's seed and input, as TOML that a person can write.

use std::fmt;
use std::sync::Arc;

use super::{Input, Key, Save};
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::limits::{Limits, exceeded};
use crate::pack::{Data, Fields, Node, toml};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Replay {
    pub seed: u64,
    /// How long it lasts, if it says.
    pub ticks: Option<u64>,
    /// The name and the checksum of each pack that it was recorded with, if it says.
    pub content: Option<Vec<(String, String)>>,
    /// Whether it is just as 0.1 wrote its recordings, which do not note their content.
    pub is_from_first_release: bool,
    /// What the game found saved, which may be nothing, if it says.
    pub save: Option<Option<Save>>,
    /// Each input with the number of ticks played before it, in order.
    pub events: Vec<(u64, Input)>,
}

type ReadAction = fn(&Node) -> Result<Vec<Input>>;

const ACTIONS: [(&str, ReadAction); 12] = [
    ("down", |node| Ok(vec![Input::KeyDown(key(node)?)])),
    ("up", |node| Ok(vec![Input::KeyUp(key(node)?)])),
    ("key", |node| Ok(Input::tap(key(node)?).into())),
    ("click", |node| Ok(Input::click(point(node)?).into())),
    ("mouse_down", |node| Ok(vec![Input::MouseDown(point(node)?)])),
    ("mouse_up", |node| Ok(vec![Input::MouseUp(point(node)?)])),
    ("move", |node| Ok(vec![Input::MouseMove(point(node)?)])),
    ("right_click", |node| Ok(Input::right_click(point(node)?).into())),
    ("right_down", |node| Ok(vec![Input::RightDown(point(node)?)])),
    ("right_up", |node| Ok(vec![Input::RightUp(point(node)?)])),
    ("wheel", |node| Ok(vec![Input::Wheel(node.number()?)])),
    ("text", |node| Ok(node.text()?.chars().map(Input::Text).collect())),
];

impl Replay {
    /// The largest seed that TOML's readers keep exact.
    pub const LAST_SEED: u64 = (1 << 53) - 1;
    pub const KEYS: &[&str] = &["seed", "ticks", "content", "save", "events"];

    /// Where it stops if the game does not end: as it says, or some time after its last input.
    pub fn last_tick(&self, limits: &Limits) -> u64 {
        let last_input = self.events.last().map_or(0, |(tick, _)| *tick);
        self.ticks.unwrap_or(last_input.saturating_add(limits.idle_ticks as u64))
    }

    pub fn parse(source: &Arc<Source>, limits: &Limits) -> Result<Self, Diagnostics> {
        let (table, place) = (toml::parse(source)?, source.line(1));
        let mut fields = Fields::new(&"a replay", &table, &place);
        let seed = fields.optional("seed", seed).unwrap_or_default();
        let ticks = fields.optional("ticks", |node| tick(node, limits));
        let content = fields.optional("content", |node| {
            node.table()?
                .iter()
                .map(|(pack, sum)| Ok((pack.clone(), sum.text()?.to_owned())))
                .collect::<Result<_>>()
        });
        let save = fields.optional("save", |node| match node.data {
            Data::Bool(false) => Ok(None),
            _ => Save::new(node, limits).map(Some).map_err(|fault| fault.at(&node.key_place)),
        });
        let listed = fields.required("events", Node::list);
        let mut events: Vec<_> =
            listed.iter().filter_map(|node| fields.faults.keep(event(node, limits))).flatten().collect();
        events.sort_by_key(|(tick, _)| *tick);
        fields.finish()?;
        let replay = Self { seed, ticks, content, is_from_first_release: false, save, events };
        let is_from_first_release = replay.ticks.is_some()
            && replay.content.is_none()
            && replay.to_string().lines().eq(source.text.lines());
        Ok(Self { is_from_first_release, ..replay })
    }
}

fn event(node: &Node, limits: &Limits) -> Result<Vec<(u64, Input)>, Diagnostics> {
    let mut fields = Fields::new(&"an event", node.table()?, &node.place);
    let tick = fields.required("tick", |node| tick(node, limits));
    let actions: Vec<_> = ACTIONS.iter().filter_map(|(name, read)| fields.optional(name, read)).collect();
    let position = fields.optional("at", key);
    fields.finish()?;
    let [inputs] = actions.as_slice() else {
        let names = ACTIONS.map(|(name, _)| name).join("`, `");
        return Err(Diagnostic::new(format!("an event needs exactly one of `{names}`"))
            .at(&node.place)
            .into());
    };
    let placed = |input: &Input| match (*input, position) {
        (_, None) => Ok((tick, *input)),
        (Input::KeyDown(key), Some(position)) => Ok((tick, Input::KeyDown(key.at(position)))),
        (Input::KeyUp(key), Some(position)) => Ok((tick, Input::KeyUp(key.at(position)))),
        _ => Err(Diagnostic::new("only a key has an `at`").at(&node.place).into()),
    };
    inputs.iter().map(placed).collect()
}

fn seed(node: &Node) -> Result<u64> {
    let seed = node
        .number()
        .ok()
        .filter(|seed| seed.fract() == 0.0 && (0.0..=Replay::LAST_SEED as f64).contains(seed));
    seed.map(|seed| seed as u64)
        .ok_or_else(|| node.expected(&format!("a whole number from 0 to {}", Replay::LAST_SEED)))
}

fn tick(node: &Node, limits: &Limits) -> Result<u64> {
    match node.whole(0)? as usize {
        tick if tick > limits.ticks => {
            Err(exceeded("this replay is too long", "ticks", limits.ticks).at(&node.place))
        }
        tick => Ok(tick as u64),
    }
}

fn key(node: &Node) -> Result<Key> {
    node.text()?.parse().map_err(|fault: Diagnostic| fault.at(&node.place))
}

fn point(node: &Node) -> Result<[f64; 2]> {
    match node.list() {
        Ok([x, y]) => Ok([x.number()?, y.number()?]),
        _ => Err(node.expected("a point such as [10, 20]")),
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "seed = {}", self.seed)?;
        self.ticks.iter().try_for_each(|ticks| writeln!(f, "ticks = {ticks}"))?;
        if let Some(content) = &self.content {
            let sums = content
                .iter()
                .map(|(pack, sum)| format!("{} = {}", toml::write_key(pack), toml::write_quoted(sum)));
            writeln!(f, "content = {{ {} }}", sums.collect::<Vec<_>>().join(", "))?;
        }
        self.save
            .iter()
            .try_for_each(|save| writeln!(f, "save = {}", save.as_ref().map_or("false", Save::text)))?;
        writeln!(f, "events = [")?;
        let quoted = |text: &dyn ToString| toml::write_quoted(&text.to_string());
        let key = |key: &Key| match key.is_moved() {
            true => format!("{}, at = {}", quoted(key), quoted(&key.position())),
            false => quoted(key),
        };
        for (tick, input) in &self.events {
            let action = match input {
                Input::KeyDown(down) => format!("down = {}", key(down)),
                Input::KeyUp(up) => format!("up = {}", key(up)),
                Input::MouseDown([x, y]) => format!("mouse_down = [{x}, {y}]"),
                Input::MouseUp([x, y]) => format!("mouse_up = [{x}, {y}]"),
                Input::MouseMove([x, y]) => format!("move = [{x}, {y}]"),
                Input::RightDown([x, y]) => format!("right_down = [{x}, {y}]"),
                Input::RightUp([x, y]) => format!("right_up = [{x}, {y}]"),
                Input::Wheel(notches) => format!("wheel = {notches:?}"),
                Input::Text(character) => format!("text = {}", quoted(character)),
            };
            writeln!(f, "  {{ tick = {tick}, {action} }},")?;
        }
        writeln!(f, "]")
    }
}
