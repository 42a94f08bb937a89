//! Folds the requests that change something.

use super::{Folder, GoesOn};
use crate::battle::rules::Attachment;
use crate::battle::scripts::arguments::{exact_amount, turns_to_attach};
use crate::battle::scripts::fast::Operand;
use crate::battle::scripts::fast::code::{Code, Known};
use crate::battle::scripts::property::finite;
use crate::battle::{Action, Entity, Holder, MonsterId, Word};

impl Folder<'_> {
    /// None, if there is no instruction for the request.
    pub(super) fn change(
        &mut self,
        action: &Action,
        (subject, is_this): (Entity, bool),
        arguments: &[Operand],
    ) -> Option<GoesOn> {
        let (me, has_caps) = (self.call.me, self.battle.has_caps());
        Some(match (action, subject, arguments) {
            (Action::AdjustHealth, Entity::Monster(id), &[amount])
                if has_caps || self.battle.runner.keeps_events =>
            {
                let amount = self.slot(amount);
                self.give_in_full(true, move |battle, routine, _| {
                    let amount = battle.health_amount(battle.code[amount])?;
                    battle.adjust_health(id, amount, routine.this(), me).map(Word::number)
                })
            }
            (Action::AdjustHealth, Entity::Monster(id), &[amount]) => self.adjust_health(id, amount),
            (Action::Attach(spec), Entity::Monster(id), &[turns]) if !has_caps => {
                let Known::Constant(turns) = self.known(turns) else { return None };
                let (turns, spec) = (turns_to_attach(spec, turns)?, spec.0.clone());
                self.give_in_full(false, move |battle, routine, _| {
                    let attachment =
                        Attachment { holder: Holder::Monster(id), spec: &spec, turns, given: &[] };
                    let held = battle.attach(attachment, battle.cause(routine.this(), me))?;
                    Ok(Word::maybe(held.map(Entity::Effect)))
                })
            }
            (Action::Detach, Entity::Effect(_), _) if is_this => self
                .give_in_full(false, |battle, routine, _| {
                    battle.detach(routine.effect.get()).map(Word::from)
                }),
            (Action::Cancel, ..) => {
                self.run(|_, _, event| event.is_cancelled = true);
                self.define(Known::Constant(Word::NIL))
            }
            (&Action::Write(property), Entity::Event, &[amount]) if self.call.can_write_amount(property) => {
                let amount = self.slot(amount);
                self.act(
                    move |battle, _, event| {
                        finite_number(battle.code[amount]).map(|amount| event.amount = amount + 0.0)
                    },
                    move |battle, _, _| finite(property, battle.code[amount]).map(drop),
                )
            }
            (&Action::SetState(index), _, &[value]) if is_this => {
                let value = self.slot(value);
                self.act(
                    move |battle, routine, _| {
                        let number = Word::number(finite_number(battle.code[value])? + 0.0);
                        battle.position.set_state(routine.this(), index.into(), number);
                        Some(())
                    },
                    move |battle, routine, _| battle.store(routine.this(), index.into(), battle.code[value]),
                )
            }
            (Action::Delay, Entity::Monster(id), &[time]) if !has_caps => {
                if let Known::Constant(time) = self.known(time)
                    && let Some(time) = finite_number(time)
                {
                    self.run(move |battle, _, _| battle[id].next_turn_time += time);
                    return Some(self.define(Known::Constant(Word::NIL)));
                }
                let time = self.slot(time);
                self.act(
                    move |battle, _, _| {
                        finite_number(battle.code[time]).map(|time| battle[id].next_turn_time += time)
                    },
                    move |battle, _, _| battle.finite(battle.code[time]).map(drop),
                )
            }
            _ => return None,
        })
    }

    fn adjust_health(&mut self, target: MonsterId, amount: Operand) -> GoesOn {
        match self.known(amount) {
            Known::Constant(amount) if let Some(amount) = exact_amount(amount) => {
                // With its sign sure, each instruction has only its own half of the rule.
                return match amount {
                    ..0 => self.adjust_health_by(target, move |_| Ok(amount | i32::MIN)),
                    _ => self.adjust_health_by(target, move |_| Ok(amount & i32::MAX)),
                };
            }
            Known::ByFace { face, first, count } => {
                let (mut are_whole, mut all_hurt) = (true, true);
                let first = self.tabulate(first, count, |amount| {
                    are_whole &= exact_amount(amount).is_some();
                    all_hurt &= amount.float() < 0.0;
                    Word(exact_amount(amount).unwrap_or_default() as u64)
                });
                if are_whole {
                    let amount = move |code: &Code| code.pick(first, face).0 as i32;
                    return match all_hurt {
                        true => self.adjust_health_by(target, move |code| Ok(amount(code) | i32::MIN)),
                        false => self.adjust_health_by(target, move |code| Ok(amount(code))),
                    };
                }
            }
            _ => {}
        }
        let slot = self.slot(amount);
        self.adjust_health_by(target, move |code| exact_amount(code[slot]).ok_or(code[slot]))
    }

    /// `amount` gives a whole number, or else what the script has passed.
    fn adjust_health_by(
        &mut self,
        target: MonsterId,
        amount: impl Fn(&Code) -> Result<i32, Word> + Copy + 'static,
    ) -> GoesOn {
        let (me, user) = (self.call.me, matches!(self.call.this, Entity::Skill(_)).then_some(self.call.me));
        self.give_either_way(
            true,
            move |battle, _, _| {
                battle.adjust_health_unheard(target, amount(&battle.code).ok()?, user).map(Word::number)
            },
            move |battle, routine, _| {
                let amount = amount(&battle.code).or_else(|odd| battle.health_amount(odd))?;
                battle.adjust_health_in_full(target, amount, routine.this(), me).map(Word::number)
            },
        )
    }
}

#[inline(always)]
fn finite_number(word: Word) -> Option<f64> {
    // Of infinity and of NaN, this product is NaN.
    (word.float() * 0.0 == 0.0).then_some(word.float())
}
