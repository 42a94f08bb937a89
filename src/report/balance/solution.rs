//! The report of `solve`.

use serde_json::{Value, json};

use super::Report;
use super::words::{self, Text, count};
use crate::balance::Solution;
use crate::battle::{Analysis, Bounds, FirstChoice, LineStep, Players, Side};
use crate::limits::Limits;
use crate::report::{self, Cell, Table};
use crate::shell::command_line;

/// Without the last digits, which are rounding's.
fn rounded(rate: f64) -> f64 {
    (rate.clamp(0.0, 1.0) * 1e12).round() / 1e12 + 0.0
}

/// "52.31%", or "50.00% to 61.25%". Only never and always are 0% and 100%.
fn percent(rate: Bounds) -> String {
    let show = |rate: f64| {
        let shown = if rate > 0.0 && rate < 1.0 { rate.clamp(0.0001, 0.9999) } else { rate };
        format!("{:.2}%", shown * 100.0)
    };
    if rate.is_exact() {
        return show(rounded(rate.middle()));
    }
    let [low, high] = [(rounded(rate.low) * 1e4).floor(), (rounded(rate.high) * 1e4).ceil()];
    format!("{} to {}", show(low / 1e4), show(high / 1e4))
}

/// `rest`, after the fields of a win rate. One that is not exact has only its bounds.
fn with_rate(rate: Bounds, rest: Value) -> Value {
    let win_rate = rate.is_exact().then(|| rounded(rate.middle()));
    let bounds = win_rate.map_or([rate.low, rate.high].map(rounded), |exact| [exact; 2]);
    let mut all = json!({ "win_rate": win_rate, "exact": rate.is_exact(), "bounds": bounds });
    if let (Some(all), Value::Object(rest)) = (all.as_object_mut(), rest) {
        all.extend(rest);
    }
    all
}

/// Which of the two is in `seat`, when `first` has the first.
fn contender(seat: Side, first: Side) -> Side {
    if first == Side::One { seat } else { seat.other() }
}

impl Solution {
    /// The command that measures what could not be worked out.
    fn sim_command(&self) -> String {
        let start = ["codemon", "sim", &self.names[0], &self.names[1]].map(str::to_owned);
        let seats = (self.seats.len() == 1).then(|| "--keep-seats".to_owned());
        command_line(start.into_iter().chain(self.rerun.options()).chain(seats))
    }

    /// Each side, monster and move that best play uses in neither seat.
    fn never_needed(&self) -> Vec<(Side, &[String; 2])> {
        let moves = || {
            self.seats.iter().flat_map(|(first, seat)| {
                seat.moves.iter().map(|(side, names, is_used)| ((contender(*side, *first), names), *is_used))
            })
        };
        let mut unused = Vec::new();
        for (one, _) in moves() {
            if !unused.contains(&one) && !moves().any(|(other, is_used)| other == one && is_used) {
                unused.push(one);
            }
        }
        unused
    }

    fn choice_table(&self, first: Side, choices: &[FirstChoice]) -> Table {
        let is_mixed = choices.iter().any(|choice| choice.share.is_some());
        let mut table =
            Table::new(["Monster", "Choice", "Win rate", if is_mixed { "How often" } else { "" }]);
        for choice in choices {
            let remark = match choice.share {
                Some(share) => Cell::Number(words::percent(share)),
                None => if is_best(choice, choices) { "best" } else { "" }.into(),
            };
            let rate = Cell::Number(percent(choice.win_rate.seen_by(first)));
            table.push([choice.monster.as_str().into(), choice.name.as_str().into(), rate, remark]);
        }
        table
    }

    fn line_table(&self, first: Side, line: &[LineStep]) -> Table {
        let [one, two] = words::labels(&self.names);
        let mut table = Table::new(["Choice", &one, &two, "Win rate"]);
        for LineStep { choices, health, win_rate } in line {
            let choices: Vec<_> = choices.iter().map(|names| names.join(": ")).collect();
            let [one, two] = [first, first.other()].map(|seat| Cell::number(health[seat]));
            table.push([choices.join("; ").into(), one, two, Cell::Number(percent(win_rate.seen_by(first)))]);
        }
        table
    }

    fn seat_json(&self, (first, seat): &(Side, Analysis)) -> Value {
        let choices = seat.choices.iter().map(|choice| {
            let FirstChoice { side, monster, name, win_rate, share } = choice;
            let (side, best) = (contender(*side, *first), is_best(choice, &seat.choices));
            let rest =
                json!({ "name": name, "monster": monster, "side": side, "best": best, "share": share });
            with_rate(win_rate.seen_by(*first), rest)
        });
        let line = seat.line.iter().map(|LineStep { choices, health, win_rate }| {
            let choices: Vec<_> =
                choices.iter().map(|[monster, name]| json!({ "monster": monster, "name": name })).collect();
            let health = [*first, first.other()].map(|seat| health[seat]);
            with_rate(win_rate.seen_by(*first), json!({ "choices": choices, "health": health }))
        });
        let rest = json!({
            "first": self.names[*first],
            "positions": seat.positions,
            "choices": choices.collect::<Vec<_>>(),
            "main_line": line.collect::<Vec<_>>(),
        });
        with_rate(seat.win_rate.seen_by(*first), rest)
    }
}

