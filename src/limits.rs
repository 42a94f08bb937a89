//! Every limit on what a pack may ask of the machine.

use crate::diagnostic::{Diagnostic, Result};

macro_rules! limits {
    ($(#[doc = $doc:literal] $name:ident = $default:literal,)*) => {
        /// What a pack may use. Whoever runs it can change these; a pack cannot.
        #[derive(Clone, Copy, Debug)]
        #[non_exhaustive]
        pub struct Limits {
            $(#[doc = $doc] pub $name: usize,)*
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Limits {
            /// Each limit's name, default and meaning.
            pub const ALL: &[(&str, usize, &str)] = &[$((stringify!($name), $default, $doc.trim_ascii()),)*];

            /// Changes a limit by its name.
            pub fn set(&mut self, name: &str, value: usize) -> Result<()> {
                match name {
                    $(stringify!($name) => self.$name = value,)*
                    _ => return Err(Diagnostic::unknown("limit", name, Self::ALL.iter().map(|limit| limit.0))),
                }
                Ok(())
            }
        }
    };
}

limits! {
    /// Processor time for one job: loading, a `run` script, a test, a battle, a tick or a report.
    milliseconds = 1_500,
    /// Processor time for all the jobs of `test`, `check`, or a headless game with no `--ticks`.
    total_seconds = 20,
    /// Processor time for reading all the sounds and maps that one job opens.
    load_milliseconds = 20_000,
    /// Loop rounds and calls in one job.
    steps = 400_000_000,
    /// Loop rounds and calls in one battle hook, without the hooks that it sets off.
    hook_steps = 5_000_000,
    /// Turns played in one job, on tried copies too. Each earns the job a microsecond more.
    turns = 25_000_000,
    /// Memory of the scripts, and of the battles, text and images that they keep.
    memory_megabytes = 256,
    /// Steps of traced hooks that one thread keeps. Past this, hooks run in Lua.
    remembered_requests = 500_000,
    /// Hooks that set each other off, one inside the other.
    hook_depth = 32,
    /// Effects held at once in one battle. It counts as 65,535 at most.
    effects = 2_000,
    /// Monsters on a side, summoned ones too, and moves of a monster.
    team_size = 250,
    /// Monsters or teams in a tournament.
    entrants = 2_000,
    /// Sets of moves or teams that `best` tries, and values in a sweep.
    candidates = 1_000_000,
    /// Battles that `sim --rows` lists.
    battle_rows = 10_000_000,
    /// Loop rounds and calls of one submission's scripts in one battle of a contest.
    contest_steps = 1_000_000,
    /// Processor time for them, on average over a match-up. A submission that takes more is excluded.
    contest_milliseconds = 25,
    /// Battles that `serve` has open at once.
    open_battles = 10_000,
    /// Size of one line that `serve` reads.
    line_kilobytes = 4_096,
    /// Memory in which `solve` keeps positions.
    solve_megabytes = 1_024,
    /// Processor time for `solve`, which its seat orders share evenly.
    solve_seconds = 120,
    /// Ways that the rolls of one turn or round can fall, for `solve`.
    outcomes = 1_000_000,
    /// Levels of nested tables, images, `extends` and `require`.
    nesting = 64,
    /// Values in one Lua table that is given as content, such as the keys of `new` or `extend`.
    table_values = 100_000,
    /// Size of one file, or of what one `json.encode` writes.
    file_megabytes = 32,
    /// Values in one file, as counted by the signs that separate them.
    file_values = 2_000_000,
    /// Values in a pack's content, counted so too.
    pack_values = 500_000,
    /// Stats that the packs declare.
    stats = 64,
    /// Size of one script.
    script_kilobytes = 1_024,
    /// Size of a pack's scripts and content together.
    pack_megabytes = 32,
    /// Files in a pack.
    pack_files = 20_000,
    /// Size of a zip, and of all that it unpacks to.
    zip_megabytes = 256,
    /// Objects in a game's world.
    objects = 200_000,
    /// Pixels along one side of a canvas or an image.
    image_side = 4_096,
    /// Decoded and drawn images that a game keeps ready.
    image_megabytes = 256,
    /// Ticks that a headless game with no `--ticks` goes on for after its last input.
    idle_ticks = 10_000,
    /// Size of one SVG image, with each part counted as often as it is used.
    svg_kilobytes = 4_096,
    /// Dashes in the lines of one SVG image.
    svg_dashes = 100_000,
    /// Corners of a polygon.
    polygon_corners = 1_000,
    /// Size of one text in a picture.
    text_kilobytes = 100,
    /// Size of the fonts that a game uses.
    font_megabytes = 64,
    /// Length of one sound.
    sound_seconds = 1_200,
    /// Tones and files that one sound plays at once.
    sound_voices = 32,
    /// Unpacked samples of a game's sound files, and those of `--wav`.
    sound_megabytes = 512,
    /// Cells in all the layers of one map.
    map_tiles = 25_000_000,
    /// Size of what a game saves.
    save_kilobytes = 1_024,
    /// Pictures that one run of the tests stores.
    stored_pictures = 200,
    /// The last tick of a replay.
    ticks = 1_000_000,
}

/// The error for something that is past a limit, which it names so that it can be raised.
pub(crate) fn exceeded(what: impl Into<String>, name: &str, value: usize) -> Diagnostic {
    Diagnostic::new(what).note(format!("the limit `{name}` is {value}; raise it with `--limit {name}=N`"))
}

pub(crate) const MEGABYTE: usize = 1 << 20;
