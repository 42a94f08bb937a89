//! Follows what a hook does with handles. The requests that Luau made say what the names in them mean.

use std::rc::Rc;

use super::symbolic::{Symbolic, Table};
use super::{Builtin, Followed, Step, Stop, Tracer, unfollowed};
use crate::api::battle::members::{Member, Method, atom_of};
use crate::api::battle::methods::TRY_OPTIONS;
use crate::battle::{Action, Entity, Form, Kind, Request, Test, Value, Word};

const THIS: Symbolic = Symbolic::Varying(0);

impl Tracer<'_> {
    /// The action of Luau's next request.
    fn next_action(&self) -> Followed<Action> {
        let none = if self.has_all_requests { Stop::Astray } else { Stop::TooLong };
        self.requests.clone().next().map(|request| request.action.clone()).ok_or(none)
    }

    /// Makes a request, which must be the next that Luau made.
    pub(super) fn ask(&mut self, action: Action, arguments: &[Symbolic]) -> Followed<Symbolic> {
        let operands =
            arguments.iter().map(|argument| self.operand(argument)).collect::<Followed<Rc<[_]>>>()?;
        let is_same_action = self.next_action()? == action;
        let Some(Request { arguments: expected, answer, .. }) = self.requests.next() else {
            return Err(Stop::Astray);
        };
        let is_same = |(&operand, &expected)| self.is_as_in_luau(operand, expected);
        if !is_same_action || operands.len() != expected.len() || !operands.iter().zip(expected).all(is_same)
        {
            return Err(Stop::Astray);
        }
        let has_sure_type =
            matches!(action, Action::Item(_) | Action::AdjustHealth | Action::Between | Action::Fraction);
        self.give(Step::Ask(Rc::new(action), operands), *answer, has_sure_type)
    }

    pub(super) fn read_given(&mut self) -> Followed<()> {
        for index in self.script.state.len()..self.script.state.len() + self.script.given.len() {
            let value = self.ask(Action::State(index as u16), &[THIS])?;
            self.given.push(value);
        }
        Ok(())
    }

    /// A handle's kind, and the handle as `self` if it is that.
    pub(super) fn subject(&mut self, handle: &Symbolic) -> Followed<(Kind, Symbolic, bool)> {
        let Some(Value::Entity(entity)) = self.sure_type(handle)? else {
            return unfollowed("changes what is no handle");
        };
        let is_this = match handle {
            Symbolic::Varying(0) => true,
            _ => {
                Word::from(entity).tag() == self.registers[0].value.tag()
                    && self.test(Test::Identical, handle, &THIS)?
            }
        };
        Ok((entity.into(), if is_this { THIS } else { handle.clone() }, is_this))
    }

    fn member(
        &mut self,
        (kind, is_this): (Kind, bool),
        key: &Symbolic,
    ) -> Followed<(Rc<str>, Option<Member>)> {
        let Value::Text(name) = self.sure_value(key)?.value() else { return Err(Stop::Astray) };
        let name = self.api.bridge.host.text(name);
        let own = is_this.then(|| Member::own(self.script, name.as_bytes())).flatten();
        let member = own.or_else(|| Member::of_host(kind, atom_of(&name)));
        Ok((name, member))
    }

    /// The function that `handle:key()` calls. Only `self` is a table, which is indexed for it.
    pub(super) fn method_of(&mut self, handle: &Symbolic, key: &Symbolic) -> Followed<Symbolic> {
        if let Some(Value::Entity(Entity::Monster(_))) = self.sure_type(handle)?
            && let (_, Some(Member::Method(method))) = self.member((Kind::Monster, false), key)?
        {
            return Ok(Symbolic::Builtin(Builtin::Method(method, Form::Own)));
        }
        self.index(handle, key)
    }

    pub(super) fn index_handle(&mut self, handle: &Symbolic, key: &Symbolic) -> Followed<Symbolic> {
        let (kind, handle, is_this) = self.subject(handle)?;
        let subject = std::slice::from_ref(&handle);
        let member = match self.member((kind, is_this), key)? {
            (_, Some(member)) if !member.yields() => member,
            (name, yielding) => match self.packs_member(&handle, &name)? {
                Some(value) => return Ok(value),
                None => yielding.ok_or(Stop::Astray)?,
            },
        };
        match member {
            Member::Param(value) => Ok(Symbolic::Known(value.into())),
            Member::Given(index) => Ok(self.given[index].clone()),
            Member::State(index) => self.ask(Action::State(index), subject),
            Member::Property(list) if list.is_list() => {
                let length = self.ask(Action::Read(list), subject)?;
                let length = self.sure_value(&length)?.float() as u32;
                let items = (0..length)
                    .map(|index| self.ask(Action::Item(list), &[handle.clone(), Symbolic::number(index)]));
                Ok(Table { is_read_only: true, ..Table::list(items.collect::<Followed<Vec<_>>>()?) }.into())
            }
            Member::Property(property) => self.ask(Action::Read(property), subject),
            Member::Method(method) => Ok(Symbolic::Builtin(Builtin::Method(method, Form::Own))),
        }
    }

    fn packs_member(&mut self, handle: &Symbolic, name: &str) -> Followed<Option<Symbolic>> {
        let subject = std::slice::from_ref(handle);
        let value = self.ask(Action::Named(self.api.bridge.host.symbol(name)), subject)?;
        if !self.test(Test::Identical, &value, &Symbolic::Known(Word::MISSING))? {
            return Ok(Some(value));
        }
        let class = self.ask(Action::Class, subject)?;
        let Value::Number(class) = self.sure_value(&class)?.value() else { return Ok(None) };
        match self.api.classes.get(class as usize) {
            Some(class) if class.table.is_readonly() => {
                let member = self.api.constant(&class.table.get(name)?)?;
                Ok((member != Word::NIL).then_some(Symbolic::Known(member)))
            }
            _ => unfollowed("uses a class that is not frozen"),
        }
    }

    pub(super) fn assign_to_handle(
        &mut self,
        handle: &Symbolic,
        key: &Symbolic,
        value: &Symbolic,
    ) -> Followed<()> {
        let (kind, handle, is_this) = self.subject(handle)?;
        let (name, member) = self.member((kind, is_this), key)?;
        let action = Member::assignment(member, || Ok(self.api.bridge.host.symbol(&name)))?;
        let is_by_name = matches!(action, Action::SetNamed(_));
        let answer = self.ask(action, &[handle, value.clone()])?;
        if is_by_name {
            self.sure_value(&answer)?;
        }
        Ok(())
    }

    pub(super) fn call_method(
        &mut self,
        method: Method,
        form: Form,
        arguments: &[Symbolic],
    ) -> Followed<Vec<Symbolic>> {
        let argument = |index: usize| arguments.get(index).cloned().unwrap_or(Symbolic::NIL);
        let Some(Value::Entity(entity)) = self.sure_type(&argument(0))? else { return Err(Stop::Astray) };
        let this = argument(0);
        let (action, passed) = match method {
            _ if let Some((action, count)) = method.plain_request(form) => {
                (action, (0..=count).map(argument).collect())
            }
            Method::Tostring => return Ok(vec![self.shown(&this)?]),
            Method::Narrate => {
                self.is_text(&argument(1))?;
                return self.add(Step::Narrate).map(|()| vec![Symbolic::NIL]);
            }
            Method::Try => return self.try_move(arguments),
            Method::Cast if !self.is_text(&argument(1))? => {
                (Action::Cast(None), vec![this, argument(1), argument(2)])
            }
            Method::Detach if Kind::from(entity) == Kind::Effect => (Action::Detach, vec![this]),
            Method::Detach if matches!(self.sure_type(&argument(1))?, Some(Value::Entity(_))) => {
                (Action::Detach, vec![argument(1)])
            }
            // What is named is the same in every call that comes this way, so it means what it did to Luau.
            _ => {
                self.sure_name(&argument(1))?;
                let action = self.next_action()?;
                let passed = match &action {
                    Action::Cast(_) => vec![this, Symbolic::NIL, argument(2)],
                    Action::Attach(effect) => {
                        let names = effect.script.given.iter().map(|name| name.symbol);
                        let keys: Vec<_> = [self.api.bridge.host.symbol("turns")]
                            .into_iter()
                            .chain(names)
                            .map(Word::from)
                            .collect();
                        [this].into_iter().chain(self.numbers_among(&argument(2), &keys)?).collect()
                    }
                    _ => vec![this],
                };
                (action, passed)
            }
        };
        Ok(vec![self.ask(action, &passed)?])
    }

    /// Makes sure of a name, a class, or all that is in a table.
    fn sure_name(&mut self, value: &Symbolic) -> Followed<()> {
        if !matches!(value, Symbolic::Table(_)) {
            return self.sure_value(value).map(drop);
        }
        self.numbers_among(value, &[]).map(drop)
    }

    /// The values of these keys of the params of `attach`, which may vary. It makes sure of the others.
    fn numbers_among(&mut self, params: &Symbolic, passed: &[Word]) -> Followed<Vec<Symbolic>> {
        self.spend()?;
        if self.is_nil(params)? {
            return Ok(vec![Symbolic::NIL; passed.len()]);
        }
        for key in self.keys(params)? {
            let value = self.index(params, &Symbolic::Known(key))?;
            if !(passed.contains(&key) && self.is_number(&value)?) {
                self.sure_name(&value)?;
            }
        }
        passed.iter().map(|&key| self.index(params, &Symbolic::Known(key))).collect()
    }

    fn try_move(&mut self, arguments: &[Symbolic]) -> Followed<Vec<Symbolic>> {
        let [me, choice, judge, options] =
            [0, 1, 2, 3].map(|index| arguments.get(index).cloned().unwrap_or(Symbolic::NIL));
        let (mut turns, mut target) = (options.clone(), Symbolic::NIL);
        if matches!(options, Symbolic::Table(_))
            || matches!(self.sure_type(&options)?, Some(Value::Table(_) | Value::Object(_)))
        {
            self.keys(&options)?;
            let keys = TRY_OPTIONS.map(|key| Symbolic::Known(self.api.bridge.host.symbol(key).into()));
            (turns, target) = (self.index(&options, &keys[0])?, self.index(&options, &keys[1])?);
            let strategy = self.index(&options, &keys[2])?;
            self.sure_value(&strategy)?;
        }
        self.ask(self.next_action()?, &[me, choice, turns, target])?;
        let results = self.call(judge, Vec::new())?;
        self.ask(Action::EndTry, &[]).map(|_| results)
    }
}
