//! The report of `tournament`.

use serde::Serialize;
use serde_json::{Value, json};

use super::fields::{ESTIMATE_COLUMNS, Rate, Totals, estimate_cells, figure, merged};
use super::findings::{hopeless_line, verdict_words};
use super::words::{self, Text, count, percent};
use super::worth::worth_json;
use super::{Report, TournamentReport};
use crate::balance::{Conditions, Judgement, Prospect, Standing};
use crate::battle::Side;
use crate::report::{self, Cell, Table};

/// How many hopeless match-ups the text names.
const MOST_HOPELESS: usize = 10;

impl TournamentReport {
    /// "A tournament of 3", or "2 against 5".
    pub(super) fn title(&self) -> String {
        match (self.tournament.standings.len(), self.tournament.foes.len()) {
            (entrants, 0) => format!("A tournament of {entrants}"),
            (entrants, foes) => format!("A tournament of {entrants} against {foes}"),
        }
    }

    pub(super) fn battles(&self) -> u64 {
        self.by_strategy().map(|report| report.tournament.battles()).sum()
    }

    pub(super) fn rate_heading(&self) -> String {
        if self.earlier.is_empty() { "Win rate".to_owned() } else { format!("Under {}", self.strategy()) }
    }

    /// The headings of the win rates that stand beside an entrant's own, and of its pick rate.
    pub(super) fn more_headings(&self) -> Vec<String> {
        let earlier = self.earlier.iter().map(|report| format!("Under {}", report.strategy()));
        let rest = (self.outlier_count() > 0).then(|| "Among the rest".to_owned());
        rest.into_iter().chain(earlier).chain(["Picked".to_owned()]).collect()
    }

    /// An entrant's figure under each of those headings, if it has one.
    pub(super) fn more_rates(&self, standing: &Standing, judgement: Judgement) -> Vec<Option<f64>> {
        let earlier = self.earlier.iter().map(|report| Some(report.result_of(standing).0.win_rate.value));
        let rest =
            (self.outlier_count() > 0).then_some((!judgement.is_outlier).then_some(judgement.win_rate.value));
        rest.into_iter().chain(earlier).chain([standing.pick_rate.filter(|&rate| rate > 0.0)]).collect()
    }

    fn standings_table(&self) -> Table {
        let start = ["", "Name", &self.rate_heading(), "95% interval", ""].map(str::to_owned);
        let mut table = Table::new(start.into_iter().chain(self.more_headings()));
        for ((standing, judgement), rank) in self.ranked().zip(1..) {
            let start = [Cell::number(rank), standing.name.as_str().into()];
            let more = self.more_rates(standing, judgement).into_iter();
            let more = more.map(|rate| Cell::Number(rate.map(percent).unwrap_or_default()));
            table.push(
                start
                    .into_iter()
                    .chain(words::rate_cells(standing.win_rate))
                    .chain(more)
                    .chain([verdict_words(judgement).into()]),
            );
        }
        table
    }

    /// Each entrant's win rate against each foe.
    fn grid(&self) -> Table {
        let foes = self.tournament.foes.iter().map(|foe| format!("vs {}", foe.name));
        let mut table = Table::new([String::new()].into_iter().chain(foes));
        for one in &self.tournament.standings {
            let rates =
                self.tournament.match_ups_of(one).map(|match_up| percent(match_up.score.win_rate().value));
            table.push([one.name.as_str().into()].into_iter().chain(rates.map(Cell::Number)));
        }
        table
    }

    fn standing_json(&self, (standing, judgement): (&Standing, Judgement)) -> Value {
        let rates = || self.by_strategy().map(|report| report.result_of(standing).0.win_rate);
        let is_among_rest = self.outlier_count() > 0 && !judgement.is_outlier;
        let more = json!({
            "verdict": judgement.verdict,
            "outlier": judgement.is_outlier,
            "among_the_rest": is_among_rest.then(|| Rate::from(judgement.win_rate)),
            "pick_rate": standing.pick_rate,
            "win_rates": rates().map(|rate| rate.value).collect::<Vec<_>>(),
            "intervals": rates().map(|rate| rate.interval).collect::<Vec<_>>(),
        });
        merged(merged(json!({ "name": standing.name }), Rate::from(standing.win_rate)), more)
    }
}

