//! Figures and phrases that all the balance reports share.

use crate::balance::{Conditions, Estimate};
use crate::battle::Gain;
use crate::diagnostic::printable;
use crate::report::{self, BAR_WIDTH, Cell, Table};

/// A report for a terminal, a paragraph at a time.
#[derive(Default)]
pub struct Text {
    paragraphs: Vec<String>,
    /// What the figures do not show, which is said last.
    pub caveat: Option<String>,
}

impl Text {
    pub fn start(title: String, played_under: &Conditions) -> Self {
        let mut text = Self { caveat: weak_play(played_under), ..Self::default() };
        text.say([title, conditions(played_under)]);
        text
    }

    /// Adds a paragraph of these lines, if there are any.
    pub fn say(&mut self, lines: impl IntoIterator<Item: AsRef<str>>) {
        let lines = lines.into_iter().map(|line| printable(line.as_ref()).into_owned() + "\n");
        self.paragraphs.extend(Some(lines.collect::<String>()).filter(|paragraph| !paragraph.is_empty()));
    }

    pub fn show(&mut self, table: &Table) {
        self.paragraphs.push(table.text(""));
    }

    pub fn show_under(&mut self, heading: &str, table: &Table) {
        self.paragraphs.push(format!("{}\n{}", printable(heading), table.text("  ")));
    }

    pub fn finish(mut self) -> String {
        let caveat = self.caveat.take();
        self.say(caveat);
        self.paragraphs.join("\n")
    }
}

/// "52.3%". Only never and always are 0% and 100%.
pub fn percent(rate: f64) -> String {
    let shown = if rate > 0.0 && rate < 1.0 { rate.clamp(0.001, 0.999) } else { rate };
    format!("{:.1}%", shown * 100.0)
}

/// "51.3% to 53.3%", or "exact".
pub fn interval(rate: Estimate) -> String {
    if rate.is_exact { "exact".to_owned() } else { rate.interval.map(percent).join(" to ") }
}

/// "52.3% (95% interval: 51.3% to 53.3%)"
pub fn rate(rate: Estimate) -> String {
    format!(
        "{} ({}{})",
        percent(rate.value),
        if rate.is_exact { "" } else { "95% interval: " },
        interval(rate)
    )
}

/// A change of win rate in points, such as "+3.2".
pub fn points(change: f64) -> String {
    signed(change * 100.0)
}

pub fn signed(number: f64) -> String {
    let rounded = (number * 10.0).round() / 10.0;
    if rounded == 0.0 { "0.0".to_owned() } else { format!("{rounded:+.1}") }
}

/// "+1.9 to +4.5", or "exact".
pub fn points_interval(change: Estimate) -> String {
    if change.is_exact { "exact".to_owned() } else { change.interval.map(points).join(" to ") }
}

/// "45% to 55%"
pub fn range(ends: [f64; 2]) -> String {
    ends.map(round_percent).join(" to ")
}

/// A rate that someone has chosen, such as "50%".
pub fn round_percent(rate: f64) -> String {
    format!("{}%", (rate * 1e6).round() / 1e4)
}

/// A rate, its interval and a bar, for a table in a terminal.
pub fn rate_cells(rate: Estimate) -> [Cell; 3] {
    let bar = report::bar((rate.value * BAR_WIDTH as f64).round() as usize);
    [Cell::Number(percent(rate.value)), Cell::Number(interval(rate)), bar.into()]
}

/// Two sides' names, told apart if they are the same.
pub fn labels([one, two]: &[String; 2]) -> [String; 2] {
    if one == two { [format!("{one} (1)"), format!("{two} (2)")] } else { [one.clone(), two.clone()] }
}

/// A warning, if draws are so many that a win rate near a half does not show a close fight.
pub fn draws(rate: f64) -> Option<String> {
    (rate >= 0.25).then(|| format!("{} of the battles are draws, which count as half a win.", percent(rate)))
}

/// A warning, if luck could have put the first of these rates ahead of the next.
pub fn within_luck(mut ranked: impl Iterator<Item = Estimate>) -> Option<String> {
    let first = ranked.next()?;
    match ranked.take_while(|rate| !(rate.is_exact && first.is_exact) && rate.overlaps(&first)).count() {
        0 => None,
        1 => Some("First place is within luck of the second.".to_owned()),
        near => Some(format!("First place is within luck of the next {near}.")),
    }
}

/// What to do, if any of these gains of challengers is large.
pub fn more_practice(mut gains: impl Iterator<Item = Estimate>) -> Option<String> {
    let advice = "That is much: a strategy with `type = \"expert\"` and more `practice` learns longer still.";
    gains.any(|gain| gain.is_above(Gain::LARGE.into())).then(|| advice.to_owned())
}

/// A warning, if other entries inherit a number that is changed.
pub fn heirs(names: &[String]) -> Option<String> {
    let advice = "To keep one as it is, give it a value of its own.";
    (!names.is_empty())
        .then(|| format!("Through `extends`, the number also changes for {}. {advice}", list(names)))
}

/// "10,000"
pub fn grouped(number: impl Into<u64>) -> String {
    indicatif::HumanCount(number.into()).to_string()
}

/// "1 battle", "10,000 battles".
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    if number == 1 { format!("1 {noun}") } else { format!("{} {noun}s", grouped(number)) }
}

/// "A, B and C". A long list is cut short.
pub fn list(items: impl IntoIterator<Item: Into<String>>) -> String {
    const MOST: usize = 8;
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    if items.len() > MOST {
        let rest = items.drain(MOST - 1..).count();
        items.push(format!("{rest} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// "Rules: classic. Strategy: cycle. Seed: 1."
pub fn conditions(
    Conditions { rules, strategy: [one, two], own_strategies, seed, set, .. }: &Conditions,
) -> String {
    let mut strategy = if one == two { one.clone() } else { format!("{one} against {two}") };
    if !own_strategies.is_empty() {
        let own = own_strategies.iter().map(|(monster, strategy)| format!("{strategy} for {monster}"));
        strategy += &if own.len() > 2 {
            format!(", but {} monsters have their own", own.len())
        } else {
            format!(", but {}", list(own))
        };
    }
    format!("Rules: {}. Strategy: {strategy}. Seed: {seed}.{}", rules.join(", "), self::set(set))
}

/// A warning, if nobody played well.
pub fn weak_play(conditions: &Conditions) -> Option<String> {
    conditions.weak_play.then(|| ask_expert(&conditions.strategy, "--strategy expert"))
}

/// What `strategies` cannot show, and the `option` that does.
pub fn ask_expert(strategies: &[String], option: &str) -> String {
    let strategies = list(indexmap::IndexSet::<_>::from_iter(strategies));
    format!(
        "Play under {strategies} does not show how the game goes when it is played well. For that, use {option}."
    )
}

/// " Set: monsters.C.max_hp=50.", if anything is.
pub fn set(new_values: &[String]) -> String {
    if new_values.is_empty() { String::new() } else { format!(" Set: {}.", new_values.join(", ")) }
}
