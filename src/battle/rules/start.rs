//! The steps before the first turn.

use std::rc::Rc;

use super::HookEvent;
use crate::battle::position::{Credit, Standing};
use crate::battle::{Battle, Entity, Event, Holder, Hook, Hooks, MonsterId, Outcome, Side, Symbol, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::rounding::whole;

impl Battle {
    /// Goes back to the beginning, with dice from `seed`, and plays to the end.
    pub fn play(&mut self, seed: u64) -> Result<Outcome> {
        self.as_job(|battle| battle.begin(seed).and_then(|()| battle.play_to_the_end()))
    }

    /// Goes back to the beginning, with dice from `seed`.
    pub fn start(&mut self, seed: u64) -> Result<()> {
        self.as_job(|battle| battle.begin(seed))
    }

    #[inline(always)]
    fn begin(&mut self, seed: u64) -> Result<()> {
        self.runner.chance.reseed(seed);
        (self.runner.budget.turns_charged, self.runner.is_steered) = (0, false);
        match &self.runner.opening {
            Some((opening, true)) => {
                self.position.clone_from(opening);
                self.plan_review();
                Ok(())
            }
            _ => self.open(),
        }
    }

    #[inline(never)]
    fn open(&mut self) -> Result<()> {
        match &self.runner.opening {
            Some((opening, _)) => self.position.clone_from(opening),
            None => {
                self.check_origin()?;
                self.runner.opening = Some((Rc::new(self.position.clone()), false));
            }
        }
        self.runner.scope.credit = Credit::NONE;
        self.forget_events();
        self.record(|battle| Event::Start { one: battle.status(Side::One), two: battle.status(Side::Two) });
        let setup = self.setup.clone();
        setup.terms.rules.iter().try_for_each(|rule| self.attach_own(Holder::Field, rule))?;
        for id in self.position.monster_ids() {
            let before = self[id];
            if !setup.carried.contains(&id) {
                self.equip(id)?;
            }
            self.admit(id)?;
            let gain = self.settle_max_hp(id)?;
            if let Some(Event::Start { one, two }) =
                self.runner.log.iter_mut().flatten().next().map(|first| &mut first.event)
            {
                let status = if before.side == Side::One { one } else { two };
                status.hp += gain;
                status.max_hp += i64::from(self.position[id].max_hp - before.max_hp);
            }
        }
        // A turn that follows a change does not count as calm.
        self.position.is_calm_broken |= self.position.listeners.iter().any(|listener| {
            let spec = &self.position[listener.effect].spec;
            spec.script.hooks != Hooks::NONE || !spec.is_rule
        });
        for side in Side::BOTH {
            let is_first = |&id: &MonsterId| self[id].side == side && self[id].standing == Standing::In;
            for member in self.position.lineup.iter().copied().filter(is_first).collect::<Vec<_>>() {
                self[member].next_turn_time += self.speed_score(member)? - self[member].speed_score;
                self.enter(member)?;
            }
        }
        self.review(false)?;
        if !self.has_log() && !self.has_opening_hooks() {
            for id in self.position.monster_ids() {
                if self.position.is_plain(id) {
                    self.note_plain(id);
                }
            }
            self.runner.opening = Some((Rc::new(self.position.clone()), true));
        }
        Ok(())
    }

    /// Fails if a rule gives a reason to keep the monster out.
    pub(super) fn admit(&mut self, id: MonsterId) -> Result<()> {
        let mut event = HookEvent::default();
        self.fire(Hook::Admit, id, &mut event)?;
        let name = || self.position.name(Entity::Monster(id));
        match self.runner.scope.returned[0].value() {
            _ if !event.is_cancelled => Ok(()),
            Value::Text(_) if self.setup.terms.admits_all => Ok(()),
            Value::Text(reason) => {
                Err(Diagnostic::new(format!("the rules keep {} out: {}", name(), self.host.text(reason))))
            }
            _ => {
                Err(self
                    .name_suspects(Hook::Admit, Diagnostic::new("`admit` must return a reason, or nothing")))
            }
        }
    }

    /// Whether a script acts before the first turn, which it might do otherwise in the next play.
    fn has_opening_hooks(&self) -> bool {
        let specs = &self.position.specs;
        let effects =
            specs.monsters.iter().flat_map(|monster| &monster.effects).chain(&self.setup.terms.rules);
        let mut scripts =
            effects.map(|effect| &effect.script).chain(specs.skills.iter().map(|skill| &skill.script));
        scripts.any(|script| script.hooks.has_any(&[Hook::Refresh, Hook::OnAttach, Hook::OnSwitchIn]))
    }

    /// Specs name their texts and scripts by numbers, which mean other things to another engine.
    fn check_origin(&self) -> Result<()> {
        let terms = &self.setup.terms;
        let strategies =
            terms.forced.iter().chain([&terms.fallback]).flatten().map(|strategy| &strategy.sheet);
        let sheets = terms.rules.iter().map(|rule| &rule.sheet).chain(strategies);
        let mut names = self.setup.teams.iter().map(|team| &team.name).chain(sheets.map(|sheet| &sheet.name));
        match names.find(|name| !self.host.owns(name)) {
            Some(name) => Err(Diagnostic::new(format!("`{}` was read by another engine", name.text))
                .hint("get the teams and the terms from the engine that plays the battle")),
            None => Ok(()),
        }
    }

    /// The scripts' part in getting a monster ready.
    pub(crate) fn equip(&mut self, id: MonsterId) -> Result<()> {
        for skill in self[id].skills() {
            if self[skill].hooks.has(Hook::Refresh) {
                self.refresh(skill)?;
            }
        }
        let spec = self.position.monster_spec(id).clone();
        spec.effects.iter().try_for_each(|effect| self.attach_own(Holder::Monster(id), effect))
    }

    /// Lets `stat` hooks set a monster's `max_hp`. It keeps its wounds, but does not fall by this.
    /// Returns the health that it gains.
    pub(crate) fn settle_max_hp(&mut self, id: MonsterId) -> Result<i64> {
        let on_sheet = self.position.monster_spec(id).max_hp;
        let max_hp = whole(self.stat(id, Symbol::MAX_HP, on_sheet.into(), None)?).max(1);
        let monster = &mut self[id];
        let before = i64::from(monster.hp);
        if monster.is_alive() {
            monster.hp = (max_hp - (monster.max_hp - monster.hp)).max(1);
        }
        monster.max_hp = max_hp;
        Ok(i64::from(monster.hp) - before)
    }
}
