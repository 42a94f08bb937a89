//! The page of a tournament.

use serde_json::{Value, json};

use super::match_ups::told;
use super::render::render;
use crate::balance::{Judgement, Lab, MatchUp, Rerun, Standing, Verdict};
use crate::battle::{MonsterSpec, Side};
use crate::diagnostic::{Diagnostics, Result};
use crate::engine::Engine;
use crate::engine::catalogue::ItemKind;
use crate::pack::{Entry, Section};
use crate::report::balance::TournamentReport;
use crate::report::balance::findings::{hopeless_line, verdict_words};
use crate::report::balance::words::{self, grouped, percent, points};
use crate::shell::command_line;

/// The most rows, and columns, that the heat map has. Past this its cells could not be seen.
const MOST_MAPPED: usize = 120;
/// The most columns with which its cells have room for figures.
const MOST_LABELLED: usize = 32;
const MOST_HOPELESS: usize = 500;
/// How many of its best and of its worst match-ups an entrant's section names.
const EXTREMES: usize = 3;

/// A match-up, as a cell of the heat map or a link. It is rounded from the middle, so that it and its
/// mirror image always match.
fn square(match_up: MatchUp) -> Value {
    let (lead, rate) = (match_up.score.lead(), match_up.score.win_rate());
    let label = match 50.0 + (lead * 50.0).round() {
        0.0 if lead > -1.0 => "<1".to_owned(),
        100.0 if lead < 1.0 => ">99".to_owned(),
        whole => whole.to_string(),
    };
    json!({
        "numbers": match_up.sides.map(|side| side.number),
        "foe": match_up.sides[1].name,
        "shade": (5.0 + (lead * 5.0).round()) as u8,
        "label": label,
        "percent": percent(rate.value),
        "rate": words::rate(rate),
        "is_hopeless": match_up.is_hopeless_for(Side::One),
    })
}

/// Those of `ranked` that the heat map has room for, from both ends.
fn mapped(ranked: &[Standing]) -> Vec<&Standing> {
    let is_mapped = |index: &usize| *index < MOST_MAPPED / 2 || index + MOST_MAPPED / 2 >= ranked.len();
    (0..ranked.len()).filter(is_mapped).map(|index| &ranked[index]).collect()
}

/// Each one's number, name, and a form of that which fits the heat map and keeps what tells it from the others.
fn headings(mapped: &[&Standing]) -> Vec<Value> {
    const WIDTH: usize = 16;
    let heading = |one: &&Standing| {
        let letters: Vec<_> = one.name.chars().collect();
        let shared_with =
            |other: &&Standing| other.name.chars().zip(&letters).take_while(|(a, b)| a == *b).count();
        let shared = mapped.iter().filter(|other| other.name != one.name).map(shared_with).max().unwrap_or(0);
        let part = |from: usize, count| {
            String::from_iter(letters.iter().skip(from).take(count))
                + if from + count < letters.len() { "…" } else { "" }
        };
        let short = match letters.len() {
            length if length <= WIDTH => one.name.clone(),
            _ if shared < WIDTH - 1 => part(0, WIDTH - 1),
            length => part(0, 5) + &part((shared - 2).min(length - 9), 9),
        };
        json!({ "number": one.number, "name": one.name, "short": short })
    };
    mapped.iter().map(heading).collect()
}

/// The stretch of win rates that the standings are drawn on: as far each way from a half.
struct Axis {
    reach: f64,
}

impl Axis {
    fn holding(rates: impl Iterator<Item = f64>) -> Self {
        let farthest = rates.map(|rate| (rate - 0.5).abs()).fold(0.0, f64::max);
        Self { reach: [0.1, 0.2, 0.3].into_iter().find(|&reach| farthest < reach).unwrap_or(0.5) }
    }

    /// Where a rate lies, in hundredths of the width.
    fn place(&self, rate: f64) -> f64 {
        (5000.0 + (rate - 0.5) / self.reach * 5000.0).round() / 100.0
    }

