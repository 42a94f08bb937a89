//! Finding and layering packs, `extends` and `require`.

use super::{with_hook, with_skill};
use crate::support::{Ran, Scratch, command};

const CRUSH: &str = "local Crush = Skill:extend('crush')\nfunction Crush:apply_changes(me, foe) foe:adjust_health(-foe.hp) end\nreturn Crush";

fn first_line(scratch: &Scratch, arguments: &str) -> String {
    scratch.run(arguments).ok().lines().next().unwrap().to_owned()
}

#[test]
fn single_files_are_packs() {
    let scratch = Scratch::new()
        .with("crush.lua", CRUSH)
        .with("a.toml", "[monsters.A]\nmax_hp = 1\nspeed_score = 1\nmoves = [{ type = 'crush', strength = 0, usage_limit = 1 }]");
    assert!(scratch.run("battle A C --pack a.toml --pack crush.lua").ok().ends_with("A 1/1 wins!\n"));
}

#[test]
fn the_pack_around_the_current_folder_loads() {
    let pack = with_hook("foe:adjust_health(-40)");
    assert!(
        Ran::from(command(pack.path("scripts")).args(["battle", "Hero", "C"]))
            .ok()
            .ends_with("Hero 30/30 wins!\n")
    );
}

#[test]
fn a_later_entry_replaces_an_earlier_one() {
    let scratch =
        Scratch::new().with("c.toml", "[monsters.c]\nmax_hp = 7\nspeed_score = 1\nmoves = ['recursion']");
    assert_eq!(first_line(&scratch, "battle C Scheme --pack c.toml"), "c 7/7 vs. Scheme 40/40");
}

#[test]
fn extends_copies_and_patches() {
    let scratch = Scratch::new().with("a.toml", "[monsters.C]\nextends = 'C'\nmax_hp = 50\n[monsters.D]\nextends = 'c'\nspeed_score = 1\n[skills.iteration]\nextends = 'iteration'\nusage_limit = 3");
    let battle = scratch.run("battle C D --pack a.toml").ok();
    assert!(battle.starts_with("C 50/50 vs. D 50/50\nD 50/50 uses iteration 3/3 on C 50/50\n"), "{battle}");
}

#[test]
fn a_pack_replaces_an_earlier_one_of_its_name() {
    let scratch = Scratch::new().with("content/pack.toml", "name = 'base'");
    scratch.run("battle C C").fails(&["`C` does not exist"]);
}

#[test]
fn a_later_script_replaces_a_class_and_can_build_on_it() {
    let script = "local Old = require('skills/vampiric')\nlocal New = Old:extend('vampiric')\n\
        function New:apply_changes(me, foe) Old.apply_changes(self, me, foe) Skill.apply_changes(self, me, foe) end\nreturn New";
    let pack = Scratch::pack().with("scripts/skills/vampiric.lua", script);
    let lua = "local a, b = CodeMonster.named('C'), CodeMonster.named('C')\na:adjust_health(-9)\n\
        Skill.new({ type = 'vampiric', strength = 3, usage_limit = 1 }):use_skill(a, b)\nprint(a, b)";
    assert_eq!(pack.lua(lua).ok(), "C 34/40\tC 34/40\n");
}

#[test]
fn replacing_a_class_or_a_stat_does_not_break_earlier_packs() {
    let scratch = Scratch::new()
        .with("old/content/pack.toml", "name = 'old'")
        .with("old/content/a.toml", "[stats.mood]\ndefault = 'calm'\n[skills.s]\ntype = 'zap'\nstrength = 1\nusage_limit = 1\nvolts = 3\nmood = 'wild'")
        .with("old/scripts/zap.lua", "return Skill:extend('zap', { params = { volts = 1 } })")
        .with("zap.lua", "return Skill:extend('zap', { params = { amps = 1 } })")
        .with("mood.toml", "[stats.mood]\ndefault = 0")
        .with("slip.toml", "[skills.t]\ntype = 'zap'\nstrength = 1\nusage_limit = 1\nvolts = 3");
    scratch.run("battle C C --pack old --pack zap.lua --pack mood.toml").ok();
    scratch
        .run("battle C C --pack old --pack zap.lua --pack slip.toml")
        .fails(&["slip.toml:5", "takes no key `volts`"]);
}

#[test]
fn each_pack_requires_its_own_modules_first() {
    let scratch = Scratch::new();
    for name in ["a", "b"] {
        scratch.write(&format!("{name}/content/pack.toml"), format!("name = '{name}'"));
        scratch.write(&format!("{name}/scripts/util.lua"), format!("return {{ name = '{name}' }}"));
        scratch.write(&format!("{name}/scripts/main.lua"), "print(require('util').name) return {}");
    }
    assert_eq!(scratch.run("battle C C --pack a --pack b").stderr, "a\nb\n");
}

#[test]
fn params_come_from_toml_and_state_starts_afresh() {
    let pack = with_hook("self.count = self.count + 1 foe:adjust_health(-self.count * self.spread)");
    pack.write("content/wide.toml", "[monsters.Wide]\nextends = 'Hero'\nmoves = [{ type = 'mine', strength = 0, usage_limit = 9, spread = 10 }]");
    let lua = "local hero = CodeMonster.named('Hero')\nfor _, one in ipairs({ hero, hero, 'Wide' }) do\n\
        local battle = Battle.new(one, 'Scheme') battle:step() battle:step() print(battle.two.hp) end";
    assert_eq!(pack.lua(lua).ok(), "34\n34\n10\n");
}

#[test]
fn files_work_as_windows_saves_them() {
    let pack = with_skill("\u{feff}local Mine = Skill:extend('mine')\r\nreturn Mine\r\n");
    let clean = pack.run("battle Hero C").ok();
    let text = pack.read("content/hero.toml").replace('\n', "\r\n");
    pack.write("content/hero.toml", format!("\u{feff}{text}"));
    assert_eq!(pack.run("battle Hero C").ok(), clean);
    pack.write(
        "content/hero.toml",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(pack.run("battle Hero C").ok(), clean);
}
