//! `codemon list` and `codemon show`

use serde_json::json;

use super::new_pack;
use crate::support::Scratch;

#[test]
fn show_names_the_file_of_each_value() {
    let pack = new_pack().with("patch.toml", "[skills.spark]\nextends = 'spark'\nstrength = 9");
    let shown = pack.run("show SPARK --pack patch.toml --format json").json();
    let values = shown[0]["values"].as_array().unwrap();
    for (key, value, from) in [
        ("strength", json!(9), "patch.toml:3"),
        ("odds", json!(0.5), "content/skills.toml:7"),
        ("tags", json!([]), "the host"),
    ] {
        assert!(values.contains(&json!({ "key": key, "value": value, "from": from })), "{key} in {values:?}");
    }
    assert_eq!(shown[0]["script"]["hooks"], json!(["apply_changes"]));
}

#[test]
fn show_suggests_the_nearest_name() {
    Scratch::new().run("show Shceme").fails(&["did you mean `Scheme`?"]);
}

#[test]
fn own_leaves_out_the_base_pack() {
    let listed = new_pack().run("list Monsters --own --format json").json();
    let names: Vec<_> = listed.as_array().unwrap().iter().map(|item| item["name"].clone()).collect();
    assert_eq!(names, ["Firefly", "Beetle", "Moth"]);
}

#[test]
fn unknown_kind_is_wrong_usage_with_a_suggestion() {
    let ran = Scratch::new().run("list monster");
    assert_eq!(ran.code, Some(2));
    assert!(ran.stderr.contains("'monsters'"), "{}", ran.stderr);
}
