//! Folds the requests that roll dice.

use std::cell::Cell;

use super::{Folder, GoesOn};
use crate::battle::scripts::fast::Operand;
use crate::battle::scripts::fast::known::{ByFace, Known, Slot};
use crate::battle::scripts::fast::point::ForkKind;
use crate::battle::setup::Mode;
use crate::battle::{Action, Word};
use crate::random::{Odds, Roll};

/// A roll with no more faces than this is worked out for each of them.
const MOST_FACES: u32 = 40;

impl<'a> Folder<'a, '_> {
    /// None, if there is no instruction for the request.
    pub(super) fn roll(&mut self, action: &Action, operands: [Operand; 2]) -> Option<GoesOn> {
        // A strategy has dice of its own.
        if self.call.mode() == Mode::Acting {
            self.roll_as::<true>(action, operands)
        } else {
            self.roll_as::<false>(action, operands)
        }
    }

    fn roll_as<const ACTS: bool>(&mut self, action: &Action, operands: [Operand; 2]) -> Option<GoesOn> {
        let mode = self.call.mode();
        match (action, self.both(operands)) {
            (Action::Chance, [Known::Constant(odds), _]) => {
                let (roll, odds) = (Roll::chance(odds.float()).ok()?, Odds::new(odds.float()));
                self.branch(
                    move |battle, _| Some(battle.own_dice::<ACTS>()?.beats(odds)),
                    move |battle, _| Ok(battle.roll(roll, mode)? != 0.0),
                )
            }
            (Action::Between, [Known::Constant(low), Known::Constant(high)]) => {
                let Ok(Roll::Between(low, high)) = Roll::between(low.float(), high.float()) else {
                    return None;
                };
                Some(self.between::<ACTS>(low, high))
            }
            (Action::Fraction, _) if self.is_again => {
                let fraction = self.arena.add([Word::NIL; 3].map(Cell::new));
                self.run(move |battle, _| {
                    battle.position.is_calm_broken = true;
                    set_range(fraction, [0.0, 1.0]);
                });
                self.path.has_fractions.set(true);
                Some(self.define(Known::Fraction(fraction)))
            }
            (Action::Fraction, _) => {
                let fraction = self.new_slot(Word::NIL);
                let keep = move |rolled: f64| {
                    fraction.set(Word::number(rolled));
                    true
                };
                self.check(
                    self.fork(ForkKind::Again),
                    move |battle, _| battle.own_dice::<ACTS>().map(|dice| dice.fraction()).map(keep),
                    move |battle, _| {
                        Ok(!battle.is_enumerating() && battle.roll(Roll::Fraction, mode).map(keep)?)
                    },
                );
                Some(self.define(Known::InSlot(fraction, true)))
            }
            _ => None,
        }
    }

    fn between<const ACTS: bool>(&mut self, low: i32, high: i32) -> GoesOn {
        let (mode, roll, last_face) = (self.call.mode(), Roll::Between(low, high), high.abs_diff(low));
        if last_face >= MOST_FACES {
            return self.give_either_way(
                true,
                move |battle, _| Some(Word::number(battle.own_dice::<ACTS>()?.between(low, high))),
                move |battle, _| battle.roll(roll, mode).map(Word::number),
            );
        }
        let face = self.arena.add(Cell::new(0));
        let keep = move |rolled: u32| face.set(rolled);
        self.run_either_way(
            move |battle, _| battle.own_dice::<ACTS>().map(|dice| dice.up_to(last_face)).map(keep),
            move |battle, _| battle.roll(roll, mode).map(|rolled| keep((rolled - f64::from(low)) as u32)),
        );
        let values = self.arena.add_list(last_face as usize + 1, |face| Word::number(low + face as i32));
        self.define(Known::ByFace(self.arena.add(ByFace { face, values })))
    }

    /// Narrows the range of a fraction that is being gone through to one side of `bound`.
    pub(super) fn split(&mut self, fraction: &'a [Cell<Word>; 3], bound: Slot<'a>) {
        self.run(move |battle, _| {
            let [low, high, bound] = [&fraction[1], &fraction[2], bound].map(|slot| slot.get().float());
            if low < bound && bound < high {
                let is_below = battle.runner.chance.go_through((bound - low) / (high - low));
                set_range(fraction, if is_below { [low, bound] } else { [bound, high] });
            }
        });
    }
}

/// Gives a fraction that is being gone through a range, and a value inside that.
fn set_range(fraction: &[Cell<Word>; 3], [low, high]: [f64; 2]) {
    fraction
        .iter()
        .zip([low.midpoint(high), low, high])
        .for_each(|(slot, value)| slot.set(Word::number(value)));
}
