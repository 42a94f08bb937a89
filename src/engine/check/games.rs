//! Tries the user's games, those that have no entry yet too.

use std::sync::Arc;

use crate::api::class::Class;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::engine::{Engine, Options};
use crate::pack::Section;
use crate::pack::toml::write_key;
use crate::sandbox::{Mention, Usage};

impl Engine {
    pub(super) fn try_games(&self, faults: &mut Diagnostics) {
        let games = || self.packs().content.entries(Section::Games);
        let lints = self.game_lints();
        let is_news = |warning: &Diagnostic| {
            let line = |fault: &Diagnostic| fault.place().map(ToString::to_string);
            lints.iter().all(|lint| line(lint) != line(warning))
        };
        let mut unlisted = String::new();
        let mut names = Vec::new();
        for class in self.api.classes.named("World").iter().filter(|class| self.is_own(class.pack)) {
            let is_of_class =
                |name: Option<&str>| name.is_some_and(|name| name.eq_ignore_ascii_case(&class.name));
            let mut entries = games().filter(|game| is_of_class(game.table["type"].text().ok())).peekable();
            if entries.peek().is_some() {
                names.extend(entries.map(|game| game.name.as_str()));
                faults.extend(self.has_no_hook(class).filter(is_news));
            } else if let Some(place) = class.place.as_ref().filter(|_| self.stands_alone(class)) {
                let heading = format!("[games.{}]", write_key(&class.name));
                let warning = Diagnostic::warning(format!("the game `{}` has no entry", class.name))
                    .missing(&class.name);
                faults.push(
                    warning.at(place).hint(format!("to play it, add `{heading}` to a TOML file in content/")),
                );
                faults.extend(self.has_no_hook(class).filter(is_news));
                unlisted += &format!("{heading}\n");
            }
        }
        let own = games().filter(|game| self.is_own(Some(game.pack)) || names.contains(&game.name.as_str()));
        self.gather(own.map(|game| self.try_game(&game.name)), faults);
        faults.extend(lints);
        self.try_assets(faults);
        if !unlisted.is_empty() {
            self.try_added_games(unlisted, faults);
        }
    }

    /// Whether a world is what its script returns, and no other script uses it as a screen or a parent.
    fn stands_alone(&self, class: &Class) -> bool {
        let Some(own) = self.script_of(class) else { return false };
        let Some((module, _)) = self.own_scripts().find(|(_, script)| Arc::ptr_eq(script, &own)) else {
            return false;
        };
        let requires_it = |call: &Mention| matches!(&call.usage, Usage::Called { text: Some(name) } if name.replace('.', "/").contains(module));
        own.outline.named("extend").filter(|call| call.owner() == Some("World")).count() <= 1
            && !self.own_scripts().any(|(_, other)| other.outline.named("require").any(requires_it))
    }

    fn try_added_games(&self, entries: String, faults: &mut Diagnostics) {
        let added = self.packs().with(Source::new("<a trial>.toml", entries));
        let Ok((engine, _)) = added.and_then(|packs| Self::with_faults(packs.into(), Options::default()))
        else {
            return;
        };
        let games = engine.packs().content.entries(Section::Games);
        let added = games.filter(|game| game.pack == self.packs().list.len());
        engine.gather(added.map(|game| engine.try_game(&game.name)), faults);
    }
}
