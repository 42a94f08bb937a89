//! The form in which a battle runs traces: instructions on a list of values.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Operator;
use super::memo::Memos;
use super::site::{Site, SkillSite};
use crate::battle::{Action, EffectSpec, Holder, MonsterId, Property, SkillId, Symbol, Word};

/// An index into the values.
pub(super) type Slot = u32;

/// An index into the instructions; or with `Fork::MARK`, into the forks.
pub(super) type Target = u32;

/// The first slot of one that gives a value is where that goes. One with a `Target` goes there if
/// what it tests is not as its `bool` says.
#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Add(Slot, Slot, Slot),
    Subtract(Slot, Slot, Slot),
    Multiply(Slot, Slot, Slot),
    Divide(Slot, Slot, Slot),
    Min(Slot, Slot, Slot),
    Max(Slot, Slot, Slot),
    Floor(Slot, Slot),
    Negate(Slot, Slot),
    Snap(Slot, Slot),
    Compute(Operator, Slot, Slot, Slot),
    LookUp(Slot, Slot, Slot),
    /// Takes from the values that start at the second slot the one for the face in the third.
    Pick(Slot, Slot, Slot),

    Jump(Target),
    IfLess(bool, Slot, Slot, Target),
    IfLessOrEqual(bool, Slot, Slot, Target),
    IfIdentical(bool, Slot, Slot, Target),
    IfEqual(bool, Slot, Slot, Target),
    IfTruthy(bool, Slot, Target),
    /// By the tag of a word.
    IfType(bool, Slot, u32, Target),
    IfAlive(bool, MonsterId, Target),
    IfChance(bool, Slot, Target),
    IfMaxHp(i32, MonsterId, Target),
    /// Expects it to have no `stat` hook.
    IfUnmodified(MonsterId, Target),
    /// Expects no transcript to be kept.
    IfSilent(Target),

    This(Slot),
    Hp(Slot, MonsterId),
    /// One of the `stats`.
    Stat(Slot, u32),
    Amount(Slot),
    Event(Property, Slot),
    SetAmount(Property, Slot),
    Cancel,
    State(u16, Slot),
    SetState(u16, Slot),
    /// Gives a face, counted from 0, of a roll between these two.
    Roll(Slot, i32, i32),
    /// Expects the outcomes not to be gone through.
    Fraction(Slot, Target),
    /// Where each outcome is gone through: a fraction that may yet be anything, and has it fall on one
    /// side of a bound.
    OpenFraction(Slot),
    Split(Slot, Slot),
    /// With `true`, it ends the hook too.
    AdjustHealth(bool, Slot, MonsterId, Slot),
    /// With the bits of a whole number.
    AdjustHealthBy(bool, Slot, MonsterId, u32),
    Delay(MonsterId, Slot),
    /// One of the `attachments`.
    Attach(Slot, u32),
    /// One of the `requests`.
    Ask(Slot, u32),

    End,
    Return(Slot, Slot),
    Leave,
}

/// What folding knows of a register.
#[derive(Clone, Copy)]
pub(super) enum Known {
    Constant(Word),
    /// Whether it is sure to be a number.
    InSlot(Slot, bool),
    /// A monster or a skill that is too often another to be worth folding for each.
    Unsteady(Slot),
    /// One of `count` numbers from the slot `first` on, by the face of a roll.
    ByFace {
        face: Slot,
        first: Slot,
        count: u32,
    },
    /// A fraction that is being gone through. The two slots after it hold the ends of its range.
    Fraction(Slot),
}

/// A node of the traces, and what is known of the registers there.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub node: u32,
    /// Where they lie in `Code::known`.
    pub first: u32,
    pub count: u32,
}

/// A way on that is folded when it is first taken.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub point: Point,
    /// The instruction that leads here.
    pub from: u32,
    pub kind: ForkKind,
}

impl Fork {
    pub const MARK: Target = 1 << 31;
}

#[derive(Clone, Copy)]
pub(super) enum ForkKind {
    /// The point's guard has failed, which tells the last register's value if it is given.
    Failed(Option<Word>),
    /// What was assumed of the point's answer has failed.
    Again,
    /// The path goes on at the point, with the value that a register has now as a constant, unless too many have been
    /// tried. For one value, there may be code already.
    Guess { register: u16, tried: u8, folded: Option<(Word, Target)> },
}

