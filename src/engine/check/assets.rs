//! Opens the user's sounds, maps and fonts, and finds the characters that no font has.

use crate::api::world::{missing_glyphs, open_asset};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::engine::Engine;
use crate::pack::{Asset, extension};
use crate::render::Typeface;
use crate::sandbox::tokens;

/// The endings of the files that a game would open by name. Others may be licences, or parts of a map.
const KINDS: [(Asset, &[&str]); 3] =
    [(Asset::Sound, &["ogg", "wav"]), (Asset::Map, &["tmx"]), (Asset::Font, &["otf", "ttf"])];
const MOST_MISSING: usize = 10;

impl Engine {
    pub(super) fn try_assets(&self, faults: &mut Diagnostics) {
        let mut faces = vec![Typeface::default()];
        let files = self.packs().own_packs().flat_map(|pack| {
            KINDS.into_iter().flat_map(|(kind, endings)| {
                let names = pack.asset_names(kind).filter(|name| endings.contains(&extension(name).as_str()));
                names.map(move |name| (kind, name))
            })
        });
        self.gather(
            files.map(|(kind, name)| open_asset(&self.api, kind, name).map(|face| faces.extend(face))),
            faults,
        );
        // The trials reach only a game's first screens, so the strings of a script that draws text count too.
        let mut missing = missing_glyphs(&self.api);
        for (_, script) in
            self.own_scripts().filter(|(_, script)| script.outline.named("text").any(|text| text.is_call()))
        {
            for token in tokens(&script.source.text).filter(|token| !token.text.is_ascii()) {
                let lacking =
                    token.text.chars().find(|character| !faces.iter().any(|face| face.has(*character)));
                let is_new = |character: &char| {
                    missing.len() < MOST_MISSING && missing.iter().all(|(known, _)| known != character)
                };
                let lacking = lacking.filter(is_new);
                missing.extend(lacking.map(|character| (character, script.source.place(token.span))));
            }
        }
        faults.extend(missing.into_iter().map(|(character, place)| {
            let what = format!(
                "no font has `{character}` (U+{:04X}), so it is drawn as an empty box",
                u32::from(character)
            );
            Diagnostic::warning(what)
                .at(&place)
                .hint("put a font that has it in content/fonts, and name that as the style's `font`")
        }));
    }
}
