//! Whom a skill is used on.

use crate::battle::position::Standing;
use crate::battle::{Aim, Battle, Entity, MonsterId, Position, Side, SkillId, Word};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    fn aimed_side(&self, me: MonsterId, aim: Aim) -> Side {
        if aim.is_at_foes() { self[me].side.other() } else { self[me].side }
    }

    /// Those that `me` can choose among. A skill that is aimed at all has only the first of them.
    pub(in crate::battle) fn targets(
        &self,
        me: MonsterId,
        aim: Aim,
    ) -> impl Iterator<Item = MonsterId> + Clone {
        let fits = move |&id: &MonsterId| match aim {
            Aim::FallenAlly => !self[id].is_alive(),
            Aim::User => id == me,
            _ => self[id].is_active(),
        };
        self.position.members(self.aimed_side(me, aim)).filter(fits).take(if aim.is_at_all() {
            1
        } else {
            usize::MAX
        })
    }

    /// The target that a skill gets if `wanted` is asked for. Only one that raises the fallen may get none.
    #[inline(always)]
    pub(super) fn target(&self, me: MonsterId, aim: Aim, wanted: Option<MonsterId>) -> Option<MonsterId> {
        if aim == Aim::Foe && wanted.is_none() {
            Some(self.position.foe_of(me))
        } else {
            self.other_target(me, aim, wanted)
        }
    }

    #[inline(never)]
    fn other_target(&self, me: MonsterId, aim: Aim, wanted: Option<MonsterId>) -> Option<MonsterId> {
        let side = self.aimed_side(me, aim);
        let share =
            |id: MonsterId| f64::from(self.runner.scope.leeway.tell(&self[id])) / f64::from(self[id].max_hp);
        let found = match (aim, wanted) {
            (Aim::User, _) => Some(me),
            (Aim::FallenAlly, _) => {
                let wanted = wanted.filter(|&id| !self[id].is_alive());
                return wanted.or_else(|| self.targets(me, aim).next());
            }
            (Aim::Foe | Aim::Ally, Some(wanted)) if self[wanted].is_active() => Some(wanted),
            (Aim::Foe | Aim::Ally, Some(wanted)) => {
                Position::next_after(wanted, self.position.actives(self[wanted].side))
            }
            (Aim::Ally, None) => self.position.actives(side).min_by(|&a, &b| share(a).total_cmp(&share(b))),
            (Aim::Foe | Aim::AllFoes | Aim::AllAllies, _) => None,
        };
        Some(found.unwrap_or(self.position.lead(side)))
    }

    /// All that a skill reaches when it is used on `target`, who comes first.
    pub(super) fn reach(&self, me: MonsterId, aim: Aim, target: MonsterId) -> Vec<MonsterId> {
        let side = self.aimed_side(me, aim);
        let is_wide = aim.is_at_all() && self[target].side == side;
        let others = self.position.actives(side).filter(|&other| is_wide && other != target);
        [target].into_iter().chain(others).collect()
    }

    /// A target that a script has chosen for a skill. One that has fallen gives way only when the skill is used.
    pub(super) fn check_target(&self, skill: SkillId, target: Word) -> Result<MonsterId> {
        let (me, aim, target) = (self[skill].owner, self[skill].aim, self.monster(target)?);
        let monster = &self[target];
        let fits = match aim {
            Aim::FallenAlly => !monster.is_alive(),
            Aim::User => target == me,
            _ => monster.is_in() || !monster.is_alive(),
        };
        if fits && monster.side == self.aimed_side(me, aim) && monster.standing != Standing::Outside {
            return Ok(target);
        }
        let whom = match aim {
            Aim::Foe | Aim::AllFoes => "an opponent that is in",
            Aim::Ally | Aim::AllAllies => "a member of its user's side that is in",
            Aim::FallenAlly => "a member of its user's side that has fallen",
            Aim::User => "its user",
        };
        let (name, target) = (self.position.name(Entity::Skill(skill)), self.monster_status(target));
        Err(Diagnostic::new(format!("`{name}` cannot be used on {target}: its aim is `{aim}`"))
            .hint(format!("choose {whom}")))
    }
}
