//! Folds the requests to an effect that a script has found, which is likely to be of the same script next time.

use std::rc::Rc;

use super::{Folder, GoesOn};
use crate::battle::scripts::fast::Operand;
use crate::battle::scripts::fast::known::{Known, Slot};
use crate::battle::setup::Mode;
use crate::battle::{Action, Battle, EffectId, Entity, Value, Word};

impl Battle {
    #[inline(always)]
    fn effect_in(&self, slot: Slot) -> Option<EffectId> {
        let id = slot.get().effect()?;
        self.position.has(Entity::Effect(id)).then_some(id)
    }
}

impl<'a> Folder<'a, '_> {
    /// None, if `slot` holds no effect now, or there is no instruction for the request.
    pub(super) fn ask_effect(
        &mut self,
        action: &Rc<Action>,
        slot: Slot<'a>,
        operands: &[Operand],
    ) -> Option<GoesOn> {
        let script = self.battle[self.battle.effect_in(slot)?].spec.script.clone();
        let id = script.id;
        // An effect with stats may hide its state, and a rule may refuse a change.
        let plain_effect = move |battle: &Battle| {
            let effect = battle.effect_in(slot)?;
            let spec = &battle[effect].spec;
            (spec.script.id == id && spec.sheet.stats.is_empty() && !spec.is_rule)
                .then_some(Entity::Effect(effect))
        };
        Some(match (&**action, &operands[1..]) {
            (&Action::Named(name), _) => {
                let (index, full) = (script.state_index(name)?, self.answering(action, operands));
                self.give_any(
                    #[inline(always)]
                    move |battle, _| Some(battle.position.state_of(plain_effect(battle)?, index)),
                    full,
                )
            }
            (&Action::SetNamed(name), &[value])
                if self.call.mode() == Mode::Acting && !self.battle.has_caps() =>
            {
                let (index, value, full) =
                    (script.state_index(name)?, self.slot(value), self.answering(action, operands));
                let quick = move |battle: &mut Battle, _: &mut _| {
                    battle
                        .position
                        .set_state_to_number(plain_effect(battle)?, index, value.get())
                        .map(|_| Word::NIL)
                };
                self.act_and_give(false, quick, full)
            }
            (Action::HasTag, &[tag]) => {
                let Known::Constant(tag) = self.known(tag) else { return None };
                let Value::Text(tag) = tag.value() else { return None };
                let (tag, full) = (self.battle.host.lowercase(tag), self.answering(action, operands));
                self.give_any(
                    move |battle, _| {
                        Some(battle[battle.effect_in(slot)?].spec.sheet.tags.contains(&tag).into())
                    },
                    full,
                )
            }
            _ => return None,
        })
    }
}
