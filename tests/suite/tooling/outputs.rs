//! The files that options write.

use crate::support::Scratch;

const ROSTER: &str = "# my notes\n[monsters.A]\nextends = 'C'\n[monsters.B]\nextends = 'Scheme'\n";
const WRITERS: [&str; 6] = [
    "export --output",
    "export --format csv --output",
    "tournament --battles 2 --html",
    "play blob --headless --ticks 1 --seed 1 --record",
    "play blob --headless --ticks 1 --seed 1 --screenshot",
    "play blob --headless --ticks 1 --seed 1 --gif",
];

#[test]
fn no_output_replaces_a_loaded_file() {
    let pack = Scratch::pack().with("content/m.toml", ROSTER).with("more.toml", ROSTER);
    std::fs::hard_link(pack.path("content/m.toml"), pack.path("alias.toml")).unwrap();
    for writer in WRITERS {
        for file in ["content/m.toml", "content/../more.toml", "alias.toml"] {
            pack.run(&format!("{writer} {file} --pack more.toml")).fails(&["a file of a loaded pack"]);
            assert_eq!(pack.read(file), ROSTER);
        }
    }
}

#[test]
fn an_output_replaces_only_its_own_kind() {
    let pack = Scratch::pack().with("content/m.toml", ROSTER);
    for (index, writer) in WRITERS.iter().enumerate() {
        pack.write(&format!("{index}.out"), "");
        pack.run(&format!("{writer} {index}.out")).ok();
    }
    pack.write("6.out", "[teams.T]\nmembers = ['A']\n[monsters.Z]\nextends = 'C'");
    pack.write("7.out", "title,day_taken\nDune,3\n");
    for (index, writer) in WRITERS.iter().enumerate() {
        pack.run(&format!("{writer} {index}.out")).ok();
        for other in (0..8).filter(|&other| other != index).map(|other| format!("{other}.out")) {
            let before = std::fs::read(pack.path(&other)).unwrap();
            pack.run(&format!("{writer} {other}")).fails(&["it exists, and is not"]);
            assert_eq!(std::fs::read(pack.path(&other)).unwrap(), before);
        }
    }
    pack.run("export skills --output 0.out").fails(&["is not an export of skills"]);
}

#[cfg(unix)]
#[test]
fn writing_through_a_link_keeps_it_and_leaves_no_other_file() {
    let scratch = Scratch::new().with("shared/old.toml", "");
    std::os::unix::fs::symlink("shared/old.toml", scratch.path("soft.toml")).unwrap();
    std::os::unix::fs::symlink("shared/fresh.toml", scratch.path("dangling.toml")).unwrap();
    std::fs::hard_link(scratch.path("shared/old.toml"), scratch.path("hard.toml")).unwrap();
    for link in ["soft", "dangling", "hard"] {
        scratch.run(&format!("library borrow {link}.toml {link} --today 1")).ok();
    }
    assert!(scratch.path("soft.toml").is_symlink() && scratch.path("dangling.toml").is_symlink());
    assert_eq!(scratch.read("hard.toml"), scratch.read("soft.toml"));
    assert_eq!(scratch.read("shared/old.toml").matches("title").count(), 2);
    assert!(scratch.read("shared/fresh.toml").contains("dangling"));
    let count = |folder| std::fs::read_dir(scratch.path(folder)).unwrap().count();
    assert_eq!([count(""), count("shared")], [4, 2]);
}
