//! How a handle answers `.`, `:`, `=`, `==` and `tostring`.

use std::rc::Rc;

use strum::VariantArray;

use super::handle::Handle;
use super::members::{self, Method, member_names, noun};
use super::methods::{call_method, method_function};
use super::session::{Session, expected, utf8};
use crate::api::Api;
use crate::api::class::Class;
use crate::battle::{Entity, Kind, Name, Property, Request, Role, SkillId, Value};
use crate::diagnostic::{Diagnostic, Result, did_you_mean, nearest};
use crate::sandbox::{Pinned, Slot, Stack, View, names};

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let metatable = &api.door.handles.metatable;
    let functions =
        Method::VARIANTS.iter().map(|&method| api.sandbox.pin(method_function(api, method, false)?));
    let functions = functions.collect::<Result<Vec<_>>>()?;
    define(api, "__index", move |api, stack, handle| index(api, stack, handle, &functions))?;
    let shared = api.clone();
    metatable.raw_set("__namecall", api.sandbox.native(move |stack| call_by_name(&shared, stack))?)?;
    define(api, "__newindex", assign)?;
    define(api, "__tostring", |api, stack, handle| call_method(api, stack, handle, Method::Tostring, false))?;
    define(api, "__order", |_, stack, handle| {
        let (major, minor) = identity(handle);
        stack.push_number(major as f64);
        stack.push_number(minor as f64);
        Ok(2)
    })?;
    define(api, "__eq", |_, stack, handle| {
        // Luau asks even when both are one and the same value.
        let is_same = |other: Rc<Handle>| match (handle, &*other) {
            (Handle::Role(role), Handle::Role(other)) => role == other,
            (Handle::Held { .. }, Handle::Held { .. }) => identity(handle) == identity(&other),
            _ => false,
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
    api.door.handles.make_given(&api.sandbox)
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
    Ok(api.door.handles.metatable.raw_set(name, function)?)
}

/// Two numbers that are the same for a monster in every battle and copy, and for nothing else.
/// The first is a stage's serial above a monster's number, as in `Stage::origin`. The second tells a
/// monster's parts apart and, above all their numbers, the parts of a stage that are no monster's.
fn identity(handle: &Handle) -> (u64, u64) {
    let Some((stage, entity)) = handle.spot() else {
        return (0, if let Handle::Role(role) = handle { role.slot.into() } else { 0 });
    };
    let part = |number: u64| (stage.serial << 16, (number + 1) * 2 * SkillId::MOST_MOVES as u64);
    match entity {
        Entity::Monster(monster) => (stage.origin(monster), 0),
        Entity::Strategy(monster) => (stage.origin(monster), 1),
        Entity::Skill(skill) => (stage.origin(skill.monster()), 2 + u64::from(skill.index())),
        Entity::Side(side) => part(side as u64),
        Entity::Field | Entity::Event => part(2),
        Entity::Effect(effect) => part(3 + u64::from(effect.0)),
    }
}

#[inline]
fn key<'a>(stack: &'a Stack) -> Result<&'a str> {
    if let Slot::Text(name) = stack.get(2) {
        utf8(name)
    } else {
        Err(expected(stack, 2, "the name of a member"))
    }
}

#[inline]
fn index(api: &Api, stack: &mut Stack, handle: &Handle, functions: &[Pinned]) -> Result<usize> {
    Session::open(api, handle, false, |session, this| {
        let atom = stack.atom(2);
        let is_key = |(name, _): &(Name, _)| stack.get(2) == Slot::Text(name.text.as_bytes());
        let state = session.own_script(this, |script| script.state.iter().position(is_key));
        // Its own params are the same on every call, so the battle need not be asked.
        let param =
            session.own_script(this, |script| Some(script.params.iter().find(|param| is_key(param))?.1));
        let answer = match (state, param) {
            (Some(index), _) => session.ask(stack, Request::State(index as u16))?,
            (_, Some(param)) => param.constant(),
            _ => match members::property(this.kind, atom) {
                Some(list) if list.is_list() => return session.push_list(stack, this, list),
                Some(property) => session.ask(stack, Request::Read(this, property))?,
                None if let Some(method) = members::method(this.kind, atom) => {
                    stack.push_pinned(functions[method as usize]);
                    return Ok(());
                }
                None => {
                    let name = key(stack)?.to_owned();
                    return session.push_other_member(stack, this, &name);
                }
            },
        };
        session.push(stack, answer)
    })
    .map(|()| 1)
}

