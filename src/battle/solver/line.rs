//! What a search has to tell: the odds, the first choices, the main line, and the moves that are never needed.

use super::bounds::{Bounds, Prospects, skill_bit};
use super::deadline::Deadline;
use super::forward::flow_forward;
use super::search::{Search, follow};
use crate::battle::position::Plan;
use crate::battle::runner::Grain;
use crate::battle::{Battle, Entity, MonsterId, Position, Side, SkillId};
use crate::diagnostic::Result;
use crate::limits::MEGABYTE;

/// Who makes the choices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Players {
    /// The monsters' strategies.
    Fixed,
    Best,
}

/// All win rates are the first side's.
pub(crate) struct Analysis {
    pub win_rate: Bounds,
    pub positions: u64,
    /// Whether it ran out of time.
    pub is_late: bool,
    /// In a round, the first side's and then the second's.
    pub choices: Vec<FirstChoice>,
    pub line: Vec<LineStep>,
    /// Each move of the set-up, by its side, monster and name, and whether best play may use it.
    pub moves: Vec<(Side, [String; 2], bool)>,
}

pub(crate) struct FirstChoice {
    pub side: Side,
    pub monster: String,
    pub name: String,
    /// With best play after it.
    pub win_rate: Bounds,
    /// In a round, how often best play makes it.
    pub share: Option<f64>,
}

/// A turn or a round of best play, on middling dice.
pub(crate) struct LineStep {
    /// Each monster that chooses, and its choice.
    pub choices: Vec<[String; 2]>,
    /// Each side's health after it, and the win rate then.
    pub health: [i64; 2],
    pub win_rate: Bounds,
}

impl Battle {
    /// Solves the battle from its beginning, in so many `seconds`. `on_progress` is told how far it has got.
    pub(crate) fn solve(
        &mut self,
        players: Players,
        seconds: f64,
        on_progress: &dyn Fn(f64),
    ) -> Result<Analysis> {
        let deadline = &Deadline::after(seconds);
        let on_progress = &|share: f64| on_progress(share.max(deadline.share_used()).min(0.99));
        // The limit has to hold the rest of the program too, and what the allocator has yet to give back.
        let limit = self.host.limits.solve_megabytes.saturating_mul(MEGABYTE);
        let room = limit - (limit / 8 * 5).min(40 * MEGABYTE + limit / 16);
        self.runner.scope.leeway.is_kept = true;
        if players == Players::Fixed {
            let (win_rate, positions) = flow_forward(self, room, deadline, on_progress)?;
            let (choices, line, moves) = Default::default();
            return Ok(Analysis {
                win_rate,
                positions,
                is_late: deadline.has_passed(),
                choices,
                line,
                moves,
            });
        } else if self.setup.is_in_rounds || self.position.monsters.len() > 2 {
            return self.analyse(&mut Search::new(self, room, deadline, on_progress));
        }
        // A small duel is soonest searched, as is one in which few choices need be looked at.
        let (unopened, mut search) =
            (self.position.clone(), Search::new(self, room / 256, deadline, &|_| {}));
        let analysis = self.analyse(&mut search)?;
        if !search.is_full {
            return Ok(analysis);
        }
        self.restore(&unopened);
        search.go_on_by_sweeping(room, on_progress);
        self.analyse(&mut search)
    }

    fn analyse(&mut self, search: &mut Search) -> Result<Analysis> {
        let unopened = self.position.clone();
        let open = |battle: &mut Battle| {
            battle.start(0)?;
            battle.runner.is_steered = true;
            Ok(())
        };
        let mut win_rate = Bounds::UNKNOWN;
        let whole = |search: &mut Search| {
            let found = search.average(self, Bounds::UNKNOWN, open, Search::prospects)?;
            win_rate = win_rate.within(found.bounds);
            Ok(Prospects { bounds: win_rate, ..found })
        };
        let Prospects { mut used, .. } = search.deepen(whole, |found| found.bounds.is_exact())?;
        let (mut choices, mut line) = (Vec::new(), Vec::new());
        if win_rate.is_exact() {
            self.take_middling_way(open)?;
            search.reach_middling_decision(self)?;
            let are_exact = |choices: &Vec<FirstChoice>| choices.iter().all(|one| one.win_rate.is_exact());
            choices = search.deepen(|search| search.first_choices(self), are_exact)?;
            line = search.main_line(self, &mut used)?;
        } else {
            used = u32::MAX;
        }
        let moves = (0..unopened.skills.len() as u32).map(SkillId).map(|skill| {
            let (owner, bit) = (unopened[skill].owner, skill_bit(Plan::Use(skill, None)));
            let names =
                [Entity::Monster(owner), Entity::Skill(skill)].map(|it| unopened.name(it).to_string());
            (unopened[owner].side, names, used & bit == bit)
        });
        Ok(Analysis {
            win_rate,
            positions: search.positions,
            is_late: search.deadline.has_passed(),
            choices,
            line,
            moves: moves.collect(),
        })
    }

