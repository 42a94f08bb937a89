//! Folds the requests that roll dice.

use super::{Folder, GoesOn};
use crate::battle::scripts::fast::Operand;
use crate::battle::scripts::fast::code::{ForkKind, Known, Slot};
use crate::battle::setup::Mode;
use crate::battle::{Action, Battle, Word};
use crate::random::{Odds, Roll};

/// A roll with no more faces than this is worked out for each of them.
const MOST_FACES: u32 = 40;

impl Folder<'_> {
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
                    move |battle, _, _| Some(battle.own_dice::<ACTS>()?.beats(odds)),
                    move |battle, _, _| Ok(battle.roll(roll, mode)? != 0.0),
                )
            }
            (Action::Between, [Known::Constant(low), Known::Constant(high)]) => {
                let Ok(Roll::Between(low, high)) = Roll::between(low.float(), high.float()) else {
                    return None;
                };
                Some(self.between::<ACTS>(low, high))
            }
            (Action::Fraction, _) if self.is_again => {
                let [fraction, ..] = [(); 3].map(|()| self.new_slot(Word::NIL));
                self.run(move |battle, _, _| {
                    battle.position.is_calm_broken = true;
                    battle.set_range(fraction, [0.0, 1.0]);
                });
                self.battle.code.has_fractions = true;
                Some(self.define(Known::Fraction(fraction)))
            }
            (Action::Fraction, _) => {
                let fraction = self.new_slot(Word::NIL);
                let keep = move |battle: &mut Battle, rolled: f64| {
                    battle.code.set(fraction, Word::number(rolled));
                    true
                };
                self.emit(
                    Some(self.fork(ForkKind::Again)),
                    move |battle, _, _| {
                        battle
                            .own_dice::<ACTS>()
                            .map(|dice| dice.fraction())
                            .map(|rolled| keep(battle, rolled))
                    },
                    move |battle, _, _| {
                        Ok(!battle.is_enumerating()
                            && battle.roll(Roll::Fraction, mode).map(|rolled| keep(battle, rolled))?)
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
                move |battle, _, _| Some(Word::number(battle.own_dice::<ACTS>()?.between(low, high))),
                move |battle, _, _| battle.roll(roll, mode).map(Word::number),
            );
        }
        let face = self.new_slot(Word(0));
        let keep = move |battle: &mut Battle, rolled: u32| {
            battle.code.set(face, Word(rolled.into()));
            true
        };
        self.emit(
            None,
            move |battle, _, _| {
                battle.own_dice::<ACTS>().map(|dice| dice.up_to(last_face)).map(|rolled| keep(battle, rolled))
            },
            move |battle, _, _| {
                battle.roll(roll, mode).map(|rolled| keep(battle, (rolled - f64::from(low)) as u32))
            },
        );
        self.battle.code.values.extend((0..last_face + 1).map(|face| Word::number(low + face as i32)));
        self.define(Known::ByFace { face, first: face + 1, count: last_face + 1 })
    }

    /// Narrows the range of a fraction that is being gone through to one side of `bound`.
    pub(super) fn split(&mut self, fraction: Slot, bound: Slot) {
        self.run(move |battle, _, _| {
            let [low, high, bound] =
                [fraction + 1, fraction + 2, bound].map(|slot| battle.code[slot].float());
            if low < bound && bound < high {
                let is_below = battle.runner.chance.go_through((bound - low) / (high - low));
                battle.set_range(fraction, if is_below { [low, bound] } else { [bound, high] });
            }
        });
    }
}

impl Battle {
    /// Gives a fraction that is being gone through a range, and a value inside that.
    fn set_range(&mut self, fraction: Slot, [low, high]: [f64; 2]) {
        self.code.values[fraction as usize..][..3]
            .copy_from_slice(&[low.midpoint(high), low, high].map(Word::number));
    }
}