    fn ticks(&self) -> [String; 5] {
        [-1.0, -0.5, 0.0, 0.5, 1.0].map(|part| words::round_percent(0.5 + part * self.reach))
    }
}

impl TournamentReport {
    /// `lab` has played the tournament, and plays a little more to show why its match-ups go as they do.
    pub fn page(&self, lab: &Lab) -> Result<String, Diagnostics> {
        let (tournament, hopeless) = (&self.tournament, self.hopeless());
        let (rows, columns) = (mapped(&tournament.standings), mapped(tournament.opponents()));
        let between = |row: &&'_ Standing| {
            columns
                .iter()
                .map(|&column| (row.number != column.number).then(|| square(tournament.between(row, column))))
                .collect::<Vec<_>>()
        };
        let mut lopsided: Vec<_> = rows
            .iter()
            .flat_map(|&row| {
                columns
                    .iter()
                    .filter(|column| column.number != row.number)
                    .map(move |&column| tournament.between(row, column))
            })
            .collect();
        lopsided.sort_by(|one, two| two.score.lead().abs().total_cmp(&one.score.lead().abs()));
        let mut data = told(lab, hopeless.iter().copied().chain(lopsided))?;
        let mut everyone: Vec<_> = tournament.standings.iter().chain(&tournament.foes).collect();
        everyone.sort_by_key(|one| one.number);
        data["names"] = everyone.iter().map(|one| json!([one.name, command_line([&one.name])])).collect();
        let (plan, origin) = (&lab.plan, lab.version.origin.clone());
        let (seed, rules, strategies) = (Some(plan.seed), plan.rules.clone(), plan.strategies.clone());
        data["options"] =
            command_line(Rerun { seed, rules, strategies, origin, ..Rerun::default() }.options()).into();

