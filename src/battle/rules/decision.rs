//! The one way to drive a battle: which decision is pending, its choices, and making one.

use crate::battle::position::Plan;
use crate::battle::scripts::Call;
use crate::battle::{Battle, Entity, Hook, MonsterId, Side, SkillId, Value, Word};
use crate::diagnostic::{Diagnostic, Result};

/// A monster whose choice a battle waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// Its side.
    pub side: Side,
    /// Its place there, counted from 0.
    pub member: usize,
}

/// What a monster does with its turn. Moves and members are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Uses this one of its moves, on whom its aim picks.
    Move(usize),
    /// Uses this one of its moves on this member of that side.
    MoveOn(usize, Side, usize),
    /// Gives way to this member of its team.
    Switch(usize),
}

impl Battle {
    /// Plays on until a monster has to choose, and says which. There is none at the end.
    pub fn decision(&mut self) -> Result<Option<Decision>> {
        self.as_job(|battle| {
            battle.review_from_outside()?;
            battle.reach_decision()
        })?;
        Ok(self.position.chooser.map(|me| Decision { side: self[me].side, member: self.member_index(me) }))
    }

    /// All that the monster that chooses next may choose: its moves, spent or not, and then its
    /// switches. A move with several possible targets is there once for each.
    pub fn choices(&self) -> Vec<Choice> {
        let Some(me) = self.actor() else { return Vec::new() };
        let choice = |plan| match plan {
            Plan::Use(skill, None) => Choice::Move((skill.0 - self[me].first_skill) as usize),
            Plan::Use(skill, Some(target)) => Choice::MoveOn(
                (skill.0 - self[me].first_skill) as usize,
                self[target].side,
                self.member_index(target),
            ),
            Plan::Switch(member) => Choice::Switch(self.member_index(member)),
        };
        self.plans_of(me).into_iter().map(choice).collect()
    }

    /// Makes the pending decision, with `choice` or else with the monster's own strategy, and plays
    /// what that settles: a turn, or a round once all have chosen. With no decision pending it first
    /// begins the next turn, which the monster may lose. At the end it does nothing.
    pub fn step(&mut self, choice: Option<Choice>) -> Result<()> {
        self.step_with(|battle| {
            let member =
                |side, index| battle.position.members(side).nth(index).map_or(Word::MISSING, Word::from);
            let number = |index: usize| Word::number(index as f64 + 1.0);
            match choice {
                Some(Choice::Move(index)) => [number(index), Word::NIL],
                Some(Choice::MoveOn(index, side, target)) => [number(index), member(side, target)],
                Some(Choice::Switch(index)) => [member(battle.next_to_act(), index), Word::NIL],
                None => [Word::NIL; 2],
            }
        })
    }

    /// Like `step`, with a choice and a target as a script gives them.
    pub(crate) fn step_with(&mut self, chosen: impl FnOnce(&Self) -> [Word; 2]) -> Result<()> {
        self.as_job(|battle| {
            battle.review_from_outside()?;
            let Some(me) = battle.actor() else { return Ok(()) };
            let chosen = chosen(battle);
            let plan = (chosen != [Word::NIL; 2]).then(|| battle.plan_of(me, chosen)).transpose()?;
            battle.runner.is_steered |= plan.is_some();
            if battle.position.chooser.is_none() {
                battle.approach_decision()?;
            }
            battle.decide(plan)
        })
    }

    /// The monster that chooses next. There is none at the end.
    pub(crate) fn actor(&self) -> Option<MonsterId> {
        let next =
            || if self.setup.is_in_rounds { self.next_to_plan() } else { Some(self.position.earliest()) };
        self.position.chooser.or_else(next).filter(|_| self.outcome().is_none())
    }

    /// The side of the monster that chooses next.
    pub fn next_to_act(&self) -> Side {
        self.actor().map_or(Side::One, |me| self[me].side)
    }

    /// Whether this move of the monster that chooses next has uses left and a target, and is not sure
    /// to be cancelled.
    pub fn is_usable(&mut self, index: usize) -> Result<bool> {
        let skill = self.actor().and_then(|me| self[me].skills().nth(index));
        skill.map_or(Ok(false), |skill| self.as_job(|battle| battle.can_use(skill)))
    }

    pub(in crate::battle) fn reach_decision(&mut self) -> Result<()> {
        while self.position.chooser.is_none() && self.outcome().is_none() {
            self.approach_decision()?;
        }
        Ok(())
    }

