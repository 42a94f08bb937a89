//! Runs the hooks of the effects that something concerns.

use super::{Cause, HookEvent};
use crate::battle::likelihood::{rarely, surely};
use crate::battle::position::{Listener, Monster};
use crate::battle::scripts::{AtHand, Call};
use crate::battle::{Battle, EffectId, Entity, Event, Holder, Hook, Hooks, MonsterId, Side};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// Runs `hook` of each effect on `me`, its side and the field, until one cancels the event.
    #[inline(always)]
    pub(super) fn fire(&mut self, hook: Hook, me: MonsterId, event: &mut HookEvent) -> Result<()> {
        if self[me].hooks.has(hook) { self.fire_any(hook, me, event) } else { Ok(()) }
    }

    #[inline(never)]
    fn fire_any(&mut self, hook: Hook, me: MonsterId, event: &mut HookEvent) -> Result<()> {
        self.fire_in_line(hook, me, event, None)
    }

    /// The same, with a copy of the code for the one hook. It is for those that most turns have.
    #[inline(always)]
    pub(super) fn fire_in_line(
        &mut self,
        hook: Hook,
        me: MonsterId,
        event: &mut HookEvent,
        at_hand: Option<&AtHand>,
    ) -> Result<()> {
        let Monster { hooks, side, .. } = self[me];
        if !hooks.has(hook) || rarely!(event.is_cancelled) {
            return Ok(());
        }
        if !self.position.shared_hooks.has(hook) {
            let only = self.position.listeners.iter().find(|listener| listener.hooks.has(hook));
            let Some(&only) = only.filter(|only| !self.is_too_soon(hook, only)) else { return Ok(()) };
            return self.among_hooks(
                hook,
                #[inline(always)]
                |battle| battle.tell(&only, hook, (me, side), event, at_hand),
            );
        }
        self.fire_each(
            hook,
            event,
            at_hand,
            #[inline(always)]
            |_, listener| listener.audience.has(me, side),
            #[inline(always)]
            |_, _| (me, side),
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
        let hears = |battle: &Self, listener: &Listener| match battle[listener.effect].holder {
            Holder::Monster(id) => battle[id].is_active() && side.is_none_or(|side| battle[id].side == side),
            Holder::Side(own) => side.is_none_or(|side| side == own),
            Holder::Field => true,
        };
        self.fire_each(hook, event, None, hears, |battle, effect| {
            let is_shared = !matches!(battle[effect].holder, Holder::Monster(_));
            let me = subject.filter(|_| is_shared).unwrap_or(battle.bearer(effect));
            (me, battle[me].side)
        })
    }

    /// Runs the hook of each listener that `hears` of the event, for the monster that `me_for` gives.
    /// What is attached meanwhile does not hear of it.
    #[inline(always)]
    fn fire_each(
        &mut self,
        hook: Hook,
        event: &mut HookEvent,
        at_hand: Option<&AtHand>,
        hears: impl Fn(&Self, &Listener) -> bool,
        me_for: impl Fn(&Self, EffectId) -> (MonsterId, Side),
    ) -> Result<()> {
        let (newest, mut index) = (self.position.next_serial, 0);
        let is_new = |battle: &Self, listener: &Listener| {
            battle.is_too_soon(hook, listener)
                || (hook != Hook::AfterTurn && listener.order.serial() >= newest)
        };
        self.among_hooks(
            hook,
            #[inline(always)]
            |battle| {
                while let Some(listener) = battle.position.listeners.get(index) {
                    if !listener.hooks.has(hook)
                        || !hears(battle, listener)
                        || rarely!(is_new(battle, listener))
                    {
                        index += 1;
                        continue;
                    }
                    let listener = *listener;
                    surely!(battle.tell(&listener, hook, me_for(battle, listener.effect), event, at_hand));
                    if rarely!(event.is_cancelled) {
                        break;
                    }
                    index = battle.position.next_listener(listener.order, index);
                }
                Ok(())
            },
        )
    }

    /// `after_turn` does not hear of the turn that attached its effect.
    #[inline(always)]
    fn is_too_soon(&self, hook: Hook, listener: &Listener) -> bool {
        hook == Hook::AfterTurn && listener.since == self.turn()
    }

    #[inline(always)]
    fn tell(
        &mut self,
        &Listener { effect, script, credit, .. }: &Listener,
        hook: Hook,
        (me, side): (MonsterId, Side),
        event: &mut HookEvent,
        at_hand: Option<&AtHand>,
    ) -> Result<()> {
        let call = Call::new(hook, script, Entity::Effect(effect), me, self.opponent_in(event, side));
        self.runner.scope.credit = credit;
        self.run_hook(call, event, at_hand)
    }

    /// Lets `run` run effects' hooks, and set the credit for each.
    #[inline(always)]
    fn among_hooks(&mut self, hook: Hook, run: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (credit, reaction) = (self.runner.scope.credit, usize::from(hook.answers_damage()));
        self.runner.scope.reactions += reaction;
        let outcome = self.one_deeper(run);
        self.runner.scope.reactions -= reaction;
        self.runner.scope.credit = credit;
        outcome
    }

    /// The `foe` of an effect's hook: the opponent in the event if it is in, or else the first that is.
    #[inline(always)]
    fn opponent_in(&self, event: &HookEvent, side: Side) -> MonsterId {
        if self.position.lineup.len() == 2 || event.target.or(event.cause.source).is_none() {
            self.position.lead(side.other())
        } else {
            self.opponent_in_party(event, side)
        }
    }

    #[cold]
    #[inline(never)]
    fn opponent_in_party(&self, event: &HookEvent, side: Side) -> MonsterId {
        let is_opponent = |&id: &MonsterId| self[id].side != side && self[id].is_in();
        let in_event = event.target.filter(is_opponent).or(event.cause.source.filter(is_opponent));
        in_event.unwrap_or(self.position.lead(side.other()))
    }

    /// Whether a transcript or a cap has to see what each hook does.
    #[inline(always)]
    pub(in crate::battle) fn is_supervised(&self) -> bool {
        self.has_log() || self.has_caps()
    }

    /// Lets `run` run an effect's hook within the caps, and says in the transcript what it did to its event.
    /// That heads whatever else it did, such as ending its own effect.
    pub(in crate::battle) fn supervise(
        &mut self,
        call: &Call,
        event: &mut HookEvent,
        run: impl FnOnce(&mut Self, &mut HookEvent) -> Result<()>,
    ) -> Result<()> {
        let (before, index) = (*event, self.events().len());
        run(self, event)?;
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

    /// Runs a hook of one effect alone, if it is among the effect's `hooks`.
    #[inline(always)]
    pub(super) fn run_effect_hook(&mut self, hook: Hook, id: EffectId, hooks: Hooks) -> Result<()> {
        if rarely!(hooks.has(hook)) { self.run_alone(hook, id) } else { Ok(()) }
    }

    #[inline(never)]
    fn run_alone(&mut self, hook: Hook, id: EffectId) -> Result<()> {
        let cause = Cause { source: self[id].source, ..Cause::default() };
        let (me, mut event) = (self.bearer(id), HookEvent { cause, ..HookEvent::default() });
        let call = Call::new(
            hook,
            self[id].spec.script.id,
            Entity::Effect(id),
            me,
            self.opponent_in(&event, self[me].side),
        );
        self.among_hooks(hook, |battle| {
            battle.runner.scope.credit = battle[id].credit;
            battle.run_hook(call, &mut event, None)
        })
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
