//! Best play of a duel on the clock, for all healths at once: lists the situations of the coming turns, and then
//! works their values out from the last turn back. It leaves no choice out, but a position costs far less than
//! in the search, and only two turns' values need be kept.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bounds::{Prospects, skill_bit};
use super::deadline::Deadline;
use super::key::Key;
use super::order::Order;
use super::situation::{Layer, Situation, Step, Stop, tell_apart};
use super::span::Span;
use super::stage::{Choice, Node, Stage, Value};
use crate::battle::position::Plan;
use crate::battle::runner::Details;
use crate::battle::{Battle, Side, SkillId};

/// The values of the turns that follow a position. Each is that of a turn that has just begun, or been lost.
pub(super) struct Sweep {
    first: Key,
    first_turn: u32,
    told_apart: Details,
    stages: Vec<(Stage, Vec<Value>)>,
    /// How many were worked out, and the bytes that those which are kept take.
    pub positions: u64,
    pub bytes: usize,
}

pub(super) enum Failure {
    /// Dice spread the health over more positions than a search could hold either.
    TooLarge,
    /// A search may do better. Even a script's fault may be at a health that no battle comes to.
    Unsuited,
}

impl Sweep {
    /// Sweeps from the battle's position, in `room` bytes.
    pub fn new(
        battle: &mut Battle,
        order: &Order,
        room: usize,
        deadline: &Deadline,
        on_progress: &dyn Fn(f64),
    ) -> Result<Self, Failure> {
        let mut failure = Failure::Unsuited;
        let sweep = |battle: &mut Battle, told_apart| {
            forget_cycles(battle);
            let (first, first_turn) = (Key::whole(&battle.position), battle.turn());
            let mut survey = Survey::new(battle, told_apart, order, room, deadline);
            let stages = survey.settle(battle, on_progress).inspect_err(|_| failure = survey.failure())?;
            let bytes = stages.iter().map(|(stage, values)| stage.size() + size_of_val(&**values)).sum();
            Ok(Self { first, first_turn, told_apart, stages, positions: survey.positions as u64, bytes })
        };
        tell_apart(battle, Details::NONE, sweep).map_err(|_| failure)
    }

    pub fn has_turn(&self, turn: u32) -> bool {
        (turn.wrapping_sub(self.first_turn) as usize) < self.stages.len()
    }

    /// The prospects of a position of its first turn, or of one that has come of its first position.
    pub fn find(&self, battle: &mut Battle) -> Option<Prospects> {
        let (stage, values) = self.stages.get(battle.turn().checked_sub(self.first_turn)? as usize)?;
        forget_cycles(battle);
        if battle.turn() == self.first_turn && Key::whole(&battle.position) != self.first {
            return None;
        }
        let index = stage.index(battle.situation_key(self.told_apart), battle.lead_healths())?;
        Some(values[index].into())
    }
}

/// A sweep that is under way.
struct Survey<'a> {
    order: &'a Order,
    room: usize,
    deadline: &'a Deadline,
    stages: Vec<Stage>,
    /// The situations of the last stage, which have yet to be played.
    last: Layer,
    /// Many situations have the same steps.
    shared: FxHashMap<Key, Rc<[Step]>>,
    /// The bytes of the stages and the steps, and of the values of the largest stage.
    bytes: usize,
    largest: usize,
    positions: usize,
    steps: usize,
}

impl<'a> Survey<'a> {
    /// So little may be left open of the first turns, so that later ones are exact too.
    const MOST_OPEN: f32 = 1e-11;
    const FIRST_HORIZON: usize = 32;

    fn new(
        battle: &mut Battle,
        told_apart: Details,
        order: &'a Order,
        room: usize,
        deadline: &'a Deadline,
    ) -> Self {
        let mut last = Layer::first(told_apart);
        last.add(battle);
        let stages = vec![Stage::new(last.numbers.clone(), vec![Span::only(battle.lead_healths())])];
        let shared = FxHashMap::default();
        Self { order, room, deadline, stages, last, shared, bytes: 0, largest: 0, positions: 1, steps: 0 }
    }

    /// Looks ever further ahead, until what lies beyond does not matter. Gives the first stages.
    fn settle(
        &mut self,
        battle: &mut Battle,
        on_progress: &dyn Fn(f64),
    ) -> Result<Vec<(Stage, Vec<Value>)>, Stop> {
        let mut horizon = Self::FIRST_HORIZON;
        loop {
            while self.stages.len() <= horizon && !self.last.situations.is_empty() {
                self.add_stage(battle)?;
                // How far it has to look is not known beforehand.
                on_progress(self.stages.len() as f64 / (self.stages.len() + Self::FIRST_HORIZON) as f64);
            }
            let values = self.work_back();
            let open = values.iter().take(2).flatten().fold(0.0, |most, value| value.open.max(most));
            if open <= Self::MOST_OPEN || self.last.situations.is_empty() {
                return Ok(self.stages.drain(..).zip(values).collect());
            }
            horizon += horizon / 3;
        }
    }

