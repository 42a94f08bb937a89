//! Numbers the tables and functions that frozen scripts can reach, so that a word can stand for one.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;

use mlua::{IntoLua, Table};
use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::symbolic::Builtin;
use crate::api::Api;
use crate::battle::{Value, Word};
use crate::diagnostic::Result;
use crate::sandbox::{Bytecode, Sandbox};

pub(crate) struct Constants {
    /// A Lua list, because mlua can hold only so many values at once.
    list: Table,
    numbers: RefCell<FxHashMap<*const c_void, u32>>,
    /// The host's functions that a trace can follow.
    pub(super) builtins: RefCell<FxHashMap<*const c_void, Builtin>>,
    flows: RefCell<FxHashMap<(*const Bytecode, usize), KeptFlow>>,
}

/// Its bytecode is kept too, since shapes know that by its address.
type KeptFlow = (Option<Rc<Flow>>, Rc<Bytecode>);

impl Constants {
    pub(in crate::api) fn new(sandbox: &Sandbox) -> Result<Self> {
        Ok(Self {
            list: sandbox.lua().create_table()?,
            numbers: RefCell::default(),
            builtins: RefCell::default(),
            flows: RefCell::default(),
        })
    }

    pub(super) fn flow(&self, bytecode: &Rc<Bytecode>, prototype: usize) -> Option<Rc<Flow>> {
        let new = || (Flow::new(&bytecode.prototypes[prototype]).map(Rc::new), bytecode.clone());
        self.flows.borrow_mut().entry((Rc::as_ptr(bytecode), prototype)).or_insert_with(new).0.clone()
    }

    pub(in crate::api::battle) fn add_builtin(&self, function: &mlua::Function, builtin: Builtin) {
        self.builtins.borrow_mut().insert(function.to_pointer(), builtin);
    }
}

impl Api {
    /// The word for a value that never changes.
    pub(in crate::api::battle) fn constant(&self, value: &mlua::Value) -> Result<Word> {
        let Constants { list, numbers, .. } = &self.bridge.constants;
        match value {
            mlua::Value::Nil => return Ok(Word::NIL),
            mlua::Value::Boolean(value) => return Ok((*value).into()),
            mlua::Value::Integer(number) => return Ok(Word::number(*number as f64)),
            mlua::Value::Number(number) => return Ok(Word::number(*number)),
            mlua::Value::String(text) if let Ok(text) = text.to_str() => {
                return Ok(self.bridge.host.symbol(&text).into());
            }
            _ => {}
        }
        let known = numbers.borrow().get(&value.to_pointer()).copied();
        let number = known.map_or_else(|| list.raw_push(value).map(|()| list.raw_len() as u32), Ok)?;
        numbers.borrow_mut().insert(value.to_pointer(), number);
        let is_plain =
            value.as_table().is_some_and(|table| table.is_readonly() && table.metatable().is_none());
        Ok(if is_plain { Value::Table(number) } else { Value::Object(number) }.into())
    }

    /// The value that `constant` gave this word for. A handle is in no frozen table, so nil will do for it.
    pub(in crate::api::battle) fn constant_value(&self, word: Word) -> Result<mlua::Value> {
        Ok(match word.value() {
            Value::Nil | Value::Missing | Value::Entity(_) => mlua::Nil,
            Value::Bool(value) => mlua::Value::Boolean(value),
            Value::Number(number) => mlua::Value::Number(number),
            Value::Text(text) => (&*self.bridge.host.text(text)).into_lua(&self.sandbox.living()?)?,
            Value::Table(number) | Value::Object(number) => self.bridge.constants.list.raw_get(number)?,
        })
    }

    /// What a frozen table has under a key, past its metatable.
    pub(in crate::api::battle) fn raw_field(&self, table: Word, key: Word) -> Result<Word> {
        let _alive = self.sandbox.living()?;
        let mlua::Value::Table(table) = self.constant_value(table)? else { return Ok(Word::NIL) };
        self.constant(&table.raw_get(self.constant_value(key)?)?)
    }
}
