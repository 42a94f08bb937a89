//! Runs a hook's code.

use std::rc::Rc;

use super::Operator;
use super::code::{Instruction, Slot, Stat, Target};
use super::site::{Site, SkillSite};
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::scripts::property::finite;
use crate::battle::{Battle, Entity, Hook, MonsterId, ScriptId, SkillId, Symbol, Word};
use crate::diagnostic::Result;
use crate::random::Roll;
use crate::rounding::whole;

/// Where a hook stands that has needed more than a plain turn has: in its code, or not yet begun.
#[derive(Clone, Copy)]
pub(in crate::battle) struct Pause(Option<Target>);

impl Pause {
    pub const AT_START: Pause = Pause(None);
}

impl Battle {
    #[inline(always)]
    pub(in crate::battle::scripts) fn run_code(&mut self, call: &Call, event: &mut HookEvent) -> Result<()> {
        match self.code.recent_start(Site::new(call, event, self.runner.scope.depth)) {
            Some(start) => self.run_on(start, call, event),
            None => self.run_afresh(call, event),
        }
    }

    /// Runs the `apply_changes` of the turn's own move. In a plain turn it may pause.
    #[inline(always)]
    pub(in crate::battle) fn run_move<const PLAIN: bool>(
        &mut self,
        skill: SkillId,
        call: &Call,
    ) -> Result<Option<Pause>> {
        let start = self.code.start_for_skill(skill, SkillSite::new(call, self.runner.scope.depth + 1));
        match start {
            Some(start) if PLAIN => Ok(self.run_plain_code(start, skill).map(|at| Pause(Some(at)))),
            None if PLAIN => Ok(Some(Pause::AT_START)),
            _ => self.resume_move(Pause(start), call).map(|()| None),
        }
    }

    #[inline(never)]
    fn run_plain_code(&mut self, start: Target, skill: SkillId) -> Option<Target> {
        // In a plain turn only `self` and the hook are asked for.
        let call =
            Call::new(Hook::ApplyChanges, ScriptId(0), Entity::Skill(skill), MonsterId(0), MonsterId(0));
        self.run_simple_code::<true>(start, &call, &mut HookEvent::default())
    }

    #[inline(always)]
    pub(in crate::battle) fn resume_move(&mut self, Pause(at): Pause, call: &Call) -> Result<()> {
        let event = &mut HookEvent::default();
        self.one_deeper(
            call,
            #[inline(always)]
            |battle| match at {
                Some(at) => battle.run_on(at, call, event),
                None => battle.run_move_by_site(call, event),
            },
        )
    }

    /// Notes the code for the next turn, which is likely to have the same foe and strength.
    #[inline(never)]
    fn run_move_by_site(&mut self, call: &Call, event: &mut HookEvent) -> Result<()> {
        let (code, depth) = (&mut self.code, self.runner.scope.depth);
        if let (Some(start), Entity::Skill(skill)) =
            (code.recent_start(Site::new(call, event, depth)), call.this)
            && skill.0 < self.position.specs.set_up_skills
        {
            code.keep_for_skill(skill, SkillSite::new(call, depth), start);
        }
        self.run_code(call, event)
    }

    #[inline(never)]
    pub(super) fn run_on(&mut self, mut next: Target, call: &Call, event: &mut HookEvent) -> Result<()> {
        while let Some(at) = self.run_simple_code::<false>(next, call, event) {
            let Some(&instruction) = self.code.instructions.get(at as usize) else {
                match self.take_fork(at, call, event) {
                    Ok(target) => next = target,
                    Err(replay) => return self.run_in_lua(call, event, replay),
                }
                continue;
            };
            next = match instruction {
                Instruction::Leave => return self.leave_at(at, None, call, event),
                _ => match self.run_in_full(instruction, at, call, event) {
                    Ok(Some(target)) => target,
                    Ok(None) => break,
                    Err(fault) => return self.leave_at(at, Some(fault), call, event),
                },
            };
        }
        Ok(())
    }

