//! Reads and writes the fields of a battle's entities for a script.

use super::{
    Battle, Call, Entity, Hook, Mode, MonsterId, Outcome, Property, Script, Sheet, Symbol, Trigger, Value,
};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    #[inline(always)]
    pub(super) fn read(&mut self, entity: Entity, property: Property) -> Result<Value> {
        use Property as P;
        let monster = |monster: Option<MonsterId>| Value::maybe(monster.map(Entity::Monster));
        Ok(match (entity, property) {
            (Entity::Monster(id), P::Hp) => Value::number(self[id].hp),
            (Entity::Monster(id), P::MaxHp) => Value::number(self[id].max_hp),
            (Entity::Monster(id), P::SpeedScore) => Value::Number(self.speed_score(id)?),
            (Entity::Monster(id), P::NextTurnTime) => {
                self.note_look_at_the_time();
                Value::Number(self[id].next_turn_time)
            }
            (Entity::Monster(id), P::Image) => self[id].spec.image.map_or(Value::Nil, Value::Text),
            (Entity::Monster(id), P::LastSkill) => Value::maybe(self[id].last_skill.map(Entity::Skill)),
            (Entity::Monster(id), P::Side) => Value::Entity(Entity::Side(self[id].side)),
            (Entity::Skill(id), P::Strength) => Value::number(self.strength(id, id.monster())?),
            (Entity::Skill(id), P::UsageLimit) => Value::number(self[id].spec.usage_limit),
            (Entity::Skill(id), P::UsageLeft) => Value::number(self[id].usage_left),
            (Entity::Effect(id), P::Turns) => self[id].turns_left.map_or(Value::Nil, Value::number),
            (Entity::Effect(id), P::Holder) => Value::Entity(self[id].holder.into()),
            (Entity::Effect(id), P::Source) => monster(self[id].source),
            (Entity::Effect(id), P::IsAttached) => Value::Bool(self[id].is_attached()),
            (Entity::Side(side), P::Name) => Value::Text(self.teams[side].name.symbol),
            (Entity::Side(side), P::Hp) => Value::Number(self.status(side).hp as f64),
            (Entity::Side(side), P::MaxHp) => Value::Number(self.status(side).max_hp as f64),
            (Entity::Side(side), P::Active) => monster(Some(self.active[side])),
            (Entity::Field, P::Turn) => {
                self.note_look_at_the_time();
                Value::number(self.turn)
            }
            (Entity::Field, P::Outcome) => {
                self.outcome.map_or(Value::Nil, |outcome| Value::Text(self.host.symbol(outcome.word())))
            }
            (Entity::Field, P::Winner) => {
                Value::maybe(self.outcome.and_then(Outcome::winner).map(Entity::Side))
            }
            (_, P::Field) => Value::Entity(Entity::Field),
            (_, P::Name) => self.sheet(entity).map_or(Value::Missing, |sheet| Value::Text(sheet.name.symbol)),
            (_, P::Description) => {
                self.sheet(entity).map_or(Value::Missing, |sheet| Value::Text(sheet.description))
            }
            (_, P::Type) => {
                self.script(entity).map_or(Value::Missing, |script| Value::Text(script.type_name.symbol))
            }
            (_, list) if list.is_list() => Value::Number(self.list(entity, list).count() as f64),
            _ => Value::Missing,
        })
    }

    /// What a hook makes depend on the time may yet change, however calm the battle is now.
    /// A strategy, or a script that watches from outside, only looks.
    fn note_look_at_the_time(&mut self) {
        self.is_stirred |= self.mode != Mode::Choosing && self.host.depth.get() > 0;
    }

    pub(super) fn list(&self, entity: Entity, list: Property) -> Box<dyn Iterator<Item = Entity> + '_> {
        match (entity, list, entity.holder()) {
            (Entity::Monster(monster), Property::Moves, _) => {
                Box::new(self.skills_of(monster).map(Entity::Skill))
            }
            (Entity::Side(side), Property::Members, _) => Box::new(self.members(side).map(Entity::Monster)),
            (_, Property::Effects, Some(holder)) => Box::new(self.effects_of(holder).map(Entity::Effect)),
            _ => Box::new(std::iter::empty()),
        }
    }

    #[inline(always)]
    pub(super) fn write_event(
        &self,
        call: &Call,
        trigger: &mut Trigger,
        property: Property,
        value: Value,
    ) -> Result<()> {
        use Hook::*;
        match (property, call.hook, value) {
            (Property::Amount, BeforeDealing | BeforeTaking | BeforeHealing, _)
            | (Property::Value, Stat, _) => {
                trigger.amount = finite(property, value)?;
            }
            (Property::Skill, BeforeSkill, Value::Entity(Entity::Skill(skill)))
                if self[call.me].own.contains(&skill.index()) =>
            {
                trigger.cause.skill = Some(skill);
            }
            (Property::Skill, BeforeSkill, _) => {
                let fault = Diagnostic::new("`event.skill` must be one of `me.moves`");
                return Err(fault.hint("`event:cancel()` stops the skill; `me:cast` uses another's"));
            }
            _ => {
                return Err(Diagnostic::new(format!(
                    "`event.{property}` cannot be changed in `{}`",
                    call.hook
                )));
            }
        }
        Ok(())
    }

    pub(super) fn write(&mut self, entity: Entity, property: Property, value: Value) -> Result<()> {
        self.may_act()?;
        match (entity, property) {
            (Entity::Monster(id), Property::NextTurnTime) => {
                self[id].next_turn_time = finite(property, value)?
            }
            (Entity::Skill(id), Property::UsageLeft) => {
                let left = count(property, value)?;
                self.is_stirred |= std::mem::replace(&mut self[id].usage_left, left) != left;
            }
            (Entity::Effect(id), Property::Turns) if value == Value::Nil => self.set_duration(id, None),
            (Entity::Effect(id), Property::Turns) => match count(property, value)? {
                0 => self.detach(id)?,
                turns => self.set_duration(id, Some(turns.unsigned_abs())),
            },
            _ => return Err(Diagnostic::new(format!("`{property}` is read-only"))),
        }
        Ok(())
    }

    /// A declared stat, a param or a state.
    pub(super) fn read_named(&mut self, entity: Entity, name: Symbol) -> Result<Value> {
        let stat = self.sheet(entity).and_then(|sheet| sheet.stats.iter().find(|stat| stat.0 == name));
        match (entity, stat.map(|stat| stat.1)) {
            (Entity::Monster(id), Some(Value::Number(base))) => {
                return self.stat(id, name, base, None).map(Value::Number);
            }
            (Entity::Skill(id), Some(Value::Number(base))) => {
                return self.stat(id.monster(), name, base, Some(id)).map(Value::Number);
            }
            (_, Some(value)) => return Ok(value),
            (_, None) => {}
        }
        let param =
            self.script(entity).and_then(|script| script.params.iter().find(|param| param.0.symbol == name));
        let state = || Some(self.state(entity)[self.state_index(entity, name)?]);
        Ok(param.map(|param| param.1).or_else(state).unwrap_or(Value::Missing))
    }

    /// Sets a state, and answers `Missing` if there is none of that name.
    pub(super) fn write_named(&mut self, entity: Entity, name: Symbol, value: Value) -> Result<Value> {
        let Some(index) = self.state_index(entity, name) else { return Ok(Value::Missing) };
        self.set_state(entity, index, value).map(|()| Value::Nil)
    }

    fn state_index(&self, entity: Entity, name: Symbol) -> Option<usize> {
        self.script(entity)?.state.iter().position(|state| state.0.symbol == name)
    }

    #[inline(always)]
    pub(super) fn state(&self, entity: Entity) -> &[Value] {
        match entity {
            Entity::Skill(id) => &self[id].state,
            Entity::Effect(id) => &self[id].state,
            Entity::Strategy(id) => &self[id].strategy_state,
            _ => &[],
        }
    }

    #[inline(always)]
    pub(super) fn set_state(&mut self, entity: Entity, index: usize, value: Value) -> Result<()> {
        if value == Value::Entity(Entity::Event) {
            return Err(Diagnostic::new("an event ends with its hook, so it cannot be kept in `state`"));
        }
        let is_strategy = matches!(entity, Entity::Strategy(_));
        if !(is_strategy && self.mode == Mode::Choosing) {
            self.may_act()?;
        }
        let state = match entity {
            Entity::Skill(id) => &mut self[id].state,
            Entity::Effect(id) => &mut self[id].state,
            Entity::Strategy(id) => &mut self[id].strategy_state,
            _ => return Ok(()),
        };
        let has_changed = std::mem::replace(&mut state[index], value) != value;
        self.is_stirred |= has_changed && !is_strategy;
        Ok(())
    }

    pub(crate) fn sheet(&self, entity: Entity) -> Option<&Sheet> {
        match entity {
            Entity::Monster(id) => Some(&self[id].spec.sheet),
            Entity::Skill(id) => Some(&self[id].spec.sheet),
            Entity::Effect(id) => Some(&self[id].spec.sheet),
            Entity::Strategy(id) => self[id].strategy.as_ref().map(|strategy| &strategy.sheet),
            _ => None,
        }
    }

    pub(super) fn script(&self, entity: Entity) -> Option<&Script> {
        match entity {
            Entity::Skill(id) => Some(&self[id].spec.script),
            Entity::Effect(id) => Some(&self[id].spec.script),
            Entity::Strategy(id) => self[id].strategy.as_ref().map(|strategy| &*strategy.script),
            _ => None,
        }
    }

    /// Whether an entity that a script has kept is still there.
    pub(crate) fn exists(&self, entity: Entity) -> bool {
        match entity {
            Entity::Skill(id) => {
                self.moves.get(id.index() as usize).is_some_and(|skill| skill.owner == id.monster())
            }
            Entity::Effect(id) => self
                .effects
                .get(usize::from(id.slot()))
                .is_some_and(|effect| effect.generation == id.generation()),
            _ => true,
        }
    }

    /// What the base classes' `tostring` gives.
    pub(super) fn describe(&self, entity: Entity) -> String {
        match entity {
            Entity::Monster(id) => self.monster_status(id).to_string(),
            Entity::Side(side) => self.status(side).to_string(),
            Entity::Skill(id) => self[id].status().to_string(),
            Entity::Field => "the field".to_owned(),
            Entity::Event => "event".to_owned(),
            _ => self.sheet(entity).map_or_else(String::new, |sheet| sheet.name.text.to_string()),
        }
    }
}

#[inline(always)]
pub(super) fn read_event(trigger: &Trigger, property: Property) -> Value {
    match property {
        Property::Amount | Property::Value => Value::Number(trigger.amount),
        Property::Source => Value::maybe(trigger.cause.source.map(Entity::Monster)),
        Property::Target => Value::maybe(trigger.target.map(Entity::Monster)),
        Property::Skill => Value::maybe(trigger.cause.skill.map(Entity::Skill)),
        Property::Effect => Value::maybe(trigger.cause.effect.map(Entity::Effect)),
        Property::IsReaction => Value::Bool(trigger.is_reaction),
        Property::Stat => trigger.word.map_or(Value::Nil, Value::Text),
        _ => Value::Missing,
    }
}

#[inline(always)]
fn finite(property: Property, value: Value) -> Result<f64> {
    match value {
        Value::Number(number) if number.is_finite() => Ok(number),
        _ => Err(Diagnostic::new(format!("`{property}` must be a finite number"))),
    }
}

fn count(property: Property, value: Value) -> Result<i32> {
    match value {
        Value::Number(number) if number >= 0.0 && f64::from(number as i32) == number => Ok(number as i32),
        _ => Err(Diagnostic::new(format!("`{property}` must be a whole number of 0 or more"))),
    }
}
