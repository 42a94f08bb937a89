//! One turn of a sweep: its situations, where each choice leads, and the values that come of those.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Prospects, ROUNDING};
use super::key::Key;
use super::situation::Step;
use super::span::{Healths, Span, each};
use crate::battle::Side;

/// `Prospects`, in less room.
#[derive(Clone, Copy)]
pub(super) struct Value {
    low: f64,
    /// How much higher the win rate may be.
    pub open: f32,
    used: u32,
}

impl From<Value> for Prospects {
    fn from(Value { low, open, used }: Value) -> Self {
        Self { bounds: Bounds { low, high: low + f64::from(open) }, used }
    }
}

impl From<Prospects> for Value {
    fn from(Prospects { bounds, used }: Prospects) -> Self {
        Self { low: bounds.low, open: (bounds.high - bounds.low) as f32, used }
    }
}

pub(super) struct Choice {
    /// Together they cover its situation's span. Their ways lead to a place in `successors`.
    pub steps: Rc<[Step]>,
    /// Nodes of the next stage.
    pub successors: Box<[usize]>,
    pub used: u32,
}

/// A situation, at all the healths that it may have.
pub(super) struct Node {
    pub span: Span,
    /// Where its table starts among the values of its stage.
    start: usize,
    /// Who chooses. A turn that is lost has one choice.
    pub side: Side,
    pub choices: Box<[Choice]>,
}

pub(super) struct Stage {
    numbers: FxHashMap<Key, usize>,
    pub nodes: Vec<Node>,
    pub positions: usize,
}

impl Stage {
    /// Its nodes have no choices yet.
    pub fn new(numbers: FxHashMap<Key, usize>, spans: Vec<Span>) -> Self {
        let mut positions = 0_usize;
        let node = |span: Span| {
            let start = positions;
            positions = start.saturating_add(span.area());
            Node { span, start, side: Side::One, choices: Box::default() }
        };
        Self { numbers, nodes: spans.into_iter().map(node).collect(), positions }
    }

    pub fn size(&self) -> usize {
        let choices = self.nodes.iter().flat_map(|node| &node.choices);
        let choices: usize =
            choices.map(|choice| size_of::<Choice>() + size_of_val(&*choice.successors)).sum();
        choices + size_of_val(&*self.nodes) + self.numbers.capacity() * (size_of::<(Key, usize)>() + 4)
    }

    /// Where a position is among its values.
    pub fn index(&self, situation: Key, healths: Healths) -> Option<usize> {
        let node = &self.nodes[*self.numbers.get(&situation)?];
        node.span.overlap(Span::only(healths)).map(|_| node.start + node.span.index(healths))
    }

    /// Works its `values` out from those of the next stage. With none, they are unknown.
    pub fn work_out(&self, next: Option<(&Stage, &[Value])>, values: &mut Vec<Value>) {
        values.clear();
        let Some((next, later)) = next else {
            return values.resize(self.positions, Prospects::UNKNOWN.into());
        };
        let mut best = Vec::new();
        for node in &self.nodes {
            best.clear();
            best.resize(node.span.area(), Prospects { bounds: Bounds { low: -1.0, high: -1.0 }, used: 0 });
            for choice in &node.choices {
                choice.steps.iter().for_each(|step| node.weigh(choice, step, (next, later), &mut best));
            }
            let seen_by_first = |own: &Prospects| Prospects { bounds: own.bounds.seen_by(node.side), ..*own };
            values.extend(best.iter().map(|own| Value::from(seen_by_first(own))));
        }
    }
}

impl Node {
    /// Raises the `best` that its side can do, at the healths of `step`, to what `choice` gives there.
    fn weigh(&self, choice: &Choice, step: &Step, (next, later): (&Stage, &[Value]), best: &mut [Prospects]) {
        let Some(span) = step.span.overlap(self.span) else { return };
        // For each way: where its row starts in `later`, how far it is to the next row, and its probability.
        let rows = step.ways.iter().map(|way| {
            let to = &next.nodes[choice.successors[way.to]];
            let start = to.start + to.span.index(each(span.low, way.change, i32::wrapping_add));
            (start, to.span.length(1), way.share, way.share as f32)
        });
        let mut rows: Vec<_> = rows.collect();
        for own in best[self.span.index(span.low)..].chunks_mut(self.span.length(1)).take(span.length(0)) {
            for (column, best) in own[..span.length(1)].iter_mut().enumerate() {
                let mut sum = Value { low: step.won[0], open: 0.0, used: choice.used };
                for &(start, _, share, rough_share) in &rows {
                    let Value { low, open, used } = later[start + column];
                    sum = Value {
                        low: sum.low + share * low,
                        open: sum.open + rough_share * open,
                        used: sum.used | used,
                    };
                }
                let Bounds { low, high } = Prospects::from(sum).bounds.seen_by(self.side);
                best.used = if low > best.bounds.low + ROUNDING { sum.used } else { best.used };
                best.bounds = best.bounds.raised_to(Bounds { low, high });
            }
            rows.iter_mut().for_each(|row| row.0 += row.1);
        }
    }
}
