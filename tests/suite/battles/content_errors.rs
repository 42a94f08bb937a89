//! Faults in TOML each say where, what, and what to do.

use crate::support::Scratch;

#[track_caller]
fn refused(toml: &str, parts: &[&str]) -> String {
    Scratch::pack().with("content/a.toml", toml).run("battle Scheme C").fails(parts)
}

fn monster(max_hp: &str, speed_score: &str, moves: &str) -> String {
    format!("[monsters.A]\nmax_hp = {max_hp}\nspeed_score = {speed_score}\nmoves = {moves}\n")
}

#[test]
fn a_misspelt_type_is_shown_on_its_line() {
    let message = refused("[skills.bite]\ntype = \"vampirc\"\nstrength = 1\nusage_limit = 1", &[]);
    let expected = "error: skill type `vampirc` does not exist\n --> content/a.toml:2:8\n  |\n2 | type = \"vampirc\"\n  |        ^^^^^^^^^ did you mean `vampiric`?\n";
    assert_eq!(message, expected);
}

#[test]
fn a_misspelt_key_is_one_fault() {
    let message =
        refused("[skills.bite]\nstrenght = 1\nusage_limit = 1", &["a.toml:2:1", "did you mean `strength`?"]);
    assert_eq!(message.matches("error").count(), 1);
}

#[test]
fn misspelt_names_get_the_nearest() {
    refused(&monster("1", "1", "['recurson']"), &["a.toml:4:10", "did you mean `recursion`?"]);
    refused("[monster.A]\nmax_hp = 1", &["did you mean `monsters`?"]);
    refused("[monsters.A]\nextends = 'Schem'", &["did you mean `Scheme`?"]);
    refused("[teams.T]\nmembers = ['Schem']", &["did you mean `Scheme`?"]);
}

#[test]
fn health_and_speed_must_be_positive_and_finite() {
    for max_hp in ["0", "-3", "2.5", "'40'", "inf", "nan", "1e30", "true"] {
        refused(&monster(max_hp, "1", "['recursion']"), &["a.toml:2:10"]);
    }
    for speed_score in ["0", "-0.5", "inf", "nan", "'fast'"] {
        refused(&monster("1", speed_score, "['recursion']"), &["a.toml:3:15"]);
    }
}

#[test]
fn a_monster_needs_a_move() {
    refused(&monster("1", "1", "[]"), &["a.toml:4:9", "has no moves"]);
    refused("[monsters.A]\nmax_hp = 1\nspeed_score = 1", &["a.toml:1:11", "has no moves"]);
}

#[test]
fn a_strength_or_usage_limit_of_zero_is_legal() {
    let moves = "[{ strength = 0, usage_limit = 2 }, { strength = 2, usage_limit = 0 }]";
    let battle = Scratch::pack().with("content/a.toml", monster("5", "1", moves)).run("battle A A").ok();
    assert!(battle.ends_with("Draw: nothing can change any more\n"), "{battle}");
}

#[test]
fn extends_cannot_go_in_a_circle() {
    refused("[monsters.A]\nextends = 'B'\n[monsters.B]\nextends = 'A'", &["A -> B -> A"]);
    refused("[monsters.A]\nextends = 'A'", &["no earlier pack has it"]);
}

#[test]
fn one_name_twice_in_a_pack_shows_both_places() {
    let entry = monster("1", "1", "['recursion']");
    refused(&entry.repeat(2), &["a.toml:5:11", "first defined here"]);
    let pack = Scratch::pack().with("content/a.toml", &entry).with("content/b.toml", entry.replace('A', "a"));
    pack.run("list").fails(&["defined twice", "content/a.toml:1", "content/b.toml:1"]);
}

#[test]
fn all_faults_are_reported_in_one_run() {
    let pack = Scratch::pack()
        .with(
            "content/a.toml",
            monster("0", "0", "['nope', { type = 'broken', strength = 1, usage_limit = 1 }]"),
        )
        .with("content/b.toml", "[skills.x]\nstrength = 1")
        .with("scripts/broken.lua", "local B = Skill:extend(\"broken\")\nif then");
    let message = pack.run("list").fails(&[
        "a.toml:2",
        "a.toml:3",
        "`nope`",
        "needs the key `usage_limit`",
        "broken.lua:2",
    ]);
    assert_eq!(message.matches("error").count(), 5, "{message}");
}

