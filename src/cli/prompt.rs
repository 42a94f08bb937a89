//! Asks the person at the terminal for a move.

use super::{Failure, output};
use crate::diagnostic::{Diagnostic, printable};
use crate::pack::name_key;
use crate::report::battle::health_bars;
use crate::{Battle, Choice, Side};

struct Offer {
    name: String,
    label: String,
    choice: Choice,
}

/// Shows how things stand, and reads lines until one is the number or the name of a choice.
pub fn ask_for_choice(battle: &mut Battle) -> Result<Choice, Failure> {
    let offers = offers(battle)?;
    let menu =
        offers.iter().zip(1..).map(|(offer, number)| format!("  {number}. {}\n", printable(&offer.label)));
    output::aside(&format!("\n{}{}", health_bars(battle), menu.collect::<String>().trim_end()));
    loop {
        output::aside(&format!("Your move (1 to {}, or q to give up):", offers.len()));
        let mut line = String::new();
        let typed = match std::io::stdin().read_line(&mut line) {
            Ok(1..) => name_key(line.trim()),
            _ => return Err(Diagnostic::new("the input ended before the battle did").into()),
        };
        let numbered = typed.parse::<usize>().ok().and_then(|number| offers.get(number.checked_sub(1)?));
        match numbered.or_else(|| offers.iter().find(|offer| name_key(&offer.name) == typed)) {
            Some(offer) => return Ok(offer.choice),
            None if typed == "q" => return Err(Failure::GaveUp),
            None => {}
        }
    }
}

fn offers(battle: &mut Battle) -> Result<Vec<Offer>, Diagnostic> {
    let (fighters, mut offers) = (battle.fighters(Side::One), Vec::new());
    let moves = fighters.iter().filter(|fighter| fighter.is_active).flat_map(|fighter| &fighter.moves);
    for (index, (skill, _)) in moves.enumerate() {
        let label = format!("{skill}{}", if battle.is_usable(index)? { "" } else { " (would do nothing)" });
        offers.push(Offer { name: skill.name.to_string(), label, choice: Choice::Move(index) });
    }
    let bench =
        fighters.iter().enumerate().filter(|(_, fighter)| !fighter.is_active && fighter.status.hp > 0);
    offers.extend(bench.map(|(index, fighter)| Offer {
        name: fighter.status.name.to_string(),
        label: format!("switch to {}", fighter.status),
        choice: Choice::Switch(index),
    }));
    Ok(offers)
}
