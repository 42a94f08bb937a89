//! Keeps at hand all that a plain turn has to know of its move.

use std::rc::Rc;

use super::routine::Routine;
use super::site::Site;
use crate::battle::position::{Monster, Skill};
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Aim, Battle, Code, Entity, Hook, MonsterId, SkillId, Symbol};
use crate::diagnostic::Result;
use crate::rounding::whole;

/// A move, its target and the depth, and then its user's `plain_basis`.
#[derive(Clone, Copy)]
struct Key(u64, u64);

impl Key {
    /// With its place among the moves.
    #[inline(always)]
    fn new(skill: SkillId, foe: MonsterId, depth: u16, basis: u64) -> (Self, usize) {
        let index = skill.0.wrapping_add(foe.0.wrapping_mul(4).wrapping_add(basis as u32).wrapping_mul(9));
        let key = Self(u64::from(depth) << 48 | u64::from(foe.0) << 32 | u64::from(skill.0), basis);
        (key, index as usize % Moves::COUNT)
    }
}

/// A move that is aimed at a foe and leaves its uses to the base class, with its stats as the hooks make them.
#[derive(Clone)]
pub(in crate::battle) struct ReadyMove {
    key: Key,
    pub speed_score: f64,
    /// The move that its user's cycle goes on with.
    pub next: SkillId,
    pub work: MoveWork,
}

#[derive(Clone)]
pub(in crate::battle) struct MoveWork {
    strength: i32,
    /// None, for the base class's attack.
    routine: Option<Rc<Routine>>,
}

#[derive(Default)]
pub(super) struct Moves(Option<Box<[ReadyMove; Moves::COUNT]>>);

impl Moves {
    const COUNT: usize = 128;

    pub fn size(&self) -> usize {
        self.0.as_deref().map_or(0, size_of_val)
    }
}

impl Code {
    #[inline(always)]
    pub(in crate::battle) fn ready_move(
        &self,
        me: &Monster,
        foe: MonsterId,
        depth: u16,
    ) -> Option<&ReadyMove> {
        let (key, index) = Key::new(me.next_skill, foe, depth, me.plain_basis);
        let ready = &self.moves.0.as_ref()?[index];
        (ready.key.0 == key.0 && ready.key.1 == key.1).then_some(ready)
    }
}

impl Battle {
    /// Gets the next move of `me` ready for plain turns, if all that it takes is known by now. Says
    /// whether it was not ready, and now is.
    #[inline(never)]
    pub(in crate::battle) fn make_ready(&mut self, me: MonsterId, foe: MonsterId, depth: u16) -> bool {
        let id = self[me].next_skill;
        let Skill { hooks, aim, .. } = self[id];
        let fits =
            id.0 < self.position.specs.set_up_skills && self.position.monsters.len() <= u16::MAX.into();
        if aim != Aim::Foe || hooks.has(Hook::UseSkill) || !fits {
            return false;
        }
        let is_new = self[me].plain_basis == Monster::NEW_BASIS;
        self.note_plain(me);
        if self.code.ready_move(&self[me], foe, depth).is_some() {
            return is_new;
        }
        let Some((speed_score, work)) = self.work_out(id, foe) else { return false };
        let (key, index) = Key::new(id, foe, depth, self[me].stat_basis);
        let next = self[me].skill_after(id);
        let ready = ReadyMove { key, speed_score, next, work };
        let unready = || ReadyMove {
            key: Key(0, Monster::NEW_BASIS - 1),
            speed_score,
            next,
            work: MoveWork { strength: 0, routine: None },
        };
        self.code.moves.0.get_or_insert_with(|| Box::new(std::array::from_fn(|_| unready())))[index] = ready;
        true
    }

    /// Notes that the turns of `me` are plain, until something says otherwise.
    #[inline(always)]
    pub(in crate::battle) fn note_plain(&mut self, me: MonsterId) {
        if self[me].stat_basis == Monster::NEW_BASIS {
            self.number_basis(me);
        }
        self[me].plain_basis = self[me].stat_basis;
    }

    #[cold]
    fn work_out(&self, id: SkillId, foe: MonsterId) -> Option<(f64, MoveWork)> {
        let Skill { owner: me, hooks, script, mut strength, .. } = self[id];
        let mut speed_score = self[me].speed_score;
        if self[me].stat_basis != Monster::NO_BASIS {
            speed_score = self
                .recall_stat(me, (Symbol::SPEED_SCORE, speed_score), None)
                .filter(|&score| score > 0.0)?;
            strength = whole(self.recall_stat(me, (Symbol::STRENGTH, strength.into()), Some(id))?);
        }
        if !hooks.has(Hook::ApplyChanges) {
            return Some((speed_score, MoveWork { strength, routine: None }));
        }
        let call = Call { strength, ..Call::new(Hook::ApplyChanges, script, Entity::Skill(id), me, foe) };
        let site = Site::new(&call, &HookEvent::default(), self.runner.scope.depth + 1);
        Some((speed_score, MoveWork { strength, routine: Some(self.code.at_hand(site)?.clone()) }))
    }

    /// What a move that is ready does to `foe`. It has no event, but a routine takes one.
    #[inline(always)]
    pub(in crate::battle) fn run_move(
        &mut self,
        work: MoveWork,
        (skill, me, foe): (SkillId, MonsterId, MonsterId),
        no_event: &mut HookEvent,
    ) -> Result<()> {
        match work.routine {
            None => self.adjust_health(foe, -work.strength, Entity::Skill(skill), me).map(drop),
            Some(routine) => self.one_deeper(
                #[inline(always)]
                |battle| routine.run(battle, no_event),
            ),
        }
    }
}
