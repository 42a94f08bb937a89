//! Shows how far a measurement has got.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::balance::Lab;
use crate::cli::{Failure, output};
use crate::diagnostic::{Diagnostic, Diagnostics, printable};
use crate::report::balance::profile;

/// If work takes long, a terminal shows its stage, a bar and the time left.
#[derive(Clone)]
pub struct Progress(Option<ProgressBar>);

impl Progress {
    const STEPS: u64 = 1_000;

    pub fn new(stage: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix} {bar:30} {percent:>3}%  {msg}");
        let bar = ProgressBar::with_draw_target(Some(Self::STEPS), ProgressDrawTarget::hidden())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_prefix(printable(stage).into_owned());
        Self(std::io::stderr().is_terminal().then_some(bar))
    }

    pub fn show(&self, share: f64) {
        // A search may take longer than was expected, and the bar then waits for it.
        let position = (share * Self::STEPS as f64) as u64;
        let is_due =
            |bar: &&ProgressBar| position > bar.position() && bar.elapsed() > Duration::from_millis(400);
        let Some(bar) = self.0.as_ref().filter(is_due) else { return };
        let left = bar.elapsed().mul_f64((1.0 - share).max(0.0) / share).max(Duration::from_secs(1));
        bar.set_message(format!("about {} left", HumanDuration(left)));
        bar.set_position(position);
        if bar.is_hidden() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.tick();
        }
    }

    pub fn finish(&self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// Does `work`, and shows its progress.
/// A battle's fault ends with the command that repeats it.
pub fn measure<T>(
    lab: &mut Lab,
    stage: &str,
    work: impl FnOnce(&Lab) -> Result<T, Diagnostics>,
) -> Result<T, Failure> {
    let progress = Progress::new(stage);
    let shown = progress.clone();
    lab.on_progress(move |share| shown.show(share));
    let result = work(lab);
    progress.finish();
    if result.is_ok() && lab.has_news_of_printing() {
        output::aside("What the scripts printed is left out here; `codemon battle` shows it.");
    }
    lab.take_costs().into_iter().for_each(|costs| output::aside(&profile(costs)));
    result.map_err(|faults| match lab.failed_battle() {
        Some(battle) => Diagnostic::from(faults).note(format!("repeat it with: {}", battle.command())).into(),
        None => faults.into(),
    })
}
