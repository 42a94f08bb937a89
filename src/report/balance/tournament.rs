//! The report of `tournament`.

use serde::Serialize;
use serde_json::{Value, json};

use super::words::{self, Text, count, list, percent, points};
use super::{Rate, Report, Totals, estimate_cells, figure};
use crate::balance::{MatchUp, Setting, Standing, Tournament, Verdict, Worth};
use crate::battle::Side;
use crate::report::{self, Cell, Table};

/// A tournament, and what it is judged by.
pub(crate) struct Standings {
    pub tournament: Tournament,
    /// The win rates that count as fair.
    pub fair: [f64; 2],
    /// What each move is worth, if that was measured.
    pub worths: Vec<Worth>,
}

/// How many hopeless match-ups a report names.
pub(super) const MOST_HOPELESS: usize = 10;

pub(super) fn verdict_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::TooStrong => "too strong",
        Verdict::MaybeStrong => "maybe strong",
        Verdict::Fair => "",
        Verdict::MaybeWeak => "maybe weak",
        Verdict::TooWeak => "too weak",
    }
}

/// The side for which a match-up is hopeless.
fn underdog(match_up: &MatchUp) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| match_up.is_hopeless_for(side))
}

/// "Scheme wins 0.0% against C, which keeps 40% of its health."
pub(super) fn plight(match_up: &MatchUp) -> String {
    let [loser, winner] = match_up.sides.map(|side| &side.name);
    let (rate, health) = (match_up.score.win_rate().value, match_up.health_share(Side::Two).unwrap_or(0.0));
    format!(
        "{loser} wins {} against {winner}, which keeps {:.0}% of its health.",
        percent(rate),
        health * 100.0
    )
}

impl Standings {
    pub(super) fn verdict(&self, standing: &Standing) -> Verdict {
        standing.win_rate.verdict(self.fair)
    }

    fn named(&self, verdicts: &[Verdict]) -> Vec<String> {
        let mut found: Vec<_> =
            self.tournament.standings.iter().filter(|one| verdicts.contains(&self.verdict(one))).collect();
        found.sort_by(|one, two| {
            (two.win_rate.value - 0.5).abs().total_cmp(&(one.win_rate.value - 0.5).abs())
        });
        found.iter().map(|one| format!("{} ({})", one.name, percent(one.win_rate.value))).collect()
    }

    /// The complaint of `--require`, if a win rate is outside the range.
    pub fn breach(&self) -> Option<String> {
        let outside =
            self.named(&[Verdict::TooStrong, Verdict::MaybeStrong, Verdict::MaybeWeak, Verdict::TooWeak]);
        (!outside.is_empty())
            .then(|| format!("outside the required {}: {}", words::range(self.fair), list(outside)))
    }

    /// Who is too strong or too weak, in sentences.
    pub(super) fn findings(&self) -> Vec<String> {
        let ([low, high], range) = (self.fair.map(words::round_percent), words::range(self.fair));
        let sentence = |verdicts: &[Verdict], before: String, after: &str| {
            Some(self.named(verdicts))
                .filter(|names| !names.is_empty())
                .map(|names| format!("{before}: {}.{after}", list(names)))
        };
        let findings = [
            sentence(&[Verdict::TooStrong], format!("Too strong, above {high}"), ""),
            sentence(&[Verdict::TooWeak], format!("Too weak, below {low}"), ""),
            sentence(
                &[Verdict::MaybeStrong, Verdict::MaybeWeak],
                format!("Outside {range}, but perhaps by luck"),
                " More --battles will tell.",
            ),
        ];
        let findings: Vec<_> = findings.into_iter().flatten().collect();
        if findings.is_empty() { vec![format!("Everyone is within {range}.")] } else { findings }
    }

    /// The hopeless match-ups, the worst first, each told from the loser's side.
    pub(super) fn hopeless(&self) -> Vec<MatchUp<'_>> {
        let from_below = |match_up| {
            let loser = underdog(&match_up)?;
            Some(self.tournament.between(match_up.sides[loser], match_up.sides[loser.other()]))
        };
        let mut hopeless: Vec<_> = self.tournament.match_ups().filter_map(from_below).collect();
        let margin = |match_up: &MatchUp| match_up.health_share(Side::Two).unwrap_or(0.0);
        hopeless.sort_unstable_by(|one, two| margin(two).total_cmp(&margin(one)));
        hopeless
    }

    fn hopeless_heading(&self, hopeless: usize) -> String {
        let all = self.tournament.match_up_count();
        match hopeless {
            0 => "No match-up is hopeless.".to_owned(),
            1 => format!("1 of {} is hopeless:", count(all, "match-up")),
            _ => {
                let end = if hopeless > MOST_HOPELESS { ". The worst:" } else { ":" };
                format!("{} of {} are hopeless{end}", words::grouped(hopeless as u64), count(all, "match-up"))
            }
        }
    }

    /// The moves that their monsters would not miss, in sentences.
    pub(super) fn skill_findings(&self) -> Vec<String> {
        let sentence = |before: &str, applies: fn(&Worth) -> bool| {
            let moves: Vec<_> = self.worths.iter().filter(|worth| applies(worth)).collect();
            let names = moves.iter().map(|worth| format!("{}'s {}", worth.monster, worth.skill));
            (!moves.is_empty()).then(|| format!("{before}: {}.", list(names)))
        };
        let findings = [
            sentence("Worse than passing", |skill| skill.worth.is_below(0.0)),
            sentence("No better than passing, as far as these battles show", |skill| {
                !skill.worth.is_below(0.0) && !skill.worth.is_above(0.0)
            }),
        ];
        findings.into_iter().flatten().collect()
    }

    fn skill_table(&self) -> Table {
        let mut table = Table::new(["Monster", "Skill", "Win rate without", "Worth", "Interval", "In HP"]);
        for Worth { entrant, monster, skill, without, worth, health } in &self.worths {
            let monster = if entrant == monster { monster.clone() } else { format!("{entrant}: {monster}") };
            let figures = [
                percent(*without),
                points(worth.value),
                words::points_interval(*worth),
                words::signed(*health),
            ];
            table.push([monster.into(), skill.as_str().into()].into_iter().chain(figures.map(Cell::Number)));
        }
        table
    }
}

