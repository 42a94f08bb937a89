//! A tournament as one page of HTML that needs no other file. The template escapes every value.

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use serde_json::{Value, json};

use super::Standings;
use super::tournament::{MOST_HOPELESS, plight, verdict_words};
use super::words::{self, grouped, percent, points};
use crate::balance::{MatchUp, Standing, Verdict};
use crate::battle::{MonsterSpec, Side};
use crate::diagnostic::{Diagnostic, Result, printable};
use crate::engine::Engine;
use crate::pack::{Entry, Section};

/// The most rows that the heat map has. Past this its cells could not be seen.
const MOST_MAPPED: usize = 120;
/// The most rows with which its cells have room for figures.
const MOST_LABELLED: usize = 32;
/// How many of its best and of its worst match-ups an entrant's section names.
const EXTREMES: usize = 3;

/// A cell of the heat map.
#[derive(Serialize)]
struct Square {
    /// From 0, for never winning, to 10.
    shade: u8,
    label: u8,
    rate: String,
    is_hopeless: bool,
}

impl From<MatchUp<'_>> for Square {
    fn from(match_up: MatchUp) -> Self {
        let rate = match_up.score.win_rate();
        Self {
            // Rounded from the middle, so that a cell and its mirror image always match.
            shade: (5.0 + ((rate.value - 0.5) * 10.0).round()) as u8,
            label: (rate.value * 100.0).round() as u8,
            rate: words::rate(rate),
            is_hopeless: match_up.is_hopeless_for(Side::One),
        }
    }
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

impl Standings {
    pub fn page(&self, engine: &Engine) -> Result<String> {
        let (tournament, standings) = (&self.tournament, &self.tournament.standings);
        let axis = Axis::holding(standings.iter().flat_map(|one| one.win_rate.interval).chain(self.fair));
        let entrants =
            standings.iter().map(|one| self.section(one, &axis, engine)).collect::<Result<Vec<_>>>()?;
        let is_mapped =
            |index: &usize| *index < MOST_MAPPED / 2 || index + MOST_MAPPED / 2 >= standings.len();
        let mapped: Vec<_> = (0..standings.len()).filter(is_mapped).collect();
        let square = |row, column| {
            (row != column).then(|| Square::from(tournament.between(&standings[row], &standings[column])))
        };
        let squares: Vec<Vec<_>> =
            mapped.iter().map(|&row| mapped.iter().map(|&column| square(row, column)).collect()).collect();
        let hopeless = self.hopeless();
        let packs = engine.packs();
        let plain =
            |lines: Vec<String>| lines.iter().map(|line| printable(line).into_owned()).collect::<Vec<_>>();
        let context = json!({
            "title": printable(&words::list(packs.own_packs().map(|pack| &pack.name))),
            "setting": printable(&words::setting(&tournament.setting)),
            "battles": grouped(tournament.battles()),
            "match_ups": grouped(tournament.match_up_count()),
            "fair": words::range(self.fair),
            "fair_count": standings.iter().filter(|one| self.verdict(one) == Verdict::Fair).count(),
            "fair_band": self.fair.map(|end| axis.place(end)),
            "ticks": axis.ticks(),
            "findings": plain([self.findings(), self.skill_findings()].concat()),
            "hopeless_count": grouped(hopeless.len() as u64),
            "hopeless": plain(hopeless.iter().take(MOST_HOPELESS).map(plight).collect()),
            "hopeless_rate": words::round_percent(MatchUp::HOPELESS_RATE),
            "hopeless_health": words::round_percent(MatchUp::HOPELESS_HEALTH),
            "has_worths": !self.worths.is_empty(),
            "entrants": entrants,
            "is_labelled": mapped.len() <= MOST_LABELLED,
            "mapped": mapped,
            "squares": squares,
        });
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates
            .add_template("page.css", include_str!("page.css"))
            .and_then(|()| {
                templates.render_named_str("page.html", include_str!("page.html"), Serde(&context))
            })
            .map_err(|error| Diagnostic::new(format!("cannot make the page: {error}")))
    }

    /// All that the page says of one entrant.
    fn section(&self, standing: &Standing, axis: &Axis, engine: &Engine) -> Result<Value> {
        let Standing { name, win_rate, .. } = standing;
        let content = &engine.packs().content;
        let entry = content.get(Section::Monsters, name).or(content.get(Section::Teams, name));
        let description = entry.and_then(Entry::description);
        let mut foes: Vec<_> = self
            .tournament
            .match_ups_of(standing)
            .map(|match_up| (match_up.score.win_rate().value, match_up))
            .collect();
        foes.sort_by(|one, two| two.0.total_cmp(&one.0));
        let foe = |&(rate, match_up): &(f64, MatchUp)| {
            let name = printable(&match_up.sides[1].name);
            json!({ "name": name, "rate": percent(rate), "square": Square::from(match_up) })
        };
        let team = engine.team(name)?;
        Ok(json!({
            "name": printable(name),
            "description": description.map(printable),
            "rate": percent(win_rate.value),
            "interval": words::interval(*win_rate),
            "place": axis.place(win_rate.value),
            "ends": win_rate.interval.map(|end| axis.place(end)),
            "verdict": self.verdict(standing),
            "verdict_words": verdict_words(self.verdict(standing)),
            "is_team": !team.is_lone_monster,
            "members": team.members.iter().map(|member| self.member(name, member)).collect::<Vec<_>>(),
            "best": foes.iter().take_while(|foe| foe.0 > 0.5).take(EXTREMES).map(foe).collect::<Vec<_>>(),
            "worst": foes.iter().rev().take_while(|foe| foe.0 < 0.5).take(EXTREMES).map(foe).collect::<Vec<_>>(),
        }))
    }

    fn member(&self, entrant: &str, monster: &MonsterSpec) -> Value {
        let name = &*monster.sheet.name.text;
        let worths: Vec<_> =
            self.worths.iter().filter(|worth| worth.entrant == entrant && worth.monster == name).collect();
        let moves = monster.moves.iter().map(|skill| {
            let worth = worths.iter().find(|worth| worth.skill == *skill.sheet.name.text);
            json!({
                "name": printable(&skill.sheet.name.text),
                "type": printable(&skill.script.type_name.text),
                "strength": skill.strength,
                "uses": skill.usage_limit,
                "worth": worth.map(|skill| points(skill.worth.value)),
                "interval": worth.map(|skill| words::points_interval(skill.worth)),
                "health": worth.map(|skill| words::signed(skill.health)),
            })
        });
        json!({
            "name": printable(name),
            "max_hp": monster.max_hp,
            "speed_score": monster.speed_score.to_string(),
            "effects": monster.effects.iter().map(|effect| printable(&effect.sheet.name.text)).collect::<Vec<_>>(),
            "moves": moves.collect::<Vec<_>>(),
        })
    }
}
