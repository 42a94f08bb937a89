//! `contest --arena`

use super::{LEECH, hand_in, monster, teacher, work};
use crate::support::Scratch;

const ARENA: &str = "contest inbox --battles 10 --arena -- --headless";

fn square(color: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><rect width='9' height='9' fill='{color}'/></svg>"
    )
}

/// Each has a `Python` with a picture of the same name, and is stronger than the one before.
fn class(pictures: &[(&str, String)]) -> Scratch {
    let pack = teacher("assignment = ['leech', 'fast']");
    for (number, (name, picture)) in (1..).zip(pictures) {
        let monster = monster(20 * number, 2 * number).replace("max_hp", "image = 'me.svg'\nmax_hp");
        hand_in(&pack, name, &work(&[("content/mine.toml", &monster), ("content/images/me.svg", picture)]));
    }
    pack
}

/// Watches the first battle fast, and skips the other two.
const VISIT: &str = "seed = 1
events = [
  { tick = 1, key = 'enter' }, { tick = 2, key = 'f' }, { tick = 120, key = 'enter' },
  { tick = 121, key = 's' }, { tick = 122, key = 's' }, { tick = 123, key = 'enter' },
]";

#[test]
fn the_knockout_is_watched_to_its_winner_though_a_picture_is_faulty() {
    let pack = class(&[
        ("ada", square("red")),
        ("bo", "<svg".into()),
        ("cy", square("blue")),
        ("di", square("lime")),
    ]);
    pack.write("all.toml", VISIT);
    let printed = pack.run(&format!("{ARENA} --replay all.toml")).ok();
    assert!(printed.ends_with(": di wins the knockout!\n"), "{printed}");
}

#[test]
fn a_game_gets_the_contests_own_battles_under_the_students_names() {
    let pack = class(&[("ada", square("red")), ("bo", square("blue"))]);
    let broken = LEECH.replace("adjust_health", "adjust_helth");
    for name in ["cy", "di"] {
        hand_in(&pack, name, &work(&[("scripts/skills/leech.lua", &broken)]));
    }
    pack.write("content/show.toml", "[games.arena]\ntype = 'show'");
    pack.write(
        "scripts/show.lua",
        "local Show = World:extend('show', { params = { lives = 0, rungs = {}, prizes = {}, opens_on = '' } })
        function Show:stop_when()
          local rounds = Battle.knockout()
          local final = rounds[2][1]
          local battle = final.battle()
          assert(#rounds[1] == 2 and rounds[1][1].battle == nil, 'a forfeit is nothing to watch')
          assert(battle.one.image ~= battle.two.image and Image.file(battle.one.image).width == 9)
          return `{battle:finish().name}, {final.champions[1]}, beats {final.names[2]}`
        end
        return Show",
    );
    let printed = pack.run(ARENA).ok();
    assert!(printed.ends_with(": bo, Python, beats ada\n"), "{printed}");
}

#[test]
fn a_knockout_needs_two() {
    class(&[("ada", square("red"))]).run(ARENA).fails(&["a knockout needs two"]);
}
