//! `sim`, `tournament`, `best`, `tune` and `compare`, mostly on monsters whose odds can be worked out by hand.

mod best;
mod compare;
mod expert;
mod profile;
mod sim;
mod solve;
mod statistics;
mod tournament;
mod tune;
mod weak_play;
mod what_if;
mod worth;
mod write;

use serde_json::Value;

use crate::support::Scratch;

/// Ends the battle at once: its user wins with `odds`, draws with `draws`, and else loses.
const COIN: &str = r#"
local Coin = Skill:extend("coin", { params = { odds = 0.5, draws = 0 } })
function Coin:apply_changes(me, foe)
  local roll = math.random()
  if roll < self.odds + self.draws then foe:adjust_health(-1000) end
  if roll >= self.odds then me:adjust_health(-1000) end
end
return Coin"#;

/// Fails on one use in about 500.
const FLAKY: &str = r#"
local Flaky = Skill:extend("flaky")
function Flaky:apply_changes(me, foe)
  local roll = math.random(100000)
  if roll <= 200 then error("bad luck " .. roll) end
  foe:adjust_health(-self.strength)
end
return Flaky"#;

fn monster(name: &str, max_hp: u32, speed_score: f64, skill: &str) -> String {
    let moves = format!("[{{ name = \"hit\", usage_limit = 99, {skill} }}]");
    format!("[monsters.\"{name}\"]\nmax_hp = {max_hp}\nspeed_score = {speed_score}\nmoves = {moves}\n\n")
}

/// Beats any slower monster with exactly these odds.
fn flipper(name: &str, speed_score: f64, odds: f64) -> String {
    monster(name, 10, speed_score, &format!("type = \"coin\", strength = 0, odds = {odds}"))
}

/// Rolls no dice.
fn plodder(name: &str, max_hp: u32, strength: u32) -> String {
    monster(name, max_hp, 9.0, &format!("strength = {strength}"))
}

/// Rolls a die on every turn.
fn brawler(name: &str, max_hp: u32, speed_score: f64) -> String {
    monster(name, max_hp, speed_score, "type = \"dice_roll\", strength = 2, sides = 12")
}

fn brawlers() -> [String; 3] {
    [brawler("Ann", 40, 2.0), brawler("Bob", 50, 2.1), brawler("Cy", 34, 2.2)]
}

fn pack(monsters: &[String]) -> Scratch {
    Scratch::pack()
        .with("scripts/coin.lua", COIN)
        .with("scripts/flaky.lua", FLAKY)
        .with("content/monsters.toml", monsters.concat())
}

impl Scratch {
    #[track_caller]
    fn measure(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json")).json()
    }

    /// Runs the `codemon` command that `text` ends with.
    fn repeat(&self, text: &str) -> crate::support::Ran {
        self.run(text.rsplit_once("codemon ").unwrap().1)
    }
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|item| item["name"] == name).unwrap()
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}
