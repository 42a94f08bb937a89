//! Finds the value of one number that gives a win rate.

use super::bout::{Bout, Contender};
use super::estimate::{Confidence, Mean};
use super::{Estimate, Knob, Lab, Plan, Setting};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::pack::{Section, name_key};

/// What to aim for.
pub(crate) struct Goal {
    pub knob: Knob,
    /// Whose win rate it is.
    pub subject: String,
    pub foes: Vec<String>,
    pub target: f64,
    /// The values to try. Without it, the search starts near the present value and widens.
    pub range: Option<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub value: f64,
    pub win_rate: Estimate,
}

#[derive(Clone, Copy)]
pub(crate) enum Finding {
    Reached,
    /// The rate jumps past the target between these two neighbours, as measured on fresh seeds.
    TippingPoint([Point; 2]),
    /// No value that was tried comes near the target.
    OutOfReach,
}

pub(crate) struct Tuning {
    pub goal: Goal,
    pub setting: Setting,
    /// Every value that was tried, in order.
    pub curve: Vec<Point>,
    /// The one that came nearest, as measured again on fresh seeds.
    pub best: Point,
    pub finding: Finding,
}

/// A rate this near to the target has reached it.
const NEAR: f64 = 0.025;
/// How many stretches the first range is cut into, to draw the curve and find where it crosses.
const STRETCHES: u32 = 8;

/// The points that have been measured, in order of value. All are played on the same seeds, so
/// that the curve is as smooth as it can be.
struct Search<'a> {
    lab: &'a Lab,
    goal: &'a Goal,
    subject: &'a Contender,
    foes: &'a [Contender],
    curve: Vec<Point>,
}

impl Search<'_> {
    fn measure(&self, value: f64, plan: &Plan) -> Result<Point, Diagnostics> {
        let edition = &self.lab.edition.with(&[self.goal.knob.change(value)])?;
        let (subject, foes) = (self.subject, self.foes);
        let scores =
            self.lab.scores(plan, foes.len(), |index| Bout { edition, sides: [subject, &foes[index]] })?;
        let mean: Mean = scores.iter().map(|score| score.mean()).sum();
        Ok(Point { value, win_rate: mean.estimate(Confidence::SINGLE) })
    }

    /// Says whether the value was a new one.
    fn try_value(&mut self, value: f64) -> Result<bool, Diagnostics> {
        let Err(index) = self.curve.binary_search_by(|point| point.value.total_cmp(&value)) else {
            return Ok(false);
        };
        self.curve.insert(index, self.measure(value, &self.lab.plan)?);
        Ok(true)
    }

    /// Of the neighbours that lie either side of the target, those nearest to the present value.
    fn crossing(&self) -> Option<[Point; 2]> {
        let Goal { knob, target, .. } = self.goal;
        let is_past = |point: Point| point.win_rate.value > *target || point.win_rate.value == 1.0;
        let distance =
            |[low, high]: &[Point; 2]| (knob.value.clamp(low.value, high.value) - knob.value).abs();
        let neighbours = self.curve.windows(2).map(|pair| [pair[0], pair[1]]);
        neighbours
            .filter(|&[low, high]| is_past(low) != is_past(high))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn run(&mut self) -> Result<(), Diagnostics> {
        let Goal { knob, range, .. } = self.goal;
        let bounds = range.unwrap_or(knob.bounds);
        let around = |times: f64| {
            let reach = knob.value.abs().max(4.0 * knob.step) * times;
            [knob.value - reach / 2.0, knob.value + reach].map(|end| knob.snap(end, bounds))
        };
        let [low, high] = range.unwrap_or(around(1.0));
        self.try_value(knob.value.clamp(bounds[0], bounds[1]))?;
        for index in 0..=STRETCHES {
            self.try_value(knob.snap(low + (high - low) * f64::from(index) / f64::from(STRETCHES), bounds))?;
        }
        for end in [4.0, 16.0, 64.0].into_iter().flat_map(|times| around(times).into_iter().rev()) {
            if range.is_none() && self.crossing().is_none() {
                self.try_value(end)?;
            }
        }
        while let Some([low, high]) = self.crossing()
            && self.try_value(knob.snap(low.value.midpoint(high.value), [low.value, high.value]))?
        {}
        Ok(())
    }

    /// The point nearest to the target; of those that are as near, the smallest change.
    fn best(&self) -> Point {
        let Goal { knob, target, .. } = self.goal;
        let crossing = self.crossing();
        let is_candidate = |point: &&Point| {
            (point.value == knob.value && (point.win_rate.value - target).abs() <= NEAR)
                || crossing.is_none_or(|ends| ends.iter().any(|end| end.value == point.value))
        };
        let misses =
            |point: &Point| ((point.win_rate.value - target).abs(), (point.value - knob.value).abs());
        let candidates = self.curve.iter().filter(is_candidate);
        *candidates
            .reduce(|best, point| if misses(point) < misses(best) { point } else { best })
            .unwrap_or(&self.curve[0])
    }
}

