//! How many battles to play in each match-up, and on what terms.

use crate::battle::Side;
use crate::pack::name_key;
use crate::random::{derive_seed, named_seed};

/// What a contender's name adds to a seed.
pub(super) fn key_of(name: &str) -> u64 {
    named_seed(0, &name_key(name))
}

/// How a [`Lab`](crate::Lab) plays each match-up.
#[derive(Clone, Debug)]
pub struct Plan {
    /// How many battles, unless it rolls no dice. At least one is played in each seat order.
    pub battles: u32,
    /// The seed from which each battle's own is derived.
    pub seed: u64,
    /// How many threads; 0 for one a core. It changes no result.
    pub threads: usize,
    /// The rules, in place of the packs' own.
    pub rules: Vec<String>,
    /// One strategy for every monster, or one for each side of a match-up.
    pub strategies: Vec<String>,
    /// Whether the first contender always has the first seat, and not in half of the battles.
    pub keeps_seats: bool,
    /// Whether each hook is timed, which slows it.
    pub times_hooks: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            battles: 10_000,
            seed: 1,
            threads: 0,
            rules: vec![],
            strategies: vec![],
            keeps_seats: false,
            times_hooks: false,
        }
    }
}

impl Plan {
    /// How many seat orders are played.
    pub(crate) fn seats(&self) -> u32 {
        if self.keeps_seats { 1 } else { 2 }
    }

    /// Who has the first seat in a match-up's battle `index`, and how often it has had it before.
    #[inline]
    pub(crate) fn place_of(&self, index: u32) -> (Side, u32) {
        if self.keeps_seats { (Side::One, index) } else { (Side::BOTH[index as usize % 2], index / 2) }
    }

    /// The source of the seeds of the battles in which `first` has the first seat. Only the contenders'
    /// `keys` decide it, so match-ups are independent, and each is the same in every command and roster.
    pub(super) fn stream(&self, keys: [u64; 2], first: Side) -> u64 {
        let [one, two] = [keys[first], keys[first.other()]];
        let is_second_mirror = one == two && first == Side::Two;
        derive_seed(derive_seed(self.seed, one), two + u64::from(is_second_mirror))
    }

    /// For each battle of those who have these names: who has the first seat, and its seed.
    pub(crate) fn seeds(&self, names: [&str; 2]) -> impl Fn(u32) -> (Side, u64) + use<'_> {
        let streams = Side::BOTH.map(|first| self.stream(names.map(key_of), first));
        move |index| {
            let (first, number) = self.place_of(index);
            (first, derive_seed(streams[first], number.into()))
        }
    }

    /// The same plan, on dice that its own seed never gives.
    pub(crate) fn with_fresh_seed(&self) -> Self {
        Self { seed: named_seed(self.seed, "fresh"), ..self.clone() }
    }

    /// The same plan, with about so many `battles` shared evenly among `match_ups` and their seats.
    pub(crate) fn spread(&self, battles: usize, match_ups: usize) -> Self {
        let each = battles.div_ceil(match_ups).next_multiple_of(self.seats() as usize);
        Self { battles: each.try_into().unwrap_or(u32::MAX), ..self.clone() }
    }

    pub(crate) fn battle_count(&self) -> u32 {
        self.battles.max(self.seats())
    }

    pub(super) fn thread_count(&self) -> usize {
        if self.threads > 0 {
            self.threads
        } else {
            std::thread::available_parallelism().map_or(1, usize::from)
        }
    }
}
