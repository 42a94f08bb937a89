//! Monsters outside a battle, as a test or a `run` script makes them. They stand in one that never starts, so
//! that skills and effects work on them in just the same way; and they pass from one battle to another
//! by being copied.

use std::rc::Rc;

use super::Attachment;
use crate::battle::position::Standing;
use crate::battle::{Battle, Entity, Holder, Host, MonsterId, MonsterSpec, Side, SkillId, Team, Terms, Word};
use crate::diagnostic::{Diagnostic, Result};

impl Battle {
    /// Two fresh monsters with no effects yet, which face each other.
    pub(crate) fn loose(host: Rc<Host>, pair: [Rc<MonsterSpec>; 2], seed: u64) -> Self {
        let mut battle = Self::new(host, pair.map(Team::lone), &Terms::default(), true);
        Rc::make_mut(&mut battle.setup).is_loose = true;
        battle.runner.chance.reseed(seed);
        battle
    }

    pub(crate) fn is_loose(&self) -> bool {
        self.setup.is_loose
    }

    /// Makes room for a monster on neither side, so that a skill of its own can be used here.
    pub(crate) fn add_outsider(&mut self, spec: &Rc<MonsterSpec>) -> MonsterId {
        self.position.add_monster(spec, Side::One, Standing::Outside, None)
    }

    pub(crate) fn has_outsiders(&self) -> bool {
        self.position.monsters.iter().any(|monster| monster.standing == Standing::Outside)
    }

    /// What the parts of the monster `from` of `source` are called here, where it is `to`.
    pub(crate) fn counterparts(
        &self,
        source: &Battle,
        from: MonsterId,
        to: MonsterId,
    ) -> Vec<(Entity, Entity)> {
        let skills = source[from].skills().map(Entity::Skill).zip(self[to].skills().map(Entity::Skill));
        skills.chain([(Entity::Monster(from), Entity::Monster(to))]).collect()
    }

    /// Makes `to` stand as `from` stands in `source`, and returns the counterparts of it and its effects.
    /// The handles that its state has to others become nil.
    pub(crate) fn copy_monster(
        &mut self,
        source: &Battle,
        from: MonsterId,
        to: MonsterId,
    ) -> Result<Vec<(Entity, Entity)>> {
        let mut pairs = self.counterparts(source, from, to);
        let (old, new) = (&source[from], &mut self[to]);
        let shift = |skill: SkillId| SkillId(skill.0 - old.first_skill + new.first_skill);
        (new.next_skill, new.last_skill) = (shift(old.next_skill), old.last_skill.map(shift));
        (new.hp, new.max_hp, new.next_turn_time) = (old.hp, old.max_hp, old.next_turn_time);
        for old in source.position.effects_of(Holder::Monster(from)) {
            let effect = &source[old];
            let given = &source.position.state[source.position.state_range(Entity::Effect(old))]
                [effect.spec.script.state.len()..];
            let attacher = (effect.source == Some(from)).then_some(to);
            let attachment = Attachment {
                holder: Holder::Monster(to),
                spec: &effect.spec,
                turns: effect.turns_left,
                given,
            };
            let new = self.new_effect(attachment, attacher)?;
            self.position.listen(new, attachment.holder, attachment.spec, attachment.turns);
            pairs.push((Entity::Effect(old), Entity::Effect(new.0)));
        }
        let strategies = (Entity::Strategy(from), Entity::Strategy(to));
        let script = |battle: &Battle, entity| battle.position.script(entity).map(|script| script.id);
        let strategies = (script(source, strategies.0) == script(self, strategies.1)).then_some(strategies);
        for (old, new) in pairs.iter().copied().chain(strategies) {
            self.copy_state(source, old, new, &pairs);
        }
        Ok(pairs)
    }

    /// Gives `new` the state of `old`, and a skill its uses too.
    pub(crate) fn copy_state(
        &mut self,
        source: &Battle,
        old: Entity,
        new: Entity,
        pairs: &[(Entity, Entity)],
    ) {
        if let (Entity::Skill(old), Entity::Skill(new)) = (old, new) {
            self[new].usage_left = source[old].usage_left;
        }
        let counterpart = |entity| Word::maybe(pairs.iter().find(|pair| pair.0 == entity).map(|pair| pair.1));
        for (from, to) in source.position.state_range(old).zip(self.position.state_range(new)) {
            let word = source.position.state[from];
            self.position.state[to] = word.entity().map_or(word, counterpart);
        }
    }

    /// Like `copy_monster`, for one that is to start this battle with its health, uses and effects.
    /// If it has fallen, the next that has not starts in its place.
    pub(crate) fn carry(
        &mut self,
        source: &Battle,
        from: MonsterId,
        id: MonsterId,
    ) -> Result<Vec<(Entity, Entity)>> {
        let pairs = self.copy_monster(source, from, id)?;
        Rc::make_mut(&mut self.setup).carried.push(id);
        let monster = &mut self.position[id];
        (monster.next_turn_time, monster.next_skill, monster.last_skill) =
            (monster.speed_score, SkillId(monster.first_skill), None);
        let mut members: Vec<_> = self.position.members(self[id].side).collect();
        members.sort_by_key(|&member| !self[member].is_alive());
        let living = members.iter().filter(|&&member| self[member].is_alive()).count();
        let active = self.team(self[id].side).active.min(living.max(1));
        for (index, member) in members.into_iter().enumerate() {
            self[member].standing = if index < active { Standing::In } else { Standing::Waiting };
        }
        self.position.line_up();
        Ok(pairs)
    }

    /// Makes one monster as it is at a battle's start.
    pub(crate) fn prep_for_battle(&mut self, id: MonsterId) -> Result<()> {
        if self.runner.scope.depth > 0 || self.host.battles_running.get() > 0 {
            return Err(Diagnostic::new("a hook cannot call `prep_for_battle`"));
        }
        let held = |battle: &Self| battle.position.effects_of(Holder::Monster(id)).next();
        while let Some(index) = held(self).and_then(|effect| self.position.listener_of(effect)) {
            self.position.unlisten(index);
        }
        let owned =
            (0..self.position.skills.len() as u32).map(SkillId).filter(|&skill| self[skill].owner == id);
        for entity in owned.map(Entity::Skill).chain([Entity::Strategy(id)]).collect::<Vec<_>>() {
            let Some(script) = self.position.script(entity).cloned() else { continue };
            let state = self.position.state_range(entity).zip(&script.state);
            state.for_each(|(index, &(_, value))| self.position.state[index] = value);
            if let Entity::Skill(skill) = entity {
                self.restore_uses(skill);
            }
        }
        let monster = &mut self[id];
        (monster.hp, monster.next_turn_time) = (monster.max_hp, monster.speed_score);
        (monster.next_skill, monster.last_skill) = (SkillId(monster.first_skill), None);
        self.position.find_leads();
        self.equip(id)?;
        self.settle_max_hp(id).map(drop)
    }

    /// Sets a monster's health with no hook and no event, for a script that is in no hook.
    pub(in crate::battle) fn set_health(&mut self, id: MonsterId, hp: i32) {
        self[id].hp = hp.clamp(0, self[id].max_hp);
        self.position.find_leads();
        self.call_for_review();
    }

    /// One turn. Between loose monsters it is played whoever is still standing.
    pub(crate) fn do_one_turn(&mut self) -> Result<()> {
        if !self.is_loose() {
            return self.step(None);
        }
        self.as_job(|battle| battle.approach_decision().and_then(|()| battle.decide(None)))
    }
}
