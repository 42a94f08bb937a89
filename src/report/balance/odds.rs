//! The report of `sim`.

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use super::fields::{ESTIMATE_COLUMNS, Totals, estimate_cells};
use super::words::{self, Text, count, grouped, percent};
use crate::balance::{Conditions, Example, Odds, Score};
use crate::battle::{Side, Tally};
use crate::report::{self, Cell, Table};

/// One source of the damage that a side's foe takes, over all the battles.
pub(super) struct DamageRow<'a> {
    pub side: Side,
    /// Whose move it is, in a team.
    pub member: Option<&'a String>,
    pub source: String,
    /// Only a move of the side has one.
    pub tally: Option<Tally>,
    pub damage: u64,
}

impl Odds {
    pub(super) fn labels(&self) -> [String; 2] {
        words::labels(&self.names)
    }

    /// Each seat order that was played: who had the first seat, and how it went.
    fn seats(&self) -> impl Iterator<Item = (Side, Score)> {
        Side::BOTH
            .into_iter()
            .map(|first| (first, self.score.seated(first)))
            .filter(|(_, score)| score.battles() > 0)
    }

    pub(super) fn mean(&self, total: u64) -> f64 {
        total as f64 / f64::from(self.score.battles())
    }

    fn verdict(&self) -> Vec<String> {
        let (labels, rate) = (self.labels(), self.score.win_rate());
        let favourite = [rate.is_above(0.5), rate.is_below(0.5)];
        let favourite = Side::BOTH.into_iter().find(|&side| favourite[side]);
        let mut lines = vec![format!("The win rate of {} is {}.", labels[0], words::rate(rate))];
        lines.push(
            match favourite.map(|side| (&labels[side], self.score.health_left(side).unwrap_or(0.0))) {
                Some((name, _)) if rate.is_exact => {
                    format!("No dice are rolled, and {name} has the better of it.")
                }
                Some((name, health)) => {
                    format!("{name} is the favourite, and wins with {health:.1} HP left on average.")
                }
                None if rate.is_exact => "No dice are rolled, and neither has the better of it.".to_owned(),
                None => "These battles show no favourite.".to_owned(),
            },
        );
        if let [(_, first), (_, second)] = self.seats().collect::<Vec<_>>()[..] {
            let (first, second) = (first.win_rate(), second.win_rate());
            if first.is_above(second.interval[1]) || first.is_below(second.interval[0]) {
                let better = if first.value > second.value { "first" } else { "second" };
                let gap = (first.value - second.value).abs() * 100.0;
                lines.push(format!(
                    "The {better} seat is worth {gap:.1} points of win rate. The first wins ties in speed."
                ));
            }
        }
        lines.extend(words::draws(self.mean(self.score.draws().into())));
        if let Some(gains) = self.score.challengers() {
            let [one, two] = gains.map(|gain| words::points(gain.value));
            lines.push(format!(
                "The interval covers the dice only. A fresh challenger gains {one} points as {}, and {two} as {}.",
                labels[0], labels[1]
            ));
            lines.extend(words::more_practice(gains.into_iter()));
        }
        if self.draws_at_turn_limit > 0 {
            lines.push(format!("{} ran into the turn limit.", count(self.draws_at_turn_limit, "battle")));
        }
        lines
    }

    fn seat_table(&self) -> Table {
        let labels = self.labels();
        let [one, two] = labels.each_ref().map(|name| format!("{name} wins"));
        let mut table = Table::new(["First seat", &one, &two, "Draws", "Win rate"]);
        let seats = self.seats().map(|(first, score)| (labels[first].as_str(), score));
        for (name, score) in seats.chain((self.seats().count() > 1).then_some(("(either)", self.score))) {
            let [one, two] = score.wins();
            let figures =
                [grouped(one), grouped(two), grouped(score.draws()), percent(score.win_rate().value)];
            table.push([name.into()].into_iter().chain(figures.map(Cell::Number)));
        }
        table
    }

    /// Each side's moves, and then whatever else hurts its foe.
    pub(super) fn damage_rows(&self) -> impl Iterator<Item = DamageRow<'_>> {
        Side::BOTH.into_iter().flat_map(move |side| {
            let moves = self.moves.iter().filter(move |used| used.side == side).map(move |used| DamageRow {
                side,
                member: (used.monster != self.names[side]).then_some(&used.monster),
                source: used.skill.clone(),
                tally: Some(used.tally),
                damage: used.tally.damage,
            });
            moves.chain(self.other_damage[side].iter().map(move |(name, &damage)| {
                let is_foes = self.moves.iter().any(|used| used.side != side && used.skill == *name);
                let source = if is_foes { format!("(the foe's own {name})") } else { format!("({name})") };
                DamageRow { side, member: None, source, tally: None, damage }
            }))
        })
    }

    fn move_table(&self) -> Table {
        let (labels, mut table) =
            (self.labels(), Table::new(["Monster", "Skill", "Uses", "Damage", "Wasted turns"]));
        for DamageRow { side, member, source, tally, damage } in self.damage_rows() {
            let monster = member.map_or(labels[side].clone(), |member| format!("{}: {member}", labels[side]));
            let totals = [tally.map(|tally| tally.uses), Some(damage), tally.map(|tally| tally.wasted)];
            let figures =
                totals.map(|total| total.map(|total| format!("{:.1}", self.mean(total))).unwrap_or_default());
            table.push([monster.into(), source.into()].into_iter().chain(figures.map(Cell::Number)));
        }
        table
    }

    pub(super) fn ending(&self, &Example { winner, turns, health: [hp, max_hp], .. }: &Example) -> String {
        let turns = count(turns, "turn");
        match winner {
            Some(side) => format!("{} wins in {turns} with {hp}/{max_hp} HP left", self.labels()[side]),
            None => format!("a draw after {turns}"),
        }
    }

    fn example_json(&self, example: &Example) -> Value {
        json!({
            "first": self.names[example.first],
            "second": self.names[example.first.other()],
            "seed": example.seed,
            "winner": example.winner.map(|side| &self.names[side]),
            "turns": example.turns,
            "hp": example.winner.map(|_| example.health[0]),
            "max_hp": example.winner.map(|_| example.health[1]),
            "command": example.command(),
        })
    }
}

