//! A class with its params, in the form that a battle keeps.

use std::rc::Rc;

use strum::VariantArray;

use crate::api::Api;
use crate::api::class::Class;
use crate::api::convert::to_lua;
use crate::battle::{Hook, Hooks, Name, Script, ScriptId, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::{Data, Node, Table};

/// The params that the host keeps to itself. The rest, and a skill's strength, are the script's.
const HOSTS_PARAMS: [&str; 2] = ["tags", "usage_limit"];

impl Api {
    pub(super) fn script(&self, class: &Class, params: &Table) -> Result<Rc<Script>> {
        let host = &self.door.host;
        let named = |(key, node): (&String, &Node)| {
            Ok::<(Name, Value), Diagnostic>((host.name(key), self.value(node)?))
        };
        let is_defined =
            |hook: &Hook| class.family.hooks.contains(&hook.into()) && class.overrides(hook.into()).is_some();
        let is_pure = class.pack.is_some() && class.table.is_readonly();
        let script = Script {
            id: ScriptId(0),
            class: class.id,
            type_name: host.name(&class.name),
            hooks: Hooks::of(&Hook::VARIANTS.iter().copied().filter(is_defined).collect::<Vec<_>>()),
            is_pure,
            params: params
                .iter()
                .filter(|(key, _)| !HOSTS_PARAMS.contains(&key.as_str()))
                .map(named)
                .collect::<Result<_>>()?,
            state: class.state.iter().map(named).collect::<Result<_>>()?,
        };
        let script = host.intern(script);
        self.door.charge(&self.sandbox).map(|()| script)
    }

    pub(super) fn value(&self, node: &Node) -> Result<Value> {
        Ok(match &node.data {
            Data::Bool(value) => Value::Bool(*value),
            Data::Number(value) => Value::Number(*value),
            Data::Text(text) => Value::Text(self.door.host.symbol(text)),
            Data::List(_) | Data::Table(_) => {
                let (mut tables, text) = (self.door.tables.borrow_mut(), node.to_string());
                let index = match tables.get_index_of(&text) {
                    Some(index) => index,
                    None => {
                        self.door.host.grow(text.len());
                        tables.insert_full(text, self.sandbox.pin(to_lua(&self.sandbox, node, true)?)?).0
                    }
                };
                Value::Table(index as u32)
            }
        })
    }
}
