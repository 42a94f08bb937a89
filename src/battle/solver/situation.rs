//! Plays a turn once for many positions.
//!
//! A turn seldom depends on the health of the two leads, but for whether they fall, or on uses of which many
//! are left. So positions that differ only in such things are one *situation*. A turn is played at one pair of
//! healths, and holds for all that are within its leeway.

use std::mem::replace;

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::deadline::Deadline;
use super::key::Key;
use super::span::{Healths, Span, each};
use crate::battle::runner::{Details, Grain};
use crate::battle::{Battle, MonsterId, Position, Side, SkillId};
use crate::diagnostic::{Diagnostic, Result};

pub(super) struct Situation {
    /// It has the fewest uses of all that it stands for.
    position: Position,
    /// Whether it is just as the watch for a stalemate has noted it, which is then so at any health.
    is_as_noted: bool,
}

impl Situation {
    /// Puts the battle in it, at these healths.
    pub fn enter(&self, battle: &mut Battle, healths: Healths) {
        battle.restore(&self.position);
        for (lead, hp) in self.position.leads.into_iter().zip(healths) {
            battle[lead].hp = hp;
        }
        if self.is_as_noted {
            battle.note_as_it_is();
        }
    }
}

/// How a turn goes, from any of the healths in its `span`.
#[derive(Default)]
pub(super) struct Step {
    pub span: Span,
    /// What each side wins in the ways that end the battle.
    pub won: [f64; 2],
    pub ways: Vec<Way>,
}

