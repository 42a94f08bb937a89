//! The forms in which marks are given.

use serde_json::json;

use super::{FAST, hand_in, teacher, work};
use crate::support::Scratch;

const TESTS: &str = "test('a <b> & \"c\"', function() print('noise') end, { points = 2.5 })
    test('fails', function() error('\\27[2J ]]>') end)";

#[test]
fn test_gives_its_points_in_each_form() {
    let pack = Scratch::pack().with("tests/a.lua", TESTS);
    let run = |format: &str| {
        let ran = pack.run(&format!("test --format {format}"));
        assert_eq!(ran.code, Some(1));
        ran.stdout
    };
    assert!(run("text").ends_with("1 passed, 1 failed: 2.5 of 3.5 points\n"));
    let parsed = |format| serde_json::from_str::<serde_json::Value>(&run(format)).unwrap();
    let (own, gradescope) = (parsed("json"), parsed("gradescope"));
    assert_eq!(
        [&own["points"], &own["max_points"], &own["tests"][1]["passed"]],
        [&json!(2.5), &json!(3.5), &json!(false)]
    );
    let failed = &gradescope["tests"][1];
    assert_eq!([&gradescope["score"], &failed["score"], &failed["max_score"]], [2.5, 0.0, 1.0]);

    let xml = run("junit");
    let document = resvg::usvg::roxmltree::Document::parse(&xml).unwrap();
    let find = |tag| document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
    assert_eq!(
        ["tests", "failures", "errors"].map(|name| find("testsuite").attribute(name).unwrap()),
        ["2", "1", "0"]
    );
    assert_eq!(find("testcase").attribute("name"), Some("a <b> & \"c\""));
    assert!(find("failure").text().unwrap().contains("tests/a.lua:2"));
}

#[test]
fn wrong_points_are_refused() {
    for (options, cause) in [("{ point = 3 }", "did you mean `points`?"), ("{ points = -1 }", "from 0")] {
        let ran =
            Scratch::pack().with("tests/a.lua", format!("test('a', function() end, {options})")).run("test");
        assert!(ran.code == Some(1) && ran.stdout.contains(cause), "{ran:?}");
    }
}

#[test]
fn grade_writes_a_gradebook_and_feedback() {
    let pack = teacher("assignment = ['leech', 'fast']");
    hand_in(&pack, "=cmd", &work(&[]));
    hand_in(&pack, "bo.zip", &work(&[("scripts/skills/fast.lua", &FAST.replace("(me, foe)", "(me, foe"))]));
    assert_eq!(
        pack.run("grade inbox --format csv --feedback out").ok(),
        "name,points,max_points,leech hurts,leech heals,fast takes no time,its monster is modest,its monster beats the dummy\n\
         '=cmd,8,8,2,3,1,0.5,1.5\nbo,7,8,2,3,0,0.5,1.5\n"
    );
    let feedback = pack.read("out/bo.txt");
    assert!(
        feedback.starts_with("Feedback for bo: 7 of 8 points")
            && feedback.contains("bo.zip/scripts/skills/fast.lua:"),
        "{feedback}"
    );
    assert_eq!(pack.run("grade inbox/bo.zip --one --format gradescope").json()["score"], 7.0);
    pack.run("grade inbox/bo.zip").fails(&["an inbox is a folder"]);
    assert_eq!(pack.run("grade inbox --format gradescope").code, Some(2));

    pack.write("out/bo.txt", "My own remarks");
    pack.run("grade inbox --feedback out").fails(&["is not a file of feedback"]);
    assert_eq!(pack.read("out/bo.txt"), "My own remarks");
}
