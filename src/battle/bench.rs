//! Monsters outside a battle, as in the handout's testers. They stand on a bench: a battle that
//! never starts, so that skills and effects work on them in just the same way.

use std::ops::Range;
use std::rc::Rc;

use super::monster::{Monster, Move};
use super::{
    Battle, EffectId, Entity, Holder, Host, MonsterId, MonsterSpec, Side, SkillId, Team, Terms, Value,
};
use crate::diagnostic::{Diagnostic, Result};

/// Where the parts of a monster are, now that it has been copied to another battle.
pub(crate) struct Relocation {
    pub from: MonsterId,
    pub to: MonsterId,
    /// The indexes of its moves, before and after.
    moves: (Range<u32>, u32),
    effects: Vec<(EffectId, EffectId)>,
}

impl Relocation {
    /// For a monster that starts afresh, without its effects.
    pub fn new((source, from): (&Battle, MonsterId), (target, to): (&Battle, MonsterId)) -> Self {
        Self { from, to, moves: (source[from].own.clone(), target[to].own.start), effects: Vec::new() }
    }

    fn move_index(&self, index: u32) -> u32 {
        index - self.moves.0.start + self.moves.1
    }

    fn skill(&self, skill: SkillId) -> Option<SkillId> {
        self.moves.0.contains(&skill.index()).then(|| SkillId::new(self.to, self.move_index(skill.index())))
    }

    /// The new name of an entity, if it moved.
    pub fn apply(&self, entity: Entity) -> Option<Entity> {
        match entity {
            Entity::Monster(id) if id == self.from => Some(Entity::Monster(self.to)),
            Entity::Skill(id) => self.skill(id).map(Entity::Skill),
            Entity::Effect(id) => {
                self.effects.iter().find(|pair| pair.0 == id).map(|pair| Entity::Effect(pair.1))
            }
            _ => None,
        }
    }
}

impl Battle {
    /// Two fresh monsters, with no effects yet, that are in no battle.
    pub(crate) fn bench(host: Rc<Host>, pair: [Rc<MonsterSpec>; 2], seed: u64) -> Self {
        let mut bench = Self::new(host, pair.map(Team::lone), &Terms::default(), true);
        bench.reseed(seed);
        bench.is_bench = true;
        bench
    }

    pub(crate) fn has_guests(&self) -> bool {
        self.monsters.len() > self.teams.iter().map(|team| team.members.len()).sum()
    }

    /// Makes room for a monster that is on neither side, such as the owner of a borrowed skill.
    pub(crate) fn add_guest(&mut self, spec: Rc<MonsterSpec>) -> Result<MonsterId> {
        if self.monsters.len() >= SkillId::MOST_MONSTERS || self.moves.len() >= SkillId::MOST_MOVES / 2 {
            return Err(Diagnostic::new("too many skills from outside this battle"));
        }
        Ok(self.add_monster(spec, Side::One, None))
    }

    /// Makes the monster `to` stand as `from` stands in `source`. Its handles to others become nil.
    pub(crate) fn adopt(&mut self, source: &Battle, from: MonsterId, to: MonsterId) -> Result<Relocation> {
        let mut relocation = Relocation::new((source, from), (self, to));
        let (old, Monster { side, hooks, own, .. }) = (&source[from], self[to].clone());
        let (next_move, last_skill) =
            (relocation.move_index(old.next_move), old.last_skill.and_then(|skill| relocation.skill(skill)));
        self[to] = Monster { side, hooks, own, next_move, last_skill, ..old.clone() };
        for (old, new) in source.skills_of(from).zip(self.skills_of(to)) {
            self[new] = Move { owner: to, ..source[old].clone() };
        }
        for old in source.effects_of(Holder::Monster(from)) {
            let mut effect = source[old].clone();
            (effect.holder, effect.credit) = (Holder::Monster(to), None);
            effect.source = (effect.source == Some(from)).then_some(to);
            let new = self.add_effect(effect)?;
            self.listen(new);
            relocation.effects.push((old, new));
        }
        let relocate = |state: &mut Vec<Value>| {
            for value in state {
                if let Value::Entity(entity) = *value {
                    *value = Value::maybe(relocation.apply(entity));
                }
            }
        };
        self.skills_of(to).for_each(|skill| relocate(&mut self[skill].state));
        relocate(&mut self[to].strategy_state);
        relocation.effects.iter().for_each(|&(_, new)| relocate(&mut self[new].state));
        Ok(relocation)
    }

    /// The handout's `prep_for_battle`, for one monster.
    pub(crate) fn prep_alone(&mut self, monster: MonsterId) -> Result<()> {
        if self.host.depth.get() > 0 {
            return Err(Diagnostic::new("a hook cannot call `prep_for_battle`"));
        }
        let held: Vec<_> = self.effects_of(Holder::Monster(monster)).collect();
        held.into_iter().for_each(|effect| self.unlisten(effect));
        self[monster].prep_for_battle();
        self.moves.iter_mut().filter(|skill| skill.owner == monster).for_each(Move::prep_for_battle);
        self.equip(monster)
    }

    /// No one can ask a bench for its events once they have been printed.
    pub(crate) fn forget_events_on_a_bench(&mut self) {
        if self.is_bench {
            self.log.iter_mut().for_each(Vec::clear);
        }
    }

    /// One turn between the two on a bench, whoever is still standing.
    pub(crate) fn do_one_turn(&mut self) -> Result<()> {
        if self.is_bench { self.play_turns(|bench| bench.play_chosen_turn(None)) } else { self.step(None) }
    }
}
