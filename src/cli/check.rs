//! `codemon check`

use super::{Context, Failure, Format, Outcome, output};
use crate::diagnostic::printable;
use crate::engine::check::Checkup;
use crate::report::check::CheckReport;
use crate::report::json;

/// Load everything, try each script briefly, and report all faults at once
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon check --watch")]
pub struct Check {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

impl Check {
    pub fn run(&self, context: &Context) -> Outcome {
        let checkup = Checkup::of(&context.pack_paths(), context.limits(), |packs| {
            Ok(context.version_of(packs)?.packs)
        });
        let findings = CheckReport::of(&checkup);
        if let Some((engine, root)) = checkup.engine.as_ref().zip(super::enclosing_pack()) {
            // A pack that cannot be written to can still be checked.
            let _ = engine.refresh_editor_files(&root);
        }
        if self.format == Format::Json {
            output::result(&json(&findings));
        } else if checkup.faults.is_empty() {
            output::line(&printable(&findings.summary()));
        } else {
            output::aside(&format!("{}\n\n{}", checkup.faults.render(true), printable(&findings.summary())));
        }
        let faults = if self.strict { checkup.faults.len() } else { findings.errors };
        if faults == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
