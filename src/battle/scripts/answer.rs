//! Carries out a script's requests.

use super::arguments::turns_to_attach;
use super::{Action, Call};
use crate::battle::likelihood::rarely;
use crate::battle::rules::{Attachment, HookEvent};
use crate::battle::runner::Details;
use crate::battle::setup::Mode;
use crate::battle::{
    Battle, EffectId, Entity, Event, Form, Holder, Hook, Kind, MonsterId, Side, Symbol, Value, Word,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::random::Roll;

impl Battle {
    #[inline(never)]
    pub(super) fn answer(
        &mut self,
        call: &Call,
        event: &mut HookEvent,
        action: &Action,
        arguments: &[Word],
    ) -> Result<Word> {
        if action.is_a_change() {
            call.may_act()?;
        }
        let argument = |index: usize| arguments.get(index).copied().unwrap_or_default();
        let [subject, first, second, third] = [argument(0), argument(1), argument(2), argument(3)];
        if self.has_caps() && !self.allows_request(call, action, [subject, first]) {
            return Ok(Word::NIL);
        }
        Ok(match action {
            Action::Read(property) => self.read(call, event, self.entity(subject)?, *property)?,
            Action::Write(property) => match self.entity(subject)? {
                Entity::Event => self.write_event(call, event, *property, first).map(|()| Word::NIL)?,
                entity => self.write(call, entity, *property, first).map(|()| Word::NIL)?,
            },
            Action::Item(list) => self.item(self.entity(subject)?, *list, first.float() as usize),
            Action::State(index) => self.position.state_of(self.entity(subject)?, usize::from(*index)),
            Action::SetState(index) => {
                self.set_state(call, self.entity(subject)?, usize::from(*index), first)?
            }
            Action::Named(name) => self.read_named(call, self.entity(subject)?, *name)?,
            Action::SetNamed(name) => {
                let entity = self.entity(subject)?;
                let index = self.position.script(entity).and_then(|script| script.state_index(*name));
                index.map_or(Ok(Word::MISSING), |index| self.set_state(call, entity, index, first))?
            }
            Action::Class => Word::maybe(
                self.position.script(self.entity(subject)?).map(|script| Word::number(script.class as f64)),
            ),
            Action::HasTag => {
                let Value::Text(tag) = first.value() else { return Err(self.expected("a string", first)) };
                let tag = self.host.lowercase(tag);
                self.position
                    .sheet(self.entity(subject)?)
                    .is_some_and(|sheet| sheet.tags.contains(&tag))
                    .into()
            }
            Action::IsAlive => match self.entity(subject)? {
                Entity::Side(side) => self.is_side_alive(side).into(),
                _ => self[self.monster(subject)?].is_alive().into(),
            },
            Action::IsUsable => self.can_use(self.skill(subject)?)?.into(),
            Action::Find(name) => self.find(self.holder(subject)?, *name),

            Action::Fraction => Word::number(self.roll_for(call, Roll::Fraction)?),
            Action::Between => {
                Word::number(self.roll_for(call, Roll::between(subject.float(), first.float())?)?)
            }
            Action::Chance => (self.roll_for(call, Roll::chance(subject.float())?)? != 0.0).into(),

            Action::AdjustHealth => {
                let (target, amount) = (self.monster(subject)?, self.health_amount(first)?);
                Word::number(self.adjust_health(target, amount, call.this, call.me)?)
            }
            Action::Revive => match self.health_amount(first)? {
                ..=0 => return Err(self.expected("a health of 1 or more", first)),
                hp => self.revive(self.monster(subject)?, hp, call.this, call.me)?.into(),
            },
            Action::SetHealth if call.hook.is_some() => {
                return Err(Diagnostic::new("a hook cannot call `set_health`")
                    .hint("use `adjust_health` or `revive`"));
            }
            Action::SetHealth => {
                self.set_health(self.monster(subject)?, self.health_amount(first)?);
                Word::NIL
            }
            Action::Delay => {
                let (monster, time) = (self.monster(subject)?, self.finite(first)?);
                self[monster].next_turn_time += time;
                Word::NIL
            }
            Action::Attach(spec) => {
                let turns =
                    turns_to_attach(spec, first).ok_or_else(|| self.expected("a number of turns", first))?;
                let given = arguments.get(2..).unwrap_or_default();
                given.iter().try_for_each(|&number| self.finite(number).map(drop))?;
                let attachment = Attachment { holder: self.holder(subject)?, spec, turns, given };
                let held = self.attach(attachment, &self.cause(call.this, call.me))?;
                Word::maybe(held.map(Entity::Effect))
            }
            Action::Detach => match self.entity(subject)? {
                entity @ Entity::Effect(effect) => {
                    self.may_change(call, entity).and_then(|()| self.detach(effect))?.into()
                }
                _ => return Err(self.misfit(Kind::Effect, subject)),
            },
            Action::DetachAll(name) => {
                let held = self.position.effects_of(self.holder(subject)?);
                let named: Vec<_> =
                    held.filter(|&effect| self[effect].spec.sheet.name.symbol == *name).collect();
                named.iter().try_for_each(|&effect| self.detach(effect).map(drop))?;
                (!named.is_empty()).into()
            }
            Action::Cancel => {
                let refusal = |hook| Diagnostic::new(format!("the event of `{hook}` cannot be cancelled"));
                match call.hook {
                    Some(hook) if !hook.can_cancel() => return Err(refusal(hook)),
                    _ => event.is_cancelled = true,
                }
                Word::NIL
            }
            Action::UseSkill(form) => {
                self.call_use_skill(
                    *form,
                    self.skill(subject)?,
                    self.monster(first)?,
                    self.monster(second)?,
                )?;
                Word::NIL
            }
            Action::ApplyChanges(form) => {
                self.call_apply_changes(
                    *form,
                    self.skill(subject)?,
                    self.monster(first)?,
                    self.monster(second)?,
                )?;
                Word::NIL
            }
            Action::Refresh(Form::Own) => self.refresh(self.skill(subject)?).map(|()| Word::NIL)?,
            Action::Refresh(Form::Base) => {
                self.restore_uses(self.skill(subject)?);
                Word::NIL
            }
            Action::Cast(None) if first == Word::NIL => Word::FALSE,
            Action::Cast(listed) => {
                let spec = match listed {
                    Some(listed) => listed.0.clone(),
                    None => self.position.skill_spec(self.skill(first)?).clone(),
                };
                self.cast(&spec, self.monster(subject)?, self.optional_monster(second)?, call.foe)?.into()
            }
            Action::TakeTurn => {
                let monster = self.monster(subject)?;
                self[monster].next_turn_time += self.speed_score(monster)?;
                self.runner.scope.seen |= Details::moves(monster);
                let skill = self[monster].next_skill;
                self[monster].continue_after(skill);
                Word::maybe(self[monster].owns(skill).then_some(Entity::Skill(skill)))
            }
            Action::PrepForBattle => self.prep_for_battle(self.monster(subject)?).map(|()| Word::NIL)?,
            Action::Switch => {
                let leaving = self.one_to_leave(call, self.side(subject)?);
                let member = self.optional_monster(first)?.or_else(|| self.relief(leaving));
                member.map_or(Ok(false), |member| self.switch(leaving, member))?.into()
            }
            Action::Summon(spec) => self.summon(self.side(subject)?, spec)?.into(),
            Action::Try(strategy) => {
                let turns = match second.value() {
                    Value::Nil => 1,
                    Value::Number(turns) if turns >= 1.0 => turns as u32,
                    _ => return Err(self.expected("a number of turns", second)),
                };
                if subject != call.me.into() {
                    return Err(Diagnostic::new("only the monster that is choosing can try a move"));
                }
                self.begin_try(call, [first, third], turns, strategy.as_deref()).map(|()| Word::NIL)?
            }
            Action::EndTry => {
                self.end_try();
                Word::NIL
            }
        })
    }

    /// A holder's first effect of this name; or on the field, failing that, the rule.
    #[inline(always)]
    pub(super) fn find(&self, holder: Holder, name: Symbol) -> Word {
        let is_named = |&effect: &EffectId| self[effect].spec.sheet.name.symbol == name;
        let mut named = self.position.held_by(holder).filter(is_named);
        let found = match named.next() {
            Some(rule) if rarely!(self[rule].spec.is_rule) => {
                named.find(|&id| !self[id].spec.is_rule).or(Some(rule))
            }
            first => first,
        };
        Word::maybe(found.map(Entity::Effect))
    }

    #[inline(always)]
    pub(super) fn is_side_alive(&self, side: Side) -> bool {
        self[self.position.lead(side)].is_alive()
            || self.position.members(side).any(|member| self[member].is_alive())
    }

    fn side(&self, word: Word) -> Result<Side> {
        if let Some(Entity::Side(side)) = word.entity() {
            Ok(side)
        } else {
            Err(self.misfit(Kind::Side, word))
        }
    }

    /// Whom `side:switch()` sends out: the hook's own monster or its foe, if it is in on that side.
    fn one_to_leave(&self, call: &Call, side: Side) -> MonsterId {
        let mut concerned = [call.me, call.foe].into_iter();
        concerned.find(|&id| self[id].side == side && self[id].is_in()).unwrap_or(self.position.lead(side))
    }

    #[inline(always)]
    fn roll_for(&mut self, call: &Call, roll: Roll) -> Result<f64> {
        if call.mode() == Mode::Asking {
            call.may_act()?;
        }
        self.roll(roll, call.mode())
    }

    /// Any script can look at a rule, but no other hook can change or end it.
    #[inline]
    pub(super) fn may_change(&self, call: &Call, entity: Entity) -> Result<()> {
        let is_rule = |entity| matches!(entity, Entity::Effect(id) if self[id].spec.is_rule);
        if entity != call.this && call.hook.is_some() && is_rule(entity) && !is_rule(call.this) {
            return Err(Diagnostic::new(format!(
                "only a rule can change the rule `{}`",
                self.position.name(entity)
            )));
        }
        Ok(())
    }

    /// Adds a script's own words to the transcript. They are no request, since nothing comes of them.
    pub(super) fn narrate(&mut self, call: &Call, subject: Word, words: &str) -> Result<()> {
        if call.mode() == Mode::Asking {
            call.may_act()?;
        }
        let holder = self.holder(subject)?;
        self.record(|battle| Event::Narration { subject: battle.holder_status(holder), words: words.into() });
        self.charge_when_due()
    }

    /// Prints a hook's line. A skill that prints would otherwise do so for every copy that a strategy tries.
    pub(super) fn print(&self, call: &Call, line: &str) -> Result<()> {
        let copies = self.runner.asides.len();
        if copies == 0 || (copies == 1 && call.hook == Some(Hook::Choose)) {
            self.host.scripts.print(line)
        } else {
            Ok(())
        }
    }
}
