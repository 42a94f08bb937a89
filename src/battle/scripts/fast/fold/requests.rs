//! Folds a request: into its answer if that cannot change, or else into the quickest instruction for it.

use std::rc::Rc;

use super::{Folder, GoesOn, MOST_FACES};
use crate::battle::scripts::arguments::turns_to_attach;
use crate::battle::scripts::fast::Operand;
use crate::battle::scripts::fast::code::{ForkKind, Instruction, Known, Stat};
use crate::battle::setup::Mode;
use crate::battle::{Action, Entity, Hook, Property, Symbol, Value, Word};
use crate::random::Roll;

impl Folder<'_> {
    pub(super) fn ask(&mut self, action: &Rc<Action>, operands: &[Operand]) -> GoesOn {
        let known = [0, 1].map(|index| {
            operands.get(index).map_or(Known::Constant(Word::NIL), |&operand| self.known(operand))
        });
        let is_this = operands.first() == Some(&Operand::Register(0));
        let subject = match (known[0], operands.first()) {
            _ if is_this => Some(self.call.this),
            (Known::Constant(word), _) => word.entity(),
            (Known::InSlot(_, false), Some(&Operand::Register(register))) => {
                return self.guess_later(register, None);
            }
            _ => None,
        };
        if let Some(answer) = subject.and_then(|subject| self.fixed_answer(action, subject, known[1])) {
            self.define(Known::Constant(answer));
            return true;
        }
        if let Some(stat) = subject.and_then(|subject| self.stat(action, subject)) {
            return self.read_stat(stat);
        }
        match (&**action, subject, known) {
            (Action::Read(Property::Hp), Some(Entity::Monster(id)), _) => {
                self.give(true, |result| Instruction::Hp(result, id))
            }
            (Action::Read(Property::MaxHp), Some(Entity::Monster(id)), _)
                if self.assumed.take().is_none() =>
            {
                let max_hp = self.battle[id].max_hp;
                self.assume(Word::number(max_hp), |otherwise| Instruction::IfMaxHp(max_hp, id, otherwise))
            }
            (Action::Read(Property::Amount | Property::Value), Some(Entity::Event), _) => {
                self.give(true, Instruction::Amount)
            }
            (&Action::Read(property), Some(Entity::Event), _) => {
                self.give(false, |result| Instruction::Event(property, result))
            }
            (Action::Cancel, ..) => self.act(Instruction::Cancel),
            (Action::Attach(spec), Some(subject), [_, Known::Constant(turns)])
                if let Some(holder) =
                    subject.holder().filter(|_| operands.len() == 2 && !self.battle.has_caps())
                    && let Some(turns) = turns_to_attach(spec, turns) =>
            {
                let index = self.battle.code.attachments.len() as u32;
                self.battle.code.attachments.push((holder, spec.0.clone(), turns));
                self.give(false, |result| Instruction::Attach(result, index))
            }
            (&Action::Write(property), Some(Entity::Event), _) if self.call.can_write_amount(property) => {
                let value = self.slot(operands[1]);
                self.act(Instruction::SetAmount(property, value))
            }
            (&Action::State(index), ..) if is_this => {
                self.give(false, |result| Instruction::State(index, result))
            }
            (&Action::SetState(index), ..) if is_this => {
                let value = self.slot(operands[1]);
                self.act(Instruction::SetState(index, value))
            }
            (Action::IsAlive, Some(Entity::Monster(id)), _) if let Some(outcome) = self.next_outcome() => {
                self.branch(outcome, |otherwise| Instruction::IfAlive(outcome, id, otherwise))
            }
            (Action::Chance, _, [Known::Constant(odds), _])
                if let Some(outcome) = self.next_outcome().filter(|_| Roll::chance(odds.float()).is_ok()) =>
            {
                let odds = self.slot(operands[0]);
                self.branch(outcome, |otherwise| Instruction::IfChance(outcome, odds, otherwise))
            }
            (Action::Between, _, [Known::Constant(low), Known::Constant(high)])
                if high.float() - low.float() < MOST_FACES
                    && let Ok(Roll::Between(low, high)) = Roll::between(low.float(), high.float()) =>
            {
                let face = self.new_slot(Word(0));
                self.emit(Instruction::Roll(face, low, high));
                self.battle.code.values.extend((low..=high).map(Word::number));
                self.define(Known::ByFace { face, first: face + 1, count: high.abs_diff(low) + 1 });
                true
            }
            (Action::Fraction, ..) if self.assumed.take().is_some() => {
                let [fraction, ..] = [(); 3].map(|()| self.new_slot(Word::NIL));
                self.emit(Instruction::OpenFraction(fraction));
                self.define(Known::Fraction(fraction));
                true
            }
            (Action::Fraction, ..) => {
                let if_enumerating = self.fork(ForkKind::Again);
                self.give(true, |result| Instruction::Fraction(result, if_enumerating))
            }
            (Action::AdjustHealth, Some(Entity::Monster(id)), [_, Known::Constant(amount)])
                if let Ok(amount) = self.battle.health_amount(amount) =>
            {
                self.give(true, |result| Instruction::AdjustHealthBy(false, result, id, amount as u32))
            }
            (Action::AdjustHealth, Some(Entity::Monster(id)), _) => {
                let amount = self.slot(operands[1]);
                self.give(true, |result| Instruction::AdjustHealth(false, result, id, amount))
            }
            (Action::Delay, Some(Entity::Monster(id)), _) if !self.battle.has_caps() => {
                let time = self.slot(operands[1]);
                self.act(Instruction::Delay(id, time))
            }
            _ => {
                let slots = operands.iter().map(|&operand| self.slot(operand)).collect();
                let requests = &mut self.battle.code.requests;
                let request = requests.len() as u32;
                requests.push(Rc::new((action.clone(), slots)));
                self.give(false, |result| Instruction::Ask(result, request))
            }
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
                Some(value) => is_fixed && (is_unmodified || !Word::from(value).is_number()),
                None => {
                    let script = self.battle.position.script(subject);
                    let mut kept = script
                        .iter()
                        .flat_map(|script| script.state.iter().map(|state| &state.0).chain(&script.given));
                    (is_fixed || (is_this && !matches!(subject, Entity::Skill(_))))
                        && kept.all(|kept| kept.symbol != name)
                }
            },
            _ => false,
        };
        let Known::Constant(argument) = argument else { return None };
        has_fixed_answer
            .then(|| self.battle.answer(self.call, self.event, action, &[subject.into(), argument]).ok())?
    }

    /// The stat that a request asks for, if it is one that hooks have a say in.
    fn stat(&self, action: &Action, subject: Entity) -> Option<Stat> {
        let (monster, skill) = self.battle.stat_subject(subject).filter(|_| self.is_fixed(subject))?;
        let (name, base) = match (action, skill) {
            (Action::Read(Property::SpeedScore), None) => {
                (Symbol::SPEED_SCORE, self.battle[monster].speed_score)
            }
            (Action::Read(Property::Strength), Some(skill)) => {
                (Symbol::STRENGTH, self.battle[skill].strength.into())
            }
            (&Action::Named(name), _)
                if let Some(Value::Number(base)) = self.battle.on_sheet(subject, name) =>
            {
                (name, base)
            }
            _ => return None,
        };
        Some(Stat { monster, skill, name, base })
    }

    /// With no `stat` hook it is a constant. With one, it is asked for, and may well be the same again.
    fn read_stat(&mut self, stat: Stat) -> GoesOn {
        let (base, assumed) = (Word::number(stat.base), self.assumed.take());
        if assumed.is_none() && !self.battle[stat.monster].hooks.has(Hook::Stat) {
            return self.assume(base, |otherwise| Instruction::IfUnmodified(stat.monster, otherwise));
        }
        let (index, register) = (self.battle.code.stats.len() as u32, self.point().count as u16);
        self.battle.code.stats.push(stat);
        self.give(true, |result| Instruction::Stat(result, index));
        self.node += 1;
        self.guess_later(register, assumed.map(|target| (base, target)))
    }
}
