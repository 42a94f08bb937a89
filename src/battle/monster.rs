//! A monster and its moves, as they stand in one battle.

use std::rc::Rc;

use super::{Hook, Hooks, MonsterSpec, ScriptId, Side, SkillId, SkillSpec, SkillStatus, StrategySpec, Value};

/// What a move has done, over all the battles that one `Battle` has played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Turns on which it acted.
    pub uses: u64,
    /// Turns on which it was chosen but was spent or cancelled.
    pub wasted: u64,
    /// Health taken from the other side by it, and by the effects that it attached.
    pub damage: u64,
}

/// A monster's own copy of a skill.
#[derive(Clone)]
pub(crate) struct Move {
    pub spec: Rc<SkillSpec>,
    pub usage_left: i32,
    pub state: Vec<Value>,
    pub tally: Tally,
    // Copied from the spec, to save each turn two steps through pointers.
    pub strength: i32,
    pub script: ScriptId,
    pub hooks: Hooks,
}

impl Move {
    pub fn new(spec: Rc<SkillSpec>) -> Self {
        Self {
            usage_left: spec.usage_limit,
            state: spec.script.fresh_state(),
            tally: Tally::default(),
            strength: spec.strength,
            script: spec.script.id,
            hooks: spec.script.hooks,
            spec,
        }
    }

    pub fn status(&self) -> SkillStatus {
        let (name, usage_limit) = (self.spec.sheet.name.text.clone(), self.spec.usage_limit);
        SkillStatus { name, usage_left: self.usage_left, usage_limit, label: None }
    }
}

#[derive(Clone)]
pub(crate) struct Monster {
    pub spec: Rc<MonsterSpec>,
    pub side: Side,
    pub hp: i32,
    pub max_hp: i32,
    pub speed_score: f64,
    pub next_turn_time: f64,
    /// Its own moves, and after them those that it has cast.
    pub moves: Vec<Move>,
    /// How many of the moves are its own.
    pub known: u16,
    pub next_move: u16,
    pub last_skill: Option<SkillId>,
    /// The hooks of the effects on it, its side and the field.
    pub hooks: Hooks,
    /// None for `cycle`.
    pub strategy: Option<Rc<StrategySpec>>,
    pub strategy_state: Vec<Value>,
}

impl Monster {
    pub fn new(spec: Rc<MonsterSpec>, side: Side, strategy: Option<&Rc<StrategySpec>>) -> Self {
        let strategy = strategy.filter(|strategy| strategy.script.hooks.has(Hook::Choose)).cloned();
        Self {
            side,
            hp: spec.max_hp,
            max_hp: spec.max_hp,
            speed_score: spec.speed_score,
            next_turn_time: spec.speed_score,
            moves: spec.moves.iter().cloned().map(Move::new).collect(),
            known: spec.moves.len() as u16,
            next_move: 0,
            last_skill: None,
            hooks: Hooks::default(),
            strategy_state: strategy
                .as_ref()
                .map(|strategy| strategy.script.fresh_state())
                .unwrap_or_default(),
            strategy,
            spec,
        }
    }

    pub fn name(&self) -> &str {
        &self.spec.sheet.name.text
    }

    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    pub fn own_moves(&self) -> &[Move] {
        &self.moves[..self.known.into()]
    }

    pub fn prep_for_battle(&mut self) {
        self.hp = self.max_hp;
        self.next_turn_time = self.speed_score;
        self.next_move = 0;
        self.last_skill = None;
        self.moves.truncate(self.known.into());
        for skill in &mut self.moves {
            skill.usage_left = skill.spec.usage_limit;
            if !skill.state.is_empty() {
                skill.state = skill.spec.script.fresh_state();
            }
        }
        if let Some(strategy) = &self.strategy {
            self.strategy_state = strategy.script.fresh_state();
        }
    }

    /// The next of its moves in their order, spent or not.
    #[inline]
    pub fn cycle(&mut self) -> Option<u16> {
        let index = self.next_move;
        self.continue_after(index);
        (index < self.known).then_some(index)
    }

    /// Lets the cycle go on from the move after `index`.
    #[inline]
    pub fn continue_after(&mut self, index: u16) {
        self.next_move = if index + 1 < self.known { index + 1 } else { 0 };
    }
}
