//! Runs the hooks of the effects that something concerns.

use crate::battle::position::Listener;
use crate::battle::scripts::Call;
use crate::battle::setup::Mode;
use crate::battle::{Battle, DrawReason, EffectId, Entity, Event, Holder, Hook, MonsterId, SkillId, Symbol};
use crate::diagnostic::{Diagnostic, Result};

/// Who or what is behind an event.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause {
    pub source: Option<MonsterId>,
    pub skill: Option<SkillId>,
    pub effect: Option<EffectId>,
}

/// What set a hook off: the script's `event`.
#[derive(Clone, Copy, Default)]
pub(crate) struct HookEvent {
    /// The health at stake, the value of a stat, or the speed score that orders an action.
    pub amount: f64,
    pub priority: f64,
    pub cause: Cause,
    pub target: Option<MonsterId>,
    pub stat: Option<Symbol>,
    /// The draw that a judge can still avert.
    pub reason: Option<DrawReason>,
    pub is_reaction: bool,
    /// No more hooks are to hear of it: one has cancelled it, or returned a value.
    pub is_cancelled: bool,
}

impl Battle {
    /// Runs `hook` of each effect on `me`, its side and the field, until one cancels the event.
    #[inline(always)]
    pub(super) fn fire(&mut self, hook: Hook, me: MonsterId, event: &mut HookEvent) -> Result<()> {
        if self[me].hooks.has(hook) { self.fire_for(hook, me, event) } else { Ok(()) }
    }

    #[inline(always)]
    fn fire_for(&mut self, hook: Hook, me: MonsterId, event: &mut HookEvent) -> Result<()> {
        let side = self[me].side;
        self.fire_each(
            hook,
            event,
            #[inline(always)]
            |battle, listener| {
                let is_too_new = hook == Hook::AfterTurn && listener.attached_in == battle.turn();
                (listener.concerns(me, side) && !is_too_new).then_some(me)
            },
        )
    }

    /// Runs `hook` once for each effect on a monster that is active, on a side or on the field. With
    /// a `subject`, only its side hears of it, and it stands for that side and for the field.
    #[inline(never)]
    pub(super) fn fire_once_each(
        &mut self,
        hook: Hook,
        subject: Option<MonsterId>,
        event: &mut HookEvent,
    ) -> Result<()> {
        let side = subject.map(|subject| self[subject].side);
        self.fire_each(hook, event, |battle, listener| match listener.holder {
            Holder::Monster(id) => {
                (battle[id].is_active() && side.is_none_or(|side| battle[id].side == side)).then_some(id)
            }
            Holder::Side(own) if side.is_some_and(|side| side != own) => None,
            Holder::Side(_) | Holder::Field => subject.or(Some(battle.bearer(listener.effect))),
        })
    }

    /// `me_for` says for which monster a listener hears of the event, if it does.
    #[inline(always)]
    fn fire_each(
        &mut self,
        hook: Hook,
        event: &mut HookEvent,
        me_for: impl Fn(&Self, &Listener) -> Option<MonsterId>,
    ) -> Result<()> {
        let (newest, mut next) = (self.position.changes_to_listeners, 0);
        while let Some(listener) = self.position.listeners.get(next) {
            next += 1;
            let me = listener.hooks.has(hook).then(|| me_for(self, listener)).flatten();
            let Some(me) = me.filter(|_| listener.order.serial < newest && !event.is_cancelled) else {
                continue;
            };
            let (Listener { order, effect, script, .. }, changes) =
                (*listener, self.position.changes_to_listeners);
            let call = Call::new(hook, script, Entity::Effect(effect), me, self.opponent_in(event, me));
            match self.is_supervised() {
                true => self.run_supervised(&call, effect, event)?,
                false => self.run_for(&call, effect, event)?,
            }
            if changes != self.position.changes_to_listeners {
                next = self.position.listener_after(order, next);
            }
        }
        Ok(())
    }

    /// The `foe` of an effect's hook: the opponent in the event if it is in, or else the first that is.
    #[inline(always)]
    fn opponent_in(&self, event: &HookEvent, me: MonsterId) -> MonsterId {
        let first = self.position.foe_of(me);
        if self.position.lineup.len() == 2 {
            first
        } else {
            self.opponent_in_party(event, me).unwrap_or(first)
        }
    }

    #[inline(never)]
    fn opponent_in_party(&self, event: &HookEvent, me: MonsterId) -> Option<MonsterId> {
        let is_opponent = |&id: &MonsterId| self[id].side != self[me].side && self[id].is_in();
        event.target.filter(is_opponent).or(event.cause.source.filter(is_opponent))
    }

    /// Runs an effect's hook, whose damage is to the credit of whatever attached the effect.
    #[inline(always)]
    fn run_for(&mut self, call: &Call, effect: EffectId, event: &mut HookEvent) -> Result<()> {
        if call.mode() == Mode::Asking {
            return self.run_nested_hook(call, event);
        }
        let (own, scope) = (self.position[effect].credit, &mut self.runner.scope);
        let (credit, reaction) =
            (std::mem::replace(&mut scope.credit, own), call.hook.is_some_and(Hook::answers_damage));
        scope.reactions += u32::from(reaction);
        let outcome = self.run_nested_hook(call, event);
        self.runner.scope.credit = credit;
        self.runner.scope.reactions -= u32::from(reaction);
        outcome
    }

    /// Whether a transcript or a cap has to see what each hook does.
    #[inline(always)]
    pub(super) fn is_supervised(&self) -> bool {
        self.has_log() || self.has_caps()
    }

