//! Saved data, what a replay notes, and bundles.

use super::{game, play};
use crate::support::{Ran, Scratch};

const COUNTER: &str = "function Game:stop_when()
  local visits = (self:load() or { 0 })[1] + 1
  self:save({ visits })
  return 'visit ' .. visits
end";

fn visit(pack: &Scratch, options: &str) -> String {
    play(pack, options).ok().trim().rsplit(' ').next().unwrap().to_owned()
}

#[test]
fn headless_game_keeps_data_only_where_it_is_told() {
    let pack = game(COUNTER);
    assert_eq!(
        ["", "", "--save s.toml", "--save s.toml", ""].map(|options| visit(&pack, options)),
        ["1", "1", "1", "2", "1"]
    );
}

#[test]
fn replay_carries_what_was_loaded() {
    let pack = game(COUNTER);
    let options = [
        "--save s.toml --record first.toml",
        "--save s.toml --record second.toml",
        "--replay second.toml",
        "--replay first.toml --save s.toml",
    ];
    assert_eq!(options.map(|options| visit(&pack, options)), ["1", "2", "2", "1"]);
}

#[test]
fn any_plain_table_comes_back_as_it_was() {
    let data = r#"{ 1, 2, [7] = true, [-0.5] = false, ["[7]"] = "é\n\0\27", ["a.b"] = { {}, { 0.1, 1e300, -2 ^ 53, 1e-9 } }, [""] = 2 ^ 70 }"#;
    let pack = game(&format!(
        "local function same(a, b)
          if type(a) ~= 'table' then return a == b end
          for key, value in pairs(a) do if not same(value, b[key]) then return false end end
          for key in pairs(b) do if a[key] == nil then return false end end
          return true
        end
        function Game:stop_when() local old = self:load() self:save({data}) return tostring(old and same(old, {data})) end"
    ));
    assert_eq!(["--save s.toml"; 2].map(|options| visit(&pack, options)), ["nil", "true"]);
}

#[test]
fn what_cannot_be_saved_or_read_is_refused_and_nothing_is_lost() {
    let old = "game = \"mine\"\nsave = [4]\n";
    let cases = [
        ("{ hero = { draw = print } }", "a function cannot be saved"),
        ("{ 0 / 0 }", "NaN cannot be saved"),
        ("{ '\\255' }", "not UTF-8"),
        ("{ ('x'):rep(2e6) }", "`save_kilobytes`"),
        ("(function() local t = {} t[1] = t return t end)()", "contains itself"),
        ("5", "takes a table"),
    ];
    for (data, message) in cases {
        let pack = game(&format!("function Game:on_start() self:save({data}) end")).with("s.toml", old);
        play(&pack, "--save s.toml").fails(&[message, "mine.lua:2"]);
        assert_eq!(pack.read("s.toml"), old);
    }
    for file in
        ["game = 'other'\nsave = [4]", "game = 'mine'\nsave = [4", "game = 'mine'\nsave = 4", "[monsters.A]"]
    {
        let pack = game(COUNTER).with("s.toml", file);
        play(&pack, "--save s.toml").fails(&["s.toml"]);
        assert_eq!(pack.read("s.toml"), file);
    }
}

#[test]
fn each_test_starts_with_nothing_saved() {
    let test = "test('a', function(t) World.named('mine') t:check_expect(World.named('mine'):end_message(), 'visit 2') end)\n";
    assert!(
        game(COUNTER)
            .with("tests/a.lua", test)
            .with("tests/b.lua", test)
            .run("test")
            .ok()
            .contains("2 passed")
    );
}

#[test]
fn replay_says_when_its_content_has_changed() {
    let pack = game("");
    play(&pack, "--ticks 1 --record r.toml").ok();
    pack.write("scripts/mine.lua", pack.read("scripts/mine.lua").replace('\n', "\r\n"));
    assert_eq!(play(&pack, "--replay r.toml").stderr, "");
    pack.write("content/games.toml", "[games.mine]");
    let ran = play(&pack, "--replay r.toml");
    assert!(
        ran.stderr.contains("the pack `mine` has changed") && !ran.stderr.contains("`base`"),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.ok(), "Stopped after 1 tick\n");
}

#[test]
fn bundle_plays_its_game_from_an_empty_folder() {
    let script =
        "function Game:stop_when() return TileMap.file('level.tmx'):tile_at(20, 12) .. self.width end";
    let pack = super::maps::with_level(game(script), include_str!("files/level.tmx"))
        .with("wide.toml", "[games.mine]\nextends = 'mine'\nwidth = 77");
    pack.run("bundle mine --pack wide.toml --output game.exe").ok();
    pack.run("bundle blob --runtime game.exe --output blob.exe").ok();
    let empty = Scratch::new();
    let run = |program: &str, options: &str| {
        Ran::from(
            std::process::Command::new(pack.path(program))
                .current_dir(empty.path(""))
                .args(options.split(' ')),
        )
    };
    assert_eq!(run("game.exe", "--headless --record r.toml").ok(), "Ended after 0 ticks: wall77\n");
    assert_eq!(run("blob.exe", "--headless --ticks 0").ok(), "Stopped after 0 ticks\n");
    pack.write("r.toml", empty.read("r.toml"));
    assert_eq!(play(&pack, "--pack wide.toml --replay r.toml").stderr, "");

    pack.run("bundle mine --runtime wide.toml --output other").fails(&["is not a codemon"]);
    pack.run("bundle mine --output r.toml").fails(&["is not a bundled game"]);
    pack.run("bundle mien --output other").fails(&["did you mean `mine`?"]);
}

#[test]
fn new_game_is_sound_and_passes_its_tests() {
    let pack = Scratch::new();
    pack.run("new Café --game").ok();
    assert!(pack.run("test --pack Café").ok().contains("2 passed"));
    pack.run("check --strict --pack Café").ok();
}