impl Step {
    pub fn add_to(&self, key: &mut Key) {
        let pair = |[one, two]: Healths| u64::from(one as u32) << 32 | u64::from(two as u32);
        let [won, lost] = self.won.map(f64::to_bits);
        let own = [pair(self.span.low), pair(self.span.high), won, lost, self.ways.len() as u64];
        let ways = self.ways.iter().flat_map(|way| [way.to as u64, pair(way.change), way.share.to_bits()]);
        own.into_iter().chain(ways).for_each(|word| key.add(word));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Way {
    /// The number of the situation that it leads to.
    pub to: usize,
    pub change: Healths,
    pub share: f64,
}

pub(super) enum Stop {
    Fault(Diagnostic),
    /// It is out of memory or of time.
    Full,
    /// These details have turned out to matter, after positions that differ in them were merged.
    Blurred(Details),
}

/// Does `work` from the battle's position, telling more details apart each time that it stops for want of them.
pub(super) fn tell_apart<T>(
    battle: &mut Battle,
    mut details: Details,
    mut work: impl FnMut(&mut Battle, Details) -> Result<T, Stop>,
) -> Result<T, Stop> {
    /// A move with fewer uses is likely to run out.
    const AMPLE_USES: i32 = 16;
    let start = battle.position.clone();
    details |= uses_where(&start, |left| left < AMPLE_USES);
    loop {
        let done = work(battle, details);
        battle.restore(&start);
        let Err(Stop::Blurred(more)) = done else { return done };
        details |= more;
    }
}

/// The situations that some number of turns or rounds lead to.
pub(super) struct Layer {
    pub situations: Vec<Situation>,
    pub numbers: FxHashMap<Key, usize>,
    pub bytes: usize,
    told_apart: Details,
    /// Those in which merged positions have differed, here or in an earlier layer.
    blurred: Details,
}

impl Layer {
    pub fn first(told_apart: Details) -> Self {
        let (situations, numbers) = Default::default();
        Self { situations, numbers, bytes: 0, told_apart, blurred: Details::NONE }
    }

    /// Gives all that it holds, and becomes the next layer.
    pub fn move_on(&mut self) -> Self {
        replace(self, Self { blurred: self.blurred, ..Self::first(self.told_apart) })
    }

    /// Goes through the ways of `play`, and adds the situations that they lead to, in `room` bytes and in time.
    pub fn play(
        &mut self,
        battle: &mut Battle,
        play: impl Fn(&mut Battle) -> Result<()>,
        room: usize,
        deadline: &Deadline,
    ) -> Result<Step, Stop> {
        let (healths, leads, mut step) = (battle.lead_healths(), battle.position.leads, Step::default());
        // Lists grow by doubling, and have both their old and their new room as they do.
        let fits = |layer: &Self, step: &Step| {
            layer.bytes + 3 * size_of_val(&*step.ways) <= room && !deadline.has_passed()
        };
        battle.runner.scope.seen = Details::NONE;
        battle.runner.scope.leeway.take();
        let visit = |battle: &mut Battle, share: f64| {
            battle.note_what_mattered(leads);
            if let Some(outcome) = battle.outcome() {
                let rate = Bounds::of(outcome).low;
                step.won = [step.won[0] + share * rate, step.won[1] + share * (1.0 - rate)];
            } else {
                let change = each(battle.lead_healths(), healths, i32::wrapping_sub);
                step.ways.push(Way { to: self.add(battle), change, share });
            }
            Ok(fits(self, &step))
        };
        battle.visit_outcomes(Grain::Exact, |battle| battle.as_job(&play), visit).map_err(Stop::Fault)?;
        let scope = &battle.runner.scope;
        if !fits(self, &step) {
            return Err(Stop::Full);
        } else if scope.seen.0 & self.blurred.0 != 0 {
            return Err(Stop::Blurred(scope.seen));
        }
        let [[less_one, more_one], [less_two, more_two]] = scope.leeway.take();
        step.span.low = each(healths, [less_one, less_two], i32::saturating_sub);
        step.span.high = each(healths, [more_one, more_two], i32::saturating_add);
        step.ways.sort_unstable_by_key(|way| (way.to, way.change));
        step.ways.dedup_by(|way, kept| {
            let is_alike = (way.to, way.change) == (kept.to, kept.change);
            kept.share += if is_alike { way.share } else { 0.0 };
            is_alike
        });
        Ok(step)
    }

    /// The number of the battle's situation.
    pub fn add(&mut self, battle: &mut Battle) -> usize {
        let key = battle.situation_key(self.told_apart);
        let number = *self.numbers.entry(key).or_insert(self.situations.len());
        let Some(Situation { position: known, .. }) = self.situations.get_mut(number) else {
            self.bytes += battle.position.size() + 3 * (size_of::<Situation>() + size_of::<(Key, usize)>());
            self.situations
                .push(Situation { position: battle.position.clone(), is_as_noted: battle.is_unchanged() });
            return number;
        };
        for (id, (own, other)) in (0..).zip(known.skills.iter_mut().zip(&battle.position.skills)) {
            if own.usage_left != other.usage_left {
                own.usage_left = own.usage_left.min(other.usage_left);
                self.blurred |= Details::uses(SkillId(id));
            }
        }
        for id in known.monster_ids().filter(|&id| known[id].last_skill != battle[id].last_skill) {
            self.blurred |= Details::moves(id);
        }
        number
    }
}

impl Battle {
    pub(super) fn lead_healths(&self) -> Healths {
        self.position.leads.map(|lead| self[lead].hp)
    }

    pub(super) fn situation_key(&mut self, told_apart: Details) -> Key {
        if self.has_moved_from_note() {
            return Key::whole(&self.position);
        }
        let leads = self.position.leads;
        let healths = leads.map(|lead| replace(&mut self[lead].hp, -1));
        let key = Key::without_moves(&mut self.position).with(told_apart, &self.position);
        leads.into_iter().zip(healths).for_each(|(lead, hp)| self[lead].hp = hp);
        key
    }

    /// Whether the watch for a stalemate holds another position, which the turn might yet come back to.
    fn has_moved_from_note(&self) -> bool {
        self.position.calm.is_some() && !self.is_unchanged()
    }

    /// Notes what the rules themselves have gone by, in a turn that began with these `leads`.
    fn note_what_mattered(&mut self, leads: [MonsterId; 2]) {
        let spent = uses_where(&self.position, |left| left == 0);
        self.runner.scope.seen |= if self.has_moved_from_note() { Details::ALL } else { spent };
        let scope = &self.runner.scope;
        for side in Side::BOTH {
            scope.leeway.note_room(&self[leads[side]], 0);
            if self.position.leads[side] != leads[side] || scope.seen == Details::ALL {
                scope.leeway.pin(side);
            }
        }
    }
}

/// The uses of those skills for whose uses left it `holds`.
fn uses_where(position: &Position, holds: impl Fn(i32) -> bool) -> Details {
    let skills = (0..position.specs.set_up_skills).map(SkillId);
    let found = skills.filter(|&skill| holds(position[skill].usage_left));
    found.fold(Details::NONE, |all, skill| all | Details::uses(skill))
}
