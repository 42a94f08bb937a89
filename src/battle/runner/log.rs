//! Keeps a battle's events, and shows how its monsters stand.

use std::rc::Rc;

use super::{Event, Moment, SkillStatus, Status, Tally};
use crate::battle::likelihood::rarely;
use crate::battle::position::Standing;
use crate::battle::{Battle, Entity, Holder, MonsterId, Side, SkillId};

/// One monster as it stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fighter {
    /// Its name, health and side.
    pub status: Status,
    /// Whether it is one of those that its side has in.
    pub is_active: bool,
    /// Its moves, and what each has done.
    pub moves: Vec<(SkillStatus, Tally)>,
    /// The names of its effects, and the turns that each has left; if it is in, its side's and the field's too.
    pub effects: Vec<(Rc<str>, Option<u32>)>,
}

impl Battle {
    #[inline(always)]
    pub(in crate::battle) fn has_log(&self) -> bool {
        self.runner.log.is_some()
    }

    /// Adds an event, which is made only if someone will read it.
    #[inline(always)]
    pub(in crate::battle) fn record(&mut self, event: impl FnOnce(&Self) -> Event) {
        if rarely!(self.has_log()) {
            self.record_at(usize::MAX, event);
        }
    }

    /// Puts an event before the one at `index`, which it led to.
    #[inline(never)]
    pub(in crate::battle) fn record_at(&mut self, index: usize, event: impl FnOnce(&Self) -> Event) {
        let moment = Moment { turn: self.turn(), event: event(self) };
        if let Some(log) = &mut self.runner.log {
            log.insert(index.min(log.len()), moment);
        }
        self.runner.budget.work_left -= 1;
    }

    /// What has happened, if it was made to keep its events.
    pub fn events(&self) -> &[Moment] {
        self.runner.log.as_deref().unwrap_or_default()
    }

    pub(crate) fn forget_events(&mut self) {
        self.runner.log.iter_mut().for_each(Vec::clear);
    }

    /// The members of one side, in their order.
    pub fn fighters(&self, side: Side) -> Vec<Fighter> {
        let describe = |id: MonsterId| Fighter {
            status: self.monster_status(id),
            is_active: self[id].is_in(),
            moves: self[id].skills().map(|skill| (self.skill_status(skill), self.tally(skill))).collect(),
            effects: [Holder::Monster(id), Holder::Side(side), Holder::Field]
                .into_iter()
                .filter(|&holder| self[id].is_in() || holder == Holder::Monster(id))
                .flat_map(|holder| self.position.effects_of(holder))
                .map(|effect| (self.position.name(Entity::Effect(effect)), self.turns_left(effect)))
                .collect(),
        };
        self.position.members(side).map(describe).collect()
    }

    /// The health of all a side's members together, and their maximum.
    #[inline]
    pub(crate) fn health(&self, side: Side) -> [i64; 2] {
        let members = self.position.members(side).map(|member| &self[member]);
        members.fold([0; 2], |[hp, max_hp], member| {
            [hp + i64::from(member.hp), max_hp + i64::from(member.max_hp)]
        })
    }

    /// A side's name, and the health of all its members together.
    #[inline]
    pub fn status(&self, side: Side) -> Status {
        let [hp, max_hp] = self.health(side);
        Status { name: self.team(side).name.text.clone(), hp, max_hp, side, member: None, label: None }
    }

    pub(crate) fn monster_status(&self, id: MonsterId) -> Status {
        let (monster, position) = (&self[id], &self.position);
        let name = |id| &position.monster_spec(id).sheet.name;
        // Where only one a side is ever in, the line itself says which is which.
        let is_among_others = self.setup.has_parties() || monster.standing == Standing::Summoned;
        let namesakes =
            || (0..=id.0).filter(|&other| name(MonsterId(other)).symbol == name(id).symbol).count();
        Status {
            name: name(id).text.clone(),
            hp: monster.hp.into(),
            max_hp: monster.max_hp.into(),
            side: monster.side,
            member: self.has_team(monster.side).then(|| self.member_index(id) + 1),
            label: is_among_others
                .then(namesakes)
                .filter(|&count| count > 1)
                .map(|count| format!("{} #{count}", name(id).text).into()),
        }
    }

    /// A monster's place in its side, counted from 0.
    pub(crate) fn member_index(&self, id: MonsterId) -> usize {
        self.position.members(self[id].side).take_while(|&member| member != id).count()
    }

    /// Whether a side is a team, or has become one by a summons.
    pub(in crate::battle) fn has_team(&self, side: Side) -> bool {
        !self.team(side).is_lone_monster || self.position.members(side).nth(1).is_some()
    }

    /// Nothing, for the field.
    pub(in crate::battle) fn holder_status(&self, holder: Holder) -> Option<Status> {
        match holder {
            Holder::Monster(monster) => Some(self.monster_status(monster)),
            Holder::Side(side) => Some(Status { name: self.side_name(side), ..self.status(side) }),
            Holder::Field => None,
        }
    }

    /// A lone monster's side is not the monster.
    pub(in crate::battle) fn side_name(&self, side: Side) -> Rc<str> {
        let team = self.team(side);
        if team.is_lone_monster { format!("{}'s side", team.name()).into() } else { team.name.text.clone() }
    }

    pub(in crate::battle) fn skill_status(&self, id: SkillId) -> SkillStatus {
        let spec = self.position.skill_spec(id);
        let (name, usage_limit) = (spec.sheet.name.text.clone(), spec.usage_limit);
        SkillStatus { name, usage_left: self[id].usage_left, usage_limit, label: None }
    }

    /// What the base classes' `tostring` gives.
    pub(crate) fn describe(&self, entity: Entity) -> String {
        match entity {
            Entity::Monster(id) => self.monster_status(id).to_string(),
            Entity::Side(side) => self.status(side).to_string(),
            Entity::Skill(id) => self.skill_status(id).to_string(),
            Entity::Field => "the field".to_owned(),
            Entity::Event => "event".to_owned(),
            Entity::Effect(_) | Entity::Strategy(_) => self.position.name(entity).to_string(),
        }
    }
}
