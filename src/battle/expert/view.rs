//! A position as the network sees it. It names the two teams and not their seats, so that one
//! network plays both seat orders. It never shows the plans of a round.

use std::hash::BuildHasher;

use fearless_simd::Simd;
use rustc_hash::FxBuildHasher;

use super::network::{Block, Input, Network, Rows};
use super::row::Wide;
use crate::battle::position::{Plan, Standing};
use crate::battle::{Battle, Entity, Holder, Hook, MonsterId, Side, Value};

/// The part of a result that is the lead in health, which teaches even where one side always wins.
/// With more, a sure winner would put its win off to heal.
const LEAD_SHARE: f32 = 0.1;

#[derive(Clone, Copy)]
enum Feature {
    Time,
    Turn,
    Monster,
    Fallen,
    LastMove,
    Uses,
    Spent,
    SkillState,
    Effect,
    Use,
    Pass,
    Switch,
}

#[inline(always)]
fn block(feature: Feature, who: u32, what: u32) -> Block {
    Block((feature as u64) << 56 | u64::from(who) << 32).with(what)
}

/// Each engine has its own numbers for texts, and a network is shared among them.
#[inline]
fn text_hash(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

#[derive(Clone, Copy)]
pub(super) struct View {
    /// The seat of the team whose prospects the network gives.
    pub home: Side,
}

/// The rows of the outputs.
#[derive(Clone, Copy)]
pub(super) struct Outputs {
    /// What the home team plays for: a win, and a little for its lead in health.
    pub worth: u32,
    pub win_rate: u32,
}

/// A plan, and the row that tells how much better it is than others.
pub(super) type Candidate = (Plan, Option<u32>);

struct Inputs<'a, R> {
    rows: &'a mut R,
    list: &'a mut Vec<Input>,
}

impl<R: Rows> Inputs<'_, R> {
    #[inline(always)]
    fn add(&mut self, block: Block, strength: f32) {
        self.list.extend(self.rows.first_row(block, 1).map(|row| (row, strength)));
    }

    /// A number from 0 to `last`, shared between the two rows that are nearest to it.
    #[inline(always)]
    fn add_between(&mut self, first: u32, last: u32, number: f32) {
        let number = if number > 0.0 { number.min(last as f32) } else { 0.0 };
        let lower = (number as u32).min(last - 1);
        let upper_share = number - lower as f32;
        self.list.extend([(first + lower, 1.0 - upper_share), (first + lower + 1, upper_share)]);
    }

    /// A number of any size from 0. One row learns what more of it is worth, and the rest how each size differs
    /// from that. Small ones are told apart best.
    #[inline(always)]
    fn add_amount(&mut self, block: Block, amount: f32) {
        if let Some(first) = self.rows.first_row(block, 18) {
            let size = if amount <= 8.0 { amount } else { (2.0 * (32.0 * amount).sqrt().sqrt()).min(40.0) };
            self.list.extend([(first, 0.3 * (size - 2.0)), (first + 1 + (size as u32).min(16), 1.0)]);
        }
    }

    fn add_state(&mut self, battle: &Battle, block: Block, entity: Entity) {
        for (word, index) in battle.position.state[battle.position.state_range(entity)].iter().zip(0_u32..) {
            let block = block.with(index).with(word.tag());
            match word.value() {
                Value::Number(number) => self.add_amount(block.with(number < 0.0), number.abs() as f32),
                Value::Bool(value) => self.add(block.with(value), 1.0),
                Value::Text(text) => self.add(block.with(text_hash(&battle.host.text(text))), 1.0),
                _ => self.add(block, 1.0),
            }
        }
    }
}

impl View {
    /// The team whose name comes first is at home.
    pub fn of(battle: &Battle) -> Self {
        let [one, two] = Side::BOTH.map(|side| battle.team(side).name());
        Self { home: if one <= two { Side::One } else { Side::Two } }
    }

    /// 1 for the home team, and -1 for the other.
    pub fn sign(self, side: Side) -> f32 {
        if side == self.home { 1.0 } else { -1.0 }
    }

    /// A monster's team, and its place there. All that were summoned have one place.
    #[inline(always)]
    fn who(self, battle: &Battle, id: MonsterId) -> u32 {
        let side = battle[id].side;
        let earlier = if side == Side::One { 0 } else { battle.team(Side::One).members.len() as u32 };
        let place = if id.0 < battle.position.specs.set_up_monsters { 3 + id.0 - earlier } else { 2 };
        place << 1 | u32::from(side != self.home)
    }

    pub fn outputs(self, battle: &Battle, me: MonsterId) -> Outputs {
        let team = u32::from(!battle.setup.is_in_rounds && battle[me].side != self.home);
        Outputs { worth: team, win_rate: Network::OUTPUTS / 2 + team }
    }

    /// Adds to `list` the features of the position in which `me` chooses.
    pub fn describe(self, battle: &Battle, me: MonsterId, rows: &mut impl Rows, list: &mut Vec<Input>) {
        let (position, mut inputs) = (&battle.position, Inputs { rows, list });
        let turns = if battle.setup.is_in_rounds {
            [0; 2]
        } else {
            [self.who(battle, me), self.who(battle, position.earliest())]
        };
        inputs.add(block(Feature::Time, turns[0], turns[1] << 1 | self.home as u32), 1.0);
        if position.hooks.has(Hook::Judge) || battle.setup.turn_limit < 1_000 {
            inputs.add_amount(block(Feature::Turn, 0, 0), position.turn as f32 / 4.0);
        }
        for id in position.monster_ids().filter(|&id| battle[id].standing != Standing::Outside) {
            self.describe_monster(battle, id, me, &mut inputs);
        }
        for listener in &position.listeners {
            let effect = &battle[listener.effect];
            if effect.spec.is_rule && effect.room == 0 {
                continue;
            }
            let who = match effect.holder {
                Holder::Field => 0,
                Holder::Side(side) => 2 + u32::from(side != self.home),
                Holder::Monster(id) => self.who(battle, id),
            };
            // Its texts tell it from its namesakes: which stat it raises, which move it bars.
            let mut name = block(Feature::Effect, who, 0).with(text_hash(&effect.spec.sheet.name.text));
            for (_, value) in &effect.spec.script.params {
                if let Value::Text(text) = *value {
                    name = name.with(text_hash(&battle.host.text(text)));
                }
            }
            if !effect.spec.is_rule {
                inputs.add_amount(name, effect.turns_left as f32);
            }
            if effect.room > 0 {
                inputs.add_state(battle, name, Entity::Effect(listener.effect));
            }
        }
    }

