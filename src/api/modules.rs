//! Loads the packs' scripts, and `require`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, MultiValue, Value};
use rustc_hash::FxHashMap;

use super::Api;
use super::class::{Class, Family};
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Source};
use crate::limits::exceeded;
use crate::pack::{Folder, Storage, composed};
use crate::sandbox::makes_class;

/// A script, as one submission has loaded it or as everyone else has.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ScriptKey {
    pub submission: Option<usize>,
    /// Its pack's index.
    pub pack: usize,
    /// Its name for `require`.
    pub name: String,
}

#[derive(Default)]
pub(super) struct Modules {
    loaded: RefCell<FxHashMap<ScriptKey, Result<Value>>>,
    loading: RefCell<Vec<ScriptKey>>,
}

impl Modules {
    /// The pack whose script is being loaded.
    pub fn loading_pack(&self) -> Option<usize> {
        self.loading.borrow().last().map(|key| key.pack)
    }

    pub fn loading_submission(&self) -> Option<usize> {
        self.loading.borrow().last()?.submission
    }

    /// Makes a script that has loaded count as one that did not.
    pub fn fail(&self, key: ScriptKey, fault: Diagnostic) {
        self.loaded.borrow_mut().insert(key, Err(fault));
    }
}

impl Api {
    /// Runs the packs' scripts, all but the built-in games, and freezes the classes that must be pure.
    pub(super) fn load_scripts(self: &Rc<Self>) -> Result<(), Diagnostics> {
        let mut faults = Diagnostics::default();
        for (index, pack) in self.packs.teachers().iter().enumerate() {
            for name in pack.folder.scripts.keys().filter(|name| !self.is_built_in_game(index, name)) {
                faults.keep(self.module(None, index, name));
                if self.sandbox.overrun().is_some() {
                    return faults.or(());
                }
            }
        }
        faults.check_each(self.classes.all().iter(), |class| self.freeze(class));
        faults.or(())
    }

    /// Freezes a class of a script, if its family is pure.
    pub(super) fn freeze(&self, class: &Class) -> Result<()> {
        let Some(place) = class.place.as_ref().filter(|_| class.family.is_pure) else { return Ok(()) };
        let owner = if class.family.is_in_battles() { "a battle script" } else { "a book script" };
        self.sandbox.freeze(&class.table, owner).map_err(|fault| fault.at(place))
    }

    /// Whether the pack at `index` is the copy of the base in the binary, which is known to be sound.
    pub(super) fn is_built_in(&self, index: usize) -> bool {
        self.packs.list.get(index).is_some_and(|pack| pack.folder.storage == Storage::BuiltIn)
    }

    fn is_built_in_game(&self, pack: usize, script: &str) -> bool {
        self.is_built_in(pack) && script.starts_with("games/")
    }

    /// They are most of the base's Lua and few commands need them, so they wait until one does.
    pub(crate) fn load_built_in_games(&self) -> Result<()> {
        let mut games =
            self.packs.list[0].folder.scripts.keys().filter(|name| self.is_built_in_game(0, name));
        games.try_for_each(|name| self.module(None, 0, name).map(drop))
    }

    /// The class that content names as a `type`. If the script that would define it failed to
    /// load, the error is that script's own, so that it is reported once.
    pub(super) fn class(&self, family: &Family, name: &str) -> Result<Rc<Class>> {
        let found = self.classes.find(family, name, !self.sandbox.is_pure());
        found.map_err(|unknown| self.failure_to_define(None, name).unwrap_or(unknown))
    }

    /// The fault of the first script that did not load, and that would have made `class`.
    pub(super) fn failure_to_define(&self, submission: Option<usize>, class: &str) -> Option<Diagnostic> {
        let (loaded, packs) = (self.modules.loaded.borrow(), self.packs_for(submission));
        let failures = loaded.iter().filter_map(|(key, module)| Some((key, module.as_ref().err()?)));
        let failures = failures.filter(|(key, _)| {
            key.submission == submission
                && makes_class(&packs.list[key.pack].folder.scripts[&key.name], class)
        });
        failures.min_by_key(|(key, _)| (key.pack, &key.name)).map(|(_, fault)| fault.clone())
    }

    /// What a script of the pack at index `pack` returns. It runs once for each submission, and once for none.
    pub(super) fn module(&self, submission: Option<usize>, pack: usize, name: &str) -> Result<Value> {
        let source = &self.packs_for(submission).list[pack].folder.scripts[name];
        let key = ScriptKey { submission, pack, name: name.to_owned() };
        let Modules { loaded, loading } = &self.modules;
        if let Some(module) = loaded.borrow().get(&key) {
            return module.clone();
        }
        if loading.borrow().contains(&key) {
            let names: Vec<_> = loading.borrow().iter().chain([&key]).map(|key| key.name.clone()).collect();
            return Err(Diagnostic::new(format!("`require` goes in a circle: {}", names.join(" -> "))));
        }
        if loading.borrow().len() >= self.sandbox.limits.nesting {
            return Err(exceeded("`require` goes too deep", "nesting", self.sandbox.limits.nesting));
        }
        loading.borrow_mut().push(key.clone());
        let script = match submission {
            None if self.is_built_in(pack) => self.sandbox.load_trusted(source),
            None => self.sandbox.load(source, &[]),
            Some(number) => self.globals_of(number).and_then(|globals| self.sandbox.load(source, &globals)),
        };
        let results = script.and_then(|script| {
            let results = self.as_author(submission, || self.sandbox.call::<MultiValue>(&script, ()))?;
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
        let caller = self.sandbox.running_line()?.source;
        if self.submissions.is_empty() {
            return self
                .teachers_module(name, &caller)
                .and_then(|(pack, name)| self.module(None, pack, name));
        }
        self.require_in_class(name, &caller)
    }

    /// The pack and the name of the script that `caller` means, among those that no student has handed in.
    pub(super) fn teachers_module(&self, name: &str, caller: &Arc<Source>) -> Result<(usize, &str)> {
        let path = name.trim_start_matches("scripts/").replace('.', "/");
        let packs = || self.packs.teachers().iter().enumerate().rev();
        let lies_in =
            |root: &std::path::PathBuf| caller.path.as_ref().is_some_and(|path| path.starts_with(root));
        let is_home = |folder: &Folder| folder.holds(caller) || folder.root.as_ref().is_some_and(lies_in);
        let holder = || packs().find(|(_, pack)| is_home(&pack.folder)).map(|(index, _)| index);
        let own = self.modules.loading_pack().or_else(holder);
        let candidates = packs().filter(|(index, _)| Some(*index) == own).chain(packs());
        let mut scripts = candidates.filter_map(|(index, pack)| {
            let scripts = &pack.folder.scripts;
            Some((index, scripts.get_key_value(name).or_else(|| scripts.get_key_value(&path))?))
        });
        match scripts.find(|(_, (_, source))| !Arc::ptr_eq(source, caller)) {
            Some((index, (name, _))) => Ok((index, name)),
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
