//! Packs in zips, and the names of files.

use crate::support::{Scratch, zip};

const FILES: [(&str, &str); 6] = [
    ("content/pack.toml", "name = 'zipped'"),
    (
        "content/a.toml",
        "[monsters.A]\nextends = 'C'\nimage = 'é.svg'\nmoves = { type = 'crush', usage_limit = 1 }",
    ),
    ("content/images/e\u{301}.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>"),
    ("scripts/force\u{301}.lua", "return { strength = 40 }"),
    ("scripts/crush.lua", "return Skill:extend('crush', { strength = require('forcé').strength })"),
    ("tests/a.lua", "test('strong', function(t) t:check_expect(require('forcé').strength, 40) end)"),
];

#[test]
fn a_zip_is_a_pack_however_it_was_made() {
    let scratch = Scratch::new();
    FILES.iter().for_each(|(path, text)| scratch.write(&format!("folder/{path}"), text));
    let battle = scratch.run("battle A Scheme --pack folder").ok();
    assert!(battle.ends_with("A 40/40 wins!\n"), "{battle}");
    for (top, separator) in [("", "/"), ("./", "/"), ("lab 1/mine/", "/"), ("mine/", "\\")] {
        let paths = FILES.map(|(path, _)| format!("{top}{path}").replace('/', separator));
        let mut files: Vec<_> = paths.iter().zip(FILES).map(|(path, (_, text))| (&**path, text)).collect();
        files.extend([("__MACOSX/mine/content/pack.toml", "\0"), ("../content/b.toml", "?")]);
        scratch.write("Mine.ZIP", zip(&files));
        assert_eq!(scratch.run("battle A Scheme --pack Mine.ZIP").ok(), battle);
        assert!(scratch.run("test --pack Mine.ZIP").ok().contains("1 passed"));
    }
}

#[test]
fn a_faulty_zip_is_refused_with_its_cause() {
    let (manifest, large) = (FILES[0], " ".repeat(3 << 20));
    let whole = zip(&FILES);
    let cases = [
        (whole[..whole.len() / 2].to_vec(), "cannot read the zip `a.zip`"),
        (zip(&FILES[1..]), "has no content/pack.toml"),
        (zip(&[("a/content/pack.toml", ""), ("b/content/pack.toml", "")]), "holds two packs"),
        (zip(&[manifest, ("content/a.toml", "\n[monsters")]), "a.zip/content/a.toml:2"),
        (zip(&[manifest, ("junk", &large)]), "zip_megabytes"),
    ];
    for (bytes, cause) in cases {
        Scratch::new().with("a.zip", bytes).run("list --pack a.zip --limit zip_megabytes=2").fails(&[cause]);
    }
}

#[test]
fn a_zip_is_held_to_the_sizes_that_it_gives() {
    let mut bytes = zip(&[("content/pack.toml", &"#".repeat(77_777))]);
    let size = 77_777u32.to_le_bytes();
    while let Some(at) = bytes.windows(4).position(|window| window == size) {
        bytes[at..at + 4].copy_from_slice(&9u32.to_le_bytes());
    }
    Scratch::new()
        .with("a.zip", bytes)
        .run("list --pack a.zip")
        .fails(&["cannot unpack `a.zip/content/pack.toml`"]);
}
