//! Finds the values of some numbers that give a win rate, a length of battle, or both.

use std::sync::Arc;

use super::line::{Effort, LineSearch};
use super::{Point, Tunable};
use crate::balance::play::Contender;
use crate::balance::{Conditions, Lab, Performance, Plan};
use crate::battle::Learnt;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::Section;

/// What to aim for.
pub(crate) struct Goal {
    pub numbers: Vec<Tunable>,
    /// Whose win rate it is.
    pub subject: String,
    pub foes: Vec<String>,
    pub win_rate: Option<f64>,
    pub turns: Option<f64>,
}

pub(crate) enum Finding {
    Reached,
    /// The rate jumps past the target between these two neighbours.
    TippingPoint([Point; 2]),
    /// No values that were tried come near the target.
    OutOfReach,
    /// Only values such as these do, at which hardly anyone wins.
    OnlyDraws(Point),
    /// Every foe inherits a number from the subject, so that nothing stands still to measure it by.
    FoesChangeToo,
}

pub(crate) struct Tuning {
    pub goal: Goal,
    pub conditions: Conditions,
    /// The other entries that inherit a number.
    pub heirs: Vec<String>,
    /// All that was tried, in order of value.
    pub curve: Vec<Point>,
    /// Of those, the values that the search began with.
    pub start: Point,
    /// The values that came nearest, as measured again on fresh seeds.
    pub best: Point,
    pub finding: Finding,
}

/// A win rate this near to the target has reached it.
const NEAR_RATE: f64 = 0.025;
/// So has a mean length that is off by no more than this share.
const NEAR_TURNS: f64 = 0.1;
/// A single number is looked at closely, to draw its curve.
const THOROUGH: Effort = Effort { stretches: 8, enough: 0.0 };
const BRISK: Effort = Effort { stretches: 1, enough: 0.15 };
/// How often a search starts again, when fresh seeds show that luck has misled it.
const RETRIES: usize = 2;

/// A miss is 1 at the edge of what counts as reached, and is above 0 when the result is too high.
impl Goal {
    fn rate_miss(&self, result: &Performance) -> f64 {
        let rate = result.win_rate.value;
        // Nothing can be above 100%, so that has to count as past it.
        let miss = |target: f64| {
            ((rate - target) / NEAR_RATE).max(if rate == 1.0 { f64::MIN_POSITIVE } else { f64::MIN })
        };
        self.win_rate.map_or(0.0, miss)
    }

    fn turns_miss(&self, result: &Performance) -> f64 {
        self.turns.map_or(0.0, |target| (result.mean_turns / target - 1.0) / NEAR_TURNS)
    }

    fn distance(&self, result: &Performance) -> f64 {
        self.rate_miss(result).powi(4) + self.turns_miss(result).powi(4)
    }

    /// Whether it misses by more than luck could explain.
    fn is_missed_by(&self, result: &Performance) -> bool {
        let is_far = |target| {
            result.any_learning.is_above(target + NEAR_RATE)
                || result.any_learning.is_below(target - NEAR_RATE)
        };
        self.win_rate.is_some_and(is_far) || self.turns_miss(result).abs() > 1.0
    }

    /// Whether the two are no further apart than learning the same match-ups twice could leave them.
    fn is_relearning(&self, one: &Performance, two: &Performance) -> bool {
        one.is_learnt
            && !(self.win_rate.is_some() && one.any_learning.differs_from(&two.any_learning))
            && (self.turns_miss(one) - self.turns_miss(two)).abs() < 0.5
    }
}

/// All values are played on the same seeds, so that the results are as smooth as they can be.
struct Search<'a> {
    lab: &'a Lab,
    plan: Plan,
    goal: &'a Goal,
    contenders: &'a [Contender],
    /// The first is where it began.
    tried: Vec<Point>,
    /// What was learnt at each of those.
    learnt: Vec<Arc<Learnt>>,
}

