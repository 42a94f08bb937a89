//! `grade` and `contest`, on what a class hands in.

mod arena;
mod contest;
mod fair_play;
mod formats;
mod grade;

use serde_json::Value;

use crate::support::{Scratch, zip};

const LEECH: &str = "local Leech = Skill:extend('leech')
function Leech:apply_changes(me, foe)
  foe:adjust_health(-self.strength)
  me:adjust_health(self.strength)
end
return Leech";

/// Clashes with the base's `fast`, which the tests must not take in its place.
const FAST: &str = "local Fast = Skill:extend('fast')
function Fast:apply_changes(me, foe)
  foe:adjust_health(-self.strength)
  me:delay(-me.speed_score)
end
return Fast";

/// Worth 2, 3, 1, 0.5 and 1.5.
const TESTS: [(&str, &str); 2] = [
    (
        "tests/leech.lua",
        "local Leech = require('skills/leech')
        local dummy = require('dummy')
        local sip = Leech.new({ strength = 3, usage_limit = 1 })
        test('leech hurts', function(t)
          local foe = dummy.make()
          sip:use_skill(dummy.make(), foe)
          t:check_expect(foe.hp, dummy.hp - 3)
        end, { points = 2 })
        test('leech heals', function(t)
          local me = dummy.make()
          me:adjust_health(-9)
          Skill.new({ type = 'leech', strength = 3, usage_limit = 1 }):use_skill(me, dummy.make())
          t:check_expect(me.hp, 44)
        end, { points = 3 })",
    ),
    (
        "tests/more.lua",
        "local Unused = require('skills/leech')
        test('fast takes no time', function(t)
          local me = CodeMonster.named('Dummy')
          Skill.new({ type = 'fast', strength = 1, usage_limit = 1 }):use_skill(me, CodeMonster.named('C'))
          t:check_expect(me.next_turn_time, 0)
        end)
        test('its monster is modest', function(t)
          t:check_range(CodeMonster.named(CodeMonster.own_names()[1]).max_hp, 1, 101)
        end, { points = 0.5 })
        test('its monster beats the dummy', function(t)
          local battle = Battle.new(CodeMonster.own_names()[1], 'Dummy')
          t:check_expect(battle:finish() == battle.one, true)
        end, { points = 1.5 })",
    ),
];

/// A teacher's pack with no answers of its own.
fn teacher(manifest: &str) -> Scratch {
    let dummy = "[monsters.Dummy]\nmax_hp = 50\nspeed_score = 5\nmoves = ['jab']\n[skills.jab]\nstrength = 2\nusage_limit = 99";
    let pack = Scratch::new()
        .with("content/pack.toml", format!("name = 'my_pack'\n{manifest}"))
        .with("content/dummy.toml", dummy)
        .with(
            "scripts/dummy.lua",
            "return { hp = 50, make = function() return CodeMonster.named('Dummy') end }",
        );
    TESTS.iter().fold(pack, |pack, (path, text)| pack.with(path, text))
}

/// A monster with the names that everyone else has, and that the teacher and the base have too.
fn monster(max_hp: u32, strength: u32) -> String {
    format!(
        "[monsters.Python]\nmax_hp = {max_hp}\nspeed_score = 4\nmoves = ['jab', 'sip']\n\
         [skills.jab]\ntype = 'dice_roll'\nstrength = {strength}\nusage_limit = 50\n\
         [skills.sip]\ntype = 'leech'\nstrength = 4\nusage_limit = 5"
    )
}

/// The files of a sound submission, and then `changes`, in which an empty text leaves a file out.
fn work(changes: &[(&str, &str)]) -> Vec<(String, String)> {
    let sound = [
        ("content/pack.toml", "name = 'my_pack'"),
        ("content/mine.toml", &monster(60, 5)),
        ("scripts/skills/leech.lua", LEECH),
        ("scripts/skills/fast.lua", FAST),
    ];
    let files: std::collections::BTreeMap<_, _> = sound.iter().chain(changes).copied().collect();
    files
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(path, text)| (path.into(), text.into()))
        .collect()
}

/// Hands `files` in as a folder, or as a zip if `name` ends so.
fn hand_in(scratch: &Scratch, name: &str, files: &[(String, String)]) {
    if name.to_lowercase().ends_with(".zip") {
        let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
        scratch.write(&format!("inbox/{name}"), zip(&files));
    } else {
        files.iter().for_each(|(path, text)| scratch.write(&format!("inbox/{name}/{path}"), text));
    }
}

/// The item of a list that has this `name`.
#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|item| item["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {list:#}"))
}
