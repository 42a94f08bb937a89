//! Damaged files and random calls never make the host panic.
//!
//! Each test tries a few cases. With `CODEMON_FUZZ_SECONDS=600` it goes on for that long, from
//! the seed `CODEMON_FUZZ_SEED`.

use std::time::{Duration, Instant};

use codemon::{Engine, Limits, Options, Packs, Source};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::capped;
use crate::support::Scratch;

fn fuzz(cases: u64, mut attempt: impl FnMut(u64)) {
    let setting = |name| std::env::var(name).map_or(0, |value| value.parse().unwrap());
    let (first, end) =
        (setting("CODEMON_FUZZ_SEED"), Instant::now() + Duration::from_secs(setting("CODEMON_FUZZ_SECONDS")));
    let tried =
        (first..).take_while(|seed| *seed < first + cases || Instant::now() < end).map(&mut attempt).count();
    println!("tried {tried} cases");
}

/// `sample` with a few of its words replaced, lines repeated, or bytes cut, swapped or put in.
fn damage(original: &[u8], seed: u64) -> Vec<u8> {
    const PIECES: &[&str] = &[
        "0",
        "-1",
        "0.5",
        "1e308",
        "2147483647",
        "2147483648",
        "9223372036854775807",
        "nan",
        "inf",
        "true",
        "\"\"",
        "\"",
        "'",
        "[]",
        "{}",
        "[[",
        "]",
        "{",
        ",",
        ";",
        "\t",
        "\n",
        "\r",
        "=",
        "#",
        ".",
        "é",
        "\u{feff}",
        "\0",
        "9999-12-31",
        "0000-01-01",
        "01/02/03",
        "extends",
        "type",
        "name",
    ];
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let sample = String::from_utf8_lossy(original);
    let words: Vec<&str> =
        sample.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let mut bytes = original.to_vec();
    // A binary file is mostly offsets and counts, near its start, which anything put in or cut out only shifts.
    if str::from_utf8(original).is_err() && !seed.is_multiple_of(4) {
        for _ in 0..dice.random_range(1..30) {
            let reach = 64 << dice.random_range(0..14);
            let at = dice.random_range(0..bytes.len().min(reach));
            bytes[at] = *[0, 0xff, 0x7f, 0x80, dice.random()].choose(&mut dice).unwrap();
        }
        return bytes;
    }
    for _ in 0..dice.random_range(1..4) {
        let at = dice.random_range(0..=bytes.len());
        let is_break = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
        let start = bytes[..at].iter().rposition(is_break).map_or(0, |before| before + 1);
        let end = bytes[at..].iter().position(is_break).map_or(bytes.len(), |after| at + after);
        let (span, new) = match dice.random_range(0..10) {
            0..4 => (start..end, PIECES.choose(&mut dice).unwrap().as_bytes().to_vec()),
            4..7 => (start..end, words.choose(&mut dice).unwrap().as_bytes().to_vec()),
            7 => (
                at..at,
                format!("\n{}\n", sample.lines().collect::<Vec<_>>().choose(&mut dice).unwrap()).into_bytes(),
            ),
            8 => (at..(at + dice.random_range(0..20)).min(bytes.len()), Vec::new()),
            _ => (at..at, vec![dice.random()]),
        };
        bytes.splice(span, new);
    }
    bytes
}

/// Gives a command damaged copies of `sample`. It must read the sample, and succeed or refuse the rest.
fn fuzz_file(name: &str, sample: &str, commands: &[&str]) {
    fuzz_in(Scratch::new(), name, sample.as_bytes(), commands);
}

fn fuzz_in(scratch: Scratch, name: &str, sample: &[u8], commands: &[&str]) {
    scratch.write(name, sample);
    commands.iter().for_each(|command| drop(capped(&scratch, command).ok()));
    fuzz(25, |seed| {
        scratch.write(name, damage(sample, seed));
        let ran = capped(&scratch, commands[seed as usize % commands.len()]);
        assert!(matches!(ran.code, Some(0 | 1)) && !ran.stderr.contains("panicked"), "seed {seed}: {ran:?}");
    });
}