impl Search<'_> {
    fn measure(&mut self, values: &[f64]) -> Result<Point> {
        if let Some(point) = self.tried.iter().find(|point| point.values == values) {
            return Ok(point.clone());
        }
        let distance = |point: &Point| -> f64 {
            let gaps = self.goal.numbers.iter().zip(values.iter().zip(&point.values));
            gaps.map(|(number, (one, two))| (one - two).abs() / number.size_at(number.value)).sum()
        };
        let nearest =
            self.tried.iter().map(distance).zip(&self.learnt).min_by(|one, two| one.0.total_cmp(&two.0));
        let learnt = Learnt::after(nearest.map(|(_, learnt)| &**learnt));
        let point = self.lab.point(
            &self.goal.numbers,
            values.to_vec(),
            self.contenders,
            &self.plan,
            learnt.clone(),
        )?;
        self.tried.push(point.clone());
        self.learnt.push(learnt);
        Ok(point)
    }

    fn is_drawn(&self, point: &Point) -> bool {
        point.result.rests_on_draws(&self.tried[0].result)
    }

    /// Moves the number at `index` until there is no `miss`. Each value is played as `complete` leaves it.
    fn search_line(
        &mut self,
        (from, index): (&[f64], usize),
        effort: Effort,
        miss: fn(&Goal, &Performance) -> f64,
        complete: impl Fn(&mut Self, &[f64]) -> Result<Point>,
    ) -> Result<(Point, LineSearch)> {
        let (goal, at) = (self.goal, |value| [&from[..index], &[value], &from[index + 1..]].concat());
        let line = LineSearch::run(&goal.numbers[index], from[index], effort, |value| {
            let point = complete(self, &at(value))?;
            Ok((!self.is_drawn(&point)).then(|| miss(goal, &point.result)))
        })?;
        Ok((complete(self, &at(line.best(effort)))?, line))
    }

    fn fit_rate(&mut self, from: &[f64], index: usize) -> Result<Point> {
        Ok(self.search_line((from, index), BRISK, Goal::rate_miss, Self::measure)?.0)
    }

    /// One number keeps the win rate at its target, while the others in turn move the length to its own.
    fn fit_several(&mut self, start: &[f64]) -> Result<()> {
        let goal = self.goal;
        let steps = |index: usize| goal.numbers[index].size_at(start[index]) / goal.numbers[index].step;
        let mut finest_first: Vec<_> = (0..start.len()).collect();
        finest_first.sort_by(|&one, &two| steps(two).total_cmp(&steps(one)));

        // Each number tries alone. Failing that, each goes on from where the last one got.
        let (mut keeper, mut values) = (finest_first[0], start.to_vec());
        for (turn, &index) in finest_first.iter().chain(&finest_first).enumerate() {
            let point = self.fit_rate(&values, index)?;
            let is_reached = goal.rate_miss(&point.result).abs() <= 1.0 && !self.is_drawn(&point);
            if is_reached || turn >= start.len() {
                values = point.values;
            }
            if is_reached {
                keeper = index;
                break;
            }
        }
        for &index in finest_first.iter().filter(|&&index| index != keeper && goal.turns.is_some()) {
            let keep_rate = |search: &mut Self, values: &[f64]| search.fit_rate(values, keeper);
            self.search_line((&values, index), BRISK, Goal::turns_miss, keep_rate)?;
            values = self.nearest().values;
        }
        // Coarse numbers may reach together what none can alone.
        let mut last_distance = f64::INFINITY;
        while let Point { values: centre, result } = self.nearest()
            && (1.0..0.9 * last_distance).contains(&goal.distance(&result))
        {
            last_distance = goal.distance(&result);
            let nudges = || {
                goal.numbers.iter().enumerate().flat_map(|number| [-1.0, 0.0, 1.0].map(|way| (number, way)))
            };
            for pair in nudges().flat_map(|one| nudges().map(move |two| [one, two])) {
                let mut values = centre.clone();
                pair.iter().for_each(|&((at, number), way)| {
                    values[at] = number.snap(values[at] + way * number.step)
                });
                self.measure(&values)?;
            }
        }
        Ok(())
    }

    fn nearest(&self) -> Point {
        let distance = |point: &Point| self.goal.distance(&point.result);
        let useful = self.tried.iter().filter(|point| !self.is_drawn(point));
        useful.min_by(|one, two| distance(one).total_cmp(&distance(two))).unwrap_or(&self.tried[0]).clone()
    }

    /// The best values, and what these seeds alone say of them.
    fn run(&mut self) -> Result<(Point, Finding)> {
        let goal = self.goal;
        let start =
            goal.numbers.iter().map(|number| number.value.clamp(number.bounds()[0], number.bounds()[1]));
        let start = self.measure(&start.collect::<Vec<_>>())?.values;
        let (best, crossing) = if start.len() == 1 {
            let miss = if goal.win_rate.is_some() { Goal::rate_miss } else { Goal::turns_miss };
            let (best, line) = self.search_line((&start, 0), THOROUGH, miss, Self::measure)?;
            (best, line.crossing().filter(|_| goal.turns.is_none()))
        } else {
            self.fit_several(&start)?;
            (self.nearest(), None)
        };
        let is_in_the_way =
            |point: &Point| crossing.is_some_and(|[low, high]| (low..high).contains(&point.values[0]));
        let mut drawn = self.tried.iter().filter(|point| self.is_drawn(point));
        let drawn = drawn.find(|point| !goal.is_missed_by(&point.result) || is_in_the_way(point));
        let finding = match (drawn, crossing) {
            _ if self.is_drawn(&best) => Finding::OnlyDraws(best.clone()),
            _ if !goal.is_missed_by(&best.result) => Finding::Reached,
            (Some(point), _) => Finding::OnlyDraws(point.clone()),
            (None, Some([low, high])) => {
                Finding::TippingPoint([self.measure(&[low])?, self.measure(&[high])?])
            }
            (None, None) => Finding::OutOfReach,
        };
        Ok((best, finding))
    }
}

