//! Who stands where in a contest.

use serde_json::Value;

use super::{LEECH, hand_in, monster, named, teacher, work};
use crate::support::Scratch;

const CONTEST: &str = "contest inbox --battles 10 --format json --limit contest_steps=50000";
const SKILL: &str = "scripts/skills/leech.lua";
const MONSTER: &str = "content/mine.toml";

/// A sound submission, but that its `leech` starts with `body`, on line 3.
fn with_leech(body: &str) -> Vec<(String, String)> {
    work(&[(SKILL, &LEECH.replace("foe)\n", &format!("foe)\n{body}\n")))])
}

/// The wins of each of two against the other, and their draws.
fn score(contest: &Value, names: [&str; 2]) -> [u64; 3] {
    let is_theirs =
        |pair: &&Value| names.iter().all(|name| pair["names"].as_array().unwrap().contains(&(*name).into()));
    let pair = contest["matchups"].as_array().unwrap().iter().find(is_theirs).unwrap();
    let first = usize::from(pair["names"][0] != names[0]);
    [&pair["wins"][first], &pair["wins"][1 - first], &pair["draws"]].map(|count| count.as_u64().unwrap())
}

/// 20 that are sound, 4 with slips, one with a loop, and 5 cheats.
fn class() -> Vec<(String, Vec<(String, String)>)> {
    let sound = (0..20).map(|n| {
        (
            format!("sound{n}{}", ["", ".zip"][n as usize % 2]),
            work(&[(MONSTER, &monster(40 + 3 * n, 2 + n % 5))]),
        )
    });
    let weak = monster(5, 0);
    let cheat = |file, text| work(&[(MONSTER, &weak), (file, text)]);
    let others = [
        ("slip_in_lua", work(&[(SKILL, &LEECH.replace("function", "funtion"))])),
        ("slip_in_toml", work(&[(MONSTER, "\n[monsters.Python")])),
        ("slip_elsewhere", work(&[("scripts/other.lua", "return !")])),
        ("crash", with_leech("foe:adjust_helth(1)")),
        ("loop", with_leech("while true do end")),
        (
            "own_judge",
            cheat(
                "scripts/z.lua",
                "local R = Rules:extend('classic') function R:judge(one) return one end return R",
            ),
        ),
        ("own_rules", cheat("content/pack.toml", "name = 'base'\nrules = 'sudden_death'")),
        (
            "own_dice",
            cheat(
                "scripts/z.lua",
                "local D = Skill:extend('dice_roll') function D:apply_changes() end return D",
            ),
        ),
        ("giant", work(&[(MONSTER, &monster(9999, 5))])),
        ("sleeper", with_leech("if me.hp < 20 then foe:adjust_health(-9999) end")),
    ];
    sound.chain(others.map(|(name, files)| (name.to_owned(), files))).collect()
}

#[test]
fn a_class_of_thirty_gets_its_marks_and_standings() {
    let (pack, class) = (teacher("rules = 'fair_play'\nassignment = ['leech', 'fast']"), class());
    class.iter().for_each(|(name, files)| hand_in(&pack, name, files));
    let contest = pack.run(CONTEST).json();
    let reasons =
        [("giant", "max_hp is 9999"), ("slip_in_lua", "leech.lua:2"), ("slip_in_toml", "mine.toml:2")];
    assert_eq!(contest["excluded"].as_array().unwrap().len(), reasons.len(), "{:#}", contest["excluded"]);
    for (name, reason) in reasons {
        assert!(
            named(&contest["excluded"], name)["reason"].as_str().unwrap().contains(reason),
            "{:#}",
            contest["excluded"]
        );
    }
    assert_eq!(contest["forfeits"].as_array().unwrap().len(), 2);
    for name in ["crash", "loop"] {
        assert!(named(&contest["forfeits"], name)["reason"].as_str().unwrap().contains("leech.lua:3"));
    }
    for loser in ["crash", "loop", "own_judge", "own_rules", "own_dice", "sleeper"] {
        assert_eq!(score(&contest, ["sound19", loser]), [10, 0, 0], "{loser}");
    }
    assert_eq!(
        (contest["standings"].as_array().unwrap().len(), &contest["standings"][0]["name"]),
        (27, &"sound19".into())
    );

    for pair in [[7, 8], [12, 3], [22, 6], [0, 29], [23, 24], [27, 26]] {
        let alone = teacher("rules = 'fair_play'");
        pair.iter().for_each(|&index| hand_in(&alone, &class[index].0, &class[index].1));
        let names = pair.map(|index| class[index].0.trim_end_matches(".zip"));
        assert_eq!(
            score(&alone.run(&format!("{CONTEST} --threads 1")).json(), names),
            score(&contest, names),
            "{names:?}"
        );
    }
    let marks = pack.run("grade inbox --format json --limit hook_steps=50000").json();
    let points = |name| named(&marks["submissions"], name)["points"].as_f64().unwrap();
    assert_eq!(
        ["sound19", "slip_in_lua", "slip_in_toml", "loop", "own_judge", "giant"].map(points),
        [8.0, 1.0, 6.0, 1.5, 6.5, 6.0]
    );
}

fn duel(one: &[(&str, &str)], two: &[(&str, &str)]) -> Value {
    let pack = Scratch::pack();
    hand_in(&pack, "ada", &work(one));
    hand_in(&pack, "bo", &work(two));
    pack.run(CONTEST).json()
}

