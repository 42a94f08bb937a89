//! How a battle ends.

use serde::Serialize;

use crate::battle::Side;

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// Neither did.
    Draw(DrawReason),
}

/// Why neither side won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DrawReason {
    /// Both sides are down.
    DoubleKnockout,
    /// Nothing can change any more.
    Stalemate,
    /// The rules allow no more turns.
    TurnLimit,
}

impl Outcome {
    /// The side that won, if one did.
    pub fn winner(self) -> Option<Side> {
        if let Outcome::Win(side) = self { Some(side) } else { None }
    }

    /// `win` or `draw`.
    pub fn word(self) -> &'static str {
        if self.winner().is_some() { "win" } else { "draw" }
    }
}
