//! `--watch`

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::new_pack;
use crate::support::{Scratch, command};

/// A watching command, which is stopped when this is dropped.
struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(pack: &Scratch, arguments: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = command(pack.path(""));
        command.args(arguments.split(' ')).arg("--watch").stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child: command.spawn().unwrap(), lines }
    }

    /// All that its next run prints.
    fn next_run(&self) -> String {
        let mut text = String::new();
        while !text.contains("Watching for changes") {
            text += &self
                .lines
                .recv_timeout(Duration::from_secs(60))
                .unwrap_or_else(|_| panic!("it stopped at:\n{text}"));
            text.push('\n');
        }
        text
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn each_command_survives_an_error_and_repeats_its_dice() {
    let watch = |arguments: &str| {
        let pack = new_pack();
        let watching = Watching::start(&pack, arguments);
        let first = watching.next_run();
        assert!(!first.contains("error:"), "{first}");
        pack.write("content/extra.toml", "[oops");
        assert!(watching.next_run().contains("not valid TOML"));
        pack.write("content/extra.toml", "");
        assert_eq!(watching.next_run(), first);
    };
    std::thread::scope(|scope| {
        for arguments in ["battle Firefly Beetle", "sim Firefly Beetle --battles 200", "check", "test"] {
            scope.spawn(move || watch(arguments));
        }
    });
}

#[test]
fn seed_that_it_names_repeats_the_battle() {
    let pack = new_pack();
    let run = Watching::start(&pack, "battle Firefly Moth").next_run();
    let seed = run.split_once("--seed ").unwrap().1.split('.').next().unwrap();
    assert!(run.starts_with(&pack.run(&format!("battle Firefly Moth --seed {seed}")).ok()));
}

#[test]
fn nothing_to_watch_is_wrong_usage() {
    let ran = Scratch::new().run("check --watch");
    assert_eq!(ran.code, Some(2));
    assert!(ran.stderr.contains("nothing to watch"));
}
