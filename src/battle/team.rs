//! Sides of more than one monster: who is in, and switching.

use super::{Battle, Event, Holder, Hook, MonsterId, Side, Status};
use crate::diagnostic::Result;

impl Battle {
    pub(crate) fn members(&self, side: Side) -> impl Iterator<Item = MonsterId> + Clone + use<> {
        let [ones, twos] = [0, 1].map(|side| self.teams[side].members.len() as u32);
        if side == Side::One { 0..ones } else { ones..ones + twos }.map(MonsterId)
    }

    /// The monster that faces `me`'s side.
    #[inline]
    pub(super) fn foe_of(&self, me: MonsterId) -> MonsterId {
        self.active[self[me].side.other()]
    }

    pub(super) fn can_enter(&self, side: Side, member: MonsterId) -> bool {
        member != self.active[side]
            && self[member].is_alive()
            && self.members(side).any(|known| known == member)
    }

    /// The first living member after the active one, going round.
    fn next_member(&self, side: Side) -> Option<MonsterId> {
        let (active, members) = (self.active[side], self.members(side));
        let later = members.clone().filter(|member| member.0 > active.0);
        later.chain(members.filter(|member| member.0 < active.0)).find(|&member| self[member].is_alive())
    }

    /// Brings in `member`, or else the next. Says whether there was one that could come in.
    pub(super) fn switch(&mut self, side: Side, member: Option<MonsterId>) -> Result<bool> {
        let Some(member) =
            member.or_else(|| self.next_member(side)).filter(|&member| self.can_enter(side, member))
        else {
            return Ok(false);
        };
        let leaving = self.active[side];
        if self[leaving].is_alive() {
            self.fire_blank(Hook::OnSwitchOut, leaving)?;
        }
        self.active[side] = member;
        self.is_stirred = true;
        self[member].next_turn_time = self.now + self.speed_score(member)?;
        self.enter(side).map(|()| true)
    }

    pub(super) fn enter(&mut self, side: Side) -> Result<()> {
        let member = self.active[side];
        if !self.teams[side].is_lone_monster {
            self.record(|battle| Event::Switch {
                team: battle.teams[side].name.text.clone(),
                monster: battle.monster_status(member),
            });
        }
        self.fire_blank(Hook::OnSwitchIn, member)
    }

    /// One who enters may fall at once, or fell the other side's monster.
    pub(super) fn replace_the_fallen(&mut self) -> Result<()> {
        let needs_relief = |battle: &Self, side: Side| {
            !battle[battle.active[side]].is_alive()
                && !battle.teams[side].is_lone_monster
                && battle.next_member(side).is_some()
        };
        while let Some(side) = Side::BOTH.into_iter().find(|&side| needs_relief(self, side)) {
            self.switch(side, None)?;
        }
        Ok(())
    }

    /// A side's name, and the health of all its members together.
    pub fn status(&self, side: Side) -> Status {
        let total = |part: fn(&super::Monster) -> i32| {
            self.members(side).map(|member| i64::from(part(&self[member]))).sum()
        };
        Status {
            name: self.teams[side].name.text.clone(),
            hp: total(|member| member.hp),
            max_hp: total(|member| member.max_hp),
            side,
        }
    }

    pub(crate) fn monster_status(&self, id: MonsterId) -> Status {
        let monster = &self[id];
        Status {
            name: monster.spec.sheet.name.text.clone(),
            hp: monster.hp.into(),
            max_hp: monster.max_hp.into(),
            side: monster.side,
        }
    }

    /// Nothing, for the field.
    pub(super) fn status_of(&self, holder: Holder) -> Option<Status> {
        match holder {
            Holder::Monster(monster) => Some(self.monster_status(monster)),
            Holder::Side(side) if self.teams[side].is_lone_monster => {
                let status = self.status(side);
                Some(Status { name: format!("{}'s side", status.name).into(), ..status })
            }
            Holder::Side(side) => Some(self.status(side)),
            Holder::Field => None,
        }
    }
}