#[test]
fn packs() {
    let sample = r#"[stats.bulk]
default = 1
choices = [1, 2]
of = "monsters"
[skills.jab]
type = "vampiric"
strength = 6
usage_limit = 4
tags = ["contact"]
aim = "all_foes"
priority = 1
[effects.venom]
type = "poisoned"
turns = 3
stacking = "stack"
priority = 2
[monsters.A]
max_hp = 40
speed_score = 2.5
bulk = 2
moves = ["jab", { extends = "jab", name = "hook", strength = 9 }]
effects = ["thorns", { type = "venom", turns = 2 }]
strategy = "greedy"
[monsters.B]
extends = "A"
max_hp = 30
[teams.T]
members = ["A", "B", "C"]
active = 2
[rules.brief]
type = "classic"
turn_limit = 50
in_rounds = true
[games.orchard]
extends = "apple_orchard"
width = 200
[book_types.rare]
extends = "reference"
loan_days = 1
"#;
    let commands = [
        "battle T B --rules brief --pack a.toml",
        "export --format csv --pack a.toml",
        "play orchard --headless --ticks 2 --pack a.toml",
    ];
    fuzz_file("a.toml", sample, &commands);
}

#[test]
fn requests_to_serve() {
    let sample = r#"{"jsonrpc":"2.0","id":1,"method":"start","params":{"one":"Toolchain","two":"Codebase","rules":["rounds"],"strategy":"random","seed":7,"players":[1,2],"history":[0,1]}}
[{"jsonrpc":"2.0","id":"a","method":"choose","params":{"battle":1,"choice":2}},{"jsonrpc":"2.0","method":"choose","params":[1,0]}]
{"jsonrpc":"2.0","id":null,"method":"start","params":["Go","C",null,null,3,[2],["0:9f3a"]]}
{"jsonrpc":"2.0","id":2,"method":"close","params":{"battle":1}}
"#;
    let mut client = crate::serve::Client::new(Scratch::new(), "--limit open_battles=100000000");
    fuzz(200, |seed| {
        // Battles are numbered in turn, so the sample is made to name the next.
        let next =
            client.start(serde_json::json!({ "one": "C", "two": "C" }))["battle"].as_u64().unwrap() + 1;
        let sample = sample
            .replace(":1,\"choice", &format!(":{next},\"choice"))
            .replace("[1,0]", &format!("[{next},0]"));
        for response in
            client.exchange(&damage(sample.replace(":1}}", &format!(":{next}}}}}")).as_bytes(), seed))
        {
            let all = response.as_array().cloned().unwrap_or(vec![response]);
            assert!(
                all.iter().all(|one| one.get("result").is_some() != one["error"]["code"].is_i64()),
                "seed {seed}"
            );
        }
        client.call("close", serde_json::json!([next - 1]));
    });
}

#[test]
fn sheets() {
    let sample = "Our roster;;;\n\nName;Max HP;Speed score;Moves;Effects\nA;40;2,5;recursion, immutable;thorns\n\
        \"B \"\"2\"\"\";99;3;\"[{ name = \"\"x\"\", strength = 1, usage_limit = 2 }]\";\n";
    fuzz_file("monsters.csv", sample, &["battle A C --pack monsters.csv", "export --pack monsters.csv"]);
}

fn zipped_pack() -> Vec<u8> {
    crate::support::zip(&[
        ("mine/content/pack.toml", "name = 'mine'"),
        ("mine/content/a.toml", "[monsters.A]\nextends = 'C'\nmoves = { type = 'é', usage_limit = 1 }"),
        ("mine/scripts/é.lua", "return Skill:extend('é', { strength = 40 })"),
    ])
}

/// With no process to start for each, this tries hundreds of times as many as `zips`.
#[test]
fn zips_in_memory() {
    let (base, sample) = (Packs::load(&[""; 0], Limits::default()).unwrap(), zipped_pack());
    base.with_zip("a.zip", sample.clone()).unwrap();
    fuzz(300, |seed| {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        // A zip is read from its end, and one fault hides the next.
        let mut light = sample.clone();
        light[dice.random_range(0..sample.len())] = *[0, 0xff, dice.random()].choose(&mut dice).unwrap();
        drop(base.with_zip("a.zip", if seed.is_multiple_of(3) { damage(&sample, seed) } else { light }));
    });
}

#[test]
fn zips() {
    let scratch = Scratch::pack().with("tests/a.lua", "test('has', function() CodeMonster.named('A') end)");
    fuzz_in(scratch, "inbox/a.zip", &zipped_pack(), &["battle A C --pack inbox/a.zip", "grade inbox"]);
}

