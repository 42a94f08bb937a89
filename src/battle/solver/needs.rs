//! What a proof has needed of a position's details, and so which other positions it holds for.

use crate::battle::runner::Details;
use crate::battle::{Battle, Side};

/// What is left of each thing that runs out: the uses of the first skills, and then the turns.
type Stocks = [i32; Details::SKILLS + 1];

/// The details that a proof needs only to be within some range.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    stocks: Stocks,
    /// In a duel on the clock, the first side's clock less the second's.
    lag: Option<f64>,
    /// How far rounding may move that.
    blur: f64,
}

impl Levels {
    #[inline]
    pub fn of(battle: &Battle) -> Self {
        let (position, mut stocks) = (&battle.position, Stocks::default());
        let skills = &position.skills[..position.specs.set_up_skills as usize];
        stocks.iter_mut().zip(skills).for_each(|(left, skill)| *left = skill.usage_left);
        stocks[Details::SKILLS] = battle.setup.turn_limit.saturating_sub(position.turn).min(1 << 30) as i32;
        if battle.setup.is_in_rounds || position.monsters.len() > 2 {
            return Self { stocks, lag: None, blur: 0.0 };
        }
        let (one, two) = (&battle[position.lead(Side::One)], &battle[position.lead(Side::Two)]);
        let times = [one.next_turn_time, two.next_turn_time, one.speed_score, two.speed_score];
        // Sums of halves, quarters and the like are exact, so a tie is a tie at any time of the battle.
        let are_exact = times.iter().all(|time| f64::from((time * 1024.0) as i32) == time * 1024.0);
        let blur = if are_exact { 0.0 } else { 1e-9 * times.iter().map(|time| time.abs()).sum::<f64>() };
        Self { stocks, lag: Some(one.next_turn_time - two.next_turn_time), blur }
    }

    pub fn is_blurred(&self) -> bool {
        self.blur > 0.0
    }
}

/// How near a proof has come to the end of each range.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    fewest: Stocks,
    /// By how much the lag could be less, and more, with every turn still in its order.
    slack: [f64; 2],
}

impl Margins {
    pub const WIDE: Margins = Margins { fewest: [i32::MAX; Details::SKILLS + 1], slack: [f64::INFINITY; 2] };

    /// Those of a position that is not played on.
    pub fn at(levels: &Levels) -> Self {
        Self { fewest: levels.stocks, ..Self::WIDE }
    }

    /// Those of one whose next turn is played.
    #[inline]
    pub fn of_turn(levels: &Levels) -> Self {
        let slack = match levels.lag {
            // A tie goes to the first side.
            Some(lag) if lag > 0.0 => [lag - 1e-9, f64::INFINITY],
            Some(lag) => [f64::INFINITY, -lag],
            None => [f64::INFINITY; 2],
        };
        Self { fewest: levels.stocks, slack }
    }

    #[inline]
    pub fn narrow(&mut self, other: &Self) {
        for (own, &other) in self.fewest.iter_mut().zip(&other.fewest) {
            *own = other.min(*own);
        }
        self.slack = [self.slack[0].min(other.slack[0]), self.slack[1].min(other.slack[1])];
    }
}

#[derive(Clone, Copy)]
pub(super) struct Needs {
    /// The most of each stock that it spends. It holds wherever more is left.
    spent: [u8; Details::SKILLS + 1],
    /// The least and the most lag for which it holds.
    lags: [f32; 2],
    /// The details that must be just as they were.
    pub exact: Details,
}

impl Needs {
    /// Those of a proof that began at `levels`, had these `margins`, and looked at `seen`.
    #[inline]
    pub fn new(levels: &Levels, margins: &Margins, seen: Details) -> Self {
        let spent: Stocks = std::array::from_fn(|index| levels.stocks[index] - margins.fewest[index]);
        let run_out = stocks_where(|index| spent[index] >= levels.stocks[index].clamp(1, u8::MAX.into()));
        let (lag, mut exact) = (levels.lag.unwrap_or(0.0), seen | run_out);
        let [least, most] = [lag - margins.slack[0] + levels.blur, lag + margins.slack[1] - levels.blur];
        let mut lags = [round_up(least), -round_up(-most)];
        if !(f64::from(lags[0])..=f64::from(lags[1])).contains(&lag) {
            // Rounding has settled a tie, and might settle it the other way at another time.
            (lags, exact) = ([-round_up(-lag), round_up(lag)], exact | Details::TIME);
        }
        Self { spent: spent.map(|spent| spent.min(u8::MAX.into()) as u8), lags, exact }
    }

    /// Those that its proof has at a position which meets them.
    #[inline]
    pub fn margins(&self, levels: &Levels) -> Margins {
        let fewest = std::array::from_fn(|index| levels.stocks[index] - i32::from(self.spent[index]));
        let slack = |lag: f64| [lag - f64::from(self.lags[0]), f64::from(self.lags[1]) - lag];
        Margins { fewest, slack: levels.lag.map_or([f64::INFINITY; 2], slack) }
    }

    /// If the lag is outside its range, whether it is above it.
    #[inline]
    pub fn misses_lag(&self, levels: &Levels) -> Option<bool> {
        let (lag, [least, most]) = (levels.lag?, self.lags);
        (lag < least.into() || lag > most.into()).then(|| lag > most.into())
    }

    /// The details that must be the same as in its own position, for it to hold at these levels.
    #[inline]
    pub fn unmet(&self, levels: &Levels) -> Details {
        self.exact | stocks_where(|index| i32::from(self.spent[index]) >= levels.stocks[index].max(1))
    }
}

#[inline(always)]
fn stocks_where(holds: impl Fn(usize) -> bool) -> Details {
    Details((0..=Details::SKILLS).fold(0, |bits, index| bits | u32::from(holds(index)) << index))
}

#[inline]
fn round_up(number: f64) -> f32 {
    let near = number as f32;
    if f64::from(near) < number { near.next_up() } else { near }
}
