//! The first page of `--help`, which groups the commands by who needs them.

use clap::Command;

pub(super) const GROUPS: [(&str, &[&str]); 6] = [
    ("Playing battles", &["battle", "run", "serve"]),
    ("Making a pack", &["new", "check", "test", "list", "show", "export", "editor"]),
    ("Balancing a game", &["sim", "solve", "tournament", "best", "tune", "compare"]),
    ("Playing and sharing games", &["play", "bundle"]),
    ("Teaching a class", &["grade", "contest"]),
    ("Other commands", &["library", "completions"]),
];

/// clap has only one heading for subcommands, so they are written into its template.
pub(super) fn grouped(program: Command) -> Command {
    let (heading, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        template += &format!("\n{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            template += &format!("  {literal}{name:12}{literal:#} {about}\n");
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    program.help_template(template)
}
