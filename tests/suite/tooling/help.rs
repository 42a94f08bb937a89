//! `--help` and completions.

use crate::support::Scratch;

/// The commands that a page of help lists.
fn commands(help: &str) -> Vec<String> {
    let sections = help.split("\n\n").skip_while(|section| !section.starts_with("Usage:")).skip(1);
    let lists =
        sections.take_while(|section| !section.starts_with("Arguments:") && !section.starts_with("Options:"));
    let listed = lists.flat_map(|list| list.lines().skip(1));
    listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_command_has_an_example_of_itself() {
    let (scratch, mut pending, mut seen) = (Scratch::new(), vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let help = scratch.run(&format!("{command} --help")).ok();
        let examples = help.split_once("Example").map_or("", |(_, rest)| rest);
        assert!(
            examples.contains(&format!("codemon{command} "))
                || examples.contains(&format!("codemon{command}\n")),
            "{help}"
        );
        pending.extend(commands(&help).iter().map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 12);
}

#[test]
fn completions_know_commands_options_and_kinds() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Scratch::new().run(&format!("completions {shell}")).ok();
        assert!(["borrow", "keep-seats", "watch"].iter().all(|word| script.contains(word)), "{shell}");
    }
    assert!(Scratch::new().run("completions bash").ok().contains("skill_types"));
}
