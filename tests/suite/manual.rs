//! Plays each page of the manual from top to bottom in an empty folder.
//!
//! - A block opened with `file=PATH` is written to that file, and one with `from=PATH` must equal
//!   that file of the repository.
//! - A `console` block has commands, each followed by its output and then its errors. A line `...`
//!   stands for any lines, and `[exit N]` gives a code other than 0.
//! - Any other `lua` or `toml` block must be a piece of a file, in the repository or on the page.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{CHECKOUT, Ran, Scratch, command};

#[test]
fn readme_examples_run() {
    play(&Path::new(CHECKOUT).join("README.md"));
}

#[test]
fn manual_examples_run() {
    let pages = files("docs", "md");
    assert!(!pages.is_empty());
    std::thread::scope(|scope| pages.iter().for_each(|page| drop(scope.spawn(|| play(page)))));
}

#[test]
fn the_table_of_limits_is_current() {
    let rows = codemon::Limits::ALL
        .iter()
        .map(|(name, default, meaning)| format!("| `{name}` | {default} | {meaning} |\n"));
    let table = format!("|---|--:|---|\n{}\n", rows.collect::<String>());
    let page = fs::read_to_string(Path::new(CHECKOUT).join("docs/sandbox.md")).unwrap();
    assert!(page.replace("\r\n", "\n").contains(&table), "docs/sandbox.md should have:\n{table}");
}

#[test]
fn links_lead_to_files() {
    for page in files("docs", "md").into_iter().chain([Path::new(CHECKOUT).join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).collect::<String>();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{} links to {target}", page.display());
        }
    }
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(Path::new(CHECKOUT).join(folder)).into_iter().flatten();
    entries
        .map(|entry| entry.into_path())
        .filter(|path| path.extension().is_some_and(|e| e == extension))
        .collect()
}

fn play(page: &Path) {
    let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
    let blocks: Vec<_> =
        text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect();
    let scratch = Scratch::new();
    let mut folder = PathBuf::new();
    for &(info, body) in &blocks {
        match info.split_once(' ').and_then(|(_, tag)| tag.split_once('=')) {
            Some(("file", name)) => scratch.write(folder.join(name).to_str().unwrap(), format!("{body}\n")),
            Some(("from", name)) => {
                let file = fs::read_to_string(Path::new(CHECKOUT).join(name)).unwrap();
                assert_eq!(body.trim(), file.trim(), "{} differs from {name}", page.display());
            }
            _ if info == "console" => {
                for step in format!("\n{body}").split("\n$ ").skip(1) {
                    let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
                    match line.strip_prefix("cd ") {
                        Some(name) => folder.push(name),
                        None => check_command(page, &scratch.path("").join(&folder), line, expected),
                    }
                }
            }
            _ if info == "lua" || info == "toml" => {
                let on_page = blocks
                    .iter()
                    .filter(|(info, _)| info.contains("file="))
                    .map(|(_, body)| body.to_string());
                let shipped =
                    ["scripts", "content", "tests"].into_iter().flat_map(|folder| files(folder, info));
                let mut sources = on_page.chain(shipped.map(|path| fs::read_to_string(path).unwrap()));
                let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                assert!(
                    sources.any(|source| words(&source).contains(&words(body))),
                    "{} never runs:\n{body}",
                    page.display()
                );
            }
            _ => {}
        }
    }
}

fn check_command(page: &Path, folder: &Path, line: &str, expected: &str) {
    let quoted = line.split('"').enumerate();
    let mut words =
        quoted.flat_map(
            |(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        );
    assert_eq!(words.next(), Some("codemon"), "{}: cannot run `{line}`", page.display());
    let ran = Ran::from(command(folder).args(words));
    let exit = ran.code.filter(|&code| code != 0).map(|code| format!("[exit {code}]")).unwrap_or_default();
    let actual = format!("{}{}{exit}", ran.stdout, ran.stderr);
    let lines =
        |text: &str| text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
    let is_as_expected =
        ran.code.is_some() && expected.contains(&exit) && matches(&lines(expected), &lines(&actual));
    assert!(is_as_expected, "{}: `{line}` printed\n{actual}\nand not\n{expected}", page.display());
}

fn matches(expected: &[String], actual: &[String]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((gap, rest)) if gap.trim() == "..." => {
            (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..]))
        }
        Some((line, rest)) => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}
