//! From Lua's values to a battle's requests, and from its answers back.

use std::rc::Rc;

use super::handle::Handle;
use crate::api::Api;
use crate::battle::{Action, Battle, Dialogue, Entity, Symbol, Value, Word};
use crate::diagnostic::{Diagnostic, Result};
use crate::random::Roll;
use crate::sandbox::{Slot, Stack};

impl Api {
    /// Lets `work` at the battle that is lent.
    #[inline]
    pub(super) fn in_battle<T>(
        &self,
        work: impl FnOnce(&mut Battle, &mut Dialogue) -> Result<T>,
    ) -> Result<T> {
        let over = || Err(Diagnostic::new("this handle is stale: the hook that was given it has returned"));
        self.bridge.with(work).unwrap_or_else(over)
    }

    /// Runs `work` with the battle that `handle` is in lent, and the word for it there.
    #[inline]
    pub(super) fn with_handle<T>(
        &self,
        handle: &Handle,
        may_grow: bool,
        work: impl FnOnce(Word) -> Result<T>,
    ) -> Result<T> {
        let work = || work(self.handle_word(handle)?);
        let Some((held, _)) = handle.spot().filter(|(held, _)| !held.is_lent(self)) else { return work() };
        let lend = |battle: &mut _| {
            Dialogue::outside(battle, |battle, dialogue| self.bridge.lend(battle, dialogue, work))
        };
        if may_grow { held.change(self, lend) } else { held.enter(self, lend) }
    }

    #[inline]
    pub(super) fn ask(&self, stack: &Stack, action: &Action, arguments: &[Word]) -> Result<Word> {
        self.in_battle(|battle, dialogue| dialogue.ask(battle, action, arguments, || stack.place()))
    }

    #[inline]
    fn handle_word(&self, handle: &Handle) -> Result<Word> {
        match handle {
            Handle::This(_) => self.in_battle(|_, dialogue| Ok(dialogue.call.this.into())),
            Handle::InHook(entity) => Ok((*entity).into()),
            Handle::Held(held) => match &*held.spot.borrow() {
                (battle, entity) if battle.is_lent(self) => Ok((*entity).into()),
                _ => Err(Diagnostic::new(format!("this is {} of another battle", handle.kind().noun()))),
            },
        }
    }

    pub(super) fn symbol(&self, text: &str) -> Result<Symbol> {
        self.sandbox.spend(text.len() / 16)?;
        let symbol = self.bridge.host.symbol(text);
        self.bridge.charge(&self.sandbox).map(|()| symbol)
    }

    /// A script's value as a request takes it. The battle refuses a table or a function by its type alone.
    #[inline]
    pub(super) fn word(&self, stack: &Stack, position: usize) -> Result<Word> {
        Ok(match stack.get(position) {
            Slot::Nil => Word::NIL,
            Slot::Bool(value) => value.into(),
            Slot::Number(number) => Word::number(number),
            Slot::Text(text) => self.symbol(utf8(text)?)?.into(),
            _ if let Some(handle) = stack.object::<Handle>(position) => self.handle_word(&handle)?,
            Slot::Table => Value::Table(u32::MAX).into(),
            Slot::Function | Slot::Userdata | Slot::Other => Value::Object(u32::MAX).into(),
        })
    }

    #[inline]
    pub(super) fn push_word(&self, stack: &mut Stack, word: Word) -> Result<()> {
        match word.value() {
            Value::Number(number) => stack.push_number(number),
            Value::Nil | Value::Missing | Value::Object(_) => stack.push_nil(),
            Value::Bool(value) => stack.push_bool(value),
            Value::Text(text) => stack.push_text(&self.bridge.host.text(text)),
            Value::Table(_) => stack.push_value(&self.constant_value(word)?)?,
            Value::Entity(entity) => self.push_entity(stack, entity)?,
        }
        Ok(())
    }

    fn push_entity(&self, stack: &mut Stack, entity: Entity) -> Result<()> {
        let bridge = &self.bridge;
        let held =
            bridge.held.borrow().clone().filter(|_| !self.sandbox.is_pure() && entity != Entity::Event);
        let own_script =
            || bridge.with(|_, dialogue| dialogue.script.clone().filter(|_| dialogue.call.this == entity));
        if let Some(held) = held {
            bridge.handles.push_held(stack, &held, entity);
        } else if let Some(script) = own_script().flatten() {
            stack.push_pinned(self.own_table(&script, entity.into())?);
        } else {
            bridge.handles.push_in_hook(stack, entity);
        }
        Ok(())
    }

    /// Rolls the battle's dice, if a battle's hook is running.
    #[inline]
    pub(in crate::api) fn roll_in_hook(&self, stack: &Stack, roll: Roll) -> Option<Result<f64>> {
        self.bridge.with(|battle, dialogue| {
            let mut ask =
                |action, arguments: &[Word]| dialogue.ask(battle, &action, arguments, || stack.place());
            match roll {
                Roll::Fraction => ask(Action::Fraction, &[]).map(Word::float),
                Roll::Between(low, high) => {
                    ask(Action::Between, &[low, high].map(Word::number)).map(Word::float)
                }
                Roll::Chance(odds) => {
                    ask(Action::Chance, &[Word::number(odds)]).map(|hit| hit.is_truthy().into())
                }
            }
        })
    }

    /// Prints through the battle, if a battle's hook is running, so that a copy of it prints nothing.
    pub(in crate::api) fn print_in_hook(&self, line: &str) -> Option<Result<()>> {
        self.bridge.with(|battle, dialogue| dialogue.print(battle, line))
    }

    /// The handle that a Lua value is, if it is one.
    pub(super) fn handle_of(&self, value: &mlua::Value) -> Result<Option<Rc<Handle>>> {
        if value.is_userdata() {
            self.sandbox.run_on_stack(value, |stack| Ok(stack.object(1)))
        } else {
            Ok(None)
        }
    }
}

#[inline]
pub(super) fn utf8(text: &[u8]) -> Result<&str> {
    std::str::from_utf8(text).map_err(|_| Diagnostic::new("this string is not UTF-8 text"))
}

/// The string at `position`, which is `what`.
#[inline]
pub(super) fn text<'a>(stack: &'a Stack, position: usize, what: &str) -> Result<&'a str> {
    if let Slot::Text(text) = stack.get(position) { utf8(text) } else { Err(expected(stack, position, what)) }
}

/// The error for an argument that is not what it must be.
#[cold]
pub(super) fn expected(stack: &Stack, position: usize, what: &str) -> Diagnostic {
    let handle = stack.object::<Handle>(position);
    let found =
        handle.map_or_else(|| stack.get(position).describe(), |handle| handle.kind().noun().to_owned());
    Diagnostic::new(format!("expected {what}, found {found}"))
}
