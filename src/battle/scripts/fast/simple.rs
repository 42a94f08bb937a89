//! Runs a hook's code for as long as that needs no other hook, cannot fail and writes no event.

use super::code::{Instruction, Target};
use super::operator::quick_floor;
use super::{Operator, Test};
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::scripts::arguments::exact_amount;
use crate::battle::scripts::property::read_event;
use crate::battle::{Battle, Hook, Word};

impl Battle {
    /// Returns where it has stopped, unless the hook has ended. It borrows the code and its values
    /// once and calls next to nothing, so that they stay in the processor's registers.
    #[inline(always)]
    pub(super) fn run_simple_code<const PLAIN: bool>(
        &mut self,
        mut next: Target,
        call: &Call,
        event: &mut HookEvent,
    ) -> Option<Target> {
        use {Instruction as I, Operator as O};
        let Self { code, position, runner, .. } = self;
        let (instructions, values) = (&code.instructions[..], &mut code.values[..]);
        macro_rules! value {
            ($slot:expr) => {
                values[$slot as usize]
            };
        }
        macro_rules! or_stop {
            ($option:expr) => {{
                let Some(value) = $option else { return Some(next) };
                value
            }};
        }
        macro_rules! expect {
            ($holds:expr, $outcome:expr, $otherwise:expr) => {{
                let holds: bool = $holds;
                if holds != $outcome {
                    // A branch lets the processor go on before it knows.
                    std::hint::cold_path();
                    next = $otherwise.wrapping_sub(1);
                }
            }};
        }
        macro_rules! adjust_health {
            ($is_last:expr, $result:expr, $id:expr, $amount:expr) => {{
                let change = or_stop!(runner.adjust_health_unheard::<PLAIN>(position, $id, $amount, call.me));
                if $is_last {
                    return None;
                }
                value!($result) = Word::number(change);
            }};
        }
        loop {
            match *or_stop!(instructions.get(next as usize)) {
                I::Add(result, a, b) => value!(result) = O::Add.apply(value!(a), value!(b)),
                I::Subtract(result, a, b) => value!(result) = O::Subtract.apply(value!(a), value!(b)),
                I::Multiply(result, a, b) => value!(result) = O::Multiply.apply(value!(a), value!(b)),
                I::Divide(result, a, b) => value!(result) = O::Divide.apply(value!(a), value!(b)),
                I::Min(result, a, b) => value!(result) = O::Min.apply(value!(a), value!(b)),
                I::Max(result, a, b) => value!(result) = O::Max.apply(value!(a), value!(b)),
                I::Floor(result, a) => {
                    value!(result) = Word::number(or_stop!(quick_floor(value!(a).float())))
                }
                I::Negate(result, a) => value!(result) = O::Negate.apply(value!(a), Word::NIL),
                I::Snap(result, a) => value!(result) = O::Snap.apply(value!(a), Word::NIL),
                I::Pick(result, first, face) => value!(result) = value!(first + value!(face).0 as u32),

                I::Jump(to) => next = to.wrapping_sub(1),
                I::IfLess(outcome, a, b, to) => expect!(Test::Less.holds(value!(a), value!(b)), outcome, to),
                I::IfLessOrEqual(outcome, a, b, to) => {
                    expect!(Test::LessOrEqual.holds(value!(a), value!(b)), outcome, to)
                }
                I::IfEqual(outcome, a, b, to) => {
                    expect!(Test::Equal.holds(value!(a), value!(b)), outcome, to)
                }
                I::IfTruthy(outcome, a, to) => expect!(value!(a).is_truthy(), outcome, to),
                I::IfType(outcome, a, tag, to) => expect!(value!(a).tag() == tag, outcome, to),
                I::IfIdentical(outcome, a, b, to) => expect!(value!(a) == value!(b), outcome, to),
                I::IfAlive(outcome, id, to) => expect!(position[id].is_alive(), outcome, to),
                I::IfChance(outcome, odds, to) => {
                    expect!(
                        or_stop!(runner.own_dice::<PLAIN>(position, call)).chance(value!(odds).float()),
                        outcome,
                        to
                    )
                }
                I::IfMaxHp(max_hp, id, to) => expect!(position[id].max_hp == max_hp, true, to),
                I::IfUnmodified(id, to) => expect!(!PLAIN && position[id].hooks.has(Hook::Stat), false, to),
                I::IfSilent(to) => expect!(!PLAIN && runner.log.is_some(), false, to),

                I::This(result) => value!(result) = call.this.into(),
                I::Hp(result, id) => value!(result) = Word::number(position[id].hp),
                I::State(index, result) => value!(result) = position.state_of(call.this, index.into()),
                I::SetState(index, state) => {
                    let number = or_stop!(Some(value!(state).float()).filter(|number| !number.is_nan()));
                    position.set_state(call.this, index.into(), Word::number(number + 0.0));
                }
                I::Roll(face, low, high) => {
                    let rolled = or_stop!(runner.own_dice::<PLAIN>(position, call)).between(0, high - low);
                    value!(face) = Word(rolled as u64);
                }
                I::Fraction(result, _) => {
                    value!(result) =
                        Word::number(or_stop!(runner.own_dice::<PLAIN>(position, call)).fraction())
                }
                I::AdjustHealth(is_last, result, id, amount) => {
                    adjust_health!(is_last, result, id, or_stop!(exact_amount(value!(amount))))
                }
                I::AdjustHealthBy(is_last, result, id, amount) => {
                    adjust_health!(is_last, result, id, amount as i32)
                }
                I::Delay(id, time) => {
                    position[id].next_turn_time +=
                        or_stop!(Some(value!(time).float()).filter(|time| time.is_finite()))
                }
                I::End => return None,

                // A skill has no event.
                I::Amount(_) | I::Event(..) | I::SetAmount(..) | I::Cancel if PLAIN => return Some(next),
                I::Amount(result) => value!(result) = Word::number(event.amount),
                I::Event(property, result) => value!(result) = read_event(event, property),
                I::SetAmount(_, amount) => {
                    event.amount =
                        or_stop!(Some(value!(amount).float()).filter(|amount| amount.is_finite())) + 0.0
                }
                I::Cancel => event.is_cancelled = true,

                I::Compute(..)
                | I::LookUp(..)
                | I::Stat(..)
                | I::OpenFraction(_)
                | I::Split(..)
                | I::Attach(..)
                | I::Ask(..)
                | I::Return(..)
                | I::Leave => return Some(next),
            }
            next = next.wrapping_add(1);
        }
    }
}
