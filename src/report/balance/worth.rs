//! What a tournament's report says of each move.

use serde_json::{Value, json};

use super::TournamentReport;
use super::fields::{estimate_cells, figure};
use super::findings::sentence;
use super::words::{self, percent, points};
use crate::balance::MoveWorth;
use crate::report::{Cell, Table};

pub(super) fn worth_json(skill: &MoveWorth) -> Value {
    let (foe, best) = &skill.best;
    json!({
        "name": skill.entrant,
        "monster": skill.monster,
        "skill": skill.skill,
        "restricted": skill.is_restricted,
        "win_rate_without": skill.without,
        "worth": skill.worth.value,
        "interval": skill.worth.interval,
        "exact": skill.worth.is_exact,
        "health": skill.health,
        "best_against": { "name": foe, "worth": best.value, "interval": best.interval },
        "useful": skill.is_useful(),
    })
}

impl MoveWorth {
    /// "+12.5 against Go"
    fn at_best(&self) -> String {
        format!("{} against {}", points(self.best.1.value), self.best.0)
    }
}

impl TournamentReport {
    fn is_restricted_play(&self) -> bool {
        self.worths.iter().all(|skill| skill.is_restricted)
    }

    pub(super) fn worth_meaning(&self) -> String {
        let what =
            if self.is_restricted_play() { "to a player who learns to do without it" } else { "over a pass" };
        format!("What each skill is worth {what}, in points of win rate and in health at the end")
    }

    pub(super) fn worth_table(&self) -> Table {
        let has_best = self.tournament.match_ups_of(&self.tournament.standings[0]).nth(1).is_some();
        let headings = ["Monster", "Skill", "Win rate without", "Worth", "Interval", "In HP"];
        let mut table = Table::new(headings.into_iter().chain(has_best.then_some("At best")));
        for row @ MoveWorth { entrant, monster, skill, without, worth, health, .. } in &self.worths {
            let monster = if entrant == monster { monster.clone() } else { format!("{entrant}: {monster}") };
            let figures = [
                percent(*without),
                points(worth.value),
                words::points_interval(*worth),
                words::signed(*health),
            ];
            let start = [monster.into(), skill.as_str().into()].into_iter();
            table.push(start.chain(figures.map(Cell::Number)).chain(has_best.then(|| row.at_best().into())));
        }
        table
    }

    pub(super) fn worth_sheet(&self) -> Table {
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
            "best_against",
            "best_worth",
            "useful",
        ]);
        for row @ MoveWorth { entrant, monster, skill, without, worth, health, best, .. } in &self.worths {
            let start = [entrant.into(), monster.into(), skill.into(), figure(*without)];
            let end =
                [figure(*health), (&best.0).into(), figure(best.1.value), row.is_useful().to_string().into()];
            table.push(start.into_iter().chain(estimate_cells(*worth)).chain(end));
        }
        table
    }

    pub(super) fn moves_that(&self, applies: impl Fn(&MoveWorth) -> bool) -> Vec<String> {
        let found = self.worths.iter().filter(|skill| applies(skill));
        found.map(|skill| format!("{}'s {}", skill.monster, skill.skill)).collect()
    }

    /// The moves that their monsters would not miss.
    pub(super) fn move_findings(&self) -> Vec<String> {
        if self.worths.is_empty() {
            return Vec::new();
        }
        let is_harmful = |skill: &MoveWorth| skill.worth.is_below(0.0) && !skill.is_restricted;
        let useless = if self.is_restricted_play() { "Never worth using" } else { "No better than passing" };
        let lines = [
            sentence("Worse than passing", self.moves_that(is_harmful)),
            sentence(
                &format!("{useless}, as far as these battles show"),
                self.moves_that(|skill| !skill.is_useful() && !is_harmful(skill)),
            ),
            self.worths
                .iter()
                .all(MoveWorth::is_useful)
                .then(|| "Every skill is worth using in some match-up.".to_owned()),
        ];
        lines.into_iter().flatten().collect()
    }
}
