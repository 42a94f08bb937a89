//! `codemon best`

use super::arguments::{FieldArgs, LabArgs, usual_battles};
use super::parsers::parse_battles;
use super::progress::measure;
use crate::balance::{Lab, Selection};
use crate::cli::{Context, Failure, Outcome};
use crate::pack::name_key;

/// Find the best few of many moves, or the best team and its counter
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  codemon best team --choose 2 --from Go,Zig,Lua,Perl")]
pub enum Best {
    /// Find the moves with which a monster wins most
    #[command(
        after_help = "Example:\n  codemon best moves Go --from goroutines,fast_build,eval,venom --choose 2"
    )]
    Moves {
        /// The monster
        name: String,
        /// Its own moves, or any skills. Each candidate has them in this order [default: its own]
        #[arg(long, value_name = "MOVE,...", value_delimiter = ',')]
        from: Vec<String>,
        /// How many it is to have [default: as many as now]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
        choose: Option<u16>,
        /// The foes [default: the other monsters of your own pack, else of the base]
        #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
        against: Vec<String>,
        #[command(flatten)]
        shared: Shared,
    },
    /// Find the team that wins most, and the team that beats it
    #[command(after_help = "Example:\n  codemon best team --choose 2 --from Go,Zig,Lua,Perl")]
    Team {
        /// The monsters. Each team has them in this order [default: those of your own pack, else of the base]
        #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
        from: Vec<String>,
        /// How many members it is to have [default: 3]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
        choose: Option<u16>,
        /// How many of them are in at once
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
        active: u16,
        /// The foes [default: every other such team]
        #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
        against: Vec<String>,
        #[command(flatten)]
        shared: Shared,
    },
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Shared {
    #[command(flatten)]
    field: FieldArgs,
    /// How many battles each finalist plays against each named foe [default: 1000, or 10000 in all if that is more]
    #[arg(long, value_name = "N", value_parser = parse_battles)]
    battles: Option<u32>,
    #[command(flatten)]
    lab: LabArgs,
}

impl Best {
    pub fn run(&self, context: &Context) -> Outcome {
        let (Best::Moves { from, choose, against, shared, .. }
        | Best::Team { from, choose, against, shared, .. }) = self;
        let mut lab = Lab::of(context.version()?, shared.lab.plan(0))?;
        let field = |named| shared.field.names(named, &[&lab.version.packs]);
        let (monster, from, foes) = match self {
            Best::Moves { name, .. } => {
                let mut foes = field(against)?;
                foes.retain(|foe| !against.is_empty() || name_key(foe) != name_key(name));
                (Some(name.clone()), from.clone(), foes)
            }
            Best::Team { .. } if shared.field.teams => {
                return Err(Failure::Usage(
                    "a team's members are monsters: name teams with --against".to_owned(),
                ));
            }
            Best::Team { .. } => (None, field(from)?, against.clone()),
        };
        lab.plan.battles = shared.battles.unwrap_or(usual_battles(foes.len()));
        let active = if let Best::Team { active, .. } = self { usize::from(*active) } else { 1 };
        let selection = Selection { monster, from, choose: choose.map(usize::from), active, foes };
        shared.lab.print(&measure(&mut lab, "Searching", |lab| lab.best(selection))?);
        Ok(())
    }
}
