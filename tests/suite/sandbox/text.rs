//! A name stays text in every output.

use crate::support::Scratch;

const NAME: &str = "=1+1<script>\u{1b}[31m\u{9b}\u{202e}\nx";

fn pack() -> Scratch {
    let name = NAME.replace('\u{1b}', "\\u001b").replace('\n', "\\n");
    let toml = format!(
        "[monsters.\"{name}\"]\ndescription = \"{name}\"\nmax_hp = 9\nspeed_score = 1\n\
        moves = [{{ name = \"{name}\", strength = 9, usage_limit = 9 }}]\n[monsters.B]\nextends = \"C\"\n[teams.T]\nmembers = [\"{name}\"]"
    );
    Scratch::pack().with("content/a.toml", toml).with("main.lua", "Battle.battle('T', 'B') for _, name in ipairs(CodeMonster.names()) do print(name) end error(Battle.new('T', 'B').one.active.name)")
}

#[test]
fn no_control_character_reaches_a_terminal() {
    let pack = pack();
    for arguments in [
        "battle T B",
        "battle T B --explain",
        "battle T B --play",
        "battle T B --format json",
        "run main.lua",
        "list",
        "list --format json",
        "show T",
        "sim T B",
        "tournament",
        "tournament --skills",
        "tournament --format json",
        "export",
    ] {
        // With colour forced, nothing strips an escape on its way out.
        let ran = crate::support::Ran::from(
            crate::support::command(pack.path("")).args(arguments.split(' ')).env("CLICOLOR_FORCE", "1"),
        );
        let text = ran.stdout + &ran.stderr;
        assert!(text.contains("<script>"), "{arguments}: {text}");
        assert!(
            !text.contains("<script>\u{1b}") && !text.contains(['\u{9b}', '\u{202e}']),
            "{arguments}: {text:?}"
        );
    }
}

#[test]
fn a_newline_in_a_name_cannot_forge_a_line_of_the_transcript() {
    assert!(pack().run("battle T B").ok().lines().all(|line| !line.starts_with('x')));
}

#[test]
fn json_keeps_a_name_whole() {
    assert_eq!(pack().run("battle T B --format json").json()["monsters"][0]["name"], NAME);
}

#[test]
fn a_spreadsheet_gets_no_formula_and_a_page_no_markup() {
    let pack = pack();
    for arguments in ["tournament --format csv", "export --format csv"] {
        let csv = pack.run(arguments).ok();
        let mut rows = csv::ReaderBuilder::new().flexible(true).from_reader(csv.as_bytes());
        assert!(
            csv.contains("=1+1")
                && rows.records().all(|row| row.unwrap().iter().all(|cell| !cell.starts_with('='))),
            "{csv}"
        );
    }
    pack.run("tournament --html page.html").ok();
    assert!(!pack.read("page.html").contains("1<script>"));
}
