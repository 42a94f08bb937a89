//! Parties and rounds, through the commands.

use std::fs::File;

use crate::support::{CHECKOUT, Ran, Scratch, command};

/// A debug build is many times slower than the one that the limits are set for.
const PATIENT: &str = "--limit milliseconds=120000 --limit total_seconds=600";

const GANG: &str = r#"
    [monsters.Goblin]
    extends = "Scheme"
    max_hp = 4
    [teams.Gang]
    members = ["Goblin", "Goblin"]
    active = 2
    [teams.Pair]
    members = ["C", "Scheme"]
    active = 2"#;

fn pack(entries: &str) -> Scratch {
    Scratch::pack().with("content/entries.toml", entries)
}

fn play(arguments: &str, typed: &str) -> Ran {
    let scratch = pack(GANG).with("typed", typed);
    let input = File::open(scratch.path("typed")).unwrap();
    Ran::from(command(scratch.path("")).args(["battle", "--play"]).args(arguments.split(' ')).stdin(input))
}

#[test]
fn an_unknown_aim_and_a_party_of_none_are_errors_with_their_places() {
    pack("[skills.blast]\nstrength = 1\nusage_limit = 1\naim = 'all_foe'")
        .run("list")
        .fails(&["entries.toml:4", "`all_foes`"]);
    pack("[teams.Nobody]\nmembers = ['C']\nactive = 0").run("list").fails(&["entries.toml:3", "1 or more"]);
}

#[test]
fn a_strategys_forbidden_target_is_an_error_at_its_script() {
    let script = "local S = Strategy:extend('rash')\nfunction S:choose(me) return 1, me end\nreturn S";
    let ran = pack(GANG).with("scripts/rash.lua", script).run("battle Pair Gang --strategy rash");
    ran.fails(&["its aim is `foe`", "rash.lua:2", "choose an opponent that is in"]);
}

#[test]
fn a_player_chooses_targets_by_number_or_by_name() {
    let ran = play("C Gang", "2\niteration on goblin #2\niteration\n1\n");
    assert!(
        ran.stderr.contains("2. iteration 200/200 on Goblin #2 4/4") && ran.stderr.contains("> Goblin #2")
    );
    let transcript = ran.ok();
    let targets: Vec<_> = transcript
        .lines()
        .filter(|line| line.contains("uses iter"))
        .map(|line| line.split_once(" on ").unwrap().1)
        .collect();
    assert_eq!(targets, ["Goblin #2 4/4", "Goblin #2 2/4", "Goblin 4/4", "Goblin 2/4"]);
}

#[test]
fn in_a_round_a_player_chooses_for_each_member_before_any_acts() {
    let ran = play("Pair Gang --rules rounds --seed 1", "1\nq\n");
    assert!(
        ran.stderr.contains("Your move for C (1 to 2") && ran.stderr.contains("Your move for Scheme (1 to 4")
    );
    assert!(!ran.ok().contains("uses"));
    assert!(play("Pair Gang --rules rounds --seed 1", "1\n2\nq\n").ok().contains("Round 1\nC 40/40 uses"));
}

#[test]
fn json_tells_namesakes_apart_and_lists_all_targets() {
    const SWEEPER: &str = "[monsters.Sweeper]\nmax_hp = 9\nspeed_score = 1\n\
                           moves = [{ name = 'sweep', strength = 9, usage_limit = 9, aim = 'all_foes' }]";
    let report = pack(&format!("{GANG}\n{SWEEPER}")).run("battle Sweeper Gang --format json --seed 1").json();
    let used = report["events"].as_array().unwrap().iter().find(|event| event["type"] == "use").unwrap();
    let other = &used["other_targets"][0];
    assert_eq!(
        (&used["target"]["member"], &other["member"], &other["label"]),
        (&1.into(), &2.into(), &"Goblin #2".into())
    );
}

