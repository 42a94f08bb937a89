//! One native call's exchange with a battle: from Lua's values to requests, and from answers back.

use std::rc::Rc;

use super::handle::Handle;
use super::members::noun;
use crate::api::Api;
use crate::battle::{Answer, Dialogue, Kind, Request, Role, Script, Symbol, Value, Word};
use crate::diagnostic::{Diagnostic, Result};
use crate::sandbox::{Slot, Stack, View};

#[derive(Clone, Copy)]
pub(super) struct Session<'a> {
    pub api: &'a Api,
}

pub(super) fn over() -> Diagnostic {
    Diagnostic::new("this handle is stale: the hook that was given it has returned")
}

impl<'a> Session<'a> {
    /// With the battle whose hook is running.
    #[inline]
    pub fn current(api: &'a Api) -> Self {
        Self { api }
    }

    /// Runs `work` with the battle that `handle` is in, and the role that it has there.
    #[inline]
    pub fn open<T>(
        api: &'a Api,
        handle: &Handle,
        may_grow: bool,
        work: impl FnOnce(Self, Role) -> Result<T>,
    ) -> Result<T> {
        let session = Self { api };
        if let Handle::Role(role) = handle {
            return work(session, *role);
        }
        let (stage, _) = handle.spot().ok_or_else(over)?;
        let work = || work(session, session.role(handle)?);
        if api.door.stage.borrow().as_ref().is_some_and(|running| Rc::ptr_eq(running, &stage)) {
            return work();
        }
        let lend = |battle: &mut _| {
            Dialogue::outside(battle, |battle, dialogue| api.door.lend(battle, dialogue, work))
        };
        if may_grow { stage.change(api, lend) } else { stage.enter(api, lend) }
    }

    #[inline(never)]
    pub fn ask(self, stack: &mut Stack, request: Request) -> Result<Answer> {
        self.ask_in_line(stack, request)?.map(Word::answer).ok_or_else(over)
    }

    /// Asks the battle that is lent, if one is. In line, only the code for this one request is left.
    #[inline(always)]
    pub fn ask_in_line(self, stack: &mut Stack, request: Request) -> Result<Option<Word>> {
        self.api
            .door
            .with(
                #[inline(always)]
                |battle, dialogue| dialogue.ask(battle, &request, || stack.place()),
            )
            .transpose()
    }

    /// What `read` finds in the script of the running hook, if `role` is its `self`.
    #[inline]
    pub fn own_script<T>(self, role: Role, read: impl FnOnce(&Script) -> Option<T>) -> Option<T> {
        if role.slot != Role::THIS {
            return None;
        }
        read(&self.api.door.host.script(self.api.door.dialogue.with(|dialogue| dialogue.script())??))
    }

    pub fn role(self, handle: &Handle) -> Result<Role> {
        let (stage, entity) = match handle {
            Handle::Role(role) => return Ok(*role),
            Handle::Held { spot, .. } => spot.borrow().clone(),
        };
        if !self.api.door.stage.borrow().as_ref().is_some_and(|running| Rc::ptr_eq(running, &stage)) {
            return Err(Diagnostic::new(format!("this is {} of another battle", noun(entity.into()))));
        }
        self.api.door.with(|battle, dialogue| dialogue.role(battle, entity)).ok_or_else(over)?
    }

    /// The argument at `position`, which must be a handle of this kind.
    pub fn argument(self, stack: &Stack, position: usize, kind: Kind) -> Result<Role> {
        match stack.object::<Handle>(position) {
            Some(handle) if handle.kind() == kind => self.role(&handle),
            _ => Err(expected(stack, position, noun(kind))),
        }
    }

    pub fn symbol(self, text: &str) -> Result<Symbol> {
        self.api.sandbox.spend(text.len() / 16)?;
        let symbol = self.api.door.host.symbol(text);
        self.api.door.charge(&self.api.sandbox).map(|()| symbol)
    }

    /// A script's value as the battle takes it.
    pub fn answer_from(self, value: &View) -> Result<Answer> {
        Ok(match value.get() {
            Slot::Nil => Value::Nil,
            Slot::Bool(value) => Value::Bool(value),
            Slot::Number(number) if !number.is_nan() => Value::Number(number + 0.0),
            Slot::Text(text) => Value::Text(self.symbol(utf8(text)?)?),
            _ if let Some(handle) = value.object::<Handle>() => Value::Entity(self.role(&handle)?),
            other => {
                return Err(Diagnostic::new(format!(
                    "a battle keeps numbers, booleans, strings and handles, not {}",
                    other.describe()
                )));
            }
        })
    }

    #[inline(always)]
    pub fn push(self, stack: &mut Stack, answer: Answer) -> Result<()> {
        match answer {
            Value::Number(number) => stack.push_number(number),
            Value::Nil | Value::Missing => stack.push_nil(),
            Value::Bool(value) => stack.push_bool(value),
            Value::Text(text) => stack.push_text(&self.api.door.host.text(text)),
            Value::Table(index) => stack.push_pinned(self.api.door.tables.borrow()[index as usize]),
            Value::Entity(role) => self.push_handle(stack, role)?,
        }
        Ok(())
    }

    fn push_handle(self, stack: &mut Stack, role: Role) -> Result<()> {
        let door = &self.api.door;
        let stage =
            door.stage.borrow().clone().filter(|_| !self.api.sandbox.is_pure() && role.kind != Kind::Event);
        let Some(stage) = stage else {
            match self.own_script(role, |script| Some(script.id)) {
                Some(script) => stack.push_pinned(self.api.own_table(script, role.kind)?),
                None => door.handles.push_role(stack, role),
            }
            return Ok(());
        };
        if let Value::Entity(entity) = door
            .with(|battle, dialogue| dialogue.value_of(battle, Value::Entity(role)))
            .ok_or_else(over)??
        {
            door.handles.push_held(stack, &stage, entity);
        }
        Ok(())
    }
}

#[inline]
pub(super) fn utf8(text: &[u8]) -> Result<&str> {
    std::str::from_utf8(text).map_err(|_| Diagnostic::new("this string is not UTF-8 text"))
}

/// The error for an argument that is not what it must be.
#[cold]
pub(super) fn expected(stack: &Stack, position: usize, what: &str) -> Diagnostic {
    let found = stack
        .object::<Handle>(position)
        .map_or_else(|| stack.get(position).describe(), |handle| noun(handle.kind()).to_owned());
    Diagnostic::new(format!("expected {what}, found {found}"))
}
