//! `world:save` and `world:load`. What is saved stays in memory: the command decides whether it reaches a disk.

use std::rc::Rc;

use mlua::{Table, Value};

use super::arguments::needs_colon;
use super::game_api::GameApi;
use crate::api::convert::number;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::limits::exceeded;
use crate::pack::{Data, Node};
use crate::sandbox::{Sandbox, number_text};
use crate::world::Save;

pub(super) fn install(games: &Rc<GameApi>, methods: &Table) -> Result<()> {
    games.add_function(methods, "save", |games, (world, table): (Value, Value)| {
        let sandbox = &games.api.sandbox;
        sandbox.refuse_if_pure("`save`")?;
        let usage = || {
            Diagnostic::new("`save` takes a table").hint("write `world:save({ best = 10 })`, with a colon")
        };
        let table = table.as_table().filter(|_| world.is_table()).ok_or_else(usage)?;
        let room = sandbox.limits.save_kilobytes.saturating_mul(1024);
        let node = Packer { sandbox, place: Place::in_host(), room }.node(&Value::Table(table.clone()), 0)?;
        games.devices.borrow_mut().save = Some(Rc::new(Save::new(&node, &sandbox.limits)?));
        Ok(())
    })?;
    games.add_function(methods, "load", |games, world: Value| {
        games.api.sandbox.refuse_if_pure("`load`")?;
        world.as_table().ok_or_else(|| needs_colon("a world"))?;
        games.devices.borrow_mut().has_loaded = true;
        let Some(save) = games.devices.borrow().save.clone() else { return Ok(Value::Nil) };
        games.api.sandbox.spend(save.text().len())?;
        unpack(&games.api.sandbox, &save.table()?)
    })
}

/// Turns Lua's values into TOML's. A key that is a number is written `"[5]"`, so one that starts with `[` gets another.
struct Packer<'a> {
    sandbox: &'a Sandbox,
    place: Place,
    /// The bytes that are left. Tables that share their parts can unfold into far more than they hold.
    room: usize,
}

impl Packer<'_> {
    fn node(&mut self, value: &Value, depth: usize) -> Result<Node> {
        // The most that TOML's parser takes, with room for the file around it.
        const DEEPEST: usize = 64;
        let data = match value {
            Value::Boolean(value) => Data::Bool(*value),
            Value::String(_) => Data::Text(self.text(value)?),
            Value::Table(_) if depth >= self.sandbox.limits.nesting.min(DEEPEST) => {
                let what = "the saved table contains itself, or is nested too deeply";
                return Err(exceeded(what, "nesting", self.sandbox.limits.nesting));
            }
            Value::Table(table) => self.table(table, depth + 1)?,
            other => Data::Number(
                number(other).filter(|number| number.is_finite()).ok_or_else(|| unsavable(other))?,
            ),
        };
        self.take(2).map(|()| Node::new(data, &self.place))
    }

    fn table(&mut self, table: &Table, depth: usize) -> Result<Data> {
        let keys: Vec<Value> =
            self.sandbox.sorted_keys(table)?.sequence_values().collect::<mlua::Result<_>>()?;
        if !keys.is_empty() && keys.iter().zip(1..).all(|(key, place)| number(key) == Some(place.into())) {
            return Ok(Data::List(
                keys.iter().map(|key| self.node(&table.raw_get(key)?, depth)).collect::<Result<_>>()?,
            ));
        }
        let entries = keys.iter().map(|key| {
            let name = match number(key) {
                Some(number) => format!("[{number}]"),
                None => self
                    .text(key)
                    .map(|name| if name.starts_with('[') { format!("[{name}") } else { name })?,
            };
            let node = self.node(&table.raw_get(key)?, depth);
            Ok((
                name.clone(),
                node.map_err(|fault| {
                    if depth == 1 { fault.note(format!("under the key `{name:.40}`")) } else { fault }
                })?,
            ))
        });
        Ok(Data::Table(entries.collect::<Result<_>>()?))
    }

    fn text(&mut self, value: &Value) -> Result<String> {
        let text = value
            .as_string()
            .ok_or_else(|| Diagnostic::new("a saved table's keys are strings and numbers"))?;
        self.take(text.as_bytes().len())?;
        Ok(text
            .to_str()
            .map_err(|_| Diagnostic::new("a string that is not UTF-8 text cannot be saved"))?
            .to_owned())
    }

    fn take(&mut self, bytes: usize) -> Result<()> {
        self.room = self.room.checked_sub(bytes).ok_or_else(|| Save::too_large(&self.sandbox.limits))?;
        self.sandbox.spend(8 + bytes)
    }
}

fn unsavable(value: &Value) -> Diagnostic {
    let what = number(value)
        .map_or_else(|| if value.is_function() { "a function" } else { "an object" }.into(), number_text);
    Diagnostic::new(format!("{what} cannot be saved"))
        .hint("save numbers, strings, booleans, and tables of those")
}

fn unpack(sandbox: &Sandbox, node: &Node) -> Result<Value> {
    let table = sandbox.lua().create_table()?;
    match &node.data {
        Data::List(items) => {
            items.iter().try_for_each(|item| Result::<()>::Ok(table.raw_push(unpack(sandbox, item)?)?))?
        }
        Data::Table(entries) => {
            for (key, value) in entries {
                let number =
                    key.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.parse::<f64>().ok());
                match number.filter(|number| !number.is_nan()) {
                    Some(number) => table.raw_set(number, unpack(sandbox, value)?)?,
                    None => {
                        table.raw_set(&key[usize::from(key.starts_with("[["))..], unpack(sandbox, value)?)?
                    }
                }
            }
        }
        _ => return crate::api::convert::to_lua(sandbox, node, false),
    }
    Ok(Value::Table(table))
}
