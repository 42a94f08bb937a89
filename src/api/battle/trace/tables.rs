//! Reading and writing tables in a trace: the frozen ones, and those that the hook makes.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::rc::Rc;

use super::symbolic::{Symbolic, Table, Walk};
use super::{Followed, Step, Tracer, unfollowed};
use crate::api::battle::metamethods::place_among_keys;
use crate::battle::{Operand, Test, Trace, Value, Word};

const NOT_PLAIN: &str = "goes through a table that has a metatable";

/// Lua has one key for both zeros.
fn key_of(word: Word) -> Word {
    if word.is_number() { Word::number(word.float() + 0.0) } else { word }
}

impl Tracer<'_> {
    /// `value[key]`
    pub(super) fn index(&mut self, value: &Symbolic, key: &Symbolic) -> Followed<Symbolic> {
        if let Symbolic::Table(table) = value {
            let word = key_of(self.sure_value(key)?);
            let field = table.borrow().fields.get(&word).cloned().unwrap_or(Symbolic::NIL);
            let metatable = table.borrow().metatable;
            return match metatable {
                Some(metatable) if self.is_nil(&field)? => {
                    self.inherit(&self.frozen_table(metatable)?, value, key)
                }
                _ => Ok(field),
            };
        }
        match self.sure_type(value)? {
            Some(Value::Table(_)) => {
                let operands = [self.operand(value)?, self.operand(key)?];
                let field = self.api.raw_field(self.word(operands[0]), self.word(operands[1]))?;
                match operands {
                    [Operand::Constant(_), Operand::Constant(_)] => Ok(Symbolic::Known(field)),
                    _ => self.give(Step::LookUp(operands), field, false),
                }
            }
            Some(Value::Object(_)) => {
                let (object, word) = (self.sure_value(value)?, self.sure_value(key)?);
                let table = self.frozen_table(object)?;
                let field = self.api.raw_field(object, word)?;
                match table.metatable() {
                    Some(metatable) if field == Word::NIL => self.inherit(&metatable, value, key),
                    _ => Ok(Symbolic::Known(field)),
                }
            }
            Some(Value::Entity(_)) => self.index_handle(value, key),
            _ if self.is_text(value)? => {
                let strings = self.api.constant(&self.api.sandbox.globals.raw_get("string")?)?;
                self.index(&Symbolic::Known(strings), key)
            }
            _ => unfollowed("indexes what is no table"),
        }
    }

    /// What a metatable gives for a key that `table` lacks.
    fn inherit(&mut self, metatable: &mlua::Table, table: &Symbolic, key: &Symbolic) -> Followed<Symbolic> {
        let fallback: mlua::Value = metatable.raw_get("__index")?;
        let known = Symbolic::Known(self.api.constant(&fallback)?);
        match fallback {
            mlua::Value::Nil => Ok(known),
            mlua::Value::Function(_) => self.call_for_one(known, vec![table.clone(), key.clone()]),
            _ => self.index(&known, key),
        }
    }

    pub(super) fn set_metatable(&mut self, table: &RefCell<Table>, metatable: &Symbolic) -> Followed<()> {
        if matches!(metatable, Symbolic::Table(_)) {
            return unfollowed("makes a metatable");
        }
        let word = self.sure_value(metatable)?;
        let metatable = self.frozen_table(word)?;
        // The other metamethods end the trace where they are used.
        for name in ["__newindex", "__eq"] {
            if !metatable.raw_get::<mlua::Value>(name)?.is_nil() {
                return unfollowed(&format!("makes an object that has `{name}`"));
            }
        }
        table.borrow_mut().metatable = Some(word);
        Ok(())
    }

    /// `target[key] = value`
    pub(super) fn assign(&mut self, target: &Symbolic, key: &Symbolic, value: Symbolic) -> Followed<()> {
        let Symbolic::Table(table) = target else { return self.assign_to_handle(target, key, &value) };
        let key = key_of(self.sure_value(key)?);
        table.borrow_mut().fields.insert(key, value);
        Ok(())
    }

    fn frozen_table(&self, word: Word) -> Followed<mlua::Table> {
        match self.api.constant_value(word)? {
            mlua::Value::Table(table) if table.is_readonly() => Ok(table),
            _ => unfollowed("looks into what is no frozen table"),
        }
    }

    /// A frozen table in which a raw read finds what any other would.
    fn plain_table(&mut self, value: &Symbolic) -> Followed<mlua::Table> {
        let word = self.sure_value(value)?;
        if let Value::Table(_) = word.value() { self.frozen_table(word) } else { unfollowed(NOT_PLAIN) }
    }

    pub(super) fn has_metamethod(&mut self, value: &Symbolic, name: &str) -> Followed<bool> {
        let word = self.sure_value(value)?;
        let metatable = self.api.constant_value(word)?.as_table().and_then(mlua::Table::metatable);
        Ok(metatable.map(|metatable| metatable.contains_key(name)).transpose()?.unwrap_or(false))
    }

    pub(super) fn is_nil(&mut self, value: &Symbolic) -> Followed<bool> {
        self.is_equal(value, &Symbolic::NIL)
    }

    /// The keys that a table has a value for, in no order.
    pub(super) fn keys(&mut self, value: &Symbolic) -> Followed<Vec<Word>> {
        let mut keys = Vec::new();
        if let Symbolic::Table(table) = value {
            let Table { fields, metatable: None, .. } = table.borrow().clone() else {
                return unfollowed(NOT_PLAIN);
            };
            for (key, value) in fields {
                keys.extend((!self.is_nil(&value)?).then_some(key));
            }
        } else {
            for pair in self.plain_table(value)?.pairs::<mlua::Value, mlua::Value>() {
                self.spend()?;
                keys.push(self.api.constant(&pair?.0)?);
            }
        }
        Ok(keys)
    }

    /// `#value`
    pub(super) fn length(&mut self, value: &Symbolic) -> Followed<u32> {
        if self.is_text(value)? {
            let text = self.sure_value(value)?;
            return Ok(self
                .api
                .constant_value(text)?
                .as_string()
                .map_or(0, |text| text.as_bytes().len() as u32));
        } else if !matches!(value, Symbolic::Table(_)) {
            return Ok(self.plain_table(value)?.raw_len() as u32);
        }
        let mut numbers: Vec<_> = self.keys(value)?.into_iter().map(Word::float).collect();
        numbers.retain(|&key| key >= 1.0 && key.fract() == 0.0);
        let count = numbers.len() as u32;
        if numbers.iter().all(|&key| key <= count.into()) {
            Ok(count)
        } else {
            unfollowed("takes the length of a list with holes")
        }
    }

    /// An iterator for `ipairs`, or one that has the order of `pairs`.
    pub(super) fn walk(&mut self, table: &Symbolic, is_list: bool) -> Followed<Symbolic> {
        if !matches!(table, Symbolic::Table(_)) {
            self.plain_table(table)?;
        }
        let keys = if is_list { None } else { Some((self.keys_backwards(table)?, field_count(table))) };
        Ok(Symbolic::Walk(Rc::new(RefCell::new(Walk { table: table.clone(), keys, index: 0 }))))
    }

    fn keys_backwards(&mut self, table: &Symbolic) -> Followed<Vec<Word>> {
        let set = self.api.sandbox.lua().create_table()?;
        let mut handles = Vec::new();
        for key in self.keys(table)? {
            match key.entity() {
                Some(entity) => handles.push((place_among_keys(entity, self.argument_that_is(key)?), key)),
                None => set.raw_set(self.api.constant_value(key)?, true)?,
            }
        }
        handles.sort_by_key(|&(place, _)| Reverse(place));
        let sorted = self.api.sandbox.sorted_keys(&set)?;
        let others =
            (1..=sorted.raw_len()).rev().map(|index| Ok(self.api.constant(&sorted.raw_get(index)?)?));
        handles.into_iter().map(|(_, key)| Ok(key)).chain(others).collect()
    }

    /// Which of the hook's arguments after `self` a handle is, if any.
    fn argument_that_is(&mut self, handle: Word) -> Followed<Option<usize>> {
        for register in 0..Trace::ARGUMENTS {
            if self.registers[register].value.tag() == handle.tag()
                && self.test(
                    Test::Identical,
                    &Symbolic::Varying(register as u16),
                    &Symbolic::Known(handle),
                )?
            {
                return register
                    .checked_sub(1)
                    .map_or(unfollowed("goes through a table that has `self` as a key"), |index| {
                        Ok(Some(index))
                    });
            }
        }
        Ok(None)
    }

    /// The next key and value of a walk.
    pub(super) fn advance(&mut self, walk: &RefCell<Walk>) -> Followed<Vec<Symbolic>> {
        loop {
            let Walk { table, keys, index } = &mut *walk.borrow_mut();
            if matches!(table, Symbolic::Table(table) if table.borrow().metatable.is_some()) {
                return unfollowed(NOT_PLAIN);
            }
            *index += 1;
            let key = match keys {
                Some((_, count)) if *count != field_count(table) => {
                    return unfollowed("adds to a table while it goes through it");
                }
                Some((keys, _)) => keys.pop(),
                None => Some(Word::number(*index)),
            };
            let Some(key) = key.map(Symbolic::Known) else { return Ok(Vec::new()) };
            let value = self.index(table, &key)?;
            if !self.is_nil(&value)? {
                return Ok(vec![key, value]);
            } else if keys.is_none() {
                return Ok(Vec::new());
            }
        }
    }
}

fn field_count(table: &Symbolic) -> usize {
    if let Symbolic::Table(table) = table { table.borrow().fields.len() } else { 0 }
}
