//! A number of the content, and the values that it can take.

use crate::balance::content_path::{ContentPath, Step};
use crate::balance::new_value::changes;
use crate::balance::{Lab, NewValue, Version};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::engine::Engine;
use crate::pack::edit::Change;
use crate::pack::{Entry, Section, Takes, name_key};

#[derive(Clone)]
pub(crate) struct Tunable {
    pub path: ContentPath,
    /// Its value now.
    pub value: f64,
    /// The values that are tried are multiples of this.
    pub step: f64,
    /// The only values to try, if the user has said.
    pub range: Option<[f64; 2]>,
    /// The values that make sense for its key.
    bounds: [f64; 2],
}

impl Tunable {
    pub fn find(engine: &Engine, path: &str) -> Result<Self> {
        Self::at(engine, ContentPath::find(engine, path)?)
    }

    pub(super) fn at(engine: &Engine, path: ContentPath) -> Result<Self> {
        let value = path.end().node.number().map_err(|_| path.expected(engine, "a number"))?;
        let (step, bounds) = scale(path.end(), value);
        Ok(Self { path, value, step, range: None, bounds })
    }

    pub(super) fn assign(&self, value: f64) -> NewValue {
        NewValue::of(&self.path, value)
    }

    pub(super) fn bounds(&self) -> [f64; 2] {
        self.range.unwrap_or(self.bounds)
    }

    /// The nearest multiple of the step within its bounds, with no trace of binary fractions.
    pub(super) fn snap(&self, value: f64) -> f64 {
        let (multiple, [low, high]) = ((value / self.step).round() * self.step + 0.0, self.bounds());
        format!("{multiple:.11e}").parse().unwrap_or(multiple).clamp(low, high)
    }

    /// What counts as doubling it, when it is at `value`: that much, or a few steps if that is more.
    pub(super) fn size_at(&self, value: f64) -> f64 {
        value.abs().max(4.0 * self.step)
    }

    /// The other entries that inherit it, and so change with it.
    pub(super) fn heirs(&self, version: &Version) -> Vec<String> {
        let changed = version.with(&[self.assign(self.value + self.step)]).packs;
        let shown = |entry: &Entry| entry.table.get(self.path.key()).map(ToString::to_string);
        let entries =
            version.packs.content.entries(self.path.section).zip(changed.content.entries(self.path.section));
        let heirs = entries.filter(|(old, new)| old.name != self.path.name() && shown(old) != shown(new));
        heirs.map(|(heir, _)| heir.name.clone()).collect()
    }
}

/// The step and the bounds that suit the number at the end of a path.
fn scale(Step { name, node, takes, .. }: &Step, value: f64) -> (f64, [f64; 2]) {
    let most = f64::from(i32::MAX).max(value);
    let third_digit = 10f64.powi(value.abs().max(1e-9).log10().floor() as i32 - 2);
    let written = node.place.text().trim_matches('"').trim().replace(',', ".");
    let has_point = value.fract() != 0.0 || (written.contains('.') && written.parse::<f64>().is_ok());
    match *takes {
        // No turns at all would mean for ever.
        _ if name == "turns" && !has_point => (1.0, [1.0, most]),
        Some(Takes::Whole(least)) => (1.0, [least.into(), most]),
        Some(Takes::Positive) => (third_digit, [third_digit, most]),
        Some(Takes::Between(least, most)) => (third_digit, [least, most]),
        // A chance or a share.
        _ if has_point && (0.0..1.0).contains(&value) => (0.01, [0.0, 1.0]),
        _ => (
            if has_point { third_digit } else { 1.0 },
            [if value < 0.0 { value.min(-most) } else { 0.0 }, most],
        ),
    }
}

impl Version {
    /// What gives each number its value. One that is to stay as it is gets a value too, if it would
    /// otherwise inherit another's.
    pub(super) fn new_values_for(&self, values: &[(&Tunable, f64)]) -> Vec<NewValue> {
        let (moved, kept): (Vec<_>, Vec<_>) =
            values.iter().partition(|(number, value)| number.value != *value);
        let assign = |&(number, value): &(&Tunable, f64)| number.assign(value);
        let mut new_values: Vec<_> = moved.into_iter().map(assign).collect();
        let changed = (!kept.is_empty()).then(|| self.with(&new_values));
        let is_dragged = |(Tunable { path, .. }, _): &&(&Tunable, f64)| {
            let shown = |version: &Version| {
                version
                    .packs
                    .content
                    .get(path.section, path.name())?
                    .table
                    .get(path.key())
                    .map(ToString::to_string)
            };
            changed.as_ref().is_some_and(|changed| shown(changed) != shown(self))
        };
        new_values.extend(kept.into_iter().filter(is_dragged).map(assign));
        new_values
    }

    /// The changes to the files that give each number its value.
    pub fn changes_for(&self, values: &[(&Tunable, f64)]) -> Vec<Change> {
        changes(&self.new_values_for(values))
    }
}

impl Lab {
    /// The one monster that a number is plainly about: its own, or the only one with its skill or effect.
    pub(crate) fn owner_of(&self, number: &Tunable) -> Result<String, Diagnostics> {
        let (engine, path) = (self.engine()?, &number.path);
        if path.section == Section::Monsters || path.section == Section::Teams {
            return Ok(path.name().to_owned());
        }
        let mut owners = Vec::new();
        for monster in engine.packs().content.names(Section::Monsters) {
            let spec = engine.team(monster)?.members[0].clone();
            let moves = spec.moves.iter().map(|skill| (Section::Skills, &skill.sheet));
            let mut held = moves.chain(spec.effects.iter().map(|effect| (Section::Effects, &effect.sheet)));
            if held.any(|(section, sheet)| {
                section == path.section && name_key(&sheet.name.text) == name_key(path.name())
            }) {
                owners.push(monster.as_str());
            }
        }
        let entry = format!("{} `{}`", path.section.noun(), path.name());
        let why = match owners[..] {
            [owner] => return Ok(owner.to_owned()),
            [] => format!("{entry} belongs to no one monster"),
            [one, two, ..] => {
                format!("{entry} belongs to {} monsters, such as {one} and {two}", owners.len())
            }
        };
        Err(Diagnostic::new(why).hint("say whose win rate to aim at with --for NAME").into())
    }
}
