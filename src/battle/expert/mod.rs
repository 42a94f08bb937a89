//! The strategy that learns a match-up by playing itself.
//!
//! What it learns depends on the two teams, the rules and the amount of practice, and on nothing
//! else. So a battle is the same in every command, on any thread, whatever was played before.

mod choosing;
mod network;
mod practice;
mod view;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use choosing::{Judge, Judgement};
use network::Network;
use practice::Practice;
use view::View;

use super::position::Plan;
use super::runner::Details;
use super::setup::Mode;
use super::{Battle, MonsterId, Side, Terms};
use crate::diagnostic::Result;
use crate::limits::{MEGABYTE, exceeded};
use crate::random::Roll;

/// The turns that a `practice` of 1 plays for each monster, up to twelve of them.
const TURNS_EACH: u32 = 55_000;

/// What one of a match-up's networks has been taught.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Course {
    practice: f64,
    /// If it is a challenger, whether it plays the home team.
    challenges_for_home: Option<bool>,
}

/// The networks of one battle.
#[derive(Clone, Default)]
pub(in crate::battle) struct Experts {
    networks: Vec<(Course, Rc<Network>)>,
    /// The sides that have practised against what the other has learnt.
    challengers: [bool; 2],
}

/// The networks that an engine has learnt lately, each under all that it depends on.
#[derive(Default)]
pub(in crate::battle) struct Learnt(RefCell<VecDeque<(String, Rc<Network>)>>);

impl Learnt {
    const MOST_BYTES: usize = 16 * MEGABYTE;

    fn find(&self, key: &str) -> Option<Rc<Network>> {
        self.0.borrow().iter().find(|known| known.0 == key).map(|known| known.1.clone())
    }

    fn keep(&self, key: String, network: &Rc<Network>) {
        let (mut all, mut bytes) = (self.0.borrow_mut(), 0);
        all.retain(|(key, network)| {
            bytes += key.len() + network.size();
            bytes < Self::MOST_BYTES
        });
        all.push_front((key, network.clone()));
    }
}

impl Battle {
    /// For each of [`choices`](Self::choices), the win rate that `expert` gives the side that chooses.
    /// It plays on to the next decision, if none is pending. It first has to learn the match-up.
    pub fn expert_odds(&mut self) -> Result<Vec<f64>> {
        self.decision()?;
        let Some(me) = self.position.chooser else { return Ok(Vec::new()) };
        self.as_job(|battle| {
            let (network, plans) = (battle.network(battle.course(me, 1.0))?, battle.plans_of(me));
            let judged = Judge { network: &network, view: View::of(battle), inputs: Vec::new() }
                .judge(battle, me, &plans)?;
            Ok(judged.iter().map(|one| f64::from(one.win_rate).clamp(0.0, 1.0)).collect())
        })
    }

    /// Whether any monster of `side` has a strategy that learns.
    pub(crate) fn learns(&self, side: Side) -> bool {
        self.position.members(side).any(|id| self.position.practice(id) > 0.0)
    }

    /// Has the monsters of `side` that learn start afresh, and practise against what they would else have learnt.
    pub(crate) fn challenge_with(&mut self, side: Side) {
        self.runner.experts.challengers[side] = true;
    }

    /// What `me` chooses after this much `practice`.
    #[inline(never)]
    pub(super) fn expert_plan(&mut self, me: MonsterId, practice: f64) -> Result<Plan> {
        let cycled = Plan::Use(self[me].next_skill, None);
        if self.plans_of(me).len() < 2 {
            return Ok(cycled);
        }
        self.runner.scope.seen = Details::ALL;
        let (network, view) = (self.network(self.course(me, practice))?, View::of(self));
        let plans = view.shortlist(self, me, &network);
        if plans.len() < 2 {
            return Ok(plans.first().copied().unwrap_or(cycled));
        }
        let judged =
            Judge { network: &network, view, inputs: Vec::with_capacity(32) }.judge(self, me, &plans)?;
        let mut rest = 1.0;
        for Judgement { plan, share, .. } in judged.into_iter().filter(|one| one.share > 0.0) {
            if share >= rest - 1e-9 || self.roll(Roll::Chance(share / rest), Mode::Choosing)? != 0.0 {
                return Ok(plan);
            }
            rest -= share;
        }
        Ok(plans[0])
    }

    fn course(&self, me: MonsterId, practice: f64) -> Course {
        let side = self[me].side;
        let challenges_for_home = self.runner.experts.challengers[side].then(|| side == View::of(self).home);
        Course { practice, challenges_for_home }
    }

    fn network(&mut self, course: Course) -> Result<Rc<Network>> {
        if let Some((_, network)) = self.runner.experts.networks.iter().find(|known| known.0 == course) {
            return Ok(network.clone());
        }
        let home = View::of(self).home;
        let key =
            format!("{:?}", (course, self.team(home), self.team(home.other()), &self.setup.terms.rules));
        let network = match self.host.learnt.find(&key) {
            Some(network) => network,
            None => {
                let network = Rc::new(self.practise(course, home)?);
                self.host.learnt.keep(key, &network);
                network
            }
        };
        self.runner.experts.networks.push((course, network.clone()));
        Ok(network)
    }

    fn practise(&mut self, course: Course, home: Side) -> Result<Network> {
        let members = self.position.specs.set_up_monsters.min(12);
        let (turns, most) =
            ((course.practice * f64::from(members * TURNS_EACH)) as usize, self.host.limits.turns);
        if turns > most {
            return Err(exceeded("this much `practice` takes too many turns", "turns", most));
        }
        let foe =
            course.challenges_for_home.map(|_| self.network(Course { challenges_for_home: None, ..course }));
        let foe = foe.transpose()?;
        let mut practice = Practice::new(u64::from(foe.is_some()));
        practice.foe = foe.as_deref().zip(course.challenges_for_home.map(|is_home| !is_home));
        let terms = Terms { rules: self.setup.terms.rules.clone(), ..Terms::default() };
        // Namesakes are told apart by their seats, and so keep them.
        let are_namesakes = self.team(home).name() == self.team(home.other()).name();
        let mut battles = [home, if are_namesakes { home } else { home.other() }].map(|first| {
            let teams = [first, first.other()].map(|side| self.team(side).clone());
            let mut battle = Battle::new(self.host.clone(), teams, &terms, false);
            // Scripts print nothing on a copy.
            battle.step_aside(0);
            battle
        });
        let (had_fixed_dice, mut outcome) = (self.host.has_fixed_dice.replace(false), Ok(()));
        self.host.scripts.pause_job(&mut || outcome = practice.run(&mut battles, turns));
        self.host.has_fixed_dice.set(had_fixed_dice);
        outcome.map_err(|fault| fault.note("in a battle that a strategy played for `practice`"))?;
        self.host.scripts.spend_turns(turns).map(|()| practice.network)
    }
}
