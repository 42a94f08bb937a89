//! What makes two positions equal: all that they hold, but for slots, serials and tallies.

use std::hash::{Hash, Hasher};

use super::{Outcome, Plan, Position};
use crate::battle::{Entity, Holder, MonsterId, Side, Word};

impl Position {
    /// Gives `write` all that it holds, in words.
    #[inline]
    pub(crate) fn write_key(&self, write: &mut impl FnMut(u64)) {
        self.write_timeless(write);
        self.write_time(write);
    }

    /// All that a calm turn leaves as it is.
    pub(in crate::battle) fn write_timeless(&self, write: &mut impl FnMut(u64)) {
        write(pair(self.monsters.len() as u32, self.skills.len() as u32));
        for (monster, spec) in self.monsters.iter().zip(&self.specs.monsters) {
            write(pair(monster.hp as u32, monster.max_hp as u32));
            write(pair(spec.sheet.name.symbol.0, (monster.side as u32) << 8 | monster.standing as u32));
        }
        for ((skill, spec), id) in self.skills.iter().zip(&self.specs.skills).zip(0..) {
            write(pair(skill.usage_left as u32, spec.sheet.name.symbol.0));
            if id >= self.specs.set_up_skills {
                // What was cast or summoned is not in the set-up, so its name alone may not tell it.
                write(pair(skill.owner.0, skill.script.0));
                write(pair(skill.strength as u32, spec.aim as u32));
            }
            self.write_state(skill.state as usize..skill.state as usize + spec.script.state.len(), write);
        }
        write(self.listeners.len() as u64);
        if self.listeners.is_empty() {
            return;
        }
        // The order among the effects of different monsters never shows.
        for id in self.holders().flat_map(|holder| self.held_by(holder)) {
            let effect = &self[id];
            write(Word::from(Entity::from(effect.holder)).0);
            write(pair(effect.spec.script.id.0, effect.spec.sheet.name.symbol.0));
            write(pair(effect.turns_left, effect.parts));
            write(pair(number(effect.source), effect.spec.sheet.tags.len() as u32));
            effect.spec.sheet.tags.iter().for_each(|tag| write(tag.0.into()));
            self.write_state(self.state_range(Entity::Effect(id)), write);
        }
    }

    fn write_time(&self, write: &mut impl FnMut(u64)) {
        write(pair(self.turn, self.round));
        let ending = self.outcome.map_or(0, |outcome| match outcome {
            Outcome::Win(side) => 1 + side as u32,
            Outcome::Draw(reason) => 3 + reason as u32,
        });
        let is_calm = self.calm.is_some();
        let calm = u32::from(is_calm) << 1 | u32::from(self.is_calm_broken);
        write(pair(number(self.chooser), (self.plans.len() as u32) << 8 | calm << 4 | ending));
        for (id, monster) in self.monster_ids().zip(&self.monsters) {
            write(monster.next_turn_time.to_bits());
            write(pair(monster.next_skill.0, monster.last_skill.map_or(u32::MAX, |skill| skill.0)));
            if is_calm {
                write(monster.calm_turns.into());
            }
            if monster.has_strategy {
                self.write_state(self.state_range(Entity::Strategy(id)), write);
            }
        }
        if let Some(gained) = &self.gained {
            let is_in_turn = self.chooser.is_some() && gained.turn == self.turn;
            let amounts = gained.in_battle.iter().chain(gained.in_turn.iter().filter(|_| is_in_turn));
            amounts.flatten().for_each(|amount| write(amount.to_bits()));
        }
        for &(monster, plan) in &self.plans {
            write(monster.0.into());
            write(match plan {
                Plan::Use(skill, target) => pair(skill.0, number(target)),
                Plan::Switch(member) => pair(u32::MAX, member.0),
            });
        }
        // On the clock, a choice is made in the middle of a turn.
        if self.chooser.is_some() && self.round == 0 {
            write(self.now.to_bits());
            for holder in self.holders() {
                for listener in self.listeners.iter().filter(|listener| listener.audience == holder.into()) {
                    let timed_in = self[listener.effect].timed_in;
                    write(pair((listener.since == self.turn).into(), (timed_in == self.turn).into()));
                }
            }
        }
    }

    fn holders(&self) -> impl Iterator<Item = Holder> {
        let shared = [Holder::Field, Holder::Side(Side::One), Holder::Side(Side::Two)];
        shared.into_iter().chain(self.monster_ids().map(Holder::Monster))
    }

    /// A handle to an effect counts as that effect's place among all that are attached.
    #[inline]
    fn write_state(&self, range: std::ops::Range<usize>, write: &mut impl FnMut(u64)) {
        for &word in &self.state[range] {
            write(match word.entity() {
                Some(Entity::Effect(id)) => {
                    let mut attached = self.holders().flat_map(|holder| self.held_by(holder));
                    pair(
                        word.tag(),
                        attached.position(|other| other == id).map_or(u32::MAX, |rank| rank as u32),
                    )
                }
                _ => word.0,
            });
        }
    }
}

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn number(monster: Option<MonsterId>) -> u32 {
    monster.map_or(u32::MAX, |monster| monster.0)
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|position| {
            let mut key = Vec::with_capacity(64);
            position.write_key(&mut |word| key.push(word));
            key
        });
        own == others
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.write_key(&mut |word| hasher.write_u64(word));
    }
}
