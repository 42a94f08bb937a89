//! The report of `sim --sweep`.

use serde_json::json;

use super::Report;
use super::curve::{Curve, point_json};
use super::fields::document;
use super::words::{self, Text};
use crate::balance::{Point, Sweep};
use crate::pack::json_number;
use crate::report::Table;

impl Sweep {
    pub(super) fn title(&self) -> String {
        format!("{} vs. {}, by {}", self.names[0], self.names[1], self.number.path)
    }

    pub(super) fn as_curve(&self) -> Curve<'_> {
        Curve { points: &self.curve, marks: vec![("now", vec![self.number.value])], shows_turns: true }
    }

    /// Where the favourite changes, as far as luck lets that be told.
    pub(super) fn conclusion(&self) -> Vec<String> {
        let favourite = |Point { values, result }: &Point| {
            let is_favoured = [result.win_rate.is_above(0.5), result.win_rate.is_below(0.5)];
            Some((is_favoured.iter().position(|&is_favoured| is_favoured)?, values[0]))
        };
        let sure: Vec<_> = self.curve.iter().filter_map(favourite).collect();
        let stretches = sure.chunk_by(|one, two| one.0 == two.0).map(|stretch| {
            let ((side, from), (_, to)) = (stretch[0], stretch[stretch.len() - 1]);
            let span = if from == to { format!("at {from}") } else { format!("from {from} to {to}") };
            format!("{} {span}", words::labels(&self.names)[side])
        });
        let line = if sure.is_empty() {
            "These battles show no favourite.".to_owned()
        } else {
            format!("The favourite is {}.", words::list(stretches))
        };
        [line].into_iter().chain(words::heirs(&self.heirs)).collect()
    }
}

impl Report for Sweep {
    fn text(&self) -> String {
        let mut text = Text::start(self.title(), &self.conditions);
        text.show(&self.as_curve().table());
        text.say(self.conclusion());
        text.finish()
    }

    fn json(&self) -> String {
        let fields = json!({
            "names": self.names,
            "path": self.number.path.to_string(),
            "old_value": json_number(self.number.value),
            "heirs": self.heirs,
            "curve": self.curve.iter().map(point_json).collect::<Vec<_>>(),
        });
        document(&self.conditions, fields)
    }

    fn sheet(&self) -> Table {
        self.as_curve().sheet(vec!["value".to_owned()])
    }
}
