//! `codemon tune --write`: what it does to files.

use proptest::prelude::*;

use super::*;
use crate::support::seeded;

/// A range of one value leaves only the writing to test. Every monster here loses to the ogre.
fn set(scratch: &Scratch, path: &str, value: &str) -> crate::support::Ran {
    scratch.write("content/ogre.toml", plodder("Ogre", 9_000, 900));
    scratch
        .run(&format!("tune {path} --range {value}..{value} --target 0 --against Ogre --battles 2 --write"))
}

#[track_caller]
fn assert_edit(file: &str, path: &str, value: &str, [before, after]: [&str; 2]) {
    let scratch = Scratch::pack().with(file, before);
    set(&scratch, path, value).ok();
    assert_eq!(scratch.read(file), after);
}

/// `text` has `«old|new»` where it is to change.
#[track_caller]
fn assert_toml(path: &str, value: &str, text: &str) {
    let (start, rest) = text.split_once('«').unwrap();
    let (change, end) = rest.split_once('»').unwrap();
    let versions =
        <[&str; 2]>::from(change.split_once('|').unwrap()).map(|middle| format!("{start}{middle}{end}"));
    assert_edit("content/mine.toml", path, value, [&versions[0], &versions[1]]);
}

#[test]
fn only_the_number_changes() {
    let text = "\u{feff}# Mine\r\n[monsters.X]\r\n  max_hp   = «1_0|7» # low\r\nspeed_score=2\r\nmoves=['iteration']";
    assert_toml("monsters.X.max_hp", "7", text);
    assert_toml("monsters.X.speed_score", "3", "[monsters.X]\nextends = 'C'\nspeed_score = «2.5|3.0»\n");
}

#[test]
fn inherited_key_is_added_in_the_style_of_its_table() {
    for text in [
        "[monsters.X]\r\n  extends = 'C' # copy«|\r\n  max_hp = 7»\r\n\r\n# Next\r\n[skills]\r\n",
        "[monsters]\nX = { extends = 'C'«|, max_hp = 7» }",
        "[monsters]\nX.extends = 'C'«|\nX.max_hp = 7»",
        "monsters.X.extends = 'C'«|\nmonsters.X.max_hp = 7»\n",
        "[monsters.X]\nextends = 'C'«|\nmax_hp = 7»\n[[monsters.X.moves]]\nextends = 'iteration'\n",
    ] {
        assert_toml("monsters.X.max_hp", "7", text);
    }
}

#[test]
fn move_is_changed_for_its_own_monster_only() {
    for moves in [
        "moves = [\n  'immutable', # a\n  «'recursion'|{ extends = \"recursion\", strength = 7 }», # b\n]",
        "moves = [{ extends = 'recursion', strength = «1|7» }]",
        "[[monsters.X.moves]]\nextends = 'recursion'«|\nstrength = 7»\n",
        "tags = []«|\nmoves = [{ extends = \"recursion\", strength = 7 }, \"immutable\"]»",
    ] {
        assert_toml(
            "monsters.X.moves.recursion.strength",
            "7",
            &format!("[monsters.X]\nextends = 'Scheme'\n{moves}"),
        );
    }
}

#[test]
fn defaults_of_scripts_and_inner_tables_can_be_tuned() {
    let shielded = "[monsters.X]\nextends = 'C'\neffects = [«'shield'|{ type = \"shield\", amount = 7 }»]";
    assert_toml("monsters.X.effects.shield.amount", "7", shielded);
    let bomber = "[skills.boom]\ntype = 'inflict'\nusage_limit = 1\neffect = 'bomb'\nwith = { turns = 2, damage = 3 }\n\
        [monsters.X]\nextends = 'C'\nmoves = [«'boom'|{ extends = \"boom\", with.damage = 7 }»]";
    assert_toml("monsters.X.moves.boom.with.damage", "7", bomber);
}

#[test]
fn cell_of_a_spreadsheet_is_changed_in_place() {
    let sheet = |speed, moves| format!("Name;Max HP;Speed score;Moves\r\nX;9;{speed};{moves}\r\n");
    let file = "content/monsters.csv";
    assert_edit(
        file,
        "monsters.X.speed_score",
        "1.25",
        [&sheet("2,5", "iteration"), &sheet("1,25", "iteration")],
    );
    let scratch = Scratch::pack().with(file, sheet("2", "iteration"));
    set(&scratch, "monsters.X.moves.iteration.strength", "7").ok();
    assert_says(&scratch.run("battle X C").ok(), &["on C 33/40"]);
    scratch.write(file, "name,extends,max_hp\nX,C,\n");
    set(&scratch, "monsters.X.max_hp", "7").fails(&["monsters.csv:2", "no cell for `max_hp`"]);
}

