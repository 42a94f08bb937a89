//! A monster and its moves, as they stand in one battle.

use std::ops::Range;
use std::rc::Rc;

use super::{
    Battle, Hook, Hooks, MonsterId, MonsterSpec, ScriptId, Side, SkillId, SkillSpec, SkillStatus,
    StrategySpec, Value,
};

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
    pub owner: MonsterId,
    pub usage_left: i32,
    pub state: Vec<Value>,
    pub uses: u64,
    pub wasted: u64,
    /// The health that it has taken from each side.
    pub damage: [u64; 2],
    // Copied from the spec, to save each turn two steps through pointers.
    pub strength: i32,
    pub script: ScriptId,
    pub hooks: Hooks,
}

impl Move {
    pub fn new(spec: Rc<SkillSpec>, owner: MonsterId) -> Self {
        Self {
            usage_left: spec.usage_limit,
            state: spec.script.fresh_state(),
            owner,
            uses: 0,
            wasted: 0,
            damage: [0; 2],
            strength: spec.strength,
            script: spec.script.id,
            hooks: spec.script.hooks,
            spec,
        }
    }

    #[inline]
    pub fn prep_for_battle(&mut self) {
        self.usage_left = self.spec.usage_limit;
        if !self.state.is_empty() {
            self.spec.script.reset_state(&mut self.state);
        }
    }

    /// Says whether it had a use left to spend.
    #[inline(always)]
    pub fn spend_use(&mut self) -> bool {
        let has_one = self.usage_left > 0;
        if has_one {
            self.usage_left -= 1;
        }
        has_one
    }

    #[inline(always)]
    pub fn take_credit(&mut self, victim: Side, change: i32) {
        self.damage[victim] += u64::from(change.min(0).wrapping_neg() as u32);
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
    /// Which of the battle's moves are its own, and which of those comes next.
    pub own: Range<u32>,
    pub next_move: u32,
    pub last_skill: Option<SkillId>,
    /// The hooks of the effects on it, its side and the field.
    pub hooks: Hooks,
    /// None for `cycle`.
    pub strategy: Option<Rc<StrategySpec>>,
    pub strategy_state: Vec<Value>,
}

impl Monster {
    pub fn new(
        spec: Rc<MonsterSpec>,
        side: Side,
        strategy: Option<&Rc<StrategySpec>>,
        first_move: u32,
    ) -> Self {
        let strategy = strategy.filter(|strategy| strategy.script.hooks.has(Hook::Choose)).cloned();
        Self {
            side,
            hp: spec.max_hp,
            max_hp: spec.max_hp,
            speed_score: spec.speed_score,
            next_turn_time: spec.speed_score,
            own: first_move..first_move + spec.moves.len() as u32,
            next_move: first_move,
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

    #[inline(always)]
    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    /// Whether its turn comes before that of `first`, to whom a tie goes.
    #[inline(always)]
    pub fn is_before(&self, first: &Monster) -> bool {
        self.next_turn_time < first.next_turn_time
    }

    /// Whether that many turns take it through all its moves.
    #[inline(always)]
    pub fn has_come_round(&self, turns: u32) -> bool {
        turns >= self.own.end - self.own.start
    }

    /// Keeps its health between 0 and its maximum, and returns the change that it made.
    #[inline(always)]
    pub fn change_health(&mut self, amount: i32) -> i32 {
        let change = if amount > 0 { amount.min(self.max_hp - self.hp) } else { amount.max(-self.hp) };
        self.hp += change;
        change
    }

    /// All but its moves, which are the battle's.
    #[inline]
    pub fn prep_for_battle(&mut self) {
        self.hp = self.max_hp;
        self.next_turn_time = self.speed_score;
        self.next_move = self.own.start;
        self.last_skill = None;
        if let Some(strategy) = &self.strategy {
            strategy.script.reset_state(&mut self.strategy_state);
        }
    }

    /// The next of its moves in their order, spent or not.
    #[inline(always)]
    pub fn cycle(&mut self) -> Option<u32> {
        let index = self.next_move;
        self.continue_after(index);
        (index < self.own.end).then_some(index)
    }

    /// Lets the cycle go on from the move after `index`.
    #[inline(always)]
    pub fn continue_after(&mut self, index: u32) {
        self.next_move = if index + 1 < self.own.end { index + 1 } else { self.own.start };
    }
}

impl Battle {
    pub(super) fn add_monster(
        &mut self,
        spec: Rc<MonsterSpec>,
        side: Side,
        strategy: Option<&Rc<StrategySpec>>,
    ) -> MonsterId {
        let (id, first_move) = (MonsterId(self.monsters.len() as u32), self.moves.len() as u32);
        self.moves.extend(spec.moves.iter().map(|skill| Move::new(skill.clone(), id)));
        self.monsters.push(Monster::new(spec, side, strategy, first_move));
        id
    }

    pub(crate) fn skills_of(&self, monster: MonsterId) -> impl Iterator<Item = SkillId> + use<> {
        self[monster].own.clone().map(move |index| SkillId::new(monster, index))
    }

    pub(super) fn tally(&self, skill: SkillId) -> Tally {
        let Move { uses, wasted, damage, owner, .. } = self[skill];
        Tally { uses, wasted, damage: damage[self[owner].side.other()] }
    }
}
