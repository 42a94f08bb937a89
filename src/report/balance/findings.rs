//! What a tournament shows, in sentences.

use super::words::{self, count, list, percent};
use crate::balance::{Judgement, MatchUp, MoveWorth, Prospect, Standing, Tournament, Verdict};
use crate::battle::Side;

/// A tournament, and what it is judged by.
pub(crate) struct TournamentReport {
    pub(super) tournament: Tournament,
    /// One for each of its standings.
    pub(super) judgements: Vec<Judgement>,
    /// The win rates that count as fair.
    pub(super) fair: [f64; 2],
    /// The same tournament under each of the strategies that were named before this one's.
    pub earlier: Vec<TournamentReport>,
    /// What each move is worth, if that was measured.
    pub worths: Vec<MoveWorth>,
}

pub(super) fn verdict_words(judgement: Judgement) -> &'static str {
    match judgement.verdict {
        Verdict::TooStrong if judgement.is_outlier => "far too strong",
        Verdict::TooStrong => "too strong",
        Verdict::MaybeStrong => "maybe strong",
        Verdict::Fair => "",
        Verdict::MaybeWeak => "maybe weak",
        Verdict::TooWeak if judgement.is_outlier => "far too weak",
        Verdict::TooWeak => "too weak",
    }
}

/// "Scheme wins 0.0% against C, which keeps 40% of its health."
pub(super) fn hopeless_line(match_up: &MatchUp) -> String {
    let [loser, winner] = match_up.sides.map(|side| &side.name);
    let (rate, health) = (match_up.score.win_rate().value, match_up.health_share(Side::Two).unwrap_or(0.0));
    format!(
        "{loser} wins {} against {winner}, which keeps {:.0}% of its health.",
        percent(rate),
        health * 100.0
    )
}

/// "Before: A, B and C.", if there are any.
pub(super) fn sentence(before: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    Some(list(items)).filter(|items| !items.is_empty()).map(|items| format!("{before}: {items}."))
}

impl TournamentReport {
    pub fn new(tournament: Tournament, fair: [f64; 2]) -> Self {
        Self { judgements: tournament.judge(fair), tournament, fair, earlier: Vec::new(), worths: Vec::new() }
    }

    pub(super) fn ranked(&self) -> impl Iterator<Item = (&Standing, Judgement)> + Clone {
        self.tournament.standings.iter().zip(self.judgements.iter().copied())
    }

    /// The entrants, the strongest first.
    pub fn names(&self) -> Vec<String> {
        self.tournament.standings.iter().map(|standing| standing.name.clone()).collect()
    }

    pub(super) fn strategy(&self) -> &str {
        &self.tournament.conditions.strategy[0]
    }

    /// The report under each strategy, in the order in which they were named.
    pub(super) fn by_strategy(&self) -> impl Iterator<Item = &Self> + Clone {
        self.earlier.iter().chain([self])
    }

    /// Its own result for an entrant that may be ranked in another of those reports.
    pub(super) fn result_of(&self, entrant: &Standing) -> (&Standing, Judgement) {
        let rank = self.tournament.standings.iter().position(|own| own.number == entrant.number).unwrap_or(0);
        (&self.tournament.standings[rank], self.judgements[rank])
    }

    pub(super) fn outlier_count(&self) -> usize {
        self.judgements.iter().filter(|judgement| judgement.is_outlier).count()
    }

    /// Those who are judged so, each with its win rate, the farthest from a half first.
    pub(super) fn named(&self, applies: impl Fn(Judgement) -> bool) -> Vec<String> {
        let mut found: Vec<_> = self.ranked().filter(|&(_, judgement)| applies(judgement)).collect();
        let distance = |judgement: Judgement| (judgement.win_rate.value - 0.5).abs();
        found.sort_by(|one, two| distance(two.1).total_cmp(&distance(one.1)));
        found
            .iter()
            .map(|(one, judgement)| format!("{} ({})", one.name, percent(judgement.win_rate.value)))
            .collect()
    }

    /// Who is too strong or too weak.
    pub(super) fn verdicts(&self) -> Vec<String> {
        let ([low, high], range) = (self.fair.map(words::round_percent), words::range(self.fair));
        let judged = |before: &str, is_outlier: bool, verdicts: &[Verdict]| {
            sentence(
                before,
                self.named(|one| one.is_outlier == is_outlier && verdicts.contains(&one.verdict)),
            )
        };
        let mut lines = Vec::from_iter(judged("Far too strong", true, &[Verdict::TooStrong]));
        lines.extend(judged("Far too weak", true, &[Verdict::TooWeak]));
        let (has_outliers, rest) = (!lines.is_empty(), self.judgements.len() - self.outlier_count());
        lines.extend(has_outliers.then(|| {
            format!("That shifts every win rate, so the other {rest} are judged among themselves.")
        }));
        let before = lines.len();
        lines.extend(judged(&format!("Too strong, above {high}"), false, &[Verdict::TooStrong]));
        lines.extend(judged(&format!("Too weak, below {low}"), false, &[Verdict::TooWeak]));
        let unsure = judged(
            &format!("Outside {range}, but perhaps by luck"),
            false,
            &[Verdict::MaybeStrong, Verdict::MaybeWeak],
        );
        lines.extend(unsure.map(|line| line + " More --battles will tell."));
        if lines.len() == before {
            let could_be_outside = |one: &&Judgement| {
                !one.is_outlier
                    && !one.win_rate.is_exact
                    && (one.win_rate.interval[0] < self.fair[0] || one.win_rate.interval[1] > self.fair[1])
            };
            let who = if has_outliers { "They are all" } else { "Everyone is" };
            lines.push(match self.judgements.iter().filter(could_be_outside).count() {
                0 => format!("{who} within {range}."),
                unsure => {
                    format!("{who} within {range}, but {unsure} perhaps by luck. More --battles will tell.")
                }
            });
        }
        lines.extend(words::draws(self.tournament.draw_rate()));
        lines
    }

