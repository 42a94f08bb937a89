//! Runs the hooks of the effects that something concerns.

use super::effects::Listener;
use super::{
    Battle, Call, Cause, EffectId, Entity, Event, Holder, Hook, Mode, MonsterId, SkillId, Symbol, Trigger,
};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// Runs `hook` of each effect on `me`, its side and the field, until one cancels the event.
    #[inline(always)]
    pub(super) fn fire(&mut self, hook: Hook, me: MonsterId, trigger: &mut Trigger) -> Result<()> {
        if self[me].hooks.has(hook) { self.fire_each(hook, me, trigger) } else { Ok(()) }
    }

    /// Like `fire`, for a hook whose event has nothing in it.
    #[inline(always)]
    pub(super) fn fire_blank(&mut self, hook: Hook, me: MonsterId) -> Result<()> {
        if self[me].hooks.has(hook) { self.fire_each(hook, me, &mut Trigger::default()) } else { Ok(()) }
    }

    #[inline(never)]
    fn fire_each(&mut self, hook: Hook, me: MonsterId, trigger: &mut Trigger) -> Result<()> {
        let (side, newest) = (self[me].side, self.changes_to_listeners);
        let mut next = 0;
        while let Some(listener) = self.listeners.get(next).filter(|_| !trigger.is_cancelled) {
            next += 1;
            if !listener.hooks.has(hook) || !listener.concerns(me, side) {
                continue;
            }
            let Listener { order, effect, script, attached_in, .. } = *listener;
            if order.serial >= newest || (hook == Hook::AfterTurn && attached_in == self.turn) {
                continue;
            }
            let changes = self.changes_to_listeners;
            let call = self.new_call(hook, script, Entity::Effect(effect), me, self.active[side.other()]);
            if self.log.is_some() {
                self.run_recorded(&call, effect, trigger)?
            } else {
                self.run_for(&call, effect, trigger)?
            }
            if changes != self.changes_to_listeners {
                next = self.listeners.partition_point(|other| other.order <= order);
            }
        }
        Ok(())
    }

    /// Runs an effect's hook, whose damage is to the credit of the skill that attached the effect.
    #[inline(always)]
    fn run_for(&mut self, call: &Call, effect: EffectId, trigger: &mut Trigger) -> Result<()> {
        let (acting, reactions) = (self.acting, self.reactions);
        (self.acting, self.reactions) =
            (self[effect].credit, reactions + u32::from(call.hook.answers_damage()));
        let outcome = self.run_nested_hook(call, trigger);
        (self.acting, self.reactions) = (acting, reactions);
        outcome
    }

    /// Like `run_for`, and says in the transcript what the hook did to its event. That heads
    /// whatever else it did, such as ending its own effect.
    #[inline(never)]
    fn run_recorded(&mut self, call: &Call, effect: EffectId, trigger: &mut Trigger) -> Result<()> {
        let (before, position) = (*trigger, self.events().len());
        self.run_for(call, effect, trigger)?;
        if self.log.is_some()
            && let Some(event) = self.influence(call, effect, &before, trigger)
        {
            self.record(|_| event);
            self.log.iter_mut().for_each(|log| log[position..].rotate_right(1));
        }
        Ok(())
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
        let call = self.new_call(hook, effect.spec.script.id, Entity::Effect(id), me, self.foe_of(me));
        let cause = Cause { source: effect.source, ..Cause::default() };
        self.run_recorded(&call, id, &mut Trigger { cause, ..Trigger::default() })
    }

    /// A stat as the effects make it. Inside a `stat` hook, stats read as they are on the sheet.
    #[inline]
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

    #[inline(never)]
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

    fn influence(&self, call: &Call, effect: EffectId, before: &Trigger, after: &Trigger) -> Option<Event> {
        let Call { hook, me, .. } = *call;
        if !hook.can_cancel() {
            return None;
        }
        let by = self[effect].spec.sheet.name.text.clone();
        let monster = self.monster_status(before.target.filter(|_| hook != Hook::BeforeSkill).unwrap_or(me));
        let name = |skill: SkillId| self[skill].spec.sheet.name.text.clone();
        Some(match hook {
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
            _ => return None,
        })
    }
}