#[inline(always)]
fn call_by_name(api: &Api, stack: &mut Stack) -> Result<usize> {
    let atom = stack.method_atom();
    // By far the most frequent call goes straight through.
    if let Some(&Handle::Role(this)) = stack.peek(1)
        && this.kind == Kind::Monster
        && atom == Method::AdjustHealth.atom()
    {
        return Session::current(api).adjust_health(stack, this);
    }
    let handle = stack.object::<Handle>(1).ok_or_else(|| expected(stack, 1, "a handle"))?;
    match members::method(handle.kind(), atom) {
        Some(method) => call_method(api, stack, &handle, method, false),
        None => call_class_method(api, stack, &handle),
    }
}

#[inline(never)]
fn call_class_method(api: &Api, stack: &mut Stack, handle: &Handle) -> Result<usize> {
    let name = utf8(stack.method_name())?.to_owned();
    let is_property = members::property(handle.kind(), stack.method_atom()).is_some();
    if !is_property {
        Session::open(api, handle, false, |session, this| session.push_other_member(stack, this, &name))?;
    }
    if is_property || stack.get(stack.top()) != Slot::Function {
        return Err(Diagnostic::new(format!("`{name}` is a field, not a method"))
            .hint(format!("write `.{name}`, with no brackets")));
    }
    stack.move_last_to(1);
    stack.call_through(1);
    Ok(stack.top())
}

fn assign(api: &Api, stack: &mut Stack, handle: &Handle) -> Result<usize> {
    Session::open(api, handle, false, |session, this| {
        let (name, value) = (key(stack)?, session.answer_from(&View::new(stack, 3))?);
        let state =
            session.own_script(this, |script| script.state.iter().position(|state| &*state.0.text == name));
        let request = match (state, members::property(this.kind, stack.atom(2))) {
            (Some(index), _) => Request::SetState(index as u16, value),
            (_, Some(Property::Hp)) => {
                return Err(Diagnostic::new("`hp` is read-only")
                    .hint("use `adjust_health`, as in `foe:adjust_health(-5)`"));
            }
            (_, Some(property)) => Request::Write(this, property, value),
            (_, None) => Request::SetNamed(this, session.symbol(name)?, value),
        };
        if session.ask(stack, request)? != Value::Missing {
            return Ok(0);
        }
        let (name, class) = (key(stack)?.to_owned(), session.class(stack, this)?);
        let fault = Diagnostic::new(format!("`{name}` of {} cannot be set", noun(this.kind)));
        let state = class.iter().flat_map(|class| class.state.keys().map(String::as_str));
        let near = nearest(&name, state.chain(member_names(this.kind).map(|name| -> &str { name })));
        Err(fault.hint(match (near, &class) {
            (Some(near), _) => format!("did you mean `{near}`?"),
            (None, Some(_)) => {
                format!("only `state` can change: declare it with `state = {{ {name} = ... }}` in `extend`")
            }
            (None, None) => "to remember something about it, attach an effect that has `state`".to_owned(),
        }))
    })
}

impl Session<'_> {
    fn class(self, stack: &mut Stack, this: Role) -> Result<Option<Rc<Class>>> {
        let id = match self.own_script(this, |script| Some(script.class)) {
            Some(id) => Some(id),
            None if let Value::Number(id) = self.ask(stack, Request::Class(this))? => Some(id as usize),
            None => None,
        };
        Ok(id.and_then(|id| self.api.classes.get(id)))
    }

    /// Pushes a declared stat, another's param or state, or a member of the handle's class.
    fn push_other_member(self, stack: &mut Stack, this: Role, name: &str) -> Result<()> {
        let answer = self.ask(stack, Request::Named(this, self.symbol(name)?))?;
        if answer != Value::Missing {
            return self.push(stack, answer);
        }
        let class = self.class(stack, this)?;
        let member = class.as_ref().map(|class| class.table.get::<mlua::Value>(name)).transpose()?;
        if let Some(member) = member.filter(|member| !member.is_nil()) {
            return stack.push_value(&member);
        }
        let stats = self.api.reader().stats().iter().map(|stat| stat.name.clone());
        let of_class = class.iter().flat_map(|class| {
            class
                .lineage()
                .flat_map(|class| names(&class.table))
                .chain(class.params.keys().chain(class.state.keys()).cloned())
        });
        let known = member_names(this.kind).map(str::to_owned).chain(stats).chain(of_class);
        Err(Diagnostic::new(format!("{} has no member `{name}`", noun(this.kind)))
            .maybe_hint(did_you_mean(name, known)))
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
