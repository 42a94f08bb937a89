//! Runs a hook's code, and hands over to Lua where that ends or fails.

use std::rc::Rc;

use super::code::{Code, Fork, ForkKind, Instruction, Point, Site, Stat, Target};
use super::fold::Folder;
use super::{Operator, Test};
use crate::battle::rules::HookEvent;
use crate::battle::runner::too_many_outcomes;
use crate::battle::scripts::property::{finite, read_event};
use crate::battle::scripts::{Call, Pace, Replay};
use crate::battle::{Action, Battle, Hook, Symbol, Word};
use crate::diagnostic::{Diagnostic, Result};
use crate::random::Roll;
use crate::rounding::whole;

impl Battle {
    #[inline(always)]
    pub(in crate::battle::scripts) fn run_code(&mut self, call: &Call, event: &mut HookEvent) -> Result<()> {
        let site = Site::new(call, event, self.runner.scope.depth, [self.has_log(), self.is_enumerating()]);
        match site.and_then(|site| self.runner.code.recent_start(site)) {
            Some(start) => self.run_from(start, call, event),
            None => self.run_at_site(site, call, event),
        }
    }

    #[inline(never)]
    fn run_at_site(&mut self, site: Option<Site>, call: &Call, event: &mut HookEvent) -> Result<()> {
        let host = Rc::clone(&self.host);
        host.timed(call, || match site.and_then(|site| self.start_of(site, call, event)) {
            Some(start) => self.run_on(start, call, event),
            None => {
                // At a site that can have no code, a trace would be of no use.
                let is_new = site.is_some()
                    && call.hook.is_some_and(|hook| host.traces.borrow().root(call.script, hook).is_none());
                self.run_in_lua(call, event, Replay::new(Vec::new(), None, is_new && self.may_learn(call)))
            }
        })
    }

    /// Where a site's code starts. It is folded now if there is a trace, and room.
    fn start_of(&mut self, site: Site, call: &Call, event: &mut HookEvent) -> Option<Target> {
        let host = Rc::clone(&self.host);
        let start = self.runner.code.starts.get(&site).copied().or_else(|| {
            let traces = host.traces.borrow();
            let root = traces.root(call.script, call.hook?)?;
            if self.runner.code.is_full() {
                (self.runner.scope.depth == 1).then(|| self.runner.code = Code::default())?;
            }
            let start = Folder::fold_root(self, &traces, call, event, root);
            self.runner.code.starts.insert(site, start);
            Some(start)
        })?;
        if host.pace != Pace::Profile {
            self.runner.code.keep_at_hand(site, start);
        }
        Some(start)
    }

    fn may_learn(&self, call: &Call) -> bool {
        matches!(self.host.pace, Pace::Remember | Pace::Profile)
            && self.host.script(call.script).is_pure
            && call.hook.is_some_and(|hook| self.host.traces.borrow().has_room(call.script, hook))
    }

    /// One shared copy of the loop, for the calls that are not on every turn's path.
    #[inline(never)]
    fn run_on(&mut self, start: Target, call: &Call, event: &mut HookEvent) -> Result<()> {
        self.run_from(start, call, event)
    }