    /// Like `run_for`, within the caps, and says in the transcript what the hook did to its event.
    /// That heads whatever else it did, such as ending its own effect.
    #[inline(never)]
    fn run_supervised(&mut self, call: &Call, effect: EffectId, event: &mut HookEvent) -> Result<()> {
        let (before, index) = (*event, self.events().len());
        self.run_for(call, effect, event)?;
        if self.has_caps() && !self.allows_influence(call, &before, event) {
            *event = before;
        }
        if let Some(influence) = self.has_log().then(|| self.influence(call, &before, event)).flatten() {
            self.record_at(index, |_| influence);
        }
        Ok(())
    }

    /// The `me` of an effect's hook that concerns no monster in particular.
    fn bearer(&self, id: EffectId) -> MonsterId {
        match self[id].holder {
            Holder::Monster(monster) => monster,
            Holder::Side(side) => self.position.lead(side),
            Holder::Field => self[id].source.unwrap_or(self.position.leads[0]),
        }
    }

    /// Runs a hook of one effect alone.
    #[inline(always)]
    pub(super) fn run_effect_hook(&mut self, hook: Hook, id: EffectId) -> Result<()> {
        let script = &self[id].spec.script;
        if !script.hooks.has(hook) {
            return Ok(());
        }
        let cause = Cause { source: self[id].source, ..Cause::default() };
        let (me, mut event) = (self.bearer(id), HookEvent { cause, ..HookEvent::default() });
        let call = Call::new(hook, script.id, Entity::Effect(id), me, self.opponent_in(&event, me));
        self.run_supervised(&call, id, &mut event)
    }

    /// A stat of `me`, or of its `skill`, as the effects make it.
    #[inline(always)]
    pub(in crate::battle) fn stat(
        &mut self,
        me: MonsterId,
        name: Symbol,
        base: f64,
        skill: Option<SkillId>,
    ) -> Result<f64> {
        if self[me].hooks.has(Hook::Stat) { self.modified_stat(me, name, base, skill) } else { Ok(base) }
    }

    #[inline(never)]
    fn modified_stat(
        &mut self,
        me: MonsterId,
        name: Symbol,
        base: f64,
        skill: Option<SkillId>,
    ) -> Result<f64> {
        let question = self.stat_question(me, name, base);
        match question.map(|question| self.recall(question)) {
            Some(Some(answer)) if !answer.is_nan() => Ok(answer),
            recalled => self.ask_stat_hooks(me, (name, base), skill, matches!(recalled, Some(None))),
        }
    }

    #[inline(never)]
    fn ask_stat_hooks(
        &mut self,
        me: MonsterId,
        (name, base): (Symbol, f64),
        skill: Option<SkillId>,
        is_new: bool,
    ) -> Result<f64> {
        let mut event = HookEvent { amount: base, stat: Some(name), ..HookEvent::default() };
        event.cause.skill = skill;
        self.fire_for(Hook::Stat, me, &mut event)?;
        if is_new && let Some(question) = self.stat_question(me, name, base) {
            self.memorise(question, me, &event);
        }
        Ok(if self.has_caps() { self.capped_stat(base, event.amount) } else { event.amount })
    }

    #[inline(always)]
    pub(in crate::battle) fn speed_score(&mut self, me: MonsterId) -> Result<f64> {
        if self[me].hooks.has(Hook::Stat) { self.modified_speed_score(me) } else { Ok(self[me].speed_score) }
    }

    /// The time that a turn of `me` takes.
    #[inline(always)]
    pub(super) fn time_of_turn(&mut self, me: MonsterId) -> Result<f64> {
        if !self[me].hooks.has(Hook::Stat) {
            return Ok(self[me].speed_score);
        }
        let score = self.modified_speed_score(me)?;
        Ok(if self.has_caps() { self.capped_wait(me, score) } else { score })
    }

    #[inline(always)]
    fn modified_speed_score(&mut self, me: MonsterId) -> Result<f64> {
        let score = self.modified_stat(me, Symbol::SPEED_SCORE, self[me].speed_score, None)?;
        if score > 0.0 {
            return Ok(score);
        }
        Err(self.standstill(me, score))
    }

    #[cold]
    fn standstill(&self, me: MonsterId, score: f64) -> Diagnostic {
        let name = self.position.name(Entity::Monster(me));
        let fault = Diagnostic::new(format!(
            "a `stat` hook made the speed score of {name} {score}; it must stay above 0"
        ));
        self.name_suspects(Hook::Stat, fault)
    }

    /// Names the effects that could be behind a fault that shows only after their hooks have returned.
    #[cold]
    pub(super) fn name_suspects(&self, hook: Hook, fault: Diagnostic) -> Diagnostic {
        let suspects = self.position.listeners.iter().filter(|listener| listener.hooks.has(hook));
        suspects
            .take(5)
            .fold(fault, |fault, listener| self.host.scripts.point_at(listener.script, hook, fault))
    }

    fn influence(&self, call: &Call, before: &HookEvent, after: &HookEvent) -> Option<Event> {
        let hook = call.hook.filter(|hook| hook.can_cancel())?;
        let name = |entity| self.position.name(entity);
        let monster =
            self.monster_status(before.target.filter(|_| hook != Hook::BeforeSkill).unwrap_or(call.me));
        if !after.is_cancelled {
            let (from, to, is_healing) = (before.amount, after.amount, hook == Hook::BeforeHealing);
            return (from != to).then(|| Event::Modify {
                monster,
                effect: name(call.this),
                from,
                to,
                is_healing,
            });
        }
        let what = match hook {
            Hook::BeforeTurn => "turn".into(),
            Hook::BeforeSkill => name(Entity::Skill(before.cause.skill?)),
            Hook::BeforeEffect => name(Entity::Effect(before.cause.effect?)),
            Hook::BeforeHealing => "healing".into(),
            _ => "damage".into(),
        };
        Some(Event::Cancel { monster, what, effect: name(call.this), hook: hook.into() })
    }
}