    /// Runs the instruction at which `run_simple_code` has stopped. Returns the next, unless the hook has ended.
    #[inline(always)]
    fn run_in_full(
        &mut self,
        instruction: Instruction,
        at: Target,
        call: &Call,
        event: &mut HookEvent,
    ) -> Result<Option<Target>> {
        use Instruction as I;
        let (value, onward) = (|slot: Slot| self.code.values[slot as usize], Ok(Some(at + 1)));
        let (result, word) = match instruction {
            I::AdjustHealth(is_last, result, id, amount) | I::AdjustHealthBy(is_last, result, id, amount) => {
                let amount = if let I::AdjustHealth(..) = instruction {
                    self.health_amount(value(amount))?
                } else {
                    amount as i32
                };
                let change = self.adjust_health_in_full(id, amount, call.this, call.me)?;
                if is_last {
                    return Ok(None);
                }
                (result, Word::number(change))
            }
            I::Stat(result, index) => (result, self.read_stat(self.code.stats[index as usize])?),
            I::Attach(result, index) => (result, self.attach_listed(index, call)?),
            I::Ask(result, request) => (result, self.ask(request, call, event)?),
            I::Floor(result, a) => (result, compute(Operator::Floor, value(a), Word::NIL)),
            I::Compute(operator, result, a, b) => (result, compute(operator, value(a), value(b))),
            I::LookUp(result, table, key) => (result, self.host.look_up(value(table), value(key))?),
            I::Roll(face, low, high) => {
                (face, Word((self.roll(Roll::Between(low, high), call.mode())? - f64::from(low)) as u64))
            }
            I::Fraction(_, otherwise) if self.is_enumerating() => return Ok(Some(otherwise)),
            I::Fraction(result, _) => (result, Word::number(self.roll(Roll::Fraction, call.mode())?)),
            I::IfChance(outcome, odds, otherwise) => {
                let is_hit = self.roll(Roll::Chance(value(odds).float()), call.mode())? != 0.0;
                return if is_hit == outcome { onward } else { Ok(Some(otherwise)) };
            }
            I::OpenFraction(result) => {
                self.open_fraction(result as usize);
                return onward;
            }
            I::Split(fraction, bound) => {
                self.split(fraction as usize, value(bound).float());
                return onward;
            }
            I::SetState(index, state) => {
                return self.store(call.this, index.into(), value(state)).and(onward);
            }
            // These stop only to fail.
            I::SetAmount(property, amount) => return finite(property, value(amount)).and(onward),
            I::Delay(_, time) => return self.finite(value(time)).and(onward),
            I::Return(first, second) => {
                self.take_result(event, [value(first), value(second)]);
                return Ok(None);
            }
            // The others never stop.
            _ => return Ok(Some(at)),
        };
        self.code.values[result as usize] = word;
        onward
    }

    #[inline(never)]
    fn ask(&mut self, request: u32, call: &Call, event: &mut HookEvent) -> Result<Word> {
        let (action, slots) = &*Rc::clone(&self.code.requests[request as usize]);
        let (mut few, values) = ([Word::NIL; 4], slots.iter().map(|&slot| self.code.values[slot as usize]));
        if slots.len() > few.len() {
            let arguments: Vec<_> = values.collect();
            return self.answer(call, event, action, &arguments);
        }
        few.iter_mut().zip(values).for_each(|(argument, value)| *argument = value);
        self.answer(call, event, action, &few[..slots.len()])
    }

    #[inline(never)]
    fn attach_listed(&mut self, index: u32, call: &Call) -> Result<Word> {
        let (holder, spec, turns) = self.code.attachments[index as usize].clone();
        let held = self.attach(holder, (&spec, turns, &[]), self.cause(call.this, call.me))?;
        Ok(Word::maybe(held.map(Entity::Effect)))
    }

    #[inline(never)]
    fn read_stat(&mut self, Stat { monster, skill, name, base }: Stat) -> Result<Word> {
        Ok(match name {
            Symbol::SPEED_SCORE => Word::number(self.speed_score(monster)?),
            Symbol::STRENGTH => Word::number(whole(self.stat(monster, name, base, skill)?)),
            _ => Word::number(self.stat(monster, name, base, skill)?),
        })
    }

    #[inline(never)]
    fn open_fraction(&mut self, fraction: usize) {
        self.position.is_calm_broken = true;
        self.code.values[fraction..][..3].copy_from_slice(&[0.5, 0.0, 1.0].map(Word::number));
    }

    /// Narrows the range of a fraction to one side of `bound`, and gives it a value inside that.
    #[inline(never)]
    fn split(&mut self, fraction: usize, bound: f64) {
        let [low, high] = [1, 2].map(|end| self.code.values[fraction + end].float());
        if low < bound && bound < high {
            let is_below = self.runner.chance.go_through((bound - low) / (high - low));
            let [low, high] = if is_below { [low, bound] } else { [bound, high] };
            self.code.values[fraction..][..3]
                .copy_from_slice(&[low.midpoint(high), low, high].map(Word::number));
        }
    }
}

#[inline(never)]
fn compute(operator: Operator, a: Word, b: Word) -> Word {
    operator.apply(a, b)
}
