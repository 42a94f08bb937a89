//! Warnings of what is no fault, but is hardly what its author meant.

use crate::api::class::Class;
use crate::battle::{Event, Moment, Side};
use crate::diagnostic::{Diagnostic, did_you_mean};

/// What one skill has been seen to do.
#[derive(Default)]
pub(super) struct Deeds {
    heals_foe: bool,
    does_more: bool,
}

impl Deeds {
    pub fn note(&mut self, name: &str, events: &[Moment], side: Side) {
        let mut is_acting = false;
        for moment in events {
            match &moment.event {
                Event::Use { user, skill, .. } => is_acting = user.side == side && *skill.name == *name,
                Event::Health { monster, change, skill: Some(_), .. } if is_acting => {
                    let heals_foe = monster.side != side && *change > 0;
                    self.heals_foe |= heals_foe;
                    self.does_more |= !heals_foe;
                }
                Event::Attach { .. } | Event::Cast { .. } => self.does_more |= is_acting,
                _ => {}
            }
        }
    }

    /// A skill that does nothing but heal its foe has the sign of its damage wrong.
    pub fn slip(&self, name: &str, class: &Class) -> Option<Diagnostic> {
        if !self.heals_foe || self.does_more {
            return None;
        }
        let call = class.place.as_ref().and_then(|place| {
            let index = place.source.text.lines().position(|line| line.contains(":adjust_health("))?;
            Some(place.source.line(index + 1))
        });
        let warning = Diagnostic::warning(format!("skill `{name}` only heals its foe"))
            .hint("damage is negative: `foe:adjust_health(-amount)`");
        Some(warning.maybe_at(call.as_ref().or(class.place.as_ref())))
    }
}

/// A class whose only methods have names that the host does not call, and nor does its script.
pub(super) fn has_no_hook(class: &Class) -> Option<Diagnostic> {
    let (place, hooks) = (class.place.as_ref()?, class.family.hooks);
    if hooks.iter().any(|hook| class.overrides(hook).is_some()) {
        return None;
    }
    let text = &place.source.text;
    let (index, method) = text.lines().enumerate().find_map(|(index, line)| {
        let method = line.strip_prefix("function ")?.split_once(':')?.1.split_once('(')?.0;
        (class.overrides(method).is_some() && text.matches(&format!(":{method}(")).count() == 1)
            .then_some((index, method))
    })?;
    let warning = Diagnostic::warning(format!(
        "{} `{}` has no hook, so `{method}` is never called",
        class.family.noun, class.name
    ));
    let hint =
        did_you_mean(method, hooks).unwrap_or_else(|| format!("the hooks are `{}`", hooks.join("`, `")));
    Some(warning.at(&place.source.line(index + 1)).hint(hint))
}
