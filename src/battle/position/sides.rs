//! Who is on each side, and who is in.

use super::{Position, Standing};
use crate::battle::likelihood::rarely;
use crate::battle::{Holder, Hook, MonsterId, Side};

impl Position {
    pub(crate) fn members(&self, side: Side) -> impl Iterator<Item = MonsterId> + Clone {
        self.monster_ids().filter(move |&id| self[id].side == side && self[id].standing != Standing::Outside)
    }

    /// The members that are in and alive.
    pub(crate) fn actives(&self, side: Side) -> impl Iterator<Item = MonsterId> + Clone {
        self.lineup.iter().copied().filter(move |&id| self[id].side == side && self[id].is_alive())
    }

    #[inline(always)]
    pub(crate) fn lead(&self, side: Side) -> MonsterId {
        self.leads[side]
    }

    /// The first that is in across from `me`.
    #[inline(always)]
    pub(in crate::battle) fn foe_of(&self, me: MonsterId) -> MonsterId {
        self.leads[self[me].side.other()]
    }

    /// Follows a change of standing.
    pub(in crate::battle) fn line_up(&mut self) {
        let mut lineup = std::mem::take(&mut self.lineup);
        lineup.clear();
        for side in Side::BOTH {
            self.members(side).filter(|&id| self[id].is_in()).for_each(|id| lineup.push(id));
        }
        self.lineup = lineup;
        self.find_leads();
    }

    /// One that leaves or rises in a round does not do what it chose before.
    pub(in crate::battle) fn drop_plan(&mut self, id: MonsterId) {
        self.plans.retain(|&(monster, _)| monster != id);
    }

    /// Follows a fall or a rise.
    pub(in crate::battle) fn find_leads(&mut self) {
        for side in Side::BOTH {
            let first = || self.lineup.iter().copied().find(|&id| self[id].side == side);
            let lead = self.actives(side).next().or_else(first);
            if let Some(lead) = lead.filter(|&lead| lead != self.leads[side]) {
                self.leads[side] = lead;
                if self.hooks.has(Hook::Stat) {
                    self.forget_stat_bases(Holder::Side(side.other()).into());
                }
            }
        }
    }

    /// On the clock, the monster that acts next. A tie goes to the first side, then to the earlier member.
    #[inline(always)]
    pub(in crate::battle) fn earliest(&self) -> MonsterId {
        let mut earliest = self.leads[0];
        if let [one, two] = self.lineup[..] {
            return if self[two].is_before(&self[one]) { two } else { one };
        }
        let mut time = f64::INFINITY;
        for &id in &self.lineup {
            let monster = &self[id];
            if rarely!(monster.next_turn_time < time) && monster.is_alive() {
                (earliest, time) = (id, monster.next_turn_time);
            }
        }
        earliest
    }

    /// The first of `among` after `member`, going round.
    pub(in crate::battle) fn next_after(
        member: MonsterId,
        mut among: impl Iterator<Item = MonsterId> + Clone,
    ) -> Option<MonsterId> {
        among.clone().find(|&later| later > member).or_else(|| among.next())
    }

    /// The living members that could come in.
    pub(in crate::battle) fn reserves(&self, side: Side) -> impl Iterator<Item = MonsterId> + Clone {
        self.members(side).filter(|&id| self[id].standing == Standing::Waiting && self[id].is_alive())
    }

    /// Whether `member` could take the place of `leaving`.
    pub(in crate::battle) fn can_relieve(&self, leaving: MonsterId, member: MonsterId) -> bool {
        let (leaving, member) = (&self[leaving], &self[member]);
        (leaving.standing, member.standing) == (Standing::In, Standing::Waiting)
            && leaving.side == member.side
            && member.is_alive()
    }
}
