//! Replays, recordings, and the library's `Game`.

use codemon::{Engine, Input, Limits, Options, Packs};
use proptest::prelude::*;

use super::{game, play, screenshot};
use crate::support::{Scratch, seeded};

/// Prints all that it hears, and shows dice and the mouse in its picture.
const ECHO: &str = r#"
for _, hook in ipairs({ "key_event", "key_released", "mouse_pressed", "mouse_clicked", "mouse_moved", "right_pressed", "right_released", "wheel", "text" }) do
  Game["on_" .. hook] = function(self, ...) print(self.tick, hook, ...) end
end
function Game:on_tick() self.size = math.random(5, 25) end
function Game:draw(canvas) canvas:circle(math.random(40), 15, self.size or 1, "red") end"#;

fn event() -> impl Strategy<Value = String> {
    let key = (
        prop::sample::select(vec!["down", "up", "key"]),
        prop::sample::select(vec!["'left'", "'É'", "'\"'", "'\\'", "\"'\"", "' '", "'ц', at = 'w'"]),
    );
    let mouse = (
        prop::sample::select(vec![
            "right_click",
            "right_down",
            "right_up",
            "click",
            "mouse_down",
            "mouse_up",
            "move",
        ]),
        -50.0..50.0,
        0..30,
    );
    let action = prop_oneof![
        prop::sample::select(vec!["wheel = -2", "wheel = 0.5", "text = 'é \"'"]).prop_map(str::to_owned),
        key.prop_map(|(name, key)| format!("{name} = {key}")),
        mouse.prop_map(|(name, x, y): (_, f64, _)| format!("{name} = [{x}, {y}]")),
    ];
    (0..6, action).prop_map(|(tick, action)| format!("{{ tick = {tick}, {action} }}"))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn recording_plays_as_the_game_did(events in prop::collection::vec(event(), 1..12), seed in 0..1u64 << 53) {
        let pack = game(ECHO).with("first.toml", format!("events = [{}]", events.join(", ")));
        let first = play(&pack, &format!("--replay first.toml --seed {seed} --ticks 6 --record again.toml --screenshot 1.png"));
        let again = play(&pack, "--replay again.toml --screenshot 2.png");
        prop_assert!(first.stderr.lines().count() >= events.len());
        prop_assert_eq!(&first.stderr, &again.stderr);
        prop_assert_eq!(first.ok(), again.ok());
        prop_assert_eq!(std::fs::read(pack.path("1.png")).unwrap(), std::fs::read(pack.path("2.png")).unwrap());
    }
}

#[test]
fn key_is_known_by_its_position_too() {
    let pack = game(
        "function Game:on_key_event(key) print(key, self:key_position(key), self:is_key_down('w'), self:is_key_down_at('w')) end
        function Game:on_right_pressed() print(self:is_mouse_down(), self:is_mouse_down('right')) end",
    );
    let events = [
        "key = 'ц', at = 'w'",
        "key = 'z', at = 'w'",
        "key = 'w', at = 'z'",
        "key = 'W'",
        "right_click = [1, 1]",
    ];
    let events = events.iter().zip(0..).map(|(event, tick)| format!("{{ tick = {tick}, {event} }},"));
    pack.write("keys.toml", format!("events = [{}]", events.collect::<String>()));
    let heard = play(&pack, "--replay keys.toml --ticks 5").stderr.replace('\t', " ");
    assert_eq!(heard, "ц w true true\nz w false true\nw z true false\nW w true true\nfalse true\n");
}

#[test]
fn seed_decides_the_pixels() {
    let pack = game(ECHO);
    let [one, same, other] = [1, 1, 2].map(|seed| screenshot(&pack, &format!("--ticks 3 --seed {seed}")));
    assert!(one == same && one != other);
    assert!(play(&pack, "--ticks 1").stderr.contains("repeat this with --seed"));
}

#[test]
fn game_with_no_end_stops_some_time_after_its_last_input() {
    let pack = game("").with("replay.toml", "events = [{ tick = 5, key = 'a' }]");
    let ran = play(&pack, "--replay replay.toml --limit idle_ticks=20");
    assert!(ran.stderr.contains("--ticks"));
    assert_eq!(ran.ok(), "Stopped after 25 ticks\n");
}

#[test]
fn fault_names_its_line_and_tick_and_is_recorded() {
    let pack = game("function Game:on_tick()\n  if self.tick == 7 then self.nothing.x = 1 end\nend");
    play(&pack, "--record fault.toml").fails(&["scripts/mine.lua:3", "at tick 7"]);
    play(&pack, "--replay fault.toml").fails(&["at tick 7"]);
}

#[cfg(unix)]
#[test]
fn interrupted_game_keeps_its_recording() {
    use std::io::Read;
    use std::process::{Command, Stdio};

    for signal in ["-INT", "-TERM", "-HUP"] {
        let pack = game("function Game:on_tick() if self.tick == 3 then print('playing') end end");
        let arguments = "play mine --headless --seed 5 --ticks 1000000 --record best.toml".split(' ');
        let mut child = crate::support::command(pack.path(""))
            .args(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(pack.read("best.toml").contains("seed = 5"));
    }
}

#[test]
fn last_message_stays_text() {
    let pack = game(r#"function Game:stop_when() return "a\27[2J\nb" end"#);
    assert_eq!(play(&pack, "").ok(), "Ended after 0 ticks: a\\u{1b}[2J b\n");
}

#[test]
fn with_no_display_it_suggests_headless() {
    Scratch::new().run("play blob").fails(&["--headless"]);
}

#[test]
fn looking_at_a_game_does_not_change_it() {
    let pack = game(
        "function Game:draw(canvas)\n  self.x = (self.x or 0) + math.random(3)\n  canvas:circle(self.x, 9, 5)\nend",
    );
    let last_picture = |looks: usize| {
        let engine =
            Engine::new(Packs::load(&[pack.path("")], Limits::default()).unwrap(), Options::default())
                .unwrap();
        let mut game = engine.start_game("mine", 3).unwrap();
        drop(engine);
        for _ in 0..4 {
            (0..looks).for_each(|_| _ = game.picture().unwrap());
            game.tick().unwrap();
            game.send(Input::MouseMove([1.0, 1.0])).unwrap();
        }
        game.picture().unwrap().clone()
    };
    assert!(last_picture(0) == last_picture(2));
}

#[test]
fn dense_picture_is_drawn_sharp_and_not_stretched() {
    let pack =
        game("function Game:draw(canvas) canvas:rectangle(0, 0, 10.5, 30, { anchor = 'top_left' }) end");
    let engine =
        Engine::new(Packs::load(&[pack.path("")], Limits::default()).unwrap(), Options::default()).unwrap();
    let mut game = engine.start_game("mine", 0).unwrap();
    game.set_scale(2.0);
    let picture = game.picture().unwrap();
    assert_eq!((picture.width(), picture.height()), (80, 60));
    assert_eq!(picture.rgba()[20 * 4..22 * 4], [0, 0, 0, 255, 255, 255, 255, 255]);
}