impl Report for Standings {
    fn text(&self) -> String {
        let (mut text, tournament) = (Text::default(), &self.tournament);
        let (entrants, battles) = (tournament.standings.len(), count(tournament.battles(), "battle"));
        text.say([format!("A tournament of {entrants}: {battles}"), words::setting(&tournament.setting)]);
        let mut table = Table::new(["", "Name", "Win rate", "95% interval", "", ""]);
        for (standing, rank) in tournament.standings.iter().zip(1..) {
            let rate = standing.win_rate;
            table.push([
                Cell::number(rank),
                standing.name.as_str().into(),
                Cell::Number(percent(rate.value)),
                Cell::Number(words::interval(rate)),
                words::bar(rate.value).into(),
                verdict_words(self.verdict(standing)).into(),
            ]);
        }
        text.show(&table);
        text.say(self.findings());
        let hopeless = self.hopeless();
        let plights = hopeless.iter().take(MOST_HOPELESS).map(|match_up| format!("  {}", plight(match_up)));
        text.say([self.hopeless_heading(hopeless.len())].into_iter().chain(plights));
        if !self.worths.is_empty() {
            text.show_under(
                "What each skill is worth over a pass, in points of win rate and in health at the end:",
                &self.skill_table(),
            );
            text.say(self.skill_findings());
        }
        text.finish()
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            setting: &'a Setting,
            battles: u64,
            fair: [f64; 2],
            standings: Vec<Row<'a>>,
            matchups: Vec<Pair<'a>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            skills: Vec<Value>,
        }
        #[derive(Serialize)]
        struct Row<'a> {
            name: &'a str,
            #[serde(flatten)]
            rate: Rate,
            verdict: Verdict,
        }
        #[derive(Serialize)]
        struct Pair<'a> {
            names: [&'a str; 2],
            turns: u64,
            #[serde(flatten)]
            totals: Totals,
            health_left: [Option<f64>; 2],
            hopeless_for: Option<&'a str>,
        }
        let Self { tournament, fair, worths } = self;
        let standings = tournament.standings.iter();
        let standings = standings.map(|one| Row {
            name: &one.name,
            rate: one.win_rate.into(),
            verdict: self.verdict(one),
        });
        let matchups = tournament.match_ups().map(|match_up| Pair {
            names: match_up.sides.map(|side| side.name.as_str()),
            turns: match_up.score.turns(),
            totals: match_up.score.into(),
            health_left: Side::BOTH.map(|side| match_up.score.health_left(side)),
            hopeless_for: underdog(&match_up).map(|side| match_up.sides[side].name.as_str()),
        });
        let skills = worths.iter().map(|Worth { entrant, monster, skill, without, worth, health }| {
            json!({
                "name": entrant,
                "monster": monster,
                "skill": skill,
                "win_rate_without": without,
                "worth": worth.value,
                "interval": worth.interval,
                "exact": worth.is_exact,
                "health": health,
            })
        });
        report::json(&Json {
            setting: &tournament.setting,
            battles: tournament.battles(),
            fair: *fair,
            standings: standings.collect(),
            matchups: matchups.collect(),
            skills: skills.collect(),
        })
    }

    /// The standings, with a column for each foe; or the skills, if they were measured.
    fn sheet(&self) -> Table {
        if !self.worths.is_empty() {
            let mut table = Table::new([
                "name",
                "monster",
                "skill",
                "win_rate_without",
                "worth",
                "low",
                "high",
                "exact",
                "health",
            ]);
            for Worth { entrant, monster, skill, without, worth, health } in &self.worths {
                let names = [entrant, monster, skill].map(Cell::from);
                table.push(
                    names
                        .into_iter()
                        .chain([figure(*without)])
                        .chain(estimate_cells(*worth))
                        .chain([figure(*health)]),
                );
            }
            return table;
        }
        let standings = &self.tournament.standings;
        let columns = ["name", "win_rate", "low", "high", "exact", "verdict"].map(str::to_owned);
        let mut table =
            Table::new(columns.into_iter().chain(standings.iter().map(|foe| format!("vs {}", foe.name))));
        for one in standings {
            let against = |foe| self.tournament.between(one, foe).score.win_rate().value;
            let rates = standings
                .iter()
                .map(|foe| if foe.name == one.name { "".into() } else { figure(against(foe)) });
            let own = [one.name.as_str().into()].into_iter().chain(estimate_cells(one.win_rate));
            table.push(own.chain([<&str>::from(self.verdict(one)).into()]).chain(rates));
        }
        table
    }
}