        let engine = lab.engine()?;
        let axis =
            Axis::holding(self.judgements.iter().flat_map(|one| one.win_rate.interval).chain(self.fair));
        let entrants =
            self.ranked().map(|ranked| self.section(ranked, &axis, &engine)).collect::<Result<Vec<_>>>()?;
        let [hopeless_heading, maybe_hopeless] = self.around_hopeless(hopeless.len(), MOST_HOPELESS);
        let link =
            |match_up: &MatchUp| json!({ "text": hopeless_line(match_up), "square": square(*match_up) });
        let context = json!({
            "title": format!("How fair is {}?", words::list(engine.packs().own_packs().map(|pack| &pack.name))),
            "kicker": self.title(),
            "conditions": words::conditions(&tournament.conditions),
            "battles": grouped(self.battles()),
            "match_ups": grouped(tournament.match_up_count()),
            "fair": words::range(self.fair),
            "fair_count": self.judgements.iter().filter(|one| one.verdict == Verdict::Fair).count(),
            "fair_band": self.fair.map(|end| axis.place(end)),
            "ticks": axis.ticks(),
            "findings": ([self.verdicts(), self.remarks(), self.move_findings(), Vec::from_iter(self.weak_play())].concat()),
            "hopeless_count": grouped(hopeless.len() as u64),
            "hopeless_heading": hopeless_heading.as_ref().map(|heading| heading.trim_end_matches(':')),
            "hopeless": hopeless.iter().take(MOST_HOPELESS).map(link).collect::<Vec<_>>(),
            "maybe_hopeless": maybe_hopeless,
            "hopeless_rate": words::round_percent(MatchUp::HOPELESS_RATE),
            "hopeless_health": words::round_percent(MatchUp::HOPELESS_HEALTH),
            "has_worths": !self.worths.is_empty(),
            "worth_meaning": self.worth_meaning(),
            "has_foes": !tournament.foes.is_empty(),
            "rate_heading": self.rate_heading(),
            "more_headings": self.more_headings(),
            "has_outliers": self.outlier_count() > 0,
            "strategies": self.strategy_meanings(&engine),
            "entrants": entrants,
            "is_labelled": columns.len() <= MOST_LABELLED,
            "is_cut": rows.len() < tournament.standings.len() || columns.len() < tournament.opponents().len(),
            "most_mapped": MOST_MAPPED,
            "rows": headings(&rows),
            "columns": headings(&columns),
            "squares": rows.iter().map(between).collect::<Vec<_>>(),
            "data": data,
        });
        Ok(render("tournament.html", context)?)
    }

    /// The name and the description of each strategy that was played.
    fn strategy_meanings(&self, engine: &Engine) -> Vec<(&str, String)> {
        let names = self.by_strategy().flat_map(|report| &report.tournament.conditions.strategy);
        let (names, catalogue) = (indexmap::IndexSet::<_>::from_iter(names), engine.brief_catalogue());
        let meaning = |name: &str| {
            catalogue
                .iter()
                .find(|item| item.kind == ItemKind::Strategies && item.name == name)
                .map(|item| item.summary.clone())
        };
        names.into_iter().map(|name| (name.as_str(), meaning(name).unwrap_or_default())).collect()
    }

    /// All that the page says of one entrant.
    fn section(
        &self,
        (standing, judgement): (&Standing, Judgement),
        axis: &Axis,
        engine: &Engine,
    ) -> Result<Value> {
        let Standing { name, win_rate, number, .. } = standing;
        let content = &engine.packs().content;
        let entry = content.get(Section::Monsters, name).or(content.get(Section::Teams, name));
        let mut foes: Vec<_> = self.tournament.match_ups_of(standing).collect();
        foes.sort_by(|one, two| two.score.lead().total_cmp(&one.score.lead()));
        let (best, worst) = (
            foes.iter().take_while(|foe| foe.score.lead() > 0.0),
            foes.iter().rev().take_while(|foe| foe.score.lead() < 0.0),
        );
        let team = engine.team(name)?;
        Ok(json!({
            "name": name,
            "number": number,
            "description": entry.and_then(Entry::description),
            "rate": percent(win_rate.value),
            "interval": words::interval(*win_rate),
            "more_rates": self.more_rates(standing, judgement).into_iter().map(|rate| rate.map(percent).unwrap_or_default()).collect::<Vec<_>>(),
            "place": axis.place(judgement.win_rate.value),
            "ends": judgement.win_rate.interval.map(|end| axis.place(end)),
            "verdict": judgement.verdict,
            "verdict_words": verdict_words(judgement),
            "is_team": !team.is_lone_monster,
            "members": team.members.iter().map(|member| self.member(name, member)).collect::<Vec<_>>(),
            "best": best.take(EXTREMES).copied().map(square).collect::<Vec<_>>(),
            "worst": worst.take(EXTREMES).copied().map(square).collect::<Vec<_>>(),
        }))
    }

    fn member(&self, entrant: &str, monster: &MonsterSpec) -> Value {
        let name = &*monster.sheet.name.text;
        let worths: Vec<_> =
            self.worths.iter().filter(|worth| worth.entrant == entrant && worth.monster == name).collect();
        let moves = monster.moves.iter().map(|skill| {
            let worth = worths.iter().find(|worth| worth.skill == *skill.sheet.name.text);
            json!({
                "name": skill.sheet.name.text,
                "type": skill.script.type_name.text,
                "strength": skill.strength,
                "uses": skill.usage_limit,
                "worth": worth.map(|skill| points(skill.worth.value)),
                "interval": worth.map(|skill| words::points_interval(skill.worth)),
                "health": worth.map(|skill| words::signed(skill.health)),
            })
        });
        json!({
            "name": name,
            "max_hp": monster.max_hp,
            "speed_score": monster.speed_score.to_string(),
            "effects": monster.effects.iter().map(|effect| &effect.sheet.name.text).collect::<Vec<_>>(),
            "moves": moves.collect::<Vec<_>>(),
        })
    }
}
