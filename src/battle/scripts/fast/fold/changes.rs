//! Folds the requests that change something.

use std::rc::Rc;

use super::emit::{always, never};
use super::{Folder, GoesOn};
use crate::battle::likelihood::rarely;
use crate::battle::rules::{Attachment, Dealer, HookEvent, Telling};
use crate::battle::scripts::Call;
use crate::battle::scripts::arguments::{exact_amount, turns_to_attach};
use crate::battle::scripts::fast::Operand;
use crate::battle::scripts::fast::known::{Facts, Known, Topic};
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
        // These set off other hooks.
        if matches!(**action, Action::AdjustHealth | Action::Attach(_) | Action::Detach) {
            self.facts = Facts::default();
        }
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
                let cause = self.arena.add(self.battle.cause(self.call.this, me));
                for_monster!(id => self.give_in_full(
                    false,
                    #[inline(always)]
                    move |battle, event| {
                        let attachment = Attachment { holder: Holder::of(id), spec, turns, given: &[] };
                        let cause = if rarely!(cause.effect.is_some()) { &battle.cause(Entity::Effect(event.hearer), me) } else { cause };
                        Ok(Word::maybe(battle.attach(attachment, cause)?.map(Entity::Effect)))
                    },
                ))
            }
            (Action::Detach, Entity::Effect(_), _) if is_this => self.give_in_full(
                false,
                #[inline(always)]
                move |battle, event| battle.detach(event.hearer).map(Word::from),
            ),
            (Action::Cancel, ..) => self.act(always(|_, event| event.is_cancelled = true), never),
            (&Action::Write(property), Entity::Event, &[amount]) if self.call.can_write_amount(property) => {
                let amount = self.slot(amount);
                self.store(
                    (Topic::Amount, true),
                    move |_, event| {
                        event.amount = amount.get().storable_number()?;
                        Some(Word::number(event.amount))
                    },
                    move |_, _| finite(property, amount.get()).map(Word::number),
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
        let (known, topic) = (self.known(value), Topic::State(index));
        if let Known::Constant(constant) = known
            && !self.is_shared(value)
            && let Ok(constant) = self.battle.storable(constant)
        {
            self.note(topic, Known::Constant(constant));
            return self.act(
                always(move |battle, event| battle.position.set_state(this(event), index.into(), constant)),
                never,
            );
        }
        let value = self.slot(value);
        self.store(
            (topic, known.is_number()),
            #[inline(always)]
            move |battle, event| battle.position.set_state_to_number(this(event), index.into(), value.get()),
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
        let (cause, at_hand) = (self.battle.cause(this, me), self.path.routine.at_hand);
        let telling = self.arena.add(Telling { cause, dealer, at_hand });
        for_monster!(target => self.act_and_give(
            true,
            #[inline(always)]
            move |battle, _| battle.adjust_health_unheard(target, amount().ok()?, &dealer).map(Word::number),
            #[inline(always)]
            move |battle, event| {
                let amount = amount().or_else(|odd| battle.health_amount(odd))?;
                let telling = match telling.cause.effect {
                    Some(_) => &Telling { cause: battle.cause(Entity::Effect(event.hearer), me), ..*telling },
                    None => telling,
                };
                battle.adjust_health_in_full(target, amount, telling).map(Word::number)
            },
        ))
    }

    /// Makes a routine that of the base class, which hurts the foe by the skill's strength.
    pub fn fold_attack(routine: &'a Routine<'a>, has_caps: bool) {
        let Call { this, strength, me, foe, .. } = routine.call;
        let dealer = Dealer::new(foe, this, me);
        let full = move |battle: &mut Battle, _: &mut HookEvent| battle.attack(&routine.call);
        if has_caps || strength <= 0 {
            return routine.entry.first.lead_to(routine.arena, full);
        }
        for_monster!(foe => routine.entry.first.lead_to(routine.arena, move |battle, event| {
            let unheard = battle.adjust_health_unheard(foe, -strength | i32::MIN, &dealer);
            if unheard.is_some() { Ok(()) } else { full(battle, event) }
        }))
    }
}
