//! A report says when it does not show good play.

use super::*;

const ADVICE: &str = "does not show how the game goes when it is played well. For that, use --strateg";

fn choosers() -> Scratch {
    let more = "[monsters.Dot]\nmax_hp = 9\nspeed_score = 1\nmoves = ['recursion', 'immutable']\n\
        [strategies.quick]\ntype = 'expert'\npractice = 0.002\n";
    pack(&[brawler("Ann", 9, 1.0), brawler("Bob", 9, 1.0), more.to_owned()])
}

#[test]
fn every_report_under_a_weak_strategy_says_how_to_ask_expert() {
    let folder = choosers();
    for command in [
        "sim Dot Ann",
        "sim Dot Ann --strategy greedy,random",
        "sim Dot Ann --sweep monsters.Dot.max_hp=8..9 --html sweep.html",
        "tournament --html tournament.html",
        "best moves Ann --from hit,recursion --choose 2 --against Bob",
        "best team --from Ann,Bob,C --choose 2",
        "tune monsters.Dot.max_hp --against Ann",
        "tune --all",
        "compare . . --set monsters.Dot.max_hp=8",
    ] {
        assert_says(&folder.run(&format!("{command} --battles 20")).stdout, &[ADVICE]);
    }
    ["a", "b"]
        .iter()
        .for_each(|name| folder.write(&format!("inbox/{name}.toml"), "[monsters.Mine]\nextends = 'Dot'"));
    assert_says(&folder.run("contest inbox").ok(), &[ADVICE]);
    assert_says(&folder.run("solve Dot Ann --strategy cycle").ok(), &[ADVICE]);
    ["sweep.html", "tournament.html"].iter().for_each(|page| assert_says(&folder.read(page), &[ADVICE]));
    let both = folder.run("tournament --strategies cycle,greedy --battles 20").ok();
    assert_says(&both, &["Play under cycle and greedy does not", "--strategies cycle,greedy,expert."]);
    assert_eq!(folder.measure("sim Dot Ann")["weak_play"], true);
}

#[test]
fn nothing_is_said_where_a_learner_plays_or_nobody_has_a_choice() {
    let folder = choosers();
    for command in [
        "sim Ann Bob",
        "sim Dot Ann --strategy quick --battles 4",
        "sim Dot Ann --strategy cycle,quick --battles 4",
        "sim Dot Ann --set monsters.Dot.strategy=quick --battles 4",
        "tournament --strategies quick,cycle --battles 4",
        "solve Dot Ann",
    ] {
        assert!(!folder.run(command).ok().contains(ADVICE), "{command}");
    }
}
