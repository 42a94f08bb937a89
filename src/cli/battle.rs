//! `codemon battle`

use super::{Context, Failure, Format, Outcome, TermsArgs, engine_options, output, prompt};
use crate::diagnostic::Result;
use crate::random::fresh_seed;
use crate::report::battle::{json, styled_line};
use crate::{Options, Pace, Side};

/// Play one battle between two monsters or teams
#[derive(clap::Args)]
#[command(after_help = "Example:\n  codemon battle Scheme C")]
pub struct Battle {
    /// The monster or team in the first seat, which wins ties
    one: String,
    /// The monster or team in the second seat
    two: String,
    #[command(flatten)]
    terms: TermsArgs,
    /// Seed the dice, to repeat a battle
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Choose the first side's moves yourself
    #[arg(long, conflicts_with = "format")]
    play: bool,
    /// Show every roll and change that a script makes, with its line
    #[arg(long)]
    explain: bool,
    #[arg(long, value_enum, default_value_t, help = "The form of the result")]
    format: Format,
}

impl Battle {
    pub fn run(&self, context: &Context) -> Outcome {
        let pace = if self.explain { Pace::Explain } else { Pace::Remember };
        let engine = context.engine_with(Options { pace, ..engine_options() })?;
        let mut faults = crate::Diagnostics::default();
        let [one, two] = [&self.one, &self.two].map(|name| faults.keep(engine.team(name)));
        let (Some(one), Some(two), Some(terms)) = (one, two, faults.keep(self.terms.read(&engine))) else {
            return Err(faults.into());
        };
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let mut battle = engine.recorded_match_up(&one, &two, &terms);
        let mut shown = 0;
        let mut show = |battle: &crate::Battle| {
            if self.format == Format::Text {
                battle.events()[shown..].iter().filter_map(styled_line).for_each(|line| output::line(&line));
                shown = battle.events().len();
            }
        };
        let outcome = if self.play {
            play(&mut battle, seed, &mut show)
        } else {
            battle.play(seed).map(drop).map_err(Failure::from)
        };
        show(&battle);
        if outcome.is_ok() && self.format == Format::Json {
            output::result(&json(&battle));
        }
        if battle.rolled_dice() && self.seed.is_none() {
            output::name_seed(seed);
        }
        outcome
    }
}

fn play(battle: &mut crate::Battle, seed: u64, show: &mut impl FnMut(&crate::Battle)) -> Result<(), Failure> {
    battle.start(seed)?;
    while let Some(decision) = battle.decision()? {
        show(battle);
        let choice =
            (decision.side == Side::One).then(|| prompt::ask_for_choice(battle, decision)).transpose()?;
        battle.step(choice)?;
    }
    Ok(())
}