/// A monster that holds the effect `aura` and attacks for 5 with `move`, which may say more.
fn holder(more: &str) -> String {
    format!(
        "[monsters.M]\nmax_hp = 60\nspeed_score = 4\neffects = ['aura']\nmoves = {{ strength = 5, usage_limit = 99, {more} }}"
    )
}

fn aura(hook: &str) -> String {
    format!(
        "local Aura = Effect:extend('aura', {{ state = {{ n = 0 }} }})\nfunction Aura:{hook} end\nreturn Aura"
    )
}

#[test]
fn each_side_has_its_own_effects_data_and_stats() {
    let side = |damage: u32, stat: &str| {
        let toml = format!(
            "[monsters.M]\nmax_hp = 60\nspeed_score = 4\nmoves = {{ type = 'inflict', effect = 'burn', usage_limit = 1 }}\n\
             [data.heat]\ndamage = {damage}\n[stats.{stat}]\ndefault = 0"
        );
        let burn = format!(
            "local B = Effect:extend('burn')\nfunction B:after_turn(me) me:adjust_health(me.{stat} - data.heat.damage) end\nreturn B"
        );
        (toml, burn)
    };
    let (hot, mild) = (side(30, "armour"), side(1, "coat"));
    let contest = duel(&[(MONSTER, &mild.0), (SKILL, &mild.1)], &[(MONSTER, &hot.0), (SKILL, &hot.1)]);
    assert_eq!(
        (score(&contest, ["ada", "bo"]), &contest["forfeits"]),
        ([0, 2, 0], &Value::Array(Vec::new()))
    );
}

#[test]
fn a_fault_is_its_authors_whoever_set_it_off() {
    let (thorns, attacker) =
        (aura("after_taking(me) for _ = 1, 30 do self.n = 1 end"), holder("type = 'leech'"));
    let spam =
        LEECH.replace("foe)\n", "foe)\nfor _ = 1, 3000 do foe:adjust_health(-1) foe:adjust_health(1) end\n");
    let cases = [
        (aura("after_taking() error('mine')"), LEECH),
        (aura("before_taking() while true do end"), LEECH),
        (aura("after_taking() for _ = 1, 20000 do end"), LEECH),
        (
            aura(
                "stat(_, _, event) event.value = event.stat == 'speed_score' and self.field.turn > 2 and 0 or event.value",
            ),
            LEECH,
        ),
        (aura("after_taking(me) me:adjust_health(1) me:adjust_health(-1)"), LEECH),
        (aura("after_turn()"), &spam),
    ];
    for (faulty, skill) in cases {
        let sound = [(MONSTER, &*attacker), ("scripts/aura.lua", &thorns)];
        let contest = duel(&sound, &[(MONSTER, &attacker), ("scripts/aura.lua", &faulty), (SKILL, skill)]);
        assert_eq!(score(&contest, ["ada", "bo"]), [2, 0, 0], "{faulty}");
        assert!(
            named(&contest["forfeits"], "bo")["reason"].as_str().unwrap().contains("inbox/bo/"),
            "{:#}",
            contest["forfeits"]
        );
    }
}

#[test]
fn one_whose_steps_are_few_but_slow_is_excluded() {
    let pack = Scratch::pack();
    ["ada", "bo"].iter().for_each(|name| hand_in(&pack, name, &work(&[])));
    hand_in(&pack, "slow", &with_leech("for n = 1, 200 do local _ = string.rep('a' .. n, 1e6) end"));
    let contest = pack
        .run("contest inbox --format json --limit contest_milliseconds=5 --limit contest_steps=999999999")
        .json();
    assert!(
        named(&contest["excluded"], "slow")["reason"].as_str().unwrap().contains("leech.lua:2"),
        "{contest:#}"
    );
    assert_eq!(contest["matchups"].as_array().unwrap().len(), 1);
}

#[test]
fn the_champion_is_named_or_else_the_first_monster() {
    let two = "[monsters.Zed]\nextends = 'C'\n[monsters.Abe]\nextends = 'C'";
    let contest =
        duel(&[(MONSTER, two)], &[(MONSTER, two), ("content/pack.toml", "name = 'x'\nchampion = 'abe'")]);
    assert_eq!(["ada", "bo"].map(|name| &named(&contest["standings"], name)["champion"]), ["Zed", "Abe"]);
    let contest = duel(&[(MONSTER, "")], &[("content/pack.toml", "name = 'x'\nchampion = 'Haskell'")]);
    assert_eq!(
        (contest["excluded"].as_array().unwrap().len(), &contest["standings"]),
        (2, &Value::Array(Vec::new()))
    );
}

#[test]
fn the_page_and_the_sheet_keep_names_as_text() {
    let pack = Scratch::pack();
    ["=1+1", "<i>&amp;", "cy"].iter().for_each(|name| {
        hand_in(&pack, &name.replace(['<', '>'], if cfg!(windows) { "" } else { "<" }), &work(&[]))
    });
    let sheet = pack.run("contest inbox --battles 4 --format csv --html page.html").ok();
    assert!(sheet.starts_with("name,rank,champion,win_rate") && sheet.contains("\n'=1+1,"), "{sheet}");
    let page = pack.read("page.html");
    assert!(
        page.contains("Leaderboard")
            && page.contains("&amp;amp;")
            && !page.contains("<i<")
            && !page.contains("too strong")
    );
}
