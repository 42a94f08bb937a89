//! What each move has done, over all the plays of a battle.

use std::rc::Rc;

use crate::battle::position::Credit;
use crate::battle::{Battle, Side, SkillId, Symbol};

/// What a move has done, over all the battles that one `Battle` has played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Turns on which it acted.
    pub uses: u64,
    /// Turns on which it was chosen but was spent or cancelled.
    pub wasted: u64,
    /// Health taken from the other side by it, and by what it attached, cast and summoned.
    pub damage: u64,
}

#[derive(Clone, Copy, Default)]
struct Row {
    uses: u64,
    wasted: u64,
    /// The health that it has taken from each side.
    damage: [u64; 2],
}

/// The default has no rows, and so counts nothing.
#[derive(Clone, Default)]
pub(in crate::battle) struct Tallies {
    /// One for each move of the set-up, and then one for each of `others`.
    rows: Vec<Row>,
    moves: usize,
    /// The rules and effects that no move attached.
    others: Vec<Symbol>,
}

impl Tallies {
    pub fn new(moves: usize) -> Self {
        Self { rows: vec![Row::default(); moves], moves, others: Vec::new() }
    }

    #[inline(always)]
    pub fn count_turn(&mut self, skill: SkillId, has_acted: bool) {
        // Only a move's row is ever asked for these.
        if let Some(row) = self.rows.get_mut(skill.0 as usize) {
            *(if has_acted { &mut row.uses } else { &mut row.wasted }) += 1;
        } else {
            std::hint::cold_path();
        }
    }

    #[inline(always)]
    pub fn count_damage(&mut self, credit: Credit, victim: Side, damage: u32) {
        if let Some(row) = self.rows.get_mut(credit.0 as usize) {
            row.damage[victim] += u64::from(damage);
        } else {
            std::hint::cold_path();
        }
    }

    /// The row of a rule or an effect that no move attached.
    pub fn credit_to(&mut self, name: Symbol) -> Credit {
        if self.rows.is_empty() {
            return Credit::NONE;
        }
        let index = self.others.iter().position(|&other| other == name).unwrap_or_else(|| {
            self.others.push(name);
            self.rows.push(Row::default());
            self.others.len() - 1
        });
        Credit((self.moves + index) as u32)
    }
}

impl Battle {
    pub(super) fn tally(&self, skill: SkillId) -> Tally {
        let Tallies { rows, moves, .. } = &self.runner.tallies;
        let Row { uses, wasted, damage } = rows[..*moves].get(skill.0 as usize).copied().unwrap_or_default();
        Tally { uses, wasted, damage: damage[self[self[skill].owner].side.other()] }
    }

    /// The damage to the opponents of `side` that is in the tally of none of its moves, by the name of
    /// what did it: a rule, an effect that was held from the start, or a move of their own.
    pub fn other_damage(&self, side: Side) -> Vec<(Rc<str>, u64)> {
        let Tallies { rows, moves, others } = &self.runner.tallies;
        let skills = (0..*moves as u32).map(SkillId);
        let skills = skills.map(|id| {
            (self[self[id].owner].side != side).then(|| self.position.skill_spec(id).sheet.name.symbol)
        });
        let mut found: Vec<(Rc<str>, u64)> = Vec::new();
        for (name, row) in skills.chain(others.iter().copied().map(Some)).zip(rows) {
            let Some(name) = name.filter(|_| row.damage[side.other()] > 0).map(|name| self.host.text(name))
            else {
                continue;
            };
            match found.iter_mut().find(|(known, _)| *known == name) {
                Some((_, damage)) => *damage += row.damage[side.other()],
                None => found.push((name, row.damage[side.other()])),
            }
        }
        found
    }
}
