//! Loads the packs' scripts, and `require`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, MultiValue, Value};
use rustc_hash::FxHashMap;

use super::Api;
use super::class::{Class, Family};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Result, Source};
use crate::limits::exceeded;
use crate::pack::{Folder, Form, composed};
use crate::sandbox::has_string;

/// A script: its pack's index, and its name for `require`.
type Key = (usize, String);

#[derive(Default)]
pub(super) struct Modules {
    loaded: RefCell<FxHashMap<Key, Result<Value>>>,
    loading: RefCell<Vec<Key>>,
}

impl Modules {
    /// The pack whose script is being loaded.
    pub fn loading_pack(&self) -> Option<usize> {
        self.loading.borrow().last().map(|(pack, _)| *pack)
    }
}

impl Api {
    /// Runs the packs' scripts, all but the built-in games, and freezes the classes that must be pure.
    pub(super) fn load_scripts(self: &Rc<Self>) -> Result<(), Diagnostics> {
        let mut faults = Diagnostics::default();
        for (index, pack) in self.packs.list.iter().enumerate() {
            for (name, source) in
                pack.folder.scripts.iter().filter(|(name, _)| !self.is_built_in_game(index, name))
            {
                faults.keep(self.module((index, name.clone()), source));
                if self.sandbox.overrun().is_some() {
                    return faults.or(());
                }
            }
        }
        for class in self.classes.all().iter().filter(|class| class.family.is_pure) {
            if let Some(place) = &class.place {
                let owner = if class.family.is_in_battles() { "a battle script" } else { "a book script" };
                faults.keep(self.sandbox.freeze(&class.table, owner).map_err(|fault| fault.at(place)));
            }
        }
        faults.or(())
    }

    /// Whether the pack at `index` is the copy of the base in the binary, which is known to be sound.
    pub(super) fn is_built_in(&self, index: usize) -> bool {
        self.packs.list[index].folder.form == Form::BuiltIn
    }

    fn is_built_in_game(&self, pack: usize, script: &str) -> bool {
        self.is_built_in(pack) && script.starts_with("games/")
    }

    /// They are most of the base's Lua and few commands need them, so they wait until one does.
    pub(crate) fn load_built_in_games(&self) -> Result<()> {
        let scripts = self.packs.list[0].folder.scripts.iter();
        scripts
            .filter(|(name, _)| self.is_built_in_game(0, name))
            .try_for_each(|(name, source)| self.module((0, name.clone()), source).map(drop))
    }

    /// The class that content names as a `type`. If the script that would define it failed to
    /// load, the error is that script's own, so that it is reported once.
    pub(super) fn class(&self, family: &Family, name: &str) -> Result<Rc<Class>> {
        self.classes.find(family, name, !self.sandbox.is_pure()).map_err(|unknown| {
            let loaded = self.modules.loaded.borrow();
            let mut failures = loaded.values().filter_map(|module| module.as_ref().err());
            let defines_it = |place: &Place| has_string(&place.source, name);
            failures.find(|fault| fault.place().is_some_and(defines_it)).cloned().unwrap_or(unknown)
        })
    }

    fn module(&self, key: Key, source: &Arc<Source>) -> Result<Value> {
        let Modules { loaded, loading } = &self.modules;
        if let Some(module) = loaded.borrow().get(&key) {
            return module.clone();
        }
        if loading.borrow().contains(&key) {
            let names: Vec<_> = loading.borrow().iter().chain([&key]).map(|(_, name)| name.clone()).collect();
            return Err(Diagnostic::new(format!("`require` goes in a circle: {}", names.join(" -> "))));
        }
        if loading.borrow().len() >= self.sandbox.limits.nesting {
            return Err(exceeded("`require` goes too deep", "nesting", self.sandbox.limits.nesting));
        }
        loading.borrow_mut().push(key.clone());
        let script = if self.is_built_in(key.0) {
            self.sandbox.load_trusted(source)
        } else {
            self.sandbox.load(source, &[])
        };
        let results = script.and_then(|script| {
            let results = self.sandbox.call::<MultiValue>(&script, ())?;
            self.check_for_stray_hooks(&script, results.front()).map(|()| results)
        });
        loading.borrow_mut().pop();
        let module = results.and_then(|mut results| {
            results.pop_front().filter(|value| !value.is_nil()).ok_or_else(|| self.no_return(source))
        });
        loaded.borrow_mut().insert(key, module.clone());
        module
    }

    /// `function apply_changes(me, foe)`, with its class left out, would never be called.
    fn check_for_stray_hooks(&self, script: &Function, module: Option<&Value>) -> Result<()> {
        let class = module.and_then(Value::as_table).and_then(|table| self.classes.of(table));
        let Some((class, globals)) = class.zip(script.environment()) else { return Ok(()) };
        for hook in class.family.hooks.iter().filter(|hook| class.overrides(hook).is_none()) {
            if let Some(place) =
                globals.raw_get(*hook).ok().and_then(|function| self.sandbox.definition(&function))
            {
                let fault = Diagnostic::new(format!(
                    "`{hook}` is not a method of the class, so it would never be called"
                ));
                return Err(fault.at(&place).hint(format!("write `function YourClass:{hook}(...)`")));
            }
        }
        Ok(())
    }

    /// A script by name: from the caller's own pack if that has it, else from the last pack that has.
    /// A script that requires its own name gets the one that it replaces.
    pub(super) fn require(&self, name: &str) -> Result<Value> {
        self.sandbox.refuse_if_pure("`require`: call it at the top of the file")?;
        let name = &*composed(name.strip_suffix(".lua").unwrap_or(name));
        let path = name.trim_start_matches("scripts/").replace('.', "/");
        let caller = self.sandbox.running_line()?.source;
        let packs = || self.packs.list.iter().enumerate().rev();
        let lies_in =
            |root: &std::path::PathBuf| caller.path.as_ref().is_some_and(|path| path.starts_with(root));
        let is_home = |folder: &Folder| folder.holds(&caller) || folder.root.as_ref().is_some_and(lies_in);
        let holder = || packs().find(|(_, pack)| is_home(&pack.folder)).map(|(index, _)| index);
        let own = self.modules.loading_pack().or_else(holder);
        let candidates = packs().filter(|(index, _)| Some(*index) == own).chain(packs());
        let mut scripts = candidates.filter_map(|(index, pack)| {
            let scripts = &pack.folder.scripts;
            Some((index, scripts.get_key_value(name).or_else(|| scripts.get_key_value(&path))?))
        });
        match scripts.find(|(_, (_, source))| !Arc::ptr_eq(source, &caller)) {
            Some((index, (name, source))) => self.module((index, name.clone()), source),
            None => Err(Diagnostic::unknown(
                "script",
                name,
                packs().flat_map(|(_, pack)| pack.folder.scripts.keys()),
            )),
        }
    }

    fn no_return(&self, source: &Arc<Source>) -> Diagnostic {
        let script = self.sandbox.script(source);
        let mentions = script.iter().flat_map(|script| &script.outline.mentions).rev();
        let class =
            mentions.skip_while(|mention| mention.name() != "extend").find(|mention| mention.is_binding());
        Diagnostic::new("this script returns nothing")
            .at(&source.line(source.text.trim_end().lines().count()))
            .hint(format!("end it with `return {}`", class.map_or("YourClass", |class| class.name())))
    }
}
