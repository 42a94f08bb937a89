//! Members coming in: by a switch, in place of the fallen, or summoned.

use std::rc::Rc;

use super::HookEvent;
use crate::battle::position::{Plan, Standing};
use crate::battle::{Battle, Event, Hook, MonsterId, MonsterSpec, Position, Side};
use crate::diagnostic::Result;
use crate::limits::exceeded;

impl Battle {
    /// The living member that would come in for `leaving`: the first after it, going round.
    pub(in crate::battle) fn relief(&self, leaving: MonsterId) -> Option<MonsterId> {
        let reserves = self.position.reserves(self[leaving].side);
        Position::next_after(leaving, reserves).filter(|&member| self.position.can_relieve(leaving, member))
    }

    /// Brings in `member` for `leaving`. Says whether it could come in.
    #[inline(never)]
    pub(in crate::battle) fn switch(&mut self, mut leaving: MonsterId, member: MonsterId) -> Result<bool> {
        if !self.position.can_relieve(leaving, member) {
            return Ok(false);
        }
        if self[leaving].is_alive() {
            self.fire(Hook::OnSwitchOut, leaving, &mut HookEvent::default())?;
            // The hooks may have felled the newcomer, or made a switch of their own.
            if !self[leaving].is_in() && self.position.lineup.len() == 2 {
                leaving = self.position.lead(self[leaving].side);
            }
            if !self.position.can_relieve(leaving, member) {
                return Ok(false);
            }
            for (_, plan) in &mut self.position.plans {
                if let Plan::Use(_, Some(target)) = plan
                    && *target == leaving
                {
                    *target = member;
                }
            }
        }
        self.position.drop_plan(leaving);
        (self[leaving].standing, self[member].standing) = (Standing::Waiting, Standing::In);
        self.position.line_up();
        self.call_for_review();
        self[member].next_turn_time = self.position.now + self.speed_score(member)?;
        self.enter(member).map(|()| true)
    }

    /// A switch that was chosen. Since then, an ally may have given way to the same member.
    #[inline(never)]
    pub(super) fn switch_by_choice(&mut self, me: MonsterId, member: MonsterId) -> Result<()> {
        if !self.switch(me, member)? && self[me].is_active() {
            self.record(|battle| Event::NoSwitch {
                user: battle.monster_status(me),
                monster: battle.monster_status(member),
            });
        }
        Ok(())
    }

    pub(super) fn enter(&mut self, member: MonsterId) -> Result<()> {
        let side = self[member].side;
        if !self.team(side).is_lone_monster {
            self.record(|battle| Event::Switch {
                team: battle.side_name(side),
                monster: battle.monster_status(member),
            });
        }
        self.fire(Hook::OnSwitchIn, member, &mut HookEvent::default())
    }

    /// One who enters may fall at once, or fell another.
    #[inline]
    pub(super) fn replace_the_fallen(&mut self) -> Result<()> {
        while self.position.lineup.len() < self.position.monsters.len() {
            let mut fallen = self.position.lineup.iter().copied().filter(|&id| !self[id].is_alive());
            let Some((fallen, member)) = fallen.find_map(|id| Some((id, self.relief(id)?))) else { break };
            self.switch(fallen, member)?;
            // A turn that follows a change does not count as calm.
            self.position.is_calm_broken = true;
            // Hooks could raise and fell members without end.
            self.runner.budget.work_left -= 1;
            self.charge_when_due()?;
        }
        Ok(())
    }

    /// Adds a member, which is in at once and waits a whole turn. Its damage is to its summoner's credit.
    pub(in crate::battle) fn summon(&mut self, side: Side, spec: &Rc<MonsterSpec>) -> Result<MonsterId> {
        let most = self.host.limits.team_size;
        if self.position.members(side).count() >= most {
            let fault = exceeded(
                format!("too many monsters were summoned to {}", self.side_name(side)),
                "team_size",
                most,
            );
            return Err(
                fault.hint("give the skill a `usage_limit`, or count `side.actives` before summoning")
            );
        }
        let strategy = self.setup.terms.chooser(spec, side).filter(|_| self.runner.asides.is_empty());
        let member = self.position.add_monster(spec, side, Standing::Summoned, strategy);
        for skill in self[member].skills() {
            self[skill].credit = self.runner.scope.credit;
        }
        self.position.line_up();
        self.call_for_review();
        self.runner.budget.work_left -= self.position.monsters.len() as i32;
        let index = self.events().len();
        self.equip(member)?;
        self.admit(member)?;
        self.settle_max_hp(member)?;
        if self.has_log() {
            self.record_at(index, |battle| Event::Summon {
                team: battle.side_name(side),
                monster: battle.monster_status(member),
            });
        }
        self[member].next_turn_time = self.position.now + self.speed_score(member)?;
        self.fire(Hook::OnSwitchIn, member, &mut HookEvent::default()).map(|()| member)
    }
}
