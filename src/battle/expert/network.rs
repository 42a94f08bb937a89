//! A network of one hidden layer, over features that each switch a row of weights on.
//!
//! It only adds, multiplies and divides, in a fixed order, so every machine gets the same bits.

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use crate::random::Dice;

const WIDTH: usize = 32;
/// Features that come up after so many rows are ignored.
const MOST_ROWS: usize = 16_384;
const SLOTS: usize = 512;

/// An output's row learns from every position, and so in smaller steps than a feature's.
const OUTPUT_PACE: f32 = 0.35;
/// The rarer a feature, the larger its steps: from the first of these to the second.
const PACES: [f32; 2] = [0.6, 12.0];
/// How much a hidden unit passes on of a sum below 0. With none, a unit could stop learning for good.
const LEAK: f32 = 0.15;
/// A step that would move an output by more than about this is shortened. Else large weights can run away.
const LONGEST_STEP: f32 = 4.0;

/// A number for each hidden unit.
pub(super) type Row = [f32; WIDTH];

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
    rows: Vec<Row>,
    blocks: FxHashMap<Block, u32>,
    /// The first block to come up for each slot, which saves most look-ups in `blocks`.
    slots: Box<[Option<(Block, u32)>; SLOTS]>,
    dice: Dice,
    /// How many steps it has learnt in, and how much of a part each row has had in them.
    steps: f32,
    parts: Vec<f32>,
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
        let rows = (0..Self::OUTPUTS).map(|_| random_row(&mut dice, 0.35)).collect();
        Self {
            rows,
            blocks: FxHashMap::default(),
            slots: Box::new([None; SLOTS]),
            dice,
            steps: 0.0,
            parts: vec![1.0; Self::OUTPUTS as usize],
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
            self.rows.resize(first + count, random_row(&mut self.dice, 0.15));
            self.parts.resize(first + count, 1.0);
            self.blocks.insert(block, first as u32);
            self.slots[block.slot()].get_or_insert((block, first as u32));
            first as u32
        })
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.rows) + size_of_val(&*self.slots) + 32 * self.blocks.len()
    }

    #[inline]
    pub fn hidden(&self, inputs: &[Input]) -> Row {
        hidden(&self.rows, inputs)
    }

    #[inline(always)]
    pub fn output(&self, row: u32, hidden: &Row) -> f32 {
        dot(&self.rows[row as usize], hidden)
    }

    /// Moves each of `outputs` by its step, and the rows of `inputs` with them.
    #[inline]
    pub fn learn(&mut self, inputs: &[Input], hidden: &Row, outputs: &[(u32, f32)]) {
        learn(self, inputs, hidden, outputs);
    }

    #[inline]
    pub fn learn_output(&mut self, row: u32, step: f32, hidden: &Row) {
        add_to(&mut self.rows[row as usize], OUTPUT_PACE * step, hidden);
    }
}

/// The last unit is always 1, which gives each output a constant term.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn hidden(rows: &[Row], inputs: &[Input]) -> Row {
    let mut sums = [0.0; WIDTH];
    for &(row, strength) in inputs {
        add_to(&mut sums, strength, &rows[row as usize]);
    }
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { LEAK * *sum };
    }
    sums[WIDTH - 1] = 1.0;
    sums
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn learn(network: &mut Network, inputs: &[Input], hidden: &Row, outputs: &[(u32, f32)]) {
    let (mut change, mut longest) = ([0.0; WIDTH], 1e-9_f32);
    for &(row, step) in outputs {
        add_to(&mut change, step, &network.rows[row as usize]);
        longest = longest.max(step.abs());
    }
    for unit in 0..WIDTH {
        change[unit] *= if hidden[unit] > 0.0 { 1.0 } else { LEAK };
    }
    let reach =
        dot(&change, &change) / longest * inputs.len() as f32 + OUTPUT_PACE * longest * dot(hidden, hidden);
    let share = (LONGEST_STEP / reach).min(1.0);
    for &(row, step) in outputs {
        add_to(&mut network.rows[row as usize], OUTPUT_PACE * share * step, hidden);
    }
    network.steps += 1.0;
    for &(row, strength) in inputs {
        let part = &mut network.parts[row as usize];
        *part += strength * strength;
        let pace = (PACES[0] * (network.steps / *part).sqrt()).min(PACES[1]);
        add_to(&mut network.rows[row as usize], share * pace * strength, &change);
    }
}

#[inline(always)]
fn dot(one: &Row, two: &Row) -> f32 {
    let mut sums = [0.0; 8];
    for (one, two) in one.as_chunks::<8>().0.iter().zip(two.as_chunks::<8>().0) {
        let mut lane = 0;
        while lane < 8 {
            sums[lane] += one[lane] * two[lane];
            lane += 1;
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

#[inline(always)]
fn add_to(sums: &mut Row, factor: f32, row: &Row) {
    // A build without optimisation is several times faster at this loop than at an iterator.
    let mut unit = 0;
    while unit < WIDTH {
        sums[unit] += factor * row[unit];
        unit += 1;
    }
}

fn random_row(dice: &mut Dice, most: f32) -> Row {
    std::array::from_fn(|_| (2.0 * dice.fraction() as f32 - 1.0) * most)
}

/// Turns any number into one between 0 and 1, nearly as the logistic function does.
#[inline(always)]
pub(super) fn squash(number: f32) -> f32 {
    let power = (0..4).fold(1.0 + number.abs().min(100.0) / 16.0, |power, _| power * power);
    if number > 0.0 { power / (1.0 + power) } else { 1.0 / (1.0 + power) }
}
