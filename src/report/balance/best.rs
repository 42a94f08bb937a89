//! The report of `best`.

use serde_json::{Value, json};

use super::Report;
use super::fields::{ESTIMATE_COLUMNS, Rate, document, estimate_cells, figure, merged};
use super::words::{self, Text, count, list, percent};
use crate::balance::{Best, Candidate, Selection};
use crate::report::{Cell, Table};

fn candidate_json(Candidate { names, win_rate, worst_foe }: &Candidate) -> Value {
    let worst = worst_foe.as_ref().map(|(name, rate)| merged(json!({ "name": name }), Rate::from(*rate)));
    merged(merged(json!({ "names": names }), Rate::from(*win_rate)), json!({ "worst_foe": worst }))
}

impl Best {
    fn title(&self) -> String {
        let Selection { monster, from, choose, active, foes } = &self.selection;
        let what = match (monster, active) {
            (Some(name), _) => format!("moves for {name}"),
            (None, 1) => "monsters for a team".to_owned(),
            (None, _) => format!("monsters for a party with {active} in"),
        };
        let foes = match foes.len() {
            0 => "every other such team".to_owned(),
            1..=3 => list(foes),
            many => format!("a field of {many}"),
        };
        let candidates = count(self.candidate_count as u64, "candidate");
        format!("The best {} of {} {what}, against {foes}: {candidates}", choose.unwrap_or(0), from.len())
    }

    fn table(&self) -> Table {
        let heading = if self.selection.monster.is_some() { "Moves" } else { "Members" };
        let has_worst = self.finalists[0].worst_foe.is_some();
        let mut table = Table::new(
            ["", heading, "Win rate", "95% interval", ""].into_iter().chain(has_worst.then_some("Worst foe")),
        );
        let ranked = self.finalists.iter().zip(1..).map(|(candidate, rank)| (rank.to_string(), candidate));
        for (rank, Candidate { names, win_rate, worst_foe }) in
            ranked.chain(self.present.iter().map(|now| ("now".to_owned(), now)))
        {
            let worst =
                worst_foe.as_ref().map(|(name, rate)| format!("{name} ({})", percent(rate.value)).into());
            table.push(
                [Cell::Number(rank), names.join(", ").into()]
                    .into_iter()
                    .chain(words::rate_cells(*win_rate))
                    .chain(worst),
            );
        }
        table
    }
}

impl Report for Best {
    fn text(&self) -> String {
        let (mut text, best) = (Text::start(self.title(), &self.conditions), &self.finalists[0]);
        text.show(&self.table());
        let fresh = if best.win_rate.is_exact { "" } else { "on fresh seeds " };
        let mut lines = vec![format!(
            "The best is {}: {fresh}it wins {}.",
            list(&best.names),
            words::rate(best.win_rate)
        )];
        lines.extend(words::within_luck(self.finalists.iter().map(|finalist| finalist.win_rate)));
        lines.extend(self.counter.as_ref().map(|Candidate { names, win_rate, .. }| {
            let start = if win_rate.is_above(0.5) {
                "Its counter is"
            } else {
                "No team was found that surely beats it. The nearest is"
            };
            format!("{start} {}, which wins {} against it.", list(names), words::rate(*win_rate))
        }));
        text.say(lines);
        text.finish()
    }

    fn json(&self) -> String {
        let Selection { monster, from, choose, active, foes } = &self.selection;
        let fields = json!({
            "name": monster,
            "from": from,
            "choose": choose,
            "active": active,
            "foes": foes,
            "tried": self.candidate_count,
            "candidates": self.finalists.iter().map(candidate_json).collect::<Vec<_>>(),
            "present": self.present.as_ref().map(candidate_json),
            "counter": self.counter.as_ref().map(candidate_json),
        });
        document(&self.conditions, fields)
    }

    fn sheet(&self) -> Table {
        let mut table =
            Table::new(["names"].into_iter().chain(ESTIMATE_COLUMNS).chain(["worst_foe", "worst_win_rate"]));
        for Candidate { names, win_rate, worst_foe } in &self.finalists {
            let worst = worst_foe
                .as_ref()
                .map_or(["".into(), "".into()], |(name, rate)| [name.into(), figure(rate.value)]);
            table.push([names.join(", ").into()].into_iter().chain(estimate_cells(*win_rate)).chain(worst));
        }
        table
    }
}
