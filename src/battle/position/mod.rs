//! All that decides a battle's future, as one flat value.

mod effects;
mod key;
mod listeners;
mod monster;
mod outcome;
mod sides;
mod state;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

pub(super) use effects::Effect;
pub(super) use listeners::Listener;
pub(super) use monster::{Credit, Monster, Plan, Skill, Standing};
pub use outcome::{DrawReason, Outcome};

use super::setup::{Gained, MonsterSpec, Script, Setup, Sheet, SkillSpec, StrategySpec};
use super::{EffectId, Entity, Holder, Hooks, MonsterId, Numbered, Side, SkillId, Word};

/// What each monster and skill is. Copies of a position share it until one summons or casts.
#[derive(Clone, Default)]
pub(super) struct Specs {
    pub monsters: Vec<Rc<MonsterSpec>>,
    pub strategies: Vec<Option<Rc<StrategySpec>>>,
    pub skills: Vec<Rc<SkillSpec>>,
    /// How many of each the set-up has. These have the same ids in every play of the battle.
    pub set_up_monsters: u32,
    pub set_up_skills: u32,
}

macro_rules! position {
    (
        lists { $($(#[$list_doc:meta])* $list:ident: $item:ty,)* }
        $($(#[$doc:meta])* $field:ident: $type:ty = $start:expr,)*
    ) => {
        /// How a battle stands. Two positions of one match-up are equal if they hold the same, by
        /// whatever way they came to it. `clone_from` allocates nothing.
        pub struct Position {
            $($(#[$list_doc])* pub(super) $list: Vec<$item>,)*
            $($(#[$doc])* pub(super) $field: $type,)*
        }

        impl Position {
            fn empty() -> Self {
                Self { $($list: Vec::new(),)* $($field: $start,)* }
            }
        }

        // A derived `clone_from` would drop each list and make another.
        impl Clone for Position {
            fn clone(&self) -> Self {
                Self { $($list: self.$list.clone(),)* $($field: Clone::clone(&self.$field),)* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(
                    self.$list.clear();
                    if !source.$list.is_empty() {
                        self.$list.extend_from_slice(&source.$list);
                    }
                )*
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

position! {
    lists {
        /// The first side's members, the second's, and then those that were summoned.
        monsters: Monster,
        /// The moves of each monster together, and among them the skills that have been cast.
        skills: Skill,
        /// The `state` of all skills, strategies and effects.
        state: Word,
        /// Those that are in, fallen or not, by side and then as members.
        lineup: MonsterId,
        /// Every slot for an effect.
        effects: Effect,
        /// The slots of the effects that have ended. The first `free_slots` ended before this turn.
        ended: u16,
        /// The attached effects, in the order that their hooks run.
        listeners: Listener,
        /// The choices of this round that have yet to be played. No script can see them.
        plans: (MonsterId, Plan),
    }

    specs: Rc<Specs> = Rc::default(),
    /// The first of each side's that is alive, or else its first.
    leads: [MonsterId; 2] = [MonsterId(0); 2],
    free_slots: usize = 0,
    /// All the hooks that the listeners have.
    hooks: Hooks = Hooks::NONE,
    /// Those that more than one of them has.
    shared_hooks: Hooks = Hooks::NONE,
    next_serial: u32 = 0,

    turn: u32 = 0,
    round: u32 = 0,
    /// The time of the turn that is being played.
    now: f64 = 0.0,
    /// The monster whose choice the battle waits for.
    chooser: Option<MonsterId> = None,
    /// What it held, but for the time, when the calm turns began.
    calm: Option<Rc<[u64]>> = None,
    /// Whether this turn does not count as calm, whatever it leaves: it rolled dice or read the time.
    is_calm_broken: bool = false,
    /// Kept only under rules that have caps.
    gained: Option<Box<Gained>> = None,
    outcome: Option<Outcome> = None,
}

impl Position {
    /// The monsters as their specs have them, with no effects yet.
    pub(super) fn new(setup: &Setup) -> Self {
        let mut position = Self { gained: setup.caps.as_ref().map(|_| Box::default()), ..Self::empty() };
        for side in Side::BOTH {
            let team = &setup.teams[side];
            for (index, spec) in team.members.iter().enumerate() {
                let standing = if index < team.active { Standing::In } else { Standing::Waiting };
                position.add_monster(spec, side, standing, setup.terms.chooser(spec, side));
            }
        }
        let specs = Rc::make_mut(&mut position.specs);
        (specs.set_up_monsters, specs.set_up_skills) =
            (specs.monsters.len() as u32, specs.skills.len() as u32);
        position.line_up();
        position
    }

    pub(super) fn add_monster(
        &mut self,
        spec: &Rc<MonsterSpec>,
        side: Side,
        standing: Standing,
        strategy: Option<Rc<StrategySpec>>,
    ) -> MonsterId {
        let (id, first_skill) = (MonsterId(self.monsters.len() as u32), self.skills.len() as u32);
        for skill in &spec.moves {
            self.add_skill(skill, id);
        }
        self.monsters.push(Monster {
            next_turn_time: spec.speed_score,
            speed_score: spec.speed_score,
            hp: spec.max_hp,
            max_hp: spec.max_hp,
            first_skill,
            end_skill: self.skills.len() as u32,
            next_skill: SkillId(first_skill),
            last_skill: None,
            hooks: Hooks::NONE,
            stat_basis: Monster::NEW_BASIS,
            plain_basis: Monster::NEW_BASIS,
            side,
            state: 0,
            calm_turns: 0,
            standing,
            has_strategy: false,
        });
        let specs = Rc::make_mut(&mut self.specs);
        specs.monsters.push(spec.clone());
        specs.strategies.push(None);
        self.set_strategy(id, strategy);
        self.gather_hooks(Holder::Monster(id).into());
        id
    }

    pub(super) fn add_skill(&mut self, spec: &Rc<SkillSpec>, owner: MonsterId) -> SkillId {
        let (id, state) = (self.skills.len() as u32, self.add_state(&spec.script));
        self.skills.push(Skill {
            owner,
            usage_left: spec.usage_limit,
            state,
            credit: Credit(id),
            strength: spec.strength,
            script: spec.script.id,
            hooks: spec.script.hooks,
            aim: spec.aim,
        });
        Rc::make_mut(&mut self.specs).skills.push(spec.clone());
        SkillId(id)
    }

    pub(super) fn set_strategy(&mut self, id: MonsterId, strategy: Option<Rc<StrategySpec>>) {
        self[id].has_strategy = strategy.is_some();
        if let Some(strategy) = strategy {
            self[id].plain_basis = Monster::NEW_BASIS;
            self[id].state = self.add_state(&strategy.script);
            Rc::make_mut(&mut self.specs).strategies[id.0 as usize] = Some(strategy);
        }
    }

    pub(super) fn monster_ids(&self) -> impl Iterator<Item = MonsterId> + Clone + use<> {
        (0..self.monsters.len() as u32).map(MonsterId)
    }

    pub(crate) fn monsters_and_skills(&self) -> impl Iterator<Item = Entity> {
        self.monster_ids()
            .map(Entity::Monster)
            .chain((0..self.skills.len() as u32).map(SkillId).map(Entity::Skill))
    }

    pub(crate) fn monster_spec(&self, id: MonsterId) -> &Rc<MonsterSpec> {
        &self.specs.monsters[id.0 as usize]
    }

    /// How much a monster's strategy practises.
    pub(super) fn practice(&self, id: MonsterId) -> f64 {
        let strategy = self.specs.strategies[id.0 as usize].as_ref().filter(|_| self[id].has_strategy);
        strategy.map_or(0.0, |strategy| strategy.practice)
    }

    pub(crate) fn skill_spec(&self, id: SkillId) -> &Rc<SkillSpec> {
        &self.specs.skills[id.0 as usize]
    }

    #[inline]
    pub(super) fn sheet(&self, entity: Entity) -> Option<&Sheet> {
        match entity {
            Entity::Monster(id) => Some(&self.monster_spec(id).sheet),
            Entity::Skill(id) => Some(&self.skill_spec(id).sheet),
            Entity::Effect(id) => Some(&self[id].spec.sheet),
            Entity::Strategy(id) => self.specs.strategies[id.0 as usize].as_ref().map(|spec| &spec.sheet),
            Entity::Side(_) | Entity::Field | Entity::Event => None,
        }
    }

    /// The name of a monster, a skill, an effect or a strategy.
    pub(super) fn name(&self, entity: Entity) -> Rc<str> {
        self.sheet(entity).map_or_else(|| "".into(), |sheet| sheet.name.text.clone())
    }

    #[inline]
    pub(super) fn script(&self, entity: Entity) -> Option<&Rc<Script>> {
        match entity {
            Entity::Skill(id) => Some(&self.skill_spec(id).script),
            Entity::Effect(id) => Some(&self[id].spec.script),
            Entity::Strategy(id) => self.specs.strategies[id.0 as usize].as_ref().map(|spec| &spec.script),
            Entity::Monster(_) | Entity::Side(_) | Entity::Field | Entity::Event => None,
        }
    }

    /// Whether an entity that a script has kept is still there.
    #[inline]
    pub(crate) fn has(&self, entity: Entity) -> bool {
        match entity {
            Entity::Monster(id) | Entity::Strategy(id) => (id.0 as usize) < self.monsters.len(),
            Entity::Skill(id) => (id.0 as usize) < self.skills.len(),
            Entity::Effect(id) => self
                .effects
                .get(usize::from(id.slot()))
                .is_some_and(|slot| slot.generation == id.generation()),
            Entity::Side(_) | Entity::Field | Entity::Event => true,
        }
    }

    /// Roughly the bytes that it takes, with specs that a script may have made for it alone.
    pub(super) fn size(&self) -> usize {
        let specs = self.specs.skills.iter().map(|spec| size_of::<SkillSpec>() + 32 * spec.sheet.stats.len());
        size_of_val(&*self.monsters)
            + size_of_val(&*self.skills)
            + size_of_val(&*self.state)
            + 2 * size_of_val(&*self.effects)
            + specs.sum::<usize>()
    }
}

macro_rules! index_by {
    ($id:ty => $list:ident: $output:ty, |$name:ident| $index:expr) => {
        impl Index<$id> for Position {
            type Output = $output;

            #[inline(always)]
            fn index(&self, $name: $id) -> &$output {
                &self.$list[$index as usize]
            }
        }

        impl IndexMut<$id> for Position {
            #[inline(always)]
            fn index_mut(&mut self, $name: $id) -> &mut $output {
                &mut self.$list[$index as usize]
            }
        }
    };
}

index_by!(MonsterId => monsters: Monster, |id| id.0);
index_by!(SkillId => skills: Skill, |id| id.0);
index_by!(EffectId => effects: Effect, |id| id.slot());
index_by!(Numbered<0> => monsters: Monster, |_id| 0);
index_by!(Numbered<1> => monsters: Monster, |_id| 1);
