//! A network of one hidden layer, over features that each switch a row of weights on.
//!
//! It uses only arithmetic that is rounded alike everywhere, in a fixed order, so every machine gets the same bits.

use fearless_simd::{Level, Simd};
use rustc_hash::FxHashMap;

use super::row::{Row, Wide};
use crate::random::Dice;

/// Features that come up after so many rows are ignored.
const MOST_ROWS: usize = 16_384;
const SLOTS: usize = 512;

/// An output's row learns from every position, and so in smaller steps than a feature's.
const OUTPUT_PACE: f32 = 0.3;
/// The rarer a feature, the larger its steps: from the first of these to the second.
const PACES: [f32; 2] = [0.85, 12.0];
/// How much a hidden unit passes on of a sum below 0. With none, a unit could stop learning for good.
const LEAK: f32 = 0.15;
/// No step moves an output by more than this many times its size, however many features and large weights it has.
const MOST_REACH: f32 = 100.0;

/// A row, and how strongly it counts.
pub(super) type Input = (u32, f32);

/// The name of some rows that lie together, as a hash. Rows are numbered and filled in the order that
/// they first come up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Block(pub u64);

impl Block {
    #[inline(always)]
    pub fn with(self, detail: impl Into<u64>) -> Self {
        Self((self.0 ^ detail.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
    }

    /// These are the bits that `with` has mixed best.
    #[inline(always)]
    fn slot(self) -> usize {
        (self.0 >> 20) as usize % SLOTS
    }
}

#[derive(Clone)]
pub(super) struct Network {
    /// For callers to `dispatch!` on, once around all their arithmetic, so that it stays in registers.
    pub vectors: Level,
    rows: Vec<Row>,
    blocks: FxHashMap<Block, u32>,
    /// The first block to come up for each slot, which saves most look-ups in `blocks`.
    slots: Box<[Option<(Block, u32)>; SLOTS]>,
    dice: Dice,
    /// How many steps it has learnt in, and how much of a part each row has had in them.
    steps: f32,
    parts: Vec<f32>,
    /// The size of each row's steps, by those.
    paces: Vec<f32>,
    /// How long the battles that it last learnt from took, on average.
    pub usual_turns: f32,
}

/// A network that is learning adds the rows that it lacks, and one that has learnt goes without.
pub(super) trait Rows {
    fn first_row(&mut self, block: Block, count: usize) -> Option<u32>;
}

impl Rows for &Network {
    #[inline(always)]
    fn first_row(&mut self, block: Block, _: usize) -> Option<u32> {
        self.find(block)
    }
}

impl Rows for Network {
    #[inline(always)]
    fn first_row(&mut self, block: Block, count: usize) -> Option<u32> {
        self.find(block).or_else(|| self.add(block, count))
    }
}

impl Network {
    /// The rows that read a result off the hidden units, before those of any block.
    pub const OUTPUTS: u32 = 4;

    pub fn new(mut dice: Dice) -> Self {
        let rows = (0..Self::OUTPUTS).map(|_| random_row(&mut dice, 0.22)).collect();
        Self {
            vectors: Level::new(),
            rows,
            blocks: FxHashMap::default(),
            slots: Box::new([None; SLOTS]),
            dice,
            steps: 0.0,
            parts: vec![1.0; Self::OUTPUTS as usize],
            paces: Vec::new(),
            usual_turns: f32::INFINITY,
        }
    }

    #[inline(always)]
    fn find(&self, block: Block) -> Option<u32> {
        match self.slots[block.slot()]? {
            (first, row) if first == block => Some(row),
            _ => self.find_later(block),
        }
    }

    #[cold]
    #[inline(never)]
    fn find_later(&self, block: Block) -> Option<u32> {
        self.blocks.get(&block).copied()
    }

    /// Its rows start alike, so that nearby values of a feature start with one meaning.
    #[cold]
    fn add(&mut self, block: Block, count: usize) -> Option<u32> {
        let first = self.rows.len();
        (first + count <= MOST_ROWS).then(|| {
            self.rows.resize(first + count, random_row(&mut self.dice, 0.07));
            self.parts.resize(first + count, 1.0);
            self.blocks.insert(block, first as u32);
            self.slots[block.slot()].get_or_insert((block, first as u32));
            first as u32
        })
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.rows) + size_of_val(&*self.slots) + 32 * self.blocks.len()
    }

    /// The last unit starts from 1, which gives each output a constant term.
    #[inline(always)]
    pub fn hidden<S: Simd>(&self, simd: S, inputs: &[Input]) -> Wide<S> {
        let mut sums = Row::LAST.load(simd);
        for &(row, strength) in inputs {
            sums = sums.plus(strength, self.rows[row as usize].load(simd));
        }
        sums.scaled_where_low(sums, LEAK)
    }

    #[inline(always)]
    pub fn output<S: Simd>(&self, row: u32, hidden: Wide<S>) -> f32 {
        self.rows[row as usize].load(hidden.simd()).dot(hidden)
    }

    /// Brings the paces up to date, as `learn` needs once rows have been added.
    #[inline(always)]
    pub fn set_paces(&mut self) {
        self.paces.resize(self.parts.len(), 0.0);
        let steps = self.steps + 1.0;
        for (pace, part) in self.paces.iter_mut().zip(&self.parts) {
            *pace = (PACES[0] * (steps / part).sqrt()).min(PACES[1]);
        }
    }

    /// Moves the sum of `outputs` by a `step`, and the rows of `inputs` with them.
    #[inline(always)]
    pub fn learn<S: Simd>(&mut self, inputs: &[Input], hidden: Wide<S>, outputs: &[Input], step: f32) {
        let (rows, parts, paces) = (&mut self.rows[..], &mut self.parts[..], &self.paces[..]);
        let (simd, mut weight) = (hidden.simd(), 0.0);
        for &(row, strength) in inputs {
            parts[row as usize] += strength * strength;
            weight += paces[row as usize] * strength * strength;
        }
        let mut change = Row::ZERO.load(simd);
        for &(row, sign) in outputs {
            change = change.plus(sign, rows[row as usize].load(simd));
        }
        let change = change.scaled_where_low(hidden, LEAK);
        let reach = weight * change.dot(change) + OUTPUT_PACE * outputs.len() as f32 * hidden.dot(hidden);
        let step = damped(step, reach);
        for &(row, sign) in outputs {
            rows[row as usize].add(OUTPUT_PACE * step * sign, hidden);
        }
        for &(row, strength) in inputs {
            rows[row as usize].add(step * paces[row as usize] * strength, change);
        }
        self.steps += 1.0;
    }

    /// Moves one output, and leaves the features as they are.
    #[inline(always)]
    pub fn learn_output<S: Simd>(&mut self, row: u32, step: f32, hidden: Wide<S>) {
        self.rows[row as usize].add(OUTPUT_PACE * damped(step, hidden.dot(hidden)), hidden);
    }
}

/// Shortens a step that would move an output by `reach` times its size.
#[inline(always)]
fn damped(step: f32, reach: f32) -> f32 {
    step * MOST_REACH / (MOST_REACH + reach)
}

fn random_row(dice: &mut Dice, most: f32) -> Row {
    Row::from_fn(|| (2.0 * dice.fraction() as f32 - 1.0) * most)
}

/// Turns any number into one between 0 and 1, nearly as the logistic function does.
#[inline(always)]
pub(super) fn squash(number: f32) -> f32 {
    let power = (0..4).fold(1.0 + number.abs().min(100.0) / 16.0, |power, _| power * power);
    0.5 + (0.5 - 1.0 / (1.0 + power)).copysign(number)
}