/// A stat that hooks have a say in.
#[derive(Clone, Copy)]
pub(super) struct Stat {
    pub monster: MonsterId,
    pub skill: Option<SkillId>,
    pub name: Symbol,
    pub base: f64,
}

#[derive(Default)]
pub(in crate::battle) struct Code {
    pub(super) instructions: Vec<Instruction>,
    /// For each instruction, where in the traces it comes from.
    pub(super) origins: Vec<Point>,
    /// Constants, and room for what instructions give.
    pub(super) values: Vec<Word>,
    pub(super) known: Vec<Known>,
    pub(super) forks: Vec<Fork>,
    pub(super) requests: Vec<Rc<(Rc<Action>, Vec<Slot>)>>,
    pub(super) stats: Vec<Stat>,
    /// Each with its turns.
    pub(super) attachments: Vec<(Holder, Rc<EffectSpec>, u32)>,
    /// Where the code of each site starts, and the same for those that were last called.
    pub(super) starts: FxHashMap<Site, Target>,
    recent: Option<Box<[(Site, Target); Site::AT_HAND]>>,
    pub(super) memos: Option<Box<Memos>>,
    by_skill: Vec<(SkillSite, Target)>,
}

/// A copy of a battle folds code of its own.
impl Clone for Code {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Code {
    /// Past this, a battle starts its code afresh as soon as no hook is running.
    const MOST_BYTES: usize = 8 << 20;

    #[inline(always)]
    pub(super) fn recent_start(&self, site: Site) -> Option<Target> {
        let (recent, start) = &self.recent.as_ref()?[site.index()];
        (*recent == site).then_some(*start)
    }

    #[inline(always)]
    pub(super) fn start_for_skill(&self, skill: SkillId, site: SkillSite) -> Option<Target> {
        self.by_skill.get(skill.0 as usize).filter(|(last, _)| *last == site).map(|&(_, start)| start)
    }

    pub(super) fn keep_at_hand(&mut self, site: Site, start: Target) {
        self.recent.get_or_insert_with(|| Box::new([Default::default(); Site::AT_HAND]))[site.index()] =
            (site, start);
    }

    pub(super) fn keep_for_skill(&mut self, skill: SkillId, site: SkillSite, start: Target) {
        self.by_skill.resize(self.by_skill.len().max(skill.0 as usize + 1), Default::default());
        self.by_skill[skill.0 as usize] = (site, start);
    }

    pub(super) fn forget_starts(&mut self) {
        self.starts.clear();
        self.by_skill.clear();
        self.recent = None;
    }

    pub(in crate::battle) fn size(&self) -> usize {
        size_of_val(&*self.instructions)
            + size_of_val(&*self.origins)
            + size_of_val(&*self.values)
            + size_of_val(&*self.known)
            + size_of_val(&*self.forks)
            + self.recent.as_deref().map_or(0, size_of_val)
            + 96 * (self.requests.len() + self.attachments.len() + self.stats.len())
            + 32 * self.starts.len()
    }

    pub(super) fn is_full(&self) -> bool {
        self.size() > Self::MOST_BYTES
    }

    /// What a register holds now.
    pub(super) fn value(&self, known: Known) -> Word {
        match known {
            Known::Constant(word) => word,
            Known::InSlot(slot, _) | Known::Unsteady(slot) | Known::Fraction(slot) => {
                self.values[slot as usize]
            }
            Known::ByFace { face, first, .. } => {
                self.values[first as usize + self.values[face as usize].0 as usize]
            }
        }
    }

    /// Leads an instruction to where its fork has been folded.
    pub(super) fn patch(&mut self, at: u32, to: Target) {
        use Instruction::*;
        if let Jump(target)
        | IfLess(.., target)
        | IfLessOrEqual(.., target)
        | IfIdentical(.., target)
        | IfEqual(.., target)
        | IfTruthy(.., target)
        | IfType(.., target)
        | IfSilent(target)
        | Fraction(_, target)
        | IfAlive(.., target)
        | IfChance(.., target)
        | IfMaxHp(.., target)
        | IfUnmodified(_, target) = &mut self.instructions[at as usize]
        {
            *target = to;
        }
    }
}