/// Whether no other choice of its side is known to do better.
fn is_best(choice: &FirstChoice, all: &[FirstChoice]) -> bool {
    let own = |choice: &FirstChoice| choice.win_rate.seen_by(choice.side).low;
    all.iter().all(|other| other.side != choice.side || own(other) < own(choice) + 1e-9)
}

impl Report for Solution {
    fn text(&self) -> String {
        let (labels, mut text) = (words::labels(&self.names), Text::default());
        text.caveat = (self.players != Players::Best && self.conditions.weak_play).then(|| {
            words::ask_expert(&self.conditions.strategy, "--strategy expert, or leave the option out")
        });
        let strategy = match &self.conditions.strategy {
            _ if self.players == Players::Best => "Both play their best.".to_owned(),
            [one, two] if one == two => format!("Strategy: {one}."),
            [one, two] => format!("Strategy: {one} against {two}."),
        };
        text.say([
            format!("{} vs. {}: {}", labels[0], labels[1], count(self.positions(), "position")),
            format!(
                "Rules: {}. {strategy}{}",
                self.conditions.rules.join(", "),
                words::set(&self.conditions.set)
            ),
        ]);
        let proof = if self.is_exact() { "exact" } else { "not settled" };
        let mut lines =
            vec![format!("The win rate of {} is {} ({proof}).", labels[0], percent(self.win_rate()))];
        let rates: Vec<_> =
            self.seats.iter().map(|(first, seat)| percent(seat.win_rate.seen_by(*first))).collect();
        let do_seats_differ = rates.first() != rates.last();
        if do_seats_differ {
            lines.push(format!("It is {} in the first seat, and {} in the second.", rates[0], rates[1]));
        }
        text.say(lines);
        if !self.is_exact() {
            let Limits { solve_megabytes, solve_seconds, .. } = self.limits;
            text.say([
                if self.seats.iter().any(|(_, seat)| seat.is_late) {
                    format!("It takes over {solve_seconds} s; raise that with `--limit solve_seconds=N`.")
                } else {
                    format!("The positions do not fit in {solve_megabytes} MB; raise that with `--limit solve_megabytes=N`.")
                },
                "Or measure the odds:".to_owned(),
                format!("  {}", self.sim_command()),
            ]);
        }
        let shown = self.seats.iter().take(if do_seats_differ { 2 } else { 1 });
        for (first, seat) in shown.filter(|(_, seat)| !seat.choices.is_empty()) {
            let heading = format!("The first choice, with {} in the first seat:", labels[*first]);
            text.show_under(&heading, &self.choice_table(*first, &seat.choices));
        }
        for (first, seat) in self.seats.iter().take(1).filter(|(_, seat)| !seat.line.is_empty()) {
            let heading = "The main line on middling dice, and the health that it leaves:";
            text.show_under(heading, &self.line_table(*first, &seat.line));
        }
        let unused =
            self.never_needed().into_iter().map(|(_, [monster, skill])| format!("{monster}'s {skill}"));
        let unused: indexmap::IndexSet<_> = unused.collect();
        text.say((!unused.is_empty()).then(|| format!("Best play never needs {}.", words::list(unused))));
        text.finish()
    }

    fn json(&self) -> String {
        let seats: Vec<_> = self.seats.iter().map(|seat| self.seat_json(seat)).collect();
        let choices = seats.first().and_then(|seat| seat["choices"].as_array()).cloned().unwrap_or_default();
        let first: Vec<_> = choices.iter().filter(|choice| choice["side"] == choices[0]["side"]).collect();
        let unused = self.never_needed().into_iter();
        let unused = unused
            .map(|(side, [monster, skill])| json!({ "side": side, "monster": monster, "skill": skill }));
        let rest = json!({
            "names": self.names,
            "rules": self.conditions.rules,
            "strategy": (self.players == Players::Fixed).then_some(&self.conditions.strategy),
            "set": self.conditions.set,
            "positions": self.positions(),
            "choices": first,
            "never_needed": unused.collect::<Vec<_>>(),
            "seats": seats,
            "sim": (!self.is_exact()).then(|| self.sim_command()),
        });
        report::json(&with_rate(self.win_rate(), rest))
    }

    fn sheet(&self) -> Table {
        let mut table = Table::new(["name", "foe", "seat", "low", "high", "exact"]);
        let seats = self
            .seats
            .iter()
            .map(|(first, seat)| (["first", "second"][*first], seat.win_rate.seen_by(*first)));
        for (seat, rate) in [("all", self.win_rate())].into_iter().chain(seats) {
            let names = [&self.names[0], &self.names[1], seat].map(Cell::from);
            let ends = [rate.low, rate.high].map(|end| Cell::number(rounded(end)));
            table.push(names.into_iter().chain(ends).chain([Cell::number(rate.is_exact())]));
        }
        table
    }
}
