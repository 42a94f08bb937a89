//! Converts between Lua's values and content's nodes.

use mlua::{Table, Value};

use crate::diagnostic::{Diagnostic, Place, Result, did_you_mean};
use crate::limits::exceeded;
use crate::pack::{self, Data, Node};
use crate::sandbox::{Sandbox, names, number_text};

/// A Lua value as content, written at `place`.
pub(super) fn to_node(sandbox: &Sandbox, value: &Value, place: &Place) -> Result<Node> {
    Reader { sandbox, place, left: sandbox.limits.table_values }
        .node(value, 0)
        .map_err(|fault| fault.at(place))
}

/// A Lua table of named values as content.
pub(super) fn to_table(sandbox: &Sandbox, table: &Table, place: &Place) -> Result<pack::Table> {
    let node = to_node(sandbox, &Value::Table(table.clone()), place)?;
    if let Data::Table(table) = node.data {
        Ok(table)
    } else {
        Err(node.expected("a table of keys and values"))
    }
}

struct Reader<'a> {
    sandbox: &'a Sandbox,
    place: &'a Place,
    /// How many more values it may read. Tables that share their parts can unfold into far more than they hold.
    left: usize,
}

impl Reader<'_> {
    fn node(&mut self, value: &Value, depth: usize) -> Result<Node> {
        let size = value.as_string().map_or(1, |text| 1 + text.as_bytes().len() / 64);
        let too_much =
            || exceeded("this table holds too much", "table_values", self.sandbox.limits.table_values);
        self.left = self.left.checked_sub(size).ok_or_else(too_much)?;
        let data = match value {
            Value::Boolean(value) => Data::Bool(*value),
            Value::Integer(value) => Data::Number(*value as f64),
            Value::Number(value) if value.is_finite() => Data::Number(*value),
            Value::Number(value) => {
                return Err(Diagnostic::new(format!("`{}` is not a finite number", number_text(*value))));
            }
            Value::String(text) => Data::Text(text.to_string_lossy()),
            Value::Table(table) => self.table(table, depth + 1)?,
            other => {
                let kind = if other.is_function() { "function" } else { "object" };
                return Err(Diagnostic::new(format!(
                    "expected a number, a boolean, a string or a table, found a {kind}"
                )));
            }
        };
        Ok(Node::new(data, self.place))
    }

    fn table(&mut self, table: &Table, depth: usize) -> Result<Data> {
        let nesting = self.sandbox.limits.nesting;
        if depth > nesting {
            return Err(exceeded("this table contains itself, or is nested too deeply", "nesting", nesting));
        }
        let keys = self.sandbox.sorted_keys(table)?;
        if table.raw_len() > 0 && table.raw_len() == keys.raw_len() {
            let items = table.sequence_values().map(|item| self.node(&item?, depth));
            return Ok(Data::List(items.collect::<Result<_>>()?));
        }
        let entries = keys.sequence_values::<Value>().map(|key| {
            let key = key?;
            let name =
                key.as_string().ok_or_else(|| Diagnostic::new("this table mixes a list with named keys"))?;
            Ok((name.to_string_lossy(), self.node(&table.raw_get(&key)?, depth)?))
        });
        Ok(Data::Table(entries.collect::<Result<_>>()?))
    }
}

/// Content as a Lua value. Its tables are new, and read-only if `is_frozen`.
pub(super) fn to_lua(sandbox: &Sandbox, node: &Node, is_frozen: bool) -> Result<Value> {
    let lua = sandbox.lua();
    let table = match &node.data {
        Data::Bool(value) => return Ok(Value::Boolean(*value)),
        Data::Number(value) => return Ok(Value::Number(*value)),
        Data::Text(text) => return Ok(Value::String(lua.create_string(text)?)),
        Data::List(items) => {
            let list = lua.create_table_with_capacity(items.len(), 0)?;
            items.iter().try_for_each(|item| list.raw_push(to_lua(sandbox, item, is_frozen)?))?;
            list
        }
        Data::Table(entries) => {
            let table = lua.create_table_with_capacity(0, entries.len())?;
            entries
                .iter()
                .try_for_each(|(key, node)| table.raw_set(key.as_str(), to_lua(sandbox, node, is_frozen)?))?;
            table
        }
    };
    table.set_readonly(is_frozen);
    Ok(Value::Table(table))
}

/// A Lua number, which mlua gives in one of two forms.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_i64().map(|whole| whole as f64))
}

/// Refuses a name among `options` that is not `known` to what takes them.
pub(super) fn check_options(what: &str, options: &Table, known: &[&str]) -> Result<()> {
    let unknown = names(options).into_iter().filter(|key| !known.contains(&key.as_str())).min();
    unknown.map_or(Ok(()), |key| {
        Err(Diagnostic::new(format!("{what} takes no option `{key}`")).maybe_hint(did_you_mean(&key, known)))
    })
}
