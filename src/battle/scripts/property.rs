//! Reads and writes the fields of a battle's entities for a script.

use super::arguments::count;
use super::{Call, Property};
use crate::battle::position::Standing;
use crate::battle::rules::HookEvent;
use crate::battle::runner::Details;
use crate::battle::setup::Mode;
use crate::battle::{Battle, Entity, Holder, Hook, MonsterId, Outcome, SkillId, Symbol, Value, Word};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    pub(super) fn read(
        &mut self,
        call: &Call,
        event: &HookEvent,
        entity: Entity,
        property: Property,
    ) -> Result<Word> {
        use {Entity as E, Property as P};
        let (position, skill) = (&self.position, |skill: Option<SkillId>| Word::maybe(skill.map(E::Skill)));
        Ok(match (property, entity) {
            (_, E::Event) => read_event(event, property),
            (P::Name, E::Side(side)) => self.team(side).name.symbol.into(),
            (P::Name, _) => Word::maybe(position.sheet(entity).map(|sheet| sheet.name.symbol)),
            (P::Description, _) => Word::maybe(position.sheet(entity).map(|sheet| sheet.description)),
            (P::Type, _) => Word::maybe(position.script(entity).map(|script| script.type_name.symbol)),
            (P::Field, _) => E::Field.into(),
            (P::Moves, E::Monster(id)) => Word::number(self[id].skills().len() as u32),
            (P::Moves | P::Effects | P::Members | P::Actives | P::Rules | P::Targets, _) => {
                Word::number(self.list(entity, property) as f64)
            }

            (P::Hp, E::Monster(id)) => Word::number(self.runner.scope.leeway.tell(&self[id])),
            (P::MaxHp, E::Monster(id)) => Word::number(self[id].max_hp),
            (P::SpeedScore, E::Monster(id)) if call.mode() == Mode::Asking => {
                Word::number(self[id].speed_score)
            }
            (P::SpeedScore, E::Monster(id)) => Word::number(self.speed_score(id)?),
            (P::NextTurnTime, E::Monster(id)) => self.tell_time(call, self[id].next_turn_time),
            (P::Image, E::Monster(id)) => Word::maybe(position.monster_spec(id).image),
            (P::IsSummoned, E::Monster(id)) => (self[id].standing == Standing::Summoned).into(),
            (P::LastSkill, E::Monster(id)) => {
                self.runner.scope.seen |= Details::moves(id);
                skill(self[id].last_skill)
            }
            (P::Side, E::Monster(id)) => E::Side(self[id].side).into(),

            (P::Strength, E::Skill(_)) if entity == call.this => Word::number(call.strength),
            (P::Strength, E::Skill(id)) if call.mode() == Mode::Asking => Word::number(self[id].strength),
            (P::Strength, E::Skill(id)) => Word::number(self.strength(id, self[id].owner)?),
            (P::UsageLimit, E::Skill(id)) => Word::number(position.skill_spec(id).usage_limit),
            (P::UsageLeft, E::Skill(id)) => {
                self.runner.scope.seen |= Details::uses(id);
                Word::number(self[id].usage_left)
            }
            (P::Aim, E::Skill(id)) => self.host.symbol(self[id].aim.into()).into(),
            (P::Priority, E::Skill(id)) => Word::number(position.skill_spec(id).priority),

            (P::Turns, E::Effect(id)) => Word::maybe(self.turns_left(id).map(Word::number)),
            (P::Holder, E::Effect(id)) => Entity::from(self[id].holder).into(),
            (P::Source, E::Effect(id)) => Word::maybe(self[id].source),
            (P::IsAttached, E::Effect(id)) => position.listener_of(id).is_some().into(),

            (P::Hp, E::Side(side)) => {
                self.runner.scope.leeway.pin(side);
                Word::number(self.health(side)[0] as f64)
            }
            (P::MaxHp, E::Side(side)) => Word::number(self.health(side)[1] as f64),
            (P::Active, E::Side(side)) => position.lead(side).into(),

            (P::Turn, E::Field) => self.tell_time(call, position.turn.into()),
            (P::Round, E::Field) if self.setup.is_in_rounds => self.tell_time(call, position.round.into()),
            (P::Round, E::Field) => Word::NIL,
            (P::Outcome, E::Field) => {
                Word::maybe(self.outcome().map(|outcome| self.host.symbol(outcome.word())))
            }
            (P::Winner, E::Field) => Word::maybe(self.outcome().and_then(Outcome::winner).map(E::Side)),

            // Listed, so that a new property with no arm above does not compile.
            (
                P::Hp
                | P::MaxHp
                | P::SpeedScore
                | P::NextTurnTime
                | P::Image
                | P::LastSkill
                | P::IsSummoned
                | P::Side
                | P::Strength
                | P::UsageLimit
                | P::UsageLeft
                | P::Aim
                | P::Priority
                | P::Turns
                | P::Holder
                | P::Source
                | P::IsAttached
                | P::Active
                | P::Turn
                | P::Round
                | P::Outcome
                | P::Winner
                | P::Amount
                | P::Value
                | P::Target
                | P::Skill
                | P::Effect
                | P::IsReaction
                | P::Stat,
                _,
            ) => Word::MISSING,
        })
    }

    /// What a hook makes depend on the time may yet change, however calm the battle is now.
    /// A strategy, a label and a script that watches from outside only look.
    #[inline(always)]
    pub(super) fn tell_time(&mut self, call: &Call, time: f64) -> Word {
        self.position.is_calm_broken |= !matches!(call.hook, None | Some(Hook::Choose | Hook::Tostring));
        self.runner.scope.seen |= Details::TIME;
        Word::number(time)
    }

    /// Gathers a list, and returns its length.
    pub(super) fn list(&mut self, entity: Entity, list: Property) -> usize {
        let mut items = std::mem::take(&mut self.runner.scope.listed);
        let (position, effect) = (&self.position, |effect| Word::from(Entity::Effect(effect)));
        items.clear();
        match (list, entity, entity.holder()) {
            (Property::Targets, Entity::Skill(id), _) => {
                items.extend(self.targets(self[id].owner, self[id].aim).map(Word::from))
            }
            (Property::Members, Entity::Side(side), _) => {
                items.extend(position.members(side).map(Word::from))
            }
            (Property::Actives, Entity::Side(side), _) => {
                items.extend(position.actives(side).map(Word::from))
            }
            (Property::Effects, _, Some(holder)) => items.extend(position.effects_of(holder).map(effect)),
            (Property::Rules, ..) => {
                items.extend(position.held_by(Holder::Field).filter(|&id| self[id].spec.is_rule).map(effect))
            }
            _ => {}
        }
        self.runner.scope.listed = items;
        self.runner.scope.listed.len()
    }

    /// A script reads a list's length and then all its items, so they are still as they were gathered.
    #[inline(always)]
    pub(super) fn item(&self, entity: Entity, list: Property, index: usize) -> Word {
        if let (Property::Moves, Entity::Monster(id)) = (list, entity) {
            return Word::maybe(self[id].skills().nth(index).map(Entity::Skill));
        }
        self.runner.scope.listed.get(index).copied().unwrap_or_default()
    }

    pub(super) fn write_event(
        &self,
        call: &Call,
        event: &mut HookEvent,
        property: Property,
        value: Word,
    ) -> Result<()> {
        use {Hook::*, Property as P};
        match (property, call.hook) {
            _ if call.can_write_amount(property) => event.amount = finite(property, value)?,
            (P::Priority, Some(OrderAction)) if !value.float().is_nan() => event.priority = value.float(),
            (P::Priority, Some(OrderAction)) => return Err(self.expected("a number", value)),
            (P::Skill, Some(BeforeSkill)) => {
                let fault = || {
                    Diagnostic::new("`event.skill` must be one of `me.moves`")
                        .hint("`event:cancel()` stops the skill; `me:cast` uses another's")
                };
                event.cause.skill = Some(
                    self.skill(value).ok().filter(|&skill| self[call.me].owns(skill)).ok_or_else(fault)?,
                );
            }
            (P::Target, Some(BeforeSkill | BeforeTargeting)) => event.target = Some(self.monster(value)?),
            (_, hook) => {
                let hook = hook.map(|hook| format!("in `{hook}`")).unwrap_or("outside its hook".to_owned());
                return Err(Diagnostic::new(format!("`event.{property}` cannot be changed {hook}")));
            }
        }
        Ok(())
    }

    pub(super) fn write(
        &mut self,
        call: &Call,
        entity: Entity,
        property: Property,
        value: Word,
    ) -> Result<()> {
        call.may_act()?;
        self.may_change(call, entity)?;
        let whole = || {
            count(value)
                .ok_or_else(|| Diagnostic::new(format!("`{property}` must be a whole number of 0 or more")))
        };
        match (entity, property) {
            (Entity::Monster(id), Property::NextTurnTime) => {
                self.runner.scope.seen |= Details::TIME;
                self[id].next_turn_time = finite(property, value)?
            }
            (Entity::Skill(id), Property::UsageLeft) => {
                self.runner.scope.seen |= Details::uses(id);
                self[id].usage_left = whole()? as i32
            }
            (Entity::Effect(id), Property::Turns) if value == Word::NIL => self.set_duration(id, 0),
            (Entity::Effect(id), Property::Turns) => match whole()? {
                0 => self.detach(id).map(drop)?,
                turns => self.set_duration(id, turns),
            },
            (_, Property::Hp) => {
                return Err(Diagnostic::new("`hp` is read-only")
                    .hint("use `adjust_health`, as in `foe:adjust_health(-5)`"));
            }
            _ => return Err(Diagnostic::new(format!("`{property}` is read-only"))),
        }
        Ok(())
    }

    /// A declared stat, a param or a state. Inside a hook that only looks, stats are as on the sheet.
    pub(super) fn read_named(&mut self, call: &Call, entity: Entity, name: Symbol) -> Result<Word> {
        if let Some(value) = self.on_sheet(entity, name) {
            return match (value, self.stat_subject(entity).filter(|_| call.mode() != Mode::Asking)) {
                (Value::Number(base), Some((monster, skill))) => {
                    self.stat(monster, name, base, skill).map(Word::number)
                }
                _ => Ok(value.into()),
            };
        }
        let Some(script) = self.position.script(entity) else { return Ok(Word::MISSING) };
        let param = script.params.iter().find(|param| param.0.symbol == name).map(|param| param.1.into());
        let state =
            || Some(self.position.state_of(entity, script.kept().position(|kept| kept.symbol == name)?));
        Ok(param.or_else(state).unwrap_or(Word::MISSING))
    }

    pub(super) fn on_sheet(&self, entity: Entity, name: Symbol) -> Option<Value> {
        self.position.sheet(entity)?.stats.iter().find(|stat| stat.0 == name).map(|stat| stat.1)
    }

    /// The monster whose `stat` hooks have a say in an entity's stats, and the entity if it is a skill.
    pub(super) fn stat_subject(&self, entity: Entity) -> Option<(MonsterId, Option<SkillId>)> {
        match entity {
            Entity::Monster(id) => Some((id, None)),
            Entity::Skill(id) => Some((self[id].owner, Some(id))),
            _ => None,
        }
    }

    pub(super) fn set_state(
        &mut self,
        call: &Call,
        entity: Entity,
        index: usize,
        value: Word,
    ) -> Result<Word> {
        if !(matches!(entity, Entity::Strategy(_)) && call.mode() == Mode::Choosing) {
            call.may_act()?;
        }
        self.may_change(call, entity)?;
        self.store(entity, index, value).map(|_| Word::NIL)
    }

    /// Gives the value as it was stored.
    #[inline(always)]
    pub(super) fn store(&mut self, entity: Entity, index: usize, value: Word) -> Result<Word> {
        self.storable(value).inspect(|&value| self.position.set_state(entity, index, value))
    }
}

#[inline(always)]
pub(super) fn read_event(event: &HookEvent, property: Property) -> Word {
    match property {
        Property::Amount | Property::Value | Property::SpeedScore => Word::number(event.amount),
        Property::Priority => Word::number(event.priority),
        Property::Source => Word::maybe(event.cause.source),
        Property::Target => Word::maybe(event.target),
        Property::Skill => Word::maybe(event.cause.skill.map(Entity::Skill)),
        Property::Effect => Word::maybe(event.cause.effect.map(Entity::Effect)),
        Property::IsReaction => event.is_reaction.into(),
        Property::Stat => Word::maybe(event.stat),
        _ => Word::MISSING,
    }
}

#[inline(always)]
pub(super) fn finite(property: Property, value: Word) -> Result<f64> {
    let fault = || Diagnostic::new(format!("`{property}` must be a finite number"));
    value.storable_number().ok_or_else(fault)
}
