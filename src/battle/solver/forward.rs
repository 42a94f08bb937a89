//! The odds under fixed strategies: probability flows forward, a turn or a round at a time.

use std::mem::take;
use std::rc::Rc;

use super::bounds::{Bounds, ROUNDING};
use super::deadline::Deadline;
use super::distribution::{Distribution, Flow, Part};
use super::situation::{Layer, Step, Stop, Way, tell_apart};
use crate::battle::Battle;
use crate::battle::runner::Details;
use crate::diagnostic::Result;

struct Forward {
    next: Layer,
    /// What flows into each situation of the next layer, and the probability of it all.
    flows: Vec<Vec<Flow>>,
    share: f64,
    /// What each side has won so far.
    won: [f64; 2],
    positions: u64,
}

/// The first side's win rate if all follow their strategies, and how many positions that took.
pub(super) fn flow_forward(
    battle: &mut Battle,
    room: usize,
    deadline: &Deadline,
    on_progress: &dyn Fn(f64),
) -> Result<(Bounds, u64)> {
    let mut found = (Bounds::UNKNOWN, 0);
    let flow = |battle: &mut Battle, told_apart| {
        let next = Layer::first(told_apart);
        let mut forward = Forward { next, flows: Vec::new(), share: 0.0, won: [0.0; 2], positions: 0 };
        let (done, [low, lost]) = (forward.run(battle, room, deadline, on_progress), forward.won);
        found = (Bounds { low, high: low.max(1.0 - lost) }, forward.positions);
        done
    };
    match tell_apart(battle, Details::MOVES, flow) {
        Err(Stop::Fault(fault)) => Err(fault),
        _ => Ok(found),
    }
}

impl Forward {
    fn run(
        &mut self,
        battle: &mut Battle,
        room: usize,
        deadline: &Deadline,
        on_progress: &dyn Fn(f64),
    ) -> Result<(), Stop> {
        let start = Part::certain(battle.lead_healths());
        let opening = self.next.play(battle, |battle| battle.start(0), room, deadline)?;
        self.send(start, &opening);
        while self.share > ROUNDING / 10.0 {
            let (layer, share) = (self.next.move_on(), take(&mut self.share));
            let settled = (1.0 - share + share.log(ROUNDING)) / 2.0;
            on_progress(settled.max(layer.bytes as f64 / room as f64));
            for (situation, flows) in layer.situations.into_iter().zip(take(&mut self.flows)) {
                Distribution::gather(&Vec::from_iter(&flows), &mut |mut distribution| {
                    while let Some(healths) = distribution.next_pair() {
                        situation.enter(battle, healths);
                        let step =
                            self.next.play(battle, play_turn, room.saturating_sub(layer.bytes), deadline)?;
                        self.send(distribution.take(step.span), &step);
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Sends a part of a distribution along the ways of its turn.
    fn send(&mut self, part: Part, step: &Step) {
        self.positions += part.count as u64;
        self.won = [0, 1].map(|side| self.won[side] + part.total * step.won[side]);
        self.next.bytes += part.size() + 3 * size_of::<Flow>() * step.ways.len();
        self.flows.resize_with(self.next.situations.len(), Vec::new);
        let part = Rc::new(part);
        for &Way { to, change, share } in &step.ways {
            self.flows[to].push(Flow { part: part.clone(), change, share });
            self.share += share * part.total;
        }
    }
}

/// A turn, or a round.
fn play_turn(battle: &mut Battle) -> Result<()> {
    battle.approach_decision()?;
    while battle.position.chooser.is_some() {
        battle.decide(None)?;
    }
    Ok(())
}
