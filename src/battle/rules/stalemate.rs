//! Proves that nothing can change any more: the position recurs, but for the time, after every move
//! of all who are in, and no choice or roll leads elsewhere.

use crate::battle::position::Plan;
use crate::battle::{Aim, Battle, Hook, MonsterId, Side, SkillId};
use crate::diagnostic::Result;

impl Battle {
    /// Notes the position before a turn of `me`, if it might be the first of a stalemate.
    #[inline(always)]
    pub(super) fn watch_for_calm(&mut self, me: MonsterId) {
        if (self.can_be_stopped(me) || self.can_idle(self[me].next_skill))
            && self.position.calm.is_none()
            && self.can_all_idle()
        {
            self.note_position();
        }
    }

    #[inline(always)]
    pub(super) fn can_all_idle(&self) -> bool {
        for &id in &self.position.lineup {
            if self[id].is_alive()
                && !self.can_be_stopped(id)
                && !self[id].skills().all(
                    #[inline(always)]
                    |skill| self.can_idle(skill),
                )
            {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn can_be_stopped(&self, me: MonsterId) -> bool {
        self[me].hooks.has_any(&[Hook::BeforeTurn, Hook::BeforeSkill])
    }

    /// Whether a skill can be used without spending a use, which would be a change.
    #[inline(always)]
    fn can_idle(&self, skill: SkillId) -> bool {
        let skill = &self[skill];
        skill.usage_left == 0 || skill.hooks.has(Hook::UseSkill) || skill.aim == Aim::FallenAlly
    }

    #[inline(never)]
    fn note_position(&mut self) {
        self.note_as_it_is();
        self.position.monsters.iter_mut().for_each(|monster| monster.calm_turns = 0);
        self.call_for_review();
    }

    pub(in crate::battle) fn note_as_it_is(&mut self) {
        let mut key = Vec::with_capacity(32);
        self.position.write_timeless(&mut |word| key.push(word));
        self.position.calm = Some(key.into());
    }

    /// Whether the position is as it was noted.
    pub(in crate::battle) fn is_unchanged(&self) -> bool {
        let Some(noted) = &self.position.calm else { return false };
        let (mut words, mut is_same) = (noted.iter(), true);
        self.position.write_timeless(&mut |word| is_same &= words.next() == Some(&word));
        is_same && words.next().is_none()
    }

    #[inline]
    pub(super) fn count_calm_turn(&mut self, me: MonsterId, is_calm_broken: bool) {
        if self.position.calm.is_some() {
            if !is_calm_broken && self.is_unchanged() {
                self[me].calm_turns += 1;
            } else {
                self.position.calm = None;
            }
        }
    }

    #[inline]
    pub(super) fn is_stalemate(&mut self) -> bool {
        let has_come_round =
            |&id: &MonsterId| !self[id].is_alive() || self[id].calm_turns as usize >= self[id].skills().len();
        self.position.calm.is_some()
            && !self.position.is_calm_broken
            && self.position.lineup.iter().all(has_come_round)
            && self.is_unchanged()
            && !self.position.lineup.clone().into_iter().any(|id| self.has_a_way_out(id))
    }

    /// Whether `me` chooses, and could choose something that matters.
    fn has_a_way_out(&mut self, me: MonsterId) -> bool {
        let is_chooser = self[me].has_strategy || (self.runner.is_steered && self.runner.asides.is_empty());
        is_chooser
            && self[me].is_alive()
            && self.plans_of(me).into_iter().any(|plan| match plan {
                Plan::Use(..) => !self.is_calm_turn(me, plan).unwrap_or(false),
                Plan::Switch(member) => self.could_matter(member),
            })
    }

    /// Whether anything could come of a member's coming in.
    fn could_matter(&self, member: MonsterId) -> bool {
        let is_spent = |skill: SkillId| self[skill].usage_left == 0 && !self[skill].hooks.has(Hook::UseSkill);
        let is_heard = |id: MonsterId| self[id].hooks.has_any(&[Hook::OnSwitchIn, Hook::OnSwitchOut]);
        !self[member].skills().all(is_spent)
            || is_heard(member)
            || Side::BOTH.iter().any(|&side| self.position.actives(side).any(is_heard))
    }

    /// Whether a turn with this plan would change nothing, as a copy shows.
    fn is_calm_turn(&mut self, me: MonsterId, plan: Plan) -> Result<bool> {
        self.step_aside(0);
        let played =
            self.begin_turn(me).and_then(|may_act| self.act_and_wind_down(me, may_act.then_some(plan)));
        let is_calm = !self.position.is_calm_broken && self.is_unchanged();
        self.step_back();
        played.map(|()| is_calm)
    }
}
