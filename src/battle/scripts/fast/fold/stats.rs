//! Folds the requests for a stat that hooks have a say in.

use std::cell::Cell;

use super::{Folder, GoesOn};
use crate::battle::likelihood::rarely;
use crate::battle::position::Monster;
use crate::battle::rules::HookEvent;
use crate::battle::scripts::fast::known::Known;
use crate::battle::scripts::fast::point::{Fork, ForkKind, Guess, Guessed, Point};
use crate::battle::{
    Action, Battle, Entity, Hook, MonsterId, Numbered, Property, SkillId, Symbol, Value, Word,
};
use crate::diagnostic::Result;
use crate::rounding::whole;

#[derive(Clone, Copy)]
pub(super) struct Stat {
    monster: MonsterId,
    skill: Option<SkillId>,
    name: Symbol,
    base: f64,
}

/// Reads a stat, and keeps it for as long as its monster's basis stays.
struct StatReader(Stat, Cell<(u64, Word)>);

impl StatReader {
    fn new(stat: Stat) -> Self {
        Self(stat, Cell::new((Monster::NO_BASIS, Word::number(stat.base))))
    }

    #[inline(always)]
    fn recall(&self, basis: u64) -> Option<Word> {
        match self.1.get() {
            (kept, value) if kept == basis => Some(value),
            _ => (basis == Monster::NO_BASIS).then_some(Word::number(self.0.base)),
        }
    }

    #[inline(always)]
    fn read(&self, battle: &mut Battle) -> Result<Word> {
        let Stat { monster, skill, name, base } = self.0;
        let is_usable = |value| name != Symbol::SPEED_SCORE || value > 0.0;
        let recalled = battle.recall_stat(monster, (name, base), skill).filter(|&value| is_usable(value));
        let value = match recalled {
            Some(value) => value,
            None if name == Symbol::SPEED_SCORE => battle.speed_score(monster)?,
            None => battle.stat(monster, name, base, skill)?,
        };
        let value = if name == Symbol::STRENGTH { Word::number(whole(value)) } else { Word::number(value) };
        if recalled.is_some() {
            self.1.set((battle[monster].stat_basis, value));
        }
        Ok(value)
    }
}

impl<'a> Folder<'a, '_> {
    /// The stat that a request asks for, if it is one that hooks have a say in.
    pub(super) fn stat(&self, action: &Action, subject: Entity) -> Option<Stat> {
        let (monster, skill) = self.battle.stat_subject(subject).filter(|_| self.is_fixed(subject))?;
        let (name, base) = match (action, skill) {
            (Action::Read(Property::SpeedScore), None) => {
                (Symbol::SPEED_SCORE, self.battle[monster].speed_score)
            }
            (Action::Read(Property::Strength), Some(skill)) => {
                (Symbol::STRENGTH, self.battle[skill].strength.into())
            }
            (&Action::Named(name), _)
                if let Some(Value::Number(base)) = self.battle.on_sheet(subject, name) =>
            {
                (name, base)
            }
            _ => return None,
        };
        Some(Stat { monster, skill, name, base })
    }

    /// A stat is likely to be the same again, and most likely as it is on the sheet.
    pub(super) fn read_stat(&mut self, stat: Stat) -> GoesOn {
        let (base, Point { path, node, count }) = (Word::number(stat.base), self.point());
        let slot = self.new_slot(Word::NIL);
        let guess = Guess { register: count as u16, slot, kind: Guessed::Stat, tried: 1 };
        let (monster, reader) = (stat.monster, self.arena.add(StatReader::new(stat)));
        let keep = move |value| {
            slot.set(value);
            value == base
        };
        let full = move |battle: &mut Battle, _: &mut HookEvent| reader.read(battle).map(keep);
        let point = Point { path, node: node + 1, count: count + 1 };
        for_monster!(monster => self.check(
            Fork { point, ..self.fork(ForkKind::Guess(guess)) },
            move |battle, _| match battle[monster] {
                Monster { hooks, .. } if !rarely!(hooks.has(Hook::Stat)) => Some(true),
                Monster { stat_basis, .. } => reader.recall(stat_basis).map(keep),
            },
            full,
        ));
        self.define(Known::Constant(base));
        // Where hooks have a say, the path may never go this way.
        !self.battle[monster].hooks.has(Hook::Stat) || {
            self.node += 1;
            self.wait(ForkKind::Onward)
        }
    }
}
