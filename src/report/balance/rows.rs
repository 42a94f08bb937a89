//! A match-up's battles as the rows of a spreadsheet.

use super::words;
use crate::balance::BattleRow;
use crate::report::{Cell, csv};

/// The first columns, by which an older file of rows is known.
pub(crate) const ROWS_START: &[u8] = b"seed,winner,turns";

/// A draw has no winner. The health is what each seat's side has left.
pub(crate) fn rows_csv(names: &[String; 2], rows: &[BattleRow]) -> String {
    let labels = words::labels(names);
    let header = ["seed", "winner", "turns", "first", "second", "first_hp", "second_hp"].map(Cell::from);
    let cells = |&BattleRow { first, winner, seed, turns, health, .. }: &BattleRow| {
        let (winner, seats) = (winner.map_or("", |side| &labels[side]), [first, first.other()]);
        let ([one, two], [ones, twos]) =
            (seats.map(|side| Cell::from(&labels[side])), seats.map(|side| Cell::number(health[side][0])));
        [Cell::number(seed), winner.into(), Cell::number(turns), one, two, ones, twos]
    };
    csv([header].into_iter().chain(rows.iter().map(cells)))
}