#[test]
fn value_of_the_base_gets_a_patch_which_is_then_edited_in_place() {
    let scratch = Scratch::pack();
    for (path, value) in [("C++.max_hp", "7"), ("C.max_hp", "8"), ("C++.speed_score", "9"), ("C.max_hp", "6")]
    {
        assert_says(&set(&scratch, &format!("monsters.{path}"), value).stderr, &["Wrote content/tuned.toml"]);
    }
    let patches = "[monsters.\"C++\"]\nextends = \"C++\"\nmax_hp = 7\nspeed_score = 9\n\n[monsters.C]\nextends = \"C\"\nmax_hp = 6\n";
    assert!(scratch.read("content/tuned.toml").ends_with(patches), "{}", scratch.read("content/tuned.toml"));
}

#[test]
fn without_a_pack_there_is_nowhere_to_write_but_a_file_will_do() {
    let scratch = Scratch::new().with("mine.toml", "# Mine");
    scratch.run("tune monsters.C.max_hp --against Scheme --write").fails(&["no pack"]);
    scratch.run("tune monsters.C.max_hp --against Scheme --write --pack mine.toml").ok();
    assert_eq!(scratch.read("mine.toml"), "# Mine\n[monsters.C]\nextends = \"C\"\nmax_hp = 37\n");
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn written_roster_is_the_one_that_was_reported(sizes in [20..60u32, 20..60u32], is_crlf: bool) {
        let heir = "[monsters.Heir]\nextends = 'Ann' # with her health\nspeed_score = 2.05\n".to_owned();
        let text = [brawler("Ann", sizes[0], 2.0), heir, brawler("Bob", sizes[1], 2.3)].concat();
        let scratch = pack(&[text.replace('\n', if is_crlf { "\r\n" } else { "\n" })]);
        let report = scratch.measure("tune --all --write --battles 60");
        for monster in items(&report["monsters"]) {
            let battle = scratch.measure(&format!("battle {} C", monster["name"].as_str().unwrap()));
            prop_assert_eq!(&battle["monsters"][0]["max_hp"], &monster["value"]);
        }
    }
}

#[test]
fn fraction_gets_the_decimal_mark_of_its_sheet() {
    for (separator, other, value, written) in [
        (";", "2,5", "1.875", "1,875"),
        (";", "3", "1.88", "1,88"),
        (";", "2.5", "1.875", "1.8750"),
        ("\t", "2,5", "1.875", "1,8750"),
        (",", "\"2,5\"", "1.5", "\"1,5\""),
        (",", "3", "1.875", "1.875"),
    ] {
        let sheet =
            |speed| format!("Name|Extends|Speed score\nX|C|{speed}\nY|C|{other}\n").replace('|', separator);
        assert_edit("content/monsters.csv", "monsters.X.speed_score", value, [&sheet("2"), &sheet(written)]);
    }
}

#[test]
fn several_numbers_of_one_entry_go_in_one_patch() {
    let scratch = Scratch::pack();
    let paths = "monsters.Scheme.moves.recursion.strength monsters.Scheme.max_hp monsters.Scheme.moves.immutable.strength";
    set(&scratch, paths, "7").ok();
    assert_eq!(scratch.read("content/tuned.toml").matches("= 7").count(), 3);
    scratch.run("battle Scheme C").ok();
}

#[test]
fn script_that_has_no_entry_gets_one() {
    let scratch = Scratch::pack();
    set(&scratch, "effects.regeneration.amount", "7").ok();
    assert!(scratch.read("content/tuned.toml").ends_with("\n[effects.regeneration]\namount = 7\n"));
}

#[test]
fn dotted_key_is_changed_beside_those_that_it_inherits() {
    let fuse = "[monsters.X]\nextends = 'C'\nmoves = ['fuse']\n[skills.fuse]\nextends = 'commit'\nwith.turns = 5«|\nwith.amount = 7»\n";
    assert_toml("skills.fuse.with.amount", "7", fuse);
    let heir = "[monsters.X]\nextends = 'C'\nmoves = ['fuse']\n[skills.fuse]\nextends = 'commit'«|\nwith.amount = 7»\n";
    assert_toml("skills.fuse.with.amount", "7", heir);
    let in_list = "[monsters.X]\nextends = 'C'\nmoves = [{ extends = 'commit'«|, with.amount = 7» }]\n";
    assert_toml("monsters.X.moves.commit.with.amount", "7", in_list);
}
