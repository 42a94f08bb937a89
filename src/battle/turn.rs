//! The order of a turn.

use super::{Battle, Cause, Entity, Event, Hook, Mode, MonsterId, Side, SkillId, Trigger, Value};
use crate::diagnostic::{Diagnostic, Result};

/// What a monster does with its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Uses this one of its moves, counted from 0.
    Move(usize),
    /// Gives way to this member of its team, counted from 0.
    Switch(usize),
}

/// A choice that has been checked.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Cycle,
    Use(SkillId),
    Switch(MonsterId),
}

impl Battle {
    /// The side that acts next. A tie goes to the first.
    #[inline(always)]
    pub fn next_to_act(&self) -> Side {
        let [one, two] = self.active;
        if self[two].is_before(&self[one]) { Side::Two } else { Side::One }
    }

    /// Plays one turn, with `action` or else with the actor's own choice.
    #[inline(always)]
    pub(super) fn play_turn(&mut self, action: Option<Action>) -> Result<()> {
        let side = self.next_to_act();
        let me = self.active[side];
        self.turn += 1;
        self.now = self[me].next_turn_time;
        let loses_turn = self.hooks.has(Hook::BeforeTurn) && self.is_stopped_before_turn(me)?;
        self[me].next_turn_time += self.speed_score(me)?;
        let action = match action {
            _ if loses_turn => None,
            None if self[me].strategy.is_some() && self.real.is_none() => Some(self.choose(me)?),
            _ => Some(action.unwrap_or(Action::Cycle)),
        };
        self.finish_turn(side, me, action)
    }

    #[inline(never)]
    fn is_stopped_before_turn(&mut self, me: MonsterId) -> Result<bool> {
        let mut trigger = Trigger::default();
        self.fire(Hook::BeforeTurn, me, &mut trigger)?;
        Ok(trigger.is_cancelled || self.is_out_of_action(me))
    }

    /// Whether a hook has just felled it, or sent it to the bench.
    fn is_out_of_action(&self, me: MonsterId) -> bool {
        self.is_fighting() && (!self[me].is_alive() || self.active[self[me].side] != me)
    }

    /// All of a turn that comes after the choice.
    #[inline(always)]
    pub(super) fn finish_turn(&mut self, side: Side, me: MonsterId, action: Option<Action>) -> Result<()> {
        let index = match action {
            Some(Action::Cycle) => self[me].cycle(),
            Some(Action::Use(skill)) => {
                self[me].continue_after(skill.index());
                Some(skill.index())
            }
            Some(Action::Switch(member)) => self.switch(side, Some(member)).map(|_| None)?,
            None => None,
        };
        if let Some(index) = index {
            self.take_action(SkillId::new(me, index), me, side)?;
        }
        self.end_turn(side, me)
    }

    #[inline(always)]
    pub(super) fn end_turn(&mut self, side: Side, me: MonsterId) -> Result<()> {
        if self[me].is_alive() {
            self.fire_blank(Hook::AfterTurn, me)?;
        }
        if self[me].hooks.has(Hook::Countdown) {
            self.count_down(me)?;
        }
        self.free_ended_effects();
        if self.passes_at_a_glance(side) { Ok(()) } else { self.review(true) }
    }

    #[inline(always)]
    fn take_action(&mut self, mut skill: SkillId, me: MonsterId, side: Side) -> Result<()> {
        if self.hooks.has(Hook::BeforeSkill) {
            let Some(allowed) = self.before_skill(skill)? else {
                self[skill].wasted += 1;
                return Ok(());
            };
            if allowed != skill {
                self[me].continue_after(allowed.index());
            }
            skill = allowed;
        }
        let foe = self.active[side.other()];
        if self.log.is_some() {
            self.record_use(skill, foe)?;
        }
        self.acting = Some(skill);
        let has_acted = self.use_skill(skill, me, foe);
        self.acting = None;
        if !has_acted? {
            self[skill].wasted += 1;
            return Ok(());
        }
        self.after_skill(skill, foe)
    }

    #[inline(always)]
    pub(super) fn after_skill(&mut self, skill: SkillId, foe: MonsterId) -> Result<()> {
        let me = skill.monster();
        self[skill].uses += 1;
        self[me].last_skill = Some(skill);
        if self.hooks.has(Hook::AfterSkill) {
            self.fire(Hook::AfterSkill, me, &mut skill_trigger(skill, foe))
        } else {
            Ok(())
        }
    }

    /// The skill that the hooks let its monster use in place of `skill`, if any.
    #[inline(never)]
    pub(super) fn before_skill(&mut self, skill: SkillId) -> Result<Option<SkillId>> {
        let me = skill.monster();
        let mut trigger = skill_trigger(skill, self.foe_of(me));
        self.fire(Hook::BeforeSkill, me, &mut trigger)?;
        Ok(trigger.cause.skill.filter(|_| !trigger.is_cancelled && !self.is_out_of_action(me)))
    }

    #[inline(never)]
    fn record_use(&mut self, skill: SkillId, foe: MonsterId) -> Result<()> {
        let status = self.skill_status(skill)?;
        let (user, target) = (self.monster_status(skill.monster()), self.monster_status(foe));
        self.record(|_| Event::Use { user, skill: status, target });
        Ok(())
    }

    /// Asks a monster's strategy.
    #[inline(never)]
    fn choose(&mut self, me: MonsterId) -> Result<Action> {
        let Some(script) = self[me].strategy.as_ref().map(|strategy| strategy.script.id) else {
            return Ok(Action::Cycle);
        };
        let call = self.new_call(Hook::Choose, script, Entity::Strategy(me), me, self.foe_of(me));
        let chosen = self.in_mode(Mode::Choosing, |battle| {
            let chosen = battle.run_rare_hook(&call, Trigger::default());
            battle.end_try();
            chosen
        })?;
        self.action_of(me, chosen).map_err(|fault| self.host.scripts.point_at(script, Hook::Choose, fault))
    }

    /// What a script means by a choice: a move, its number or its name; a member; or nil, to cycle.
    pub(super) fn action_of(&self, me: MonsterId, choice: Value) -> Result<Action> {
        let monster = &self[me];
        let mut own = self.skills_of(me);
        let skill = match choice {
            Value::Nil => return Ok(Action::Cycle),
            Value::Entity(Entity::Monster(member)) if self.can_enter(monster.side, member) => {
                return Ok(Action::Switch(member));
            }
            Value::Entity(Entity::Monster(member)) => {
                return Err(Diagnostic::new(format!(
                    "{} cannot switch to {}",
                    monster.name(),
                    self[member].name()
                ))
                .hint("choose a living member of its own bench"));
            }
            Value::Entity(Entity::Skill(skill)) => own.find(|&known| known == skill),
            Value::Number(number) if number.fract() == 0.0 && number >= 1.0 => own.nth(number as usize - 1),
            Value::Text(name) => own.find(|&skill| self[skill].spec.sheet.name.symbol == name),
            _ => None,
        };
        let wrong = || {
            Diagnostic::new(format!(
                "this choice is not one of the {} moves of {}",
                monster.own.len(),
                monster.name()
            ))
            .hint("choose one of `me.moves`, a member of `me.side.members`, or nil to cycle")
        };
        skill.map(Action::Use).ok_or_else(wrong)
    }
}

fn skill_trigger(skill: SkillId, foe: MonsterId) -> Trigger {
    let cause = Cause { source: Some(skill.monster()), skill: Some(skill), effect: None };
    Trigger { cause, target: Some(foe), ..Trigger::default() }
}