    /// How far to trust the order, who would be picked, and whose verdict depends on the strategy.
    pub(super) fn remarks(&self) -> Vec<String> {
        let standings = &self.tournament.standings;
        let mut lines = Vec::from_iter(words::within_luck(standings.iter().map(|one| one.win_rate)));
        lines.extend(self.challengers());
        let picks = standings.iter().filter_map(|one| Some((&one.name, one.pick_rate?)));
        let mut picks: Vec<_> = picks.filter(|&(_, rate)| rate > 0.0 && standings.len() > 1).collect();
        picks.sort_by(|one, two| two.1.total_cmp(&one.1));
        let picks = picks.into_iter().map(|(name, rate)| format!("{name} ({})", percent(rate)));
        lines.extend(
            self.tournament
                .pick_fault
                .iter()
                .map(|fault| format!("There are no pick rates: {}.", fault.message())),
        );
        lines.extend(sentence("Players who want to win would pick", picks));
        for [under, not_under] in self.earlier.iter().flat_map(|earlier| [[earlier, self], [self, earlier]]) {
            let differing = under.ranked().filter_map(|(one, here)| {
                let (_, there) = not_under.result_of(one);
                let rates =
                    [here, there].map(|judgement| percent(judgement.win_rate.value)).join(" against ");
                (here.verdict == Verdict::TooStrong && there.win_rate.value <= self.fair[1])
                    .then(|| format!("{} ({rates})", one.name))
            });
            lines.extend(sentence(
                &format!("Too strong under {}, but not under {}", under.strategy(), not_under.strategy()),
                differing,
            ));
        }
        lines
    }

    /// How far the play that was learnt is from the best, if any was.
    fn challengers(&self) -> Vec<String> {
        let views =
            self.tournament.match_ups().flat_map(|match_up| Side::BOTH.map(|side| match_up.seen_by(side)));
        let gains: Vec<_> =
            views.filter_map(|view| Some((view.score.challengers()?[0], view.sides))).collect();
        let Some((most, [one, two])) = gains.iter().max_by(|one, two| one.0.value.total_cmp(&two.0.value))
        else {
            return Vec::new();
        };
        let mean = gains.iter().map(|(gain, _)| gain.value).sum::<f64>() / gains.len() as f64;
        let line = format!(
            "The intervals cover the dice only. A fresh challenger gains {} points on average, and at most {}, as {} against {}.",
            words::points(mean),
            words::points(most.value),
            one.name,
            two.name
        );
        [line].into_iter().chain(words::more_practice(gains.iter().map(|(gain, _)| *gain))).collect()
    }

    /// A warning, if nobody played well under any of the strategies.
    pub(super) fn weak_play(&self) -> Option<String> {
        if self.earlier.is_empty() {
            return words::weak_play(&self.tournament.conditions);
        }
        let strategies: Vec<_> = self.by_strategy().map(|report| report.strategy().to_owned()).collect();
        self.by_strategy()
            .all(|report| report.tournament.conditions.weak_play)
            .then(|| words::ask_expert(&strategies, &format!("--strategies {},expert", strategies.join(","))))
    }

    /// The match-ups in which a side has this prospect, each as that side sees it.
    fn with_prospect(&self, prospect: Prospect) -> impl Iterator<Item = MatchUp<'_>> {
        self.tournament.match_ups().filter_map(move |match_up| {
            Side::BOTH
                .into_iter()
                .find(|&side| match_up.prospect(side) == prospect)
                .map(|side| match_up.seen_by(side))
        })
    }

    /// The hopeless match-ups, the worst first, each as its loser sees it.
    pub(super) fn hopeless(&self) -> Vec<MatchUp<'_>> {
        let mut hopeless: Vec<_> = self.with_prospect(Prospect::Hopeless).collect();
        let margin = |match_up: &MatchUp| match_up.health_share(Side::Two).unwrap_or(0.0);
        hopeless.sort_unstable_by(|one, two| margin(two).total_cmp(&margin(one)));
        hopeless
    }

    /// What to say over a list of at `most` so many of the `hopeless` match-ups, and under it.
    pub(super) fn around_hopeless(&self, hopeless: usize, most: usize) -> [Option<String>; 2] {
        let (all, unsure) = (
            count(self.tournament.match_up_count(), "match-up"),
            self.with_prospect(Prospect::MaybeHopeless),
        );
        let unsure: Vec<_> = unsure.collect();
        let heading = match hopeless {
            0 => unsure.is_empty().then(|| "No match-up is hopeless.".to_owned()),
            1 => Some(format!("1 of {all} is hopeless:")),
            _ if hopeless > most => {
                Some(format!("{} of {all} are hopeless. The worst {most}:", words::grouped(hopeless as u64)))
            }
            _ => Some(format!("{hopeless} of {all} are hopeless:")),
        };
        let unsure = unsure.iter().map(|MatchUp { sides: [loser, winner], score, .. }| {
            format!("{} against {} ({})", loser.name, winner.name, percent(score.win_rate().value))
        });
        [heading, sentence("Perhaps hopeless, but there are too few battles to tell", unsure)]
    }
}
