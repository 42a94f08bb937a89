//! Warnings of what is no fault, but is hardly what its author meant.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::api::class::Class;
use crate::battle::{Event, Moment, Side};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::engine::Engine;
use crate::sandbox::{Mention, ParsedScript, Usage, names};

/// What one skill has been seen to do.
#[derive(Default)]
pub(super) struct SkillRecord {
    heals_foe: bool,
    does_more: bool,
}

impl SkillRecord {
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
                Event::Attach { .. } | Event::Cast { .. } | Event::Summon { .. } => {
                    self.does_more |= is_acting
                }
                _ => {}
            }
        }
    }

    /// A skill that does nothing but heal its foe has the sign of its damage wrong.
    pub fn lint(&self, engine: &Engine, name: &str, class: &Class) -> Option<Diagnostic> {
        if !self.heals_foe || self.does_more {
            return None;
        }
        let script = engine.script_of(class);
        let call = script.as_ref().and_then(|script| script.outline.named("adjust_health").next());
        let line = call.map(|call| call.place.source.line(call.place.line()));
        let warning = Diagnostic::warning(format!("skill `{name}` only heals its foe"))
            .hint("damage is negative: `foe:adjust_health(-amount)`; to heal a friend, set `aim = \"ally\"`");
        Some(warning.maybe_at(line.as_ref().or(class.place.as_ref())))
    }
}

/// The methods of a battle's handles that answer a question.
const QUESTIONS: [&str; 3] = ["has_tag", "is_alive", "is_usable"];
/// In one script.
const MOST_UNCALLED: usize = 100;

impl Engine {
    pub(super) fn script_of(&self, class: &Class) -> Option<Arc<ParsedScript>> {
        self.api.sandbox.script(&class.place.as_ref()?.source)
    }

    /// The user's scripts that have been loaded, each with its name for `require`.
    pub(super) fn own_scripts(&self) -> impl Iterator<Item = (&str, Arc<ParsedScript>)> {
        let sources = self.packs().own_packs().flat_map(|pack| &pack.folder.scripts);
        sources.filter_map(|(name, source)| Some((name.as_str(), self.api.sandbox.script(source)?)))
    }

    /// A class whose only methods have names that the host does not call, and nor does its script.
    pub(super) fn has_no_hook(&self, class: &Class) -> Option<Diagnostic> {
        let (script, hooks) = (self.script_of(class)?, class.family.hooks);
        if hooks.iter().any(|hook| class.overrides(hook).is_some()) {
            return None;
        }
        let (defined, used): (Vec<_>, Vec<_>) = script
            .outline
            .mentions
            .iter()
            .partition(|mention| matches!(mention.usage, Usage::Defined { .. }));
        let used: FxHashSet<_> = used.into_iter().map(Mention::name).collect();
        let is_idle =
            |method: &&Mention| class.overrides(method.name()).is_some() && !used.contains(method.name());
        let method = defined.into_iter().find(is_idle)?;
        let warning = Diagnostic::warning(format!(
            "{} `{}` has no hook, so `{}` is never called",
            class.family.noun,
            class.name,
            method.name()
        ));
        let all = || format!("the hooks are `{}`", hooks.join("`, `"));
        Some(warning.at(&method.place).hint(did_you_mean(method.name(), hooks).unwrap_or_else(all)))
    }

    /// `if foe.is_alive then` tests the method, which is always there, and not its answer.
    pub(super) fn uncalled_questions(&self) -> Vec<Diagnostic> {
        let scripts: Vec<_> = self.own_scripts().map(|(_, script)| script).collect();
        let mentions = || scripts.iter().flat_map(|script| &script.outline.mentions);
        let mut methods: FxHashSet<_> = QUESTIONS.map(str::to_owned).into_iter().collect();
        for class in self.api.classes.all() {
            let members = names(&class.table).into_iter();
            methods.extend(members.filter(|name| name.starts_with("is_") || name.starts_with("has_")));
        }
        // A name that is a field somewhere may be meant as one.
        for field in mentions().filter(|mention| matches!(mention.usage, Usage::Assigned { .. } | Usage::Key))
        {
            methods.remove(field.name());
        }
        let uncalled = scripts.iter().flat_map(|script| {
            let is_uncalled = |read: &&Mention| {
                let mut line = script.outline.within(&read.place.source.line(read.place.line())).iter();
                read.owner().is_none_or(|owner| !owner.starts_with(char::is_uppercase))
                    && !line.any(|other| other.is_call() && other.name() == read.name())
            };
            let reads = script.outline.mentions.iter().filter(|mention| mention.usage == Usage::Read);
            reads.filter(|read| methods.contains(read.name())).take(MOST_UNCALLED).filter(is_uncalled)
        });
        let warn = |read: &Mention| {
            let (name, owner) = (read.name(), read.owner().unwrap_or_default());
            Diagnostic::warning(format!("`{name}` is a method, and counts as true unless it is called"))
                .at(&read.place)
                .hint(format!("write `{owner}:{name}()`, with a colon and brackets"))
        };
        uncalled.map(warn).collect()
    }
}
