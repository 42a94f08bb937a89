//! Faults in scripts, and the mistakes that beginners make.

use super::{with_hook, with_skill};

#[track_caller]
fn hook_fails(body: &str, parts: &[&str]) {
    let message = with_hook(body).run("battle Hero C --seed 1").fails(parts);
    assert!(
        message.contains("--> scripts/mine.lua:3:") && message.contains("in turn 1 of Hero vs. C"),
        "{message}"
    );
}

#[test]
fn a_run_time_error_has_its_line_traceback_and_turn() {
    let script = "local Mine = Skill:extend('mine')\nlocal function inner(x)\n  return x.y.z\nend\n\
        function Mine:apply_changes(me, foe)\n  if self.usage_left < 48 then inner({}) end\nend\nreturn Mine";
    let ran = with_skill(script).run("battle Hero Scheme");
    assert_eq!(ran.stdout.lines().count(), 4);
    ran.fails(&["mine.lua:3:3", "return x.y.z", "in `apply_changes` at scripts/mine.lua:6", "in turn 3"]);
}

#[test]
fn javas_habits_point_to_ours() {
    hook_fails("foe:getHp()", &["did you mean `hp`?"]);
    hook_fails("foe:adjustHealth(-1)", &["did you mean `adjust_health`?"]);
    hook_fails("foe.hp = foe.hp - 1", &["`hp` is read-only", "adjust_health"]);
    hook_fails("foe:adjust_health(-strength)", &["did you mean `self.strength`?"]);
    hook_fails("foe:hp()", &["is a field, not a method"]);
}

#[test]
fn misspelt_names_get_the_nearest() {
    hook_fails("foe:adjust_health(-self.strenght)", &["did you mean `strength`?"]);
    hook_fails("print(self.spred)", &["did you mean `spread`?"]);
    hook_fails("self.cuont = 1", &["did you mean `count`?"]);
    hook_fails(
        "local damage = 1 foe:adjust_health(damge)",
        &["`damge` is not defined", "did you mean `damage`?"],
    );
    hook_fails("math.flor(1)", &["did you mean `floor`?"]);
}

#[test]
fn a_dot_in_place_of_a_colon_says_so() {
    hook_fails("foe.adjust_health(-1)", &["with a colon"]);
    with_skill("return Skill.extend('mine')").run("list").fails(&["with a colon"]);
    with_hook("").lua("Battle.new('C', 'C').step()").fails(&["with a colon"]);
    with_hook("").lua("CodeMonster:named('C')").fails(&["with a dot"]);
    with_skill("local M = Skill:extend('mine')\nfunction M.apply_changes(me, foe) foe:adjust_health(-self.strength) end\nreturn M")
        .run("battle Hero C")
        .fails(&["`self` is not defined", "colon"]);
}

#[test]
fn health_changes_by_whole_numbers() {
    hook_fails("foe:adjust_health(-self.strength / 3)", &["whole numbers", "math.floor"]);
    assert!(with_hook("foe:adjust_health(-200 * 0.07)").run("battle Hero C").ok().contains("C 26/40"));
    hook_fails("foe:adjust_health('3')", &["expected a whole number"]);
    hook_fails("foe:adjust_health()", &["found nil"]);
}

#[test]
fn only_state_can_change() {
    hook_fails("self.streak = 1", &["state = { streak = ... }"]);
    hook_fails("self.spread = 1", &["`self.spread` is read-only", "`state`"]);
    hook_fails("self.count = {}", &["not a table"]);
    hook_fails("total = 1", &["`total` is read-only", "`local total`", "`state`"]);
}

#[test]
fn an_endless_loop_is_stopped_at_its_line() {
    hook_fails("while true do end", &["ran too long"]);
}

#[test]
fn a_near_miss_of_a_hook_is_refused_when_loading() {
    let define = |class: &str, hook: &str| {
        with_skill(&format!("local M = {class}:extend('mine')\n\nfunction M:{hook}()\nend\nreturn M"))
            .run("list")
    };
    define("Skill", "applyChanges").fails(&["mine.lua:3", "did you mean `apply_changes`?"]);
    define("Effect", "after_trun").fails(&["mine.lua:3", "did you mean `after_turn`?"]);
    define("Skill", "is_usable").fails(&["belongs to Skill"]);
    define("Skill", "apply_bonus").ok();
}

#[test]
fn a_hook_without_its_class_is_refused_when_loading() {
    let script = "local M = Skill:extend('mine')\nfunction apply_changes(me, foe) end\nreturn M";
    with_skill(script).run("list").fails(&["mine.lua:2", "would never be called"]);
}

#[test]
fn a_script_must_return_its_class() {
    with_skill("local Mine = Skill:extend('mine')\n")
        .run("list")
        .fails(&["mine.lua:1", "end it with `return Mine`"]);
}

#[test]
fn the_libraries_have_what_users_of_lua_and_luau_expect() {
    let script = "local t = table.freeze({}) print(('a,b'):split()[2], typeof(t), table.isfrozen(t), ('%d%% %s'):format(1, nil))";
    assert_eq!(with_hook("").lua(script).ok(), "b\ttable\ttrue\t1% nil\n");
    with_hook("").lua("string.format('%s %d', true, nil)").fails(&["#3", "number expected, got nil"]);
    assert_eq!(
        with_hook("").lua("print(math.tointeger(3.0), math.type(1.5), 7 // 2, ('a'):rep(3, '-'))").ok(),
        "3\tfloat\t3\ta-a-a\n"
    );
}

#[test]
fn require_names_what_it_cannot_find() {
    with_skill("return require('skills/vampirc')").run("list").fails(&["did you mean `skills/vampiric`?"]);
    let pack = with_skill("return require('other')").with("scripts/other.lua", "return require('mine')");
    pack.run("list").fails(&["mine -> other -> mine"]);
}

#[test]
fn a_hook_whose_parameters_are_one_place_off_is_refused_when_loading() {
    let define =
        |head: &str| with_skill(&format!("local M = Skill:extend('mine')\n{head} end\nreturn M")).run("list");
    for wrong in [
        "function M.apply_changes(me, foe)",
        "function M:apply_changes(foe)",
        "function M:apply_changes(self, me, foe)",
        "M.apply_changes = function(me, foe)",
    ] {
        define(wrong).fails(&["mine.lua:2", "function Class:apply_changes(me, foe)"]);
    }
    define("function M:apply_changes(\nfoe: any)").fails(&["mine.lua:2", "`me` first and `foe` second"]);
    for right in [
        "function M.apply_changes(self, me, foe)",
        "function M:apply_changes(_, foe)",
        "function M:use_skill(me, foe) Skill.use_skill(self, me, foe)",
        "function M:hit(foe)",
    ] {
        define(right).ok();
    }
}
