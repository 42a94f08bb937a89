//! The strategy that learns a match-up by playing itself.
//!
//! What it learns depends on the two teams, the rules and the amount of practice, and on nothing
//! else. So a battle is the same in every command, on any thread, whatever was played before.

mod challenge;
mod choosing;
mod learnt;
mod luck;
mod network;
mod practice;
mod row;
mod view;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use challenge::Gain;
use challenge::Lesson;
use choosing::{Judge, Mix};
pub(crate) use learnt::Learnt;
use learnt::Subject;
use rustc_hash::FxHashMap;
use view::View;

use super::position::Plan;
use super::runner::Details;
use super::solver::Key;
use super::{Battle, MonsterId, Side, Terms};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::exceeded;

/// The turns that a `practice` of 1 plays for each monster, up to six of them.
const TURNS_EACH: u32 = 120_000;

/// A lesson, as one battle and its copies use it.
struct Expert {
    practice: f64,
    lesson: Arc<Lesson>,
    /// What it has chosen. A battle that is played on many seeds meets most positions again.
    chosen: RefCell<FxHashMap<(Key, MonsterId), Mix>>,
}

impl Expert {
    const MOST_CHOSEN: usize = 50_000;
}

/// Those of one battle.
#[derive(Clone, Default)]
pub(in crate::battle) struct Experts {
    all: Vec<Rc<Expert>>,
    /// Where their lessons are kept, if not by the engine.
    learnt: Option<Arc<Learnt>>,
}

impl Battle {
    /// For each of [`choices`](Self::choices), the win rate that `expert` gives the side that chooses.
    /// It plays on to the next decision, if none is pending. It first has to learn the match-up.
    pub fn expert_odds(&mut self) -> Result<Vec<f64>> {
        self.decision()?;
        let Some(me) = self.position.chooser else { return Ok(Vec::new()) };
        self.as_job(|battle| {
            let (expert, plans) = (battle.expert(1.0)?, battle.plans_of(me));
            let judged = Judge::new(View::of(battle), &expert.lesson.network).judge(battle, me, &plans)?;
            Ok(judged.iter().map(|one| f64::from(one.win_rate).clamp(0.0, 1.0)).collect())
        })
    }

    /// Whether any monster of `side` has a strategy that learns.
    pub(crate) fn learns(&self, side: Side) -> bool {
        self.position.members(side).any(|id| self.position.practice(id) > 0.0)
    }

    /// If both sides have played from one lesson, what a challenger gains in the place of each.
    pub(crate) fn challengers(&self) -> Option<[Gain; 2]> {
        let mut practices =
            (0..self.position.specs.set_up_monsters).map(|id| self.position.practice(MonsterId(id)));
        let expert =
            self.runner.experts.all.first().filter(|first| practices.all(|own| own == first.practice))?;
        let (gains, home) = (expert.lesson.gains?, View::of(self).home);
        Some(Side::BOTH.map(|side| gains[usize::from(side != home)]))
    }

    /// Has it look for lessons in `learnt`, and leave new ones there.
    pub(crate) fn learn_in(&mut self, learnt: &Arc<Learnt>) {
        self.runner.experts.learnt = Some(learnt.clone());
    }

    /// What `me` chooses after this much `practice`.
    #[inline(never)]
    pub(super) fn expert_plan(&mut self, me: MonsterId, practice: f64) -> Result<Plan> {
        if self[me].skills().len() < 2 && self.plans_of(me).len() < 2 {
            return Ok(Plan::Use(self[me].next_skill, None));
        }
        self.runner.scope.seen = Details::ALL;
        let (expert, key) = (self.expert(practice)?, (Key::whole(&self.position), me));
        if let Some(mix) = expert.chosen.borrow().get(&key) {
            return self.draw_from(mix);
        }
        let mix = Judge::new(View::of(self), &expert.lesson.network).mix(self, me)?;
        let (plan, mut chosen) = (self.draw_from(&mix)?, expert.chosen.borrow_mut());
        if chosen.len() < Expert::MOST_CHOSEN {
            chosen.insert(key, mix);
        }
        Ok(plan)
    }

    fn expert(&mut self, practice: f64) -> Result<Rc<Expert>> {
        if let Some(expert) = self.runner.experts.all.iter().find(|expert| expert.practice == practice) {
            return Ok(expert.clone());
        }
        let expert = Rc::new(Expert { practice, lesson: self.lesson(practice)?, chosen: RefCell::default() });
        self.runner.experts.all.push(expert.clone());
        Ok(expert)
    }

    fn lesson(&self, practice: f64) -> Result<Arc<Lesson>> {
        let (home, learnt) = (View::of(self).home, self.runner.experts.learnt.as_deref());
        let (teams, learnt) =
            ([home, home.other()].map(|side| self.team(side)), learnt.unwrap_or(&self.host.learnt));
        let subject = Subject {
            title: format!("{:?}", (practice, teams.map(|team| team.name()))),
            content: format!("{:?}", (teams, &self.setup.terms.rules)),
        };
        if let Some(lesson) = learnt.find(&subject) {
            return Ok(lesson);
        }
        let lesson = Arc::new(self.practise(practice, home, learnt.find_earlier(&subject))?);
        learnt.keep(subject, lesson.clone());
        Ok(lesson)
    }

    fn practise(&self, practice: f64, home: Side, earlier: Option<&Lesson>) -> Result<Lesson> {
        let members = self.position.specs.set_up_monsters.min(6);
        let (turns, most) = ((practice * f64::from(members * TURNS_EACH)) as usize, self.host.limits.turns);
        if turns > most {
            return Err(exceeded("this much `practice` takes too many turns", "turns", most));
        }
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
        let had_fixed_dice = self.host.has_fixed_dice.replace(false);
        let mut lesson = Err(Diagnostic::new("there was no practice"));
        self.host.scripts.pause_job(&mut || {
            lesson = match earlier {
                Some(earlier) => earlier.revise(&mut battles, turns),
                None => Lesson::learn(&mut battles, turns),
            }
        });
        self.host.has_fixed_dice.set(had_fixed_dice);
        let lesson =
            lesson.map_err(|fault| fault.note("in a battle that a strategy played for `practice`"))?;
        self.host.scripts.spend_turns(turns).map(|()| lesson)
    }
}
