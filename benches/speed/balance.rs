//! Whole `sim`, `tournament`, `best`, `tune` and `compare` commands. Counts are of turns or battles.

use divan::Bencher;
use divan::counter::ItemsCount;

use crate::support::Scratch;

/// Monsters of 200 HP or so, whose four moves heal, roll dice and read health. No two are alike.
fn roster(size: u32) -> Scratch {
    let kinds = [["attack", "healing", "dice_roll", "fast"], ["vampiric", "critical_hit", "execute", "fast"]];
    let monster = |number: u32| {
        let moves = kinds[number as usize % 2].iter().zip([3, 5, 7, 11]).map(|(kind, period)| {
            let strength = if *kind == "fast" { 4 } else { 9 } + number % period;
            let uses = if ["healing", "vampiric"].contains(kind) { 4 } else { 99 };
            format!("{{ type = '{kind}', strength = {strength}, usage_limit = {uses} }}")
        });
        let (max_hp, speed_score) = (180 + number % 41, 1.0 + f64::from(number % 13) / 50.0);
        let moves = moves.collect::<Vec<_>>().join(", ");
        format!("[monsters.M{number}]\nmax_hp = {max_hp}\nspeed_score = {speed_score}\nmoves = [{moves}]\n")
    };
    Scratch::pack().with("content/monsters.toml", (0..size).map(monster).collect::<String>())
}

/// Times a command, by the count that its JSON has under `unit`.
fn time(bencher: Bencher, scratch: &Scratch, command: &str, unit: &str) {
    let count = scratch.run(&format!("{command} --format json")).json()[unit].as_u64().unwrap();
    bencher.counter(ItemsCount::new(count)).bench(|| scratch.run(command).ok());
}

#[divan::bench(args = ["M0 M1", "Python Erlang", "Systems Scripting"], sample_count = 3)]
fn turns_on_one_thread(bencher: Bencher, sides: &str) {
    time(bencher, &roster(2), &format!("sim {sides} --battles 200000 --threads 1"), "turns");
}

#[divan::bench(args = [1, 2], sample_count = 3)]
fn battles_by_threads(bencher: Bencher, threads: u32) {
    time(bencher, &roster(2), &format!("sim M0 M1 --battles 3000000 --threads {threads}"), "battles");
}

#[divan::bench(sample_count = 3)]
fn tournament_of_100(bencher: Bencher) {
    time(bencher, &roster(100), "tournament --battles 1000 --html page.html", "battles");
}

/// A tenth of the battles a match-up, which leaves ten times the set-up for each to pay.
#[divan::bench(sample_count = 1)]
fn tournament_of_1000(bencher: Bencher) {
    let scratch = roster(1_000);
    bencher.counter(ItemsCount::new(499_500u64 * 100)).bench(|| scratch.run("tournament --battles 100").ok());
}

#[divan::bench(args = ["tournament --skills", "tune monsters.M0.max_hp", "tune --all", "compare . ."], sample_count = 3)]
fn roster_of_20(bencher: Bencher, command: &str) {
    let scratch = roster(20);
    bencher.bench(|| scratch.run(command).ok());
}

const TWELVE_MOVES: &str =
    "goroutines,fast_build,eval,venom,footgun,defer,cut,regex,macro,commit,warm_up,monkey_patch";

#[divan::bench(sample_count = 3)]
fn best_4_of_12_moves_against_the_base(bencher: Bencher) {
    bencher.bench(|| Scratch::new().run(&format!("best moves Go --from {TWELVE_MOVES} --choose 4")).ok());
}

#[divan::bench(sample_count = 3)]
fn best_team_of_3_in_the_base(bencher: Bencher) {
    bencher.bench(|| Scratch::new().run("best team").ok());
}
