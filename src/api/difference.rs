//! Compares Lua values by their structure, and shows them.

use std::ffi::c_void;

use mlua::{Table, Value};
use rustc_hash::FxHashSet;

use super::Api;
use super::convert::number;
use crate::diagnostic::Result;
use crate::limits::exceeded;

/// The first place where two values differ.
pub(super) struct Mismatch {
    /// Such as `.apple.x`; empty if the values themselves differ.
    pub path: String,
    pub actual: Value,
    pub expected: Value,
}

struct Comparer<'a> {
    api: &'a Api,
    tolerance: f64,
    /// Pairs already under comparison, so that cycles end. The table keeps their addresses in use.
    seen: FxHashSet<(*const c_void, *const c_void)>,
    kept: Table,
}

impl Api {
    /// Where two values differ, if they do. Numbers may differ by the fraction `tolerance`.
    pub(super) fn difference(
        &self,
        actual: &Value,
        expected: &Value,
        tolerance: f64,
    ) -> Result<Option<Mismatch>> {
        let kept = self.sandbox.lua().create_table()?;
        Comparer { api: self, tolerance, seen: FxHashSet::default(), kept }.compare(actual, expected, 0)
    }

    /// The plain data that stands for a host's object, from its metamethod `__shape`; else the value.
    fn shape(&self, value: &Value) -> Result<Value> {
        Ok(self.sandbox.call_metamethod(value, c"__shape")?.unwrap_or_else(|| value.clone()))
    }

    fn class_name(&self, value: &Value) -> Option<String> {
        Some(self.classes.of(value.as_table()?)?.name.clone())
    }

    /// A value much as Lua would write it, cut short where it is long or deep.
    pub(super) fn show(&self, value: &Value) -> Result<String> {
        self.show_to_depth(value, 3)
    }

    fn show_to_depth(&self, value: &Value, depth: usize) -> Result<String> {
        const MOST_ITEMS: usize = 12;
        let name = self.class_name(value).map(|name| name + " ").unwrap_or_default();
        let table = match value {
            Value::String(text) => return Ok(format!("{:?}", format!("{:.300}", text.to_string_lossy()))),
            Value::Table(_) if depth == 0 => return Ok(name + "{ ... }"),
            Value::Table(table) => self.shape(value)?.as_table().unwrap_or(table).clone(),
            other => return self.sandbox.text_of(other),
        };
        let keys = self.sandbox.sorted_keys(&table)?;
        let mut items = Vec::new();
        for (index, key) in keys.sequence_values::<Value>().take(MOST_ITEMS).enumerate() {
            let key = key?;
            let item = self.show_to_depth(&table.raw_get(&key)?, depth - 1)?;
            let is_next = key.as_usize() == Some(index + 1);
            items.push(if is_next {
                item
            } else {
                format!("{} = {item}", self.show_key(&key)?.trim_start_matches('.'))
            });
        }
        if keys.raw_len() > MOST_ITEMS {
            items.push("...".into());
        }
        Ok(if items.is_empty() { name + "{}" } else { format!("{name}{{ {} }}", items.join(", ")) })
    }

    fn show_key(&self, key: &Value) -> Result<String> {
        Ok(match key {
            Value::String(name) => format!(".{:.60}", name.to_string_lossy()),
            other => format!("[{}]", self.show_to_depth(other, 0)?),
        })
    }
}

impl Comparer<'_> {
    fn compare(&mut self, actual: &Value, expected: &Value, depth: usize) -> Result<Option<Mismatch>> {
        let Self { api, tolerance, .. } = *self;
        api.sandbox.spend(8)?;
        let differ =
            || Ok(Some(Mismatch { path: String::new(), actual: actual.clone(), expected: expected.clone() }));
        if let (Some(a), Some(b)) = (number(actual), number(expected)) {
            let scale = if a == 0.0 || b == 0.0 { 1.0 } else { a.abs().max(b.abs()) };
            return if a == b || (scale.is_finite() && (a - b).abs() <= tolerance * scale) {
                Ok(None)
            } else {
                differ()
            };
        }
        if actual == expected {
            return Ok(None);
        }
        if !matches!(actual, Value::Table(_) | Value::UserData(_))
            || api.class_name(actual) != api.class_name(expected)
        {
            return differ();
        }
        if !self.seen.insert((actual.to_pointer(), expected.to_pointer())) {
            return Ok(None);
        }
        self.kept.raw_push([actual, expected])?;
        // Linked lists, which the functional style is full of, nest once for each item.
        let nesting = api.sandbox.limits.nesting;
        if depth > nesting.saturating_mul(4) {
            return Err(exceeded("these values are nested too deeply to compare", "nesting", nesting));
        }
        match (api.shape(actual)?, api.shape(expected)?) {
            (Value::Table(a), Value::Table(b)) if actual.type_name() == expected.type_name() => {
                self.compare_tables(&a, &b, depth)
            }
            _ => differ(),
        }
    }

    fn compare_tables(&mut self, actual: &Table, expected: &Table, depth: usize) -> Result<Option<Mismatch>> {
        self.api.sandbox.reveal(actual)?;
        // First the keys of `expected`, then those that only `actual` has.
        for (table, skips_shared) in [(expected, false), (actual, true)] {
            for key in self.api.sandbox.sorted_keys(table)?.sequence_values::<Value>() {
                let key = key?;
                if skips_shared && !expected.raw_get::<Value>(&key)?.is_nil() {
                    continue;
                }
                if let Some(inner) =
                    self.compare(&actual.raw_get(&key)?, &expected.raw_get(&key)?, depth + 1)?
                {
                    return Ok(Some(Mismatch { path: self.api.show_key(&key)? + &inner.path, ..inner }));
                }
            }
        }
        Ok(None)
    }
}
