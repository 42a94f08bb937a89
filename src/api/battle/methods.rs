//! The methods of handles. Each turns its arguments into requests.

use std::rc::Rc;

use mlua::Function;

use super::handle::Handle;
use super::members::{Method, methods};
use super::requests::{expected, text, utf8};
use super::trace::Builtin;
use crate::api::Api;
use crate::api::convert::check_options;
use crate::battle::{Action, Form, Kind, Shared, Word};
use crate::diagnostic::{Diagnostic, Result};
use crate::sandbox::{Slot, Stack};

/// The keys of the options of `try`.
pub(super) const TRY_OPTIONS: [&str; 3] = ["turns", "target", "strategy"];

/// A method as a function value. The base class's does not look for an override.
pub(super) fn method_function(api: &Rc<Api>, method: Method, form: Form) -> Result<Function> {
    let shared = api.clone();
    let function = api.sandbox.native(move |stack| {
        let name: &str = method.into();
        let has_self = |handle: &Rc<Handle>| methods(handle.kind()).contains(&method);
        let Some(handle) = stack.object::<Handle>(1).filter(has_self) else {
            let fault = Diagnostic::new(format!("`{name}` is a method, but was called without its object"));
            return Err(
                fault.hint(format!("write `:{name}(...)` with a colon, or pass `self` first to a parent's"))
            );
        };
        shared.call_method(stack, &handle, method, form)
    })?;
    api.bridge.constants.add_builtin(&function, Builtin::Method(method, form));
    Ok(function)
}

impl Api {
    pub(super) fn call_method(
        &self,
        stack: &mut Stack,
        handle: &Handle,
        method: Method,
        form: Form,
    ) -> Result<usize> {
        if handle.held().is_some() {
            self.bring_together(stack, handle, method)?;
        }
        self.with_handle(handle, true, |this| {
            let answer = match method {
                _ if let Some((action, count)) = method.plain_request(form) => {
                    let argument =
                        |index| if index <= count { self.word(stack, index + 1) } else { Ok(Word::NIL) };
                    self.ask(stack, &action, &[this, argument(1)?, argument(2)?][..=count])?
                }
                Method::Try => return self.try_move(stack, this),
                Method::Tostring => {
                    stack.push_text(
                        &self.in_battle(|battle, dialogue| dialogue.describe(battle, this, form))?,
                    );
                    return Ok(1);
                }
                Method::Narrate => {
                    let words = text(stack, 2, "a string")?;
                    self.sandbox.spend(words.len() / 16)?;
                    self.in_battle(|battle, dialogue| dialogue.narrate(battle, this, words))
                        .map(|()| Word::NIL)?
                }
                _ => {
                    let (action, arguments) = self.naming_request(stack, (this, handle.kind()), method)?;
                    self.ask(stack, &action, &arguments)?
                }
            };
            self.push_word(stack, answer).map(|()| 1)
        })
    }

    /// Outside a battle, each monster and skill starts on its own.
    fn bring_together(&self, stack: &Stack, this: &Handle, method: Method) -> Result<()> {
        let of_kind =
            |position, kind| stack.object::<Handle>(position).filter(|handle| handle.kind() == kind);
        match (method, of_kind(2, Kind::Monster), of_kind(3, Kind::Monster)) {
            (Method::UseSkill | Method::ApplyChanges, Some(me), Some(foe)) => {
                self.gather(Some(this), &me, &foe)
            }
            (Method::Cast, _, foe) => {
                self.gather(of_kind(2, Kind::Skill).as_deref(), this, foe.as_deref().unwrap_or(this))
            }
            _ => Ok(()),
        }
    }

    /// The request of a method whose first argument may name content.
    fn naming_request(
        &self,
        stack: &mut Stack,
        (this, kind): (Word, Kind),
        method: Method,
    ) -> Result<(Action, Vec<Word>)> {
        Ok(match method {
            Method::Cast if let Slot::Text(name) = stack.get(2) => (
                Action::Cast(Some(Shared(self.listed_skill(utf8(name)?)?))),
                vec![this, Word::NIL, self.word(stack, 3)?],
            ),
            Method::Cast => (Action::Cast(None), vec![this, self.word(stack, 2)?, self.word(stack, 3)?]),
            Method::Summon => (
                Action::Summon(Shared(self.reader().monster(text(stack, 2, "the name of a monster")?)?)),
                vec![this],
            ),
            Method::Attach => {
                let (effect, params) = (stack.value(2)?, stack.value(3)?);
                let (spec, numbers) = self.effect_to_attach(&effect, &params, || stack.place())?;
                (Action::Attach(Shared(spec)), [this].into_iter().chain(numbers).collect())
            }
            Method::Detach if kind == Kind::Effect => (Action::Detach, vec![this]),
            Method::Detach if stack.object::<Handle>(2).is_some() => {
                (Action::Detach, vec![self.word(stack, 2)?])
            }
            // The effect must exist: a misspelt one would otherwise just never be found.
            Method::Detach => (Action::DetachAll(self.effect_name(&stack.value(2)?, false)?), vec![this]),
            _ => (Action::Find(self.effect_name(&stack.value(2)?, kind == Kind::Field)?), vec![this]),
        })
    }

    /// `me:try(choice, judge, options)`: what `judge` returns while a copy stands in for the battle.
    fn try_move(&self, stack: &mut Stack, this: Word) -> Result<usize> {
        if stack.get(3) != Slot::Function {
            return Err(expected(stack, 3, "a function that looks at the result"));
        }
        let (mut turns, mut target, mut strategy) = (self.word(stack, 4)?, Word::NIL, None);
        if let Some(options) = (stack.get(4) == Slot::Table).then(|| stack.value(4)).transpose()? {
            options.as_table().map_or(Ok(()), |options| check_options("`try`", options, &TRY_OPTIONS))?;
            stack.truncate(4);
            for key in TRY_OPTIONS {
                stack.push_text(key);
                stack.look_up(4);
            }
            (turns, target) = (self.word(stack, 5)?, self.word(stack, 6)?);
            if stack.get(7) != Slot::Nil {
                strategy = Some(Shared(self.named_strategy(text(stack, 7, "the name of a strategy")?)?));
            }
        }
        self.ask(stack, &Action::Try(strategy), &[this, self.word(stack, 2)?, turns, target])?;
        stack.truncate(3);
        let outcome = stack.call(3);
        outcome.and(self.ask(stack, &Action::EndTry, &[]))?;
        Ok(stack.top() - 2)
    }
}
