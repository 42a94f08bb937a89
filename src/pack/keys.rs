//! The keys of each section of content. The readers, the schemas, spreadsheets' columns, `tune`,
//! `export` and `show` all work from these tables.
//!
//! Beside its own, an entry takes `description`, `extends`, the declared stats and, in a section with
//! classes, `type` and that class's params. There, each key below is a param of the base class.

use strum::VariantNames;

use super::key::Takes::{self, *};
use super::key::{Key, Keys, Value};
use super::{Aim, Node, Section, Stacking};

macro_rules! keys {
    ($($table:ident { $(#[doc = $meaning:literal] $name:ident: $type:ty = $key:expr,)* })*) => {$(
        #[derive(Clone)]
        #[allow(dead_code, reason = "only scripts read some keys")]
        pub(crate) struct $table {
            $(#[doc = $meaning] pub $name: $type,)*
        }

        impl Keys for $table {
            const ALL: &'static [Key] = &[$($key.called(stringify!($name), $meaning),)*];

            #[allow(unused_mut, unused_variables, reason = "a table may have no keys")]
            fn of(value: impl FnMut(&'static Key) -> Option<Node>) -> Self {
                let mut values = Self::ALL.iter().map(value);
                Self { $($name: Value::of(values.next().flatten()),)* }
            }
        }
    )*};
}

const TAGS: Takes = Several(&Text);
const AMOUNT: Takes = Between(0.0, 1e9);
pub(crate) const SCALES: std::ops::RangeInclusive<f64> = 0.25..=16.0;

keys! {
    PackKeys {
        /// What other packs call it.
        name: Option<Node> = Key::needed(Text),
        /// The packs whose entries and classes it may replace or patch.
        builds_on: Node = Key::optional(Several(&Text)),
        /// The rules of every battle, unless --rules names others.
        rules: Option<Node> = Key::optional(Several(&Entry(Section::Rules))),
        /// For monsters that have none of their own.
        strategy: Option<Node> = Key::optional(Name(Section::Strategies)),
        /// The monster or team that it enters in a contest: its first monster, if left out.
        champion: Option<Node> = Key::optional(Name(Section::Monsters)),
        /// The names that `grade` takes from each submission, and never from this pack or the base.
        assignment: Node = Key::optional(Several(&Text)),
    }
    MonsterKeys {
        /// Its health at the start, and at most.
        max_hp: i32 = Key::needed(Whole(1)),
        /// The time between its turns: smaller is faster.
        speed_score: f64 = Key::needed(Positive),
        /// Its skills: names, or tables of keys.
        moves: Node = Key::optional(Several(&Entry(Section::Skills))),
        /// The effects that it holds from the start.
        effects: Node = Key::optional(Several(&Entry(Section::Effects))),
        /// How it chooses its moves.
        strategy: Option<Node> = Key::optional(Entry(Section::Strategies)),
        /// A file in content/images.
        image: Option<Node> = Key::optional(Image),
        /// Words that scripts can ask for with `has_tag`.
        tags: Node = Key::optional(TAGS),
    }
    TeamKeys {
        /// Its monsters, in the order that they come in.
        members: Node = Key::needed(Several(&Name(Section::Monsters))),
        /// How many of them are in at once.
        active: u32 = Key::usually("1", Whole(1)),
    }
    SkillKeys {
        /// How much it does.
        strength: i32 = Key::needed(Whole(0)),
        /// How often it can be used in a battle.
        usage_limit: i32 = Key::needed(Whole(0)),
        /// Whom it is used on.
        aim: String = Key::usually("'foe'", Choice(Aim::VARIANTS)).yielding(),
        /// In a round, the higher acts first.
        priority: i32 = Key::usually("0", Whole(i32::MIN)).yielding(),
        /// Words that scripts can ask for with `has_tag`.
        tags: Node = Key::usually("[]", TAGS),
    }
    EffectKeys {
        /// How many of its holder's turns it lasts: 0 for no end.
        turns: u32 = Key::usually("0", Whole(0)),
        /// What attaching it twice does.
        stacking: String = Key::usually("'refresh'", Choice(Stacking::VARIANTS)),
        /// The hooks of the higher run first.
        priority: i32 = Key::usually("0", Whole(i32::MIN)),
        /// Words that scripts can ask for with `has_tag`.
        tags: Node = Key::usually("[]", TAGS),
    }
    RuleKeys {
        /// The turn at which the battle is a draw. Where several rules set one, the lowest holds.
        turn_limit: Option<u32> = Key::usually("10_000", Whole(1)),
        /// Whether the battle goes in rounds, in which all who are in choose at once, and not by the clock.
        in_rounds: bool = Key::usually("false", Bool).yielding(),
        /// The hooks of the higher run first.
        priority: i32 = Key::usually("0", Whole(i32::MIN)),
        /// The most that a side may gain in one turn. What would go past it does not happen.
        max_per_turn: Node = Key::usually("{}", Table(CapKeys::ALL)).yielding(),
        /// The most that a side may gain in all.
        max_per_battle: Node = Key::usually("{}", Table(CapKeys::ALL)).yielding(),
    }
    CapKeys {
        /// Done to the other side.
        damage: Option<f64> = Key::optional(AMOUNT),
        /// Health that is regained or summoned, and damage that is kept off.
        healing: Option<f64> = Key::optional(AMOUNT),
        /// In turns: its own that come sooner, and the other side's that come later or are lost.
        time: Option<f64> = Key::optional(AMOUNT),
        /// Those that its own moves regain, and the other side's lose.
        uses: Option<f64> = Key::optional(AMOUNT),
        /// Monsters that join it.
        summons: Option<f64> = Key::optional(AMOUNT),
    }
    StrategyKeys {
        /// How much it plays each match-up beforehand, to learn the choices that `choose` leaves open. `expert` has 1.
        practice: f64 = Key::usually("0", AMOUNT).yielding(),
    }
    StatKeys {
        /// Its value where none is given, which also gives its type.
        default: Node = Key::needed(Anything),
        /// The only values that it may have.
        choices: Node = Key::optional(List),
        /// What has it: both, if left out.
        of: Option<Node> = Key::optional(Several(&Choice(&["monsters", "skills"]))),
    }
    GameKeys {
        /// Of its window; its name, if left out.
        title: String = Key::usually("''", Text),
        /// Of the canvas, in pixels.
        width: u32 = Key::usually("600", Whole(1)),
        /// Of the canvas, in pixels.
        height: u32 = Key::usually("400", Whole(1)),
        /// The time from one tick to the next.
        tick_seconds: f64 = Key::usually("0.016666666666666666", Between(0.001, 60.0)),
        /// The colour of the canvas.
        background: Node = Key::usually("'white'", Text),
        /// Whether a key that is held is pressed again and again.
        key_repeat: bool = Key::usually("false", Bool),
        /// Whether images keep hard edges as they are scaled.
        pixel_art: bool = Key::usually("false", Bool).yielding(),
        /// How many times larger than the canvas its window and its screenshots are.
        scale: Option<f64> = Key::usually("1", Between(*SCALES.start(), *SCALES.end())).yielding(),
    }
    BookKeys {
        /// How long a book may be out.
        loan_days: i32 = Key::usually("14", Whole(0)),
        /// The cents that each day overdue costs.
        fine_per_day: u32 = Key::usually("10", Cents),
        /// Whether a loan may name an author.
        has_author: bool = Key::usually("true", Bool),
    }
}

impl Section {
    /// The keys that the host reads in its entries.
    pub fn keys(self) -> &'static [Key] {
        match self {
            Section::Monsters => MonsterKeys::ALL,
            Section::Teams => TeamKeys::ALL,
            Section::Skills => SkillKeys::ALL,
            Section::Effects => EffectKeys::ALL,
            Section::Rules => RuleKeys::ALL,
            Section::Strategies => StrategyKeys::ALL,
            Section::Stats => StatKeys::ALL,
            Section::Games => GameKeys::ALL,
            Section::BookTypes => BookKeys::ALL,
            Section::Data => &[],
        }
    }

    pub fn key(self, name: &str) -> Option<&'static Key> {
        self.keys().iter().find(|key| key.name == name)
    }
}
