//! Single battles through the command, Lua and Rust, at the usual size and at ten times that.

use std::hash::BuildHasher;

use codemon::{Battle, Engine, Limits, Options, Packs, Source};
use divan::Bencher;
use divan::counter::ItemsCount;

use crate::support::Scratch;

const SCRIPTS: &str = "local Noise = Skill:extend('noise')
function Noise:apply_changes(_, foe) foe:adjust_health(-math.floor(self.strength * (0.5 + math.random()))) end
local Dice = Skill:extend('dice')
function Dice:apply_changes(_, foe) foe:adjust_health(-self.strength - math.random(0, 6)) end
local Itch = Effect:extend('itch', { stacking = 'stack' })
function Itch:after_turn(me) me:adjust_health(random.chance(0.01) and -1 or 0) end
return Dice";

/// A monster or a team `X` of this kind and size.
fn roster(case: &str) -> String {
    let (kind, size) = case.split_once(' ').unwrap_or((case, "0"));
    let many = |item: &str| vec![item; size.parse().unwrap()].join(", ");
    let monster = |name: &str, max_hp: &str, class: &str, rest: &str| {
        let moves = format!(
            "[{{ type = '{class}', strength = 9, usage_limit = 9999 }}, {{ type = 'vampiric', strength = 4, usage_limit = 9999 }}]"
        );
        format!("[monsters.{name}]\nmax_hp = {max_hp}\nspeed_score = 1\nmoves = {moves}\n{rest}\n")
    };
    match kind {
        "hp" => monster("X", size, "dice", ""),
        "fractions" => monster("X", "200", "noise", ""),
        "effects" => monster("X", "200", "dice", &format!("effects = [{}]", many("'itch'"))),
        "members" => {
            monster("M", "200", "dice", "effects = ['thorns']")
                + &format!("[teams.X]\nmembers = [{}]", many("'M'"))
        }
        "active" => {
            monster("M", "200", "dice", "")
                + &format!("[teams.X]\nactive = {size}\nmembers = [{}]", many("'M'"))
        }
        _ => monster("X", "200", "dice", &format!("strategy = '{kind}'")),
    }
}

/// Counts turns.
#[divan::bench(args = ["hp 200", "hp 2000", "hp 20000", "fractions", "effects 4", "effects 40", "members 6", "members 60", "active 3", "greedy", "search"], max_time = 1)]
fn from_rust(bencher: Bencher, case: &str) {
    let packs = Packs::load(&[""; 0], Limits::default()).unwrap();
    let packs =
        packs.with(Source::new("x.lua", SCRIPTS)).unwrap().with(Source::new("x.toml", roster(case))).unwrap();
    let engine = Engine::new(packs, Options::default()).unwrap();
    let team = engine.team("X").unwrap();
    let mut battle = engine.match_up(&team, &team, &engine.terms(&[""; 0], &[""; 0]).unwrap());
    let mut play = || (0..50).map(|seed| battle.play(seed).map(|_| battle.turn()).unwrap()).sum::<u32>();
    bencher.counter(ItemsCount::new(play())).bench_local(play);
}

/// A base match-up, a few turns in.
fn battle_under_way() -> Battle {
    let engine = Engine::new(Packs::load(&[""; 0], Limits::default()).unwrap(), Options::default()).unwrap();
    let teams = ["Python", "Erlang"].map(|name| engine.team(name).unwrap());
    let mut battle = engine.match_up(&teams[0], &teams[1], &engine.terms(&[""; 0], &[""; 0]).unwrap());
    (0..6).for_each(|_| battle.step(None).unwrap());
    battle
}

#[divan::bench]
fn position_copy(bencher: Bencher) {
    let battle = battle_under_way();
    let mut copy = battle.position().clone();
    bencher.bench_local(|| divan::black_box(&mut copy).clone_from(divan::black_box(battle.position())));
}

#[divan::bench]
fn position_hash(bencher: Bencher) {
    let battle = battle_under_way();
    bencher.bench_local(|| rustc_hash::FxBuildHasher.hash_one(divan::black_box(battle.position())));
}

/// A whole process that plays 100,000 battles.
#[divan::bench(args = ["Battle.new('Scheme', 'C'):finish()", "Battle.new('Python', 'Erlang'):finish()", "local b = Battle.new('Scheme', 'C') while b:step() do end"], sample_count = 3)]
fn from_lua(bencher: Bencher, battle: &str) {
    let scratch = Scratch::new();
    bencher
        .counter(ItemsCount::new(100_000u32))
        .bench(|| scratch.lua(&format!("for _ = 1, 100000 do {battle} end")).ok());
}

/// A whole process, with a skill and a monster from each of this many packs.
#[divan::bench(args = [1, 30, 300], sample_count = 50)]
fn from_the_command(bencher: Bencher, packs: usize) {
    let (scratch, mut arguments) = (Scratch::new(), "battle X0 C".to_owned());
    for number in 0..packs {
        scratch.write(&format!("{number}/content/pack.toml"), format!("name = 'p{number}'"));
        scratch.write(
            &format!("{number}/content/x.toml"),
            roster("hp 40").replace(".X", &format!(".X{number}")),
        );
        scratch.write(&format!("{number}/scripts/x.lua"), SCRIPTS);
        arguments += &format!(" --pack {number}");
    }
    bencher.bench(|| scratch.run(&arguments).ok());
}
