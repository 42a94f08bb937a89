//! Games through `codemon play` and the library. Their Lua tests are in tests/games.

mod arena;
mod bad_input;
mod endings;
mod keeping;
mod lints;
pub mod maps;
mod pictures;
mod playing;
mod sounds;
mod touching;

use crate::support::{Ran, Scratch};

/// A debug build is many times slower than the one that the limit is set for.
const PATIENT: &str = "--limit milliseconds=60000";

/// A pack with the game `mine`, 40 by 30, whose class `Game` has these methods from its line 2 on.
fn game(methods: &str) -> Scratch {
    Scratch::pack()
        .with("content/games.toml", "[games.mine]\nwidth = 40\nheight = 30\ntick_seconds = 0.05")
        .with("scripts/mine.lua", format!("local Game = World:extend(\"mine\")\n{methods}\nreturn Game"))
}

fn play(pack: &Scratch, options: &str) -> Ran {
    pack.run(&format!("play mine --headless {PATIENT} {options}"))
}

fn screenshot(pack: &Scratch, options: &str) -> image::RgbImage {
    play(pack, &format!("--screenshot shot.png {options}")).ok();
    image::open(pack.path("shot.png")).unwrap().into_rgb8()
}
