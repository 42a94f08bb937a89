//! A monster and its skills, as they stand.

use crate::battle::{Aim, Hooks, MonsterId, ScriptId, Side, SkillId};

/// Whose tally damage goes to: the number of a row. It has no bearing on the future.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Credit(pub u32);

impl Credit {
    pub const NONE: Credit = Credit(u32::MAX);
}

/// A monster's own copy of a skill.
#[derive(Clone, Copy)]
pub(crate) struct Skill {
    pub owner: MonsterId,
    pub usage_left: i32,
    /// Where its state starts among the position's.
    pub state: u32,
    pub credit: Credit,
    // Copied from the spec, to save each turn two steps through pointers.
    pub strength: i32,
    pub script: ScriptId,
    pub hooks: Hooks,
    pub aim: Aim,
}

impl Skill {
    /// Says whether it had one.
    #[inline(always)]
    pub fn spend_use(&mut self) -> bool {
        let has_one = self.usage_left > 0;
        if has_one {
            self.usage_left -= 1;
        }
        has_one
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    In,
    /// In beside the others for good: no one takes its place.
    Summoned,
    Waiting,
    /// On neither side, and here only because a skill of its own is being used.
    Outside,
}

#[derive(Clone, Copy)]
pub(crate) struct Monster {
    pub next_turn_time: f64,
    pub speed_score: f64,
    pub hp: i32,
    pub max_hp: i32,
    /// Its moves are the skills from `first_skill` up to `end_skill`.
    pub first_skill: u32,
    pub end_skill: u32,
    pub next_skill: SkillId,
    pub last_skill: Option<SkillId>,
    /// The hooks of the effects on it, its side and the field. A countdown may stay for a turn after its effect.
    pub hooks: Hooks,
    /// A number for all that its `stat` hooks usually go by: their scripts and state, itself and its foe.
    pub stat_basis: u64,
    /// The same while its turns are known to be plain, and else `NEW_BASIS`.
    pub plain_basis: u64,
    pub side: Side,
    /// Where its strategy's state starts among the position's.
    pub state: u32,
    /// How many turns it has had since the position last changed.
    pub calm_turns: u32,
    pub standing: Standing,
    /// False for one that cycles.
    pub has_strategy: bool,
}

impl Monster {
    /// The `stat_basis` of one that has no such hook, and of one for which it is yet to be worked out.
    pub const NO_BASIS: u64 = 0;
    pub const NEW_BASIS: u64 = u64::MAX;

    #[inline(always)]
    pub fn forget_basis(&mut self) {
        (self.stat_basis, self.plain_basis) = (Self::NEW_BASIS, Self::NEW_BASIS);
    }

    #[inline(always)]
    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    #[inline(always)]
    pub fn is_in(&self) -> bool {
        matches!(self.standing, Standing::In | Standing::Summoned)
    }

    /// Whether it takes turns, and can be aimed at.
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.is_in() && self.is_alive()
    }

    /// Whether its turn comes before that of `first`, to whom a tie goes.
    #[inline(always)]
    pub fn is_before(&self, first: &Monster) -> bool {
        self.next_turn_time < first.next_turn_time
    }

    #[inline(always)]
    pub fn skills(&self) -> impl ExactSizeIterator<Item = SkillId> + Clone + use<> {
        (self.first_skill..self.end_skill).map(SkillId)
    }

    pub fn owns(&self, skill: SkillId) -> bool {
        (self.first_skill..self.end_skill).contains(&skill.0)
    }

    /// The next in its cycle of moves.
    #[inline(always)]
    pub fn skill_after(&self, skill: SkillId) -> SkillId {
        SkillId(if skill.0 + 1 < self.end_skill { skill.0 + 1 } else { self.first_skill })
    }

    #[inline(always)]
    pub fn continue_after(&mut self, skill: SkillId) {
        self.next_skill = self.skill_after(skill);
    }

    /// Keeps its health between 0 and its maximum, and returns the change that it made.
    #[inline(always)]
    pub fn change_health(&mut self, amount: i32) -> i32 {
        let change = match amount {
            0.. => amount.min(self.max_hp - self.hp),
            _ if self.hp + amount > 0 => amount,
            _ => {
                std::hint::cold_path();
                -self.hp
            }
        };
        self.hp += change;
        change
    }
}

/// What a monster does with its turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plan {
    /// With no target, the skill's aim picks one.
    Use(SkillId, Option<MonsterId>),
    Switch(MonsterId),
}
