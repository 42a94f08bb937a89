//! The generated stubs and schemas. `.ci/editor` holds them to real editor tools.

use serde_json::{Value, json};

use super::new_pack;
use crate::support::Scratch;

const GAMBLE: &str = "return Skill:extend('gamble', { params = { spread = 4 } })";

fn schema(pack: &Scratch) -> Value {
    serde_json::from_str(&pack.read(".codemon/content.schema.json")).unwrap()
}

#[test]
fn editor_files_know_the_packs_own_types_params_and_stats() {
    let pack = Scratch::pack().with("scripts/gamble.lua", GAMBLE).with(
        "content/stats.toml",
        "[stats.size]\nof = 'monsters'\ndefault = 'small'\nchoices = ['small', 'big']",
    );
    pack.run("editor").ok();
    let schema = schema(&pack);
    let [skill, monster] =
        ["skills", "monsters"].map(|section| &schema["definitions"][section]["properties"]);
    assert!(skill["type"]["enum"].as_array().unwrap().contains(&json!("gamble")));
    assert!(skill["spread"].is_object() && skill["size"].is_null());
    assert_eq!(monster["size"]["enum"], json!(["small", "big"]));
    let stub = pack.read(".codemon/lua/types/stats.lua");
    assert!(stub.contains("---@field size string") && stub.contains("---@field spread any"), "{stub}");
}

#[test]
fn check_refreshes_editor_files_but_does_not_start_them() {
    let pack = new_pack().with("scripts/gamble.lua", GAMBLE).with(".codemon/lua/types/old.lua", "");
    assert!(schema(&pack)["definitions"]["skills"]["properties"]["spread"].is_null());
    pack.run("check").ok();
    assert!(schema(&pack)["definitions"]["skills"]["properties"]["spread"].is_object());
    assert!(!pack.path(".codemon/lua/types/old.lua").exists());

    let bare = Scratch::pack();
    bare.run("check").ok();
    assert!(!bare.path(".codemon").exists());
}

#[test]
fn editor_needs_a_pack() {
    Scratch::new().run("editor").fails(&["not in a pack", "codemon new"]);
}

#[cfg(unix)]
#[test]
fn link_among_the_generated_files_is_not_followed() {
    let outside = Scratch::new().with("notes", "mine");
    for (link, target) in [(".codemon", ""), (".codemon/lua", ""), (".codemon/pack.schema.json", "notes")] {
        let pack = Scratch::pack();
        std::fs::create_dir_all(pack.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(outside.path(target), pack.path(link)).unwrap();
        pack.run("check").ok();
        pack.run("editor").fails(&["not an ordinary file"]);
        assert_eq!(outside.read("notes"), "mine");
        assert_eq!(std::fs::read_dir(outside.path("")).unwrap().count(), 1);
    }
}
