//! `codemon serve`

use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use super::{Context, Outcome, output};
use crate::Options;
use crate::diagnostic::Diagnostic;
use crate::server::Server;

/// Play battles for another program, over JSON-RPC on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon serve")]
pub struct Serve;

impl Serve {
    pub fn run(self, context: &Context) -> Outcome {
        let options = Options { printer: Rc::new(|_, line| output::aside(line)), ..Options::default() };
        let mut server = Server::new(context.packs()?, options)?;
        let (mut input, mut line) = (BufReader::new(io::stdin().lock()), Vec::new());
        let unreadable = |error| Diagnostic::new(format!("cannot read the input: {error}"));
        while read_line(&mut input, &mut line, server.longest_line()).map_err(unreadable)? {
            server.answer(&line, &mut output::result);
            output::flush();
            if input.buffer().is_empty() {
                stay_awake();
            }
        }
        Ok(())
    }
}

/// Looks out for more input for a moment. To sleep and be woken takes longer than to answer a client that is quick.
fn stay_awake() {
    #[cfg(unix)]
    {
        let started = std::time::Instant::now();
        while rustix::io::ioctl_fionread(io::stdin()) == Ok(0) && started.elapsed().as_micros() < 200 {
            std::thread::yield_now();
        }
    }
}

/// Says whether there was a line. Of one that is too long, it keeps only enough to show that.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>, longest: usize) -> io::Result<bool> {
    line.clear();
    let length = input.by_ref().take((longest as u64).saturating_add(1)).read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_none() && length > longest {
        input.skip_until(b'\n')?;
    }
    Ok(length > 0)
}
