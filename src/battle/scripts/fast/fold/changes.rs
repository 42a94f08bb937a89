//! Folds the requests that change something.

use std::rc::Rc;

use super::emit::{always, never};
use super::{Folder, GoesOn};
use crate::battle::rules::{Attachment, Cause, Dealer, HookEvent};
use crate::battle::scripts::Call;
use crate::battle::scripts::arguments::{exact_amount, turns_to_attach};
use crate::battle::scripts::fast::Operand;
use crate::battle::scripts::fast::point::Known;
use crate::battle::scripts::fast::routine::Routine;
use crate::battle::scripts::property::finite;
use crate::battle::{Action, Battle, Entity, Holder, MonsterId, Numbered, Word};

impl<'a> Folder<'a, '_> {
    /// None, if there is no instruction for the request.
    pub(super) fn change(
        &mut self,
        action: &Rc<Action>,
        (subject, is_this): (Entity, bool),
        arguments: &[Operand],
    ) -> Option<GoesOn> {
        let (me, routine, has_caps) = (self.call.me, self.path.routine, self.battle.has_caps());
        Some(match (&**action, subject, arguments) {
            (Action::AdjustHealth, Entity::Monster(id), &[amount])
                if has_caps || self.battle.runner.keeps_events =>
            {
                let amount = self.slot(amount);
                self.give_in_full(true, move |battle, event| {
                    let amount = battle.health_amount(amount.get())?;
                    battle.adjust_health(id, amount, routine.this(event), me).map(Word::number)
                })
            }
            (Action::AdjustHealth, Entity::Monster(id), &[amount]) => self.adjust_health(id, amount),
            (Action::Attach(_), Entity::Monster(id), &[turns]) if !has_caps => {
                let Known::Constant(turns) = self.known(turns) else { return None };
                let Action::Attach(spec) = self.arena.actions.push_get(action.clone()) else { return None };
                let turns = turns_to_attach(spec, turns)?;
                let Cause { source, skill, effect } = self.battle.cause(self.call.this, me);
                for_monster!(id => self.act_and_give(
                    false,
                    |_, _| None,
                    #[inline(always)]
                    move |battle, event| {
                        let holder = Holder::of(id);
                        let source = if effect.is_some() { battle[event.hearer].source } else { source };
                        let held = battle.attach(Attachment { holder, spec, turns, given: &[] }, source, skill)?;
                        Ok(Word::maybe(held.map(Entity::Effect)))
                    },
                ))
            }
            (Action::Detach, Entity::Effect(_), _) if is_this => self.act_and_give(
                false,
                |_, _| None,
                #[inline(always)]
                move |battle, event| battle.detach(event.hearer).map(Word::from),
            ),
            (Action::Cancel, ..) => self.act(always(|_, event| event.is_cancelled = true), never),
            (&Action::Write(property), Entity::Event, &[amount]) if self.call.can_write_amount(property) => {
                let amount = self.slot(amount);
                self.act(
                    move |_, event| amount.get().finite().map(|amount| event.amount = amount + 0.0),
                    move |_, _| finite(property, amount.get()).map(drop),
                )
            }
            (&Action::SetState(index), Entity::Effect(_), &[value]) if is_this => {
                self.set_state(|event| Entity::Effect(event.hearer), index, value)
            }
            (&Action::SetState(index), _, &[value]) if is_this => {
                self.set_state(move |_| subject, index, value)
            }
            (Action::Delay, Entity::Monster(id), &[time]) if !has_caps => {
                let time = self.slot(time);
                let full = move |battle: &mut Battle, _: &mut HookEvent| battle.finite(time.get()).map(drop);
                for_monster!(id => self.act(
                    move |battle, _| time.get().finite().map(|time| battle[id].next_turn_time += time),
                    full,
                ))
            }
            _ => return None,
        })
    }

    fn set_state(
        &mut self,
        this: impl Fn(&HookEvent) -> Entity + Copy + 'a,
        index: u16,
        value: Operand,
    ) -> GoesOn {
        let value = self.slot(value);
        self.act(
            #[inline(always)]
            move |battle, event| {
                let number = Word::number(value.get().finite()? + 0.0);
                battle.position.set_state(this(event), index.into(), number);
                Some(())
            },
            move |battle, event| battle.store(this(event), index.into(), value.get()),
        )
    }

    /// Where the sign is sure, an instruction has only its own half of the rule.
    fn adjust_health(&mut self, target: MonsterId, amount: Operand) -> GoesOn {
        match self.known(amount) {
            Known::Constant(amount) if let Some(amount) = exact_amount(amount) => {
                return match amount {
                    ..0 => self.adjust_health_by(target, move || Ok(amount | i32::MIN)),
                    _ => self.adjust_health_by(target, move || Ok(amount & i32::MAX)),
                };
            }
            Known::ByFace(table) => {
                let table = *self.tabulate(table, |amount| exact_amount(amount).unwrap_or(0));
                if table.values.iter().fold(-1, |signs, amount| signs & amount) < 0 {
                    return self.adjust_health_by(target, move || Ok(table.value() | i32::MIN));
                }
            }
            _ => {}
        }
        let slot = self.slot(amount);
        self.adjust_health_by(target, move || exact_amount(slot.get()).ok_or(slot.get()))
    }

    /// `amount` gives a whole number, or else what the script has passed.
    fn adjust_health_by(
        &mut self,
        target: MonsterId,
        amount: impl Fn() -> Result<i32, Word> + Copy + 'a,
    ) -> GoesOn {
        let Call { this, me, .. } = self.call;
        let dealer = Dealer::new(target, this, me);
        let about = self.arena.add(HookEvent::about(target, self.battle.cause(this, me)));
        for_monster!(target => self.act_and_give(
            true,
            #[inline(always)]
            move |battle, _| battle.adjust_health_unheard(target, amount().ok()?, &dealer).map(Word::number),
            #[inline(always)]
            move |battle, event| {
                let (amount, mut about) = (amount().or_else(|odd| battle.health_amount(odd))?, *about);
                if about.cause.effect.is_some() {
                    about.cause = battle.cause(Entity::Effect(event.hearer), me);
                }
                battle.adjust_health_in_full(target, amount, &mut about, dealer).map(Word::number)
            },
        ))
    }

    /// Makes a routine that of the base class, which hurts the foe by the skill's strength.
    pub fn fold_attack(routine: &'a Routine<'a>, has_caps: bool) {
        let Call { this, strength, me, foe, .. } = routine.call;
        let dealer = Dealer::new(foe, this, me);
        let full = move |battle: &mut Battle, _: &mut HookEvent| battle.attack(&routine.call);
        if has_caps || strength <= 0 {
            return routine.first.lead_to(routine.arena, full);
        }
        for_monster!(foe => routine.first.lead_to(routine.arena, move |battle, event| {
            let unheard = battle.adjust_health_unheard(foe, -strength | i32::MIN, &dealer);
            if unheard.is_some() { Ok(()) } else { full(battle, event) }
        }))
    }
}