impl Lab {
    pub(crate) fn tune(&self, mut goal: Goal) -> Result<Tuning, Diagnostics> {
        let contenders = [self.contenders(&[&goal.subject])?, self.distinct(&goal.foes)?].concat();
        goal.foes = contenders.iter().map(|contender| contender.name.clone()).collect();
        goal.subject = goal.foes.remove(0);
        if goal.foes.is_empty() {
            return Err(
                Diagnostic::new(format!("there is nobody for {} to play against", goal.subject)).into()
            );
        }
        let conditions = self.conditions(&self.version, &contenders)?;
        let heirs: Vec<_> = goal.numbers.iter().map(|number| number.heirs(&self.version)).collect();
        let do_foes_change = goal.numbers.iter().zip(&heirs).any(|(Tunable { path, .. }, heirs)| {
            (path.section, path.name()) == (Section::Monsters, &*goal.subject)
                && goal.foes.iter().all(|foe| heirs.contains(foe))
        });
        let likely_points = if goal.numbers.len() > 1 && goal.turns.is_some() { 60 } else { 16 };
        self.workers.expect(&self.plan, likely_points * goal.foes.len());

        let (mut plan, mut retries) = (self.plan.clone(), 0..RETRIES);
        let (mut curve, best, finding) = loop {
            let mut search = Search {
                lab: self,
                plan,
                goal: &goal,
                contenders: &contenders,
                tried: Vec::new(),
                learnt: Vec::new(),
            };
            let (best, finding) = search.run()?;
            // The search has picked whichever values were lucky on its seeds, so only others can confirm them.
            // They are also learnt from nothing, as any other command will learn them.
            plan = search.plan.with_fresh_seed();
            let confirm = |values, learnt| self.point(&goal.numbers, values, &contenders, &plan, learnt);
            let (mut best, start) = (confirm(best.values, Arc::default())?, &search.tried[0]);
            if best.values != start.values && goal.is_relearning(&start.result, &best.result) {
                best = confirm(start.values.clone(), Arc::default())?;
            }
            match finding {
                Finding::Reached | Finding::TippingPoint(_) if do_foes_change => {
                    break (search.tried, best, Finding::FoesChangeToo);
                }
                Finding::Reached if goal.is_missed_by(&best.result) && retries.next().is_some() => {}
                Finding::Reached if goal.is_missed_by(&best.result) => {
                    break (search.tried, best, Finding::OutOfReach);
                }
                finding => break (search.tried, best, finding),
            }
        };
        let start = curve[0].clone();
        curve.sort_by(|one, two| one.values.partial_cmp(&two.values).unwrap_or(std::cmp::Ordering::Equal));
        let heirs = indexmap::IndexSet::<_>::from_iter(heirs.concat()).into_iter().collect();
        Ok(Tuning { goal, conditions, heirs, curve, start, best, finding })
    }
}
