//! Carries out a script's requests.

use super::property::read_event;
use super::{
    Battle, Call, Castable, Entity, Event, Hook, Kind, Mode, Property, Request, Role, SkillId, Trigger,
    Value, Word,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::random::Roll;

impl Battle {
    /// The requests that most turns make are answered in line, in the loop that walks the tree.
    #[inline(always)]
    pub(super) fn answer(&mut self, call: &Call, trigger: &mut Trigger, request: &Request) -> Result<Word> {
        match *request {
            Request::AdjustHealth(monster, amount) => {
                self.may_act()?;
                self.adjust_health(self.monster(call, monster)?, amount, call.this, call.me).map(Word::whole)
            }
            Request::Roll(ref roll) if self.mode == Mode::Acting && !self.host.has_fixed_dice.get() => {
                self.is_stirred = true;
                Ok(Word::rolled(&mut self.dice, roll))
            }
            Request::Read(role, property) if role.kind == Kind::Event => {
                self.word_for(call, read_event(trigger, property))
            }
            Request::Read(role, Property::Hp) if role.kind == Kind::Monster => {
                Ok(Word::whole(self[self.monster(call, role)?].hp))
            }
            Request::Read(role, Property::MaxHp) if role.kind == Kind::Monster => {
                Ok(Word::whole(self[self.monster(call, role)?].max_hp))
            }
            Request::Write(role, property, Value::Number(number)) if role.kind == Kind::Event => {
                self.write_event(call, trigger, property, Value::Number(number)).map(|()| Word::NIL)
            }
            _ => self.answer_the_rest(call, trigger, request),
        }
    }

    #[inline(always)]
    pub(super) fn answer_for_lua(
        &mut self,
        call: &Call,
        trigger: &mut Trigger,
        request: &Request,
    ) -> Result<Word> {
        if self.work_left < 0 {
            self.account_for_work()?;
        }
        self.answer(call, trigger, request)
    }

    #[inline(never)]
    fn answer_the_rest(&mut self, call: &Call, trigger: &mut Trigger, request: &Request) -> Result<Word> {
        let value = match *request {
            Request::Delay(monster, time) => {
                let monster = self.may_act().and_then(|()| self.monster(call, monster))?;
                self[monster].next_turn_time += time;
                return Ok(Word::NIL);
            }
            Request::Roll(roll) => return self.roll_other_dice(roll).map(Word::number),
            Request::Read(role, property) => self.read(self.entity(call, role)?, property)?,
            Request::Item(role, list, index) => {
                // A script reads a list whole and in order, so it is gathered once, at its first item.
                if index == 0 {
                    self.listed = self.list(self.entity(call, role)?, list).collect();
                }
                Value::maybe(self.listed.get(usize::from(index)).copied())
            }
            Request::State(index) => self.state(call.this)[usize::from(index)],
            Request::Named(role, name) => self.read_named(self.entity(call, role)?, name)?,
            Request::Class(role) => self
                .script(self.entity(call, role)?)
                .map_or(Value::Nil, |script| Value::Number(script.class as f64)),
            Request::Describe(role, is_base) => {
                let text = match self.entity(call, role)? {
                    Entity::Skill(skill) if !is_base => self.skill_status(skill)?.to_string(),
                    entity => self.describe(entity),
                };
                Value::Text(self.host.symbol(&text))
            }
            Request::HasTag(role, tag) => Value::Bool(
                self.sheet(self.entity(call, role)?).is_some_and(|sheet| sheet.tags.contains(&tag)),
            ),
            Request::IsAlive(role) => Value::Bool(match self.entity(call, role)? {
                Entity::Side(side) => self.members(side).any(|member| self[member].is_alive()),
                _ => self[self.monster(call, role)?].is_alive(),
            }),
            Request::IsUsable(role) => Value::Bool(self.can_use(self.skill(call, role)?)?),
            Request::Effect(role, name) => {
                let holder = self.entity(call, role)?.holder();
                Value::maybe(holder.and_then(|holder| self.find_effect(holder, name)).map(Entity::Effect))
            }
            Request::Write(role, property, value) => {
                let value = self.value_of(call, value)?;
                match self.entity(call, role)? {
                    Entity::Event => self.write_event(call, trigger, property, value)?,
                    entity => self.write(entity, property, value)?,
                }
                Value::Nil
            }
            Request::Cancel if call.hook.can_cancel() => {
                trigger.is_cancelled = true;
                Value::Nil
            }
            Request::Attach(holder, effect) => {
                self.may_act()?;
                let Some(holder) = self.entity(call, holder)?.holder() else { return Ok(Word::NIL) };
                let attached =
                    self.attach(holder, self.host.effect(effect), self.cause(call.this, call.me))?;
                Value::maybe(attached.map(Entity::Effect))
            }
            Request::SetState(index, value) => {
                self.set_state(call.this, index.into(), self.value_of(call, value)?)?;
                Value::Nil
            }
            Request::SetNamed(role, name, value) => {
                self.write_named(self.entity(call, role)?, name, self.value_of(call, value)?)?
            }
            Request::Print(line) => {
                // A skill that prints would otherwise do so for every copy that a strategy tries.
                if self.real.is_none() || call.hook == Hook::Choose {
                    self.host.scripts.print(&self.host.text(line))?;
                }
                Value::Nil
            }
            Request::Narrate(role, text) if self.mode != Mode::Asking => {
                let subject = self.entity(call, role)?.holder();
                self.record(|battle| Event::Narration {
                    subject: subject.and_then(|holder| battle.status_of(holder)),
                    words: battle.host.text(text),
                });
                Value::Nil
            }
            Request::Try { choice, turns } => {
                self.begin_try(call.me, self.value_of(call, choice)?, turns)?;
                Value::Nil
            }
            Request::EndTry => {
                self.end_try();
                Value::Nil
            }
            _ => self.may_act().and_then(|()| self.act(call, *request))?,
        };
        self.word_for(call, value)
    }

    /// The rarer requests that change the battle.
    #[inline(never)]
    fn act(&mut self, call: &Call, request: Request) -> Result<Value> {
        match request {
            Request::Detach(effect) => {
                if let Entity::Effect(effect) = self.entity(call, effect)? {
                    let was_attached = self[effect].is_attached();
                    return self.detach(effect).map(|()| Value::Bool(was_attached));
                }
            }
            Request::DetachAll(holder, name) => {
                let held = self
                    .entity(call, holder)?
                    .holder()
                    .into_iter()
                    .flat_map(|holder| self.effects_of(holder));
                let named: Vec<_> =
                    held.filter(|&effect| self[effect].spec.sheet.name.symbol == name).collect();
                return named
                    .iter()
                    .try_for_each(|&effect| self.detach(effect))
                    .map(|()| Value::Bool(!named.is_empty()));
            }
            Request::Cancel => {
                return Err(Diagnostic::new(format!("the event of `{}` cannot be cancelled", call.hook)));
            }
            Request::Use { skill, me, foe, how } => {
                self.call_skill(
                    how,
                    self.skill(call, skill)?,
                    self.monster(call, me)?,
                    self.monster(call, foe)?,
                )?;
            }
            Request::Cast { skill, me, foe } => {
                let spec = match skill {
                    Castable::Held(role) => self[self.skill(call, role)?].spec.clone(),
                    Castable::Listed(id) => self.host.skill(id),
                };
                let me = self.monster(call, me)?;
                let foe = foe.map_or(Ok(self.foe_of(me)), |foe| self.monster(call, foe))?;
                return self.cast(spec, me, foe).map(Value::Bool);
            }
            Request::Refresh(skill, is_base) => self.refresh(self.skill(call, skill)?, is_base)?,
            Request::TakeTurn(monster) => {
                let monster = self.monster(call, monster)?;
                self[monster].next_turn_time += self.speed_score(monster)?;
                return Ok(Value::maybe(
                    self[monster].cycle().map(|index| Entity::Skill(SkillId::new(monster, index))),
                ));
            }
            Request::PrepForBattle(monster) => self.prep_alone(self.monster(call, monster)?)?,
            Request::Switch(side, member) => {
                let Entity::Side(side) = self.entity(call, side)? else { return Ok(Value::Nil) };
                let member = member.map(|role| self.monster(call, role)).transpose()?;
                return self.switch(side, member).map(Value::Bool);
            }
            _ => {}
        }
        Ok(Value::Nil)
    }

    fn skill(&self, call: &Call, role: Role) -> Result<SkillId> {
        match self.entity(call, role)? {
            Entity::Skill(skill) => Ok(skill),
            _ => Err(Diagnostic::new("expected a skill")),
        }
    }

    #[inline(always)]
    pub(super) fn may_act(&self) -> Result<()> {
        if self.mode == Mode::Acting { Ok(()) } else { Err(self.may_only_look()) }
    }

    #[cold]
    fn may_only_look(&self) -> Diagnostic {
        match self.mode {
            Mode::Choosing => Diagnostic::new("a strategy cannot change the battle")
                .hint("use `me:try` to see what a move would do"),
            _ => {
                Diagnostic::new("this hook only answers a question: it cannot roll dice or change the battle")
            }
        }
    }

    #[inline(never)]
    fn roll_other_dice(&mut self, roll: Roll) -> Result<f64> {
        if self.mode == Mode::Asking {
            return Err(self.may_only_look());
        }
        self.is_stirred |= self.mode == Mode::Acting;
        // A copy has dice of its own: it must not use up those that a test has fixed.
        if let Some(fixed) = self.real.is_none().then(|| self.host.scripts.fixed_roll(roll)).flatten() {
            return fixed;
        }
        Ok(if self.mode == Mode::Acting { self.dice.roll(roll) } else { self.strategy_dice().roll(roll) })
    }
}