impl Report for Odds {
    fn text(&self) -> String {
        let (labels, battles) = (self.labels(), count(self.score.battles(), "battle"));
        let mut text = Text::start(format!("{} vs. {}: {battles}", labels[0], labels[1]), &self.conditions);
        text.say(self.verdict());
        if self.exact_battles.is_empty() {
            text.show(&self.seat_table());
            let (mean, [short, long]) =
                (self.mean(self.score.turns()), [0.05, 0.95].map(|at| self.length_at(at)));
            text.say([format!(
                "A battle lasts {mean:.1} turns on average; nine in ten take {short} to {long}."
            )]);
        }
        let exact =
            |battle: &Example| format!("With {} first, {}.", labels[battle.first], self.ending(battle));
        text.say(self.exact_battles.iter().map(exact));
        text.show_under("In an average battle:", &self.move_table());
        let typical =
            |win: &Example| [format!("Typically, {}:", self.ending(win)), format!("  {}", win.command())];
        text.say(
            self.typical_wins.iter().flatten().filter(|_| self.exact_battles.is_empty()).flat_map(typical),
        );
        text.finish()
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Json<'a> {
            names: &'a [String; 2],
            #[serde(flatten)]
            conditions: &'a Conditions,
            turns: u64,
            #[serde(flatten)]
            totals: Totals,
            #[serde(flatten)]
            details: Value,
        }
        #[derive(Serialize)]
        struct Seat<'a> {
            first: &'a str,
            #[serde(flatten)]
            totals: Totals,
        }
        let seats =
            self.seats().map(|(first, score)| Seat { first: &self.names[first], totals: score.into() });
        let skills = self.moves.iter().map(|used| {
            json!({
                "side": used.side,
                "monster": used.monster,
                "skill": used.skill,
                "uses": used.tally.uses,
                "damage": used.tally.damage,
                "wasted_turns": used.tally.wasted,
                "is_move": true,
            })
        });
        let other = |side: Side, (name, damage)| {
            let monster = &self.names[side];
            json!({ "side": side, "monster": monster, "skill": name, "uses": 0, "damage": damage, "wasted_turns": 0, "is_move": false })
        };
        let others = Side::BOTH
            .into_iter()
            .flat_map(|side| self.other_damage[side].iter().map(move |source| other(side, source)));
        let details = json!({
            "draws_at_turn_limit": self.draws_at_turn_limit,
            "health_left": Side::BOTH.map(|side| self.score.health_left(side)),
            "seats": seats.collect::<Vec<_>>(),
            "length": {
                "mean": self.mean(self.score.turns()),
                "min": self.length_at(0.0),
                "p5": self.length_at(0.05),
                "median": self.length_at(0.5),
                "p95": self.length_at(0.95),
                "max": self.length_at(1.0),
            },
            "skills": skills.chain(others).collect::<Vec<_>>(),
            "typical_wins": self.typical_wins.each_ref().map(|win| win.as_ref().map(|win| self.example_json(win))),
            "exact_battles": self.exact_battles.iter().map(|battle| self.example_json(battle)).collect::<Vec<_>>(),
        });
        let Self { names, conditions, score, .. } = self;
        report::json(&Json { names, conditions, turns: score.turns(), totals: (*score).into(), details })
    }

    fn sheet(&self) -> Table {
        let counts = ["name", "foe", "seat", "battles", "wins", "losses", "draws"];
        let mut table = Table::new(counts.into_iter().chain(ESTIMATE_COLUMNS));
        let seats = self.seats().map(|(first, score)| (["first", "second"][first], score));
        for (seat, score) in [("all", self.score)].into_iter().chain(seats) {
            let [wins, losses] = score.wins();
            let names = [&self.names[0], &self.names[1], seat].map(Cell::from);
            let counts = [score.battles(), wins, losses, score.draws()].map(Cell::number);
            table.push(names.into_iter().chain(counts).chain(estimate_cells(score.win_rate())));
        }
        table
    }
}
