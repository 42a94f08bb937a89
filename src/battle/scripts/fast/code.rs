//! A battle's routines, the values that they work on, and what it takes to fold more of them.

use std::ops::Index;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::memo::Memos;
use super::moves::Moves;
use super::routine::{Link, Routine};
use super::site::Site;
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Battle, Word};
use crate::diagnostic::Result;

/// An index into the values.
pub(super) type Slot = u32;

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
    /// How many instructions lead here since the stack last unwound.
    pub length: u16,
    pub kind: ForkKind,
}

#[derive(Clone, Copy)]
pub(super) enum ForkKind {
    /// The path goes on at the point.
    Onward,
    /// The point's guard has failed, which tells the last register's value if it is given.
    Failed(Option<bool>),
    /// What was assumed of the point's answer has failed.
    Again,
    /// The path goes on at the point, with what a register holds now as a constant.
    Guess(Guess),
}

#[derive(Clone, Copy)]
pub(super) struct Guess {
    pub register: u16,
    pub slot: Slot,
    /// Else it is a monster or a skill.
    pub is_stat: bool,
    /// How many values have instructions of their own already.
    pub tried: u8,
}

type AtHand = Option<(Site, Rc<Routine>)>;

#[derive(Default)]
pub(in crate::battle) struct Code {
    /// Constants, and room for what instructions give.
    pub(super) values: Vec<Word>,
    pub(super) known: Vec<Known>,
    /// Whether any of those is a `Known::Fraction`.
    pub(super) has_fractions: bool,
    /// The later parts of long paths.
    pub(super) sequels: Vec<Rc<Link>>,
    /// The routine of each site, and the same for those that were last called.
    pub(super) routines: FxHashMap<Site, Rc<Routine>>,
    recent: Option<Box<[AtHand; Site::AT_HAND]>>,
    pub(super) moves: Moves,
    pub(in crate::battle::scripts) memos: Memos,
    pub(super) instruction_bytes: usize,
}

/// A copy of a battle folds code of its own.
impl Clone for Code {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Index<Slot> for Code {
    type Output = Word;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Word {
        &self.values[slot as usize]
    }
}

impl Code {
    /// Past this, a battle starts its code afresh as soon as no hook is running.
    const MOST_BYTES: usize = 8 << 20;

    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, value: Word) {
        self.values[slot as usize] = value;
    }

    #[inline(always)]
    pub(super) fn at_hand(&self, site: Site) -> Option<&Rc<Routine>> {
        match self.recent.as_ref().map(|recent| &recent[site.index()]) {
            Some(Some((Site(a, b, c), routine))) if *a == site.0 && *b == site.1 && *c == site.2 => {
                Some(routine)
            }
            _ => {
                std::hint::cold_path();
                None
            }
        }
    }

    pub(super) fn keep_at_hand(&mut self, site: Site, routine: Rc<Routine>) {
        self.recent.get_or_insert_with(|| Box::new([const { None }; _]))[site.index()] =
            Some((site, routine));
    }

    pub(super) fn forget_routines(&mut self) {
        self.routines.clear();
        self.moves = Moves::default();
        self.recent = None;
    }

    pub(in crate::battle) fn size(&self) -> usize {
        self.instruction_bytes
            + size_of_val(&*self.values)
            + size_of_val(&*self.known)
            + self.recent.as_deref().map_or(0, size_of_val)
            + self.memos.size()
            + self.moves.size()
            + 2 * size_of::<Routine>() * self.routines.len()
    }

    pub(super) fn is_full(&self) -> bool {
        self.size() > Self::MOST_BYTES
    }

    /// What a register holds now.
    pub(super) fn value(&self, known: Known) -> Word {
        match known {
            Known::Constant(word) => word,
            Known::InSlot(slot, _) | Known::Unsteady(slot) | Known::Fraction(slot) => self[slot],
            Known::ByFace { face, first, .. } => self.pick(first, face),
        }
    }

    /// Of the values from `first` on, the one for the face in that slot.
    #[inline(always)]
    pub(super) fn pick(&self, first: Slot, face: Slot) -> Word {
        self[first + self[face].0 as u32]
    }
}

impl Battle {
    /// Runs a hook, which the depth already counts.
    #[inline(always)]
    pub(in crate::battle::scripts) fn run_code(&mut self, call: Call, event: &mut HookEvent) -> Result<()> {
        let Some(routine) = self.code.at_hand(Site::new(&call, event, self.runner.scope.depth)) else {
            std::hint::cold_path();
            return self.run_afresh(&{ call }, event);
        };
        routine.clone().run_for(call.this, self, event)
    }
}