#[test]
fn the_lab_takes_parties_under_both_orders_and_leaves_members_out_unless_named() {
    let scratch = Scratch::new();
    for rules in ["classic", "rounds"] {
        let run = |line: &str| {
            scratch.run(&format!("{line} --rules {rules} --battles 20 --format json {PATIENT}")).json()
        };
        assert!(run("sim Toolchain Codebase").to_string().contains("Hack #2"));
        assert_eq!(
            run("tournament Toolchain Frontenders Backenders --skills")["standings"]
                .as_array()
                .unwrap()
                .len(),
            3
        );
    }
    let all = scratch.run("tournament --battles 2").ok();
    assert!(all.contains("Scheme") && !all.contains("Monolith"));
    assert!(scratch.run("tournament Monolith Go --battles 2").ok().contains("Monolith"));
}

#[test]
fn rock_paper_scissors_is_even_from_either_seat_with_every_strategy() {
    let rule = "local Throws = Rules:extend('throws', { in_rounds = true })
        local BEATS = { rock = 'scissors', paper = 'rock', scissors = 'paper' }
        function Throws:after_round(me, foe)
          local mine, theirs = me.last_skill.name, foe.last_skill.name
          if BEATS[mine] == theirs then foe:adjust_health(-1) end
          if BEATS[theirs] == mine then me:adjust_health(-1) end
        end
        return Throws";
    let moves = ["rock", "paper", "scissors"]
        .map(|name| format!("{{ name = '{name}', strength = 0, usage_limit = 9 }}"));
    let entries = format!(
        "[monsters.Hand]\nmax_hp = 1\nspeed_score = 1\nmoves = [{}]\n[rules.throws]\nturn_limit = 4\n\
        [strategies.search]\nplayouts = 3\n[strategies.far_search]\nextends = 'far_search'\nplayouts = 3",
        moves.join(", ")
    );
    let scratch = pack(&entries).with("scripts/throws.lua", rule);
    let listed = scratch.run("list strategies --format json").json();
    for strategy in listed.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()) {
        for pair in
            [format!("{strategy},{strategy}"), format!("{strategy},random"), format!("random,{strategy}")]
        {
            let line = format!(
                "sim Hand Hand --rules throws --strategy {pair} --keep-seats --battles 600 --format json {PATIENT}"
            );
            let rate = scratch.run(&line).json()["win_rate"].as_f64().unwrap();
            // Four standard errors.
            assert!((rate - 0.5).abs() < 0.08, "{pair}: {rate}");
        }
    }
}

#[test]
fn every_hook_of_the_stubs_fires() {
    let stubs = std::fs::read_to_string(format!("{CHECKOUT}/scripts/types/effects.lua")).unwrap();
    let documented = stubs.split("--- Hook:").skip(1).map(|text| text.split_once("\nfunction ").unwrap().1);
    let hooks: Vec<_> =
        documented.map(|text| text.split_once('(').unwrap().0.split_once(':').unwrap()).collect();
    assert!(hooks.len() > 20);
    let spies: String = hooks
        .iter()
        .map(|(class, hook)| format!("function spy.{class}:{hook}() heard.{hook} = true end\n"))
        .collect();
    let script = format!(
        "local heard, spy = {{}}, {{ Effect = Effect:extend('a'), Rules = Rules:extend('b', {{ in_rounds = true }}), Strategy = Strategy:extend('c') }}
        {spies}
        local battle = Battle.new({{ 'JavaScript', 'Ruby' }}, 'Python', {{ rules = spy.Rules, strategy = spy.Strategy }})
        battle.field:attach(spy.Effect)
        battle:finish()
        battle.field:detach(spy.Effect)
        for hook in pairs(heard) do print(hook) end"
    );
    let heard = Scratch::new().lua(&script).ok();
    hooks.iter().for_each(|(_, hook)| assert!(heard.lines().any(|line| line == *hook), "{hook}"));
}