    #[inline]
    fn describe_monster(self, battle: &Battle, id: MonsterId, me: MonsterId, inputs: &mut Inputs<impl Rows>) {
        const LOW_HEALTH: i32 = 48;
        const FREE_USES: i32 = 10;
        let (monster, who, position) = (&battle[id], self.who(battle, id), &battle.position);
        if !monster.is_alive() {
            return inputs.add(block(Feature::Fallen, who, 0), 1.0);
        }
        let share = monster.hp as f32 / monster.max_hp as f32;
        if let Some(first) = inputs.rows.first_row(block(Feature::Monster, who, 0), 26 + LOW_HEALTH as usize)
        {
            inputs.list.push((first + 25, 4.0 * (share - 0.5)));
            inputs.add_between(first, 16, 16.0 * share);
            if monster.is_in() && id != me && !battle.setup.is_in_rounds {
                let wait = (monster.next_turn_time - position.now) / monster.speed_score;
                inputs.add_between(first + 17, 7, 4.0 * wait as f32);
            }
            let steps = monster.hp / (monster.max_hp / 128 + 1);
            if monster.is_in() && steps < LOW_HEALTH {
                inputs.list.push((first + 26 + steps as u32, 0.6));
            }
        }
        if !monster.is_in() {
            return;
        }
        let last = monster.last_skill.map_or(0, |skill| (1 + skill.0).wrapping_sub(monster.first_skill));
        inputs.add(block(Feature::LastMove, who, last), 0.2);
        for (skill, index) in monster.skills().zip(0..) {
            let (left, spec) = (battle[skill].usage_left, position.skill_spec(skill));
            // In a long battle even many uses run out.
            let spent = spec.usage_limit.saturating_sub(left).saturating_sub(FREE_USES);
            if spent > 0 {
                inputs.add(block(Feature::Spent, who, index), 2.0 * spent as f32 / spec.usage_limit as f32);
            }
            if left < 8 {
                inputs.add_amount(block(Feature::Uses, who, index), left as f32);
            }
            if !position.state.is_empty() && !spec.script.state.is_empty() {
                inputs.add_state(battle, block(Feature::SkillState, who, index), Entity::Skill(skill));
            }
        }
    }

    /// Lists the choices of `me`, of which only one does nothing for want of uses.
    #[inline]
    pub fn list_candidates(
        self,
        battle: &Battle,
        me: MonsterId,
        rows: &mut impl Rows,
        list: &mut Vec<Candidate>,
    ) {
        let (who, mut has_pass) = (self.who(battle, me), false);
        list.clear();
        for plan in battle.plans_of(me) {
            let name = match plan {
                Plan::Use(skill, _)
                    if battle[skill].usage_left == 0 && !battle[skill].hooks.has(Hook::UseSkill) =>
                {
                    if std::mem::replace(&mut has_pass, true) {
                        continue;
                    }
                    block(Feature::Pass, who, 0)
                }
                Plan::Use(skill, target) => {
                    let target = target.map_or(0, |target| self.who(battle, target));
                    block(Feature::Use, who, skill.0 - battle[me].first_skill).with(target)
                }
                Plan::Switch(member) => block(Feature::Switch, who, self.who(battle, member)),
            };
            list.push((plan, rows.first_row(name, 1)));
        }
    }

    /// The worth and the win rate of a battle that has ended, for the home team.
    pub fn result(self, battle: &Battle) -> Option<[f32; 2]> {
        let won = battle.outcome()?.winner().map_or(0.0, |side| self.sign(side));
        Some([0.5 + 0.5 * ((1.0 - LEAD_SHARE) * won + LEAD_SHARE * self.lead(battle)), 0.5 + 0.5 * won])
    }

    /// The share of its health that the home team has, less the other's.
    pub fn lead(self, battle: &Battle) -> f32 {
        let [own, other] = [self.home, self.home.other()].map(|side| {
            let [hp, max_hp] = battle.health(side);
            hp as f32 / max_hp as f32
        });
        own - other
    }
}

/// How much better a choice looks than others. One that has never come up looks worst.
#[inline(always)]
pub(super) fn promise<S: Simd>(network: &Network, hidden: Wide<S>, &(_, row): &Candidate) -> f32 {
    let Some(row) = row else { return f32::MIN };
    network.output(row, hidden)
}

/// The indices of the one that looks best, and of the next best. Of equals, the first is better.
#[inline(always)]
pub(super) fn most_promising<S: Simd>(
    network: &Network,
    hidden: Wide<S>,
    candidates: &[Candidate],
) -> [usize; 2] {
    let [mut best, mut second] = [(0, f32::MIN); 2];
    for (index, candidate) in candidates.iter().enumerate() {
        let own = (index, promise(network, hidden, candidate));
        let lesser = if own.1 > best.1 { std::mem::replace(&mut best, own) } else { own };
        second = if lesser.1 > second.1 { lesser } else { second };
    }
    [best.0, second.0]
}