impl Report for TournamentReport {
    fn text(&self) -> String {
        /// The most foes whose columns fit a terminal.
        const MOST_FOES: usize = 8;
        let mut text = Text::start(
            format!("{}: {}", self.title(), count(self.battles(), "battle")),
            &self.tournament.conditions,
        );
        text.caveat = self.weak_play();
        text.show(&self.standings_table());
        if (2..=MOST_FOES).contains(&self.tournament.foes.len()) {
            text.show(&self.grid());
        }
        text.say(self.verdicts());
        text.say(self.remarks());
        let hopeless = self.hopeless();
        let [heading, unsure] = self.around_hopeless(hopeless.len(), MOST_HOPELESS);
        let lines =
            hopeless.iter().take(MOST_HOPELESS).map(|match_up| format!("  {}", hopeless_line(match_up)));
        text.say(heading.into_iter().chain(lines).chain(unsure));
        if !self.worths.is_empty() {
            text.show_under(&format!("{}:", self.worth_meaning()), &self.worth_table());
            text.say(self.move_findings());
        }
        text.finish()
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            conditions: &'a Conditions,
            strategies: Vec<&'a str>,
            battles: u64,
            fair: [f64; 2],
            standings: Vec<Value>,
            foes: Vec<Value>,
            matchups: Vec<Pair<'a>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            skills: Vec<Value>,
        }
        #[derive(Serialize)]
        struct Pair<'a> {
            names: [&'a str; 2],
            turns: u64,
            #[serde(flatten)]
            totals: Totals,
            health_left: [Option<f64>; 2],
            hopeless_for: Option<&'a str>,
            maybe_hopeless_for: Option<&'a str>,
        }
        let matchups = self.tournament.match_ups().map(|match_up| {
            let names = match_up.sides.map(|side| side.name.as_str());
            let with = |prospect| {
                Side::BOTH
                    .into_iter()
                    .find(|&side| match_up.prospect(side) == prospect)
                    .map(|side| names[side])
            };
            Pair {
                names,
                turns: match_up.score.turns(),
                totals: match_up.score.into(),
                health_left: Side::BOTH.map(|side| match_up.score.health_left(side)),
                hopeless_for: with(Prospect::Hopeless),
                maybe_hopeless_for: with(Prospect::MaybeHopeless),
            }
        });
        let foe = |foe: &Standing| merged(json!({ "name": foe.name }), Rate::from(foe.win_rate));
        report::json(&Json {
            conditions: &self.tournament.conditions,
            strategies: self.by_strategy().map(Self::strategy).collect(),
            battles: self.battles(),
            fair: self.fair,
            standings: self.ranked().map(|ranked| self.standing_json(ranked)).collect(),
            foes: self.tournament.foes.iter().map(foe).collect(),
            matchups: matchups.collect(),
            skills: self.worths.iter().map(worth_json).collect(),
        })
    }

    /// The standings, with a column for each foe; or the skills, if they were measured.
    fn sheet(&self) -> Table {
        if !self.worths.is_empty() {
            return self.worth_sheet();
        }
        let (foes, strategies) =
            (self.tournament.opponents(), self.by_strategy().filter(|_| !self.earlier.is_empty()));
        let own = ["name"].into_iter().chain(ESTIMATE_COLUMNS).chain(["verdict"]).map(str::to_owned);
        let against = foes.iter().map(|foe| format!("vs {}", foe.name));
        let under = strategies.clone().map(|report| format!("under {}", report.strategy()));
        let mut table = Table::new(own.chain(against).chain(["pick_rate".to_owned()]).chain(under));
        for (one, judgement) in self.ranked() {
            let own = [one.name.as_str().into()].into_iter().chain(estimate_cells(one.win_rate));
            let against = |foe| figure(self.tournament.between(one, foe).score.win_rate().value);
            let against =
                foes.iter().map(|foe| if foe.number == one.number { "".into() } else { against(foe) });
            let under = strategies.clone().map(|report| figure(report.result_of(one).0.win_rate.value));
            let verdict = <&str>::from(judgement.verdict).into();
            table.push(
                own.chain([verdict])
                    .chain(against)
                    .chain([one.pick_rate.map_or("".into(), figure)])
                    .chain(under),
            );
        }
        table
    }
}