    /// Begins a round or a turn. A turn that is lost is played to its end, and leaves no decision.
    pub(in crate::battle) fn approach_decision(&mut self) -> Result<()> {
        if self.setup.is_in_rounds {
            self.begin_round();
            return Ok(());
        }
        let me = self.position.earliest();
        if self.begin_turn(me)? {
            self.position.chooser = Some(me);
            Ok(())
        } else {
            self.finish_turn(me, None)
        }
    }

    /// Makes the pending decision, if there is one.
    pub(in crate::battle) fn decide(&mut self, plan: Option<Plan>) -> Result<()> {
        let Some(me) = self.position.chooser else { return Ok(()) };
        let plan = plan.map_or_else(|| self.own_plan(me), Ok)?;
        self.position.chooser = None;
        if self.setup.is_in_rounds { self.add_plan(me, plan) } else { self.finish_turn(me, Some(plan)) }
    }

    /// What a monster chooses by itself.
    #[inline(always)]
    pub(super) fn own_plan(&mut self, me: MonsterId) -> Result<Plan> {
        if self[me].has_strategy { self.ask_strategy(me) } else { Ok(Plan::Use(self[me].next_skill, None)) }
    }

    #[inline(never)]
    fn ask_strategy(&mut self, me: MonsterId) -> Result<Plan> {
        let this = Entity::Strategy(me);
        let script = self.position.script(this).filter(|script| script.hooks.has(Hook::Choose));
        let (script, practice) = (script.map(|script| script.id), self.position.practice(me));
        let Some(script) = script else { return self.expert_plan(me, practice) };
        let copies = self.runner.asides.len();
        let chosen = self.ask_hook(&Call::new(Hook::Choose, script, this, me, self.position.foe_of(me)));
        while self.runner.asides.len() > copies {
            self.end_try();
        }
        let chosen = chosen?;
        if practice > 0.0 && chosen == [Word::NIL; 2] {
            return self.expert_plan(me, practice);
        }
        self.plan_of(me, chosen).map_err(|fault| self.host.scripts.point_at(script, Hook::Choose, fault))
    }

    pub(in crate::battle) fn plans_of(&self, me: MonsterId) -> Vec<Plan> {
        if self.position.monsters.len() == 2 {
            return self[me].skills().map(|skill| Plan::Use(skill, None)).collect();
        }
        let mut plans = Vec::with_capacity(8);
        for skill in self[me].skills() {
            let targets = self.targets(me, self[skill].aim);
            match targets.clone().nth(1) {
                Some(_) => plans.extend(targets.map(|target| Plan::Use(skill, Some(target)))),
                None => plans.push(Plan::Use(skill, None)),
            }
        }
        let reserves = self.position.reserves(self[me].side);
        plans.extend(reserves.filter(|&member| self.position.can_relieve(me, member)).map(Plan::Switch));
        plans
    }

    /// What a script means by a choice: a move, its number or its name; a member; or nil, to cycle.
    #[inline]
    pub(super) fn plan_of(&self, me: MonsterId, [choice, target]: [Word; 2]) -> Result<Plan> {
        let (monster, name) = (&self[me], |id| self.position.name(Entity::Monster(id)));
        let is_named = |skill: &SkillId, text| self.position.skill_spec(*skill).sheet.name.symbol == text;
        let skill = match choice.value() {
            Value::Nil => Some(monster.next_skill),
            Value::Entity(Entity::Monster(member)) if self.position.has(Entity::Monster(member)) => {
                if self.position.can_relieve(me, member) {
                    return Ok(Plan::Switch(member));
                }
                return Err(Diagnostic::new(format!("{} cannot switch to {}", name(me), name(member)))
                    .hint("choose a living member of its own bench"));
            }
            Value::Entity(Entity::Skill(skill)) => monster.owns(skill).then_some(skill),
            Value::Number(number) if number.fract() == 0.0 && number >= 1.0 => {
                monster.skills().nth(number as usize - 1)
            }
            Value::Text(text) => monster.skills().find(|skill| is_named(skill, text)),
            _ => None,
        };
        let wrong = || {
            Diagnostic::new(format!(
                "this choice is not one of the {} moves of {}",
                monster.skills().len(),
                name(me)
            ))
            .hint("choose one of `me.moves`, a member of `me.side.members`, or nil to cycle")
        };
        let skill = skill.ok_or_else(wrong)?;
        Ok(Plan::Use(skill, (target != Word::NIL).then(|| self.check_target(skill, target)).transpose()?))
    }
}
