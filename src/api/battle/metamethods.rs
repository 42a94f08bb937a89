//! How a handle answers `.`, `:`, `=`, `==` and `tostring`.

use std::rc::Rc;

use strum::VariantArray;

use super::handle::Handle;
use super::members::{Member, Method, member_names};
use super::methods::method_function;
use super::requests::{expected, text, utf8};
use crate::api::Api;
use crate::api::class::Class;
use crate::battle::{Action, Entity, Form, Kind, Property, Value, Word};
use crate::diagnostic::{Diagnostic, Result, did_you_mean, nearest};
use crate::sandbox::{Pinned, Slot, Stack, names};

const KEY: &str = "the name of a member";

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let metatable = &api.bridge.handles.metatable;
    let functions =
        Method::VARIANTS.iter().map(|&method| api.sandbox.pin(method_function(api, method, Form::Own)?));
    let functions = functions.collect::<Result<Vec<_>>>()?;
    define(api, "__index", move |api, stack, handle| {
        api.with_handle(handle, false, |this| api.index(stack, this, handle.kind(), &functions)).map(|()| 1)
    })?;
    define(api, "__namecall", call_by_name)?;
    define(api, "__newindex", |api, stack, handle| {
        api.with_handle(handle, false, |this| api.assign(stack, this, handle.kind())).map(|()| 0)
    })?;
    define(api, "__tostring", |api, stack, handle| {
        api.call_method(stack, handle, Method::Tostring, Form::Own)
    })?;
    define(api, "__order", |api, stack, handle| {
        let (major, minor) = identity(api, handle);
        stack.push_number(major as f64);
        stack.push_number(minor as f64);
        Ok(2)
    })?;
    define(api, "__eq", |api, stack, handle| {
        let is_same = |other: Rc<Handle>| {
            handle.held().is_some() == other.held().is_some()
                && identity(api, handle) == identity(api, &other)
        };
        stack.push_bool(stack.object::<Handle>(2).is_some_and(is_same));
        Ok(1)
    })?;
    define(api, "__shape", push_shape)?;
    metatable.raw_set(
        "__concat",
        api.function(|api, (a, b)| Ok(api.sandbox.text_of(&a)? + &api.sandbox.text_of(&b)?))?,
    )?;
    metatable.raw_set("__metatable", "handle")?;
    metatable.raw_set("__type", "handle")?;
    metatable.set_readonly(true);
    Ok(())
}

fn define(
    api: &Rc<Api>,
    name: &str,
    body: impl Fn(&Api, &mut Stack, &Handle) -> Result<usize> + 'static,
) -> Result<()> {
    let shared = api.clone();
    let function = api.sandbox.native(move |stack| {
        let handle = stack.object::<Handle>(1).ok_or_else(|| expected(stack, 1, "a handle"))?;
        body(&shared, stack, &handle)
    })?;
    Ok(api.bridge.handles.metatable.raw_set(name, function)?)
}

/// Two numbers that tell what a handle stands for from all else, and give it its place among a table's keys.
fn identity(api: &Api, handle: &Handle) -> (u64, u64) {
    match handle {
        Handle::Held(held) => {
            let (battle, entity) = &*held.spot.borrow();
            battle.identity(*entity)
        }
        Handle::This(_) => (0, 0),
        Handle::InHook(entity) => {
            let given = api
                .bridge
                .with(|_, dialogue| dialogue.arguments.iter().position(|&word| word == (*entity).into()));
            (0, place_among_keys(*entity, given.flatten()))
        }
    }
}

/// A hook's arguments come first, in their order, so that a script cannot tell which seat it has.
pub(super) fn place_among_keys(entity: Entity, argument: Option<usize>) -> u64 {
    let other = (Kind::from(entity) as u64 + 1) << 32 | u64::from(entity.number());
    argument.map_or(other, |index| index as u64 + 1)
}

fn call_by_name(api: &Api, stack: &mut Stack, handle: &Handle) -> Result<usize> {
    let member = Member::of_host(handle.kind(), stack.method_atom());
    if let Some(Member::Method(method)) = member {
        return api.call_method(stack, handle, method, Form::Own);
    }
    let name = utf8(stack.method_name())?.to_owned();
    let is_property = member.is_some_and(|member| !member.yields());
    let is_found = !is_property
        && api.with_handle(handle, false, |this| match api.push_packs_member(stack, this, &name)? {
            false if member.is_none() => Err(api.no_member(stack, this, handle.kind(), &name)),
            is_found => Ok(is_found),
        })?;
    if !is_found || stack.get(stack.top()) != Slot::Function {
        return Err(Diagnostic::new(format!("`{name}` is a field, not a method"))
            .hint(format!("write `.{name}`, with no brackets")));
    }
    stack.move_last_to(1);
    stack.call_through(1);
    Ok(stack.top())
}

impl Api {
    /// What the key at position 2 means on `this`, unless it is a pack's name or a wrong one.
    #[inline]
    fn member_at_key(&self, stack: &Stack, this: Word, kind: Kind) -> Option<Member> {
        let Slot::Text(name) = stack.get(2) else { return None };
        let own = self.bridge.with(|_, dialogue| {
            Member::own(dialogue.script.as_ref().filter(|_| this == dialogue.call.this.into())?, name)
        });
        own.flatten().or_else(|| Member::of_host(kind, stack.atom(2)))
    }

