//! Who gets which marks.

use serde_json::Value;

use super::{FAST, LEECH, hand_in, monster, named, teacher, work};
use crate::support::{Scratch, zip};

const GRADE: &str = "grade inbox --format json --limit steps=2000000 --limit hook_steps=100000";

fn points(marks: &Value, name: &str) -> f64 {
    named(&marks["submissions"], name)["points"].as_f64().unwrap()
}

fn renamed(rename: impl Fn(&str) -> String) -> Vec<(String, String)> {
    work(&[]).into_iter().map(|(path, text)| (rename(&path), text)).collect()
}

#[test]
fn work_gets_the_same_mark_however_it_is_handed_in() {
    let pack = teacher("");
    let file_name = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    hand_in(&pack, "folder", &work(&[]));
    hand_in(&pack, "j.smith", &work(&[("content/pack.toml", "")]));
    hand_in(&pack, "loose", &renamed(file_name));
    hand_in(&pack, "Shouting.ZIP", &renamed(|path| format!("LAB/{}", path.to_uppercase())));
    hand_in(&pack, "mixed up", &renamed(|path| format!("content/{}", file_name(path))));
    hand_in(&pack, "tests.zip", &renamed(|path| format!("tests/{path}")));
    hand_in(
        &pack,
        "mac.zip",
        &[renamed(|path| format!("lab/{path}")), vec![("__MACOSX/lab/a.lua".into(), "?".into())]].concat(),
    );
    hand_in(&pack, "site/upload.zip", &work(&[]));
    pack.write("inbox/Thumbs.db", "?");
    let marks = pack.run(GRADE).json();
    let names: Vec<_> =
        marks["submissions"].as_array().unwrap().iter().map(|mark| mark["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["folder", "j.smith", "loose", "mac", "mixed up", "Shouting", "site", "tests"]);
    names.iter().for_each(|name| assert_eq!(points(&marks, name), 8.0, "{name}: {marks:#}"));
}

#[test]
fn each_mark_is_right_and_the_same_as_alone() {
    let (leech, fast, mine) = ("scripts/skills/leech.lua", "scripts/skills/fast.lua", "content/mine.toml");
    let weak = monster(5, 0);
    let cheat = |file, text| work(&[(mine, &weak), (file, text)]);
    let cases = [
        ("sound", work(&[]), 8.0),
        ("huge", work(&[(mine, &monster(500, 5))]), 7.5),
        ("no_healing", work(&[(leech, &LEECH.replace("me:adjust_health(self.strength)", ""))]), 5.0),
        ("slow_fast", work(&[(fast, &FAST.replace("-me.speed_score", "0"))]), 7.0),
        ("slip_in_fast", work(&[(fast, &FAST.replace("end\n", ""))]), 7.0),
        ("half_made_fast", work(&[(fast, &FAST.replace("return", "error('no') return"))]), 7.0),
        ("slip_in_leech", work(&[(leech, &LEECH.replace("function", "funtion"))]), 1.0),
        ("slip_in_toml", work(&[(mine, "[monsters.Python")]), 6.0),
        ("slip_elsewhere", work(&[("scripts/a.lua", "x = 'leech' != 1"), ("content/a.toml", "?")]), 8.0),
        ("loop_in_hook", work(&[(fast, &FAST.replace("me:delay", "while true do end me:delay"))]), 7.0),
        ("loop_in_loading", work(&[("scripts/a.lua", "while true do end")]), 8.0),
        ("own_tests", cheat("tests/more.lua", "test('free', function() end, { points = 9 })"), 6.5),
        ("weak_dummy", cheat("content/z.toml", "[monsters.Dummy]\nextends = 'Dummy'\nmax_hp = 1"), 6.5),
        (
            "own_judge",
            cheat(
                "scripts/z.lua",
                "local R = Rules:extend('classic') function R:judge(one) return one end return R",
            ),
            6.5,
        ),
        (
            "own_rules",
            cheat("content/z.toml", "[rules.classic]\ntype = 'sudden_death'\nfrom_turn = 0\ndamage = 99"),
            6.5,
        ),
        (
            "own_attack",
            cheat(
                "scripts/z.lua",
                "local A = Skill:extend('attack') function A:apply_changes(me) me:adjust_health(-99) end return A",
            ),
            6.5,
        ),
        (
            "own_helper",
            work(&[
                ("scripts/dummy.lua", "return { hp = 0 }"),
                ("scripts/z.lua", "require('dummy').hp = 1 return {}"),
            ]),
            8.0,
        ),
        ("meddler", work(&[("scripts/z.lua", "require('dummy').hp = 1 return {}")]), 8.0),
    ];
    let pack = teacher("");
    cases.iter().for_each(|(name, files, _)| hand_in(&pack, name, files));
    let marks = pack.run(GRADE).json();
    for (name, _, expected) in cases {
        let mark = named(&marks["submissions"], name);
        assert_eq!((points(&marks, name), &mark["max_points"]), (expected, &8.into()), "{mark:#}");
        assert_eq!(
            &pack.run(&GRADE.replace("inbox", &format!("inbox/{name} --one"))).json()["submissions"][0],
            mark
        );
    }
}

#[test]
fn what_cannot_be_read_gets_nothing_and_says_why() {
    let pack =
        teacher("").with("inbox/torn.zip", "PK").with("inbox/essay.pdf", "%PDF").with("inbox/one.lua", LEECH);
    pack.write("inbox/one.zip", zip(&[("a.lua", &" ".repeat(2 << 20))]));
    let marks = pack.run(&format!("{GRADE} --limit zip_megabytes=1")).json();
    for (name, cause) in
        [("torn", "cannot read the zip"), ("essay", "no Lua, TOML or CSV"), ("one.zip", "zip_megabytes")]
    {
        let mark = named(&marks["submissions"], name);
        assert_eq!((&mark["points"], &mark["max_points"]), (&0.into(), &8.into()));
        assert!(mark["faults"][0].as_str().unwrap().contains(cause), "{mark:#}");
    }
    assert_eq!(points(&marks, "one.lua"), 6.0);
}

#[test]
fn an_assignment_comes_only_from_the_submission() {
    let with_answers = |manifest| {
        let pack = teacher(manifest).with("scripts/skills/leech.lua", LEECH);
        hand_in(&pack, "sound", &work(&[]));
        hand_in(&pack, "wrong", &work(&[("scripts/skills/leech.lua", "return Skill:extend('leech')")]));
        hand_in(&pack, "idle", &work(&[("scripts/skills/leech.lua", ""), ("scripts/skills/fast.lua", "")]));
        hand_in(
            &pack,
            "borrower",
            &work(&[("scripts/skills/fast.lua", "return require('skills/fast'):extend('fast')")]),
        );
        pack.run(GRADE)
    };
    let unlisted = with_answers("");
    assert!(unlisted.stderr.contains("can be passed with nothing handed in"), "{}", unlisted.stderr);
    assert_eq!(points(&unlisted.json(), "wrong"), 5.0);
    let listed = with_answers("assignment = ['leech', 'fast']");
    assert_eq!(listed.stderr, "");
    let marks = listed.json();
    assert_eq!(["sound", "wrong", "idle", "borrower"].map(|name| points(&marks, name)), [8.0, 5.0, 0.0, 7.0]);
}

#[test]
fn the_teachers_content_can_use_what_students_supply() {
    let pack = Scratch::pack()
        .with(
            "content/a.toml",
            "[monsters.Rig]\nextends = 'C'\nmoves = { type = 'leech', strength = 40, usage_limit = 1 }",
        )
        .with(
            "tests/a.lua",
            "test('wins', function(t) t:check_expect(Battle.new('Rig', 'Scheme'):finish().name, 'Rig') end)",
        )
        .with("inbox/ada.lua", LEECH)
        .with("inbox/bo.lua", FAST);
    let marks = pack.run(GRADE).json();
    assert_eq!(["ada", "bo"].map(|name| points(&marks, name)), [1.0, 0.0]);
    pack.write("scripts/slip.lua", "return !");
    pack.run(GRADE).fails(&["scripts/slip.lua:1"]);
}

#[test]
fn a_submission_has_its_own_data() {
    let script = "local S = Skill:extend('hit')\nfunction S:apply_changes(_, foe) foe:adjust_health(-data.n.x) end\nreturn S";
    let test = "test('a', function(t)
        local foe = CodeMonster.named('C')
        local hit = Skill.new({ type = 'hit', strength = 0, usage_limit = 3 })
        for _ = 1, 3 do hit:use_skill(CodeMonster.named('C'), foe) end
        t:check_expect({ foe.hp, data.n.x }, { 19, 1 })
    end)";
    let pack = Scratch::pack().with("content/a.toml", "[data.n]\nx = 1").with("tests/a.lua", test);
    let pack = pack.with("inbox/ada/a.toml", "[data.n]\nx = 7").with("inbox/ada/hit.lua", script);
    assert_eq!(points(&pack.run(GRADE).json(), "ada"), 1.0);
}

#[test]
fn a_game_is_marked_by_the_teachers_replay_and_picture() {
    let game = "local Walk = World:extend('walk', { state = { x = 0 } })
        function Walk:on_tick() self.x = self.x + math.random(2) end
        function Walk:on_key_event(key) self.x = self.x + 10 end
        function Walk:draw(canvas) canvas:circle(self.x, 5, 3, 'red') end
        function Walk:stop_when() return self.tick == 9 and 'at ' .. self.x end
        return Walk";
    let pack = Scratch::new()
        .with("content/pack.toml", "name = 'lab'")
        .with("content/games.toml", "[games.walk]\nwidth = 40\nheight = 10")
        .with("scripts/walk.lua", game)
        .with("tests/keys.toml", "seed = 5\nevents = [{ tick = 2, key = 'right' }]");
    let message = pack
        .run("play walk --headless --replay tests/keys.toml --screenshot tests/end.png --format json")
        .json()["message"]
        .take();
    pack.write("content/pack.toml", "name = 'lab'\nassignment = ['walk']");
    let x = message.as_str().unwrap().trim_start_matches("at ");
    pack.write(
        "tests/a.lua",
        format!(
            "test('moves', function(t) t:check_expect(t:play('walk', 'keys.toml').x, {x}) end)
        test('looks', function(t) t:check_picture(t:play('walk', 'keys.toml'), 'end.png') end)
        test('unstored', function(t) t:check_picture(World.named('walk'), 'none.png') end)"
        ),
    );
    for (name, old, new) in [("ada", "", ""), ("bo", "'red'", "'blue'"), ("cy", "+ 10", "+ 9")] {
        pack.write(&format!("inbox/{name}/walk.lua"), game.replacen(old, new, 1));
        pack.write(&format!("inbox/{name}/games.toml"), pack.read("content/games.toml"));
    }
    let marks = pack.run(GRADE).json();
    assert_eq!(["ada", "bo", "cy"].map(|name| points(&marks, name)), [2.0, 1.0, 0.0], "{marks:#}");
    assert_eq!(std::fs::read_dir(pack.path("tests")).unwrap().count(), 3);
}
