//! Shows how far a measurement has got.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::balance::Lab;
use crate::cli::{Failure, output};
use crate::diagnostic::{Diagnostic, Diagnostics, printable};

/// Does `work`. If that takes long, a terminal shows the `stage`, a bar and the time left.
/// A battle's fault ends with the command that repeats it.
pub fn measure<T>(
    lab: &mut Lab,
    stage: &str,
    work: impl FnOnce(&Lab) -> Result<T, Diagnostics>,
) -> Result<T, Failure> {
    const STEPS: u64 = 1_000;
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
    if std::io::stderr().is_terminal() {
        let style = ProgressStyle::with_template("{prefix} {bar:30} {percent:>3}%  {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = bar.clone().with_style(style).with_prefix(printable(stage).into_owned());
        lab.on_progress(move |share| {
            // A search may take longer than was expected, and the bar then waits for it.
            let position = (share * STEPS as f64) as u64;
            if position > bar.position() && bar.elapsed() > Duration::from_millis(400) {
                let left = bar.elapsed().mul_f64((1.0 - share).max(0.0) / share).max(Duration::from_secs(1));
                bar.set_message(format!("about {} left", HumanDuration(left)));
                bar.set_position(position);
                if bar.is_hidden() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.tick();
                }
            }
        });
    }
    let result = work(lab);
    bar.finish_and_clear();
    if result.is_ok() && lab.has_news_of_printing() {
        output::aside("What the scripts printed is left out here; `codemon battle` shows it.");
    }
    result.map_err(|faults| match lab.failed_battle() {
        Some(battle) => Diagnostic::from(faults).note(format!("repeat it with: {}", battle.command())).into(),
        None => faults.into(),
    })
}
