//! The most that a side may gain, as rules set it.

#[derive(Clone, Copy, Debug, strum::Display, strum::EnumCount)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Gain {
    Damage,
    Healing,
    Time,
    Uses,
    Summons,
}

/// An amount for each [`Gain`], in their order.
pub(crate) type PerGain = [f64; <Gain as strum::EnumCount>::COUNT];

#[derive(Clone, Debug)]
pub(crate) struct Caps {
    pub per_turn: PerGain,
    pub per_battle: PerGain,
}

impl Caps {
    /// None, if all are infinite.
    pub fn new(per_turn: PerGain, per_battle: PerGain) -> Option<Box<Self>> {
        per_turn
            .iter()
            .chain(&per_battle)
            .any(|most| most.is_finite())
            .then(|| Box::new(Self { per_turn, per_battle }))
    }

    /// The lower of each.
    pub fn lowest(self, other: Self) -> Self {
        let lower = |own: PerGain, other: PerGain| std::array::from_fn(|gain| own[gain].min(other[gain]));
        Self {
            per_turn: lower(self.per_turn, other.per_turn),
            per_battle: lower(self.per_battle, other.per_battle),
        }
    }
}

/// What each side has gained under the caps.
#[derive(Clone, Default)]
pub(crate) struct Gained {
    /// The turn that `in_turn` is of.
    pub turn: u32,
    pub in_turn: [PerGain; 2],
    pub in_battle: [PerGain; 2],
}
