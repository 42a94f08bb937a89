//! Runs the hooks of the effects that something concerns.

use super::effects::Listener;
use super::{
    Battle, EffectId, Entity, Event, Holder, Hook, Mode, MonsterId, SkillId, Symbol, Trigger, Value,
};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// Runs `hook` of each effect on `me`, its side and the field, until one cancels the event.
    #[inline(always)]
    pub(super) fn fire(&mut self, hook: Hook, me: MonsterId, trigger: &mut Trigger) -> Result<()> {
        if self[me].hooks.has(hook) { self.fire_each(hook, me, trigger).map(drop) } else { Ok(()) }
    }

    /// Returns the first value that a hook returns, which only a judge does.
    #[inline(never)]
    pub(super) fn fire_each(&mut self, hook: Hook, me: MonsterId, trigger: &mut Trigger) -> Result<Value> {
        let (side, newest) = (self[me].side, self.changes_to_listeners);
        let mut next = 0;
        while let Some(listener) = self.listeners.get(next).filter(|_| !trigger.is_cancelled) {
            next += 1;
            if !listener.hooks.has(hook) {
                continue;
            }
            let Listener { order, holder, effect, script, attached_in, .. } = *listener;
            let concerns_me = match holder {
                Holder::Monster(monster) => monster == me,
                Holder::Side(held_by) => held_by == side,
                Holder::Field => true,
            };
            let is_too_new = order.serial >= newest || (hook == Hook::AfterTurn && attached_in == self.turn);
            if !concerns_me || is_too_new {
                continue;
            }
            let changes = self.changes_to_listeners;
            if hook == Hook::Countdown {
                self.count_down(effect)?;
            } else {
                let mut call =
                    self.new_call(hook, script, Entity::Effect(effect), me, self.active[side.other()]);
                call.trigger = *trigger;
                let logged = self.events().len();
                let is_reaction = u32::from(hook.answers_damage());
                self.reactions += is_reaction;
                let result = self.run_hook(&mut call);
                self.reactions -= is_reaction;
                if self.log.is_some() {
                    let influence = self.events().len();
                    self.record_influence(hook, effect, me, trigger, &call.trigger);
                    // It heads whatever else the hook did, such as ending its own effect.
                    if let Some(log) = &mut self.log {
                        let added = log.len() - influence;
                        log[logged..].rotate_right(added);
                    }
                }
                *trigger = call.trigger;
                if !matches!(result, Ok(Value::Nil)) {
                    return result;
                }
            }
            if changes != self.changes_to_listeners {
                next = self.listeners.partition_point(|other| other.order <= order);
            }
        }
        Ok(Value::Nil)
    }

    /// Runs a hook of one effect alone.
    pub(super) fn run_effect_hook(&mut self, hook: Hook, id: EffectId) -> Result<()> {
        let effect = &self[id];
        if !effect.spec.script.hooks.has(hook) {
            return Ok(());
        }
        let me = match effect.holder {
            Holder::Monster(monster) => monster,
            Holder::Side(side) => self.active[side],
            Holder::Field => effect.source.unwrap_or(self.active[0]),
        };
        let mut call = self.new_call(hook, effect.spec.script.id, Entity::Effect(id), me, self.foe_of(me));
        call.trigger.cause.source = effect.source;
        self.run_rare_hook(&mut call).map(drop)
    }

    /// A stat as the effects make it. Inside a `stat` hook, stats read as they are on the sheet.
    pub(super) fn stat(
        &mut self,
        me: MonsterId,
        name: Symbol,
        base: f64,
        skill: Option<SkillId>,
    ) -> Result<f64> {
        if !self[me].hooks.has(Hook::Stat) || self.mode == Mode::Asking {
            return Ok(base);
        }
        let mut trigger = Trigger { amount: base, word: Some(name), ..Trigger::default() };
        trigger.cause.skill = skill;
        self.in_mode(Mode::Asking, |battle| battle.fire_each(Hook::Stat, me, &mut trigger))?;
        Ok(trigger.amount)
    }

    #[inline(always)]
    pub(super) fn speed_score(&mut self, me: MonsterId) -> Result<f64> {
        if self.hooks.has(Hook::Stat) { self.modified_speed_score(me) } else { Ok(self[me].speed_score) }
    }

    fn modified_speed_score(&mut self, me: MonsterId) -> Result<f64> {
        let score = self.stat(me, Symbol::SPEED_SCORE, self[me].speed_score, None)?;
        if score > 0.0 {
            return Ok(score);
        }
        let fault = Diagnostic::new(format!(
            "a `stat` hook made the speed score of {} {score}; it must stay above 0",
            self[me].name()
        ));
        Err(self.name_suspects(Hook::Stat, fault))
    }

    /// Names the effects that could be behind a fault that shows only after their hooks have returned.
    pub(super) fn name_suspects(&self, hook: Hook, fault: Diagnostic) -> Diagnostic {
        let suspects = self.listeners.iter().filter(|listener| listener.hooks.has(hook));
        suspects
            .take(5)
            .fold(fault, |fault, listener| self.host.scripts.point_at(listener.script, hook, fault))
    }

    /// Says in the transcript what a hook did to its event.
    #[cold]
    fn record_influence(
        &mut self,
        hook: Hook,
        effect: EffectId,
        me: MonsterId,
        before: &Trigger,
        after: &Trigger,
    ) {
        let by = self[effect].spec.sheet.name.text.clone();
        let monster = self.monster_status(before.target.filter(|_| hook != Hook::BeforeSkill).unwrap_or(me));
        let name = |skill: SkillId| self[skill].spec.sheet.name.text.clone();
        let event = match hook {
            Hook::Stat => return,
            _ if after.is_cancelled => {
                let what = match hook {
                    Hook::BeforeTurn => "turn".into(),
                    Hook::BeforeSkill => before.cause.skill.map_or("skill".into(), name),
                    Hook::BeforeEffect => before
                        .cause
                        .effect
                        .map_or("effect".into(), |effect| self[effect].spec.sheet.name.text.clone()),
                    Hook::BeforeHealing => "healing".into(),
                    _ => "damage".into(),
                };
                Event::Cancel { monster, what, effect: by, hook: hook.into() }
            }
            _ if after.amount != before.amount => Event::Modify {
                monster,
                effect: by,
                from: before.amount,
                to: after.amount,
                is_healing: hook == Hook::BeforeHealing,
            },
            _ => return,
        };
        self.record(|_| event);
    }
}
