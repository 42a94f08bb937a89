//! A game's seed and input, as TOML that a person can write.

use std::fmt;
use std::sync::Arc;

use super::{Input, Key};
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::limits::{Limits, exceeded};
use crate::pack::{Fields, Node, toml};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Replay {
    pub seed: u64,
    /// How long it lasts, if it says.
    pub ticks: Option<u64>,
    /// Each input with the number of ticks played before it, in order.
    pub events: Vec<(u64, Input)>,
}

type ReadAction = fn(&Node) -> Result<Vec<Input>>;

const ACTIONS: [(&str, ReadAction); 7] = [
    ("down", |node| Ok(vec![Input::KeyDown(key(node)?)])),
    ("up", |node| Ok(vec![Input::KeyUp(key(node)?)])),
    ("key", |node| Ok(Input::tap(key(node)?).into())),
    ("click", |node| Ok(Input::click(point(node)?).into())),
    ("mouse_down", |node| Ok(vec![Input::MouseDown(point(node)?)])),
    ("mouse_up", |node| Ok(vec![Input::MouseUp(point(node)?)])),
    ("move", |node| Ok(vec![Input::MouseMove(point(node)?)])),
];

impl Replay {
    /// The largest seed that TOML's readers keep exact.
    pub const LAST_SEED: u64 = (1 << 53) - 1;

    pub fn parse(source: &Arc<Source>, limits: &Limits) -> Result<Self, Diagnostics> {
        let (table, place) = (toml::parse(source)?, source.line(1));
        let mut fields = Fields::new(&"a replay", &table, &place);
        let seed = fields.optional("seed", seed).unwrap_or_default();
        let ticks = fields.optional("ticks", |node| tick(node, limits));
        let listed = fields.required("events", Node::list);
        let mut events: Vec<_> =
            listed.iter().filter_map(|node| fields.faults.keep(event(node, limits))).flatten().collect();
        events.sort_by_key(|(tick, _)| *tick);
        fields.finish().map(|()| Self { seed, ticks, events })
    }
}

fn event(node: &Node, limits: &Limits) -> Result<Vec<(u64, Input)>, Diagnostics> {
    let mut fields = Fields::new(&"an event", node.table()?, &node.place);
    let tick = fields.required("tick", |node| tick(node, limits));
    let actions: Vec<_> = ACTIONS.iter().filter_map(|(name, read)| fields.optional(name, read)).collect();
    fields.finish()?;
    let [inputs] = actions.as_slice() else {
        let names = ACTIONS.map(|(name, _)| name).join("`, `");
        return Err(Diagnostic::new(format!("an event needs exactly one of `{names}`"))
            .at(&node.place)
            .into());
    };
    Ok(inputs.iter().map(|input| (tick, *input)).collect())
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
        writeln!(f, "events = [")?;
        let key = |key: &Key| toml_edit::Value::from(key.to_string()).to_string();
        for (tick, input) in &self.events {
            let action = match input {
                Input::KeyDown(down) => format!("down = {}", key(down)),
                Input::KeyUp(up) => format!("up = {}", key(up)),
                Input::MouseDown([x, y]) => format!("mouse_down = [{x}, {y}]"),
                Input::MouseUp([x, y]) => format!("mouse_up = [{x}, {y}]"),
                Input::MouseMove([x, y]) => format!("move = [{x}, {y}]"),
            };
            writeln!(f, "  {{ tick = {tick}, {action} }},")?;
        }
        writeln!(f, "]")
    }
}
