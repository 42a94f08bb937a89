//! Warnings of the slips in a game that no amount of playing shows, since what they affect never runs.

use rustc_hash::FxHashSet;

use crate::api::class::Class;
use crate::diagnostic::{Diagnostic, Place, did_you_mean};
use crate::engine::Engine;
use crate::pack::Storage;
use crate::sandbox::{Mention, ParsedScript, Usage, names, tokens};
use crate::world::Key;

const MOST_LINTS: usize = 100;

/// Parts of what other engines call their hooks, without underscores, and the World's own for each.
const HOOKS_ELSEWHERE: [(&str, &str); 14] = [
    ("update", "on_tick"),
    ("tick", "on_tick"),
    ("keyup", "on_key_released"),
    ("keyrelease", "on_key_released"),
    ("key", "on_key_event"),
    ("text", "on_text"),
    ("wheel", "on_wheel"),
    ("move", "on_mouse_moved"),
    ("mouseup", "on_mouse_released"),
    ("mouserelease", "on_mouse_released"),
    ("click", "on_mouse_clicked"),
    ("mouse", "on_mouse_pressed"),
    ("draw", "draw"),
    ("render", "draw"),
];
/// Hooks elsewhere whose names do not start with `on`.
const STARTS: [&str; 5] = ["init", "load", "setup", "start", "create"];
const PLAIN_HOOKS: &str = "update tick render keypressed keyreleased keydown keyup mousepressed mousereleased mousemoved textinput wheelmoved";

impl Engine {
    pub(crate) fn game_lints(&self) -> Vec<Diagnostic> {
        let scripts: Vec<_> = self.own_scripts().map(|(_, script)| script).collect();
        let mentions = scripts.iter().flat_map(|script| &script.outline.mentions);
        let uses =
            mentions.filter(|mention| mention.is_call() || mention.usage == Usage::Read).map(Mention::name);
        let strings =
            scripts.iter().flat_map(|script| tokens(&script.source.text)).filter_map(|token| token.string());
        let used: FxHashSet<_> = uses.chain(strings).collect();
        // The built-in scripts are not parsed, so nothing is known to call their methods.
        let is_built_in = |class: &Class| {
            class.pack.is_some_and(|pack| self.packs().list[pack].folder.storage == Storage::BuiltIn)
        };
        let classes = self.api.classes.all();
        let classes = classes
            .iter()
            .filter(|class| matches!(class.family.name, "World" | "GameObject") && class.parent.is_some());
        let idle = classes
            .filter(|class| self.is_own(class.pack) && !is_built_in(class))
            .flat_map(|class| self.idle_hooks(class, &used));
        idle.chain(scripts.iter().flat_map(|script| unknown_keys(script))).take(MOST_LINTS).collect()
    }

    /// The methods that look like hooks, and that neither the host nor any script calls.
    fn idle_hooks(&self, class: &Class, used: &FxHashSet<&str>) -> Vec<Diagnostic> {
        let (family, mut methods) = (class.family, names(&class.table));
        methods.sort();
        let warn = |name: &String| {
            let plain = name.to_lowercase().replace('_', "");
            let is_named_on = name
                .strip_prefix("on")
                .is_some_and(|rest| rest.starts_with(|next: char| !next.is_lowercase()));
            let looks_like_a_hook =
                is_named_on || PLAIN_HOOKS.split(' ').chain(STARTS).any(|hook| hook == plain);
            let is_called = family.hooks.contains(&name.as_str())
                || used.contains(name.as_str())
                || (is_named_on && used.contains("on_"))
                || class.parent.as_ref().is_some_and(|parent| parent.overrides(name).is_some());
            let place = self
                .api
                .sandbox
                .definition(&class.overrides(name).filter(|_| looks_like_a_hook && !is_called)?)?;
            let warning = Diagnostic::warning(format!(
                "`{name}` is not a hook of {}, so it is never called",
                family.name
            ));
            Some(warning.at(&place).hint(advice(class, name, &plain)))
        };
        methods.iter().filter_map(warn).collect()
    }
}

fn advice(class: &Class, name: &str, plain: &str) -> String {
    let start = STARTS.iter().any(|start| plain.contains(start)).then_some("on_start");
    let hook =
        HOOKS_ELSEWHERE.iter().find(|(theirs, _)| plain.contains(theirs)).map(|(_, ours)| *ours).or(start);
    match (hook, class.family.name == "World") {
        _ if ["collide", "collision", "touch", "hit"].iter().any(|word| plain.contains(word)) => {
            "ask the world's `touching` in an object's `update`".into()
        }
        (Some(hook), true) | (Some(hook @ "draw"), false) => format!("did you mean `{hook}`?"),
        (Some("on_tick"), false) => "did you mean `update`?".into(),
        (Some("on_start"), false) => "give an object its first fields in `new`, or in `state`".into(),
        (Some(_), false) => {
            "only a World hears of input: poll it in `update`, as with `world:is_key_down`".into()
        }
        (None, _) => did_you_mean(name, class.family.hooks)
            .unwrap_or(format!("the hooks are `{}`", class.family.hooks.join("`, `"))),
    }
}

/// Each string that a key's hook compares its key with, though no key has that name.
fn unknown_keys(script: &ParsedScript) -> Vec<Diagnostic> {
    let (source, mut warnings) = (&script.source, Vec::new());
    let is_method =
        |mention: &&Mention| matches!(mention.usage, Usage::Defined { .. }) && mention.owner().is_some();
    let methods: Vec<_> = script.outline.mentions.iter().filter(is_method).collect();
    for (index, method) in
        methods.iter().enumerate().filter(|(_, it)| matches!(it.name(), "on_key_event" | "on_key_released"))
    {
        let Usage::Defined { parameters, .. } = &method.usage else { continue };
        let start = method.place.span.end;
        let words: Vec<_> = tokens(
            &source.text
                [start..methods.get(index + 1).map_or(source.text.len(), |next| next.place.span.start)],
        )
        .collect();
        // The hook ends with the first `end` that starts a line, unless it gives the key another value before that.
        let is_key = |text: &str| parameters.get(1).is_some_and(|name| name == text);
        for four in words.windows(4).take_while(|four| {
            !source.text[..start + four[1].span.start].ends_with('\n') || four[1].text != "end"
        }) {
            let string = match [0, 1, 2, 3].map(|at| four[at].text) {
                [".", ..] => continue,
                [_, key, "=", _] if is_key(key) => break,
                [_, key, "==" | "~=", _] if is_key(key) => &four[3],
                [_, _, "==" | "~=", key] if is_key(key) => &four[1],
                _ => continue,
            };
            let place = source.place(start + string.span.start..start + string.span.end);
            warnings.extend(string.string().and_then(|name| unknown_key(name, &place)));
        }
    }
    warnings
}

fn unknown_key(name: &str, place: &Place) -> Option<Diagnostic> {
    let hint = match name.parse::<Key>() {
        _ if name.contains('\\') => return None,
        Ok(key) => Some(key.to_string())
            .filter(|known| known != name)
            .map(|known| format!("did you mean `{known}`?"))?,
        Err(fault) => fault.help()?.to_owned(),
    };
    Some(
        Diagnostic::warning(format!("no key is called `{name}`, so this never matches")).at(place).hint(hint),
    )
}