#[test]
fn files_that_are_not_toml_or_not_text_are_named() {
    refused("[monsters.A\nmax_hp = 1", &["a.toml:1", "not valid TOML"]);
    Scratch::pack().with("content/a.toml", b"\n# caf\xe9").run("list").fails(&["a.toml:2", "UTF-8"]);
    Scratch::new().run("list --pack nowhere").fails(&["nowhere"]);
    Scratch::new().run("list --pack .").fails(&["has no content/pack.toml"]);
}

#[test]
fn a_skill_whose_type_is_an_effect_is_told_how_to_attach_it() {
    let skill = |keys: &str| {
        let content = format!("[skills.sting]\n{keys}\nstrength = 1\nusage_limit = 1");
        Scratch::pack().with("content/a.toml", content).run("list")
    };
    skill("type = 'poisoned'").fails(&["a.toml:2", "`poisoned` is an effect", "type = \"inflict\""]);
    skill("type = 'inflict'\neffect = 'poisoned'").ok();
}

#[test]
fn a_heading_that_needs_quotes_is_shown_with_them() {
    for name in ["Visual Basic", "Zoë"] {
        let pack = Scratch::pack().with("content/a.toml", format!("[monsters.{name}]\nextends = 'C'"));
        pack.run("list").fails(&["a.toml:1", &format!("[monsters.\"{name}\"]")]);
    }
}

#[test]
fn reading_stops_once_there_are_more_faults_than_are_shown() {
    let monsters: String =
        (0..500).map(|n| format!("[monsters.M{n}]\nextends = 'C'\nmoves = ['recursoin']\n")).collect();
    let pack = Scratch::pack().with("content/a.toml", monsters);
    pack.run("list").fails(&["did you mean `recursion`?", "and at least 1 more"]);
}

#[test]
fn habits_that_toml_lacks_are_named_with_what_to_write() {
    for (line, message, hint) in [
        ("-- my monster, at last", "`--` does not start a comment", "write `#`"),
        ("// speed_score = 4", "`//` does not start a comment", "write `#`"),
        ("speed_score = 4 -- quick", "no `--`", "with `#`"),
        ("description = 'a -- b' // quick", "no `//`", "with `#`"),
        ("moves = ['iteration'] -- one", "no `--`", "with `#`"),
        ("speed_score = 4;", "no `;`", "leave it out"),
        ("moves = [{ type = “vampiric”, strength = 5 }]", "curly quotes", "write `\"vampiric\"`"),
        ("moves = [‘iteration’]", "curly quotes", "write `\"iteration\"`"),
        ("speed_score: 4", "no colon", "write `speed_score = 4`"),
        ("moves = [{ strength: 4 }]", "no colon", "write `strength = 4`"),
        ("speed_score = .5", "a digit on each side", "write `0.5`"),
        ("moves = [{ odds = -.5, strength = 1 }]", "a digit on each side", "write `-0.5`"),
        ("speed_score = 5.", "a digit on each side", "write `5`"),
        ("speed_score = 05", "no extra 0", "write `5`"),
        ("speed_score = 1,5", "no comma", "write `1.5`"),
        ("moves = [{ odds = 30% }]", "no `%`", "write `0.3`"),
        ("is_rare = True", "no capitals", "write `true`"),
        ("element = fire", "needs quotes", "write `\"fire\"`"),
        ("moves = [iteration]", "needs quotes", "write `\"iteration\"`"),
        ("moves = ['vampiric']", "`vampiric` is a skill type", "{ type = \"vampiric\", strength"),
    ] {
        let content = format!("[monsters.Bob]\nextends = 'C'\n{line}\nmax_hp = 9");
        Scratch::pack().with("content/m.toml", content).run("list").fails(&["m.toml:3:", message, hint]);
    }
}
