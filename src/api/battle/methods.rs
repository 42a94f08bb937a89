//! The methods of handles. Each turns its arguments into requests.

use std::rc::Rc;

use mlua::Function;

use super::handle::Handle;
use super::members::{Method, methods, noun};
use super::session::{Session, expected, over, utf8};
use super::stage::gather;
use crate::api::Api;
use crate::battle::{Castable, Kind, Property, Request, Role, SkillMethod, Symbol, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::rounding::snap;
use crate::sandbox::{Slot, Stack, View, number_text};

/// A method as a function value. The base class's does not look for an override.
pub(super) fn method_function(api: &Rc<Api>, method: Method, is_base: bool) -> Result<Function> {
    let shared = api.clone();
    api.sandbox.native(move |stack| {
        let name: &str = method.into();
        let has_self = |handle: &Rc<Handle>| methods(handle.kind()).contains(&method);
        let Some(handle) = stack.object::<Handle>(1).filter(has_self) else {
            let fault = Diagnostic::new(format!("`{name}` is a method, but was called without its object"));
            return Err(
                fault.hint(format!("write `:{name}(...)` with a colon, or pass `self` first to a parent's"))
            );
        };
        call_method(&shared, stack, &handle, method, is_base)
    })
}

pub(super) fn call_method(
    api: &Api,
    stack: &mut Stack,
    handle: &Handle,
    method: Method,
    is_base: bool,
) -> Result<usize> {
    if matches!(handle, Handle::Held { .. }) {
        bring_together(api, stack, handle, method)?;
    }
    Session::open(api, handle, true, |session, this| session.call(stack, this, method, is_base))
}

/// Outside a battle, each monster and skill starts on a bench of its own.
fn bring_together(api: &Api, stack: &Stack, this: &Handle, method: Method) -> Result<()> {
    let of_kind = |position, kind| stack.object::<Handle>(position).filter(|handle| handle.kind() == kind);
    match (method, of_kind(2, Kind::Monster), of_kind(3, Kind::Monster)) {
        (Method::UseSkill | Method::ApplyChanges, Some(me), Some(foe)) => gather(api, Some(this), &me, &foe),
        (Method::Cast, _, foe) => {
            gather(api, of_kind(2, Kind::Skill).as_deref(), this, foe.as_deref().unwrap_or(this))
        }
        _ => Ok(()),
    }
}

#[inline(always)]
fn health_amount(stack: &Stack) -> Result<i32> {
    match stack.get(2) {
        Slot::Number(amount) if amount == f64::from(amount as i32) => Ok((amount as i32).max(-i32::MAX)),
        // No monster has more health than 32 bits hold, so a larger amount does the same as the largest.
        Slot::Number(amount) if snap(amount).fract() == 0.0 => Ok((snap(amount) as i32).max(-i32::MAX)),
        Slot::Number(amount) => {
            let fault =
                Diagnostic::new(format!("health changes by whole numbers, not by {}", number_text(amount)));
            Err(fault.maybe_hint(
                amount.is_finite().then(|| "round it, as with `math.floor(math.snap(amount))`".to_owned()),
            ))
        }
        _ => Err(expected(stack, 2, "a whole number")),
    }
}

impl Session<'_> {
    #[inline(always)]
    pub fn adjust_health(self, stack: &mut Stack, this: Role) -> Result<usize> {
        let change =
            self.ask_in_line(stack, Request::AdjustHealth(this, health_amount(stack)?))?.ok_or_else(over)?;
        stack.push_number(change.to_number());
        Ok(1)
    }

    fn call(self, stack: &mut Stack, this: Role, method: Method, is_base: bool) -> Result<usize> {
        let request = match method {
            Method::AdjustHealth => return self.adjust_health(stack, this),
            Method::Try => return self.try_move(stack, this),
            Method::Delay => match stack.get(2) {
                Slot::Number(time) if time.is_finite() => Request::Delay(this, time),
                _ => return Err(expected(stack, 2, "a finite number")),
            },
            Method::IsAlive => Request::IsAlive(this),
            Method::TakeTurn => Request::TakeTurn(this),
            Method::PrepForBattle => Request::PrepForBattle(this),
            Method::Cast => {
                let skill = match stack.get(2) {
                    Slot::Nil => return self.push(stack, Value::Bool(false)).map(|()| 1),
                    Slot::Text(name) => Castable::Listed(self.api.numbered_skill(utf8(name)?)?),
                    _ => Castable::Held(self.argument(stack, 2, Kind::Skill)?),
                };
                Request::Cast { skill, me: this, foe: self.optional_monster(stack, 3)? }
            }
            Method::Attach => {
                let (effect, params) = (stack.value(2)?, stack.value(3)?);
                Request::Attach(this, self.api.effect_to_attach(&effect, &params, stack.place())?)
            }
            Method::Detach if this.kind == Kind::Effect => Request::Detach(this),
            Method::Detach if stack.object::<Handle>(2).is_some() => {
                Request::Detach(self.argument(stack, 2, Kind::Effect)?)
            }
            Method::Detach => Request::DetachAll(this, self.effect_name(stack)?),
            Method::Effect => Request::Effect(this, self.effect_name(stack)?),
            Method::Narrate => Request::Narrate(this, self.symbol(text(stack, 2)?)?),
            Method::HasTag => Request::HasTag(this, self.symbol(&text(stack, 2)?.to_lowercase())?),
            Method::Switch => Request::Switch(this, self.optional_monster(stack, 2)?),
            Method::UseSkill | Method::ApplyChanges => {
                let how = match (method, is_base) {
                    (Method::UseSkill, false) => SkillMethod::UseSkill,
                    (Method::UseSkill, true) => SkillMethod::BaseUseSkill,
                    (_, false) => SkillMethod::ApplyChanges,
                    (_, true) => SkillMethod::BaseApplyChanges,
                };
                Request::Use {
                    skill: this,
                    me: self.argument(stack, 2, Kind::Monster)?,
                    foe: self.argument(stack, 3, Kind::Monster)?,
                    how,
                }
            }
            Method::Refresh => Request::Refresh(this, is_base),
            Method::IsUsable => Request::IsUsable(this),
            Method::Cancel => Request::Cancel,
            Method::Tostring => Request::Describe(this, is_base),
        };
        let answer = self.ask(stack, request)?;
        self.push(stack, answer).map(|()| 1)
    }

    fn optional_monster(self, stack: &Stack, position: usize) -> Result<Option<Role>> {
        (stack.get(position) != Slot::Nil).then(|| self.argument(stack, position, Kind::Monster)).transpose()
    }

    /// The name of the effect that the first argument means, which must exist: a misspelt one would
    /// otherwise just never be found.
    fn effect_name(self, stack: &mut Stack) -> Result<Symbol> {
        self.symbol(&self.api.effect_name(&stack.value(2)?)?)
    }

    /// `me:try(choice, judge, turns)`: what `judge` returns while a copy stands in for the battle.
    fn try_move(self, stack: &mut Stack, this: Role) -> Result<usize> {
        if this != Role::ME {
            return Err(Diagnostic::new("only the monster that is choosing can try a move"));
        } else if stack.get(3) != Slot::Function {
            return Err(expected(stack, 3, "a function that looks at the result"));
        }
        let turns = match stack.get(4) {
            Slot::Nil => 1,
            Slot::Number(turns) if turns >= 1.0 => turns as u32,
            _ => return Err(expected(stack, 4, "a number of turns")),
        };
        let choice = self.answer_from(&View::new(stack, 2))?;
        self.ask(stack, Request::Try { choice, turns })?;
        stack.truncate(3);
        let outcome = stack.call(3);
        self.ask(stack, Request::EndTry).and(outcome)?;
        Ok(stack.top() - 2)
    }

    /// Pushes a list such as `moves`, which is read-only so that no one thinks that changing it counts.
    pub fn push_list(self, stack: &mut Stack, this: Role, list: Property) -> Result<()> {
        let Value::Number(length) = self.ask(stack, Request::Read(this, list))? else {
            return Err(Diagnostic::new(format!("{} has no such list", noun(this.kind))));
        };
        stack.push_table(length as usize);
        let table = stack.top();
        for index in 0..length as u16 {
            let item = self.ask(stack, Request::Item(this, list, index))?;
            self.push(stack, item)?;
            stack.set_item(table, usize::from(index) + 1);
        }
        stack.seal(table);
        Ok(())
    }
}

fn text<'a>(stack: &'a Stack, position: usize) -> Result<&'a str> {
    if let Slot::Text(text) = stack.get(position) {
        utf8(text)
    } else {
        Err(expected(stack, position, "a string"))
    }
}
