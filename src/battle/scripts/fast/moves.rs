//! Gets ready all that a plain turn has to know of its move.

use super::code::{MoveKey, ReadyMove, Tables};
use super::fold::Folder;
use super::site::Site;
use crate::battle::position::{Monster, Skill};
use crate::battle::rules::HookEvent;
use crate::battle::scripts::Call;
use crate::battle::{Aim, Battle, Entity, Hook, MonsterId, SkillId, Symbol};
use crate::rounding::whole;

impl Battle {
    /// Gets the next move of `me` ready for plain turns, if all that it takes is known by now. Says
    /// whether it was not ready, and now is.
    #[inline(never)]
    pub(in crate::battle) fn make_ready(
        &mut self,
        tables: &Tables,
        (me, foe): (MonsterId, MonsterId),
        depth: u16,
    ) -> bool {
        let id = self[me].next_skill;
        let Skill { hooks, aim, .. } = self[id];
        let fits =
            id.0 < self.position.specs.set_up_skills && self.position.monsters.len() <= u16::MAX.into();
        if aim != Aim::Foe || hooks.has(Hook::UseSkill) || !fits {
            return false;
        }
        let is_new = self[me].plain_basis == Monster::NEW_BASIS;
        self.note_plain(me);
        let key = MoveKey::new(id, foe, depth, self[me].plain_basis);
        if tables.ready_move(key).is_some() {
            is_new
        } else {
            self.keep_code_small();
            self.work_out(tables, key, id, foe).is_some()
        }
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
    fn work_out(&self, tables: &Tables, key: MoveKey, id: SkillId, foe: MonsterId) -> Option<()> {
        let Skill { owner: me, hooks, script, mut strength, .. } = self[id];
        let mut speed_score = self[me].speed_score;
        if self[me].stat_basis != Monster::NO_BASIS {
            speed_score = self
                .recall_stat(me, (Symbol::SPEED_SCORE, speed_score), None)
                .filter(|&score| score > 0.0)?;
            strength = whole(self.recall_stat(me, (Symbol::STRENGTH, strength.into()), Some(id))?);
        }
        let call = Call { strength, ..Call::new(Hook::ApplyChanges, script, Entity::Skill(id), me, foe) };
        let site = Site::new(&call, &HookEvent::default(), self.runner.scope.depth + 1);
        self.check_depth(self.runner.scope.depth).ok()?;
        let routine = tables.routine((site, &call), |routine| match hooks.has(Hook::ApplyChanges) {
            true => self.prepare(routine),
            false => Folder::fold_attack(routine, self.has_caps()),
        });
        tables.keep_ready(key, ReadyMove { speed_score, start: &routine.entry.first });
        Some(())
    }
}