    #[inline(always)]
    fn run_from(&mut self, mut next: Target, call: &Call, event: &mut HookEvent) -> Result<()> {
        macro_rules! value {
            ($slot:expr) => {
                self.runner.code.values[$slot as usize]
            };
        }
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(fault) => return self.leave_at(next - 1, Some(fault), call, event),
                }
            };
        }
        macro_rules! expect {
            ($holds:expr, $outcome:expr, $otherwise:expr) => {{
                let holds: bool = $holds;
                if holds != $outcome {
                    next = $otherwise;
                }
            }};
        }
        loop {
            let Some(&instruction) = self.runner.code.instructions.get(next as usize) else {
                match self.take_fork(next, call, event) {
                    Ok(target) => next = target,
                    Err(replay) => return self.run_in_lua(call, event, replay),
                }
                continue;
            };
            next += 1;
            match instruction {
                Instruction::Add(result, a, b) => value!(result) = Operator::Add.apply(value!(a), value!(b)),
                Instruction::Subtract(result, a, b) => {
                    value!(result) = Operator::Subtract.apply(value!(a), value!(b))
                }
                Instruction::Multiply(result, a, b) => {
                    value!(result) = Operator::Multiply.apply(value!(a), value!(b))
                }
                Instruction::Divide(result, a, b) => {
                    value!(result) = Operator::Divide.apply(value!(a), value!(b))
                }
                Instruction::Floor(result, a) => value!(result) = Operator::Floor.apply(value!(a), Word::NIL),
                Instruction::Negate(result, a) => {
                    value!(result) = Operator::Negate.apply(value!(a), Word::NIL)
                }
                Instruction::Compute(operator, result, a, b) => {
                    value!(result) = compute(operator, value!(a), value!(b))
                }
                Instruction::LookUp(result, table, key) => {
                    value!(result) = attempt!(self.host.look_up(value!(table), value!(key)))
                }
                Instruction::Pick(result, first, face) => {
                    value!(result) = value!(first + value!(face).0 as u32)
                }

                Instruction::Jump(target) => next = target,
                Instruction::IfLess(outcome, a, b, otherwise) => {
                    expect!(Test::Less.holds(value!(a), value!(b)), outcome, otherwise)
                }
                Instruction::IfLessOrEqual(outcome, a, b, otherwise) => {
                    expect!(Test::LessOrEqual.holds(value!(a), value!(b)), outcome, otherwise)
                }
                Instruction::IfIdentical(outcome, a, b, otherwise) => {
                    expect!(value!(a) == value!(b), outcome, otherwise)
                }
                Instruction::If(test, outcome, a, b, otherwise) => {
                    expect!(test.holds(value!(a), value!(b)), outcome, otherwise)
                }
                Instruction::IfAlive(outcome, id, otherwise) => {
                    expect!(self[id].is_alive(), outcome, otherwise)
                }
                Instruction::IfChance(outcome, odds, otherwise) => {
                    expect!(
                        attempt!(self.roll(Roll::Chance(value!(odds).float()), call.mode())) != 0.0,
                        outcome,
                        otherwise
                    )
                }
                Instruction::IfMaxHp(max_hp, id, otherwise) => {
                    expect!(self[id].max_hp == max_hp, true, otherwise)
                }
                Instruction::IfUnmodified(id, otherwise) => {
                    expect!(self[id].hooks.has(Hook::Stat), false, otherwise)
                }

                Instruction::This(result) => value!(result) = call.this.into(),
                Instruction::Hp(result, id) => value!(result) = Word::number(self[id].hp),
                Instruction::Stat(result, index) => {
                    value!(result) = attempt!(self.read_stat(self.runner.code.stats[index as usize]))
                }
                Instruction::Event(property, result) => value!(result) = read_event(event, property),
                Instruction::SetAmount(property, amount) => {
                    event.amount = attempt!(finite(property, value!(amount)))
                }
                Instruction::State(index, result) => value!(result) = self.state(call.this, index.into()),
                Instruction::SetState(index, state) => {
                    attempt!(self.store(call.this, index.into(), value!(state)))
                }
                Instruction::Roll(face, low, high) => {
                    let rolled = attempt!(self.roll(Roll::Between(low, high), call.mode()));
                    value!(face) = Word((rolled as i32).abs_diff(low).into());
                }
                Instruction::Fraction(result) => {
                    value!(result) = Word::number(attempt!(self.roll(Roll::Fraction, call.mode())))
                }
                Instruction::OpenFraction(result) => {
                    self.position.is_calm_broken = true;
                    self.runner.code.values[result as usize..][..3]
                        .copy_from_slice(&[0.5, 0.0, 1.0].map(Word::number));
                }
                Instruction::Split(fraction, bound) => self.split(fraction as usize, value!(bound).float()),
                Instruction::AdjustHealth(result, id, amount) => {
                    let amount = attempt!(self.health_amount(value!(amount)));
                    value!(result) =
                        Word::number(attempt!(self.adjust_health(id, amount, call.this, call.me)));
                }
                Instruction::AdjustHealthBy(result, id, amount) => {
                    value!(result) =
                        Word::number(attempt!(self.adjust_health(id, amount, call.this, call.me)));
                }
                Instruction::Delay(id, time) => {
                    self[id].next_turn_time += attempt!(self.finite(value!(time)))
                }
                Instruction::Ask(result, request) => {
                    value!(result) = attempt!(self.ask(request, call, event))
                }

                Instruction::End => return Ok(()),
                Instruction::Return(first, second) => {
                    self.take_result(event, [value!(first), value!(second)]);
                    return Ok(());
                }
                Instruction::Leave => return self.leave_at(next - 1, None, call, event),
            }
        }
    }

    #[inline(never)]
    fn ask(&mut self, request: u32, call: &Call, event: &mut HookEvent) -> Result<Word> {
        let (action, slots) = &*Rc::clone(&self.runner.code.requests[request as usize]);
        let (mut few, values) =
            ([Word::NIL; 4], slots.iter().map(|&slot| self.runner.code.values[slot as usize]));
        if slots.len() > few.len() {
            let arguments: Vec<_> = values.collect();
            return self.answer(call, event, action, &arguments);
        }
        few.iter_mut().zip(values).for_each(|(argument, value)| *argument = value);
        self.answer(call, event, action, &few[..slots.len()])
    }

    #[inline(never)]
    fn read_stat(&mut self, Stat { monster, skill, name, base }: Stat) -> Result<Word> {
        Ok(match name {
            Symbol::SPEED_SCORE => Word::number(self.speed_score(monster)?),
            Symbol::STRENGTH => Word::number(whole(self.stat(monster, name, base, skill)?)),
            _ => Word::number(self.stat(monster, name, base, skill)?),
        })
    }

    /// Narrows the range of a fraction to one side of `bound`, and gives it a value inside that.
    #[inline(never)]
    fn split(&mut self, fraction: usize, bound: f64) {
        let [low, high] = [1, 2].map(|end| self.runner.code.values[fraction + end].float());
        if low < bound && bound < high {
            let is_below = self.runner.chance.go_through((bound - low) / (high - low));
            let [low, high] = if is_below { [low, bound] } else { [bound, high] };
            self.runner.code.values[fraction..][..3]
                .copy_from_slice(&[low.midpoint(high), low, high].map(Word::number));
        }
    }

    /// Folds the way on from a fork. If there is none yet, it gives what Lua needs to find it.
    #[cold]
    fn take_fork(&mut self, target: Target, call: &Call, event: &mut HookEvent) -> Result<Target, Replay> {
        let (host, fork) = (Rc::clone(&self.host), self.runner.code.forks[(target ^ Fork::MARK) as usize]);
        let traces = host.traces.borrow();
        let (node, last) = match fork.kind {
            ForkKind::Failed(last) => (traces.nodes[fork.point.node as usize].otherwise, last),
            ForkKind::Again | ForkKind::Guess { .. } => (Some(fork.point.node), None),
        };
        match node.filter(|_| !self.runner.code.is_full()) {
            Some(node) => Ok(Folder::fold_fork(self, &traces, call, event, (fork, node))),
            None => {
                let is_learning = node.is_none() && self.may_learn(call);
                // So that the next call finds that the code is full, or that its hook is given up.
                if node.is_some() || call.hook.is_some_and(|hook| traces.root(call.script, hook).is_none()) {
                    self.runner.code.forget_starts();
                }
                Err(self.replay(fork.point, last, None, is_learning))
            }
        }
    }

    /// Hands over at an instruction. Its fault is fed to the script, so that it is reported at its line.
    #[cold]
    fn leave_at(
        &mut self,
        at: Target,
        fault: Option<Diagnostic>,
        call: &Call,
        event: &mut HookEvent,
    ) -> Result<()> {
        let replay = self.replay(self.runner.code.origins[at as usize], None, fault, false);
        self.run_in_lua(call, event, replay)
    }

    /// The answers that a hook has had before `point`. `last` stands in for that of the last register.
    fn replay(
        &mut self,
        point: Point,
        last: Option<Word>,
        mut fault: Option<Diagnostic>,
        is_learning: bool,
    ) -> Replay {
        let (code, mut asked) = (&self.runner.code, self.host.traces.borrow().answers_before(point.node));
        // Lua would compare a fraction without telling, so it cannot be given one that is being gone through.
        let fraction =
            asked.iter().position(|(_, action)| **action == Action::Fraction && self.is_enumerating());
        if let Some(index) = fraction.filter(|_| !is_learning && fault.is_none()) {
            asked.truncate(index);
            fault = Some(too_many_outcomes());
        }
        let answer = |&(register, _): &(usize, _)| {
            let last = last.filter(|_| register + 1 == point.count as usize);
            last.unwrap_or_else(|| code.value(code.known[point.first as usize + register]))
        };
        let answers = asked.iter().map(answer).collect();
        if fraction.is_some() && is_learning {
            self.runner.chance.start_over();
        }
        Replay::new(answers, fault, is_learning)
    }
}

#[inline(never)]
fn compute(operator: Operator, a: Word, b: Word) -> Word {
    operator.apply(a, b)
}
