//! Asks the person at the terminal for a move.

use super::{Failure, output};
use crate::diagnostic::{Diagnostic, printable};
use crate::pack::name_key;
use crate::report::battle::health_bars;
use crate::report::offer::Offer;
use crate::{Battle, Choice, Decision, Fighter, Side};

/// Shows how things stand, and reads lines until one is the number or the name of a choice.
pub fn ask_for_choice(battle: &mut Battle, decision: Decision) -> Result<Choice, Failure> {
    let fighters = Side::BOTH.map(|side| battle.fighters(side));
    let offers = Offer::all(battle, decision, &fighters)?;
    let menu =
        offers.iter().zip(1..).map(|(offer, number)| format!("  {number}. {}\n", printable(&offer.label())));
    output::aside(&format!("\n{}{}", health_bars(battle), menu.collect::<String>().trim_end()));
    let (own, mut whose) = (&fighters[decision.side], String::new());
    if own.iter().filter(|fighter| fighter.is_active).count() > 1 {
        whose = format!(" for {}", printable(own[decision.member].status.title()));
    }
    loop {
        output::aside(&format!("Your move{whose} (1 to {}, ? for a hint, or q to give up):", offers.len()));
        let mut line = String::new();
        let typed = match std::io::stdin().read_line(&mut line) {
            Ok(1..) => name_key(line.trim()),
            _ => return Err(Diagnostic::new("the input ended before the battle did").into()),
        };
        match meant(&typed, &offers, &own[decision.member]) {
            Some(choice) => return Ok(choice),
            None if typed == "q" => return Err(Failure::GaveUp),
            None if line.trim() == "?" => {
                for ((offer, number), odds) in offers.iter().zip(1..).zip(battle.expert_odds()?) {
                    output::aside(&format!(
                        "  {number}. {} wins about {:.0}%",
                        printable(&offer.name()),
                        odds * 100.0
                    ));
                }
            }
            None => {}
        }
    }
}

/// A move's name alone leaves the target to its aim.
fn meant(typed: &str, offers: &[Offer], chooser: &Fighter) -> Option<Choice> {
    let numbered = typed.parse::<usize>().ok().and_then(|number| offers.get(number.checked_sub(1)?));
    let offer = numbered.or_else(|| offers.iter().find(|offer| name_key(&offer.name()) == typed));
    let bare_move = || chooser.moves.iter().position(|(skill, _)| name_key(&skill.name) == typed);
    offer.map(|offer| offer.choice).or_else(|| bare_move().map(Choice::Move))
}
