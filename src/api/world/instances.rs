//! Makes and copies the plain tables that objects and worlds are.

use mlua::{Table, Value};

use super::game_api::{GameApi, Native};
use crate::api::class::Class;
use crate::api::convert::to_lua;
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::{self, Data};
use crate::sandbox::{Slot, Stack};

impl GameApi {
    /// A shallow copy, with the same metatable.
    pub fn copy_of(&self, table: &Table) -> Result<Table> {
        self.api.sandbox.with_stack(table, |stack| {
            stack.reveal(1);
            stack.push_clone(1);
            stack.remove(1);
            Ok(())
        })
    }

    /// An instance with `fields`, over `params` and the class's state, if `check` accepts it at position 1.
    pub fn instance(
        &self,
        class: &Class,
        params: &pack::Table,
        fields: &Table,
        check: Native,
    ) -> Result<Table> {
        const CLASS: usize = 2;
        const INSTANCE: usize = 4;
        let sandbox = &self.api.sandbox;
        let instance = sandbox.with_stack((fields, &class.table, &class.instances), |stack| {
            stack.reveal(1);
            stack.push_clone(1);
            stack.set_metatable(INSTANCE, None);
            // A key that is only the host's is no field, so that a script can have a field or a method of its name.
            let is_field = |(key, _): &(&String, _)| class.key(key).is_none_or(|key| !key.yields);
            for (key, default) in params.iter().filter(is_field).chain(&class.state) {
                stack.truncate(INSTANCE);
                stack.push_text(key);
                if look_up(stack, INSTANCE) {
                    continue;
                }
                // `Ball.width = 20` stands in for the base class's default, and it need have no image or border.
                let is_of_base = class.section.is_none() && default.place.is_in_host();
                if !(is_of_base && (look_up(stack, CLASS) || matches!(default.data, Data::Text(_)))) {
                    stack.truncate(INSTANCE + 1);
                    match default.data {
                        Data::Number(value) => stack.push_number(value),
                        _ => stack.push_value(&to_lua(sandbox, default, false)?)?,
                    }
                }
                stack.store(INSTANCE);
            }
            stack.truncate(INSTANCE);
            stack.set_metatable(INSTANCE, Some(3));
            stack.move_last_to(1);
            check(self, stack).map(|_| stack.truncate(1))
        })?;
        sandbox.enrol(&instance).map(|()| instance)
    }

    /// What `with` gives: a copy of an instance, in which some fields differ.
    pub fn changed_copy(&self, original: &Value, changes: Option<Table>) -> Result<Table> {
        let original = original.as_table().filter(|table| self.api.classes.of(table).is_some());
        let usage =
            || Diagnostic::new("`with` is a method").hint("write `thing:with({ x = 10 })`, with a colon");
        let copy = self.copy_of(original.ok_or_else(usage)?)?;
        if let Some(changes) = changes {
            self.api.sandbox.reveal(&changes)?;
            changes.for_each(|key: Value, value: Value| copy.raw_set(key, value))?;
        }
        self.api.sandbox.enrol(&copy)?;
        Ok(copy)
    }
}

/// Pushes what the table at `position` has under the key on top of the stack, if that is anything.
fn look_up(stack: &mut Stack, position: usize) -> bool {
    let key = stack.top();
    stack.push_copy(key);
    stack.look_up(position);
    let is_there = stack.get(key + 1) != Slot::Nil;
    stack.truncate(key + usize::from(is_there));
    is_there
}
