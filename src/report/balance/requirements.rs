//! What makes `tournament` fail, for use in CI.

use super::TournamentReport;
use super::words::{self, list, percent};
use crate::balance::{MatchUp, Standing, Verdict};

/// What a roster must be like.
pub(crate) struct Requirements {
    /// Whether every standing must be in the fair range.
    pub is_fair: bool,
    pub max_pick_rate: Option<f64>,
    pub has_none_hopeless: bool,
    pub has_none_useless: bool,
}

impl TournamentReport {
    /// A complaint for each requirement that is not met, under each strategy.
    pub fn breaches(&self, required: &Requirements) -> Vec<String> {
        let mut complaints = Vec::new();
        for report in self.by_strategy() {
            let under =
                if self.earlier.is_empty() { String::new() } else { format!(" under {}", report.strategy()) };
            let mut complain = |what: &str, items: Vec<String>| {
                complaints.extend((!items.is_empty()).then(|| format!("{what}{under}: {}", list(items))));
            };
            if required.is_fair {
                let outside = report.named(|judgement| judgement.verdict != Verdict::Fair);
                complain(&format!("outside the required {}", words::range(self.fair)), outside);
            }
            if let Some(most) = required.max_pick_rate {
                // The mix is only worked out to about a millionth.
                let too_many = |one: &Standing| {
                    let rate = one.pick_rate.filter(|&rate| rate > most + 1e-6)?;
                    Some(format!("{} ({})", one.name, percent(rate)))
                };
                let picked = report.tournament.standings.iter().filter_map(too_many).collect();
                complain(&format!("over {} of the picks", words::round_percent(most)), picked);
                let fault = report.tournament.pick_fault.iter().map(|fault| fault.message().to_owned());
                complain("there are no pick rates to check", fault.collect());
            }
            if required.has_none_hopeless {
                let pair = |MatchUp { sides: [one, two], .. }| format!("{} against {}", one.name, two.name);
                complain("hopeless", report.hopeless().into_iter().map(pair).collect());
            }
            if required.has_none_useless {
                complain(
                    "not surely worth using in any match-up",
                    report.moves_that(|skill| !skill.is_useful()),
                );
            }
        }
        complaints
    }
}
