//! The report of `tune --all`.

use serde_json::json;

use super::fields::{Rate, document, estimate_cells, figure, merged};
use super::words::{self, Text, count, list, percent};
use super::{FAIR, Report};
use crate::balance::{Rebalance, Verdict};
use crate::pack::json_number;
use crate::report::{Cell, Table};

impl Rebalance {
    /// Those who are still outside the fair range.
    fn outliers(&self) -> Vec<String> {
        let outliers = self.monsters.iter().filter(|monster| monster.after.verdict(FAIR) != Verdict::Fair);
        outliers
            .map(|monster| format!("{} ({})", monster.number.path.name(), percent(monster.after.value)))
            .collect()
    }
}

impl Report for Rebalance {
    fn text(&self) -> String {
        let (stat, monsters, played) =
            (&self.stat, self.monsters.len(), count(self.tournaments as u64, "tournament"));
        let mut text =
            Text::start(format!("Tuning the {stat} of {monsters} monsters: {played}"), &self.conditions);
        let mut table = Table::new(["Monster", "Old", "New", "Win rate before", "After", "95% interval"]);
        for monster in &self.monsters {
            let values = [monster.number.value, monster.value].map(Cell::number);
            let rates =
                [percent(monster.before.value), percent(monster.after.value), words::interval(monster.after)];
            table.push(
                [monster.number.path.name().into()].into_iter().chain(values).chain(rates.map(Cell::Number)),
            );
        }
        text.show(&table);
        let (outliers, range) = (self.outliers(), words::range(FAIR));
        text.say(if outliers.is_empty() {
            vec![format!("On fresh seeds, everyone is within {range}.")]
        } else {
            vec![
                format!("On fresh seeds, these are still outside {range}: {}.", list(outliers)),
                format!("No {stat} that was tried did better. Try more --battles or another stat, or look at their moves."),
            ]
        });
        text.say(words::draws(self.draw_rate));
        text.finish()
    }

    fn json(&self) -> String {
        let monsters = self.monsters.iter().map(|monster| {
            let fields = json!({
                "name": monster.number.path.name(),
                "old_value": json_number(monster.number.value),
                "value": json_number(monster.value),
                "old_win_rate": monster.before.value,
            });
            merged(fields, Rate::from(monster.after))
        });
        let (monsters, is_even) = (monsters.collect::<Vec<_>>(), self.outliers().is_empty());
        document(
            &self.conditions,
            json!({ "stat": self.stat, "rounds": self.tournaments, "even": is_even, "monsters": monsters }),
        )
    }

    fn sheet(&self) -> Table {
        let mut table =
            Table::new(["name", "old_value", "value", "old_win_rate", "win_rate", "low", "high", "exact"]);
        for monster in &self.monsters {
            let name = monster.number.path.name().into();
            let start = [
                name,
                Cell::number(monster.number.value),
                Cell::number(monster.value),
                figure(monster.before.value),
            ];
            table.push(start.into_iter().chain(estimate_cells(monster.after)));
        }
        table
    }
}
