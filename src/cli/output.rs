//! Standard output and standard error. Colour is kept only on a terminal that wants it.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};

use crate::Stream;

struct Output {
    writer: BufWriter<AutoStream<Stdout>>,
    is_terminal: bool,
    has_color: bool,
}

fn output() -> MutexGuard<'static, Output> {
    static OUTPUT: LazyLock<Mutex<Output>> = LazyLock::new(|| {
        // A stream that strips colours goes through every byte, so `write` strips only the text that has any.
        let has_color = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let stream = if has_color { anstream::stdout() } else { AutoStream::always_ansi(io::stdout()) };
        let writer = BufWriter::with_capacity(1 << 16, stream);
        Mutex::new(Output { writer, is_terminal: io::stdout().is_terminal(), has_color })
    });
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes a result, which brings its own line breaks.
pub fn result(text: &str) {
    write(text, "");
}

/// Writes one line of a result.
pub fn line(text: &str) {
    write(text, "\n");
}

fn write(text: &str, end: &str) {
    let Output { writer, is_terminal, has_color } = &mut *output();
    let text = if *has_color || !text.contains('\x1b') { text } else { &strip_str(text).to_string() };
    let written = writer.write_all(text.as_bytes()).and_then(|()| writer.write_all(end.as_bytes()));
    stop_on_failure(written.and_then(|()| if *is_terminal { writer.flush() } else { Ok(()) }));
}

pub fn flush() {
    stop_on_failure(output().writer.flush());
}

/// Writes a line that is not a result to standard error, after the results so far.
pub fn aside(text: &str) {
    flush();
    // With standard error gone there is nowhere left to complain.
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Scrolls a terminal's text out of sight.
pub fn clear_screen() {
    stop_on_failure(output().writer.write_all(b"\x1b[2J\x1b[H"));
    flush();
}

pub fn script_line(stream: Stream, text: &str) {
    match stream {
        Stream::Output => line(text),
        Stream::Aside => aside(text),
    }
}

/// Says which seed repeats a run that rolled dice and was given none.
pub fn name_seed(seed: u64) {
    aside(&format!("Dice were rolled: repeat this with --seed {seed}"));
}

fn stop_on_failure(outcome: io::Result<()>) {
    match outcome {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: cannot write the result: {error}");
            std::process::exit(1)
        }
    }
}
