//! Whole `grade` and `contest` commands, on a class of 200.

use divan::Bencher;

use crate::support::{Scratch, zip};

/// Each hands in a zip of the pack that `new` makes, with numbers and a script of their own.
fn class() -> Scratch {
    let pack = Scratch::new();
    pack.run("new .").ok();
    pack.write(
        "content/pack.toml",
        "name = 'lab'\nrules = 'fair_play'\nassignment = ['ignite', 'burning', 'spark', 'Firefly']",
    );
    pack.write("tests/more.lua", "for seed = 1, 20 do
        test('battle ' .. seed, function(t) t:check_range(Battle.new('Firefly', 'Beetle', { seed = seed }):finish().hp, 1, 99) end)
    end");
    for number in 0..200 {
        let changes = [
            ("content/monsters.toml", "max_hp = 60", format!("max_hp = {}", 50 + number % 41)),
            ("content/skills.toml", "odds = 0.5", format!("odds = 0.{}", 10 + number % 83)),
            ("scripts/effects/burning.lua", "damage = 2", format!("damage = {}", 1 + number % 3)),
            ("scripts/skills/ignite.lua", "throws sparks", format!("throws {number} sparks")),
        ];
        let files =
            changes.map(|(path, old, new)| (format!("lab/{path}"), pack.read(path).replace(old, &new)));
        let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
        pack.write(&format!("inbox/student{number}.zip"), zip(&files));
    }
    pack
}

#[divan::bench(sample_count = 3)]
fn grade_200_submissions(bencher: Bencher) {
    let pack = class();
    bencher.bench(|| assert!(pack.run("grade inbox --feedback feedback").ok().contains("200 submissions")));
}

#[divan::bench(sample_count = 1)]
fn contest_of_200(bencher: Bencher) {
    let pack = class();
    bencher
        .bench(|| assert!(pack.run("contest inbox --html contest.html").ok().contains("A contest of 200")));
}
