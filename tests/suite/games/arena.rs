//! The game `arena`, with the base's monsters and a user's own. Its controls are in tests/games/arena.lua.

use super::PATIENT;
use super::endings::is_won;
use crate::support::Scratch;

#[test]
fn ladder_is_won() {
    is_won("arena", "Rust is the champion!");
}

#[test]
fn ladder_is_lost_by_giving_up_twice() {
    let keys = ["enter", "enter", "escape", "enter", "enter", "escape", "enter", "x", "x"];
    assert!(play(&Scratch::new(), &keys).ends_with("Rust fell on rung 1 of 5\n"));
}

fn pack_of(names: impl IntoIterator<Item = String>) -> Scratch {
    let entry = |name| {
        format!(
            "[monsters.{name}]\nmax_hp = 500\nspeed_score = 1\nmoves = [{{ strength = 500, usage_limit = 9 }}]\n"
        )
    };
    Scratch::pack().with("content/monsters.toml", names.into_iter().map(entry).collect::<String>())
}

/// Plays with one key every ten ticks, and saves the last picture as `shot.png`.
fn play(pack: &Scratch, keys: &[&str]) -> String {
    let events = keys.iter().zip(0..).map(|(key, at)| format!("{{ tick = {}, key = '{key}' }},", at * 10));
    pack.write("keys.toml", format!("events = [{}]", events.collect::<String>()));
    let ticks = keys.len() * 10;
    pack.run(&format!(
        "play arena --headless --replay keys.toml --ticks {ticks} --screenshot shot.png {PATIENT}"
    ))
    .ok()
}

#[test]
fn own_monster_with_no_image_comes_first_and_can_win() {
    let pack = pack_of(["Gnash".to_owned()])
        .with("content/arena.toml", "[games.arena]\nextends = 'arena'\nrungs = [{ health = 0.5 }]");
    let result = play(&pack, &[&["enter", "enter", "f"][..], &["enter"; 12]].concat());
    assert!(result.ends_with("Gnash is the champion!\n"), "{result}");
}

#[test]
fn stand_in_follows_from_the_name() {
    let portrait = |name: &str| {
        let pack = pack_of([name.to_owned()]);
        play(&pack, &[]);
        image::open(pack.path("shot.png")).unwrap().crop_imm(530, 30, 116, 116).into_rgb8()
    };
    assert!(portrait("Gnash") == portrait("Gnash"));
    assert!(portrait("Gnash") != portrait("Gnasi"));
}

#[test]
fn any_two_of_many_monsters_can_be_watched() {
    let pack = pack_of((1..=500).map(|number| format!("M{number}")));
    let script = "local world = World.named('arena'):send_key('tab'):send_key('w'):send_key('page_down')
        local screen = world:send_key('enter'):send_ticks(60)
        print(#CodeMonster.own_names(), screen.verdict, screen.battle)";
    pack.write("main.lua", script);
    let output = pack.run(&format!("run main.lua {PATIENT}")).ok();
    assert_eq!(output, "500\tVictory for M21!\tM21 500/500 vs. M41 0/500\n");
}

#[test]
fn built_in_game_is_described_and_can_be_extended() {
    let pack = Scratch::pack();
    assert!(pack.run("list games").ok().contains("Pick a monster or a team and climb a ladder"));
    pack.write("content/games.toml", "[games.short]\nextends = 'arena'\nlifes = 1");
    pack.run("battle Scheme C").fails(&["games.toml:3", "lives"]);
}
