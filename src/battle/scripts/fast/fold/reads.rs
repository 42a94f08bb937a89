//! Folds the requests that only look.

use super::emit::{always, never};
use super::{Folder, GoesOn};
use crate::battle::rules::HookEvent;
use crate::battle::runner::Details;
use crate::battle::scripts::fast::Operand;
use crate::battle::scripts::fast::known::{Known, Topic};
use crate::battle::scripts::fast::point::ForkKind;
use crate::battle::scripts::property::read_event;
use crate::battle::setup::Mode;
use crate::battle::{Action, Entity, Hook, Property, Word};

impl<'a> Folder<'a, '_> {
    /// None, if there is no instruction for the request.
    pub(super) fn read(
        &mut self,
        action: &Action,
        (subject, is_this): (Entity, bool),
        argument: Operand,
    ) -> Option<GoesOn> {
        if let Some(answer) = self.fixed_answer(action, subject, self.known(argument)) {
            return Some(self.define(Known::Constant(answer)));
        } else if let Some(stat) = self.stat(action, subject) {
            return Some(self.read_stat(stat));
        }
        Some(match (action, subject) {
            (Action::Read(Property::Amount | Property::Value), Entity::Event) => {
                match self.facts.about(Topic::Amount) {
                    Some(known) => self.define(known),
                    None => self.give(true, |_, event| Word::number(event.amount)),
                }
            }
            (Action::Read(Property::Skill), Entity::Event) => {
                self.give_any(always(|_, event| read_event(event, Property::Skill)), never)
            }
            (&Action::Read(property), Entity::Event) => {
                self.give_any(always(move |_, event| read_event(event, property)), never)
            }
            (&Action::State(index), Entity::Effect(_)) if is_this => {
                self.read_state(|event| Entity::Effect(event.hearer), index)
            }
            (&Action::State(index), _) if is_this => self.read_state(move |_| subject, index),
            (Action::Read(Property::Hp), Entity::Monster(id)) if !self.battle.runner.scope.leeway.is_kept => {
                self.look_further();
                self.give(true, move |battle, _| Word::number(battle[id].hp))
            }
            (Action::Read(Property::MaxHp), Entity::Monster(id)) if !self.is_again => {
                let max_hp = self.battle[id].max_hp;
                self.look_further();
                self.expect(ForkKind::Again, move |battle, _| battle[id].max_hp == max_hp);
                self.define(Known::Constant(Word::number(max_hp)))
            }
            (Action::Read(Property::UsageLeft), Entity::Skill(id)) => {
                self.look_further();
                self.give(true, move |battle, _| {
                    battle.runner.scope.seen |= Details::uses(id);
                    Word::number(battle[id].usage_left)
                })
            }
            (&Action::Find(name), _) if let Some(holder) = subject.holder() => {
                self.look_further();
                self.find_out(Topic::Find(holder, name), move |battle, _| battle.find(holder, name))
            }
            (&Action::Read(list), _) if list.is_list() && list != Property::Moves => {
                self.look_further();
                self.give(true, move |battle, _| Word::number(battle.list(subject, list) as u32))
            }
            (&Action::Item(list), _) if let Known::Constant(index) = self.known(argument) => {
                let index = index.float() as usize;
                self.give(false, move |battle, _| battle.item(subject, list, index))
            }
            (Action::IsUsable, Entity::Skill(id)) => {
                self.look_further();
                self.branch(|_, _| None, move |battle, _| battle.can_use(id))?
            }
            (Action::IsAlive, Entity::Monster(id)) => {
                self.look_further();
                self.branch(move |battle, _| Some(battle[id].is_alive()), |_, _| Ok(true))?
            }
            _ => return None,
        })
    }

    fn read_state(&mut self, this: impl Fn(&HookEvent) -> Entity + Copy + 'a, index: u16) -> GoesOn {
        self.find_out(Topic::State(index), move |battle, event| {
            battle.position.state_of(this(event), index.into())
        })
    }

    /// What a `stat` hook makes of a stat from here on cannot be kept as a memo.
    pub(super) fn look_further(&mut self) {
        if self.call.hook == Some(Hook::Stat) {
            self.run(|battle, _| battle.memos.has_looked_further = true);
        }
    }

    /// Whether `entity` is the same thing in every call of this site.
    pub(super) fn is_fixed(&self, entity: Entity) -> bool {
        let specs = &self.battle.position.specs;
        match entity {
            Entity::Monster(id) => id.0 < specs.set_up_monsters,
            Entity::Skill(id) => id.0 < specs.set_up_skills,
            Entity::Side(_) | Entity::Field => true,
            Entity::Effect(_) | Entity::Strategy(_) | Entity::Event => false,
        }
    }

    /// The answer to a request that has the same one in every call of this site.
    fn fixed_answer(&mut self, action: &Action, subject: Entity, argument: Known) -> Option<Word> {
        use Property::*;
        let (is_this, is_fixed) = (subject == self.call.this, self.is_fixed(subject));
        let is_unmodified = self.call.mode() == Mode::Asking;
        let has_fixed_answer = match *action {
            Action::Read(Field) => true,
            Action::Read(Stat) => subject == Entity::Event,
            Action::Read(Strength) => is_this || (is_fixed && is_unmodified),
            Action::Read(SpeedScore) => is_fixed && is_unmodified,
            Action::Read(Name | Description | Image | Side | UsageLimit | Moves)
            | Action::Item(Moves)
            | Action::HasTag => is_fixed,
            Action::Read(Type) | Action::Class => is_fixed || is_this,
            Action::Named(name) => match self.battle.on_sheet(subject, name) {
                Some(value) => {
                    return Some(Word::from(value))
                        .filter(|value| is_fixed && (is_unmodified || !value.is_number()));
                }
                None => {
                    let script = self.battle.position.script(subject);
                    (is_fixed || (is_this && !matches!(subject, Entity::Skill(_))))
                        && script.iter().flat_map(|script| script.kept()).all(|kept| kept.symbol != name)
                }
            },
            _ => false,
        };
        let Known::Constant(argument) = argument else { return None };
        has_fixed_answer
            .then(|| self.battle.answer(&self.call, self.event, action, &[subject.into(), argument]).ok())?
    }
}
