//! Starts a battle and plays it on, and shows how it stands.

use std::rc::Rc;

use super::turn::Action;
use super::{
    Battle, Choice, Entity, Event, Holder, Hook, Hooks, Moment, MonsterId, Move, Outcome, Side, SkillStatus,
    Status, Tally, Value,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{MEGABYTE, exceeded};
use crate::random::Dice;

/// One monster as it stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fighter {
    /// Its name, health and side.
    pub status: Status,
    /// Whether it is the one that its side has in.
    pub is_active: bool,
    /// Its moves, and what each has done.
    pub moves: Vec<(SkillStatus, Tally)>,
    /// The names of its effects, and the turns that each has left; if it is in, its side's and the field's too.
    pub effects: Vec<(Rc<str>, Option<u32>)>,
}

/// Work between two looks at the job's budget.
const STRETCH: u16 = 256;

impl Battle {
    /// Goes back to the beginning, with dice from `seed`, and plays to the end.
    pub fn play(&mut self, seed: u64) -> Result<Outcome> {
        self.play_turns(|battle| battle.begin(seed).and_then(|()| battle.play_to_the_end()))
    }

    /// Goes back to the beginning, with dice from `seed`.
    pub fn start(&mut self, seed: u64) -> Result<()> {
        self.play_turns(|battle| battle.begin(seed))
    }

    /// Plays one turn, with `choice` or else with the actor's own strategy. At the end it does nothing.
    pub fn step(&mut self, choice: Option<Choice>) -> Result<()> {
        let member = |index| self.members(self.next_to_act()).nth(index).map(Entity::Monster);
        self.step_with(match choice {
            Some(Choice::Move(index)) => Value::Number(index as f64 + 1.0),
            Some(Choice::Switch(index)) => member(index).map_or(Value::Missing, Value::Entity),
            None => Value::Nil,
        })
    }

    pub(crate) fn step_with(&mut self, choice: Value) -> Result<()> {
        self.play_turns(|battle| {
            // A script may have changed the battle since its last turn.
            battle.review(false)?;
            if battle.outcome.is_some() {
                return Ok(());
            }
            let me = battle.active[battle.next_to_act()];
            let action = (choice != Value::Nil).then(|| battle.action_of(me, choice)).transpose()?;
            battle.is_steered |= action.is_some();
            battle.play_chosen_turn(action)
        })
    }

    /// Plays the turns that are left.
    pub fn finish(&mut self) -> Result<Outcome> {
        self.is_steered = false;
        self.play_turns(|battle| battle.review(false).and_then(|()| battle.play_to_the_end()))
    }

    fn play_to_the_end(&mut self) -> Result<Outcome> {
        self.play_until(u32::MAX)?;
        self.outcome.ok_or_else(|| Diagnostic::new("the battle did not end"))
    }