impl Lab {
    pub(crate) fn tune(&self, mut goal: Goal) -> Result<Tuning, Diagnostics> {
        let contenders =
            self.contenders(&[&goal.subject].into_iter().chain(&goal.foes).collect::<Vec<_>>())?;
        let (subject, foes) = (&contenders[0], &contenders[1..]);
        if foes.is_empty() {
            return Err(
                Diagnostic::new(format!("there is nobody for {} to play against", subject.name)).into()
            );
        }
        (goal.subject, goal.foes) = (subject.name.clone(), foes.iter().map(|foe| foe.name.clone()).collect());
        let setting = self.setting(&self.edition, &contenders)?;
        self.crew.expect_rounds(2 * STRETCHES as usize);
        let mut search = Search { lab: self, goal: &goal, subject, foes, curve: Vec::new() };
        search.run()?;

        // The search has picked whichever value was lucky on its seeds, so only others can confirm it.
        let confirm = |point: Point| search.measure(point.value, &self.plan.with_fresh_seed());
        let best = confirm(search.best())?;
        let misses = best.win_rate.is_above(goal.target + NEAR) || best.win_rate.is_below(goal.target - NEAR);
        let finding = match search.crossing() {
            _ if !misses => Finding::Reached,
            Some([low, high]) => Finding::TippingPoint([confirm(low)?, confirm(high)?]),
            None => Finding::OutOfReach,
        };
        let curve = search.curve;
        Ok(Tuning { goal, setting, curve, best, finding })
    }

    /// The one monster that a knob is plainly about: its own, or the only one with its skill or effect.
    pub(crate) fn subject_of(&self, knob: &Knob) -> Result<String, Diagnostics> {
        let (engine, entry) = (self.engine()?, &knob.entry);
        if entry.section == Section::Monsters {
            return Ok(entry.name.clone());
        }
        let mut owners = Vec::new();
        for monster in engine.packs().content.entries(Section::Monsters) {
            let spec = engine.reader().monster(&monster.name)?;
            let moves = spec.moves.iter().map(|skill| (Section::Skills, &skill.sheet));
            let mut held = moves.chain(spec.effects.iter().map(|effect| (Section::Effects, &effect.sheet)));
            if held.any(|(section, sheet)| {
                section == entry.section && name_key(&sheet.name.text) == name_key(&entry.name)
            }) {
                owners.push(monster.name.as_str());
            }
        }
        let why = match owners[..] {
            [owner] => return Ok(owner.to_owned()),
            [] => format!("{entry} belongs to no one monster"),
            [one, two, ..] => {
                format!("{entry} belongs to {} monsters, such as {one} and {two}", owners.len())
            }
        };
        Err(Diagnostic::new(why).hint("say whose win rate to aim at with --for NAME").into())
    }
}