    /// Does `play` with the rolls that leave the median lead in health.
    fn take_middling_way(&mut self, play: impl Fn(&mut Battle) -> Result<()>) -> Result<()> {
        let (mut ways, mut rest) = (Vec::<(i64, f64, Position)>::new(), 1.0);
        let play = |battle: &mut Battle| battle.as_job(&play);
        self.visit_outcomes(Grain::Exact, play, |battle, share| {
            let lead = battle.health(Side::One)[0] - battle.health(Side::Two)[0];
            match ways.binary_search_by_key(&lead, |way| way.0) {
                Ok(index) => ways[index].1 += share,
                Err(index) => ways.insert(index, (lead, share, battle.position.clone())),
            }
            rest -= share;
            Ok(rest > 1e-6)
        })?;
        // Even odds fall now one way and now the other.
        let (mut passed, half) = (0.0, if self.turn() % 4 < 2 { 0.499 } else { 0.501 });
        let median = ways.iter().find(|way| {
            passed += way.1;
            passed >= half
        });
        median.into_iter().for_each(|way| self.restore(&way.2));
        Ok(())
    }

    /// A monster's name, and the words for its plan.
    fn plan_names(&self, me: MonsterId, plan: Plan) -> [String; 2] {
        let name = |id| self.position.name(Entity::Monster(id));
        let words = match plan {
            Plan::Use(skill, None) => self.position.name(Entity::Skill(skill)).to_string(),
            Plan::Use(skill, Some(target)) => {
                format!("{} on {}", self.position.name(Entity::Skill(skill)), name(target))
            }
            Plan::Switch(member) => format!("switch to {}", name(member)),
        };
        [name(me).to_string(), words]
    }
}

impl Search<'_> {
    /// A main line is cut short after so many choices.
    const LONGEST_LINE: usize = 60;

    fn reach_middling_decision(&mut self, battle: &mut Battle) -> Result<()> {
        while battle.position.chooser.is_none() && battle.outcome().is_none() {
            battle.take_middling_way(Battle::approach_decision)?;
            // One sweep from here saves one from each position that can follow.
            self.look_up(battle, 1);
        }
        Ok(())
    }

    /// The plans of all who choose now, in their order; of a mix, the commonest.
    fn best_plans(&mut self, battle: &mut Battle, me: MonsterId) -> Result<(Bounds, Vec<(MonsterId, Plan)>)> {
        if !battle.setup.is_in_rounds {
            let (found, plan) = self.choose(battle, me, Bounds::UNKNOWN)?;
            return Ok((found.bounds, plan.map(|plan| (me, plan)).into_iter().collect()));
        }
        let mut round = self.round(battle)?;
        let commonest =
            |mix: Vec<f64>| (0..mix.len()).min_by(|&a, &b| mix[b].total_cmp(&mix[a])).unwrap_or(0);
        let (found, picks) = match self.saddle(battle, &mut round)? {
            Some(saddle) => saddle,
            None => self.mix(battle, &mut round).map(|(found, mixes)| (found, mixes.map(commonest)))?,
        };
        let plans = |side| battle.position.actives(side).zip(round.choices[side][picks[side]].clone());
        Ok((found.bounds, Side::BOTH.into_iter().flat_map(plans).collect()))
    }

    fn main_line(&mut self, battle: &mut Battle, used: &mut u32) -> Result<Vec<LineStep>> {
        let mut line = Vec::new();
        while let Some(me) = battle.position.chooser.filter(|_| line.len() < Self::LONGEST_LINE) {
            let (bounds, best) = self.best_plans(battle, me)?;
            if !bounds.is_exact() {
                break;
            }
            let choices = best.iter().map(|&(me, plan)| battle.plan_names(me, plan)).collect();
            let plans: Vec<_> = best.into_iter().map(|(_, plan)| plan).collect();
            plans.iter().for_each(|&plan| *used |= skill_bit(plan));
            battle.take_middling_way(follow(&plans))?;
            let win_rate = self.prospects(battle, Bounds::UNKNOWN)?.bounds;
            line.push(LineStep { choices, health: Side::BOTH.map(|side| battle.health(side)[0]), win_rate });
            self.reach_middling_decision(battle)?;
        }
        Ok(line)
    }

    fn first_choices(&mut self, battle: &mut Battle) -> Result<Vec<FirstChoice>> {
        let (Some(me), mut choices) = (battle.position.chooser, Vec::new()) else { return Ok(Vec::new()) };
        if !battle.setup.is_in_rounds {
            for plan in battle.plans_of(me) {
                let win_rate = self.after(battle, &[plan], Bounds::UNKNOWN)?.bounds;
                let [monster, name] = battle.plan_names(me, plan);
                choices.push(FirstChoice { side: battle[me].side, monster, name, win_rate, share: None });
            }
            return Ok(choices);
        }
        let mut round = self.round(battle)?;
        let (_, mixes) = self.mix(battle, &mut round)?;
        for side in Side::BOTH {
            for (own, plans) in round.choices[side].iter().enumerate() {
                let names =
                    battle.position.actives(side).zip(plans).map(|(me, &plan)| battle.plan_names(me, plan));
                let names: Vec<_> = names.collect();
                let [monster, name] =
                    [0, 1].map(|part| names.iter().map(|names| &*names[part]).collect::<Vec<_>>().join(", "));
                let against = mixes[side.other()].iter().enumerate();
                let win_rate = against.fold(Bounds::ZERO, |sum, (other, &share)| {
                    sum.plus(share, round.cell(side, own, other).bounds)
                });
                choices.push(FirstChoice { side, monster, name, win_rate, share: Some(mixes[side][own]) });
            }
        }
        Ok(choices)
    }
}