    #[inline(never)]
    pub(super) fn play_until(&mut self, last_turn: u32) -> Result<()> {
        let mut next_sprint = 0;
        while self.outcome.is_none() && self.turn < last_turn {
            if self.turn >= next_sprint && self.is_plain() {
                if self.sprint(last_turn)? {
                    continue;
                }
                // Where it could not even start, it is unlikely to get far next turn.
                next_sprint = self.turn.saturating_add(16);
            }
            self.play_turn(None)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn play_chosen_turn(&mut self, action: Option<Action>) -> Result<()> {
        self.play_turn(action)
    }

    /// Does `work` within a budget, and says in which turn of which battle it failed.
    pub(super) fn play_turns<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A hook in a `run` script can play battles of its own.
        let depth = self.host.depth.get();
        if depth > 0 {
            self.check_depth()?;
        }
        let began = self.host.scripts.begin_job();
        self.host.depth.set(depth + 1);
        let result = work(self).and_then(|value| self.account_for_work().map(|()| value));
        self.host.depth.set(depth);
        self.host.scripts.end_job(began);
        result.map_err(|fault| {
            let [one, two] = &*self.teams;
            let when =
                if self.turn == 0 { "at the start".to_owned() } else { format!("in turn {}", self.turn) };
            fault.note(format!("{when} of {} vs. {}", one.name(), two.name()))
        })
    }

    pub(super) fn reseed(&mut self, seed: u64) {
        (self.seed, self.dice, self.strategy_dice) = (seed, Dice::new(seed), None);
    }

    fn begin(&mut self, seed: u64) -> Result<()> {
        self.reseed(seed);
        (self.turn, self.turns_charged, self.now, self.outcome) = (0, 0, 0.0, None);
        (self.calm_turns, self.is_stirred, self.is_steered) = ([0; 2], false, false);
        (self.work_left, self.next_review) = (STRETCH.into(), self.turn_limit.min(STRETCH.into()));
        self.active = [MonsterId(0), MonsterId(self.teams[Side::One].members.len() as u32)];
        (self.hooks, self.changes_to_listeners) = (Hooks::default(), 0);
        self.listeners.clear();
        self.effects.clear();
        self.ended.clear();
        self.free.clear();
        self.log.iter_mut().for_each(Vec::clear);
        self.moves.truncate(self.first_cast_move());
        self.moves.iter_mut().for_each(Move::prep_for_battle);
        for monster in &mut self.monsters {
            monster.prep_for_battle();
            monster.hooks = Hooks::default();
        }
        self.record(|battle| Event::Start { one: battle.status(Side::One), two: battle.status(Side::Two) });
        for index in 0..self.rules.len() {
            self.attach_own(Holder::Field, self.rules[index].clone())?;
        }
        (0..self.monsters.len() as u32).try_for_each(|index| self.equip(MonsterId(index)))?;
        for side in Side::BOTH {
            let lead = self.active[side];
            self[lead].next_turn_time += self.speed_score(lead)? - self[lead].speed_score;
            self.enter(side)?;
        }
        self.review(false)
    }

    /// The scripts' part in getting a monster ready.
    pub(crate) fn equip(&mut self, monster: MonsterId) -> Result<()> {
        for skill in self.skills_of(monster) {
            if self[skill].hooks.has(Hook::Refresh) {
                self.refresh(skill, false)?;
            }
        }
        for index in 0..self[monster].spec.effects.len() {
            self.attach_own(Holder::Monster(monster), self[monster].spec.effects[index].clone())?;
        }
        Ok(())
    }

    /// Charges the job for the turns since the last time. A remembered hook never passes Lua's own
    /// counter, so this is what stops a battle that goes on too long.
    pub(super) fn account_for_work(&mut self) -> Result<()> {
        let turns = self.turn - std::mem::replace(&mut self.turns_charged, self.turn);
        (self.work_left, self.next_review) =
            (STRETCH.into(), self.turn_limit.min(self.turn.saturating_add(STRETCH.into())));
        self.host.learn_lessons();
        let megabytes = self.host.limits.memory_megabytes;
        if self.log_size() / MEGABYTE > megabytes / 2 {
            return Err(exceeded("this battle has too many events", "memory_megabytes", megabytes));
        }
        self.host.scripts.spend_turns(turns as usize)
    }

    /// How it ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// How many turns have been played.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The seed of its dice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether the seed has had a part in it. If not, every seed gives this same battle.
    pub fn rolled_dice(&self) -> bool {
        self.dice.was_rolled || self.strategy_dice.as_ref().is_some_and(|dice| dice.was_rolled)
    }

    /// What has happened, if it was made to keep its events.
    pub fn events(&self) -> &[Moment] {
        self.log.as_deref().unwrap_or_default()
    }

    /// The members of one side, in their order.
    pub fn fighters(&self, side: Side) -> Vec<Fighter> {
        let describe = |id| Fighter {
            status: self.monster_status(id),
            is_active: self.active[side] == id,
            moves: self.skills_of(id).map(|skill| (self[skill].status(), self.tally(skill))).collect(),
            effects: [Holder::Monster(id), Holder::Side(side), Holder::Field]
                .into_iter()
                .filter(|&holder| self.active[side] == id || holder == Holder::Monster(id))
                .flat_map(|holder| self.effects_of(holder))
                .map(|effect| (self[effect].spec.sheet.name.text.clone(), self[effect].turns_left))
                .collect(),
        };
        self.members(side).map(describe).collect()
    }

    /// Whether this move of the monster that acts next has uses left, and is not sure to be cancelled.
    pub fn is_usable(&mut self, index: usize) -> Result<bool> {
        let skill = self.skills_of(self.active[self.next_to_act()]).nth(index);
        skill.map_or(Ok(false), |skill| self.play_turns(|battle| battle.can_use(skill)))
    }
}