#[test]
fn replays() {
    let sample = "seed = 7\nevents = [{ tick = 0, click = [10, 10] }, { tick = 1, down = \"right\" },\n{ tick = 4, up = \"right\" }]\n";
    fuzz_file(
        "r.toml",
        sample,
        &[
            "play alarm_clock --headless --ticks 6 --replay r.toml",
            "play blob --headless --ticks 6 --replay r.toml",
        ],
    );
}

/// A pack whose game runs `body` as it draws.
fn game_that(body: &str) -> Scratch {
    let script =
        format!("local Game = World:extend('mine') function Game:draw(canvas) {body} end return Game");
    Scratch::pack()
        .with("content/games.toml", "[games.mine]\nwidth = 64\nheight = 32")
        .with("scripts/mine.lua", script)
}

const PLAY: &str = "play mine --headless --ticks 2 --wav mix.wav --save s.toml";

#[test]
fn maps() {
    let level = include_str!("../games/files/level.tmx");
    let body = "local map = TileMap.file('level.tmx') map:draw(canvas) map:objects() GameObject.new():slide(map, 99, 9)";
    for (name, sample) in [("level.tmx", level), ("tiles.tsx", include_str!("../games/files/tiles.tsx"))] {
        let pack = crate::games::maps::with_level(game_that(body), level);
        fuzz_in(pack, &format!("content/maps/{name}"), sample.as_bytes(), &[PLAY]);
    }
}

#[test]
fn sounds() {
    let recorded = game_that("self:play_sound(Sound.noise(1))");
    recorded.run(PLAY).ok();
    let wav = std::fs::read(recorded.path("mix.wav")).unwrap();
    for sample in [&wav[..], include_bytes!("../games/files/left.ogg")] {
        fuzz_in(game_that("self:play_music('a')"), "content/sounds/a", sample, &[PLAY]);
    }
}

#[test]
fn images() {
    let photo = image::RgbImage::from_fn(40, 24, |x, y| image::Rgb([x as u8 * 6, y as u8 * 9, 0]));
    for format in [image::ImageFormat::Png, image::ImageFormat::Jpeg] {
        let mut file = std::io::Cursor::new(Vec::new());
        photo.write_to(&mut file, format).unwrap();
        fuzz_in(game_that("return Image.file('a.png')"), "content/images/a.png", file.get_ref(), &[PLAY]);
    }
}

#[test]
fn fonts() {
    let pack = game_that("canvas:text('Åg é½ ♥', 30, 15, { font = 'a.ttf', wrap = 40 })");
    fuzz_in(pack, "content/fonts/a.ttf", dejavu::sans_mono::regular(), &[PLAY]);
}

#[test]
fn saves() {
    let sample =
        "game = \"mine\"\nsave = { best = 12, name = \"Zoë\", \"[3]\" = true, party = [{ hp = 0.5 }, []] }\n";
    fuzz_in(game_that("self:save({ self:load() })"), "s.toml", sample.as_bytes(), &[PLAY]);
}

#[test]
fn toml_ledgers() {
    let sample = "# The shelf\n[[loans]]\ntitle = \"Dune\"\nauthor = \"Frank Herbert\"\ntype = \"audio\"\nday_taken = 4300\nborrower = \"4b\"\n\
        [[loans]]\ntitle = \"Atlas\"\ntype = \"reference\"\nday_taken = 2012-10-01\nday_returned = 2012-10-09\n";
    fuzz_file(
        "l.toml",
        sample,
        &[
            "library report l.toml --today 4400",
            "library borrow l.toml Emma --author Austen --today 4400",
            "library return l.toml Dune --today 4400",
        ],
    );
}

#[test]
fn csv_ledgers() {
    let sample = "Title,Author,Type,Day taken,Borrower\nDune,Frank Herbert,audio,4300,4b\nAtlas,,reference,25/10/2012,\nEmma,Jane Austen,,3 Oct 2012,\n";
    fuzz_file(
        "l.csv",
        sample,
        &["library report l.csv --today 4400", "library report l.csv --today 2013-01-01 --format json"],
    );
}

#[test]
fn calls_of_the_api() {
    let packs = std::sync::Arc::new(Packs::load(&[""; 0], Limits::default()).unwrap());
    let script = Source::new("calls.lua", include_str!("random_calls.luau"));
    fuzz(10, |seed| {
        let (outcome, _) = Engine::new(packs.clone(), Options::default()).unwrap().run(&script, seed);
        let fault = outcome.err().map(|fault| fault.to_string());
        assert!(
            fault.as_ref().is_none_or(|fault| fault.contains("the limit `")),
            "seed {seed}: {}",
            fault.unwrap()
        );
    });
}
