//! A battle's routines and ready moves, kept where a turn finds them quickly.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arena::Arena;
use super::routine::{AtHand, Entry, Link, Routine};
use super::site::Site;
use crate::battle::likelihood::rarely;
use crate::battle::scripts::Call;
use crate::battle::{MonsterId, SkillId};

/// A move, its target and the depth, and then its user's `plain_basis`.
#[derive(Clone, Copy)]
pub(in crate::battle) struct MoveKey(u64, u64, usize);

impl MoveKey {
    #[inline(always)]
    pub fn new(skill: SkillId, foe: MonsterId, depth: u16, basis: u64) -> Self {
        let index = skill.0.wrapping_add(foe.0.wrapping_mul(41)).wrapping_add((basis as u32).wrapping_mul(9));
        let call = u64::from(depth) << 48 | u64::from(foe.0) << 32 | u64::from(skill.0);
        Self(call, basis, index as usize)
    }
}

/// A move that is aimed at a foe and leaves its uses to the base class, with its stats as the hooks make them.
#[derive(Clone, Copy)]
pub(in crate::battle) struct ReadyMove<'a> {
    pub speed_score: f64,
    /// Where its routine starts.
    pub start: &'a Link<'a>,
}

pub(in crate::battle) struct Tables<'a> {
    arena: &'a Arena,
    routines: RefCell<FxHashMap<Site, &'a Routine<'a>>>,
    pub at_hand: &'a AtHand<'a>,
    /// Its length is a power of two.
    moves: &'a [Cell<([u64; 2], ReadyMove<'a>)>],
}

impl<'a> Tables<'a> {
    fn new(arena: &'a Arena, monsters: usize) -> Self {
        let none = arena.add(Entry::new(Site::NONE));
        let no_move = ([u64::MAX; 2], ReadyMove { speed_score: 0.0, start: &none.first });
        Self {
            arena,
            routines: RefCell::default(),
            at_hand: arena.add(AtHand::new(none)),
            moves: arena.add_list((64 * monsters).next_power_of_two().min(4096), |_| no_move.into()),
        }
    }

    /// The routine of a site. One that is new is given to `prepare`.
    pub(super) fn routine(
        &self,
        (site, call): (Site, &Call),
        prepare: impl FnOnce(&'a Routine<'a>),
    ) -> &'a Routine<'a> {
        self.routines.borrow_mut().entry(site).or_insert_with(|| {
            let routine = Routine::new(self.arena, self.at_hand, site, *call);
            prepare(routine);
            routine
        })
    }

    #[inline(always)]
    pub fn ready_move(&self, MoveKey(call, basis, index): MoveKey) -> Option<ReadyMove<'a>> {
        let (key, ready) = self.moves.get(index & self.moves.len().wrapping_sub(1))?.get();
        (!rarely!(key[0] != call) && !rarely!(key[1] != basis)).then_some(ready)
    }

    pub(super) fn keep_ready(&self, MoveKey(call, basis, index): MoveKey, ready: ReadyMove<'a>) {
        self.moves[index & (self.moves.len() - 1)].set(([call, basis], ready));
    }
}

self_cell::self_cell!(
    pub(in crate::battle) struct Routines {
        owner: Arena,
        #[not_covariant]
        dependent: Tables,
    }
);

/// Whoever runs a routine holds on to them all, so a battle can let go of them at any time.
#[derive(Default)]
pub(in crate::battle) struct Code(pub(super) Option<Rc<Routines>>);

/// A copy of a battle folds code of its own.
impl Clone for Code {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Code {
    /// Past this, a battle starts its code afresh.
    pub(super) const MOST_BYTES: usize = 8 << 20;

    #[inline(always)]
    pub fn routines(&mut self, monsters: usize) -> Rc<Routines> {
        self.0.get_or_insert_with(|| Self::no_routines(monsters)).clone()
    }

    #[cold]
    fn no_routines(monsters: usize) -> Rc<Routines> {
        Rc::new(Routines::new(Arena::default(), |arena| Tables::new(arena, monsters)))
    }

    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(0, |routines| size_of::<Tables>() + routines.borrow_owner().size())
    }
}