    fn index(&self, stack: &mut Stack, this: Word, kind: Kind, functions: &[Pinned]) -> Result<()> {
        let member = match self.member_at_key(stack, this, kind) {
            Some(member) if !member.yields() => member,
            yielding => {
                let name = text(stack, 2, KEY)?.to_owned();
                if self.push_packs_member(stack, this, &name)? {
                    return Ok(());
                }
                yielding.ok_or_else(|| self.no_member(stack, this, kind, &name))?
            }
        };
        let word = match member {
            Member::Param(value) => value.into(),
            Member::Given(index) => self.in_battle(|_, dialogue| Ok(dialogue.given[index]))?,
            Member::State(index) => self.ask(stack, &Action::State(index), &[this])?,
            Member::Property(list) if list.is_list() => return self.push_list(stack, this, list),
            Member::Property(property) => self.ask(stack, &Action::Read(property), &[this])?,
            Member::Method(method) => {
                stack.push_pinned(functions[method as usize]);
                return Ok(());
            }
        };
        self.push_word(stack, word)
    }

    fn assign(&self, stack: &mut Stack, this: Word, kind: Kind) -> Result<()> {
        let (name, value) = (text(stack, 2, KEY)?, self.word(stack, 3)?);
        let action = Member::assignment(self.member_at_key(stack, this, kind), || self.symbol(name))?;
        if self.ask(stack, &action, &[this, value])? != Word::MISSING {
            return Ok(());
        }
        let class = self.class_of(stack, this)?;
        let state = class.iter().flat_map(|class| class.state.keys().map(String::as_str));
        let near = nearest(name, state.chain(member_names(kind).map(|name| -> &str { name })));
        Err(Diagnostic::new(format!("`{name}` of {} cannot be set", kind.noun())).hint(
            match (near, &class) {
                (Some(near), _) => format!("did you mean `{near}`?"),
                (None, Some(_)) => format!(
                    "only `state` can change: declare it with `state = {{ {name} = ... }}` in `extend`"
                ),
                (None, None) => {
                    "to remember something about it, attach an effect that has `state`".to_owned()
                }
            },
        ))
    }

    /// Pushes a list such as `moves`, which is read-only so that no one thinks that changing it counts.
    fn push_list(&self, stack: &mut Stack, this: Word, list: Property) -> Result<()> {
        let length = self.ask(stack, &Action::Read(list), &[this])?.float() as usize;
        stack.push_table(length);
        let table = stack.top();
        for index in 0..length {
            let item = self.ask(stack, &Action::Item(list), &[this, Word::number(index as f64)])?;
            self.push_word(stack, item)?;
            stack.set_item(table, index + 1);
        }
        stack.seal(table);
        Ok(())
    }

    fn class_of(&self, stack: &Stack, this: Word) -> Result<Option<Rc<Class>>> {
        let Value::Number(id) = self.ask(stack, &Action::Class, &[this])?.value() else { return Ok(None) };
        Ok(self.classes.get(id as usize))
    }

    /// Pushes a declared stat, another's param or state, or a member of the handle's class. Says whether it did.
    fn push_packs_member(&self, stack: &mut Stack, this: Word, name: &str) -> Result<bool> {
        let answer = self.ask(stack, &Action::Named(self.symbol(name)?), &[this])?;
        if answer != Word::MISSING {
            return self.push_word(stack, answer).map(|()| true);
        }
        let member =
            self.class_of(stack, this)?.map(|class| class.table.get::<mlua::Value>(name)).transpose()?;
        member
            .filter(|member| !member.is_nil())
            .map_or(Ok(false), |member| stack.push_value(&member).map(|()| true))
    }

    #[cold]
    fn no_member(&self, stack: &Stack, this: Word, kind: Kind, name: &str) -> Diagnostic {
        let class = self.class_of(stack, this).ok().flatten();
        let stats = self.reader().stats().iter().map(|stat| stat.name.clone());
        let of_class = class.iter().flat_map(|class| {
            class
                .lineage()
                .flat_map(|class| names(&class.table))
                .chain(class.params.keys().chain(class.state.keys()).cloned())
        });
        let known = member_names(kind).map(str::to_owned).chain(stats).chain(of_class);
        Diagnostic::new(format!("{} has no member `{name}`", kind.noun()))
            .maybe_hint(did_you_mean(name, known))
    }
}

/// What `check_expect` compares: the fields that say what it is and how it stands.
fn push_shape(_: &Api, stack: &mut Stack, handle: &Handle) -> Result<usize> {
    use Property::*;
    let fields: &[Property] = match handle.kind() {
        Kind::Monster => &[Name, Hp, MaxHp, SpeedScore, NextTurnTime, Moves],
        Kind::Skill => &[Name, Type, Strength, UsageLimit, UsageLeft],
        Kind::Effect => &[Name, Type, Turns],
        Kind::Side => &[Name, Members],
        Kind::Strategy | Kind::Field | Kind::Event => return Ok(1),
    };
    stack.push_table(0);
    for &field in fields {
        stack.push_text(field.into());
        stack.push_text(field.into());
        stack.look_up(1);
        stack.store(2);
    }
    Ok(1)
}
