//! Results at many values of a number, as `tune` and `sim --sweep` report them.

use serde_json::{Value, json};

use super::fields::{ESTIMATE_COLUMNS, Rate, estimate_cells, figure, merged};
use super::words;
use crate::balance::Point;
use crate::pack::json_number;
use crate::report::{Cell, Table};

pub(super) struct Curve<'a> {
    pub points: &'a [Point],
    /// Values to point out, such as those that the files have "now". A sheet has a column for the last.
    pub marks: Vec<(&'static str, Vec<f64>)>,
    pub shows_turns: bool,
}

pub(super) fn point_json(Point { values, result }: &Point) -> Value {
    let values: Vec<_> = values.iter().copied().map(json_number).collect();
    let rest = json!({ "mean_turns": result.mean_turns, "draw_rate": result.draw_rate });
    merged(merged(json!({ "value": values[0], "values": values }), Rate::from(result.win_rate)), rest)
}

impl Curve<'_> {
    pub fn marks_of(&self, point: &Point) -> Vec<&str> {
        self.marks.iter().filter(|(_, values)| *values == point.values).map(|(word, _)| *word).collect()
    }

    /// What there is to say of a point, such as "now, best".
    pub fn note(&self, point: &Point) -> String {
        let draws = (point.result.draw_rate > 0.5).then_some("mostly draws");
        self.marks_of(point).into_iter().chain(draws).collect::<Vec<_>>().join(", ")
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new(
            ["Value", "Win rate", "95% interval", ""].into_iter().chain(self.shows_turns.then_some("Turns")),
        );
        for point @ Point { values, result } in self.points {
            let turns = self.shows_turns.then(|| Cell::Number(format!("{:.1}", result.mean_turns)));
            let start = [Cell::number(values[0])].into_iter().chain(words::rate_cells(result.win_rate));
            table.push(start.chain(turns).chain([self.note(point).into()]));
        }
        table
    }

    /// `headings` are those of the values.
    pub fn sheet(&self, headings: Vec<String>) -> Table {
        let mark = self.marks.last();
        let rest =
            ESTIMATE_COLUMNS.into_iter().chain(mark.map(|mark| mark.0)).chain(["mean_turns", "draw_rate"]);
        let mut table = Table::new(headings.into_iter().chain(rest.map(str::to_owned)));
        for Point { values, result } in self.points {
            let is_marked = mark.map(|(_, marked)| (marked == values).to_string().into());
            let start = values.iter().map(Cell::number).chain(estimate_cells(result.win_rate));
            table.push(start.chain(is_marked).chain([result.mean_turns, result.draw_rate].map(figure)));
        }
        table
    }
}
