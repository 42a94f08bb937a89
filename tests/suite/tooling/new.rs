//! `codemon new`

use super::new_pack;
use crate::support::Scratch;

#[test]
fn new_pack_passes_check_and_test_at_once() {
    let pack = new_pack();
    assert!(pack.run("check --strict").ok().ends_with("(3 monsters, 2 scripts): no faults\n"));
    assert!(pack.run("test").ok().ends_with("2 passed, 0 failed\n"));
    assert!(pack.run("battle Firefly Beetle --seed 1").ok().ends_with("wins!\n"));
}

#[test]
fn clash_with_a_file_writes_nothing() {
    let scratch = Scratch::new().with("mine/content/skills.toml", "# mine");
    scratch.run("new mine").fails(&["skills.toml` exists already"]);
    assert_eq!(scratch.read("mine/content/skills.toml"), "# mine");
    assert_eq!(walkdir::WalkDir::new(scratch.path("mine")).into_iter().count(), 3);
}

#[test]
fn readme_and_editor_settings_are_kept() {
    let scratch = Scratch::new().with("README.md", "mine").with(".luarc.json", "{}");
    let ran = scratch.run("new .");
    assert!(ran.stderr.contains("Kept your .luarc.json") && ran.stderr.contains(".codemon/lua"));
    ran.ok();
    assert_eq!([scratch.read("README.md"), scratch.read(".luarc.json")], ["mine", "{}"]);
}

#[test]
fn existing_pack_is_refused() {
    new_pack().run("new .").fails(&["is a pack already", "codemon editor"]);
}

#[test]
fn any_folder_name_gives_a_pack_on_top_of_the_base() {
    let scratch = Scratch::new();
    for folder in ["Base", "deep/down/it's#1", "größe"] {
        scratch.run(&format!("new {folder}")).ok();
        scratch.run(&format!("battle Firefly Scheme --seed 1 --pack {folder}")).ok();
    }
}

#[test]
fn faulty_pack_around_it_does_not_matter() {
    Scratch::pack().with("content/broken.toml", "[oops").run("new inner").ok();
}