    /// Plays each choice in each situation of the last stage.
    fn add_stage(&mut self, battle: &mut Battle) -> Result<(), Stop> {
        let (layer, mut spans, Some(mut stage)) = (self.last.move_on(), Vec::new(), self.stages.pop()) else {
            return Ok(());
        };
        self.bytes += layer.bytes;
        for (situation, Node { span, side, choices, .. }) in layer.situations.iter().zip(&mut stage.nodes) {
            situation.enter(battle, span.high);
            let me = battle.position.chooser;
            *side = me.map_or(Side::One, |me| battle[me].side);
            let plans =
                me.map_or(vec![None], |me| self.order.plans(battle, me).into_iter().map(Some).collect());
            let played =
                plans.into_iter().map(|plan| self.play(battle, (situation, *span), plan, &mut spans));
            *choices = played.collect::<Result<_, _>>()?;
        }
        let next = Stage::new(std::mem::take(&mut self.last.numbers), spans);
        self.bytes = self.bytes - layer.bytes + stage.size();
        self.largest = self.largest.max(next.positions.saturating_mul(size_of::<Value>()));
        self.positions = self.positions.saturating_add(next.positions);
        self.stages.extend([stage, next]);
        self.room_left()?.checked_sub(self.last.bytes).map(drop).ok_or(Stop::Full)
    }

    fn failure(&self) -> Failure {
        /// Larger spans may well be mostly empty.
        const MOST_AREA: usize = 1 << 14;
        let nodes: usize = self.stages.iter().map(|stage| stage.nodes.len()).sum();
        let has_dice = self.shared.values().flat_map(|steps| &**steps).any(|step| step.ways.len() > 2);
        let is_dense = has_dice && self.positions / nodes.max(1) <= MOST_AREA;
        if is_dense && self.largest > self.room / 4 { Failure::TooLarge } else { Failure::Unsuited }
    }

    fn room_left(&self) -> Result<usize, Stop> {
        // Where scripts go by the very health, the search has less to play.
        let is_in_bulk = self.steps < 100_000 + self.positions / 8;
        let taken = self.largest.saturating_mul(2).saturating_add(self.bytes);
        self.room.checked_sub(taken).filter(|_| is_in_bulk).ok_or(Stop::Full)
    }

    /// Plays a plan at all the healths of a situation, and widens the `spans` of those that it leads to.
    fn play(
        &mut self,
        battle: &mut Battle,
        (situation, whole): (&Situation, Span),
        plan: Option<Plan>,
        spans: &mut Vec<Span>,
    ) -> Result<Choice, Stop> {
        let play = |battle: &mut Battle| {
            battle.decide(plan)?;
            forget_cycles(battle);
            if battle.outcome().is_none() { battle.approach_decision() } else { Ok(()) }
        };
        let (mut steps, mut successors, mut left) =
            (Vec::new(), IndexSet::<_, FxBuildHasher>::default(), vec![whole]);
        let (mut key, mut bytes) = (Key::EMPTY, 0);
        while let Some(part) = left.pop() {
            situation.enter(battle, part.high);
            let mut step =
                self.last.play(battle, play, self.room_left()?.saturating_sub(bytes), self.deadline)?;
            left.extend(part.below(step.span.low));
            let span = step.span.overlap(whole).unwrap_or(part);
            for way in &mut step.ways {
                let reached = span.moved(way.change);
                match spans.get_mut(way.to) {
                    Some(known) => *known = known.join(reached),
                    // Situations are numbered as they come up, and the ways are in that order.
                    None => spans.push(reached),
                }
                way.to = successors.insert_full(way.to).0;
            }
            step.add_to(&mut key);
            bytes += 3 * size_of::<Step>() + 2 * size_of_val(&*step.ways);
            self.steps += 1;
            steps.push(step);
        }
        let steps = self.shared.entry(key).or_insert_with(|| {
            self.bytes += bytes;
            steps.into()
        });
        let successors = successors.into_iter().collect();
        Ok(Choice { steps: steps.clone(), successors, used: plan.map_or(0, skill_bit) })
    }

    /// The values of as many of the first stages as there is room to keep.
    fn work_back(&self) -> Vec<Vec<Value>> {
        let mut room =
            self.room_left().unwrap_or(0).saturating_sub(self.last.bytes).min(self.largest.max(1 << 23));
        let fits = |stage: &&Stage| {
            room.checked_sub(stage.positions * size_of::<Value>()).map(|left| room = left).is_some()
        };
        let count = self.stages.iter().take_while(fits).count().max(2);
        let [mut values, mut later] = [(); 2].map(|()| Vec::with_capacity(self.largest / size_of::<Value>()));
        let mut kept = Vec::new();
        for (index, stage) in self.stages.iter().enumerate().rev() {
            stage.work_out(self.stages.get(index + 1).map(|next| (next, &*later)), &mut values);
            kept.extend((index < count).then(|| values.clone()));
            std::mem::swap(&mut values, &mut later);
        }
        kept.reverse();
        kept
    }
}

/// Nobody cycles in best play, so the place in the cycle need not tell situations apart.
fn forget_cycles(battle: &mut Battle) {
    battle.position.monsters.iter_mut().for_each(|monster| monster.next_skill = SkillId(monster.first_skill));
}