#[test]
fn check_reaches_the_hooks_and_aims_of_parties_and_rounds() {
    let class = |family: &str, options: &str, hook: &str, body: &str| {
        let script = format!(
            "local C = {family}:extend('mine', {{ {options} }})\nfunction C:{hook}(me, foe, event)\n{body}\nend\nreturn C"
        );
        Scratch::pack().with("scripts/mine.lua", script).run(&format!("check --strict {PATIENT}"))
    };
    for (family, options, hook, body) in [
        ("Effect", "", "before_targeting", "if event.target ~= me then me:oops() end"),
        ("Effect", "", "order_action", "me:oops()"),
        ("Effect", "", "after_round", "me:oops()"),
        ("Rules", "", "after_round", "me:oops()"),
        ("Skill", "aim = 'fallen_ally'", "apply_changes", "me:oops()"),
        ("Skill", "aim = 'ally'", "apply_changes", "if foe ~= me then me:oops() end"),
    ] {
        class(family, options, hook, body).fails(&["`oops`", "mine.lua:3"]);
    }
    class("Skill", "aim = 'ally'", "apply_changes", "foe:adjust_health(5)").ok();
    class("Skill", "aim = 'fallen_ally'", "apply_changes", "foe:revive(5)").ok();
    class("Skill", "", "apply_changes", "foe:adjust_health(5)")
        .fails(&["only heals its foe", "aim = \"ally\""]);
}

#[test]
fn a_packs_own_use_of_a_new_name_keeps_its_meaning() {
    let fights = |scratch: Scratch, what: &str| {
        for strategy in ["random", "greedy"] {
            let report = scratch
                .run(&format!("battle Old Scheme --strategy {strategy},cycle --format json {PATIENT}"))
                .json();
            assert_eq!(
                (&report["winner"], &report["turns"]),
                (&"Old".into(), &4.into()),
                "{what}, {strategy}"
            );
        }
    };
    let old = |own: &str, moves: &str| {
        format!(
            "[monsters.Old]\nmax_hp = 9\nspeed_score = 1\n{own}\nmoves = [{{ type = 'mine', strength = 0, usage_limit = 9{moves} }}]\n"
        )
    };
    let skill = |options: &str, method: &str, damage: &str| {
        format!(
            "local C = Skill:extend('mine', {{ {options} }})\n{method}\nfunction C:apply_changes(me, foe) foe:adjust_health(-{damage}) end\nreturn C"
        )
    };
    for name in
        ["aim", "priority", "targets", "revive", "set_health", "active", "in_rounds", "is_summoned", "level"]
    {
        let (given, read) = (format!(", {name} = 10"), format!("self.{name}"));
        let stat = format!("[stats.{name}]\ndefault = 1\n");
        for (what, entries, script) in [
            ("param", old("", &given), skill(&format!("params = {{ {name} = 1 }}"), "", &read)),
            (
                "list",
                old("", ""),
                skill(&format!("params = {{ {name} = {{ 1, 10 }} }}"), "", &format!("{read}[2]")),
            ),
            ("state", old("", ""), skill(&format!("state = {{ {name} = 10 }}"), "", &read)),
            (
                "method",
                old("", ""),
                skill("", &format!("function C:{name}() return 10 end"), &format!("self:{name}()")),
            ),
            ("skill's stat", old("", &given) + &stat, skill("", "", &read)),
            (
                "monster's stat",
                old(&format!("{name} = 10"), "") + &stat,
                skill("", "", &format!("me.{name}")),
            ),
        ] {
            fights(pack(&entries).with("scripts/mine.lua", script), &format!("{name} as a {what}"));
        }
    }
}

#[test]
fn a_rules_own_in_rounds_leaves_the_battle_on_the_clock() {
    for options in ["params = { in_rounds = true }", "state = { in_rounds = true }"] {
        let script = format!(
            "local R = Rules:extend('mine', {{ {options} }})\nfunction R:before_turn() assert(self.in_rounds) end\nreturn R"
        );
        let transcript =
            Scratch::pack().with("scripts/mine.lua", script).run("battle Scheme C --rules mine").ok();
        assert_eq!(transcript, include_str!("../battles/scheme_vs_c.txt"));
    }
}

#[test]
fn a_packs_monsters_and_teams_may_have_the_names_of_the_bases_teams_and_monsters() {
    let scratch = pack("[monsters.Codebase]\nextends = 'C'\n[teams.Compiler]\nmembers = ['Scheme']");
    assert!(scratch.run("battle Codebase Compiler").ok().starts_with("Codebase 40/40 vs. Compiler 40/40"));
    pack("[monsters.Twin]\nextends = 'C'\n[teams.Twin]\nmembers = ['C']")
        .run("list")
        .fails(&["has the name of a monster"]);
}
