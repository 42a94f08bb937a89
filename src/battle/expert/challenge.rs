//! Learns a match-up, measures what a challenger gains against that, and learns longer if it is much.

use super::choosing::Judge;
use super::network::Network;
use super::practice::{LONGEST, Practice};
use super::view::View;
use crate::battle::{Battle, Side};
use crate::diagnostic::Result;
use crate::random::derive_seed;

/// How often it learns longer, at most. Each time it adds twice the turns that it began with.
const MOST_EXTENSIONS: u64 = 2;
/// A challenger practises for this share of those turns, but never so few that it could find nothing.
const CHALLENGER_SHARE: f64 = 1.0 / 6.0;
const FEWEST_CHALLENGER_TURNS: usize = 20_000;
/// A gain is measured on a battle for each so many of those turns...
const TURNS_PER_BATTLE: usize = 9_000;
/// ...and on up to this many times as many, until its standard error is this small. To go by the gain itself
/// would stop sooner after bad luck than after good.
const MOST_LOOKS: usize = 5;
const SMALL_ERROR: f32 = 0.01;

/// What has been learnt of a match-up.
pub(super) struct Lesson {
    pub network: Network,
    /// What a challenger gains in the place of the home team, and of the other.
    pub gains: Option<[Gain; 2]>,
}

/// A rise in win rate, and its standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gain {
    pub mean: f32,
    pub error: f32,
}

impl Gain {
    pub const LARGE: f32 = 0.02;

    fn of(samples: &[f32]) -> Self {
        let count = samples.len() as f32;
        let mean = samples.iter().sum::<f32>() / count;
        let spread = samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum::<f32>();
        Self { mean, error: (spread / (count - 1.0) / count).sqrt() }
    }
}

impl Lesson {
    /// Learns from nothing, in `battles`, which are the two seat orders.
    pub fn learn(battles: &mut [Battle; 2], turns: usize) -> Result<Self> {
        let (mut network, mut extensions) = (Practice::new(None, 0).run(battles, turns)?, 0);
        loop {
            // Practice against the learnt play alone finds the flaws of its first thoughts, which it does not act on.
            let (more, seed) =
                (FEWEST_CHALLENGER_TURNS.max((turns as f64 * CHALLENGER_SHARE) as usize), 2 * extensions);
            let challenger = Practice::new(Some(&network), seed + 1).run(battles, more)?;
            let (count, mut usual) = ((turns / TURNS_PER_BATTLE).max(24).next_multiple_of(2), Vec::new());
            let mut gain = |is_home| {
                Trial { learnt: &network, challenger: &challenger, is_home }.gain(battles, count, &mut usual)
            };
            let gains = [gain(true)?, gain(false)?];
            if extensions == MOST_EXTENSIONS || gains.iter().all(|gain| gain.mean - gain.error < Gain::LARGE)
            {
                return Ok(Self { network, gains: Some(gains) });
            }
            // The challenger knows all that was learnt and more, but a little `practice` is to stay little.
            let known = if more <= turns { &challenger } else { &network };
            network = Practice::new(Some(known), seed + 2).run(battles, 2 * turns)?;
            extensions += 1;
        }
    }

    /// The same for a match-up that differs a little from this one's. It takes far less, and meets no challenger.
    pub fn revise(&self, battles: &mut [Battle; 2], turns: usize) -> Result<Self> {
        Ok(Self { network: Practice::new(Some(&self.network), 0).run(battles, turns / 3)?, gains: None })
    }
}

struct Trial<'a> {
    learnt: &'a Network,
    challenger: &'a Network,
    /// Whether the challenger plays the home team.
    is_home: bool,
}

impl Trial<'_> {
    /// Plays `count` battles at a time. `usual` keeps the results of the same battles with no challenger.
    fn gain(&self, battles: &mut [Battle; 2], count: usize, usual: &mut Vec<f32>) -> Result<Gain> {
        let mut samples = Vec::new();
        loop {
            for number in samples.len()..samples.len() + count {
                if number == usual.len() {
                    usual.push(self.play(battles, number, false)?);
                }
                let rise = self.play(battles, number, true)? - usual[number];
                samples.push(if self.is_home { rise } else { -rise });
            }
            let gain = Gain::of(&samples);
            if gain.error <= SMALL_ERROR || samples.len() >= MOST_LOOKS * count {
                return Ok(gain);
            }
        }
    }

    /// The home team's result in one battle, with or without the challenger, less its luck.
    ///
    /// Luck is what each turn's dice add to the win rate as it was learnt. However wrong that is, it comes to
    /// nothing on average, and without it a few battles tell as much as thousands would.
    fn play(&self, battles: &mut [Battle; 2], number: usize, is_challenged: bool) -> Result<f32> {
        battles[number % 2].as_job(|battle| {
            let (view, seed, mut luck) = (View::of(battle), derive_seed(0, number as u64), 0.0);
            let [mut judge, mut challenger] =
                [self.learnt, self.challenger].map(|network| Judge::new(view, network));
            let seat: Side = if self.is_home { view.home } else { view.home.other() };
            battle.start(seed)?;
            battle.reach_decision()?;
            for _ in 0..LONGEST {
                let Some(me) = battle.position.chooser else { break };
                let mix = if is_challenged && battle[me].side == seat {
                    challenger.challenge(&mut judge, battle, me)?
                } else {
                    judge.mix(battle, me)?
                };
                let plan = battle.draw_from(&mix)?;
                battle.step_aside(derive_seed(seed, battle.turn().into()));
                let expected = judge.after(battle, &[plan]);
                battle.step_back();
                battle.decide(Some(plan))?;
                battle.reach_decision()?;
                luck += judge.prospects(battle)[1] - expected?[1];
            }
            Ok(judge.prospects(battle)[1] - luck)
        })
    }
}
